#include "fit.h"

#include "finishing.h"
#include "platform/fail.h"
#include "user_overrides.h"

#include <fmt/ranges.h>

#include <memory>

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float likely_thing = 0.6F;        // The chance that it is no creature, from which it is refused,
    float surely_thing = 0.995F;      // and that for one with four limbs
    float clear_limb = 1;             // of so many patches each.
    float least_clarity = 0.62F;      // With less, the network can make nothing of it.
    float maybe_thing = 0.1F;         // From this chance, what seems a prop may be the thing itself.
    float least_scenery = 8;          // Patches. A smaller base or prop does not disturb the fit.
    float other_creature = 5;         // The lead of another plan at which the one that was asked for is refused.
    float most_uncovered = 0.22F;     // Of a creature's surface, far from every bone.
    float second_creature = 0.8F;     // A group of pieces with this chance of one kind is a creature by itself.
    std::size_t decisive_markers = 4; // So many overrule the verdict that it is none.
    float stacked_gap = 0.06F;        // Of the diagonal. Groups so near above each other are one body of loose parts.
} limits;

std::span<const Plan> creature_plans() {
    return body_plans().first(body_plans().size() - 1);
}

std::span<const Plan> plans_named(const std::string& name) {
    const auto plan = std::ranges::find(body_plans(), name, &Plan::name);
    if (!name.empty() && plan == body_plans().end()) {
        fail(ErrorKind::bad_argument, "there is no template \"{}\"; the built-in ones are {}", name,
             fmt::join(rig_templates(), ", "));
    }
    return name.empty() || name == body_plans().back().name ? creature_plans() : std::span(plan, 1);
}

/// A toy that is nearly an egg looks much like a thing, but it has limbs.
bool looks_like_a_thing(const Labelling& reading) {
    const auto limbs = std::ranges::count_if(
        reading.limbs, [](const SeenLimb& limb) { return limb.tally.weight > limits.clear_limb; });
    return reading.evidence->clarity() < limits.least_clarity ||
           reading.evidence->chance_of(BodyKind::thing) >
               (limbs >= 4 && reading.plan->build != Build::swimmer ? limits.surely_thing : limits.likely_thing);
}

void refuse_two_creatures(const SortedSurface& surface) {
    const std::vector<Soup> groups = large_groups(surface);
    const auto stacked = [&] {
        const Bounds a = box_of(groups[0]);
        const Bounds b = box_of(groups[1]);
        const glm::vec3 gap = glm::max(a.min, b.min) - glm::min(a.max, b.max);
        return gap.y > std::max(gap.x, gap.z) && gap.y < limits.stacked_gap;
    };
    const bool two = !groups.empty() && !stacked() && std::ranges::all_of(groups, [](const Soup& group) {
        const Solid shape = make_solid(group);
        const Evidence evidence = gather_evidence(stances(shape), {});
        // A weapon or a loose limb can pass for a fish or a snake, so those kinds do not count.
        return std::ranges::any_of(creature_plans(), [&](const Plan& plan) {
            return plan.build != Build::swimmer && evidence.kinds[plan.kind] > limits.second_creature;
        });
    });
    if (two) {
        fail(ErrorKind::failed, "the file holds two or more characters; save each in a file of its own");
    }
}

std::vector<Hint> read_markers(const RigOptions& options, const SortedSurface& surface, const Solid& shape,
                               const UserTemplate* user) {
    const std::vector<Marker>& markers = options.markers;
    std::vector<Hint> hints;
    const glm::vec3 size(shape.volume.size);
    for (const Marker& marker : markers) {
        if (std::ranges::count(markers, marker.joint, &Marker::joint) > 1) {
            fail(ErrorKind::bad_argument, "there are two markers for \"{}\"", marker.joint);
        }
        const glm::vec3 position = shape.volume.from_surface(surface.from_scene(marker.position) * shape.to_file);
        if (!(glm::distance(position, size / 2.0F) < glm::length(size))) {
            fail(ErrorKind::bad_argument,
                 "marker \"{}\" lies far from the mesh; markers are in the space of the mesh as it was loaded",
                 marker.joint);
        }
        hints.push_back(hint_of(marker.joint, position, user, !options.corrections.removed_chains.empty()));
    }
    return hints;
}

