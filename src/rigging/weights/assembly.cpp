#include "rigging/weights/assembly.h"

#include "platform/fail.h"
#include "platform/limits.h"
#include "scene/geometry.h"
#include "scene/kept_file.h"
#include "scene/keys.h"

#include <sinew/animation.h>
#include <sinew/clips.h>

#include <glm/matrix.hpp>

#include <algorithm>

namespace sinew::rigging::weights {
namespace {

/// Whether a matrix moves nothing by more than rounding does, in a character of a few metres.
bool is_identity(const glm::mat4& matrix) {
    float error = 0;
    for (int column = 0; column < 4; ++column) {
        error = std::max(error, glm::length(matrix[column] - glm::mat4(1)[column]));
    }
    return error < 1e-6F;
}

void apply_placement(Primitive& primitive, const glm::mat4& matrix) {
    const glm::dmat3 linear(matrix);
    const double side = glm::determinant(linear) < 0 ? -1 : 1;
    const glm::dmat3 cofactors = side * glm::dmat3(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                                                   glm::cross(linear[0], linear[1]));
    // A morph target's offset from a unit vector must shrink just as that vector does when it is normalised.
    const auto turn = [&primitive](const glm::dmat3& by, const glm::vec3& unit, std::size_t vertex, auto offsets) {
        const glm::dvec3 turned = by * glm::dvec3(unit);
        const double length = glm::length(turned);
        if (!(length > 0)) {
            return unit;
        }
        for (MorphTarget& target : primitive.morph_targets) {
            if (!(target.*offsets).empty()) {
                (target.*offsets)[vertex] = by * glm::dvec3((target.*offsets)[vertex]) / length;
            }
        }
        return glm::vec3(turned / length);
    };
    for (glm::vec3& position : primitive.positions) {
        position = matrix * glm::vec4(position, 1);
    }
    for (std::size_t vertex = 0; vertex < primitive.normals.size(); ++vertex) {
        primitive.normals[vertex] = turn(cofactors, primitive.normals[vertex], vertex, &MorphTarget::normals);
    }
    for (std::size_t vertex = 0; vertex < primitive.tangents.size(); ++vertex) {
        glm::vec4& tangent = primitive.tangents[vertex];
        tangent = {turn(linear, tangent, vertex, &MorphTarget::tangents), tangent.w * side};
    }
    for (MorphTarget& target : primitive.morph_targets) {
        for (glm::vec3& offset : target.positions) {
            offset = linear * glm::dvec3(offset);
        }
    }
    for (std::size_t i = 0; side < 0 && primitive.topology == Topology::triangles && i < primitive.indices.size();
         i += 3) {
        std::swap(primitive.indices[i + 1], primitive.indices[i + 2]);
    }
}

/// For each node, the nearest joint at or above it, as a position in `joints`, or `none`.
std::vector<Index> joints_above(const Scene& scene, std::span<const Index> joints) {
    std::vector<Index> above = positions_among(joints, scene.nodes.size());
    for (std::size_t node = 0; node < above.size(); ++node) {
        if (const Index parent = scene.nodes[node].parent; above[node] == none && parent != none) {
            above[node] = above[parent];
        }
    }
    return above;
}

/// The joints, the nodes that lead to them, and the empty nodes that hang from them.
std::vector<bool> skeleton_nodes(const Scene& rig, std::span<const Index> joints) {
    std::vector<bool> kept(rig.nodes.size());
    for (const Index joint : joints) {
        for (Index node = joint; node != none && !kept[node]; node = rig.nodes[node].parent) {
            kept[node] = true;
        }
    }
    const std::vector<Index> above = joints_above(rig, joints);
    for (std::size_t node = 0; node < kept.size(); ++node) {
        if (!kept[node] && above[node] != none && rig.nodes[node].mesh == none) {
            kept[node] = kept[rig.nodes[node].parent];
        }
    }
    return kept;
}

/// Adds the skeleton's nodes and skin. Returns each of `rig`'s nodes' new index, or `none`.
std::vector<Index> add_skeleton(Assembly& out, const Scene& rig, bool keep_default) {
    const std::vector<Index> joints = joint_nodes(rig);
    if (joints.empty()) {
        fail(ErrorKind::bad_argument, "there is no skeleton to bind to: no joint of a skin, nor a tree of bare nodes");
    }
    if (joints.size() > limits::joints) {
        fail(ErrorKind::limit, "the skeleton has {} joints, more than the limit of {}", joints.size(), limits::joints);
    }
    const std::vector<bool> kept = skeleton_nodes(rig, joints);
    const Pose pose = bind_pose(rig);
    const std::vector<Affine> model = local_to_model(rig, pose);
    std::vector<Index> moved(kept.size(), none);
    for (std::size_t index = 0; index < kept.size(); ++index) {
        if (const Node& node = rig.nodes[index]; kept[index]) {
            moved[index] = static_cast<Index>(out.scene.nodes.size());
            const Index parent = node.parent == none ? none : moved[node.parent];
            out.scene.nodes.push_back({node.name, parent, keep_default ? node.local : pose.locals[index]});
            out.scene.nodes.back().role = node.role;
            out.scene.nodes.back().kept = node.kept;
        }
    }
    Skin skin = rig.skins.empty() ? Skin{} : Skin{.name = rig.skins[0].name, .kept = rig.skins[0].kept};
    for (const Index joint : joints) {
        const glm::mat4 inverse(glm::inverse(glm::dmat4(to_matrix(model[joint]))));
        if (!std::isfinite(glm::length(glm::dvec4(inverse[0] + inverse[1] + inverse[2] + inverse[3])))) {
            fail(ErrorKind::bad_input,
                 "joint \"{}\" is scaled to nothing or lies at no finite place, so nothing can be bound to it",
                 rig.nodes[joint].name);
        }
        skin.joints.push_back(moved[joint]);
        skin.inverse_binds.push_back(to_matrix(to_affine(inverse)));
    }
    out.scene.skins.push_back(std::move(skin));
    return moved;
}

/// The empty nodes that are no part of an old skeleton and have no children, and those, but for joints, that carry
/// something of their own, such as a camera.
std::vector<bool> marker_nodes(const Scene& scene) {
    const std::vector<Index> joints = joint_nodes(scene);
    const std::vector<Index> above = joints_above(scene, joints);
    std::vector<bool> has_children(scene.nodes.size() + 1);
    for (const Node& node : scene.nodes) {
        has_children[node.parent + 1] = true;
    }
    std::vector<bool> markers;
    for (Index index = 0; index < std::ssize(above); ++index) {
        const Node& node = scene.nodes[index];
        const bool is_joint = above[index] != none && joints[above[index]] == index;
        markers.push_back(
            node.mesh == none &&
            (kept_text(node.kept).empty() ? !has_children[index + 1] && above[index] == none : !is_joint));
    }
    return markers;
}

/// Adds a root node for each mesh instance and each marker. `placed` is empty unless the skeleton is the source's own.
/// Returns each mesh instance's new index, and `none` for the other nodes.
std::vector<Index> add_meshes(Assembly& out, const Scene& source, std::span<const Index> placed) {
    const std::vector<glm::mat4> placements = mesh_placements(source);
    const std::vector<Index> above = joints_above(source, joint_nodes(source));
    const std::vector<bool> markers = marker_nodes(source);
    const bool keep_props =
        !placed.empty() && std::ranges::any_of(source.nodes, [](const Node& node) { return node.skin != none; });
    const auto skeleton_end = std::ssize(out.scene.nodes);
    std::vector<Index> moved(source.nodes.size(), none);
    for (std::size_t index = 0; index < moved.size(); ++index) {
        const Node& node = source.nodes[index];
        const bool in_skeleton = !placed.empty() && placed[index] != none;
        if (node.mesh == none && (!markers[index] || in_skeleton)) {
            continue;
        }
        // Engines find joints by name.
        const bool taken =
            !node.name.empty() && std::ranges::count(out.scene.nodes.begin(), out.scene.nodes.begin() + skeleton_end,
                                                     node.name, &Node::name) > 0;
        if (node.mesh == none) {
            if (!taken) {
                out.scene.nodes.push_back(
                    {.name = node.name, .local = to_transform(placements[index]), .kept = node.kept});
            }
            continue;
        }
        moved[index] = static_cast<Index>(out.scene.nodes.size());
        out.scene.nodes.push_back({.name = taken ? node.name + "_mesh" : node.name,
                                   .mesh = static_cast<Index>(out.scene.meshes.size()),
                                   .skin = 0,
                                   .morph_weights = node.morph_weights,
                                   .kept = in_skeleton ? Kept{} : node.kept});
        out.carriers.push_back(keep_props && node.skin == none ? above[index] : none);
        for (Primitive& primitive : out.scene.meshes.emplace_back(source.meshes[node.mesh]).primitives) {
            primitive.influences = {};
            primitive.extra_influences = {};
            if (!is_identity(placements[index])) {
                apply_placement(primitive, placements[index]);
            }
        }
    }
    if (out.scene.meshes.empty()) {
        fail(ErrorKind::bad_argument, "there is no mesh to bind");
    }
    return moved;
}

/// Adds the tracks whose nodes have a new index, in `placed` for transforms and in `morphed` for morph weights. Either
/// may be empty. Returns how many tracks had none.
std::size_t add_clips(Scene& out, const Scene& from, std::span<const Index> placed, std::span<const Index> morphed) {
    std::size_t lost = 0;
    for (const Clip& clip : from.clips) {
        Clip copy{.name = clip.name, .kept = clip.kept};
        for (const Track& track : clip.tracks) {
            const std::span<const Index> moved = track.property == Property::morph_weights ? morphed : placed;
            if (moved.empty() || moved[track.node] == none) {
                ++lost;
            } else {
                copy.tracks.emplace_back(track).node = moved[track.node];
            }
        }
        if (!copy.tracks.empty() || (!morphed.empty() && clip.tracks.empty() && !kept_text(clip.kept).empty())) {
            out.clips.push_back(std::move(copy));
        }
    }
    return lost;
}

/// Where a clip has no keys it relied on the old default pose, and must now hold that itself.
void hold_old_defaults(Scene& out, const Scene& rig, std::span<const Index> moved) {
    constexpr float same = 1e-5F; // Relative; recovering a pose from inverse binds rounds about this much.
    for (Clip& clip : out.clips) {
        std::vector<std::array<bool, 4>> keyed(out.nodes.size());
        for (const Track& track : clip.tracks) {
            keyed[track.node][static_cast<std::size_t>(track.property)] = true;
        }
        const float start = start_time(clip);
        const auto hold = [&](Index node, Property property, const auto& old, const auto& now) {
            if (!keyed[node][static_cast<std::size_t>(property)] &&
                glm::length(old - now) > same * std::max(glm::length(old), 1.0F)) {
                add_key(clip.tracks.emplace_back(Track{node, property}), start, old);
            }
        };
        for (std::size_t index = 0; index < moved.size(); ++index) {
            if (const Index node = moved[index]; node != none) {
                const Transform& old = rig.nodes[index].local;
                const Transform& now = out.nodes[node].local;
                hold(node, Property::translation, old.translation, now.translation);
                hold(node, Property::rotation, old.rotation,
                     glm::dot(old.rotation, now.rotation) < 0 ? -now.rotation : now.rotation);
                hold(node, Property::scale, old.scale, now.scale);
            }
        }
    }
}

} // namespace

std::vector<Index> positions_among(std::span<const Index> joints, std::size_t nodes) {
    std::vector<Index> positions(nodes, none);
    for (Index joint = 0; joint < std::ssize(joints); ++joint) {
        positions[joints[joint]] = joint;
    }
    return positions;
}

std::vector<glm::mat4> mesh_placements(const Scene& scene) {
    const std::vector<Affine> model = local_to_model(scene, bind_pose(scene));
    std::vector<glm::mat4> placements;
    for (std::size_t node = 0; node < model.size(); ++node) {
        const Index skin = scene.nodes[node].skin;
        placements.push_back(skin == none
                                 ? to_matrix(model[node])
                                 : to_matrix(model[scene.skins[skin].joints[0]]) * scene.skins[skin].inverse_binds[0]);
    }
    return placements;
}

Assembly assemble(const Scene& source, const Scene& rig) {
    const bool own = &source == &rig;
    Assembly out{{.materials = source.materials,
                  .images = source.images,
                  .copyright = source.copyright,
                  .warnings = source.warnings,
                  .name = source.name,
                  .sources = source.sources,
                  .kept = source.kept}};
    const std::vector<Index> placed = add_skeleton(out, rig, own);
    const std::span<const Index> own_placed = own ? std::span(placed) : std::span<const Index>();
    const std::vector<Index> morphed = add_meshes(out, source, own_placed);
    if (!own) {
        add_clips(out.scene, rig, placed, {});
        hold_old_defaults(out.scene, rig, placed);
        if (!source.skins.empty()) {
            warn(out.warnings, WarningKind::left_out, "the mesh had a skeleton already, which is replaced");
        }
    }
    if (const std::size_t lost = add_clips(out.scene, source, own_placed, morphed); lost > 0) {
        warn(out.warnings, WarningKind::left_out,
             "left out {} tracks of the mesh's own clips, whose nodes no longer place it", lost);
    }
    return out;
}

} // namespace sinew::rigging::weights
