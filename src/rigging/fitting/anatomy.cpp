// Telling a template's parts from its shape alone, so that a user's skeleton is fitted as a built-in one is.
#include "curve.h"
#include "template.h"

#include "scene/geometry.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

// Lengths are shares of the template's height.
constexpr float midline_width = 0.004F;
constexpr float twin_tolerance = 0.05F;
constexpr float least_limb = 0.2F;
constexpr float least_appendage = 0.05F;
constexpr float highest_foot = 0.12F;
constexpr float head_length = 0.12F;
constexpr float steep = 0.6F; // The sine of a bone's slope, above which it is leg and not foot or pelvis.

Index joint_count(const Template& shape) {
    return static_cast<Index>(shape.joints.size());
}

bool on_midline(const Template& shape, Index joint) {
    return shape.joints[joint].twin == none;
}

Chain children_of(const Template& shape, Index parent) {
    Chain children;
    for (Index i = parent + 1; i < joint_count(shape); ++i) {
        if (shape.joints[i].parent == parent) {
            children.push_back(i);
        }
    }
    return children;
}

/// Whether two joints hang from twins, or from one place on the midline. Many skeletons start each limb there with a
/// joint of its own.
bool hang_alike(const Template& shape, Index left, Index right) {
    const Index a = shape.joints[left].parent;
    const Index b = shape.joints[right].parent;
    if (a == none || b == none) {
        return false;
    }
    if (on_midline(shape, a) && on_midline(shape, b)) {
        return glm::distance(shape.rest(a), shape.rest(b)) < 2 * midline_width;
    }
    return shape.joints[a].twin == b;
}

/// A left joint's twin lies at its mirror image.
void pair_twins(Template& shape) {
    for (Index left = 0; left < joint_count(shape); ++left) {
        const Index parent = shape.joints[left].parent;
        const bool in_limb = parent != none && !on_midline(shape, parent);
        if (!on_midline(shape, left) || (!in_limb && shape.rest(left).x < midline_width)) {
            continue;
        }
        // Below a pair, a lone child matches however the two limbs are posed.
        float nearest = in_limb ? 1 : std::min(twin_tolerance, shape.rest(left).x);
        Index twin = none;
        for (Index right = 0; right < joint_count(shape); ++right) {
            const float distance = glm::distance(mirrored(shape.rest(left)), shape.rest(right));
            if (distance < nearest && right != left && on_midline(shape, right) && hang_alike(shape, left, right)) {
                nearest = distance;
                twin = right;
            }
        }
        if (twin != none) {
            shape.joints[left].twin = twin;
            shape.joints[twin].twin = left;
        }
    }
}

/// The joints from one to another, through their nearest common ancestor. Only `from` where they have none.
Chain way_between(const Template& shape, Index from, Index to) {
    Chain rising{from};
    Chain falling{to};
    while (rising.back() != falling.back()) {
        Chain& later = rising.back() > falling.back() ? rising : falling;
        if (shape.joints[later.back()].parent == none) {
            return {from};
        }
        later.push_back(shape.joints[later.back()].parent);
    }
    rising.insert(rising.end(), falling.rbegin() + 1, falling.rend());
    return rising;
}

/// The longest way down from `start` through joints on the midline, or through paired ones, as `start` is.
Chain longest_chain(const Template& shape, Index start) {
    std::vector<float> lengths(shape.joints.size(), -1.0F);
    lengths[start] = 0;
    Index tip = start;
    for (Index i = start + 1; i < joint_count(shape); ++i) {
        const Index parent = shape.joints[i].parent;
        if (parent != none && lengths[parent] >= 0 && on_midline(shape, i) == on_midline(shape, start)) {
            lengths[i] = lengths[parent] + glm::distance(shape.rest(parent), shape.rest(i));
            tip = lengths[i] > lengths[tip] ? i : tip;
        }
    }
    Chain chain{tip};
    while (chain.front() != start) {
        chain.insert(chain.begin(), shape.joints[chain.front()].parent);
    }
    return chain;
}

Index add_spare_end(Template& shape, Index parent, const glm::vec3& rest) {
    const TemplateJoint& owner = shape.joints[parent];
    TemplateJoint end{owner.name + "_End", parent, rest, owner.axes, false, true};
    while (shape.find(end.name) != none) {
        end.name += '_';
    }
    shape.joints.push_back(std::move(end));
    return joint_count(shape) - 1;
}

