#pragma once

#include <cstdint>
#include <span>

namespace sinew::perception {

/// The half floats of weights.bin, which training/train.py makes.
[[nodiscard]] std::span<const std::uint16_t> stored_weights();

} // namespace sinew::perception