/// A shape, and what is known of it. It points into itself.
struct Survey {
    Solid shape;
    std::vector<Hint> hints;
    Evidence evidence;

    /// Takes the surface's flesh.
    Survey(SortedSurface& surface, const RigOptions& options, const UserTemplate* user)
        : shape(make_solid(std::move(surface.flesh))), hints(read_markers(options, surface, shape, user)) {
        std::vector<Stance> ways = stances(shape);
        if (options.upright && !options.corrections.up) {
            std::erase_if(ways, [](const Stance& stance) { return stance.axes[1].y < 0.7F; });
        }
        keep_stances(ways, options.corrections);
        evidence = gather_evidence(ways, hints);
    }
    Survey(const Survey&) = delete;
    Survey& operator=(const Survey&) = delete;
};

/// The votes in the space of the flesh, where they clearly show a creature with a base or a prop. Else none.
std::vector<Vote> votes_for_scenery(const Evidence& evidence) {
    const Tally scenery = evidence.count([](const Vote& vote) {
        return ramp(0.7F, 0.9F, std::max(vote.regions[Region::base], vote.regions[Region::prop]));
    });
    if (scenery.weight < limits.least_scenery || evidence.chance_of(BodyKind::thing) > limits.maybe_thing) {
        return {};
    }
    const Solid& shape = *evidence.stance.shape;
    std::vector<Vote> votes = evidence.votes;
    for (Vote& vote : votes) {
        vote.point = shape.to_file * shape.volume.to_surface(evidence.stance.to_grid(vote.point));
    }
    return votes;
}

Draft draft_of(const Labelling& labelling, const UserTemplate* user, std::span<const Marker> markers,
               std::span<const std::string> removed) {
    const Stance& stance = labelling.evidence->stance;
    Draft draft = labelling.plan->build == Build::upright ? draft_upright(labelling) : draft_level(labelling);
    add_extras(labelling, draft);
    draft.body.size = stance.shape->size;
    draft.body.height = stance.size.y;
    complete(draft.body);
    name_joints(draft.body);
    if (user == nullptr) {
        match_girdles(draft.body, markers);
        // A marked wrist shows where to look for fingers. Loose chains wait, since their names go by their places.
        std::vector<Marker> on_body(markers.begin(), markers.end());
        std::erase_if(on_body, [](const Marker& marker) {
            return hint_of(marker.joint, {}, nullptr, false).kind == ChainKind::loose;
        });
        apply_markers(draft, on_body, stance.shape->size);
    }
    add_fingers(stance, draft);
    complete(draft.body);
    name_joints(draft.body);
    if (user != nullptr) {
        draft = lay_template(*user, draft);
    } else {
        remove_chains(draft, removed);
        add_marked_chains(draft, markers);
    }
    apply_markers(draft, markers, stance.shape->size);
    return draft;
}

/// The cheapest reading whose body has a joint for every marker.
std::pair<const Labelling*, Draft> first_that_fits(std::vector<Labelling>& readings, const UserTemplate* user,
                                                   std::vector<Marker> markers, std::span<const Hint> hints,
                                                   std::span<const std::string> removed) {
    std::string stray;
    for (Labelling& reading : readings) {
        share_votes(*reading.evidence, reading.limbs);
        for (std::size_t i = 0; i < markers.size(); ++i) {
            markers[i].position = reading.evidence->stance.from_grid(hints[i].position);
        }
        Draft draft = draft_of(reading, user, markers, removed);
        const Marker* marker = stray_marker(draft.body, markers);
        if (marker == nullptr) {
            return {&reading, std::move(draft)};
        }
        stray = stray.empty() ? marker->joint : stray;
    }
    fail(ErrorKind::bad_argument, "marker \"{}\" names no joint of the {}", stray,
         user != nullptr ? "template" : readings.front().plan->name);
}

