// Each frame has two unknown turns, of the wrist and of the shoulder. They are found as an elastic band settles over
// obstacles: smoothed in time and drawn back towards nothing, and pushed out of contact, in turn.
#include "dressing/carrying.h"

#include "body/dress.h"
#include "dressing/grip.h"
#include "finishing/hierarchy.h"
#include "scene/keys.h"

#include <sinew/animation.h>

#include <cmath>

namespace sinew::dressing {
namespace {

/// Lengths are shares of the body's size.
constexpr struct {
    float head_margin = 0.03F;   // A blade that passes nearer looks as if it hit.
    float flesh_margin = 0.008F; // Capsules have the mean radius, and the skin lies further out in places.
    float floor_margin = 0.005F;
    float skull = 1.2F;             // A head is deeper and higher than it is wide.
    float most_wrist = 80 * degree; //
    float most_shoulder = 40 * degree;
    float shoulder_share = 0.1F; // How readily the shoulder gives, against the wrist.
    float longest_step = 10 * degree;
    float bias = 0.6F;        // Every contact also pushes one fixed way, so that all frames pass on the same side.
    float ease = 0.09F;       // Seconds over which a turn fades to a third.
    float touching = 1e-4F;   //
    float same_pose = 0.005F; // Between the ends of a loop.
    int rounds = 24;
    int last_pushes = 8;   // With no smoothing between them,
    int final_pushes = 16; // and then for the head and the floor alone, where a fallen body leaves no way out of all.
} carry_rules;

struct Obstacle {
    Index joint = none;
    glm::vec3 start{0.0F};
    glm::vec3 end{0.0F};
    float radius = 0;
};

/// The head comes first, where there is one.
std::vector<Obstacle> obstacles_of(const Figure& figure) {
    const Body& body = figure.body;
    const Skeleton& skeleton = body.skeleton;
    std::vector<Obstacle> obstacles;
    if (const Chain* head = body.find(ChainKind::head)) {
        const Ball skull = skull_of(figure, *head);
        obstacles.push_back({head->joints[0], skull.centre, glm::mix(skull.centre, skeleton.at(head->joints[0]), 0.5F),
                             carry_rules.skull * skull.radius + carry_rules.head_margin * body.size});
    }
    for (const Chain& chain : body.chains) {
        const bool solid = chain.kind <= ChainKind::neck || chain.kind == ChainKind::leg;
        const Joints joints = with_tip(chain);
        for (std::size_t i = 0; solid && i < chain.joints.size(); ++i) {
            if (skeleton[joints[i]].radius > 0) {
                obstacles.push_back(
                    {joints[i], skeleton.at(joints[i]), skeleton.at(joints[i + 1]),
                     skirted_radius(body, joints[i], joints[i + 1]) + carry_rules.flesh_margin * body.size});
            }
        }
    }
    return obstacles;
}

/// The deepest point of the prop. A negative depth is the gap that is left.
struct Touch {
    float depth = -std::numeric_limits<float>::infinity();
    glm::vec3 point{0.0F};
    glm::vec3 push{0.0F};
};

/// One frame of the clip as it was, in the scene's space.
struct Instant {
    float time = 0;
    std::array<Affine, 2> nodes{};     ///< The hand's and the upper arm's.
    std::array<glm::quat, 2> locals{}; ///< Their rotations.
    glm::quat chest = unturned;
    Points prop{};
    std::vector<Obstacle> obstacles{};
    float gap = 0;
};

/// The wrist's and the shoulder's, as rotation vectors in the chest's frame.
using Turns = std::array<glm::vec3, 2>;

class Carrier {
public:
    Carrier(const Scene& scene, const Figure& figure, const Burden& burden, float rate, const Clip& clip)
        : body_(figure.body), nodes_{body_.skeleton[burden.hand].node, body_.skeleton[burden.arm->limb.upper].node},
          outward_(burden.arm->side == BodySide::left ? leftward : -leftward),
          fade_(1 / (1 + 1 / (4 * carry_rules.ease * carry_rules.ease * rate * rate))) {
        const bool lifts = nodes_[0] != nodes_[1] && finishing::hangs_from(scene, nodes_[0], nodes_[1]);
        limits_ = {carry_rules.most_wrist, lifts ? carry_rules.most_shoulder : 0.0F};
        const std::vector<Obstacle> obstacles = obstacles_of(figure);
        const float start = start_time(clip);
        const float seconds = duration(clip) - start;
        const std::size_t steps = seconds > 0 ? finishing::frame_count(seconds, rate) : 0;
        Pose pose;
        for (std::size_t step = 0; step <= steps; ++step) {
            const float time = step == steps ? duration(clip) : start + finishing::moment(seconds, step, steps);
            sample(scene, clip, time, pose);
            add_instant(time, pose, local_to_model(scene, pose), burden, obstacles);
        }
        turns_.assign(instants_.size(), {glm::vec3(0), glm::vec3(0)});
    }

