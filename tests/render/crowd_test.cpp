#include "scenes.h"

#include <sinew/crowd.h>

namespace sinew::test {
namespace {

/// A skinned tube that carries a rigid square.
Scene flag_bearer(int joints, int influences) {
    Scene scene = bending_tube(joints, influences);
    scene.clips[0].tracks.pop_back(); // The morph, which a crowd does not play.
    add_square(scene, {.base_colour = blue, .double_sided = true}, {.scale = glm::vec3(0.4F)});
    scene.nodes.back().parent = joints - 1;
    return scene;
}

/// One scene with a copy of the surface for each member, deformed on the CPU.
Scene each_posed_alone(const Scene& scene, const std::vector<CrowdMember>& members) {
    Scene all{.materials = scene.materials};
    for (const CrowdMember& member : members) {
        Pose pose;
        sample(scene, scene.clips[0], member.time, pose);
        for (const Mesh& mesh : posed(scene, pose).meshes) {
            all.nodes.push_back(
                {.local = to_transform(to_matrix(member.placement)), .mesh = static_cast<Index>(all.meshes.size())});
            all.meshes.push_back(mesh);
        }
    }
    return all;
}

void expect_crowd_as_if_alone(const Scene& scene) {
    std::vector<CrowdMember> members(12);
    for (int i = 0; i < 12; ++i) {
        const float time = static_cast<float>(i) / 11;
        const Transform place{glm::ivec3(i % 4, 0, i / 4) * 2, glm::angleAxis(3 * time, glm::vec3(0, 1, 0))};
        members[i] = {to_affine(place), 0, time};
    }
    Crowd crowd(scene);
    crowd.pose(members);
    const Shot shot{fit({}, crowd.bounds(), 1.5F), crowd.bounds()};
    const Scene rigid = each_posed_alone(scene, members);
    Renderer& renderer = shared_renderer();
    renderer.resize(240, 160);
    renderer.set_scene(rigid);
    renderer.draw(default_pose(rigid), shot);
    const Picture wanted = renderer.read_pixels();

    renderer.set_scene(scene);
    renderer.draw_crowd(crowd, shot);
    EXPECT_LT(differing_share(renderer.read_pixels(), wanted, 4), 0.001);
    crowd.pose({});
    renderer.draw_crowd(crowd, shot);
    EXPECT_GT(differing_share(renderer.read_pixels(), wanted, 4), 0.05) << "the members must fill the picture";
}

TEST(DrawnCrowd, LooksLikeItsMembersDrawnOneByOne) {
    expect_crowd_as_if_alone(flag_bearer(6, 3));
}

TEST(DrawnCrowd, MayFillManyRowsOfThePaletteWithEightInfluences) {
    expect_crowd_as_if_alone(flag_bearer(300, 8));
}

TEST(DrawnCrowd, MustBeOfTheRenderersScene) {
    const Scene scene = bending_tube(2, 1);
    const Scene other = bending_tube(3, 1);
    shared_renderer().set_scene(scene);
    EXPECT_TRUE(contains(error_of([&] { shared_renderer().draw_crowd(Crowd(other), {}); }), "scene"));
}

} // namespace
} // namespace sinew::test
