// Clips become takes of constant and linear keys, which are the ones that every importer plays alike.
#include "animation/interpolation.h"
#include "formats/fbx/takes.h"
#include "formats/fbx/writer.h"
#include "scene/keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace sinew::fbx {
namespace {

/// How far straight lines between the written keys may stray from a track.
constexpr double fitted_radians = 4e-4;
constexpr double fitted_share = 1e-4;       ///< Of a scale or a weight, or of a translation's longest reach.
constexpr float finest_fitted_gap = 0.008F; ///< Seconds: a quarter of a frame at 30 a second.

/// A time that is a whole frame but for a float's rounding becomes exactly that.
std::int64_t ticks_at(float seconds) {
    constexpr std::int64_t grid = 600; // A second's steps, which include the frames of every usual rate.
    constexpr float longest = 1e8F;
    if (seconds > longest) {
        throw Fault(0, fmt::format("a key at {} seconds is later than FBX can count", seconds), ErrorKind::limit);
    }
    const double steps = std::round(double{seconds} * grid);
    return std::abs(steps / grid - seconds) <= 2e-7 * seconds
               ? static_cast<std::int64_t>(steps) * (classic_ticks_a_second / grid)
               : std::llround(double{seconds} * classic_ticks_a_second);
}

/// Of all the angles that give a rotation, those nearest to the ones before.
glm::dvec3 euler_near(const glm::dquat& rotation, const glm::dvec3& before) {
    const auto unwrapped = [&before](const glm::dvec3& angles) {
        return angles + 360.0 * glm::round((before - angles) / 360.0);
    };
    const glm::dvec3 angles = to_euler(rotation);
    const glm::dvec3 direct = unwrapped(angles);
    const glm::dvec3 flipped = unwrapped({angles.x + 180, 180 - angles.y, angles.z + 180});
    return glm::distance(direct, before) <= glm::distance(flipped, before) ? direct : flipped;
}

/// A track as one curve for each of its numbers, in the file's units.
class CurveFit {
public:
    CurveFit(const Track& track, const glm::dquat& orientation)
        : track_(track), to_own_(glm::conjugate(orientation)), value_(value_width(track)) {
        const bool is_rotation = track.property == Property::rotation;
        curves.resize(is_rotation ? 3 : value_.size());
        if (track.property == Property::translation) {
            const auto [least, most] = std::ranges::minmax(track.values);
            tolerance_ *= std::clamp(std::max(-least, most), 1e-3F, 1.0F);
        }
        const bool bends = track.interpolation == Interpolation::cubic ||
                           (is_rotation && track.interpolation == Interpolation::linear);
        add_key(track.times[0]);
        for (std::size_t key = 1; key < track.times.size(); ++key) {
            if (bends) {
                refine(track.times[key - 1], track.times[key], 0);
            }
            add_key(track.times[key]);
        }
    }

    std::vector<std::int64_t> times;
    std::vector<std::vector<float>> curves;

private:
    [[nodiscard]] glm::dquat rotation_at(float time) {
        sample_track(track_, time, value_);
        return glm::normalize(to_own_ * glm::dquat(read_quat(value_.data())));
    }

    [[nodiscard]] std::vector<float> value_at(float time) {
        sample_track(track_, time, value_);
        return value_;
    }

    /// Whether a straight line from the latest key, at `from`, to one at `to` strays at `share` of the way.
    bool strays(float from, float to, float share) {
        const float time = from + (to - from) * share;
        if (track_.property == Property::rotation) {
            const glm::dquat found = from_euler(glm::mix(angles_, euler_near(rotation_at(to), angles_), double{share}));
            return std::abs(glm::dot(found, rotation_at(time))) < std::cos(fitted_radians / 2);
        }
        const std::vector<float> first = value_at(from);
        const std::vector<float> last = value_at(to);
        const std::vector<float> wanted = value_at(time);
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            if (std::abs(glm::mix(first[i], last[i], share) - wanted[i]) > tolerance_) {
                return true;
            }
        }
        return false;
    }

    void refine(float from, float to, int depth) {
        constexpr int deepest = 10;
        if (to - from > 1.5F * finest_fitted_gap && depth < deepest &&
            (strays(from, to, 0.5F) || strays(from, to, 0.22F))) {
            const float middle = (from + to) / 2;
            refine(from, middle, depth + 1);
            add_key(middle);
            refine(middle, to, depth + 1);
        }
    }

    void add_key(float time) {
        const std::int64_t ticks = ticks_at(time);
        if (!times.empty() && ticks <= times.back()) {
            return;
        }
        times.push_back(ticks);
        if (track_.property == Property::rotation) {
            angles_ = euler_near(rotation_at(time), angles_);
            write_value(value_.data(), glm::vec3(angles_));
        } else {
            sample_track(track_, time, value_);
        }
        constexpr std::array<double, 4> factors{units_a_metre, 1, 1, 100}; // By property; weights are in percent.
        for (std::size_t i = 0; i < curves.size(); ++i) {
            curves[i].push_back(static_cast<float>(value_[i] * factors[static_cast<std::size_t>(track_.property)]));
        }
    }

    const Track& track_;
    glm::dquat to_own_;
    std::vector<float> value_;
    double tolerance_ = fitted_share;
    glm::dvec3 angles_{0.0};
};

