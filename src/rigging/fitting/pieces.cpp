#include "pieces.h"

#include "body/joint_names.h"
#include "geometry/weld.h"
#include "platform/fail.h"
#include "user_overrides.h"

#include <sinew/animation.h>

#include <algorithm>

namespace sinew::rigging::fitting {
namespace {

/// Lengths are shares of the diagonal, and areas of the whole area.
constexpr struct {
    float outlying_area = 0.005F; // At either end of an axis, this much may be specks.
    float far_off = 0.5F;         // What lies further from the rest than this is never part of it.
    float touching = 0.015F;      // Pieces whose boxes come this near are one group.
    float speck_area = 0.002F;    // A group with less is a speck,
    float floating = 0.08F;       // and so is one with less than `crumb_area` that lies this far from the largest.
    float crumb_area = 0.02F;
    float most_props = 0.6F;     // With more, the names are no props'.
    float creature_area = 0.12F; // A second group with this much may be a creature.
    float labelled = 0.75F;      // Of a piece, that the network must give to a prop or a base,
    float fused_base = 0.05F;    // or to a base that is one with the feet.
    float label_blur = 0.014F;
    std::size_t most_pieces = 2000; // Only the largest are compared with all the others.
} sorting;

float triangle_area(const Soup& soup, const Triangle& triangle) {
    return glm::length(area_vector(soup, triangle));
}

/// The box around the triangles, less any that lie very far from the bulk.
Bounds box_of_bulk(const Soup& soup) {
    const std::size_t stride = soup.triangles.size() / 20000 + 1;
    Bounds bulk;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<float> values;
        for (std::size_t i = 0; i < soup.triangles.size(); i += stride) {
            for (const std::uint32_t vertex : soup.triangles[i]) {
                values.push_back(soup.points[vertex][axis]);
            }
        }
        const auto strays = static_cast<std::ptrdiff_t>(static_cast<float>(values.size()) * sorting.outlying_area);
        std::nth_element(values.begin(), values.begin() + strays, values.end());
        bulk.min[axis] = values[strays];
        std::nth_element(values.begin(), values.end() - 1 - strays, values.end());
        bulk.max[axis] = values.end()[-1 - strays];
    }
    const float slack =
        sorting.far_off * glm::length(glm::dvec3(bulk.size())) < 1e12 ? sorting.far_off * glm::length(bulk.size()) : 0;
    Bounds box = bulk;
    for (const glm::vec3& point : soup.points) {
        if (glm::distance(point, glm::clamp(point, bulk.min, bulk.max)) <= slack) {
            box.add(point);
        }
    }
    return box;
}

float gap_between(const Bounds& a, const Bounds& b) {
    return glm::length(glm::max(glm::max(a.min - b.max, b.min - a.max), 0.0F));
}

/// For each vertex, its group of pieces that touch.
Labels touching_groups(const Soup& soup, const Labels& labels, float slack) {
    const std::vector<Piece> pieces = measure_pieces(soup, labels);
    std::vector<std::uint32_t> by_area(pieces.size());
    std::iota(by_area.begin(), by_area.end(), 0U);
    std::ranges::stable_sort(by_area, std::greater(), [&](std::uint32_t i) { return pieces[i].area; });
    DisjointSets sets(pieces.size());
    for (std::size_t i = 1; i < by_area.size(); ++i) {
        for (std::size_t k = 0; k < std::min(i, sorting.most_pieces); ++k) {
            if (gap_between(pieces[by_area[i]].box, pieces[by_area[k]].box) <= slack) {
                sets.join(by_area[i], by_area[k]);
                if (i >= sorting.most_pieces) {
                    break;
                }
            }
        }
    }
    const Labels of_piece = sets.labels();
    Labels groups{labels.of, of_piece.count};
    for (std::uint32_t& label : groups.of) {
        label = of_piece.of[label];
    }
    return groups;
}

float total_area(const std::vector<Piece>& pieces) {
    return std::accumulate(pieces.begin(), pieces.end(), 0.0F, [](float sum, const Piece& p) { return sum + p.area; });
}

/// Adds the specks to `dropped`.
void drop_specks(const Soup& soup, const Labels& pieces, std::vector<bool>& dropped) {
    const Labels labels = touching_groups(soup, pieces, sorting.touching);
    const std::vector<Piece> groups = measure_pieces(soup, labels);
    const float area = total_area(groups);
    if (pieces.count > sorting.most_pieces && groups.size() > pieces.count / 4) {
        return; // A cloud of loose triangles.
    }
    Bounds bulk = std::ranges::max_element(groups, {}, &Piece::area)->box;
    for (const Piece& group : groups) {
        if (group.area >= sorting.crumb_area * area) {
            bulk.add(group.box.min);
            bulk.add(group.box.max);
        }
    }
    for (std::size_t i = 0; i < dropped.size(); ++i) {
        const Piece& group = groups[labels.of[i]];
        const float gap = gap_between(group.box, bulk);
        dropped[i] = dropped[i] || gap > sorting.floating || (gap > 0 && group.area < sorting.speck_area * area);
    }
}

/// Takes the vertices that are `dropped` out of `merged`, where they become `no_index`.
void drop(Merged& merged, const std::vector<bool>& dropped) {
    if (std::ranges::find(dropped, true) == dropped.end()) {
        return;
    }
    std::vector<std::uint32_t> numbers(dropped.size(), no_index);
    Soup kept;
    for (Triangle triangle : merged.soup.triangles) {
        if (dropped[triangle[0]] && dropped[triangle[1]] && dropped[triangle[2]]) {
            continue;
        }
        for (std::uint32_t& vertex : triangle) {
            if (numbers[vertex] == no_index) {
                numbers[vertex] = static_cast<std::uint32_t>(kept.points.size());
                kept.points.push_back(merged.soup.points[vertex]);
            }
            vertex = numbers[vertex];
        }
        kept.triangles.push_back(triangle);
    }
    if (kept.triangles.empty()) {
        return;
    }
    merged.soup = std::move(kept);
    for (std::uint32_t& vertex : merged.vertex_of) {
        vertex = vertex == no_index ? no_index : numbers[vertex];
    }
}

/// The source around the origin and welded. Far vertices are drawn in, which keeps every number small.
Merged welded(const Outside& outside, SortedSurface& sorted) {
    constexpr float farthest = 1000;
    const Bounds box = box_of_bulk(outside.soup);
    const double size = glm::length(glm::dvec3(box.size()));
    const double distance = glm::length(glm::dvec3(glm::max(glm::abs(box.min), glm::abs(box.max))));
    if (!(size > 1e-12 && size < 1e12 && size > 1e-4 * distance)) {
        fail(ErrorKind::failed, "the mesh is too small, too large or too far from the origin to fit a skeleton to");
    }
    sorted.centre = box.centre();
    sorted.scale = static_cast<float>(size);
    Soup soup = outside.soup;
    for (glm::vec3& point : soup.points) {
        point = glm::clamp(sorted.from_scene(point), -farthest, farthest);
    }
    return weld(soup);
}

std::vector<bool> props_and_unused(const Outside& outside, const Merged& merged) {
    std::vector<bool> dropped(merged.soup.points.size(), true);
    for (std::size_t i = 0; i < merged.vertex_of.size(); ++i) {
        if (merged.vertex_of[i] != no_index && (outside.prop.empty() || !outside.prop[i])) {
            dropped[merged.vertex_of[i]] = false;
        }
    }
    std::array<float, 2> areas{};
    for (const Triangle& triangle : merged.soup.triangles) {
        areas[dropped[triangle[0]] ? 1 : 0] += triangle_area(merged.soup, triangle);
    }
    if (areas[1] > sorting.most_props * (areas[0] + areas[1])) {
        dropped.assign(dropped.size(), false);
    }
    return dropped;
}

/// The pieces that the network gives to `region`, and for a base also what it gives to it of a piece that holds more.
std::vector<bool> labelled(const Soup& soup, const Labels& pieces, std::span<const perception::Vote> votes,
                           perception::Region region) {
    std::vector<glm::vec3> middles;
    middles.reserve(soup.triangles.size());
    for (const Triangle& triangle : soup.triangles) {
        middles.push_back(centroid(soup, triangle));
    }
    const std::vector<perception::Regions> regions = regions_at(votes, middles, sorting.label_blur);
    std::vector<Piece> measured = measure_pieces(soup, pieces);
    std::vector<float> shares(pieces.count);
    std::vector<bool> found(soup.points.size(), region == perception::Region::base);
    for (std::size_t i = 0; i < soup.triangles.size(); ++i) {
        const std::uint32_t piece = pieces.of[soup.triangles[i][0]];
        shares[piece] += regions[i][region] * triangle_area(soup, soup.triangles[i]) / (measured[piece].area + 1e-20F);
        for (const std::uint32_t vertex : soup.triangles[i]) {
            found[vertex] = found[vertex] && regions[i][region] > 0.5F;
        }
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
        const float share = shares[pieces.of[i]];
        found[i] = share > sorting.labelled || (found[i] && share > sorting.fused_base);
    }
    return found;
}

/// Takes what is no body out of a surface, and notes what it was. The user's word comes first.
struct Sieve {
    Merged& merged;
    std::vector<PieceUse>& uses;                 ///< For each vertex of the source.
    std::vector<std::optional<PieceUse>> said{}; ///< Likewise.

