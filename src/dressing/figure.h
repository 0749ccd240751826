// A character's body, and points that stand for its skin.
#pragma once

#include "body/flesh.h"
#include "body/reading.h"

namespace sinew::dressing {

using Points = std::vector<glm::vec3>;

/// All in the body's pose and space.
struct Figure {
    Body body;
    std::vector<Affine> model; ///< Of each node.
    Hull skin;                 ///< Evenly spread. Empty for a bare skeleton.

    explicit Figure(const Scene& scene) : body(read_body(scene)) {
        constexpr double samples = 30000; // Leaves several hundred on a hand.
        if (!body.chains.empty()) {
            model = rest_model(scene, body);
            skin = sample_surface(scene, body, model, samples);
        }
    }

    /// The points whose strongest joint satisfies `wanted`.
    template <typename Wanted>
    [[nodiscard]] Points skin_of(const Wanted& wanted) const {
        Points points;
        for (const HullPoint& point : skin) {
            if (body.chain_of[point.joints[0]] != none && wanted(point.joints[0])) {
                points.push_back(point.position);
            }
        }
        return points;
    }

    [[nodiscard]] ChainKind kind_of(Index joint) const { return body.chains[body.chain_of[joint]].kind; }
};

struct Ball {
    glm::vec3 centre{0.0F};
    float radius = 0;
};

/// The ball that fills the top of the head, with its centre at about the height of the brows.
[[nodiscard]] Ball skull_of(const Figure& figure, const Chain& head);

} // namespace sinew::dressing
