// Packing a clip into few bits. Each joint is rounded after its parent, and turns back by what the parent is off, so
// that its precision depends on its own bone's length and not on the whole limb's. Each segment is then played and
// measured on the skin, and takes the coarsest unit that passes.
#include "animation/bit_rows.h"
#include "animation/interpolation.h"
#include "animation/skin_gauge.h"
#include "scene/keys.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace sinew {
namespace {

/// These only steer the search for the fewest bytes. The error is measured whatever they are.
namespace packing {
constexpr float first_step = 0.4F;      ///< Of the error: how far one step of a curve moves the skin.
constexpr float finer_step = 0.5F;      ///< The factor on that, after a segment has failed.
constexpr int most_tries = 10;          ///< Finer steps than these are lost in a float's rounding.
constexpr float still_steps = 0.25F;    ///< A track that strays less than this from its first key is held there.
constexpr float identity_steps = 0.05F; ///< A still value as near as this to the identity's is not stored.
constexpr float short_steps = 0.2F;     ///< A still value is stored in 16 bits where that moves it less than this.
constexpr float least_lever = 0.15F;    ///< Of a limb's lever. What a joint is off is noise in its children's curves.
constexpr float coarsest = 1.2F;        ///< Of the error: how far an offset's unit moves the skin, for the first try.
constexpr float finest = 0.7F;          ///< Steps in that unit, for the last.
constexpr float shrinking = 0.95F;      ///< From one try at a segment to the next.
constexpr float regrowth = 1.3F;        ///< From one segment's unit to the first try at the next.
constexpr float least_w = -0.5F;        ///< Below this a rotation takes its other sign, as its parameters grow fast.
constexpr float slack = 0x1p-21F;       ///< Of the duration: how far rounding leaves a key off an even spacing.
constexpr std::size_t most_resampling = 64; ///< Times the keys, past which tracks are too unalike to share times.
} // namespace packing

constexpr std::array transform_properties{Property::rotation, Property::translation, Property::scale};

Place place_of(Index node, Property property) {
    constexpr std::array<Place, 3> parts{translation_and_x, rotation_xyzw, w_and_scale + 1};
    return static_cast<Place>(node) * transform_floats + parts[static_cast<std::size_t>(property)];
}

/// Of a rotation's two sets of parameters, the one nearer to `guess`.
glm::vec3 parameters_near(const glm::quat& turn, const glm::vec3& guess) {
    const glm::vec3 axis(turn.x, turn.y, turn.z);
    if (std::abs(turn.w) > -packing::least_w) {
        return turn.w > 0 ? axis / (1 + turn.w) : -axis / (1 - turn.w);
    }
    const glm::vec3 first = axis / (1 + turn.w);
    const glm::vec3 second = -axis / (1 - turn.w);
    return glm::distance(first, guess) <= glm::distance(second, guess) ? first : second;
}

glm::quat turn_of(const glm::vec3& parameters) {
    const float factor = 2 / (1 + glm::dot(parameters, parameters));
    return {factor - 1, factor * parameters};
}

/// A step within a sixteenth of the one wanted.
PackedKeys::Curve curve_at(Place place, float step) {
    constexpr Place places = PackedKeys::Curve::places;
    return {std::bit_cast<float>((std::bit_cast<Place>(step) + places / 2 - place) / places * places + place)};
}

/// Sorts the values that stand still by how many bits they need.
class Stills {
public:
    /// `allowed` is in metres on the skin.
    Stills(const SkinGauge& gauge, float allowed) : gauge_(gauge), allowed_(allowed) {}

    void add(Index node, Property property, const Transform& local) {
        const Place place = place_of(node, property);
        const float allowed = allowed_ / gauge_.lever(node, property);
        if (property == Property::rotation) {
            const glm::quat& turn = local.rotation;
            // A quaternion's error turns by twice as much.
            add({{turn.x, turn.y, turn.z, turn.w}, place}, PackedKeys::short_turn_unit, allowed / 2, short_turns_,
                turns_);
        } else if (const glm::vec3& scale = local.scale; property == Property::scale) {
            vectors_.push_back({{scale.x, scale.y, scale.z}, place});
        } else {
            const glm::vec3& move = local.translation;
            moves_.push_back({{{move.x, move.y, move.z}, place}, allowed});
            const float unit = std::max({std::abs(move.x), std::abs(move.y), std::abs(move.z)}) / largest_short;
            move_unit_ = unit <= 2 * allowed ? std::max(move_unit_, unit) : move_unit_;
        }
    }

