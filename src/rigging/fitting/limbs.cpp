// Each branch of the medial tree that is labelled as a limb is one. The votes that those leave unexplained are
// clustered by their landmarks, which finds a limb that lies against the body or is too short to have a ridge.
#include "limbs.h"

namespace sinew::rigging::fitting {
namespace {

/// Lengths are shares of a limb's.
constexpr struct {
    float same_limb = 0.3F; // Between the landmarks of two votes.
    float same_shoulder = 0.15F;
    float free = 0.45F;    // A branch with less outside the flesh of others is a toe or a spur, or the limb is stubby.
    float shortest = 0.1F; // Of the size. No limb's votes are expected to agree better than one of this length.
    float flesh = 2;       // Of a ridge's depth.
    float ridge_start = 0.6F; // Of the way from a root to the next landmark. Before that a ridge sags into the trunk.
    float least_patches = 0.6F;
    std::size_t most_limbs = 28;
} clustering;

std::size_t side_of(const Landmarks& marks) {
    return marks[0].x + marks[1].x > 0 ? 0 : 1;
}

float length_of(const Landmarks& marks) {
    return glm::distance(marks[0], marks[1]) + glm::distance(marks[1], marks[2]) + glm::distance(marks[2], marks[3]);
}

/// Roots lie close together, so they do not count.
float gap_between(const Landmarks& a, const Landmarks& b) {
    return (glm::distance(a[1], b[1]) + glm::distance(a[2], b[2]) + glm::distance(a[3], b[3])) / 3;
}

bool is_same_limb(const Evidence& evidence, const Landmarks& limb, const Landmarks& other) {
    return side_of(limb) == side_of(other) &&
           gap_between(limb, other) <
               clustering.same_limb * std::max(length_of(limb), clustering.shortest * evidence.stance.shape->size);
}

SeenLimb limb_of(Tally tally, std::size_t side) {
    tally.marks = sided(tally.marks, side);
    return {side, tally};
}

void add_branches(const Evidence& evidence, std::vector<SeenLimb>& limbs) {
    for (const RidgeBranch& branch : std::span(evidence.stance.shape->branches).subspan(1)) {
        const Polyline own = evidence.stance.from_grid(stretch_of(branch.line, branch.fork, unbounded));
        std::vector<float> weights = evidence.around(own);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] *= evidence.votes[i].regions.on_limb();
        }
        const Tally tally = count_votes(evidence.votes, weights);
        const bool free = last_position(own) > clustering.free * length_of(tally.marks);
        // A wing or a sleeve has many ridges. Legs may stand so close that only their ridges tell them apart.
        const Region region = tally.regions.likeliest();
        const bool repeats =
            (!free || region != Region::leg) && std::ranges::any_of(limbs, [&](const SeenLimb& limb) {
                const Landmarks marks = sided(limb.tally.marks, limb.side);
                return is_same_limb(evidence, marks, tally.marks) ||
                       (region == Region::arm && limb.tally.regions.likeliest() == region &&
                        side_of(marks) == side_of(tally.marks) &&
                        glm::distance(marks[0], tally.marks[0]) < clustering.same_shoulder * length_of(marks));
            });
        if (tally.weight > 0.5F && !repeats && limbs.size() < clustering.most_limbs) {
            SeenLimb& limb = limbs.emplace_back(limb_of(tally, side_of(tally.marks)));
            limb.ridge = free ? evidence.stance.sided(limb.side).from_grid(branch.line) : Polyline();
        }
    }
}

