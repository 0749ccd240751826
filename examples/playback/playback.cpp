// A game's animation loop, without the drawing: playback CHARACTER FROM_CLIP TO_CLIP
#include <sinew/animation.h>
#include <sinew/formats.h>
#include <sinew/skinning.h>

#include <algorithm>
#include <cstdio>

namespace {

void play(const sinew::Scene& scene, const sinew::Clip& from, const sinew::Clip& to) {
    const auto node = std::ranges::find_if(scene.nodes, [](const sinew::Node& n) { return n.skin != sinew::none; });
    if (node == scene.nodes.end()) {
        throw sinew::Error(sinew::ErrorKind::bad_argument, "the character has no skin");
    }
    const sinew::Skin& skin = scene.skins[node->skin];
    const sinew::Primitive& primitive = scene.meshes[node->mesh].primitives.front();

    sinew::Pose pose = sinew::default_pose(scene);
    sinew::Pose next = pose;
    std::vector<sinew::Affine> model(scene.nodes.size());
    std::vector<sinew::Affine> palette(skin.joints.size());
    std::vector<glm::vec3> positions(primitive.positions.size());

    for (int frame = 0; frame <= 10; ++frame) {
        const float time = static_cast<float>(frame) / 10;
        sinew::sample(scene, from, sinew::looped(time, sinew::duration(from)), pose);
        sinew::sample(scene, to, sinew::looped(time, sinew::duration(to)), next);
        sinew::blend(pose, next, time); // The fade lasts one second.
        sinew::local_to_model(scene, pose, model);
        sinew::make_palette(skin, model, palette);
        sinew::skin(sinew::skinned_mesh(primitive), palette, {.positions = positions});
        std::printf("%.1f s: vertex 0 is at %.3f %.3f %.3f\n", time, positions[0].x, positions[0].y, positions[0].z);
    }
}

} // namespace

int main(int count, char** words) {
    if (count != 4) {
        std::fputs("usage: playback CHARACTER FROM_CLIP TO_CLIP\n", stderr);
        return 2;
    }
    try {
        const sinew::Scene scene = sinew::load(words[1]);
        play(scene, scene.clips[sinew::find_clip(scene, words[2])], scene.clips[sinew::find_clip(scene, words[3])]);
        return 0;
    } catch (const sinew::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
