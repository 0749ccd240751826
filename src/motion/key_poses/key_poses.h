// A motion as keys on the dials of the mannequin or of a creature: reading its text, and the curves between the keys.
#pragma once

#include "motion/key_poses/creature_dials.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace sinew::motions {

inline constexpr float frames_a_second = 30;
inline constexpr int most_frames = 3600;

/// The dials that a file may key. A channel is an unsided dial or one of the left side, or after those one of the
/// right side.
struct Dials {
    std::span<const DialName> names{};
    std::size_t unsided = 0;

    [[nodiscard]] constexpr std::size_t channels() const { return 2 * names.size() - unsided; }
    [[nodiscard]] constexpr std::size_t twin(std::size_t channel) const {
        const std::size_t sided = names.size() - unsided;
        return channel < unsided ? channel : (channel < names.size() ? channel + sided : channel - sided);
    }
    [[nodiscard]] constexpr const DialName& name(std::size_t channel) const {
        return names[std::min(channel, twin(channel))];
    }
    /// What a value is multiplied by when a mirror takes it to the twin channel.
    [[nodiscard]] constexpr float sign(std::size_t channel) const { return name(channel).lateral ? -1.0F : 1.0F; }
};

inline constexpr Dials humanoid_dials{dial_names, trunk_dials};
inline constexpr Dials creature_dials{creature::all_dial_names, static_cast<std::size_t>(creature::Channel::wing_flap)};

/// How a value passes through a key.
enum class Easing {
    smooth, ///< Without a jolt, and without overshooting the keys on either side.
    ease,   ///< It comes to rest there.
    hit,    ///< It speeds up all the way into the key.
    burst,  ///< It leaves at its highest speed.
    sharp,  ///< Both.
};

struct Key {
    float value = 0;
    Easing easing = Easing::smooth;
};

struct TraitTest {
    creature::Trait trait = creature::Trait::legs;
    bool wanted = true;
};

/// It holds as far as all its tests do.
using Condition = std::vector<TraitTest>;

/// Keys that are added to those of the other layers, as far as the body meets the condition.
struct Layer {
    Condition condition{};
    std::vector<std::map<float, Key>> keys{}; ///< For each channel, by frame.
};

/// One of `creature_set`, which a body that meets the condition plays in place of the file.
struct Alternative {
    std::string name{};
    Condition condition{};
};

/// One of `creature_set`, which a motion fades out of or into.
struct Junction {
    std::string name{}; ///< Empty for none.
    float frames = 0;
};

struct KeyEvent {
    std::string name{};
    float frame = 0;
};

/// How the mannequin departs from its keys. All but `crouch` are factors.
struct Manner {
    float stride = 1;
    float energy = 1;
    float stance = 1;
    float crouch = 0; ///< A share of the leg's length.
};

struct KeyPoses {
    std::string about{};
    int frames = 0;
    bool loops = false;
    bool symmetric = false; ///< Each key is also there half a loop later, on the other side.
    bool mirrored = false;
    glm::vec3 travel{0.0F};      ///< Of one loop.
    std::vector<Layer> layers{}; ///< A humanoid's motion has one.
    std::vector<float> unkeyed{};
    std::vector<float> lag{}; ///< For each channel, in frames.
    std::vector<KeyEvent> events{};
    Manner manner{}; ///< No file sets it.

    bool for_creatures = false; ///< The rest is of such a motion.
    creature::Measure measure = creature::Measure::legs;
    bool fixed_tempo = false; ///< It lasts `frames` on a body of any size.
    std::vector<creature::Trait> needs{};
    std::vector<Alternative> alternatives{};
    std::string beneath{}; ///< One of `creature_set`, to which it is added; or empty.
    Junction start{};
    Junction end{};

    [[nodiscard]] const Dials& dials() const { return for_creatures ? creature_dials : humanoid_dials; }
};

struct KeyPoseText {
    std::string_view name;
    std::string_view text;
};

/// The files of set/, but for the poses that they share.
[[nodiscard]] std::span<const KeyPoseText> key_pose_set();

/// The files of creature_set/.
[[nodiscard]] std::span<const KeyPoseText> creature_set();

/// Throws `bad_input` or `limit` at FILE:LINE.
[[nodiscard]] KeyPoses read_key_poses(std::string_view text, std::string_view file);

/// The value of one channel of one layer, through its keys.
class Curve {
public:
    Curve(const KeyPoses& motion, const Layer& layer, std::size_t channel);

    /// At any frame, and late by a share of the channel's lag. A loop goes on past both its ends.
    [[nodiscard]] float at(float frame, float lag_share = 1) const;

    struct Knot {
        float frame = 0;
        Key key{};
        float slope = 0; ///< Of a smooth pass.
    };

private:
    std::vector<Knot> knots_;
    float length_;
    float lag_;
    float drift_;
    bool loops_;
};

/// Of a humanoid's motion: `steps + 1` postures, from the first frame to the last.
[[nodiscard]] std::vector<Posture> inbetween(const KeyPoses& motion, int steps);

/// Plays evenly spaced postures, whose feet travel and whose hips do not yet, in the motion's `manner`.
void apply_manner(const KeyPoses& motion, std::span<Posture> postures);

} // namespace sinew::motions