/// Decides how the scene is turned, scaled and moved. Returns the change from the stance's space to the placed scene.
Transform place(const SortedSurface& surface, const Stance& stance, const RigOptions& options, Fitted& fitted) {
    const glm::mat3 upright = glm::transpose(stance.axes_in_file());
    const auto placed = [&](const glm::vec3& point) {
        return upright * surface.to_scene(stance.shape->to_file * point);
    };
    Bounds box;
    for (const glm::vec3& point : stance.shape->flesh.points) {
        box.add(placed(point));
    }
    const float factor = options.height ? *options.height / std::max(box.size().y, 1e-6F * glm::length(box.size())) : 1;
    const Volume& volume = stance.shape->volume;
    Transform change{.translation = placed(volume.to_surface(stance.origin)) * factor,
                     .scale = glm::vec3(volume.cell * surface.scale * factor)};
    Transform& placement = fitted.report.placement;
    placement = {.rotation = glm::normalize(glm::quat_cast(upright)), .scale = glm::vec3(factor)};
    if (options.centre) {
        const glm::vec3 root = change.translation + change.scale * fitted.body.skeleton.at(fitted.body.root);
        placement.translation = {-root.x, -box.min.y * factor, -root.z};
        change.translation += placement.translation;
    }
    fitted.report.mirror_x = change.translation.x;
    fitted.body.height = box.size().y * factor;
    fitted.body.size = std::max({box.size().x, box.size().y, box.size().z}) * factor;
    fitted.body.stage = {
        .translation = {change.translation.x, box.min.y * factor + placement.translation.y, change.translation.z}};
    fitted.body.from_scene = {.translation = -fitted.body.stage.translation};
    return change;
}

/// The joint above each in the scene. A user's skeleton keeps its file's hierarchy.
Joints scene_parents(const Body& body, const UserTemplate* user) {
    Joints parents;
    for (const Joint& joint : body.skeleton.joints) {
        Index parent = joint.parent;
        if (user != nullptr && joint.node != none) {
            parent = none;
            for (Index node = user->scene->nodes[joint.node].parent; node != none && parent == none;
                 node = user->scene->nodes[node].parent) {
                parent = user->body.skeleton.joint_of_node[node];
            }
        }
        parents.push_back(parent);
    }
    return parents;
}

/// Gives each joint a node and a marker. The body is in its final space.
void make_nodes(const UserTemplate* user, std::span<const Marker> given, Fitted& fitted) {
    Body& body = fitted.body;
    Skeleton& skeleton = body.skeleton;
    const std::vector<glm::quat> axes = user != nullptr ? template_axes(*user, body) : own_axes(body);
    const Joints parents = scene_parents(body, user);
    const std::vector<Index> skinned = user != nullptr ? joint_nodes(*user->scene) : std::vector<Index>();
    const Transform& placement = fitted.report.placement;
    Skin& skin = fitted.skeleton.skins.emplace_back(Skin{.name = fitted.report.template_name});
    skeleton.joint_of_node = skeleton.order;
    if (std::ranges::all_of(skeleton.order, [&](Index joint) { return parents[joint] < joint; })) {
        std::ranges::sort(skeleton.joint_of_node);
    }
    for (const Index index : skeleton.joint_of_node) {
        Joint& joint = skeleton.joints[index];
        const bool deforms = user != nullptr ? std::ranges::count(skinned, joint.node) > 0 : joint.use != JointUse::end;
        const Index parent = parents[index];
        const glm::vec3 position = joint.position + body.stage.translation;
        const glm::quat undo = parent == none ? unturned : glm::conjugate(axes[parent]);
        joint.node = static_cast<Index>(fitted.skeleton.nodes.size());
        joint.axes = glm::mat3_cast(axes[index]);
        fitted.skeleton.nodes.push_back({.name = joint.name,
                                         .parent = parent == none ? none : skeleton[parent].node,
                                         .local = {parent == none ? position : undo * skeleton.between(parent, index),
                                                   glm::normalize(undo * axes[index])}});
        if (deforms) {
            const glm::quat inverse = glm::conjugate(axes[index]);
            skin.joints.push_back(joint.node);
            skin.inverse_binds.push_back(to_matrix(Transform{inverse * -position, inverse}));
        }
        const auto marker = std::ranges::find(given, joint.name, &Marker::joint);
        const glm::vec3 found =
            glm::conjugate(placement.rotation) * ((position - placement.translation) / placement.scale);
        fitted.report.markers.push_back({joint.name, marker != given.end() ? marker->position : found});
    }
    fitted.report.twins.assign(skeleton.joints.size(), none);
    for (const Chain& chain : body.chains) {
        const Joints own = with_tip(chain);
        const Joints other = chain.twin == none ? Joints() : with_tip(body.chains[chain.twin]);
        for (std::size_t i = 0; own.size() == other.size() && i < own.size(); ++i) {
            fitted.report.twins[skeleton[own[i]].node] = skeleton[other[i]].node;
        }
    }
}

} // namespace

