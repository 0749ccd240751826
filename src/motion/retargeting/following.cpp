// Each point of the character borrows the performer's weights, which give it a goal in any frame. Goals are linear in
// the performer's joints, so the points are summed once for each pair of joints, and a frame's cost is in joints alone.
#include "motion/retargeting/following.h"

#include "motion/retargeting/tuning.h"

#include <glm/matrix.hpp>
#include <map>

namespace sinew::retargeting {
namespace {

namespace following = tuned::following;

/// A joint turns where it has skin of the performer's to follow. A face keeps still, and a tail, an ear or a loose
/// chain is left to swing where the performer has no joints for it.
std::vector<bool> steered_joints(const Body& source, const Body& target, const Likeness& likeness) {
    std::vector<float> counts(target.skeleton.joints.size(), 0.0F);
    std::vector<float> jointed(target.chains.size(), 0.0F);
    for (const auto& [own, theirs] : likeness.points) {
        for (const auto& [joint, weight, stray] : theirs) {
            for (int k = 0; k < 4 && !stray; ++k) {
                counts[own.joints[k]] += own.weights[k] * weight;
            }
            const Index chain = source.chain_of[joint];
            const bool on_backbone = chain != none && source.chains[chain].kind <= ChainKind::head;
            jointed[target.chain_of[own.joints[0]]] += weight * ((on_backbone ? 0.0F : 1.0F) - following::jointed);
        }
    }
    std::vector<bool> steered(counts.size(), false);
    for (const Index joint : branch(target.skeleton, target.root)) {
        const Index chain = target.chain_of[joint];
        const bool swings = chain != none && is_supple(target.chains[chain]) && jointed[chain] < 0;
        steered[joint] = joint == target.root || (counts[joint] > following::fewest_points && !swings &&
                                                  target.skeleton[joint].use != JointUse::face);
    }
    return steered;
}

} // namespace

Follower::Follower(const Body& source, const Body& target, Likeness likeness)
    : target_(target), likeness_(std::move(likeness)), steered_(steered_joints(source, target, likeness_)) {
    const Skeleton& skeleton = target.skeleton;
    Joints link_of(skeleton.joints.size(), 0);
    for (const Index joint : branch(skeleton, target.root)) {
        const Index above = joint == target.root ? none : link_of[skeleton[joint].parent];
        link_of[joint] = steered_[joint] ? static_cast<Index>(links_.size()) : above;
        if (steered_[joint]) {
            links_.push_back(
                {above, above == none ? glm::vec3(0) : skeleton.between(joints_[above], joint) / target.size});
            joints_.push_back(joint);
        }
    }
    gather_patches(link_of);

    std::vector<float> most(links_.size(), 0.0F);
    leaders_.assign(links_.size(), source.root);
    for (const Patch& patch : patches_) {
        if (patch.shape[3][3] > most[patch.link]) {
            most[patch.link] = patch.shape[3][3];
            leaders_[patch.link] = patch.source;
        }
    }
}

void Follower::gather_patches(const Joints& link_of) {
    std::map<std::pair<Index, Index>, Patch> patches;
    for (const auto& [own, theirs] : likeness_.points) {
        const bool on_foot = stands_on(target_, target_.chains[target_.chain_of[own.joints[0]]]);
        const float sole = on_foot ? following::sole.below(own.position.y / target_.height) : 0.0F;
        // Each link is fitted as if its points were its alone, so those that it shares count little.
        const glm::vec4 shares = own.weights * own.weights / glm::dot(own.weights, own.weights) *
                                 glm::mix(1.0F, following::sole_weight, sole);
        for (const auto& [joint, share, stray] : theirs) {
            const glm::vec3 goal = from_joint(own.position, joint) / target_.size;
            for (int k = 0; k < 4 && shares[k] * share > following::least_weight && !stray; ++k) {
                const Index link = link_of[own.joints[k]];
                const glm::vec4 point((own.position - target_.skeleton.at(joints_[link])) / target_.size, 1);
                const float weight = shares[k] * share;
                Patch& patch = patches.try_emplace({link, joint}, Patch{link, joint}).first->second;
                patch.shape += weight * glm::outerProduct(point, point);
                patch.pull += weight * glm::outerProduct(glm::vec4(goal, 1), point);
                patch.reach += weight * glm::dot(goal, goal);
            }
        }
    }
    for (const auto& [key, patch] : patches) {
        patches_.push_back(patch);
    }
}

float Follower::Patch::miss(const Placement& theirs, const Link& ours) const {
    const glm::mat3 between = glm::mat3_cast(glm::conjugate(theirs.turn) * ours.turn);
    const glm::vec3 offset = glm::conjugate(theirs.turn) * (ours.position - theirs.position);
    const float sum = reach + trace(glm::mat3(shape)) - 2 * trace(glm::mat3(pull) * glm::transpose(between)) +
                      2 * glm::dot(offset, between * glm::vec3(shape[3]) - glm::vec3(pull[3]));
    return std::max(0.0F, sum / shape[3][3] + glm::dot(offset, offset));
}

glm::vec3 Follower::from_joint(const glm::vec3& point, Index joint) const {
    const Transform& onto = likeness_.onto;
    return onto.rotation * point + (onto.translation - likeness_.pose[joint].position) / onto.scale;
}

Frame Follower::placed(const Frame& source) const {
    Frame frame = source;
    const glm::quat square = glm::conjugate(likeness_.askew);
    for (std::size_t i = 0; i < frame.size(); ++i) {
        frame[i] = {square * source[i].turn * glm::conjugate(likeness_.pose[i].turn),
                    square * ((source[i].position - likeness_.onto.translation) / likeness_.onto.scale)};
    }
    return frame;
}

Frame Follower::operator()(const Frame& source) const {
    Frame theirs = placed(source);
    const glm::vec3 origin = theirs[leaders_[0]].position;
    for (Placement& joint : theirs) {
        joint.position = (joint.position - origin) / target_.size;
    }
    // Each link also leans to its leader's turn, so that a short one does not swing about to make up for a distance.
    const float leaning = following::leaning * following::leaning * static_cast<float>(likeness_.points.size()) /
                          static_cast<float>(links_.size());
    std::vector<Link> start = links_;
    for (std::size_t i = 0; i < start.size(); ++i) {
        Link& link = start[i];
        link.turn = theirs[leaders_[i]].turn * likeness_.onto.rotation;
        link.shape = glm::mat4(glm::mat3(leaning));
        link.pull = glm::mat4(leaning * glm::mat3_cast(link.turn));
        link.shape[3][3] = link.pull[3][3] = 0;
    }
    std::vector<Link> links = start;
    for (int round = 0; round < following::rounds; ++round) {
        for (std::size_t i = 0; i < links.size(); ++i) {
            links[i].shape = start[i].shape;
            links[i].pull = start[i].pull;
        }
        for (const Patch& patch : patches_) {
            Link& link = links[patch.link];
            const Placement& from = theirs[patch.source];
            const float miss = round == 0 ? 0 : patch.miss(from, link) / (following::lost * following::lost);
            link.shape += patch.shape / (1 + miss);
            link.pull += to_matrix(Transform{from.position, from.turn}) * patch.pull / (1 + miss);
        }
        relax(links, following::steps);
    }
    Frame frame = rest_frame(target_);
    for (std::size_t i = 0; i < links.size(); ++i) {
        frame[joints_[i]] = {links[i].turn, links[i].position * target_.size + origin};
    }
    follow_parents(target_, steered_, frame);
    return frame;
}

Joints Follower::partners(const Body& source) const {
    Joints partners(steered_.size(), none);
    for (std::size_t i = 0; i < links_.size(); ++i) {
        const Index leader = leaders_[i];
        const bool on_body = source.chain_of[leader] != none && source.skeleton[leader].meaning.part != Part::prop;
        partners[joints_[i]] = on_body ? leader : none;
    }
    return partners;
}

Joints Follower::unfollowed(std::span<const Frame> source, std::span<const Frame> target) const {
    std::vector<float> counts(likeness_.pose.size(), 0.0F);
    std::vector<float> most_lost(counts.size(), 0.0F);
    for (std::size_t i = 0; i < source.size(); i += source.size() / following::judged_frames + 1) {
        const Frame frame = placed(source[i]);
        std::vector<float> lost(counts.size(), 0.0F);
        for (const auto& [own, theirs] : likeness_.points) {
            glm::vec3 miss = place(target_, own, target[i]);
            for (const auto& [joint, weight, stray] : theirs) {
                miss -= weight * (frame[joint].position + frame[joint].turn * from_joint(own.position, joint));
            }
            for (const auto& [joint, weight, stray] : theirs) {
                counts[joint] += i == 0 ? weight : 0.0F;
                lost[joint] += glm::length(miss) > following::unfollowed * target_.size ? weight : 0.0F;
            }
        }
        std::ranges::transform(lost, most_lost, most_lost.begin(), [](float a, float b) { return std::max(a, b); });
    }
    const float noticed = following::noticed * static_cast<float>(likeness_.points.size());
    Joints joints;
    for (Index joint = 0; joint < std::ssize(counts); ++joint) {
        if (most_lost[joint] > std::max(counts[joint] / 2, noticed)) {
            joints.push_back(joint);
        }
    }
    std::ranges::stable_sort(joints, std::greater(), [&](Index joint) { return counts[joint]; });
    return joints;
}

} // namespace sinew::retargeting
