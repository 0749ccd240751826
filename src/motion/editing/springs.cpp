#include "motion/editing/springs.h"

#include "body/dress.h"
#include "motion/editing/editor.h"
#include "scene/keys.h"

#include <sinew/springs.h>

namespace sinew {
namespace {

/// What a kind of chain is like. Accelerations are in multiples of gravity.
struct Suppleness {
    float stiffness; ///< Of its last bone. Each bone before that has as much more, for the weight that it carries.
    float weight;    ///< How much of gravity it feels: muscle holds a tail and an ear up, but nothing holds hair.
    float damping;   ///< As a share of what would just stop it from swinging back.
    float poise;     ///< As in `SpringJoint`.
};

constexpr Suppleness supple_tail{1.1F, 0.25F, 0.55F, 0.65F};
constexpr Suppleness supple_ear{1.8F, 0.3F, 0.3F, 0.3F};
constexpr Suppleness supple_strand{0.3F, 1, 0.5F, 0.5F};
constexpr Suppleness supple_lap{0.8F, 0.1F, 0.5F, 0.8F}; ///< Snug cloth on a thigh, off which it must not slide.

constexpr float gravity_in_sizes = 9.81F / 1.75F; ///< A body of any size moves in a person's time, so it falls in that.
constexpr float stiffening_girth = 0.2F;    ///< The radius, in its chain's lengths, at which stiffness has doubled.
constexpr float slender_girth = 0.25F;      ///< Above this, a chain with no telling name is a hard part.
constexpr float tip_girth = 0.02F;          ///< A tip's greatest radius, in body sizes: a cape is wide, but thin.
constexpr glm::vec2 snug_gap(0.3F, 0.55F);  ///< From a thigh's bone, in its lengths: cloth is snug, and then loose.
constexpr float resting_gap = 0.95F;        ///< A collider fills at most this share of the way to a tip at rest.
constexpr float still_turn = 0.5F * degree; ///< A joint that turns less in a whole clip is only carried by it.
constexpr float same_place = 0.002F;        ///< In body sizes.
constexpr float still_speed = 0.15F;        ///< Body sizes a second, below which a clip starts from rest.
constexpr float spring_steps_a_second = 60;
constexpr float settling_seconds = 2;         ///< Played before the clip, so that it starts in full swing.
constexpr float closing_seconds = 0.5F;       ///< Over which what is left of a loop's gap is closed.
constexpr float longest_swinging_clip = 3600; ///< Seconds. A key at some absurd time must not cost hours.

std::vector<bool> turned_nodes(const Scene& scene, const Clip& clip) {
    std::vector<bool> turned(scene.nodes.size());
    for (const Track& track : clip.tracks) {
        const std::size_t stride = 4 * values_per_key(track);
        const std::size_t first = stride == 4 ? 0 : 4;
        for (std::size_t at = first; track.property == Property::rotation && at < track.values.size(); at += stride) {
            const glm::quat change = read_quat(&track.values[at]) * glm::conjugate(read_quat(&track.values[first]));
            if (glm::length(glm::vec3(change.x, change.y, change.z)) > still_turn / 2) {
                turned[track.node] = true;
                break;
            }
        }
    }
    return turned;
}

bool swings(const Body& body, const Chain& chain, const std::vector<bool>& turned) {
    if (!is_supple(chain) || chain.tip == none || !(length(body, chain) > 0)) {
        return false;
    }
    const Skeleton& skeleton = body.skeleton;
    const auto held = [&](Index joint) {
        return skeleton[joint].node == none || turned[skeleton[joint].node] ||
               skeleton[joint].meaning.part == Part::prop;
    };
    const auto carried = [&](const Chain& other) { // A leg must stay where the clip puts it.
        return !is_supple(other) && within(skeleton, other.joints.front(), chain.joints.front());
    };
    const bool named = chain.kind != ChainKind::loose || skeleton[chain.joints.front()].meaning.part == Part::loose;
    const bool slender = chain.joints.size() > 1 && thickness(body, chain) < slender_girth * length(body, chain);
    return (named || slender) && std::ranges::none_of(chain.joints, held) && std::ranges::none_of(body.chains, carried);
}

/// Makes the springs. The body's space may differ from the scene's by a turn and a shift, but has its units.
class SpringMaker {
public:
    explicit SpringMaker(const Body& body) : body_(body), skeleton_(body.skeleton) {
        for (const Chain& chain : body.chains) {
            const bool solid = chain.kind == ChainKind::trunk || chain.kind == ChainKind::neck ||
                               chain.kind == ChainKind::head || chain.kind == ChainKind::leg;
            for (std::size_t i = 0; solid && i < chain.joints.size(); ++i) {
                const Joint& joint = skeleton_[chain.joints[i]];
                const Index end = end_of(chain, i);
                if (joint.node != none && joint.radius > 0) {
                    const bool ball = chain.kind == ChainKind::head || end == none;
                    flesh_.push_back({chain.joints[i], ball ? joint.centre : joint.position,
                                      ball ? joint.centre : skeleton_.at(end), joint.radius,
                                      ball ? joint.radius : skirted_radius(body, chain.joints[i], end)});
                }
            }
        }
    }

