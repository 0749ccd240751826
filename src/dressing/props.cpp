#include "dressing/appending.h"
#include "dressing/carrying.h"
#include "dressing/grip.h"
#include "dressing/sockets.h"
#include "finishing/hierarchy.h"
#include "finishing/steps.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <sinew/animation.h>

#include <fmt/ranges.h>
#include <glm/matrix.hpp>

#include <cmath>

namespace sinew::dressing {
namespace {

constexpr struct {
    float edge_steps = 100;          // Along the prop's whole size, so that a plain box has points at the grip too.
    std::size_t most_points = 20000; // Of a dense prop, every so many stand for the rest.
    std::size_t outline = 48;        // Leaves 3 cm between the points on a sword.
    float in_hand = 0.5F;            // Hand lengths from the grip: what is nearer goes wherever the hand does.
    float largest = 3;               // Of the body's size. A pike is about 2.5.
    float smallest = 0.005F;         // A ring is about 0.01.
    float shows = 0.02F;             // Of the body's size, in the head or the floor.
} prop_rules;

/// In lower case, without what only parts the words: "Right_Hand" and "right-hand" are the same.
std::string plain_spelling(std::string_view name) {
    return fmt::format("{}", fmt::join(words_of(name), ""));
}

Socket choose_socket(const Scene& scene, const Figure& figure, const std::string& wanted) {
    const std::vector<Socket> sockets = sockets_of(scene, figure);
    if (sockets.empty()) {
        fail(ErrorKind::bad_argument, "the character has no skeleton to hold a prop; rig it first");
    }
    std::vector<std::string_view> names;
    for (const Socket& socket : sockets) {
        const bool is_default = socket.name == "right-hand" || socket.name == "mouth";
        const bool is_named = wanted.find_first_of("0123456789") == std::string::npos &&
                              plain_spelling(wanted) == plain_spelling(socket.name);
        if (wanted.empty() ? is_default : is_named || wanted == socket.node_name) {
            return socket;
        }
        names.push_back(socket.name);
    }
    const Index node = wanted.empty() ? none : find_node(scene, wanted);
    if (node == none || figure.body.skeleton.joint_of_node[node] == none) {
        fail(ErrorKind::bad_argument, "the character has no socket \"{}\"; it has {}, and any joint's name will do",
             wanted.empty() ? "right-hand" : wanted, fmt::join(names, ", "));
    }
    const float scale = std::cbrt(std::abs(glm::determinant(glm::mat3(to_matrix(figure.model[node])))));
    return {wanted, wanted + "Socket", node, {.scale = glm::vec3(std::isnormal(scale) ? 1 / scale : 1.0F)}};
}

/// Points along the edges of a scene whose nodes do not move its meshes.
Points edge_points(const Scene& flat, const glm::mat4& placement) {
    const float step = glm::length(bounds(flat, default_pose(flat)).size()) / prop_rules.edge_steps;
    Points points;
    for (const Mesh& mesh : flat.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            const std::vector<std::uint32_t>& corners = primitive.indices;
            for (std::size_t i = 0; i < corners.size(); i += corners.size() / prop_rules.most_points + 1) {
                const std::size_t next = primitive.topology == Topology::triangles ? i - i % 3 + (i + 1) % 3 : i;
                const glm::vec3& from = primitive.positions[corners[i]];
                const glm::vec3& to = primitive.positions[corners[next]];
                const int steps = std::isnormal(step) ? static_cast<int>(glm::distance(from, to) / step) + 1 : 1;
                for (int k = 0; k < steps; ++k) {
                    const float share = static_cast<float>(k) / static_cast<float>(steps);
                    points.emplace_back(placement * glm::vec4(glm::mix(from, to, share), 1));
                }
            }
        }
    }
    return points;
}

/// A few of the points, each the furthest from `origin` and those before it. None is within `least` of the origin.
Points spread_out(std::span<const glm::vec3> points, const glm::vec3& origin, float least) {
    std::vector<float> gaps;
    gaps.reserve(points.size());
    for (const glm::vec3& point : points) {
        gaps.push_back(glm::distance(point, origin) > least ? glm::distance(point, origin) : 0.0F);
    }
    Points chosen;
    for (auto furthest = std::ranges::max_element(gaps); chosen.size() < prop_rules.outline && *furthest > 0;
         furthest = std::ranges::max_element(gaps)) {
        chosen.push_back(points[furthest - gaps.begin()]);
        for (std::size_t i = 0; i < gaps.size(); ++i) {
            gaps[i] = std::min(gaps[i], glm::distance(points[i], chosen.back()));
        }
    }
    return chosen;
}

void doubt_prop(const Scene& flat, const PropOptions& options, float body_size, Warnings& warnings) {
    const Bounds box = bounds(flat, default_pose(flat));
    const float size = longest_side(box) * options.size;
    const glm::vec3 socket = glm::inverse(to_matrix(prop_transform(options)))[3];
    const float gap = glm::distance(socket, glm::clamp(socket, box.min, box.max)) * options.size;
    if (size > prop_rules.largest * body_size || size < prop_rules.smallest * body_size) {
        warn(warnings, WarningKind::unsure,
             "unsure of the prop's size: it measures {:.3g} m, and the character {:.3g} m; give the prop a size, or "
             "the character a height",
             size, body_size);
    } else if (gap > std::max(size, body_size / 10) && options.offset == glm::vec3(0)) {
        warn(warnings, WarningKind::unsure,
             "unsure of the prop's place: it lies {:.3g} m from its own origin, which goes to the socket; move the "
             "origin to the grip, or give the prop an offset",
             gap);
    }
}

/// Whether the clip decides how that arm stands. One that is added to another does not, nor one for other parts alone.
bool poses_arm(const Body& body, const Chain& arm, const Clip& clip) {
    const Chain* neck = body.find(ChainKind::neck) != nullptr ? body.find(ChainKind::neck) : body.find(ChainKind::head);
    const auto counts = [&](const Track& track) {
        const Index joint = body.skeleton.joint_of_node[track.node];
        if (track.property == Property::morph_weights || joint == none) {
            return false;
        }
        return clip.layering == Layering::partial ? within(body.skeleton, joint, arm.joints[0])
                                                  : neck == nullptr || !within(body.skeleton, joint, neck->joints[0]);
    };
    return clip.layering != Layering::additive && std::ranges::any_of(clip.tracks, counts);
}

/// The arm whose hand carries that node, or null.
const Chain* arm_holding(const Body& body, Index node) {
    const Index joint = node == none ? none : body.skeleton.joint_of_node[node];
    for (const Chain* arm : body.all(ChainKind::arm)) {
        const Index end = arm->limb.end;
        const bool is_stump = end != none && body.skeleton[end].use == JointUse::end;
        if (end != none && within(body.skeleton, joint, is_stump ? body.skeleton[end].parent : end)) {
            return arm;
        }
    }
    return nullptr;
}

/// The scene's clips with a prop in the arm's hand. `prop` is in the body's space.
std::vector<Clip> clips_holding(const Scene& scene, const Figure& figure, const Chain& arm, const Points& prop,
                                Warnings& warnings) {
    const Body& body = figure.body;
    const Grip grip = find_grip(figure, arm);
    const std::vector<NodeRotation> fingers = close_fingers(scene, figure, grip, prop);
    Burden burden{&arm, grip.hand, spread_out(prop, grip.centre, prop_rules.in_hand * grip.hand_length)};
    const glm::mat4 to_hand = glm::inverse(to_matrix(figure.model[body.skeleton[grip.hand].node]));
    for (glm::vec3& point : burden.points) {
        point = to_hand * glm::vec4(point, 1);
    }
    const float rate = finishing::keyed_rate(scene);
    std::vector<Clip> clips = scene.clips;
    for (Clip& clip : clips) {
        if (!poses_arm(body, arm, clip)) {
            continue;
        }
        const std::array ends{start_time(clip), duration(clip)};
        for (const NodeRotation& finger : fingers) {
            Track track{finger.node, Property::rotation};
            for (std::size_t end = 0; end < (ends[0] < ends[1] ? 2 : 1); ++end) {
                add_key(track, ends[end], finger.local);
            }
            put_track(clip, std::move(track));
        }
        if (const float depth = carry_clear(scene, figure, burden, rate, clip); depth > prop_rules.shows * body.size) {
            warn(warnings, WarningKind::approximated,
                 "in clip \"{}\" the arm cannot keep the prop out of the head and the floor, by {:.2g} m", clip.name,
                 depth);
        }
    }
    return clips;
}

/// Adds a node for the prop, which has its mesh or else a child for each of them.
Index add_prop_nodes(Scene& scene, Scene flat, Index socket, const Transform& local) {
    const std::vector<Node> parts = flat.nodes;
    const auto name_of = [&](const std::string& name) { return free_node_name(scene, name.empty() ? "Prop" : name); };
    const Index first_mesh = append_meshes(scene, std::move(flat));
    const auto holder = static_cast<Index>(scene.nodes.size());
    if (parts.size() > 1) {
        scene.nodes.push_back({name_of(""), socket, local});
    }
    for (Node part : parts) {
        part.mesh += first_mesh;
        part.name = name_of(part.name.empty() ? scene.meshes[part.mesh].name : part.name);
        part.parent = parts.size() > 1 ? holder : socket;
        part.local = parts.size() > 1 ? Transform() : local;
        scene.nodes.push_back(std::move(part));
    }
    return holder;
}

} // namespace
} // namespace sinew::dressing

