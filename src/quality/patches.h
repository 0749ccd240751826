// Enough of a character's surface to tell how it stretches, and what lies inside it.
#pragma once

#include "body/hull.h"
#include "geometry/soup.h"

namespace sinew::quality {

class Patches {
public:
    /// `body` must outlive it. Without a skin, every measure is 0.
    Patches(const Scene& scene, const Body& body);

    [[nodiscard]] Soup posed(const Frame& frame) const;

    /// The mean growth of each triangle's most stretched edge. Triangles count by their posed area, so a tear weighs
    /// much.
    [[nodiscard]] float stretch(const Soup& posed) const;

    /// Of the lower limbs' surface that is free at rest, the share that is inside the rest of the body.
    [[nodiscard]] float buried(const Soup& posed) const;

    /// The share of the chains' joints that lie outside the surface, and not near it.
    [[nodiscard]] float stray_joints() const;

private:
    /// One of some points that are evenly spread over the surface.
    struct Dot {
        std::size_t triangle = 0;
        glm::vec3 shares{0.0F};
        float portion = 0; ///< Of its triangle's area.
        Index limb = none; ///< The chain of the arm or leg that it lies on.
        bool probes = false;
    };

    static constexpr std::size_t lanes = 8;

    /// The discs of so many dots of one limb, laid out for the compiler to treat at once. A spare one has no area.
    struct Discs {
        std::array<std::array<float, lanes>, 3> centres{};
        std::array<std::array<float, lanes>, 3> areas{};
        Index limb = none;
    };

    [[nodiscard]] static glm::vec3 place_of(const Dot& dot, const Soup& posed);
    void spread_dots();
    void pick_probes();
    [[nodiscard]] std::vector<Discs> discs(const Soup& posed) const;

    /// The generalised winding number (Jacobson et al. 2013) of all but one limb, without its sign.
    [[nodiscard]] float winding(std::span<const Discs> discs, const glm::vec3& point, Index without) const;

    const Body* body_;
    Hull corners_; ///< Three a triangle.
    Soup rest_;
    std::vector<Dot> dots_;
    float softness_ = 0; ///< The square of a disc's radius.
};

} // namespace sinew::quality
