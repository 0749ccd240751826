#include "creature.h"

#include <optional>

namespace sinew::motions::creature {
namespace {

constexpr struct {
    float wing_reach = 0.2F;          // Of the body's size, sideways: a limb that reaches less lifts nothing.
    float upright_wing_reach = 0.62F; // The same for an upright body's arm. A person's reaches 0.4, an ape's 0.55.
    float spread = 25 * degree;       // In flight, a wing points at most this far from straight out.
    float unfolding = 55 * degree;    // And is turned by at most this to get there: its skin may be one with the flank.
    glm::vec2 free_wing{1.4F, 1.9F};  // Of the trunk's radius: a wing that stands further off has its own skin,
    glm::vec2 furled{0.45F, 0.65F};   // and is unrolled bone by bone if it reaches out by less of its length.
    float upright_stroke = 26 * degree; // How far an upright body's stroke leans from the vertical, back at its top.
    float on_edge = 65 * degree;        // Between a wing that lies level and one that stands on its edge.
    float hang = 35 * degree;           // An upright body's arm is lowered to this from the vertical.
    float long_body = 1.6F;             // Its length over its height. A shorter body without legs hops.
    float coil = 100 * degree;          // A sharper turn between two bones is no coil, but a tail curled over or under.
    float short_legs = 0.18F;           // Of the height: the least stature, or a penguin would hardly move.
    float legless = 0.22F;              // Of the size: the stature of a body without legs.
    float least_altitude = 0.2F;        // Of the size.
    float wing_room = 1.1F;             // Of a wing's length: how high its root flies.
    glm::vec2 shut_wing{
        0.8F, 0.66F}; // Of the body behind its root: the longest that a shut wing is on two legs, and on more,
    float most_shrinkage = 0.5F;                     // as far as it can lose this share of its size,
    float most_overlap = 0.45F;                      // and hide this share of the length that is left.
    float limp_tail = 62 * degree;                   // How far below the level a thin tail hangs,
    float firm_tail = 12 * degree;                   // and a thick one.
    glm::vec2 tail_girth{0.3F, 0.9F};                // Of the trunk's: the radii of those two.
    glm::vec2 held_tail = glm::vec2(8, 20) * degree; // A tail that rises or hangs by more was modelled so on purpose.
    float fish_neck = 0.35F;                         // The share of a turn of the head that a fish makes,
    float legless_tail = 0.2F;                       // and of the tail, where that is half of a snake or a fish.
    float lips = 0.7F;      // Of a jaw's length: flesh this far from its hinge shows how wide it gapes.
    float shortest = 0.04F; // Metres. A smaller pendulum is too quick for 30 frames a second,
    float longest = 3.0F;   // and a larger one looks like slow motion.
    float largest = 60.0F;  // Metres. A larger body is not in metres,
    float usual = 2.5F;     // and is timed as one of this size.
} build;

glm::vec3 tip_of(const Skeleton& skeleton, const Chain& chain) {
    return skeleton.at(chain.tip != none ? chain.tip : chain.joints.back());
}

/// The middles of the bones between `points`, as shares of their length, which is returned too.
std::pair<std::vector<float>, float> stations_along(const std::vector<glm::vec3>& points) {
    std::vector<float> stations;
    float total = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const float bone = glm::distance(points[i - 1], points[i]);
        stations.push_back(total + bone / 2);
        total += bone;
    }
    for (float& station : stations) {
        station = total > 0 ? station / total : 0.5F;
    }
    return {stations, total};
}

/// Turns `from` towards `to` until it is `within` that of it, but by at most `most`.
glm::quat turn_towards(const glm::vec3& from, const glm::vec3& to, float within, float most) {
    const float angle = std::clamp(angle_between(from, to) - within, 0.0F, most);
    return glm::angleAxis(angle, unit_or(glm::cross(from, to), forward));
}

/// Whether a blade, with each bone laid straight out, is taller than it is deep.
bool stands_on_edge(const Creature& creature, const Appendage& blade) {
    const Skeleton& skeleton = creature.body.skeleton;
    float taller = 0;
    for (const Index joint : branch(skeleton, blade.joints.front())) {
        std::size_t bone = blade.joints.size() - 1;
        while (bone > 0 && !within(skeleton, joint, blade.joints[bone])) {
            --bone;
        }
        const glm::quat straight = swing(blade.bones[bone], blade.side * leftward);
        for (const HullPoint& point : creature.flesh[joint]) {
            const glm::vec3 off = straight * (point.position - skeleton.at(blade.joints[bone]));
            taller += off.y * off.y - off.z * off.z;
        }
    }
    return taller > 0;
}

/// Finds how a wing or a fin lies, and what spreads it.
void measure_blade(const Creature& creature, Appendage& blade) {
    const Body& body = creature.body;
    const glm::vec3 out = blade.side * leftward;
    const float length = std::max(blade.length, 1e-6F * body.size);
    const bool on_edge = stands_on_edge(creature, blade);
    float off = 0;
    for (const Index joint : blade.joints) {
        off = std::max(off, std::abs(body.skeleton.between(body.chest(), joint).x));
    }
    const float furled =
        ramp(build.free_wing.x, build.free_wing.y, off / std::max(thickness(body, body.trunk()), 1e-3F * body.size)) *
        (1 - ramp(build.furled.x, build.furled.y, std::abs(blade.line.x) / length));
    // On a level body, a wing that is caught at the top or the bottom of a beat is open too.
    blade.open = ramp(0.6F, 0.8F, std::hypot(blade.line.x, creature.erect ? 0.0F : blade.line.y) / length);
    if (creature.erect) {
        blade.chord = on_edge ? upward : forward;
        blade.keel = on_edge ? 0.0F : build.on_edge;
        blade.stroke = glm::angleAxis(-build.upright_stroke, leftward) * forward;
    }
    const float levelled = on_edge && !creature.erect ? std::max(blade.open, furled) * build.on_edge : 0.0F;
    const glm::quat whole = turn_towards(unit_or(blade.line, out), out, build.spread, build.unfolding);
    for (std::size_t i = 0; i < blade.bones.size(); ++i) {
        blade.ready[i] = glm::angleAxis(levelled * std::sqrt(blade.stations[i]), leftward) *
                         glm::slerp(whole, turn_towards(blade.bones[i], out, build.spread / 2, pi), furled);
    }
}

Appendage make_appendage(const Creature& creature, const Chain& chain, ChainUse role) {
    const Skeleton& skeleton = creature.body.skeleton;
    Appendage part{.role = role, .joints = chain.joints};
    if (part.joints.size() > 1 && part.joints.front() == chain.limb.girdle) {
        part.joints.erase(part.joints.begin());
    }
    std::vector<glm::vec3> points;
    for (const Index joint : part.joints) {
        points.push_back(skeleton.at(joint));
    }
    points.push_back(tip_of(skeleton, chain));
    const auto [stations, total] = stations_along(points);
    part.stations = stations;
    part.length = total;
    for (std::size_t i = 1; i < points.size(); ++i) {
        part.bones.push_back(points[i] - points[i - 1]);
    }
    part.line = points.back() - points.front();
    part.side = chain.side == BodySide::right ? -1.0F : 1.0F;
    part.ready.assign(part.bones.size(), unturned);
    if (role == ChainUse::arm && creature.erect) {
        std::ranges::fill(part.ready, turn_towards({part.line.x, part.line.y, 0}, -upward, build.hang,
                                                   pi / 2 * ramp(0, total / 2, std::abs(part.line.x))));
    } else if (role == ChainUse::wing || role == ChainUse::fin) {
        measure_blade(creature, part);
    }
    return part;
}

std::optional<ChainUse> role_of(const Body& body, const Chain& chain) {
    const Index holder = chain.anchor == none ? none : body.chain_of[chain.anchor];
    const bool continues = holder != none && body.chains[holder].kind == chain.kind;
    switch (chain.kind) {
    case ChainKind::neck: return ChainUse::neck;
    case ChainKind::head: return ChainUse::head;
    case ChainKind::jaw: return ChainUse::jaw;
    case ChainKind::tail: return ChainUse::tail;
    case ChainKind::fin:
        return chain.side == BodySide::middle || continues ? std::nullopt : std::optional(ChainUse::fin);
    case ChainKind::arm:
    case ChainKind::leg: return ChainUse::arm;
    case ChainKind::ear: return ChainUse::ear;
    case ChainKind::loose: return ChainUse::loose;
    default: return std::nullopt;
    }
}

void find_flesh(Creature& creature) {
    const Body& body = creature.body;
    const std::vector<const Chain*> legs = bearers(body);
    const std::vector<const Chain*> beating = wings(body);
    std::vector<Index> owner = body.chain_of;
    Bounds box;
    for (const Index joint : body.skeleton.order) {
        const Joint& bone = body.skeleton[joint];
        Hull& hull = creature.flesh[joint];
        if (!body.skeleton.has_flesh && bone.use != JointUse::helper && within(body.skeleton, joint, body.root)) {
            hull = {{bone.position, {joint, 0, 0, 0}, {1, 0, 0, 0}}};
        }
        if (owner[joint] == none && bone.parent != none) {
            owner[joint] = owner[bone.parent];
        }
        const Chain* chain = &body.chains[std::max(owner[joint], 0)];
        const bool works = std::ranges::count(legs, chain) + std::ranges::count(beating, chain) > 0;
        if (((chain->kind == ChainKind::loose || chain->kind == ChainKind::ear) && !works) ||
            !within(body.skeleton, joint, body.root)) {
            hull.clear();
        }
        for (const HullPoint& point : hull) {
            box.add(point.position);
            if (chain == &body.trunk()) {
                creature.belly.push_back(point);
            }
        }
    }
    if (creature.belly.empty()) {
        creature.belly.push_back({body.skeleton.at(body.pelvis()), {body.pelvis(), 0, 0, 0}, {1, 0, 0, 0}});
    }
    creature.extent = box.size();
    creature.clearance = lowest_point(body, creature.belly, rest_frame(body));
}

/// The joints from the nose to the tip of the tail.
Joints nose_to_tail(const Body& body) {
    Joints line;
    const auto add = [&](const Chain& chain, bool backwards) {
        Joints joints = chain.joints;
        if (chain.tip != none && body.skeleton[chain.tip].use == JointUse::end) {
            joints.push_back(chain.tip);
        }
        if (backwards) {
            std::ranges::reverse(joints);
        }
        line.insert(line.end(), joints.begin(), joints.end());
    };
    for (const ChainKind kind : {ChainKind::head, ChainKind::neck, ChainKind::trunk, ChainKind::tail}) {
        const std::vector<const Chain*> chains = body.all(kind);
        if (!chains.empty()) {
            add(*std::ranges::max(chains, {}, [&](const Chain* chain) { return length(body, *chain); }),
                kind != ChainKind::tail);
        }
    }
    return line;
}

void find_spine(Creature& creature) {
    const Skeleton& skeleton = creature.body.skeleton;
    const Joints line = nose_to_tail(creature.body);
    std::vector<glm::vec3> points;
    for (const Index joint : line) {
        points.push_back(skeleton.at(joint));
    }
    const auto [stations, total] = stations_along(points);
    creature.length = total;
    float heading = 0;
    for (std::size_t i = 0; i < stations.size() && total > 0; ++i) {
        const glm::vec3 bone = points[i] - points[i + 1];
        const float turn = std::remainder(std::atan2(bone.x, bone.z) - heading, 2 * pi);
        if (glm::length(horizontal(bone)) > std::abs(bone.y) && std::abs(turn) < build.coil) {
            heading += turn;
        }
        // A bone turns with the joint that it hangs from, at whichever end that is. The root has two.
        const Index joint = within(skeleton, line[i + 1], line[i]) ? line[i] : line[i + 1];
        const Vertebra vertebra{joint, stations[i], glm::length(bone) / total, glm::angleAxis(-heading, upward)};
        if (creature.spine.empty() || creature.spine.back().joint != joint) {
            creature.spine.push_back(vertebra);
        } else if (Vertebra& last = creature.spine.back(); vertebra.share > 0) {
            last.station += vertebra.share / 2;
            last.share += vertebra.share;
        }
    }
}

/// Only a beast on four legs lets its tail hang. On two it is a fan, or a counterweight that is held level, and on
/// more an abdomen.
float tail_sag(const Creature& creature, const Appendage& tail) {
    if (creature.legs.size() == 2 && !creature.erect && creature.is(Trait::wings) == 0) {
        return creature.is(Trait::long_tail) * std::max(tail.elevation(), 0.0F);
    }
    if (creature.legs.size() != 4 || tail.length <= 0) {
        return 0;
    }
    const Skeleton& skeleton = creature.body.skeleton;
    const float girth = skeleton[tail.joints[std::min<std::size_t>(1, tail.joints.size() - 1)]].radius /
                        std::max(thickness(creature.body, creature.body.trunk()), 1e-3F * creature.body.size);
    const float by_weight =
        glm::mix(build.limp_tail, build.firm_tail, ramp(build.tail_girth.x, build.tail_girth.y, girth));
    const float to_floor = std::asin(std::clamp(skeleton.at(tail.joints.front()).y / tail.length, 0.0F, 1.0F));
    const glm::vec3 start = tail.bones.front() + tail.bones[std::min<std::size_t>(1, tail.bones.size() - 1)];
    const float droop = std::max(std::abs(tail.elevation()), std::atan2(-start.y, glm::length(horizontal(start))));
    return std::max(std::min(by_weight, to_floor) + tail.elevation(), 0.0F) *
           (1 - ramp(build.held_tail.x, build.held_tail.y, droop));
}

/// The angle at the hinge between the lowest flesh of the upper lip and the highest of the lower.
float jaw_gape(const Creature& creature, const Appendage& jaw) {
    const Skeleton& skeleton = creature.body.skeleton;
    const Index hinge = jaw.joints.front();
    const auto angles = [&](Index joint) {
        std::vector<float> found;
        for (const HullPoint& point : creature.flesh[joint]) {
            const glm::vec3 arm = point.position - skeleton.at(hinge);
            if (arm.z > 0 && std::hypot(arm.y, arm.z) > build.lips * jaw.length) {
                found.push_back(std::atan2(arm.y, arm.z));
            }
        }
        return found;
    };
    const std::vector<float> upper = angles(skeleton[hinge].parent);
    const std::vector<float> lower = angles(hinge);
    return upper.empty() || lower.empty() ? 0.0F : std::max(std::ranges::min(upper) - std::ranges::max(lower), 0.0F);
}

/// A shut wing ends before the tail does, and above the floor.
void fit_shut_wing(const Creature& creature, Appendage& wing) {
    const glm::vec3 root = creature.body.skeleton.at(wing.joints.front());
    float room = root.y;
    if (!creature.erect) {
        room = build.shut_wing[creature.legs.size() > 2 ? 1 : 0] *
               (root.z - bounds(creature.body.skeleton, creature.body.root).min.z);
    }
    if (wing.length > 0 && !creature.legs.empty()) {
        wing.shrinkage = std::clamp(1 - room / wing.length, 0.0F, build.most_shrinkage);
        wing.overlap = std::clamp(1 - room / (wing.length * (1 - wing.shrinkage)), 0.0F, build.most_overlap);
    }
}

void measure_appendages(Creature& creature) {
    creature.altitude = build.least_altitude * creature.body.size;
    for (Appendage& part : creature.appendages) {
        if (part.role == ChainUse::tail) {
            part.sag = tail_sag(creature, part);
            part.agility = creature.is(Trait::snake) + creature.is(Trait::floats) > 0 ? build.legless_tail : 1.0F;
        } else if (part.role == ChainUse::neck || part.role == ChainUse::head) {
            part.agility = creature.is(Trait::floats) > 0 ? build.fish_neck : 1.0F;
        } else if (part.role == ChainUse::jaw) {
            part.gape = jaw_gape(creature, part);
        } else if (part.role == ChainUse::wing) {
            fit_shut_wing(creature, part);
            const float height = creature.body.skeleton.at(part.joints.front()).y;
            creature.altitude = std::max(creature.altitude, build.wing_room * part.length - height);
        }
    }
}

} // namespace

