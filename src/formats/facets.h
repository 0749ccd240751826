// Single faces, and the primitives whose faces share no vertex.
#pragma once

#include "formats/indexing.h"
#include "formats/polygons.h"
#include "scene/shading.h"

namespace sinew::indexing {

using Face = std::span<Corner>;

/// Cuts faces into triangles, and reuses its buffers.
class FaceCutter {
public:
    explicit FaceCutter(std::span<const glm::vec3> positions) : positions_(positions) {}

    std::span<const std::uint32_t> cut(Face face) {
        points_.resize(face.size());
        for (std::size_t i = 0; face.size() > 3 && i < face.size(); ++i) {
            points_[i] = positions_[face[i].position];
        }
        return triangulator_.triangulate(points_);
    }

private:
    std::span<const glm::vec3> positions_;
    std::vector<glm::vec3> points_;
    Triangulator triangulator_;
};

/// The faces of `size` corners that these are, of which there are some.
[[nodiscard]] inline FaceList face_list(std::span<const Corner> corners, std::size_t size) {
    return {&corners[0].position, sizeof(Corner) / sizeof(std::uint32_t), size, corners.size() / size};
}

/// Whether each corner is a vertex of its own, with its face's normal: smoothing is off, and the file gives no normal
/// or colour. Such a part needs no search for equal corners.
[[nodiscard]] bool is_faceted(const Attributes& attributes, const Part& part);

/// The primitive of a faceted part.
[[nodiscard]] Primitive make_facets(const Attributes& attributes, const Part& part);

} // namespace sinew::indexing
