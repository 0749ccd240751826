// Fingers are the thin branches of a finer volume around the hand.
#include "body/thumbs.h"
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

constexpr float hand_cells = 56; // From the wrist to the tip, which leaves a cell between fingers that are apart.
constexpr std::size_t least_fingers = 3; // With fewer it is a mitten.

constexpr std::size_t most_fingers = 5;

// An adult's joints, as shares of the way from the wrist to the tip.
constexpr std::array<float, 4> thumb_shares{0.32F, 0.58F, 0.81F, 1};
constexpr std::array<float, 4> finger_shares{0.53F, 0.74F, 0.88F, 1};

struct Finger {
    Polyline line{}; ///< From the wrist, in the hand's volume.
    float free = 0;  ///< The position at which it leaves the palm.
};

struct Hand {
    Volume volume{};
    glm::vec3 wrist{0.0F};
    glm::vec3 along{0.0F};
    std::vector<Finger> fingers{}; ///< The thumb first. Its line is empty where there is none.
};

/// Walks back from the tip for as long as the branch is a thin tube.
float leaves_palm_at(const Volume& volume, const Polyline& line) {
    constexpr float thickest = 0.15F * hand_cells;
    constexpr float flattest = 1.55F; // A section's mean radius against its least.
    float at = last_position(line) - 0.07F * hand_cells;
    while (at > 0) {
        const glm::vec3 point = point_at(line, at);
        const float radius = volume.section(point, chord(line, at - 4, at + 4)).radius;
        if (radius > thickest || radius > flattest * volume.depth(point) + 0.5F) {
            break;
        }
        at -= 1;
    }
    return at;
}

std::vector<Finger> find_fingers(const Hand& hand) {
    constexpr float least_free = 0.14F * hand_cells;

    std::vector<Finger> fingers;
    for (const RidgeBranch& ridge : ridge_branches(hand.volume, hand.wrist, least_free)) {
        const Polyline& branch = ridge.line;
        const glm::vec3 tip = branch.back() - hand.wrist;
        const glm::vec3 room = glm::min(branch.back(), glm::vec3(hand.volume.size) - branch.back());
        const bool cut_off = std::min({room.x, room.y, room.z}) < 4; // By the volume's side, so some other part.
        if (cut_off || glm::dot(tip, hand.along) < 0.1F * hand_cells || last_position(branch) > 1.6F * hand_cells) {
            continue;
        }
        Finger finger{centred(hand.volume, branch)};
        finger.free = leaves_palm_at(hand.volume, finger.line);
        const glm::vec3 end = point_at(finger.line, last_position(finger.line) - least_free / 2);
        const bool repeated = std::any_of(fingers.begin(), fingers.end(), [&](const Finger& other) {
            return distance_to(other.line, end) < hand.volume.depth(end);
        });
        if (!repeated && last_position(finger.line) - finger.free >= least_free) {
            fingers.push_back(std::move(finger));
        }
    }
    return fingers;
}

/// Sorts the fingers across the hand, from the thumb's side. On a hand of fewer than five, the first is a thumb only if
/// it leaves the palm well before the others.
void order_fingers(Hand& hand, const Stance& stance) {
    constexpr float thumb_lead = 0.85F;
    std::vector<Finger>& fingers = hand.fingers;
    const auto digit = [&](const Finger& finger) {
        const float knuckle = std::min(finger.free, finger_shares[0] * last_position(finger.line));
        return Digit{(point_at(finger.line, knuckle) - hand.wrist) * stance.axes,
                     (finger.line.back() - hand.wrist) * stance.axes};
    };
    const auto middle = [&](const Finger& finger) {
        return (point_at(finger.line, finger.free) + finger.line.back()) / 2.0F - hand.wrist;
    };
    glm::vec3 spread(0); // Between the two that point furthest apart.
    for (const Finger& a : fingers) {
        for (const Finger& b : fingers) {
            const glm::vec3 way = unit(middle(a)) - unit(middle(b));
            spread = glm::length(way) > glm::length(spread) ? way : spread;
        }
    }
    std::ranges::stable_sort(fingers, {}, [&](const Finger& finger) { return glm::dot(unit(middle(finger)), spread); });
    std::vector<Digit> digits(fingers.size());
    std::ranges::transform(fingers, digits.begin(), digit);
    if (thumb_evidence(digits, swing(leftward, hand.along * stance.axes) * forward) < 0) {
        std::ranges::reverse(fingers);
    }
    if (fingers.size() < most_fingers &&
        glm::length(middle(fingers[0])) > thumb_lead * glm::length(middle(fingers[1]))) {
        fingers.insert(fingers.begin(), Finger());
    }
}

