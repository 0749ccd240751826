// The joints on the midline: the trunk between the limbs, and the head and the tail beyond them.
#include "fit.h"
#include "ridges.h"

#include "scene/geometry.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

/// Puts each anchor beside the limbs that hang from it.
void place_anchors(Fit& fit) {
    const Template& shape = *fit.shape;
    for (const std::vector<Limb>* limbs : {&shape.arms, &shape.legs}) {
        for (const Limb& limb : *limbs) {
            const Index root = limb.joints.front();
            const glm::vec3 between = (fit.at(root) + fit.at(shape.joints[root].twin)) / 2.0F;
            glm::vec3 anchor = between + (shape.rest(limb.anchor) - shape.rest(root)) * fit.scale;
            if (shape.upright) { // Some skeletons have their pelvis joint far behind the hips.
                const float room = fit.body.midline_depth(between) / 2;
                anchor.z = std::clamp(anchor.z, between.z - room, between.z + room);
            }
            fit.place(limb.anchor, {0, anchor.y, anchor.z}, Basis::derived);
        }
    }
}

/// Moves a joint to the trunk's middle, and from there a little towards the back, where a spine lies.
glm::vec3 in_trunk(const Fit& fit, const glm::vec3& point) {
    const glm::vec3 back = fit.shape->upright ? glm::vec3(0, 0, -1) : glm::vec3(0, 1, 0);
    const float bias = fit.shape->upright ? 0.15F : 0.35F; // Of the trunk's radius.
    const float behind = fit.body.reach(point, back);
    const float ahead = fit.body.reach(point, -back);
    const float radius = (behind + ahead) / 2;
    const glm::vec3 wanted = point + back * (behind - radius + bias * radius);
    // A pack or a neck on one side would draw it too far.
    const float limit = fit.body.depth(point) / 3;
    return point + back * std::clamp(glm::dot(wanted - point, back), -limit, limit);
}

void fit_trunk(Fit& fit) {
    const Template& shape = *fit.shape;
    const Chain& trunk = shape.trunk;
    const glm::vec3 start = fit.at(trunk.front());
    const glm::vec3 span = fit.at(trunk.back()) - start;
    const std::vector<float> distances = shape.distances(trunk);
    float outside = 0;
    for (std::size_t i = 0; i < trunk.size(); ++i) {
        const bool anchored = i == 0 || fit.joints[trunk[i]].basis != Basis::none;
        glm::vec3 position = anchored ? fit.at(trunk[i]) : start + span * (distances[i] / distances.back());
        position.x = 0;
        fit.place(trunk[i], i == 0 || (anchored && !shape.upright) ? position : in_trunk(fit, position),
                  Basis::derived);
        outside += fit.body.depth(position) < 1.5F ? 1.0F : 0.0F;
    }
    fit.misfit += 8 * outside / static_cast<float>(trunk.size());
    if (trunk.size() > 1) {
        const glm::vec3 rest = shape.rest(trunk.back()) - shape.rest(trunk.front());
        const float stretch = (glm::length(span) + 1) / (glm::length(rest) * fit.scale + 1);
        fit.misfit += excess(angle_between(span, rest), 0, 20, 12) + excess(std::log(stretch), -0.5F, 0.9F, 0.25F);
    }
}

void place_collars(Fit& fit) {
    const Template& shape = *fit.shape;
    for (const std::vector<Limb>* limbs : {&shape.arms, &shape.legs}) {
        for (const Limb& limb : *limbs) {
            const Index root = limb.joints.front();
            for (const Index joint : limb.collar) {
                const glm::vec3 offset = (shape.rest(joint) - shape.rest(root)) * fit.scale;
                const float share = std::clamp(shape.rest(joint).x / std::max(shape.rest(root).x, 1e-3F), 0.0F, 1.0F);
                const auto beside = [&](const glm::vec3& at) {
                    const glm::vec3 wanted(at.x * share, at.y + offset.y, at.z + offset.z);
                    return fit.body.depth(wanted) > 1 ? wanted : glm::mix(fit.at(limb.anchor), at, share);
                };
                fit.place(joint, beside(fit.at(root)), Basis::derived);
                fit.place(shape.joints[joint].twin, beside(fit.at(shape.joints[root].twin)), Basis::derived);
            }
        }
    }
}

