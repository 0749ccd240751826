#include "body/orientation.h"

#include "body/limbs.h"
#include "body/tuning.h"

namespace sinew {
namespace {

namespace biped = body_tuning::biped;

/// Whether, as the file has them, the one pair stands under the other and in line with the back.
bool stands_under(const Skeleton& skeleton, const Twins& lower, const Twins& upper) {
    const glm::vec3 back = start(skeleton, upper) - start(skeleton, lower);
    const float bend = angle_between(start(skeleton, lower) - finish(skeleton, lower), back);
    return angle_between(back, upward) < biped::standing_lean && bend < biped::lying_legs &&
           angle_between(finish(skeleton, upper) - start(skeleton, upper), back) > biped::lying_legs;
}

/// Legs are the pair that the body stands on, wherever its skeleton starts. Otherwise they fork nearer to the root than
/// arms, and where both fork alike, arms are the higher or further forward.
bool comes_before(const Skeleton& skeleton, const Twins& legs, const Twins& arms) {
    if (const bool stands = stands_under(skeleton, legs, arms); stands || stands_under(skeleton, arms, legs)) {
        return stands;
    }
    const Index top = common_ancestor(skeleton, legs.fork, arms.fork);
    const auto rank = [&](const Twins& twins) {
        const glm::vec3 from = start(skeleton, twins);
        return std::pair(path(skeleton, top, twins.fork).size(), from.y + from.z);
    };
    return rank(legs) < rank(arms);
}

float biped_score(const Skeleton& skeleton, const Twins& legs, const Twins& arms, std::span<const Twins> all) {
    const std::optional<ChainKind> lower = named_kind(skeleton, legs.paths[0]);
    const std::optional<ChainKind> upper = named_kind(skeleton, arms.paths[0]);
    const bool in_order = lower == ChainKind::leg && upper == ChainKind::arm;
    if (!(in_order || comes_before(skeleton, legs, arms)) ||
        std::min(legs.size, arms.size) < biped::least_share * std::max(legs.size, arms.size)) {
        return 0;
    }
    float score = legs.size * arms.size * (legs.fork == arms.fork ? biped::same_fork : 1.0F);
    score *= fan_position(skeleton, arms.paths[0]) < arms.paths[0].size() ? biped::fingers : 1.0F;
    score *= lower.value_or(ChainKind::leg) == ChainKind::leg ? 1.0F : biped::misnamed;
    score *= upper.value_or(ChainKind::arm) == ChainKind::arm || upper == ChainKind::leg ? 1.0F : biped::misnamed;
    for (const Twins& other : all) {
        const bool on_the_way = other.fork != arms.fork && within(skeleton, arms.fork, other.fork) &&
                                !within(skeleton, legs.fork, other.fork);
        score *= on_the_way && other.size > biped::passed_pair * legs.size ? biped::passed_pair : 1.0F;
    }
    return score;
}

Orientation likeliest_limbs(const Skeleton& skeleton, std::span<const Twins> twins, std::span<const Twins> named) {
    const auto position = [&](const Twins& pair) {
        return static_cast<Index>(std::ranges::find(twins, pair.paths, &Twins::paths) - twins.begin());
    };
    if (!named.empty()) {
        return {.legs = position(named[0]), .arms = position(named[1])};
    }
    Orientation stance;
    float best = 0;
    const std::span<const Twins> largest = twins.first(std::min(twins.size(), biped::pairs));
    for (Index legs = 0; legs < std::ssize(largest); ++legs) {
        for (Index arms = 0; arms < std::ssize(largest); ++arms) {
            const float score = legs != arms ? biped_score(skeleton, largest[legs], largest[arms], largest) : 0.0F;
            if (score > best) {
                best = score;
                stance = {.legs = legs, .arms = arms};
            }
        }
    }
    return stance;
}

/// The way up, where a body with these two pairs stands on both.
std::optional<glm::vec3> all_fours(const Skeleton& skeleton, const Twins& hind, const Twins& front) {
    const glm::vec3 hind_drop = finish(skeleton, hind) - start(skeleton, hind);
    const glm::vec3 down = snap_to_axis(hind_drop + finish(skeleton, front) - start(skeleton, front), biped::down_snap);
    const glm::vec3 back = unit(start(skeleton, front) - start(skeleton, hind));
    const float step = glm::dot(finish(skeleton, front) - finish(skeleton, hind), down);
    const bool level = std::abs(glm::dot(back, down)) < std::sin(biped::steepest_level) &&
                       std::abs(step) < biped::level_feet * glm::dot(hind_drop, down);
    return level ? std::optional(-down) : std::nullopt;
}

/// Whether two pairs stand on the file's own floor, one behind the other.
bool stands_on_several(const Skeleton& skeleton, Index root, std::span<const Twins> twins) {
    const Bounds box = bounds(skeleton, root);
    std::vector<const Twins*> legs;
    for (const Twins& pair : twins.first(std::min(twins.size(), biped::pairs))) {
        if (finish(skeleton, pair).y < box.min.y + body_tuning::kinds::foot_height * box.size().y &&
            named_kind(skeleton, pair.paths[0]).value_or(ChainKind::leg) == ChainKind::leg &&
            (legs.empty() || pair.size > body_tuning::kinds::second_leg * legs[0]->size)) {
            legs.push_back(&pair);
        }
    }
    return legs.size() > 2 || (legs.size() == 2 && all_fours(skeleton, *legs[0], *legs[1]) == upward);
}

/// Whether the feet end the body, and it is not far longer from front to back than it is tall. A fish's fins can lie
/// as a person's limbs do, but it goes on beyond them.
bool has_a_persons_outline(const Skeleton& skeleton, Index root, const Twins& legs, const glm::vec3& up) {
    const glm::quat to_body = glm::conjugate(basis(across(spread(skeleton, legs), up), up));
    Bounds box;
    for (const Index joint : branch(skeleton, root)) {
        box.add(to_body * skeleton.at(joint));
    }
    const float below_feet = (to_body * finish(skeleton, legs)).y - box.min.y;
    return below_feet < body_tuning::kinds::foot_height * box.size().y &&
           box.size().z < body_tuning::front::long_axis * box.size().y;
}

/// Whether it lies level with a tail that goes on far beyond its feet. So does a dragon in flight, whose limbs may
/// lie, and be named, as a person's.
bool trails_its_legs(const Skeleton& skeleton, Index root, const Twins& legs, const Twins& arms) {
    const glm::vec3 back = unit_or(start(skeleton, arms) - start(skeleton, legs), upward);
    const auto ahead = [&](Index joint) { return glm::dot(skeleton.at(joint) - finish(skeleton, legs), back); };
    const Joints joints = branch(skeleton, root);
    const float nose = ahead(std::ranges::max(joints, {}, ahead));
    return std::abs(back.y) < std::sin(biped::steepest_level) && std::ranges::any_of(joints, [&](Index joint) {
               return skeleton[joint].meaning.part == Part::tail && -ahead(joint) > biped::past_feet * nose;
           });
}

bool is_person(const Skeleton& skeleton, Index root, const Twins& legs, const Twins& arms) {
    const glm::vec3 back = start(skeleton, arms) - start(skeleton, legs);
    const ChainKind upper = named_kind(skeleton, arms.paths[0]).value_or(ChainKind::arm);
    const ChainKind lower = named_kind(skeleton, legs.paths[0]).value_or(ChainKind::leg);
    const bool lies = upper == ChainKind::arm &&
                      angle_between(start(skeleton, legs) - finish(skeleton, legs), back) < biped::lying_legs;
    const bool stands = angle_between(back, upward) < pi / 2 - biped::steepest_level;
    // A fish's fins and a spider's legs can lie as a person's limbs do, but their skin shows what they are.
    const bool may_be_arms = seen_kind(skeleton, arms.paths[0]).value_or(ChainKind::wing) == ChainKind::wing;
    return may_be_arms && lower == ChainKind::leg && upper != ChainKind::leg && (stands || lies) &&
           (named_kind(skeleton, legs.paths[0]) ||
            has_a_persons_outline(skeleton, root, legs, stands ? upward : unit_or(back, upward)));
}

/// Toes and knees point forward.
float evidence_of_feet(const Skeleton& skeleton, const Twins& legs, const glm::vec3& up, const glm::vec3& ahead) {
    float evidence = 0;
    for (const std::size_t side : {0, 1}) {
        const Limb leg = limb_by_proportion(skeleton, legs.paths[side], legs.paths[1 - side], ChainKind::leg);
        const glm::vec3 line = skeleton.between(leg.upper, leg.end);
        if (leg.lower != none && angle_between(-line, up) < biped::standing_lean) {
            const glm::vec3 foot = skeleton.between(leg.end, legs.paths[side].back());
            const glm::vec3 knee = across(skeleton.between(leg.upper, leg.lower), unit(line));
            evidence += glm::dot(foot + knee, ahead) / glm::length(line);
        }
    }
    return evidence;
}

/// A level body's head and tail show in their names and their flesh.
float evidence_of_ends(const Skeleton& skeleton, Index root, bool has_legs, const glm::vec3& ahead) {
    namespace front = body_tuning::front;
    const Joints joints = branch(skeleton, root);
    const auto along = [&](Index joint) { return glm::dot(skeleton[joint].centre, ahead); };
    const auto [last, first] = std::ranges::minmax(joints, {}, along);
    float names = 0;
    float flesh = 0;
    for (const Index joint : joints) {
        const float place = 2 * (along(joint) - along(last)) / (along(first) - along(last)) - 1;
        const Part part = skeleton[joint].meaning.part;
        names += part == Part::head || part == Part::face ? place : (part == Part::tail ? -place : 0.0F);
        flesh += std::abs(place) > 1 - 2 * front::end_share ? place * skeleton[joint].area : 0.0F;
    }
    const float behind = has_legs ? along(first) + along(last) - 2 * along(root) : 0.0F;
    return front::end_names * glm::sign(names) + front::thick_end * glm::sign(flesh) +
           front::root_behind * glm::sign(behind);
}

} // namespace

std::optional<ChainKind> named_kind(const Skeleton& skeleton, const Joints& path) {
    // In the order in which they overrule each other: a wing may have a forearm, and a leg may start at "pelvis.L".
    static constexpr std::array<std::pair<Part, ChainKind>, 17> kinds{{
        {Part::wing, ChainKind::wing},
        {Part::fin, ChainKind::fin},
        {Part::tail, ChainKind::tail},
        {Part::thigh, ChainKind::leg},
        {Part::shin, ChainKind::leg},
        {Part::leg, ChainKind::leg},
        {Part::foot, ChainKind::leg},
        {Part::upper_arm, ChainKind::arm},
        {Part::forearm, ChainKind::arm},
        {Part::hand, ChainKind::arm},
        {Part::ear, ChainKind::ear},
        {Part::loose, ChainKind::loose},
        {Part::jaw, ChainKind::jaw},
        {Part::face, ChainKind::trunk},
        {Part::prop, ChainKind::trunk},
        {Part::head, ChainKind::trunk},
        {Part::spine, ChainKind::trunk},
    }};
    const auto bit = [](Part part) { return std::uint64_t{1} << static_cast<unsigned>(part); };
    std::uint64_t parts = 0;
    for (const Index joint : path) {
        parts |= bit(skeleton[joint].meaning.part);
    }
    for (const auto& [part, kind] : kinds) {
        if ((parts & bit(part)) != 0) {
            return kind;
        }
    }
    return std::nullopt;
}

std::optional<ChainKind> seen_kind(const Skeleton& skeleton, const Joints& path) {
    const auto seen = std::ranges::find_if(path, [&](Index joint) { return skeleton[joint].seen.has_value(); });
    return seen != path.end() && !named_kind(skeleton, path) ? skeleton[*seen].seen : std::nullopt;
}

Orientation find_orientation(const Skeleton& skeleton, Index root, std::span<const Twins> twins,
                             std::span<const Twins> named) {
    Orientation stance = likeliest_limbs(skeleton, twins, named);
    glm::vec3 up = upward;
    bool on_fours = false;
    if (stance.legs != none) {
        const Twins& legs = twins[stance.legs];
        const Twins& arms = twins[stance.arms];
        if (const std::optional<glm::vec3> level = all_fours(skeleton, legs, arms)) {
            on_fours = true;
            up = angle_between(*level, upward) < biped::steepest_level ? upward : *level;
            stance = {};
        } else if (!trails_its_legs(skeleton, root, legs, arms) &&
                   (!named.empty() ||
                    (is_person(skeleton, root, legs, arms) && !stands_on_several(skeleton, root, twins)))) {
            up = unit_or(start(skeleton, arms) - start(skeleton, legs), upward);
        } else {
            stance = {};
        }
    }
    const glm::vec3 extent = bounds(skeleton, root).size();
    glm::vec3 left = extent.x > body_tuning::front::long_axis * extent.z ? forward : leftward;
    float evidence = 0;
    if (!twins.empty()) {
        const Twins& main = twins[stance.legs != none ? stance.legs : 0];
        left = unit_or(across(spread(skeleton, main), up), leftward);
        const BodySide side = skeleton[main.paths[0][parting(skeleton, main)]].meaning.side;
        evidence =
            body_tuning::front::side_names * (side == BodySide::left ? 1.0F : (side == BodySide::right ? -1.0F : 0.0F));
    }
    if (stance.legs != none) {
        const glm::vec3 ahead = glm::cross(left, up);
        evidence +=
            evidence_of_feet(skeleton, twins[stance.legs], up, ahead) + body_tuning::front::file_upright * ahead.z;
    } else {
        left = snap_to_axis(left, body_tuning::posture::heading_snap);
        const glm::vec3 ahead = glm::cross(left, up);
        evidence += evidence_of_ends(skeleton, root, on_fours, ahead) + body_tuning::front::file_level * ahead.z;
    }
    stance.turn = glm::conjugate(basis(evidence < 0 ? -left : left, up));
    return stance;
}

} // namespace sinew
