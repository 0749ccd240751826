#include "rigging/weights/binding.h"

#include "body/reading.h"
#include "platform/fail.h"
#include "rigging/weights/assembly.h"
#include "rigging/weights/solve.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

namespace sinew::rigging::weights {
namespace {

/// The skinned surface of `scene` in its bind pose, and its weights for the joints of `body`.
std::pair<Soup, Field> gather_skinned(const Scene& scene, const Body& body) {
    const std::vector<glm::mat4> placements = mesh_placements(scene);
    Soup soup;
    Field field;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.skin == none) {
            continue;
        }
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            add_to_soup(soup, primitive, placements[index]);
            for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
                for (JointWeight& entry : field.emplace_back(vertex_weights(primitive, vertex))) {
                    entry.joint = static_cast<std::uint16_t>(
                        body.skeleton.joint_of_node[scene.skins[node.skin].joints[entry.joint]]);
                }
            }
        }
    }
    if (soup.points.empty()) {
        fail(ErrorKind::bad_argument, "the body has no skinned surface to take weights from");
    }
    return {std::move(soup), std::move(field)};
}

/// One call's way from two scenes to the solver, and from its weights to the new scene.
class Binding {
public:
    Binding(const Scene& scene, const Scene& rig, Body body, const std::vector<bool>& still, const BindOptions& options)
        : options_(options), task_{.body = std::move(body)}, assembly_(assemble(scene, rig)),
          fixed_(fixed_joints(assembly_.scene, scene, assembly_.carriers, options.attach)) {
        if (options.influences < 1 || options.influences > 4) {
            fail(ErrorKind::bad_argument, "binding gives a vertex 1 to 4 influences, not {}", options.influences);
        }
        report(options.progress, "binding", 0);
        const std::vector<Index> slot_of_node = positions_among(joint_nodes(rig), rig.nodes.size());
        const glm::dmat4 to_scene = glm::inverse(glm::dmat4(to_matrix(task_.body.from_scene)));
        for (Joint& joint : task_.body.skeleton.joints) {
            joint.position = to_scene * glm::dvec4(joint.position, 1);
            slots_.push_back(joint.node == none ? none : slot_of_node[joint.node]);
            task_.deforms.push_back(slots_.back() != none);
            task_.adopted.push_back(joint.node != none && joint.parent != none &&
                                    rig.nodes[joint.node].parent != task_.body.skeleton[joint.parent].node);
        }
        if (&scene == &rig) {
            keep_base(scene, slot_of_node);
        }
        hold_still(still);
    }

