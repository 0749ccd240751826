#include "motion/retargeting/resting.h"

#include "motion/retargeting/tuning.h"

namespace sinew::retargeting {
namespace {

Hull forearm_hull(const Skeleton& skeleton, const std::vector<Hull>& hulls, const Limb& arm) {
    return chain_hull(hulls, {.joints = branch(skeleton, arm.lower != none ? arm.lower : arm.upper)});
}

/// With the joints on it that are in no chain, such as an end joint that has the scalp. Ears and hair would give way.
Hull skull_hull(const Body& body, const std::vector<Hull>& hulls, const Chain& head) {
    Joints joints = branch(body.skeleton, head.joints.front());
    for (const Chain& chain : body.chains) {
        if (&chain != &head) {
            std::erase_if(joints, [&](Index joint) { return std::ranges::count(chain.joints, joint) > 0; });
        }
    }
    return chain_hull(hulls, {.joints = joints});
}

bool is_ever_planted(const std::vector<HandContact>& hand) {
    return std::ranges::any_of(hand, [](const HandContact& contact) { return contact.planted > 0; });
}

} // namespace

Resting::Resting(const Body& body, const std::vector<Hull>& hulls, const Match& match, const Contacts& contacts,
                 float rate)
    : body_(body), contacts_(contacts), rate_(rate) {
    const Skeleton& skeleton = body.skeleton;
    const float hem = centre(body, rest_frame(body)).y - tuned::rest::hem * body.leg_length;
    Hull trunk;
    Hull knees;
    Hull head;
    for (std::size_t i = 0; i < body.chains.size(); ++i) {
        const Chain& chain = body.chains[i];
        const Limb& limb = chain.limb;
        if (chain.kind == ChainKind::neck && body.upright) {
            // Its skin is left out: no bend lifts the root of it, and the rest is thinner than the head.
            neck_.insert(neck_.end(), chain.joints.begin(), chain.joints.end());
        } else if (chain.kind <= ChainKind::head) {
            // What sticks out far, as a cape, a quiver or long hair does, would give way.
            const float reach =
                chain.kind == ChainKind::trunk && body.upright ? tuned::rest::firm * thickness(body, chain) : body.size;
            std::ranges::copy_if(chain.kind == ChainKind::head ? skull_hull(body, hulls, chain)
                                                               : chain_hull(hulls, chain),
                                 std::back_inserter(chain.kind == ChainKind::trunk ? trunk : head),
                                 [&](const HullPoint& point) { return point.position.y >= hem; });
            for (HullPoint& point : chain.kind == ChainKind::trunk ? std::span(trunk) : std::span<HullPoint>()) {
                const glm::vec3 out = horizontal(point.position - skeleton.at(point.joints[0]));
                point.position -= unit(out) * std::max(0.0F, glm::length(out) - reach);
            }
            neck_.insert(neck_.end(), chain.kind == ChainKind::trunk ? chain.joints.end() : chain.joints.begin(),
                         chain.joints.end());
        } else if (chain.kind == ChainKind::leg && body.upright && limb.lower != none) {
            const float radius = tuned::rest::firm * std::min(skeleton[limb.upper].radius, skeleton[limb.lower].radius);
            std::ranges::copy_if(chain_hull(hulls, chain), std::back_inserter(knees), [&](const HullPoint& point) {
                return glm::distance(point.position, skeleton.at(limb.lower)) < radius;
            });
        } else if (chain.kind == ChainKind::arm && match.partners[i] != none &&
                   !contacts.hands[match.partners[i]].empty()) {
            hands_.push_back({limb, &contacts.hands[match.partners[i]],
                              PreparedHull(body, hand_hull(body, hulls, limb)), LimbSolver(body, chain),
                              PreparedHull(body, forearm_hull(skeleton, hulls, limb)),
                              skeleton.distance(limb.upper, limb.end)});
        }
    }
    trunk_ = PreparedHull(body, trunk);
    knees_ = PreparedHull(body, knees);
    head_ = PreparedHull(body, head);
}

float Resting::standing(std::size_t i) const {
    float most = 0;
    for (const std::vector<FootContact>& foot : contacts_.feet) {
        most = foot.empty() ? most : std::max(most, contacts_.raised(i) * foot[i].grounded());
    }
    return most;
}

void Resting::bend_neck(std::vector<Frame>& frames) const {
    const auto bend = [&](const glm::vec3& vector, Frame& frame) {
        for (const Index joint : neck_) {
            turn_branch(body_, joint, turn_by(vector / static_cast<float>(neck_.size())), frame);
        }
    };
    std::vector<glm::vec4> bends(frames.size(), glm::vec4(0));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const float lies = 1 - contacts_.raised(i);
        if (lies == 0 || head_.lowest(frames[i], 0) >= 0) {
            continue;
        }
        const Index skull = neck_.back();
        const glm::vec3 mass = frames[i][skull].position +
                               frames[i][skull].turn * (body_.skeleton[skull].centre - body_.skeleton.at(skull));
        const glm::vec3 axis = glm::cross(unit(mass - frames[i][neck_[0]].position), upward);
        float angle = tuned::rest::neck_bend / 2;
        for (int step = 2; step <= 6; ++step) { // Bisection.
            Frame bent = frames[i];
            bend(axis * angle, bent);
            angle += std::ldexp(head_.lowest(bent, 0) < 0 ? tuned::rest::neck_bend : -tuned::rest::neck_bend, -step);
        }
        bends[i] = glm::vec4(axis * angle * lies, 0);
    }
    bends = blurred(bends, tuned::plant::body_easing * rate_);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (bends[i] != glm::vec4(0)) {
            bend(bends[i], frames[i]);
        }
    }
}

