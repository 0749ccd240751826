// Limbs are the two largest pairs of sibling branches that have the same bone lengths, which holds in any pose.
#include "anatomy.h"

namespace sinew::retargeting {
namespace {

struct Branch {
    Joints chain;
    std::size_t joint_count = 0;
    float area = 0;
};

struct Twins {
    Index fork = none;
    std::array<Joints, 2> chains;
    float size = 0;
};

Branch measure_branch(const Skeleton& skeleton, Index root) {
    Branch result{main_chain(skeleton, root)};
    for (const Index joint : branch(skeleton, root)) {
        ++result.joint_count;
        result.area += skeleton[joint].area;
    }
    return result;
}

/// 0 for mirror images. One side may hold a prop, so the bones near the trunk count most.
float branch_mismatch(const Skeleton& skeleton, Index fork, const Branch& a, const Branch& b) {
    const auto share = [](float x, float y) { return x + y > 0 ? std::abs(x - y) / (x + y) : 0.0F; };
    float difference = 0;
    float total = 0;
    for (std::size_t i = 0; i < std::min({a.chain.size(), b.chain.size(), std::size_t{4}}); ++i) {
        const float x = skeleton.distance(i == 0 ? fork : a.chain[i - 1], a.chain[i]);
        const float y = skeleton.distance(i == 0 ? fork : b.chain[i - 1], b.chain[i]);
        difference += std::abs(x - y);
        total += (x + y) / 2;
    }
    return (total > 0 ? difference / total : 1.0F) + 0.5F * share(a.joint_count, b.joint_count) +
           0.5F * share(skeleton[a.chain[0]].reach, skeleton[b.chain[0]].reach);
}

void add_twins(const Skeleton& skeleton, Index fork, std::vector<Twins>& all) {
    constexpr float most_mismatch = 0.3F;
    std::vector<Branch> branches;
    for (const Index child : skeleton[fork].children) {
        if (Branch next = measure_branch(skeleton, child); next.chain.size() >= 3 && skeleton[child].reach > 0) {
            branches.push_back(std::move(next));
        }
    }
    // Two branches are twins where each is the other's best match.
    std::vector<std::pair<float, std::size_t>> best(branches.size(), {most_mismatch, branches.size()});
    for (std::size_t a = 0; a < branches.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const float mismatch = branch_mismatch(skeleton, fork, branches[a], branches[b]);
            best[a] = std::min(best[a], {mismatch, b});
            best[b] = std::min(best[b], {mismatch, a});
        }
    }
    for (std::size_t a = 0; a < branches.size(); ++a) {
        if (const auto [mismatch, b] = best[a]; b < a && best[b].second == a) {
            const float bulk = skeleton.has_flesh ? std::sqrt(std::sqrt(branches[a].area + branches[b].area)) : 1.0F;
            const float size = skeleton[branches[a].chain[0]].reach * bulk * (1 - mismatch);
            all.push_back({fork, {branches[b].chain, branches[a].chain}, size});
        }
    }
}

/// The first joint of the chain from which three or more branches fan out, as fingers do; else its size.
std::size_t fan_position(const Skeleton& skeleton, const Joints& chain) {
    const auto fans = [&](Index joint) {
        const auto goes_on = [&](Index child) { return skeleton[child].reach > 0; };
        return skeleton[joint].reach < 0.5F * skeleton[chain[0]].reach &&
               std::ranges::count_if(skeleton[joint].children, goes_on) >= 3;
    };
    return std::ranges::find_if(chain, fans) - chain.begin();
}

bool grows_from(const Skeleton& skeleton, const Twins& inner, const Twins& outer) {
    return within(skeleton, inner.fork, outer.chains[0][0]) || within(skeleton, inner.fork, outer.chains[1][0]);
}

/// Legs fork nearer to the root than arms. Where both fork alike, arms are the higher or further forward.
bool comes_before(const Skeleton& skeleton, const Twins& legs, const Twins& arms) {
    const Index top = common_ancestor(skeleton, legs.fork, arms.fork);
    const auto rank = [&](const Twins& twins) {
        const glm::vec3 start = skeleton.at(twins.chains[0][0]);
        return std::pair(path(skeleton, top, twins.fork).size(), start.y + start.z);
    };
    return top != none && rank(legs) < rank(arms);
}

/// How likely two pairs are the legs and the arms, rather than a skirt, wings or plaits.
float body_score(const Skeleton& skeleton, const Twins& legs, const Twins& arms, const std::vector<Twins>& all) {
    if (grows_from(skeleton, legs, arms) || grows_from(skeleton, arms, legs) || !comes_before(skeleton, legs, arms) ||
        std::min(legs.size, arms.size) < 0.15F * std::max(legs.size, arms.size)) {
        return 0;
    }
    float score = legs.size * arms.size * (legs.fork == arms.fork ? 0.4F : 1.0F);
    score *= fan_position(skeleton, arms.chains[0]) < arms.chains[0].size() ? 2.0F : 1.0F;
    for (const Twins& other : all) {
        const bool on_the_way = other.fork != arms.fork && within(skeleton, arms.fork, other.fork) &&
                                !within(skeleton, legs.fork, other.fork);
        score *= on_the_way && other.size > 0.3F * legs.size ? 0.3F : 1.0F;
    }
    return score;
}

/// The squared number of deviations between a ratio and its usual value, on a log scale. It levels off, since a
/// stylised body may be far out in one ratio.
float oddness(float ratio, float usual, float deviation, float most) {
    const float off = std::log(std::max(ratio, 1e-3F) / usual) / deviation;
    return std::min(off * off, most);
}

/// A joint inside a bone costs little where it lies on the bone's line, as a twist joint does.
float cost_of_inner_joints(const Skeleton& skeleton, const Joints& chain, std::size_t from, std::size_t to) {
    const glm::vec3 bone = skeleton.between(chain[from], chain[to]);
    float cost = 0;
    for (std::size_t i = from + 1; i < to; ++i) {
        const float off = glm::length(across(skeleton.between(chain[from], chain[i]), unit(bone))) / glm::length(bone);
        cost += 0.7F + 25 * off;
    }
    return cost;
}

/// How unlike a human limb the chain's joints `a`, `b` and `c` are. The usual ratios are an adult's.
float limb_cost(const Skeleton& skeleton, const Joints& chain, const Joints& twin, bool is_leg,
                const std::array<std::size_t, 3>& picks) {
    const auto [a, b, c] = picks;
    const float first = skeleton.distance(chain[a], chain[b]);
    const float second = skeleton.distance(chain[b], chain[c]);
    const float length = first + second;
    if (!(first > 0.2F * length && second > 0.2F * length)) {
        return std::numeric_limits<float>::infinity();
    }
    const float half_width = skeleton.distance(chain[a], twin[std::min(a, twin.size() - 1)]) / 2;
    const float beyond = skeleton.distance(chain[c], chain.back());
    float cost = oddness(second / first, 0.93F, 0.22F, 20) + oddness(beyond / length, is_leg ? 0.25F : 0.35F, 0.6F, 5) +
                 oddness(half_width / length, is_leg ? 0.15F : 0.35F, is_leg ? 0.9F : 0.55F, 5) +
                 cost_of_inner_joints(skeleton, chain, a, b) + cost_of_inner_joints(skeleton, chain, b, c);
    cost += 4 * std::max(0.0F, beyond / length - 0.6F) + (skeleton[chain[c]].node == none ? 1.0F : 0.0F);
    if (is_leg && a > 0 && skeleton.distance(chain[a - 1], chain[a]) > 0.03F * length) {
        const float turn =
            angle_between(skeleton.between(chain[a - 1], chain[a]), skeleton.between(chain[a], chain[b]));
        // A bone in line with the thigh is part of it.
        cost +=
            (3 + 20 * skeleton.distance(chain[a - 1], chain[a]) / length) * (1 - ramp(15 * degree, 40 * degree, turn));
    }
    cost += a > 1 ? 0.5F * static_cast<float>(a - 1) : 0.0F;
    if (const std::size_t fan = fan_position(skeleton, chain); !is_leg && fan < chain.size() && c != fan) {
        cost += c > fan ? 8.0F : 2.0F;
    }
    return cost;
}

} // namespace

