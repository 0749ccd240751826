#include "animation/skin_gauge.h"

#include "animation/timeline.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

namespace gauging {
constexpr float node_cube = 0.03F;   ///< Metres. It stands for the flesh of a bare joint, or what a socket holds.
constexpr float measured = 0.96F;    ///< The share of the error allowed at the times measured; the rest is for between.
constexpr float widest_turn = 0.04F; ///< Radians of any joint between two times measured.
constexpr float cubic_parts = 16;    ///< Measured between two keys of a spline.
constexpr float least_scale = 1e-6F; ///< Counted for a node that is scaled away, so that its lever is not 0.
} // namespace gauging

float largest_of(const glm::vec3& scale) {
    return std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
}

const float* key_value(const Track& track, std::size_t key) {
    return &track.values[(key * values_per_key(track) + values_per_key(track) / 2) * value_width(track)];
}

/// Into how many parts the time from a key to the next must be cut.
float parts_after(const Track& track, std::size_t key) {
    float parts = track.interpolation == Interpolation::cubic ? gauging::cubic_parts : 0;
    if (track.property == Property::rotation && track.interpolation != Interpolation::step) {
        const Transform from{.rotation = read_quat(key_value(track, key))};
        const Transform to{.rotation = read_quat(key_value(track, key + 1))};
        parts = std::max(parts, change(from, to, Property::rotation) / gauging::widest_turn);
    }
    return parts;
}

std::vector<float> times_to_measure(const Clip& clip) {
    std::vector<const Track*> tracks;
    for (const Track& track : clip.tracks) {
        if (track.property != Property::morph_weights) {
            tracks.push_back(&track);
        }
    }
    if (tracks.empty()) {
        return {0};
    }
    const std::vector<float> keys = shared_times(tracks);
    std::vector<float> parts(keys.size(), 2);
    for (const Track* track : tracks) {
        auto gap = static_cast<std::size_t>(std::ranges::lower_bound(keys, track->times[0]) - keys.begin());
        for (std::size_t key = 0; key + 1 < track->times.size(); ++key) {
            const float needed = parts_after(*track, key);
            const float span = track->times[key + 1] - track->times[key];
            for (; keys[gap] < track->times[key + 1]; ++gap) {
                parts[gap] = std::max(parts[gap], std::ceil(needed * ((keys[gap + 1] - keys[gap]) / span)));
            }
        }
    }
    std::vector<float> times;
    for (std::size_t gap = 0; gap + 1 < keys.size(); ++gap) {
        if (keys[gap] == keys[gap + 1]) {
            times.push_back(std::nextafter(keys[gap], -1.0F));
            continue;
        }
        for (int part = 0; part < static_cast<int>(parts[gap]); ++part) {
            times.push_back(keys[gap] + (keys[gap + 1] - keys[gap]) * (static_cast<float>(part) / parts[gap]));
        }
    }
    times.push_back(keys.back());
    std::ranges::sort(times);
    return times;
}

/// Whether no corner of a box moves further than that from the one transform to the other. Opposite corners lie at the
/// centre plus and minus the same edges, so four sums serve all eight.
bool corners_stay(const Affine& from, const Affine& to, const glm::vec3& centre, const glm::vec3& half,
                  float distance) {
    constexpr std::array<float, 4> y_signs{1, 1, -1, -1};
    constexpr std::array<float, 4> z_signs{1, -1, 1, -1};
    std::array<float, 4> squares{};
    std::array<float, 4> with_centre{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const glm::vec4 row = to.rows[axis] - from.rows[axis];
        const float middle = row.x * centre.x + row.y * centre.y + row.z * centre.z + row.w;
        for (std::size_t corner = 0; corner < 4; ++corner) {
            const float edges =
                row.x * half.x + y_signs[corner] * (row.y * half.y) + z_signs[corner] * (row.z * half.z);
            squares[corner] += edges * edges + middle * middle;
            with_centre[corner] += edges * middle;
        }
    }
    int staying = 0;
    for (std::size_t corner = 0; corner < 4; ++corner) {
        staying += squares[corner] + 2 * std::abs(with_centre[corner]) <= distance * distance ? 1 : 0;
    }
    return staying == 4;
}

} // namespace

float change(const Transform& from, const Transform& to, Property property) {
    if (property == Property::rotation) {
        const glm::quat other = glm::dot(from.rotation, to.rotation) < 0 ? -to.rotation : to.rotation;
        return 2 * glm::length(from.rotation - other);
    }
    return property == Property::scale ? glm::distance(from.scale, to.scale)
                                       : glm::distance(from.translation, to.translation);
}

