#include "finishing/rebinding.h"

#include "finishing/hierarchy.h"
#include "finishing/skins.h"
#include "finishing/tuning.h"
#include "scene/geometry.h"
#include "scene/influences.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>
#include <unordered_map>

namespace sinew::finishing {
namespace {

void move_vertex(Primitive& primitive, std::size_t vertex, const glm::mat4& change) {
    const glm::mat3 turn(change);
    const glm::mat3 of_normals = glm::transpose(glm::mat3(undone(change)));
    // A direction stays of unit length, and its offsets shrink with it.
    const auto move_direction = [&](glm::vec3 direction, const glm::mat3& matrix, auto offsets) {
        const float length = glm::length(matrix * direction);
        for (MorphTarget& target : primitive.morph_targets) {
            if (!(target.*offsets).empty() && length > 0) {
                (target.*offsets)[vertex] = matrix * (target.*offsets)[vertex] / length;
            }
        }
        return unit_or(matrix * direction, direction);
    };
    primitive.positions[vertex] = change * glm::vec4(primitive.positions[vertex], 1);
    for (MorphTarget& target : primitive.morph_targets) {
        if (!target.positions.empty()) {
            target.positions[vertex] = turn * target.positions[vertex];
        }
    }
    if (!primitive.normals.empty()) {
        primitive.normals[vertex] = move_direction(primitive.normals[vertex], of_normals, &MorphTarget::normals);
    }
    if (!primitive.tangents.empty()) {
        glm::vec4& tangent = primitive.tangents[vertex];
        tangent = {move_direction(tangent, turn, &MorphTarget::tangents),
                   glm::determinant(turn) < 0 ? -tangent.w : tangent.w};
    }
}

template <typename Change>
void move_mesh(Mesh& mesh, const Change& change_of) {
    for (Primitive& primitive : mesh.primitives) {
        std::vector<bool> mirrored(primitive.positions.size());
        for (std::size_t vertex = 0; vertex < mirrored.size(); ++vertex) {
            const glm::mat4 change = change_of(primitive, vertex);
            mirrored[vertex] = glm::determinant(glm::mat3(change)) < 0;
            move_vertex(primitive, vertex, change);
        }
        for (std::size_t i = 0; primitive.topology == Topology::triangles && i < primitive.indices.size(); i += 3) {
            if (mirrored[primitive.indices[i]]) {
                std::swap(primitive.indices[i + 1], primitive.indices[i + 2]);
            }
        }
    }
}

/// The length by which a shift of a skin is told from rounding.
float span_of(const Skin& skin) {
    float span = 0;
    for (const glm::mat4& inverse_bind : skin.inverse_binds) {
        span = std::max(span, glm::length(glm::vec3(undone(inverse_bind)[3])));
    }
    return span;
}

/// Moves a skin's meshes within their own space, which does not show.
void move_skin(Scene& scene, Index skin, const glm::mat4& change) {
    if (same_matrix(change, glm::mat4(1), span_of(scene.skins[skin])) || !invertible(change)) {
        return;
    }
    for (glm::mat4& inverse_bind : scene.skins[skin].inverse_binds) {
        inverse_bind *= undone(change);
    }
    const std::vector<Index> skins = skins_of_meshes(scene);
    for (std::size_t mesh = 0; mesh < skins.size(); ++mesh) {
        if (skins[mesh] == skin) {
            transform_mesh(scene.meshes[mesh], change);
        }
    }
}

/// Returns whether the skin was bound elsewhere.
bool bind_at(Skin& skin, std::span<const Affine> model) {
    const float span = span_of(skin);
    bool differs = false;
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        differs = differs || !same_matrix(to_matrix(model[skin.joints[i]]) * skin.inverse_binds[i], glm::mat4(1), span);
    }
    for (std::size_t i = 0; differs && i < skin.joints.size(); ++i) {
        skin.inverse_binds[i] = undone(to_matrix(model[skin.joints[i]]));
    }
    return differs;
}

/// The joints alone place a skinned mesh, but some importers apply its node's transform too.
void free_skinned_meshes(Scene& scene) {
    std::vector<bool> carries(scene.nodes.size(), false);
    for (const Index joint : joint_nodes(scene)) {
        carries[joint] = true;
    }
    std::vector<bool> inherits(carries.size(), false);
    for (std::size_t i = 0; i < inherits.size(); ++i) {
        const Index parent = scene.nodes[i].parent;
        inherits[i] = parent != none && (inherits[parent] || hands_down_state(scene.nodes[parent]));
    }
    for (std::size_t i = carries.size(); i-- > 0;) {
        Node& node = scene.nodes[i];
        carries[i] = carries[i] || inherits[i];
        if (node.skin != none && !carries[i]) {
            node.parent = none;
            node.local = {};
        } else if (node.parent != none) {
            carries[node.parent] = true;
        }
    }
    for (Clip& clip : scene.clips) {
        std::erase_if(clip.tracks, [&](const Track& track) {
            return scene.nodes[track.node].skin != none && !carries[track.node] &&
                   track.property != Property::morph_weights;
        });
    }
}

struct WeighedPose {
    float weight = 1;
    std::vector<Affine> model{};
};

/// The new pose, the old one, and moments that are spread over the clips.
std::vector<WeighedPose> poses_to_keep(const Scene& scene, const Pose& wanted) {
    namespace rest = tuning::rest;
    Pose pose = default_pose(scene);
    const float old_weight = rest::old_pose_weight;
    std::vector<WeighedPose> poses{{1, local_to_model(scene, wanted)},
                                   {old_weight, local_to_model(scene, with_hidden_shown(scene, pose))}};
    for (int i = 0; !scene.clips.empty() && i < rest::clip_poses; ++i) {
        const Clip& clip = scene.clips[i * scene.clips.size() / rest::clip_poses];
        sample(scene, clip, part_way(clip, spread(i)), pose);
        poses.push_back({rest::clips_weight / rest::clip_poses, local_to_model(scene, pose)});
    }
    return poses;
}

/// Where a vertex goes when its skin gets other inverse binds. Skinning it into the new pose would thin a shoulder, and
/// thin it again when a clip lowers the arm. So it goes where, by least squares, it moves most nearly as it did.
class Rebinder {
public:
    Rebinder(const Skin& old_skin, const Skin& new_skin, const std::vector<WeighedPose>& poses) {
        for (const WeighedPose& pose : poses) {
            Palettes& both = palettes_.emplace_back(Palettes{pose.weight, {}, {}});
            both.before.resize(old_skin.joints.size());
            both.after.resize(old_skin.joints.size());
            make_palette(old_skin, pose.model, both.before);
            make_palette(new_skin, pose.model, both.after);
        }
    }

