#include "motion/retargeting/touches.h"

#include "body/reaching.h"
#include "geometry/signals.h"
#include "motion/retargeting/tuning.h"

namespace sinew::retargeting {
namespace {

/// A part that a hand may rest on, as a line through it in one frame.
struct Core {
    glm::vec3 from{0.0F};
    glm::vec3 to{0.0F};
    glm::quat turn = unturned;
    float usual_radius = 0; ///< In leg lengths, for a skeleton without flesh.
};

/// The trunk, the head, and the left and the right thigh.
std::array<Core, 4> cores_of(const Body& body, const Frame& frame) {
    namespace touch = tuned::touch;
    std::array<Core, 4> cores{{{middle(body, frame, ChainKind::leg), middle(body, frame, ChainKind::arm),
                                frame[body.pelvis()].turn, touch::trunk_radius}}};
    if (const Chain* head = body.find(ChainKind::head)) {
        const Joint& joint = body.skeleton[head->joints[0]];
        const Placement& now = frame[head->joints[0]];
        const glm::vec3 offset =
            joint.area > 0 ? joint.centre - joint.position : upward * touch::head_radius * body.leg_length;
        cores[1] = {now.position + now.turn * offset, now.position + now.turn * offset, now.turn, touch::head_radius};
    }
    for (const BodySide side : {BodySide::left, BodySide::right}) {
        const Limb& leg = body.find(ChainKind::leg, side)->limb;
        cores[side == BodySide::left ? 2 : 3] = {frame[leg.upper].position,
                                                 frame[leg.lower != none ? leg.lower : leg.end].position,
                                                 frame[leg.upper].turn, touch::thigh_radius};
    }
    return cores;
}

/// Seeks the skin in steps, from a point on a core along a unit vector.
class SkinRay {
public:
    SkinRay(const Mover& mover, const Frame& frame, const Core& core, const glm::vec3& start, const glm::vec3& way)
        : height_(mover.aligned.body.height), step_(tuned::touch::march * height_),
          usual_(core.usual_radius * mover.aligned.body.leg_length), start_(start), way_(way) {
        shells_.reserve(mover.solid.shells.size());
        for (const Shell& shell : mover.solid.shells) {
            shells_.push_back(shell.in(frame));
        }
    }

    /// Whether one look shows that the skin is nearer than `distance`.
    [[nodiscard]] bool ends_before(float distance) {
        return !shells_.empty() && distance > step_ && !is_inside(std::floor(distance / step_) * step_);
    }

    [[nodiscard]] float length() {
        if (shells_.empty()) {
            return usual_;
        }
        float distance = step_;
        while (distance < height_ && is_inside(distance)) {
            distance += step_;
        }
        return distance - step_ / 2;
    }

private:
    /// The shell that holds one step most likely holds the next, so it moves to the front.
    bool is_inside(float distance) {
        const glm::vec3 point = start_ + way_ * distance;
        const auto holder = std::ranges::find_if(
            shells_, [&](const PlacedShell& placed) { return placed.shell->holds(placed, point); });
        if (holder != shells_.end() && holder != shells_.begin()) {
            std::iter_swap(holder, shells_.begin());
        }
        return holder != shells_.end();
    }

