#include "rigging/parting/min_cut.h"

#include "geometry/adjacency.h"

#include <algorithm>

namespace sinew::rigging::parting {
namespace {

/// Arc 2i runs along bond i, and arc 2i + 1 back. A node with a positive excess is a source, and one with a negative
/// excess a sink.
class Flow {
public:
    Flow(std::span<const float> leanings, std::span<const Bond> bonds) : excess_(leanings.begin(), leanings.end()) {
        for (const Bond& bond : bonds) {
            tails_.insert(tails_.end(), {bond.a, bond.b});
            room_.insert(room_.end(), 2, bond.cost);
        }
        arcs_ = Groups(tails_, excess_.size());
    }

    /// Finds each node's distance from the sources. Returns whether a sink can still be reached.
    bool level() {
        levels_.assign(excess_.size(), no_index);
        tried_.assign(excess_.size(), 0);
        std::vector<std::uint32_t> queue;
        for (std::uint32_t node = 0; node < excess_.size(); ++node) {
            if (excess_[node] > 0) {
                levels_[node] = 0;
                queue.push_back(node);
            }
        }
        for (std::size_t i = 0; i < queue.size(); ++i) {
            for (const std::uint32_t arc : arcs_[queue[i]]) {
                if (room_[arc] > 0 && levels_[head(arc)] == no_index) {
                    levels_[head(arc)] = levels_[queue[i]] + 1;
                    queue.push_back(head(arc));
                }
            }
        }
        return std::ranges::any_of(queue, [this](std::uint32_t node) { return excess_[node] < 0; });
    }

    /// Sends what it can from `source` along rising levels.
    void drain(std::uint32_t source) {
        std::vector<std::uint32_t> path;
        while (excess_[source] > 0) {
            const std::uint32_t node = path.empty() ? source : head(path.back());
            if (excess_[node] < 0) {
                send(source, path, node);
                path.clear();
            } else if (tried_[node] < arcs_[node].size()) {
                const std::uint32_t arc = arcs_[node][tried_[node]];
                if (room_[arc] > 0 && levels_[head(arc)] == levels_[node] + 1) {
                    path.push_back(arc);
                } else {
                    ++tried_[node];
                }
            } else if (path.empty()) {
                return;
            } else {
                ++tried_[tails_[path.back()]];
                path.pop_back();
            }
        }
    }

    [[nodiscard]] bool is_reached(std::size_t node) const { return levels_[node] != no_index; }

private:
    [[nodiscard]] std::uint32_t head(std::uint32_t arc) const { return tails_[arc ^ 1U]; }

    void send(std::uint32_t source, std::span<const std::uint32_t> path, std::uint32_t sink) {
        double amount = std::min(excess_[source], -excess_[sink]);
        for (const std::uint32_t arc : path) {
            amount = std::min(amount, room_[arc]);
        }
        for (const std::uint32_t arc : path) {
            room_[arc] -= amount;
            room_[arc ^ 1U] += amount;
        }
        excess_[source] -= amount;
        excess_[sink] += amount;
    }

    std::vector<double> excess_;
    std::vector<double> room_;
    std::vector<std::uint32_t> tails_;
    Groups arcs_;
    std::vector<std::uint32_t> levels_;
    std::vector<std::uint32_t> tried_; ///< For each node, how many of its arcs lead nowhere.
};

} // namespace

std::vector<bool> min_cut(std::span<const float> leanings, std::span<const Bond> bonds) {
    Flow flow(leanings, bonds);
    while (flow.level()) {
        for (std::uint32_t node = 0; node < leanings.size(); ++node) {
            flow.drain(node);
        }
    }
    std::vector<bool> first(leanings.size());
    for (std::size_t node = 0; node < first.size(); ++node) {
        first[node] = flow.is_reached(node);
    }
    return first;
}

} // namespace sinew::rigging::parting
