// Geometry offers the stances that symmetry allows. The network is shown the likeliest, says how the body really
// stands, and is then shown that, until it has seen the winner several times.
#include "evidence.h"

#include "perception/cloud.h"
#include "platform/parallel.h"

namespace sinew::rigging::fitting {
namespace {

/// What it costs to overrule the file, symmetry or a marker.
constexpr struct {
    float z_up = 3.5F;
    float other_up = 5;
    float upside_down = 6;
    float afloat = 2.5F; // More for any of those, in a body that need not stand on legs.
    float turned = 1;
    float slanting = 0.5F;
    float roll = 20 * degree; // So much costs 1.
    float lopsided = 6;       // For no symmetry at all.
    float skew = 15 * degree; // Between left and the line across the limbs' roots. So much costs 1.
    float marker = 300;       // For each size by which one lies on the wrong side,
    float worst_marker = 30;  // up to this, which no shape outweighs.
} overruling;

constexpr std::size_t looks_wanted = 4;
constexpr std::size_t most_detours = 3;
constexpr float another_way = 50 * degree;
constexpr float patch_blur = 0.02F; // Of the size.

float axes_cost(const Stance& stance) {
    const glm::vec3 up = stance.axes[1];
    const glm::vec3 left = glm::abs(stance.axes[0]);
    const float roll = angle_between(up, snap_to_axis(up, pi)) / overruling.roll;
    const float cost = std::max({left.x, left.y, left.z}) < 1 ? overruling.slanting + roll * roll : 0;
    if (up.y > 0.7F) {
        return cost + overruling.turned * std::min(1 - stance.axes_in_file()[2].z, 1.0F);
    }
    return cost + (up.y < -0.7F ? overruling.upside_down : (up.z > 0.7F ? overruling.z_up : overruling.other_up));
}

/// Left is left, the middle is in the middle, and the head is not both low and behind.
float markers_cost(const Stance& stance, std::span<const Hint> hints) {
    float cost = 0;
    for (const Hint& hint : hints) {
        const glm::vec3 point = stance.sided(hint.side == BodySide::right ? 1 : 0).from_grid(hint.position);
        float wrong = hint.side == BodySide::middle ? std::abs(point.x) / 10 : std::max(-point.x, 0.0F);
        if (hint.kind == ChainKind::head) {
            wrong += std::max(std::min(stance.size.y / 2 - point.y, 0.1F * stance.size.z - point.z), 0.0F);
        }
        cost += std::min(overruling.marker * wrong / stance.shape->size, overruling.worst_marker);
    }
    return cost;
}

/// 1 where the shape is its own mirror image from front to back, so that all that the network says of a front is noise.
float two_faced(const Stance& stance) {
    constexpr std::size_t stride = 4;
    constexpr std::array<float, 2> unmatched{0.003F, 0.015F}; // Of the skin. Feet or a nose are more.
    const std::vector<glm::vec3>& skin = stance.shape->skin;
    float count = 0;
    for (std::size_t i = 0; i < skin.size(); i += stride) {
        count += stance.depth(stance.from_grid(skin[i]) * glm::vec3(1, 1, -1)) > 0 ? 0 : stride;
    }
    return 1 - ramp(unmatched[0], unmatched[1], count / static_cast<float>(skin.size() + 1));
}

/// The network's answer for the shape in one stance.
struct Look {
    const Stance* stance = nullptr;
    unsigned number = 0; ///< Among those in that stance. It seeds the cloud, and every other is in a mirror.
    perception::Answer answer{};
};

class StanceSearch {
public:
    StanceSearch(std::span<const Stance> stances, std::span<const Hint> hints)
        : stances_(stances), sampler_(stances[0].shape->flesh) {
        for (const Stance& stance : stances) {
            priors_.push_back(axes_cost(stance) + markers_cost(stance, hints));
            two_faced_.push_back(two_faced(stance));
        }
    }

    [[nodiscard]] const std::vector<Look>& looks() const { return looks_; }

    [[nodiscard]] std::size_t looks_in(const Stance& stance) const {
        return static_cast<std::size_t>(std::ranges::count(looks_, &stance, &Look::stance));
    }

    /// Looks once for each entry.
    void look(const std::vector<const Stance*>& stances) {
        const std::size_t first = looks_.size();
        for (const Stance* stance : stances) {
            looks_.push_back({stance, static_cast<unsigned>(looks_in(*stance))});
        }
        parallel_for(stances.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
            Look& each = looks_[first + i];
            glm::mat3 mirror(1);
            mirror[0].x = each.number % 2 == 0 ? 1 : -1;
            each.answer =
                perception::ask_network(sampler_.sample(each.number, glm::transpose(each.stance->axes)), mirror);
        });
    }

    /// Each stance that was looked in has one say. A thing has no front, and a snake need not be symmetric.
    [[nodiscard]] float cost(const Stance& stance) const {
        float sum = 0;
        float says = 0;
        for (const Look& each : looks_) {
            const float say = 1 / static_cast<float>(looks_in(*each.stance));
            const glm::mat3 axes = glm::transpose(each.stance->axes) * stance.axes;
            const auto chance = [&](BodyKind kind) { return each.answer.kinds[static_cast<std::size_t>(kind)]; };
            const float likelihood =
                glm::mix(each.answer.likelihood(axes[1], axes[2]), each.answer.likelihood(axes[1], -axes[2]),
                         two_faced_[&stance - stances_.data()] / 2);
            sum -= say * ((1 - chance(BodyKind::thing)) * likelihood +
                          chance(BodyKind::snake) * overruling.lopsided * (1 - stance.overlap));
            if (stance.axes[1].y < 0.7F) {
                sum += say * overruling.afloat *
                       (chance(BodyKind::fish) + chance(BodyKind::bird) + chance(BodyKind::snake));
            }
            says += say;
        }
        return priors_[&stance - stances_.data()] + overruling.lopsided * (1 - stance.overlap) +
               sum / std::max(says, 1.0F);
    }

