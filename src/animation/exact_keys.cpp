#include "animation/clip_layouts.h"
#include "animation/interpolation.h"
#include "scene/keys.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

/// Tracks share a timeline, and so one search of it, unless that takes this many times the keys.
constexpr std::size_t most_swelling = 2;

/// Exporters leave the last bits of a still value flickering. Playing that would be no more exact than holding it,
/// since a float's arithmetic is no finer.
bool is_constant(const Track& track) {
    constexpr float rounding = 0x1p-21F;
    const std::size_t width = value_width(track);
    float largest = 0;
    for (const float value : std::span(track.values).first(width)) {
        largest = std::max(largest, std::abs(value));
    }
    for (std::size_t i = width; i < track.values.size(); ++i) {
        if (std::abs(track.values[i] - track.values[i % width]) > rounding * largest) {
            return false;
        }
    }
    return true;
}

Place four_of(const Track& track) {
    constexpr std::array parts{translation_and_x, rotation_xyzw, w_and_scale};
    return static_cast<Place>(track.node) * transform_floats + parts[static_cast<std::size_t>(track.property)];
}

/// The four floats that the track writes at that key.
glm::vec4 four_at(const Track& track, Transform local, const Timeline& timeline, std::size_t key) {
    sample_track(track, track.interpolation == Interpolation::step ? timeline.sampling_time(key) : timeline.time(key),
                 local);
    const glm::quat turn = track.property == Property::rotation ? glm::normalize(local.rotation) : local.rotation;
    switch (track.property) {
    case Property::translation: return {local.translation, turn.x};
    case Property::scale: return {turn.w, local.scale};
    default: return {turn.x, turn.y, turn.z, turn.w};
    }
}

ExactKeys::Block make_block(std::span<const Track* const> tracks, std::span<const Transform> still) {
    std::vector<const Track*> turns;
    std::vector<const Track*> vectors;
    for (const Track* track : tracks) {
        (track->property == Property::rotation ? turns : vectors).push_back(track);
    }
    while (turns.size() % group_size != 0) {
        turns.push_back(turns.back());
    }
    ExactKeys::Block block{.timeline = Timeline(shared_times(tracks), 0),
                           .row_size = (turns.size() + vectors.size() + 1) / 2};
    block.rows.resize(block.row_size * block.timeline.size());
    const auto write = [&](const Track& track, std::size_t first, std::size_t stride) {
        glm::vec4 four(0);
        for (std::size_t key = 0; key < block.timeline.size(); ++key) {
            const glm::vec4 next = four_at(track, still[track.node], block.timeline, key);
            four = track.property == Property::rotation && glm::dot(four, next) < 0 ? -next : next;
            for (int component = 0; component < 4; ++component) {
                const std::size_t at = first + component * stride;
                block.rows[key * block.row_size + at / group_size].values[at % group_size] = four[component];
            }
        }
        return four_of(track);
    };
    for (std::size_t i = 0; i < turns.size(); ++i) {
        block.turns.push_back(write(*turns[i], i / group_size * 4 * group_size + i % group_size, group_size));
    }
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        block.vectors.push_back(write(*vectors[i], 4 * (turns.size() + i), 1));
    }
    return block;
}

void add_blocks(std::span<const Track* const> tracks, std::size_t vector_count, ExactKeys& keys) {
    // Rotations are cut only between whole groups.
    const std::size_t vectors = std::min(vector_count, tracks.size());
    const std::size_t groups = (tracks.size() - vectors + group_size - 1) / group_size;
    const std::size_t half = groups > 1 ? vectors + groups / 2 * group_size : (groups == 1 ? vectors : vectors / 2);
    std::size_t own_keys = 0;
    for (std::size_t first = 0; first < tracks.size(); first += group_size) {
        const auto group = tracks.subspan(first, std::min(group_size, tracks.size() - first));
        own_keys += shared_times(group).size() * group.size();
    }
    if (half == 0 || shared_times(tracks).size() * tracks.size() <= most_swelling * own_keys) {
        keys.blocks.push_back(make_block(tracks, keys.still));
    } else {
        add_blocks(tracks.first(half), vectors, keys);
        add_blocks(tracks.subspan(half), vectors - std::min(vectors, half), keys);
    }
}

} // namespace

ExactKeys exact_keys(const Scene& scene, const Clip& clip) {
    ExactKeys keys{.still = default_pose(scene).locals};
    std::vector<const Track*> moving;
    for (const Track& track : clip.tracks) {
        if (is_plain(track) && is_constant(track)) {
            sample_track(track, 0, keys.still[track.node]);
        } else if (is_plain(track)) {
            moving.push_back(&track);
        }
    }
    const auto turns = std::stable_partition(moving.begin(), moving.end(),
                                             [](const Track* track) { return track->property != Property::rotation; });
    if (!moving.empty()) {
        add_blocks(moving, static_cast<std::size_t>(turns - moving.begin()), keys);
    }
    return keys;
}

} // namespace sinew
