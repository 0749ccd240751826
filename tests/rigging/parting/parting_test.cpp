#include "geometry/soup.h"
#include "rigging/fitting/fit.h"
#include "rigging/parting/parting.h"
#include "rigging/weights/binding.h"
#include "statue.h"
#include "support/scratch.h"

#include <sinew/animation.h>
#include <sinew/formats.h>

#include <algorithm>
#include <map>

namespace sinew::test {
namespace {

constexpr Attitude hands_on_hips{{0.4F, 1.2F, -0.04F}, {0.24F, 1.04F, 0}, {0.175F, 0.95F, 0.03F}};
constexpr Attitude at_attention{{0.195F, 1.14F, -0.01F}, {0.195F, 0.9F, 0.01F}, {0.18F, 0.77F, 0.01F}, 0.045F};

const Primitive& skin_of(const Scene& scene) {
    return scene.meshes.at(0).primitives.at(0);
}

Scene rigged(const Attitude& attitude, bool keep_fused = false) {
    Scene scene = statue(attitude);
    RigOptions options = options_for(attitude);
    options.keep_fused = keep_fused;
    rig(scene, options);
    validate(scene);
    return scene;
}

/// Bound to a skeleton that was fitted to free arms and pinned in place, so that no test depends on finding these.
Scene with_hands_on_hips(bool parted) {
    const rigging::fitting::Fitted fitted =
        rigging::fitting::fit(rigging::fitting::outside_of(statue({})), options_for(hands_on_hips));
    Scene scene = statue(hands_on_hips);
    rigging::weights::bind_body(scene, fitted.skeleton, fitted.body, {}, {}, {});
    if (parted) {
        EXPECT_TRUE(
            contains(rigging::parting::part_limbs(scene, fitted.body), "parted the left arm and the right arm"));
    }
    validate(scene);
    return scene;
}

/// The most that an edge grows by, in metres, as the joint turns by a radian about its X and about its Z.
float longest_stretch(const Scene& scene, std::string_view joint) {
    const Primitive& rest = skin_of(scene);
    float longest = 0;
    for (const glm::vec3& axis : {glm::vec3(1, 0, 0), glm::vec3(0, 0, 1)}) {
        Pose pose = default_pose(scene);
        pose.locals[find_node(scene, joint)].rotation *= glm::angleAxis(1.0F, axis);
        const std::vector<glm::vec3> moved = skin_of(posed(scene, pose)).positions;
        for (std::size_t i = 0; i < rest.indices.size(); ++i) {
            const std::uint32_t a = rest.indices[i];
            const std::uint32_t b = rest.indices[i - i % 3 + (i + 1) % 3];
            longest = std::max(longest,
                               glm::distance(moved[a], moved[b]) - glm::distance(rest.positions[a], rest.positions[b]));
        }
    }
    return longest;
}

/// Whether each edge between two places is run along as often in one direction as in the other.
bool is_closed(const Primitive& skin) {
    const std::vector<std::uint32_t> firsts = first_copies(skin.positions);
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
    for (std::size_t i = 0; i < skin.indices.size(); ++i) {
        const std::uint32_t a = firsts[skin.indices[i]];
        const std::uint32_t b = firsts[skin.indices[i - i % 3 + (i + 1) % 3]];
        ++balance[{a, b}];
        --balance[{b, a}];
    }
    return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
}

TEST(Parting, FreesAHandFromAHip) {
    EXPECT_GT(longest_stretch(with_hands_on_hips(false), "LeftArm"), 0.25F);
    const Scene scene = with_hands_on_hips(true);
    EXPECT_LT(longest_stretch(scene, "LeftArm"), 0.06F);
    EXPECT_LT(longest_stretch(scene, "RightArm"), 0.06F);
    EXPECT_TRUE(is_closed(skin_of(scene)));
}

TEST(Parting, FreesArmsFromTheSidesAndLegsFromEachOther) {
    const Scene fused = rigged(at_attention, true);
    const Scene scene = rigged(at_attention);
    for (const char* joint : {"LeftArm", "RightArm", "LeftUpLeg", "RightUpLeg"}) {
        EXPECT_GT(longest_stretch(fused, joint), 0.2F) << joint;
        EXPECT_LT(longest_stretch(scene, joint), 0.1F) << joint;
    }
    EXPECT_TRUE(is_closed(skin_of(scene)));
}

TEST(Parting, KeepsEveryVertexAndDressesEachWoundLikeItsOwnSide) {
    const Primitive before = skin_of(statue(hands_on_hips));
    const Scene scene = with_hands_on_hips(true);
    const Primitive& after = skin_of(scene);
    ASSERT_GT(after.positions.size(), before.positions.size());
    const std::size_t gained = after.positions.size() - before.positions.size();
    for (std::size_t vertex = 0; vertex < before.positions.size(); ++vertex) {
        ASSERT_LT(glm::distance(after.positions[gained + vertex], before.positions[vertex]), 1e-5F);
        ASSERT_EQ(after.texcoords[0][gained + vertex], before.texcoords[0][vertex]);
    }
    for (std::size_t i = before.indices.size(); i < after.indices.size(); ++i) {
        const std::uint32_t vertex = after.indices[i];
        const std::string& joint = scene.nodes[scene.skins[0].joints[after.influences[vertex].joints[0]]].name;
        EXPECT_EQ(after.texcoords[0][vertex],
                  joint.ends_with("Hand") || joint.ends_with("Arm") ? arm_texel : body_texel)
            << joint;
        EXPECT_EQ(after.morph_targets[0].positions[vertex], glm::vec3(0, 1, 0));
    }
}

TEST(Parting, LeavesArmpitsACrotchAndARobeAlone) {
    for (const Attitude& attitude : {Attitude{}, Attitude{.stance = 0.09F, .robed = true}}) {
        const Scene scene = rigged(attitude);
        EXPECT_TRUE(skin_of(scene).indices == skin_of(statue(attitude)).indices);
        EXPECT_TRUE(skin_of(scene).influences == skin_of(rigged(attitude, true)).influences);
    }
}

TEST(Parting, DoubtsACutThroughAnArmWhoseBonesEndShort) {
    Attitude short_armed = at_attention;
    short_armed.elbow.y = 1.24F;
    short_armed.wrist.y = 1.06F;
    short_armed.fingertips = {0.195F, 1, 0.01F};
    Scene scene = statue(at_attention);
    EXPECT_TRUE(contains(rig(scene, options_for(short_armed)).warnings, "runs through flesh"));
    scene = statue(at_attention);
    EXPECT_FALSE(contains(rig(scene, options_for(at_attention)).warnings, "runs through flesh"));
}

TEST(Parting, StaysPartedWhenRiggedAgain) {
    Scene scene = rigged(at_attention);
    const std::size_t vertices = skin_of(scene).positions.size();
    rig(scene, options_for(at_attention));
    EXPECT_EQ(skin_of(scene).positions.size(), vertices);
    EXPECT_LT(longest_stretch(scene, "LeftArm"), 0.1F);
}

TEST(Parting, IsReportedByTheCommandAndHasAFlag) {
    const Scratch scratch;
    save(statue(at_attention), scratch / "in.glb");
    save_marker_file(options_for(at_attention), scratch / "markers.json");
    const std::size_t corners = skin_of(load(scratch / "in.glb")).indices.size();
    for (std::vector<std::filesystem::path> words :
         {std::vector<std::filesystem::path>{"rig", scratch / "in.glb"}, {"animate", scratch / "in.glb", "idle"}}) {
        words.insert(words.end(), {"--markers", scratch / "markers.json", "-o", scratch / "out.glb"});
        EXPECT_TRUE(contains(run_sinew(words).errors, "parted the left arm and the right arm"));
        EXPECT_GT(skin_of(load(scratch / "out.glb")).indices.size(), corners);
        words.emplace_back("--keep-fused");
        EXPECT_EQ(run_sinew(words).status, 0);
        EXPECT_EQ(skin_of(load(scratch / "out.glb")).indices.size(), corners);
    }
}

} // namespace
} // namespace sinew::test
