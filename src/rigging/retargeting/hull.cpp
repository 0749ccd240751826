#include "hull.h"

#include "alignment.h"

namespace sinew::retargeting {
namespace {

/// Every 15 degrees about the axis that a foot rolls over, at three leans, and straight to each side.
std::vector<glm::vec3> probe_directions() {
    std::vector<glm::vec3> directions{leftward, -leftward};
    for (int pitch = 0; pitch < 360; pitch += 15) {
        const float angle = static_cast<float>(pitch) * degree;
        for (const float lean : {-0.5F, 0.0F, 0.5F}) {
            directions.emplace_back(lean, -std::cos(angle), std::sin(angle));
        }
    }
    return directions;
}

/// How a mesh's vertices reach the figure's pose: for each of its skin's joints, or for its one rigid node.
struct MeshBinding {
    std::vector<Index> joints;
    std::vector<glm::mat4> matrices;

    void add(const Scene& scene, const Skeleton& skeleton, Index node, glm::mat4 matrix) {
        for (; node != none && skeleton.joint_of_node[node] == none; node = scene.nodes[node].parent) {
            matrix = to_matrix(scene.nodes[node].local) * matrix;
        }
        joints.push_back(node == none ? none : skeleton.joint_of_node[node]);
        matrices.push_back(node == none ? matrix : skeleton[joints.back()].rest * matrix);
    }

    [[nodiscard]] HullPoint point(const glm::vec3& position, const Influences& influences) const {
        HullPoint result;
        float total = 0;
        for (int k = 0; k < 4; ++k) {
            const Index joint = joints[influences.joints[k]];
            if (joint != none && influences.weights[k] > 0) {
                result.joints[k] = joint;
                result.weights[k] = influences.weights[k];
                result.position +=
                    glm::vec3(matrices[influences.joints[k]] * glm::vec4(position, 1)) * result.weights[k];
                total += result.weights[k];
            }
        }
        return total > 0 ? HullPoint{result.position / total, result.joints, result.weights / total} : result;
    }
};

MeshBinding bind_mesh(const Scene& scene, const Skeleton& skeleton, Index node) {
    MeshBinding binding;
    if (const Index skin = scene.nodes[node].skin; skin != none) {
        for (std::size_t i = 0; i < scene.skins[skin].joints.size(); ++i) {
            binding.add(scene, skeleton, scene.skins[skin].joints[i], scene.skins[skin].inverse_binds[i]);
        }
    } else {
        binding.add(scene, skeleton, node, glm::mat4(1));
    }
    return binding;
}

void keep_if_outermost(Hull& hull, const HullPoint& point, const std::vector<glm::vec3>& directions) {
    hull.resize(directions.size(), point);
    for (std::size_t i = 0; i < directions.size(); ++i) {
        if (glm::dot(point.position - hull[i].position, directions[i]) > 0) {
            hull[i] = point;
        }
    }
}

void add_new_points(Hull& hull, const Hull& points) {
    const std::size_t first = hull.size();
    for (const HullPoint& point : points) {
        if (std::ranges::count(std::span(hull).subspan(first), point.position, &HullPoint::position) == 0) {
            hull.push_back(point);
        }
    }
}

Hull branch_hull(const Figure& figure, const std::vector<Hull>& hulls, Index root) {
    Hull hull;
    for (const Index joint : branch(figure.skeleton, root)) {
        add_new_points(hull, hulls[joint]);
    }
    return hull;
}

} // namespace

std::vector<Hull> joint_hulls(const Scene& scene, const Figure& figure) {
    const std::vector<glm::vec3> directions = probe_directions();
    const Influences rigid{.weights = {1, 0, 0, 0}};
    std::vector<Hull> hulls(figure.skeleton.joints.size());
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh == none) {
            continue;
        }
        const MeshBinding binding = bind_mesh(scene, figure.skeleton, node);
        const bool skinned = scene.nodes[node].skin != none;
        for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
            for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
                const HullPoint point =
                    binding.point(primitive.positions[i], skinned ? primitive.influences[i] : rigid);
                if (point.weights[0] > 0) {
                    keep_if_outermost(hulls[point.joints[0]], point, directions);
                }
            }
        }
    }
    return hulls;
}

Hull hand_hull(const Figure& figure, const std::vector<Hull>& hulls, const Limb& arm) {
    Hull hull = branch_hull(figure, hulls, arm.end);
    std::erase_if(hull, [&](const HullPoint& point) {
        return glm::distance(point.position, figure.skeleton.at(arm.end)) >
               figure.skeleton.distance(arm.lower, arm.end);
    });
    return hull;
}

Hull foot_hull(const Figure& figure, const std::vector<Hull>& hulls, const Limb& leg) {
    const Skeleton& skeleton = figure.skeleton;
    Hull hull = branch_hull(figure, hulls, leg.lower);
    const float top = skeleton.at(leg.end).y + 0.25F * figure.leg_length;
    std::erase_if(hull, [top](const HullPoint& point) { return point.position.y > top; });
    if (hull.empty()) {
        const glm::vec3 ball =
            leg.end == main_chain(skeleton, leg.end).back() ? glm::vec3(0) : ankle_to_ball(figure, leg);
        for (const glm::vec3& offset : {ball, upward * ball.y}) {
            hull.push_back({skeleton.at(leg.end) + offset, {leg.end, 0, 0, 0}, {1, 0, 0, 0}});
        }
    }
    return hull;
}

Hull trunk_hull(const Figure& figure, const std::vector<Hull>& hulls) {
    const Anatomy& anatomy = figure.anatomy;
    Hull hull;
    for (const Index joint : path(figure.skeleton, anatomy.hips, anatomy.head != none ? anatomy.head : anatomy.chest)) {
        add_new_points(hull, hulls[joint]);
    }
    // The hem of a skirt or a cape would give way.
    const float hem = centre(figure, rest_frame(figure)).y - 0.3F * figure.leg_length;
    std::erase_if(hull, [hem](const HullPoint& point) { return point.position.y < hem; });
    return hull;
}

float lowest_point(const Figure& figure, const Hull& hull, const Frame& frame) {
    float lowest = std::numeric_limits<float>::infinity();
    for (const HullPoint& point : hull) {
        float height = 0;
        for (int k = 0; k < 4 && point.weights[k] > 0; ++k) {
            const Placement& joint = frame[point.joints[k]];
            const glm::vec3 offset = joint.turn * (point.position - figure.skeleton.at(point.joints[k]));
            height += point.weights[k] * (joint.position.y + offset.y);
        }
        lowest = std::min(lowest, height);
    }
    return lowest;
}

} // namespace sinew::retargeting
