#include "anatomy.h"

namespace sinew::retargeting {
namespace {

struct NamedJoint {
    Index joint;
    bool ambiguous;
};

/// The first few joints of one side with either name, parents first.
std::vector<NamedJoint> joints_named(const Skeleton& skeleton, Side side, Part sure,
                                     std::initializer_list<Part> ambiguous = {}) {
    constexpr std::size_t most = 12;
    std::vector<NamedJoint> found;
    for (const Index joint : skeleton.order) {
        const JointName& name = skeleton[joint].name;
        const bool fits = name.part == sure || std::ranges::count(ambiguous, name.part) > 0;
        if (name.side == side && fits && found.size() < most) {
            found.push_back({joint, name.part != sure});
        }
    }
    return found;
}

/// Higher for a likelier limb, and negative for an impossible one.
float name_score(const Skeleton& skeleton, const NamedJoint& upper, const NamedJoint& lower, Index end) {
    const float first = skeleton.distance(upper.joint, lower.joint);
    const float second = skeleton.distance(lower.joint, end);
    if (!(first > 0.25F * second && second > 0.25F * first) || within(skeleton, upper.joint, lower.joint) ||
        within(skeleton, lower.joint, end)) {
        return -1;
    }
    const float linked =
        (within(skeleton, lower.joint, upper.joint) ? 8.0F : 0.0F) + (within(skeleton, end, lower.joint) ? 8.0F : 0.0F);
    // Of two joints called "hip" or "shoulder", the one that swings the limb is the nearer to its middle.
    const float sure_upper = upper.ambiguous ? second / (first + second) : 2.0F;
    return linked + sure_upper + (lower.ambiguous ? 0.0F : 2.0F);
}

Limb best_named_limb(const Skeleton& skeleton, const std::vector<NamedJoint>& uppers,
                     const std::vector<NamedJoint>& lowers, const std::vector<NamedJoint>& ends) {
    Limb best;
    float best_score = 0;
    for (const NamedJoint& end : ends) {
        for (const NamedJoint& lower : lowers) {
            for (const NamedJoint& upper : uppers) {
                constexpr float clearly = 0.01F; // Keeps the first of a bone's several joints, such as thigh.001.
                const float score = name_score(skeleton, upper, lower, end.joint);
                const bool same_bones = lower.joint == best.lower && end.joint == best.end;
                if (score > best_score + (same_bones ? clearly : 1.0F) || (score > 0 && !best.whole())) {
                    best = {.upper = upper.joint, .lower = lower.joint, .end = end.joint};
                    best_score = score;
                }
            }
        }
    }
    return best;
}

} // namespace

Limbs limbs_by_name(const Skeleton& skeleton) {
    Limbs limbs;
    for (const std::size_t i : {0, 1}) {
        const Side side = i == 0 ? Side::left : Side::right;
        limbs[left_arm + i] =
            best_named_limb(skeleton, joints_named(skeleton, side, Part::upper_arm, {Part::shoulder}),
                            joints_named(skeleton, side, Part::forearm), joints_named(skeleton, side, Part::hand));
        limbs[left_leg + i] = best_named_limb(
            skeleton, joints_named(skeleton, side, Part::thigh, {Part::hip, Part::leg}),
            joints_named(skeleton, side, Part::shin, {Part::leg}), joints_named(skeleton, side, Part::foot));
    }
    return limbs;
}

} // namespace sinew::retargeting
