// The work that both the released Sinew and today's can do. side.cpp is compiled against each, so nothing here may
// name a type of Sinew's.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

namespace sinew::bench {

struct Job {
    std::function<void()> run;
    std::function<std::vector<float>()> result; ///< Numbers that both sides must agree on.
};

/// Playing means 100 poses, forward through the file's longest clip. A blend's other clip is the next longest, or the
/// same one half a loop later.
inline constexpr int poses_a_run = 100;

inline constexpr int frame_side = 480;

/// Square frames of red, green, blue and alpha.
using Frames = std::vector<std::vector<std::uint8_t>>;

struct Side {
    using Maker = Job (*)(const std::filesystem::path& file);

    Maker load;
    Maker sample;
    Maker sample_packed; ///< To 1 mm. The release has only its exact clip.
    Maker blend;
    Maker mix; ///< The release has only `blend`.
    Maker skin;
    Job (*draw)(const std::filesystem::path& file, const std::filesystem::path& picture);
    Job (*encode)(const Frames& frames, const std::filesystem::path& gif);
    Maker rig;
    Job (*retarget)(const std::filesystem::path& motion, const std::filesystem::path& character);
    Maker view; ///< A draft. The release has only its full picture.
};

[[gnu::visibility("default")]] Side released_side();
Side current_side();

} // namespace sinew::bench
