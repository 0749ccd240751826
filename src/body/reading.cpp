#include "body/reading.h"

#include "body/gathering.h"
#include "body/labelling.h"
#include "body/seen_limbs.h"
#include "body/thumbs.h"
#include "body/tuning.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

namespace sinew {
namespace {

namespace posture = body_tuning::posture;

/// VRM's humanoid map, and then the joint map, as roles.
std::vector<std::pair<std::string, Index>> stated_roles(const Scene& scene, const Reading& reading) {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 12> of_vrm{{
        {"hips", "Hips"},
        {"spine", "Spine"},
        {"neck", "Neck"},
        {"head", "Head"},
        {"Shoulder", "Shoulder"},
        {"UpperArm", "Arm"},
        {"LowerArm", "ForeArm"},
        {"Hand", "Hand"},
        {"UpperLeg", "UpLeg"},
        {"LowerLeg", "Leg"},
        {"Foot", "Foot"},
        {"Toes", "ToeBase"},
    }};
    std::vector<std::pair<std::string, Index>> stated;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const std::string_view role = scene.nodes[node].role;
        const std::string side = role.starts_with("left") ? "Left" : (role.starts_with("right") ? "Right" : "");
        for (const auto& [vrm, ours] : of_vrm) {
            if (role.substr(side.size()) == vrm) {
                stated.emplace_back(side + std::string(ours), node);
            }
        }
    }
    stated.insert(stated.end(), reading.roles.begin(), reading.roles.end());
    return stated;
}

void turn_body(Body& body, const glm::quat& turn) {
    transform(body.skeleton, {.rotation = turn});
    body.from_scene.rotation = turn * body.from_scene.rotation;
}

/// Stands a biped as its file has it where that is about upright, and else by its back.
void stand_biped(Body& body) {
    turn_body(body, glm::conjugate(body.from_scene.rotation));
    body.from_scene = {};
    const Frame rest = rest_frame(body);
    glm::vec3 up = body.neutral
                       ? snap_to_axis(body_up(body, rest), posture::up_snap)
                       : unit_or(middle(body, rest, ChainKind::arm) - middle(body, rest, ChainKind::leg), upward);
    const bool on_its_feet =
        body.skeleton.has_flesh && angle_between(body_up(body, rest), upward) < body_tuning::biped::standing_lean;
    up = on_its_feet ? upward : up;
    const glm::vec3 hips = across(line_through(body, rest, ChainKind::leg), up);
    const float snap = body.neutral ? posture::side_snap : (on_its_feet ? posture::heading_snap : 0.0F);
    turn_body(body, glm::conjugate(basis(snap_to_axis(hips, snap), up)));
}

/// Whether a bare skeleton rests with its feet on its scene's floor and its legs under it, as a capture's seldom does.
bool made_to_stand(const Body& body) {
    const auto under_it = [&](const Chain* leg) {
        const glm::vec3 line = body.skeleton.between(leg->limb.end, leg->limb.upper);
        return angle_between({line.x, line.y, 0}, upward) < posture::side_snap;
    };
    return body.neutral && is_biped(body) && angle_between(body.from_scene.rotation * upward, upward) < degree &&
           std::abs(body.from_scene.translation.y) < body_tuning::flesh::least_foot * body.leg_length &&
           std::ranges::all_of(body.all(ChainKind::leg), under_it);
}

struct Attempt {
    Body body{};
    float fault = std::numeric_limits<float>::infinity();
};

class Reader {
public:
    Reader(const Scene& scene, const Reading& reading, std::vector<NodeFlesh> flesh)
        : scene_(scene), reading_(reading), flesh_(std::move(flesh)), roles_(stated_roles(scene, reading)),
          bones_(reading.bones), default_model_(local_to_model(scene, default_pose(scene))) {
        for (const auto& [role, node] : roles_) {
            bones_.insert(bones_.end(), node == none ? 0 : 1, node);
        }
    }

