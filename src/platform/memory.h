// Taking memory for large arrays. Fresh pages, one fault at a time, cost more than most of the work done in them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace sinew {

/// Tells the system that all of these bytes are about to be written, so that it maps them at once and in huge pages.
void prefault(void* start, std::size_t bytes);

/// Makes room for `count` values, all of which will be written.
template <typename Value>
void reserve_to_fill(std::vector<Value>& values, std::size_t count) {
    constexpr std::size_t least_bytes = 1U << 15U; // Less does not repay a call to the system.
    if (count > values.capacity()) {
        values.reserve(count);
        if (count * sizeof(Value) >= least_bytes) {
            prefault(values.data(), count * sizeof(Value));
        }
    }
}

/// `std::vector<Value>(count, value)`, sooner.
template <typename Value>
[[nodiscard]] std::vector<Value> large_vector(std::size_t count, const Value& value) {
    std::vector<Value> values;
    reserve_to_fill(values, count);
    values.assign(count, value);
    return values;
}

/// `resize` to no fewer. Copying clears vectors of floats several times as fast as that does.
template <typename Value>
void grow(std::vector<Value>& values, std::size_t count) {
    static const std::array<Value, 4096 / sizeof(Value)> zeros{};
    while (!std::is_arithmetic_v<Value> && values.size() < count) {
        values.insert(values.end(), zeros.data(), zeros.data() + std::min(zeros.size(), count - values.size()));
    }
    values.resize(count);
}

template <typename Value>
[[nodiscard]] std::vector<Value> large_vector(std::size_t count) {
    std::vector<Value> values;
    reserve_to_fill(values, count);
    grow(values, count);
    return values;
}

} // namespace sinew
