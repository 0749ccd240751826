// An upright body's arms: along their ridges, or else from their own pieces, or else from the outline.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float shoulder = 0.2F;       // An adult's, from the midline, as a share of the way to the finger tips.
    float trust_in_chest = 0.6F; // Against that share.
    float length = 0.51F;        // From the shoulder to the finger tips, over the shoulder's height.
    float longest = 1.45F;       // Times that. Beyond it, a sharp turn leads into a prop.
    float uneven = 1.15F;        // An arm that is so much longer than its twin goes on into a prop.
    float sharp_turn = 45 * degree;
    float under_skin = 1.3F;       // From a hanging arm's shoulder to the skin above it, in radii of the arm.
    float swollen = 1.4F;          // Against its depth at the elbow: there a hanging arm is one with the trunk.
    float wrist = 0.735F;          // Of the length.
    float slim = 0.07F;            // An adult's radius over its length. A thicker arm has a longer hand.
    float clear_narrowing = 0.07F; // Of the radius, from the palm to the wrist: worth a move by `wrist_spread`.
    float wrist_spread = 0.09F;    // Of the length.
    float elbow = 0.515F;          // Of the way to the wrist.
    float elbow_spread = 0.07F;
    float poor = 1.5F; // The misfit of a ridge, from which a piece of the mesh is better evidence.
    float unseen = 3;  // The misfit of an arm that only the outline shows.
} arm_shape;

/// From the midline to the skin, or to the crease where an arm lies against the trunk.
float half_width(const Stance& stance, glm::vec3 point) {
    constexpr float crease = 0.4F; // Cells by which the depth must rise again.
    float least = stance.depth(point);
    float narrowest = 0;
    for (; stance.inside(point); point.x += 0.5F) {
        const float depth = stance.depth(point);
        if (depth < least) {
            least = depth;
            narrowest = point.x;
        } else if (depth > least + crease && narrowest > 2 * least) {
            return narrowest;
        }
    }
    return point.x;
}

/// The trunk's half width under the armpit.
float chest_width(const Stance& stance, const Polyline& spine, float height, float arm_radius) {
    std::array<float, 7> widths{};
    for (std::size_t i = 0; i < widths.size(); ++i) {
        const float drop = arm_radius + (0.01F + 0.025F * static_cast<float>(i)) * height;
        widths[i] = half_width(stance, point_at(spine, height - drop));
    }
    std::ranges::sort(widths);
    return widths[widths.size() / 2];
}

/// Where the hand ends: at a sharp turn, if the line is too long for an arm.
float before_prop(const Polyline& line, float expected) {
    const float last = last_position(line);
    const float span = 0.15F * expected;
    float tip = last;
    float sharpest = arm_shape.sharp_turn;
    for (auto i = static_cast<int>(0.9F * expected);
         last > arm_shape.longest * expected && static_cast<float>(i) + 1.5F * span < last; ++i) {
        const auto at = static_cast<float>(i);
        if (const float turn = angle_between(chord(line, at - 2 * span, at), chord(line, at, at + 2 * span));
            turn > sharpest) {
            sharpest = turn;
            tip = at;
        }
    }
    return tip;
}

/// How far a line goes on inside, up to the skin or to a crease beyond which lies a large head.
float run_to_skin(const Stance& stance, const glm::vec3& start, const glm::vec3& way) {
    const float reach = stance.reach(start, way);
    float deepest = 0;
    float least = unbounded;
    float crease = reach;
    for (int i = 0; static_cast<float>(i) < reach; ++i) {
        const float depth = stance.depth(start + way * static_cast<float>(i));
        deepest = std::max(deepest, depth);
        if (depth < 0.7F * deepest && depth < least) {
            least = depth;
            crease = static_cast<float>(i);
        } else if (depth > least + 1) {
            return crease;
        }
    }
    return reach;
}

/// Where a hand touches a thigh, the ridge may end at the wrist.
Polyline with_whole_hand(const Stance& stance, const Polyline& line) {
    const float length = last_position(line);
    const float sure = std::floor(0.85F * length);
    const glm::vec3 start = point_at(line, sure);
    const glm::vec3 onward = chord(line, 0.5F * length, sure);
    const float run = std::min(stance.reach(start, onward), arm_shape.length * line.front().y - sure);
    return sure + run < 1.08F * length ? line : joined(stretch_of(line, 0, sure), {start + onward * run});
}

