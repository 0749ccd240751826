#include "formats/gltf/avatar.h"

#include "finishing/axes.h"
#include "formats/disk_output.h"
#include "formats/textures.h"
#include "platform/fail.h"

#include <sinew/files.h>
#include <sinew/finishing.h>

namespace sinew {

Warnings save_avatar(const Scene& scene, std::vector<std::uint8_t>& bytes, const std::filesystem::path& name,
                     std::span<const LicenceTerm> terms, std::optional<VrmVersion> version) {
    if (extension_of(name) != ".vrm") {
        fail(ErrorKind::bad_argument, "{}: an avatar's file ends in .vrm", to_utf8(name));
    }
    validate(scene);
    Warnings warnings;
    std::optional<Scene> sound = with_images_of(ImageTypes::gltf, scene, warnings);
    if (version == VrmVersion::v0 && gltf::vrm_extension(scene).empty()) {
        finishing::drop_rotations(sound ? *sound : sound.emplace(scene));
    }
    const Scene& avatar = sound ? *sound : scene;
    const std::optional<bool> is_0x = version ? std::optional(version == VrmVersion::v0) : std::nullopt;
    bytes.clear();
    const auto take = [&bytes](std::span<const std::uint8_t> more) {
        bytes.insert(bytes.end(), more.begin(), more.end());
    };
    append(warnings, gltf::write_avatar(avatar, {name, take, {}}, {}, {body_springs(avatar), terms, is_0x}));
    return warnings;
}

Warnings save_avatar(const Scene& scene, const std::filesystem::path& path, std::span<const LicenceTerm> terms,
                     std::optional<VrmVersion> version) {
    return save_without_loss(scene, path, [&] {
        std::vector<std::uint8_t> bytes;
        Warnings warnings = save_avatar(scene, bytes, path, terms, version);
        write_file(path, bytes);
        return warnings;
    });
}

} // namespace sinew
