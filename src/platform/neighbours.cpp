#include "platform/neighbours.h"

#include "platform/input_file.h"
#include "platform/unicode.h"
#include "platform/uri.h"
#include <sinew/json.h>

#include <sinew/files.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace sinew {
namespace {

/// Each list has a blank before and after every extension.
struct SideFileKind {
    std::string_view extensions;
    std::string_view users;
};

/// The last is for any other file. A texture is also found under another of its extensions.
constexpr std::array<SideFileKind, 3> side_file_kinds{
    {{" .bin ", " .gltf .glb .vrm .vrma "},
     {" .mtl ", " .obj "},
     {" .png .jpg .jpeg .webp .ktx2 .avif .tga .bmp .gif .psd .tif .tiff .dds ",
      " .gltf .glb .vrm .mtl .ply .fbx .dae .3ds .x .b3d .usda .wrl .x3d "}}};

bool lists_extension(std::string_view list, std::string_view extension) {
    return list.find(" " + lower_case(extension) + " ") != std::string_view::npos;
}

/// Adds each name that `before`, the text up to an extension, may end with.
void add_names(std::string_view before, std::set<std::string>& names) {
    const auto ends_name = [](unsigned char c) { return c < ' ' || c == '"' || c == '/' || c == '>'; };
    std::string path(std::find_if(before.rbegin(), before.rend(), ends_name).base(), before.end());
    std::vector<std::string> spellings{path, percent_decoded(path)};
    if (path.find("\\u") != std::string::npos) {
        try {
            spellings.push_back(percent_decoded(JsonDocument('"' + path + '"', "").root().text()));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it was a Windows path, and no JSON.
        }
    }
    for (const std::string& spelling : spellings) {
        // Options, or the length of a binary string, may stand before a name that has blanks of its own.
        for (std::size_t start = 0; start < spelling.size();
             start = std::min(spelling.find_first_of(" \\'=", start), spelling.size()) + 1) {
            names.insert(lower_case(std::string_view(spelling).substr(start)));
        }
    }
}

/// All of a file, but for the binary chunk of a GLB.
std::uint64_t searched_size(const InputFile& file) {
    std::array<char, 16> header{};
    if (file.read(0, header) < header.size() || std::string_view(header.data(), 4) != "glTF") {
        return file.size();
    }
    std::uint32_t json_size = 0;
    std::memcpy(&json_size, &header[12], sizeof json_size);
    return std::min(file.size(), std::uint64_t{20} + json_size);
}

std::set<std::string> names_in(const std::filesystem::path& path, std::string_view extensions) {
    constexpr std::size_t block_size = 1U << 20U;
    constexpr std::size_t longest_name = 1536; // 255 letters, each escaped.
    constexpr std::size_t longest_extension = 8;
    const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
    const auto is_in_word = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); };
    const InputFile file(path);
    const std::uint64_t size = searched_size(file);
    std::set<std::string> names;
    std::string block;
    for (std::uint64_t offset = 0; offset < size; offset += block_size) {
        const std::size_t lead = std::min<std::uint64_t>(offset, longest_name);
        block.resize(lead + std::min<std::uint64_t>(size - offset, block_size + longest_extension));
        const std::string_view text(block.data(), file.read(offset - lead, block));
        for (std::size_t dot = text.find('.', lead); dot < lead + block_size; dot = text.find('.', dot + 1)) {
            const std::string_view after = text.substr(dot + 1, longest_extension);
            if (after.empty() || !is_letter(after[0])) {
                continue;
            }
            const std::size_t length = std::ranges::find_if_not(after, is_in_word) - after.begin();
            // In a binary file, the next record's first letter may follow.
            if (lists_extension(extensions, text.substr(dot, 1 + length)) ||
                lists_extension(extensions, text.substr(dot, length))) {
                add_names(text.substr(0, dot).substr(dot - std::min(dot, longest_name)), names);
            }
        }
    }
    return names;
}

/// A file that cannot be read may name anything, and is listed under the empty name.
std::set<std::string> names_or_unknown(const std::filesystem::path& path, std::string_view extensions) {
    try {
        return names_in(path, extensions);
    } catch (const Error&) {
        return {""};
    }
}

} // namespace

std::set<std::filesystem::path> Neighbours::naming(const std::filesystem::path& file) {
    const auto is_its_kind = [&file](const SideFileKind& kind) {
        return lists_extension(kind.extensions, to_utf8(file.extension()));
    };
    const std::size_t kind =
        std::find_if(side_file_kinds.begin(), side_file_kinds.end() - 1, is_its_kind) - side_file_kinds.begin();
    const std::filesystem::path folder = real_path(file.parent_path());
    const std::scoped_lock lock(lock_);
    const auto [known, is_new] = searched_.try_emplace({folder, kind});
    Mentions& mentions = known->second;
    if (is_new) {
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
             entry.increment(error)) {
            if (std::error_code absent;
                entry->is_regular_file(absent) &&
                lists_extension(side_file_kinds[kind].users, to_utf8(entry->path().extension()))) {
                for (const std::string& name : names_or_unknown(*entry, side_file_kinds[kind].extensions)) {
                    mentions[name].insert(real_path(*entry));
                }
            }
        }
    }
    std::set<std::filesystem::path> users = mentions[lower_case(to_utf8(file.stem()))];
    users.insert(mentions[""].begin(), mentions[""].end());
    return users;
}

} // namespace sinew
