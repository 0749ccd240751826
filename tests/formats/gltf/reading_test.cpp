#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/formats.h>

#include <fmt/format.h>

namespace sinew::test {
namespace {

template <typename Number>
std::string packed(std::initializer_list<Number> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

const std::string square = packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
const std::string square_accessor = R"({"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4})";

/// A file with one primitive, whose parts a test replaces. Its one buffer view is all of `buffer`.
struct Document {
    std::string buffer = square;
    std::string uri = "data.bin";
    std::string view{};
    std::string accessors = square_accessor;
    std::string primitive = R"("attributes": {"POSITION": 0}, "mode": 5)";
    std::string nodes = R"({"mesh": 0})";
    std::string more{};

    [[nodiscard]] Scene load(const LoadOptions& options = {}) const {
        const Scratch folder;
        folder.write("model/data.bin", buffer);
        folder.write("outside.bin", buffer);
        const std::string text = fmt::format(
            R"({{"asset": {{"version": "2.0"}}, "buffers": [{{"uri": "{}"}}], "accessors": [{}], "nodes": [{}],
            "bufferViews": [{{"buffer": 0, "byteLength": {}{}}}], "meshes": [{{"primitives": [{{{}}}]}}]{}}})",
            uri, accessors, nodes, buffer.size(), view, primitive, more);
        return sinew::load(folder.write("model/a.gltf", text), options);
    }

    [[nodiscard]] Primitive first() const { return load().meshes.at(0).primitives.at(0); }
    [[nodiscard]] std::string error() const {
        return error_of([this] { (void)load(); });
    }
};

std::vector<std::uint32_t> indices_in_mode(int mode) {
    return Document{.primitive = fmt::format(R"("attributes": {{"POSITION": 0, "NORMAL": 0}}, "mode": {})", mode)}
        .first()
        .indices;
}

TEST(GltfReading, StripsFansAndLoopsBecomeLists) {
    using Indices = std::vector<std::uint32_t>;
    EXPECT_EQ(indices_in_mode(5), (Indices{0, 1, 2, 1, 3, 2}));
    EXPECT_EQ(indices_in_mode(6), (Indices{1, 2, 0, 2, 3, 0}));
    EXPECT_EQ(indices_in_mode(2), (Indices{0, 1, 1, 2, 2, 3, 3, 0}));
    EXPECT_EQ(indices_in_mode(3), (Indices{0, 1, 1, 2, 2, 3}));
    EXPECT_TRUE(close(Document{}.first().normals[3], {0, 0, 1}));
}

TEST(GltfReading, QuantisedStridedPositionsAreScaled) {
    const Document document{
        .buffer = packed<std::int16_t>({0, 0, 0, 99, 32767, 0, 0, 99, 0, -32768, 0, 99}),
        .view = R"(, "byteStride": 8)",
        .accessors = R"({"bufferView": 0, "componentType": 5122, "normalized": true, "type": "VEC3", "count": 3})"};
    EXPECT_EQ(document.first().positions, (std::vector<glm::vec3>{{0, 0, 0}, {1, 0, 0}, {0, -1, 0}}));
}

TEST(GltfReading, ASparseAccessorChangesSomeElements) {
    Document document{.buffer = packed<float>({5, 6, 7}) + packed<std::uint8_t>({2, 9}),
                      .accessors = R"({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": {"count": 1,
                          "indices": {"bufferView": 0, "byteOffset": 12, "componentType": 5121},
                          "values": {"bufferView": 0}}})"};
    EXPECT_EQ(document.first().positions, (std::vector<glm::vec3>{{0, 0, 0}, {0, 0, 0}, {5, 6, 7}}));
    document.buffer[12] = 3;
    EXPECT_TRUE(contains(document.error(), "accessors[0].sparse: changes element 3, but there are only 3"));
}

TEST(GltfReading, ADataUriHoldsTheBuffer) {
    const Document document{.uri = "data:application/octet-stream;base64,"
                                   "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAA"};
    EXPECT_EQ(document.first().positions[3], glm::vec3(1, 1, 0));
}

TEST(GltfReading, NodesComeParentsFirstAndMatricesAreSplit) {
    const Scene scene = Document{.nodes = R"({"name": "Child", "mesh": 0},
        {"name": "Top", "children": [0], "matrix": [0,2,0,0, -2,0,0,0, 0,0,2,0, 7,8,9,1]})"}
                            .load();
    EXPECT_EQ(scene.nodes[0].name, "Top");
    EXPECT_EQ(scene.nodes[1].parent, 0);
    EXPECT_TRUE(close(surface_at(scene, 0).positions[1], {7, 10, 9}));
}

TEST(GltfReading, RepeatedKeyTimesMakeAJump) {
    const Scene scene =
        Document{.buffer = square + packed<float>({0, 1, 1, 2}),
                 .accessors =
                     square_accessor +
                     R"(, {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "type": "SCALAR", "count": 4})",
                 .more = R"(, "animations": [{"samplers": [{"input": 1, "output": 0}],
                     "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])"}
            .load();
    EXPECT_TRUE(close(surface_at(scene, 1).positions[0], {1, 0, 0}));
    EXPECT_TRUE(close(surface_at(scene, 1.5F).positions[0], {0.5F, 1, 0}));
}

