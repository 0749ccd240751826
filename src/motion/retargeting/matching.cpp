#include "motion/retargeting/matching.h"

#include "body/labelling.h"
#include "motion/retargeting/tuning.h"
#include "platform/fail.h"

#include <sinew/animation.h>

#include <charconv>
#include <numeric>

namespace sinew::retargeting {
namespace {

constexpr std::string_view no_joint = "-";

std::string_view owner_of(std::string JointMatch::*side) {
    return side == &JointMatch::motion ? "the motion" : "the character";
}

Index mapped_node(const Scene& scene, const JointMatch& entry, std::string JointMatch::*side) {
    const std::string& name = entry.*side;
    Index node = name == no_joint ? none : find_node(scene, name);
    if (node == none && name.starts_with('#')) {
        const char* end = name.data() + name.size();
        const auto parsed = std::from_chars(name.data() + 1, end, node);
        node = parsed.ptr == end && node >= 0 && node < std::ssize(scene.nodes) ? node : none;
    }
    if (node == none && name != no_joint) {
        fail(ErrorKind::bad_argument, "the joint map names \"{}\", but {} has no such joint", name, owner_of(side));
    }
    return node;
}

/// The joint's name where that finds it again, and else its index.
std::string name_in_map(const Scene& scene, const Body& body, Index joint) {
    if (joint == none || body.skeleton[joint].node == none) {
        return joint == none ? std::string(no_joint) : std::string();
    }
    const Index node = body.skeleton[joint].node;
    const std::string& name = scene.nodes[node].name;
    return !name.empty() && name != no_joint && find_node(scene, name) == node ? name : fmt::format("#{}", node);
}

Joints chains_like(const Body& body, ChainKind kind, BodySide side) {
    Joints found;
    for (const Chain* chain : body.all(kind)) {
        if (chain->side == side) {
            found.push_back(static_cast<Index>(chain - body.chains.data()));
        }
    }
    return found;
}

/// The kind that does the same job on a body without `kind`: a ray's fins are wings, and a penguin's are its arms.
Joints stand_ins(const Body& source, const Body& target, const Chain& chain) {
    const bool both_stand = source.upright && target.upright;
    const auto paddles = [&](ChainKind kind) {
        return kind == ChainKind::wing || kind == ChainKind::fin || (kind == ChainKind::arm && both_stand);
    };
    for (const ChainKind kind : {ChainKind::wing, ChainKind::fin, ChainKind::arm}) {
        if (paddles(chain.kind) && paddles(kind) && chain.side != BodySide::middle &&
            chains_like(target, kind, chain.side).empty() && !chains_like(source, kind, chain.side).empty()) {
            return chains_like(source, kind, chain.side);
        }
    }
    return {};
}

glm::vec3 chord(const Body& body, const Chain& chain) {
    return body.skeleton.between(chain.joints[0], chain.tip);
}

/// The loose chain that hangs from the same part, and most nearly starts on the same side of it and points the same
/// way.
Index loose_partner(const Body& source, const Body& target, const Chain& chain) {
    const auto offset = [](const Body& body, const Chain& each) {
        return body.skeleton.between(each.anchor, each.joints[0]);
    };
    std::pair best(std::numeric_limits<float>::infinity(), none);
    for (const Index other : chains_like(source, ChainKind::loose, chain.side)) {
        const Chain& candidate = source.chains[other];
        const float apart = angle_between(chord(source, candidate), chord(target, chain));
        if (apart < tuned::transfer::loose_partner && source.chains[source.chain_of[candidate.anchor]].kind ==
                                                          target.chains[target.chain_of[chain.anchor]].kind) {
            best = std::min(best, {apart + angle_between(offset(source, candidate), offset(target, chain)), other});
        }
    }
    return best.second;
}

/// The same finger, or the nearest that can curl. A thumb has no stand-in.
Index finger_partner(const Body& source, const Chain& finger) {
    std::pair best(std::numeric_limits<int>::max(), none);
    for (const Index other : chains_like(source, ChainKind::finger, finger.side)) {
        const Chain& candidate = source.chains[other];
        if (candidate.joints.size() > 1 && (candidate.rank == 0) == (finger.rank == 0)) {
            best = std::min(best, {2 * std::abs(candidate.rank - finger.rank) + (candidate.rank > finger.rank), other});
        }
    }
    return best.second;
}

Index partner_of(const Body& source, const Body& target, const Chain& chain) {
    if (chain.kind == ChainKind::loose || chain.kind == ChainKind::finger) {
        return chain.kind == ChainKind::loose ? loose_partner(source, target, chain) : finger_partner(source, chain);
    }
    Joints theirs = chains_like(source, chain.kind, chain.side);
    theirs = theirs.empty() ? stand_ins(source, target, chain) : theirs;
    const std::ptrdiff_t own = std::ssize(chains_like(target, chain.kind, chain.side));
    if (theirs.empty() || (chain.kind != ChainKind::leg && chain.rank >= std::ssize(theirs))) {
        return none;
    }
    if (chain.kind != ChainKind::leg) {
        return theirs[chain.rank];
    }
    // By their order along the body: first to first and last to last. A single pair is a hind pair.
    const float place = own > 1 ? static_cast<float>(chain.rank) / static_cast<float>(own - 1) : 1.0F;
    return theirs[std::lround(place * static_cast<float>(theirs.size() - 1))];
}

void require_kinship(const Body& source, const Body& target) {
    const auto legs = [](const Body& body) { return body.all(ChainKind::leg).size(); };
    const auto limbs = [&](const Body& body) { return legs(body) + body.all(ChainKind::arm).size(); };
    if (legs(source) > 2 && is_biped(target)) {
        fail(ErrorKind::failed, "the motion is for {} legs, and the character has no front legs", legs(source));
    }
    if (is_biped(source) && legs(target) > 2) {
        fail(ErrorKind::failed, "the motion is a biped's, and has no front legs for the character, which has {} legs",
             legs(target));
    }
    for (const auto& [one, other, name] :
         {std::tuple(&source, &target, "the motion"), {&target, &source, "the character"}}) {
        if (limbs(*one) == 0 && is_biped(*other)) {
            fail(ErrorKind::failed,
                 "{} has no arms and no legs that could be found among its {} joints; a joint map can name them", name,
                 std::ranges::count_if(one->skeleton.joints, [](const Joint& joint) { return joint.node != none; }));
        }
    }
}

/// The mean angle between the limbs of two bodies at rest, from the root to the end.
float pose_gap(const Body& source, const Body& target) {
    glm::vec2 sum(0);
    for (const Chain& chain : target.chains) {
        const Index partner = chain.limb.upper != none ? partner_of(source, target, chain) : none;
        if (const Limb from = partner != none ? source.chains[partner].limb : Limb{}; from.upper != none) {
            sum += glm::vec2(angle_between(source.skeleton.between(from.upper, from.end),
                                           target.skeleton.between(chain.limb.upper, chain.limb.end)),
                             1);
        }
    }
    return sum.y > 0 ? sum.x / sum.y : pi;
}

/// Riggers disagree on where an animal's or a toy's leg starts and ends. Between two bodies of one shape, and within
/// that margin, the flesh gives the scale.
float scale_between(const Body& source, const Body& target) {
    const auto area = [](const Body& body) {
        return std::accumulate(body.skeleton.joints.begin(), body.skeleton.joints.end(), 0.0F,
                               [](float sum, const Joint& joint) { return sum + joint.area; });
    };
    const auto is_person = [](const Body& body) {
        return is_biped(body) && body.find(ChainKind::leg, BodySide::left)->limb.lower != none;
    };
    const float legs = target.leg_length / source.leg_length;
    const float flesh = std::sqrt(area(target) / area(source));
    const float margin = tuned::transfer::leg_margin;
    if (!std::isnormal(flesh) || (is_person(source) && is_person(target))) {
        return legs;
    }
    const float unlike = std::max(std::abs(std::log(target.height / source.height / flesh)),
                                  std::abs(std::log(target.size / source.size / flesh)));
    return glm::mix(legs, std::clamp(flesh, legs / margin, legs * margin), tuned::transfer::other_shape.below(unlike));
}

std::string in_words(const std::vector<std::string>& items) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        text += (i == 0 ? "" : (i + 1 == items.size() ? " and " : ", ")) + items[i];
    }
    return text;
}

} // namespace

