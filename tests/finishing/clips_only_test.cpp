#include "random_rigs.h"

#include "scene/keys.h"

#include <algorithm>

namespace sinew::test {
namespace {

/// A walker whose forearm also slides out of its elbow by 10 cm.
Scene stretching_walker() {
    Scene scene = biped();
    add_stride(scene, "walk", 1);
    const Index forearm = find_node(scene, "LeftForeArm");
    const glm::vec3 rest = scene.nodes[forearm].local.translation;
    Track& track = scene.clips[0].tracks.emplace_back(Track{forearm, Property::translation});
    add_key(track, 0, rest);
    add_key(track, 1, rest + 0.1F * glm::normalize(rest));
    return made_for(Engine::godot, scene);
}

std::vector<std::string> translated_nodes(const Scene& scene) {
    std::vector<std::string> names;
    for (const Track& track : scene.clips.at(0).tracks) {
        if (track.property == Property::translation) {
            names.push_back(scene.nodes[track.node].name);
        }
    }
    std::ranges::sort(names);
    return names;
}

TEST(ClipsOnly, LeavesTheSkeletonAndTranslatesOnlyTheRootAndTheHips) {
    const Scene whole = stretching_walker();
    Scene scene = whole;
    EXPECT_TRUE(contains(remove_surface(scene), "\"LeftLowerArm\" by up to 0.1 m"));
    scene = through_file(scene);
    EXPECT_TRUE(scene.meshes.empty() && scene.materials.empty() && scene.images.empty());
    EXPECT_EQ(joint_nodes(scene).size(), scene.nodes.size());
    EXPECT_EQ(translated_nodes(scene), (std::vector<std::string>{"Hips", "Root"}));
    EXPECT_TRUE(
        close(Moment(scene, scene.clips[0], 0.3F).at("LeftFoot"), Moment(whole, whole.clips[0], 0.3F).at("LeftFoot")));
}

TEST(ClipsOnly, CanKeepTheSlidingThatShows) {
    Scene scene = stretching_walker();
    EXPECT_TRUE(remove_surface(scene, SlidingKeys::keep_if_they_show).empty());
    EXPECT_EQ(translated_nodes(scene), (std::vector<std::string>{"Hips", "LeftLowerArm", "Root"}));
}

TEST(ClipsOnly, KeepsTheKeysOfFeetThatHangFromTheRoot) {
    Scene scene = biped({.loose_feet = true});
    const Index foot = find_node(scene, "LeftFoot");
    scene.clips.push_back({"step", {{foot, Property::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 0, 0, 1}}}});
    EXPECT_EQ(translated_nodes(finished(scene, {.clips_only = true})), std::vector<std::string>{"LeftFoot"});
}

TEST(ClipsOnly, SaysWhichClipsNeededTheSurface) {
    Scene scene = random_rig(1).scene;
    EXPECT_TRUE(needs_surface(scene.clips[1]));
    EXPECT_TRUE(contains(remove_surface(scene), "\"blink\""));
    EXPECT_EQ(through_file(scene).clips.size(), 1U);
    Scene statue{.nodes = {{}}};
    EXPECT_TRUE(contains(error_of([&] { remove_surface(statue); }), "neither a skeleton nor a clip"));
}

} // namespace
} // namespace sinew::test
