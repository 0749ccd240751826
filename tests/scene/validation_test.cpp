#include "scene/finite.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <cmath>

namespace sinew::test {
namespace {

std::string fault_after(const std::function<void(Scene&, Primitive&)>& damage) {
    Scene scene = bending_tube(3, 4);
    damage(scene, scene.meshes[0].primitives[0]);
    return error_of([&] { validate(scene); });
}

#define EXPECT_FAULT(damage, text)                                                                                     \
    EXPECT_TRUE(contains(fault_after([]([[maybe_unused]] Scene& s, [[maybe_unused]] Primitive& p) { (damage); }), text))

TEST(Validation, NamesEachBrokenRule) {
    EXPECT_FAULT(s.nodes[0].name = "fine", "no error");
    EXPECT_FAULT(p.indices[4] = 900, "mesh 0 \"Tube\": uses vertex 900, but has only 49");
    EXPECT_FAULT(p.indices.pop_back(), "end inside a triangle");
    EXPECT_FAULT(p.normals.pop_back(), "48 normals for 49 vertices");
    EXPECT_FAULT(p.positions[7].y = NAN, "not finite");
    EXPECT_FAULT(p.texcoords[0][7].x = -INFINITY, "not finite");
    EXPECT_FAULT(p.material = 0, "uses material 0, but there are only 0");
    EXPECT_FAULT(p.influences[2].weights[0] += 0.1F, "vertex 2");
    EXPECT_FAULT(p.influences[2].joints[3] = 3, "a joint that its skin lacks");
    EXPECT_FAULT(p.influences.clear(), "no influences");
    EXPECT_FAULT(p.morph_targets.pop_back(), "number of morph targets");
    EXPECT_FAULT(s.nodes[1].parent = 2, "node 1 \"Joint0\": its parent does not precede it");
    EXPECT_FAULT(s.nodes[1].local.rotation.w = 2, "unit length");
    EXPECT_FAULT(s.nodes[0].morph_weights.clear(), "for each morph target");
    EXPECT_FAULT(s.skins[0].joints[1] = 1, "twice");
    EXPECT_FAULT(s.skins[0].inverse_binds.pop_back(), "inverse bind");
    EXPECT_FAULT(s.clips[0].tracks[1].times[1] = 0, "do not rise");
    EXPECT_FAULT(s.clips[0].tracks[1].values.pop_back(), "do not match");
    EXPECT_FAULT(s.clips[0].tracks[1].node = 2, "two tracks");
    EXPECT_FAULT(s.materials.emplace_back().normal_texture.image = 0, "uses image 0");
}

TEST(FindClip, TakesANameThenAnIndexThenALooseName) {
    const Scene scene{.clips = {{"Armature|Walk"}, {"0"}, {"Run"}}};
    EXPECT_EQ(find_clip(scene, "0"), 1);
    EXPECT_EQ(find_clip(scene, "2"), 2);
    EXPECT_EQ(find_clip(scene, "walk"), 0);
    EXPECT_EQ(error_of([&] { (void)find_clip(scene, "3"); }),
              R"(no clip "3": it has 0 "Armature|Walk", 1 "0", 2 "Run")");
}

TEST(ArrayChecks, TheLargestOfEachColumnIsFoundInAnyRow) {
    for (std::size_t count = 1; count < 30; ++count) {
        for (std::size_t at = 0; at < 3 * count; ++at) {
            std::vector<std::uint32_t> values(3 * count, ~0U);
            values[at] = 0x90000000;
            std::array<std::uint32_t, 3> wanted{};
            wanted[at % 3] = 0x90000001;
            EXPECT_EQ(largest_of_triples(values.data(), count, 1), wanted) << at << " of " << count;
        }
    }
}

TEST(ArrayChecks, OneFaultIsFoundAnywhereInAnArrayOfAnyLength) {
    for (std::size_t count = 1; count < 80; ++count) {
        std::vector<glm::vec3> vectors(count, {0.6F, 0, -0.8F});
        std::vector<std::uint32_t> indices(count, 9);
        const auto passed = [&] {
            return std::array{all_finite(std::span<const glm::vec3>(vectors)), all_unit(&vectors[0].x, 3, count, 1e-5F),
                              all_below(indices, 10)};
        };
        EXPECT_EQ(passed(), (std::array{true, true, true}));
        for (std::size_t at = 0; at < count; ++at) {
            vectors[at].y = at % 2 == 0 ? NAN : -HUGE_VALF;
            indices[at] = at % 2 == 0 ? 10 : ~0U;
            EXPECT_EQ(passed(), (std::array{false, false, false})) << at << " of " << count;
            vectors[at].y = 0;
            indices[at] = 0;
        }
    }
}

} // namespace
} // namespace sinew::test
