// Changes of space that touch a whole scene: mirroring, turning and scaling.
#include "scene/space.h"

#include "platform/fail.h"
#include "scene/face_channels.h"
#include "scene/keys.h"

#include <cmath>

namespace sinew {
namespace {

/// Applies `change` to each value and tangent of the tracks that `wanted` picks.
template <typename Wanted, typename Change>
void change_keys(Scene& scene, Wanted wanted, Change change) {
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            if (wanted(track) && !is_face_channel(scene.nodes[track.node])) {
                for (std::size_t at = 0, width = value_width(track); at < track.values.size(); at += width) {
                    change(&track.values[at]);
                }
            }
        }
    }
}

auto tracks_of(Property property) {
    return [property](const Track& track) { return track.property == property; };
}

template <typename Vector>
void multiply_each(std::vector<Vector>& vectors, const Vector& factor) {
    for (Vector& vector : vectors) {
        vector *= factor;
    }
}

/// Scales space along its axes, in everything that is a position. Rotations and directions are the caller's.
void scale_positions(Scene& scene, const glm::vec3& factor) {
    for (Node& node : scene.nodes) {
        node.local.translation *= is_face_channel(node) ? glm::vec3(1) : factor;
    }
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            multiply_each(primitive.positions, factor);
            for (MorphTarget& target : primitive.morph_targets) {
                multiply_each(target.positions, factor);
            }
        }
    }
    const glm::vec4 diagonal(factor, 1.0F);
    for (Skin& skin : scene.skins) {
        for (glm::mat4& matrix : skin.inverse_binds) {
            for (int column = 0; column < 4; ++column) {
                matrix[column] *= diagonal / diagonal[column];
            }
        }
    }
    change_keys(scene, tracks_of(Property::translation),
                [&](float* key) { write_value(key, read_vec3(key) * factor); });
}

/// Reverses the axes whose entry in `signs` is -1.
void flip_axes(Scene& scene, const glm::vec3& signs) {
    const float handedness = signs.x * signs.y * signs.z;
    const auto flipped = [axis = signs * handedness](const glm::quat& q) {
        return glm::quat(q.w, q.x * axis.x, q.y * axis.y, q.z * axis.z);
    };
    scale_positions(scene, signs);
    for (Node& node : scene.nodes) {
        node.local.rotation = flipped(node.local.rotation);
    }
    change_keys(scene, tracks_of(Property::rotation), [&](float* key) { write_value(key, flipped(read_quat(key))); });
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            multiply_each(primitive.normals, signs);
            multiply_each(primitive.tangents, glm::vec4(signs, handedness)); // A mirror turns the cross product round.
            for (MorphTarget& target : primitive.morph_targets) {
                multiply_each(target.normals, signs);
                multiply_each(target.tangents, signs);
            }
            const bool rewound = handedness < 0 && primitive.topology == Topology::triangles;
            for (std::size_t i = 0; rewound && i < primitive.indices.size(); i += 3) {
                std::swap(primitive.indices[i + 1], primitive.indices[i + 2]);
            }
        }
    }
}

} // namespace

Scene left_handed(Scene scene) {
    flip_axes(scene, {1, 1, -1});
    return scene;
}

void turn_round(Scene& scene) {
    flip_axes(scene, {-1, 1, -1});
}

void rotate(Scene& scene, const glm::quat& rotation) {
    for (Node& node : scene.nodes) {
        if (node.parent == none && !is_face_channel(node)) {
            node.local.translation = rotation * node.local.translation;
            node.local.rotation = glm::normalize(rotation * node.local.rotation);
        }
    }
    const auto root_tracks_of = [&scene](Property property) {
        return [&scene, property](const Track& track) {
            return track.property == property && scene.nodes[track.node].parent == none;
        };
    };
    change_keys(scene, root_tracks_of(Property::translation),
                [&](float* key) { write_value(key, rotation * read_vec3(key)); });
    change_keys(scene, root_tracks_of(Property::rotation),
                [&](float* key) { write_value(key, rotation * read_quat(key)); });
}

void rescale(Scene& scene, float factor) {
    if (!(factor > 0) || !std::isfinite(factor)) {
        fail(ErrorKind::bad_argument, "a scale must be a positive number, not {}", factor);
    }
    scale_positions(scene, glm::vec3(factor));
    scene.kept.scale *= factor;
    for (Node& node : scene.nodes) {
        node.kept.scale *= factor;
    }
    for (Material& material : scene.materials) {
        material.kept.scale *= factor;
    }
}

} // namespace sinew
