#include "rigging/corrections/welded_surface.h"

#include "geometry/weld.h"
#include "rigging/weights/assembly.h"
#include "rigging/weights/objects.h"

#include <sinew/corrections.h>

namespace sinew {

rigging::corrections::Welded rigging::corrections::weld_bind_pose(const Scene& scene) {
    const std::vector<glm::mat4> placements = weights::mesh_placements(scene);
    Soup soup;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const Index mesh = scene.nodes[node].mesh;
        for (std::size_t i = 0; mesh != none && i < scene.meshes[mesh].primitives.size(); ++i) {
            weights::add_to_soup(soup, scene.meshes[mesh].primitives[i], placements[node]);
        }
    }
    if (soup.points.empty()) {
        return {};
    }
    const weights::UnitSpace space = weights::unit_space(soup.points);
    space.enter(soup.points);
    Welded welded{weld(soup), space, {}};
    welded.pieces = connected_pieces(welded.soup);
    return welded;
}

WeldedSurface welded_surface(const Scene& scene) {
    rigging::corrections::Welded welded = rigging::corrections::weld_bind_pose(scene);
    for (glm::vec3& point : welded.soup.points) {
        point = welded.space.leave(point);
    }
    return {std::move(welded.soup.points), std::move(welded.soup.triangles), std::move(welded.pieces.of),
            std::move(welded.vertex_of)};
}

} // namespace sinew
