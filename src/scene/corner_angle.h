// The weight of a face in the normal of one of its corners.
#pragma once

#include <cmath>

namespace sinew {

/// The angle from 0 to pi that has this cotangent, which may be infinite. It is within 3e-6 and never 0. It has no
/// branch, so it vectorises. The series is from Abramowitz and Stegun, 4.4.49.
[[nodiscard]] inline float angle_of_cotangent(float cotangent) {
    const float x = 1 - 2 / (std::abs(cotangent) + 1); // The tangent of the angle's distance from 45 degrees.
    const float xx = x * x;
    const float high = ((0.0028662257F * xx - 0.0161657367F) * xx + 0.0429096138F) * xx - 0.0752896400F;
    const float series = (((high * xx + 0.1065626393F) * xx - 0.1420889944F) * xx + 0.1999355085F) * xx - 0.3333314528F;
    return 1.5707963F - std::copysign(0.785397F + x * (1 + xx * series), cotangent);
}

} // namespace sinew
