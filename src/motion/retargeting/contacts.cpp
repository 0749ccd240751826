#include "motion/retargeting/contacts.h"

#include "body/hull.h"
#include "motion/retargeting/tuning.h"

namespace sinew::retargeting {
namespace {

namespace contact = tuned::contact;

using Path = std::vector<glm::vec3>;

/// Points of a sole: under the ankle, and at the ball.
struct SolePaths {
    Path ankle;
    Path heel;
    Path ball;

    [[nodiscard]] float height(std::size_t i) const { return std::min(heel[i].y, ball[i].y); }
};

/// How far the ankle is above the ball while the foot is flat.
float ankle_drop(const AlignedBody& performer, const Limb& leg) {
    return -glm::dot(ankle_to_ball(performer.body, leg), performer.axes[leg.end] * upward);
}

SolePaths trace_sole(const AlignedBody& performer, const Limb& leg, std::span<const Frame> frames) {
    const glm::vec3 ball = ankle_to_ball(performer.body, leg);
    const glm::vec3 heel = performer.axes[leg.end] * upward * -ankle_drop(performer, leg);
    // An animal's paws end at different heights inside their flesh.
    const float rest = performer.body.skeleton.at(leg.end).y + ball.y;
    const glm::vec3 inside = upward * (performer.body.upright ? 0.0F : rest);
    SolePaths sole;
    for (const Frame& frame : frames) {
        const Placement foot{frame[leg.end].turn, frame[leg.end].position - inside};
        sole.ankle.push_back(foot.position / performer.body.leg_length);
        sole.heel.push_back((foot.position + foot.turn * heel) / performer.body.leg_length);
        sole.ball.push_back((foot.position + foot.turn * ball) / performer.body.leg_length);
    }
    return sole;
}

/// Measures speeds against the ground, which may glide.
struct Speedometer {
    float rate = 30;
    glm::vec3 glide{0.0F};

    [[nodiscard]] glm::vec3 velocity(const Path& points, std::size_t i, float before, float after) const {
        const auto frames = [this](float seconds) {
            return static_cast<std::size_t>(std::ceil(seconds * rate - 0.1F));
        };
        const std::size_t from = i - std::min(i, frames(before));
        const std::size_t to = std::min(i + frames(after), points.size() - 1);
        return (points[to] - points[from]) * (rate / static_cast<float>(std::max<std::size_t>(to - from, 1)));
    }

    /// A keyed glide is seldom even, so a share of it is forgiven.
    [[nodiscard]] float slip(const glm::vec3& velocity) const {
        const float gliding =
            std::max(0.0F, glm::length(horizontal(velocity) - glide) - contact::uneven_glide * glm::length(glide));
        return std::hypot(std::min(glm::length(horizontal(velocity)), gliding), velocity.y);
    }

    [[nodiscard]] float speed(const Path& points, std::size_t i) const {
        return slip(velocity(points, i, contact::window, contact::window));
    }

