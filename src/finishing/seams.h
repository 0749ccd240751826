// The seams that a mesh's vertices do not show: where it meets another mesh, and where its texture is mirrored.
#pragma once

#include "geometry/soup.h"

namespace sinew::finishing {

/// A mesh's triangles, and where each of its instances stands.
struct PlacedSoup {
    Soup soup{};
    std::vector<glm::mat4> placements{};
};

/// For each vertex of each mesh, whether it is on an open border that meets another instance's there.
[[nodiscard]] std::vector<std::vector<bool>> shared_rims(std::span<const PlacedSoup> meshes);

/// Gives each side of a line at which the texture folds back its own copy of the vertices there. `texcoords` has an
/// entry for each point. The copies are appended to the points, and their originals are returned.
[[nodiscard]] std::vector<std::uint32_t> split_folds(Soup& soup, std::span<const glm::vec2> texcoords);

} // namespace sinew::finishing
