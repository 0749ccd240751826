// The formats that are built in. A reader returns a scene that `load` then finishes and validates.
#include "formats/gltf/gltf.h"

#include <sinew/formats.h>

namespace sinew {

std::span<const Format> builtin_formats() {
    static const std::vector<Format> table{
        // clang-format off
        // obj

        {"glTF", {".glb", ".gltf"}, gltf::read, gltf::write},

        // fbx

        // bvh, ply, stl
        // clang-format on
    };
    return table;
}

} // namespace sinew
