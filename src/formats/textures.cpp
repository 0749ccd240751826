#include "formats/textures.h"

#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/parallel.h"
#include "platform/unicode.h"
#include "scene/image_probe.h"
#include "scene/stand_ins.h"

#include <sinew/files.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace sinew {
namespace {

namespace fs = std::filesystem;

std::string safe_file_name(std::string_view name) {
    constexpr std::size_t longest = 80;
    std::string safe = valid_utf8(name.substr(0, longest));
    const auto allowed = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
               static_cast<std::uint8_t>(c) >= 0x80;
    };
    std::ranges::replace_if(safe, std::not_fn(allowed), '_');
    return safe;
}

bool is_of(ImageTypes types, std::span<const std::uint8_t> bytes) {
    return types == ImageTypes::gltf ? !image_type(bytes).mime_type.empty() : is_png(bytes) || is_jpeg(bytes);
}

/// `decodes`, which remembers the last few large files that did. A job writes the same ones with each level of detail
/// and each clip.
bool is_sound_image(std::span<const std::uint8_t> bytes) {
    constexpr std::size_t least_bytes = 1U << 14U;
    if (bytes.size() < least_bytes) {
        return decodes(bytes);
    }
    using Digest = std::pair<std::size_t, std::size_t>;
    static std::mutex lock;
    static std::array<Digest, 64> sound;
    static std::size_t count = 0;
    // No CRC, since that of a whole PNG is blind to whatever its chunks' own cover.
    const Digest digest{bytes.size(),
                        std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()})};
    if (const std::scoped_lock held(lock); std::ranges::count(sound, digest) > 0) {
        return true;
    }
    if (!decodes(bytes)) {
        return false;
    }
    const std::scoped_lock held(lock);
    sound[count++ % sound.size()] = digest;
    return true;
}

} // namespace

Index TextureLoader::load(std::string_view spelled, std::string_view place) {
    const auto [known, is_new] = by_spelling_.try_emplace(std::string(spelled), none);
    if (!is_new) {
        return known->second;
    }
    std::optional<fs::path> file = files_.find(spelled, holder_);
    // Artists often convert a texture and leave the model naming the old one.
    for (const char* extension : {".png", ".jpg", ".jpeg", ".tga", ".webp"}) {
        file = file ? file : files_.find(std::string(spelled.substr(0, spelled.rfind('.'))) + extension, holder_);
    }
    if (!file) {
        warn(scene_.warnings, WarningKind::missing_file,
             "{}: texture \"{}\" not found near {}; drawing the material without it", place, spelled,
             to_utf8(holder_.filename()));
        return none;
    }
    const auto [loaded, is_unread] = by_file_.try_emplace(file->lexically_normal(), none);
    try {
        if (is_unread) {
            constexpr std::uint64_t largest_file = 4 * limits::picture_pixels + (1U << 20U);
            loaded->second = embed({to_utf8(file->filename()), files_.read(*file, largest_file)}, place);
        }
    } catch (const Error& error) {
        warn(scene_.warnings, WarningKind::missing_file, "{}: {}; drawing the material without it", place,
             error.what());
    }
    return known->second = loaded->second;
}

Index TextureLoader::embed(Image image, std::string_view place) {
    try {
        // Pixels are decoded only when they are drawn or written, which keeps loading quick.
        if (!is_of(types_, image.bytes) ||
            !(image_type(image.bytes).opaque || within_limits(probe_image(image.bytes)))) {
            image.bytes = encode_png(decode(image));
        }
    } catch (const Error& error) {
        warn(scene_.warnings, WarningKind::left_out, "{}: {}; drawing the material without it", place, error.what());
        return none;
    }
    scene_.images.push_back(std::move(image));
    return static_cast<Index>(scene_.images.size() - 1);
}

std::optional<Scene> with_images_of(ImageTypes types, const Scene& scene, Warnings& warnings) {
    std::vector<Index> places(scene.images.size());
    parallel_for(places.size(), 1, [&](std::size_t i, std::size_t) {
        const std::vector<std::uint8_t>& bytes = scene.images[i].bytes;
        places[i] = (image_type(bytes).opaque ? is_of(types, bytes) : is_sound_image(bytes)) ? 0 : none;
    });
    const auto fits = [types](const Image& image) { return is_of(types, image.bytes); };
    if (std::ranges::count(places, none) == 0 && std::ranges::all_of(scene.images, fits)) {
        return std::nullopt;
    }
    Scene sound = scene;
    sound.images.clear();
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Image& image = scene.images[i];
        if (places[i] == none) {
            const ImageType type = image_type(image.bytes);
            warn(warnings, WarningKind::left_out, "image \"{}\" is {}, and is left out", image.name,
                 type.opaque ? fmt::format("a {} file, which only glTF holds", type.extension) : "damaged");
        } else {
            places[i] = static_cast<Index>(sound.images.size());
            sound.images.push_back({image.name, fits(image) ? image.bytes : encode_png(decode(image)), image.kept});
        }
    }
    for (Material& material : sound.materials) {
        for (const auto slot : material_textures) {
            Index& image = (material.*slot).image;
            if (image != none && places[image] == none) {
                stand_in_for(material, slot);
            }
            image = image == none ? none : places[image];
        }
    }
    return sound;
}

std::vector<std::string> image_file_names(const Scene& scene, const fs::path& model) {
    const std::string prefix = safe_file_name(to_utf8(model.stem())) + "_";
    std::set<std::string> taken;
    std::vector<std::string> names;
    for (const Image& image : scene.images) {
        const std::vector<std::string> parts = path_parts(image.name);
        std::string stem = parts.empty() ? "texture" : safe_file_name(parts.back().substr(0, parts.back().rfind('.')));
        stem.insert(0, stem.starts_with(prefix) ? "" : prefix);
        while (!taken.insert(lower_case(stem)).second) {
            stem += fmt::format("_{}", names.size());
        }
        const std::string_view extension = image_type(image.bytes).extension;
        names.push_back(stem.append(extension.empty() ? ".png" : extension));
    }
    return names;
}

} // namespace sinew
