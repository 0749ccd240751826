// Characters made of overlapping capsules, whose joints are known.
#pragma once

#include <sinew/rig.h>

#include <gtest/gtest.h>

#include <map>

namespace sinew::test {

struct Figure {
    std::vector<glm::vec3> corners{}; ///< Three a triangle.
    std::map<std::string, glm::vec3> joints{};

    /// A closed solid with round ends, whose radius changes along it.
    void add_capsule(const glm::vec3& from, const glm::vec3& to, float from_radius, float to_radius);
    /// The side of an upright cone, open at both ends.
    void add_skirt(float top, float hem, float top_radius, float hem_radius);

    [[nodiscard]] Figure transformed(const Transform& transform) const;
    [[nodiscard]] Scene scene() const;
};

struct Build {
    float left_arm = 0; ///< Degrees below level.
    float right_arm = 0;
    float head = 0.11F;  ///< Its radius.
    float stance = 0.1F; ///< From the midline to an ankle.
    bool fingers = false;
};

/// An adult, about 1.8 high.
[[nodiscard]] Figure person(const Build& build = {});
[[nodiscard]] Figure dog(bool with_tail = true);
[[nodiscard]] Figure teapot();

/// Throws where there is no such joint.
[[nodiscard]] glm::vec3 position_of(const RigReport& report, std::string_view joint);
[[nodiscard]] bool has_joint(const RigReport& report, std::string_view joint);

/// Whether every joint of `figure` was found within `tolerance` of its place.
[[nodiscard]] testing::AssertionResult matches(const RigReport& report, const Figure& figure, float tolerance);

} // namespace sinew::test