TEST(GltfReading, WhatIsLeftOutIsNamed) {
    const Warnings warnings =
        Document{.view = R"(, "extras": {"id": 4})",
                 .accessors = square_accessor + R"(, {"componentType": 5126, "type": "MAT4", "count": 4})",
                 .primitive = R"("attributes": {"POSITION": 0, "_FRAME": 1})"}
            .load()
            .warnings;
    for (const char* name : {"_FRAME", "bufferViews[0].extras"}) {
        EXPECT_TRUE(contains(warnings, name));
    }
    EXPECT_EQ(warnings.at(0).kind, WarningKind::left_out);
}

TEST(GltfReading, AnUnknownRequiredExtensionIsRefusedByName) {
    EXPECT_TRUE(contains(Document{.more = R"(, "extensionsRequired": ["ACME_packed_mesh"])"}.error(),
                         "a.gltf: needs the extension ACME_packed_mesh"));
    EXPECT_EQ(Document{.more = R"(, "extensionsRequired": ["ACME_materials_fur"])"}.error(), "no error");
}

TEST(GltfReading, NullIsNoNumber) {
    EXPECT_TRUE(
        contains(Document{.nodes = R"({"translation": [1, null, 0]})"}.error(), "nodes[0].translation[1]: is null"));
    EXPECT_TRUE(
        contains(Document{.nodes = R"({"mesh": 0, "weights": [null]})"}.error(), "nodes[0].weights[0]: is null"));
    EXPECT_EQ(Document{.nodes = R"({"mesh": 0, "translation": null})"}.error(), "no error");
}

TEST(GltfReading, VersionOneIsCalledThat) {
    const Scratch folder;
    for (const std::string& content :
         {std::string(R"({"asset": {"version": "1.0"}})"), std::string(R"({"nodes": {"root": {}}})"),
          "glTF" + packed<std::uint32_t>({1, 999, 2, 0}) + "{}"}) {
        EXPECT_TRUE(contains(error_of([&] { (void)load(folder.write("a.glb", content)); }), "a.glb: is glTF 1.0"));
    }
}

TEST(GltfReading, JsonMayBeAsPeopleSaveIt) {
    const Scene scene =
        Document{.nodes = "{\"name\": \"a\", /* twice */ \"name\": \"caf\xE9\", \"extras\": 123456789012345678901234}"}
            .load();
    EXPECT_EQ(scene.nodes.at(0).name, "café");
    EXPECT_EQ(Document{.nodes = R"({"name": "a", "name": "b"})"}.load().nodes.at(0).name, "b");
}

TEST(GltfReading, WeightsAreOrderedMergedAndScaled) {
    const Primitive primitive =
        Document{.buffer = square + packed<std::uint8_t>({4, 7, 2, 9, 3, 1, 3, 5, 6, 5, 0, 0, 8, 8, 8, 8}) +
                           packed<float>({1, 0, 4, 3, 1, 2, 2, 0, 0.5F, 0.5F, -1, 0, 0, 0, 0, 0}),
                 .accessors = square_accessor + R"(,
                     {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "type": "VEC4", "count": 4},
                     {"bufferView": 0, "byteOffset": 64, "componentType": 5126, "type": "VEC4", "count": 4})",
                 .primitive =
                     R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "TANGENT": -1}, "mode": 5)"}
            .first();
    EXPECT_EQ(primitive.influences, (std::vector<Influences>{{{2, 9, 4, 0}, {0.5F, 0.375F, 0.125F, 0}},
                                                             {{3, 1, 0, 0}, {0.6F, 0.4F, 0, 0}},
                                                             {{5, 6, 0, 0}, {0.5F, 0.5F, 0, 0}},
                                                             {{0, 0, 0, 0}, {1, 0, 0, 0}}}));
}

TEST(GltfReading, ABufferStaysUnderTheModelsFolder) {
    const Document document{.uri = "../outside.bin"};
    EXPECT_TRUE(contains(document.error(), "outside the model's folder"));
    EXPECT_EQ(document.load({.allow_outside_buffers = true}).meshes.size(), 1U);
}

TEST(GltfReading, AFaultIsNamedWithItsPlace) {
    EXPECT_TRUE(
        contains(Document{.nodes = R"({"mesh": 3})"}.error(), "nodes[0].mesh: is 3, but the file has only 1 meshes"));
    EXPECT_TRUE(contains(Document{.nodes = R"({"scale": [1, 1]})"}.error(), "nodes[0].scale: has 2 numbers, not 3"));
    EXPECT_TRUE(contains(Document{.nodes = R"({"children": [1]}, {"children": [0]})"}.error(), "their own ancestors"));
    EXPECT_TRUE(contains(Document{.primitive = "\n\n]"}.error(), "a.gltf:4: not valid JSON"));
    EXPECT_TRUE(contains(Document{.buffer = "short"}.error(), "accessors[0]: needs 48 bytes"));
    EXPECT_TRUE(contains(Document{.uri = "gone.bin"}.error(), "buffer \"gone.bin\" not found"));
    EXPECT_TRUE(contains(Document{.nodes = std::string(300, '[')}.error(), "nests deeper"));
    EXPECT_TRUE(
        contains(Document{.accessors = R"({"componentType": 5126, "type": "VEC3", "count": 2000000000})"}.error(),
                 "past the limit"));
}

} // namespace
} // namespace sinew::test
