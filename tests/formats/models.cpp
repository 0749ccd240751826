#include "models.h"

#include <sinew/files.h>

namespace sinew::test {

Scene load_text(std::string_view name, std::string_view content, const LoadOptions& options) {
    const Scratch scratch;
    return load(scratch.write(name, content), options);
}

std::string refusal(std::string_view name, std::string_view content) {
    return error_of([&] { (void)load_text(name, content); });
}

Primitive only_primitive(const Scene& scene) {
    EXPECT_EQ(scene.meshes.size(), 1U);
    EXPECT_EQ(scene.meshes.at(0).primitives.size(), 1U);
    return scene.meshes.at(0).primitives.at(0);
}

float front_area(const Scene& scene) {
    double area = 0;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            for (std::size_t i = 0; primitive.topology == Topology::triangles && i < primitive.indices.size(); i += 3) {
                const auto corner = [&](std::size_t k) { return primitive.positions[primitive.indices[i + k]]; };
                const float twice = glm::cross(corner(1) - corner(0), corner(2) - corner(0)).z;
                if (twice < 0) {
                    return -1;
                }
                area += twice / 2;
            }
        }
    }
    return static_cast<float>(area);
}

testing::AssertionResult is_near(const glm::vec3& found, const glm::vec3& wanted, float tolerance) {
    if (glm::distance(found, wanted) <= tolerance) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "found " << found.x << ", " << found.y << ", " << found.z << " for "
                                       << wanted.x << ", " << wanted.y << ", " << wanted.z;
}

std::size_t refused_truncations(std::string_view name, std::string_view content) {
    const Scratch scratch;
    std::size_t refused = 0;
    for (std::size_t size = 0; size <= content.size(); ++size) {
        const std::string error = error_of([&] { (void)load(scratch.write(name, content.substr(0, size))); });
        if (error != "no error") {
            EXPECT_TRUE(contains(error, name));
            EXPECT_EQ(error.find('\n'), std::string::npos);
            EXPECT_LT(size, content.size()) << error;
            ++refused;
        }
    }
    return refused;
}

std::string as_utf16(std::string_view ascii) {
    std::string wide = "\xFF\xFE";
    for (const char c : ascii) {
        wide += {c, '\0'};
    }
    return wide;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_TRUE(contains(text, from));
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string png_row(const std::vector<std::uint8_t>& rgba) {
    const std::vector<std::uint8_t> bytes = encode_png({static_cast<int>(rgba.size() / 4), 1, rgba});
    return {bytes.begin(), bytes.end()};
}

} // namespace sinew::test
