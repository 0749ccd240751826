#pragma once

#include "geometry/signals.h"

#include <algorithm>

namespace sinew {

/// `upper_envelope` over a whole clip of two frames or more, with `width` as a share of it. A loop's last value is its
/// first, and any other clip holds still past its ends.
[[nodiscard]] inline Signal clip_envelope(const Signal& signal, float width, bool loops) {
    const int last = static_cast<int>(signal.size()) - 1;
    Signal padded;
    for (int i = -last; i <= 2 * last; ++i) {
        padded.push_back(signal[loops ? (i + last) % last : std::clamp(i, 0, last)]);
    }
    padded = upper_envelope(padded, width * static_cast<float>(last));
    return {padded.begin() + last, padded.end() - last};
}

} // namespace sinew
