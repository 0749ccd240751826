// What markers do: they are evidence for a reading, add the chains that they name, and pin their joints.
#include "body/own_names.h"
#include "finishing.h"

#include <fmt/format.h>

#include <map>

namespace sinew::rigging::fitting {
namespace {

constexpr std::string_view end_suffix = "_End";
constexpr int most_marked_bones = 32;
constexpr float far_marker = 0.1F; // Of the size. A marker so far from its chain shows that the wrong part was found.

/// The chain of a joint's or an end's name.
std::optional<OwnName> chain_named(std::string_view name) {
    if (!name.ends_with(end_suffix)) {
        return parse_own_name(name);
    }
    const std::string stem(name.substr(0, name.size() - end_suffix.size()));
    const bool numbered = !stem.empty() && stem.back() >= '0' && stem.back() <= '9';
    return parse_own_name(numbered ? stem + "_1" : (stem.ends_with("Toe") ? stem + "Base" : stem));
}

/// A name as a stem and a number: "Tail" and 0, "Tail" and 2, "Hair1_" and 3. An end has its chain's stem, and -1.
struct Counted {
    std::string stem{};
    int number = 0;
};

Counted counted(std::string name) {
    if (name.ends_with(end_suffix)) {
        name.resize(name.size() - end_suffix.size());
        return {name.find_first_of("0123456789") == std::string::npos ? name : name + "_", -1};
    }
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    return {name.substr(0, digits), digits == name.size() ? 0 : std::stoi(name.substr(digits))};
}

void name_chain(Body& body, const Chain& chain, const std::string& stem, int first) {
    for (std::size_t i = 0; i < chain.joints.size(); ++i) {
        const int number = first + static_cast<int>(i);
        body.skeleton.joints[chain.joints[i]].name = number == 0 ? stem : fmt::format("{}{}", stem, number);
    }
    if (Joint& tip = body.skeleton.joints[chain.tip]; tip.use == JointUse::end) {
        tip.name = stem.substr(0, stem.size() - (stem.ends_with('_') ? 1 : 0)) + std::string(end_suffix);
    }
}

/// Spreads a chain's joints anew, with more of them.
void lengthen(Body& body, Chain& chain, int bones) {
    const Polyline line = bones_of(body, chain);
    const Points points = spread_along(line, 0, last_position(line), bones);
    std::vector<Joint>& joints = body.skeleton.joints;
    while (std::ssize(chain.joints) < bones) {
        joints.push_back({.parent = chain.joints.back()});
        joints[chain.tip].parent = body.skeleton.size() - 1;
        chain.joints.push_back(body.skeleton.size() - 1);
    }
    for (int i = 0; i < bones; ++i) {
        joints[chain.joints[i]].position = points[i];
    }
}

/// A straight chain from the nearest joint that could carry it, through the markers.
void add_new_chain(Draft& draft, const OwnName& own, const std::vector<const Marker*>& markers, int first, int bones) {
    const auto place = [&](const Marker* marker) {
        const int number = counted(marker->joint).number;
        return number < 0 ? bones : std::max(number - first, 0);
    };
    const Marker* inner = std::ranges::min(markers, {}, place);
    const Marker* outer = std::ranges::max(markers, {}, place);
    Index anchor = draft.nearest_joint(inner->position, {ChainKind::trunk, ChainKind::tail, ChainKind::head});
    if (own.kind == ChainKind::finger) {
        const Chain* arm = draft.body.find(ChainKind::arm, own.side);
        anchor = arm == nullptr ? none : arm->joints.back();
    } else if (own.kind == ChainKind::ear || own.kind == ChainKind::jaw) {
        anchor = draft.nearest_joint(inner->position, {ChainKind::head});
    } else if (own.kind == ChainKind::tail) {
        anchor = draft.body.pelvis();
    } else if (const Chain* leg = draft.body.find(ChainKind::leg, own.side); own.label == "Skirt" && leg != nullptr) {
        anchor = leg->limb.upper;
    }
    if (anchor == none) {
        return;
    }
    const glm::vec3 from = draft.body.skeleton.at(anchor);
    const glm::vec3 step = inner == outer ? (outer->position - from) / static_cast<float>(place(outer) + 2)
                                          : (outer->position - inner->position) /
                                                static_cast<float>(std::max(place(outer) - place(inner), 1));
    Points points;
    for (int i = 0; i <= bones; ++i) {
        const glm::vec3 point = inner->position + step * static_cast<float>(i - place(inner));
        points.push_back(own.side == BodySide::right ? mirrored(point) : point);
    }
    Chain& chain = draft.body.chains[draft.add(own.kind, own.side, anchor, points)];
    chain.label = own.label;
    chain.rank = own.number;
    name_chain(draft.body, chain, counted(inner->joint).stem, first);
}

/// Whether each joint keeps its place while others move: those that a feature of the surface gave.
std::vector<bool> measured_joints(const Body& body, const std::vector<std::optional<glm::vec3>>& pins, float size) {
    const Skeleton& skeleton = body.skeleton;
    std::vector<bool> measured(pins.size(), false);
    for (const Chain& chain : body.chains) {
        const bool carried =
            chain.kind == ChainKind::finger || chain.kind == ChainKind::ear || chain.kind == ChainKind::jaw;
        const Polyline bones = bones_of(body, chain);
        bool astray = false;
        for (const Index joint : with_tip(chain)) {
            const bool is_root = joint == chain.joints[0] || joint == chain.limb.upper; // It says nothing of the rest.
            astray = astray || (pins[joint] && !is_root && distance_to(bones, *pins[joint]) > far_marker * size);
            const bool landmark = joint == chain.limb.upper || joint == chain.limb.end ||
                                  skeleton[joint].use == JointUse::end || chain.kind == ChainKind::head;
            measured[joint] = landmark && !astray && !carried;
        }
    }
    return measured;
}

} // namespace

Index joint_named(const Body& body, std::string_view name) {
    const auto joint = std::ranges::find(body.skeleton.joints, name, &Joint::name);
    return joint == body.skeleton.joints.end() ? none : static_cast<Index>(joint - body.skeleton.joints.begin());
}

Hint hint_of(std::string_view joint, const glm::vec3& position, const UserTemplate* user, bool has_removals) {
    if (user == nullptr) {
        const std::optional<OwnName> own = chain_named(joint);
        if (!own) {
            return {position};
        }
        const bool is_limb = own->kind == ChainKind::leg || own->kind == ChainKind::arm;
        const bool drawn = own->number >= 0 && own->kind > ChainKind::head && (is_limb || has_removals);
        const bool of_several =
            joint.find("Front") != std::string_view::npos || joint.find("Hind") != std::string_view::npos;
        return {position, own->side, drawn ? std::nullopt : std::optional(own->kind),
                is_limb && !drawn ? 1 + static_cast<int>(of_several) : 0};
    }
    const Index index = joint_named(user->body, joint);
    if (index == none || user->body.chain_of[index] == none) {
        return {position};
    }
    const Chain& chain = user->body.chains[user->body.chain_of[index]];
    return {position, chain.side, chain.kind};
}

void add_marked_chains(Draft& draft, std::span<const Marker> markers) {
    Body& body = draft.body;
    std::map<std::pair<OwnName, std::string>, std::vector<const Marker*>> missing;
    for (const Marker& marker : markers) {
        // Only a limb whose joints are numbered can be added: the others come with a plan.
        const std::optional<OwnName> own = chain_named(marker.joint);
        if (own && own->number >= 0 && own->kind != ChainKind::head && joint_named(body, marker.joint) == none) {
            missing[{*own, counted(marker.joint).stem}].push_back(&marker);
        }
    }
    for (const auto& [key, group] : missing) {
        const OwnName& own = key.first;
        const std::string& stem = key.second;
        const int first =
            stem.ends_with('_') || own.kind > ChainKind::tail ? 1 : (own.kind == ChainKind::trunk ? -1 : 0);
        int bones = 0;
        for (const Marker* marker : group) {
            bones = std::clamp(counted(marker->joint).number - first + 1, bones, most_marked_bones);
        }
        const auto chain = std::ranges::find_if(
            body.chains, [&](const Chain& each) { return chain_named(body.skeleton[each.joints[0]].name) == own; });
        if (chain == body.chains.end() && own.kind > ChainKind::head) {
            add_new_chain(draft, own, group, first,
                          std::max(bones, own.kind == ChainKind::finger || bones == 0 ? 3 : 1));
        } else if (chain != body.chains.end() && bones > std::ssize(chain->joints)) {
            lengthen(body, *chain, bones);
            name_chain(body, *chain, stem, first);
            body.skeleton.joints[body.pelvis()].name = "Hips";
        }
    }
    for (Joint& joint : body.skeleton.joints) {
        joint.meaning = read_joint_name(joint.name);
    }
    complete(body);
}

void match_girdles(Body& body, std::span<const Marker> markers) {
    const auto strays = [&](const Body& named) {
        return std::ranges::count_if(markers,
                                     [&](const Marker& marker) { return joint_named(named, marker.joint) == none; });
    };
    for (std::size_t i = 0; i < body.chains.size() && strays(body) > 0; ++i) {
        if (const Joints& joints = body.chains[i].joints; body.chains[i].kind == ChainKind::leg && !body.upright) {
            Body other = body;
            Limb& leg = other.chains[i].limb;
            leg = leg.girdle == none
                      ? Limb{joints[0], joints[1], joints[2], joints.size() > 3 ? joints[3] : other.chains[i].tip}
                      : Limb{none, joints[0], joints[1], joints[2]};
            name_joints(other);
            if (strays(other) < strays(body)) {
                body = std::move(other);
            }
        }
    }
}

const Marker* stray_marker(const Body& body, std::span<const Marker> markers) {
    for (const Marker& marker : markers) {
        const std::string_view name = marker.joint;
        // A hand has no end where it has fingers.
        const bool needless =
            name.ends_with(end_suffix) && joint_named(body, name.substr(0, name.size() - end_suffix.size())) != none;
        if (!needless && joint_named(body, name) == none) {
            return &marker;
        }
    }
    return nullptr;
}

void apply_markers(Draft& draft, std::span<const Marker> markers, float size) {
    constexpr int rounds = 300;
    std::vector<Joint>& joints = draft.body.skeleton.joints;
    std::vector<std::optional<glm::vec3>> pins(joints.size());
    std::vector<glm::vec3> moves(joints.size(), glm::vec3(0.0F));
    for (const Marker& marker : markers) {
        if (const Index joint = joint_named(draft.body, marker.joint); joint != none) {
            pins[joint] = marker.position;
            moves[joint] = marker.position - joints[joint].position;
        }
    }
    // Each other joint moves by the mean of its neighbours' moves, of which the nearer count for more.
    const std::vector<bool> measured = measured_joints(draft.body, pins, size);
    for (int round = 0; round < (markers.empty() ? 0 : rounds); ++round) {
        std::vector<glm::vec4> sums(joints.size(), glm::vec4(0.0F));
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if (const Index parent = joints[i].parent; parent != none) {
                const float weight = 1 / (glm::distance(joints[i].position, joints[parent].position) + 0.1F);
                sums[i] += weight * glm::vec4(moves[parent], 1);
                sums[parent] += weight * glm::vec4(moves[i], 1);
            }
        }
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if (!measured[i] && !pins[i] && sums[i].w > 0) {
                moves[i] = glm::mix(moves[i], glm::vec3(sums[i]) / sums[i].w, 0.8F);
            }
        }
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        joints[i].position += moves[i];
    }
    for (std::size_t i = 0; i < draft.body.chains.size(); ++i) {
        const Joints own = with_tip(draft.body.chains[i]);
        const auto pinned = std::ranges::count_if(own, [&](Index joint) { return pins[joint].has_value(); });
        if (pinned >= 2) {
            draft.grounds[i] = {.marked = pinned + 1 >= std::ssize(own)};
        }
    }
}

} // namespace sinew::rigging::fitting
