#include "rigging/weights/bones.h"

#include <algorithm>

namespace sinew::rigging::weights {
namespace {

class BoneMaker {
public:
    BoneMaker(const Body& body, const std::vector<bool>& deforms, const std::vector<bool>& adopted)
        : body_(body), skeleton_(body.skeleton), deforms_(deforms), adopted_(adopted), links_(deforms.size()) {
        for (const Chain& chain : body.chains) {
            for (Index joint : chain.joints) {
                for (; chain.kind != ChainKind::eye && joint != none && !links_[joint];
                     joint = skeleton_[joint].parent) {
                    links_[joint] = true;
                }
            }
        }
    }

    void add(Index joint, std::vector<Segment>& bones) const {
        Segment bone{skeleton_.at(joint), skeleton_.at(joint), static_cast<std::uint16_t>(joint), chain(joint).kind,
                     links_[joint]};
        Joints children = skeleton_[joint].children;
        std::erase_if(children, [&](Index child) {
            return adopted_[child] && (&chain(child) != &chain(joint) || chain(joint).limb.upper == none) &&
                   skeleton_[joint].children.size() > 1;
        });
        bone.last = std::ranges::none_of(children, [&](Index child) {
            return !skeleton_[child].children.empty() || (deforms_[child] && skeleton_[child].use != JointUse::end);
        });
        const bool skull = bone.kind == ChainKind::head && bone.link && body_.upright;
        bone.tail += skull || bone.last ? guess(joint, skull) : glm::vec3(0);
        Joints ends = children;
        std::erase_if(ends, [&](Index child) {
            // What hangs from a person's head says nothing of where the skull is, unless it is the crown.
            const bool crown =
                chain(child).kind == ChainKind::head && skeleton_[child].use != JointUse::face &&
                angle_between(bone.tail - bone.head, skeleton_.between(joint, child)) < tuning::bones::crown_angle;
            return skeleton_.distance(joint, child) < tuning::bones::shortest ||
                   twisted_bone(skeleton_, child) != none || (skull && !crown && skeleton_[child].use != JointUse::end);
        });
        bone.open_ended = ends.empty() && (skull || bone.last);
        bone.tail = ends.empty() ? bone.tail : main_end(joint, ends);
        bones.push_back(bone);
        for (const Index child : children) {
            const Chain& limb = chain(child);
            if (&limb != &chain(joint) && limb.twin != none && limb.kind < ChainKind::finger &&
                limb.limb.girdle == none) {
                bones.push_back({bone.head, skeleton_.at(child), bone.joint, bone.kind, bone.link, false, true});
            }
        }
    }

private:
    [[nodiscard]] const Chain& chain(Index joint) const { return body_.chains[std::max(body_.chain_of[joint], 0)]; }

    /// A bone runs on along its chain, or else along the back, to an end, or to the middle of its other children.
    [[nodiscard]] glm::vec3 main_end(Index joint, const Joints& ends) const {
        const auto rank = [&](Index end) {
            const bool own = &chain(end) == &chain(joint);
            return std::array{links_[end] && own, links_[end] && chain(end).kind <= ChainKind::head,
                              skeleton_[end].use == JointUse::end, chain(end).kind == ChainKind::finger,
                              own || chain(end).twin == none};
        };
        const auto best = rank(std::ranges::max(ends, {}, rank));
        glm::vec4 sum(0);
        for (const Index end : ends) {
            sum += rank(end) == best ? glm::vec4(skeleton_.at(end), 1) : glm::vec4(0);
        }
        return sum / sum.w;
    }

    /// A bone that nothing marks the end of goes on the way that its parent came.
    [[nodiscard]] glm::vec3 guess(Index joint, bool skull) const {
        Index above = skeleton_[joint].parent;
        const bool sole = skull || (above != none && skeleton_[above].children.size() == 1);
        while (above != none && skeleton_.distance(above, joint) < tuning::bones::shortest) {
            above = skeleton_[above].parent;
        }
        const float reach = sole ? tuning::bones::sole_reach : tuning::bones::sibling_reach;
        return above == none ? glm::vec3(0) : reach * skeleton_.between(above, joint);
    }

