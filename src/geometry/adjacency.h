// Grouping items that are known by their indices.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace sinew {

inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

/// A group's number for each item. Groups are numbered in the order of their first items.
struct Labels {
    std::vector<std::uint32_t> of;
    std::size_t count = 0;
};

class DisjointSets {
public:
    explicit DisjointSets(std::size_t items) : parents_(items) { std::iota(parents_.begin(), parents_.end(), 0U); }

    /// The first item of `item`'s set.
    std::uint32_t find(std::uint32_t item) {
        while (parents_[item] != item) {
            item = parents_[item] = parents_[parents_[item]];
        }
        return item;
    }

    void join(std::uint32_t a, std::uint32_t b) {
        if (parents_[a] == parents_[b]) {
            return;
        }
        a = find(a);
        b = find(b);
        parents_[a < b ? b : a] = a < b ? a : b;
    }

    [[nodiscard]] Labels labels() const {
        Labels labels{std::vector<std::uint32_t>(parents_.size())};
        for (std::uint32_t item = 0; item < parents_.size(); ++item) {
            const std::uint32_t parent = parents_[item]; // It comes no later.
            labels.of[item] = parent == item ? static_cast<std::uint32_t>(labels.count++) : labels.of[parent];
        }
        return labels;
    }

private:
    std::vector<std::uint32_t> parents_;
};

/// For each key, the positions at which it occurs in a list, in rising order.
class Groups {
public:
    Groups() = default;
    Groups(std::span<const std::uint32_t> keys, std::size_t key_count) : starts_(key_count + 2), members_(keys.size()) {
        for (const std::uint32_t key : keys) {
            ++starts_[key + 2];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t position = 0; position < keys.size(); ++position) {
            members_[starts_[keys[position] + 1]++] = position;
        }
    }

    [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t key) const {
        return {members_.data() + starts_[key], members_.data() + starts_[key + 1]};
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> members_;
};

} // namespace sinew
