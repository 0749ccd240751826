#include "motion/key_poses/mannequin.h"

#include "platform/fail.h"
#include "scene/keys.h"

#include <sinew/animation.h>
#include <sinew/ik.h>

namespace sinew::motions {
namespace {

constexpr int keys_a_frame = 2;
constexpr const char* skin_name = "Mannequin";

// The mannequin's measures, in metres.
constexpr float thigh_length = 0.43F;
constexpr float shin_length = 0.42F;
constexpr float hip_height = 0.93F;
constexpr glm::vec3 pelvis_to_hip(0.09F, 0, 0);
constexpr glm::vec3 ankle_to_toes(0, thigh_length + shin_length - hip_height, 0.135F);
constexpr float heel_to_toes = 0.185F;
constexpr std::array spine_rises{0.1F, 0.12F, 0.13F};
constexpr glm::vec3 chest_to_collar(0.03F, 0.15F, 0);
constexpr float collar_length = 0.15F;
constexpr float upper_arm_length = 0.29F;
constexpr float forearm_length = 0.26F;

constexpr float collar_lift = 22 * degree;  ///< That a collar bone adds by itself, with its arm straight up.
constexpr float collar_swing = 11 * degree; ///< The same, with its arm straight forward.
constexpr float knee_with_foot = 0.7F;      ///< The share of a knee's heading that is its foot's, not the pelvis's.
constexpr float toes_free = 0.1F;           ///< Metres above the floor from which toes no longer bend against it.
constexpr float visible_miss = 0.01F;       ///< Metres by which a foot or a hand may fall short without a warning.

constexpr std::array<const char*, 2> side_prefixes{"Left", "Right"};

struct Digit {
    const char* name;
    glm::vec3 knuckle;
    glm::vec3 bone;
    float cascade; ///< A half-closed hand is more closed towards the little finger.
    float fan;     ///< Its share of the spread.
};

constexpr std::array<Digit, 5> digits{{{"HandThumb", {0.025F, -0.01F, 0.025F}, {0.028F, -0.009F, 0.016F}, 0, 1},
                                       {"HandIndex", {0.09F, 0, 0.028F}, {0.029F, 0, 0}, -0.12F, 0.8F},
                                       {"HandMiddle", {0.092F, 0, 0.008F}, {0.031F, 0, 0}, 0, 0.1F},
                                       {"HandRing", {0.088F, 0, -0.011F}, {0.029F, 0, 0}, 0.08F, -0.5F},
                                       {"HandPinky", {0.08F, 0, -0.029F}, {0.023F, 0, 0}, 0.15F, -1.2F}}};

Index add_mannequin_joint(Scene& scene, const std::string& name, Index parent, const glm::vec3& offset) {
    scene.nodes.push_back({.name = name, .parent = parent, .local = {.translation = offset}});
    return std::ssize(scene.nodes) - 1;
}

void add_mannequin_side(Scene& scene, std::size_t side) {
    const auto add = [&](const std::string& name, Index parent, const glm::vec3& offset) {
        return add_mannequin_joint(scene, side_prefixes[side] + name, parent,
                                   offset * glm::vec3(side == 0 ? 1 : -1, 1, 1));
    };
    Index joint = add("UpLeg", find_node(scene, "Hips"), pelvis_to_hip);
    joint = add("Leg", joint, {0, -thigh_length, 0});
    joint = add("Foot", joint, {0, -shin_length, 0});
    joint = add("ToeBase", joint, ankle_to_toes);
    add("Toe_End", joint, {0, 0, 0.06F});
    joint = add("Shoulder", find_node(scene, "Spine2"), chest_to_collar);
    joint = add("Arm", joint, {collar_length, 0, 0});
    joint = add("ForeArm", joint, {upper_arm_length, 0, 0});
    const Index hand = add("Hand", joint, {forearm_length, 0, 0});
    for (const Digit& digit : digits) {
        joint = hand;
        for (const std::string suffix : {"1", "2", "3", "_End"}) {
            joint = add(digit.name + suffix, joint, joint == hand ? digit.knuckle : digit.bone);
        }
    }
}

Scene make_mannequin() {
    Scene scene;
    Index joint = add_mannequin_joint(scene, "Hips", none, {0, hip_height, 0});
    for (const auto& [name, rise] : {std::pair{"Spine", spine_rises[0]},
                                     {"Spine1", spine_rises[1]},
                                     {"Spine2", spine_rises[2]},
                                     {"Neck", 0.21F},
                                     {"Head", 0.1F},
                                     {"Head_End", 0.16F}}) {
        joint = add_mannequin_joint(scene, name, joint, {0, rise, 0});
    }
    add_mannequin_side(scene, 0);
    add_mannequin_side(scene, 1);
    Skin skin{.name = skin_name};
    for (const Affine& model : local_to_model(scene, default_pose(scene))) {
        skin.joints.push_back(std::ssize(skin.joints));
        skin.inverse_binds.push_back(to_matrix(Transform{.translation = -translation(model)}));
    }
    scene.skins.push_back(std::move(skin));
    return scene;
}

/// From the four dials that start at `turn`: a turn to the left, a lean forward, a tilt that lifts the left side, and a
/// twist about the part's own length.
glm::quat attitude(const Posture& posture, Dial turn) {
    const auto angles = std::span(posture.channels).subspan(static_cast<std::size_t>(turn), 4);
    return glm::angleAxis(angles[0], upward) * glm::angleAxis(angles[1], leftward) *
           glm::angleAxis(angles[2], forward) * glm::angleAxis(angles[3], upward);
}

/// Works out one posture's rotations, each against its joint's parent and in the order of the nodes that are no ends.
/// It knows the left side only: the right is the left of the mirrored posture.
class Poser {
public:
    explicit Poser(const Posture& posture)
        : is_(posture), hips_(is_[Dial::hips_left], hip_height + is_[Dial::hips_up], is_[Dial::hips_forward]),
          pelvis_(attitude(is_, Dial::hips_turn)), chest_(attitude(is_, Dial::chest_turn)),
          bend_(glm::slerp(unturned, glm::conjugate(pelvis_) * chest_, 1.0F / 3)) {}