/// The ridge sags into the chest, and from a hanging arm it cuts across below the shoulder. The joint lies on the line
/// of the upper arm: at the chest's side, or a radius under the skin where the line ends first.
Polyline from_shoulder(const Stance& stance, const Polyline& spine, const Polyline& ridge) {
    const float radius = stance.mean_depth(ridge, 0.3F, 0.5F);
    const float by_reach = arm_shape.shoulder * (ridge.front().x + last_position(ridge));
    const float chest = chest_width(stance, spine, point_at(ridge, 0.1F * last_position(ridge)).y, radius);
    const float x = std::min(glm::mix(by_reach, chest, arm_shape.trust_in_chest),
                             0.9F * point_at(ridge, 0.4F * last_position(ridge)).x);
    const auto beyond = std::ranges::find_if(ridge, [x](const glm::vec3& point) { return point.x >= x; });
    const Polyline line =
        stretch_of(ridge, std::min(static_cast<float>(beyond - ridge.begin()), 0.4F * last_position(ridge)), unbounded);
    const float length = last_position(line);
    float clear = std::round(0.15F * length);
    const auto in_trunk = [&](float at) {
        return stance.depth(point_at(line, at)) > arm_shape.swollen * stance.mean_depth(line, 0.4F, 0.6F) + 0.5F;
    };
    const bool hangs = chord(line, 0.3F * length, 0.6F * length).y < -0.85F;
    while (hangs && clear < 0.4F * length && (in_trunk(clear) || chord(line, clear, clear + 0.1F * length).y > -0.8F)) {
        clear += 1;
    }
    const glm::vec3 start = point_at(line, clear);
    const glm::vec3 up_the_arm = -chord(line, clear, clear + (hangs ? 0.28F : 0.19F) * length);
    const float hanging = ramp(0.78F, 0.92F, up_the_arm.y);
    const glm::vec3 inwards = unit(up_the_arm * glm::vec3(1, 1, 1 - hanging / 3));
    const float to_chest = (start.x - x) / std::max(-inwards.x, 0.01F);
    const float to_skin = run_to_skin(stance, start, inwards) - arm_shape.under_skin * radius;
    const float run =
        std::min({glm::mix(to_chest, to_skin, hanging), to_skin, clear + glm::mix(0.25F, 0.45F, hanging) * length});
    return run < clear / 2 ? line : joined({start + inwards * run}, stretch_of(line, clear, length));
}

/// Near the usual share of the arm, where it widens into a palm.
float find_wrist(const Stance& stance, const Polyline& line) {
    const float length = std::max(last_position(line), 1.0F);
    const float stylised =
        std::clamp(1.5F * (stance.mean_depth(line, 0.25F, 0.65F) / length - arm_shape.slim), 0.0F, 0.1F);
    const float expected = arm_shape.wrist - stylised;
    const float spread = arm_shape.wrist_spread + stylised / 2;
    Polyline radii; // In X, to be smoothed as a line is.
    for (std::size_t i = 0; i < line.size(); ++i) {
        radii.emplace_back(stance.girth(line, static_cast<float>(i)), 0, 0);
    }
    relax(radii, 3);
    float wrist = expected * length;
    float best = 0;
    for (int k = -26; k <= 10; ++k) {
        const float shift = 0.01F * static_cast<float>(k);
        const float at = (expected + shift) * length;
        const float palm = std::ranges::max(stretch_of(radii, at, at + 0.16F * length), {}, &glm::vec3::x).x;
        const float spreads = std::abs(shift) / spread;
        const float oddness = spreads < 1 ? spreads * spreads : 2 * spreads - 1;
        const float narrowing = std::min(std::log(palm / point_at(radii, at).x), 0.5F);
        if (const float merit = narrowing / arm_shape.clear_narrowing - oddness; merit > best) {
            best = merit;
            wrist = at;
        }
    }
    return wrist;
}

