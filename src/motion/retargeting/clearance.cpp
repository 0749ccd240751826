#include "motion/retargeting/clearance.h"

#include "body/flesh.h"
#include "body/reaching.h"
#include "geometry/signals.h"
#include "motion/retargeting/tuning.h"
#include "platform/parallel.h"

#include <glm/matrix.hpp>

namespace sinew::retargeting {
namespace {

/// So many of the points, each as far as can be from those before it.
Hull spread_out(const Hull& points, std::size_t count) {
    Hull chosen;
    std::vector<float> gaps(points.size(), std::numeric_limits<float>::infinity());
    while (chosen.size() < std::min(count, points.size())) {
        chosen.push_back(points[std::ranges::max_element(gaps) - gaps.begin()]);
        for (std::size_t i = 0; i < points.size(); ++i) {
            gaps[i] = std::min(gaps[i], glm::distance(points[i].position, chosen.back().position));
        }
    }
    return chosen;
}

Index knee_of(const Limb& limb) {
    return limb.lower != none ? limb.lower : limb.upper;
}

float length_of(const Skeleton& skeleton, const Limb& limb) {
    return skeleton.distance(limb.upper, knee_of(limb)) + skeleton.distance(knee_of(limb), limb.end);
}

LimbProbes pick_probes(const Body& body, const Chain& chain, const Hull& samples, std::span<const Shell> shells) {
    const Skeleton& skeleton = body.skeleton;
    const Frame rest = rest_frame(body);
    LimbProbes probes;
    std::vector<PlacedShell> at_rest_shells;
    for (std::size_t i = 0; i < shells.size(); ++i) {
        const Chain& owner = body.chains[body.chain_of[shells[i].joint()]];
        if (chain.kind == ChainKind::arm || (owner.kind == ChainKind::leg && &owner != &chain)) {
            probes.shells.push_back(i);
            at_rest_shells.push_back(shells[i].in(rest));
        }
    }
    const Index knee = knee_of(chain.limb);
    const std::vector<bool> outer = below(skeleton, knee);
    const float reach = tuned::clearance::hand_reach * skeleton.distance(knee, chain.limb.end);
    const float near_root = chain.limb.lower == none ? length_of(skeleton, chain.limb) / 2 : 0.0F;
    Hull own;
    std::ranges::copy_if(samples, std::back_inserter(own), [&](const HullPoint& point) {
        return outer[point.joints[0]] && glm::distance(point.position, skeleton.at(point.joints[0])) < reach &&
               glm::distance(point.position, skeleton.at(knee)) >= near_root;
    });
    const Hull points = spread_out(own, tuned::clearance::probes);
    probes.points = PreparedHull(body, points);
    std::vector<Depth> at_rest(points.size());
    if (chain.kind == ChainKind::leg) { // Legs that press on each other at rest may go on doing so.
        find_deepest(at_rest_shells, probes.points.places(rest), at_rest);
    }
    for (const Depth& inside : at_rest) {
        probes.allowed.push_back(std::max(tuned::clearance::give * body.height, inside.depth));
    }
    return probes;
}

/// One limb among the shells. A correction is a rotation vector for the whole limb, in the frame of the joint that it
/// hangs from, and an angle for its middle joint.
class Avoider {
public:
    Avoider(const Body& body, const Solid& solid, const Chain& chain)
        : body_(body), chain_(chain), solid_(solid), probes_(solid.probes[&chain - body.chains.data()]),
          knee_(knee_of(chain.limb)), hinge_(chain.limb.lower != none ? rest_hinge(body, chain) : glm::vec3(0)),
          length_(length_of(body.skeleton, chain.limb)) {}

    /// What does not change while one frame is solved.
    struct Moment {
        const Frame* frame = nullptr;
        std::vector<glm::vec3> points{}; ///< The probes, from the middle joint.
        std::vector<PlacedShell> close{};
    };

    [[nodiscard]] Moment moment(const Frame& frame) const {
        Moment moment{&frame, probes_.points.places(frame)};
        for (glm::vec3& point : moment.points) {
            point -= frame[knee_].position;
        }
        moment.close.reserve(probes_.shells.size());
        for (const std::size_t shell : probes_.shells) {
            if (const PlacedShell placed = solid_.shells[shell].in(frame);
                placed.within_reach(frame[chain_.limb.end].position, length_)) {
                moment.close.push_back(placed);
            }
        }
        return moment;
    }

