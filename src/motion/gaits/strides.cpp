// Going on legs. A gait is an order of footfalls, as in Hildebrand, "Symmetrical gaits of horses" (1965); the trunk,
// neck and tail move as those feet push them.
#include "repertoire.h"

namespace sinew::motions::creature {
namespace {

struct Footfalls {
    float period;   ///< In beats. A person's walk takes 3.6, and a horse's gallop 1.6.
    float duty;     ///< The share of it for which a foot is down.
    float across;   ///< By what share of it a right foot follows the left one,
    float along;    ///< and a foot follows the one behind it.
    float sweep;    ///< How far a planted foot goes back under the body, in statures.
    float lift;     ///< How high a foot is lifted, in statures.
    float vault;    ///< How far the body rises over a planted leg, in statures. It sinks, on a leg that runs.
    float flex;     ///< How far the back rounds as the hind feet come forward, in degrees.
    float drive;    ///< From 0 for a stroll to 1 for a dash: the lean, the tail and the arms go by it.
    float leap = 0; ///< How far above its stance the body is on average, in statures.
};

// clang-format off
//                                 period duty   across along  sweep  lift   vault    flex drive
constexpr Footfalls two_leg_walk  {3.6F,  0.60F, 0.50F, 0.00F, 0.72F, 0.12F,  0.018F,  0,  0.0F};
constexpr Footfalls two_leg_run   {2.2F,  0.36F, 0.50F, 0.00F, 0.80F, 0.28F, -0.040F,  0,  1.0F};
constexpr Footfalls lateral_walk  {3.5F,  0.66F, 0.50F, 0.23F, 0.68F, 0.11F,  0.014F,  0,  0.0F};
constexpr Footfalls diagonal_trot {2.2F,  0.42F, 0.50F, 0.50F, 0.68F, 0.20F, -0.028F,  0,  0.5F};
constexpr Footfalls gallop        {1.8F,  0.28F, 0.12F, 0.40F, 0.82F, 0.27F, -0.075F, 17,  1.0F};
constexpr Footfalls bound         {2.5F,  0.30F, 0.00F, 0.70F, 0.90F, 0.60F, -0.400F, 10,  1.0F, 0.25F};
constexpr Footfalls amble         {2.2F,  0.50F, 0.50F, 0.23F, 0.78F, 0.16F, -0.018F,  0,  0.6F};
constexpr Footfalls sprawled_walk {3.3F,  0.66F, 0.50F, 0.40F, 0.75F, 0.16F,  0.008F,  0,  0.0F};
constexpr Footfalls tripod        {2.8F,  0.58F, 0.50F, 0.50F, 0.62F, 0.17F,  0.008F,  0,  0.0F};
constexpr Footfalls leg_wave      {3.0F,  0.62F, 0.50F, 0.38F, 0.62F, 0.18F,  0.008F,  0,  0.0F};
constexpr Footfalls ripple        {2.8F,  0.60F, 0.50F, 0.17F, 0.70F, 0.18F,  0.004F,  0,  0.0F};
constexpr Footfalls scurry        {1.4F,  0.46F, 0.50F, 0.50F, 0.80F, 0.20F, -0.012F,  0,  0.7F};
// clang-format on

/// Lengths are in statures. A pair is for a stroll and for a dash.
constexpr struct {
    float pillar = 0.92F;        // Legs that stand at this share of their reach,
    float heavy = 0.09F;         // on soles of this radius, never all leave the ground: an elephant's.
    float spring = 1.6F;         // Hind legs that unfold to this many spans bound, as a frog's do.
    float strider = 0.3F;        // Legs of this share of the height stride,
    float waddler = 0.14F;       // and legs of this share waddle.
    glm::vec2 round{0.6F, 0.9F}; // So do legs under a trunk whose radius goes from the one to the other share of them.
    float gather = 0.6F;         // How far a foothold moves from where the foot stands to under its hip.
    float crowding = 0.9F;       // Of the gap between two feet of one side, how much a step may take.
    float crouch = 0.1F;         // The most that the body sinks for the sake of a long step.
    float least_sweep = 0.5F;    // Of the gait's, however stiff or crowded the legs.
    float arched = 0.07F;        // The share of its reach that a sprawled leg leaves unused, to keep its arch.
    float belly = 0.12F;         // A lower belly is raised to this, as far as the legs unbend.
    float heel_off = 0.6F;       // The share of a stance after which the heel rises.
    float heel_rise = 0.13F;     // How high it rises at most, which keeps a long foot from standing on its toes.
    glm::vec2 toe_off = glm::vec2(32, 45) * degree;
    glm::vec2 curl = glm::vec2(25, 45) * degree; // Added to that, early in the swing.
    float hip_swing = 5 * degree;                // The yaw of a girdle that follows its legs,
    float sprawled_swing = 13 * degree;          // and of a lizard's.
    float rock = 2 * degree;                     // The roll over a planted leg,
    float waddle_rock = 9 * degree;              // and what a waddle adds to that,
    float waddle_swing = 9 * degree;             // and to the yaw.
    float sway = 0.025F;                         // Of a biped, towards the planted foot.
    float seesaw = 0.55F;                        // Of the pitch that its girdles' bounces would give a rigid trunk.
    float steepest = 9 * degree;                 // The most of that, for a short trunk.
    glm::vec2 lean = glm::vec2(2, 11) * degree;  // Of an upright body. A level one stretches its neck by twice this.
    glm::vec2 nod = glm::vec2(4, 7) * degree;    // Of the neck, as the forefeet take the weight.
    glm::vec2 tail_lift = glm::vec2(0, 12) * degree;
    glm::vec2 tail_sway = glm::vec2(17, 10) * degree;
    glm::vec2 tail_bounce = glm::vec2(4, 13) * degree;
    glm::vec2 arm_swing = glm::vec2(14, 28) * degree;
    glm::vec2 elbows = glm::vec2(8, 40) * degree;
    glm::vec2 wing_bounce = glm::vec2(3, 7) * degree;
    float steady = 0.7F; // How much of the trunk's turning the head undoes.
    float lag = 0.4F;    // Of the period.
} striding;

float mean_sprawl(const Creature& creature) {
    float sum = 0;
    for (const Leg& leg : creature.legs) {
        sum += leg.sprawl / static_cast<float>(creature.legs.size());
    }
    return sum;
}

Footfalls choose_footfalls(const Creature& creature, Pace pace) {
    const std::size_t rows = std::ranges::max(creature.legs, {}, &Leg::row).row + 1;
    const bool walks = pace == Pace::walk;
    if (creature.legs.size() < 4) {
        return walks ? two_leg_walk : two_leg_run;
    }
    if (rows > 4) {
        Footfalls quickened = ripple;
        quickened.period = walks ? ripple.period : scurry.period;
        return quickened;
    }
    if (rows > 2) {
        return walks ? (rows == 3 ? tripod : leg_wave) : scurry;
    }
    if (pace == Pace::trot) {
        return diagonal_trot;
    }
    const auto is_spring = [](const Leg& leg) { return leg.row > 0 || leg.reach > striding.spring * leg.span; };
    if (!walks && std::ranges::all_of(creature.legs, is_spring)) {
        return bound;
    }
    if (mean_sprawl(creature) > 0.6F) {
        return walks ? sprawled_walk : scurry;
    }
    const auto is_pillar = [&](const Leg& leg) {
        const float straightness = glm::distance(creature.body.skeleton.at(leg.joints[0]), leg.end) / leg.reach;
        return straightness > striding.pillar && leg.toe > striding.heavy * leg.span;
    };
    if (walks) {
        return lateral_walk;
    }
    if (std::ranges::any_of(creature.legs, &Leg::stiff)) {
        return diagonal_trot;
    }
    return std::ranges::all_of(creature.legs, is_pillar) && creature.stature > creature.extent.y / 2 ? amble : gallop;
}

/// One creature's gait.
class Strider {
public:
    Strider(const Creature& creature, Pace pace)
        : creature_(creature), gait_(choose_footfalls(creature, pace)), ease_(at_ease(creature)),
          sprawl_(mean_sprawl(creature)), waddle_(waddle(creature.body)) {
        float slack = creature.stature;
        for (const Leg& leg : creature.legs) {
            slack = std::min(slack, (leg.reach - glm::distance(hip(leg), leg.end)) / 2);
        }
        raised_ = std::max(std::min(striding.belly * creature.stature - creature.clearance, slack), 0.0F);
        sweep_ = gait_.sweep * creature.stature;
        const float least = striding.least_sweep * sweep_;
        for (const Leg& leg : creature.legs) {
            sweep_ = std::min(sweep_, std::max(room(leg), least));
            const float lever = hip(leg).z - hip(creature.legs.front()).z;
            wheelbase_ = std::max(wheelbase_, std::abs(lever));
        }
    }