    /// Returns whether anything had to turn.
    bool solve() {
        if (std::ranges::all_of(instants_, [](const Instant& instant) { return instant.gap >= 0; })) {
            return false;
        }
        const bool loops = is_loop();
        const int with_flesh = carry_rules.rounds + carry_rules.last_pushes;
        for (int round = 0; round < with_flesh + carry_rules.final_pushes; ++round) {
            heeds_flesh_ = round < with_flesh;
            for (int pass = 0; round < carry_rules.rounds && pass < 2; ++pass) {
                smooth(loops);
            }
            for (std::size_t i = 0; i < instants_.size(); ++i) {
                push_clear(instants_[i], turns_[i]);
            }
            turns_.back() = loops ? turns_.front() : turns_.back();
        }
        return true;
    }

    void write(Clip& clip) const {
        for (std::size_t part = 0; part < 2 && limits_[part] > 0; ++part) {
            Track track{nodes_[part], Property::rotation};
            for (std::size_t i = 0; i < instants_.size(); ++i) {
                const Instant& instant = instants_[i];
                add_key(track, instant.time,
                        instant.locals[part] *
                            in_node_space(instant.nodes[part], turn_by(instant.chest * turns_[i][part])));
            }
            put_track(clip, std::move(track));
        }
    }

    /// Without the margins.
    [[nodiscard]] float deepest_in_head_or_floor() const {
        float deepest = 0;
        for (std::size_t i = 0; i < instants_.size(); ++i) {
            for (const glm::vec3& point : turned(instants_[i], turns_[i])) {
                deepest = std::max(deepest, body_.stage.translation.y - point.y);
                if (heads_ > 0) {
                    const Obstacle& head = instants_[i].obstacles[0];
                    deepest = std::max(deepest, head.radius - carry_rules.head_margin * body_.size -
                                                    glm::length(away_from(head, point)));
                }
            }
        }
        return deepest;
    }

private:
    void add_instant(float time, const Pose& pose, std::span<const Affine> model, const Burden& burden,
                     std::vector<Obstacle> obstacles) {
        const Frame frame = frame_at(body_, model);
        for (Obstacle& obstacle : obstacles) {
            const Placement& joint = frame[obstacle.joint];
            for (glm::vec3* end : {&obstacle.start, &obstacle.end}) {
                *end = joint.position + joint.turn * (*end - body_.skeleton.at(obstacle.joint));
            }
        }
        Instant instant{time,
                        {model[nodes_[0]], model[nodes_[1]]},
                        {pose.locals[nodes_[0]].rotation, pose.locals[nodes_[1]].rotation},
                        frame[body_.chest()].turn,
                        burden.points,
                        std::move(obstacles)};
        for (glm::vec3& point : instant.prop) {
            point = transform_point(instant.nodes[0], point);
            reach_ = std::max(reach_, glm::distance(point, translation(instant.nodes[0])) +
                                          glm::distance(translation(instant.nodes[0]), translation(instant.nodes[1])));
        }
        instant.gap = -deepest_touch(instant, instant.prop).depth;
        instants_.push_back(std::move(instant));
    }

    [[nodiscard]] bool is_loop() const {
        const auto seen_from_chest = [](const Instant& instant, std::size_t point) {
            return glm::conjugate(instant.chest) * (instant.prop[point] - translation(instant.nodes[1]));
        };
        float gap = std::abs(instants_.front().prop[0].y - instants_.back().prop[0].y);
        for (std::size_t point = 0; point < instants_[0].prop.size(); ++point) {
            gap = std::max(gap, glm::distance(seen_from_chest(instants_.front(), point),
                                              seen_from_chest(instants_.back(), point)));
        }
        return instants_.size() > 2 && gap < carry_rules.same_pose * body_.size;
    }

    static glm::vec3 away_from(const Obstacle& obstacle, const glm::vec3& point) {
        const glm::vec3 bone = obstacle.end - obstacle.start;
        const float share = glm::dot(point - obstacle.start, bone) / std::max(glm::dot(bone, bone), 1e-30F);
        return point - obstacle.start - bone * std::clamp(share, 0.0F, 1.0F);
    }

