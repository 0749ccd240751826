#include <sinew/clips.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sinew {

float start_time(const Clip& clip) {
    float first = clip.tracks.empty() ? 0.0F : std::numeric_limits<float>::max();
    for (const Track& track : clip.tracks) {
        first = std::min(first, track.times.front());
    }
    return first;
}

void shift_keys(Clip& clip, float seconds) {
    for (Track& track : clip.tracks) {
        float earliest = 0; // Rounding must not join two keys that make a jump.
        for (float& time : track.times) {
            time = std::max(time + seconds, earliest);
            earliest = std::nextafter(time, std::numeric_limits<float>::max());
        }
    }
    for (ClipEvent& event : clip.events) {
        event.time = std::max(event.time + seconds, 0.0F);
    }
}

} // namespace sinew