    [[nodiscard]] float seconds() const { return gait_.period * creature_.beat(creature_.stature); }

    [[nodiscard]] Step step(const Leg& leg, float time) const {
        const float phase = glm::fract(time - touchdown(leg));
        const float steepest = std::asin(std::min(striding.heel_rise * creature_.stature / (2 * leg.toe), 1.0F));
        const float toe_off = std::min(driven(striding.toe_off), steepest) * (1 - leg.sprawl / 2);
        Step result{middle(leg) - leg.home + sweep_ * (0.5F - phase / gait_.duty) * forward};
        if (phase <= gait_.duty) {
            const float late = std::max(phase / gait_.duty - striding.heel_off, 0.0F) / (1 - striding.heel_off);
            result.pitch = toe_off * late * late;
            return result;
        }
        // Over the floor, the foot starts from rest and comes to rest. It is highest early, and is set down gently.
        const float swung = (phase - gait_.duty) / (1 - gait_.duty);
        const float arc = std::sin(pi * swung * (1.4F - 0.4F * swung));
        result.offset.z += sweep_ / gait_.duty * glm::mix(ramp(0, 1, swung), swung, gait_.drive / 4);
        result.offset.y = gait_.lift * creature_.stature * arc * std::sqrt(std::abs(arc));
        result.pitch = (toe_off + std::min(driven(striding.curl), steepest) * arc) * (1 - ramp(0.3F, 0.95F, swung));
        result.planted = false;
        return result;
    }

