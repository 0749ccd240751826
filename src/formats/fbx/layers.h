// The arrays of a Geometry: control points, polygons, and the layers of attributes that are mapped onto them.
#pragma once

#include "formats/fbx/source.h"

#include <array>

namespace sinew::fbx {

/// One corner of one polygon, by each of the things that an attribute can be mapped to.
struct Corner {
    enum Mapping : std::size_t { by_corner, by_point, by_polygon, all_same };

    std::array<std::uint32_t, 4> places{};
};

/// A LayerElement. Materials and textures have only indices.
struct Attribute {
    const Record* element = &no_record;
    Corner::Mapping mapping = Corner::all_same;
    std::uint32_t count = 0;   ///< Of items. One more, of zeros, follows them.
    std::vector<float> values; ///< Of all items.
    std::vector<std::int32_t> indices;

    /// The item of zeros where the corner has none, as in a face that was never unwrapped.
    [[nodiscard]] std::uint32_t item(const Corner& corner) const {
        std::uint32_t found = corner.places[mapping];
        if (!indices.empty()) {
            found = found < indices.size() ? static_cast<std::uint32_t>(indices[found]) : count;
        }
        return found < count ? found : count;
    }

    template <typename Vector>
    [[nodiscard]] Vector at(std::size_t index) const {
        return peek<Vector>(reinterpret_cast<const char*>(values.data()) + index * sizeof(Vector));
    }

    [[nodiscard]] std::int32_t slot(std::size_t polygon, std::int32_t fallback) const {
        const std::size_t index = mapping == Corner::all_same ? 0 : polygon;
        return index < indices.size() ? indices[index] : fallback;
    }
};

struct Polygons {
    std::vector<double> coordinates;
    std::vector<std::int32_t> corners; ///< Their control points, each of which exists.
    std::vector<std::uint32_t> starts; ///< Each polygon's first corner, then the end of the last.
    Attribute normals, colours, materials, textures;
    std::array<Attribute, 2> texcoords;
    std::size_t unread_sets = 0; ///< Further ones of texture coordinates and colours.

    [[nodiscard]] std::size_t count() const { return starts.size() - 1; }
};

[[nodiscard]] Polygons read_polygons(const Source& source, const Object& geometry);

} // namespace sinew::fbx
