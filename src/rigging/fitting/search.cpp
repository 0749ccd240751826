// Every template is fitted to every way that the body may stand, and the least misfit wins. The idea of embedding a
// template in a body's medial graph is from Baran and Popovic, "Automatic rigging and animation of 3D characters"
// (2007).
#include "search.h"

#include "fit.h"
#include "platform/fail.h"
#include "skeleton.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

// On the scale of `Fit::misfit`.
constexpr float good_misfit = 2.5F;      // No further mirror is tried.
constexpr float content_pins = 15;       // Markers that disagree less do not ask for one either.
constexpr float loose_misfit = 4;        // Beyond this the whole result is doubtful.
constexpr float worst_misfit = 6.2F;     // Beyond this it is no character.
constexpr float upright_bonus = 0.8F;    // Most files are upright,
constexpr float facing_bonus = 0.25F;    // and most of those face +Z.
constexpr float clear_facing = 0.12F;    // With less evidence, front and back are a guess.
constexpr std::size_t decisive_pins = 4; // So many markers overrule the verdict that it is no character.

std::vector<Template> templates_for(const RigOptions& options) {
    std::vector<Template> shapes = options.template_skeleton != nullptr
                                       ? std::vector{template_from(*options.template_skeleton)}
                                       : builtin_templates();
    if (options.template_skeleton == nullptr && !options.template_name.empty()) {
        std::string known;
        for (const Template& shape : shapes) {
            known += (known.empty() ? "" : ", ") + shape.name;
        }
        std::erase_if(shapes, [&](const Template& shape) { return shape.name != options.template_name; });
        if (shapes.empty()) {
            fail(ErrorKind::bad_argument, "there is no template \"{}\"; the built-in ones are {}",
                 options.template_name, known);
        }
    }
    for (const Marker& marker : options.markers) {
        const std::string name = shapes.size() == 1 && !shapes[0].name.empty() ? "the " + shapes[0].name : "the";
        std::erase_if(shapes, [&](const Template& shape) { return shape.find(marker.joint) == none; });
        if (shapes.empty()) {
            fail(ErrorKind::bad_argument, "marker \"{}\" names no joint of {} template", marker.joint, name);
        }
        if (std::count_if(options.markers.begin(), options.markers.end(),
                          [&](const Marker& other) { return other.joint == marker.joint; }) > 1) {
            fail(ErrorKind::bad_argument, "there are two markers for \"{}\"", marker.joint);
        }
    }
    return shapes;
}

void require_near(const Volume& volume, std::span<const Marker> markers) {
    const glm::vec3 size(volume.size);
    for (const Marker& marker : markers) {
        if (!(glm::distance(volume.from_scene(marker.position), size / 2.0F) < glm::length(size))) {
            fail(ErrorKind::bad_argument,
                 "marker \"{}\" lies far from the mesh; markers are in the space of the mesh as it was loaded",
                 marker.joint);
        }
    }
}

Fit fit_template(const Template& shape, const Body& body, const SideBranches& branches,
                 std::span<const Marker> markers) {
    Fit fit{.shape = &shape, .body = body, .scale = body.size.y};
    for (const TemplateJoint& joint : shape.joints) {
        fit.joints.push_back({.position = joint.rest * fit.scale});
    }
    for (const Marker& marker : markers) {
        fit.joints[shape.find(marker.joint)].pin = body.from_scene(marker.position);
    }
    const LegTraces legs = trace_legs(fit);
    fit_arms(fit, branches, legs);
    fit_legs(fit, legs);
    fit_spine(fit);
    return fit;
}

/// How far the markers are from their joints, and how far their pattern is turned from the template's.
float disagreement_with_pins(const Fit& fit) {
    constexpr float distance_weight = 20; // For each height.
    constexpr float turn_weight = 100;    // For a right angle.
    glm::vec3 pins(0.0F);
    glm::vec3 rests(0.0F);
    glm::vec3 moments(0.0F); // The sums of pin times rest, pin squared and rest squared.
    float distance = 0;
    float count = 0;
    for (std::size_t i = 0; i < fit.joints.size(); ++i) {
        if (const auto& pin = fit.joints[i].pin) {
            const glm::vec3 at = *pin / fit.body.size.y;
            const glm::vec3& rest = fit.shape->joints[i].rest;
            pins += at;
            rests += rest;
            moments += glm::vec3(glm::dot(at, rest), glm::dot(at, at), glm::dot(rest, rest));
            distance += glm::distance(*pin, fit.joints[i].position) / fit.body.size.y;
            count += 1;
        }
    }
    if (count == 0) {
        return 0;
    }
    moments -= glm::vec3(glm::dot(pins, rests), glm::dot(pins, pins), glm::dot(rests, rests)) / count;
    const float agreement = moments.x / std::sqrt(std::max(moments.y * moments.z, 1e-12F));
    return distance_weight * distance / count + (count >= decisive_pins ? turn_weight * (1 - agreement) : 0);
}