    /// After the last `add`.
    void round_moves() {
        for (const auto& [move, allowed] : moves_) {
            add(move, move_unit_, allowed, short_moves_, vectors_);
        }
    }

    void append_to(PackedKeys& keys) const {
        keys.short_move_unit = move_unit_;
        append_slice(keys, keys.still_vectors, vectors_);
        append_slice(keys, keys.still_turns, turns_);
        append_slice(keys, keys.short_moves, short_moves_);
        append_slice(keys, keys.short_turns, short_turns_);
    }

private:
    static constexpr float largest_short = std::numeric_limits<std::int16_t>::max();

    template <std::size_t Width>
    static void add(const PackedKeys::Still<Width>& still, float unit, float allowed,
                    std::vector<PackedKeys::ShortStill<Width>>& shorts, std::vector<PackedKeys::Still<Width>>& floats) {
        PackedKeys::ShortStill<Width> rounded{.place = static_cast<std::uint16_t>(still.place)};
        float squared = 0;
        for (std::size_t i = 0; i < Width; ++i) {
            const float number = std::round(still.value[i] / unit);
            rounded.value[i] = static_cast<std::int16_t>(std::abs(number) <= largest_short ? number : 0);
            const float error = static_cast<float>(rounded.value[i]) * unit - still.value[i];
            squared += error * error;
        }
        if (rounded.place == still.place && squared <= allowed * allowed) {
            shorts.push_back(rounded);
        } else {
            floats.push_back(still);
        }
    }

    const SkinGauge& gauge_;
    float allowed_;
    float move_unit_ = 0;
    std::vector<std::pair<PackedKeys::Still<3>, float>> moves_; ///< Each with the error that it is allowed.
    std::vector<PackedKeys::Still<3>> vectors_;
    std::vector<PackedKeys::Still<4>> turns_;
    std::vector<PackedKeys::ShortStill<3>> short_moves_;
    std::vector<PackedKeys::ShortStill<4>> short_turns_;
};

/// One try at a clip, with one size of step.
class Packer {
public:
    Packer(const Scene& scene, const Clip& clip, const SkinGauge& gauge, float error, float step)
        : scene_(scene), clip_(clip), gauge_(gauge), step_(step), coarsest_(packing::coarsest * error / step),
          stills_(gauge, packing::short_steps * step), still_(default_pose(scene)), pose_(still_),
          curve_of_(scene.nodes.size(), {none, none, none}), model_(scene.nodes.size()) {
        sort_tracks();
    }

    [[nodiscard]] std::optional<PackedKeys> pack() {
        std::vector<float> times = shared_times(curves_);
        std::size_t source_keys = 0;
        for (const Track* track : curves_) {
            source_keys += track->times.size();
        }
        if (times.size() * curves_.size() > packing::most_resampling * source_keys) {
            return std::nullopt;
        }
        times.resize(std::max<std::size_t>(times.size(), 2));
        const float slack = packing::slack * times.back();
        keys_.timeline = Timeline(std::move(times), slack);
        const std::size_t segments = (keys_.timeline.size() - 2) / PackedKeys::segment_keys + 1;
        add_curves();
        append_slice(keys_, keys_.segments, std::vector<PackedKeys::Segment>(segments));
        add_stills();
        if (!add_knots(segments + 1)) {
            return std::nullopt;
        }
        rows_end_ = keys_.bytes.size();
        for (std::size_t segment = 0; segment < segments; ++segment) {
            if (!add_segment(segment)) {
                return std::nullopt;
            }
        }
        keys_.bytes.shrink_to_fit();
        return std::move(keys_);
    }

private:
    void sort_tracks() {
        for (const Track& track : clip_.tracks) {
            if (!is_plain(track)) {
                others_.push_back(&track);
                continue;
            }
            Transform& first = still_.locals[track.node];
            sample_track(track, 0, first);
            const float allowed = packing::still_steps * step_ / gauge_.lever(track.node, track.property);
            if (std::ranges::any_of(track.times, [&, local = first](float time) mutable {
                    sample_track(track, time, local);
                    return change(first, local, track.property) > allowed;
                })) {
                curves_.push_back(&track);
            }
        }
        const auto vectors = std::stable_partition(
            curves_.begin(), curves_.end(), [](const Track* track) { return track->property == Property::rotation; });
        keys_.turn_count = static_cast<std::uint32_t>(vectors - curves_.begin());
        for (Index curve = 0; curve < std::ssize(curves_); ++curve) {
            curve_of_[curves_[curve]->node][static_cast<std::size_t>(curves_[curve]->property)] = curve;
        }
    }