    /// Tries the default pose, the bind pose, the clip's first frame and its most neutral one.
    [[nodiscard]] Body read() const {
        Attempt best = attempt(reading_.model.empty() ? default_model_ : reading_.model);
        if (!reading_.model.empty() || best.body.chains.empty()) {
            return std::move(best.body);
        }
        const auto consider = [&](std::span<const Affine> model) {
            Attempt next = attempt(model);
            const int bipeds = static_cast<int>(is_biped(next.body)) - static_cast<int>(is_biped(best.body));
            const bool better = next.fault + posture::clearly < best.fault && !misreads(next.body, best.body);
            if (bipeds == 0 ? better : bipeds > 0 && !best.body.neutral) {
                best = std::move(next);
            }
        };
        if (!scene_.skins.empty() && best.fault > (is_biped(best.body) ? posture::clearly : posture::neutral)) {
            consider(bind_model(scene_));
        }
        if (const Clip* clip = flesh_.empty() ? reading_.clip : nullptr; clip != nullptr && !best.body.neutral) {
            consider(model_at(*clip, 0));
            if (!best.body.neutral) {
                consider(model_at(*clip, most_neutral_time(*clip, best.body)));
                best.body.neutral = false; // A moment in passing says nothing of where the head or the feet rest.
            }
        }
        return std::move(best.body);
    }

    /// Puts the body on the floor above the origin, measures its flesh, and finds its stage.
    void settle(Body& body) const {
        const std::vector<Affine> rest = rest_model(scene_, body);
        const Bounds of_flesh = flesh_.empty() ? Bounds() : standing_box(scene_, body, rest);
        const Bounds box = of_flesh.empty() ? bounds(body.skeleton, body.root) : of_flesh;
        body.from_scene.translation = -horizontal(centre(body, rest_frame(body))) - upward * box.min.y;
        transform(body.skeleton, {.translation = body.from_scene.translation});
        body.height = box.size().y;
        body.size = longest_side(box);

        body.ground = find_ground(body);
        mend_finger_ranks(body);

        const Frame found = frame_at(body, default_model_);
        const bool stands = angle_between(body_up(body, found), upward) < body_tuning::biped::steepest_level;
        body.stands_in_scene = stands && (!of_flesh.empty() || made_to_stand(body));
        Bounds in_scene = stands ? of_flesh : Bounds();
        if (!in_scene.empty() && !std::ranges::equal(rest, default_model_, {}, &Affine::rows, &Affine::rows)) {
            in_scene = standing_box(scene_, body, default_model_);
        }
        const float floor = (in_scene.empty() ? sinew::bounds(scene_, default_pose(scene_)) : in_scene).min.y;
        body.stage = {horizontal(centre(body, found)) + upward * (std::isfinite(floor) ? floor : 0.0F),
                      stands ? heading_of(snap_to_axis(horizontal(facing(body, found)), posture::heading_snap))
                             : unturned};
        if (!flesh_.empty()) {
            measure_radii(scene_, body);
        }
    }

private:
    /// A level body whose bind pose is on end stands on the wrong limbs. It may only be right where it finds more
    /// legs than a pose that had fewer than four.
    [[nodiscard]] bool misreads(const Body& body, const Body& before) const {
        const std::size_t legs = before.all(ChainKind::leg).size();
        return !body.upright && (legs >= 4 || body.all(ChainKind::leg).size() <= legs) &&
               angle_between(body_up(body, frame_at(body, default_model_)), upward) >
                   body_tuning::biped::steepest_level;
    }

    [[nodiscard]] Attempt attempt(std::span<const Affine> model) const {
        Body body{.skeleton = gather_skeleton(scene_, model, flesh_, bones_)};
        hang_named_limbs(body.skeleton);
        body.root = join_islands(body.skeleton);
        if (body.root == none) {
            return {std::move(body)};
        }
        if (!read_own_names(body)) {
            body.from_scene.rotation = find_chains(body, [&](const glm::quat& turn) {
                if (seen_.empty()) {
                    const std::vector<std::optional<ChainKind>> kinds = seen_limbs(scene_, body, model, turn);
                    for (const Index joint : body.skeleton.joint_of_node) {
                        seen_.push_back(joint == none ? std::nullopt : kinds[joint]);
                    }
                }
                for (Joint& joint : body.skeleton.joints) {
                    joint.seen = joint.node == none ? std::nullopt : seen_[joint.node];
                }
            });
            complete(body);
        }
        std::vector<Role> wanted;
        for (const auto& [name, node] : roles_) {
            wanted.push_back({name, node == none ? none : body.skeleton.joint_of_node[node]});
        }
        const bool reassigned = assign_roles(body, wanted);
        const bool two_legs = body.all(ChainKind::leg).size() == 2 && body.all(ChainKind::arm).size() == 2;
        if (reassigned && two_legs && !body.upright) { // The map has named the limbs of a person who lies down.
            stand_biped(body);
            complete(body);
        }
        const float fault = posture_fault(body, rest_frame(body));
        body.neutral = fault < posture::neutral;
        if (is_biped(body)) {
            stand_biped(body);
        }
        label_the_rest(body);
        const bool upright = body.upright;
        complete(body);
        body.upright = upright;
        return {std::move(body), std::isfinite(fault) ? fault : std::numeric_limits<float>::max()};
    }

