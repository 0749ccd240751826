#include "survey.h"

#include "joint_tree.h"
#include "posing.h"

#include <sinew/skinning.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

/// Lengths are shares of the size.
constexpr struct {
    float factor = 2.5F; // The outside of a sound elbow stretches less,
    float gain = 0.015F; // and an edge that gains less is not seen.
    float apart = 0.08F; // Two places that are nearer are one.
    std::size_t most = 6;
    std::size_t clips = 3;
    int moments = 4; // Of each clip.
} stretching;

/// Calls `visit(node, primitive)` in the order of the vertices.
template <typename Visit>
void each_primitive(const Scene& scene, const Visit& visit) {
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index mesh = scene.nodes[node].mesh;
        for (std::size_t i = 0; mesh != none && i < scene.meshes[mesh].primitives.size(); ++i) {
            visit(node, scene.meshes[mesh].primitives[i]);
        }
    }
}

void read_vertices(const Scene& scene, Survey& survey) {
    std::size_t vertex = 0;
    each_primitive(scene, [&](Index node, const Primitive& primitive) {
        const Index skin = scene.nodes[node].skin;
        for (std::size_t i = 0; i < primitive.positions.size(); ++i, ++vertex) {
            const std::uint32_t point = survey.point_of[vertex];
            SurveyedPiece& piece = survey.pieces[survey.piece_of[point]];
            survey.vertex_of[point] = vertex;
            if (piece.node == none) {
                piece = {name_or(scene.nodes[node].name, "Object", node), node, vertex};
            }
            for (int slot = 3; skin != none && slot >= 0; --slot) {
                const Influences& pull = primitive.influences[i];
                survey.leading_joints[point] = scene.skins[skin].joints[pull.joints[slot]];
                piece.pulls[survey.leading_joints[point]] += pull.weights[slot];
            }
        }
    });
}

void measure_pieces(Survey& survey) {
    std::vector<float> largest(survey.pieces.size(), -1.0F);
    for (const auto& [a, b, c] : survey.triangles) {
        const std::vector<glm::vec3>& at = survey.points;
        const float area = glm::length(glm::cross(at[b] - at[a], at[c] - at[a])) / 2;
        const std::uint32_t piece = survey.piece_of[a];
        survey.pieces[piece].area += area;
        if (area > largest[piece]) {
            largest[piece] = area;
            survey.pieces[piece].place = (at[a] + at[b] + at[c]) / 3.0F;
        }
    }
    for (SurveyedPiece& piece : survey.pieces) {
        float total = 1e-9F;
        for (const auto& [joint, weight] : piece.pulls) {
            total += weight;
        }
        for (auto& [joint, weight] : piece.pulls) {
            weight /= total;
        }
    }
}

std::vector<Pose> trying_poses(const Scene& scene, std::span<const glm::vec3> bends) {
    std::vector<Pose> poses{default_pose(scene)};
    apply_posing({.test_pose = true}, bends, poses[0]);
    for (std::size_t i = 0; i < std::min(scene.clips.size(), stretching.clips); ++i) {
        const Clip& clip = scene.clips[scene.clips.size() - 1 - i];
        for (int moment = 0; moment < stretching.moments; ++moment) {
            const float share = (static_cast<float>(moment) + 0.5F) / static_cast<float>(stretching.moments);
            sample(scene, clip, share * duration(clip), poses.emplace_back());
        }
    }
    return poses;
}

void find_stretches(const Scene& scene, std::span<const glm::vec3> bends, Survey& survey) {
    std::vector<std::pair<float, Stretch>> found;
    for (const Pose& pose : trying_poses(scene, bends)) {
        const std::vector<glm::vec3> moved = posed_points(scene, survey, local_to_model(scene, pose));
        for (const auto& triangle : survey.triangles) {
            for (std::size_t i = 0; i < 3; ++i) {
                const std::uint32_t a = triangle[i];
                const std::uint32_t b = triangle[(i + 1) % 3];
                const float rest = glm::distance(survey.points[a], survey.points[b]) + 1e-4F * survey.size;
                const float now = glm::distance(moved[a], moved[b]);
                if (now > stretching.factor * rest && now - rest > stretching.gain * survey.size) {
                    found.push_back(
                        {now - rest, {a, {survey.leading_joints[a], survey.leading_joints[b]}, now / rest}});
                }
            }
        }
    }
    std::ranges::stable_sort(found, std::greater(), &std::pair<float, Stretch>::first);
    for (const auto& entry : found) {
        const auto beside = [&](const Stretch& known) {
            return glm::distance(survey.points[known.point], survey.points[entry.second.point]) <
                   stretching.apart * survey.size;
        };
        if (survey.stretches.size() < stretching.most && std::ranges::none_of(survey.stretches, beside)) {
            survey.stretches.push_back(entry.second);
        }
    }
}

} // namespace

Survey survey_of(const Scene& scene, std::span<const glm::vec3> bends) {
    Survey survey{welded_surface(scene)};
    if (survey.points.empty()) {
        return survey;
    }
    Bounds box;
    for (const glm::vec3& point : survey.points) {
        box.add(point);
    }
    survey.size = glm::length(box.size());
    survey.vertex_of.resize(survey.points.size());
    survey.leading_joints.resize(survey.points.size(), none);
    survey.pieces.resize(std::ranges::max(survey.piece_of) + std::size_t{1});
    read_vertices(scene, survey);
    measure_pieces(survey);
    if (!scene.skins.empty()) {
        find_stretches(scene, bends, survey);
    }
    return survey;
}

std::vector<glm::vec3> posed_points(const Scene& scene, const Survey& survey, std::span<const Affine> model) {
    std::vector<glm::vec3> points(survey.points.size());
    std::vector<glm::vec3> moved;
    std::vector<Affine> palette;
    auto point = survey.point_of.begin();
    each_primitive(scene, [&](Index node, const Primitive& primitive) {
        moved.resize(points.empty() ? 0 : primitive.positions.size());
        if (const Index index = scene.nodes[node].skin; index != none && !moved.empty()) {
            palette.resize(scene.skins[index].joints.size());
            make_palette(scene.skins[index], model, palette);
            skin(skinned_mesh(primitive), palette, {.positions = moved});
        } else {
            for (std::size_t i = 0; i < moved.size(); ++i) {
                moved[i] = transform_point(model[node], primitive.positions[i]);
            }
        }
        for (const glm::vec3& place : moved) {
            points[*point++] = place;
        }
    });
    return points;
}

} // namespace sinew::viewer