    [[nodiscard]] Index curve_of(std::size_t node, Property property) const {
        return curve_of_[node][static_cast<std::size_t>(property)];
    }

    [[nodiscard]] std::size_t channel_of(std::size_t curve, int component) const {
        const std::size_t in_run = curve % PackedKeys::run_curves;
        const std::size_t turns = keys_.turns_in_run(curve - in_run);
        return in_run < turns ? 3 * (curve - in_run) + component * turns + in_run : 3 * curve + component;
    }

    void add_stills() {
        for (Index node = 0; node < std::ssize(still_.locals); ++node) {
            const Transform& local = still_.locals[node];
            for (const Property property : transform_properties) {
                if (curve_of(node, property) == none &&
                    change({}, local, property) * gauge_.lever(node, property) > packing::identity_steps * step_) {
                    stills_.add(node, property, local);
                }
            }
        }
        stills_.round_moves();
    }

    void add_curves() {
        std::vector<bool> righted(curve_of_.size());
        turns_below_.resize(curve_of_.size());
        for (std::size_t node = righted.size(); node-- > 0;) {
            righted[node] = curve_of(node, Property::rotation) != none;
            if (const Index parent = scene_.nodes[node].parent; parent != none) {
                turns_below_[parent] += turns_below_[node] + (righted[node] ? 1 : 0);
            }
        }
        const std::vector<float> own_levers = gauge_.own_levers(righted);
        std::vector<PackedKeys::Curve> curves;
        for (const Track* track : curves_) {
            float lever = gauge_.lever(track->node, track->property);
            if (track->property == Property::rotation) { // A parameter is a quarter of the angle.
                lever = 4 * std::max(own_levers[track->node], packing::least_lever * lever);
            }
            curves.push_back(curve_at(place_of(track->node, track->property), step_ / lever));
        }
        append_slice(keys_, keys_.curves, curves);
    }

    using Sources = std::vector<std::vector<Transform>>;

    /// The source at that key.
    [[nodiscard]] const std::vector<Transform>& source_at(std::size_t key) {
        sample(scene_, clip_, keys_.timeline.sampling_time(key), pose_);
        return pose_.locals;
    }

    [[nodiscard]] glm::vec3 knot_of(std::size_t knot, std::size_t curve) const {
        return {knots_[knot][channel_of(curve, 0)], knots_[knot][channel_of(curve, 1)],
                knots_[knot][channel_of(curve, 2)]};
    }