Id write_curve(std::vector<std::int64_t> times, std::vector<float> values, Interpolation interpolation,
               Output& output) {
    if (std::ranges::count(values, values[0]) == std::ssize(values) && values.size() > 2) {
        times = {times.front(), times.back()};
        values.resize(2);
    }
    const auto flags =
        static_cast<std::int32_t>(interpolation == Interpolation::step ? key_flags::constant : key_flags::linear);
    constexpr std::uint32_t plain_weights = 3333U << 16U | 3333U;
    const auto [id, curve] = output.add("AnimationCurve", "", "AnimCurve", "");
    curve.add("Default", double{values[0]});
    curve.add("KeyVer", 4008);
    curve.add("KeyTime", times);
    curve.add("KeyValueFloat", values);
    curve.add("KeyAttrFlags", std::vector{flags});
    curve.add("KeyAttrDataFloat", std::vector<float>{0, 0, std::bit_cast<float>(plain_weights), 0});
    curve.add("KeyAttrRefCount", std::vector{static_cast<std::int32_t>(times.size())});
    return id;
}

void write_track(const Track& track, const WrittenNode& node, Id layer, Output& output) {
    const CurveFit fit(track, node.orientation);
    const auto write_curve_node = [&](std::string_view name, Id target, std::string_view property, std::size_t first,
                                      std::initializer_list<std::string_view> parts) {
        const auto [id, element] = output.add("AnimationCurveNode", name, "AnimCurveNode", "");
        Element& defaults = element.add("Properties70");
        output.connect(id, layer);
        output.connect(id, target, property);
        for (const std::string_view part : parts) {
            const std::vector<float>& values = fit.curves[first++];
            defaults.set_number(part, values[0]);
            output.connect(write_curve(fit.times, values, track.interpolation, output), id, part);
        }
    };
    if (track.property == Property::morph_weights) {
        for (std::size_t i = 0; i < node.shapes.size(); ++i) {
            write_curve_node(shape_property, node.shapes[i], shape_property, i, {"d|DeformPercent"});
        }
    } else if (node.model != 0) {
        constexpr std::array properties{translation_property, rotation_property, scaling_property};
        const std::string_view property = properties[static_cast<std::size_t>(track.property)];
        write_curve_node(property.substr(4, 1), node.model, property, 0, {"d|X", "d|Y", "d|Z"});
    }
    output.objects.seal();
    output.connections.seal();
}

Track resting_track(const Scene& scene, Index index, Property property) {
    const Node& node = scene.nodes[index];
    Track track{index, property};
    if (property == Property::morph_weights) {
        track.times = {0};
        track.values = node.morph_weights;
    } else if (property == Property::rotation) {
        add_key(track, 0, node.local.rotation);
    } else {
        add_key(track, 0, property == Property::scale ? node.local.scale : node.local.translation);
    }
    return track;
}

} // namespace

int guess_frame_rate(const Scene& scene) {
    // A higher rate has to fit clearly more keys, since it also fits those of the rates that divide it.
    constexpr double clearly_more = 1.25;
    int best_rate = 30;
    double best_count = 0;
    for (const int rate : {30, 24, 25, 60, 120}) {
        double count = 0;
        for (const Clip& clip : scene.clips) {
            for (const Track& track : clip.tracks) {
                count += static_cast<double>(std::ranges::count_if(track.times, [rate](double time) {
                    return std::abs(time * rate - std::round(time * rate)) < 0.01;
                }));
            }
        }
        if (count > clearly_more * best_count) {
            best_rate = rate;
            best_count = count;
        }
    }
    return best_rate;
}

void write_clips(const Scene& scene, std::span<const WrittenNode> nodes, Output& output, Element& takes) {
    // Each take sets all that any take moves. In an editor, the rest would keep the pose of the take before.
    std::set<std::pair<Index, Property>> moved;
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            moved.emplace(track.node, track.property);
        }
    }
    takes.add("Current", "");
    for (std::size_t i = 0; i < scene.clips.size(); ++i) {
        const Clip& clip = scene.clips[i];
        const std::string name = clip.name.empty() ? fmt::format("take_{}", i) : clip.name;
        const std::int64_t stop = ticks_at(duration(clip));
        const auto [stack_id, stack] = output.add("AnimationStack", name, "AnimStack", "");
        Element& span = stack.add("Properties70");
        span.set_time("LocalStop", stop);
        span.set_time("ReferenceStop", stop);
        const Id layer = output.add("AnimationLayer", name, "AnimLayer", "").id;
        output.connect(layer, stack_id);

        std::set<std::pair<Index, Property>> resting = moved;
        for (const Track& track : clip.tracks) {
            write_track(track, nodes[track.node], layer, output);
            resting.erase({track.node, track.property});
        }
        for (const auto& [node, property] : resting) {
            write_track(resting_track(scene, node, property), nodes[node], layer, output);
        }
        Element& take = takes.add("Take", name);
        take.add("FileName", fmt::format("take_{}.tak", i));
        take.add("LocalTime", std::int64_t{0}, stop);
        take.add("ReferenceTime", std::int64_t{0}, stop);
    }
}

} // namespace sinew::fbx
