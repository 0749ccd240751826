// What the network's votes say about the vertices and the pieces of a surface.
#include "rigging/weights/heat.h"

#include "body/regions.h"

namespace sinew::rigging::weights {

std::vector<perception::Regions> vertex_regions(const Surface& surface, std::span<const perception::Vote> votes) {
    if (votes.empty()) {
        return {};
    }
    // A coarse mesh has its vertices just where parts meet, so each goes by the triangles that it stands for.
    std::vector<glm::vec3> middles;
    middles.reserve(surface.triangles.size());
    for (const Triangle& triangle : surface.triangles) {
        middles.push_back(centroid(surface, triangle));
    }
    const std::vector<perception::Regions> found = regions_at(votes, middles, tuning::labels::blur);
    std::vector<perception::Regions> regions(surface.points.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        const float area = glm::length(area_vector(surface, surface.triangles[i]));
        for (const std::uint32_t vertex : surface.triangles[i]) {
            regions[vertex].add(found[i], area);
        }
    }
    for (perception::Regions& each : regions) {
        each.normalise();
    }
    return regions;
}

void follow_labels(const BindInputs& character, std::span<const perception::Vote> votes, Field& field,
                   std::vector<std::uint32_t>& rigid) {
    const Surface& surface = character.surface;
    struct Count {
        perception::Regions regions{};
        float votes = 0;
        float agreed = 0; ///< How many of them the weights already agree with.
    };
    std::vector<Count> counts(surface.pieces.count);
    for (const perception::Vote& vote : votes) {
        const SurfacePoint place = character.tree.closest(vote.point);
        if (place.distance > tuning::labels::blur) {
            continue;
        }
        Count& count = counts[surface.piece_of_triangle(place.triangle)];
        count.regions.add(vote.regions, 1);
        count.votes += 1;
        Mixture mixture;
        mixture.add(surface, field, place);
        for (const JointWeight& entry : mixture.take()) {
            const Index chain = std::max(character.body.chain_of[entry.joint], 0);
            count.agreed += entry.weight * chance_of_kind(vote.regions, character.body.chains[chain].kind);
        }
    }
    for (std::uint32_t piece = 0; piece < counts.size(); ++piece) {
        const Count& count = counts[piece];
        if (count.votes < tuning::labels::fewest_votes || count.agreed > tuning::labels::strayed * count.votes) {
            continue;
        }
        std::vector<Segment> suited;
        std::ranges::copy_if(character.bones, std::back_inserter(suited), [&](const Segment& bone) {
            const bool is_main = bone.kind == ChainKind::trunk || bone.kind == ChainKind::head ||
                                 (bone.kind >= ChainKind::tail && bone.kind <= ChainKind::wing);
            return is_main && chance_of_kind(count.regions, bone.kind) > tuning::labels::clear * count.votes;
        });
        if (suited.empty()) {
            continue;
        }
        const VertexWeights weights = only(nearest_segment(suited, piece_box(surface, piece).centre()).joint);
        for (const std::uint32_t vertex : surface.piece_vertices[piece]) {
            field[vertex] = weights;
        }
        if (std::ranges::count(rigid, piece) == 0) {
            rigid.push_back(piece);
        }
    }
}

} // namespace sinew::rigging::weights
