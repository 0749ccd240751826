#include "footwork.h"

#include "body/course.h"
#include "platform/fail.h"

namespace sinew::motions::creature {
namespace {

/// Lengths are in statures.
constexpr struct {
    int fewest_frames = 10;   // A quicker loop strobes.
    float most_strides = 200; // In one motion.
    glm::vec2 duty{0.1F, 0.9F};
    glm::vec2 gather{0.42F, 0.6F}; // How far a hind and a fore foothold move from where it stands to under its hip.
    float crowding = 0.9F;         // Of the gap between two feet of one side, how much a step may take.
    float crouch = 0.11F;          // The most that the body sinks for the sake of a long step.
    float least_sweep = 0.6F;      // Of the gait's, however stiff or crowded the legs.
    float arched = 0.07F;          // The share of its reach that a sprawled leg leaves unused, to keep its arch.
    float belly = 0.14F;           // A lower belly is raised to this, as far as the legs unbend.
    float half_stance = 0.15F;     // What a stance of 2 adds on each side.
    float heel_off = 0.6F;         // The share of a stance after which the heel rises.
    float heel_rise = 0.13F;       // How high it rises at most, which keeps a long foot from standing on its toes.
    float toe_off = 38 * degree;
    float full_step = 0.2F; // A shorter step is lifted less.
    float kick = 0.55F;     // How far a foot rises as it trails or reaches, of how far it does so.
    float unloading = 0.2F; // The share of a swing, at each end, in which the leg goes slack or stiffens.
    float wave_bones = 6;   // That one wave needs to look round.
} stepping;

/// An even number, so that the left and the right half of a stride fall on frames alike.
int whole_frames(float seconds) {
    const float frames = std::clamp(seconds * frames_a_second, static_cast<float>(stepping.fewest_frames),
                                    static_cast<float>(most_frames));
    return 2 * static_cast<int>(std::lround(frames / 2));
}

/// From 0 at both ends of a swing to 1 a quarter of the way through it.
float early_bump(float swung) {
    constexpr float peak = 65536.0F / 729;
    return peak * swung * swung * std::pow(1 - swung, 6.0F);
}

} // namespace

float wave_count(const Creature& creature, const Score& score) {
    return std::min(score(Channel::wave_count, 0),
                    std::max(std::floor(static_cast<float>(creature.spine.size()) / stepping.wave_bones), 1.0F));
}

Footwork::Footwork(const Creature& creature, const Score& score, const MotionSettings& settings)
    : creature_(creature), score_(score), stance_(settings.stance),
      count_(std::min(std::round(score(Channel::stride_count, 0)), stepping.most_strides)),
      duty_(std::clamp(score(Channel::stride_duty, 0), stepping.duty.x, stepping.duty.y)),
      sweep_(score.loops ? score(Channel::stride_sweep, 0) : 0.0F), travel_(score.travel),
      frames_(whole_frames(score.seconds)) {
    float slack = creature.stature;
    for (const Leg& leg : creature.legs) {
        slack = std::min(slack, (leg.reach - glm::distance(hip(leg), leg.end)) / 2);
        pivot_ += horizontal(hip(leg)) / static_cast<float>(creature.legs.size());
    }
    if (!creature.legs.empty()) {
        raised_ = std::max(std::min(stepping.belly * creature.stature - creature.clearance, slack), 0.0F) -
                  settings.crouch * std::min(creature.stature, 2 * std::max(creature.clearance, 0.0F));
    }
    if (strides() && score.loops) {
        travel_ += count_ * std::copysign(std::min(std::abs(sweep_), room()), sweep_) / duty_;
    }
    // At this speed each part of a snake follows the track of the one before it, on the serpenoid curve of Hirose,
    // "Biologically inspired robots" (1993). The factor is Bessel's J0, to its third term.
    if (const float waves = wave_count(creature, score); score.loops && waves > 0.1F) {
        const float angle = std::min(std::abs(score(Channel::wave_angle, 0)), pi / 2);
        travel_ += score(Channel::wave_grip, 0) * score(Channel::wave_beats, 0) * creature.length / waves *
                   std::pow(1 - angle * angle / 8, 2.0F);
    }
    if (settings.ground_speed) {
        set_speed(*settings.ground_speed);
    }
}

void Footwork::set_speed(float speed) {
    if (!score_.loops || travel_ == 0) {
        fail(ErrorKind::bad_argument, "it is not a loop that travels, so it has no ground speed to set");
    }
    // An animal goes faster by longer strides and by quicker ones, about equally. A snake's wave keeps its length.
    const float ratio = speed * score_.seconds / std::abs(travel_);
    frames_ = whole_frames(score_.seconds / (score_.keys(Channel::wave_grip) ? ratio : std::sqrt(ratio)));
    const float length = speed * static_cast<float>(frames_) / frames_a_second;
    travel_ = std::copysign(length, travel_);
    if (strides()) { // Legs that can reach no further stay down for less of the stride.
        duty_ = std::min(duty_, room() * count_ / length);
        if (duty_ < stepping.duty.x) {
            fail(ErrorKind::bad_argument, "these legs cannot go at {} m/s in this gait; its own speed is {:.2f} m/s",
                 speed, speed / ratio);
        }
    }
}

Transform Footwork::path(float time) const {
    return step_from(pivot_, (travel_ * time + score_(Channel::path_forward, time)) * forward,
                     score_(Channel::path_turn, time));
}

float Footwork::touchdown(const Leg& leg) const {
    return score_(Channel::foot_lands, 0, leg) + score_(Channel::stride_ripple, 0) * static_cast<float>(leg.row);
}

/// How far from under its hip a leg's end can be planted.
float Footwork::range(const Leg& leg) const {
    const float crouch = std::min(stepping.crouch * creature_.stature, (creature_.clearance + raised_) / 2);
    const float height = hip(leg).y + raised_ - crouch - (leg.end.y - leg.sole.y);
    const float longest = leg.reach * (1 - stepping.arched * leg.sprawl) + leg.slide / 2;
    return std::sqrt(std::max(longest * longest - height * height, 0.0F)) / (1 - leg.glide);
}

/// Where a foot is halfway through its stance. In a gait that is nearer to its hip than it stands, so that it can reach
/// both ways.
glm::vec3 Footwork::middle(const Leg& leg) const {
    const glm::vec3 wider = leg.side * (stance_ - 1) * stepping.half_stance * creature_.stature * leftward;
    if (sweep_ == 0) {
        return leg.home + wider;
    }
    const glm::vec3 ankle = horizontal(leg.end - leg.sole);
    glm::vec3 out = horizontal(leg.home + ankle - hip(leg));
    // A foreleg swings under its elbow, which is well behind the point of a horse's shoulder.
    const bool elbow = leg.fore == 1 && leg.joints.size() > 2;
    const float under = elbow ? std::min(creature_.body.skeleton.between(leg.joints[0], leg.joints[1]).z, 0.0F) : 0.0F;
    out.z = glm::mix(out.z, under,
                     glm::mix(stepping.gather.x, stepping.gather.y, creature_.legs.size() == 4 ? leg.fore : 1.0F) *
                         (1 - leg.sprawl) * (creature_.legs.size() > 4 ? 0.0F : 1.0F));
    const float half = std::abs(sweep_) / 2;
    const float farthest = glm::length(glm::vec2(out.x, std::abs(out.z) + half));
    out *= std::clamp(1 - (farthest - range(leg)) / std::max(glm::length(out), half), 0.7F, 1.0F);
    return horizontal(hip(leg)) + out - ankle + wider;
}

/// The longest sweep that all legs can reach, and that keeps each off its neighbours. At a run on four, the hind feet
/// pass outside the forefeet.
float Footwork::room() const {
    float most = std::numeric_limits<float>::infinity();
    for (const Leg& leg : creature_.legs) {
        const glm::vec3 out = middle(leg) + leg.end - leg.sole - hip(leg);
        most =
            std::min(most, 2 * (std::sqrt(std::max(range(leg) * range(leg) - out.x * out.x, 0.0F)) - std::abs(out.z)));
        for (const Leg& other : creature_.legs) {
            if (other.side == leg.side && other.row == leg.row + 1 && (duty_ > 0.5F || creature_.legs.size() > 4)) {
                const float closing = std::max(std::abs(std::sin(pi * (touchdown(other) - touchdown(leg)))), 0.1F);
                most = std::min(most, stepping.crowding * glm::distance(middle(leg), middle(other)) / closing);
            }
        }
    }
    return std::max(most, stepping.least_sweep * std::abs(sweep_));
}

/// On the floor. Stances are counted from the one that starts at `touchdown`.
glm::vec3 Footwork::foothold(const Leg& leg, float stance) const {
    const float start = (stance + touchdown(leg)) / count_;
    float time = start + duty_ / 2 / count_;
    if (!score_.loops) { // It starts and ends with all its feet at home, so it leaves out a swing that would be cut.
        const float swing = (1 - duty_) / count_;
        time = start < swing ? 0.0F : (start + 1 / count_ > 1 ? 1.0F : time);
    }
    const Transform place = path(time);
    return place.translation + place.rotation * middle(leg);
}

Step Footwork::stride(const Leg& leg, float time) const {
    const float stance = std::floor(count_ * time - touchdown(leg));
    const float phase = count_ * time - touchdown(leg) - stance;
    const glm::vec3 from = foothold(leg, stance);
    const glm::vec3 to = foothold(leg, stance + 1);
    const float size = ramp(0, stepping.full_step * creature_.stature, glm::distance(from, to));
    const float steepest = std::asin(std::min(stepping.heel_rise * creature_.stature / (2 * leg.toe), 1.0F));
    const float toe_off = score_.loops ? size * std::min(stepping.toe_off, steepest) * (1 - leg.sprawl / 2) : 0.0F;
    const Transform back = reversed(path(time));
    if (phase <= duty_ || size == 0) {
        const float late = std::max(phase / duty_ - stepping.heel_off, 0.0F) / (1 - stepping.heel_off);
        return {back.translation + back.rotation * from, toe_off * late * late};
    }
    // At a walk the foot starts from rest and comes to rest. At a run it is thrown.
    const float swung = (phase - duty_) / (1 - duty_);
    const float thrown = std::max(0.6F - duty_, 0.0F);
    const float arc = std::sin(pi * swung * (1.3F - 0.3F * swung));
    const float trail = score_(Channel::foot_trail, time, leg) * early_bump(swung);
    const float reach = score_(Channel::foot_reach, time, leg) * early_bump(1 - swung);
    const float lift = score_(Channel::foot_lift, time, leg) * arc * std::sqrt(std::abs(arc));
    const glm::vec3 along = glm::mix(from, to, glm::mix(ramp(0, 1, swung), swung, thrown));
    const float curl = std::min(score_(Channel::foot_curl, time, leg), 2 * steepest);
    return {back.translation + back.rotation * along +
                size * glm::vec3(0, std::max(lift + stepping.kick * (trail + reach), 0.0F), reach - trail),
            toe_off * (1 - ramp(0, 0.6F, swung)) + size * curl * arc * (1 - ramp(0.5F, 0.95F, swung)),
            size * arc * arc * (1 - leg.sprawl), false, size * ramp(0, stepping.unloading, std::min(swung, 1 - swung))};
}

Step Footwork::step(const Leg& leg, float time) const {
    Step result = strides() ? stride(leg, time) : Step{middle(leg)};
    const float up = score_(Channel::foot_up, time, leg);
    result.place += glm::vec3(leg.side * score_(Channel::foot_out, time, leg), std::max(up, 0.0F),
                              score_(Channel::foot_forward, time, leg));
    result.pitch += score_(Channel::foot_pitch, time, leg);
    result.lifted = std::max(result.lifted, ramp(0, stepping.full_step * creature_.stature / 2, up));
    result.planted = result.planted && up <= 0;
    return result;
}

} // namespace sinew::motions::creature