    glm::mat4 operator()(const Primitive& primitive, std::size_t vertex) {
        const VertexWeights weights = vertex_weights(primitive, vertex);
        Terms sum{};
        for (const JointWeight* one = weights.begin(); weights.count > 1 && one != weights.end(); ++one) {
            for (const JointWeight* other = one; other != weights.end(); ++other) {
                const Terms& terms = terms_of(one->joint, other->joint);
                const float share = one->weight * other->weight * (one == other ? 0.5F : 1.0F);
                for (std::size_t i = 0; i < sum.size(); ++i) {
                    sum[i] += share * terms[i];
                }
            }
        }
        const glm::mat3 normal(sum[0], sum[1], sum[2]);
        return glm::determinant(normal) > 1e-3F
                   ? glm::mat4(glm::inverse(normal) * glm::mat4x3(sum[3], sum[4], sum[5], sum[6]))
                   : blended(palettes_.front().before, weights);
    }

private:
    /// The columns of both sides of the normal equations.
    using Terms = std::array<glm::vec3, 7>;

    struct Palettes {
        float weight;
        std::vector<Affine> before;
        std::vector<Affine> after;
    };

    static glm::mat4 blended(const std::vector<Affine>& palette, const VertexWeights& weights) {
        Affine sum{{glm::vec4(0), glm::vec4(0), glm::vec4(0)}};
        for (const JointWeight& pull : weights) {
            for (std::size_t row = 0; row < 3; ++row) {
                sum.rows[row] += pull.weight * palette[pull.joint].rows[row];
            }
        }
        return to_matrix(sum);
    }

    /// The equations are quadratic in a vertex's weights, so the poses are summed once for each pair of joints.
    const Terms& terms_of(std::size_t one, std::size_t other) {
        constexpr std::size_t most_kept = 1 << 16;
        if (pairs_.size() == most_kept) {
            pairs_.clear();
        }
        const auto [entry, is_new] = pairs_.try_emplace(one * palettes_.front().after.size() + other);
        Terms& terms = entry->second;
        for (std::size_t i = 0; is_new && i < 2 * palettes_.size(); ++i, std::swap(one, other)) {
            const Palettes& pose = palettes_[i / 2];
            const glm::mat3 back = pose.weight * glm::transpose(glm::mat3(to_matrix(pose.after[one])));
            const glm::mat4x3 after(to_matrix(pose.after[other]));
            const glm::mat4x3 before(to_matrix(pose.before[other]));
            for (int column = 0; column < 3; ++column) {
                terms[column] += back * after[column];
                terms[3 + column] += back * before[column];
            }
            terms[6] += back * (before[3] - after[3]);
        }
        return terms;
    }

