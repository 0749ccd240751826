// The formats that are built in. A reader returns a scene that `load` then finishes and validates.
#include "formats/bvh/bvh.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/obj/obj.h"
#include "formats/ply/ply.h"
#include "formats/stl/stl.h"

#include <sinew/formats.h>

namespace sinew {

std::span<const Format> builtin_formats() {
    static const std::vector<Format> table{
        {"Wavefront OBJ", {".obj"}, obj::read, obj::write}, {"glTF", {".glb", ".gltf"}, gltf::read, gltf::write},
        {"FBX", {".fbx"}, fbx::read, fbx::write},           {"BVH", {".bvh"}, bvh::read, bvh::write},
        {"PLY", {".ply"}, ply::read, ply::write},           {"STL", {".stl"}, stl::read, stl::write},
    };
    return table;
}

} // namespace sinew
