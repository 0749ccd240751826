#include "formats/fbx/models.h"

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace sinew::fbx {
namespace {

/// Scales that differ by a smaller share than this are the same, but for an exporter's rounding.
constexpr double scale_noise = 1e-4;

/// How many models' scales one helper node may have to undo.
constexpr std::size_t longest_scale_chain = 1024;

/// A model's properties as they are read: first its template's, then its own.
struct ModelSettings {
    Model model;
    std::int64_t order = 0;
    bool is_rotation_active = true;
    bool orients_limits_only = false;
    glm::dvec3 geometric_translation{0.0};
    glm::dvec3 geometric_rotation{0.0};
    glm::dvec3 geometric_scaling{1.0};

    void apply(const Record& settings) {
        for (const Record& entry : settings) {
            const Setting setting(entry);
            if (const Term term = term_of(setting.name); term != term_count) {
                model.terms[term] = setting.vector(model.terms[term]);
            } else if (setting.name == "RotationOrder") {
                order = setting.value().integer();
            } else if (setting.name == "RotationActive") {
                is_rotation_active = setting.number(0) != 0;
            } else if (setting.name == "RotationSpaceForLimitOnly") {
                orients_limits_only = setting.number(0) != 0;
            } else if (setting.name == "InheritType") {
                model.inherit = static_cast<Inherit>(std::clamp<std::int64_t>(setting.value().integer(1), 0, 2));
            } else if (setting.name == "GeometricTranslation") {
                geometric_translation = setting.vector(geometric_translation);
            } else if (setting.name == "GeometricRotation") {
                geometric_rotation = setting.vector(geometric_rotation);
            } else if (setting.name == "GeometricScaling") {
                geometric_scaling = setting.vector(geometric_scaling);
            }
        }
    }
};

glm::dmat4 matrix_of(const glm::dvec3& translation, const glm::dquat& rotation, const glm::dvec3& scale) {
    glm::dmat4 matrix = glm::scale(glm::mat4_cast(rotation), scale);
    matrix[3] = {translation, 1};
    return matrix;
}

Model read_model(const Object& object, Index parent, ModelSettings settings) {
    settings.apply(settings_of(*object.record));
    Model& model = settings.model;
    model.object = &object;
    model.parent = parent;
    model.inherit = parent == none ? Inherit::fully : model.inherit;
    model.is_oriented = settings.is_rotation_active && !settings.orients_limits_only;
    if (model.is_oriented && settings.order >= 0 && settings.order < std::ssize(euler_orders)) {
        model.order = euler_orders[settings.order];
    }
    model.geometric =
        matrix_of(settings.geometric_translation, from_euler(settings.geometric_rotation), settings.geometric_scaling);
    return model;
}

bool is_parenting(const Link& link) {
    return link.object->kind == Kind::model && link.property.empty();
}

/// The viewports' own cameras, which older exporters put into every file.
bool is_viewport_camera(const Object& object) {
    return (object.type == "CameraSwitcher" || (object.type == "Camera" && object.name.starts_with("Producer "))) &&
           std::ranges::none_of(object.inputs, is_parenting);
}

/// Depth first, in the file's order.
void read_models(const Source& source, Hierarchy& hierarchy) {
    hierarchy.by_object.assign(source.objects.all().size(), none);
    std::optional<ModelSettings> defaults;
    std::vector<std::pair<const Object*, Index>> waiting;
    for (const Object& root : source.objects.all()) {
        if (root.kind != Kind::model || std::ranges::any_of(root.outputs, is_parenting) || is_viewport_camera(root)) {
            continue;
        }
        if (!defaults) {
            defaults.emplace().apply(*root.defaults);
        }
        for (waiting.emplace_back(&root, none); !waiting.empty();) {
            const auto [object, parent] = waiting.back();
            waiting.pop_back();
            Index& index = hierarchy.by_object[object->index];
            if (index != none) {
                continue;
            }
            index = static_cast<Index>(hierarchy.models.size());
            hierarchy.models.push_back(read_model(*object, parent, *defaults));
            for (auto link = object->inputs.rbegin(); link != object->inputs.rend(); ++link) {
                if (is_parenting(*link)) {
                    waiting.emplace_back(link->object, index);
                }
            }
        }
    }
}

bool same_scale(const glm::dvec3& a, const glm::dvec3& b) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), scale_noise * glm::abs(b)));
}

/// What holds for a model in the default pose and through every take.
struct Habits {
    bool scale_is_even = true;
    bool scale_is_fixed = true;
    bool never_turns = true;
    bool whole_scale_is_even = true;
    std::size_t scale_chain = 1;

    void note_scale(const glm::dvec3& scale, const Model& model) {
        scale_is_even = scale_is_even && same_scale(scale, glm::dvec3(scale.x));
        scale_is_fixed = scale_is_fixed && same_scale(scale, model.terms[scaling_term]);
    }

    void note_channel(const Channel& channel, const Model& model) {
        const Term term = term_of(channel.property);
        never_turns = never_turns && term != rotation_term && term != pre_rotation_term && term != post_rotation_term;
        const auto note_at = [&](double time) {
            note_scale({channel.curves[0].at(time), channel.curves[1].at(time), channel.curves[2].at(time)}, model);
        };
        if (term != scaling_term) {
            return;
        }
        note_at(0);
        for (const Curve& curve : channel.curves) {
            for (std::size_t i = 0; i < curve.keys.size() && (scale_is_even || scale_is_fixed); ++i) {
                note_at(curve.keys[i].time);
                if (i > 0 && (curve.bends || curve.jumps)) {
                    note_at((2 * curve.keys[i - 1].time + curve.keys[i].time) / 3);
                }
            }
        }
    }
};