/// A head above an upright trunk. The neck has the body's proportions, however large the head is, or ends at a
/// narrowing near there.
void fit_upright_head(Fit& fit) {
    constexpr float least_depth = 1.5F;   // Cells. Anything thinner is a plume or a strand of hair.
    constexpr float face_evidence = 1.5F; // For a head that is a whole radius ahead of its neck.
    const Template& shape = *fit.shape;
    const Body& body = fit.body;
    const glm::vec3 chest = fit.at(shape.trunk.back());
    const float base = shape.rest(shape.trunk.back()).y;
    const float skull = shape.rest(shape.head[shape.head.size() - std::min<std::size_t>(2, shape.head.size())]).y;
    const float usual = std::max((skull - base) * fit.scale, 1.0F);
    Curve line = climb(body, chest, 1);
    while (line.size() > 1 && body.depth(line.back()) < least_depth) {
        line.pop_back();
    }
    smooth(line, 6);
    const float top = last_position(line) + least_depth;
    if (top < usual) {
        fit.lack("head", shape.head);
        return;
    }
    const auto girth = [&](float at) { return body.section(point_at(line, at), {0, 1, 0}).radius + 0.5F; };
    float neck = usual;
    float least = std::numeric_limits<float>::max();
    for (int k = -8; k <= 8; ++k) {
        const float at = std::min(usual * (0.92F + 0.04F * static_cast<float>(k)), 0.8F * top);
        if (const float cost = std::log(girth(at)) + excess(static_cast<float>(k), 0, 0, 18); cost < least) {
            least = cost;
            neck = at;
        }
    }
    const float head = std::min(neck + 0.08F * usual, 0.85F * top);
    const glm::vec3 throat = point_at(line, neck);
    for (const Index joint : shape.head) {
        const float at = head * (shape.rest(joint).y - base) / std::max(skull - base, 1e-3F);
        fit.place(joint, {0, chest.y + at, point_at(line, std::min(at, neck)).z},
                  shape.rest(joint).y < skull ? Basis::derived : Basis::measured);
    }
    fit.place(shape.head.back(), {0, chest.y + top, throat.z}, Basis::measured);

    const float middle = glm::mix(neck, top, 0.4F);
    const float jut = (body.section(point_at(line, middle), {0, 1, 0}).centre.z - throat.z) / girth(middle);
    fit.facing += face_evidence * std::clamp(jut, -0.5F, 0.5F);
    fit.misfit += excess((chest.y + top) / body.size.y, 0.8F, 2, 0.08F) +
                  excess((top - head) / fit.scale, 0.07F, 1.2F, 0.03F) +
                  std::min(excess(girth(neck) / girth(middle), 0, 0.85F, 0.25F), 1.0F);
}

/// The longest ridge on the mirror from `start` to somewhere on the side of it that `direction` points to.
Curve midline_ridge(const Body& body, const glm::vec3& start, const glm::vec3& direction) {
    Volume slice{.size = {3, static_cast<int>(body.size.y) + 3, static_cast<int>(body.size.z) + 3},
                 .origin = {-1, -1, -1 - body.size.z / 2}};
    slice.depths.resize(static_cast<std::size_t>(slice.size.x) * slice.size.y * slice.size.z);
    for (int z = 1; z + 1 < slice.size.z; ++z) {
        for (int y = 1; y + 1 < slice.size.y; ++y) {
            slice.depths[slice.index({1, y, z})] = body.depth(slice.to_scene({1, y, z}));
        }
    }
    const glm::vec3 source = glm::round(slice.from_scene(start));
    const std::vector<RidgeCell> cells =
        trace_ridges(slice, [&](const RidgeCell& cell) { return cell.position == source; });
    int tip = -1;
    float best = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const float onward = glm::dot(cells[i].position - source, direction);
        if (cells[i].length > 0 && onward > 0 && cells[i].length + onward > best) {
            best = cells[i].length + onward;
            tip = static_cast<int>(i);
        }
    }
    Curve ridge = tip < 0 ? Curve{source} : way_to(cells, tip);
    for (glm::vec3& point : ridge) {
        point = {0, slice.to_scene(point).y, slice.to_scene(point).z};
    }
    return ridge;
}

/// How much of a body lies along `ridge` beyond the trunk, counting more what is higher.
float bulk(const Body& body, const Curve& ridge) {
    float sum = 0;
    for (auto i = static_cast<std::size_t>(body.depth(ridge.front())); i < ridge.size(); ++i) {
        sum += body.depth(ridge[i]) * body.depth(ridge[i]) * ridge[i].y * ridge[i].y;
    }
    return sum;
}

