// Whether a character has the performer's own shape, as a new rig, a level of detail or a new export of it has.
#pragma once

#include "body/hull.h"

#include <optional>

namespace sinew::retargeting {

struct SharedWeight {
    Index joint = none; ///< The performer's.
    float weight = 0;
    bool stray = false; ///< It moves another part of the body than the character's point belongs to.
};

/// A point of the character's surface, and the performer's skin that lies there.
struct SharedPoint {
    HullPoint own{};
    std::vector<SharedWeight> theirs{}; ///< A joint may repeat.
};

struct Likeness {
    Frame pose{};               ///< In which the performer has the character's shape, on its stage.
    Transform onto{};           ///< From the character's space to there. It scales evenly.
    glm::quat askew = unturned; ///< The turn of the performer on its stage that is no part of its clips.
    std::vector<SharedPoint> points{};
};

/// Nothing unless the skin of each of the character's joints lies on the performer's surface. With `mirror`, that is
/// the surface's mirror image.
[[nodiscard]] std::optional<Likeness> find_likeness(const Scene& motion, const Body& source, const Scene& character,
                                                    const Body& target, bool mirror);

} // namespace sinew::retargeting
