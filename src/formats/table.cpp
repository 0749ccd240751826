// The formats that are built in. A reader returns a scene that `load` then finishes and validates.
#include <sinew/formats.h>

namespace sinew {

std::span<const Format> builtin_formats() {
    static const std::vector<Format> table{
        // clang-format off
        // obj

        // gltf

        // fbx

        // bvh, ply, stl
        // clang-format on
    };
    return table;
}

} // namespace sinew
