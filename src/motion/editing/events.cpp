// Finding the moments at which a foot comes down, and at which a blow lands.
#include "motion/editing/analysis.h"
#include "motion/editing/footwork.h"
#include "motion/editing/tuning.h"

#include <sinew/clips.h>
#include <sinew/directing.h>

#include <utility>

namespace sinew {
namespace {

/// A clip as frames.
struct Reel {
    std::vector<Frame> frames{};
    float start = 0;
    float gap = 0; ///< Seconds from one frame to the next.
    Footwork footwork{};

    [[nodiscard]] float time(std::size_t frame) const { return start + gap * static_cast<float>(frame); }
};

/// A foot falls when it comes to rest on the floor after a step. A loop is played twice, so that it has a past.
void find_footfalls(const Character& character, const Reel& reel, const Chain& leg, bool loops, Clip& clip) {
    namespace events = editing::events;
    const Body& body = character.body();
    const PreparedHull sole(body, foot_hull(body, joint_hulls(character), leg.limb));
    const float resting =
        reel.gap * std::max(events::resting * body.leg_length, events::slipping * reel.footwork.speed);
    const std::size_t steps = reel.frames.size() - 1;
    Signal moves(steps, std::numeric_limits<float>::max());
    std::vector<bool> down(steps, false);
    std::vector<glm::vec3> to = sole.places(reel.frames[0]);
    for (std::size_t i = 0; i < steps; ++i) {
        const std::vector<glm::vec3> from = std::exchange(to, sole.places(reel.frames[i + 1]));
        bool rests = false;
        for (std::size_t k = 0; k < from.size(); ++k) {
            const float move = glm::distance(from[k] + reel.footwork.treadmill * reel.gap, to[k]);
            moves[i] = std::min(moves[i], move);
            rests = rests || (move < resting && from[k].y < reel.footwork.floor + events::contact * body.size);
        }
        down[i] = rests;
    }
    float stepped = 0;
    for (std::size_t i = loops ? 0 : steps; i < 2 * steps; ++i) {
        if (down[i % steps] && i >= steps && stepped > events::least_step * body.leg_length) {
            clip.events.push_back({"footfall", reel.time(i % steps), describe(body, leg)});
        }
        stepped = down[i % steps] ? 0 : stepped + moves[i % steps];
    }
}

/// The end of a limb, the head or the tail on its way forwards.
struct Thrust {
    const Chain* chain = nullptr;
    std::size_t frame = 0; ///< At which it lands.
    float force = 0;       ///< Its top speed, times how far it goes and how far ahead of the body it ends.
};

void find_thrusts(const Body& body, const Reel& reel, const Chain& chain, std::vector<Thrust>& thrusts) {
    namespace events = editing::events;
    const glm::vec3 ahead = body.stage.rotation * forward;
    const auto end = [&](std::size_t i) { return reel.frames[i][chain.tip].position; };
    const auto advance = [&](std::size_t i) { return glm::dot(end(i + 1) - end(i), ahead); };
    const float unit_length = stride_unit(body);
    for (std::size_t first = 0, last = 0; first + 1 < reel.frames.size(); first = ++last) {
        float fastest = 0;
        float top_speed = 0;
        float highest = 0;
        for (; last + 1 < reel.frames.size() && advance(last) > events::spent * fastest; ++last) {
            fastest = std::max(fastest, advance(last));
            top_speed = std::max(top_speed, glm::distance(end(last), end(last + 1)));
            highest = std::max(highest, end(last + 1).y - reel.footwork.floor);
        }
        const float way = glm::dot(end(last) - end(first), ahead);
        const float reach = glm::dot(end(last) - centre(body, reel.frames[last]), ahead);
        if (way > events::least_thrust * unit_length && reach > 0 &&
            (chain.kind != ChainKind::leg || highest > events::kicking * unit_length)) {
            thrusts.push_back({&chain, last, top_speed * std::sqrt(way * reach)});
        }
    }
}

void find_blows(const Body& body, const Reel& reel, Clip& clip) {
    namespace events = editing::events;
    std::vector<Thrust> thrusts;
    for (const Chain& chain : body.chains) {
        const bool strikes = chain.limb.upper != none || chain.kind == ChainKind::head || chain.kind == ChainKind::tail;
        if (chain.tip != none && (strikes || body.chains.size() == 1)) {
            find_thrusts(body, reel, chain, thrusts);
        }
    }
    std::ranges::stable_sort(thrusts, std::greater(), &Thrust::force);
    std::vector<float> times;
    for (const Thrust& thrust : thrusts) {
        const float time = reel.time(thrust.frame);
        if (thrust.force >= events::as_hard * thrusts.front().force &&
            std::ranges::none_of(times, [time](float other) { return std::abs(other - time) < events::recovery; })) {
            times.push_back(time);
            clip.events.push_back({"blow", time, describe(body, *thrust.chain)});
        }
    }
}

bool is_attack(const Clip& clip) {
    constexpr std::array<std::string_view, 18> attacks{"attack", "punch", "jab",    "kick",  "swing",    "slash",
                                                       "stab",   "chop",  "strik",  "smash", "combo",    "melee",
                                                       "bite",   "claw",  "pounce", "sting", "headbutt", "uppercut"};
    constexpr std::array<std::string_view, 4> around{"idle", "enter", "exit", "react"};
    return is_named_as(clip, attacks) && !is_named_as(clip, around);
}

} // namespace

void add_events(const Character& character, Clip& clip) {
    const Body& body = character.body();
    const auto lacks = [&](std::string_view name) {
        return std::ranges::count(clip.events, name, &ClipEvent::name) == 0;
    };
    const bool footfalls = lacks("footfall") && body.leg_length > 0;
    const bool blows = lacks("blow") && is_attack(clip);
    const float seconds = duration(clip) - start_time(clip);
    const float steps = std::round(seconds * editing::events::rate);
    if (body.chains.empty() || !(footfalls || blows) || clip.layering != Layering::whole || steps < 2 ||
        seconds > editing::events::longest) {
        return;
    }
    const Reel reel{sample_frames(character.scene(), body, clip, static_cast<std::size_t>(steps)), start_time(clip),
                    seconds / steps, measure_footwork(character, clip)};
    const Frame& first = reel.frames.front();
    const Frame& last = reel.frames.back();
    const bool loops = ends_as_it_starts(body, first, last, lap_between(body, first, last, 0)) ||
                       is_loop(character.scene(), body, clip);
    for (const Chain& chain : body.chains) {
        if (footfalls && stands_on(body, chain)) {
            find_footfalls(character, reel, chain, loops, clip);
        }
    }
    if (blows) {
        find_blows(body, reel, clip);
    }
    std::ranges::stable_sort(clip.events, {}, &ClipEvent::time);
}

} // namespace sinew