Hand find_hand(const Stance& stance, const glm::vec3& wrist, const glm::vec3& tip) {
    const glm::vec3 start = stance.shape->volume.to_surface(stance.to_grid(wrist));
    const glm::vec3 end = stance.shape->volume.to_surface(stance.to_grid(tip));
    const float length = glm::distance(start, end);
    constexpr float stump = 0.42F; // The wrist's radius against the hand's length, beyond which no finger has room.
    const float cells = glm::distance(wrist, tip);
    if (cells < 3 || cells > stance.size.y || !stance.inside(wrist) || stance.depth(wrist) > stump * cells) {
        return {};
    }
    Bounds box;
    for (const float sign : {-1.0F, 1.0F}) {
        box.add(start + sign * 0.3F * length);
        box.add(glm::mix(start, end, 0.6F) + sign * 0.75F * length);
    }
    Hand hand{.volume = voxelise(stance.shape->flesh, box, length / hand_cells), .along = (end - start) / length};
    hand.wrist = hand.volume.from_surface(start);
    hand.fingers = find_fingers(hand);
    if (hand.fingers.size() < least_fingers) {
        return {};
    }
    order_fingers(hand, stance);
    return hand;
}

std::size_t finger_count(const Hand& hand) {
    return static_cast<std::size_t>(
        std::count_if(hand.fingers.begin(), hand.fingers.end(), [](const Finger& f) { return !f.line.empty(); }));
}

/// A finger's three joints and its end, in the stance's space. The ridges merge in the palm, so there it is a straight
/// line to the wrist.
Points finger_joints(const Stance& stance, const Hand& hand, const Finger& finger, bool thumb) {
    const float free = std::min(finger.free + 0.04F * hand_cells, last_position(finger.line));
    const glm::vec3 base = point_at(finger.line, free);
    const glm::vec3 backwards = -chord(finger.line, finger.free, finger.free + 0.2F * hand_cells);
    const Polyline line = joined({hand.wrist, base + backwards * (0.3F * glm::distance(base, hand.wrist))},
                                 stretch_of(finger.line, free, unbounded));
    Points points;
    for (const float share : thumb ? thumb_shares : finger_shares) {
        const glm::vec3 point = hand.volume.to_surface(point_at(line, share * last_position(line)));
        points.push_back(stance.from_grid(stance.shape->volume.from_surface(point)));
    }
    return points;
}

/// `hand` was found in `stance`, as a left one. The arm's end becomes the first joint of its middle finger.
void add_hand(const Stance& stance, const Hand& hand, std::size_t arm, Draft& draft) {
    Skeleton& skeleton = draft.body.skeleton;
    const Chain owner = draft.body.chains[arm];
    const std::size_t count = std::min(hand.fingers.size(), most_fingers);
    for (std::size_t i = 0; i < count; ++i) {
        if (hand.fingers[i].line.empty()) {
            continue;
        }
        Points points = finger_joints(stance, hand, hand.fingers[i], i == 0);
        const bool middle = i == (count > 3 ? 2 : 1);
        Index anchor = owner.joints.back();
        if (middle) {
            anchor = owner.tip;
            skeleton.joints[anchor].use = JointUse::bone;
            skeleton.joints[anchor].position = owner.side == BodySide::right ? mirrored(points[0]) : points[0];
            points.erase(points.begin());
        }
        Chain& chain = draft.body.chains[draft.add(ChainKind::finger, owner.side, anchor, points)];
        chain.rank = static_cast<int>(i);
        if (middle) {
            chain.anchor = owner.joints.back();
            chain.joints.insert(chain.joints.begin(), anchor);
        }
    }
}

} // namespace

void add_fingers(const Stance& stance, Draft& draft) {
    const Chain* left = draft.body.find(ChainKind::arm, BodySide::left);
    if (left == nullptr || left->twin == none) {
        return;
    }
    const std::array arms{static_cast<std::size_t>(left - draft.body.chains.data()),
                          static_cast<std::size_t>(left->twin)};
    const auto at = [&](std::size_t side, bool tip) {
        const Chain& arm = draft.body.chains[arms[side]];
        const glm::vec3 point = draft.body.skeleton.at(tip ? arm.tip : arm.joints.back());
        return side == 0 ? point : mirrored(point);
    };
    const bool symmetric = glm::distance(at(0, false), at(1, false)) + glm::distance(at(0, true), at(1, true)) < 0.5F;
    std::array<Hand, 2> hands{find_hand(stance, at(0, false), at(0, true))};
    if (!symmetric || finger_count(hands[0]) < most_fingers) {
        hands[1] = find_hand(stance.sided(1), at(1, false), at(1, true));
    }
    const std::size_t better = finger_count(hands[0]) >= finger_count(hands[1]) ? 0 : 1;
    for (std::size_t side = 0; side < 2; ++side) {
        const std::size_t source = symmetric ? better : side;
        add_hand(stance.sided(source), hands[source], arms[side], draft);
    }
}

} // namespace sinew::rigging::fitting
