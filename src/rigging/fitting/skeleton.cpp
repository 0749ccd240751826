#include "skeleton.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew::fitting {
namespace {

/// The joints that the result has.
Chain kept_joints(const Fit& fit) {
    std::vector<bool> has_child(fit.joints.size(), false);
    Chain kept;
    for (Index i = 0; i < static_cast<Index>(fit.joints.size()); ++i) {
        const TemplateJoint& joint = fit.shape->joints[i];
        const bool needless = joint.spare && has_child[joint.parent] && !fit.joints[i].pin; // Spare ends come last.
        if (fit.joints[i].basis != Basis::absent && !needless) {
            kept.push_back(i);
            if (joint.parent != none && glm::distance(joint.rest, fit.shape->rest(joint.parent)) > 1e-3F) {
                has_child[joint.parent] = true;
            }
        }
    }
    return kept;
}

std::string_view doubt_about(const Fit& fit, Index joint) {
    const FittedJoint& fitted = fit.joints[joint];
    if (!fit.shape->joints[joint].deforms || fitted.basis == Basis::pinned) {
        return {};
    }
    const bool is_root = fit.shape->joints[joint].parent == none; // Many skeletons have theirs on the floor.
    const bool outside = fitted.doubt.empty() && !is_root && fit.body.depth(fitted.position) == 0;
    return outside ? "the place found lies outside the mesh" : fitted.doubt;
}

/// One warning for each cause, which names its joints.
Warnings doubts(const Fit& fit, const Chain& kept) {
    std::vector<std::pair<std::string_view, std::string>> causes;
    for (const Index joint : kept) {
        const std::string_view doubt = doubt_about(fit, joint);
        const std::string& name = fit.shape->joints[joint].name;
        const auto known = std::find_if(causes.begin(), causes.end(), [&](const auto& c) { return c.first == doubt; });
        if (known != causes.end()) {
            known->second += ", " + name;
        } else if (!doubt.empty()) {
            causes.emplace_back(doubt, name);
        }
    }
    Warnings warnings;
    for (const auto& [cause, names] : causes) {
        warnings.push_back(
            fmt::format("unsure of {}: {}; check the result, and correct it with markers", names, cause));
    }
    return warnings;
}

} // namespace

FittedSkeleton make_skeleton(const Fit& fit, std::span<const Marker> markers) {
    const Template& shape = *fit.shape;
    const Chain kept = kept_joints(fit);
    std::vector<Index> node_of(shape.joints.size(), none);
    for (std::size_t i = 0; i < kept.size(); ++i) {
        node_of[kept[i]] = static_cast<Index>(i);
    }
    const auto node = [&](Index joint) { return joint == none ? none : node_of[joint]; };
    const glm::mat3 upright = glm::transpose(fit.body.axes);
    FittedSkeleton result;
    RigReport& report = result.report;
    report.template_name = shape.name;
    report.placement.rotation = glm::normalize(glm::quat_cast(upright));
    report.mirror_x = (upright * fit.body.to_scene(glm::vec3(0.0F))).x;
    report.warnings = doubts(fit, kept);

    Skin& skin = result.skeleton.skins.emplace_back(Skin{.name = shape.name});
    std::vector<Transform> model;
    for (const Index i : kept) {
        const TemplateJoint& joint = shape.joints[i];
        const auto given =
            std::find_if(markers.begin(), markers.end(), [&](const Marker& m) { return m.joint == joint.name; });
        const glm::vec3 position = given != markers.end() ? given->position : fit.body.to_scene(fit.at(i));
        report.markers.push_back({joint.name, position});
        report.twins.push_back(node(joint.twin));

        const Transform placed{upright * position, glm::normalize(bone_swing(fit, i) * joint.axes)};
        const Transform parent = joint.parent == none ? Transform() : model[node(joint.parent)];
        const glm::quat undo = glm::conjugate(parent.rotation);
        model.push_back(placed);
        result.skeleton.nodes.push_back(
            {.name = joint.name,
             .parent = node(joint.parent),
             .local = {undo * (placed.translation - parent.translation), glm::normalize(undo * placed.rotation)}});
        if (joint.deforms) {
            const glm::quat inverse = glm::conjugate(placed.rotation);
            skin.joints.push_back(node(i));
            skin.inverse_binds.push_back(to_matrix(Transform{inverse * -placed.translation, inverse}));
        }
    }
    return result;
}

} // namespace sinew::fitting
