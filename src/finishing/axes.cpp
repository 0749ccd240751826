#include "finishing/axes.h"

#include "finishing/hierarchy.h"
#include "finishing/rebinding.h"
#include "finishing/tuning.h"
#include "scene/kept_file.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>

namespace sinew::finishing {
namespace {

constexpr glm::mat3 same_axes(1);

float mean_scale(const glm::mat3& axes) {
    return static_cast<float>(std::cbrt(std::abs(glm::determinant(glm::dmat3(axes)))));
}

glm::quat without_rounding(const glm::quat& turn) {
    return glm::length(glm::vec3(turn.x, turn.y, turn.z)) < tuning::keys::rounding ? unturned : turn;
}

/// What becomes of a node's transform, and so of its keys. Each part is linear, which keeps a spline's tangents right.
class AxisChange {
public:
    /// `shown` has no scale of 0. `parent` and `own` follow the parent's and the node's axes.
    AxisChange(const Transform& shown, const glm::mat3& parent, const glm::mat3& own) : offset_(glm::inverse(parent)) {
        const Transform now = to_transform(glm::mat4(offset_ * glm::mat3(to_matrix(shown)) * own));
        before_ =
            without_rounding(to_transform(glm::mat4(glm::determinant(offset_) < 0 ? -offset_ : offset_)).rotation);
        after_ = without_rounding(glm::conjugate(before_ * shown.rotation) * now.rotation);
        const glm::mat3 axes = glm::mat3_cast(after_);
        for (int to = 0; to < 3; ++to) {
            for (int from = 0; from < 3; ++from) {
                scale_[from][to] = now.scale[to] * axes[to][from] * axes[to][from] / shown.scale[from];
            }
        }
    }

    void apply(Transform& local) const {
        local = {offset_ * local.translation, without_rounding(glm::normalize(before_ * local.rotation * after_)),
                 scale_ * local.scale};
        if (glm::distance(local.scale, glm::vec3(1)) < tuning::keys::rounding) {
            local.scale = glm::vec3(1);
        }
    }

    void apply(Track& track) const {
        const std::size_t width = value_width(track);
        for (std::size_t at = 0; track.property != Property::morph_weights && at < track.values.size(); at += width) {
            float* value = &track.values[at];
            if (track.property == Property::rotation) {
                write_value(value, before_ * read_quat(value) * after_);
            } else {
                write_value(value, (track.property == Property::scale ? scale_ : offset_) * read_vec3(value));
            }
        }
    }

private:
    glm::mat3 offset_;
    glm::mat3 scale_{0};
    glm::quat before_ = unturned;
    glm::quat after_ = unturned;
};

/// Follows each node's axes with its entry of `changes`. Returns whether any is a change.
bool change_axes(Scene& scene, const std::vector<glm::mat3>& changes) {
    if (std::ranges::count(changes, same_axes) == std::ssize(changes)) {
        return false;
    }
    const Pose pose = with_hidden_shown(scene, default_pose(scene));
    std::vector<std::optional<AxisChange>> of_nodes(changes.size());
    std::vector<std::size_t> uses(scene.meshes.size(), 0);
    for (const Node& node : scene.nodes) {
        if (node.mesh != none) {
            ++uses[node.mesh];
        }
    }
    for (std::size_t i = 0; i < changes.size(); ++i) {
        Node& node = scene.nodes[i];
        const glm::mat3& above = node.parent == none ? same_axes : changes[node.parent];
        if (above != same_axes || changes[i] != same_axes) {
            of_nodes[i].emplace(pose.locals[i], above, changes[i]).apply(node.local);
            node.kept.scale /= mean_scale(changes[i]);
        }
        if (node.mesh != none && node.skin == none && changes[i] != same_axes) {
            if (--uses[node.mesh] > 0) {
                scene.meshes.push_back(Mesh(scene.meshes[node.mesh]));
                node.mesh = static_cast<Index>(scene.meshes.size() - 1);
            }
            transform_mesh(scene.meshes[node.mesh], glm::mat4(glm::inverse(changes[i])));
        }
    }
    for (Skin& skin : scene.skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            skin.inverse_binds[i] = glm::mat4(glm::inverse(changes[skin.joints[i]])) * skin.inverse_binds[i];
        }
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            if (const std::optional<AxisChange>& change = of_nodes[track.node]) {
                change->apply(track);
            }
        }
    }
    return true;
}

