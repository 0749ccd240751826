// Which chain of the character follows which of the motion.
#pragma once

#include "body/reading.h"

#include <sinew/retarget.h>

namespace sinew::retargeting {

/// The body of one of the two scenes, with what `side` of the map says about it. Throws where it has none.
[[nodiscard]] Body read_mapped(const Scene& scene, const Clip* clip, const JointMap& map, std::string JointMatch::*side,
                               std::span<const Affine> model = {});

/// The character as `map` has it, or nothing for an empty one. Throws where it has no skeleton.
[[nodiscard]] std::optional<Character> mapped(const Character& character, const JointMap& map);

/// The motion's body, measured in the pose that is most like the character's, and in leg lengths that mean the same.
[[nodiscard]] Body read_performer(const Scene& motion, const Clip& clip, const JointMap& map, const Body& character);

struct Match {
    /// For each of the target's chains, the source's that it follows, or `none`. The backbone is matched as a whole.
    std::vector<Index> partners{};
    /// Further joints, the source's first, that turn alike.
    std::vector<std::pair<Index, Index>> pairs{};
    /// Whether both are people, whose limbs mean the same in any rest pose.
    bool bipeds = false;
};

/// Throws `failed` where the two bodies are too unlike for the motion to mean anything.
[[nodiscard]] Match match_chains(const Body& source, const Body& target);

void add_pairs(Match& match, const Scene& motion, const Body& source, const Scene& character, const Body& target,
               const JointMap& map);

/// Names the target's chains that have no partner of their own, and those of the source that `clip` moves in vain.
void warn_of_unmatched(const Match& match, const Body& source, const Body& target, const Clip& clip,
                       Warnings& warnings);

/// Names the first few of the source's `joints`, if there are any.
void warn_of_unfollowed(const Scene& motion, const Body& source, const Joints& joints, Warnings& warnings);

} // namespace sinew::retargeting
