#include "body/body.h"

#include "body/frames.h"
#include "body/limbs.h"
#include "body/tuning.h"

#include <fmt/format.h>

namespace sinew {
namespace {

void find_chain_of_joints(Body& body) {
    const Skeleton& skeleton = body.skeleton;
    body.chain_of.assign(skeleton.joints.size(), none);
    for (Index i = 0; i < std::ssize(body.chains); ++i) {
        for (const Index joint : body.chains[i].joints) {
            body.chain_of[joint] = body.chains[i].kind == ChainKind::eye ? none : i;
        }
    }
    body.chain_of[body.root] = body.chain_of[body.root] == none ? 0 : body.chain_of[body.root];
    for (const Index joint : skeleton.order) {
        if (body.chain_of[joint] == none && skeleton[joint].parent != none) {
            body.chain_of[joint] = body.chain_of[skeleton[joint].parent];
        }
    }
}

/// By the line from the hips to the shoulders, or to the head of a body without arms.
bool stands_upright(const Body& body) {
    const Skeleton& skeleton = body.skeleton;
    std::array<glm::vec4, 2> sums{};
    for (const Chain& chain : body.chains) {
        if (chain.kind == ChainKind::leg || chain.kind == ChainKind::arm) {
            const Index joint = chain.limb.upper != none ? chain.limb.upper : chain.joints[0];
            sums[chain.kind == ChainKind::leg ? 0 : 1] += glm::vec4(skeleton.at(joint), 1);
        }
    }
    const glm::vec3 low = sums[0].w > 0 ? glm::vec3(sums[0]) / sums[0].w : skeleton.at(body.pelvis());
    const glm::vec3 high = sums[1].w > 0 ? glm::vec3(sums[1]) / sums[1].w : skeleton.at(body.trunk().tip);
    const auto rises = [&](const glm::vec3& top) {
        return angle_between(top - low, upward) < pi / 2 - body_tuning::biped::steepest_level;
    };
    return sums[0].w <= 2 && sums[0].w + sums[1].w > 0 && glm::distance(high, low) > 0 &&
           (rises(high) || rises(skeleton.at(body.trunk().tip) + (high - low)));
}

void rank_chains(Body& body) {
    const auto place = [&](const Chain& chain) {
        const glm::vec3 point = glm::mix(body.skeleton.at(chain.joints[0]), body.skeleton.at(chain.tip), 0.25F);
        const bool from_top = body.upright && chain.kind != ChainKind::leg && !hangs_from_leg(body, chain);
        return std::pair(from_top ? -point.y : -point.z, chain.joints[0]);
    };
    const auto alike = [](const Chain& a, const Chain& b) { return a.kind == b.kind && a.label == b.label; };
    for (Chain& chain : body.chains) {
        if (chain.kind != ChainKind::finger) {
            chain.rank = static_cast<int>(std::ranges::count_if(body.chains, [&](const Chain& other) {
                return alike(chain, other) && other.side == chain.side && place(other) < place(chain);
            }));
        }
    }
    for (Chain& chain : body.chains) {
        const auto twin = std::ranges::find_if(body.chains, [&](const Chain& other) {
            return alike(chain, other) && other.rank == chain.rank && other.side != chain.side &&
                   other.side != BodySide::middle && chain.side != BodySide::middle;
        });
        chain.twin = twin != body.chains.end() ? static_cast<Index>(twin - body.chains.begin()) : none;
    }
}

/// A pose may raise one thigh until it looks like a hip bone. Twins of as many joints go by the one that has none.
Limb animal_leg(const Skeleton& skeleton, const Joints& joints, const Joints& twin) {
    const Limb own = limb_by_height(skeleton, joints);
    const Limb other = limb_by_height(skeleton, twin);
    if (twin.size() != joints.size() || own.upper == joints[0] || other.upper != twin[0]) {
        return own;
    }
    const auto alike = [&](Index joint) {
        return joint == none ? none : joints[std::ranges::find(twin, joint) - twin.begin()];
    };
    return {.upper = joints[0], .lower = alike(other.lower), .end = alike(other.end)};
}

void find_limb(const Body& body, Chain& chain) {
    const Skeleton& skeleton = body.skeleton;
    const Joints joints = with_tip(chain);
    if (chain.limb.upper == none) {
        const Joints twin = chain.twin != none ? with_tip(body.chains[chain.twin]) : joints;
        chain.limb = chain.kind == ChainKind::leg && !body.upright
                         ? animal_leg(skeleton, joints, twin)
                         : limb_by_proportion(skeleton, joints, twin, chain.kind);
        chain.limb.girdle = chain.limb.upper != joints[0] ? joints[0] : none;
    }
    chain.limb.end = chain.limb.end != none ? chain.limb.end : chain.tip;
    if (chain.kind == ChainKind::leg && body.upright && chain.limb.toe == none) {
        chain.limb.toe = find_toe(skeleton, chain.limb.end);
    }
}

} // namespace

Joints with_tip(const Chain& chain) {
    Joints joints = chain.joints;
    joints.push_back(chain.tip);
    return joints;
}

const Chain* Body::find(ChainKind kind, BodySide side, int rank) const {
    const auto found = std::ranges::find_if(
        chains, [&](const Chain& chain) { return chain.kind == kind && chain.side == side && chain.rank == rank; });
    return found != chains.end() ? &*found : nullptr;
}

std::vector<const Chain*> Body::all(ChainKind kind) const {
    std::vector<const Chain*> found;
    for (const Chain& chain : chains) {
        if (chain.kind == kind) {
            found.push_back(&chain);
        }
    }
    std::ranges::stable_sort(found, {}, [](const Chain* chain) { return std::pair(chain->rank, chain->side); });
    return found;
}

void complete(Body& body) {
    Skeleton& skeleton = body.skeleton;
    link(skeleton);
    if (body.root == none) {
        body.root = common_ancestor(skeleton, body.pelvis(), body.chest());
    }
    for (Joint& joint : skeleton.joints) {
        joint.centre = joint.area > 0 ? joint.centre : joint.position;
    }
    if (!(body.size > 0)) {
        const Bounds box = bounds(skeleton, body.root);
        body.size = longest_side(box);
        body.height = box.max.y - std::min(box.min.y, 0.0F);
    }
    find_chain_of_joints(body);
    body.upright = stands_upright(body);
    rank_chains(body);
    glm::vec2 legs(0);
    for (Chain& chain : body.chains) {
        if (chain.kind == ChainKind::leg || chain.kind == ChainKind::arm) {
            find_limb(body, chain);
        }
        if (const Limb& leg = chain.limb; chain.kind == ChainKind::leg) {
            const Index knee = leg.lower != none ? leg.lower : leg.upper;
            legs += glm::vec2(skeleton.distance(leg.upper, knee) + skeleton.distance(knee, leg.end), 1);
        }
    }
    body.leg_length = legs.y > 0 ? legs.x / legs.y : 0.0F;
}

bool stands_on(const Body& body, const Chain& chain) {
    return chain.kind == ChainKind::leg && body.leg_length > 0 &&
           (body.upright || std::min(body.skeleton.at(chain.tip).y, body.skeleton.at(chain.limb.end).y) <
                                body_tuning::flesh::standing * body.leg_length);
}

bool is_supple(const Chain& chain) {
    return chain.kind == ChainKind::tail || chain.kind == ChainKind::ear || chain.kind == ChainKind::loose;
}

bool hangs_from_leg(const Body& body, const Chain& chain) {
    const Index host = chain.kind == ChainKind::loose ? body.chain_of[chain.anchor] : none;
    return host != none && body.chains[host].kind == ChainKind::leg && body.chains[host].limb.lower != none;
}

bool is_biped(const Body& body) {
    return body.upright && body.leg_length > 0 && body.find(ChainKind::leg, BodySide::left) != nullptr &&
           body.find(ChainKind::leg, BodySide::right) != nullptr;
}

float length(const Body& body, const Chain& chain) {
    const Joints joints = with_tip(chain);
    float sum = 0;
    for (std::size_t i = 1; i < joints.size(); ++i) {
        sum += body.skeleton.distance(joints[i - 1], joints[i]);
    }
    return sum;
}

float thickness(const Body& body, const Chain& chain) {
    glm::vec2 sum(0);
    for (const Index joint : chain.joints) {
        const float weight = body.skeleton.has_flesh ? body.skeleton[joint].area : 1.0F;
        sum += weight * glm::vec2(body.skeleton[joint].radius, 1);
    }
    return sum.y > 0 ? sum.x / sum.y : 0.0F;
}

std::string describe(const Body& body, const Chain& chain) {
    constexpr std::array<std::string_view, 5> digits{"thumb", "index finger", "middle finger", "ring finger",
                                                     "little finger"};
    constexpr std::array<std::string_view, 4> ordinals{"first ", "second ", "third ", "fourth "};
    const std::string side = chain.side == BodySide::middle ? "" : fmt::format("{} ", to_string(chain.side));
    if (chain.kind == ChainKind::finger) {
        return side + std::string(digits[chain.rank % digits.size()]);
    }
    const std::string kind(chain.kind == ChainKind::loose ? "loose chain" : to_string(chain.kind));
    if (body.find(chain.kind, chain.side, 1) == nullptr) {
        return side + kind;
    }
    if (chain.kind == ChainKind::leg && body.find(chain.kind, chain.side, 2) == nullptr) {
        return fmt::format("{}{} leg", side, chain.rank == 0 ? "front" : "hind");
    }
    return chain.rank < std::ssize(ordinals) ? fmt::format("{}{}{}", ordinals[chain.rank], side, kind)
                                             : fmt::format("{}{} {}", side, kind, chain.rank + 1);
}

} // namespace sinew