Points arm_joints(const Polyline& line, float wrist) {
    Points points = bones_along(stretch_of(line, 0, wrist), {arm_shape.elbow}, arm_shape.elbow_spread);
    pre_bend(points, 1, -forward);
    // The line may end in a thumb or in a mitten's corner, whereas the hand's bone runs through the palm.
    const glm::vec3 onward = chord(line, 0.85F * wrist, glm::mix(wrist, last_position(line), 0.6F));
    points.push_back(points.back() + onward * std::max(glm::distance(points.back(), line.back()), 1.0F));
    return points;
}

/// No ordinary pose moves one shoulder far. An arm that lies against the trunk tends to have its own too low.
void level_shoulders(std::array<Polyline, 2>& lines, const FoundPair& found) {
    const float first_higher = lines[0].front().y > lines[1].front().y ? 0.3F : 0.7F;
    const float share = found[0].grounds.doubt.empty() == found[1].grounds.doubt.empty()
                            ? first_higher
                            : (found[0].grounds.doubt.empty() ? 0.0F : 1.0F);
    const glm::vec3 shoulder = glm::mix(lines[0].front(), lines[1].front(), share);
    for (Polyline& line : lines) {
        line = joined({glm::mix(line.front(), shoulder, glm::vec3(0.8F, 0.9F, 0.6F))},
                      stretch_of(line, 0.2F * last_position(line), unbounded));
    }
}

} // namespace

FoundPair upright_arms(const View& view, const Polyline& spine, const PairView* pair) {
    std::array<Polyline, 2> lines;
    FoundPair found;
    std::array tips{unbounded, unbounded};
    for (std::size_t side = 0; pair != nullptr && side < 2; ++side) {
        if (!pair->lines[side].empty()) {
            tips[side] = before_prop(pair->lines[side], arm_shape.length * std::max(pair->root.y, 1.0F));
        }
    }
    for (std::size_t side = 0; side < 2; ++side) {
        if (tips[side] < unbounded) {
            const Polyline& ridge = pair->lines[side];
            const bool into_prop = tips[side] > arm_shape.uneven * tips[1 - side] + 2 * pair->pair->radius &&
                                   tips[side] > arm_shape.longest * arm_shape.length * pair->root.y;
            const float tip = tips[into_prop ? 1 - side : side];
            const Stance stance = view.stance.sided(side);
            lines[side] =
                with_whole_hand(stance, from_shoulder(stance, spine, centred(stance, stretch_of(ridge, 0, tip))));
            found[side].grounds.misfit = pair->costs[as_arm];
        }
    }

    for (std::size_t side = 0; side < 2; ++side) {
        const Stance stance = view.stance.sided(side);
        const Polyline& ridge = lines[side];
        const Polyline piece = arm_of_pieces(stance, spine);
        const auto ends_at = [&](const glm::vec3& point) {
            return glm::distance(ridge.back(), point) < 0.25F * last_position(piece);
        };
        // A loose arm that is nearest to the body at its hand has its ridge the wrong way round.
        if (!piece.empty() && (ridge.empty() || found[side].grounds.misfit > arm_shape.poor || ends_at(piece.front()) ||
                               (ends_at(piece.back()) && piece.size() > ridge.size()))) {
            lines[side] = piece;
            found[side].grounds.misfit = std::min(found[side].grounds.misfit, 1.0F);
        }
        if (lines[side].size() < 4) {
            lines[side] = arm_in_outline(stance, spine);
            found[side].grounds = {arm_shape.unseen, "the arm lies against the body, or the mesh has none"};
        }
    }
    level_shoulders(lines, found);
    float hand = 0; // Twins have hands of one length.
    for (std::size_t side = 0; side < 2; ++side) {
        hand += (1 - find_wrist(view.stance.sided(side), lines[side]) / std::max(last_position(lines[side]), 1.0F)) / 2;
    }
    for (std::size_t side = 0; side < 2; ++side) {
        found[side].points = arm_joints(lines[side], (1 - hand) * last_position(lines[side]));
    }
    return found;
}

} // namespace sinew::rigging::fitting
