#include "rigging/weights/sight.h"

#include "platform/parallel.h"

#include <algorithm>

namespace sinew::weights {
namespace {

/// A blend fades over half the limb's radius. Baran and Popović have 1; authors' weights lie nearest to this.
constexpr float heat_stiffness = 4;
constexpr float nearest_flesh = 5e-4F; ///< A bone counts as no nearer to the skin than this.
constexpr float tie_share = 1e-3F;     ///< Bones this alike in distance share a vertex, as on the outside of a knee.
constexpr std::size_t most_tied = 8;
/// Times the distance to the nearest bone. The back of a pouch faces away from the hip, but is no part of the hand.
constexpr float furthest_stranger = 2;
constexpr std::uint32_t no_piece = no_index - 1;

struct Candidate {
    float cost = 0;
    std::uint32_t segment = 0;
};

/// Each thread has its own, for the sake of the buffers.
class Onlooker {
public:
    Onlooker(const Character& character, std::span<const std::uint32_t> sole_pieces)
        : character_(character), surface_(character.surface), sole_pieces_(sole_pieces) {}

    /// Where the nearest bone is hidden, a further one is not taken instead: the vertex lies in a fold, and is better
    /// filled in from its neighbours.
    Sight look(std::uint32_t vertex) {
        Sight sight;
        const std::span<const Candidate> nearest = nearest_bones(vertex);
        for (const auto [cost, segment] : nearest) {
            if (!sees(vertex, segment)) {
                continue;
            }
            if (sight.anchor.stiffness == 0) {
                const auto holds = [piece = surface_.pieces.of[vertex]](const std::vector<std::uint32_t>& pieces) {
                    return std::ranges::binary_search(pieces, piece);
                };
                sight.beneath = beneath(vertex, segment);
                sight.bare = holders(vertex, segment).empty();
                sight.foreign = !sight.bare && std::ranges::none_of(character_.enclosure.holders[segment], holds);
            }
            const float share = std::max(1 - (cost / nearest[0].cost - 1) / tie_share, 1e-3F);
            sight.anchor.stiffness += share * heat_stiffness / (cost * cost);
            mixture_.add(character_.bones[segment].joint, share);
        }
        sight.anchor.weights = mixture_.take();
        return sight;
    }

private:
    /// The nearest joint and those that tie with it, each by its best segment. A bone counts as further the less it
    /// lies behind the skin.
    std::span<const Candidate> nearest_bones(std::uint32_t vertex) {
        const glm::vec3& point = surface_.points[vertex];
        candidates_.clear();
        nearest_distance_ = std::numeric_limits<float>::infinity();
        float bound = std::numeric_limits<float>::infinity();
        for (std::uint32_t i = 0; i < character_.bones.size(); ++i) {
            const Segment& segment = character_.bones[i];
            const glm::vec3 out = point - closest_point(segment, point);
            if (glm::dot(out, out) > bound * bound ||
                (sole_pieces_[i] != no_index && sole_pieces_[i] != surface_.pieces.of[vertex])) {
                continue;
            }
            const float distance = std::max(glm::length(out), nearest_flesh);
            const float cosine = glm::dot(out, surface_.normals[vertex]) / distance;
            const float cost = distance / std::clamp((1 + cosine) / 2, 1e-3F, 1.0F);
            nearest_distance_ = std::min(nearest_distance_, distance);
            bound = std::min(bound, cost * (1 + tie_share));
            if (candidates_.empty() || character_.bones[candidates_.back().segment].joint != segment.joint) {
                candidates_.push_back({cost, i});
            } else if (cost < candidates_.back().cost) {
                candidates_.back() = {cost, i};
            }
        }
        std::erase_if(candidates_, [bound](const Candidate& candidate) { return candidate.cost > bound; });
        std::sort(candidates_.begin(), candidates_.end(), [](const Candidate& a, const Candidate& b) {
            return a.cost != b.cost ? a.cost < b.cost : a.segment < b.segment;
        });
        return {candidates_.data(), std::min(most_tied, candidates_.size())};
    }

    [[nodiscard]] const std::vector<std::uint32_t>& holders(std::uint32_t vertex, std::uint32_t segment) const {
        const float share = closest_share(character_.bones[segment], surface_.points[vertex]);
        const auto station = static_cast<std::size_t>(share * Enclosure::stations);
        return character_.enclosure.holders[segment][std::min(station, Enclosure::stations - 1)];
    }

