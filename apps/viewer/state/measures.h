// What the viewer has to know about a scene before it shows it. The job that makes the scene works it out.
#pragma once

#include "joint_tree.h"

#include <sinew/anatomy.h>

#include <memory>

namespace sinew::viewer {

struct Measures {
    JointTree tree{};
    std::vector<JointChain> chains{};
    std::vector<glm::vec3> bends{}; ///< See `test_bends`.
    Bounds default_bounds{};
    Bounds first_clip_bounds{}; ///< Only of a scene that is being opened.
};

[[nodiscard]] std::shared_ptr<const Measures> measure(const Scene& scene, bool opening = false);

} // namespace sinew::viewer
