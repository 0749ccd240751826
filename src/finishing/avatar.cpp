#include "formats/gltf/avatar.h"

#include "formats/disk_output.h"
#include "formats/textures.h"
#include "platform/fail.h"
#include "platform/unicode.h"

#include <sinew/files.h>
#include <sinew/finishing.h>

namespace sinew {

Warnings save_avatar(const Scene& scene, const std::filesystem::path& path, std::span<const LicenceTerm> terms) {
    if (lower_case(to_utf8(path.extension())) != ".vrm") {
        fail(ErrorKind::bad_argument, "{}: an avatar's file ends in .vrm", to_utf8(path));
    }
    validate(scene);
    Warnings warnings;
    const std::optional<Scene> sound = with_images_of(ImageTypes::gltf, scene, warnings);
    return save_without_loss(scene, path, [&] {
        OutputFile file(path);
        const ModelOutput output{path, [&file](std::span<const std::uint8_t> bytes) { file.write(bytes); }, {}};
        const Warnings more = gltf::write_avatar(sound ? *sound : scene, output, {}, {body_springs(scene), terms});
        warnings.insert(warnings.end(), more.begin(), more.end());
        file.commit();
        return warnings;
    });
}

} // namespace sinew