    /// Looks each way for longer than the top of a jump lasts.
    [[nodiscard]] float resting(const Path& points, std::size_t i) const {
        constexpr float window = contact::rest_window;
        return contact::resting.below(
            std::max(slip(velocity(points, i, window, 0)), slip(velocity(points, i, 0, window))));
    }
};

const SolePaths& lowest_sole(const std::vector<SolePaths>& soles, std::size_t i) {
    return *std::ranges::min_element(soles, {}, [i](const SolePaths& sole) { return sole.height(i); });
}

/// The level that the feet come down to, or the hands in a handstand.
float floor_level(const AlignedBody& performer, const Performance& performance, const std::vector<SolePaths>& soles) {
    const Body& body = performer.body;
    const std::vector<const Chain*> arms = body.all(ChainKind::arm);
    Signal feet;
    Signal hands;
    for (std::size_t i = 0; i < performance.frames.size(); ++i) {
        feet.push_back(lowest_sole(soles, i).height(i));
        hands.push_back(std::numeric_limits<float>::max());
        for (const Chain* arm : arms) {
            hands.back() = std::min(hands.back(), performance.frames[i][arm->limb.end].position.y / body.leg_length);
        }
    }
    return std::min(lowest_level(feet), lowest_level(hands));
}

/// The height of the soles on the body's own floor, where its clip keeps to that. An animal's does, though it may never
/// touch it. A person's feet show the floor better, unless they stay clear of it throughout or are key poses.
std::optional<float> own_floor(const AlignedBody& performer, float level, bool keyed) {
    const Body& body = performer.body;
    if (!body.stands_in_scene || !body.upright) {
        return body.stands_in_scene ? std::optional(0.0F) : std::nullopt;
    }
    const Frame rest = rest_frame(body);
    float own = std::numeric_limits<float>::max();
    for (const Chain* leg : body.all(ChainKind::leg)) {
        own = std::min(own, trace_sole(performer, leg->limb, {&rest, 1}).height(0));
    }
    const float highest = body.skeleton.has_flesh ? contact::highest_hover : contact::highest_bare_hover;
    const bool hovers = level > own + contact::least_hover && level < own + highest;
    return keyed || hovers ? std::optional(own) : std::nullopt;
}

/// The usual velocity of a foot on the floor: nothing, unless the performer walks on the spot.
glm::vec3 ground_glide(const std::vector<SolePaths>& soles, float level, const Speedometer& meter) {
    Signal x;
    Signal z;
    for (std::size_t i = 0; i < soles[0].ball.size(); ++i) {
        if (const SolePaths& sole = lowest_sole(soles, i); sole.height(i) < level + contact::glide_height) {
            const glm::vec3 velocity = meter.velocity(sole.ball, i, contact::window, contact::window);
            x.push_back(velocity.x);
            z.push_back(velocity.z);
        }
    }
    const glm::vec3 glide(quantile(x, 0.5F), 0, quantile(z, 0.5F));
    return glm::length(glide) > contact::least_glide ? glide : glm::vec3(0);
}

/// The floor under the performer in each frame: where the lowest foot rests, and a straight line between such times.
Signal floor_heights(const std::vector<SolePaths>& soles, float level, const Speedometer& meter) {
    std::vector<Wish> wishes;
    for (std::size_t i = 0; i < soles[0].ball.size(); ++i) {
        const SolePaths& sole = lowest_sole(soles, i);
        const float above = sole.height(i) - level;
        const float support =
            meter.resting(sole.heel[i].y < sole.ball[i].y ? sole.heel : sole.ball, i) * contact::on_floor.below(above);
        const float weight = support + contact::weight_of_level;
        wishes.push_back({level + above * support / weight, weight, 0, contact::settling * meter.rate});
    }
    return fit_signal(wishes);
}

FootContact footing_at(const SolePaths& sole, std::size_t i, float floor, bool lowest, const Speedometer& meter) {
    const float clearance = std::max(0.0F, sole.height(i) - floor);
    const float slow = contact::slow.below(std::min(meter.speed(sole.heel, i), meter.speed(sole.ball, i)));
    const float on_step = lowest ? meter.resting(sole.ball, i) : 0.0F;
    const float low = contact::low.below(clearance);
    const float ankle_speed = glm::length(meter.velocity(sole.ankle, i, contact::window, contact::window));
    FootContact footing{.ankle = sole.ankle[i] - upward * floor, .ball = sole.ball[i] - upward * floor};
    footing.still = contact::still.below(ankle_speed) * std::max(on_step, contact::still_height.below(clearance));
    footing.planted = std::max({slow * low, on_step, footing.still});
    footing.clearance = clearance * (1 - slow * low);
    footing.on_ball = contact::heel_up.above(sole.heel[i].y - sole.ball[i].y) * (1 - footing.still);
    return footing;
}

std::vector<HandContact> trace_hand(const Body& body, const Limb& arm, std::span<const Frame> frames,
                                    const Signal& floor, const Speedometer& meter) {
    Path wrists;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        wrists.push_back(frames[i][arm.end].position / body.leg_length - upward * floor[i]);
    }
    std::vector<HandContact> hand;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const float low = tuned::rest::hand_on_floor.below(wrists[i].y);
        hand.push_back({wrists[i], low > 0 ? low * contact::slow.below(meter.speed(wrists, i)) : 0.0F});
    }
    return hand;
}

} // namespace

float FootContact::grounded() const {
    return std::max(planted, tuned::plant::airborne.below(clearance));
}

float Contacts::raised(std::size_t i) const {
    return tuned::plant::raised.above(centres[i].y / std::max(centre_height, std::numeric_limits<float>::min()));
}

Contacts find_contacts(const AlignedBody& performer, const Performance& performance) {
    const Body& body = performer.body;
    Contacts contacts{.feet = decltype(Contacts::feet)(body.chains.size()),
                      .hands = decltype(Contacts::hands)(body.chains.size())};
    Joints legs;
    std::vector<SolePaths> soles;
    for (Index i = 0; i < std::ssize(body.chains); ++i) {
        if (stands_on(body, body.chains[i])) {
            legs.push_back(i);
            soles.push_back(trace_sole(performer, body.chains[i].limb, performance.frames));
        }
    }
    const float seen = floor_level(performer, performance, soles);
    const std::optional<float> own = own_floor(performer, seen, performance.keyed);
    const float level = own.value_or(seen);
    Speedometer meter{performance.rate};
    meter.glide = ground_glide(soles, level, meter);
    const Signal floor = own ? Signal(performance.frames.size(), level) : floor_heights(soles, level, meter);

    contacts.centre_height = body.upright ? 1.0F : centre(body, rest_frame(body)).y / body.leg_length;
    contacts.ankle_height = ankle_drop(performer, body.chains[legs[0]].limb) / body.leg_length;
    contacts.glides = meter.glide != glm::vec3(0);
    for (std::size_t i = 0; i < floor.size(); ++i) {
        const Frame& frame = performance.frames[i];
        contacts.centres.push_back(centre(body, frame) / body.leg_length - upward * floor[i]);
        const SolePaths* lowest = &lowest_sole(soles, i);
        for (std::size_t k = 0; k < soles.size(); ++k) {
            contacts.feet[legs[k]].push_back(footing_at(soles[k], i, floor[i], &soles[k] == lowest && !own, meter));
        }
    }
    for (const Chain* arm : body.all(ChainKind::arm)) {
        contacts.hands[arm - body.chains.data()] = trace_hand(body, arm->limb, performance.frames, floor, meter);
    }
    return contacts;
}

} // namespace sinew::retargeting