/// A face takes more vertices than the back of a head. The result is their lead, from -1 to 1.
float detail_of_face(const Fit& fit, std::span<const glm::vec3> corners) {
    constexpr std::size_t samples = 4000;
    const Chain& head = fit.shape->head;
    if (!fit.shape->upright || head.size() < 2 || !fit.missing.empty()) {
        return 0;
    }
    const glm::vec3 base = fit.at(head[head.size() - 2]);
    const float height = fit.at(head.back()).y - base.y;
    const glm::vec3 middle = fit.body.section(base + glm::vec3(0, 0.35F * height, 0), {0, 1, 0}).centre;
    float lead = 0;
    float count = 10; // A few vertices tell nothing.
    for (std::size_t i = 0; i < corners.size(); i += corners.size() / samples + 1) {
        const glm::vec3 offset = fit.body.from_scene(corners[i]) - middle;
        if (std::abs(offset.y) < 0.3F * height && std::abs(offset.x) < 0.3F * height) {
            lead += offset.z > 0 ? 1.0F : -1.0F;
            count += 1;
        }
    }
    return lead / count;
}

float cost_of(const Fit& fit) {
    const bool upright = fit.body.axes[1].y > 0;
    const bool as_given = upright && fit.body.axes[2].z > 0;
    return fit.misfit - fit.facing + disagreement_with_pins(fit) - (upright ? upright_bonus : 0) -
           (as_given ? facing_bonus : 0);
}

std::optional<Fit> best_fit(const Volume& volume, std::span<const glm::vec3> corners,
                            const std::vector<Template>& shapes, const RigOptions& options) {
    constexpr float asymmetry_weight = 10; // For a body that has no overlap with its mirror image.
    constexpr float face_evidence = 0.5F;  // For a head with all its vertices in front.
    std::optional<Fit> best;
    float least = std::numeric_limits<float>::max();
    float done = 0.1F;
    for (const Mirror& mirror : find_mirrors(volume)) {
        const float misfit_at_least = asymmetry_weight * (1 - mirror.overlap);
        const bool settled = best && best->misfit < std::max(good_misfit, misfit_at_least + 1);
        if (settled && disagreement_with_pins(*best) < content_pins) {
            break;
        }
        report(options.progress, "fitting", done);
        done += 0.25F;
        const SideBranches branches = find_side_branches(volume, mirror);
        for (const Body& body : stances(volume, mirror)) {
            for (const Template& shape : shapes) {
                Fit fit = fit_template(shape, body, branches, options.markers);
                fit.misfit += misfit_at_least;
                fit.facing += face_evidence * detail_of_face(fit, corners);
                if (const float cost = cost_of(fit); cost < least) {
                    least = cost;
                    best = std::move(fit);
                }
            }
        }
    }
    return best;
}

[[noreturn]] void refuse(const std::vector<Template>& shapes, const std::optional<Fit>& fit) {
    std::string wanted;
    for (const Template& shape : shapes) {
        wanted += (wanted.empty() ? "a " : " or a ") + shape.name;
    }
    const std::string cause =
        fit && !fit->missing.empty() ? fmt::format("found no {}", fit->missing) : "its parts are out of all proportion";
    fail(ErrorKind::failed, "the mesh does not look like {} ({}); if it is one, pin at least {} joints with markers",
         shapes[0].name.empty() ? "a body for this template" : wanted, cause, decisive_pins);
}

} // namespace

FittedSkeleton fit_skeleton(std::span<const glm::vec3> corners, const RigOptions& options) {
    const std::vector<Template> shapes = templates_for(options);
    report(options.progress, "fitting", 0);
    const Volume volume = body_volume(corners);
    require_near(volume, options.markers);
    std::optional<Fit> fit = best_fit(volume, corners, shapes, options);
    // A user's own template may have any proportions.
    const bool fits =
        fit && (options.template_skeleton != nullptr ? fit->missing.empty() : fit->misfit <= worst_misfit);
    if (!fit || (!fits && options.markers.size() < decisive_pins)) {
        refuse(shapes, fit);
    }
    report(options.progress, "fitting", 0.85F);
    apply_pins(*fit);
    fit_fingers(*fit, corners);
    carry_the_rest(*fit);
    FittedSkeleton result = make_skeleton(*fit, options.markers);
    if (fit->misfit > loose_misfit && options.markers.size() < decisive_pins) {
        result.report.warnings.emplace_back("the mesh is only roughly like the template; check every joint");
    }
    if (fit->shape->legs.empty() && fit->shape->arms.empty()) {
        result.report.warnings.emplace_back(
            "found no pair of limbs in the template, which must be upright and face +Z; only its spine is fitted");
    }
    if (fit->facing < clear_facing && options.markers.empty()) {
        result.report.warnings.emplace_back(
            "unsure which side is the front; if left and right are swapped, pin one hand or foot with a marker");
    }
    return result;
}

} // namespace sinew::fitting
