#include "measures.h"

#include "posing.h"

#include <sinew/render.h>

namespace sinew::viewer {

std::shared_ptr<const Measures> measure(const Scene& scene, bool opening) {
    Measures measures{.tree = joint_tree(scene), .default_bounds = bounds(scene, default_pose(scene))};
    try {
        measures.chains = anatomy(scene);
    } catch (const Error&) { // Too many joints for one body.
    }
    measures.bends = test_bends(scene, measures.chains);
    measures.first_clip_bounds =
        opening && !scene.clips.empty() ? bounds(scene, scene.clips[0]) : measures.default_bounds;
    return std::make_shared<const Measures>(std::move(measures));
}

} // namespace sinew::viewer
