#include "body/dress.h"

namespace sinew {

bool hangs_from_socket(const Scene& scene, Index node) {
    for (node = scene.nodes[node].parent; node != none; node = scene.nodes[node].parent) {
        if (scene.nodes[node].name.ends_with("Socket")) {
            return true;
        }
    }
    return false;
}

float skirted_radius(const Body& body, Index joint, Index end) {
    const Skeleton& skeleton = body.skeleton;
    float sum = 0;
    int count = 0;
    for (const Chain& chain : body.chains) {
        if (!hangs_from_leg(body, chain) || body.chain_of[chain.anchor] != body.chain_of[joint]) {
            continue;
        }
        for (const Index cloth : with_tip(chain)) {
            if (cloth != none && skeleton.at(cloth).y < skeleton.at(joint).y &&
                skeleton.at(cloth).y > skeleton.at(end).y) {
                sum += glm::length(across(skeleton.between(joint, cloth), unit(skeleton.between(joint, end))));
                ++count;
            }
        }
    }
    return std::max(skeleton[joint].radius, count > 0 ? sum / static_cast<float>(count) : 0.0F);
}

} // namespace sinew
