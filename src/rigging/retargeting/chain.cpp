#include "chain.h"

namespace sinew::retargeting {
namespace {

/// How far the middle of each joint's bone lies along the line from `start`, through the joints, to `end`: 0 to 1.
std::vector<float> places_along(const Skeleton& skeleton, const Joints& joints, glm::vec3 start, const glm::vec3& end) {
    std::vector<float> places;
    float length = 0;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        length += glm::distance(start, skeleton.at(joints[i]));
        start = skeleton.at(joints[i]);
        places.push_back(length + glm::distance(start, i + 1 < joints.size() ? skeleton.at(joints[i + 1]) : end) / 2);
    }
    length += glm::distance(start, end);
    for (float& place : places) {
        place = length > 0 ? place / length : 1.0F;
    }
    return places;
}

} // namespace

Chain spine_of(const Figure& figure) {
    const Frame rest = rest_frame(figure);
    const glm::vec3 hips = middle(figure, rest, left_leg);
    const glm::vec3 shoulders = middle(figure, rest, left_arm);
    Chain spine{path(figure.skeleton, figure.anatomy.spine, figure.anatomy.chest), {}};
    spine.places = places_along(figure.skeleton, spine.joints, hips, shoulders);
    // A first joint that starts at the legs' own level moves the pelvis.
    if (!figure.anatomy.quadruped && spine.joints.size() > 1 &&
        figure.skeleton.at(spine.joints[0]).y < glm::mix(hips.y, shoulders.y, 0.04F)) {
        spine.places[0] = 0;
    }
    return spine;
}

Chain chain_between(const Skeleton& skeleton, Index first, Index last) {
    const Joints joints = path(skeleton, first != none ? first : last, last);
    return {joints, joints.empty() ? std::vector<float>()
                                   : places_along(skeleton, joints, skeleton.at(joints[0]), skeleton.at(last))};
}

Chain tail_of(const Figure& figure) {
    const Joints joints = main_chain(figure.skeleton, figure.anatomy.tail);
    return chain_between(figure.skeleton, joints.front(), joints.back());
}

} // namespace sinew::retargeting
