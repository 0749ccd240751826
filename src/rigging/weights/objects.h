// A scene's meshes as the solver takes them: one soup, with what names and materials say about its parts.
#pragma once

#include "geometry/soup.h"

#include <sinew/bind.h>

namespace sinew::rigging::weights {

/// A `prop` is a hard thing whose pieces belong together, as a sword's do. Each plate of armour is `hard` on its own.
enum class Stuff : std::uint8_t { unknown, soft, hard, prop };

struct Objects {
    /// A primitive's run of the soup's vertices.
    struct Run {
        std::size_t end = 0;
        Index mesh = none;
        Stuff stuff = Stuff::unknown;
    };

    Soup soup;
    std::vector<Run> runs;
};

/// Throws `limit`, and `bad_input` for a vertex at no finite place. Leaves out the vertices that are `fixed` to a
/// joint, if that is given.
void add_to_soup(Soup& soup, const Primitive& primitive, const glm::mat4& placement, std::span<const Index> fixed = {});

/// For each vertex of an assembled scene, the joint of its skin that an attachment names, or else its mesh's carrier.
/// Throws `bad_argument`. `source` has the objects' names as the user knows them.
[[nodiscard]] std::vector<Index> fixed_joints(const Scene& scene, const Scene& source, std::span<const Index> carriers,
                                              std::span<const Attachment> attachments);

/// The vertices of an assembled scene that are not `fixed`.
[[nodiscard]] Objects gather_objects(const Scene& scene, std::span<const Index> fixed);

} // namespace sinew::rigging::weights
