// Noticing that a model has been saved again.
#pragma once

#include <filesystem>
#include <vector>

namespace sinew::viewer {

/// Watches a file, and the .mtl and .bin of the same name beside it.
class FileWatch {
public:
    FileWatch() = default;
    explicit FileWatch(std::filesystem::path path);

    /// True once for each change, when the files have stayed the same between two calls, so their writer is done.
    [[nodiscard]] bool changed();

private:
    using Stamps = std::vector<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
    [[nodiscard]] Stamps read_stamps() const;

    std::filesystem::path path_;
    Stamps known_;
    Stamps latest_;
};

} // namespace sinew::viewer
