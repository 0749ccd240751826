// Bone heat (Baran and Popović 2007): each vertex is warmed by the nearest bone that it sees from inside, the more so
// the nearer that is, and the heat spreads over the surface. So a blend is as wide as the limb is thick.
//
// Here only a vertex's own piece can hide a bone from it. A shirt is therefore bound even with a body in the way, and
// is then drawn towards the weights of that body.
#include "rigging/weights/heat.h"

#include "rigging/weights/sight.h"

#include <algorithm>
#include <map>

namespace sinew::rigging::weights {
namespace {

/// How much of a piece sees a bone in each way.
struct SeenAreas {
    float all = 0;
    float bare = 0;
    float foreign = 0;
    float covering = 0;
    bool swings = false;
};

SeenAreas seen_areas(const Surface& surface, std::size_t piece, std::span<const Sight> sights) {
    SeenAreas seen;
    for (const std::uint32_t vertex : surface.piece_vertices[piece]) {
        const Sight& sight = sights[vertex];
        const float area = sight.anchor.stiffness > 0 ? surface.areas[vertex] : 0.0F;
        seen.all += area;
        seen.swings = seen.swings || sight.swings;
        seen.bare += sight.bare ? area : 0.0F;
        seen.foreign += sight.foreign ? area : 0.0F;
        seen.covering += sight.beneath.triangle != no_index ? area : 0.0F;
    }
    return seen;
}

/// A piece that no bone runs through is left for later, unless it has nothing to follow but bare bones. One that mostly
/// covers others is a garment. The rest are parts of the body, which follow their own bones and not their neighbours'.
void sort_pieces(const BindInputs& character, std::span<Sight> sights) {
    const Surface& surface = character.surface;
    for (std::size_t piece = 0; piece < surface.pieces.count; ++piece) {
        const std::span<const std::uint32_t> vertices = surface.piece_vertices[piece];
        const SeenAreas seen = seen_areas(surface, piece, sights);
        const bool prop = character.stuffs[piece] == Stuff::prop;
        const bool boned =
            character.enclosure.holds_bone[piece] || seen.swings ||
            (!prop && vertices.size() > 1 && seen.bare >= tuning::layers::least_bare * surface.piece_areas[piece]);
        if (boned && !prop && seen.covering >= tuning::layers::least_garment * seen.all) {
            continue;
        }
        for (const std::uint32_t vertex : vertices) {
            sights[vertex].beneath = {};
            if (!boned || (sights[vertex].foreign && (prop || 2 * seen.foreign < seen.all))) {
                sights[vertex].anchor = {};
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
                surface.piece_areas[inner] < tuning::layers::least_inner * surface.piece_areas[outer]) {
                beneath = {};
            }
        }
    }
}

/// Solves the outer pieces again, anchored to what lies beneath them as well. Returns whether any lies on another such.
bool follow_layers(const Surface& surface, std::span<const Sight> sights, const Claims& claims,
                   std::vector<bool>& outer, Field& field) {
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
    return diffuse(surface, anchors, field, claims.cuts) && stacked;
}

} // namespace

Field bone_heat(const BindInputs& character, std::vector<bool>& covers) {
    const Surface& surface = character.surface;
    const Claims claims = find_claims(character);
    std::vector<Sight> sights = find_sights(character, claims);
    sort_pieces(character, sights);

    std::vector<Anchor> anchors(sights.size());
    std::ranges::transform(sights, anchors.begin(), &Sight::anchor);
    Field field(sights.size());
    covers.assign(surface.pieces.count, false);
    if (diffuse(surface, anchors, field, claims.cuts)) {
        keep_outer_layers(surface, field, sights);
        if (follow_layers(surface, sights, claims, covers, field)) {
            follow_layers(surface, sights, claims, covers, field);
        }
    }
    return field;
}

} // namespace sinew::rigging::weights
