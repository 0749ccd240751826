// The axes of a fitted skeleton's joints.
#include "finishing.h"

namespace sinew::rigging::fitting {
namespace {

/// From here on a limb's bend shows its hinge. A lesser one is noise, or was added.
constexpr float telling_bend = 25 * degree;

/// Where Z points for a chain's first bone.
glm::vec3 first_z(const Body& body, const Chain& chain, const glm::vec3& along) {
    const Skeleton& skeleton = body.skeleton;
    const Limb& limb = chain.limb;
    if (body.upright && limb.lower != none && limb.end != none) {
        const glm::vec3 upper = unit(skeleton.between(limb.upper, limb.lower));
        const glm::vec3 lower = skeleton.between(limb.lower, limb.end);
        const bool arm = chain.kind == ChainKind::arm;
        if (angle_between(upper, lower) > telling_bend) {
            return across(lower, upper) * (arm ? 1.0F : -1.0F);
        }
        return swing(arm ? leftward * (chain.side == BodySide::left ? 1.0F : -1.0F) : -upward, upper) * forward;
    }
    const bool level = std::abs(along.z) > (chain.side == BodySide::middle ? std::abs(along.y) : 0.9F);
    return level ? -upward : forward;
}

glm::quat along_y(const glm::vec3& along, const glm::vec3& z) {
    const glm::vec3 x = unit_or(glm::cross(along, z), perpendicular(along));
    return glm::normalize(glm::quat_cast(glm::mat3(x, along, glm::cross(x, along))));
}

} // namespace

std::vector<glm::quat> own_axes(const Body& body) {
    const Skeleton& skeleton = body.skeleton;
    std::vector<glm::quat> axes(skeleton.joints.size(), unturned);
    for (const Chain& chain : body.chains) {
        const Joints joints = with_tip(chain);
        const bool goes_on =
            chain.kind == ChainKind::neck || chain.kind == ChainKind::head || chain.kind == ChainKind::finger;
        for (std::size_t i = 0; i + 1 < joints.size(); ++i) {
            const Index joint = joints[i];
            const glm::vec3 along = unit_or(skeleton.between(joint, joints[i + 1]), upward);
            if (joint == chain.limb.girdle) {
                axes[joint] = along_y(along, forward);
            } else if ((i == 0 && !goes_on) || joint == chain.limb.upper) {
                axes[joint] = along_y(along, first_z(body, chain, along));
            } else {
                const glm::quat& before = axes[skeleton[joint].parent];
                axes[joint] = glm::normalize(swing(before * upward, along) * before);
            }
            axes[joints[i + 1]] = axes[joint];
        }
    }
    return axes;
}

} // namespace sinew::rigging::fitting