std::vector<const Chain*> wings(const Body& body) {
    const std::vector<const Chain*> legs = bearers(body);
    const auto gather = [&](const auto& suits) {
        std::vector<const Chain*> found;
        for (const Chain& chain : body.chains) {
            // What hangs from a wing is one of its spars.
            const auto holds = [&](const Chain* wing) { return within(body.skeleton, chain.anchor, wing->joints[0]); };
            if (chain.side != BodySide::middle && !chain.joints.empty() && suits(chain) &&
                std::ranges::count(legs, &chain) == 0 && std::ranges::none_of(found, holds)) {
                found.push_back(&chain);
            }
        }
        return found;
    };
    std::vector<const Chain*> found = gather([](const Chain& chain) { return chain.kind == ChainKind::wing; });
    if (found.empty()) {
        found = gather([&](const Chain& chain) {
            const glm::vec3 line = tip_of(body.skeleton, chain) - body.skeleton.at(chain.joints[0]);
            const bool person = body.upright && legs.size() == 2;
            return chain.kind != ChainKind::finger && (!person || body.all(ChainKind::finger).empty()) &&
                   (!person || chain.kind != ChainKind::leg) &&
                   (chain.kind != ChainKind::leg || std::abs(line.x) > -2 * line.y) &&
                   std::abs(line.x) > (person ? build.upright_wing_reach * body.height : build.wing_reach * body.size);
        });
    }
    return found;
}