    float height_;
    float step_;
    float usual_;
    glm::vec3 start_;
    glm::vec3 way_;
    std::vector<PlacedShell> shells_;
};

float arm_length(const Body& body, const Limb& arm) {
    return body.skeleton.distance(arm.upper, arm.lower) + body.skeleton.distance(arm.lower, arm.end);
}

glm::vec3 palm(const AlignedBody& owner, const Limb& arm, const Frame& frame) {
    const float hand =
        owner.body.skeleton[arm.end].use == JointUse::end ? 0.0F : tuned::touch::palm * arm_length(owner.body, arm);
    return frame[arm.end].position + frame[arm.end].turn * owner.axes[arm.end] * leftward * hand;
}

/// One arm of both.
struct ArmPair {
    Limb from{};
    const Chain* to = nullptr;
    float scale = 1;
    std::vector<glm::vec4> pulls{}; ///< For each frame, how far its wrist is to move.
};

/// Adds the pull that lays the target's palm on its own body where the source's rests on the source's.
void pull_to_body(const Mover& source, const Mover& target, std::size_t i, float rate, ArmPair& arm) {
    namespace touch = tuned::touch;
    const Body& body = source.aligned.body;
    const Frame& frame = source.frames[i];
    // A straight arm only hangs beside the body.
    const float bent = touch::bent.above(angle_between(frame[arm.from.lower].position - frame[arm.from.upper].position,
                                                       frame[arm.from.end].position - frame[arm.from.lower].position));
    if (bent == 0) {
        return;
    }
    const auto span = static_cast<std::size_t>(std::ceil(touch::window * rate));
    const std::array<std::size_t, 2> around{i - std::min(i, span), std::min(i + span, source.frames.size() - 1)};
    const std::array<std::array<Core, 4>, 2> cores_around{cores_of(body, source.frames[around[0]]),
                                                          cores_of(body, source.frames[around[1]])};
    const std::array<Core, 4> cores = cores_of(body, frame);
    const std::array<Core, 4> own = cores_of(target.aligned.body, target.frames[i]);
    const glm::vec3 hand = palm(source.aligned, arm.from, frame);
    glm::vec4 sum(0);
    for (std::size_t k = 0; k < cores.size(); ++k) {
        const auto on_part = [&](std::size_t side) {
            const Core& core = cores_around[side][k];
            return glm::conjugate(core.turn) *
                   (palm(source.aligned, arm.from, source.frames[around[side]]) - core.from);
        };
        const float rests =
            touch::resting.below(glm::distance(on_part(0), on_part(1)) / (2 * touch::window * body.leg_length));
        if (rests == 0 || cores[k].usual_radius == 0 || own[k].usual_radius == 0) {
            continue;
        }
        const glm::vec3 line = cores[k].to - cores[k].from;
        const float along = line == glm::vec3(0)
                                ? 0.0F
                                : std::clamp(glm::dot(hand - cores[k].from, line) / glm::dot(line, line), 0.0F, 1.0F);
        const glm::vec3 start = cores[k].from + along * line;
        const glm::vec3 way = unit_or(hand - start, forward);
        SkinRay theirs(source, frame, cores[k], start, way);
        if (theirs.ends_before(glm::distance(hand, start) - touch::gap.to * body.leg_length)) {
            continue;
        }
        const float gap = glm::distance(hand, start) - theirs.length();
        if (const float share = bent * rests * touch::gap.below(gap / body.leg_length); share > 0) {
            const glm::vec3 ours = glm::mix(own[k].from, own[k].to, along);
            const float distance = SkinRay(target, target.frames[i], own[k], ours, way).length() +
                                   std::max(gap, touch::least_gap * body.leg_length) * arm.scale;
            sum += share * glm::vec4(ours + way * distance - palm(target.aligned, arm.to->limb, target.frames[i]), 1);
        }
    }
    arm.pulls[i] += glm::vec4(glm::vec3(sum) / std::max(sum.w, 1.0F), 0);
}

/// Hands that are near each other keep the source's distance, by the size of their arms.
void pull_together(const Mover& source, const Mover& target, std::size_t i, ArmPair& left, ArmPair& right) {
    const glm::vec3 wanted = source.frames[i][left.from.end].position - source.frames[i][right.from.end].position;
    const float share = tuned::touch::together.below(glm::length(wanted) / arm_length(source.aligned.body, left.from));
    const auto wrist = [&](const ArmPair& arm) {
        return target.frames[i][arm.to->limb.end].position + glm::vec3(arm.pulls[i]);
    };
    const glm::vec4 half(share * (wanted * left.scale - wrist(left) + wrist(right)) / 2.0F, 0);
    left.pulls[i] += half;
    right.pulls[i] -= half;
}

} // namespace

void keep_touches(const Mover& source, const Mover& target, const Match& match, float rate,
                  std::vector<Frame>& frames) {
    const Body& body = target.aligned.body;
    std::vector<ArmPair> arms;
    for (const Chain* arm : body.all(ChainKind::arm)) {
        const Index partner = match.partners[arm - body.chains.data()];
        const Limb from = partner != none ? source.aligned.body.chains[partner].limb : Limb{};
        if (arm->rank == 0 && arm->limb.lower != none && from.lower != none &&
            arm_length(source.aligned.body, from) > 0) {
            arms.push_back({from, arm, arm_length(body, arm->limb) / arm_length(source.aligned.body, from),
                            std::vector(frames.size(), glm::vec4(0))});
        }
    }
    for (ArmPair& arm : arms) {
        for (std::size_t i = 0; i < frames.size(); ++i) {
            pull_to_body(source, target, i, rate, arm);
        }
        arm.pulls = blurred(arm.pulls, tuned::touch::easing * rate);
    }
    for (std::size_t i = 0; i < frames.size() && arms.size() == 2; ++i) {
        pull_together(source, target, i, arms[0], arms[1]);
    }
    for (const ArmPair& arm : arms) {
        const Limb& limb = arm.to->limb;
        const LimbSolver solver(body, *arm.to, target.aligned.axes[limb.upper] * upward);
        const std::vector<glm::vec4> pulls = blurred(arm.pulls, tuned::touch::clap_easing * rate);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            if (pulls[i] != glm::vec4(0)) {
                // Short of a straight arm, where the elbow would snap.
                const glm::vec3 root = frames[i][limb.upper].position;
                const float now = glm::distance(root, frames[i][limb.end].position);
                const float spare = std::max(0.0F, tuned::touch::longest_reach * arm_length(body, limb) - now);
                const glm::vec3 line = frames[i][limb.end].position + glm::vec3(pulls[i]) - root;
                const float more = glm::length(line) - now;
                solver.reach(frames[i],
                             root + unit(line) * (now + (more > 0 ? (spare > 0 ? spare * std::tanh(more / spare) : 0.0F)
                                                                  : more)));
            }
        }
    }
}

} // namespace sinew::retargeting
