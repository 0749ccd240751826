#include "formats/fbx/models.h"

namespace sinew::fbx {
namespace {

/// Exporters leave rounding noise in scales, which would make every joint look scaled.
glm::vec3 without_noise(glm::dvec3 scale) {
    constexpr double noise = 2e-6;
    for (int axis = 0; axis < 3; ++axis) {
        scale[axis] = std::abs(scale[axis] - 1) < noise ? 1 : scale[axis];
    }
    return scale;
}

} // namespace

Playback::Playback(const Hierarchy& hierarchy, const Take& take)
    : hierarchy_(hierarchy), take_(take), channels_(hierarchy.models.size()) {
    for (const Channel& channel : take.channels) {
        const Index model = hierarchy.by_object[channel.target->index];
        if (const Term which = term_of(channel.property); model != none && which != term_count) {
            Channels& run = channels_[model][which];
            run = {run.empty() ? &channel : run.data(), run.size() + 1};
        }
    }
}

glm::dvec3 Playback::term(Index model, Term which, double time) const {
    const Model& own = hierarchy_.models[model];
    const Channels channels = channels_[model][which];
    return channels.empty() ? own.terms[which] : take_.blended(channels, time, own.terms[which], own.order);
}

glm::dquat Playback::own_rotation(Index model, double time) const {
    const Model& own = hierarchy_.models[model];
    const glm::dquat rotation = from_euler(term(model, rotation_term, time), own.order);
    if (!own.is_oriented) {
        return rotation;
    }
    return from_euler(term(model, pre_rotation_term, time)) * rotation *
           glm::conjugate(from_euler(term(model, post_rotation_term, time)));
}

glm::dvec3 Playback::own_scale(Index model, double time) const {
    constexpr double least = 1e-6;
    glm::dvec3 scale = term(model, scaling_term, time);
    for (int axis = 0; hierarchy_.divides_by_scales && axis < 3; ++axis) {
        scale[axis] = std::abs(scale[axis]) < least ? least : scale[axis];
    }
    return scale;
}

glm::dvec3 Playback::whole_scale(Index model, double time) const {
    glm::dvec3 scale(1.0);
    for (; model != none; model = hierarchy_.models[model].carrier) {
        scale *= own_scale(model, time);
    }
    return scale;
}

bool Playback::has_pivots(Index model) const {
    for (const Term which : {rotation_offset_term, rotation_pivot_term, scaling_offset_term, scaling_pivot_term}) {
        if (hierarchy_.models[model].terms[which] != glm::dvec3(0.0) || !channels_[model][which].empty()) {
            return true;
        }
    }
    return false;
}

glm::vec3 Playback::translation(Index model, double time) const {
    glm::dvec3 origin = term(model, translation_term, time);
    if (has_pivots(model)) {
        const glm::dvec3 rotation_pivot = term(model, rotation_pivot_term, time);
        const glm::dvec3 scaled = term(model, scaling_offset_term, time) +
                                  term(model, scaling_pivot_term, time) * (1.0 - own_scale(model, time));
        origin += term(model, rotation_offset_term, time) + rotation_pivot +
                  own_rotation(model, time) * (scaled - rotation_pivot);
    }
    const Index parent = hierarchy_.models[model].parent;
    return parent == none ? hierarchy_.axes * origin * hierarchy_.metres : origin * hierarchy_.models[parent].metres;
}

glm::quat Playback::rotation(Index model, double time) const {
    const glm::dquat own = own_rotation(model, time);
    return glm::quat(hierarchy_.models[model].parent == none ? hierarchy_.axes * own : own);
}

glm::vec3 Playback::scale(Index model, double time) const {
    const Model& own = hierarchy_.models[model];
    glm::dvec3 scale = own.helper == none ? own_scale(model, time) : whole_scale(model, time);
    if (own.helper == none && own.inherit == Inherit::without_parent_scale) {
        scale /= own_scale(own.parent, time);
    }
    return without_noise(scale / own.folded);
}

glm::vec3 Playback::helper_scale(Index model, double time) const {
    return without_noise(1.0 / whole_scale(hierarchy_.models[model].parent, time));
}

bool Playback::add_inputs(Index model, Property property, std::vector<Channels>& inputs) const {
    const Model& own = hierarchy_.models[model];
    const std::array<Channels, term_count>& channels = channels_[model];
    if (property == Property::rotation) {
        inputs.insert(inputs.end(),
                      {channels[rotation_term], channels[pre_rotation_term], channels[post_rotation_term]});
        return false;
    }
    if (property == Property::translation) {
        const bool is_plain = !has_pivots(model);
        inputs.insert(inputs.end(), channels.begin(), is_plain ? channels.begin() + 1 : channels.end());
        return is_plain;
    }
    inputs.push_back(channels[scaling_term]);
    if (own.helper == none && own.inherit != Inherit::without_parent_scale) {
        return true;
    }
    for (Index above = own.parent; above != none;
         above = own.helper == none ? none : hierarchy_.models[above].carrier) {
        inputs.push_back(channels_[above][scaling_term]);
    }
    return false;
}

} // namespace sinew::fbx
