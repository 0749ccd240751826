// Fingers are the thin branches of a finer volume around the hand.
#include "fit.h"
#include "ridges.h"

#include "scene/geometry.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

constexpr float hand_cells = 56; // From the wrist to the tip, which leaves a cell between fingers that are apart.
constexpr std::size_t least_fingers = 3; // With fewer it is a mitten.

struct Finger {
    Curve curve{};  ///< From the wrist, in the hand's volume.
    float free = 0; ///< The position at which it leaves the palm.
};

struct Hand {
    Volume volume{};
    glm::vec3 wrist{0.0F};
    glm::vec3 along{0.0F};
    std::vector<Finger> fingers{}; ///< The thumb first. Its curve is empty where there is none.
};

/// Walks back from the tip for as long as the branch is a thin tube.
float leaves_palm_at(const Volume& volume, const Curve& curve) {
    constexpr float thickest = 0.15F * hand_cells;
    constexpr float flattest = 1.55F; // A section's mean radius against its least.
    float at = last_position(curve) - 0.07F * hand_cells;
    while (at > 0) {
        const glm::vec3 point = point_at(curve, at);
        const float radius = volume.section(point, chord(curve, at - 4, at + 4)).radius;
        if (radius > thickest || radius > flattest * volume.depth(point) + 0.5F) {
            break;
        }
        at -= 1;
    }
    return at;
}

std::vector<Finger> find_fingers(const Hand& hand) {
    constexpr float least_free = 0.14F * hand_cells;
    const std::vector<RidgeCell> cells =
        trace_ridges(hand.volume, [&](const RidgeCell& cell) { return glm::distance(cell.position, hand.wrist) < 2; });
    std::vector<Finger> fingers;
    for (const Curve& branch : branches(hand.volume, cells, least_free)) {
        const glm::vec3 tip = branch.back() - hand.wrist;
        const glm::vec3 room = glm::min(branch.back(), glm::vec3(hand.volume.size) - branch.back());
        const bool cut_off = std::min({room.x, room.y, room.z}) < 4; // By the volume's side, so some other part.
        if (cut_off || glm::dot(tip, hand.along) < 0.1F * hand_cells || last_position(branch) > 1.6F * hand_cells) {
            continue;
        }
        Finger finger{centred(hand.volume, branch)};
        finger.free = leaves_palm_at(hand.volume, finger.curve);
        const glm::vec3 end = point_at(finger.curve, last_position(finger.curve) - least_free / 2);
        const bool repeated = std::any_of(fingers.begin(), fingers.end(), [&](const Finger& other) {
            return distance_to(other.curve, end) < hand.volume.depth(end);
        });
        if (!repeated && last_position(finger.curve) - finger.free >= least_free) {
            fingers.push_back(std::move(finger));
        }
    }
    return fingers;
}

/// The thumb leaves the palm well before the others. Without one, the index finger is the one furthest `ahead`.
void order_fingers(Hand& hand, const glm::vec3& ahead) {
    constexpr float thumb_lead = 0.85F;
    std::vector<Finger>& fingers = hand.fingers;
    const auto base = [](const Finger& finger) { return point_at(finger.curve, finger.free); };
    const auto onward = [&](const Finger& finger) {
        return glm::dot((base(finger) + finger.curve.back()) / 2.0F - hand.wrist, hand.along);
    };
    std::stable_sort(fingers.begin(), fingers.end(),
                     [&](const Finger& a, const Finger& b) { return onward(a) < onward(b); });
    const bool has_thumb = fingers.size() >= 5 || onward(fingers[0]) < thumb_lead * onward(fingers[1]);
    glm::vec3 across = ahead;
    if (has_thumb) {
        across = base(fingers[0]) * static_cast<float>(fingers.size());
        for (const Finger& finger : fingers) {
            across -= base(finger);
        }
        across -= hand.along * glm::dot(across, hand.along);
    } else {
        fingers.insert(fingers.begin(), Finger());
    }
    std::stable_sort(fingers.begin() + 1, fingers.end(),
                     [&](const Finger& a, const Finger& b) { return glm::dot(base(a) - base(b), across) > 0; });
}

Hand find_hand(const Body& body, const glm::vec3& wrist, const glm::vec3& tip, std::span<const glm::vec3> corners) {
    const glm::vec3 start = body.to_scene(wrist);
    const glm::vec3 end = body.to_scene(tip);
    const float length = glm::distance(start, end);
    constexpr float stump = 0.42F; // The wrist's radius against the hand's length, beyond which no finger has room.
    const float cells = glm::distance(wrist, tip);
    if (cells < 3 || cells > body.size.y || !body.inside(wrist) || body.depth(wrist) > stump * cells) {
        return {};
    }
    Bounds box;
    for (const float sign : {-1.0F, 1.0F}) {
        box.add(start + sign * 0.3F * length);
        box.add(glm::mix(start, end, 0.6F) + sign * 0.75F * length);
    }
    Hand hand{.volume = voxelise(corners, box, length / hand_cells), .along = (end - start) / length};
    hand.wrist = hand.volume.from_scene(start);
    hand.fingers = find_fingers(hand);
    if (hand.fingers.size() < least_fingers) {
        return {};
    }
    order_fingers(hand, body.axes[2]);
    return hand;
}

