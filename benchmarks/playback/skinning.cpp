#include "playback.h"
#include "ratio.h"

#include <sinew/prepared.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::bench {
namespace {

constexpr std::size_t vertex_count = 100'000;

/// The vertices come in a random order. On a body, each follows four joints in a row; otherwise any four.
Primitive skinned_cloud(bool like_a_body, Dice& dice) {
    Primitive cloud;
    for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
        cloud.positions.push_back(dice.vector());
        cloud.normals.push_back(glm::normalize(dice.vector()));
        std::array<JointWeight, 4> pulls{};
        int joint = dice.below(joint_count);
        for (JointWeight& pull : pulls) {
            joint = (joint + 1 + (like_a_body ? 0 : dice.below(joint_count / 4))) % joint_count;
            pull = {static_cast<std::uint16_t>(joint), dice.between(0.1F, 1)};
        }
        set_influences(cloud, vertex, pulls);
    }
    return cloud;
}

/// The baseline. It leaves the normals at whatever length they come out. Unless it is told to inline GLM's
/// operators, GCC makes it several times slower, which would flatter Sinew.
[[gnu::flatten]] void skin_with_glm(const Primitive& in, const std::vector<glm::mat4>& palette, Primitive& out) {
    for (std::size_t i = 0; i < in.positions.size(); ++i) {
        const auto& [joints, weights] = in.influences[i];
        const glm::mat4 sum = palette[joints[0]] * weights[0] + palette[joints[1]] * weights[1] +
                              palette[joints[2]] * weights[2] + palette[joints[3]] * weights[3];
        out.positions[i] = sum * glm::vec4(in.positions[i], 1);
        out.normals[i] = sum * glm::vec4(in.normals[i], 0);
    }
}

void require_same_vertices(const Primitive& theirs, const Primitive& ours) {
    for (std::size_t i = 0; i < vertex_count; ++i) {
        require(glm::distance(theirs.positions[i], ours.positions[i]) < 1e-5F, "a skinned position differs");
        // A blend of turns squeezes a little, which Sinew's normals allow for.
        require(glm::dot(glm::normalize(theirs.normals[i]), ours.normals[i]) > 0.99F, "a skinned normal differs");
    }
}

void compare_on(bool like_a_body) {
    Dice dice;
    Primitive cloud = skinned_cloud(like_a_body, dice);
    sort_by_joints(cloud);
    std::vector<glm::mat4> matrices(joint_count);
    std::vector<Affine> palette(joint_count);
    for (int joint = 0; joint < joint_count; ++joint) {
        matrices[joint] = to_matrix(Transform{dice.vector(), glm::normalize(glm::quat(5, dice.vector()))});
        palette[joint] = to_affine(matrices[joint]);
    }
    Primitive theirs = cloud;
    Primitive ours = cloud;
    const Work baseline = [&] { skin_with_glm(cloud, matrices, theirs); };
    const PreparedMesh prepared(skinned_mesh(cloud));
    constexpr int rounds = 300;
    compare(like_a_body ? "Skin 100,000 vertices, one thread" : "The same, where a vertex has any four joints",
            "a plain GLM loop", rounds, baseline, [&] {
                skin(prepared, palette, {ours.positions, ours.normals});
            });
    require_same_vertices(theirs, ours);
    if (like_a_body) {
        ours = cloud;
        compare("The same, without a `PreparedMesh`", "a plain GLM loop", rounds, baseline, [&] {
            skin(skinned_mesh(cloud), palette, {ours.positions, ours.normals});
        });
        require_same_vertices(theirs, ours);
    }
}

} // namespace

void compare_skinning() {
    compare_on(true);
    compare_on(false);
}

} // namespace sinew::bench