    /// Hands `round(curve, values)` each curve at the sources' keys, in steps, and it sets them to what will be read.
    /// `guess(curve, values)` comes first for a rotation, and sets them to about that.
    template <typename Guess, typename Round>
    void round_curves(const Sources& sources, const Guess& guess, const Round& round) {
        const std::size_t count = sources.size();
        const std::span<const PackedKeys::Curve> curves = keys_[keys_.curves];
        std::vector<glm::vec3> values(count);
        drifts_.resize((curve_of_.size() + 1) * count, Transform().rotation);
        std::fill_n(drifts_.begin(), count, Transform().rotation);
        for (std::size_t node = 0; node < curve_of_.size(); ++node) {
            const auto above = std::span(drifts_).subspan((scene_.nodes[node].parent + 1) * count, count);
            const Index curve = curve_of(node, Property::rotation);
            const float step = curve == none ? 0 : curves[curve].step;
            if (curve != none) {
                guess(curve, values);
                for (std::size_t key = 0; key < count; ++key) {
                    const glm::quat wanted = glm::normalize(glm::conjugate(above[key]) * sources[key][node].rotation);
                    values[key] = parameters_near(wanted, step * values[key]) / step;
                }
                round(curve, values);
            }
            for (std::size_t key = 0; key < count && turns_below_[node] > 0; ++key) {
                const glm::quat& source = sources[key][node].rotation;
                drifts_[(node + 1) * count + key] =
                    glm::conjugate(source) * above[key] * (curve == none ? source : turn_of(step * values[key]));
            }
        }
        for (std::size_t curve = keys_.turn_count; curve < curves_.size(); ++curve) {
            for (std::size_t key = 0; key < count; ++key) {
                const Transform& local = sources[key][curves_[curve]->node];
                values[key] = (curves_[curve]->property == Property::scale ? local.scale : local.translation) /
                              curves[curve].step;
            }
            round(curve, values);
        }
    }

    bool add_knots(std::size_t count) {
        knots_.assign(count, std::vector<float>(3 * curves_.size()));
        for (std::size_t knot = 0; knot < count; ++knot) {
            round_curves(
                {source_at(std::min(knot * PackedKeys::segment_keys, keys_.timeline.size() - 1))},
                [&](std::size_t curve, std::span<glm::vec3> values) {
                    values[0] = knot_of(knot == 0 ? 0 : knot - 1, curve);
                },
                [&](std::size_t curve, std::span<glm::vec3> values) {
                    values[0] = glm::floor(values[0] + 0.5F);
                    for (int component = 0; component < 3; ++component) {
                        knots_[knot][channel_of(curve, component)] = values[0][component];
                    }
                });
        }
        return append_knots(knots_, keys_);
    }

    /// The keys between two knots, and the source at the times to measure.
    struct Stretch {
        std::size_t segment = 0;
        Sources sources;
        Between alongs{};
        Between arcs{};
        std::vector<std::pair<float, std::vector<Affine>>> wanted;
    };

    [[nodiscard]] Stretch stretch_of(std::size_t segment) {
        const Timeline& timeline = keys_.timeline;
        const std::size_t first = segment * PackedKeys::segment_keys;
        const std::size_t last = std::min(first + PackedKeys::segment_keys, timeline.size() - 1);
        Stretch stretch{.segment = segment};
        for (std::size_t i = 0; first + 1 + i < last; ++i) {
            stretch.sources.push_back(source_at(first + 1 + i));
            stretch.alongs[i] = timeline.share(first, first + 1 + i, last);
            stretch.arcs[i] = PackedKeys::arc(stretch.alongs[i]);
        }
        for (; measured_ < gauge_.times().size(); ++measured_) {
            const float time = gauge_.times()[measured_];
            if (time >= timeline.time(last) && last + 1 < timeline.size()) {
                break;
            }
            sample(scene_, clip_, time, pose_);
            stretch.wanted.emplace_back(time, local_to_model(scene_, pose_));
        }
        return stretch;
    }

    /// A time that fails moves to the front, as it is the likeliest to fail again.
    bool plays_well(Stretch& stretch) {
        for (auto& wanted : stretch.wanted) {
            sample_keys(keys_, wanted.first, pose_.locals);
            for (const Track* track : others_) {
                sample_track(*track, wanted.first, pose_);
            }
            local_to_model(scene_, pose_, model_);
            if (!gauge_.accepts(wanted.second, model_)) {
                std::swap(wanted, stretch.wanted[0]);
                return false;
            }
        }
        return true;
    }

