#include "file_watch.h"

#include <utility>

namespace sinew::viewer {

FileWatch::FileWatch(std::filesystem::path path) : path_(std::move(path)), known_(read_stamps()), latest_(known_) {}

FileWatch::Stamps FileWatch::read_stamps() const {
    Stamps stamps;
    std::error_code missing;
    if (std::filesystem::exists(path_, missing)) {
        for (const std::filesystem::path& extension : {path_.extension(), {".mtl"}, {".bin"}}) {
            const std::filesystem::path file = std::filesystem::path(path_).replace_extension(extension);
            stamps.emplace_back(std::filesystem::last_write_time(file, missing),
                                std::filesystem::file_size(file, missing));
        }
    }
    return stamps;
}

bool FileWatch::changed() {
    const Stamps before = std::exchange(latest_, read_stamps());
    if (latest_.empty() || latest_ != before || latest_ == known_) {
        return false;
    }
    known_ = latest_;
    return true;
}

} // namespace sinew::viewer
