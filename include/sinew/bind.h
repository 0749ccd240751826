// Automatic skin weights for any mesh: open, in pieces, or a soup of triangles. docs/weights.md gives the method.
//
// Each function here gives every vertex of every mesh weights that sum to 1, for one skin, which replaces any that the
// scene had. Nothing moves: a mesh under a node's transform has that transform applied to its vertices, one that
// several nodes share is copied, and one that was skinned is bound in its bind pose. The same input gives the same
// result on any number of threads. Where a function throws, as it does when it is cancelled, `scene` is as it was.
#pragma once

#include <sinew/scene.h>

#include <cstddef>
#include <vector>

namespace sinew {

enum class BindMethod {
    heat,     ///< Nearness through the body, smoothed over the surface. Clothes follow what lies beneath them.
    distance, ///< Nearness in a straight line: the textbook method, in which a hand pulls the thigh beside it.
};

/// Fixes an object to one joint.
struct Attachment {
    std::string piece{}; ///< The name of a node that has a mesh, of a mesh, or of a material.
    std::string joint{};
};

struct BindOptions {
    BindMethod method = BindMethod::heat;
    int influences = 4; ///< The most joints that move one vertex: 1 to 4.
    Progress progress{};
    /// Where several name one object, the last counts. An unknown piece or joint throws `bad_argument`.
    std::vector<Attachment> attach{};
};

/// A small separate part of a mesh, such as an eye or a buckle, that moves as one.
struct RigidPiece {
    Index joint = none;     ///< The node that moves it most.
    glm::vec3 centre{0.0F}; ///< Of its box, in the bind pose.
    std::size_t triangles = 0;
};

/// What a rigger would ask about the result. Joints are nodes of the bound scene.
struct BindReport {
    std::vector<Index> idle_joints{};    ///< They move no vertex.
    std::vector<Index> outside_joints{}; ///< They lie outside the mesh.
    std::vector<RigidPiece> rigid_pieces{};
    Warnings warnings{}; ///< What was left out or guessed. The lists above are not repeated here.
};

/// Adds the nodes, skin and clips of `skeleton`, but not its meshes, to `scene`, and binds to them.
///
/// The skeleton is taken in its bind pose where it has a skin, and in its default pose otherwise. With skins, their
/// joints deform, and the joints' other children only mark where bones end. Without skins or meshes, every node
/// deforms. The skeleton's nodes come first in the result, and the new skin is `scene.skins[0]`. A skeleton that
/// `scene` had is removed, with its tracks.
///
/// Throws `bad_argument` where there is no mesh or no joint, and `failed` where the skeleton is far from the mesh or
/// at another scale.
BindReport bind(Scene& scene, const Scene& skeleton, const BindOptions& options = {});

/// Binds a scene anew to the joints that it has, keeping its default pose. A prop that hangs from a joint goes on
/// following that joint. Throws `bad_argument` where the scene has no skin.
BindReport bind(Scene& scene, const BindOptions& options = {});

/// Fits a garment to a skinned `body`, whose skeleton and clips are added to `scene` as by `bind`. Weights are copied
/// where the garment lies on the body in its bind pose, and filled in smoothly elsewhere. `method` has no effect.
BindReport transfer_weights(Scene& scene, const Scene& body, const BindOptions& options = {});

} // namespace sinew
