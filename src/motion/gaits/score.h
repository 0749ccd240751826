// A motion in terms that fit every creature, and the frames that one creature makes of it.
#pragma once

#include "creature.h"

#include <functional>

namespace sinew::motions::creature {

/// What a motion moves. A positive pitch lowers the nose and lifts the tail, a positive yaw turns to the left, and a
/// positive roll lifts the left side. A creature ignores the channels of parts that it lacks.
enum class Channel {
    // Lengths, in statures.
    travel, ///< Of the body and its footholds, forward.
    ahead,  ///< Of the body over its feet, as are the next two.
    aside,
    rise,
    // Shares, from 0 to 1.
    carried,  ///< The feet leave their footholds, and go with the body.
    tuck,     ///< Carried legs draw in.
    rear,     ///< The foremost legs alone are carried, and reach up and forward. A snake raises its forepart.
    grounded, ///< The body comes down until it lies on the floor.
    limp,     ///< What hangs from the body droops.
    steady,   ///< The head keeps its bearing, whatever the trunk does.
    spread,   ///< Wings that the body's pose has shut are opened.
    fold,     ///< Open wings are shut.
    uncoil,   ///< The spine is straightened, seen from above.
    cycles,   ///< How far the spine's wave has run.
    // Angles.
    pitch,
    yaw,
    roll,
    arch, ///< The chest's pitch against the pelvis's; the next two are its yaw and its roll.
    bend,
    twist,
    wave, ///< The most that the wave turns a bone.
    neck_pitch,
    neck_yaw,
    head_pitch, ///< Against the chest, as is the next.
    head_yaw,
    jaw,
    tail_pitch,
    tail_sway,
    flap,      ///< Of wings and fins, upwards.
    feather,   ///< Their tips' pitch.
    arms,      ///< Both forward.
    arm_swing, ///< The left arm forward, and the right one back.
    elbows,
    trail, ///< Carried legs, backwards.
    count,
};

struct Attitude {
    std::array<float, static_cast<std::size_t>(Channel::count)> values{};

    float& operator[](Channel channel) { return values[static_cast<std::size_t>(channel)]; }
    float operator[](Channel channel) const { return values[static_cast<std::size_t>(channel)]; }
};

/// Where a foot is, against its home.
struct Step {
    glm::vec3 offset{0.0F};
    float pitch = 0;
    bool planted = true;
};

/// The shape of the wave that runs down the spine.
struct Wave {
    glm::vec3 axis = upward;
    float count = 1; ///< How many fit on the body.
    float nose = 1;  ///< Its strength there, where the tail's is 1.
};

/// Time runs from 0 to 1. The functions are also asked about earlier times: a chain's far parts do what its root did
/// a moment ago, which gives every motion its follow-through.
struct Score {
    float seconds = 1;
    bool loops = false;
    std::function<Attitude(float time)> attitude{};
    std::function<Step(const Leg& leg, float time)> step = [](const Leg&, float) { return Step{}; };
    float lag = 0;      ///< Of a tail's tip. Necks and arms lag by a part of it.
    float wing_lag = 0; ///< Of a wing's.
    Wave wave{};
    bool afloat = false; ///< In air or water: the whole motion is raised clear of the floor.
};

/// A cubic curve of one channel. Angles are in degrees here, since people write these.
struct Curve {
    struct Key {
        float time = 0;
        float value = 0;
        float slope = 0;
    };
    Channel channel = Channel::count;
    std::vector<Key> keys{};
};

/// Adds `curves` at `time`, times `gain`. Before its first key and after its last, a curve holds still.
void add(Attitude& attitude, std::span<const Curve> curves, float time, float gain = 1);

/// Sine and cosine of whole turns.
[[nodiscard]] inline float sine(float turns) {
    return std::sin(2 * pi * turns);
}
[[nodiscard]] inline float cosine(float turns) {
    return std::cos(2 * pi * turns);
}

/// The trunk and the appendages at `time`, with the legs as they hang from it and no regard for the floor.
[[nodiscard]] Frame posture(const Creature& creature, const Score& score, float time);

/// `steps` + 1 frames, with the feet on their footholds and nothing in the floor.
[[nodiscard]] std::vector<Frame> perform(const Creature& creature, const Score& score, int steps);

} // namespace sinew::motions::creature
