#include "scenes.h"

#include <sinew/skinning.h>

namespace sinew::test {
namespace {

constexpr double few_pixels = 0.001; ///< What rounding may move across an edge, as a share of a picture.

Pose bent(const Scene& scene, float time = 1) {
    Pose pose = default_pose(scene);
    sample(scene, scene.clips[0], time, pose);
    return pose;
}

Picture drawn_bent(const Scene& scene, SkinningMode mode, Warnings* warnings = nullptr) {
    RenderOptions options = small_view();
    options.clip = 0;
    options.time = 1;
    options.look.skinning = mode;
    return drawn(scene, options, warnings);
}

/// The tube deformed on the CPU, and drawn with no skin or morph target.
Picture drawn_rigid(const Scene& scene, bool dual_quaternions) {
    const Pose pose = bent(scene);
    Scene rigid = posed(scene, pose);
    if (dual_quaternions) {
        std::vector<Affine> palette(scene.skins[0].joints.size());
        make_palette(scene.skins[0], local_to_model(scene, pose), palette);
        std::vector<DualQuaternion> duals(palette.size());
        std::transform(palette.begin(), palette.end(), duals.begin(), to_dual_quaternion);
        Primitive morphed = scene.meshes[0].primitives[0];
        morph(scene.meshes[0].primitives[0], pose.morph_weights.back(), {morphed.positions, morphed.normals});
        Primitive& out = rigid.meshes[0].primitives[0];
        skin(skinned_mesh(morphed), duals, {out.positions, out.normals});
    }
    return drawn(rigid, small_view());
}

void expect_as_on_the_cpu(const Scene& scene, std::initializer_list<SkinningMode> modes) {
    for (const SkinningMode mode : modes) {
        const Picture wanted = drawn_rigid(scene, mode == SkinningMode::dual_quaternion);
        EXPECT_GT(differing_share(wanted, drawn(scene, small_view())), 0.1) << "the clip must change the picture";
        Warnings warnings;
        EXPECT_LT(differing_share(drawn_bent(scene, mode, &warnings), wanted, 4), few_pixels)
            << "mode " << static_cast<int>(mode);
        EXPECT_TRUE(warnings.empty());
    }
}

constexpr std::initializer_list<SkinningMode> every_mode{SkinningMode::indexed, SkinningMode::geometry,
                                                         SkinningMode::dual_quaternion, SkinningMode::cpu};

TEST(Skinning, EachModeMatchesTheCpuWithAMorphAndNonUniformScale) {
    expect_as_on_the_cpu(bending_tube(6, 3), every_mode);
}

TEST(Skinning, AThousandJointsMatchTheCpu) {
    expect_as_on_the_cpu(bending_tube(1000, 3), every_mode);
}

TEST(Skinning, EightInfluencesMatchTheCpu) {
    expect_as_on_the_cpu(bending_tube(14, 8),
                         {SkinningMode::indexed, SkinningMode::dual_quaternion, SkinningMode::cpu});
}

TEST(Skinning, ASecondSkinHasItsOwnPartOfThePalette) {
    Scene scene = bending_tube(6, 3);
    scene.skins.push_back(scene.skins[0]);
    for (glm::mat4& inverse_bind : scene.skins[1].inverse_binds) {
        inverse_bind[3].x += 1;
    }
    scene.nodes.push_back({.mesh = 0, .skin = 1, .morph_weights = {0}});
    expect_as_on_the_cpu(scene, {SkinningMode::indexed, SkinningMode::geometry, SkinningMode::cpu});
}

TEST(Skinning, AMirroredSkinKeepsItsOutside) {
    Scene scene = bending_tube(6, 3);
    scene.materials[0].double_sided = false;
    Scene under_mirror = posed(scene, bent(scene));
    under_mirror.nodes[0].local.scale.x = -1;
    const Picture wanted = drawn(under_mirror, small_view());
    Scene mirrored = scene;
    mirrored.nodes.insert(mirrored.nodes.begin(), {.local = {.scale = {-1, 1, 1}}});
    for (std::size_t node = 1; node < mirrored.nodes.size(); ++node) {
        ++mirrored.nodes[node].parent;
    }
    for (Index& joint : mirrored.skins[0].joints) {
        ++joint;
    }
    for (Track& track : mirrored.clips[0].tracks) {
        ++track.node;
    }
    for (const SkinningMode mode : {SkinningMode::indexed, SkinningMode::geometry, SkinningMode::cpu}) {
        EXPECT_LT(differing_share(drawn_bent(mirrored, mode), wanted, 4), few_pixels);
    }
}

TEST(Skinning, DualQuaternionsDifferFromLinearBlendingAtATwist) {
    const Scene scene = bending_tube(6, 3);
    EXPECT_GT(
        differing_share(drawn_bent(scene, SkinningMode::dual_quaternion), drawn_bent(scene, SkinningMode::indexed)),
        0.03);
}

TEST(Skinning, GeometryBlendingReportsTheWeightThatItLoses) {
    Warnings warnings;
    EXPECT_FALSE(covered(drawn_bent(bending_tube(14, 8), SkinningMode::geometry, &warnings)).empty());
    EXPECT_TRUE(contains(warnings, "% of its weight"));
}

TEST(Skinning, OneRendererChangesModePoseAndSizeBetweenFrames) {
    const Scene scene = bending_tube(6, 3);
    Renderer used({.width = 40, .height = 30});
    used.set_scene(scene);
    Shot shot{fit(camera_for(View::front), bounds(scene, scene.clips[0]), 1), {}, {.floor = false}};
    for (const SkinningMode mode : every_mode) {
        shot.look.skinning = mode;
        used.draw(bent(scene, 0.3F), shot);
        used.resize(64, 64);
        used.draw(bent(scene), shot);
        Renderer fresh({.width = 64, .height = 64});
        fresh.set_scene(scene);
        fresh.draw(bent(scene), shot);
        EXPECT_EQ(differing_share(used.read_pixels(), fresh.read_pixels(), 0), 0);
    }
    EXPECT_TRUE(contains(error_of([&] { used.draw({}, shot); }), "the pose has 0 nodes"));
}

TEST(Overlays, TheHeatMapIsRedAtFullWeightAndBlueAtNone) {
    RenderOptions options = small_view();
    options.look.overlays = {.weights = true, .joint = 0};
    const Picture picture = drawn(bending_tube(2, 1), options);
    EXPECT_GT(colour_at(picture, 0.5F, 0.8F).r, 2 * colour_at(picture, 0.5F, 0.8F).b);
    EXPECT_GT(colour_at(picture, 0.5F, 0.06F).b, 1.5F * colour_at(picture, 0.5F, 0.06F).r);
}

TEST(Overlays, BonesShowThroughTheSkinAndThePickedOneStandsOut) {
    Scene scene = bending_tube(2, 1);
    scene.materials[0] = unlit(green);
    RenderOptions options = small_view();
    options.width = options.height = 256;
    options.look.overlays.skeleton = true;
    const glm::vec4 bone = colour_at(drawn(scene, options), 0.5F, 0.85F);
    EXPECT_GT(bone.b, bone.r + 0.2F);
    options.look.overlays.joint = 0;
    const glm::vec4 picked = colour_at(drawn(scene, options), 0.5F, 0.85F);
    EXPECT_GT(picked.r, picked.b + 0.2F);
}

TEST(Overlays, ASkeletonWithNoMeshIsDrawnAsBones) {
    Scene scene = bending_tube(4, 1);
    scene.nodes.pop_back();
    scene.clips.clear();
    RenderOptions options = small_view();
    options.width = options.height = 384; // Any smaller, and the last bone's tip falls between a GPU's samples.
    EXPECT_GT(covered(drawn(scene, options)).size().y, 0.8F);
}

TEST(Overlays, TheWireframeShowsEdgesAndNormalsStickOut) {
    Scene scene;
    add_square(scene, unlit(white));
    RenderOptions options = small_view();
    options.look.overlays.wireframe = true;
    const Picture wired = drawn(scene, options);
    EXPECT_LT(colour_at(wired, 0.5F, 0.495F).r, 0.85F);
    EXPECT_TRUE(same_colour(colour_at(wired, 0.3F, 0.3F), white));

    options = small_view(View::left);
    options.width = options.height = 256;
    EXPECT_TRUE(covered(drawn(scene, options)).empty());
    const Picture bare = drawn(scene, options);
    options.look.overlays.normals = true;
    EXPECT_GT(differing_share(drawn(scene, options), bare), 0);
}

} // namespace
} // namespace sinew::test
