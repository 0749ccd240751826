#include "body/limbs.h"

#include "body/tuning.h"

namespace sinew {
namespace {

struct NamedJoint {
    Index joint;
    bool ambiguous;
};

/// The first few joints of one side with either name, parents first.
std::vector<NamedJoint> joints_named(const Skeleton& skeleton, BodySide side, Part sure,
                                     std::initializer_list<Part> ambiguous = {}) {
    std::vector<NamedJoint> found;
    for (const Index joint : skeleton.order) {
        const JointName& name = skeleton[joint].meaning;
        const bool fits = name.part == sure || std::ranges::count(ambiguous, name.part) > 0;
        if (name.side == side && fits && !name.end && skeleton[joint].use != JointUse::helper &&
            found.size() < body_tuning::named::joints) {
            found.push_back({joint, name.part != sure});
        }
    }
    return found;
}

/// Higher for a likelier limb, and negative for an impossible one.
float name_score(const Skeleton& skeleton, const NamedJoint& upper, const NamedJoint& lower, Index end) {
    namespace named = body_tuning::named;
    const float first = skeleton.distance(upper.joint, lower.joint);
    const float second = skeleton.distance(lower.joint, end);
    if (!(first > named::shortest_bone * second && second > named::shortest_bone * first) ||
        within(skeleton, upper.joint, lower.joint) || within(skeleton, lower.joint, end)) {
        return -1;
    }
    const float linked = (within(skeleton, lower.joint, upper.joint) ? named::linked : 0.0F) +
                         (within(skeleton, end, lower.joint) ? named::linked : 0.0F);
    // Of two joints called "hip" or "shoulder", the one that swings the limb is the nearer to its middle.
    const float sure_upper = upper.ambiguous ? second / (first + second) : named::sure;
    return linked + sure_upper + (lower.ambiguous ? 0.0F : named::sure);
}

Limb best_named_limb(const Skeleton& skeleton, const std::vector<NamedJoint>& uppers,
                     const std::vector<NamedJoint>& lowers, const std::vector<NamedJoint>& ends) {
    Limb best;
    float best_score = 0;
    for (const NamedJoint& end : ends) {
        for (const NamedJoint& lower : lowers) {
            for (const NamedJoint& upper : uppers) {
                const float score = name_score(skeleton, upper, lower, end.joint);
                const bool same_bones = lower.joint == best.lower && end.joint == best.end;
                const float lead = same_bones ? body_tuning::named::other_upper : body_tuning::named::other_bones;
                if (score > best_score + lead || (score > 0 && best.upper == none)) {
                    best = {.upper = upper.joint, .lower = lower.joint, .end = end.joint};
                    best_score = score;
                }
            }
        }
    }
    return best;
}

float oddness(float ratio, const body_tuning::limb::Ratio& norm) {
    const float off = std::log(std::max(ratio, std::numeric_limits<float>::min()) / norm.usual) / norm.deviation;
    return std::min(off * off, norm.most);
}

/// A joint inside a bone costs little where it lies on the bone's line, as a twist joint does.
float cost_of_inner_joints(const Skeleton& skeleton, const Joints& path, std::size_t from, std::size_t to) {
    const glm::vec3 bone = skeleton.between(path[from], path[to]);
    float cost = 0;
    for (std::size_t i = from + 1; i < to; ++i) {
        const float off = glm::length(across(skeleton.between(path[from], path[i]), unit(bone))) / glm::length(bone);
        cost += body_tuning::limb::inner_joint + body_tuning::limb::inner_offset * off;
    }
    return cost;
}

/// A joint that is named as a shoulder and moves no flesh of its own only carries the arm.
bool only_carries(const Skeleton& skeleton, Index joint) {
    return skeleton.has_flesh && skeleton[joint].area == 0 && skeleton[joint].meaning.part == Part::shoulder;
}

/// How unlike a human limb the path's joints `a`, `b` and `c` are.
float limb_cost(const Skeleton& skeleton, const Joints& path, const Joints& twin, bool is_leg,
                const std::array<std::size_t, 3>& picks) {
    namespace limb = body_tuning::limb;
    const auto [a, b, c] = picks;
    const float first = skeleton.distance(path[a], path[b]);
    const float second = skeleton.distance(path[b], path[c]);
    const float length = first + second;
    const float half_width = skeleton.distance(path[a], twin[std::min(a, twin.size() - 1)]) / 2;
    const float next_width = skeleton.distance(path[b], twin[std::min(b, twin.size() - 1)]) / 2;
    const bool is_girdle =
        (half_width < limb::on_midline * next_width && path.size() < 4) || only_carries(skeleton, path[a]);
    if (!(first > limb::shortest_bone * length && second > limb::shortest_bone * length) || is_girdle) {
        return std::numeric_limits<float>::infinity();
    }
    const float beyond = skeleton.distance(path[c], path.back()) / length;
    float cost = oddness(second / first, limb::bones) + oddness(beyond, is_leg ? limb::foot : limb::hand) +
                 oddness(half_width / length, is_leg ? limb::hips : limb::shoulders) +
                 cost_of_inner_joints(skeleton, path, a, b) + cost_of_inner_joints(skeleton, path, b, c);
    cost += limb::beyond_weight * std::max(0.0F, beyond - limb::longest_beyond);
    cost += skeleton[path[c]].use == JointUse::end ? limb::made_up_end : 0.0F;
    if (is_leg && a > 0 && skeleton.distance(path[a - 1], path[a]) > limb::least_girdle * length) {
        const float turn = angle_between(skeleton.between(path[a - 1], path[a]), skeleton.between(path[a], path[b]));
        cost += (limb::in_line + limb::in_line_length * skeleton.distance(path[a - 1], path[a]) / length) *
                (1 - ramp(limb::in_line_from, limb::in_line_to, turn));
    }
    cost += a > 1 ? limb::further_girdle * static_cast<float>(a - 1) : 0.0F;
    if (const std::size_t fan = fan_position(skeleton, path); !is_leg && fan < path.size() && c != fan) {
        cost += c > fan ? limb::past_fan : limb::before_fan;
    }
    return cost;
}

/// The limb that is only the longest bone of its path, or its last where the first leads out from the midline.
Limb one_bone(const Skeleton& skeleton, const Joints& path, const Joints& twin) {
    const auto width = [&](std::size_t i) { return skeleton.distance(path[i], twin[std::min(i, twin.size() - 1)]); };
    std::size_t first = 0;
    while (first + 2 < path.size() &&
           (width(first) < body_tuning::limb::on_midline * width(first + 1) || only_carries(skeleton, path[first]))) {
        ++first;
    }
    return {.upper = path[first], .end = path.size() > 1 ? path.back() : none};
}

/// The unbranched paths that end the hand's branches, without those that are one bare point.
std::vector<Joints> digit_paths(const Skeleton& skeleton, Index hand) {
    std::vector<Joints> paths;
    for (const Index leaf : branch(skeleton, hand)) {
        if (leaf == hand || !skeleton[leaf].children.empty()) {
            continue;
        }
        Index top = leaf;
        while (skeleton[top].parent != hand && skeleton[skeleton[top].parent].children.size() == 1) {
            top = skeleton[top].parent;
        }
        if (skeleton[top].reach > 0 && !skeleton[top].meaning.end && skeleton[top].meaning.part != Part::prop) {
            paths.push_back(path(skeleton, top, leaf));
        }
    }
    return paths;
}

/// The thumb starts nearest to the wrist, lies furthest forward, and points away from the rest.
std::size_t pick_thumb(const Skeleton& skeleton, Index hand, const std::vector<Joints>& paths) {
    glm::vec3 along(0);
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (skeleton[paths[i][0]].meaning.part == Part::thumb) {
            return i;
        }
        along += skeleton.between(hand, paths[i].back());
    }
    const auto thumbness = [&](const Joints& digit) {
        const glm::vec3 middle = skeleton.between(hand, digit[1]) + skeleton.between(hand, digit.back());
        return glm::dot(middle, body_tuning::fingers::thumb_forward * across(forward, unit(along)) - unit(along));
    };
    const auto best = std::ranges::max_element(paths, {}, thumbness);
    const glm::vec3 others = along - skeleton.between(hand, best->back());
    const bool apart =
        angle_between(skeleton.between(best->front(), best->back()), others) > body_tuning::fingers::thumb_apart;
    return paths.size() >= 5 || (paths.size() >= 2 && apart) ? best - paths.begin() : paths.size();
}

} // namespace

