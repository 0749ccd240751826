#include "body/hull.h"

#include "body/flesh.h"
#include "body/tuning.h"

namespace sinew {
namespace {

/// Every 15 degrees about the axis that a foot rolls over, at five leans, and straight to each side.
std::vector<glm::vec3> probe_directions() {
    std::vector<glm::vec3> directions{leftward, -leftward};
    for (int pitch = 0; pitch < 360; pitch += 15) {
        const float angle = static_cast<float>(pitch) * degree;
        for (const float lean : {-2.5F, -0.5F, 0.0F, 0.5F, 2.5F}) {
            directions.emplace_back(lean, -std::cos(angle), std::sin(angle));
        }
    }
    return directions;
}

Hull hull_of(const std::vector<Hull>& hulls, const Joints& joints) {
    Hull hull;
    for (const Index joint : joints) {
        hull.insert(hull.end(), hulls[joint].begin(), hulls[joint].end());
    }
    return hull;
}

} // namespace

std::vector<Hull> joint_hulls(const Scene& scene, const Body& body) {
    const std::vector<glm::vec3> directions = probe_directions();
    const float margin = body_tuning::flesh::speck_gap * body.height;
    std::vector<Hull> hulls(body.skeleton.joints.size());
    std::vector<std::vector<float>> extents(hulls.size());
    visit_surface(scene, body.skeleton, rest_model(scene, body), [&](const Primitive&, const Hull& points) {
        for (const HullPoint& point : points) {
            if (!(point.weights[0] > 0 && point.position.y > -margin && point.position.y < body.height + margin)) {
                continue;
            }
            Hull& hull = hulls[point.joints[0]];
            std::vector<float>& extent = extents[point.joints[0]];
            hull.resize(directions.size(), point);
            extent.resize(directions.size(), -std::numeric_limits<float>::infinity());
            for (std::size_t i = 0; i < directions.size(); ++i) {
                if (const float out = glm::dot(point.position, directions[i]); out > extent[i]) {
                    extent[i] = out;
                    hull[i] = point;
                }
            }
        }
    });
    for (Hull& hull : hulls) {
        Hull distinct;
        for (const HullPoint& point : hull) {
            if (std::ranges::count(distinct, point.position, &HullPoint::position) == 0) {
                distinct.push_back(point);
            }
        }
        hull = std::move(distinct);
    }
    return hulls;
}

Hull hand_hull(const Body& body, const std::vector<Hull>& hulls, const Limb& arm) {
    const Skeleton& skeleton = body.skeleton;
    const Index forearm = arm.lower != none ? arm.lower : arm.upper;
    Hull hull = hull_of(hulls, branch(skeleton, skeleton[arm.end].use == JointUse::end ? forearm : arm.end));
    std::erase_if(hull, [&](const HullPoint& point) {
        return glm::distance(point.position, skeleton.at(arm.end)) > skeleton.distance(forearm, arm.end);
    });
    return hull;
}

Hull foot_hull(const Body& body, const std::vector<Hull>& hulls, const Limb& leg) {
    const Skeleton& skeleton = body.skeleton;
    Hull hull = hull_of(hulls, branch(skeleton, leg.lower != none ? leg.lower : leg.upper));
    const float top = skeleton.at(leg.end).y + body_tuning::flesh::foot_top * body.leg_length;
    std::erase_if(hull, [top](const HullPoint& point) { return point.position.y > top; });
    if (hull.empty()) {
        const glm::vec3 ball = skeleton[leg.end].reach > 0 ? ankle_to_ball(body, leg) : glm::vec3(0);
        for (const glm::vec3& offset : {ball, upward * ball.y}) {
            hull.push_back({skeleton.at(leg.end) + offset, {leg.end, 0, 0, 0}, {1, 0, 0, 0}});
        }
    }
    return hull;
}

Hull chain_hull(const std::vector<Hull>& hulls, const Chain& chain) {
    return hull_of(hulls, chain.joints);
}

glm::vec3 place(const Body& body, const HullPoint& point, const Frame& frame) {
    glm::vec3 sum(0);
    for (int k = 0; k < 4 && point.weights[k] > 0; ++k) {
        const Placement& joint = frame[point.joints[k]];
        sum += point.weights[k] * (joint.position + joint.turn * (point.position - body.skeleton.at(point.joints[k])));
    }
    return sum;
}

float lowest_point(const Body& body, const Hull& hull, const Frame& frame) {
    float lowest = std::numeric_limits<float>::infinity();
    for (const HullPoint& point : hull) {
        lowest = std::min(lowest, place(body, point, frame).y);
    }
    return lowest;
}

glm::vec3 ankle_to_ball(const Body& body, const Limb& leg) {
    const Skeleton& skeleton = body.skeleton;
    const glm::vec3 foot = skeleton.between(leg.end, leg.toe != none ? leg.toe : main_path(skeleton, leg.end).back());
    if (leg.toe != none || glm::length(foot) > body_tuning::flesh::least_foot * body.leg_length) {
        return foot;
    }
    const bool has_foot = body.upright && (skeleton[leg.end].use != JointUse::end || !skeleton.has_flesh);
    return body_tuning::flesh::usual_foot * (has_foot ? body.leg_length : 0.0F);
}

} // namespace sinew
