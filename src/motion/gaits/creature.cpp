#include "creature.h"

#include <optional>

namespace sinew::motions::creature {
namespace {

constexpr struct {
    float wing_reach = 0.2F;          // Of the body's size, sideways: a limb that reaches less lifts nothing.
    float upright_wing_reach = 0.62F; // The same for an upright body's arm. A person's reaches 0.4, an ape's 0.55.
    float spread = 25 * degree;       // In flight, a wing points at most this far from straight out.
    float unfolding = 55 * degree;    // And is turned by at most this to get there: its skin may be one with the flank.
    float hang = 35 * degree;         // An upright body's arm is lowered to this from the vertical.
    float long_body = 1.6F;           // Its length over its height. A shorter body without legs hops.
    float coil = 100 * degree;        // A sharper turn between two bones is no coil, but a tail curled over or under.
    float short_legs = 0.18F;         // Of the height: the least stature, or a penguin would hardly move.
    float legless = 0.22F;            // Of the size: the stature of a body without legs.
    float gravity = 9.81F;            // Metres a second squared.
    float shortest = 0.04F;           // Metres. A smaller pendulum is too quick for 30 frames a second,
    float longest = 3.0F;             // and a larger one looks like slow motion.
    float largest = 60.0F;            // Metres. A larger body is not in metres,
    float usual = 2.5F;               // and is timed as one of this size.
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

/// How far the flesh below `joint` spreads along a unit `axis`.
float breadth(const Creature& creature, Index joint, const glm::vec3& axis) {
    Bounds box;
    for (const Index below : branch(creature.body.skeleton, joint)) {
        for (const HullPoint& point : creature.flesh[below]) {
            box.add(glm::vec3(glm::dot(point.position, axis)));
        }
    }
    return box.size().x;
}

/// Turns `from` towards `to` until it is `within` that of it, but by at most `most`.
glm::quat turn_towards(const glm::vec3& from, const glm::vec3& to, float within, float most) {
    const float angle = std::clamp(angle_between(from, to) - within, 0.0F, most);
    return glm::angleAxis(angle, unit_or(glm::cross(from, to), forward));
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
    part.line = points.back() - points.front();
    part.side = chain.side == BodySide::right ? -1.0F : 1.0F;
    const glm::vec3 out = part.side * leftward;
    if (role == ChainUse::arm && creature.erect) {
        part.ready = turn_towards({part.line.x, part.line.y, 0}, -upward, build.hang,
                                  pi / 2 * ramp(0, total / 2, std::abs(part.line.x)));
    } else if (role == ChainUse::wing || role == ChainUse::fin) {
        const Index root = part.joints.front();
        const glm::vec3 span = unit_or(part.line, out);
        if (creature.erect && breadth(creature, root, unit(across(upward, span))) >
                                  breadth(creature, root, unit(across(forward, span)))) {
            part.chord = upward;
        }
        part.ready = turn_towards(span, out, build.spread, build.unfolding);
        part.open = total > 0 ? ramp(0.6F, 0.9F, std::abs(part.line.x) / total) : 0.0F;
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
    default: return std::nullopt;
    }
}

void find_flesh(const Scene& scene, Creature& creature) {
    const Body& body = creature.body;
    creature.flesh = joint_hulls(scene, body);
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

} // namespace

bool Creature::floats() const {
    return legs.empty() && !erect && !body.all(ChainKind::fin).empty();
}

bool Creature::hovers() const {
    return legs.empty() && has(ChainUse::wing) && !floats();
}

bool Creature::has(ChainUse role) const {
    return std::ranges::count(appendages, role, &Appendage::role) > 0;
}

float Creature::reach_of(ChainUse role) const {
    float farthest = 0;
    for (const Appendage& part : appendages) {
        farthest = std::max(farthest, part.role == role ? glm::length(part.line) : 0.0F);
    }
    return farthest;
}

float Creature::beat(float pendulum) const {
    const float metres = body.size > build.largest ? pendulum * build.usual / body.size : pendulum;
    return std::sqrt(std::clamp(metres, build.shortest, build.longest) / build.gravity);
}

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

bool slithers(const Body& body) {
    const Joints line = nose_to_tail(body);
    float total = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
        total += glm::length(horizontal(body.skeleton.between(line[i - 1], line[i])));
    }
    return bearers(body).empty() && line.size() > 3 && total > build.long_body * body.height;
}

Creature make_creature(const Scene& scene, const Body& body) {
    Creature creature{.body = body, .erect = is_erect(body)};
    find_flesh(scene, creature);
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
    }
    creature.stature =
        legs.empty() ? build.legless * body.size : std::max(creature.stature, build.short_legs * body.height);
    return creature;
}

} // namespace sinew::motions::creature