Limb limb_by_name(const Skeleton& skeleton, ChainKind kind, BodySide side) {
    if (kind == ChainKind::arm) {
        return best_named_limb(skeleton, joints_named(skeleton, side, Part::upper_arm, {Part::shoulder}),
                               joints_named(skeleton, side, Part::forearm), joints_named(skeleton, side, Part::hand));
    }
    return best_named_limb(skeleton, joints_named(skeleton, side, Part::thigh, {Part::hip, Part::leg}),
                           joints_named(skeleton, side, Part::shin, {Part::leg}),
                           joints_named(skeleton, side, Part::foot));
}

Limb limb_by_proportion(const Skeleton& skeleton, const Joints& path, const Joints& twin, ChainKind kind) {
    const std::size_t count = std::min(path.size(), body_tuning::limb::joints);
    const bool is_leg = kind == ChainKind::leg;
    Limb best = one_bone(skeleton, path, twin);
    float least = std::numeric_limits<float>::infinity();
    for (std::size_t c = 2; c < count; ++c) {
        // Both sides have a say, so that they agree.
        const bool alike = c < twin.size() && skeleton[twin[c]].use == skeleton[path[c]].use;
        for (std::size_t b = 1; b < c; ++b) {
            for (std::size_t a = 0; a < b; ++a) {
                const float own = limb_cost(skeleton, path, twin, is_leg, {a, b, c});
                const float cost = own + (alike ? limb_cost(skeleton, twin, path, is_leg, {a, b, c}) : own);
                if (cost < least) {
                    least = cost;
                    best = {.upper = path[a], .lower = path[b], .end = path[c]};
                }
            }
        }
    }
    return best;
}