    /// Calls `solver(task)` for the vertices that are not fixed to a joint, if there are any.
    template <typename Solver>
    BindReport run(Scene& scene, const Solver& solver) {
        task_.objects = gather_objects(assembly_.scene, fixed_);
        Solution solution = task_.objects.soup.points.empty() ? Solution{} : solver(std::move(task_));
        const std::vector<bool> used = write_weights(solution);

        BindReport& result = solution.report;
        const std::vector<Index>& nodes = assembly_.scene.skins[0].joints;
        for (std::size_t slot = 0; slot < used.size(); ++slot) {
            result.idle_joints.insert(result.idle_joints.end(), used[slot] ? 0 : 1, nodes[slot]);
        }
        for (Index& joint : result.outside_joints) {
            joint = nodes[slots_[joint]];
        }
        for (RigidPiece& piece : result.rigid_pieces) {
            piece.joint = nodes[slots_[piece.joint]];
        }
        result.warnings.insert(result.warnings.begin(), assembly_.warnings.begin(), assembly_.warnings.end());
        report(options_.progress, "binding", 1);
        scene = std::move(assembly_.scene);
        return std::move(result);
    }

private:
    /// What followed only a base's joint goes on doing so.
    void keep_base(const Scene& scene, std::span<const Index> slot_of_node) {
        const Skeleton& skeleton = task_.body.skeleton;
        auto fixed = fixed_.begin();
        for (const Node& node : scene.nodes) {
            for (const Primitive& primitive :
                 node.mesh == none ? std::span<const Primitive>() : scene.meshes[node.mesh].primitives) {
                for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex, ++fixed) {
                    const Index old = node.skin == none
                                          ? none
                                          : scene.skins[node.skin].joints[primitive.influences[vertex].joints[0]];
                    if (*fixed == none && old != none &&
                        skeleton[skeleton.joint_of_node[old]].meaning.part == Part::base &&
                        skeleton[skeleton.joint_of_node[old]].use == JointUse::helper) {
                        *fixed = slot_of_node[old];
                    }
                }
            }
        }
    }

    /// An attachment goes before this, so that it can settle what was wrongly taken for a base.
    void hold_still(const std::vector<bool>& still) {
        Skin& skin = assembly_.scene.skins[0];
        const auto base = static_cast<Index>(skin.joints.size());
        for (std::size_t vertex = 0; vertex < still.size(); ++vertex) {
            fixed_.at(vertex) = still[vertex] && fixed_.at(vertex) == none ? base : fixed_[vertex];
        }
        if (std::ranges::count(fixed_, base) > 0) {
            for (Node& node : assembly_.scene.nodes) {
                node.name += node.name == "Base" ? "_mesh" : ""; // Engines find joints by name.
            }
            skin.joints.push_back(static_cast<Index>(assembly_.scene.nodes.size()));
            skin.inverse_binds.emplace_back(1);
            assembly_.scene.nodes.push_back({.name = "Base"});
        }
    }

    /// Returns which of the skin's joints got any.
    std::vector<bool> write_weights(const Solution& solution) {
        std::vector<bool> used(assembly_.scene.skins[0].joints.size());
        auto fixed = fixed_.begin();
        auto solved = solution.vertex_of.begin();
        for (Mesh& mesh : assembly_.scene.meshes) {
            for (Primitive& primitive : mesh.primitives) {
                for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex, ++fixed) {
                    VertexWeights list = *fixed == none ? solution.field[*solved++] : only(0);
                    for (JointWeight& entry : list) {
                        entry.joint = static_cast<std::uint16_t>(*fixed == none ? slots_[entry.joint] : *fixed);
                        used[entry.joint] = true;
                    }
                    set_influences(primitive, vertex, list, options_.influences);
                }
            }
        }
        return used;
    }

    const BindOptions& options_;
    Task task_;
    Assembly assembly_;
    std::vector<Index> fixed_; ///< For each vertex, the joint of the skin that it must follow, or `none`.
    std::vector<Index> slots_; ///< For each joint of the body, its position in the skin, or `none`.
};

/// The old weights are no evidence, since they are what is to be replaced.
Body body_to_bind(const Scene& rig) {
    const std::vector<Affine> model = local_to_model(rig, bind_pose(rig));
    return read_body(rig, {.model = model, .weights = false});
}

} // namespace

BindReport bind_body(Scene& scene, const Scene& skeleton, const Body& body, const std::vector<bool>& still,
                     std::span<const perception::Vote> votes, const BindOptions& options) {
    return Binding(scene, skeleton, body, still, options).run(scene, [&](Task task) {
        task.fitted = true;
        task.votes.assign(votes.begin(), votes.end());
        return solve(std::move(task), options);
    });
}

} // namespace sinew::rigging::weights

namespace sinew {

BindReport bind(Scene& scene, const Scene& skeleton, const BindOptions& options) {
    using namespace rigging::weights;
    return Binding(scene, skeleton, body_to_bind(skeleton), {}, options).run(scene, [&](Task task) {
        return solve(std::move(task), options);
    });
}

BindReport bind(Scene& scene, const BindOptions& options) {
    return bind(scene, scene, options);
}

BindReport transfer_weights(Scene& scene, const Scene& body, const BindOptions& options) {
    using namespace rigging::weights;
    const Body read = body_to_bind(body);
    std::pair<Soup, Field> skinned = gather_skinned(body, read);
    return Binding(scene, body, read, {}, options).run(scene, [&](Task task) {
        return transfer(std::move(task), std::move(skinned.first), skinned.second, options);
    });
}

} // namespace sinew