    /// Nothing, where an offset is too large.
    [[nodiscard]] std::optional<SegmentRows> rows_of(const Stretch& stretch, float coarseness) {
        SegmentRows rows(3 * curves_.size(), stretch.sources.size(), stretch.arcs);
        bool stored = true;
        const auto line = [&](std::size_t curve, std::span<glm::vec3> values) {
            const glm::vec3 before = knot_of(stretch.segment, curve);
            const glm::vec3 slope = knot_of(stretch.segment + 1, curve) - before;
            for (std::size_t key = 0; key < values.size(); ++key) {
                values[key] = before + slope * stretch.alongs[key];
            }
        };
        round_curves(stretch.sources, line, [&](std::size_t curve, std::span<glm::vec3> values) {
            for (int component = 0; component < 3; ++component) {
                const std::size_t channel = channel_of(curve, component);
                const float before = knots_[stretch.segment][channel];
                const float slope = knots_[stretch.segment + 1][channel] - before;
                Between offsets{};
                for (std::size_t key = 0; key < values.size(); ++key) {
                    offsets[key] = (values[key][component] - (before + slope * stretch.alongs[key])) / coarseness;
                }
                stored = rows.store(channel, offsets) && stored;
                for (std::size_t key = 0; key < values.size(); ++key) {
                    values[key][component] = before + slope * stretch.alongs[key] + coarseness * offsets[key];
                }
            }
        });
        return stored ? std::optional(std::move(rows)) : std::nullopt;
    }

    bool add_segment(std::size_t index) {
        Stretch stretch = stretch_of(index);
        float coarseness = std::min(coarsest_, packing::regrowth * coarseness_);
        while (coarseness >= packing::finest) {
            const std::optional<SegmentRows> rows = rows_of(stretch, coarseness);
            if (!rows) {
                break;
            }
            keys_.bytes.resize(rows_end_);
            const PackedKeys::Segment segment{static_cast<std::uint32_t>(rows_end_), rows->append_to(keys_.bytes),
                                              coarseness};
            std::memcpy(&keys_.bytes[keys_.segments.first_byte + index * sizeof(segment)], &segment, sizeof(segment));
            const std::size_t end = keys_.bytes.size();
            stills_.append_to(keys_);
            keys_.bytes.resize(std::max(keys_.bytes.size(), end + PackedKeys::overread));
            if (keys_.bytes.size() > std::numeric_limits<std::uint32_t>::max()) {
                break;
            }
            if (plays_well(stretch)) {
                rows_end_ = end;
                coarseness_ = coarseness;
                return true;
            }
            coarseness *= packing::shrinking;
        }
        return false;
    }

    const Scene& scene_;
    const Clip& clip_;
    const SkinGauge& gauge_;
    float step_;
    float coarsest_; ///< Steps.
    Stills stills_;
    PackedKeys keys_;
    Pose still_;
    Pose pose_;
    std::vector<const Track*> curves_;
    std::vector<const Track*> others_;
    std::vector<std::array<Index, 3>> curve_of_; ///< By node and `Property`.
    std::vector<int> turns_below_;               ///< For each node, the curves of rotations below it.
    std::vector<std::vector<float>> knots_;      ///< For each channel, in steps.
    /// How each node is turned from the source's at each key, in its own space, after a row for the roots' parent.
    std::vector<glm::quat> drifts_;
    std::vector<Affine> model_;
    std::size_t rows_end_ = 0;     ///< Of the segments so far.
    float coarseness_ = coarsest_; ///< Of the last one.
    std::size_t measured_ = 0;     ///< Of the gauge's times, those that belong to the segments so far.
};

} // namespace

std::optional<PackedKeys> packed_keys(const Scene& scene, const Clip& clip, const SkinTolerance& tolerance) {
    const SkinGauge gauge(scene, clip, tolerance);
    if (scene.nodes.size() > PackedKeys::Curve::places / transform_floats) {
        return std::nullopt;
    }
    float step = packing::first_step * tolerance.error;
    for (int tries = 0; tries < packing::most_tries && step > 0; ++tries, step *= packing::finer_step) {
        if (std::optional<PackedKeys> keys = Packer(scene, clip, gauge, tolerance.error, step).pack()) {
            return keys;
        }
    }
    return std::nullopt;
}

} // namespace sinew
