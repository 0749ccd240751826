// Writing a looping GIF.
#pragma once

#include "render/colour_table.h"

#include <sinew/files.h>

#include <glm/vec2.hpp>

#include <memory>

struct GifFileType;

namespace sinew::drawing {

inline constexpr int most_frames = 15000; ///< Of any film: ten minutes at the default rate.

/// When each frame of a loop of `seconds` starts, in hundredths of a second, and last when the loop ends. GIF counts
/// in that unit, and players slow down a frame of under two. Throws `limit` where there are too many frames.
[[nodiscard]] std::vector<int> gif_schedule(float seconds, float frames_per_second);

class GifWriter {
public:
    /// `samples` are some of the frames, from which the colours are picked. Unless the loop is `transparent`, each
    /// frame holds only what changed.
    GifWriter(OutputFile& file, std::span<const Picture> samples, bool transparent);

    /// `delay` is in hundredths of a second.
    void add(const Picture& frame, int delay);
    void finish();

private:
    struct Closer {
        void operator()(GifFileType* gif) const;
    };

    struct Patch {
        glm::ivec2 first;
        glm::ivec2 last;
    };

    /// Sets `indices_`, which are clear where a pixel is already shown, and returns a box of at least one pixel around
    /// the rest.
    [[nodiscard]] Patch find_changes(const Picture& frame);

    /// Throws unless giflib succeeded, and passes on what it wrote.
    void check(int status);

    OutputFile* file_;
    bool transparent_;
    ColourTable table_;
    std::vector<std::uint8_t> shown_;
    std::vector<std::uint8_t> indices_;
    std::vector<std::uint8_t> last_rgba_;
    std::vector<std::uint8_t> pending_; ///< What giflib has written. An exception may not cross it.
    std::unique_ptr<GifFileType, Closer> gif_;
};

} // namespace sinew::drawing