    /// The correction nearest to `wanted` that clears the shells, by Gauss-Newton steps from `guess`.
    [[nodiscard]] glm::vec4 solve(const Moment& moment, const glm::vec4& wanted, glm::vec4 guess) const {
        namespace clearance = tuned::clearance;
        const Frame& frame = *moment.frame;
        const glm::quat above = frame[chain_.anchor].turn;
        const glm::vec3 root = frame[chain_.limb.upper].position;
        const glm::vec3 knee = frame[knee_].position;
        const glm::vec3 hinge = frame[chain_.limb.upper].turn * hinge_;
        std::vector<glm::vec3> places(moment.points.size());
        std::vector<Depth> depths(places.size());
        const glm::vec4 stiffness(1, 1, 1, clearance::elbow_stiffness);
        for (int step = 0; step < clearance::steps; ++step) {
            const glm::quat whole = turn_by(above * glm::vec3(guess));
            const glm::mat3 bend = glm::mat3_cast(whole * glm::angleAxis(guess.w, unit_or(hinge, upward)));
            const glm::vec3 upper = whole * (knee - root);
            glm::mat4 normal(0);
            glm::vec4 slope = stiffness * (wanted - guess);
            for (int k = 0; k < 4; ++k) {
                normal[k][k] = stiffness[k];
            }
            std::ranges::transform(moment.points, places.begin(),
                                   [&](const glm::vec3& point) { return root + upper + bend * point; });
            find_deepest(moment.close, places, depths);
            for (std::size_t i = 0; i < places.size(); ++i) {
                if (const Depth& inside = depths[i]; inside.depth > probes_.allowed[i]) {
                    const glm::vec3 forearm = bend * moment.points[i];
                    const glm::vec3 lever = upper + forearm;
                    const glm::vec4 gain = glm::vec4(glm::conjugate(above) * glm::cross(lever, inside.out),
                                                     glm::dot(whole * hinge, glm::cross(forearm, inside.out))) /
                                           length_;
                    normal += clearance::firmness * glm::outerProduct(gain, gain);
                    slope += clearance::firmness * gain * (inside.depth - probes_.allowed[i]) / length_;
                }
            }
            const glm::vec4 change = glm::inverse(normal) * slope;
            if (!(glm::length(change) > clearance::settled)) {
                break;
            }
            guess += change * std::min(1.0F, clearance::largest_step / glm::length(change));
            guess.w = std::max(guess.w, -bent(frame)); // It may straighten, but not fold the wrong way.
            guess *= std::min(1.0F, clearance::largest_turn / glm::length(guess));
        }
        return guess;
    }

    void apply(const glm::vec4& correction, Frame& frame) const {
        if (hinge_ != glm::vec3(0)) {
            turn_branch(body_, knee_, glm::angleAxis(correction.w, frame[chain_.limb.upper].turn * hinge_), frame);
        }
        const glm::quat sole = frame[chain_.limb.end].turn;
        turn_branch(body_, chain_.limb.upper, turn_by(frame[chain_.anchor].turn * glm::vec3(correction)), frame);
        if (chain_.kind == ChainKind::leg && body_.skeleton[chain_.limb.end].use != JointUse::end) {
            turn_branch(body_, chain_.limb.end, sole * glm::conjugate(frame[chain_.limb.end].turn), frame);
        }
    }

private:
    [[nodiscard]] float bent(const Frame& frame) const {
        return angle_between(frame[knee_].position - frame[chain_.limb.upper].position,
                             frame[chain_.limb.end].position - frame[knee_].position);
    }

