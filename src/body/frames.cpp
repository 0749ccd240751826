// Measuring and moving a body in one frame.
#include "body/frames.h"

#include "body/tuning.h"
#include "geometry/signals.h"

#include <glm/matrix.hpp>

namespace sinew {
namespace {

/// The left one of the hindmost legs or of the first arms, where it has a twin.
const Chain* main_limb(const Body& body, ChainKind kind) {
    const Chain* found = nullptr;
    for (const Chain& chain : body.chains) {
        if (chain.kind == kind && chain.side == BodySide::left && chain.twin != none &&
            (found == nullptr || (kind == ChainKind::leg) == (chain.rank > found->rank))) {
            found = &chain;
        }
    }
    return found;
}

glm::vec3 trunk_direction(const Body& body, const Frame& frame, const glm::vec3& axis) {
    return unit_or(frame[body.pelvis()].turn * axis + frame[body.chest()].turn * axis, axis);
}

} // namespace

Frame rest_frame(const Body& body) {
    Frame frame;
    for (const Joint& joint : body.skeleton.joints) {
        frame.push_back({unturned, joint.position});
    }
    return frame;
}

Frame frame_at(const Body& body, std::span<const Affine> model) {
    const Skeleton& skeleton = body.skeleton;
    Frame frame(skeleton.joints.size());
    for (const Index i : skeleton.order) {
        const Joint& joint = skeleton[i];
        if (joint.node == none) {
            const Placement& parent = frame[joint.parent];
            frame[i] = {parent.turn, parent.position + parent.turn * skeleton.between(joint.parent, i)};
        } else {
            const auto& [x, y, z] = model[joint.node].rows;
            const glm::mat3 rows(x, y, z);
            const glm::mat3 back = glm::inverse(joint.axes);
            frame[i] = {basis(back[0] * rows, back[1] * rows), translation(model[joint.node])};
        }
    }
    return frame;
}

void follow_parents(const Body& body, const std::vector<bool>& steered, Frame& frame) {
    const Skeleton& skeleton = body.skeleton;
    for (const Index joint : skeleton.order) {
        if (const Index parent = skeleton[joint].parent; parent != none && joint != body.root) {
            frame[joint] = {steered[joint] ? frame[joint].turn : frame[parent].turn,
                            frame[parent].position + frame[parent].turn * skeleton.between(parent, joint)};
        }
    }
}

void shift(Frame& frame, const glm::vec3& offset) {
    for (Placement& placement : frame) {
        placement.position += offset;
    }
}

void flip(Frame& frame) {
    for (auto& [turn, position] : frame) {
        turn = {turn.w, turn.x, -turn.y, -turn.z};
        position.x = -position.x;
    }
}

void turn_branch(const Body& body, Index joint, const glm::quat& turn, Frame& frame) {
    std::vector<char> moved(frame.size(), 0);
    const glm::vec3 pivot = frame[joint].position;
    for (const Index i : body.skeleton.order) {
        if (const Index parent = body.skeleton[i].parent; i == joint || (parent != none && moved[parent] != 0)) {
            moved[i] = 1;
            frame[i] = {turn * frame[i].turn, pivot + turn * (frame[i].position - pivot)};
        }
    }
}

glm::vec3 centre(const Body& body, const Frame& frame) {
    glm::vec4 sum(0);
    for (const Chain& chain : body.chains) {
        sum += chain.kind == ChainKind::leg ? glm::vec4(frame[chain.limb.upper].position, 1) : glm::vec4(0);
    }
    for (std::size_t i = 0, count = sum.w > 0 ? 0 : body.chains.size(); i < count; ++i) {
        const Chain& chain = body.chains[i];
        for (std::size_t k = 0;
             (chain.kind <= ChainKind::head || chain.kind == ChainKind::tail) && k < chain.joints.size(); ++k) {
            const Index from = chain.joints[k];
            const Index to = k + 1 < chain.joints.size() ? chain.joints[k + 1] : chain.tip;
            sum += glm::vec4((frame[from].position + frame[to].position) / 2.0F, 1) * body.skeleton.distance(from, to);
        }
    }
    return sum.w > 0 ? glm::vec3(sum) / sum.w : frame[body.root].position;
}

glm::vec3 middle(const Body& body, const Frame& frame, ChainKind kind) {
    const Chain* left = main_limb(body, kind);
    return left != nullptr
               ? (frame[left->limb.upper].position + frame[body.chains[left->twin].limb.upper].position) / 2.0F
               : frame[kind == ChainKind::leg ? body.pelvis() : body.trunk().tip].position;
}

glm::vec3 line_through(const Body& body, const Frame& frame, ChainKind kind) {
    const Chain* left = main_limb(body, kind);
    if (left == nullptr) {
        return glm::vec3(0);
    }
    const Limb& right = body.chains[left->twin].limb;
    const glm::vec3 line = frame[left->limb.upper].position - frame[right.upper].position;
    // Some limbs of one bone start on the midline.
    return glm::length(line) > body_tuning::joining::same_place * body.size
               ? line
               : frame[left->limb.end].position - frame[right.end].position;
}

glm::vec3 body_up(const Body& body, const Frame& frame) {
    const Chain* left = body.upright ? main_limb(body, ChainKind::leg) : nullptr;
    if (left == nullptr) {
        return trunk_direction(body, frame, upward);
    }
    const glm::vec3 feet = (frame[left->limb.end].position + frame[body.chains[left->twin].limb.end].position) / 2.0F;
    return unit_or(middle(body, frame, ChainKind::arm) - feet, upward);
}

glm::vec3 facing(const Body& body, const Frame& frame) {
    const glm::vec3 side = line_through(body, frame, ChainKind::leg) + line_through(body, frame, ChainKind::arm);
    const glm::vec3 left = body.upright ? unit(side) : glm::vec3(0);
    return unit_or(glm::cross(left != glm::vec3(0) ? left : trunk_direction(body, frame, leftward), upward), forward);
}

float stride_unit(const Body& body) {
    return body.leg_length > 0 ? body.leg_length
                               : (body.size > 0 ? body_tuning::posture::legless_unit * body.size : 1.0F);
}

float posture_fault(const Body& body, const Frame& frame) {
    const glm::vec3 side =
        unit_or(line_through(body, frame, ChainKind::leg) + line_through(body, frame, ChainKind::arm), leftward);
    const glm::vec3 trunk = middle(body, frame, ChainKind::arm) - middle(body, frame, ChainKind::leg);
    const glm::vec3 origin = centre(body, frame);
    float uneven = 0;
    float bent = 0;
    for (const Chain& chain : body.chains) {
        const Limb& limb = chain.limb;
        if (limb.upper == none || chain.twin == none) {
            continue;
        }
        for (const Index Limb::*part : {&Limb::upper, &Limb::lower, &Limb::end}) {
            if (const Index other = body.chains[chain.twin].limb.*part; limb.*part != none && other != none) {
                const glm::vec3 image = glm::reflect(frame[limb.*part].position - origin, side);
                uneven = std::max(uneven, glm::distance(image, frame[other].position - origin) / stride_unit(body));
            }
        }
        if (body.upright && chain.kind == ChainKind::leg && limb.lower != none) {
            for (const auto& [from, to] : {std::pair{limb.upper, limb.lower}, {limb.lower, limb.end}}) {
                const glm::vec3 bone = across(frame[from].position - frame[to].position, side);
                bent = std::max(bent, angle_between(bone, trunk) - body_tuning::posture::relaxed_bend);
            }
        }
    }
    return uneven + bent;
}

std::vector<glm::vec3> travel(const Body& body, std::span<const Frame> frames, float rate) {
    Signal x;
    Signal z;
    for (const Frame& frame : frames) {
        const glm::vec3 place = centre(body, frame);
        x.push_back(place.x);
        z.push_back(place.z);
    }
    x = blurred(x, body_tuning::path::sway * rate);
    z = blurred(z, body_tuning::path::sway * rate);
    std::vector<glm::vec3> path;
    float furthest = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        furthest = std::max(furthest, glm::length(path.emplace_back(x[i] - x[0], 0, z[i] - z[0])));
    }
    const bool keeps_a_foothold =
        furthest < stride_unit(body) && std::ranges::any_of(body.all(ChainKind::leg), [&](const Chain* leg) {
            return std::ranges::all_of(frames, [&](const Frame& frame) {
                const glm::vec3 step = frame[leg->limb.end].position - frames[0][leg->limb.end].position;
                return glm::length(horizontal(step)) < body_tuning::path::foothold * stride_unit(body);
            });
        });
    return furthest > body_tuning::path::least_travel * stride_unit(body) && !keeps_a_foothold
               ? path
               : std::vector(x.size(), glm::vec3(0));
}

} // namespace sinew