    [[nodiscard]] const glm::vec3& hips() const { return hips_; }

    void trunk(std::vector<glm::quat>& out) const {
        const glm::quat head = attitude(is_, Dial::head_turn);
        const glm::quat look = glm::slerp(unturned, glm::conjugate(chest_) * head, 0.5F);
        out.insert(out.end(), {pelvis_, bend_, bend_, bend_, look, look});
    }

    /// Returns how far a planted foot falls short.
    float leg(std::vector<glm::quat>& out) const {
        const float pitch = std::remainder(is_[Dial::foot_pitch], 2 * pi); // A roll takes it all the way round.
        const glm::quat heading = glm::angleAxis(is_[Dial::foot_turn], upward);
        const glm::quat sole =
            heading * glm::angleAxis(-is_[Dial::foot_tilt], forward) * glm::angleAxis(-pitch, leftward);
        // With its toes up, a foot rocks back on its heel, which stays where it would be if the foot were flat.
        const float rocking = std::max(0.0F, std::min(pitch, pi - pitch));
        const float on_heel = heel_to_toes * std::sin(rocking) * std::cos(is_[Dial::foot_tilt]);
        const glm::vec3 ball =
            glm::vec3(is_[Dial::foot_out], std::max(is_[Dial::foot_up], on_heel), is_[Dial::foot_forward]) -
            heading * forward * heel_to_toes * (1 - std::cos(rocking));
        const glm::vec3 to_ankle = ball - sole * ankle_to_toes - (hips_ + pelvis_ * pelvis_to_hip);

        const float knee = glm::mix(is_[Dial::hips_turn], is_[Dial::foot_turn], knee_with_foot) + is_[Dial::foot_knee];
        const glm::vec3 along = unit_or(to_ankle, -upward);
        const glm::quat aimed = basis(across(glm::angleAxis(knee, upward) * leftward, along), -along);
        const TwoBoneTurns turns = solve_two_bones(
            {glm::vec3(0), along * thigh_length, along * (thigh_length + shin_length), to_ankle, aimed * leftward});
        const float pressed = 1 - ramp(0, toes_free, is_[Dial::foot_up]);
        out.insert(out.end(), {glm::conjugate(pelvis_) * turns.upper * aimed,
                               glm::conjugate(turns.upper * aimed) * turns.lower * aimed,
                               glm::conjugate(turns.lower * aimed) * sole,
                               glm::angleAxis(std::min(pitch, 0.0F) * pressed, leftward)});
        return is_[Dial::foot_up] > on_heel + visible_miss ? 0 : glm::length(to_ankle) - thigh_length - shin_length;
    }

    /// Returns how far a placed hand falls short. In the T-pose the arm points along +X with its palm down.
    float arm(std::vector<glm::quat>& out) const {
        const glm::vec3 raise(-is_[Dial::arm_forward], 0, is_[Dial::arm_out]);
        const glm::quat swung = turn_by(raise);
        const glm::vec3 pointing = swung * -upward;
        const glm::quat collar =
            glm::angleAxis(-is_[Dial::shoulder_forward] - collar_swing * pointing.z, upward) *
            glm::angleAxis(is_[Dial::shoulder_up] + collar_lift * ramp(-0.7F, 1, pointing.y), forward);
        glm::quat upper =
            chest_ * swung * glm::angleAxis(-pi / 2, forward) * glm::angleAxis(-is_[Dial::arm_twist], leftward);
        glm::quat lower = upper * glm::angleAxis(-is_[Dial::arm_elbow], upward);

        float miss = 0;
        if (const float weight = std::min(is_[Dial::reach_weight], 1.0F); weight > 0) {
            const glm::vec3 shoulder = collar_bone() + chest_ * collar * leftward * collar_length;
            const glm::vec3 elbow = shoulder + upper * leftward * upper_arm_length;
            const glm::vec3 wrist = elbow + lower * leftward * forearm_length;
            const glm::vec3 goal =
                glm::mix(wrist, glm::vec3(is_[Dial::reach_out], is_[Dial::reach_up], is_[Dial::reach_forward]), weight);
            const TwoBoneTurns turns = solve_two_bones({shoulder, elbow, wrist, goal, upper * -upward});
            upper = turns.upper * upper;
            lower = turns.lower * lower;
            miss = weight < 1 ? 0 : glm::distance(shoulder, goal) - upper_arm_length - forearm_length;
        }
        out.insert(out.end(),
                   {collar, glm::conjugate(chest_ * collar) * upper,
                    glm::conjugate(upper) * lower * glm::angleAxis(is_[Dial::hand_palm], leftward),
                    glm::angleAxis(-is_[Dial::hand_bend], forward) * glm::angleAxis(-is_[Dial::hand_tilt], upward)});
        return miss;
    }

