#include "contacts.h"

namespace sinew::retargeting {
namespace {

/// A captured floor is uneven by up to this much, in leg lengths. A foot that rests higher stands on a step.
constexpr float floor_unevenness = 0.15F;

using Path = std::vector<glm::vec3>;

/// Points of a sole: under the ankle, and at the ball.
struct SolePaths {
    Path ankle;
    Path heel;
    Path ball;

    [[nodiscard]] float height(std::size_t i) const { return std::min(heel[i].y, ball[i].y); }
};

/// How far the ankle is above the ball while the foot is flat.
float ankle_drop(const AlignedFigure& performer, const Limb& leg) {
    return -glm::dot(ankle_to_ball(performer.figure, leg), performer.axes[leg.end] * upward);
}

SolePaths trace_sole(const AlignedFigure& performer, const Limb& leg, std::span<const Frame> frames) {
    const glm::vec3 ball = ankle_to_ball(performer.figure, leg);
    const glm::vec3 heel = performer.axes[leg.end] * upward * -ankle_drop(performer, leg);
    SolePaths sole;
    for (const Frame& frame : frames) {
        const Placement& foot = frame[leg.end];
        sole.ankle.push_back(foot.position / performer.figure.leg_length);
        sole.heel.push_back((foot.position + foot.turn * heel) / performer.figure.leg_length);
        sole.ball.push_back((foot.position + foot.turn * ball) / performer.figure.leg_length);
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
        const float gliding = std::max(0.0F, glm::length(horizontal(velocity) - glide) - 0.4F * glm::length(glide));
        return std::hypot(std::min(glm::length(horizontal(velocity)), gliding), velocity.y);
    }

    [[nodiscard]] float speed(const Path& points, std::size_t i) const {
        return slip(velocity(points, i, 1.0F / 30, 1.0F / 30));
    }

    /// Looks each way for longer than the top of a jump lasts.
    [[nodiscard]] float resting(const Path& points, std::size_t i) const {
        constexpr float window = 1.0F / 15;
        return 1 -
               ramp(0.15F, 0.3F, std::max(slip(velocity(points, i, window, 0)), slip(velocity(points, i, 0, window))));
    }
};

const SolePaths& lowest_sole(const std::vector<SolePaths>& soles, std::size_t i) {
    return *std::ranges::min_element(soles, {}, [i](const SolePaths& sole) { return sole.height(i); });
}

/// The level that the feet come down to. A character's own floor counts where its clip is in the air throughout, and
/// the hands count in a handstand.
float floor_level(const AlignedFigure& performer, const Performance& performance, const std::vector<SolePaths>& soles) {
    const Figure& figure = performer.figure;
    Signal feet;
    Signal hands;
    for (std::size_t i = 0; i < performance.frames.size(); ++i) {
        const Frame& frame = performance.frames[i];
        feet.push_back(lowest_sole(soles, i).height(i));
        hands.push_back(
            std::min(frame[figure.limb(left_arm).end].position.y, frame[figure.limb(right_arm).end].position.y));
    }
    const float level = std::min(quantile(feet, 0.05F), quantile(hands, 0.05F) / figure.leg_length);
    if (figure.stands_in_scene && figure.skeleton.has_flesh) {
        const Frame rest = rest_frame(figure);
        const float own = trace_sole(performer, figure.limb(left_leg), {&rest, 1}).height(0);
        return std::abs(level - own) > floor_unevenness && std::abs(level - own) < 1 ? std::min(level, own) : level;
    }
    return level;
}

/// The usual velocity of a foot on the floor: nothing, unless the performer walks on the spot.
glm::vec3 ground_glide(const std::vector<SolePaths>& soles, float level, const Speedometer& meter) {
    Signal x;
    Signal z;
    for (std::size_t i = 0; i < soles[0].ball.size(); ++i) {
        if (const SolePaths& sole = lowest_sole(soles, i); sole.height(i) < level + 0.04F) {
            const glm::vec3 velocity = meter.velocity(sole.ball, i, 1.0F / 30, 1.0F / 30);
            x.push_back(velocity.x);
            z.push_back(velocity.z);
        }
    }
    const glm::vec3 glide(quantile(x, 0.5F), 0, quantile(z, 0.5F));
    return glm::length(glide) > 0.2F ? glide : glm::vec3(0);
}

/// The floor under the performer in each frame: where the lowest foot rests, and a straight line between such times.
Signal floor_heights(const std::vector<SolePaths>& soles, float level, const Speedometer& meter) {
    constexpr float settling_seconds = 0.08F;
    constexpr float weight_of_level = 1e-3F;
    std::vector<Wish> wishes;
    for (std::size_t i = 0; i < soles[0].ball.size(); ++i) {
        const SolePaths& sole = lowest_sole(soles, i);
        const float above = sole.height(i) - level;
        const float support = meter.resting(sole.heel[i].y < sole.ball[i].y ? sole.heel : sole.ball, i) *
                              (1 - ramp(floor_unevenness, floor_unevenness + 0.03F, above));
        const float weight = support + weight_of_level;
        wishes.push_back({level + above * support / weight, weight, 0, settling_seconds * meter.rate});
    }
    return fit_signal(wishes);
}

Footing footing_at(const SolePaths& sole, std::size_t i, float floor, bool lowest, const Speedometer& meter) {
    const float clearance = std::max(0.0F, sole.height(i) - floor);
    const float slow = 1 - ramp(0.25F, 0.6F, std::min(meter.speed(sole.heel, i), meter.speed(sole.ball, i)));
    const float on_step = lowest ? meter.resting(sole.ball, i) : 0.0F;
    const float low = 1 - ramp(0.05F, 0.09F, clearance);
    const float ankle_speed = glm::length(meter.velocity(sole.ankle, i, 1.0F / 30, 1.0F / 30));
    Footing footing{.ankle = sole.ankle[i] - upward * floor, .ball = sole.ball[i] - upward * floor};
    footing.still = (1 - ramp(0.14F, 0.28F, ankle_speed)) * std::max(on_step, 1 - ramp(0.15F, 0.25F, clearance));
    footing.planted = std::max({slow * low, on_step, footing.still});
    footing.clearance = clearance * (1 - slow * low);
    footing.on_ball = ramp(0, 0.015F, sole.heel[i].y - sole.ball[i].y) * (1 - footing.still);
    return footing;
}

} // namespace

Contacts find_contacts(const AlignedFigure& performer, const Performance& performance) {
    const Figure& figure = performer.figure;
    std::vector<SolePaths> soles;
    for (std::size_t leg = figure.first_leg(); leg <= right_leg; ++leg) {
        soles.push_back(trace_sole(performer, figure.limb(leg), performance.frames));
    }
    const float level = floor_level(performer, performance, soles);
    Speedometer meter{performance.rate};
    meter.glide = ground_glide(soles, level, meter);
    const Signal floor = floor_heights(soles, level, meter);

    Contacts contacts{.feet = std::vector<std::vector<Footing>>(soles.size()),
                      .ankle_height = ankle_drop(performer, figure.limb(left_leg)) / figure.leg_length,
                      .glides = meter.glide != glm::vec3(0)};
    for (std::size_t i = 0; i < floor.size(); ++i) {
        contacts.centres.push_back(centre(figure, performance.frames[i]) / figure.leg_length - upward * floor[i]);
        for (const std::size_t arm : {left_arm, right_arm}) {
            contacts.wrist_heights[arm].push_back(
                performance.frames[i][figure.limb(arm).end].position.y / figure.leg_length - floor[i]);
        }
        for (std::size_t k = 0; k < soles.size(); ++k) {
            contacts.feet[k].push_back(footing_at(soles[k], i, floor[i], &soles[k] == &lowest_sole(soles, i), meter));
        }
    }
    return contacts;
}

} // namespace sinew::retargeting