Body read_mapped(const Scene& scene, const Clip* clip, const JointMap& map, std::string JointMatch::*side,
                 std::span<const Affine> model) {
    const std::vector<Role> known = roles(Body{});
    Reading reading{.model = model, .clip = clip};
    for (const JointMatch& entry : map) {
        const std::string& name = entry.*side;
        if (entry.role.empty() && (name.empty() || name == no_joint)) {
            fail(ErrorKind::bad_argument, "the joint map has a pair with no role and no joint of {}", owner_of(side));
        }
        if (!entry.role.empty() && std::ranges::count(known, entry.role, &Role::name) == 0) {
            fail(ErrorKind::bad_argument,
                 "the joint map has an unknown role \"{}\"; roles are named like Hips, Chest and LeftForeArm",
                 entry.role);
        }
        if (entry.role.empty()) {
            reading.bones.push_back(mapped_node(scene, entry, side));
        } else if (!name.empty()) {
            reading.roles.emplace_back(entry.role, mapped_node(scene, entry, side));
        }
    }
    Body body = read_body(scene, reading);
    if (body.chains.empty()) {
        fail(ErrorKind::failed, "{} has no skeleton", owner_of(side));
    }
    return body;
}

std::optional<Character> mapped(const Character& character, const JointMap& map) {
    if (map.empty() && !character.body().chains.empty()) {
        return std::nullopt;
    }
    return Character(character.scene(), read_mapped(character.scene(), nullptr, map, &JointMatch::character));
}