    std::vector<Palettes> palettes_;
    std::unordered_map<std::size_t, Terms> pairs_;
};

void hold_old_default(const Scene& scene, const Pose& pose, Clip& clip) {
    const float start = start_time(clip);
    std::vector<std::array<bool, 4>> keyed(scene.nodes.size());
    for (const Track& track : clip.tracks) {
        keyed[track.node][static_cast<std::size_t>(track.property)] = true;
    }
    for (Index node = 0; node < std::ssize(keyed); ++node) {
        const auto hold = [&](Property property, auto member) {
            const auto& old = scene.nodes[node].local.*member;
            if (!keyed[node][static_cast<std::size_t>(property)] && old != pose.locals[node].*member) {
                add_key(clip.tracks.emplace_back(Track{node, property}), start, old);
            }
        };
        hold(Property::translation, &Transform::translation);
        hold(Property::rotation, &Transform::rotation);
        hold(Property::scale, &Transform::scale);
    }
}

} // namespace

Pose with_hidden_shown(const Scene& scene, Pose pose) {
    const auto is_tiny = [](const Transform& local) {
        const glm::vec3 size = glm::abs(local.scale);
        return std::min({size.x, size.y, size.z}) < tuning::rest::hidden_scale;
    };
    if (std::ranges::none_of(pose.locals, is_tiny)) {
        return pose;
    }
    // Above all of the surface, a tiny scale is a change of units.
    std::vector<bool> in_body = nodes_with_surface(scene);
    for (std::size_t i = 0; i < in_body.size(); ++i) {
        const bool is_below = scene.nodes[i].parent != none && in_body[scene.nodes[i].parent];
        in_body[i] = in_body[i] || is_below;
        if (is_tiny(pose.locals[i]) && (is_below || !invertible(to_matrix(pose.locals[i])))) {
            pose.locals[i].scale = glm::vec3(1);
        }
    }
    return pose;
}

void transform_mesh(Mesh& mesh, const glm::mat4& change) {
    move_mesh(mesh, [&](const Primitive&, std::size_t) { return change; });
}

void transform_vertices(Mesh& mesh, const std::function<glm::mat4(const Primitive&, std::size_t vertex)>& change_of) {
    move_mesh(mesh, change_of);
}

void rebind(Scene& scene, const Pose& pose, const std::vector<bool>& layers) {
    const std::vector<WeighedPose> poses = poses_to_keep(scene, with_hidden_shown(scene, pose));
    const std::vector<Index> skins = skins_of_meshes(scene);
    for (Index index = 0; index < std::ssize(scene.skins); ++index) {
        const Skin old_skin = scene.skins[index];
        if (!bind_at(scene.skins[index], poses.front().model)) {
            continue;
        }
        Rebinder rebinder(old_skin, scene.skins[index], poses);
        for (std::size_t mesh = 0; mesh < skins.size(); ++mesh) {
            if (skins[mesh] == index) {
                move_mesh(scene.meshes[mesh], std::ref(rebinder));
            }
        }
    }
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
        if (layers.empty() || !layers[clip]) {
            hold_old_default(scene, pose, scene.clips[clip]);
        }
    }
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        scene.nodes[node].local = pose.locals[node];
    }
    free_skinned_meshes(scene);
}

void settle_skins(Scene& scene) {
    const std::vector<Affine> bound = local_to_model(scene, bind_pose(scene));
    for (Index index = 0; index < std::ssize(scene.skins); ++index) {
        Skin& skin = scene.skins[index];
        if (std::ranges::count(scene.nodes, index, &Node::skin) > 0) {
            move_skin(scene, index, to_matrix(bound[skin.joints[0]]) * skin.inverse_binds[0]);
        } else {
            bind_at(skin, bound);
        }
    }
    free_skinned_meshes(scene);
}

void move_bind_pose(Scene& scene, const glm::mat4& change) {
    for (Index skin = 0; skin < std::ssize(scene.skins); ++skin) {
        move_skin(scene, skin, change);
    }
    free_skinned_meshes(scene);
}

} // namespace sinew::finishing
