// Which models in a folder name a buffer, a material library or a texture. They are searched as text, which is far
// quicker than loading them, and also serves for those that no reader takes.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>

namespace sinew {

/// Each folder is searched once for each kind of file. Threads may share it.
class Neighbours {
public:
    /// The real paths of the models and material libraries beside `file` that have its name in them.
    [[nodiscard]] std::set<std::filesystem::path> naming(const std::filesystem::path& file);

private:
    /// By the name without its extension, in lower case.
    using Mentions = std::map<std::string, std::set<std::filesystem::path>>;

    std::mutex lock_;
    std::map<std::pair<std::filesystem::path, std::size_t>, Mentions> searched_; ///< By folder and kind.
};

} // namespace sinew