    void add(const Chain& chain, Springs& springs) const {
        const float gravity = gravity_in_sizes * body_.size;
        const float girth = std::min(thickness(body_, chain) / length(body_, chain) / stiffening_girth, 2.0F);
        for (std::size_t i = 0; i < chain.joints.size(); ++i) {
            const Index joint = chain.joints[i];
            const glm::vec3 tip = skeleton_.at(end_of(chain, i));
            const float bone = glm::distance(tip, skeleton_.at(joint));
            if (bone < same_place * body_.size) {
                continue;
            }
            const Suppleness kind = suppleness(chain, glm::mix(skeleton_.at(joint), tip, 0.5F));
            const auto carried = static_cast<float>(chain.joints.size() - i);
            const float pull = gravity * (kind.weight + kind.stiffness * carried * (1 + girth * girth));
            const float radius = std::clamp(tip.y, 0.0F, std::min(skeleton_[joint].radius, tip_girth * body_.size));
            springs.joints.push_back({.node = skeleton_[joint].node,
                                      .tip = in_node(joint, tip),
                                      .stiffness = pull,
                                      .poise = kind.poise,
                                      .gravity = -upward * gravity * kind.weight,
                                      .hanging = true,
                                      .damping = 2 * kind.damping * std::sqrt(pull / bone),
                                      .radius = radius,
                                      .colliders = colliders_for(chain, tip, radius)});
        }
    }

private:
    struct Capsule {
        Index joint;
        glm::vec3 start;
        glm::vec3 end;
        float radius;
        float skirted; ///< The radius for what hangs over a skirt, as a cape does.
    };

    [[nodiscard]] Suppleness suppleness(const Chain& chain, const glm::vec3& middle) const {
        if (chain.kind != ChainKind::loose) {
            return chain.kind == ChainKind::tail ? supple_tail : supple_ear;
        }
        const Chain& host = body_.chains[std::max(body_.chain_of[chain.anchor], 0)];
        if (!hangs_from_leg(body_, chain) || middle.y < skeleton_.at(host.limb.lower).y) {
            return supple_strand;
        }
        const glm::vec3 thigh = skeleton_.between(host.limb.upper, host.limb.lower);
        const float gap = glm::length(across(middle - skeleton_.at(host.limb.upper), unit(thigh)));
        const float loose = ramp(snug_gap.x, snug_gap.y, gap / std::max(glm::length(thigh), same_place * body_.size));
        const auto mixed = [loose](float Suppleness::*part) {
            return glm::mix(supple_lap.*part, supple_strand.*part, loose);
        };
        return {mixed(&Suppleness::stiffness), mixed(&Suppleness::weight), mixed(&Suppleness::damping),
                mixed(&Suppleness::poise)};
    }

    static Index end_of(const Chain& chain, std::size_t i) {
        return i + 1 < chain.joints.size() ? chain.joints[i + 1] : chain.tip;
    }

    [[nodiscard]] glm::vec3 in_node(Index joint, const glm::vec3& point) const {
        return glm::inverse(skeleton_[joint].axes) * (point - skeleton_.at(joint));
    }

