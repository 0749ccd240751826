// Measurements of a figure in one frame.
#include "figure.h"

#include <glm/matrix.hpp>

namespace sinew::retargeting {

Frame rest_frame(const Figure& figure) {
    Frame frame;
    for (const Joint& joint : figure.skeleton.joints) {
        frame.push_back({unturned, joint.position});
    }
    return frame;
}

Frame frame_at(const Figure& figure, std::span<const Affine> model) {
    const Skeleton& skeleton = figure.skeleton;
    Frame frame(skeleton.joints.size());
    for (const Index i : skeleton.order) {
        const Joint& joint = skeleton[i];
        if (joint.node == none) {
            const Placement& parent = frame[joint.parent];
            frame[i] = {parent.turn, parent.position + parent.turn * skeleton.between(joint.parent, i)};
        } else {
            const glm::mat3 now(to_matrix(model[joint.node]));
            frame[i] = {rotation_of(now * glm::inverse(glm::mat3(joint.rest))), translation(model[joint.node])};
        }
    }
    return frame;
}

glm::vec3 middle(const Figure& figure, const Frame& frame, std::size_t left_limb) {
    return (frame[figure.limb(left_limb).upper].position + frame[figure.limb(left_limb + 1).upper].position) / 2.0F;
}

glm::vec3 line_through(const Figure& figure, const Frame& frame, std::size_t left_limb) {
    return frame[figure.limb(left_limb).upper].position - frame[figure.limb(left_limb + 1).upper].position;
}

glm::vec3 centre(const Figure& figure, const Frame& frame) {
    return (middle(figure, frame, figure.first_leg()) + middle(figure, frame, left_leg)) / 2.0F;
}

glm::vec3 body_up(const Figure& figure, const Frame& frame) {
    glm::vec3 feet(0);
    for (std::size_t i = figure.first_leg(); i <= right_leg; ++i) {
        feet += frame[figure.limb(i).end].position / static_cast<float>(4 - figure.first_leg());
    }
    return unit_or((figure.anatomy.quadruped ? centre(figure, frame) : middle(figure, frame, left_arm)) - feet, upward);
}

float posture_fault(const Figure& figure, const Frame& frame) {
    const glm::vec3 side = unit(line_through(figure, frame, left_leg) + line_through(figure, frame, left_arm));
    const glm::vec3 trunk = middle(figure, frame, left_arm) - middle(figure, frame, left_leg);
    const glm::vec3 origin = centre(figure, frame);
    float uneven = glm::length(side) > 0 ? 0.0F : 1.0F;
    for (const std::size_t left : {left_arm, left_leg}) {
        for (const Index Limb::*part : {&Limb::upper, &Limb::lower, &Limb::end}) {
            const glm::vec3 one = frame[figure.limb(left).*part].position - origin;
            const glm::vec3 other = frame[figure.limb(left + 1).*part].position - origin;
            uneven = std::max(uneven, glm::distance(glm::reflect(one, side), other) / figure.leg_length);
        }
    }
    constexpr float relaxed_bend = 22 * degree; // Between the trunk and a bone of the leg, seen from the side.
    float bent = 0;
    for (std::size_t i = left_leg; !figure.anatomy.quadruped && i <= right_leg; ++i) {
        const Limb& leg = figure.limb(i);
        for (const auto& [from, to] : {std::pair{leg.upper, leg.lower}, {leg.lower, leg.end}}) {
            const glm::vec3 bone = across(frame[from].position - frame[to].position, side);
            bent = std::max(bent, angle_between(bone, trunk) - relaxed_bend);
        }
    }
    return uneven + bent;
}

void shift(Frame& frame, const glm::vec3& offset) {
    for (Placement& placement : frame) {
        placement.position += offset;
    }
}

} // namespace sinew::retargeting