/// Spreads a chain along `ridge`, from the position `first` to its end.
void lay_along(Fit& fit, const Chain& chain, const Curve& ridge, float first) {
    const std::vector<float> distances = fit.shape->distances(chain);
    for (std::size_t i = 0; i < chain.size(); ++i) {
        const bool tip = i + 1 == chain.size();
        const float share = tip ? 1 : distances[i] / distances.back();
        fit.place(chain[i], point_at(ridge, glm::mix(first, last_position(ridge), share)),
                  tip ? Basis::measured : Basis::derived);
    }
}

/// The position on `ridge` just beyond the neck, where the head is clearly thicker than that.
std::optional<float> base_of_skull(const Body& body, const Curve& ridge) {
    float swelling = 1.1F;
    std::optional<float> base;
    std::size_t neck = ridge.size() / 4; // Before that lies the chest.
    for (std::size_t i = neck; i < ridge.size(); ++i) {
        neck = body.depth(ridge[i]) < body.depth(ridge[neck]) ? i : neck;
        if (const float ratio = body.depth(ridge[i]) / (body.depth(ridge[neck]) + 0.5F); ratio > swelling) {
            swelling = ratio;
            base = static_cast<float>(neck + i) / 2;
        }
    }
    return base;
}

float fit_level_head(Fit& fit) {
    const Template& shape = *fit.shape;
    const Curve ridge = midline_ridge(fit.body, fit.at(shape.trunk.back()), {0, 0, 1});
    const float chest = fit.body.depth(ridge.front());
    if (last_position(ridge) < 1.5F * chest + 0.1F * fit.scale) {
        fit.lack("head", shape.head);
        return 0;
    }
    const float neck = glm::distance(shape.rest(shape.trunk.back()), shape.rest(shape.head.front()));
    const std::vector<float> distances = shape.distances(shape.head);
    const float whole = neck + distances.back();
    const float skull = (neck + distances[distances.size() - std::min<std::size_t>(2, distances.size())]) / whole;
    const float usual = skull * last_position(ridge);
    const float found = std::min(usual, base_of_skull(fit.body, ridge).value_or(usual));
    for (std::size_t i = 0; i + 1 < shape.head.size(); ++i) {
        fit.place(shape.head[i], point_at(ridge, found * (neck + distances[i]) / (skull * whole)), Basis::derived);
    }
    fit.place(shape.head.back(), ridge.back(), Basis::measured);
    return bulk(fit.body, ridge);
}

float fit_tail(Fit& fit) {
    constexpr float root_depth = 0.55F; // Against the depth at the hips.
    constexpr float least_tail = 0.15F; // Of the template's height.
    const Template& shape = *fit.shape;
    const Curve ridge = midline_ridge(fit.body, fit.at(shape.trunk.front()), {0, 0, -1});
    const float hips = fit.body.depth(ridge.front());
    float root = 0;
    while (root < std::min(last_position(ridge), 2 * hips) &&
           fit.body.depth(point_at(ridge, root)) > root_depth * hips) {
        root += 1;
    }
    if (last_position(ridge) - root > std::max(least_tail * fit.scale, hips)) {
        lay_along(fit, shape.tail, ridge, root);
    } else if (shape.name.empty()) {
        lay_along(fit, shape.tail, ridge, root / 2);
    } else {
        for (const Index joint : shape.tail) {
            fit.joints[joint].basis = Basis::absent;
        }
    }
    return bulk(fit.body, ridge);
}

} // namespace

void fit_spine(Fit& fit) {
    constexpr float head_evidence = 1.5F; // For an animal with all its bulk at the front.
    const Template& shape = *fit.shape;
    place_anchors(fit);
    fit_trunk(fit);
    place_collars(fit);
    const float tail = shape.tail.empty() ? 0 : fit_tail(fit);
    if (shape.head.empty()) {
        return;
    }
    if (shape.upright) {
        // An animal seen from the front can pass for a figure, but for all that lies behind it.
        const float tail_length = shape.tail.empty() ? 0 : shape.distances(shape.tail).back();
        fit.misfit += std::min(excess(fit.body.size.z / fit.body.size.y, 0, 0.65F + tail_length, 0.2F), 3.0F);
        fit_upright_head(fit);
    } else {
        const float head = fit_level_head(fit);
        fit.facing += head_evidence * (head - tail) / (head + tail + 1);
    }
}

} // namespace sinew::fitting
