// The trunk, the neck, the head and the tail, found from where the limbs start.
#include "body/gathering.h"
#include "body/labelling.h"
#include "body/orientation.h"
#include "body/tuning.h"

namespace sinew {
namespace {

class AxisSearch {
public:
    AxisSearch(Skeleton& skeleton, Index root, const Girdles& girdles, const std::vector<bool>& lateral)
        : skeleton_(skeleton), root_(root), girdles_(girdles), midline_(branch(skeleton, root)),
          size_(longest_side(bounds(skeleton, root))) {
        std::erase_if(midline_, [&](Index joint) { return lateral[joint]; });
    }

    [[nodiscard]] Index head() const {
        const glm::vec3 onward = girdles_.upright ? upward : forward + body_tuning::kinds::head_rise * upward;
        const auto extent = [&](Index joint) { return glm::dot(skeleton_[joint].centre - girdles_.shoulders, onward); };
        Joints beyond;
        for (const Index joint : midline_) {
            const JointName& name = skeleton_[joint].meaning;
            const bool carries_limbs = within(skeleton_, girdles_.withers, joint);
            if (name.part == Part::head && !name.end) {
                return carries_limbs ? none : joint;
            }
            const bool solid = !skeleton_.has_flesh || skeleton_[joint].area > 0;
            if (!carries_limbs && extent(joint) > 0 && solid && name.part != Part::tail && name.part < Part::wing) {
                beyond.push_back(joint);
            }
        }
        if (beyond.empty()) {
            return none;
        }
        return girdles_.upright && skeleton_.has_flesh ? head_by_flesh(beyond)
                                                       : head_by_bones(std::ranges::max(beyond, {}, extent));
    }

    /// How many of the joints from the root towards the head are the trunk's. The rest are the neck's.
    [[nodiscard]] std::size_t trunk_count(const Joints& back) const {
        const Index fork = common_ancestor(skeleton_, girdles_.pelvis, girdles_.withers);
        const bool limbs_on_back = girdles_.withers != fork && std::ranges::count(back, girdles_.withers) > 0;
        const bool neck_named =
            std::ranges::any_of(back, [&](Index joint) { return skeleton_[joint].meaning.part == Part::neck; });
        const float shoulders = girdles_.shoulders.y;
        const float margin = body_tuning::kinds::neck_margin * (shoulders - girdles_.hips.y);
        const std::size_t first = std::max<std::size_t>(path(skeleton_, root_, fork).size(), 1);
        std::size_t count = std::min(first, back.size());
        for (; count < back.size(); ++count) {
            const Joint& joint = skeleton_[back[count]];
            const bool carries = within(skeleton_, girdles_.withers, back[count]);
            // 3ds Max hangs the collar bones from the neck.
            const bool raised = girdles_.upright && joint.position.y > shoulders + margin &&
                                (!carries || (count > first && count + 1 == back.size()));
            const bool past_limbs =
                !carries &&
                (limbs_on_back || (!girdles_.upright && !neck_named && 2 * (count - first) + 1 >= back.size() - first));
            if (joint.meaning.part == Part::neck || raised || past_limbs) {
                break;
            }
        }
        return count;
    }

    /// The branches of the midline that leave these joints, but for the one to the head.
    [[nodiscard]] Joints offshoots(const Joints& back, Index head) const {
        Joints roots;
        for (const Index joint : midline_) {
            const auto on_back = [&](Index other) { return std::ranges::count(back, other) > 0; };
            if (on_back(skeleton_[joint].parent) && !on_back(joint) && joint != head &&
                skeleton_[joint].use == JointUse::bone) {
                roots.push_back(joint);
            }
        }
        return roots;
    }

    /// `root` and the longest path of the midline below it.
    [[nodiscard]] Joints midline_path(Index root) const {
        Joints joints{root};
        while (true) {
            Joints children = skeleton_[joints.back()].children;
            std::erase_if(children, [&](Index child) { return !std::ranges::count(midline_, child); });
            if (children.empty()) {
                return joints;
            }
            joints.push_back(std::ranges::max(children, {}, [&](Index child) {
                return skeleton_.distance(joints.back(), child) + skeleton_[child].reach;
            }));
        }
    }

    /// The longest offshoot that is named as a tail, or else that ends behind the hips.
    [[nodiscard]] Joints tail(const Joints& offshoots) const {
        std::pair<bool, float> best(false, body_tuning::kinds::least_tail * size_);
        Joints found;
        for (const Index root : offshoots) {
            const Joints joints = midline_path(root);
            const std::optional<ChainKind> named = named_kind(skeleton_, joints);
            const glm::vec3 end = skeleton_.at(joints.back()) - girdles_.hips;
            const bool low = !girdles_.upright || skeleton_.at(root).y < (girdles_.hips.y + girdles_.shoulders.y) / 2;
            const bool behind = end.z < 0 && std::abs(end.x) < -body_tuning::kinds::tail_sway * end.z && low &&
                                named.value_or(ChainKind::trunk) == ChainKind::trunk &&
                                (joints.size() > 2 || !girdles_.upright);
            const std::pair score(named == ChainKind::tail, skeleton_[root].reach);
            if ((score.first || behind) && score > best) {
                best = score;
                found = joints;
            }
        }
        return found;
    }

