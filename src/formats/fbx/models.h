// FBX's tree of models, and how its transforms become plain translation, rotation and scale.
//
// A model's matrix is  T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1,  which is always one
// translation, rotation and scale. Only an inherit mode under a parent's uneven scale needs a second node.
#pragma once

#include "formats/fbx/takes.h"

#include <sinew/scene.h>

namespace sinew::fbx {

/// The factors of a model's matrix, each of which a take may drive.
enum Term : std::size_t {
    translation_term,
    rotation_term,
    scaling_term,
    pre_rotation_term,
    post_rotation_term,
    rotation_offset_term,
    rotation_pivot_term,
    scaling_offset_term,
    scaling_pivot_term,
    term_count
};

/// The term that a property holds, or `term_count`.
[[nodiscard]] Term term_of(std::string_view property);

/// By the value of the property InheritType.
enum class Inherit {
    along_own_axes,      ///< RrSs: the parent's scale applies after the model's rotation, so it never shears.
    fully,               ///< RSrs: as in glTF.
    without_parent_scale ///< Rrs: Maya's segment scale compensation.
};

struct Model {
    const Object* object = nullptr;
    Index parent = none; ///< Among the models, which are in order of parents first.
    std::array<glm::dvec3, term_count> terms{glm::dvec3(0.0), glm::dvec3(0.0), glm::dvec3(1.0)};
    EulerOrder order = euler_orders[0];
    bool is_oriented = true; ///< Whether pre- and post-rotation count.
    Inherit inherit = Inherit::fully;
    glm::dmat4 geometric{1.0}; ///< Moves the model's mesh, but not its children.

    Index carrier = none; ///< The model whose whole scale applies along this one's axes too.
    double folded = 1;    ///< The part of its scale that is moved into the lengths below it.
    double metres = 1;    ///< In one unit of its own space, after folding.
    Index node = none;
    Index helper = none;   ///< A node above `node` that takes the translation and undoes the parent's scale.
    glm::dmat4 world{1.0}; ///< From its space in the file to the scene's, in the default pose.
};

struct Hierarchy {
    std::vector<Model> models{};
    std::vector<Index> by_object{}; ///< For each object, its model or `none`.
    glm::dquat axes{1, 0, 0, 0};
    double metres = 1;
    bool divides_by_scales = false; ///< If so, no scale may be quite 0.
};

/// Reads the models, and gives the scene their nodes in the default pose.
[[nodiscard]] Hierarchy read_hierarchy(const Source& source, std::span<const Take> takes, Scene& scene);

/// The local transforms of the models' nodes during one take.
class Playback {
public:
    Playback(const Hierarchy& hierarchy, const Take& take);

    /// Of the model's helper, where it has one.
    [[nodiscard]] glm::vec3 translation(Index model, double time) const;
    [[nodiscard]] glm::quat rotation(Index model, double time) const;
    [[nodiscard]] glm::vec3 scale(Index model, double time) const;
    [[nodiscard]] glm::vec3 helper_scale(Index model, double time) const;

    /// Appends the channels that a property of a model's node or helper depends on. Returns whether the property is
    /// only their values times a constant.
    bool add_inputs(Index model, Property property, std::vector<Channels>& inputs) const;

private:
    [[nodiscard]] glm::dvec3 term(Index model, Term which, double time) const;
    [[nodiscard]] glm::dquat own_rotation(Index model, double time) const;
    [[nodiscard]] glm::dvec3 own_scale(Index model, double time) const;
    [[nodiscard]] glm::dvec3 whole_scale(Index model, double time) const;
    [[nodiscard]] bool has_pivots(Index model) const;

    const Hierarchy& hierarchy_;
    const Take& take_;
    std::vector<std::array<Channels, term_count>> channels_;
};

} // namespace sinew::fbx