std::size_t finger_count(const Hand& hand) {
    return static_cast<std::size_t>(
        std::count_if(hand.fingers.begin(), hand.fingers.end(), [](const Finger& f) { return !f.curve.empty(); }));
}

/// A finger's joints, in the body's space. The ridges merge in the palm, so there it is a straight line to the wrist.
std::vector<glm::vec3> finger_joints(const Fit& fit, const Hand& hand, const Finger& finger, Chain chain) {
    const auto free =
        static_cast<std::ptrdiff_t>(std::min(finger.free + 0.04F * hand_cells, last_position(finger.curve)));
    const glm::vec3 base = finger.curve[free];
    const glm::vec3 backwards = -chord(finger.curve, finger.free, finger.free + 0.2F * hand_cells);
    Curve line{hand.wrist, base + backwards * (0.3F * glm::distance(base, hand.wrist))};
    line.insert(line.end(), finger.curve.begin() + free, finger.curve.end());
    line = evenly_spaced(line);
    const float missing_tip = fit.shape->joints[chain.back()].deforms ? 1.12F : 1.0F;
    chain.insert(chain.begin(), fit.shape->joints[chain.front()].parent);
    const std::vector<float> distances = fit.shape->distances(chain);
    std::vector<glm::vec3> joints;
    for (std::size_t i = 1; i < chain.size(); ++i) {
        const glm::vec3 point = point_at(line, last_position(line) * distances[i] / (distances.back() * missing_tip));
        joints.push_back(fit.body.from_scene(hand.volume.to_scene(point)));
    }
    return joints;
}

/// Places one finger on `joints`, which is empty where the mesh lacks it.
void place_finger(Fit& fit, const Chain& chain, const std::vector<glm::vec3>& joints) {
    const bool pinned = std::any_of(chain.begin(), chain.end(), [&](Index j) { return fit.joints[j].pin.has_value(); });
    for (std::size_t i = 0; i < chain.size(); ++i) {
        if (fit.joints[chain[i]].pin) {
            continue;
        }
        if (!joints.empty()) {
            fit.place(chain[i], joints[i], Basis::measured);
        } else if (!pinned && !fit.shape->name.empty()) {
            fit.joints[chain[i]].basis = Basis::absent;
        }
    }
}

/// Gives one side of an arm the fingers of `hand`, which may be the other side's.
void place_fingers(Fit& fit, const Limb& arm, const Hand& hand, bool right, bool from_other_side) {
    for (std::size_t i = 0; i < arm.fingers.size(); ++i) {
        Chain chain = arm.fingers[i];
        std::vector<glm::vec3> joints;
        if (i < hand.fingers.size() && !hand.fingers[i].curve.empty()) {
            joints = finger_joints(fit, hand, hand.fingers[i], chain);
        }
        if (from_other_side) {
            std::transform(joints.begin(), joints.end(), joints.begin(), mirrored);
        }
        if (right) {
            std::transform(chain.begin(), chain.end(), chain.begin(),
                           [&](Index j) { return fit.shape->joints[j].twin; });
        }
        place_finger(fit, chain, joints);
    }
}

} // namespace

void fit_fingers(Fit& fit, std::span<const glm::vec3> corners) {
    const Template& shape = *fit.shape;
    for (const Limb& arm : shape.arms) {
        if (arm.fingers.empty()) {
            continue;
        }
        const std::array wrists{fit.at(arm.joints[arm.end]), fit.at(shape.joints[arm.joints[arm.end]].twin)};
        const std::array tips{fit.at(arm.joints.back()), fit.at(shape.joints[arm.joints.back()].twin)};
        const bool symmetric =
            glm::distance(mirrored(wrists[0]), wrists[1]) + glm::distance(mirrored(tips[0]), tips[1]) < 0.5F;
        const Hand left = find_hand(fit.body, wrists[0], tips[0], corners);
        const bool settled = symmetric && finger_count(left) >= arm.fingers.size();
        const Hand right = settled ? Hand() : find_hand(fit.body, wrists[1], tips[1], corners);
        const bool left_is_better = finger_count(left) >= finger_count(right);
        const bool copy_left = symmetric && left_is_better;
        const bool copy_right = symmetric && !left_is_better;
        place_fingers(fit, arm, copy_right ? right : left, false, copy_right);
        place_fingers(fit, arm, copy_left ? left : right, true, copy_left);
    }
}

} // namespace sinew::fitting
