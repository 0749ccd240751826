#include "support/scenes.h"

#include "scene/geometry.h"
#include "scene/keys.h"

#include <sinew/animation.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::test {
namespace {

constexpr int tube_sides = 6;

Primitive tube_surface(int joints, int influences, Dice& dice) {
    Primitive tube;
    const int rings = 2 * joints + 1;
    for (int ring = 0; ring < rings; ++ring) {
        std::vector<JointWeight> weights;
        weights.reserve(influences);
        for (int i = 0; i < influences; ++i) {
            const int joint = std::clamp(ring / 2 + (i % 2 == 0 ? i / 2 : -(i + 1) / 2), 0, joints - 1);
            weights.push_back(
                {static_cast<std::uint16_t>(joint), dice.between(0.5F, 1) / static_cast<float>(1 + i * i)});
        }
        for (int side = 0; side <= tube_sides; ++side) {
            const float angle = glm::two_pi<float>() * static_cast<float>(side % tube_sides) / tube_sides;
            tube.normals.emplace_back(std::sin(angle), 0, std::cos(angle));
            tube.positions.push_back(0.3F * tube.normals.back() + glm::vec3(0, 0.5F * static_cast<float>(ring), 0));
            tube.texcoords[0].emplace_back(static_cast<float>(side) / tube_sides, static_cast<float>(-ring));
            std::vector<JointWeight> copy = weights;
            set_influences(tube, tube.positions.size() - 1, copy);
            const auto here = static_cast<std::uint32_t>(tube.positions.size() - 1);
            const std::uint32_t below = here - tube_sides - 1;
            if (ring > 0 && side > 0) {
                tube.indices.insert(tube.indices.end(), {below - 1, below, here, below - 1, here, here - 1});
            }
        }
    }
    tube.tangents = make_tangents(tube, 0);
    tube.morph_targets.resize(2);
    for (const glm::vec3& position : tube.positions) {
        tube.morph_targets[0].positions.push_back(0.2F * glm::vec3(position.x, 0, position.z + 0.1F));
        tube.morph_targets[0].normals.emplace_back(0, 0.1F, 0.2F);
        tube.morph_targets[1].positions.emplace_back(0, 0, position.y == 0 ? 0.25F : 0.0F);
    }
    return tube;
}

Clip tube_clip(int joints, Dice& dice) {
    Clip clip{"Bend", {{0, Property::morph_weights, Interpolation::linear, {0, 1}, {0, 1, 1, 0.25F}}}};
    for (Index node = 1; node <= joints; ++node) {
        Track turn{node, Property::rotation};
        for (const float time : {0.0F, 0.4F, 1.0F}) {
            add_key(turn, time, glm::normalize(glm::quat(4, dice.vector(-1, 1))));
        }
        clip.tracks.push_back(turn);
    }
    Track stretch{1, Property::scale, Interpolation::step};
    add_key(stretch, 0, glm::vec3(1.0F));
    add_key(stretch, 0.5F, glm::vec3(1.5F, 1, 0.75F));
    Track travel{1, Property::translation, Interpolation::cubic, {0.1F, 0.9F}, std::vector<float>(18)};
    std::ranges::generate(travel.values, [&dice] { return dice.between(-1, 1); });
    clip.tracks.insert(clip.tracks.end(), {stretch, travel});
    return clip;
}

bool same_triangle(const Primitive& a, std::size_t in_a, const Primitive& b, std::size_t in_b, float tolerance) {
    for (std::size_t turn = 0; turn < 3; ++turn) {
        bool same = true;
        for (std::size_t corner = 0; same && corner < 3; ++corner) {
            const std::size_t other = in_b + (corner + turn) % 3;
            same = glm::distance(a.positions[in_a + corner], b.positions[other]) <= tolerance &&
                   glm::distance(a.normals[in_a + corner], b.normals[other]) <= 10 * tolerance;
        }
        if (same) {
            return true;
        }
    }
    return false;
}

} // namespace

float Dice::between(float least, float most) {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return least + (most - least) * static_cast<float>(state_ >> 40U) / 0x1p24F;
}

int Dice::below(int limit) {
    return std::min(limit - 1, static_cast<int>(between(0, static_cast<float>(limit))));
}

glm::vec3 Dice::vector(float least, float most) {
    return glm::vec3{between(least, most), between(least, most), between(least, most)};
}

glm::quat Dice::rotation() {
    const float w = between(-1, 1);
    return glm::normalize(glm::quat(w, vector(-1, 1)));
}

Scene bending_tube(int joints, int influences, std::uint64_t seed) {
    Dice dice(seed);
    Scene scene;
    scene.meshes.push_back({"Tube", {tube_surface(joints, influences, dice)}, {"Swell", "Dent"}});
    scene.nodes.push_back({.name = "Tube", .mesh = 0, .skin = 0, .morph_weights = {0, 0}});
    Skin& skin = scene.skins.emplace_back();
    for (Index joint = 0; joint < joints; ++joint) {
        const Transform local{.translation = {0, joint == 0 ? 0.0F : 1.0F, 0}};
        scene.nodes.push_back({fmt::format("Joint{}", joint), joint == 0 ? none : joint, local});
        skin.joints.push_back(joint + 1);
        skin.inverse_binds.push_back(to_matrix(Transform{.translation = {0, static_cast<float>(-joint), 0}}));
    }
    scene.clips.push_back(tube_clip(joints, dice));
    validate(scene);
    return scene;
}

Primitive surface_at(const Scene& scene, float time) {
    Pose pose;
    sample(scene, scene.clips.empty() ? Clip{} : scene.clips.front(), time, pose);
    Primitive all;
    for (const Mesh& mesh : posed(scene, pose).meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            const Primitive loose = gather_vertices(primitive, primitive.indices);
            all.positions.insert(all.positions.end(), loose.positions.begin(), loose.positions.end());
            all.normals.insert(all.normals.end(), loose.normals.begin(), loose.normals.end());
            all.tangents.insert(all.tangents.end(), loose.tangents.begin(), loose.tangents.end());
        }
    }
    return all;
}

testing::AssertionResult close(const glm::vec3& found, const glm::vec3& wanted, float tolerance) {
    if (glm::distance(found, wanted) <= tolerance) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << fmt::format("({}, {}, {}) is not ({}, {}, {})", found.x, found.y, found.z,
                                                      wanted.x, wanted.y, wanted.z);
}

testing::AssertionResult same_surface(const Primitive& found, const Primitive& wanted, float tolerance) {
    const std::size_t corners = wanted.positions.size();
    if (found.positions.size() != corners || corners == 0) {
        return testing::AssertionFailure() << found.positions.size() / 3 << " triangles, not " << corners / 3;
    }
    for (std::size_t in_wanted = 0; in_wanted < corners; in_wanted += 3) {
        bool matched = false;
        for (std::size_t step = 0; !matched && step < corners; step += 3) {
            matched = same_triangle(wanted, in_wanted, found, (in_wanted + step) % corners, tolerance);
        }
        if (!matched) {
            return testing::AssertionFailure() << "triangle " << in_wanted / 3 << " has no match";
        }
    }
    return testing::AssertionSuccess();
}

} // namespace sinew::test