Limb limb_by_height(const Skeleton& skeleton, const Joints& path) {
    namespace paw = body_tuning::paw;
    std::vector<float> left(path.size(), 0.0F); // The length from each joint to the tip.
    for (std::size_t i = path.size() - 1; i-- > 0;) {
        left[i] = left[i + 1] + skeleton.distance(path[i], path[i + 1]);
    }
    const bool sprawls = skeleton.between(path.back(), path[0]).y < paw::sprawl * left[0];
    const auto height = [&](std::size_t i) { return sprawls ? left[i] : skeleton.between(path.back(), path[i]).y; };
    const auto is_girdle = [&](std::size_t i) {
        const bool hangs = -unit(skeleton.between(path[i], path[i + 1])).y > paw::hangs;
        return sprawls ? left[i + 1] > (1 - 2 * paw::coxa) * left[0] && left[i] - left[i + 1] < paw::coxa * left[0]
                       : !hangs && height(i + 1) > paw::girdle * height(0);
    };
    std::size_t upper = 0;
    while (upper + 3 < path.size() && (skeleton[path[upper]].meaning.girdle || is_girdle(upper))) {
        ++upper;
    }
    std::size_t lower = upper + 1;
    while (lower + 2 < path.size() && height(lower) > paw::knee * height(upper)) {
        ++lower;
    }
    std::size_t end = lower + 1;
    while (end + 1 < path.size() && height(end) > paw::ankle * height(upper)) {
        ++end;
    }
    if (end >= path.size() || height(lower) < paw::ankle * height(upper)) {
        return {.upper = path[upper], .end = path[std::min(lower, path.size() - 1)]};
    }
    return {.upper = path[upper], .lower = path[lower], .end = path[end]};
}

std::size_t fan_position(const Skeleton& skeleton, const Joints& path) {
    const auto fans = [&](Index joint) {
        const auto goes_on = [&](Index child) { return skeleton[child].reach > 0; };
        return skeleton[joint].reach < body_tuning::limb::fan_reach * skeleton[path[0]].reach &&
               std::ranges::count_if(skeleton[joint].children, goes_on) >= 3;
    };
    return std::ranges::find_if(path, fans) - path.begin();
}

Index find_toe(const Skeleton& skeleton, Index foot) {
    for (const Index joint : main_path(skeleton, foot)) {
        if (skeleton[joint].use != JointUse::end &&
            skeleton.distance(foot, joint) > body_tuning::limb::toe_start * skeleton[foot].reach) {
            return joint;
        }
    }
    return none;
}

std::array<Joints, 5> find_fingers(const Skeleton& skeleton, Index hand) {
    std::array<Joints, 5> fingers;
    std::vector<Joints> paths = digit_paths(skeleton, hand);
    if (paths.empty() || (paths.size() == 1 && paths[0].size() == 2)) { // One more bone is the hand's own.
        return fingers;
    }
    glm::vec3 thumb_side = skeleton.at(hand) + forward * skeleton[hand].reach;
    if (const std::size_t thumb = pick_thumb(skeleton, hand, paths); thumb < paths.size()) {
        fingers[0] = paths[thumb];
        thumb_side = skeleton.at(paths[thumb][1]);
        paths.erase(paths.begin() + thumb);
    }
    // A joint that holds a prop makes a shorter path than the fingers do.
    std::ranges::stable_sort(paths, std::greater(), &Joints::size);
    std::erase_if(paths, [most = paths.empty() ? 0 : paths[0].size()](const Joints& digit) {
        return digit.size() == 2 && most > 3;
    });
    paths.resize(std::min<std::size_t>(paths.size(), 4));
    glm::vec3 along(0);
    for (Joints& digit : paths) {
        if (digit.size() > 2 &&
            skeleton.distance(hand, digit[0]) < body_tuning::fingers::palm_bone * skeleton.distance(hand, digit[1])) {
            digit.erase(digit.begin());
        }
        along += skeleton.between(hand, digit[0]);
    }
    const glm::vec3 sideways = across(thumb_side - skeleton.at(hand), unit(along));
    std::ranges::stable_sort(paths, std::greater(),
                             [&](const Joints& digit) { return glm::dot(skeleton.at(digit[0]), sideways); });
    for (std::size_t i = 0; i < paths.size(); ++i) {
        fingers[paths.size() == 1 ? 2 : (paths.size() == 2 ? 1 + 2 * i : 1 + i)] = paths[i];
    }
    return fingers;
}

} // namespace sinew