SkinGauge::SkinGauge(const Scene& scene, const Clip& clip, const SkinTolerance& tolerance)
    : times_(times_to_measure(clip)), allowed_(gauging::measured * tolerance.error) {
    if (!std::isfinite(tolerance.error) || tolerance.error < 0) {
        fail(ErrorKind::bad_argument, "a clip cannot be kept within an error of {} metres", tolerance.error);
    }
    std::vector<float> morph_weights(scene.nodes.size(), 1);
    for (const Node& node : scene.nodes) {
        parts_.push_back({.parent = node.parent,
                          .offset = glm::length(node.local.translation),
                          .scale = largest_of(node.local.scale)});
        for (const float weight : node.morph_weights) {
            morph_weights[parts_.size() - 1] = std::max(morph_weights[parts_.size() - 1], std::abs(weight));
        }
    }
    for (const Track& track : clip.tracks) {
        Part& part = parts_[track.node];
        for (std::size_t key = 0; key < track.times.size(); ++key) {
            const float* value = key_value(track, key);
            if (track.property == Property::translation) {
                part.offset = std::max(key > 0 ? part.offset : 0, glm::length(read_vec3(value)));
            } else if (track.property == Property::scale) {
                part.scale = std::max(key > 0 ? part.scale : 0, largest_of(read_vec3(value)));
            }
            for (std::size_t i = 0; track.property == Property::morph_weights && i < value_width(track); ++i) {
                morph_weights[track.node] = std::max(morph_weights[track.node], std::abs(value[i]));
            }
        }
    }
    for (Index node = 0; node < std::ssize(parts_); ++node) {
        Part& part = parts_[node];
        if (part.parent != none) {
            part.inherited = std::max(parts_[part.parent].inherited * parts_[part.parent].scale, gauging::least_scale);
        }
        part.scale = std::max(part.scale, gauging::least_scale);
        const glm::vec3 corner(0.5F * gauging::node_cube / (part.inherited * part.scale));
        part.box.add(corner);
        part.box.add(-corner);
        add_vertices(scene, node, morph_weights[node]);
    }
    for (auto part = parts_.rbegin(); part != parts_.rend(); ++part) {
        part->radius = glm::length(glm::max(part->box.max, -part->box.min));
        part->reach = std::max(part->reach, part->radius);
        if (part->parent != none) {
            parts_[part->parent].reach = std::max(parts_[part->parent].reach, part->offset + part->scale * part->reach);
        }
    }
}

void SkinGauge::add_vertices(const Scene& scene, Index node, float morph_weight) {
    const Node& holder = scene.nodes[node];
    if (holder.mesh == none) {
        return;
    }
    const auto add = [this](Index to, const glm::mat4& space, const glm::vec3& point, const glm::vec3& play) {
        const glm::vec3 centre = space * glm::vec4(point, 1);
        const glm::vec3 spread =
            glm::abs(space[0]) * play.x + glm::abs(space[1]) * play.y + glm::abs(space[2]) * play.z;
        parts_[to].box.add(centre - spread);
        parts_[to].box.add(centre + spread);
    };
    for (const Primitive& primitive : scene.meshes[holder.mesh].primitives) {
        std::vector<glm::vec3> plays(primitive.positions.size(), glm::vec3(0));
        for (const MorphTarget& target : primitive.morph_targets) {
            for (std::size_t vertex = 0; vertex < target.positions.size(); ++vertex) {
                plays[vertex] += morph_weight * glm::abs(target.positions[vertex]);
            }
        }
        if (holder.skin == none) {
            for (std::size_t vertex = 0; vertex < plays.size(); ++vertex) {
                add(node, glm::mat4(1), primitive.positions[vertex], plays[vertex]);
            }
            continue;
        }
        const Skin& skin = scene.skins[holder.skin];
        for (const std::vector<Influences>* fours : {&primitive.influences, &primitive.extra_influences}) {
            for (std::size_t slot = 0; slot < 4 * fours->size(); ++slot) {
                const auto& [joints, weights] = (*fours)[slot / 4];
                if (const std::uint16_t joint = joints[slot % 4]; weights[static_cast<int>(slot % 4)] > 0) {
                    add(skin.joints[joint], skin.inverse_binds[joint], primitive.positions[slot / 4], plays[slot / 4]);
                }
            }
        }
    }
}

bool SkinGauge::accepts(std::span<const Affine> wanted, std::span<const Affine> found) const {
    for (std::size_t node = 0; node < parts_.size(); ++node) {
        const Bounds& box = parts_[node].box;
        if (!corners_stay(wanted[node], found[node], 0.5F * (box.min + box.max), 0.5F * (box.max - box.min),
                          allowed_)) {
            return false;
        }
    }
    return true;
}

float SkinGauge::lever(Index node, Property property) const {
    const Part& part = parts_[node];
    if (property == Property::translation) {
        return part.inherited;
    }
    return part.inherited * part.reach * (property == Property::rotation ? part.scale : 1);
}

std::vector<float> SkinGauge::own_levers(const std::vector<bool>& righted) const {
    std::vector<float> levers(parts_.size());
    for (std::size_t node = parts_.size(); node-- > 0;) {
        const Part& part = parts_[node];
        levers[node] = std::max(levers[node], part.inherited * part.scale * part.radius);
        if (part.parent != none) {
            const float beyond = part.inherited * part.offset + (righted[node] ? 0 : levers[node]);
            levers[part.parent] = std::max(levers[part.parent], beyond);
        }
    }
    return levers;
}

} // namespace sinew
