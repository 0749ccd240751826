#include "body/reading.h"

#include <sinew/character.h>

namespace sinew {

const Body& Character::body() const {
    return cached(+[](const Character& character) { return read_body(character.scene()); });
}

} // namespace sinew
