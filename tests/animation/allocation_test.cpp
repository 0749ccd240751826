#include "support/scenes.h"

#include <sinew/crowd.h>
#include <sinew/springs.h>

#include <atomic>
#include <cstdlib>
#include <new>

namespace {
std::atomic<std::size_t> allocations = 0;
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size + 1);
}

void* operator new(std::size_t size) {
    void* memory = operator new(size, std::nothrow);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace sinew::test {
namespace {

TEST(Playback, AFrameAllocatesNothing) {
    const std::size_t at_start = allocations;
    const Scene scene = bending_tube(5, 6);
    const Primitive& tube = scene.meshes[0].primitives[0];
    const Pose rest = default_pose(scene);
    const std::vector<float> mask = branch_mask(scene, 2);
    Pose pose = rest;
    Pose other = rest;
    std::vector<Affine> model(scene.nodes.size());
    std::vector<Affine> palette(5);
    Primitive out = tube;
    const PreparedClip clip(scene, scene.clips[0]);
    const PreparedClip packed(scene, scene.clips[0], {.error = 0.001F});
    const PreparedMesh mesh(skinned_mesh(tube));
    SpringSolver springs(scene, {{{.node = 3, .tip = {0, 1, 0}, .centre = 1, .colliders = {{.node = 1}}}}, 0});
    Mixer mixer(scene);

    const std::size_t before = allocations;
    ASSERT_GT(before, at_start);
    for (const float time : {0.3F, 7.9F, -1.2F}) {
        sample(scene, scene.clips[0], looped(time, 1), pose);
        sample(scene, scene.clips[0], time, other);
        sample(clip, time, other);
        sample(packed, time, other);
        mixer.mix(std::array<ClipLayer, 3>{{{&clip, time, 0.5F}, {&packed, time, 1, mask}, {&clip, 0, 1, {}, &rest}}},
                  model);
        blend(pose, other, 0.5F, mask);
        blend_additive(pose, other, rest, 0.5F);
        springs.advance(0.02F, pose);
        local_to_model(scene, pose, model);
        make_palette(scene.skins[0], model, palette);
        morph(tube, pose.morph_weights[0], {out.positions, out.normals, out.tangents});
        skin(skinned_mesh(tube), palette, {out.positions, out.normals, out.tangents});
        skin(mesh, palette, {out.positions, out.normals, out.tangents});
    }
    EXPECT_EQ(allocations, before);
}

TEST(Playback, ACrowdAllocatesOnlyToGrow) {
    const Scene scene = bending_tube(30, 2);
    Crowd crowd(scene);
    std::vector<CrowdMember> members(500, {.clip = 0, .time = 0.3F});
    crowd.pose(members);
    members[7].fade = 0.5F;

    const std::size_t before = allocations;
    crowd.pose(std::span(members).first(20));
    crowd.pose(members);
    EXPECT_EQ(allocations, before);
}

} // namespace
} // namespace sinew::test