float Creature::meets(const Condition& condition) const {
    float share = 1;
    for (const TraitTest& test : condition) {
        share *= test.wanted ? is(test.trait) : 1 - is(test.trait);
    }
    return share;
}

const Appendage* Creature::longest(ChainUse role) const {
    const Appendage* found = nullptr;
    for (const Appendage& part : appendages) {
        found = part.role == role && (found == nullptr || part.length > found->length) ? &part : found;
    }
    return found;
}

float Creature::measured(Measure measure) const {
    if (measure == Measure::length) {
        return std::max(length, body.size / 2);
    }
    const Appendage* wing = longest(ChainUse::wing);
    return measure == Measure::wings && wing != nullptr && wing->length > 0 ? wing->length : stature;
}

float Creature::slowness(float pendulum) const {
    const float metres = body.size > build.largest ? pendulum * build.usual / body.size : pendulum;
    return std::sqrt(std::clamp(metres, build.shortest, build.longest));
}

bool slithers(const Body& body) {
    const Joints line = nose_to_tail(body);
    float total = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
        total += glm::length(horizontal(body.skeleton.between(line[i - 1], line[i])));
    }
    return bearers(body).empty() && line.size() > 3 && total > build.long_body * body.height;
}

Creature make_creature(const Scene& scene, const Body& modelled) {
    Creature creature{.body = modelled, .flesh = joint_hulls(scene, modelled)};
    stand_up(creature.body, creature.flesh);
    const Body& body = creature.body;
    creature.erect = is_erect(body);
    find_flesh(creature);
    creature.legs = find_legs(body, creature.flesh);
    const std::vector<const Chain*> legs = bearers(body);
    const std::vector<const Chain*> beating = wings(body);
    for (const Chain& chain : body.chains) {
        const std::optional<ChainUse> role =
            std::ranges::count(beating, &chain) > 0 ? ChainUse::wing : role_of(body, chain);
        if (role && !chain.joints.empty() && std::ranges::count(legs, &chain) == 0 &&
            !within(body.skeleton, body.pelvis(), chain.joints.front())) {
            creature.appendages.push_back(make_appendage(creature, chain, *role));
        }
    }
    find_spine(creature);
    for (const Leg& leg : creature.legs) {
        creature.stature += leg.span * (1 - leg.sprawl / 3) / static_cast<float>(legs.size());
        for (const Leg& other : creature.legs) {
            const float gap = body.skeleton.between(other.joints.front(), leg.joints.front()).z;
            creature.wheelbase = std::max(creature.wheelbase, leg.fore > other.fore ? gap : 0.0F);
        }
    }
    creature.stature =
        legs.empty() ? build.legless * body.size : std::max(creature.stature, build.short_legs * body.height);
    find_traits(creature);
    measure_appendages(creature);
    return creature;
}

} // namespace sinew::motions::creature
