// How much of the picture each frame draws.
#pragma once

#include <sinew/render.h>

namespace sinew::viewer {

enum class Drawing { again, draft, full };

/// A slow device draws drafts while the picture changes, and the full picture once it has come to rest. A picture that
/// has not changed is only shown again.
class Pacing {
public:
    /// `restless` holds while the picture is likely to change again soon. `now` is in seconds.
    [[nodiscard]] Drawing choose(const Pose& pose, const Shot& shot, double now, bool restless, bool drafts);

    /// After the frame that was chosen, which took so many seconds.
    void drew(Drawing drawing, double seconds);

    /// The next frame cannot be the last one again.
    void forget() { known_ = false; }

    /// Whether a draft is showing.
    [[nodiscard]] bool coarse() const { return coarse_; }

private:
    Pose pose_;
    Shot shot_;
    double changed_ = 0;
    int slow_frames_ = 0; ///< Full ones, in a row.
    bool known_ = false;
    bool coarse_ = false;
};

} // namespace sinew::viewer