    /// Returns whether any vertex went.
    bool take_out(std::vector<bool> dropped, PieceUse use) {
        for (std::size_t i = 0; i < said.size(); ++i) {
            if (const std::uint32_t vertex = merged.vertex_of[i]; vertex != no_index) {
                dropped[vertex] = said[i] ? said[i] != PieceUse::body : dropped[vertex];
                uses[i] = dropped[vertex] && uses[i] == PieceUse::body ? said[i].value_or(use) : uses[i];
            }
        }
        drop(merged, dropped);
        return std::ranges::find(dropped, true) != dropped.end();
    }
};

} // namespace

Bounds box_of(const Soup& soup) {
    Bounds box;
    for (const Triangle& triangle : soup.triangles) {
        for (const std::uint32_t vertex : triangle) {
            box.add(soup.points[vertex]);
        }
    }
    return box;
}

std::vector<Piece> measure_pieces(const Soup& soup, const Labels& pieces) {
    std::vector<Piece> measured(pieces.count);
    for (std::size_t i = 0; i < soup.points.size(); ++i) {
        measured[pieces.of[i]].box.add(soup.points[i]);
    }
    for (const Triangle& triangle : soup.triangles) {
        measured[pieces.of[triangle[0]]].area += triangle_area(soup, triangle);
    }
    return measured;
}

