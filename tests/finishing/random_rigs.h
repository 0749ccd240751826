// Seeded characters with the oddities of real files.
#pragma once

#include "characters.h"

namespace sinew::test {

struct RandomRig {
    Scene scene;
    std::string oddities; ///< In words, for a failure's message.
};

/// A person or an animal with the clip "walk", keyed on whole frames at 30 a second, and the clip "blink", which keys
/// only a morph target. Each mesh has a name of its own, and each vertex follows one joint. "SocketTip" is empty,
/// the skinned mesh "Mask" hangs from a hidden node, and "walk" has a channel that shows it at its end.
[[nodiscard]] RandomRig random_rig(std::uint64_t seed);

/// The scene after it has been saved as glTF and loaded, which loses what only memory holds.
[[nodiscard]] Scene through_file(const Scene& scene);

} // namespace sinew::test
