#include "figures.h"

#include <gtest/gtest.h>

#include <cmath>

namespace sinew::test {

Primitive sweep(const std::vector<Ring>& rings, const Sweep& shape) {
    std::vector<Ring> path;
    for (std::size_t i = 0; i + 1 < rings.size(); ++i) {
        for (int step = 0; step < shape.steps; ++step) {
            const float t = static_cast<float>(step) / static_cast<float>(shape.steps);
            path.push_back(
                {glm::mix(rings[i].centre, rings[i + 1].centre, t), glm::mix(rings[i].radius, rings[i + 1].radius, t)});
        }
    }
    path.push_back(rings.back());
    Primitive tube;
    const auto sides = static_cast<std::uint32_t>(shape.sides);
    const auto last = static_cast<std::uint32_t>(path.size() - 1);
    for (std::uint32_t i = 0; i <= last; ++i) {
        const glm::vec2 way = glm::normalize(path[std::min(i + 1, last)].centre - path[i == 0 ? 0 : i - 1].centre);
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float angle = 6.2831853F * static_cast<float>(side) / static_cast<float>(sides);
            const glm::vec3 out(way.y * std::cos(angle), -way.x * std::cos(angle), std::sin(angle));
            tube.positions.push_back(glm::vec3(path[i].centre, 0) + path[i].radius * out);
            const std::uint32_t a = i * sides + side;
            const std::uint32_t b = i * sides + (side + 1) % sides;
            if (i < last) {
                tube.indices.insert(tube.indices.end(), {a, a + sides, b, b, a + sides, b + sides});
            }
        }
    }
    if (shape.capped) {
        const std::uint32_t pole = (last + 1) * sides;
        tube.positions.insert(tube.positions.end(), {{path.front().centre, 0}, {path.back().centre, 0}});
        for (std::uint32_t side = 0; side < sides; ++side) {
            const std::uint32_t next = (side + 1) % sides;
            tube.indices.insert(tube.indices.end(),
                                {pole, side, next, pole + 1, last * sides + next, last * sides + side});
        }
    }
    return tube;
}

Primitive cuboid(const glm::vec3& least, const glm::vec3& most) {
    Primitive box{.indices = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                              2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}};
    for (int corner = 0; corner < 8; ++corner) {
        box.positions.push_back(glm::mix(least, most, glm::vec3(corner & 1, (corner >> 1) & 1, corner >> 2)));
    }
    return box;
}

Primitive leg(const Sweep& shape) {
    return sweep({{{0, 0}, 0.1F}, {{0, 1}, 0.1F}, {{0, 2}, 0.1F}}, shape);
}

Scene leg_skeleton() {
    return skeleton_of({{none, {0, 0.05F, 0}}, {0, {0, 1, 0}}, {1, {0, 1.95F, 0}, false}});
}

Scene skeleton_of(const std::vector<Bone>& bones) {
    Scene scene{.skins = {{}}};
    for (const Bone& bone : bones) {
        if (bone.deforms) {
            scene.skins[0].joints.push_back(static_cast<Index>(scene.nodes.size()));
            scene.skins[0].inverse_binds.push_back(to_matrix(Transform{-bone.place}));
        }
        const glm::vec3 above = bone.parent == none ? glm::vec3(0) : bones[bone.parent].place;
        scene.nodes.push_back({"j" + std::to_string(scene.nodes.size()), bone.parent, {bone.place - above}});
    }
    return scene;
}

Scene scene_of(const std::vector<Primitive>& primitives) {
    return {.nodes = {{.name = "figure", .mesh = 0}}, .meshes = {{.primitives = primitives}}};
}

void add_object(Scene& scene, const std::string& name, const std::vector<Primitive>& primitives) {
    scene.nodes.push_back({.name = name, .mesh = static_cast<Index>(scene.meshes.size())});
    scene.meshes.push_back({.primitives = primitives});
}

std::vector<Primitive> bound(const std::vector<Primitive>& primitives, const Scene& skeleton,
                             const BindOptions& options) {
    Scene scene = scene_of(primitives);
    bind(scene, skeleton, options);
    validate(scene);
    return scene.meshes[0].primitives;
}

float weight_of(const Primitive& primitive, std::size_t vertex, int joint) {
    const Influences& four = primitive.influences.at(vertex);
    float weight = 0;
    for (int slot = 0; slot < 4; ++slot) {
        weight += four.joints[slot] == joint ? four.weights[slot] : 0.0F;
    }
    return weight;
}

testing::AssertionResult follows_only(const Primitive& piece, int joint) {
    for (std::size_t vertex = 0; vertex < piece.positions.size(); ++vertex) {
        if (weight_of(piece, vertex, joint) != 1) {
            return testing::AssertionFailure() << "vertex " << vertex << " has " << weight_of(piece, vertex, joint);
        }
    }
    return testing::AssertionSuccess();
}

float weight_at(const Primitive& primitive, const glm::vec3& place, int joint) {
    std::size_t nearest = 0;
    float least = 1e30F;
    for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
        const glm::vec3& p = primitive.positions[vertex];
        if (const float distance = std::hypot(p.x - place.x, p.y - place.y, p.z - place.z); distance < least) {
            least = distance;
            nearest = vertex;
        }
    }
    return weight_of(primitive, nearest, joint);
}

float largest_weight(const Primitive& primitive, int joint, const std::function<bool(const glm::vec3&)>& where) {
    float largest = -1;
    for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
        largest = where(primitive.positions[vertex]) ? std::max(largest, weight_of(primitive, vertex, joint)) : largest;
    }
    EXPECT_GE(largest, 0) << "no vertex was picked";
    return largest;
}

float largest_difference(const Primitive& a, const Primitive& b, int joint) {
    float largest = 0;
    for (std::size_t vertex = 0; vertex < a.positions.size(); ++vertex) {
        largest = std::max(largest, std::abs(weight_of(a, vertex, joint) - weight_at(b, a.positions[vertex], joint)));
    }
    return largest;
}

float largest_step(const Primitive& primitive, int joint) {
    float largest = 0;
    for (std::size_t corner = 0; corner < primitive.indices.size(); ++corner) {
        const std::uint32_t next = primitive.indices[corner - corner % 3 + (corner + 1) % 3];
        largest = std::max(largest, std::abs(weight_of(primitive, primitive.indices[corner], joint) -
                                             weight_of(primitive, next, joint)));
    }
    return largest;
}

} // namespace sinew::test
