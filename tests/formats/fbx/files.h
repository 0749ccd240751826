// Small FBX files for tests, spelled as text and turned into any flavour of binary.
#pragma once

#include "support/scratch.h"

#include <sinew/animation.h>
#include <sinew/formats.h>

namespace sinew::test {

/// Builds a text file of version 7400, whose unit is the metre unless `settings` says otherwise.
struct FbxText {
    std::string settings{};
    std::string definitions{};
    std::string objects{};
    std::string connections{};
    int last_id = 100;

    /// Adds an object, connects it to `parent` and returns its id. 0 is the scene.
    int add(const std::string& record, const std::string& name, const std::string& type, const std::string& body,
            int parent = 0, const std::string& property = "");
    void connect(int from, int to, const std::string& property = "");

    int model(const std::string& name, const std::string& properties = "", int parent = 0,
              const std::string& type = "Null");
    /// The triangle (0,0,0), (1,0,0), (0,1,0).
    int triangle(int model_id, const std::string& layers = "");
    /// A take from `start` to `stop` seconds. Returns its first layer.
    int take(const std::string& name, double start, double stop);
    /// Drives one part, such as "X", of a property. The other parts keep their values.
    void drive(int layer, int target, const std::string& property, const std::string& part, const std::string& curve);

    [[nodiscard]] std::string text() const;
    [[nodiscard]] Scene load() const;
};

[[nodiscard]] std::string setting(const std::string& name, const std::string& values);
[[nodiscard]] std::string settings(const std::string& entries);
[[nodiscard]] std::string numbers(const std::string& name, const std::string& values);
[[nodiscard]] std::string ticks(double seconds);

/// The body of a curve whose keys share their flags and four attribute words.
[[nodiscard]] std::string curve(const std::vector<double>& seconds, const std::string& values, unsigned flags = 4,
                                const std::string& attributes = "0,0,0,0");

struct Flavour {
    int version = 7400;
    bool is_big_endian = false;
    bool is_deflated = false;
};
[[nodiscard]] std::string to_binary(const std::string& text, const Flavour& flavour);

[[nodiscard]] Scene load_fbx(const std::string& bytes);

/// The default pose for a negative time, or else the first clip's.
[[nodiscard]] Pose pose_at(const Scene& scene, float time);
/// Where a point of a node's own space lies in the scene.
[[nodiscard]] glm::vec3 place(const Scene& scene, const std::string& node, float time = -1,
                              const glm::vec3& point = {});
/// The corners of all triangles in the scene's space.
[[nodiscard]] std::vector<glm::vec3> corners(const Scene& scene, const Pose& pose);

[[nodiscard]] testing::AssertionResult close_to(const glm::vec3& found, const glm::vec3& wanted,
                                                float tolerance = 1e-4F);
[[nodiscard]] testing::AssertionResult close_to(const std::vector<glm::vec3>& found,
                                                const std::vector<glm::vec3>& wanted, float tolerance = 1e-4F);

/// A PNG of one pixel.
[[nodiscard]] std::vector<std::uint8_t> pixel(std::uint8_t red, std::uint8_t green, std::uint8_t blue,
                                              std::uint8_t alpha = 255);

} // namespace sinew::test
