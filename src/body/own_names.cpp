// Sinew's own joint names, written and read.
#include "body/own_names.h"

#include "body/gathering.h"
#include "body/labelling.h"
#include "body/tuning.h"

#include <fmt/format.h>

#include <map>

namespace sinew {
namespace {

/// In the order of `ChainKind`.
constexpr std::array<std::string_view, 13> stems{"Spine", "Neck", "Head", "Jaw", "Eye",    "Ear",  "Tail",
                                                 "Leg",   "Arm",  "Wing", "Fin", "Finger", "Loose"};
constexpr std::array<std::string_view, 5> leg_joints{"Hip", "UpLeg", "Leg", "Foot", "ToeBase"};
constexpr std::array<std::string_view, 4> arm_joints{"Shoulder", "Arm", "ForeArm", "Hand"};
constexpr std::array<std::string_view, 5> digit_stems{"HandThumb", "HandIndex", "HandMiddle", "HandRing", "HandPinky"};

/// The names of a chain's joints, and the stem of its end's.
struct ChainNames {
    std::vector<std::string> joints{};
    std::string end{};
};

/// A limb of the usual joints has a word for each.
ChainNames limb_names(const Body& body, const Chain& chain) {
    const bool is_leg = chain.kind == ChainKind::leg;
    const std::span<const std::string_view> words = is_leg ? std::span<const std::string_view>(leg_joints) : arm_joints;
    const std::size_t first = chain.limb.girdle != none ? 0 : 1;
    const bool last = body.find(chain.kind, chain.side, chain.rank + 1) == nullptr;
    if (first + chain.joints.size() > words.size() || (chain.rank > 0 && !(is_leg && last))) {
        return {};
    }
    const std::string prefix = !is_leg || (chain.rank == 0 && last) ? "" : (last ? "Hind" : "Front");
    ChainNames names;
    for (const std::string_view word : words.subspan(first, chain.joints.size())) {
        names.joints.push_back(prefix + std::string(word));
    }
    names.end = names.joints.back().ends_with("ToeBase") ? prefix + "Toe" : names.joints.back();
    return names;
}

ChainNames chain_names(const Body& body, const Chain& chain) {
    const bool is_limb = chain.kind == ChainKind::leg || chain.kind == ChainKind::arm;
    ChainNames names = is_limb && chain.side != BodySide::middle ? limb_names(body, chain) : ChainNames{};
    if (!names.joints.empty()) {
        return names;
    }
    const std::string_view stem = chain.label.empty() ? stems[static_cast<std::size_t>(chain.kind)] : chain.label;
    const int hand = chain.kind == ChainKind::finger ? body.chains[body.chain_of[chain.anchor]].rank : 0;
    const bool numbered =
        chain.kind == ChainKind::finger ? hand > 0 : chain.rank > 0 || is_limb || chain.kind == ChainKind::loose;
    if (numbered) {
        names.end = fmt::format("{}{}", stem, hand * std::ssize(digit_stems) + chain.rank + 1);
    } else {
        names.end = chain.kind == ChainKind::finger ? digit_stems[chain.rank % digit_stems.size()] : stem;
    }
    // Hips, Spine, Spine1; Tail, Tail1; Wing1, Wing2; Hair1_1, Hair1_2.
    int number = numbered || chain.kind > ChainKind::tail ? 1 : (chain.kind == ChainKind::trunk ? -1 : 0);
    for (std::size_t i = 0; i < chain.joints.size(); ++i, ++number) {
        names.joints.push_back(number < 0    ? "Hips"
                               : number == 0 ? names.end
                                             : fmt::format("{}{}{}", names.end, numbered ? "_" : "", number));
    }
    return names;
}

bool take_prefix(std::string_view& name, std::string_view prefix) {
    const bool has = name.starts_with(prefix);
    name.remove_prefix(has ? prefix.size() : 0);
    return has;
}

/// A person's limb is known from its words.
Limb limb_by_own_names(const Skeleton& skeleton, const Chain& chain) {
    const bool has_girdle =
        skeleton[chain.joints[0]].meaning.part == Part::shoulder || skeleton[chain.joints[0]].meaning.part == Part::hip;
    const auto at = [&](std::size_t i) {
        return i + has_girdle < chain.joints.size() ? chain.joints[i + has_girdle] : none;
    };
    return {has_girdle ? chain.joints[0] : none, at(0), at(1), at(2), at(3)};
}

/// Other tools use these names too, for skeletons that lie down, are mirrored, or walk on their arms.
bool stands_as_named(const Body& body) {
    const Skeleton& skeleton = body.skeleton;
    float floor = std::numeric_limits<float>::infinity();
    for (const Chain* leg : body.all(ChainKind::leg)) {
        floor = std::min(floor, skeleton.at(leg->tip).y);
    }
    const float hips = skeleton.at(body.pelvis()).y - floor;
    glm::vec3 across_body(0);
    for (const Chain& chain : body.chains) {
        if (chain.limb.upper == none || chain.side != BodySide::left || chain.twin == none) {
            continue;
        }
        const bool walks_on_arm = chain.kind == ChainKind::arm && !body.upright &&
                                  body.all(ChainKind::leg).size() == 2 &&
                                  skeleton.at(chain.tip).y - floor < body_tuning::biped::level_feet * std::abs(hips);
        if (walks_on_arm || !(hips > 0 || std::isinf(floor))) {
            return false;
        }
        across_body += unit(skeleton.between(body.chains[chain.twin].limb.upper, chain.limb.upper));
    }
    return across_body == glm::vec3(0) || angle_between(across_body, leftward) < pi / 4;
}

Index tip_after(Skeleton& skeleton, ChainKind kind, Index last) {
    for (const Index child : skeleton[last].children) {
        const Joint& next = skeleton[child];
        if (next.use == JointUse::end || next.meaning.part == Part::neck || next.meaning.part == Part::head) {
            return child;
        }
    }
    const Joints onward = main_path(skeleton, last);
    return kind == ChainKind::arm && onward.size() > 1 ? onward[1] : end_of(skeleton, last);
}

} // namespace

std::optional<OwnName> parse_own_name(std::string_view name) {
    constexpr std::size_t longest_number = 6;
    OwnName own;
    own.side = take_prefix(name, "Left") ? BodySide::left : (take_prefix(name, "Right") ? BodySide::right : own.side);
    const std::string_view stem = name.substr(0, name.find_first_of("0123456789"));
    const std::string_view numbers = name.substr(stem.size());
    const auto listed = [](const auto& words, std::string_view word) {
        return std::ranges::find(words, word) - words.begin();
    };
    if (stem.empty() || numbers.find_first_not_of("0123456789_") != std::string_view::npos ||
        numbers.size() > longest_number) {
        return std::nullopt;
    }
    own.kind = static_cast<ChainKind>(std::min(listed(stems, stem), std::ssize(stems) - 1));
    if (own.kind == ChainKind::eye) { // Eyes are found in the same way in every skeleton, after the other chains.
        return std::nullopt;
    }
    if (numbers.find('_') != std::string_view::npos) {
        own.number = std::stoi(std::string(numbers)) - 1;
        own.label = listed(stems, stem) < std::ssize(stems) ? "" : stem;
        const bool one_word = std::ranges::all_of(stem.substr(1), [](char c) { return c >= 'a' && c <= 'z'; });
        return one_word && own.number >= 0 && own.kind != ChainKind::trunk ? std::optional(own) : std::nullopt;
    }
    std::string_view word = name;
    const int pair = take_prefix(word, "Front") ? -1 : (take_prefix(word, "Hind") ? -2 : -3);
    if (own.side != BodySide::middle && listed(leg_joints, word) < std::ssize(leg_joints)) {
        return OwnName{ChainKind::leg, own.side, pair};
    }
    if (own.side != BodySide::middle && listed(arm_joints, name) < std::ssize(arm_joints)) {
        return OwnName{ChainKind::arm, own.side, pair};
    }
    if (const auto digit = listed(digit_stems, stem); digit < std::ssize(digit_stems)) {
        return OwnName{ChainKind::finger, own.side, static_cast<int>(digit)};
    }
    const bool plain = own.kind <= ChainKind::tail || own.kind == ChainKind::wing || own.kind == ChainKind::fin;
    return name == "Hips" ? OwnName{ChainKind::trunk} : (plain ? std::optional(own) : std::nullopt);
}

void name_joints(Body& body) {
    for (const Chain& chain : body.chains) {
        const ChainNames names = chain_names(body, chain);
        const std::string side =
            chain.side == BodySide::middle ? "" : (chain.side == BodySide::left ? "Left" : "Right");
        const auto name = [&](Index joint, const std::string& text) {
            body.skeleton.joints[joint].name = side + text;
            body.skeleton.joints[joint].meaning = read_joint_name(side + text);
        };
        for (std::size_t i = 0; i < chain.joints.size(); ++i) {
            name(chain.joints[i], names.joints[i]);
        }
        if (body.skeleton[chain.tip].use == JointUse::end) {
            name(chain.tip, names.end + "_End");
        }
    }
}

bool read_own_names(Body& body) {
    Body own{.skeleton = body.skeleton, .root = body.root};
    Skeleton& skeleton = own.skeleton;
    std::map<OwnName, Joints> groups;
    const std::vector<bool> inside = below(skeleton, body.root);
    for (const Index joint : skeleton.order) {
        Joint& each = skeleton.joints[joint];
        if (!inside[joint] || each.node == none || each.name.ends_with("_End")) {
            const bool marks = each.node != none && each.area == 0 && each.reach == 0;
            each.use = inside[joint] ? (marks ? JointUse::end : JointUse::helper) : each.use;
        } else if (const std::optional<OwnName> name = parse_own_name(each.name)) {
            each.use = JointUse::bone;
            groups[*name].push_back(joint);
        } else if (each.use != JointUse::helper && !each.meaning.eye) {
            return false;
        }
    }
    link(skeleton);
    for (const auto& [name, joints] : groups) {
        if (joints != path(skeleton, joints.front(), joints.back())) {
            return false;
        }
        Chain chain{name.kind, name.side, name.kind == ChainKind::trunk ? none : skeleton[joints[0]].parent, joints};
        chain.tip = tip_after(skeleton, name.kind, joints.back());
        chain.label = name.label;
        chain.rank = name.number % static_cast<int>(digit_stems.size());
        own.chains.push_back(std::move(chain));
    }
    if (own.chains.empty() || own.trunk().kind != ChainKind::trunk || own.pelvis() != body.root ||
        own.chains.size() < 2) {
        return false;
    }
    complete(own);
    auto chain = own.chains.begin();
    for (const auto& [name, joints] : groups) {
        if (name.number < 0 && (own.upright || name.kind == ChainKind::arm)) {
            chain->limb = limb_by_own_names(skeleton, *chain);
        }
        ++chain;
    }
    complete(own);
    if (!stands_as_named(own)) {
        return false;
    }
    body = std::move(own);
    return true;
}

} // namespace sinew