    /// The lowest joint above the root that lies on the floor, unless a base or a mesh would travel with it.
    [[nodiscard]] Index find_ground(const Body& body) const {
        const Skeleton& skeleton = body.skeleton;
        const std::vector<Index> joints = joint_nodes(scene_);
        for (Index joint = skeleton[body.root].parent; joint != none; joint = skeleton[joint].parent) {
            const Index node = skeleton[joint].node;
            const bool holds_scenery = std::ranges::any_of(scene_.nodes, [&](const Node& child) {
                return child.parent == node &&
                       ((child.mesh != none && child.skin == none) || read_joint_name(child.name).part == Part::base);
            });
            if (holds_scenery) {
                break;
            }
            const glm::vec3 place = skeleton.at(joint);
            if (std::abs(place.y) < body_tuning::joining::ground_height * body.height &&
                glm::length(place) < body_tuning::joining::ground_offset * body.size &&
                std::ranges::binary_search(joints, node)) {
                return joint;
            }
        }
        return none;
    }

    [[nodiscard]] std::vector<Affine> model_at(const Clip& clip, float time) const {
        Pose pose = default_pose(scene_);
        sample(scene_, clip, time, pose);
        return local_to_model(scene_, pose);
    }

    [[nodiscard]] float most_neutral_time(const Clip& clip, const Body& body) const {
        std::pair best(std::numeric_limits<float>::infinity(), 0.0F);
        for (int i = 0; i <= posture::moments; ++i) {
            const float time = duration(clip) * static_cast<float>(i) / posture::moments;
            best = std::min(best, {posture_fault(body, frame_at(body, model_at(clip, time))), time});
        }
        return best.second;
    }

    const Scene& scene_;
    const Reading& reading_;
    std::vector<NodeFlesh> flesh_;
    std::vector<std::pair<std::string, Index>> roles_;
    std::vector<Index> bones_;
    std::vector<Affine> default_model_;
    mutable std::vector<std::optional<ChainKind>> seen_; ///< For each node. The first pose that needs it fills it.
};

std::ptrdiff_t limb_count(const Body& body) {
    return std::ranges::count_if(body.chains, [](const Chain& chain) { return chain.limb.upper != none; });
}

} // namespace

std::vector<Affine> bind_model(const Scene& scene) {
    const std::vector<Affine> posed = local_to_model(scene, default_pose(scene));
    std::vector<Affine> model = local_to_model(scene, bind_pose(scene));
    std::vector<float> ratios;
    for (const Index joint : joint_nodes(scene)) {
        const auto volume = [](const Affine& affine) { return glm::determinant(glm::mat3(to_matrix(affine))); };
        if (const float ratio = volume(posed[joint]) / volume(model[joint]); std::isnormal(ratio)) {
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

Body read_body(const Scene& scene, const Reading& reading) {
    const Reader reader(scene, reading, reading.weights ? flesh_of_nodes(scene) : std::vector<NodeFlesh>());
    Body body = reader.read();
    if (body.skeleton.has_flesh && limb_count(body) < 4) { // The skin may cover only a part of a person.
        const Reader of_bones(scene, reading, {});
        if (Body whole = of_bones.read();
            body.chains.empty() || (is_biped(whole) && limb_count(whole) == 4 &&
                                    whole.size > body_tuning::joining::partial_skin * body.size)) {
            body = std::move(whole);
            if (!body.chains.empty()) {
                of_bones.settle(body);
            }
            return body;
        }
    }
    if (scene.skins.empty() && !scene.meshes.empty() && limb_count(body) < 4 && scene.clips.empty()) {
        return {}; // The nodes of a model, which are no skeleton.
    }
    if (!body.chains.empty()) {
        reader.settle(body);
    }
    return body;
}

} // namespace sinew