void Resting::settle_body(std::vector<Frame>& frames) const {
    const auto lift = [&](const auto& depth_at) {
        Signal lifts(frames.size(), 0.0F);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            lifts[i] = standing(i) < 1 ? (1 - standing(i)) * depth_at(i) : 0.0F;
        }
        raise_by(frames, upper_envelope(lifts, tuned::plant::body_easing * rate_), 1);
    };
    lift([&](std::size_t i) {
        float depth = -std::min(trunk_.lowest(frames[i]), knees_.lowest(frames[i]));
        for (const Hand& hand : hands_) {
            const float bears = contacts_.raised(i) * tuned::rest::hand_down.below((*hand.contacts)[i].wrist.y);
            depth = bears > 0 ? std::max(depth, bears * std::max(0.0F, -hand.hull.lowest(frames[i], 0))) : depth;
        }
        // A thinner body than the performer's sinks until it lies.
        const float lies = body_.upright && !trunk_.empty() ? tuned::rest::lying.below(contacts_.centres[i].y) : 0.0F;
        return depth > 0 ? depth : (lies > 0 ? lies * depth : 0.0F);
    });
    if (!head_.empty()) {
        bend_neck(frames);
        lift([&](std::size_t i) {
            return std::max(0.0F, -head_.lowest(frames[i], 0) - (1 - contacts_.raised(i)) * tuned::rest::soft_head *
                                                                    body_.skeleton[neck_.back()].radius);
        });
    }
}

/// The wrist's path, which goes over the floor only as the performer's does while that is planted.
std::vector<glm::vec3> Resting::held_wrists(const Hand& hand, const std::vector<Frame>& frames) const {
    std::vector<glm::vec3> wrists;
    wrists.reserve(frames.size());
    for (const Frame& frame : frames) {
        wrists.push_back(frame[hand.limb.end].position);
    }
    const std::vector<HandContact>& contacts = *hand.contacts;
    if (!is_ever_planted(contacts)) {
        return wrists;
    }
    for (const int axis : {0, 2}) {
        std::vector<Wish> wishes;
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const std::size_t before = i > 0 ? i - 1 : 0;
            const float hold = contacts[i].planted;
            const glm::vec3 step = glm::mix(wrists[i] - wrists[before],
                                            (contacts[i].wrist - contacts[before].wrist) * body_.leg_length, hold);
            const float memory = glm::mix(tuned::plant::swinging_memory, tuned::plant::planted_memory, hold * hold);
            wishes.push_back({wrists[i][axis], 1, step[axis], memory * rate_});
        }
        const Signal fitted = fit_signal(wishes);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            wrists[i][axis] = fitted[i];
        }
    }
    return wrists;
}