    [[nodiscard]] Attitude attitude(float time) const {
        using enum Channel;
        const Girdle hind = girdle(0, time);
        const Girdle fore = girdle(1, time);
        const bool biped = creature_.legs.size() < 4;
        const bool upright = creature_.erect;
        Attitude now = ease_;
        now[travel] = sweep_ / gait_.duty * time / creature_.stature;
        now[rise] += gait_.leap + raised_ / creature_.stature + gait_.vault * (hind.load + fore.load) / 2;
        if (!biped && wheelbase_ > 0) {
            const float slope = striding.seesaw * gait_.vault * creature_.stature / wheelbase_;
            now[pitch] += std::clamp(slope, -striding.steepest, striding.steepest) * (hind.load - fore.load);
        }
        const float swing = glm::mix(striding.hip_swing, striding.sprawled_swing, sprawl_) /
                            std::max(static_cast<float>(creature_.legs.size()) / 2 - 1, 1.0F);
        const float shoulders = biped ? -hind.lead : fore.lead;
        now[yaw] -= swing * (hind.lead + shoulders) / 2 + waddle_ * striding.waddle_swing * hind.lead;
        now[bend] += 2 * swing * (hind.lead - shoulders) * (1 - waddle_);
        now[arch] += gait_.flex * degree * (hind.ahead - fore.ahead);
        now[roll] += striding.rock * (hind.tilt + fore.tilt) / 2 * (1 - 2 * waddle_) -
                     waddle_ * striding.waddle_rock * hind.tilt;
        now[twist] += upright ? 0.0F : 2 * striding.rock * (fore.tilt - hind.tilt);
        now[aside] += biped ? striding.sway * (1 - gait_.drive / 2 + 2 * waddle_) * hind.tilt : 0.0F;

        const float lean = driven(striding.lean);
        const float weight = gait_.vault > 0 ? -fore.load : fore.load;
        now[pitch] += upright ? lean : (biped ? lean / 2 : 0.0F);
        now[steady] = striding.steady * (1 - waddle_);
        now[neck_pitch] += (upright ? 0.0F : 2 * lean) + driven(striding.nod) * weight * (upright ? 0.3F : 1.0F);
        now[head_pitch] += driven(striding.nod) * weight / 2;
        now[tail_pitch] += driven(striding.tail_lift) + driven(striding.tail_bounce) * hind.load;
        now[tail_sway] += driven(striding.tail_sway) * hind.lead;
        now[arm_swing] -= driven(striding.arm_swing) * hind.lead * (upright ? 1.0F : 0.4F);
        now[elbows] += upright ? driven(striding.elbows) * (1 - waddle_) : 0.0F;
        now[flap] += driven(striding.wing_bounce) * (weight + 2 * waddle_);
        return now;
    }

private:
    /// What the legs at one end of the trunk do to it, each from about -1 to 1.
    struct Girdle {
        float load = 0;  ///< Highest when a leg is halfway through its stance.
        float tilt = 0;  ///< Highest when the left one is.
        float lead = 0;  ///< Highest when the left foot is farthest ahead of the right.
        float ahead = 0; ///< Highest when both are farthest ahead.
    };

