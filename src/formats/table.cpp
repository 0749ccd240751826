#include "formats/table.h"

#include "formats/bvh/bvh.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/motion/motion.h"
#include "formats/obj/obj.h"
#include "formats/ply/ply.h"
#include "formats/stl/stl.h"
#include "formats/textures.h"

namespace sinew {
namespace {

/// A writer of a format that holds images. Only what decodes reaches it, so a model cannot pass off some other file as
/// a texture and have it copied.
template <auto Write>
Warnings with_sound_images(const Scene& scene, const ModelOutput& output, const SaveOptions& options) {
    Warnings damaged;
    const std::optional<Scene> sound = without_damaged_images(scene, damaged);
    Warnings warnings = Write(sound ? *sound : scene, output, options);
    warnings.insert(warnings.begin(), damaged.begin(), damaged.end());
    return warnings;
}

} // namespace

std::span<const BuiltinFormat> format_table() {
    static const std::vector<BuiltinFormat> table{
        {"Wavefront OBJ", {".obj"}, obj::read, with_sound_images<obj::write>},
        {"glTF", {".glb", ".gltf"}, gltf::read, with_sound_images<gltf::write>},
        {"FBX", {".fbx"}, fbx::read, with_sound_images<fbx::write>},
        {"BVH", {".bvh"}, bvh::read, bvh::write},
        {"PLY", {".ply"}, ply::read, ply::write},
        {"STL", {".stl"}, stl::read, stl::write},
        {"Key poses", {".motion"}, motion::read, nullptr},
    };
    return table;
}

} // namespace sinew
