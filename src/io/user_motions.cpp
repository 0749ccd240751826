// Finding the user's own motions by name.
#include "motion/named_motions.h"
#include "platform/folders.h"

#include <sinew/files.h>
#include <sinew/motions.h>

#include <algorithm>

namespace sinew {
namespace {

bool may_hold_motion(const std::filesystem::directory_entry& entry) {
    constexpr std::array<std::string_view, 5> extensions{".motion", ".bvh", ".fbx", ".glb", ".gltf"};
    std::error_code ignored;
    return std::ranges::count(extensions, extension_of(entry.path())) > 0 &&
           !to_utf8(entry.path().filename()).starts_with('.') && entry.is_regular_file(ignored);
}

Index clip_in_file(const std::filesystem::path& file, std::string_view name) {
    try {
        const Scene scene = load(file);
        const auto clip = std::ranges::find(scene.clips, name, &Clip::name);
        return clip == scene.clips.end() ? none : static_cast<Index>(clip - scene.clips.begin());
    } catch (const Error&) {
        return none;
    }
}

} // namespace

std::vector<std::filesystem::path> motion_folders() {
    return user_folders("SINEW_MOTION_PATH", "motions");
}

std::vector<std::filesystem::path> motion_files() {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& folder : motion_folders()) {
        const auto first = std::ssize(files);
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
             entry.increment(error)) {
            if (may_hold_motion(*entry)) {
                files.push_back(entry->path());
            }
        }
        std::sort(files.begin() + first, files.end());
    }
    return files;
}

std::optional<UserMotion> find_user_motion(std::string_view name) {
    const std::vector<std::filesystem::path> files = motion_files();
    for (const std::filesystem::path& file : files) {
        if (to_utf8(file.stem()) == name) {
            return UserMotion{file};
        }
    }
    if (name.empty() || find_named_motion(name) != nullptr) {
        return std::nullopt;
    }
    for (const std::filesystem::path& file : files) {
        if (const Index clip = clip_in_file(file, name); clip != none) {
            return UserMotion{file, clip};
        }
    }
    return std::nullopt;
}

} // namespace sinew