std::vector<Habits> study_habits(const Hierarchy& hierarchy, std::span<const Take> takes) {
    std::vector<Habits> habits(hierarchy.models.size());
    std::vector<bool> matters(habits.size());
    for (std::size_t i = 0; i < habits.size(); ++i) {
        const Model& model = hierarchy.models[i];
        habits[i].note_scale(model.terms[scaling_term], model);
        for (const Term term : {rotation_term, pre_rotation_term, post_rotation_term}) {
            habits[i].never_turns = habits[i].never_turns && model.terms[term] == glm::dvec3(0.0);
        }
        matters[i] = model.parent == none || model.inherit != Inherit::fully;
        if (model.inherit != Inherit::fully) {
            matters[model.parent] = true;
        }
    }
    for (const Take& take : takes) {
        for (const Channel& channel : take.channels) {
            if (const Index model = hierarchy.by_object[channel.target->index]; model != none && matters[model]) {
                habits[model].note_channel(channel, hierarchy.models[model]);
            }
        }
    }
    return habits;
}

bool shares_its_mesh(const Object& object) {
    return std::ranges::any_of(object.inputs, [](const Link& link) {
        return link.object->kind == Kind::geometry && link.object->outputs.size() > 1;
    });
}

/// The part of a model's scale that stands for a change of units, and so is better moved into the lengths below it.
double foldable_scale(const Model& model, const Habits& habits) {
    const glm::dvec3 scale = model.terms[scaling_term];
    constexpr std::array unit_scales{100.0, 0.01};
    if (model.parent != none) {
        const auto match =
            std::ranges::find_if(unit_scales, [&](double unit) { return same_scale(scale, glm::dvec3(unit)); });
        return match != unit_scales.end() && model.inherit != Inherit::without_parent_scale ? *match : 1;
    }
    if (habits.scale_is_even && habits.scale_is_fixed && scale.x > 1e-9 && !shares_its_mesh(*model.object)) {
        return scale.x;
    }
    const double mean = std::cbrt(std::abs(scale.x * scale.y * scale.z));
    const auto nearest =
        std::ranges::find_if(unit_scales, [&](double unit) { return mean > unit / 10 && mean < unit * 10; });
    return nearest != unit_scales.end() ? *nearest : 1;
}

/// Decides each model's nodes and the size of its unit.
void plan_nodes(Hierarchy& hierarchy, std::vector<Habits> habits) {
    Index nodes = 0;
    for (std::size_t i = 0; i < habits.size(); ++i) {
        Model& model = hierarchy.models[i];
        habits[i].whole_scale_is_even = habits[i].scale_is_even;
        if (model.inherit != Inherit::fully) {
            const bool along_own_axes = model.inherit == Inherit::along_own_axes;
            model.carrier = along_own_axes ? model.parent : hierarchy.models[model.parent].carrier;
            if (!habits[model.parent].whole_scale_is_even && !habits[i].never_turns) {
                model.helper = nodes++;
            }
            hierarchy.divides_by_scales = hierarchy.divides_by_scales || model.helper != none || !along_own_axes;
        }
        if (model.carrier != none) {
            habits[i].whole_scale_is_even = habits[i].scale_is_even && habits[model.carrier].whole_scale_is_even;
            habits[i].scale_chain += habits[model.carrier].scale_chain;
        }
        if (model.helper != none && habits[model.parent].scale_chain > longest_scale_chain) {
            throw Fault(model.object->record->place,
                        fmt::format("an uneven scale is handed down more than {} models", longest_scale_chain),
                        ErrorKind::limit);
        }
        model.node = nodes++;
        model.folded = foldable_scale(model, habits[i]);
        model.metres = (model.parent == none ? hierarchy.metres : hierarchy.models[model.parent].metres) * model.folded;
    }
}

void add_nodes(Hierarchy& hierarchy, Scene& scene) {
    const Take no_take;
    const Playback rest(hierarchy, no_take);
    std::vector<glm::dmat4> worlds;
    const auto add = [&](std::string name, Index parent, const Transform& local) {
        const glm::dmat4 matrix = matrix_of(local.translation, glm::normalize(glm::dquat(local.rotation)), local.scale);
        worlds.push_back(parent == none ? matrix : worlds[parent] * matrix);
        scene.nodes.push_back({.name = std::move(name), .parent = parent, .local = local});
    };
    for (Index i = 0; i < std::ssize(hierarchy.models); ++i) {
        Model& model = hierarchy.models[i];
        const std::string name(model.object->name);
        Index parent = model.parent == none ? none : hierarchy.models[model.parent].node;
        Transform local{rest.translation(i, 0), rest.rotation(i, 0), rest.scale(i, 0)};
        if (model.helper != none) {
            add(name + "_unscale", parent, {.translation = local.translation, .scale = rest.helper_scale(i, 0)});
            parent = model.helper;
            local.translation = glm::vec3(0.0F);
        }
        add(name, parent, local);
        model.world = glm::scale(worlds.back(), glm::dvec3(model.metres));
    }
}

} // namespace

Term term_of(std::string_view property) {
    static constexpr std::array<std::string_view, term_count> properties{
        translation_property, rotation_property, scaling_property, "PreRotation", "PostRotation",
        "RotationOffset",     "RotationPivot",   "ScalingOffset",  "ScalingPivot"};
    return static_cast<Term>(std::ranges::find(properties, property) - properties.begin());
}

Hierarchy read_hierarchy(const Source& source, std::span<const Take> takes, Scene& scene) {
    Hierarchy hierarchy{.axes = source.axes, .metres = source.metres};
    read_models(source, hierarchy);
    plan_nodes(hierarchy, study_habits(hierarchy, takes));
    add_nodes(hierarchy, scene);
    return hierarchy;
}

} // namespace sinew::fbx