namespace sinew {

Transform prop_transform(const PropOptions& options) {
    return {options.offset, glm::quat(glm::radians(options.turn)), glm::vec3(options.size)};
}

PropReport hold(Scene& character, const Scene& prop, const PropOptions& options) {
    using namespace dressing;
    if (!(options.size > 0) || !std::isfinite(options.size + glm::length(options.offset) + glm::length(options.turn))) {
        fail(ErrorKind::bad_argument, "a prop's offset and turn must be finite, and its size positive");
    }
    Scene flat = posed(prop, default_pose(prop));
    if (flat.nodes.empty()) {
        fail(ErrorKind::bad_argument, "the prop has no mesh, only {} nodes and {} clips", prop.nodes.size(),
             prop.clips.size());
    }
    const Figure figure(character);
    const Socket socket = choose_socket(character, figure, options.socket);
    PropReport report{.socket = socket.name};
    doubt_prop(flat, options, figure.body.size, report.warnings);
    if (!prop.clips.empty()) {
        warn(report.warnings, WarningKind::left_out, "a prop is rigid, so its own clips are left out");
    }
    if (const Chain* arm = arm_holding(figure.body, socket.parent)) {
        const glm::mat4 placement =
            to_matrix(figure.model[socket.parent]) * to_matrix(socket.local) * to_matrix(prop_transform(options));
        character.clips = clips_holding(character, figure, *arm, edge_points(flat, placement), report.warnings);
    }
    report.node = add_prop_nodes(character, std::move(flat), socket_node(character, socket), prop_transform(options));
    return report;
}

} // namespace sinew
