// Markers take their joints, and the joints that were placed by proportion move along between them.
#include "fit.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

/// A part that the mesh seemed to lack is there after all if it has a marker.
void restore_pinned_tail(Fit& fit) {
    const Chain& tail = fit.shape->tail;
    if (std::none_of(tail.begin(), tail.end(), [&](Index joint) { return fit.joints[joint].pin.has_value(); })) {
        return;
    }
    for (const Index joint : tail) {
        if (fit.joints[joint].basis == Basis::absent) {
            const Index parent = fit.shape->joints[joint].parent;
            fit.place(joint, fit.at(parent) + (fit.shape->rest(joint) - fit.shape->rest(parent)) * fit.scale,
                      Basis::derived);
        }
    }
}

/// A marker far from its joint shows that the wrong part was found, so what was measured beyond it counts no more.
void release_beyond_far_pins(Fit& fit) {
    constexpr float far_off = 0.1F; // Of the height.
    std::vector<bool> astray(fit.joints.size(), false);
    for (std::size_t i = 0; i < fit.joints.size(); ++i) {
        FittedJoint& joint = fit.joints[i];
        const Index parent = fit.shape->joints[i].parent;
        if (joint.pin) {
            const bool in_limb =
                fit.shape->joints[i].twin != none && fit.shape->joints[parent == none ? i : parent].twin != none;
            astray[i] = in_limb && glm::distance(*joint.pin, joint.position) > far_off * fit.body.size.y;
        } else if (parent != none && astray[parent]) {
            astray[i] = true;
            joint.basis = joint.basis == Basis::measured ? Basis::derived : joint.basis;
        }
    }
}

/// Each derived joint moves by the mean of its neighbours' moves, of which the nearer count for more.
std::vector<glm::vec3> spread_moves(const Fit& fit) {
    constexpr int rounds = 300;
    const std::size_t count = fit.joints.size();
    const auto takes_part = [&](std::size_t i) {
        return fit.joints[i].basis == Basis::derived || fit.joints[i].basis == Basis::measured;
    };
    std::vector<glm::vec3> moves(count, glm::vec3(0.0F));
    for (std::size_t i = 0; i < count; ++i) {
        moves[i] = fit.joints[i].pin.value_or(fit.joints[i].position) - fit.joints[i].position;
    }
    for (int round = 0; round < rounds; ++round) {
        std::vector<glm::vec4> sums(count, glm::vec4(0.0F));
        for (std::size_t i = 0; i < count; ++i) {
            const Index parent = fit.shape->joints[i].parent;
            if (parent != none && takes_part(i) && takes_part(parent)) {
                const float weight = 1 / (glm::distance(fit.joints[i].position, fit.at(parent)) + 0.1F);
                sums[i] += weight * glm::vec4(moves[parent], 1);
                sums[parent] += weight * glm::vec4(moves[i], 1);
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (fit.joints[i].basis == Basis::derived && !fit.joints[i].pin && sums[i].w > 0) {
                moves[i] = glm::mix(moves[i], glm::vec3(sums[i]) / sums[i].w, 0.8F);
            }
        }
    }
    return moves;
}

} // namespace

void apply_pins(Fit& fit) {
    if (std::none_of(fit.joints.begin(), fit.joints.end(),
                     [](const FittedJoint& joint) { return joint.pin.has_value(); })) {
        return;
    }
    restore_pinned_tail(fit);
    release_beyond_far_pins(fit);
    const std::vector<glm::vec3> moves = spread_moves(fit);
    for (std::size_t i = 0; i < fit.joints.size(); ++i) {
        FittedJoint& joint = fit.joints[i];
        if (joint.pin) {
            joint = {*joint.pin, Basis::pinned, joint.pin};
        } else {
            joint.position += moves[i];
        }
    }
}

} // namespace sinew::fitting