void hang_loose_ends(Skeleton& skeleton) {
    constexpr float most_gap = 0.7F; // Of the bone's length. A tip is only a guess at where the bone ends.
    for (Index loose = 0; loose < std::ssize(skeleton.joints); ++loose) {
        const Index root = skeleton[loose].parent;
        if (skeleton[loose].area == 0 || (root != none && skeleton[root].area > 0)) {
            continue;
        }
        Index nearest = none;
        float least = most_gap;
        for (Index tip = std::ssize(skeleton.joints) - 1; tip >= 0 && skeleton[tip].node == none; --tip) {
            const Index bone = skeleton[tip].parent;
            const float length = skeleton.distance(bone, tip);
            const float gap = skeleton.distance(tip, loose);
            if (gap < least * length && skeleton[loose].reach < 2 * length && skeleton[bone].parent != root &&
                !within(skeleton, bone, loose) && (root == none || within(skeleton, bone, root))) {
                nearest = tip;
                least = gap / length;
            }
        }
        if (nearest != none) {
            const Index bone = skeleton[nearest].parent;
            skeleton.joints[nearest].position = skeleton.at(bone); // The bone now ends at the joint that hangs from it.
            hang(skeleton, loose, bone);
        }
    }
}

std::array<Joints, 4> limb_chains(const Skeleton& skeleton) {
    constexpr std::size_t most_pairs = 8;
    std::vector<Twins> all;
    for (const Index fork : skeleton.order) {
        if (skeleton[fork].children.size() >= 2) {
            add_twins(skeleton, fork, all);
        }
    }
    if (all.empty()) {
        return {};
    }
    std::ranges::stable_sort(all, std::greater(), &Twins::size);
    all.resize(std::min(all.size(), most_pairs));
    std::array<Joints, 4> chains{Joints(), Joints(), all[0].chains[0], all[0].chains[1]};
    float best = 0;
    for (const Twins& legs : all) {
        for (const Twins& arms : all) {
            if (const float score = body_score(skeleton, legs, arms, all); score > best) {
                best = score;
                chains = {arms.chains[0], arms.chains[1], legs.chains[0], legs.chains[1]};
            }
        }
    }
    return chains;
}

