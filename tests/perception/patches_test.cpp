#include "perception/cloud.h"
#include "perception/patches.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>

namespace sinew::perception {
namespace {

void add_box(Soup& soup, const glm::vec3& low, const glm::vec3& high) {
    const auto first = static_cast<std::uint32_t>(soup.points.size());
    for (int i = 0; i < 8; ++i) {
        soup.points.push_back(glm::mix(low, high, glm::vec3(i & 1, (i >> 1) & 1, i >> 2)));
    }
    for (const glm::uvec4 side : {glm::uvec4(0, 1, 3, 2), glm::uvec4(4, 5, 7, 6), glm::uvec4(0, 1, 5, 4),
                                  glm::uvec4(2, 3, 7, 6), glm::uvec4(0, 2, 6, 4), glm::uvec4(1, 3, 7, 5)}) {
        const glm::uvec4 corners = side + first;
        soup.triangles.push_back({corners.x, corners.y, corners.z});
        soup.triangles.push_back({corners.x, corners.z, corners.w});
    }
}

std::unique_ptr<Patches> patches_of(const Soup& soup) {
    auto patches = std::make_unique<Patches>();
    cut_patches(CloudSampler(soup).sample(0, glm::mat3(1)), *patches);
    return patches;
}

TEST(Patches, CoverTheOutsideAndFaceAwayFromIt) {
    Soup soup;
    add_box(soup, glm::vec3(-1), glm::vec3(1));
    add_box(soup, glm::vec3(-0.4F), glm::vec3(0.4F));
    const auto patches = patches_of(soup);
    const auto outward = std::ranges::count_if(patches->patches, [](const Patch& patch) {
        return glm::length(patch.point) > 0.99F && glm::dot(patch.open, patch.point) > 0;
    });
    EXPECT_GT(outward, patch_count - 8) << "the inner box has 31 patches' worth of area, and gaps show a few of them";
}

TEST(Patches, AreFarApartAlongTheSurfaceWhereTwoProngsAreNearInSpace) {
    Soup soup;
    add_box(soup, {-0.2F, 0, 0}, {-0.1F, 1, 0.1F});
    add_box(soup, {0.1F, 0, 0}, {0.2F, 1, 0.1F});
    add_box(soup, {-0.2F, 0, 0}, {0.2F, 0.1F, 0.1F});
    const auto patches = patches_of(soup);
    const auto nearest = [&](const glm::vec3& place) {
        return std::ranges::min_element(patches->patches, {},
                                        [&](const Patch& patch) { return glm::distance(patch.point, place); }) -
               patches->patches.begin();
    };
    const auto left = nearest({-0.1F, 0.7F, 0.05F});
    EXPECT_GT(patches->walks[left * patch_count + nearest({0.1F, 0.7F, 0.05F})], 0.7F);
    EXPECT_NEAR(patches->walks[left * patch_count + nearest({-0.1F, 0.3F, 0.05F})], 0.4F, 0.15F);
}

TEST(Patches, OfASliverAreDescribedInFiniteNumbers) {
    const Soup soup{{{0, 0, 0}, {1, 0, 0}, {0.5F, 1e-7F, 0}}, {{0, 1, 2}}};
    const auto input = std::make_unique<Input>();
    describe_patches(*patches_of(soup), glm::mat3(1), *input);
    for (const auto& features : input->features) {
        EXPECT_TRUE(std::ranges::all_of(features, [](float value) { return std::isfinite(value); }));
    }
}

} // namespace
} // namespace sinew::perception