    template <typename Extra>
    [[nodiscard]] const Stance& cheapest(const Extra& extra) const {
        return *std::ranges::min_element(stances_, {}, [&](const Stance& each) { return cost(each) + extra(each); });
    }

    [[nodiscard]] const Stance& settle() {
        const auto nothing = [](const Stance& /*stance*/) { return 0.0F; };
        const Stance* best = &cheapest(nothing);
        // A first look from behind too keeps a body that is much alike both ways from facing as it was first shown.
        look({best, &cheapest([&](const Stance& each) { return 1e3F * glm::dot(each.axes[2], best->axes[2]); })});
        for (std::size_t detours = 0; detours < most_detours; ++detours) {
            best = &cheapest(nothing);
            if (looks_in(*best) > 0) {
                break;
            }
            look({best});
        }
        best = &cheapest(nothing);
        look(std::vector(looks_wanted - std::min(looks_in(*best), looks_wanted), best));
        return *best;
    }

private:
    std::span<const Stance> stances_;
    perception::CloudSampler sampler_;
    std::vector<float> priors_;
    std::vector<float> two_faced_;
    std::vector<Look> looks_;
};

/// The way from the roots of the right limbs to those of the left, in the stance of the looks. No pose turns it much.
glm::vec3 across_limbs(std::span<const Vote> votes) {
    glm::vec3 way(0);
    for (const Region region : {Region::arm, Region::leg}) {
        std::array<Tally, 2> sides;
        for (std::size_t side = 0; side < 2; ++side) {
            std::vector<float> weights;
            for (const Vote& vote : votes) {
                weights.push_back((vote.marks[0].x > 0) == (side == 0) ? vote.regions[region] : 0);
            }
            sides[side] = count_votes(votes, weights);
        }
        way += (sides[0].marks[0] - sides[1].marks[0]) * std::min({sides[0].weight, sides[1].weight, 10.0F});
    }
    return way;
}

template <typename Move>
void move_votes(std::span<Vote> votes, const Move& move) {
    for (Vote& vote : votes) {
        vote.point = move(vote.point);
        std::ranges::transform(vote.marks, vote.marks.begin(), move);
    }
}

} // namespace

float Evidence::clarity() const {
    float sum = 0;
    for (const Vote& vote : votes) {
        sum += std::max(vote.regions[vote.regions.likeliest()], vote.regions.on_head());
    }
    return sum / static_cast<float>(votes.size());
}

std::vector<float> Evidence::around(const Polyline& line) const {
    constexpr std::array shares{0.4F, 0.6F, 0.8F, 0.95F};
    std::vector<float> weights(votes.size());
    for (const float share : shares) {
        const std::vector<float> near =
            nearness(votes, point_at(line, share * last_position(line)), patch_blur * stance.shape->size);
        for (std::size_t i = 0; i < votes.size(); ++i) {
            weights[i] += near[i] / shares.size();
        }
    }
    return weights;
}

Evidence gather_evidence(std::span<const Stance> stances, std::span<const Hint> hints) {
    StanceSearch search(stances, hints);
    const Stance& seen = search.settle();
    const Volume& volume = seen.shape->volume;
    Evidence evidence{.stance = seen, .vote_share = 1 / static_cast<float>(search.looks_in(seen))};
    for (const Look& look : search.looks()) {
        if (look.stance == &seen) {
            evidence.votes.insert(evidence.votes.end(), look.answer.votes.begin(), look.answer.votes.end());
            for (std::size_t kind = 0; kind < evidence.kinds.size(); ++kind) {
                evidence.kinds[kind] += evidence.vote_share * look.answer.kinds[kind];
            }
        }
    }
    move_votes(evidence.votes, [&](const glm::vec3& p) { return seen.from_grid(volume.from_surface(seen.axes * p)); });
    for (Vote& vote : evidence.votes) {
        std::ranges::transform(vote.spreads, vote.spreads.begin(), [&](float spread) { return spread / volume.cell; });
    }
    const auto differs = [&](const Stance& other, int axis) {
        return angle_between(other.axes[axis], seen.axes[axis]) > another_way;
    };
    for (const Stance& other : stances) {
        if (differs(other, 1) || differs(other, 2)) {
            float& lead = differs(other, 1) ? evidence.up_lead : evidence.front_lead;
            lead = std::min(lead, search.cost(other) - search.cost(seen));
        }
    }
    // A pose can make a slanting plane the best mirror. The hips and shoulders show which of the near ones is true.
    if (evidence.chance_of(BodyKind::humanoid) > 0.5F) {
        const glm::vec3 left = unit(seen.axes * across_limbs(evidence.votes));
        evidence.stance = search.cheapest([&](const Stance& other) {
            const float skew = glm::length(across(left, other.axes[0])) / overruling.skew;
            return differs(other, 1) || differs(other, 2) ? unbounded : skew * skew;
        });
        move_votes(evidence.votes, [&](const glm::vec3& p) { return evidence.stance.from_grid(seen.to_grid(p)); });
    }
    return evidence;
}

} // namespace sinew::rigging::fitting