    const Body& body_;
    const Chain& chain_;
    const Solid& solid_;
    const LimbProbes& probes_;
    Index knee_;
    glm::vec3 hinge_;
    float length_;
};

/// Solving and blurring take turns, so each frame comes to clear the body in the way that its neighbours do.
std::vector<glm::vec4> smooth_corrections(const Avoider& avoider, std::span<const Frame> frames, std::size_t stride,
                                          float rate) {
    namespace clearance = tuned::clearance;
    std::vector<glm::vec4> corrections((frames.size() + 2 * stride - 2) / stride, glm::vec4(0));
    std::vector<Avoider::Moment> moments;
    moments.reserve(corrections.size());
    for (std::size_t i = 0; i < corrections.size(); ++i) {
        moments.push_back(avoider.moment(frames[std::min(i * stride, frames.size() - 1)]));
    }
    for (std::size_t round = 0; round < clearance::easing.size(); ++round) {
        glm::vec4 before(0);
        for (std::size_t i = 0; i < corrections.size(); ++i) {
            before = corrections[i] = avoider.solve(moments[i], corrections[i], round == 0 ? before : corrections[i]);
        }
        if (std::ranges::all_of(corrections, [](const glm::vec4& each) { return each == glm::vec4(0); })) {
            return {};
        }
        corrections = blurred(corrections, clearance::easing[round] * rate / static_cast<float>(stride));
    }
    return corrections;
}

} // namespace

Solid make_solid(const Scene& scene, const Body& body) {
    if (!is_biped(body) || !body.skeleton.has_flesh) {
        return {};
    }
    const Hull samples = sample_surface(scene, body, rest_model(scene, body), tuned::clearance::samples);
    Solid solid{make_shells(body, samples)};
    for (const Chain& chain : body.chains) {
        const bool is_limb = chain.kind == ChainKind::arm || chain.kind == ChainKind::leg;
        solid.probes.push_back(is_limb ? pick_probes(body, chain, samples, solid.shells) : LimbProbes());
    }
    return solid;
}

void keep_clear(const Body& body, const Solid& solid, ChainKind kind, const Performance& performance,
                std::vector<Frame>& frames) {
    const float rate = performance.rate;
    const auto stride = static_cast<std::size_t>(std::max(1.0F, std::round(rate / tuned::clearance::rate)));
    // The other turns of a loop take the corrections of its own.
    const auto run_up = stride * static_cast<std::size_t>(tuned::clearance::run_up * rate / static_cast<float>(stride));
    const std::size_t skipped = performance.loops && performance.first > run_up ? performance.first - run_up : 0;
    const std::size_t period = performance.last - performance.first;
    const std::span<const Frame> solved = std::span(frames).subspan(skipped, frames.size() - 2 * skipped);
    std::vector<std::pair<Avoider, std::vector<glm::vec4>>> limbs;
    for (const Chain* chain : solid.shells.empty() ? std::vector<const Chain*>() : body.all(kind)) {
        if (body.skeleton.distance(chain->limb.upper, chain->limb.end) > 0) {
            limbs.emplace_back(Avoider(body, solid, *chain), std::vector<glm::vec4>());
        }
    }
    parallel_for(limbs.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            limbs[i].second = smooth_corrections(limbs[i].first, solved, stride, rate);
        }
    });
    const float part = kind == ChainKind::leg ? 0.5F : 1.0F; // Each leg has solved for the whole of it.
    for (const auto& [avoider, corrections] : limbs) {
        for (std::size_t i = 0; i < frames.size() && !corrections.empty(); ++i) {
            const std::size_t at = skipped == 0 ? i : run_up + (i + period - performance.first % period) % period;
            const glm::vec4& next = corrections[std::min(at / stride + 1, corrections.size() - 1)];
            const float share = static_cast<float>(at % stride) / static_cast<float>(stride);
            avoider.apply(part * glm::mix(corrections[at / stride], next, share), frames[i]);
        }
    }
}

void space_arms(const Body& body, float angle, std::vector<Frame>& frames) {
    for (const Chain* arm : angle != 0 ? body.all(ChainKind::arm) : std::vector<const Chain*>()) {
        const Limb& limb = arm->limb;
        for (Frame& frame : frames) {
            const glm::vec3 bone =
                unit(frame[limb.lower != none ? limb.lower : limb.end].position - frame[limb.upper].position);
            const glm::vec3 outwards = frame[body.chest()].turn * (arm->side == BodySide::left ? leftward : -leftward);
            turn_branch(body, limb.upper, turn_by(angle * glm::cross(bone, outwards)), frame);
        }
    }
}

} // namespace sinew::retargeting