Soup without(const Soup& soup, const std::vector<bool>& dropped) {
    Merged merged{soup, {}};
    drop(merged, dropped);
    return std::move(merged.soup);
}

Outside outside_of(const Scene& scene) {
    Outside outside;
    const Scene still = posed(scene, default_pose(scene));
    for (const Node& node : still.nodes) {
        if (node.mesh == none) {
            continue;
        }
        for (const Primitive& primitive : still.meshes[node.mesh].primitives) {
            const auto first = static_cast<std::uint32_t>(outside.soup.points.size());
            outside.soup.points.insert(outside.soup.points.end(), primitive.positions.begin(),
                                       primitive.positions.end());
            const std::vector<std::uint32_t>& corners = primitive.indices;
            for (std::size_t i = 0; primitive.topology == Topology::triangles && i + 2 < corners.size(); i += 3) {
                outside.soup.triangles.push_back({first + corners[i], first + corners[i + 1], first + corners[i + 2]});
            }
        }
        outside.prop.resize(outside.soup.points.size(), read_joint_name(node.name).part == Part::prop);
    }
    return outside;
}

SortedSurface sort_surface(const Outside& outside, std::span<const PieceCorrection> corrections,
                           std::span<const perception::Vote> votes) {
    if (outside.soup.triangles.empty()) {
        fail(ErrorKind::bad_argument, "there are no triangles to fit a skeleton to");
    }
    SortedSurface sorted;
    Merged merged = welded(outside, sorted);
    if (merged.soup.triangles.empty()) {
        fail(ErrorKind::failed, "the mesh's triangles are too small to fit a skeleton to");
    }
    std::vector<bool> dropped = props_and_unused(outside, merged);
    Sieve sieve{merged, sorted.uses};
    const std::vector<std::optional<PieceUse>> said = corrected_uses(merged.soup, sorted, corrections);
    for (const std::uint32_t vertex : merged.vertex_of) {
        sieve.said.push_back(vertex == no_index ? PieceUse::speck : said[vertex]);
        sorted.uses.push_back(
            sieve.said.back().value_or(vertex != no_index && dropped[vertex] ? PieceUse::prop : PieceUse::body));
    }
    drop_specks(merged.soup, connected_pieces(merged.soup), dropped);
    sieve.take_out(dropped, PieceUse::speck);

    sorted.pieces = connected_pieces(merged.soup);
    std::vector<bool> base = find_base(merged.soup, sorted.pieces);
    base.resize(merged.soup.points.size());
    if (sieve.take_out(base, PieceUse::base)) {
        dropped.assign(merged.soup.points.size(), false); // A wide ground hides specks.
        drop_specks(merged.soup, connected_pieces(merged.soup), dropped);
        sieve.take_out(dropped, PieceUse::speck);
        sorted.pieces = connected_pieces(merged.soup);
    }
    for (const auto& [region, use] :
         {std::pair{perception::Region::base, PieceUse::base}, {perception::Region::prop, PieceUse::prop}}) {
        if (!votes.empty() && sieve.take_out(labelled(merged.soup, sorted.pieces, votes, region), use)) {
            sorted.pieces = connected_pieces(merged.soup);
        }
    }
    if (std::ranges::count(sorted.uses, PieceUse::base) > 0) {
        for (const PieceUse use : sorted.uses) {
            sorted.still.push_back(use == PieceUse::base);
        }
    }
    sorted.flesh = std::move(merged.soup);
    return sorted;
}

