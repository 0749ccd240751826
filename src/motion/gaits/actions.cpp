// The motions that are keyed: curves over a time from 0 to 1, with angles in degrees and lengths in statures. Each has
// curves for every creature, and further ones for those with the parts for them.
#include "repertoire.h"

namespace sinew::motions::creature {
namespace {

using enum Channel;
using Curves = std::vector<Curve>;

constexpr struct {
    float idle = 13; // Each motion's length, in beats.
    float jump = 5.2F;
    float attack = 4.0F;
    float hit = 2.6F;
    float death = 6.5F;
    float hop = 3.0F;
    glm::vec2 beat{0.17F, 0.36F}; // Seconds. A player must have time to see these, and none to wait for them.
    float lag = 0.55F;            // Of a tail's tip, in beats.
    float knees = 0.012F;         // Statures. Nothing alive stands on locked legs.
    float folded = 0.9F;          // Wings, on the ground,
    float roof = -20 * degree;    // where they slope over the flanks.
    float coil = 38 * degree;     // A snake's wave, at rest.
    float long_body = 4.5F;       // Statures. A longer body pitches less, or its tail would fly,
    float snake_tipping = 0.15F;  // and a snake by this share.
    float fish_neck = 0.35F;      // How far a fish turns its head, where others' is 1.
    float weapon = 0.6F;          // Statures. A shorter arm strikes no blow.
    float flat = 1.25F;           // A body this much wider than high dies on its belly.
} acting;

// clang-format off
const Curves breathing{
    {rise,       {{0, 0}, {.22F, .008F}, {.5F, -.002F}, {.72F, .008F}, {1, 0}}},
    {arch,       {{0, 0}, {.22F, -2.5F}, {.5F, .5F}, {.72F, -2.5F}, {1, 0}}},
    {aside,      {{0, 0, .1F}, {.25F, .018F}, {.75F, -.018F}, {1, 0, .1F}}},
    {roll,       {{0, 0, -6}, {.28F, -1}, {.78F, 1}, {1, 0, -6}}},
    {bend,       {{.1F, 0}, {.26F, 4}, {.42F, 3}, {.62F, -3}, {.8F, -3}, {.98F, 0}}},
    {neck_yaw,   {{.08F, 0}, {.2F, 14}, {.4F, 12}, {.56F, -11}, {.76F, -9}, {.92F, 0}}},
    {head_yaw,   {{.06F, 0}, {.15F, 24}, {.38F, 21}, {.5F, -19}, {.74F, -16}, {.86F, 0}}},
    {neck_pitch, {{0, 0}, {.2F, -4}, {.45F, 2}, {.66F, 5}, {1, 0}}},
    {head_pitch, {{0, 0}, {.17F, -4}, {.44F, 3}, {.6F, -1}, {.8F, 4}, {1, 0}}},
    {jaw,        {{.52F, 0}, {.62F, 6}, {.74F, 0}}},
    {tail_sway,  {{0, 0, 150}, {.14F, 14}, {.4F, -16}, {.6F, 20}, {.84F, -13}, {1, 0, 150}}},
    {tail_pitch, {{0, 0}, {.3F, -4}, {.62F, 4}, {1, 0}}},
    {flap,       {{0, 0}, {.24F, 4}, {.5F, 0}, {.74F, 4}, {1, 0}}},
    {arms,       {{0, 0}, {.26F, 3}, {.52F, 0}, {.76F, 3}, {1, 0}}},
    {wave,       {{0, 0}, {.5F, 5}, {1, 0}}},
    {cycles,     {{0, 0}, {.3F, .04F}, {.7F, -.03F}, {1, 0}}},
};

// In the air from 0.3 to 0.7, on a parabola.
const Curves leaping{
    {rise,       {{0, 0}, {.21F, -.24F}, {.3F, 0, 7}, {.7F, 0, -7}, {.78F, -.2F}, {.93F, .005F}, {1, 0}}},
    {travel,     {{.3F, 0, 3.5F}, {.7F, 1.4F, 3.5F}}},
    {ahead,      {{0, 0}, {.2F, -.1F}, {.3F, .14F}, {.7F, -.12F}, {.79F, .07F}, {1, 0}}},
    {carried,    {{.3F, 0}, {.36F, 1}, {.62F, 1}, {.7F, 0}}},
    {tuck,       {{.33F, -.08F}, {.5F, .36F}, {.67F, 0}}},
    {trail,      {{.34F, 26}, {.62F, -20}}},
    {neck_pitch, {{0, 0}, {.18F, 14}, {.32F, -8}, {.6F, -6}, {.78F, 16}, {1, 0}}},
    {head_pitch, {{0, 0}, {.18F, -6}, {.34F, 4}, {.62F, -6}, {.8F, 9}, {1, 0}}},
    {tail_pitch, {{0, 0}, {.18F, 12}, {.34F, -22}, {.64F, 26}, {.78F, -12}, {.88F, 0}}},
    {spread,     {{.15F, 0}, {.3F, 1}, {.72F, 1}, {.92F, 0}}},
    {fold,       {{.1F, 0}, {.26F, -.9F}, {.72F, -.9F}, {.92F, 0}}},
    {flap,       {{0, 0}, {.24F, 50}, {.38F, -14}, {.62F, 45}, {.76F, 0}}},
    {arms,       {{0, 0}, {.19F, -32}, {.36F, 65}, {.64F, 30}, {.8F, -8}, {.95F, 0}}},
    {wave,       {{0, 0}, {.2F, 20}, {.34F, -26}, {.66F, -16}, {.8F, 10}, {1, 0}}},
};
const Curves level_leap{
    {pitch,      {{0, 0}, {.14F, 3}, {.32F, -17}, {.66F, 12}, {.82F, -2}, {1, 0}}},
    {arch,       {{0, 0}, {.2F, 10}, {.34F, -12}, {.54F, 12}, {.68F, -4}, {.8F, 7}, {1, 0}}},
};
const Curves upright_leap{
    {pitch,      {{0, 0}, {.2F, 17}, {.36F, 0}, {.64F, -5}, {.8F, 14}, {1, 0}}},
    {arch,       {{0, 0}, {.2F, 16}, {.36F, -10}, {.6F, 6}, {.8F, 14}, {1, 0}}},
};

// It draws back until 0.32, and lands the blow at 0.46.
const Curves lunging{
    {ahead,      {{0, 0}, {.3F, -.16F}, {.45F, .3F}, {.58F, .24F}, {.95F, 0}}},
    {rise,       {{0, 0}, {.28F, -.05F}, {.38F, -.01F}, {.48F, -.06F}, {.95F, 0}}},
    {pitch,      {{0, 0}, {.3F, -6}, {.46F, 4}, {.62F, 2}, {.95F, 0}}},
    {arch,       {{0, 0}, {.3F, -9}, {.46F, 7}, {.9F, 0}}},
    {neck_pitch, {{0, 0}, {.28F, -24}, {.43F, 30}, {.6F, 22}, {.92F, 0}}},
    {head_pitch, {{0, 0}, {.26F, -6}, {.38F, -20}, {.47F, 4}, {.9F, 0}}},
    {head_yaw,   {{.46F, 0}, {.54F, 13}, {.63F, -11}, {.74F, 0}}},
    {jaw,        {{.08F, 0}, {.36F, 32}, {.45F, 0}}},
    {tail_pitch, {{0, 0}, {.28F, 22}, {.46F, -8}, {.66F, 8}, {.85F, 0}}},
    {tail_sway,  {{0, 0}, {.26F, 16}, {.48F, -20}, {.68F, 8}, {.85F, 0}}},
    {spread,     {{0, 0}, {.28F, 1}, {.6F, 1}, {.9F, 0}}},
    {fold,       {{0, 0}, {.28F, -.75F}, {.55F, -.6F}, {.9F, 0}}},
    {flap,       {{0, 0}, {.3F, 48}, {.48F, 4}, {.66F, 14}, {.9F, 0}}},
    {arms,       {{0, 0}, {.3F, -10}, {.46F, 22}, {.9F, 0}}},
};
// Of a forefoot.
const Curves stepping{
    {ahead,      {{.3F, 0}, {.45F, .36F}, {.64F, .36F}, {.86F, 0}}},
    {rise,       {{.28F, 0}, {.37F, .13F}, {.45F, 0, -2}, {.62F, 0}, {.74F, .08F}, {.87F, 0}}},
};
const Curves slashing{
    {arms,       {{0, 0}, {.3F, 85}, {.46F, 8}, {.6F, -8}, {.92F, 0}}},
    {arm_swing,  {{0, 0}, {.3F, -22}, {.46F, 14}, {.92F, 0}}},
    {elbows,     {{0, 0}, {.3F, 38}, {.44F, 0}, {.7F, 14}, {.92F, 0}}},
    {bend,       {{0, 0}, {.3F, -22}, {.47F, 20}, {.92F, 0}}},
};
const Curves rearing{
    {rear,       {{.04F, 0}, {.3F, 1}, {.33F, 1}, {.47F, 0, -6}}},
    {pitch,      {{0, 0}, {.3F, -15}, {.46F, 0}}},
    {rise,       {{0, 0}, {.3F, .14F}, {.46F, 0}}},
};
const Curves stinging{
    {tail_pitch, {{0, 0}, {.28F, -42}, {.42F, 52}, {.56F, 36}, {.85F, 0}}},
};
const Curves striking{
    {wave,       {{0, 0}, {.32F, 24}, {.45F, -24}, {.58F, -20}, {.95F, 0}}},
    {rear,       {{0, 0}, {.3F, 1}, {.46F, .25F}, {.6F, .3F}, {.95F, 0}}},
};

// From the front and a little to the left, at 0.
const Curves flinching{
    {ahead,      {{0, 0, -2.6F}, {.18F, -.17F}, {.62F, .02F}, {1, 0}}},
    {aside,      {{0, 0}, {.2F, -.05F}, {.65F, .01F}, {1, 0}}},
    {rise,       {{0, 0}, {.26F, -.09F}, {.8F, 0}}},
    {pitch,      {{0, 0, -90}, {.15F, -6}, {.5F, 2.5F}, {.9F, 0}}},
    {roll,       {{0, 0}, {.2F, 5}, {.6F, -1.5F}, {1, 0}}},
    {bend,       {{0, 0}, {.16F, -16}, {.55F, 4}, {.9F, 0}}},
    {neck_pitch, {{0, 0}, {.12F, -22}, {.45F, 9}, {.85F, 0}}},
    {head_pitch, {{0, 0}, {.1F, -20}, {.42F, 11}, {.85F, 0}}},
    {head_yaw,   {{0, 0}, {.12F, -22}, {.5F, 6}, {.85F, 0}}},
    {jaw,        {{0, 0}, {.12F, 20}, {.6F, 0}}},
    {tail_pitch, {{0, 0}, {.14F, 22}, {.44F, -12}, {.76F, 0}}},
    {tail_sway,  {{0, 0}, {.16F, -20}, {.46F, 12}, {.76F, 0}}},
    {fold,       {{0, 0}, {.14F, -.4F}, {.75F, 0}}},
    {flap,       {{0, 0}, {.14F, 30}, {.48F, -5}, {.8F, 0}}},
    {arms,       {{0, 0}, {.14F, 30}, {.5F, -7}, {.88F, 0}}},
    {wave,       {{0, 0}, {.16F, 20}, {.55F, -5}, {1, 0}}},
};

// It starts up, sags, topples from 0.34, and meets the floor at 0.6.
const Curves dying{
    {rise,       {{0, 0}, {.1F, .01F}, {.32F, -.2F}}},
    {grounded,   {{.32F, 0}, {.6F, 1, 7}, {.601F, 1, -2}, {.7F, 1, 2}}},
    {carried,    {{.36F, 0}, {.6F, 1}}},
    {limp,       {{.5F, 0}, {.66F, 1}, {.72F, .8F}, {.82F, 1}}},
    {neck_pitch, {{0, 0}, {.1F, -26}, {.32F, 18}, {.52F, -12}, {.72F, 6}}},
    {head_pitch, {{0, 0}, {.1F, -26}, {.34F, 16}, {.54F, -14}, {.76F, -4}}},
    {jaw,        {{0, 0}, {.1F, 26}, {.34F, 6}, {.75F, 14}}},
    {tail_pitch, {{0, 0}, {.1F, 24}, {.34F, -14}, {.6F, 6}, {.8F, -6}}},
    {tail_sway,  {{.2F, 0}, {.5F, 22}, {.7F, -10}, {.86F, 4}}},
    {flap,       {{0, 0}, {.1F, 40}, {.32F, 4}, {.54F, 34}, {.66F, 10}}},
    {arms,       {{0, 0}, {.1F, 34}, {.32F, 0}, {.54F, 36}, {.7F, 6}}},
    {wave,       {{0, 0}, {.14F, 22}, {.4F, 8}, {.8F, -12}}},
    {cycles,     {{0, 0, 3}, {.85F, 1.2F}}},
};
const Curves onto_its_side{
    {roll,       {{0, 0}, {.16F, -4}, {.33F, 7, 90}, {.6F, 86, 560}, {.66F, 94}, {.76F, 84}, {.88F, 87}}},
    {aside,      {{.2F, 0}, {.6F, -.55F, -2}, {.7F, -.6F}}},
    {pitch,      {{0, 0}, {.1F, -6}, {.32F, 7}, {.6F, 0}}},
    {tuck,       {{.4F, .3F}, {.66F, .08F}, {.78F, .22F}, {.95F, .14F}}},
    {arch,       {{.5F, 0}, {.8F, 10}}},
};
const Curves onto_its_belly{
    {roll,       {{0, 0}, {.16F, -6}, {.36F, 9}, {.6F, -3}, {.76F, 2}}},
    {pitch,      {{0, 0}, {.1F, -10}, {.4F, 6}, {.62F, 0}}},
    {fold,       {{0, 0}, {.12F, -.6F}, {.6F, -.65F}}},
    {tuck,       {{.55F, 0}, {.68F, .3F}, {.76F, .2F}, {.95F, .42F}}},
    {trail,      {{.36F, 0}, {.62F, 55}}},
    {head_yaw,   {{.5F, 0}, {.75F, 28}}},
    {neck_yaw,   {{.5F, 0}, {.75F, 22}}},
};
const Curves legs_up{
    {roll,       {{0, 0}, {.16F, -6}, {.3F, 8, 150}, {.6F, 176, 500}, {.67F, 190}, {.78F, 174}, {.9F, 180}}},
    {aside,      {{.24F, 0}, {.6F, -.9F, -2}, {.7F, -1}}},
    {rise,       {{.2F, 0}, {.27F, .14F, 5}, {.43F, 1.1F}, {.6F, .5F, -5}}},
    {carried,    {{.24F, 0}, {.36F, 1}}},
    {tuck,       {{.22F, 0}, {.44F, .35F}, {.64F, .2F}, {.72F, .42F}, {.79F, .32F}, {.95F, .55F}}},
    {limp,       {{.5F, 0}, {.66F, -1}, {.72F, -.8F}, {.82F, -1}}},
};
const Curves onto_its_back{
    {pitch,      {{0, 0}, {.1F, -8}, {.3F, 5}, {.6F, -86, -620}, {.66F, -92}, {.76F, -85}, {.88F, -88}}},
    {ahead,      {{.28F, 0}, {.6F, -.7F, -3}, {.7F, -.78F}}},
    {trail,      {{.45F, 0}, {.64F, -28}, {.8F, 0}}},
    {head_yaw,   {{.62F, 0}, {.85F, 30}}},
    {tail_pitch, {{.3F, 0}, {.6F, -50}}},
};

// In the air from 0.42 to 0.82.
const Curves hopping{
    {rise,       {{.42F, 0, 4}, {.82F, 0, -4}}},
    {travel,     {{.42F, 0, 2.5F}, {.82F, 1, 2.5F}}},
    {arch,       {{0, 12}, {.14F, 4}, {.3F, 18}, {.48F, -12}, {.8F, -4}, {1, 12}}},
    {pitch,      {{.36F, 0}, {.5F, 8}, {.76F, -5}, {.86F, 0}}},
    {head_pitch, {{0, 8}, {.3F, 4}, {.5F, -7}, {1, 8}}},
    {arms,       {{0, 0}, {.3F, -18}, {.56F, 28}, {1, 0}}},
    {flap,       {{0, 0}, {.3F, -6}, {.66F, 26}, {1, 0}}},
    {tail_pitch, {{0, 0}, {.5F, -8}, {.8F, 16}, {1, 0}}},
};
// clang-format on

bool is_snake(const Creature& creature) {
    return slithers(creature.body) && !creature.floats() && !creature.hovers();
}

/// What it does when it does nothing else.
Score resting(const Creature& creature) {
    if (creature.floats() || creature.hovers()) {
        return (creature.floats() ? swim : fly)(creature, 0);
    }
    return {.attitude = [ease = at_ease(creature)](float) { return ease; },
            .wave = is_snake(creature) ? slither(creature, 1).wave : Wave{}};
}

/// The sum of some sets of curves, on top of that.
Score keyed(const Creature& creature, float beats, bool loops, std::vector<const Curves*> sets) {
    const Score rest = resting(creature);
    const bool dies = sets.front() == &dying;
    const float seconds = beats * std::clamp(creature.beat(creature.stature), acting.beat.x, acting.beat.y);
    const float craning = creature.floats() ? acting.fish_neck : 1.0F;
    const float strokes = std::max(std::round(seconds / rest.seconds), 1.0F);
    const float tipping =
        is_snake(creature)
            ? acting.snake_tipping
            : std::min(acting.long_body * creature.stature / std::max(creature.length, creature.stature), 1.0F);
    const auto attitude = [=, sets = std::move(sets)](float time) {
        // The last strokes of a fin or a wing run down.
        Attitude now = rest.attitude(strokes * (dies ? std::min(time, 0.5F) * (1 - std::min(time, 0.5F)) : time));

        const float laps = loops ? std::floor(time) : 0.0F;
        Attitude keys;
        Attitude lap;
        for (const Curves* curves : sets) {
            add(keys, *curves, time - laps);
            add(lap, *curves, 1, laps);
        }
        keys[travel] += lap[travel];
        keys[wave] *= now[wave] / acting.coil;
        for (const Channel channel : {pitch, arch, tail_pitch, tail_sway}) {
            keys[channel] *= tipping;
        }
        for (const Channel channel : {neck_pitch, neck_yaw, head_pitch, head_yaw}) {
            keys[channel] *= craning;
        }
        std::ranges::transform(now.values, keys.values, now.values.begin(), std::plus());
        now[fold] = std::max(now[fold], 0.0F);
        now[spread] = std::min(now[spread], 1.0F);
        return now;
    };
    return {.seconds = seconds,
            .loops = loops,
            .attitude = attitude,
            .lag = acting.lag / beats,
            .wing_lag = rest.afloat ? rest.wing_lag / strokes : acting.lag / beats / 2,
            .wave = rest.wave,
            .afloat = rest.afloat && !dies};
}

} // namespace

Attitude at_ease(const Creature& creature) {
    Attitude now;
    now[rise] = creature.legs.empty() ? 0.0F : -acting.knees;
    if (!creature.legs.empty() && creature.has(ChainUse::wing)) {
        now[fold] = acting.folded;
        now[flap] = acting.roof;
    }
    if (is_snake(creature)) { // One that was modelled in coils needs few more.
        now[wave] = acting.coil / (creature.extent.z < 0.8F * creature.length ? 2.0F : 1.0F);
    }
    return now;
}

Score hop(const Creature& creature, float effort) {
    return keyed(creature, acting.hop / effort, true, {&hopping});
}

Score idle(const Creature& creature) {
    const Score rest = resting(creature);
    return rest.loops ? rest : keyed(creature, acting.idle, true, {&breathing});
}

Score jump(const Creature& creature) {
    return keyed(creature, acting.jump, false, {&leaping, creature.erect ? &upright_leap : &level_leap});
}

Score attack(const Creature& creature) {
    std::vector sets{&lunging};
    const auto curls_forward = [&](const Appendage& part) {
        const glm::vec3 last = creature.body.skeleton.at(part.joints.back());
        const glm::vec3 tip = creature.body.skeleton.at(part.joints.front()) + part.line;
        return part.role == ChainUse::tail && part.line.y > 0 && (tip - last).z > std::abs((tip - last).y) / 2;
    };
    if (is_snake(creature)) {
        sets.push_back(&striking);
    } else if (creature.legs.size() >= 6 && std::ranges::any_of(creature.appendages, curls_forward)) {
        sets.push_back(&stinging);
    } else if (creature.reach_of(ChainUse::arm) > acting.weapon * creature.stature) {
        sets.push_back(&slashing);
    } else if (creature.legs.size() >= (creature.has(ChainUse::jaw) ? 6 : 4)) {
        sets.push_back(&rearing);
    }
    const bool both = sets.back() == &rearing;
    Score score = keyed(creature, acting.attack, false, std::move(sets));
    score.step = [both, stature = creature.stature](const Leg& leg, float time) {
        Attitude now;
        add(now, stepping, time,
            leg.fore >= 0.5F && (leg.fore == 1 || leg.row == 0) && (both || leg.side > 0) ? stature : 0.0F);
        return Step{{0, std::max(now[rise], 0.0F), now[ahead]}, 0, now[rise] <= 0};
    };
    return score;
}

Score hit(const Creature& creature) {
    return keyed(creature, acting.hit, false, {&flinching});
}

Score death(const Creature& creature) {
    const bool flat = !is_snake(creature) && creature.extent.x > acting.flat * creature.extent.y;
    const Curves* fall = flat ? &onto_its_belly : &onto_its_side;
    if (!creature.has(ChainUse::wing) && (creature.erect || (flat && creature.legs.size() >= 6))) {
        fall = creature.erect ? &onto_its_back : &legs_up;
    }
    return keyed(creature, acting.death, false, {&dying, fall});
}

} // namespace sinew::motions::creature
