#include "motion/gaits/gaits.h"

#include "posture.h"
#include "scene/keys.h"

namespace sinew::motions {
namespace {

using namespace creature;

constexpr int dense_below = 60; // Frames. A shorter clip has two keys a frame, or its feet would slip between keys.

/// Ears and loose chains that the motion does not key are left to the springs.
bool is_steered(const Appendage& part, const Score& score) {
    if (part.role == ChainUse::ear) {
        return score.keys(Channel::ear_back);
    }
    return part.role != ChainUse::loose || score.keys(Channel::loose_up) || score.keys(Channel::loose_sway);
}

std::vector<bool> steered_joints(const Creature& creature, const Score& score) {
    std::vector<bool> steered(creature.body.skeleton.joints.size());
    const auto steer = [&steered](const Joints& joints) {
        for (const Index joint : joints) {
            if (joint != none) {
                steered[joint] = true;
            }
        }
    };
    steer({creature.body.root});
    steer(creature.body.trunk().joints);
    for (const Leg& leg : creature.legs) {
        steer(leg.joints);
        steer({leg.foot});
        steer(leg.toes);
    }
    for (const Appendage& part : creature.appendages) {
        if (is_steered(part, score)) {
            steer(part.joints);
        }
    }
    return steered;
}

/// Every clip has these keys, so that a wing gets its size back in an engine that leaves unkeyed joints as they are.
void scale_wings(const Scene& scene, const Creature& creature, const Score& score, int steps, Clip& clip) {
    const float seconds = duration(clip);
    for (const Appendage& wing : creature.appendages) {
        const Index node = creature.body.skeleton[wing.joints.front()].node;
        if (wing.shrinkage * wing.open > 0 && node != none) {
            Track& track = clip.tracks.emplace_back(Track{node, Property::scale});
            for (int i = 0; i <= steps; ++i) {
                const float time = static_cast<float>(i) / static_cast<float>(steps);
                add_key(track, time * seconds, scene.nodes[node].local.scale * wing_scale(wing, score, time));
            }
        }
    }
}

} // namespace

const KeyPoses* find_gait(std::string_view name) {
    const bool known = std::ranges::count(creature_set(), name, &KeyPoseText::name) > 0;
    return known && !creature_motion(name).about.empty() ? &creature_motion(name) : nullptr;
}

bool always_loops(const KeyPoses& gait) {
    return (gait.loops || gait.frames == 0) && std::ranges::all_of(gait.alternatives, [](const Alternative& other) {
               return always_loops(creature_motion(other.name));
           });
}

std::string_view lacks(const Creature& creature, const KeyPoses& gait) {
    for (const Trait trait : gait.needs) {
        if (creature.is(trait) < 0.5F) {
            return trait_names[static_cast<std::size_t>(trait)].needed;
        }
    }
    return {};
}

bool waddles(const Body& body) {
    return !body.chains.empty() && waddle(body) > 0.9F;
}

Clip make_gait(const Scene& scene, const Creature& creature, const KeyPoses& gait, const MotionSettings& settings) {
    const Score score(creature, choose(creature, gait), settings.energy);
    const Footwork footwork(creature, score, settings);
    const int frames = footwork.frames();
    const int steps = frames < dense_below ? 2 * frames : frames;
    Clip clip = bake(scene, creature.body, steered_joints(creature, score), perform(creature, score, footwork, steps),
                     static_cast<float>(frames) / frames_a_second);
    scale_wings(scene, creature, score, steps, clip);
    return clip;
}

} // namespace sinew::motions