    void fingers(std::vector<glm::quat>& out) const {
        const float thumb = is_[Dial::fingers_thumb];
        for (const Digit& digit : digits) {
            const float curl = is_[Dial::fingers_curl] - (&digit == &digits[1] ? is_[Dial::fingers_point] : 0.0F);
            const glm::quat spread = glm::angleAxis(-is_[Dial::fingers_spread] * digit.fan, upward);
            if (&digit == digits.data()) { // It rolls under the palm from its root, and folds across the fingers.
                const glm::vec3 hinge = unit({0.5F, 0.7F, -0.4F});
                out.insert(out.end(),
                           {spread * glm::angleAxis(0.6F * thumb, leftward) * glm::angleAxis(0.3F * thumb, upward),
                            glm::angleAxis(0.5F * thumb, hinge), glm::angleAxis(thumb, hinge)});
            } else {
                const float own = curl + digit.cascade * std::sin(2 * std::clamp(curl, 0.0F, pi / 2));
                out.insert(out.end(), {spread * glm::angleAxis(-0.9F * own, forward),
                                       glm::angleAxis(-1.15F * own, forward), glm::angleAxis(-0.7F * own, forward)});
            }
        }
    }

private:
    [[nodiscard]] glm::vec3 collar_bone() const {
        glm::vec3 place = hips_;
        glm::quat turn = pelvis_;
        for (const float rise : spine_rises) {
            place += turn * upward * rise;
            turn = turn * bend_;
        }
        return place + chest_ * chest_to_collar;
    }

    Posture is_;
    glm::vec3 hips_;
    glm::quat pelvis_;
    glm::quat chest_;
    glm::quat bend_; ///< Of each joint of the spine.
};

} // namespace

Scene perform(const KeyPoses& motion, std::string_view name, std::string_view file) {
    Scene scene = make_mannequin();
    Clip clip{.name = std::string(name), .tracks = {{0, Property::translation}}};
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (!scene.nodes[node].name.ends_with("_End")) {
            clip.tracks.push_back({node, Property::rotation});
        }
    }
    constexpr std::array limb_names{"left foot", "left hand", "right foot", "right hand"};
    std::array<std::pair<float, float>, limb_names.size()> misses{}; // The worst of each, and its frame.
    std::vector<glm::quat> turns;
    float frame = 0;
    for (const Posture& posture : inbetween(motion, motion.frames * keys_a_frame)) {
        const std::array sides{Poser(posture), Poser(posture.mirrored())};
        turns.clear();
        sides[0].trunk(turns);
        std::size_t first_right = 0;
        for (const std::size_t side : {0, 1}) {
            first_right = turns.size();
            misses[2 * side] = std::max(misses[2 * side], {sides[side].leg(turns), frame});
            misses[2 * side + 1] = std::max(misses[2 * side + 1], {sides[side].arm(turns), frame});
            sides[side].fingers(turns);
        }
        add_key(clip.tracks[0], frame / frames_a_second, sides[0].hips());
        for (std::size_t i = 0; i < turns.size(); ++i) {
            const glm::quat turn = glm::normalize(turns[i]);
            add_key(clip.tracks[i + 1], frame / frames_a_second,
                    i < first_right ? turn : glm::quat(turn.w, turn.x, -turn.y, -turn.z));
        }
        frame += 1.0F / keys_a_frame;
    }
    for (std::size_t limb = 0; limb < misses.size(); ++limb) {
        if (const auto [miss, when] = misses[limb]; miss > visible_miss) {
            warn(scene.warnings, WarningKind::approximated, "{}: the {} is {:.1f} cm out of reach at frame {}", file,
                 limb_names[motion.mirrored ? limb ^ 2U : limb], miss / hundredth, when);
        }
    }
    scene.clips.push_back(std::move(clip));
    return scene;
}

bool is_mannequin(const Scene& scene) {
    return scene.skins.size() == 1 && scene.skins[0].name == skin_name;
}

} // namespace sinew::motions