    /// The way from the bone must not leave the vertex's piece, and may enter it only from the open air or through
    /// its inner walls. Leaves what lies on the way in `crossings_`.
    bool sees(std::uint32_t vertex, std::uint32_t segment) {
        const glm::vec3& point = surface_.points[vertex];
        const glm::vec3 bone = closest_point(character_.bones[segment], point);
        const std::uint32_t piece = surface_.pieces.of[vertex];
        character_.tree.crossings(bone, glm::mix(bone, point, 0.999F), crossings_);
        int entries = 0;
        for (const Crossing& crossing : crossings_) {
            const Triangle& corners = surface_.triangles[crossing.triangle];
            if (surface_.pieces.of[corners[0]] == piece && std::ranges::find(corners, vertex) == corners.end()) {
                entries += crossing.leaving ? -1 : 1;
                if (entries < 0) {
                    return false;
                }
            }
        }
        const std::vector<std::uint32_t>& around = holders(vertex, segment);
        const bool from_behind = entries == 0 && glm::dot(point - bone, surface_.normals[vertex]) > 0;
        const bool close_by = glm::distance(point, bone) < furthest_stranger * nearest_distance_;
        return std::ranges::binary_search(around, piece) || (close_by && (from_behind || around.empty()));
    }

    /// The last crossing that leaves another piece which holds the bone.
    [[nodiscard]] SurfacePoint beneath(std::uint32_t vertex, std::uint32_t segment) const {
        const std::vector<std::uint32_t>& around = holders(vertex, segment);
        const glm::vec3& point = surface_.points[vertex];
        const float length = glm::distance(closest_point(character_.bones[segment], point), point);
        SurfacePoint found;
        for (const Crossing& crossing : crossings_) {
            const std::uint32_t piece = surface_.piece_of_triangle(crossing.triangle);
            if (crossing.leaving && piece != surface_.pieces.of[vertex] && std::ranges::binary_search(around, piece)) {
                found = {crossing.triangle, crossing.shares, length - crossing.distance};
            }
        }
        return found;
    }

    const Character& character_;
    const Surface& surface_;
    std::span<const std::uint32_t> sole_pieces_;
    std::vector<Candidate> candidates_;
    float nearest_distance_ = 0; ///< To any bone, in a straight line.
    std::vector<Crossing> crossings_;
    Mixture mixture_;
};

/// For each joint, whether it only carries the character, as a root on the floor does: its bone runs through the open,
/// or from there up to the hips, and only roots are above it, yet some bone below it is in the body.
std::vector<bool> find_roots(const Character& character) {
    constexpr float longest_stray = 0.12F; // A shorter bone that ends in the body is a pelvis that was placed low.
    struct Below {
        int children = 0;
        bool fork = false; ///< A child has several children.
        bool body = false;
    };
    std::vector<Below> below(character.bones.back().joint + 1);
    for (std::size_t i = character.bones.size(); i-- > 0;) {
        if (const Segment& bone = character.bones[i]; bone.parent != none && !bone.flank) {
            Below& parent = below[bone.parent];
            parent = {parent.children + 1, parent.fork || below[bone.joint].children > 1,
                      parent.body || below[bone.joint].body || character.enclosure.walled[i].any()};
        }
    }
    std::vector<bool> roots(below.size());
    for (std::size_t i = 0; i < character.bones.size(); ++i) {
        const Segment& bone = character.bones[i];
        const auto& walled = character.enclosure.walled[i];
        const bool rises = !walled[0] && below[bone.joint].fork && glm::distance(bone.head, bone.tail) > longest_stray;
        if (!bone.flank && (bone.parent == none || roots[bone.parent])) {
            roots[bone.joint] = below[bone.joint].body && (walled.none() || rises);
        }
    }
    return roots;
}

/// For each segment, the one piece that it may move: `no_index` for any, and `no_piece` for a root. An eye's joint lies
/// in a small piece of its own, inside the head, and must leave the face alone.
std::vector<std::uint32_t> find_sole_pieces(const Character& character) {
    constexpr float largest_eye = 0.06F;
    const std::vector<float>& sizes = character.surface.piece_sizes;
    const auto is_small = [&sizes](std::uint32_t piece) { return sizes[piece] < largest_eye; };
    const std::vector<bool> roots = find_roots(character);
    std::vector<std::uint32_t> sole(character.bones.size(), no_index);
    for (std::size_t i = 0; i < sole.size(); ++i) {
        const Segment& segment = character.bones[i];
        const std::vector<std::uint32_t>& around = character.enclosure.holders[i][0];
        if (roots[segment.joint]) {
            sole[i] = no_piece;
        } else if (segment.last && around.size() > 1 && std::ranges::count_if(around, is_small) == 1) {
            const std::uint32_t piece = *std::ranges::find_if(around, is_small);
            sole[i] = 2 * sizes[piece] > glm::distance(segment.head, segment.tail) ? piece : no_index;
        }
    }
    return sole;
}

} // namespace

std::vector<Sight> find_sights(const Character& character) {
    const std::vector<std::uint32_t> sole_pieces = find_sole_pieces(character);
    std::vector<Sight> sights(character.surface.points.size());
    parallel_for(sights.size(), 1024, [&](std::size_t begin, std::size_t end) {
        Onlooker onlooker(character, sole_pieces);
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            sights[vertex] = onlooker.look(static_cast<std::uint32_t>(vertex));
        }
    });
    return sights;
}

} // namespace sinew::weights
