// From polygons whose corners index separate lists, as in OBJ and PLY, to indexed primitives.
#pragma once

#include <sinew/scene.h>

namespace sinew::indexing {

inline constexpr std::uint32_t absent = ~0U;
inline constexpr glm::vec4 no_colour(-1.0F);

/// Positions in `Attributes`, from 0. The last two may be `absent`.
struct Corner {
    std::uint32_t position;
    std::uint32_t texcoord;
    std::uint32_t normal;

    bool operator==(const Corner&) const = default;
};

struct Attributes {
    std::vector<glm::vec3> positions; ///< Finite where an element uses them.
    std::vector<glm::vec4> colours;   ///< sRGB, or `no_colour`. Empty, or one for each position.
    std::vector<glm::vec2> texcoords; ///< Finite, with the origin at the bottom left.
    std::vector<glm::vec3> normals;   ///< Of unit length where a corner uses them.
};

/// With the origin at the top left.
[[nodiscard]] inline glm::vec2 texcoord_of(const Attributes& attributes, const Corner& corner) {
    const glm::vec2 uv = corner.texcoord == absent ? glm::vec2(0.0F) : attributes.texcoords[corner.texcoord];
    return {uv.x, 1 - uv.y};
}

/// One more than the largest index of each kind, or 0 where all are absent.
[[nodiscard]] Corner needed_attributes(std::span<const Corner> corners);

/// Any other value is the number of a smoothing group.
inline constexpr std::uint32_t smoothing_off = 0;
inline constexpr std::uint32_t smoothing_unstated = absent;

/// Elements of one size and one smoothing group.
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
        entries_.emplace_back() = {corner, head};
        return head = static_cast<std::uint32_t>(entries_.size() - 1);
    }

    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

private:
    std::vector<std::uint32_t> heads_;
    std::vector<Entry> entries_;
};

/// Adds a normal to `attributes` for each face corner that needs one, by its smoothing group or else by the crease
/// angle. It works on the whole file, so no seam shows between groups or materials.
void complete_normals(Attributes& attributes, std::span<const Part> parts);

/// One for each part, on all cores. It has each attribute that any of its corners has, but normals only where all do.
[[nodiscard]] std::vector<Primitive> make_primitives(const Attributes& attributes, std::span<const Part> parts);

} // namespace sinew::indexing
