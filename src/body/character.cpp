#include "body/hull.h"
#include "body/reading.h"

namespace sinew {

Character::Character(const Scene& scene, const Body& body) : scene_(&scene) {
    cache_[typeid(Body)] = body;
}

const Body& Character::body() const {
    return cached(+[](const Character& character) { return read_body(character.scene()); });
}

const std::vector<Hull>& joint_hulls(const Character& character) {
    return character.cached(+[](const Character& each) { return joint_hulls(each.scene(), each.body()); });
}

} // namespace sinew
