#include "formats/file_finder.h"

#include "platform/unicode.h"

#include <sinew/files.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// Where exporters and asset packs keep textures, from the model's folder.
constexpr std::array<std::string_view, 10> texture_folders{
    "", "textures", "texture", "tex", "maps", "images", "materials", "materials/textures", "sourceimages", "assets"};

bool is_separator(char c) {
    return c == '/' || c == '\\';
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

} // namespace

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

} // namespace sinew
