#include "body/twins.h"

#include "body/tuning.h"

#include <numeric>
#include <set>

namespace sinew {
namespace {

struct Shoot {
    Joints path;
    std::size_t joints = 0;
    float area = 0;
    float length = 0; ///< From the fork.
    BodySide side = BodySide::middle;
};

Shoot measure_shoot(const Skeleton& skeleton, Index fork, Index root) {
    Shoot shoot{.path = main_path(skeleton, root), .length = skeleton.distance(fork, root) + skeleton[root].reach};
    for (const Index joint : branch(skeleton, root)) {
        ++shoot.joints;
        shoot.area += skeleton[joint].area;
    }
    for (std::size_t i = std::min<std::size_t>(shoot.path.size(), 2); i-- > 0 && shoot.side == BodySide::middle;) {
        shoot.side = skeleton[shoot.path[i]].meaning.side;
    }
    return shoot;
}

float pair_size(const Skeleton& skeleton, const Shoot& a, const Shoot& b) {
    return skeleton[a.path[0]].reach * (skeleton.has_flesh ? std::sqrt(std::sqrt(a.area + b.area)) : 1.0F);
}

/// The search with the plane between left and right across one axis.
struct TwinSearch {
    const Skeleton& skeleton;
    glm::vec3 axis;
    std::vector<Twins> found{};
    float score = 0;

    [[nodiscard]] float cost(Index fork, const Shoot& a, const Shoot& b) const {
        namespace twins = body_tuning::twins;
        const auto share = [](float x, float y) { return x + y > 0 ? std::abs(x - y) / (x + y) : 0.0F; };
        const std::size_t bones = std::min({a.path.size(), b.path.size(), twins::bones});
        float difference = 0;
        float total = 0;
        float unmirrored = 0;
        float apart = 0;
        for (std::size_t i = 0; i < bones; ++i) {
            const float x = skeleton.distance(i == 0 ? fork : a.path[i - 1], a.path[i]);
            const float y = skeleton.distance(i == 0 ? fork : b.path[i - 1], b.path[i]);
            const glm::vec3 gap = skeleton.between(a.path[i], b.path[i]);
            difference += std::abs(x - y);
            total += (x + y) / 2;
            unmirrored = std::max(unmirrored, glm::length(across(gap, axis)));
            apart = std::max(apart, glm::length(gap));
        }
        const bool named = a.side != BodySide::middle && b.side != BodySide::middle;
        if (!(total > 0) || (!named && apart < twins::least_spread * total)) {
            return std::numeric_limits<float>::infinity();
        }
        const bool opposite = named && a.side != b.side;
        const bool unnamed = a.side == BodySide::middle && b.side == BodySide::middle;
        const bool both_parts = skeleton[a.path[0]].meaning.part != skeleton[b.path[0]].meaning.part;
        return difference / total + twins::count_weight * share(a.joints, b.joints) +
               twins::reach_weight * share(a.length, b.length) +
               twins::mirror_weight * (apart > 0 ? unmirrored / apart : 1.0F) +
               twins::named_credit * ((opposite ? -1.0F : (unnamed ? 0.0F : 1.0F)) + (both_parts ? 1.0F : 0.0F));
    }

    /// Pairs the shoots of `left` with those of `right`, the best first, and returns the roots that it has used.
    std::set<Index> pair_up(Index fork, const Joints& left, const Joints& right) {
        const auto measure = [&](const Joints& roots) {
            std::vector<Shoot> shoots;
            for (const Index root : roots) {
                shoots.push_back(measure_shoot(skeleton, fork, root));
            }
            return shoots;
        };
        const std::vector<Shoot> ones = measure(left);
        const std::vector<Shoot> others = left == right ? ones : measure(right);
        std::vector<std::tuple<float, std::size_t, std::size_t>> options;
        std::vector<std::size_t> by_length(others.size());
        std::iota(by_length.begin(), by_length.end(), 0);
        const auto length_of = [&](std::size_t b) { return others[b].length; };
        std::ranges::stable_sort(by_length, {}, length_of);
        for (std::size_t a = 0; a < ones.size(); ++a) {
            std::pair best(body_tuning::twins::worst, others.size());
            // Twins are equally long, so among very many siblings only the nearest in length are tried.
            constexpr std::ptrdiff_t tried = 64;
            const auto alike = std::ranges::lower_bound(by_length, ones[a].length, {}, length_of);
            for (const std::size_t b : std::span(alike - std::min(tried, alike - by_length.begin()),
                                                 alike + std::min(tried, by_length.end() - alike))) {
                best = left[a] != right[b] ? std::min(best, {cost(fork, ones[a], others[b]), b}) : best;
            }
            if (best.second < others.size()) {
                options.emplace_back(best.first, a, best.second);
            }
        }
        std::ranges::sort(options);
        std::set<Index> used;
        for (const auto& [mismatch, a, b] : options) {
            if (!used.contains(left[a]) && !used.contains(right[b])) {
                used.insert({left[a], right[b]});
                add(fork, ones[a], others[b], mismatch);
            }
        }
        return used;
    }

