// Enough of a character's surface to tell how it stretches, and what lies inside it.
#pragma once

#include "body/hull.h"
#include "quality/stretch.h"
#include "quality/winding.h"

namespace sinew::quality {

/// The surface in one pose, which at first is its rest.
class Patches {
public:
    /// `body` must outlive it. Without a skin, every measure is 0.
    Patches(const Scene& scene, const Body& body);

    void pose(const Frame& frame);

    [[nodiscard]] float stretch() const { return gauge_(posed_.points); }

    /// Of the lower limbs' surface that is free at rest, the share that is inside the rest of the body.
    [[nodiscard]] float buried();

    /// The share of the chains' joints that lie outside the surface at rest, and not near it.
    [[nodiscard]] float stray_joints() const { return stray_joints_; }

private:
    /// One of some points that are evenly spread over the surface.
    struct Dot {
        Triangle triangle{};
        glm::vec3 shares{0.0F};
        float portion = 0; ///< Of its triangle's area.
    };

    /// Some dots of one limb that lie close together.
    struct Probes {
        Index limb = none; ///< A chain.
        std::vector<std::size_t> dots{};
    };

    void take_triangles(const Scene& scene, double share);
    void spread_dots(float whole);
    void pick_probes();
    [[nodiscard]] float count_strays() const;
    [[nodiscard]] glm::vec3 place_of(const Dot& dot) const;
    void fit_tree();
    [[nodiscard]] std::array<float, WindingTree::lanes> windings(const Probes& probes) const;

    const Body* body_;
    std::vector<glm::vec3> rest_;
    std::vector<Influences> influences_; ///< Of the body's joints.
    Soup posed_;
    StretchGauge gauge_;
    std::vector<Dot> dots_; ///< In the tree's order.
    std::vector<Probes> probes_;
    WindingTree tree_;
    float softness_ = 0; ///< The square of a disc's radius.
    float stray_joints_ = 0;
};

} // namespace sinew::quality
