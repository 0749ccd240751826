// Bone heat (Baran and Popović 2007): each vertex is warmed by the nearest bone that it sees from inside, the more so
// the nearer that is, and the heat spreads over the surface. So a blend is as wide as the limb is thick.
//
// Here only a vertex's own piece can hide a bone from it. A shirt is therefore bound even with a body in the way, and
// is then drawn towards the weights of that body.
#include "rigging/weights/heat.h"

#include "platform/parallel.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace sinew::weights {
namespace {

constexpr float nearest_flesh = 5e-4F; ///< A bone counts as no nearer to the skin than this.

/// How a vertex sees its bones.
struct Sight {
    Anchor anchor;
    SurfacePoint beneath;   ///< Where the way to the bone enters another piece, and how far that is from the vertex.
    bool bare_bone = false; ///< The bone is inside no piece.
};

struct Candidate {
    float cost = 0;
    std::uint32_t segment = 0;
};

enum class View { hidden, clear, from_outside };

/// Finds sights. Each thread has its own, for the sake of the buffers.
class Onlooker {
public:
    Onlooker(const Character& character, std::span<const std::uint32_t> sole_pieces)
        : character_(character), surface_(character.surface), sole_pieces_(sole_pieces) {}

    Sight look(std::uint32_t vertex) {
        rank_bones(vertex);
        Sight sight;
        float least = 0;
        const float soft = 0.001F;
        int misses = 0;
        for (const Candidate& candidate : candidates_) {
            if (least > 0 ? candidate.cost > least * (1 + soft)
                          : misses >= 1 && candidate.cost > candidates_[0].cost * (1 + soft)) {
                break;
            }
            const View view = view_of(vertex, candidate.segment);
            if (view == View::hidden) {
                ++misses;
                continue;
            }
            if (least == 0) {
                least = candidate.cost;
                sight.anchor.stiffness = 4 / (least * least);
                sight.beneath = beneath(vertex, candidate.segment);
                sight.bare_bone = holders(vertex, candidate.segment).empty();
            }
            mixture_.add(character_.bones[candidate.segment].joint, 1 + soft - candidate.cost / least);
        }
        sight.anchor.weights = mixture_.take();
        return sight;
    }

private:
    /// The nearest few joints, each by its best segment. A bone counts as further the less it lies behind the skin.
    void rank_bones(std::uint32_t vertex) {
        constexpr std::size_t most = 6;
        const glm::vec3& point = surface_.points[vertex];
        candidates_.clear();
        const float slant = 0.5F;
        for (std::uint32_t i = 0; i < character_.bones.size(); ++i) {
            if (sole_pieces_[i] != no_index && sole_pieces_[i] != surface_.pieces.of[vertex]) {
                continue;
            }
            const Segment& segment = character_.bones[i];
            const glm::vec3 out = point - closest_point(segment, point);
            const float distance = std::max(glm::length(out), nearest_flesh);
            const float cost = distance / (1.001F - slant + slant * glm::dot(out, surface_.normals[vertex]) / distance);
            if (!candidates_.empty() && character_.bones[candidates_.back().segment].joint == segment.joint) {
                candidates_.back() = cost < candidates_.back().cost ? Candidate{cost, i} : candidates_.back();
            } else {
                candidates_.push_back({cost, i});
            }
        }
        const std::size_t kept = std::min(most, candidates_.size());
        std::partial_sort(candidates_.begin(), candidates_.begin() + static_cast<std::ptrdiff_t>(kept),
                          candidates_.end(), [](const Candidate& a, const Candidate& b) {
                              return a.cost != b.cost ? a.cost < b.cost : a.segment < b.segment;
                          });
        candidates_.resize(kept);
    }

    [[nodiscard]] const std::vector<std::uint32_t>& holders(std::uint32_t vertex, std::uint32_t segment) const {
        const float share = closest_share(character_.bones[segment], surface_.points[vertex]);
        return character_.enclosure
            .holders[segment][std::min(static_cast<std::size_t>(share * Enclosure::stations), Enclosure::stations - 1)];
    }

    /// Leaves what lies between the bone and the vertex in `crossings_`.
    View view_of(std::uint32_t vertex, std::uint32_t segment) {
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
                    return View::hidden;
                }
            }
        }
        const std::vector<std::uint32_t>& around = holders(vertex, segment);
        const bool from_behind = entries == 0 && glm::dot(point - bone, surface_.normals[vertex]) > 0;
        if (from_behind || std::ranges::binary_search(around, piece)) {
            return View::clear;
        }
        return around.empty() ? View::from_outside : View::hidden;
    }

    /// The last crossing that leaves another piece which holds a bone.
    [[nodiscard]] SurfacePoint beneath(std::uint32_t vertex, std::uint32_t segment) const {
        const std::vector<std::uint32_t>& around = holders(vertex, segment);
        SurfacePoint found;
        for (const Crossing& crossing : crossings_) {
            const std::uint32_t piece = surface_.piece_of_triangle(crossing.triangle);
            if (crossing.leaving && piece != surface_.pieces.of[vertex] && std::ranges::binary_search(around, piece)) {
                const glm::vec3& point = surface_.points[vertex];
                found = {crossing.triangle, crossing.shares,
                         glm::distance(closest_point(character_.bones[segment], point), point) - crossing.distance};
            }
        }
        return found;
    }

    const Character& character_;
    const Surface& surface_;
    std::span<const std::uint32_t> sole_pieces_;
    std::vector<Candidate> candidates_;
    std::vector<Crossing> crossings_;
    Mixture mixture_;
};

