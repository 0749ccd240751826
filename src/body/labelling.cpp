#include "body/labelling.h"

#include "body/gathering.h"
#include "body/limbs.h"
#include "body/orientation.h"
#include "body/tuning.h"

namespace sinew {
namespace {

constexpr std::array both_sides{BodySide::left, BodySide::right};

/// A person's legs and arms, where the joints of all four are named.
std::vector<Twins> named_twins(const Skeleton& skeleton) {
    std::vector<Twins> found;
    for (const ChainKind kind : {ChainKind::leg, ChainKind::arm}) {
        const Limb left = limb_by_name(skeleton, kind, BodySide::left);
        const Limb right = limb_by_name(skeleton, kind, BodySide::right);
        found.push_back(left.upper != none && right.upper != none ? twins_through(skeleton, left.end, right.end)
                                                                  : Twins{});
        if (found.back().fork == none) {
            return {};
        }
    }
    return found;
}

/// The measures of a pair by which its kind is told.
struct PairMeasures {
    std::optional<ChainKind> named;
    std::optional<ChainKind> seen;
    float length = 0;
    float drop = 0; ///< The sine of the slope down which it points.
    bool on_floor = false;
    bool splays = false;  ///< It is short, and sticks out to the side.
    bool finlike = false; ///< It also has no knee.
};

PairMeasures shape_of(const Skeleton& skeleton, const Twins& twins, const Bounds& box) {
    namespace kinds = body_tuning::kinds;
    const Joints& path = twins.paths[0];
    const glm::vec3 chord = skeleton.between(path[0], path.back());
    PairMeasures shape{.named = named_kind(skeleton, path),
                       .seen = seen_kind(skeleton, path),
                       .length = skeleton[path[0]].reach,
                       .drop = -unit(chord).y};
    const float height = std::min(skeleton.at(path.back()).y, skeleton.at(twins.paths[1].back()).y) - box.min.y;
    shape.on_floor = height < kinds::foot_height * box.size().y && shape.drop > 0 &&
                     shape.length > kinds::least_limb * longest_side(box);
    shape.splays = shape.length < kinds::fin_length * longest_side(box) && shape.drop < kinds::fin_slope;
    shape.finlike = shape.splays && glm::length(chord) > kinds::fin_straight * shape.length;
    return shape;
}

/// Pairs that are no limbs come out as loose, and are looked at again when the head is known.
std::vector<ChainKind> kinds_of_person(const Skeleton& skeleton, std::span<const Twins> twins,
                                       std::span<const PairMeasures> shapes, const Orientation& stance) {
    std::vector<ChainKind> kinds;
    for (Index i = 0; i < std::ssize(twins); ++i) {
        const PairMeasures& shape = shapes[i];
        const bool long_enough = shape.length > body_tuning::kinds::wing_of_arm * shapes[stance.arms].length;
        if (i == stance.legs) {
            kinds.push_back(ChainKind::leg);
        } else if (shape.named == ChainKind::wing || shape.named == ChainKind::fin) {
            kinds.push_back(*shape.named);
        } else if (i == stance.arms ||
                   (long_enough && (shape.named == ChainKind::arm ||
                                    fan_position(skeleton, twins[i].paths[0]) < twins[i].paths[0].size()))) {
            kinds.push_back(ChainKind::arm);
        } else {
            const bool spread_out = !shape.named && long_enough && shape.drop < body_tuning::kinds::dangle;
            kinds.push_back(spread_out ? ChainKind::wing : ChainKind::loose);
        }
    }
    return kinds;
}

ChainKind kind_off_the_floor(const PairMeasures& shape, bool has_legs, float size) {
    namespace kinds = body_tuning::kinds;
    if (shape.length < kinds::least_limb * size) {
        return ChainKind::loose;
    }
    if (!has_legs) {
        return shape.drop > kinds::dangle && !shape.splays ? ChainKind::leg : ChainKind::fin;
    }
    if (shape.drop > kinds::dangle) {
        return ChainKind::arm;
    }
    return shape.length > kinds::wing_length * size ? ChainKind::wing : ChainKind::loose;
}

std::vector<ChainKind> kinds_of_creature(std::span<const Twins> twins, std::span<const PairMeasures> shapes,
                                         float size) {
    const auto may_bear = [](const PairMeasures& shape) {
        return shape.on_floor && shape.seen.value_or(ChainKind::leg) == ChainKind::leg &&
               (shape.named ? shape.named == ChainKind::leg || shape.named == ChainKind::arm : true);
    };
    const bool one_pair = std::ranges::count_if(shapes, may_bear) == 1; // Two legs must be under the body.
    float largest_leg = 0;
    for (std::size_t i = 0; i < twins.size(); ++i) {
        if (may_bear(shapes[i]) && (shapes[i].named || !(one_pair ? shapes[i].splays : shapes[i].finlike))) {
            largest_leg = std::max(largest_leg, twins[i].size);
        }
    }
    std::vector<ChainKind> kinds;
    for (std::size_t i = 0; i < twins.size(); ++i) {
        const PairMeasures& shape = shapes[i];
        if (may_bear(shape) && largest_leg > 0 && twins[i].size > body_tuning::kinds::least_leg * largest_leg) {
            kinds.push_back(ChainKind::leg);
        } else if (shape.named) {
            kinds.push_back(*shape.named >= ChainKind::leg ? *shape.named : ChainKind::loose);
        } else {
            // Bones tell a wing from a fin well enough. Whether it is one of those or a leg, the skin tells better.
            const ChainKind kind = kind_off_the_floor(shape, largest_leg > 0, size);
            const bool beats = kind == ChainKind::wing || kind == ChainKind::fin;
            kinds.push_back(shape.seen && beats == (shape.seen == ChainKind::leg) ? *shape.seen : kind);
        }
    }
    return kinds;
}

Girdles girdles_of(const Skeleton& skeleton, Index root, std::span<const Twins> twins, std::span<const ChainKind> kinds,
                   const Orientation& stance) {
    Girdles girdles{root, root, skeleton.at(root), skeleton.at(root), stance.legs != none};
    Index rear = stance.legs;
    Index front = stance.arms;
    for (Index i = 0; i < std::ssize(twins); ++i) {
        const auto ahead = [&](Index other) { return start(skeleton, twins[i]).z > start(skeleton, twins[other]).z; };
        if (kinds[i] != ChainKind::loose) {
            girdles.forks.push_back(twins[i].fork);
            rear = !girdles.upright && kinds[i] == ChainKind::leg && (rear == none || !ahead(rear)) ? i : rear;
            const bool bears = kinds[i] == ChainKind::leg || std::ranges::count(kinds, ChainKind::leg) < 2;
            front = !girdles.upright && bears && (front == none || ahead(front)) ? i : front;
        }
    }
    if (rear != none) {
        girdles.pelvis = twins[rear].fork;
        girdles.hips = start(skeleton, twins[rear]);
    }
    if (front != none) {
        girdles.withers = twins[front].fork;
        girdles.shoulders = start(skeleton, twins[front]);
    }
    if (stance.legs == none && std::ranges::count(kinds, ChainKind::leg) == 1) {
        const glm::vec3 beyond = bounds(skeleton, root).max - girdles.hips;
        girdles.upright = beyond.y > beyond.z;
    }
    return girdles;
}

void add_fingers(Body& body, Chain& arm, std::vector<Chain>& fingers) {
    const std::array<Joints, 5> paths = find_fingers(body.skeleton, arm.limb.end);
    for (int rank = 0; rank < std::ssize(paths); ++rank) {
        if (!paths[rank].empty()) {
            fingers.push_back(chain_along(body.skeleton, ChainKind::finger, arm.side, paths[rank]));
            fingers.back().rank = rank;
            if (const auto cut = std::ranges::find(arm.joints, paths[rank][0]); cut != arm.joints.end()) {
                arm.tip = *cut;
                arm.joints.erase(cut, arm.joints.end());
            }
        }
    }
}

void add_limbs(Body& body, const Twins& twins, ChainKind kind, bool upright, std::vector<Chain>& fingers) {
    Skeleton& skeleton = body.skeleton;
    const bool first_is_left = spread(skeleton, twins).x > 0;
    for (const BodySide side : both_sides) {
        const std::size_t i = (side == BodySide::left) == first_is_left ? 0 : 1;
        const Joints& path = twins.paths[i];
        Chain chain = chain_along(skeleton, kind, side, path);
        if (kind == ChainKind::arm || (kind == ChainKind::leg && upright)) {
            chain.limb = limb_by_proportion(skeleton, path, twins.paths[1 - i], kind);
            for (const BodySide named_side : both_sides) {
                const Limb named = limb_by_name(skeleton, kind, named_side);
                const auto has = [&](Index joint) { return std::ranges::count(path, joint) > 0; };
                chain.limb = has(named.upper) && has(named.lower) && has(named.end) ? named : chain.limb;
            }
            chain.limb.girdle = chain.limb.upper != path[0] ? path[0] : none;
        }
        if (kind == ChainKind::arm && chain.limb.end != none) {
            add_fingers(body, chain, fingers);
        }
        body.chains.push_back(std::move(chain));
    }
}

} // namespace

void hang_named_limbs(Skeleton& skeleton) {
    std::vector<Limb> limbs;
    for (const ChainKind kind : {ChainKind::leg, ChainKind::arm}) {
        for (const BodySide side : both_sides) {
            if (limbs.emplace_back(limb_by_name(skeleton, kind, side)).upper == none) {
                return;
            }
        }
    }
    for (const Limb& limb : limbs) {
        for (const auto& [joint, parent] : {std::pair{limb.lower, limb.upper}, {limb.end, limb.lower}}) {
            for (const Index end : within(skeleton, joint, parent) ? Joints() : skeleton[parent].children) {
                skeleton.joints[end].use = skeleton[end].use == JointUse::end ? JointUse::helper : skeleton[end].use;
            }
            hang(skeleton, joint, parent);
        }
    }
}

Chain chain_along(Skeleton& skeleton, ChainKind kind, BodySide side, Joints path) {
    Chain chain{.kind = kind, .side = side, .anchor = skeleton[path[0]].parent};
    if (path.size() > 1 && skeleton[path.back()].use == JointUse::end) {
        chain.tip = path.back();
        path.pop_back();
    } else {
        chain.tip = end_of(skeleton, path.back());
    }
    chain.joints = std::move(path);
    return chain;
}

glm::quat find_chains(Body& body, const std::function<void(const glm::quat&)>& look_at_skin) {
    Skeleton& skeleton = body.skeleton;
    const std::vector<Twins> named = named_twins(skeleton);
    const std::vector<Twins> twins = find_twins(skeleton, body.root, named);
    Orientation stance = find_orientation(skeleton, body.root, twins, named);
    const auto is_open = [&](const Twins& pair) {
        return !named_kind(skeleton, pair.paths[0]) &&
               area_below(skeleton, pair.paths[0][0]) >
                   body_tuning::kinds::least_seen * area_below(skeleton, body.root);
    };
    if (named.empty() && skeleton.has_flesh && std::ranges::any_of(twins, is_open)) {
        look_at_skin(stance.turn);
        stance = find_orientation(skeleton, body.root, twins, named);
    }
    transform(skeleton, {.rotation = stance.turn});

    const Bounds box = bounds(skeleton, body.root);
    std::vector<PairMeasures> shapes;
    std::vector<bool> lateral(skeleton.joints.size(), false);
    for (const Twins& pair : twins) {
        shapes.push_back(shape_of(skeleton, pair, box));
        for (const Joints& path : pair.paths) {
            for (const Index joint : branch(skeleton, sinew::path(skeleton, pair.fork, path[0])[1])) {
                lateral[joint] = true;
            }
        }
    }
    const std::vector<ChainKind> kinds = stance.legs != none ? kinds_of_person(skeleton, twins, shapes, stance)
                                                             : kinds_of_creature(twins, shapes, longest_side(box));
    const Girdles girdles = girdles_of(skeleton, body.root, twins, kinds, stance);
    body.chains = find_axis(skeleton, body.root, girdles, lateral);

    const Chain* head = body.find(ChainKind::head);
    const Index skull = head != nullptr ? head->joints[0] : none;
    std::vector<Chain> fingers;
    for (std::size_t i = 0; i < twins.size(); ++i) {
        const bool on_head = within(skeleton, twins[i].fork, skull) && !shapes[i].named && kinds[i] != ChainKind::leg;
        if (kinds[i] != ChainKind::loose && !on_head) {
            add_limbs(body, twins[i], kinds[i], girdles.upright, fingers);
        }
    }
    body.chains.insert(body.chains.end(), fingers.begin(), fingers.end());
    return stance.turn;
}

} // namespace sinew
