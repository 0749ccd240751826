#include "score.h"

#include <mutex>

namespace sinew::motions::creature {
namespace {

/// How many times as long as its file says an action may last. A player must have time to see it, and none to wait.
constexpr glm::vec2 action_slowness(0.6F, 1.15F);
/// Of a wave down a body: the share of the body's length that swings as one pendulum.
constexpr float swinging_share = 1.0F / 3;

Channel dial_of(std::size_t channel) {
    const std::size_t left = std::min(channel, creature_dials.twin(channel));
    return static_cast<Channel>(left < first_foot_dial ? left
                                                       : first_foot_dial + (left - first_foot_dial) % foot_dials);
}

bool is_length(Channel dial) {
    constexpr std::array lengths{Channel::body_left, Channel::body_up,      Channel::body_forward, Channel::hips_up,
                                 Channel::chest_up,  Channel::path_forward, Channel::stride_sweep, Channel::foot_out,
                                 Channel::foot_up,   Channel::foot_forward, Channel::foot_lift,    Channel::foot_trail,
                                 Channel::foot_reach};
    return std::ranges::count(lengths, dial) > 0;
}

/// The dials that energy scales. It leaves what says where the body goes and how it ends up.
bool swings(Channel dial, bool loops) {
    if (dial <= Channel::path_turn) {
        return loops && dial != Channel::body_aloft && dial < Channel::path_forward;
    }
    return creature_dials.name(static_cast<std::size_t>(dial)).unit == degree && dial < Channel::foot_out;
}

float mean_of(const Curve& curve, float frames) {
    constexpr int samples = 48;
    float sum = 0;
    for (int i = 0; i < samples; ++i) {
        sum += curve.at(frames * static_cast<float>(i) / samples);
    }
    return sum / samples;
}

float first_value(const Creature& creature, const KeyPoses& motion, Channel dial) {
    float sum = 0;
    for (const Layer& layer : motion.layers) {
        sum += creature.meets(layer.condition) * Curve(motion, layer, static_cast<std::size_t>(dial)).at(0, 0);
    }
    return sum;
}

bool is_gait(const Creature& creature, const KeyPoses& motion) {
    return motion.loops &&
           (first_value(creature, motion, Channel::stride_count) > 0 ||
            (!motion.beneath.empty() && is_gait(creature, choose(creature, creature_motion(motion.beneath)))));
}

/// What `timing` adds to a motion, with that of the gait that it is over.
float added_time(const Creature& creature, const KeyPoses& motion) {
    const bool over_gait = !motion.beneath.empty() && is_gait(creature, motion);
    return first_value(creature, motion, Channel::timing_longer) +
           (over_gait ? added_time(creature, choose(creature, creature_motion(motion.beneath))) : 0.0F);
}

float seconds_of(const Creature& creature, const KeyPoses& motion) {
    const float pendulum = creature.measured(motion.measure) * (motion.measure == Measure::length ? swinging_share : 1);
    float slowness = motion.fixed_tempo ? 1.0F : creature.slowness(pendulum);
    if (motion.measure == Measure::legs && !is_gait(creature, motion)) {
        slowness = std::clamp(slowness, action_slowness.x, action_slowness.y);
    }
    constexpr float shortest = 0.1F; // Of its length, whatever `timing` says.
    return static_cast<float>(motion.frames) / frames_a_second * slowness *
           std::max(1 + added_time(creature, motion), shortest);
}

} // namespace

const KeyPoses& creature_motion(std::string_view name) {
    struct Entry {
        std::string_view text;
        std::once_flag read;
        KeyPoses poses;
    };
    static std::map<std::string_view, Entry> motions = [] {
        std::map<std::string_view, Entry> all;
        for (const KeyPoseText& file : creature_set()) {
            all[file.name].text = file.text;
        }
        return all;
    }();
    Entry& entry = motions.at(name);
    std::call_once(entry.read, [&] { entry.poses = read_key_poses(entry.text, name); });
    return entry.poses;
}

const KeyPoses& choose(const Creature& creature, const KeyPoses& motion) {
    for (const Alternative& alternative : motion.alternatives) {
        if (creature.meets(alternative.condition) >= 0.5F) {
            return choose(creature, creature_motion(alternative.name));
        }
    }
    return motion;
}

Score::Score(const Creature& creature, const KeyPoses& motion, float energy)
    : seconds(seconds_of(creature, motion)), loops(motion.loops), voices_(creature_dials.channels()) {
    add(creature, motion, 1, energy, false);
    for (const KeyPoses* above = &motion; !above->beneath.empty();) {
        above = &choose(creature, creature_motion(above->beneath));
        const float repeats = above->loops ? std::max(std::round(seconds / seconds_of(creature, *above)), 1.0F) : 1.0F;
        add(creature, *above, repeats, energy, true);
    }
    for (const auto& [junction, time] : {std::pair{motion.start, 0.0F}, {motion.end, 1.0F}}) {
        if (!junction.name.empty()) {
            const KeyPoses& other = choose(creature, creature_motion(junction.name));
            neighbours_.push_back({std::make_shared<Score>(creature, other, energy), time,
                                   junction.frames / static_cast<float>(motion.frames)});
        }
    }
}

void Score::add(const Creature& creature, const KeyPoses& motion, float repeats, float energy, bool beneath) {
    const float measure = creature.measured(motion.measure);
    const auto frames = static_cast<float>(motion.frames);
    travel += repeats * motion.travel.z * measure;
    for (const Layer& layer : motion.layers) {
        const float share = creature.meets(layer.condition);
        for (std::size_t channel = 0; channel < voices_.size() && share > 0; ++channel) {
            const std::size_t twin = creature_dials.twin(channel);
            if (layer.keys[channel].empty() && (!motion.symmetric || layer.keys[twin].empty())) {
                continue;
            }
            const Channel dial = dial_of(channel);
            Voice voice{Curve(motion, layer, channel), repeats * frames, share * (is_length(dial) ? measure : 1.0F)};
            voice.beneath = beneath;
            voice.weight *= motion.mirrored ? creature_dials.sign(channel) : 1.0F;
            if (dial == Channel::stride_count || dial == Channel::wave_beats) {
                voice.weight *= repeats;
            } else if (dial == Channel::foot_lift) {
                voice.weight *= energy;
            } else if (energy != 1 && swings(dial, motion.loops)) {
                voice.energy = energy;
                voice.middle = motion.loops ? glm::vec2(mean_of(voice.curve, frames))
                                            : glm::vec2(voice.curve.at(0), voice.curve.at(frames));
            }
            voices_[motion.mirrored ? twin : channel].push_back(std::move(voice));
        }
    }
}

float Score::sum(std::size_t channel, float time, float station) const {
    const auto limp = static_cast<std::size_t>(Channel::body_limp);
    float own = 0;
    float beneath = 0;
    for (const Voice& voice : voices_[channel]) {
        const float value = voice.curve.at(time * voice.frames, station);
        const float middle = glm::mix(voice.middle.x, voice.middle.y, time);
        (voice.beneath ? beneath : own) += voice.weight * (value + (voice.energy - 1) * (value - middle));
    }
    return beneath == 0 || channel == limp ? own + beneath
                                           : own + beneath * (1 - std::clamp(sum(limp, time, 1), 0.0F, 1.0F));
}

float Score::joined(std::size_t channel, float time, float station) const {
    float value = sum(channel, time, station);
    for (const Neighbour& next : neighbours_) {
        const float share = 1 - ramp(0, next.width, std::abs(time - next.time));
        if (share > 0 && dial_of(channel) != Channel::path_forward && dial_of(channel) != Channel::path_turn) {
            const float own_time = (time - next.time) * seconds / next.score->seconds;
            value = glm::mix(value, next.score->sum(channel, own_time, station), share);
        }
    }
    return value;
}

float Score::operator()(Channel channel, float time, float side, float station) const {
    const auto left = static_cast<std::size_t>(channel);
    return joined(side < 0 ? creature_dials.twin(left) : left, time, station);
}

float Score::operator()(Channel channel, float time, const Leg& leg) const {
    const Feet feet = leg.row == 0 ? Feet::hind : (leg.fore == 1 ? Feet::fore : Feet::middle);
    const std::size_t own = static_cast<std::size_t>(channel) + static_cast<std::size_t>(feet) * foot_dials;
    return (*this)(channel, time, leg.side) + joined(leg.side < 0 ? creature_dials.twin(own) : own, time, 1);
}

bool Score::keys(Channel channel) const {
    const auto left = static_cast<std::size_t>(channel);
    return !voices_[left].empty() || !voices_[creature_dials.twin(left)].empty();
}

} // namespace sinew::motions::creature