    /// Each is shrunk until the tip is clear of it at rest, so that no hair stands on end.
    [[nodiscard]] std::vector<SpringCollider> colliders_for(const Chain& chain, const glm::vec3& tip,
                                                            float tip_radius) const {
        std::vector<SpringCollider> colliders;
        for (const auto& [joint, start, end, bare, skirted] : flesh_) {
            const float radius = chain.kind == ChainKind::loose && !hangs_from_leg(body_, chain) ? skirted : bare;
            const glm::vec3 along = unit(end - start);
            const glm::vec3 core =
                start + along * std::clamp(glm::dot(tip - start, along), 0.0F, glm::distance(start, end));
            const float reach = std::min(radius + tip_radius, resting_gap * glm::distance(tip, core));
            colliders.push_back(
                {skeleton_[joint].node, in_node(joint, start), in_node(joint, end), reach - tip_radius});
        }
        return colliders;
    }

    const Body& body_;
    const Skeleton& skeleton_;
    std::vector<Capsule> flesh_;
};

Springs springs_of(const Body& body, const std::vector<bool>& turned) {
    const SpringMaker maker(body);
    Springs springs{.floor = body.stage.translation.y};
    for (const Chain& chain : body.chains) {
        if (swings(body, chain, turned)) {
            maker.add(chain, springs);
        }
    }
    return springs;
}

/// How a clip would have been moving before it began.
struct RunUp {
    bool loops = false;
    bool from_rest = false;
    glm::vec3 velocity{0.0F}; ///< Over the floor: of the whole of a loop, or else of the first step.
    Transform lap{};          ///< From a loop's first pose to its last, which may have turned.
};

RunUp run_up(const Scene& scene, const Body& body, const Clip& clip, float step) {
    FrameSampler sampler(scene, clip, body);
    const Frame first = sampler(0);
    const Frame second = sampler(step);
    const Frame last = sampler(duration(clip));
    const auto moved = [&](const Frame& to) { return horizontal(centre(body, to) - centre(body, first)); };
    const bool travels = glm::length(moved(last)) > same_place * body.size;
    RunUp run{.lap = lap_between(body, first, last, travels ? least_curve : 2 * pi)};
    run.loops = ends_as_it_starts(body, first, last, run.lap);
    run.from_rest = std::ranges::all_of(body.trunk().joints, [&](Index joint) {
        return glm::distance(first[joint].position, second[joint].position) < still_speed * body.size * step;
    });
    run.velocity = run.loops ? moved(last) / duration(clip) : moved(second) / step;
    return run;
}

} // namespace

void bake_springs(const Scene& scene, const Body& body, Clip& clip) {
    const float length = duration(clip);
    if (std::ranges::none_of(body.chains, is_supple) || length < 1 / spring_steps_a_second ||
        length > longest_swinging_clip) {
        return;
    }
    Springs springs = springs_of(body, turned_nodes(scene, clip));
    if (springs.joints.empty()) {
        return;
    }
    SpringSolver solver(scene, std::move(springs));
    std::vector<Track> tracks;
    for (const SpringJoint& joint : solver.springs().joints) {
        tracks.push_back({joint.node, Property::rotation});
    }

    const int steps = static_cast<int>(std::lround(length * spring_steps_a_second));
    const float step = length / static_cast<float>(steps);
    const RunUp run = run_up(scene, body, clip, step);
    const bool repeats = run.loops && !(run.from_rest && glm::length(run.velocity) < still_speed * body.size);
    Pose pose;
    for (int i = -static_cast<int>(settling_seconds / step); i <= steps; ++i) {
        const int shown = i >= 0 ? i : (repeats ? (i % steps + steps) % steps : 0);
        const float time = shown == steps ? length : step * static_cast<float>(shown);
        sample(scene, clip, time, pose);
        Affine place =
            to_affine(Transform{.translation = run.velocity * step * static_cast<float>(repeats ? 0 : i - shown)});
        for (int lap = i; repeats && lap < 0; lap += steps) {
            place = to_affine(reversed(run.lap)) * place;
        }
        solver.advance(step, pose, place);
        for (std::size_t track = 0; i >= 0 && track < tracks.size(); ++track) {
            add_key(tracks[track], time, pose.locals[tracks[track].node].rotation);
        }
    }
    for (Track& track : run.loops ? std::span(tracks) : std::span<Track>()) {
        close_track(track, closing_seconds);
    }
    set_tracks(clip, std::move(tracks));
}

Springs body_springs(const Character& character) {
    return springs_of(character.body(), std::vector<bool>(character.scene().nodes.size()));
}

} // namespace sinew
