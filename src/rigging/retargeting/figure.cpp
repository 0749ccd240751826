#include "figure.h"

#include "platform/fail.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

namespace sinew::retargeting {
namespace {

void apply_overrides(Figure& figure, const Overrides& overrides) {
    for (const Role& role : roles(figure.anatomy)) {
        for (const auto& [name, node] : overrides.roles) {
            if (name == role.name) {
                *role.joint = node == none ? none : figure.skeleton.joint_of_node[node];
            }
        }
    }
}

bool all_whole(const Limbs& limbs) {
    return std::ranges::all_of(limbs, &Limb::whole);
}

glm::vec3 trunk_of(const Figure& figure, const Frame& frame) {
    return middle(figure, frame, left_arm) - middle(figure, frame, left_leg);
}

/// Positive where the first limb of each pair is the left. Toes and knees point forward.
float evidence_for_sides(const Figure& figure) {
    const Frame rest = rest_frame(figure);
    const Skeleton& skeleton = figure.skeleton;
    const glm::vec3 ahead = unit(glm::cross(line_through(figure, rest, left_leg), body_up(figure, rest)));
    if (figure.anatomy.quadruped) {
        return glm::dot(ahead, unit(trunk_of(figure, rest)));
    }
    float evidence = 0;
    for (const Limb& leg : {figure.limb(left_leg), figure.limb(right_leg)}) {
        const glm::vec3 line = skeleton.between(leg.upper, leg.end);
        const glm::vec3 foot = skeleton.between(leg.end, main_chain(skeleton, leg.end).back());
        const glm::vec3 knee = across(skeleton.between(leg.upper, leg.lower), unit(line));
        const bool stands = angle_between(-line, trunk_of(figure, rest)) < 40 * degree;
        evidence += stands ? glm::dot(foot + knee, ahead) / glm::length(line) : 0.0F;
    }
    return evidence + 0.02F * ahead.z;
}

/// Names settle the sides unless the shape clearly says otherwise.
void settle_sides(Figure& figure, bool named) {
    Limbs& limbs = figure.anatomy.limbs;
    const Frame rest = rest_frame(figure);
    if (!named && glm::dot(line_through(figure, rest, left_arm), line_through(figure, rest, left_leg)) < 0) {
        std::swap(limbs[left_arm], limbs[right_arm]);
    }
    const Side side = figure.skeleton[limbs[left_leg].upper].name.side;
    const float said = side == Side::unknown ? 0.0F : (side == Side::left ? 0.2F : -0.2F);
    if (evidence_for_sides(figure) + said < 0) {
        std::swap(limbs[left_arm], limbs[right_arm]);
        std::swap(limbs[left_leg], limbs[right_leg]);
    }
}

void hang_limbs(Figure& figure) {
    for (const Limb& limb : figure.anatomy.limbs) {
        hang(figure.skeleton, limb.lower, limb.upper);
        hang(figure.skeleton, limb.end, limb.lower);
    }
}

std::array<Joints, 4> chains_of_limbs(const Figure& figure) {
    std::array<Joints, 4> chains;
    for (std::size_t i = 0; i < chains.size(); ++i) {
        chains[i] = main_chain(figure.skeleton, figure.limb(i).upper);
    }
    return chains;
}

void find_limbs(Figure& figure) {
    Skeleton& skeleton = figure.skeleton;
    Limbs& limbs = figure.anatomy.limbs;
    limbs = limbs_by_name(skeleton);
    const bool named = all_whole(limbs);
    if (named) {
        hang_limbs(figure);
    } else {
        hang_loose_ends(skeleton);
    }
    const std::array<Joints, 4> chains = named ? chains_of_limbs(figure) : limb_chains(skeleton);
    const bool four = !chains[left_arm].empty();
    const std::optional<glm::vec3> down = four ? all_fours(skeleton, chains) : std::nullopt;
    const bool some_named = std::ranges::any_of(limbs, &Limb::whole);
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        if (down) {
            limbs[i] = quadruped_limb(skeleton, chains[i], *down);
        } else if (!named && !chains[i].empty() && (four || !some_named)) {
            limbs[i] = biped_limb(skeleton, chains[i], chains[i ^ 1U], i >= left_leg);
        }
    }
    figure.anatomy.quadruped = down.has_value();
    if (all_whole(limbs)) {
        settle_sides(figure, named);
    }
}

/// Such as "left arm and legs"; empty where all four limbs have two bones of some length.
std::string missing_limbs(const Figure& figure) {
    const auto lacks = [&](std::size_t i) {
        const Limb& limb = figure.limb(i);
        return !limb.whole() || !std::isnormal(figure.skeleton.distance(limb.upper, limb.lower)) ||
               !std::isnormal(figure.skeleton.distance(limb.lower, limb.end));
    };
    std::string missing;
    for (const auto& [left, name] : {std::pair{left_arm, "arm"}, {left_leg, "leg"}}) {
        if (lacks(left) || lacks(left + 1)) {
            const bool both = lacks(left) && lacks(left + 1);
            const char* side = lacks(left) ? "left " : "right ";
            missing +=
                fmt::format("{}{}{}{}", missing.empty() ? "" : " and no ", both ? "" : side, name, both ? "s" : "");
        }
    }
    return missing;
}

/// Turns the skeleton upright to face +Z, above the origin. Returns whether +Y was up already.
bool stand_upright(Figure& figure) {
    const Frame rest = rest_frame(figure);
    const bool by_legs = figure.neutral || figure.anatomy.quadruped;
    const glm::vec3 up = by_legs ? snap_to_axis(body_up(figure, rest), 20 * degree) : unit(trunk_of(figure, rest));
    const glm::vec3 hips = across(line_through(figure, rest, left_leg), up);
    const glm::quat turn = glm::conjugate(basis(figure.neutral ? snap_to_axis(hips, 6 * degree) : hips, up));
    transform(figure.skeleton, to_matrix(Transform{-horizontal(turn * centre(figure, rest)), turn}));
    return up == upward;
}

/// Hangs from the body whatever its file parents elsewhere, so that no flesh is left behind.
void hang_strays(Figure& figure) {
    Skeleton& skeleton = figure.skeleton;
    Anatomy& anatomy = figure.anatomy;
    // Rigify hangs the limbs from weightless copies of the spine's joints.
    const Joints back = path(skeleton, anatomy.spine, anatomy.head);
    for (const Index copy : skeleton.has_flesh ? branch(skeleton, anatomy.hips) : Joints()) {
        for (const Index joint : back) {
            if (skeleton[copy].area == 0 && skeleton.distance(copy, joint) < 1e-4F * figure.leg_length) {
                hang(skeleton, copy, joint);
            }
        }
    }
    hang(skeleton, anatomy.spine, anatomy.hips);
    hang(skeleton, anatomy.chest, anatomy.spine);
    const Index chest = anatomy.chest != none ? anatomy.chest : anatomy.hips;
    hang(skeleton, anatomy.neck, chest);
    hang(skeleton, anatomy.head, anatomy.neck != none ? anatomy.neck : chest);
    for (std::size_t i = 0; i < anatomy.limbs.size(); ++i) {
        const Limb& limb = anatomy.limbs[i];
        hang(skeleton, limb.upper, limb.girdle);
        hang(skeleton, limb.girdle != none ? limb.girdle : limb.upper, i < left_leg ? chest : anatomy.hips);
        hang(skeleton, limb.toe, limb.end);
    }
    const Joints body = branch(skeleton, anatomy.hips);
    for (Index joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
        if (skeleton[joint].area > 0 && !within(skeleton, joint, anatomy.hips)) {
            hang(skeleton, joint,
                 std::ranges::min(body, {}, [&](Index part) { return skeleton.distance(part, joint); }));
        }
    }
}

struct Attempt {
    Figure figure;
    std::string missing;
    float fault = std::numeric_limits<float>::infinity();
};

Attempt read_figure(Skeleton skeleton, const Overrides& overrides) {
    Attempt attempt{.figure = {.skeleton = std::move(skeleton)}};
    Figure& figure = attempt.figure;
    find_limbs(figure);
    apply_overrides(figure, overrides);
    attempt.missing = missing_limbs(figure);
    if (!attempt.missing.empty()) {
        return attempt;
    }
    hang_limbs(figure);
    figure.anatomy.quadruped = all_fours(figure.skeleton, chains_of_limbs(figure)).has_value();
    for (std::size_t i = figure.first_leg(); i <= right_leg; ++i) {
        const Limb& leg = figure.limb(i);
        const float length =
            figure.skeleton.distance(leg.upper, leg.lower) + figure.skeleton.distance(leg.lower, leg.end);
        figure.leg_length += length / static_cast<float>(4 - figure.first_leg());
    }
    const float fault = posture_fault(figure, rest_frame(figure));
    figure.neutral = fault < most_neutral_fault;
    figure.stands_in_scene = stand_upright(figure) && figure.neutral;
    find_trunk(figure.skeleton, figure.anatomy);
    for (std::size_t i = left_arm; i < figure.first_leg(); ++i) {
        figure.anatomy.hands[i] = find_fingers(figure.skeleton, figure.limb(i));
    }
    apply_overrides(figure, overrides);
    if (figure.anatomy.hips == none) {
        attempt.missing = "hips that join its legs to its arms";
        return attempt;
    }
    hang_strays(figure);
    const Index fork = common_ancestor(figure.skeleton, figure.limb(left_leg).upper, figure.limb(right_leg).upper);
    figure.pelvis = within(figure.skeleton, fork, figure.anatomy.hips) ? fork : figure.anatomy.hips;
    attempt.fault = fault;
    return attempt;
}

/// The bind pose at the default pose's size, since a skin may be stored in other units.
std::vector<Affine> bind_model(const Scene& scene, std::span<const Affine> default_model) {
    std::vector<Affine> model = local_to_model(scene, bind_pose(scene));
    const std::vector<Index> joints = joint_nodes(scene);
    std::vector<float> ratios;
    for (const Index joint : joints) {
        const auto volume = [](const Affine& affine) { return glm::determinant(glm::mat3(to_matrix(affine))); };
        if (const float ratio = volume(default_model[joint]) / volume(model[joint]); std::isnormal(ratio)) {
            ratios.push_back(std::cbrt(std::abs(ratio)));
        }
    }
    std::ranges::sort(ratios);
    const Affine resize = to_affine(Transform{.scale = glm::vec3(ratios.empty() ? 1.0F : ratios[ratios.size() / 2])});
    for (Affine& affine : model) {
        affine = resize * affine;
    }
    return model;
}

std::vector<Affine> model_at(const Scene& scene, const Clip& clip, float time) {
    Pose pose = default_pose(scene);
    sample(scene, clip, time, pose);
    return local_to_model(scene, pose);
}

float most_neutral_time(const Scene& scene, const Clip& clip, const Figure& figure) {
    constexpr int tries = 64;
    std::pair best(std::numeric_limits<float>::infinity(), 0.0F);
    for (int i = 0; i <= tries; ++i) {
        const float time = duration(clip) * static_cast<float>(i) / tries;
        best = std::min(best, {posture_fault(figure, frame_at(figure, model_at(scene, clip, time))), time});
    }
    return best.second;
}

/// Tries the default pose, the bind pose, the clip's first frame and its most neutral one.
Attempt best_attempt(const Scene& scene, const Clip* clip, const Overrides& overrides, std::span<const Flesh> flesh) {
    std::vector<Index> wanted = overrides.others;
    for (const auto& [role, node] : overrides.roles) {
        wanted.insert(wanted.end(), node == none ? 0 : 1, node);
    }
    const std::vector<Affine> default_model = local_to_model(scene, default_pose(scene));
    Attempt best = read_figure(make_skeleton(scene, default_model, flesh, wanted), overrides);
    const auto consider = [&](const std::vector<Affine>& model, bool of_clip) {
        constexpr float clearly = 0.02F;
        Attempt next = read_figure(make_skeleton(scene, model, flesh, wanted), overrides);
        const bool same_kind = !best.missing.empty() || next.figure.anatomy.quadruped == best.figure.anatomy.quadruped;
        if (next.fault + clearly < best.fault && (same_kind || !of_clip || !next.figure.anatomy.quadruped)) {
            best = std::move(next);
            best.figure.stands_in_scene = false;
        }
    };
    if (!scene.skins.empty() && best.fault > 0.02F) {
        consider(bind_model(scene, default_model), false);
    }
    if (clip != nullptr && !best.figure.neutral) {
        consider(model_at(scene, *clip, 0), true);
    }
    if (clip != nullptr && !best.figure.neutral && best.missing.empty()) {
        consider(model_at(scene, *clip, most_neutral_time(scene, *clip, best.figure)), true);
        best.figure.neutral = false; // A moment in passing says nothing of where the head or the feet rest.
    }
    return best;
}

} // namespace

Figure make_figure(const Scene& scene, const Clip* clip, const Overrides& overrides, std::string_view owner) {
    const std::vector<Flesh> flesh = measure_flesh(scene);
    Attempt best = best_attempt(scene, clip, overrides, flesh);
    if (!best.missing.empty() && !flesh.empty()) { // The skin may cover only a part of the skeleton.
        best = best_attempt(scene, clip, overrides, {});
    }
    if (!best.missing.empty() && joint_nodes(scene).empty()) {
        fail(ErrorKind::failed, "{} has no skeleton", owner);
    }
    if (!best.missing.empty()) {
        fail(ErrorKind::failed, "{} has no {} that could be found among its {} joints; a joint map can name them",
             owner, best.missing, joint_nodes(scene).size());
    }
    Figure& figure = best.figure;
    const Frame found = frame_at(figure, local_to_model(scene, default_pose(scene)));
    figure.home = horizontal(centre(figure, found));
    if (angle_between(body_up(figure, found), upward) < 45 * degree) {
        figure.heading =
            heading_of(snap_to_axis(glm::cross(line_through(figure, found, left_leg), upward), 25 * degree));
    }
    return std::move(figure);
}

} // namespace sinew::retargeting