void add_clusters(const Evidence& evidence, std::vector<SeenLimb>& limbs) {
    std::vector<const Vote*> open;
    for (const Vote& vote : evidence.votes) {
        if (vote.regions.on_limb() > 0.5F) {
            open.push_back(&vote);
        }
    }
    const auto explain = [&](const Landmarks& marks) {
        std::erase_if(open, [&](const Vote* vote) { return is_same_limb(evidence, marks, vote->marks); });
    };
    for (const SeenLimb& limb : limbs) {
        explain(sided(limb.tally.marks, limb.side));
        if (!limb.ridge.empty()) { // A ridge knows better than a vote which limb the flesh around it is.
            const Stance stance = evidence.stance.sided(limb.side);
            const Polyline line = line_of(limb);
            std::erase_if(open, [&](const Vote* vote) {
                const glm::vec3 point = limb.side == 0 ? vote->point : mirrored(vote->point);
                const glm::vec3 middle = point_at(line, nearest_position(line, point));
                return vote->regions.likeliest() == limb.tally.regions.likeliest() &&
                       glm::distance(middle, point) < clustering.flesh * (stance.depth(middle) + 1);
            });
        }
    }
    while (!open.empty() && limbs.size() < clustering.most_limbs) {
        const Vote& mode = *std::ranges::max(open, {}, [&](const Vote* vote) {
            return std::ranges::count_if(
                open, [&](const Vote* other) { return is_same_limb(evidence, vote->marks, other->marks); });
        });
        const Tally tally = evidence.count([&](const Vote& vote) {
            return is_same_limb(evidence, mode.marks, vote.marks) && std::ranges::binary_search(open, &vote) ? 1.0F
                                                                                                             : 0.0F;
        });
        if (tally.weight < clustering.least_patches) {
            return;
        }
        limbs.push_back(limb_of(tally, side_of(tally.marks)));
        explain(mode.marks);
        explain(tally.marks);
    }
}

} // namespace

Landmarks sided(Landmarks marks, std::size_t side) {
    for (glm::vec3& mark : marks) {
        mark = side == 0 ? mark : mirrored(mark);
    }
    return marks;
}

Polyline line_through(const Landmarks& marks) {
    return evenly_spaced({marks.begin(), marks.end()});
}

Polyline line_of(const SeenLimb& limb) {
    const Landmarks& marks = limb.tally.marks;
    if (limb.ridge.empty()) {
        return line_through(marks);
    }
    const float root = nearest_position(limb.ridge, marks[0]);
    const float next =
        std::clamp(nearest_position(limb.ridge, marks[1]), root, glm::mix(root, last_position(limb.ridge), 0.5F));
    return joined({marks[0]}, stretch_of(limb.ridge, glm::mix(root, next, clustering.ridge_start), unbounded));
}

void share_votes(const Evidence& evidence, std::span<SeenLimb> limbs) {
    std::vector<Polyline> lines;
    for (const SeenLimb& limb : limbs) {
        lines.push_back(line_of(limb));
    }
    std::vector<std::vector<float>> weights(limbs.size(), std::vector<float>(evidence.votes.size()));
    for (std::size_t v = 0; v < evidence.votes.size(); ++v) {
        const Vote& vote = evidence.votes[v];
        std::size_t nearest = 0;
        float least = unbounded;
        for (std::size_t i = 0; i < limbs.size() && vote.regions.on_limb() > 0.2F; ++i) {
            const std::size_t side = limbs[i].side;
            const float gap = gap_between(limbs[i].tally.marks, sided(vote.marks, side));
            const float cost = gap + distance_to(lines[i], side == 0 ? vote.point : mirrored(vote.point));
            if (side == side_of(vote.marks) && gap < length_of(limbs[i].tally.marks) && cost < least) {
                least = cost;
                nearest = i;
            }
        }
        if (least < unbounded) {
            weights[nearest][v] = evidence.vote_share * vote.regions.on_limb() * vote.regions.on_limb();
        }
    }
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        if (const Tally tally = count_votes(evidence.votes, weights[i]); tally.weight > 0) {
            limbs[i].tally = limb_of(tally, limbs[i].side).tally;
        } else {
            limbs[i].tally.weight = 0;
        }
    }
}

std::vector<SeenLimb> find_limbs(const Evidence& evidence) {
    std::vector<SeenLimb> limbs;
    add_branches(evidence, limbs);
    add_clusters(evidence, limbs);
    share_votes(evidence, limbs);
    std::ranges::stable_sort(limbs, std::greater(), [](const SeenLimb& limb) { return limb.tally.weight; });
    return limbs;
}

} // namespace sinew::rigging::fitting
