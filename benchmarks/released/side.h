// The work that both the released Sinew and today's can do. side.cpp is compiled against each, so nothing here may
// name a type of Sinew's.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace sinew::bench {

struct Job {
    std::function<void()> run;
    std::function<std::vector<float>()> result; ///< Numbers that both sides must agree on.
    int repeats = 1;                            ///< Of the work, in one run.
};

struct PackedSize {
    float seconds = 0;
    std::size_t bytes = 0;
};

/// Playing goes forward through the file's longest clip. A blend's other clip is the next longest, or the same one half
/// a loop later. Clips are packed to 1 mm.
struct Side {
    using Maker = Job (*)(const std::filesystem::path& file);

    Maker load;
    Maker load_bare; ///< Its result leaves out the normals, which each side makes in its own way.
    Maker skin_prepared;
    Maker skin_loaded;
    Maker play_exact;
    Maker play_packed;
    Maker blend_packed;
    Maker mix_packed;
    std::vector<PackedSize> (*pack)(const std::filesystem::path& file); ///< Each clip.
};

[[gnu::visibility("default")]] Side released_side();
Side current_side();

} // namespace sinew::bench