/// From a node's axes to the `wanted` ones, or none if it is not worth making.
glm::mat3 change_between(const glm::mat3& axes, const glm::mat3& wanted) {
    const glm::mat3 change(glm::inverse(glm::dmat3(axes)) * glm::dmat3(wanted));
    return std::isnormal(mean_scale(change)) && !same_matrix(glm::mat4(change), glm::mat4(1), 1) ? change : same_axes;
}

/// The changes that give each node the axes that `wanted_of` makes of its own, in the scene's space.
template <typename Wanted>
std::vector<glm::mat3> changes_towards(const Scene& scene, const Wanted& wanted_of) {
    const std::vector<Affine> model = local_to_model(scene, with_hidden_shown(scene, default_pose(scene)));
    std::vector<glm::mat3> changes(model.size());
    for (std::size_t i = 0; i < model.size(); ++i) {
        const glm::mat3 axes(to_matrix(model[i]));
        changes[i] = change_between(axes, wanted_of(scene.nodes[i], axes));
    }
    return changes;
}

} // namespace

bool drop_unit_scales(Scene& scene, Index hips) {
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    std::vector<glm::mat3> changes(scene.nodes.size(), same_axes);
    std::vector<bool> carries(scene.nodes.size(), false);
    for (Index node = hips; node != none; node = scene.nodes[node].parent) {
        carries[node] = true;
        const float scale = mean_scale(glm::mat3(to_matrix(model[node])));
        if (std::isnormal(scale) && std::abs(scale - 1) > tuning::keys::alike) {
            changes[node] = glm::mat3(1 / scale);
        }
    }
    for (std::size_t i = 0; i < changes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (node.mesh != none && node.skin == none) {
            changes[i] = same_axes;
        } else if (node.parent != none && !carries[i]) {
            changes[i] = changes[node.parent];
        }
    }
    return change_axes(scene, changes);
}

bool make_scales_even(Scene& scene) {
    bool changed = change_axes(scene, changes_towards(scene, [](const Node&, const glm::mat3& axes) {
                                   return glm::mat3_cast(to_transform(glm::mat4(axes)).rotation) * mean_scale(axes);
                               }));
    for (Node& node : scene.nodes) {
        glm::vec3& scale = node.local.scale;
        const float least = std::min({scale.x, scale.y, scale.z});
        const glm::vec3 even(least > 0 ? least : tuning::rest::hidden_scale / 10); // What was hidden stays so.
        changed = changed || scale != even;
        scale = even;
    }
    return changed;
}

bool set_axes(Scene& scene, const std::map<Index, glm::quat>& axes, Index hips) {
    const Pose pose = without_scales_above(scene, with_hidden_shown(scene, default_pose(scene)), hips);
    const std::vector<Affine> model = local_to_model(scene, pose);
    std::vector<glm::mat3> changes(model.size(), same_axes);
    for (const auto& [node, wanted] : axes) {
        changes[node] = change_between(glm::mat3(to_matrix(model[node])), glm::mat3_cast(wanted));
    }
    return change_axes(scene, changes);
}

void drop_rotations(Scene& scene) {
    change_axes(scene, changes_towards(scene, [](const Node& node, const glm::mat3& axes) {
                    const std::string_view kept = kept_text(node.kept);
                    const bool aims =
                        kept.find("\"camera\"") != std::string::npos || kept.find("\"light\"") != std::string::npos;
                    return aims ? axes : glm::mat3(mean_scale(axes));
                }));
}

} // namespace sinew::finishing
