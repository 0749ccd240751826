#include "io/table.h"

#include "formats/bvh/bvh.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/obj/obj.h"
#include "formats/ply/ply.h"
#include "formats/stl/stl.h"
#include "formats/text.h"
#include "formats/textures.h"
#include "platform/fail.h"

#include <sinew/files.h>
#include <sinew/motions.h>

namespace sinew {
namespace {

/// A writer of a format that holds images. Only what is an image reaches it, so a model cannot pass off some other file
/// as a texture and have it copied.
template <auto Write, ImageTypes Types = ImageTypes::png_and_jpeg>
Warnings with_sound_images(const Scene& scene, const ModelOutput& output, const SaveOptions& options) {
    Warnings damaged;
    const std::optional<Scene> sound = with_images_of(Types, scene, damaged);
    Warnings warnings = Write(sound ? *sound : scene, output, options);
    warnings.insert(warnings.begin(), damaged.begin(), damaged.end());
    return warnings;
}

/// A writer of a format that has no place for what a glTF file held besides.
template <auto Write>
Warnings without_kept(const Scene& scene, const ModelOutput& output, const SaveOptions& options) {
    Warnings warnings = Write(scene, output, options);
    warn_of_kept_parts(scene, output.path, warnings);
    return warnings;
}

Scene read_motion_text(ModelInput& input, const LoadOptions& /*options*/) {
    return motion_from_text(text::normalised(input.bytes()), input.path());
}

} // namespace

void warn_of_kept_parts(const Scene& scene, const std::filesystem::path& path, Warnings& warnings) {
    if (const std::string parts = gltf::kept_parts(scene); !parts.empty()) {
        warn(warnings, WarningKind::left_out, "{}: left out what only glTF holds: {}", to_utf8(path), parts);
    }
}

std::span<const BuiltinFormat> format_table() {
    static const std::vector<BuiltinFormat> table{
        {"Wavefront OBJ", {".obj"}, obj::read, without_kept<with_sound_images<obj::write>>},
        {"glTF", {".glb", ".gltf"}, gltf::read, with_sound_images<gltf::write, ImageTypes::gltf>},
        {"FBX", {".fbx"}, fbx::read, without_kept<with_sound_images<fbx::write>>},
        {"BVH", {".bvh"}, bvh::read, bvh::write},
        {"Key poses", {".motion"}, read_motion_text, nullptr},
        {"PLY", {".ply"}, ply::read, without_kept<with_sound_images<ply::write>>},
        {"STL", {".stl"}, stl::read, without_kept<stl::write>},
        {"VRM", {".vrm", ".vrma"}, gltf::read, with_sound_images<gltf::write, ImageTypes::gltf>},
    };
    return table;
}

} // namespace sinew