Body read_performer(const Scene& motion, const Clip& clip, const JointMap& map, const Body& character) {
    Body body = read_mapped(motion, &clip, map, &JointMatch::motion);
    if (!character.neutral &&
        body.skeleton.has_flesh) { // What need not be straightened cannot be straightened wrongly.
        Body posed = read_mapped(motion, &clip, map, &JointMatch::motion, local_to_model(motion, default_pose(motion)));
        if (pose_gap(posed, character) < std::min(pose_gap(body, character), tuned::transfer::same_pose)) {
            body = std::move(posed);
        }
    }
    if (body.leg_length > 0 && character.leg_length > 0) {
        body.leg_length = character.leg_length / scale_between(body, character);
    }
    return body;
}

Match match_chains(const Body& source, const Body& target) {
    require_kinship(source, target);
    Match match{.bipeds = is_biped(source) && is_biped(target)};
    for (const Chain& chain : target.chains) {
        match.partners.push_back(partner_of(source, target, chain));
    }
    return match;
}

void add_pairs(Match& match, const Scene& motion, const Body& source, const Scene& character, const Body& target,
               const JointMap& map) {
    for (const JointMatch& entry : map) {
        if (entry.role.empty()) {
            match.pairs.emplace_back(
                source.skeleton.joint_of_node[mapped_node(motion, entry, &JointMatch::motion)],
                target.skeleton.joint_of_node[mapped_node(character, entry, &JointMatch::character)]);
        }
    }
}

