#include "legs.h"

namespace sinew::motions::creature {
namespace {

/// What makes a leg. Lengths are shares of the leg's own.
constexpr struct {
    float lifted_leg = 0.4F;            // A leg's foot may be this far off the floor: a pose in mid-stride.
    float short_leg = 0.25F;            // The same for one that would not reach it if it were straight.
    float touching = 0.08F;             // A winged body's legs all dangle, unless one is this near to it.
    float lifted_other = 0.15F;         // Any other limb must be this near to it to count as a leg.
    float sole_depth = 0.05F;           // Flesh this near to the lowest point is the sole.
    float foot_depth = 0.3F;            // And flesh this near may meet the floor in a step.
    float ankle = 0.33F;                // A joint above this is a hock, and does not stay level.
    float sprawled_ankle = 0.12F;       // The same for a sprawled leg, whose last joints are usually in the air.
    float under = 25 * degree;          // From the vertical, the farthest part of a leg under the body,
    float beside = 55 * degree;         // and of one that sprawls.
    float telling_bend = 14 * degree;   // A slighter bend may be the rigger's slip, and the anatomy decides.
    float sideways_bend = 40 * degree;  // A sharper one keeps its own plane, as a frog's knee does.
    float elbow = 0.42F;                // A foreleg's only joint is an elbow above this, and a wrist below.
    float tightest = 160 * degree;      // No joint folds further.
    float fullest = 1.5F;               // The fold of a leg that sits: past 1, the joints near its ends catch up.
    float straightest = 0.9F;           // Of its bend, what a joint gives up at full stretch. All of it would snap.
    float stiff = 0.35F;                // With no crease of this share, a leg is as good as one bone.
    float slide = 0.3F;                 // How far such a leg slides.
    float stiff_swing = 0.7F;           // It makes this share of a swing by turning, or its corners would dig in.
    float stub = 0.18F;                 // Of the body's height. A shorter leg also slides, by what it lacks.
    glm::vec2 front_knee{0.15F, 1.5F};  // Its share of folding under load and in the air,
    float lifted_elbow = 1.9F;          // and what multiplies that of the joints above it in the air.
    glm::vec2 reaching{0.15F, 0.6F};    // How far ahead a foot is as that knee straightens again.
    float stiff_stifle = 0.5F;          // Of its share of folding, what a stifle keeps that was modelled straight.
    float least_glide = 0.12F;          // On four legs,
    glm::vec2 most_glide{0.33F, 0.18F}; // the most of a hip and of a shoulder,
    float farthest_glide = 0.12F;       // and how far a leg's root goes.
    glm::vec2 sling{0.45F, 0};          // Of a foreleg with an elbow and a knee,
    glm::vec2 knee_sling{0.95F, 0};     // of one with only a knee, which must not buckle,
    glm::vec2 elbow_sling{0.7F, 0.7F};  // and of one with only an elbow, which would jam in the ribs.
    float deepest_sling = 0.15F;        // How far a shoulder rides up.
    float arch = 0.7F;      // Of its reach: a spider's foot stands no further from its hip, so that the knee is high,
    float drawn_in = 0.78F; // unless it would come nearer than this share of where it was modelled.
} leg_shape;

/// From the hip to the tip.
Joints leg_joints(const Chain& chain) {
    const auto hip = std::ranges::find(chain.joints, chain.limb.upper);
    return {hip == chain.joints.end() ? chain.joints.begin() : hip, chain.joints.end()};
}

/// How far a chain ends above the floor, in its own lengths.
float gap_below(const Body& body, const Chain& chain) {
    float lowest = std::numeric_limits<float>::infinity();
    for (const Index joint : branch(body.skeleton, chain.joints.back())) {
        lowest = std::min(lowest, body.skeleton.at(joint).y - body.skeleton[joint].radius);
    }
    if (chain.tip != none) {
        lowest = std::min(lowest, body.skeleton.at(chain.tip).y);
    }
    return lowest / std::max(length(body, chain), leg_shape.stub * body.height);
}

/// Whether a leg stands, or could. One that is too short to reach the floor is a raptor's arm, whatever it is called.
bool can_stand(const Body& body, const Chain& chain) {
    const float gap = gap_below(body, chain);
    const Joints joints = leg_joints(chain);
    float room = body.skeleton.at(joints.front()).y;
    for (std::size_t i = 1; i < joints.size(); ++i) {
        room -= body.skeleton.distance(joints[i - 1], joints[i]);
    }
    room -= chain.tip == none ? 0.0F : body.skeleton.distance(joints.back(), chain.tip);
    return gap < (room > 0 ? leg_shape.short_leg : leg_shape.lifted_leg);
}

void find_sole(const Body& body, const std::vector<Hull>& flesh, Leg& leg) {
    const Skeleton& skeleton = body.skeleton;
    // A thigh may lie lower than a foot, as a resting spider's does.
    const auto in_lower_half = [&](Index joint) { return skeleton[joint].reach < skeleton[leg.joints[0]].reach / 2; };
    const auto lower = std::find_if(leg.joints.begin() + 1, leg.joints.end(), in_lower_half);
    for (const Index joint : branch(skeleton, *(lower - 1))) {
        leg.flesh.insert(leg.flesh.end(), flesh[joint].begin(), flesh[joint].end());
    }
    if (leg.flesh.empty()) {
        const Index last = main_path(skeleton, leg.joints.back()).back();
        leg.flesh.push_back({skeleton.at(last), {last, 0, 0, 0}, {1, 0, 0, 0}});
    }
    const glm::vec3 hip = skeleton.at(leg.joints.front());
    const glm::vec3 lowest = std::ranges::min(leg.flesh, {}, [](const HullPoint& p) { return p.position.y; }).position;
    const float scale = glm::distance(hip, lowest);
    std::erase_if(leg.flesh,
                  [&](const HullPoint& p) { return p.position.y > lowest.y + leg_shape.foot_depth * scale; });
    Bounds sole;
    for (const HullPoint& point : leg.flesh) {
        if (point.position.y <= lowest.y + leg_shape.sole_depth * scale) {
            sole.add(point.position);
        }
    }
    leg.sole = {sole.centre().x, lowest.y, sole.centre().z};
    leg.toe = sole.size().z / 2;
    leg.span = std::max(glm::distance(hip, leg.sole), 1e-3F * body.size);
    leg.home = horizontal(leg.sole);
    leg.side = leg.sole.x < skeleton.at(body.pelvis()).x ? -1.0F : 1.0F;
    // A knee that is higher than the hip sprawls as surely as a foot that is far out.
    const glm::vec3 down = leg.sole - hip;
    const glm::vec3 thigh = leg.joints.size() > 1 ? skeleton.at(leg.joints[1]) - hip : down;
    const float splay =
        std::max(std::atan2(std::abs(down.x), -down.y), std::atan2(std::abs(thigh.x), std::abs(thigh.y)));
    leg.sprawl = is_erect(body) ? 0.0F : ramp(leg_shape.under, leg_shape.beside, splay);
}

void find_foot(const Skeleton& skeleton, const Chain& chain, Leg& leg) {
    leg.end = leg.sole;
    const auto is_foot = [&](Index joint) {
        const glm::vec3 up = skeleton.at(joint) - leg.sole;
        const bool flat = up.y < leg_shape.sprawled_ankle * leg.span &&
                          up.y + leg_shape.sole_depth * leg.span < glm::length(horizontal(up)) + leg.toe;
        return leg.sprawl > 0.5F ? flat : up.y < leg_shape.ankle * leg.span;
    };
    auto foot = std::find(leg.joints.begin() + 1, leg.joints.end(), chain.limb.end);
    if (foot == leg.joints.end() || ((chain.limb.toe == none || leg.sprawl > 0.5F) && !is_foot(*foot))) {
        foot = std::find_if(leg.joints.begin() + 1, leg.joints.end(), is_foot);
    }
    // All toes are the foot's, and not only the one down which the chain runs.
    foot = std::find_if(leg.joints.begin() + 1, foot,
                        [&](Index joint) { return is_foot(joint) && skeleton[joint].children.size() > 1; });
    if (foot != leg.joints.end()) {
        leg.foot = *foot;
        leg.end = skeleton.at(leg.foot);
        leg.joints.erase(foot, leg.joints.end());
        std::ranges::copy_if(skeleton[leg.joints.back()].children, std::back_inserter(leg.toes),
                             [&](Index joint) { return joint != leg.foot && is_foot(joint); });
    }
}

glm::vec3 leg_bone(const Skeleton& skeleton, const Leg& leg, std::size_t i) {
    return (i + 1 < leg.joints.size() ? skeleton.at(leg.joints[i + 1]) : leg.end) - skeleton.at(leg.joints[i]);
}

float crease_turn(const Crease& crease, float fold, float lifted) {
    return fold < 0 ? fold * crease.bend
                    : std::min(fold * glm::mix(crease.share, crease.lifted_share, lifted), 1.0F) *
                          std::max(leg_shape.tightest - crease.bend, 0.0F);
}

/// From the hip to the end, at a `fold` from -1 for straight, through 0 for the body's pose, to 1 and more for shut.
glm::vec3 folded(const Skeleton& skeleton, const Leg& leg, float fold, float lifted) {
    glm::vec3 end(0);
    for (std::size_t i = leg.joints.size(); i-- > 0;) {
        const Crease& crease = leg.creases[i];
        end = glm::angleAxis(crease_turn(crease, fold, lifted), crease.axis) * (end + leg_bone(skeleton, leg, i));
    }
    return end;
}

void find_creases(const Body& body, Leg& leg) {
    const Skeleton& skeleton = body.skeleton;
    const std::size_t count = leg.joints.size();
    float total = 1e-6F * body.size;
    for (std::size_t i = 0; i < count; ++i) {
        total += glm::length(leg_bone(skeleton, leg, i));
    }
    const bool sprawls = leg.sprawl > 0.5F;
    const glm::vec3 knee_axis =
        sprawls ? unit_or(glm::cross(upward, leg.sole - skeleton.at(leg.joints[0])), leftward) : leftward;
    leg.creases.resize(count);
    float along = 0;
    float sense = 1;
    for (std::size_t i = 1; i < count; ++i) {
        const glm::vec3 above = leg_bone(skeleton, leg, i - 1);
        const glm::vec3 below = leg_bone(skeleton, leg, i);
        along += glm::length(above) / total;
        if (!sprawls) { // The joints zigzag, from a knee in a hind leg and from an elbow in a foreleg.
            const bool elbow = leg.fore == 1 && (count > 2 || along < leg_shape.elbow);
            sense = i > 1 ? -sense : (elbow ? -1.0F : 1.0F);
        }
        const float bend = twist_angle(swing(above, below), knee_axis);
        const float own = std::abs(bend) > leg_shape.telling_bend ? std::copysign(1.0F, bend) : sense;
        sense = sprawls ? sense : own;
        const float share = 2 * std::min(along, 1 - along);
        leg.creases[i] = {own * knee_axis, own * bend, share, share};
        if (const float whole = angle_between(above, below); whole > leg_shape.sideways_bend) {
            leg.creases[i].axis = unit_or(glm::cross(above, below), leg.creases[i].axis);
            leg.creases[i].bend = whole;
        }
    }
    leg.reach = glm::length(folded(skeleton, leg, -leg_shape.straightest, 0));
    leg.stiff = std::ranges::max(leg.creases, {}, &Crease::share).share < leg_shape.stiff;
    leg.slide = std::max(leg.stiff ? leg_shape.slide * leg.span : 0.0F, (leg_shape.stub * body.height - leg.span) / 2);
}

/// What sets the legs of a beast on four apart. Each swings from the top of the back, wherever its first joint is.
void find_shoulder_and_knee(const Skeleton& skeleton, const Chain& chain, Leg& leg) {
    if (chain.anchor != none && !leg.stiff) {
        const float back = skeleton.at(chain.anchor).y + skeleton[chain.anchor].radius / 2;
        const float above = std::max(back - skeleton.at(leg.joints.front()).y, 0.0F);
        leg.glide = std::clamp(above / (above + leg.span), leg_shape.least_glide,
                               glm::mix(leg_shape.most_glide.x, leg_shape.most_glide.y, leg.fore)) *
                    (1 - leg.sprawl);
    }
    if (leg.fore == 0 && leg.sprawl < 0.5F && leg.creases.size() > 2 && leg.creases[1].axis.x > 0.5F) {
        // A straight stifle is one whose thigh bone runs through the whole rump, which must not be dragged far.
        Crease& stifle = leg.creases[1];
        stifle.share *= glm::mix(leg_shape.stiff_stifle, 1.0F, ramp(0, leg_shape.sideways_bend, stifle.bend));
        stifle.lifted_share = stifle.share;
    }
    Crease& knee = leg.creases.back();
    if (leg.fore == 1 && !leg.stiff) {
        const glm::vec2 lone = knee.axis.x > 0.5F ? leg_shape.knee_sling : leg_shape.elbow_sling;
        leg.sling = (1 - leg.sprawl) * (leg.creases.size() == 2 ? lone : leg_shape.sling);
    }
    if (leg.fore == 1 && leg.sprawl < 0.5F && leg.creases.size() > 2 && knee.axis.x > 0.5F && !leg.stiff) {
        for (Crease& crease : leg.creases) {
            crease.lifted_share *= leg_shape.lifted_elbow;
        }
        knee.share = leg_shape.front_knee.x;
        knee.lifted_share = leg_shape.front_knee.y;
    }
}

void count_rows(const Skeleton& skeleton, std::vector<Leg>& legs) {
    const auto station = [&](const Leg& leg) { return std::pair(leg.sole.z + skeleton.at(leg.joints[0]).z, &leg); };
    for (Leg& leg : legs) {
        int others = 0;
        for (const Leg& other : legs) {
            if (&other != &leg && other.side == leg.side) {
                ++others;
                leg.row += station(other) < station(leg) ? 1 : 0;
            }
        }
        leg.fore = others > 0 ? static_cast<float>(leg.row) / static_cast<float>(others) : 0.5F;
    }
}

/// Stands two twins side by side, and the lifted one's foot as the other's.
void square_up(const Skeleton& skeleton, Leg& leg, const Leg& twin) {
    const glm::vec3 mirror(-1, 1, 1);
    const glm::vec3 hip = skeleton.at(leg.joints[0]);
    const glm::vec3 other = skeleton.at(twin.joints[0]);
    leg.home = {hip.x + ((leg.sole - hip).x - (twin.sole - other).x) / 2, 0, 0};
    if (leg.foot != none && twin.foot != none && leg.end.y > twin.end.y + leg_shape.sole_depth * leg.span) {
        const auto toes = [&](Index foot) { return skeleton.between(foot, main_path(skeleton, foot).back()); };
        leg.level = glm::angleAxis(twist_angle(swing(toes(leg.foot), mirror * toes(twin.foot)), leftward), leftward);
    }
    leg.home.z = (leg.end.z + twin.end.z) / 2 - (leg.level * (leg.end - leg.sole)).z;
}

/// Draws in the foot of a sprawled leg that was modelled lying flat.
void raise_knee(const Skeleton& skeleton, Leg& leg) {
    const glm::vec3 hip = horizontal(skeleton.at(leg.joints[0]));
    const float share = std::clamp(leg_shape.arch * leg.reach / leg.span, leg_shape.drawn_in, 1.0F);
    leg.home = glm::mix(hip, leg.home, leg.stiff ? 1.0F : glm::mix(1.0F, share, leg.sprawl));
}

} // namespace

std::vector<const Chain*> bearers(const Body& body) {
    std::vector<const Chain*> legs;
    std::vector<const Chain*> others;
    bool touches = body.all(ChainKind::wing).empty();
    for (const Chain& chain : body.chains) {
        const ChainKind kind = chain.kind;
        const bool limb = kind == ChainKind::leg || kind == ChainKind::arm || kind == ChainKind::fin ||
                          (kind == ChainKind::loose && chain.label.empty());
        if (!limb || chain.joints.empty() || within(body.skeleton, body.pelvis(), chain.joints.front())) {
            continue;
        }
        const float gap = gap_below(body, chain);
        if (kind == ChainKind::leg) {
            touches = touches || gap < leg_shape.touching;
            if (can_stand(body, chain) || (chain.twin != none && can_stand(body, body.chains[chain.twin]))) {
                legs.push_back(&chain);
            }
        } else if (gap < leg_shape.lifted_other && chain.side != BodySide::middle &&
                   std::ranges::count(body.trunk().joints, chain.anchor) > 0) {
            others.push_back(&chain);
        }
    }
    // A fish rests on two fins and an ape's hands reach the floor, and neither walks on them.
    if (others.size() >= 4 || (!legs.empty() && !body.upright)) {
        legs.insert(legs.end(), others.begin(), others.end());
    }
    return legs.size() > 1 && (touches || others.size() >= 4) ? legs : std::vector<const Chain*>();
}

bool is_erect(const Body& body) {
    const std::size_t legs = bearers(body).size();
    return body.upright && (legs == 0 ? 2 * body.height > body.size : legs == 2);
}

std::vector<Leg> find_legs(const Body& body, const std::vector<Hull>& flesh) {
    const std::vector<const Chain*> chains = bearers(body);
    std::vector<Leg> legs;
    for (const Chain* chain : chains) {
        Leg& leg = legs.emplace_back(Leg{.joints = leg_joints(*chain)});
        find_sole(body, flesh, leg);
        find_foot(body.skeleton, *chain, leg);
        leg.side = chain->side == BodySide::middle ? leg.side : (chain->side == BodySide::left ? 1.0F : -1.0F);
    }
    count_rows(body.skeleton, legs);
    for (Leg& leg : legs) {
        find_creases(body, leg);
        if (legs.size() == 4) {
            find_shoulder_and_knee(body.skeleton, *chains[&leg - legs.data()], leg);
        }
        for (const Leg& twin : legs) {
            if (twin.side != leg.side && twin.row == leg.row && twin.fore == leg.fore) {
                square_up(body.skeleton, leg, twin);
            }
        }
        if (legs.size() > 4) {
            raise_knee(body.skeleton, leg);
        }
    }
    return legs;
}

void reach(const Body& body, const Leg& leg, const glm::vec3& goal, LegUse use, Frame& frame) {
    const Skeleton& skeleton = body.skeleton;
    const Index hip = leg.joints.front();
    const glm::quat carried = frame[hip].turn;
    const glm::vec3 line = glm::inverse(carried) * (goal - frame[hip].position);
    const float farthest = leg_shape.farthest_glide * leg.span;
    glm::vec3 glided = std::clamp(use.glide * (line - leg.end + skeleton.at(hip)).z, -farthest, farthest) * forward;
    const float crouch = std::max(glm::distance(leg.end, skeleton.at(hip)) - glm::length(line - glided), 0.0F);
    const float deepest = leg_shape.deepest_sling * leg.span;
    glided.y = deepest * std::tanh(glm::mix(leg.sling.x, leg.sling.y, use.lifted) * crouch / deepest);
    const glm::vec3 wanted = line - glided;
    // A leg that reaches ahead straightens its knee, as it will have it under load.
    use.lifted *=
        1 - ramp(leg_shape.reaching.x, leg_shape.reaching.y, (line - leg.end + skeleton.at(hip)).z / leg.span);
    // A leg of many joints curls up past its shortest, so the search comes from the straight side.
    constexpr int strides = 11;
    constexpr int halvings = 14;
    const auto excess = [&](float fold) {
        return glm::length(folded(skeleton, leg, fold, use.lifted)) - glm::length(wanted);
    };
    float fold = -leg_shape.straightest;
    float step = (leg_shape.fullest - fold) / strides;
    for (int i = 0; i < strides + halvings; ++i) {
        const float next = std::min(fold + step, leg_shape.fullest);
        if (excess(next) > 0) {
            fold = next;
        } else {
            step /= 2;
        }
    }
    const glm::vec3 end = folded(skeleton, leg, fold, use.lifted);
    // A sprawled leg swings about the vertical first, which keeps its knees up.
    const float clear = ramp(0, leg.span / 2, std::min(glm::length(horizontal(end)), glm::length(horizontal(wanted))));
    const float around = twist_angle(swing(horizontal(end), horizontal(wanted)), upward);
    const glm::quat yaw = glm::angleAxis(leg.sprawl * clear * std::sin(around), upward);
    const glm::quat aim =
        glm::slerp(unturned, swing(yaw * end, wanted) * yaw, leg.stiff ? leg_shape.stiff_swing : 1.0F);
    turn_branch(body, hip, carried * aim * glm::inverse(carried), frame);
    for (std::size_t i = 1; i < leg.joints.size(); ++i) {
        const glm::vec3 axis = frame[leg.joints[i]].turn * leg.creases[i].axis;
        turn_branch(body, leg.joints[i], glm::angleAxis(crease_turn(leg.creases[i], fold, use.lifted), axis), frame);
    }
    const glm::vec3 missing = wanted - aim * end;
    const glm::vec3 slid = carried * (glided + unit(missing) * std::min(glm::length(missing), leg.slide));
    for (const Index joint : branch(skeleton, hip)) {
        frame[joint].position += slid;
    }
}

} // namespace sinew::motions::creature
