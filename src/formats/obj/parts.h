// From a document's elements to indexed primitives.
#pragma once

#include "formats/obj/document.h"

#include <sinew/scene.h>

namespace sinew::obj {

/// Any other value is the number of a smoothing group.
inline constexpr std::uint32_t smoothing_off = 0;
inline constexpr std::uint32_t smoothing_unstated = absent;

/// Elements of one size and one smoothing group. The corners are the document's own.
struct Run {
    std::span<Corner> corners;
    std::uint32_t size;
    std::uint32_t smoothing;
};

/// The elements that become one primitive.
struct Part {
    Topology topology = Topology::triangles;
    Index mesh = none;
    Index material = none;
    std::vector<Run> runs{};
};

/// Numbers the distinct corners in the order in which they come. The table is indexed by position, so that a mesh's
/// own coherence keeps it in the cache.
class CornerTable {
public:
    /// `positions` is about how many distinct ones will come.
    explicit CornerTable(std::size_t positions);

    struct Entry {
        Corner corner;
        std::uint32_t next; ///< In the chain of its slot.
    };

    std::uint32_t number(const Corner& corner) {
        // Past this a corner is added again, so the hub of a huge faceted fan takes linear time.
        constexpr int longest_search = 64;
        std::uint32_t& head = heads_[corner.position & (heads_.size() - 1)];
        std::uint32_t entry = head;
        for (int step = 0; entry != absent && step < longest_search; ++step, entry = entries_[entry].next) {
            if (entries_[entry].corner == corner) {
                return entry;
            }
        }
        entries_.push_back({corner, head});
        return head = static_cast<std::uint32_t>(entries_.size() - 1);
    }

    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

private:
    std::vector<std::uint32_t> heads_;
    std::vector<Entry> entries_;
};

/// Adds a normal to `attributes` for each face corner that has none, by its smoothing group or else by the crease
/// angle. It works on the whole file, so no seam shows between groups or materials.
void complete_normals(Attributes& attributes, std::span<const Part> parts);

/// The primitive has each attribute that any of its corners has, but normals only where all do.
[[nodiscard]] Primitive make_primitive(const Attributes& attributes, const Part& part);

} // namespace sinew::obj