/// For each segment, the one piece that it may move, or `no_index` for any. An eye's bone starts in a small piece of
/// its own, inside the head, and must leave the face alone.
std::vector<std::uint32_t> find_sole_pieces(const Character& character) {
    constexpr float largest_eye = 0.06F;
    std::vector<std::uint32_t> sole(character.bones.size(), no_index);
    const std::vector<float>& sizes = character.surface.piece_sizes;
    for (std::size_t i = 0; i < sole.size(); ++i) {
        const std::vector<std::uint32_t>& around = character.enclosure.holders[i][0];
        const auto is_small = [&](std::uint32_t piece) { return sizes[piece] < largest_eye; };
        const Segment& segment = character.bones[i];
        if (segment.last && around.size() > 1 && std::ranges::count_if(around, is_small) == 1 &&
            sizes[*std::ranges::find_if(around, is_small)] > glm::distance(segment.head, segment.tail) / 2) {
            sole[i] = *std::ranges::find_if(around, is_small);
        }
    }
    return sole;
}

/// A piece is warmed only where a bone runs through it, or where much of it has nothing to follow but a bare bone.
void keep_boned_pieces(const Character& character, std::span<Sight> sights) {
    constexpr float least_bare_share = 0.25F;
    const Surface& surface = character.surface;
    for (std::size_t piece = 0; piece < surface.pieces.count; ++piece) {
        float bare = 0;
        for (const std::uint32_t vertex : surface.piece_vertices[piece]) {
            bare += sights[vertex].bare_bone ? surface.areas[vertex] : 0.0F;
        }
        if (!character.enclosure.holds_bone[piece] &&
            (bare < least_bare_share * surface.piece_areas[piece] || surface.piece_vertices[piece].size() == 1)) {
            for (const std::uint32_t vertex : surface.piece_vertices[piece]) {
                sights[vertex] = {};
            }
        }
    }
}

/// Two pieces that cut through each other each cover a part of the other. Only the one that covers more follows.
void keep_outer_layers(const Surface& surface, const Field& field, std::span<Sight> sights) {
    const auto layers = [&](std::size_t vertex) {
        return std::pair(surface.pieces.of[vertex], surface.piece_of_triangle(sights[vertex].beneath.triangle));
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, float> covered;
    for (std::size_t vertex = 0; vertex < sights.size(); ++vertex) {
        if (sights[vertex].beneath.triangle != no_index) {
            covered[layers(vertex)] += surface.areas[vertex];
        }
    }
    for (std::size_t vertex = 0; vertex < sights.size(); ++vertex) {
        if (SurfacePoint& beneath = sights[vertex].beneath; beneath.triangle != no_index) {
            const auto [outer, inner] = layers(vertex);
            if (covered[{outer, inner}] <= covered[{inner, outer}] ||
                field[surface.triangles[beneath.triangle][0]].count == 0 ||
                surface.piece_areas[inner] < 0.2F * surface.piece_areas[outer]) {
                beneath = {};
            }
        }
    }
}

/// Solves the outer pieces again, anchored to what lies beneath them as well. Returns whether any lies on another such.
bool follow_layers(const Surface& surface, std::span<const Sight> sights, Field& field) {
    std::vector<bool> outer(surface.pieces.count);
    for (std::size_t vertex = 0; vertex < sights.size(); ++vertex) {
        if (sights[vertex].beneath.triangle != no_index) {
            outer[surface.pieces.of[vertex]] = true;
        }
    }
    std::vector<Anchor> anchors(sights.size());
    Mixture mixture;
    bool stacked = false;
    for (std::size_t vertex = 0; vertex < sights.size(); ++vertex) {
        const Sight& sight = sights[vertex];
        if (outer[surface.pieces.of[vertex]]) {
            anchors[vertex] = sight.anchor;
        }
        if (sight.beneath.triangle != no_index) {
            const float stiffness = cling(sight.beneath.distance);
            mixture.add(sight.anchor.weights, sight.anchor.stiffness);
            mixture.add(surface, field, sight.beneath, stiffness);
            anchors[vertex] = {mixture.take(), sight.anchor.stiffness + stiffness};
            stacked = stacked || outer[surface.piece_of_triangle(sight.beneath.triangle)];
        }
    }
    return diffuse(surface, anchors, field) && stacked;
}

} // namespace

Field bone_heat(const Character& character) {
    const Surface& surface = character.surface;
    const std::vector<std::uint32_t> sole_pieces = find_sole_pieces(character);
    std::vector<Sight> sights(surface.points.size());
    parallel_for(sights.size(), 1024, [&](std::size_t begin, std::size_t end) {
        Onlooker onlooker(character, sole_pieces);
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            sights[vertex] = onlooker.look(static_cast<std::uint32_t>(vertex));
        }
    });
    keep_boned_pieces(character, sights);

    std::vector<Anchor> anchors(sights.size());
    std::ranges::transform(sights, anchors.begin(), &Sight::anchor);
    Field field(sights.size());
    if (diffuse(surface, anchors, field)) {
        keep_outer_layers(surface, field, sights);
        if (follow_layers(surface, sights, field)) {
            follow_layers(surface, sights, field);
        }
    }
    return field;
}

} // namespace sinew::weights