Bounds creature_bounds(const Scene& scene) {
    const Outside outside = outside_of(scene);
    Bounds box;
    try {
        const std::vector<PieceUse> uses = sort_surface(outside).uses;
        for (std::size_t i = 0; i < uses.size(); ++i) {
            if (uses[i] == PieceUse::body) {
                box.add(outside.soup.points[i]);
            }
        }
    } catch (const Error&) {
        return bounds(scene, default_pose(scene)); // Points and lines have no pieces.
    }
    return box;
}

std::vector<Soup> large_groups(const SortedSurface& surface) {
    const Labels labels = touching_groups(surface.flesh, surface.pieces, 0);
    std::vector<Piece> groups = measure_pieces(surface.flesh, labels);
    const float least = sorting.creature_area * total_area(groups);
    std::vector<Soup> found;
    if (std::ranges::count_if(groups, [&](const Piece& group) { return group.area > least; }) < 2) {
        return found;
    }
    while (found.size() < 2) {
        const auto largest = std::ranges::max_element(groups, {}, &Piece::area);
        std::vector<bool> others;
        for (const std::uint32_t label : labels.of) {
            others.push_back(label != static_cast<std::uint32_t>(largest - groups.begin()));
        }
        found.push_back(without(surface.flesh, others));
        largest->area = 0;
    }
    return found;
}

} // namespace sinew::rigging::fitting