    const Body& body_;
    const Skeleton& skeleton_;
    const std::vector<bool>& deforms_;
    const std::vector<bool>& adopted_;
    std::vector<bool> links_;
};

/// Ends a bone a little short of where it would leave the mesh.
glm::vec3 tail_within(const Segment& segment, const TriangleTree& tree) {
    const glm::vec3 way = unit_or(segment.tail - segment.head, upward);
    std::vector<Crossing> found;
    tree.crossings(segment.head, segment.head + way, found);
    const auto skin = std::ranges::find(found, true, &Crossing::leaving);
    const float room = skin == found.end() ? 0.0F : tuning::bones::to_skin * skin->distance;
    return segment.head + way * std::min(room, glm::distance(segment.head, segment.tail));
}

/// A limb that starts much nearer to the skin than to the trunk's bone would take the whole side of the trunk. Its
/// flank must not cross what belongs to another of the trunk's bones.
bool needs_flank(std::span<const Segment> bones, const Segment& bone, const Segment& flank, const Surface& surface,
                 const TriangleTree& tree) {
    const auto distance = [&](const Segment& to) { return glm::distance(closest_point(to, flank.tail), flank.tail); };
    const auto is_nearer = [&](const Segment& other) {
        return other.kind == ChainKind::trunk && other.link && !other.flank &&
               distance(other) < tuning::bones::flank_rival * distance(bone);
    };
    return !tree.empty() && tree.closest(flank.tail).distance < tuning::bones::flank_depth * distance(bone) &&
           std::ranges::none_of(bones, is_nearer) && is_inside(surface, tree, flank.head);
}

} // namespace

const Segment& nearest_segment(std::span<const Segment> bones, const glm::vec3& point) {
    const Segment* best = bones.data();
    float least = std::numeric_limits<float>::infinity();
    for (const Segment& segment : bones) {
        if (const float distance = glm::distance(closest_point(segment, point), point); distance < least) {
            least = distance;
            best = &segment;
        }
    }
    return *best;
}

Surface surface_around(Soup soup, std::span<const Segment> bones) {
    return make_surface(std::move(soup), [bones](const glm::vec3& centre) {
        return closest_point(nearest_segment(bones, centre), centre);
    });
}

Index twisted_bone(const Skeleton& skeleton, Index joint) {
    const auto is_bone = [&](Index below) { return skeleton[below].use == JointUse::bone; };
    if (skeleton[joint].use != JointUse::twist || std::ranges::any_of(branch(skeleton, joint), is_bone)) {
        return none;
    }
    const Index parent = skeleton[joint].parent;
    const Index further = parent == none ? none : twisted_bone(skeleton, parent);
    return further == none ? parent : further;
}

Index whole_hand(const Body& body, std::span<const Segment> bones, Index joint) {
    Index hand = joint;
    while (body.chain_of[hand] != none && body.chains[body.chain_of[hand]].kind == ChainKind::finger) {
        hand = body.skeleton[hand].parent;
    }
    return std::ranges::count(bones, hand, &Segment::joint) > 0 ? hand : joint;
}

std::vector<Segment> make_bones(const Body& body, const std::vector<bool>& deforms, const std::vector<bool>& adopted) {
    const BoneMaker maker(body, deforms, adopted);
    std::vector<Segment> bones;
    for (const bool by_use : {true, false}) { // A skin that lists nothing but helpers has only them to offer.
        for (Index joint = 0; joint < body.skeleton.size(); ++joint) {
            const JointUse use = body.skeleton[joint].use;
            const Index twisted = twisted_bone(body.skeleton, joint);
            const bool idle = use == JointUse::helper || use == JointUse::end || (twisted != none && deforms[twisted]);
            if (deforms[joint] && !(by_use && idle)) {
                maker.add(joint, bones);
            }
        }
        if (!bones.empty()) {
            break;
        }
    }
    return bones;
}

std::vector<Segment> fit_bones(std::span<const Segment> bones, const Surface& surface, const TriangleTree& tree) {
    std::vector<Segment> fitted;
    Segment bone;
    for (const Segment& segment : bones) {
        if (!segment.flank) {
            bone = segment;
            bone.tail = bone.open_ended ? tail_within(bone, tree) : bone.tail;
            fitted.push_back(bone);
        } else if (needs_flank(bones, bone, segment, surface, tree)) {
            fitted.push_back(segment);
        }
    }
    return fitted;
}

} // namespace sinew::rigging::weights
