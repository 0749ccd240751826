#include "formats/textures.h"

#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/limits.h"
#include "platform/parallel.h"
#include "platform/unicode.h"
#include "scene/image_probe.h"

#include <sinew/files.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// Where exporters and asset packs keep textures, from the model's folder.
constexpr std::array<std::string_view, 10> texture_folders{
    "", "textures", "texture", "tex", "maps", "images", "materials", "materials/textures", "sourceimages", "assets"};

bool is_separator(char c) {
    return c == '/' || c == '\\';
}

std::vector<std::string> path_parts(std::string_view path) {
    std::vector<std::string> parts;
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find_first_of("/\\"));
        if (!part.empty() && part != ".") {
            parts.emplace_back(part);
        }
        path.remove_prefix(std::min(path.size(), part.size() + 1));
    }
    return parts;
}

/// Without the quotes or the URL scheme that some exporters add.
std::string_view bare_path(std::string_view path) {
    if (path.size() >= 2 && path.front() == '"' && path.back() == '"') {
        path = path.substr(1, path.size() - 2);
    }
    constexpr std::string_view scheme = "file://";
    return path.starts_with(scheme) ? path.substr(scheme.size()) : path;
}

/// Whether a path is absolute on this machine's own disks. Two leading separators name a server or a device.
bool is_local_absolute(std::string_view path) {
    return path.size() > 2 && !(is_separator(path[0]) && is_separator(path[1])) && to_path(path).is_absolute();
}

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

} // namespace

std::string percent_decoded(std::string_view text) {
    std::string out;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned code = 0;
        const char* digits = text.data() + at + 1;
        if (text[at] == '%' && at + 2 < text.size() &&
            std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
            out += static_cast<char>(code);
            at += 2;
        } else {
            out += text[at];
        }
    }
    return out;
}

FileFinder::FileFinder(const fs::path& model) : folder_(model.parent_path()) {}

const FileFinder::Listing& FileFinder::listing(const fs::path& folder) {
    const auto [entry, is_new] = listings_.try_emplace(folder);
    std::error_code error;
    for (fs::directory_iterator item = is_new ? fs::directory_iterator(folder.empty() ? "." : folder, error)
                                              : fs::directory_iterator();
         !error && item != fs::directory_iterator(); item.increment(error)) {
        const fs::path name = item->path().filename();
        entry->second.emplace(to_utf8(name), name);
        entry->second.emplace("/" + lower_case(valid_utf8(to_utf8(name))), name);
    }
    return entry->second;
}

std::optional<fs::path> FileFinder::follow(fs::path from, std::span<const std::string> parts) {
    for (const std::string& part : parts) {
        if (part == "..") {
            from /= "..";
            continue;
        }
        // Only what a folder lists is followed, so no spelling reaches a device such as Windows's CON.
        const Listing& entries = listing(from);
        auto entry = entries.find(part);
        entry = entry != entries.end() ? entry : entries.find("/" + lower_case(valid_utf8(part)));
        if (entry == entries.end()) {
            return std::nullopt;
        }
        from /= entry->second;
    }
    std::error_code error;
    return fs::is_regular_file(from, error) ? std::optional(from) : std::nullopt;
}

std::optional<fs::path> FileFinder::find(std::string_view spelled) {
    constexpr std::size_t longest_path = 4096;
    constexpr std::size_t longest_end = 4;
    const std::string_view bare = bare_path(spelled.substr(0, longest_path));
    for (const std::string& path : {std::string(bare), percent_decoded(bare)}) {
        const std::vector<std::string> parts = path_parts(path);
        if (parts.empty()) {
            continue;
        }
        if (is_local_absolute(path)) {
            const fs::path whole = to_path(path);
            if (auto found = follow(whole.root_path(), path_parts(to_utf8(whole.relative_path())))) {
                return found;
            }
        } else if (auto found = follow(folder_, parts)) {
            return found;
        }
        for (const fs::path& base : {folder_, folder_ / ".."}) {
            for (const std::string_view folder : texture_folders) {
                for (std::size_t count = std::min(longest_end, parts.size()); count > 0; --count) {
                    std::vector<std::string> route = path_parts(folder);
                    route.insert(route.end(), parts.end() - static_cast<std::ptrdiff_t>(count), parts.end());
                    if (auto found = follow(base, route)) {
                        return found;
                    }
                }
            }
        }
    }
    return std::nullopt;
}

TextureLoader::TextureLoader(Scene& scene, const fs::path& model)
    : scene_(scene), model_name_(to_utf8(model.filename())), finder_(model) {}

Index TextureLoader::load(std::string_view spelled, std::string_view place) {
    const auto [known, is_new] = by_spelling_.try_emplace(std::string(spelled), none);
    if (!is_new) {
        return known->second;
    }
    std::optional<fs::path> file = finder_.find(spelled);
    // Artists often convert a texture and leave the model naming the old one.
    for (const char* extension : {".png", ".jpg", ".jpeg", ".tga"}) {
        file = file ? file : finder_.find(std::string(spelled.substr(0, spelled.rfind('.'))) + extension);
    }
    if (!file) {
        scene_.warnings.push_back(fmt::format("{}: texture \"{}\" not found near {}; drawing the material without it",
                                              place, spelled, model_name_));
        return none;
    }
    const auto [loaded, is_unread] = by_file_.try_emplace(file->lexically_normal(), none);
    try {
        if (is_unread) {
            constexpr std::uint64_t largest_file = 4 * limits::picture_pixels + (1U << 20U);
            if (InputFile(*file).size() > largest_file) {
                fail(ErrorKind::limit, "{}: is too large for a texture", to_utf8(*file));
            }
            loaded->second = embed({to_utf8(file->filename()), read_file(*file)}, place);
        }
    } catch (const Error& error) {
        scene_.warnings.push_back(fmt::format("{}: {}; drawing the material without it", place, error.what()));
    }
    return known->second = loaded->second;
}

Index TextureLoader::embed(Image image, std::string_view place) {
    try {
        // The pixels of a PNG or JPEG are decoded only when they are drawn or written, which keeps loading quick.
        if (!within_limits(probe_image(image.bytes)) || !(is_png(image.bytes) || is_jpeg(image.bytes))) {
            image.bytes = encode_png(decode(image));
        }
    } catch (const Error& error) {
        scene_.warnings.push_back(fmt::format("{}: {}; drawing the material without it", place, error.what()));
        return none;
    }
    scene_.images.push_back(std::move(image));
    return static_cast<Index>(scene_.images.size() - 1);
}

std::optional<Scene> without_damaged_images(const Scene& scene, Warnings& warnings) {
    std::vector<Index> places(scene.images.size());
    parallel_for(places.size(), 1,
                 [&](std::size_t i, std::size_t) { places[i] = decodes(scene.images[i].bytes) ? 0 : none; });
    if (std::ranges::count(places, none) == 0) {
        return std::nullopt;
    }
    Scene sound = scene;
    sound.images.clear();
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] == none) {
            warnings.push_back(fmt::format("image \"{}\" is damaged, and is left out", scene.images[i].name));
        } else {
            places[i] = static_cast<Index>(sound.images.size());
            sound.images.push_back(scene.images[i]);
        }
    }
    for (Material& material : sound.materials) {
        for (const auto slot : material_textures) {
            Index& image = (material.*slot).image;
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
        names.push_back(stem + (is_jpeg(image.bytes) ? ".jpg" : ".png"));
    }
    return names;
}

} // namespace sinew