    /// The limbs into which a shoot fans out near the trunk, or none.
    [[nodiscard]] Joints fan(const Shoot& shoot) const {
        for (const Index joint : shoot.path) {
            if (skeleton[joint].reach < (1 - body_tuning::twins::fan_start) * shoot.length) {
                break;
            }
            Joints limbs = skeleton[joint].children;
            std::erase_if(limbs, [&](Index child) {
                return skeleton[child].reach < body_tuning::twins::fan_share * skeleton[joint].reach ||
                       skeleton[child].meaning.twist || skeleton[child].meaning.part == Part::wing;
            });
            if (limbs.size() > 1) {
                return limbs;
            }
        }
        return {};
    }

    void add(Index fork, const Shoot& a, const Shoot& b, float mismatch) {
        if (const Joints left = fan(a), right = fan(b); left.empty() || pair_up(fork, left, right).empty()) {
            const float size = pair_size(skeleton, a, b) * (1 - mismatch);
            found.push_back({fork, {a.path, b.path}, size});
            score += size;
        }
    }

    void run(Index root, std::span<const Twins> known) {
        for (Joints midline{root}; !midline.empty();) {
            const Index fork = midline.back();
            midline.pop_back();
            Joints children = skeleton[fork].children;
            std::erase_if(children, [&](Index child) {
                return skeleton[child].use == JointUse::end || std::ranges::any_of(known, [child](const Twins& twins) {
                           return twins.paths[0][0] == child || twins.paths[1][0] == child;
                       });
            });
            const std::set<Index> used = children.size() > 1 ? pair_up(fork, children, children) : std::set<Index>();
            std::ranges::copy_if(children, std::back_inserter(midline),
                                 [&](Index child) { return !used.contains(child); });
        }
    }
};

glm::vec3 on_path(const Skeleton& skeleton, const Joints& path, std::size_t i) {
    return skeleton.at(path[std::min(i, path.size() - 1)]);
}

} // namespace

std::vector<Twins> find_twins(const Skeleton& skeleton, Index root, std::span<const Twins> known) {
    std::vector<Twins> best;
    float best_score = -1;
    for (const glm::vec3& axis : {leftward, forward, upward}) {
        TwinSearch search{skeleton, known.empty() ? axis : unit(spread(skeleton, known[0]))};
        search.run(root, known);
        if (const float score = search.score * (axis == leftward ? 1 : body_tuning::twins::other_axis);
            score > best_score) {
            best_score = score;
            best = std::move(search.found);
        }
    }
    best.insert(best.end(), known.begin(), known.end());
    std::ranges::stable_sort(best, std::greater(), &Twins::size);
    return best;
}

Twins twins_through(const Skeleton& skeleton, Index a, Index b) {
    Twins twins{.fork = common_ancestor(skeleton, a, b)};
    if (twins.fork == none || twins.fork == a || twins.fork == b) {
        return {};
    }
    for (const std::size_t side : {0, 1}) {
        const Joints lead = path(skeleton, twins.fork, side == 0 ? a : b);
        const Joints rest = main_path(skeleton, lead.back());
        twins.paths[side].assign(lead.begin() + 1, lead.end() - 1);
        twins.paths[side].insert(twins.paths[side].end(), rest.begin(), rest.end());
    }
    twins.size = pair_size(skeleton, measure_shoot(skeleton, twins.fork, twins.paths[0][0]),
                           measure_shoot(skeleton, twins.fork, twins.paths[1][0]));
    return twins;
}

std::size_t parting(const Skeleton& skeleton, const Twins& twins) {
    const auto& [a, b] = twins.paths;
    const float least = body_tuning::twins::least_spread * skeleton[a[0]].reach;
    std::size_t i = 0;
    while (i + 1 < a.size() && glm::distance(on_path(skeleton, a, i), on_path(skeleton, b, i)) < least) {
        ++i;
    }
    return i;
}

glm::vec3 spread(const Skeleton& skeleton, const Twins& twins) {
    const std::size_t i = parting(skeleton, twins);
    return on_path(skeleton, twins.paths[0], i) - on_path(skeleton, twins.paths[1], i);
}

glm::vec3 start(const Skeleton& skeleton, const Twins& twins) {
    const std::size_t i = std::min<std::size_t>(parting(skeleton, twins), twins.paths[0].size() > 2 ? 1 : 0);
    return (on_path(skeleton, twins.paths[0], i) + on_path(skeleton, twins.paths[1], i)) / 2.0F;
}

glm::vec3 finish(const Skeleton& skeleton, const Twins& twins) {
    return (skeleton.at(twins.paths[0].back()) + skeleton.at(twins.paths[1].back())) / 2.0F;
}

} // namespace sinew
