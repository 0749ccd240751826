// Going by a wave: down the spine of a snake or a fish, or out along a wing.
#include "repertoire.h"

namespace sinew::motions::creature {
namespace {

/// A snake's heading is a sine of the way along it: the serpenoid curve of Hirose, "Biologically inspired robots"
/// (1993).
constexpr struct {
    float period = 5.0F;        // In beats of half a wave's length.
    float angle = 48 * degree;  // Of a slender body,
    float stout = 24 * degree;  // and of a stout one, whose flanks would fold.
    glm::vec2 slender{4, 12};   // The lengths over the thickness between which it changes.
    float bones = 6;            // That one wave needs to look round.
    float most_waves = 2;       //
    float nose = 0.8F;          // The wave's strength there.
    float head_up = 6 * degree; //
} slithering;

constexpr struct {
    float period = 4.2F;       // In beats of a third of its length.
    float angle = 44 * degree; // At the tail's tip.
    float nose = 0.17F;        // Of that, at the nose.
    float waves = 0.85F;       // On the body.
    float travel = 0.65F;      // Lengths a beat of the tail, as most fish make.
    float flukes = 1.3F;       // A tail's end that is this much wider than high beats up and down.
    float fins = 7 * degree;   // How far they scull,
    float ray = 26 * degree;   // and how far a ray's beat,
    float ray_lag = 0.3F;      // with this lag at the tip,
    float ray_wave = 0.4F;     // while its spine keeps this share of the wave.
    float prone = 75 * degree; // An upright body's pitch.
    float paddle = 0.2F;       // The radius of a foot's circle, in its leg's spans.
    float tuck = 0.3F;         // Of a paddling leg.
    float trail = 25 * degree; //
} swimming;

constexpr struct {
    float period = 2.5F;         // In beats of a wing's length.
    float flap = 36 * degree;    // Each way, halfway along the wing,
    float dihedral = 8 * degree; // about this.
    float hurry = 0.05F;         // Of the period: the upstroke is quicker than the downstroke by four times this.
    float fold = 0.36F;          // On the upstroke, which spills the air.
    float feather = 16 * degree; // The tip leads with its front edge, both ways.
    float lag = 0.17F;           // Of a beat, at the tip.
    float bob = 0.045F;          // Of a wing's length: the body rises as the wings come down.
    float nod = 2.5F * degree;   //
    float tail = 7 * degree;     //
    float travel = 2.2F;         // Wing lengths a beat.
    float lean = 22 * degree;    // Of an upright body.
    float trail = 72 * degree;   // Of the legs,
    float tuck = 0.25F;          // which are drawn in by this.
    float buzz = 6;              // An insect's beats a loop, in which its body bobs once,
    float buzz_seconds = 0.8F;   // and that loop's length: four frames a beat are the fewest that show it.
} flying;

constexpr float altitude = 0.2F; // Of its size: how far a body is raised to fly or to swim.

/// Whether the end of the tail is a level blade.
bool has_flukes(const Creature& creature) {
    Bounds blade;
    for (const Vertebra& vertebra : creature.spine) {
        if (vertebra.station > 0.8F || &vertebra == &creature.spine.back()) {
            for (const Index joint : branch(creature.body.skeleton, vertebra.joint)) {
                for (const HullPoint& point : creature.flesh[joint]) {
                    blade.add(point.position);
                }
            }
        }
    }
    return blade.size().x > swimming.flukes * (creature.erect ? blade.size().z : blade.size().y);
}

} // namespace

Score slither(const Creature& creature, float effort) {
    const float waves = std::clamp(std::floor(static_cast<float>(creature.spine.size()) / slithering.bones), 1.0F,
                                   slithering.most_waves);
    const float girth = std::max(2 * thickness(creature.body, creature.body.trunk()), 1e-3F * creature.length);
    const float angle = glm::mix(slithering.stout, slithering.angle,
                                 ramp(slithering.slender.x, slithering.slender.y, creature.length / girth));
    // At this speed each part follows the track of the one before it. The factor is Bessel's J0, to its third term.
    const float advance = creature.length / waves * std::pow(1 - angle * angle / 8, 2.0F);
    const auto attitude = [=, stature = creature.stature](float time) {
        using enum Channel;
        Attitude now;
        now[travel] = advance * time / stature;
        now[wave] = angle;
        now[cycles] = time;
        now[uncoil] = 1;
        now[neck_pitch] = -slithering.head_up;
        now[flap] = swimming.fins * sine(time);
        return now;
    };
    return {.seconds = slithering.period * creature.beat(creature.length / waves / 2) / effort,
            .loops = true,
            .attitude = attitude,
            .wave = {upward, waves, slithering.nose}};
}

Score swim(const Creature& creature, float effort) {
    const bool upright = creature.erect;
    const bool ray = creature.has(ChainUse::wing) && creature.legs.size() < 4;
    const float height = altitude * creature.body.size / creature.stature;
    const float vigour = (1 + effort) / 2;
    const float length = std::max(creature.length, creature.body.size / 2);
    const auto attitude = [=, stature = creature.stature](float time) {
        using enum Channel;
        Attitude now;
        now[travel] = effort * swimming.travel * length * time / stature;
        now[wave] = vigour * swimming.angle * (ray ? swimming.ray_wave : 1.0F);
        now[cycles] = time;
        now[uncoil] = upright ? 0.0F : 1.0F;
        now[pitch] = upright ? swimming.prone : 0.0F;
        now[head_pitch] = -now[pitch] / 2;
        now[flap] = vigour * (ray ? swimming.ray : swimming.fins) * cosine(time);
        now[feather] = (ray ? flying.feather : swimming.fins) * sine(time);
        now[fold] = ray ? 0.0F : 1.0F;
        now[rise] = height - (ray ? flying.bob * cosine(time) : 0.0F);
        now[arm_swing] = swimming.trail * sine(time);
        now[carried] = 1;
        now[tuck] = upright ? swimming.tuck / 2 : swimming.tuck;
        now[trail] = upright ? 0.0F : swimming.trail;
        return now;
    };
    const auto paddle = [](const Leg& leg, float time) {
        const float phase = time + leg.side / 4 + static_cast<float>(leg.row) / 2;
        return Step{swimming.paddle * leg.span * glm::vec3(0, cosine(phase) / 2, sine(phase)), 0, false};
    };
    const glm::vec3 axis = ray || has_flukes(creature) ? leftward : (upright ? forward : upward);
    return {.seconds = swimming.period * creature.beat(length / 3) / vigour * (ray ? 1.5F : 1.0F),
            .loops = true,
            .attitude = attitude,
            .step = paddle,
            .wing_lag = swimming.ray_lag,
            .wave = {axis, swimming.waves, swimming.nose},
            .afloat = true};
}

Score fly(const Creature& creature, float effort) {
    const Body& body = creature.body;
    const bool insect = body.all(ChainKind::leg).size() + body.all(ChainKind::arm).size() >= 6;
    const float height = altitude * body.size / creature.stature;
    const float beats = insect ? flying.buzz : 1.0F;
    const float span = creature.reach_of(ChainUse::wing);
    const bool dangles = creature.erect || insect;
    const float lean = creature.erect ? flying.lean * std::min(effort, 1.0F) : 0.0F;
    const float legs_back = dangles ? lean : flying.trail;
    const auto attitude = [=, stature = creature.stature](float time) {
        using enum Channel;
        const float beat = beats * time; // The wings are highest at 0.
        const float stroke = beat + flying.hurry * (cosine(beat) - 1);
        Attitude now;
        now[travel] = effort * flying.travel * span * time / stature;
        now[spread] = 1;
        now[flap] = flying.dihedral + flying.flap * cosine(stroke);
        now[feather] = flying.feather * sine(stroke);
        now[fold] = insect ? 0.0F : flying.fold * std::pow((1 - sine(stroke)) / 2, 2.0F);
        now[rise] = height - flying.bob * span / stature * cosine(time - flying.lag / 2);
        now[pitch] = lean + flying.nod * sine(time - flying.lag);
        now[arch] = 2 * flying.nod * cosine(time);
        now[steady] = 0.8F;
        now[neck_pitch] = -flying.nod * cosine(time);
        now[tail_pitch] = flying.tail * cosine(time - flying.lag);
        now[arms] = flying.tail * sine(time) - lean / 2;
        now[carried] = 1;
        now[tuck] = flying.tuck;
        now[trail] = legs_back + flying.nod * 2 * cosine(time - 2 * flying.lag);
        return now;
    };
    return {.seconds = insect ? flying.buzz_seconds : flying.period * creature.beat(span),
            .loops = true,
            .attitude = attitude,
            .lag = 0.5F,
            .wing_lag = flying.lag / beats,
            .afloat = true};
}

} // namespace sinew::motions::creature
