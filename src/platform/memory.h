// Taking memory for large arrays. Fresh pages, one fault at a time, cost more than most of the work done in them.
#pragma once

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

template <typename Value>
[[nodiscard]] std::vector<Value> large_vector(std::size_t count) {
    std::vector<Value> values;
    reserve_to_fill(values, count);
    values.resize(count);
    return values;
}

} // namespace sinew
