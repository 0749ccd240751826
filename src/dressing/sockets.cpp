#include "dressing/sockets.h"

#include "dressing/grip.h"
#include "geometry/signals.h"
#include "platform/fail.h"

#include <glm/matrix.hpp>

#include <cmath>

namespace sinew::dressing {
namespace {

/// Lengths are shares of the body's size, unless they say otherwise.
constexpr struct {
    float probe = 0.02F;        // The radius of the ray that looks for the skin.
    float bare = 0.06F;         // From a bone to the skin, where no flesh shows it.
    float stray = 0.03F;        // The share of the head's skin, at each side, that is a nose, an ear or a tuft.
    float brow = 0.85F;         // From the crown down to a hat's band, in the skull's radii.
    float blades = 0.25F;       // Of the way from the shoulders to the pelvis.
    float belt = 0.04F;         // Above the hip joints.
    float hilt_gap = 0.015F;    // Between the hip and what hangs there.
    float sheath = 35 * degree; // By which a blade at the hip points back from straight down.
    float snout = 0.3F;         // The share of the head's length that bites,
    float bite = 0.35F;         // and the share of that skin that lies under the bite.
} sites;

/// A socket in the body's space.
struct Site {
    std::string name;
    std::string node_name;
    Index joint;
    Transform place;
};

float quantile_along(std::span<const glm::vec3> points, int axis, float share) {
    Signal values;
    values.reserve(points.size());
    for (const glm::vec3& point : points) {
        values.push_back(point[axis]);
    }
    return quantile(std::move(values), share);
}

/// Where a ray from inside the body leaves the last of its trunk, its legs and their clothes.
glm::vec3 on_trunk(const Figure& figure, const glm::vec3& from, const glm::vec3& way) {
    const Body& body = figure.body;
    const Chain* head = body.find(ChainKind::head);
    const auto is_trunk = [&](Index joint) {
        const ChainKind kind = figure.kind_of(joint);
        return kind == ChainKind::trunk || kind == ChainKind::leg ||
               (kind == ChainKind::loose && (head == nullptr || !within(body.skeleton, joint, head->joints[0])));
    };
    float reach = 0;
    for (const glm::vec3& point : figure.skin_of(is_trunk)) {
        if (glm::length(across(point - from, way)) < sites.probe * body.size) {
            reach = std::max(reach, glm::dot(point - from, way));
        }
    }
    return from + way * (reach > 0 ? reach : sites.bare * body.size);
}

Points head_skin(const Figure& figure, const Chain& head) {
    return figure.skin_of([&](Index joint) {
        const ChainKind kind = figure.kind_of(joint);
        return within(figure.body.skeleton, joint, head.joints[0]) &&
               (kind == ChainKind::head || kind == ChainKind::jaw);
    });
}

Site mouth_site(const Figure& figure, const Chain& head) {
    Points skin = head_skin(figure, head);
    glm::vec3 place = figure.body.skeleton.at(head.tip);
    if (!skin.empty()) {
        const float front = glm::mix(quantile_along(skin, 2, 1), quantile_along(skin, 2, 0), sites.snout);
        std::erase_if(skin, [front](const glm::vec3& point) { return point.z < front; });
        place = {quantile_along(skin, 0, 0.5F), quantile_along(skin, 1, sites.bite), quantile_along(skin, 2, 0.5F)};
    }
    return {"mouth", "MouthSocket", head.joints[0], {place, basis(-upward, leftward)}};
}

Site saddle_site(const Figure& figure) {
    const Skeleton& skeleton = figure.body.skeleton;
    const Chain& trunk = figure.body.trunk();
    const glm::vec3 middle = (skeleton.at(trunk.joints[0]) + skeleton.at(trunk.tip)) / 2.0F;
    const Index joint =
        std::ranges::min(trunk.joints, {}, [&](Index each) { return glm::distance(skeleton[each].centre, middle); });
    return {"saddle", "SaddleSocket", joint, {on_trunk(figure, middle, upward)}};
}

Site back_site(const Figure& figure) {
    const Body& body = figure.body;
    const glm::vec3 inside =
        glm::mix(middle(body, rest_frame(body), ChainKind::arm), body.skeleton.at(body.pelvis()), sites.blades);
    return {"back", "BackSocket", body.chest(), {on_trunk(figure, inside, -forward)}};
}

Site hip_site(const Figure& figure, const Chain& leg) {
    const Body& body = figure.body;
    const bool left = leg.side == BodySide::left;
    const glm::vec3 outward = left ? leftward : -leftward;
    const glm::vec3 inside = body.skeleton.at(leg.limb.upper) + upward * sites.belt * body.size;
    return {left ? "left-hip" : "right-hip",
            left ? "LeftHipSocket" : "RightHipSocket",
            body.pelvis(),
            {on_trunk(figure, inside, outward) + outward * sites.hilt_gap * body.size,
             glm::angleAxis(pi + sites.sheath, leftward)}};
}

std::vector<Site> find_sites(const Figure& figure) {
    const Body& body = figure.body;
    std::vector<Site> found;
    for (const BodySide side : {BodySide::right, BodySide::left}) {
        if (const Chain* arm = body.find(ChainKind::arm, side); arm != nullptr && arm->limb.upper != none) {
            const Grip grip = find_grip(figure, *arm);
            const bool left = side == BodySide::left;
            found.push_back({left ? "left-hand" : "right-hand",
                             left ? "LeftHandSocket" : "RightHandSocket",
                             grip.hand,
                             {grip.centre, handle_axes(grip)}});
        }
    }
    const bool is_person = body.upright && !found.empty();
    if (const Chain* head = body.find(ChainKind::head)) {
        found.push_back({"head", "HeadSocket", head->joints[0], {skull_of(figure, *head).centre}});
        if (!is_person) {
            found.push_back(mouth_site(figure, *head));
        }
    }
    found.push_back(body.upright ? back_site(figure) : saddle_site(figure));
    for (const BodySide side : {BodySide::left, BodySide::right}) {
        if (is_biped(body)) {
            found.push_back(hip_site(figure, *body.find(ChainKind::leg, side)));
        }
    }
    return found;
}

} // namespace

Ball skull_of(const Figure& figure, const Chain& head) {
    const Skeleton& skeleton = figure.body.skeleton;
    Points skin = head_skin(figure, head);
    if (skin.empty()) {
        return {glm::mix(skeleton.at(head.joints[0]), skeleton.at(head.tip), 0.5F), sites.bare * figure.body.size};
    }
    const auto ends = [&skin](int axis) {
        return glm::vec2(quantile_along(skin, axis, sites.stray), quantile_along(skin, axis, 1 - sites.stray));
    };
    const float chin = quantile_along(skin, 1, 0.5F);
    std::erase_if(skin, [chin](const glm::vec3& point) { return point.y < chin; });
    const glm::vec2 x = ends(0);
    const glm::vec2 z = ends(2);
    const float radius = (x.y - x.x) / 2;
    return {{(x.x + x.y) / 2, std::max(ends(1).y - sites.brow * radius, chin), (z.x + z.y) / 2}, radius};
}

std::vector<Socket> sockets_of(const Scene& scene, const Figure& figure) {
    std::vector<Socket> sockets;
    for (const Site& site : figure.body.chains.empty() ? std::vector<Site>() : find_sites(figure)) {
        if (const Index own = find_node(scene, site.node_name); own != none) {
            sockets.push_back({site.name, site.node_name, scene.nodes[own].parent, scene.nodes[own].local});
            continue;
        }
        const Index parent = figure.body.skeleton[site.joint].node;
        const glm::mat4 local =
            parent == none ? glm::mat4(0) : glm::inverse(to_matrix(figure.model[parent])) * to_matrix(site.place);
        if (std::isnormal(glm::determinant(local))) {
            sockets.push_back({site.name, site.node_name, parent, to_transform(local)});
        }
    }
    return sockets;
}

Index socket_node(Scene& scene, const Socket& socket) {
    if (find_node(scene, socket.node_name) == none) {
        scene.nodes.push_back({socket.node_name, socket.parent, socket.local});
    }
    return find_node(scene, socket.node_name);
}

} // namespace sinew::dressing

namespace sinew {

std::vector<Socket> find_sockets(const Scene& character) {
    return dressing::sockets_of(character, dressing::Figure(character));
}

void add_sockets(Scene& character) {
    const std::vector<Socket> sockets = find_sockets(character);
    if (sockets.empty()) {
        fail(ErrorKind::failed, "it has no skeleton to give sockets; rig it first");
    }
    for (const Socket& socket : sockets) {
        dressing::socket_node(character, socket);
    }
}

} // namespace sinew