void add_limb_tip(Template& shape, Limb& limb, glm::vec3 rest) {
    const Index left = add_spare_end(shape, limb.joints.back(), rest);
    const Index right = add_spare_end(shape, shape.joints[limb.joints.back()].twin, mirrored(rest));
    shape.joints[left].twin = right;
    shape.joints[right].twin = left;
    limb.joints.push_back(left);
}

void split_off_collar(Limb& limb, std::size_t count) {
    limb.collar.assign(limb.joints.begin(), limb.joints.begin() + static_cast<std::ptrdiff_t>(count));
    limb.joints.erase(limb.joints.begin(), limb.joints.begin() + static_cast<std::ptrdiff_t>(count));
}

void finish_leg(Template& shape, Limb& leg) {
    const auto descends = [&](std::size_t i) {
        return unit_or(shape.rest(leg.joints[i + 1]) - shape.rest(leg.joints[i]), {1, 0, 0}).y < -steep;
    };
    std::size_t hip = 0;
    while (hip + 2 < leg.joints.size() && !descends(hip)) {
        ++hip;
    }
    split_off_collar(leg, hip);
    leg.end = leg.joints.size() - 1;
    while (leg.end > 1 && !descends(leg.end - 1)) {
        --leg.end;
    }
    if (const glm::vec3 last = shape.rest(leg.joints.back()); shape.joints[leg.joints.back()].deforms) {
        const float toes = leg.end + 1 == leg.joints.size() ? 0.1F : 0.04F;
        add_limb_tip(shape, leg, {last.x, std::min(last.y, 0.01F), last.z + toes});
    }
}

/// The thumb's tip is the nearest to the wrist. The other fingers follow by their distance from it.
std::vector<Chain> fingers_of(const Template& shape, Index wrist) {
    std::vector<Chain> fingers;
    for (const Index child : children_of(shape, wrist)) {
        if (Chain finger = longest_chain(shape, child); finger.size() >= 2 && !on_midline(shape, child)) {
            fingers.push_back(std::move(finger));
        }
    }
    const auto order_from = [&](glm::vec3 point) {
        std::stable_sort(fingers.begin(), fingers.end(), [&](const Chain& a, const Chain& b) {
            return glm::distance(shape.rest(a.back()), point) < glm::distance(shape.rest(b.back()), point);
        });
    };
    if (fingers.size() < 2) {
        return {};
    }
    order_from(shape.rest(wrist));
    order_from(shape.rest(fingers.front().back()));
    return fingers;
}

void finish_arm(Template& shape, Limb& arm) {
    constexpr float collar_share = 0.135F; // Of the reach from the midline, within which a joint is no shoulder.
    constexpr float hand_share = 0.38F;    // A hand's length, against the arm above it.
    const float reach = shape.rest(arm.joints.front()).x + shape.distances(arm.joints).back();
    std::size_t shoulder = 0;
    while (shoulder + 3 < arm.joints.size() && shape.rest(arm.joints[shoulder]).x < collar_share * reach) {
        ++shoulder;
    }
    split_off_collar(arm, shoulder);
    const glm::vec3 tip = shape.rest(arm.joints.back());
    for (std::size_t i = 1; i < arm.joints.size(); ++i) {
        arm.fingers = fingers_of(shape, arm.joints[i]);
        if (!arm.fingers.empty()) {
            arm.end = i;
            arm.joints.resize(i + 1);
            add_limb_tip(shape, arm, tip);
            return;
        }
    }
    if (shape.joints[arm.joints.back()].deforms) {
        const float hand = arm.joints.size() <= 3 ? hand_share * shape.distances(arm.joints).back() : 0.03F;
        add_limb_tip(shape, arm, tip + hand * unit_or(tip - shape.rest(arm.joints.end()[-2]), {1, 0, 0}));
    }
    const std::vector<float> distances = shape.distances(arm.joints);
    const float wrist = distances.back() / (1 + hand_share);
    arm.end = 1;
    while (arm.end + 2 < distances.size() && distances[arm.end + 1] - wrist < wrist - distances[arm.end]) {
        ++arm.end;
    }
}

