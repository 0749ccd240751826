// A user's skeleton asks for its own limbs, and is then laid chain by chain along the body that was found.
#include "body/reading.h"
#include "finishing.h"
#include "platform/fail.h"

#include <set>

namespace sinew::rigging::fitting {
namespace {

constexpr std::size_t most_template_joints = 1024;

Plan plan_for(const Body& body) {
    std::array<int, limb_roles> pairs{};
    for (std::size_t role = 0; role < limb_roles; ++role) {
        pairs[role] = static_cast<int>(std::ranges::count_if(body.chains, [&](const Chain& chain) {
            return chain.kind == role_kinds[role] && chain.side == BodySide::left;
        }));
    }
    const auto unlike = [&](const Plan& plan) {
        int sum = (plan.build == Build::upright) == (body.upright && pairs[as_leg] <= 1) ? 0 : 10;
        for (std::size_t role = 0; role < limb_roles; ++role) {
            const int beyond = pairs[role] - std::clamp(pairs[role], plan.quotas[role].least, plan.quotas[role].most);
            sum += std::abs(beyond) * (role == as_leg ? 3 : 1);
        }
        return sum;
    };
    Plan plan = *std::ranges::min_element(body_plans().first(body_plans().size() - 1), {}, unlike);
    plan.name = {};
    for (std::size_t role = 0; role < limb_roles; ++role) {
        Quota& quota = plan.quotas[role];
        quota = pairs[role] == 0 ? quota : Quota{pairs[role], pairs[role]};
    }
    return plan;
}

/// The found chain that one of the template's lies along, or none.
Index counterpart(const Body& shape, const Chain& chain, const Body& found, const std::vector<bool>& taken) {
    const auto is_side_limb = [](ChainKind kind) { return kind >= ChainKind::leg && kind <= ChainKind::fin; };
    const auto where = [](const Body& body, const Chain& each) {
        return (glm::mix(body.skeleton.at(each.joints[0]), body.skeleton.at(each.tip), 0.3F) -
                body.skeleton.at(body.chest())) /
               body.size;
    };
    const bool same_counts = shape.all(chain.kind).size() == found.all(chain.kind).size();
    Index best = none;
    float least = chain.kind >= ChainKind::fin && chain.kind != ChainKind::finger ? 0.25F : unbounded;
    for (std::size_t i = 0; i < found.chains.size(); ++i) {
        const Chain& other = found.chains[i];
        const bool akin = other.kind == chain.kind ||
                          (is_side_limb(other.kind) && is_side_limb(chain.kind) && shape.all(other.kind).empty());
        const bool by_rank = other.kind == chain.kind && (same_counts || chain.kind == ChainKind::finger);
        if (taken[i] || !akin || other.side != chain.side || (by_rank && other.rank != chain.rank)) {
            continue;
        }
        if (const float distance = by_rank ? 0 : glm::distance(where(shape, chain), where(found, other));
            distance < least) {
            least = distance;
            best = static_cast<Index>(i);
        }
    }
    return best;
}

/// For each joint of a chain, its distance from the first along the bones.
std::vector<float> distances_along(const Skeleton& skeleton, const Joints& joints) {
    std::vector<float> distances{0};
    for (std::size_t i = 1; i < joints.size(); ++i) {
        distances.push_back(distances.back() + skeleton.distance(joints[i - 1], joints[i]) + 1e-9F);
    }
    return distances;
}

/// `value` carried from between two of `from` to between the same two of `to`. Both rise.
template <typename Value>
Value carried(float value, const std::vector<float>& from, const std::vector<Value>& to) {
    std::size_t i = 1;
    while (i + 1 < from.size() && from[i] < value) {
        ++i;
    }
    return glm::mix(to[i - 1], to[i],
                    std::clamp((value - from[i - 1]) / std::max(from[i] - from[i - 1], 1e-12F), 0.0F, 1.0F));
}

/// Hinge goes to hinge, and the joints between keep their shares.
void lay_chain(const Body& shape, const Chain& chain, const Body& found, const Chain& other, Body& laid,
               std::vector<bool>& placed) {
    const Joints own = with_tip(chain);
    const Joints theirs = with_tip(other);
    const std::vector<float> own_distances = distances_along(shape.skeleton, own);
    const std::vector<float> their_distances = distances_along(found.skeleton, theirs);
    std::vector<float> from;
    std::vector<float> to;
    for (const auto hinge : {&Limb::girdle, &Limb::upper, &Limb::lower, &Limb::end, &Limb::toe}) {
        const auto a = static_cast<std::size_t>(std::ranges::find(own, chain.limb.*hinge) - own.begin());
        const auto b = static_cast<std::size_t>(std::ranges::find(theirs, other.limb.*hinge) - theirs.begin());
        if (a + 1 < own.size() && b + 1 < theirs.size() && (found.upright || hinge == &Limb::upper)) {
            from.push_back(own_distances[a]);
            to.push_back(their_distances[b]);
        }
    }
    if (from.empty()) {
        from = to = {0};
    }
    from.push_back(own_distances.back());
    to.push_back(their_distances.back());
    Points points;
    for (const Index joint : theirs) {
        points.push_back(found.skeleton.at(joint));
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
        const bool is_anothers = i + 1 == own.size() && shape.skeleton[own[i]].use != JointUse::end;
        if (own_distances[i] >= from.front() && !is_anothers) {
            laid.skeleton.joints[own[i]].position =
                carried(carried(own_distances[i], from, to), their_distances, points);
            placed[own[i]] = true;
        }
    }
}

/// Each other joint keeps its place beside the nearest bone that was laid, and a root under the body stays there.
void carry_the_rest(const Body& shape, const std::vector<bool>& placed, float scale, Body& laid) {

    const Skeleton& from = shape.skeleton;
    for (Index joint = 0; joint < from.size(); ++joint) {
        if (placed[joint]) {
            continue;
        }
        glm::vec3 position =
            from.at(joint) * scale + horizontal(laid.skeleton.at(shape.pelvis()) - from.at(shape.pelvis()) * scale);
        position.y = joint == shape.ground ? 0 : position.y;
        Index above = from[joint].parent;
        while (above != none && !placed[above]) {
            above = from[above].parent;
        }
        float nearest = std::numeric_limits<float>::max();
        for (Index end = 0; end < from.size() && !within(from, shape.pelvis(), joint); ++end) {
            const Index start = from[end].parent;
            if (start == none || !placed[start] || !placed[end] || (above != none && start != above && end != above)) {
                continue;
            }
            const glm::vec3 bone = from.between(start, end);
            const float share =
                std::clamp(glm::dot(from.between(start, joint), bone) / (glm::dot(bone, bone) + 1e-20F), 0.0F, 1.0F);
            if (const glm::vec3 offset = from.between(start, joint) - bone * share; glm::length(offset) < nearest) {
                nearest = glm::length(offset);
                position = glm::mix(laid.skeleton.at(start), laid.skeleton.at(end), share) +
                           swing(bone, laid.skeleton.between(start, end)) * offset * scale;
            }
        }
        laid.skeleton.joints[joint].position = position;
    }
}

} // namespace

UserTemplate read_template(const Scene& scene) {
    if (const std::size_t joints = joint_nodes(scene).size(); joints < 2) {
        fail(ErrorKind::bad_argument, "the template has no skeleton");
    } else if (joints > most_template_joints) {
        fail(ErrorKind::limit, "the template has {} joints, and the limit is {}", joints, most_template_joints);
    }
    UserTemplate user{&scene, read_body(scene)};
    if (user.body.chains.empty() || !std::isnormal(user.body.size)) {
        fail(ErrorKind::bad_argument, "the template's joints all lie in one place");
    }
    std::set<std::string> names;
    for (Joint& joint : user.body.skeleton.joints) {
        if (joint.node == none && joint.parent != none) {
            joint.name = user.body.skeleton[joint.parent].name + "_End";
        }
        while (joint.name.empty() || !names.insert(joint.name).second) {
            joint.name += fmt::format("_{}", names.size());
        }
    }
    user.plan = plan_for(user.body);
    return user;
}

Draft lay_template(const UserTemplate& user, const Draft& draft) {
    const Body& shape = user.body;
    Draft laid{shape, std::vector<Grounds>(shape.chains.size())};
    std::vector<bool> placed(shape.skeleton.joints.size(), false);
    std::vector<bool> taken(draft.body.chains.size(), false);
    glm::vec2 lengths(0.0F);
    for (std::size_t i = 0; i < shape.chains.size(); ++i) {
        const Chain& chain = shape.chains[i];
        const Index other = chain.tip == none ? none : counterpart(shape, chain, draft.body, taken);
        if (other != none) {
            taken[other] = true;
            lay_chain(shape, chain, draft.body, draft.body.chains[other], laid.body, placed);
            laid.grounds[i] = draft.grounds[other];
            lengths += glm::vec2(length(draft.body, draft.body.chains[other]), length(shape, chain));
        } else if (chain.kind >= ChainKind::leg && chain.kind <= ChainKind::wing) {
            laid.grounds[i] = {.doubt = "the mesh shows no such part"};
        }
    }
    carry_the_rest(shape, placed, lengths.y > 0 ? lengths.x / lengths.y : draft.body.size / shape.size, laid.body);
    for (Joint& joint : laid.body.skeleton.joints) {
        joint.area = joint.radius = 0;
    }
    laid.body.skeleton.has_flesh = false;
    laid.body.size = draft.body.size;
    laid.body.height = draft.body.height;
    return laid;
}

std::vector<glm::quat> template_axes(const UserTemplate& user, const Body& fitted) {
    const Skeleton& from = user.body.skeleton;
    Joints aims(from.joints.size(), none);
    for (const Chain& chain : user.body.chains) {
        const Joints joints = with_tip(chain);
        for (std::size_t i = 0; i + 1 < joints.size(); ++i) {
            aims[joints[i]] = joints[i + 1];
        }
    }
    std::vector<glm::quat> swings(aims.size(), unturned);
    std::vector<glm::quat> axes(aims.size(), unturned);
    for (const Index joint : from.order) {
        const Index parent = from[joint].parent;
        swings[joint] = parent == none ? unturned : swings[parent];
        if (const Index aim = aims[joint]; aim != none) {
            swings[joint] =
                swing(swings[joint] * from.between(joint, aim), fitted.skeleton.between(joint, aim)) * swings[joint];
        }
        axes[joint] = glm::normalize(swings[joint] * rotation_of(from[joint].axes));
    }
    return axes;
}

} // namespace sinew::rigging::fitting
