// Filters over one value a frame. Widths are in frames.
#pragma once

#include <glm/vec4.hpp>

#include <span>
#include <vector>

namespace sinew {

using Signal = std::vector<float>;

/// What one frame asks of `fit_signal`.
struct Wish {
    float value = 0;
    float weight = 1;
    float step = 0;      ///< The change since the frame before.
    float stiffness = 0; ///< The step weighs the square of this, so it prevails over about as many frames.
};

/// The signal that comes nearest to every value and step, by least squares. Some weight must be positive.
[[nodiscard]] Signal fit_signal(std::span<const Wish> wishes);

/// A Gaussian blur. The signal is mirrored through its end points, which keeps them, and any straight line.
[[nodiscard]] Signal blurred(const Signal& signal, float deviation);
[[nodiscard]] std::vector<glm::vec4> blurred(std::vector<glm::vec4> signal, float deviation);

/// A smooth signal that is nowhere below `signal`.
[[nodiscard]] Signal upper_envelope(const Signal& signal, float deviation);

/// The value that `share` of the others are below, or 0 where there is none.
[[nodiscard]] float quantile(Signal values, float share);

} // namespace sinew
