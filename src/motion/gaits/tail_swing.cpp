// A tail as a damped pendulum that is driven by the motion of its root. The equation is linear, so a loop settles into
// a swing that repeats.
#include "posture.h"

namespace sinew::motions::creature {
namespace {

constexpr struct {
    float quickness = 9;        // Radians a second, of a tail that is a metre long. Muscle makes it thrice a rope's.
    float damping = 0.5F;       // Of the critical.
    float lever = 0.6F;         // Of its length: where its mass is.
    float widest = 32 * degree; // That it falls behind.
    float longest_step = 0.25F; // Radians of its own swing, for the steps to be stable.
    int laps = 3;               // Of a loop, after which its start is forgotten.
    float settling = 0.2F;      // Of any other motion: over its last part, the tail comes to its last pose.
} tail_spring;

/// How far the mass lags behind each of `points`. A loop's last point is its first, further on.
std::vector<glm::vec3> lags_behind(std::span<const glm::vec3> points, float radians_a_step, bool loops) {
    const int last = static_cast<int>(points.size()) - 1;
    const int parts = static_cast<int>(std::ceil(radians_a_step / tail_spring.longest_step));
    const float rate = radians_a_step / static_cast<float>(parts);
    std::vector<glm::vec3> lags(points.size(), glm::vec3(0));
    glm::vec3 lag(0);
    glm::vec3 speed(0); // Of the lag, a part.
    glm::vec3 carried = loops ? points[last] - points[last - 1] : points[1] - points[0];
    for (int step = 0; step < last * (loops ? tail_spring.laps : 1); ++step) {
        const int i = step % last;
        speed -= (points[i + 1] - points[i] - carried) / static_cast<float>(parts);
        carried = points[i + 1] - points[i];
        for (int part = 0; part < parts; ++part) {
            speed -= rate * (rate * lag + 2 * tail_spring.damping * speed);
            lag += speed;
        }
        const float time = static_cast<float>(i + 1) / static_cast<float>(last);
        lags[i + 1] = loops ? lag : lag * (1 - ramp(1 - tail_spring.settling, 1, time));
    }
    lags.front() = lags.back();
    return lags;
}

} // namespace

std::vector<std::vector<glm::vec3>> tail_swing(const Creature& creature, const Score& score, const Footwork& footwork,
                                               std::span<const Frame> frames) {
    std::vector turns(frames.size(), std::vector(creature.appendages.size(), glm::vec3(0)));
    const auto last = static_cast<float>(frames.size() - 1);
    for (std::size_t index = 0; index < creature.appendages.size(); ++index) {
        const Appendage& tail = creature.appendages[index];
        // A swimmer's or a snake's tail is its engine, and an insect's is its abdomen.
        if (tail.role != ChainUse::tail || creature.legs.empty() || creature.legs.size() > 4 || tail.length <= 0) {
            continue;
        }
        std::vector<glm::vec3> roots;
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const Transform place = footwork.path(static_cast<float>(i) / last);
            roots.push_back(place.translation + place.rotation * frames[i][tail.joints.front()].position);
        }
        const float seconds = static_cast<float>(footwork.frames()) / frames_a_second / last;
        const std::vector<glm::vec3> lags =
            lags_behind(roots, seconds * tail_spring.quickness / creature.slowness(tail.length), score.loops);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const float time = static_cast<float>(i) / last;
            const Placement& end = frames[i][tail.joints.back()];
            const glm::vec3 line =
                end.position + end.turn * tail.bones.back() - frames[i][tail.joints.front()].position;
            const glm::vec3 turn = glm::cross(unit(line), glm::inverse(footwork.path(time).rotation) * lags[i]) /
                                   (tail_spring.lever * tail.length);
            turns[i][index] = unit(turn) * tail_spring.widest * std::tanh(glm::length(turn) / tail_spring.widest) *
                              std::clamp(1 - score(Channel::body_limp, time), 0.0F, 1.0F);
        }
    }
    return turns;
}

} // namespace sinew::motions::creature