std::optional<glm::vec3> all_fours(const Skeleton& skeleton, const std::array<Joints, 4>& chains) {
    std::array<glm::vec3, 2> starts{};
    std::array<glm::vec3, 2> ends{};
    for (std::size_t i = 0; i < chains.size(); ++i) {
        starts[i / 2] += skeleton.at(chains[i].front()) / 2.0F;
        ends[i / 2] += skeleton.at(chains[i].back()) / 2.0F;
    }
    const glm::vec3 down = snap_to_axis(ends[0] - starts[0] + ends[1] - starts[1], 35 * degree);
    const float height = glm::dot(ends[1] - starts[1], down);
    const bool level_back = std::abs(glm::dot(unit(starts[0] - starts[1]), down)) < 0.7F;
    const bool level_feet = std::abs(glm::dot(ends[0] - ends[1], down)) < 0.3F * height;
    return level_back && level_feet ? std::optional(down) : std::nullopt;
}

Limb biped_limb(const Skeleton& skeleton, const Joints& chain, const Joints& twin, bool is_leg) {
    const std::size_t count = std::min<std::size_t>(chain.size(), 16);
    Limb best;
    float least = std::numeric_limits<float>::infinity();
    for (std::size_t c = 2; c < count; ++c) {
        for (std::size_t b = 1; b < c; ++b) {
            for (std::size_t a = 0; a < b; ++a) {
                // Both sides have a say, so that they agree.
                const bool alike =
                    c < twin.size() && (skeleton[twin[c]].node == none) == (skeleton[chain[c]].node == none);
                const float own = limb_cost(skeleton, chain, twin, is_leg, {a, b, c});
                const float cost = own + (alike ? limb_cost(skeleton, twin, chain, is_leg, {a, b, c}) : own);
                if (cost < least) {
                    least = cost;
                    best = {.upper = chain[a], .lower = chain[b], .end = chain[c]};
                }
            }
        }
    }
    return best;
}

Limb quadruped_limb(const Skeleton& skeleton, const Joints& chain, const glm::vec3& down) {
    const auto height = [&](std::size_t i) { return glm::dot(skeleton.between(chain[i], chain.back()), down); };
    const auto hangs = [&](std::size_t i) {
        return glm::dot(unit(skeleton.between(chain[i], chain[i + 1])), down) > 0.7F;
    };
    std::size_t upper = 0; // A shoulder blade or a hip bone lies flatter than the leg below it.
    while (upper + 3 < chain.size() && !hangs(upper) && height(upper + 1) > 0.6F * height(0)) {
        ++upper;
    }
    std::size_t lower = upper + 1;
    while (lower + 2 < chain.size() && height(lower) > 0.8F * height(upper)) {
        ++lower;
    }
    std::size_t paw = lower + 1;
    while (paw + 1 < chain.size() && height(paw) > 0.2F * height(upper)) {
        ++paw;
    }
    return paw < chain.size() ? Limb{.upper = chain[upper], .lower = chain[lower], .end = chain[paw]} : Limb{};
}

} // namespace sinew::retargeting
