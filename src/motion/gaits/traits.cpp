// What a creature is like, as the conditions of a key-pose file ask it.
#include "creature.h"

namespace sinew::motions::creature {
namespace {

/// Each pair is where a trait starts, and where it is whole. Lengths are in statures.
constexpr struct {
    glm::vec2 leggy{0.5F,
                    1.3F}; // Legs over the gap from hind to fore feet. training/measure_gaits.py uses the same two.
    glm::vec2 sprawled{0.4F, 0.8F};   // The legs' mean sprawl.
    glm::vec2 hoofed{0.064F, 0.078F}; // The radius of the lower legs, below which they end in hooves,
    glm::vec2 heavy{0.08F, 0.1F};     // and above which they are pillars,
    glm::vec2 pillar{0.6F, 0.75F};    // if they are this long beside the trunk, as a piglet's are not.
    float brush = 0.45F;              // Of the trunk's radius. No hoofed animal has a thicker tail that is long too.
    float long_tail = 0.7F;
    glm::vec2 stout{0.29F, 0.37F};    // The radius of the trunk.
    glm::vec2 long_neck{0.45F, 0.6F}; // From the chest to the head.
    glm::vec2 long_body{3.5F, 9};     // From the nose to the tail's tip.
    glm::vec2 long_wings{0.9F, 1.4F}; // One wing over that length.
    glm::vec2 slender{4, 12};         // The length over the trunk's thickness.
    glm::vec2 strider{0.14F, 0.3F};   // The hips' share of the height. Lower ones waddle,
    glm::vec2 round{0.6F, 0.9F};      // and so do legs under a trunk whose radius is this share of them.
    glm::vec2 raised_neck = glm::vec2(15, 50) * degree;
    float spring = 1.6F;   // Hind legs that unfold to this many spans bound, as a frog's do.
    float weapon = 0.6F;   // A shorter arm strikes no blow.
    float flat = 1.25F;    // Width over height.
    float flukes = 1.3F;   // Likewise, of the tail's end,
    float tail_end = 0.8F; // which starts at this station.
    float coiled = 0.8F;   // Of its length: a snake in a shorter box lies in coils.
} traits;

float within_range(const glm::vec2& range, float value) {
    return ramp(range.x, range.y, value);
}

bool has_flukes(const Creature& creature) {
    Bounds blade;
    for (const Vertebra& vertebra : creature.spine) {
        if (vertebra.station > traits.tail_end || &vertebra == &creature.spine.back()) {
            for (const Index joint : branch(creature.body.skeleton, vertebra.joint)) {
                for (const HullPoint& point : creature.flesh[joint]) {
                    blade.add(point.position);
                }
            }
        }
    }
    return blade.size().x > traits.flukes * (creature.erect ? blade.size().z : blade.size().y);
}

/// A tail whose last bone points forward: over the back like a scorpion's, or under the belly like a wasp's.
bool curls_forward(const Appendage* tail) {
    return tail != nullptr && tail->bones.back().z > std::abs(tail->bones.back().y) / 2;
}

void set(Creature& creature, Trait trait, float value) {
    creature.traits[static_cast<std::size_t>(trait)] = std::isfinite(value) ? value : 0.0F;
}

void set_if(Creature& creature, Trait trait, bool holds) {
    set(creature, trait, holds ? 1.0F : 0.0F);
}

void find_leg_traits(Creature& creature) {
    const std::vector<Leg>& legs = creature.legs;
    const int rows = legs.size() < 4 ? 1 : std::max(std::ranges::max(legs, {}, &Leg::row).row + 1, 2);
    set(creature, Trait::legs, 1);
    set_if(creature, Trait::two_legs, rows == 1);
    set_if(creature, Trait::four_legs, rows == 2);
    set_if(creature, Trait::six_legs, rows == 3);
    set_if(creature, Trait::eight_legs, rows == 4);
    set_if(creature, Trait::many_legs, rows > 2);
    float sprawl = 0;
    float girth = 0;
    Bounds feet;
    bool springs = rows == 2;
    for (const Leg& leg : legs) {
        sprawl += leg.sprawl / static_cast<float>(legs.size());
        girth += creature.body.skeleton[leg.joints.back()].radius / static_cast<float>(legs.size());
        feet.add(leg.home);
        springs = springs && (leg.row > 0 || leg.reach > traits.spring * leg.span);
    }
    const float leggy = rows == 2 ? creature.stature / feet.size().z : traits.leggy.y;
    set(creature, Trait::leggy, std::clamp((leggy - traits.leggy.x) / (traits.leggy.y - traits.leggy.x), 0.0F, 1.0F));
    set(creature, Trait::sprawled, within_range(traits.sprawled, sprawl));
    const Appendage* tail = creature.longest(ChainUse::tail);
    const bool long_tail = tail != nullptr && tail->length > traits.long_tail * creature.stature;
    const float trunk = thickness(creature.body, creature.body.trunk());
    const bool brush =
        long_tail && creature.body.skeleton[tail->joints[tail->joints.size() / 2]].radius > traits.brush * trunk;
    const bool beast = rows == 2 && creature.longest(ChainUse::wing) == nullptr;
    set_if(creature, Trait::long_tail, long_tail);
    set(creature, Trait::hoofed, beast && !brush ? 1 - within_range(traits.hoofed, girth / creature.stature) : 0.0F);
    set(creature, Trait::stout, within_range(traits.stout, trunk / creature.stature));
    set(creature, Trait::heavy,
        beast ? within_range(traits.heavy, girth / creature.stature) * within_range(traits.pillar, leggy) *
                    creature.is(Trait::stout)
              : 0.0F);
    set(creature, Trait::waddles, waddle(creature.body));
    set_if(creature, Trait::springy, springs);
}

} // namespace

float waddle(const Body& body) {
    const std::vector<const Chain*> legs = bearers(body);
    if (legs.size() != 2) {
        return 0;
    }
    const Index hip = legs[0]->limb.upper != none ? legs[0]->limb.upper : legs[0]->joints.front();
    const float height = std::max(body.skeleton.at(hip).y, 1e-3F * body.size);
    return std::max(1 - within_range(traits.strider, height / body.height),
                    body.upright ? within_range(traits.round, thickness(body, body.trunk()) / height) : 0.0F);
}

void find_traits(Creature& creature) {
    const Body& body = creature.body;
    const bool legless = creature.legs.empty();
    if (!legless) {
        find_leg_traits(creature);
    }
    const bool wings = creature.longest(ChainUse::wing) != nullptr;
    const bool fins = !body.all(ChainKind::fin).empty();
    const bool tail = !body.all(ChainKind::tail).empty();
    const bool floats = legless && !creature.erect && fins;
    const bool insect = body.all(ChainKind::leg).size() + body.all(ChainKind::arm).size() >= 6;
    const bool snake = slithers(body) && !floats && !wings;
    const Appendage* arm = creature.longest(ChainUse::arm);
    const Appendage* head = creature.longest(ChainUse::head);
    set_if(creature, Trait::wings, wings);
    set_if(creature, Trait::fins, fins);
    set_if(creature, Trait::tail, tail);
    set_if(creature, Trait::jaw, creature.longest(ChainUse::jaw) != nullptr);
    set_if(creature, Trait::arms, arm != nullptr && glm::length(arm->line) > traits.weapon * creature.stature);
    set_if(creature, Trait::stinger, insect && curls_forward(creature.longest(ChainUse::tail)));
    set_if(creature, Trait::upright, creature.erect);
    set_if(creature, Trait::floats, floats);
    set_if(creature, Trait::hovers, legless && wings && !floats);
    set_if(creature, Trait::snake, snake);
    set_if(creature, Trait::swims, fins || tail || wings || slithers(body) || creature.is(Trait::waddles) > 0.9F);
    set_if(creature, Trait::insect, insect);
    set_if(creature, Trait::flat,
           !snake && creature.extent.x > traits.flat * creature.extent.y && !(wings && !legless));
    set_if(creature, Trait::flukes, has_flukes(creature));
    set_if(creature, Trait::coiled, creature.extent.z < traits.coiled * creature.length);
    set(creature, Trait::long_body, within_range(traits.long_body, creature.length / creature.stature));
    set(creature, Trait::slender, within_range(traits.slender, creature.length / (2 * thickness(body, body.trunk()))));
    if (const Appendage* wing = creature.longest(ChainUse::wing); wing != nullptr && !legless && !creature.erect) {
        set(creature, Trait::long_wings, within_range(traits.long_wings, wing->length / creature.length));
    }
    if (head != nullptr && !creature.erect) {
        const glm::vec3 rise = body.skeleton.between(body.chest(), head->joints.front());
        set(creature, Trait::long_neck, within_range(traits.long_neck, glm::length(rise) / creature.stature));
        set(creature, Trait::outstretched, 1 - within_range(traits.raised_neck, std::atan2(rise.y, rise.z)));
    }
}

} // namespace sinew::motions::creature