Fitted fit(const Outside& outside, const RigOptions& options) {
    std::optional<UserTemplate> own;
    if (options.template_skeleton != nullptr) {
        own = read_template(*options.template_skeleton);
    }
    const UserTemplate* user = own ? &*own : nullptr;
    const std::span<const Plan> plans =
        user != nullptr ? std::span(&user->plan, 1) : plans_named(options.template_name);
    const bool takes_anything = user == nullptr && options.template_name == body_plans().back().name;
    const Corrections& corrections = options.corrections;
    report(options.progress, "sorting the pieces", 0);
    SortedSurface surface = sort_surface(outside, corrections.pieces);
    if (!takes_anything && !corrections.accept) {
        refuse_two_creatures(surface);
    }
    report(options.progress, "finding the limbs", 0.3F);
    auto survey = std::make_unique<Survey>(surface, options, user);
    if (const std::vector<Vote> votes = votes_for_scenery(survey->evidence); !votes.empty()) {
        SortedSurface less = sort_surface(outside, corrections.pieces, votes);
        if (less.uses != surface.uses) {
            surface = std::move(less);
            survey = std::make_unique<Survey>(surface, options, user);
        }
    }
    const Evidence& evidence = survey->evidence;
    const std::vector<Hint>& hints = survey->hints;
    const bool marked = options.markers.size() >= limits.decisive_markers;
    std::vector<Labelling> readings = label(evidence, plans, hints);
    const bool is_thing = looks_like_a_thing(readings.front());
    if (takes_anything && !marked && is_thing) {
        readings = label(evidence, body_plans().last(1), hints);
    }
    report(options.progress, "placing the joints", 0.8F);
    auto [chosen, draft] = first_that_fits(readings, user, options.markers, hints, corrections.removed_chains);

    Fitted fitted{.report = {.template_name = std::string(chosen->plan->name)}, .still = std::move(surface.still)};
    fitted.report.uses = std::move(surface.uses);
    complete(draft.body);
    const bool covered = judge(readings, *chosen, draft, marked, fitted.report) < limits.most_uncovered;
    const bool is_another =
        user == nullptr && plans.size() == 1 && chosen->cost > limits.other_creature &&
        label(evidence, creature_plans(), hints).front().cost + limits.other_creature < chosen->cost;
    if ((is_thing || !covered || is_another) && !marked && !takes_anything && !corrections.accept) {
        fitted.refusal =
            fmt::format("the mesh does not look like {}; rig it with --template free, or correct the guess "
                        "that --save-markers writes and give it back with --markers",
                        user != nullptr ? "its template"
                                        : (plans.size() > 1 ? "a creature" : "the template " + options.template_name));
    }
    fitted.body = std::move(draft.body);
    Transform change = place(surface, evidence.stance, options, fitted);
    change.translation -= fitted.body.stage.translation;
    transform(fitted.body.skeleton, change);
    fitted.votes = evidence.votes;
    for (Vote& vote : fitted.votes) {
        vote.point = fitted.body.stage.translation + change.translation + change.scale * vote.point;
    }
    complete(fitted.body);
    make_nodes(user, options.markers, fitted);
    return fitted;
}

} // namespace sinew::rigging::fitting