    static Points turned(const Instant& instant, const Turns& turns) {
        Points points = instant.prop;
        for (std::size_t part = 0; part < 2; ++part) {
            const glm::mat3 turn = glm::mat3_cast(turn_by(instant.chest * turns[part]));
            const glm::vec3 pivot = translation(instant.nodes[part]);
            for (glm::vec3& point : points) {
                point = pivot + turn * (point - pivot);
            }
        }
        return points;
    }

    [[nodiscard]] Touch deepest_touch(const Instant& instant, std::span<const glm::vec3> points) const {
        const float floor = body_.stage.translation.y + carry_rules.floor_margin * body_.size;
        const glm::vec3 ahead = horizontal(instant.chest * forward) * (carry_rules.bias / 2);
        const glm::vec3 aside = instant.chest * outward_ * carry_rules.bias;
        const std::span<const Obstacle> obstacles(instant.obstacles.data(),
                                                  heeds_flesh_ ? instant.obstacles.size() : heads_);
        Touch touch;
        for (const glm::vec3& point : points) {
            if (floor - point.y > touch.depth) {
                touch = {floor - point.y, point, upward + ahead};
            }
            for (const Obstacle& obstacle : obstacles) {
                const glm::vec3 away = away_from(obstacle, point);
                if (const float depth = obstacle.radius - glm::length(away); depth > touch.depth) {
                    touch = {depth, point, unit(away) + aside * std::clamp(2 * depth / obstacle.radius, 0.0F, 1.0F)};
                }
            }
        }
        return touch;
    }

    /// One step of damped least squares for the deepest contact.
    void push_clear(const Instant& instant, Turns& turns) const {
        if ((glm::length(turns[0]) + glm::length(turns[1])) * reach_ < instant.gap) {
            return;
        }
        const Touch touch = deepest_touch(instant, turned(instant, turns));
        if (!(touch.depth > carry_rules.touching * body_.size)) {
            return;
        }
        Turns levers{};
        float leverage = 0;
        for (std::size_t part = 0; part < 2; ++part) {
            const glm::vec3 lever = glm::conjugate(instant.chest) *
                                    glm::cross(touch.point - translation(instant.nodes[part]), unit(touch.push));
            const bool spent = glm::length(turns[part]) >= limits_[part] - degree && glm::dot(lever, turns[part]) >= 0;
            levers[part] = lever * (part == 0 && !spent ? 1.0F : carry_rules.shoulder_share);
            leverage += limits_[part] > 0 ? glm::dot(levers[part], lever) : 0.0F;
        }
        for (std::size_t part = 0; part < 2 && leverage > 0; ++part) {
            const auto limited = [](const glm::vec3& turn, float most) {
                return unit(turn) * std::min(glm::length(turn), most);
            };
            turns[part] = limited(
                turns[part] + limited(levers[part] * touch.depth / leverage, carry_rules.longest_step), limits_[part]);
        }
    }

    void smooth(bool loops) {
        const std::vector<Turns> old = turns_;
        const std::size_t last = old.size() - 1;
        for (std::size_t i = 0; i <= last; ++i) {
            const Turns& before = old[i > 0 ? i - 1 : (loops ? last - 1 : 0)];
            const Turns& after = old[i < last ? i + 1 : (loops ? 1 : last)];
            for (std::size_t part = 0; part < 2; ++part) {
                turns_[i][part] = (before[part] + 2.0F * old[i][part] + after[part]) * (fade_ / 4);
            }
        }
    }

    const Body& body_;
    std::array<Index, 2> nodes_;
    glm::vec3 outward_;
    float fade_; ///< What each smoothing leaves of a turn.
    std::size_t heads_ = body_.find(ChainKind::head) != nullptr ? 1 : 0;
    bool heeds_flesh_ = true;
    std::array<float, 2> limits_{};
    float reach_ = 0; ///< The furthest that a radian moves the prop.
    std::vector<Instant> instants_;
    std::vector<Turns> turns_;
};

} // namespace

void put_track(Clip& clip, Track track) {
    std::erase_if(clip.tracks,
                  [&track](const Track& old) { return old.node == track.node && old.property == track.property; });
    clip.tracks.push_back(std::move(track));
}

float carry_clear(const Scene& scene, const Figure& figure, const Burden& burden, float rate, Clip& clip) {
    if (burden.points.empty()) {
        return 0;
    }
    Carrier carrier(scene, figure, burden, rate, clip);
    if (!carrier.solve()) {
        return 0;
    }
    carrier.write(clip);
    return carrier.deepest_in_head_or_floor();
}

} // namespace sinew::dressing