/// How far the body can sink before more than its feet and hands are on the floor.
float Resting::room_below(const Frame& frame) const {
    float room = std::min({trunk_.lowest(frame), knees_.lowest(frame), head_.lowest(frame)});
    for (const Chain* leg : body_.all(ChainKind::leg)) { // The seat is often the thighs' skin.
        room = std::min(room, frame[leg->limb.upper].position.y - body_.skeleton[leg->limb.upper].radius);
    }
    return std::max(room, 0.0F);
}

void Resting::sink_to_hands(std::vector<Frame>& frames) const {
    Signal sinks(frames.size(), 0.0F);
    for (const Hand& hand : hands_) {
        if (hand.hull.empty() || hand.limb.lower == none || !is_ever_planted(*hand.contacts)) {
            continue;
        }
        const float reach = tuned::touch::longest_reach * (body_.skeleton.distance(hand.limb.upper, hand.limb.lower) +
                                                           body_.skeleton.distance(hand.limb.lower, hand.limb.end));
        const std::vector<glm::vec3> wrists = held_wrists(hand, frames);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            if (const float planted = (*hand.contacts)[i].planted; planted > 0) {
                const Frame& frame = frames[i];
                const glm::vec3 line = frame[hand.limb.upper].position - wrists[i] + upward * hand.hull.lowest(frame);
                const float spare = reach * reach - glm::dot(horizontal(line), horizontal(line));
                const float sink =
                    std::min(line.y - std::sqrt(std::max(spare, 0.0F)), tuned::rest::deepest_sink * body_.leg_length);
                sinks[i] = std::max(sinks[i], planted * sink);
            }
        }
    }
    sinks = upper_envelope(sinks, tuned::rest::sink_easing * rate_);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        sinks[i] = sinks[i] > 0 ? std::min(sinks[i], room_below(frames[i])) : 0.0F;
    }
    raise_by(frames, sinks, -1);
}

void Resting::settle_hands(std::vector<Frame>& frames, bool literal) const {
    const float most = tuned::rest::hand_move * body_.leg_length;
    for (const Hand& hand : hands_) {
        Signal lifts(frames.size(), 0.0F);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const float low = tuned::rest::hand_down.below((*hand.contacts)[i].wrist.y);
            if (low > 0 && !hand.hull.empty()) {
                const float depth = std::clamp(-hand.hull.lowest(frames[i]), -most, most);
                lifts[i] = depth * (depth > 0 ? low : tuned::rest::hand_on_floor.below((*hand.contacts)[i].wrist.y));
            }
            if (!literal) {
                lifts[i] += (1 - low) * std::clamp(-hand.forearm.lowest(frames[i], 0), 0.0F,
                                                   tuned::rest::arm_lift * hand.arm_length);
            }
        }
        const Signal eased = upper_envelope(lifts, tuned::rest::hand_easing * rate_);
        for (std::size_t i = 0; i < frames.size(); ++i) { // Easing would keep a brief touch off the floor.
            lifts[i] = glm::mix(eased[i], lifts[i], tuned::rest::hand_on_floor.below((*hand.contacts)[i].wrist.y));
        }
        const std::vector<glm::vec3> wrists = held_wrists(hand, frames);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            if (const glm::vec3 goal = wrists[i] + upward * lifts[i]; goal != frames[i][hand.limb.end].position) {
                hand.solver.reach(frames[i], goal);
            }
        }
    }
}

void raise_by(std::vector<Frame>& frames, const Signal& heights, float sign) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
        shift(frames[i], upward * (sign * heights[i]));
    }
}

} // namespace sinew::retargeting
