// Which score a name means for a body, and the clip that comes of it.
#include "motion/gaits/gaits.h"

#include "platform/fail.h"
#include "repertoire.h"

namespace sinew::motions {
namespace {

using namespace creature;

constexpr float frame_rate = 30;
constexpr int fewest_frames = 10; // A quicker loop strobes.
constexpr int dense_below = 60;   // Frames. A shorter clip has two keys a frame, or its feet would slip between keys.
constexpr float haste = 1.8F;     // Of a run over a walk, for what has no legs.

constexpr std::array all_gaits{
    Gait{"idle", "any body", true},
    Gait{"walk", "any body", true},
    Gait{"trot", "any body with four legs", true},
    Gait{"run", "any body", true},
    Gait{"fly", "any body with wings", true},
    Gait{"swim", "any body with fins or a tail", true},
    Gait{"jump", "any body"},
    Gait{"attack", "any body"},
    Gait{"hit", "any body"},
    Gait{"death", "any body"},
};

Score go(const Creature& creature, Pace pace) {
    const float effort = pace == Pace::walk ? 1.0F : haste;
    if (!creature.legs.empty()) {
        return stride(creature, pace);
    }
    if (creature.hovers()) {
        return fly(creature, effort / 2);
    }
    return slithers(creature.body) ? slither(creature, effort) : hop(creature, effort);
}

Score score_of(const Creature& creature, std::string_view name) {
    if (name == "idle") {
        return idle(creature);
    }
    if (name == "fly" || name == "swim") {
        return (name == "fly" ? fly : swim)(creature, 1);
    }
    for (const auto& [action, write] :
         {std::pair("jump", &jump), {"attack", &attack}, {"hit", &hit}, {"death", &death}}) {
        if (name == action) {
            return write(creature);
        }
    }
    return go(creature, name == "walk" ? Pace::walk : (name == "trot" ? Pace::trot : Pace::run));
}

std::vector<bool> steered_joints(const Creature& creature) {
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
        steer(part.joints);
    }
    return steered;
}

} // namespace

std::span<const Gait> gaits() {
    return all_gaits;
}

const Gait* find_gait(std::string_view name) {
    const std::span<const Gait> all = gaits();
    const auto found = std::ranges::find(all, name, &Gait::name);
    return found == all.end() ? nullptr : &*found;
}

std::string_view lacks(const Body& body, const Gait& gait) {
    if (body.chains.empty() || !(body.size > 0 && body.height >= 0)) {
        return "a skeleton";
    }
    if (gait.name == "trot" && bearers(body).size() != 4) {
        return "four legs";
    }
    if (gait.name == "fly" && wings(body).empty()) {
        return "wings";
    }
    if (gait.name == "swim" && body.all(ChainKind::fin).empty() && body.all(ChainKind::tail).empty() &&
        wings(body).empty() && !slithers(body) && !waddles(body)) {
        return "fins or a tail";
    }
    return {};
}

bool waddles(const Body& body) {
    return !body.chains.empty() && waddle(body) > 0.9F;
}

Clip make_gait(const Scene& scene, const Body& body, const Gait& gait) {
    if (const std::string_view missing = lacks(body, gait); !missing.empty()) {
        fail(ErrorKind::unsupported, "the motion \"{}\" needs {}, which this character lacks", gait.name, missing);
    }
    const Creature creature = make_creature(scene, body);
    const Score score = score_of(creature, gait.name);
    // An even number, so that the left and the right half of a stride fall on frames alike.
    const int frames = std::max(2 * static_cast<int>(std::lround(score.seconds * frame_rate / 2)), fewest_frames);
    Clip clip = bake(scene, body, steered_joints(creature),
                     perform(creature, score, frames < dense_below ? 2 * frames : frames),
                     static_cast<float>(frames) / frame_rate);
    clip.name = gait.name;
    return clip;
}

} // namespace sinew::motions