void warn_of_unmatched(const Match& match, const Body& source, const Body& target, const Clip& clip,
                       Warnings& warnings) {
    const bool whole_backbone = source.leg_length == 0 || target.leg_length == 0;
    const auto counts = [&](const Chain& chain) {
        const bool backbone = chain.kind == ChainKind::head || chain.kind == ChainKind::tail;
        const bool of_face = chain.kind == ChainKind::eye || chain.kind == ChainKind::jaw; // `carry_face` names these.
        return chain.kind > ChainKind::neck && chain.kind < ChainKind::finger && !of_face &&
               !(backbone && whole_backbone);
    };
    std::vector<std::string> idle;
    std::vector<std::string> shared;
    for (std::size_t i = 0; i < target.chains.size(); ++i) {
        const Chain& chain = target.chains[i];
        const bool outermost = chain.rank == 0 || target.find(chain.kind, chain.side, chain.rank + 1) == nullptr;
        const bool paired = std::ranges::count(match.pairs, chain.joints[0], &std::pair<Index, Index>::second) > 0;
        if (match.partners[i] == none && counts(chain) && !paired) {
            idle.push_back(describe(target, chain));
        } else if (chain.kind == ChainKind::leg && !outermost &&
                   std::ranges::count(match.partners, match.partners[i]) > 1) {
            shared.push_back(describe(target, chain));
        }
    }
    std::vector<std::string> lost;
    for (Index i = 0; i < std::ssize(source.chains); ++i) {
        const auto moves = [&](const Track& track) {
            const Index joint = source.skeleton.joint_of_node[track.node];
            return joint != none && source.chain_of[joint] == i && track.times.size() > 1;
        };
        if (counts(source.chains[i]) && std::ranges::count(match.partners, i) == 0 &&
            std::ranges::any_of(clip.tracks, moves)) {
            lost.push_back(describe(source, source.chains[i]));
        }
    }
    if (!idle.empty()) {
        warn(warnings, WarningKind::left_out, "the motion has no partner for the character's {}", in_words(idle));
    }
    if (!shared.empty()) {
        warn(warnings, WarningKind::guessed,
             "the motion has no partner for the character's {}; each moves as the nearest leg does", in_words(shared));
    }
    if (!lost.empty()) {
        warn(warnings, WarningKind::left_out, "the character has no partner for the motion's {}", in_words(lost));
    }
}

void warn_of_unfollowed(const Scene& motion, const Body& source, const Joints& joints, Warnings& warnings) {
    constexpr std::size_t most_named = 4;
    std::vector<std::string> names;
    for (const Index joint : std::span(joints).first(std::min(joints.size(), most_named))) {
        names.push_back(fmt::format("\"{}\"", name_in_map(motion, source, joint)));
    }
    if (joints.size() > most_named) {
        names.push_back(fmt::format("{} more", joints.size() - most_named));
    }
    if (!names.empty()) {
        warn(warnings, WarningKind::left_out, "the character has no joints that can follow the motion's {}",
             in_words(names));
    }
}

} // namespace sinew::retargeting

namespace sinew {

bool is_bare(const Character& character) {
    const Scene& scene = character.scene();
    if (scene.meshes.empty() || std::ranges::any_of(scene.nodes, [](const Node& node) { return node.skin != none; })) {
        return false;
    }
    const Body body = scene.clips.empty() ? Body() : character.body();
    for (const Clip& clip : body.chains.empty() ? std::span<const Clip>() : scene.clips) {
        for (const Track& track : clip.tracks) {
            const Index joint = body.skeleton.joint_of_node[track.node];
            const Index chain = joint != none && track.property == Property::rotation ? body.chain_of[joint] : none;
            if (chain != none && body.chains[chain].twin != none && body.chains[chain].kind < ChainKind::finger) {
                return false;
            }
        }
    }
    return true;
}

JointMap match_joints(const Scene& motion, const Character& character, const JointMap& overrides) {
    using namespace retargeting;
    const Body source =
        read_mapped(motion, motion.clips.empty() ? nullptr : motion.clips.data(), overrides, &JointMatch::motion);
    const std::optional<Character> by_map = mapped(character, overrides);
    const Body& target = (by_map ? *by_map : character).body();
    require_kinship(source, target);
    const std::vector<Role> from = roles(source);
    const std::vector<Role> to = roles(target);
    JointMap map;
    for (std::size_t i = 0; i < from.size(); ++i) {
        if (from[i].joint != none || to[i].joint != none ||
            std::ranges::count(overrides, from[i].name, &JointMatch::role) > 0) {
            map.push_back({from[i].name, name_in_map(motion, source, from[i].joint),
                           name_in_map(character.scene(), target, to[i].joint)});
        }
    }
    std::ranges::copy_if(overrides, std::back_inserter(map), [](const JointMatch& pair) { return pair.role.empty(); });
    return map;
}

} // namespace sinew
