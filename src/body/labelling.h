// Sorting a skeleton's joints into chains, by shape first and helped by names and flesh. A new kind of chain is told
// from the others here: a pair of them in labelling.cpp, and one on the midline in axis.cpp.
#pragma once

#include "body/body.h"

#include <functional>
#include <span>

namespace sinew {

/// Hangs each named foot and hand from its limb, wherever its file parents it.
void hang_named_limbs(Skeleton& skeleton);

/// Fills the chains of a body that has its skeleton and its root, and stands it upright to face +Z. Returns that turn.
/// Where a large pair of a body with flesh has no telling name, it first calls `look_at_skin` with its guess at that
/// turn, which may set what each joint is `seen` as.
glm::quat find_chains(Body& body, const std::function<void(const glm::quat&)>& look_at_skin);

/// A chain along `path`, whose last joint is its tip if that is an end.
[[nodiscard]] Chain chain_along(Skeleton& skeleton, ChainKind kind, BodySide side, Joints path);

/// What the limbs of an upright skeleton say about the rest.
struct Girdles {
    Index pelvis = none;  ///< The fork of the hindmost legs.
    Index withers = none; ///< The fork of the foremost limbs.
    glm::vec3 hips{0.0F};
    glm::vec3 shoulders{0.0F};
    bool upright = false;
    Joints forks{}; ///< Of all limbs.
};

/// The trunk, then such neck, head and tail as there are, among the joints that are not `lateral`.
[[nodiscard]] std::vector<Chain> find_axis(Skeleton& skeleton, Index root, const Girdles& girdles,
                                           const std::vector<bool>& lateral);

/// Adds a jaw, ears, fins and loose chains for the branches that are in no chain, and marks face and twist joints.
void label_the_rest(Body& body);

/// The chains of a skeleton that stands upright and has Sinew's own names throughout. Returns whether it has.
bool read_own_names(Body& body);

/// A part of the body as a joint map names it.
struct Role {
    std::string name;
    Index joint = none;
};

/// Every role, with the joint of a complete body that has it. A four-legged body's front legs are its arms.
[[nodiscard]] std::vector<Role> roles(const Body& body);

/// Gives each role its joint, or takes it away, and completes the body again. Returns whether anything changed.
bool assign_roles(Body& body, std::span<const Role> wanted);

} // namespace sinew