    [[nodiscard]] Girdle girdle(float fore, float time) const {
        Girdle sum;
        for (const Leg& leg : creature_.legs) {
            if (leg.fore == fore || creature_.legs.size() < 4) {
                const float stance = time - touchdown(leg) - gait_.duty / 2;
                // Two legs in turn bounce the body twice a stride, and two that land together once.
                sum.load += cosine(gait_.across == 0.5F ? 2 * stance : stance) / 2;
                sum.tilt += leg.side * cosine(stance) / 2;
                sum.lead -= leg.side * sine(stance) / 2;
                sum.ahead -= sine(stance) / 2;
            }
        }
        return sum;
    }

    [[nodiscard]] float driven(const glm::vec2& range) const { return glm::mix(range.x, range.y, gait_.drive); }
    [[nodiscard]] glm::vec3 hip(const Leg& leg) const { return creature_.body.skeleton.at(leg.joints.front()); }

    [[nodiscard]] float touchdown(const Leg& leg) const {
        return (leg.side < 0 ? gait_.across : 0.0F) + gait_.along * static_cast<float>(leg.row);
    }

    /// How far from under its hip a leg's end can be planted.
    [[nodiscard]] float range(const Leg& leg) const {
        const float crouch = std::min(striding.crouch * creature_.stature, (creature_.clearance + raised_) / 2);
        const float height = hip(leg).y + raised_ - crouch - (leg.end.y - leg.sole.y);
        const float longest = leg.reach * (1 - striding.arched * leg.sprawl) + leg.slide / 2;
        return std::sqrt(std::max(longest * longest - height * height, 0.0F));
    }

    /// Where a foot is halfway through its stance: nearer to its hip than it stands, so that it can reach both ways.
    [[nodiscard]] glm::vec3 middle(const Leg& leg) const {
        const glm::vec3 ankle = horizontal(leg.end - leg.sole);
        glm::vec3 out = horizontal(leg.home + ankle - hip(leg));
        out.z *= 1 - striding.gather * (1 - leg.sprawl) * (creature_.legs.size() > 4 ? 0.0F : 1.0F);
        const float half = gait_.sweep * creature_.stature / 2;
        const float farthest = glm::length(glm::vec2(out.x, std::abs(out.z) + half));
        out *= std::clamp(1 - (farthest - range(leg)) / std::max(glm::length(out), half), 0.7F, 1.0F);
        return horizontal(hip(leg)) + out - ankle;
    }

    /// The longest sweep that a leg can reach, and that keeps it off its neighbours.
    [[nodiscard]] float room(const Leg& leg) const {
        const glm::vec3 out = middle(leg) + leg.end - leg.sole - hip(leg);
        float most = 2 * (std::sqrt(std::max(range(leg) * range(leg) - out.x * out.x, 0.0F)) - std::abs(out.z));
        for (const Leg& other : creature_.legs) {
            if (other.side == leg.side && other.row == leg.row + 1) {
                const float closing = std::abs(sine(gait_.along / 2));
                most = std::min(most, striding.crowding * glm::distance(middle(leg), middle(other)) / closing);
            }
        }
        return most;
    }

    const Creature& creature_;
    Footfalls gait_;
    Attitude ease_;
    float sprawl_;
    float waddle_;
    float raised_ = 0;
    float sweep_ = 0;
    float wheelbase_ = 0; ///< From the hindmost hips to the foremost.
};

} // namespace

float waddle(const Body& body) {
    const std::vector<const Chain*> legs = bearers(body);
    if (legs.size() != 2) {
        return 0;
    }
    const Index hip = legs[0]->limb.upper != none ? legs[0]->limb.upper : legs[0]->joints.front();
    const float height = std::max(body.skeleton.at(hip).y, 1e-3F * body.size);
    return std::max(1 - ramp(striding.waddler, striding.strider, height / body.height),
                    body.upright ? ramp(striding.round.x, striding.round.y, thickness(body, body.trunk()) / height)
                                 : 0.0F);
}

Score stride(const Creature& creature, Pace pace) {
    const Strider strider(creature, pace);
    return {.seconds = strider.seconds(),
            .loops = true,
            .attitude = [strider](float time) { return strider.attitude(time); },
            .step = [strider](const Leg& leg, float time) { return strider.step(leg, time); },
            .lag = striding.lag,
            .wing_lag = striding.lag / 2};
}

} // namespace sinew::motions::creature
