#include "formats/file_finder.h"

#include "platform/unicode.h"
#include "platform/uri.h"

#include <sinew/files.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>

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

/// Whether Windows may take the name for a device such as CON, a drive or a stream.
bool may_name_device(std::string_view name) {
    const std::string stem = lower_case(name.substr(0, name.find_first_of(". ")));
    constexpr std::array<std::string_view, 6> devices{"aux", "con", "conin$", "conout$", "nul", "prn"};
    return name.find_first_of(std::string_view(":\0", 2)) != std::string_view::npos ||
           std::ranges::count(devices, stem) > 0 ||
           ((stem.starts_with("com") || stem.starts_with("lpt")) && stem.size() <= 5);
}

} // namespace

/// What a folder holds. Listing a large folder for each of its models would make a batch quadratic, so all finders
/// share such a listing for a while.
struct FileFinder::Listing {
    using Clock = std::chrono::steady_clock;

    explicit Listing(const fs::path& folder) {
        constexpr std::size_t large = 256; // Files.
        constexpr int lifetimes = 50;      // Of the time that listing took, which then is 2% of a batch's at most.
        const Clock::time_point start = Clock::now();
        std::error_code error;
        for (fs::directory_iterator item(folder.empty() ? "." : folder, error), end; !error && item != end;
             item.increment(error)) {
            const fs::path name = item->path().filename();
            exact.emplace(to_utf8(name), name);
            folded.emplace(lower_case(valid_utf8(to_utf8(name))), name);
        }
        is_shared = exact.size() >= large;
        expiry = start + lifetimes * (Clock::now() - start);
    }

    /// The entry that `part` names in `folder`, in any letter case.
    [[nodiscard]] std::optional<fs::path> entry(const fs::path& folder, const std::string& part) const {
        if (const auto found = exact.find(part); found != exact.end()) {
            return found->second;
        }
        if (std::error_code absent; is_shared && !may_name_device(part) && fs::exists(folder / to_path(part), absent)) {
            return to_path(part); // It is newer than the listing.
        }
        const auto found = folded.find(lower_case(valid_utf8(part)));
        return found != folded.end() ? std::optional(found->second) : std::nullopt;
    }

    static std::shared_ptr<const Listing> of(const fs::path& folder) {
        static std::mutex lock;
        static std::map<fs::path, std::shared_ptr<const Listing>> shared;
        std::unique_lock holding(lock);
        std::erase_if(shared, [now = Clock::now()](const auto& known) { return known.second->expiry < now; });
        if (const auto known = shared.empty() ? shared.end() : shared.find(real_path(folder)); known != shared.end()) {
            return known->second;
        }
        holding.unlock();
        auto listing = std::make_shared<const Listing>(folder);
        if (listing->is_shared) {
            holding.lock();
            shared[real_path(folder)] = listing;
        }
        return listing;
    }

    std::map<std::string, fs::path> exact;
    std::map<std::string, fs::path> folded; ///< By the name in lower case.
    bool is_shared = false;
    Clock::time_point expiry;
};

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

FileFinder::FileFinder(const fs::path& model) : folder_(model.parent_path()) {}

const FileFinder::Listing& FileFinder::listing(const fs::path& folder) {
    std::shared_ptr<const Listing>& known = listings_[folder];
    if (!known) {
        known = Listing::of(folder);
    }
    return *known;
}

std::optional<fs::path> FileFinder::follow(fs::path from, std::span<const std::string> parts) {
    for (const std::string& part : parts) {
        if (part == "..") {
            from /= "..";
            continue;
        }
        // Only what a folder lists is followed, so no spelling reaches a device.
        const std::optional<fs::path> entry = listing(from).entry(from, part);
        if (!entry) {
            return std::nullopt;
        }
        from /= *entry;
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
