#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/formats.h>

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>

namespace sinew::test {
namespace {

/// Loose triangles as Draco's own encoder packs them, with positions as attribute 0 and normals as 1.
std::string draco_bytes(const Primitive& loose) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(loose.positions.size() / 3));
    for (const auto type : {draco::GeometryAttribute::POSITION, draco::GeometryAttribute::NORMAL}) {
        const int attribute = builder.AddAttribute(type, 3, draco::DT_FLOAT32);
        const std::vector<glm::vec3>& values = attribute == 0 ? loose.positions : loose.normals;
        for (std::uint32_t i = 0; i < values.size(); i += 3) {
            builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(i / 3), &values[i], &values[i + 1],
                                              &values[i + 2]);
        }
    }
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 16);
    draco::EncoderBuffer buffer;
    EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    return {buffer.data(), buffer.size()};
}

Scene load_draco(const std::string& bytes) {
    const Scratch folder;
    folder.write("a.bin", bytes);
    return load(folder.write("a.gltf", fmt::format(R"({{"asset": {{"version": "2.0"}},
        "extensionsRequired": ["KHR_draco_mesh_compression"], "nodes": [{{"mesh": 0}}],
        "buffers": [{{"uri": "a.bin"}}], "bufferViews": [{{"buffer": 0, "byteLength": {}}}],
        "accessors": [{{"componentType": 5126, "type": "VEC3", "count": 30}},
                      {{"componentType": 5126, "type": "VEC3", "count": 30}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "NORMAL": 1}}, "extensions":
            {{"KHR_draco_mesh_compression": {{"bufferView": 0, "attributes": {{"POSITION": 0, "NORMAL": 1}}}}}}}}]}}]}})",
                                                   bytes.size())));
}

TEST(GltfDraco, ACompressedMeshHasItsSurface) {
    const Primitive wanted = surface_at(bending_tube(2, 2), 0.3F);
    const std::string bytes = draco_bytes(wanted);
    EXPECT_TRUE(same_surface(surface_at(load_draco(bytes), 0), wanted, 1e-3F));
    EXPECT_TRUE(contains(error_of([&] { (void)load_draco(bytes.substr(0, 40)); }), "the compressed mesh is damaged"));
}

} // namespace
} // namespace sinew::test
