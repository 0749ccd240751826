// An arm or a leg as parting sees it: the joints that it moves, and places along its bones.
#pragma once

#include "rigging/parting/welded_skin.h"

namespace sinew::rigging::parting {

/// The place on a limb's bones that is nearest to a point.
struct Station {
    glm::vec3 centre{0.0F};
    float along = 0; ///< From the shoulder or the hip.
    float distance = std::numeric_limits<float>::infinity();
    std::size_t bone = 0;
};

class LimbAxis {
public:
    /// `chain` has a `Limb`. Places are in `space`, and weights are of the skin of `scene`.
    LimbAxis(const Scene& scene, const Body& body, const Chain& chain, const weights::UnitSpace& space = {});

    /// Of some weights, how much is on the limb, on any other leg, and on a base.
    [[nodiscard]] float own_share(const VertexWeights& weights) const { return share(weights, Owner::self); }
    [[nodiscard]] float leg_share(const VertexWeights& weights) const { return share(weights, Owner::leg); }
    [[nodiscard]] float base_share(const VertexWeights& weights) const { return share(weights, Owner::base); }
    [[nodiscard]] bool owns(std::uint16_t joint) const { return owners_[joint] == Owner::self; }

    [[nodiscard]] Station station(const glm::vec3& point) const;

    /// Takes the radius of each bone from the limb's skin. Returns false where it has none.
    bool measure(const WeldedSkin& skin);
    [[nodiscard]] float radius(const Station& station) const { return radii_[station.bone]; }
    [[nodiscard]] float radius_at(const glm::vec3& point) const { return radius(station(point)); }

    /// How far along it the limb is still part of the body, if its border begins at `first`.
    [[nodiscard]] float root_end(float first) const;
    /// How far beyond that a border must reach to be more than the root's.
    [[nodiscard]] float shortest_slit() const;

    [[nodiscard]] bool is_leg() const { return leg_; }
    [[nodiscard]] float knee() const { return knee_; }
    [[nodiscard]] float ankle() const { return ankle_; }

private:
    enum class Owner : std::uint8_t { body, self, leg, base };

    [[nodiscard]] float share(const VertexWeights& weights, Owner owner) const;

    std::vector<Owner> owners_; ///< For each joint of the skin.
    std::vector<weights::Segment> bones_;
    std::vector<float> starts_; ///< Of each bone, along the limb.
    std::vector<float> radii_;
    float knee_ = 0;
    float ankle_ = 0;
    bool leg_;
    bool upright_;
};

} // namespace sinew::rigging::parting