void find_limbs(Template& shape) {
    for (Index i = 0, count = joint_count(shape); i < count; ++i) {
        const Index parent = shape.joints[i].parent;
        if (parent == none || !on_midline(shape, parent) || on_midline(shape, i)) {
            continue;
        }
        const Chain across = way_between(shape, parent, shape.joints[shape.joints[i].twin].parent);
        Limb limb{.anchor = *std::min_element(across.begin(), across.end()), .joints = longest_chain(shape, i)};
        const glm::vec3 tip = shape.rest(limb.joints.back());
        const float length = shape.distances(limb.joints).back();
        const float drop = shape.rest(i).y - tip.y;
        if (tip.x <= 0) {
            continue;
        }
        if (tip.y < highest_foot && drop > least_limb / 2) {
            finish_leg(shape, limb);
            shape.legs.push_back(std::move(limb));
        } else if (tip.y >= highest_foot && length >= least_limb) {
            finish_arm(shape, limb);
            shape.arms.push_back(std::move(limb));
        }
    }
    std::stable_sort(shape.legs.begin(), shape.legs.end(), [&](const Limb& a, const Limb& b) {
        return shape.rest(a.joints.back()).z < shape.rest(b.joints.back()).z;
    });
}

/// The longest chain on the midline that leaves the trunk at `from` and ends somewhere towards `direction`.
Chain appendage(const Template& shape, Index from, const glm::vec3& direction) {
    Chain best;
    float longest = least_appendage;
    for (const Index child : children_of(shape, from)) {
        if (!on_midline(shape, child) || std::count(shape.trunk.begin(), shape.trunk.end(), child) > 0) {
            continue;
        }
        Chain chain = longest_chain(shape, child);
        const float length = glm::dot(shape.rest(chain.back()) - shape.rest(from), direction);
        if (length > longest) {
            longest = length;
            best = std::move(chain);
        }
    }
    return best;
}

void find_trunk(Template& shape) {
    Chain anchors;
    for (const std::vector<Limb>* limbs : {&shape.legs, &shape.arms}) {
        for (const Limb& limb : *limbs) {
            anchors.push_back(limb.anchor);
        }
    }
    if (anchors.empty()) {
        anchors.push_back(0);
    }
    const auto [first, last] = std::minmax_element(anchors.begin(), anchors.end(), [&](Index a, Index b) {
        return shape.rest(a).y + shape.rest(a).z < shape.rest(b).y + shape.rest(b).z;
    });
    shape.trunk = way_between(shape, *first, *last);
    shape.head = appendage(shape, shape.trunk.back(), glm::normalize(glm::vec3(0, 1, 1)));
    shape.tail = appendage(shape, shape.trunk.front(), {0, 0, -1});
    const Index top = shape.trunk.size() > 1 || shape.head.empty() ? shape.trunk.back() : shape.head.back();
    const glm::vec3 spine = shape.rest(top) - shape.rest(shape.trunk.front());
    shape.upright = spine.y > std::abs(spine.z);
    if (!shape.head.empty() && shape.joints[shape.head.back()].deforms) {
        const glm::vec3 onward = shape.upright ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 2);
        shape.head.push_back(
            add_spare_end(shape, shape.head.back(), shape.rest(shape.head.back()) + head_length * onward));
    }
}

void choose_aims(Template& shape) {
    for (Index i = joint_count(shape) - 1; i >= 0; --i) {
        if (const Index parent = shape.joints[i].parent; parent != none) {
            shape.joints[parent].aim = i;
        }
    }
    const auto aim_along = [&](const Chain& chain) {
        for (const Index joint : chain) {
            const TemplateJoint& child = shape.joints[joint];
            if (child.parent == none || on_midline(shape, child.parent) != on_midline(shape, joint)) {
                continue;
            }
            shape.joints[child.parent].aim = joint;
            if (child.twin != none) {
                shape.joints[shape.joints[child.parent].twin].aim = child.twin;
            }
        }
    };
    for (const std::vector<Limb>* limbs : {&shape.legs, &shape.arms}) {
        for (const Limb& limb : *limbs) {
            aim_along(limb.collar);
            aim_along(limb.joints);
        }
    }
    for (const Chain* chain : {&shape.tail, &shape.head, &shape.trunk}) {
        aim_along(*chain);
    }
}

} // namespace

void find_anatomy(Template& shape) {
    pair_twins(shape);
    find_limbs(shape);
    find_trunk(shape);
    choose_aims(shape);
}

} // namespace sinew::fitting
