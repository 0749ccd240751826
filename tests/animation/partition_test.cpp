#include "support/scenes.h"

#include <sinew/skinning.h>

#include <algorithm>

namespace sinew::test {
namespace {

TEST(Partition, LosesNothingWhereEachTriangleFits) {
    const Scene original = bending_tube(12, 2);
    Scene scene = original;
    EXPECT_EQ(limit_joints(scene, 4), 0);
    validate(scene);
    EXPECT_GE(scene.skins.size(), 3U);
    EXPECT_LE(scene.skins.size(), 6U);
    for (const Skin& skin : scene.skins) {
        EXPECT_LE(skin.joints.size(), 4U);
    }
    EXPECT_TRUE(same_surface(surface_at(scene, 0.7F), surface_at(original, 0.7F)));
}

TEST(Partition, OpensNoCrackWhereWeightsAreLost) {
    const Scene original = bending_tube(8, 7);
    Scene scene = original;
    const float loss = limit_joints(scene, 4);
    EXPECT_GT(loss, 0.01F);
    EXPECT_LT(loss, 0.5F);
    // The tube has 17 rings of 6 places, and a copy of a vertex that moved otherwise would add one.
    std::vector<glm::vec3> places;
    for (const glm::vec3& position : surface_at(scene, 0.7F).positions) {
        if (std::ranges::none_of(places,
                                 [&](const glm::vec3& other) { return glm::distance(position, other) < 1e-5F; })) {
            places.push_back(position);
        }
    }
    EXPECT_EQ(places.size(), 17U * 6U);
}

TEST(Partition, CoversEachTriangleOnceWithAThousandJoints) {
    const Scene scene = bending_tube(1000, 3);
    const Primitive& tube = scene.meshes[0].primitives[0];
    std::size_t indices = 0;
    for (const Batch& batch : partition(scene.meshes[0], 4).batches) {
        ASSERT_LE(batch.joints.size(), 4U);
        ASSERT_EQ(batch.primitive.positions[0], tube.positions[batch.vertices[0]]);
        ASSERT_EQ(batch.joints[batch.primitive.influences[0].joints[0]], tube.influences[batch.vertices[0]].joints[0]);
        indices += batch.primitive.indices.size();
    }
    EXPECT_EQ(indices, tube.indices.size());
}

TEST(Partition, ASkinThatFitsIsLeftAlone) {
    Scene scene = bending_tube(4, 4);
    EXPECT_EQ(limit_joints(scene, 4), 0);
    EXPECT_EQ(scene.nodes.size(), 5U);
    EXPECT_EQ(scene.skins.size(), 1U);
}

} // namespace
} // namespace sinew::test
