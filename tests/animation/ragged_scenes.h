// What the tests of the SIMD kernels share.
#pragma once

#include "scene/keys.h"
#include "support/scenes.h"

#include <hwy/targets.h>

#include <functional>

namespace sinew::test {

inline void on_every_instruction_set(const std::function<void()>& check) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::DisableTargets(target - 1); // The better ones have the lower bits.
        check();
    }
    hwy::DisableTargets(0);
}

inline Track ragged_track(Index node, Property property, Dice& dice) {
    Track track{node, property, dice.below(4) == 0 ? Interpolation::step : Interpolation::linear};
    int eighth = dice.below(3);
    for (int keys = 1 + dice.below(5); keys > 0; --keys, eighth += 1 + dice.below(3)) {
        const float time = static_cast<float>(eighth) / 8;
        if (property == Property::rotation) {
            add_key(track, time, dice.rotation());
        } else {
            add_key(track, time, dice.vector(0.8F, 1.2F));
        }
    }
    return track;
}

/// Tracks that come and go, with their own key times, and turns of any size from key to key.
inline Scene ragged_scene(int nodes, Dice& dice) {
    Scene scene{.clips = {{}}};
    for (Index node = 0; node < nodes; ++node) {
        scene.nodes.push_back({.parent = dice.below(node + 1) - 1, .local = {dice.vector(-1, 1), dice.rotation()}});
        for (const Property property : {Property::translation, Property::rotation, Property::scale}) {
            if (dice.below(3) != 0) {
                scene.clips[0].tracks.push_back(ragged_track(node, property, dice));
            }
        }
    }
    validate(scene);
    return scene;
}

} // namespace sinew::test