    /// Some rigs hang the back of an animal beside the way from the root to the head, and not on it.
    void add_spare_spine(const Joints& offshoots, Joints& trunk) const {
        const glm::vec3 back = girdles_.shoulders - girdles_.hips;
        for (const Index root : girdles_.upright ? Joints() : offshoots) {
            const Joints joints = midline_path(root);
            const float along = glm::dot(skeleton_.between(root, joints.back()), back) / glm::dot(back, back);
            if (along > body_tuning::kinds::spare_spine && skeleton_.at(root).z < girdles_.shoulders.z &&
                named_kind(skeleton_, joints).value_or(ChainKind::trunk) == ChainKind::trunk) {
                std::ranges::copy_if(joints, std::back_inserter(trunk),
                                     [&](Index joint) { return skeleton_[joint].use == JointUse::bone; });
                std::ranges::stable_sort(trunk, {}, [&](Index joint) { return skeleton_.at(joint).z; });
            }
        }
    }

private:
    /// The largest piece of flesh above the shoulders. A neck is slim, so the head starts at the first large piece
    /// above it: some rigs weight a joint at the crown.
    [[nodiscard]] Index head_by_flesh(const Joints& beyond) const {
        const auto area = [&](Index joint) { return skeleton_[joint].area; };
        const Index head = std::ranges::max(beyond, {}, area);
        const Index under = skeleton_[head].parent;
        const bool above_neck = path(skeleton_, girdles_.withers, under).size() > 2;
        const bool is_leaf = main_path(skeleton_, head).size() <= 2;
        return above_neck && is_leaf && area(under) > body_tuning::kinds::head_area * area(head) ? under : head;
    }

    /// The head is where the neck first branches, into eyes or a jaw, or else its last bone that has some flesh.
    [[nodiscard]] Index head_by_bones(Index top) const {
        const Joints neck = path(skeleton_, common_ancestor(skeleton_, girdles_.withers, top), top);
        for (std::size_t i = girdles_.upright ? 2 : 1; i < neck.size(); ++i) {
            const Joint& joint = skeleton_[neck[i]];
            if (joint.children.size() > 1 && joint.meaning.part != Part::neck && joint.meaning.part != Part::spine &&
                std::ranges::count(girdles_.forks, neck[i]) == 0) {
                return neck[i];
            }
        }
        const Joint& last = skeleton_[top];
        const bool slight = skeleton_.has_flesh
                                ? last.area < body_tuning::kinds::head_area * skeleton_[last.parent].area
                                : neck.size() > 3;
        const bool is_end = last.use == JointUse::end;
        return neck.size() > 2 && (slight || is_end) ? last.parent : (is_end ? none : top);
    }

    Skeleton& skeleton_;
    Index root_;
    const Girdles& girdles_;
    Joints midline_;
    float size_;
};

} // namespace

std::vector<Chain> find_axis(Skeleton& skeleton, Index root, const Girdles& girdles, const std::vector<bool>& lateral) {
    const AxisSearch search(skeleton, root, girdles, lateral);
    const Index head = search.head();
    const bool withers_ahead = girdles.upright || skeleton.at(girdles.withers).z >= skeleton.at(root).z;
    Joints back = path(skeleton, root, head != none ? skeleton[head].parent : (withers_ahead ? girdles.withers : root));
    const auto split = back.begin() + static_cast<std::ptrdiff_t>(search.trunk_count(back));
    const Joints neck(split, back.end());
    const Joints rear = path(skeleton, common_ancestor(skeleton, girdles.pelvis, back.back()), girdles.pelvis);
    Joints trunk(rear.rbegin(), rear.rend() - 1);
    trunk.insert(trunk.end(), back.begin(), split);
    back.insert(back.end(), rear.begin() + 1, rear.end());

    Joints offshoots = search.offshoots(back, head);
    const Joints tail = search.tail(offshoots);
    std::erase(offshoots, tail.empty() ? none : tail[0]);
    search.add_spare_spine(offshoots, trunk);

    const Index above = !neck.empty() ? neck[0] : head;
    std::vector<Chain> chains{
        {.kind = ChainKind::trunk, .joints = trunk, .tip = above != none ? above : end_of(skeleton, trunk.back())}};
    if (!neck.empty()) {
        const Index tip = head != none ? head : end_of(skeleton, neck.back());
        chains.push_back({.kind = ChainKind::neck, .anchor = skeleton[neck[0]].parent, .joints = neck, .tip = tip});
    }
    if (head != none) {
        const Joints& children = skeleton[head].children;
        const bool goes_on = children.size() == 1 && skeleton[children[0]].meaning.part != Part::loose;
        const Index tip = goes_on ? children[0] : end_of(skeleton, head);
        chains.push_back({.kind = ChainKind::head, .anchor = skeleton[head].parent, .joints = {head}, .tip = tip});
    }
    if (!tail.empty()) {
        chains.push_back(chain_along(skeleton, ChainKind::tail, BodySide::middle, tail));
    }
    return chains;
}

} // namespace sinew
