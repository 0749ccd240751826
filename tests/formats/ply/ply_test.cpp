#include "formats/models.h"

#include <algorithm>

namespace sinew::test {
namespace {

const std::string ply_points = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const std::string ply_faces = "element face 1\nproperty list uchar int vertex_indices\n";
const std::string ply_point_rows = "0 0 0\n3 0 0\n3 2 0\n0 2 0\n";

std::string ascii_ply(const std::string& header, const std::string& rows) {
    return "ply\nformat ascii 1.0\n" + header + "end_header\n" + rows;
}

const std::string ply_panel = ascii_ply(ply_points + ply_faces, ply_point_rows + "4 0 1 2 3\n");

/// The panel moved by -1 in X, with a type of its own for each column. Its first byte looks like a line feed.
std::string binary_ply(bool big_endian) {
    std::string bytes = std::string("ply\nformat binary_") + (big_endian ? "big" : "little") +
                        "_endian 1.0\nelement vertex 4\nproperty uchar quality\nproperty int16 x\nproperty double y\n"
                        "property float z\nelement face 1\nproperty list ushort uint vertex_index\nend_header\n";
    const auto add = [&](auto value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        std::reverse(bytes.end() - (big_endian ? sizeof value : 0), bytes.end());
    };
    for (const glm::ivec2& corner : {glm::ivec2(-1, 0), glm::ivec2(2, 0), glm::ivec2(2, 2), glm::ivec2(-1, 2)}) {
        add('\n');
        add(static_cast<std::int16_t>(corner.x));
        add(static_cast<double>(corner.y));
        add(0.5F);
    }
    add(std::uint16_t{4});
    for (std::uint32_t index = 0; index < 4; ++index) {
        add(index);
    }
    return bytes;
}

} // namespace

TEST(Ply, ReadsTextHoweverItWasSaved) {
    for (const std::string& text :
         {ply_panel, "\xEF\xBB\xBF" + ply_panel, as_utf16(ply_panel), replaced(ply_panel, "\n", " \r\n"),
          replaced(ply_panel, "\n", "\r"), replaced(ply_panel, "3 2 0", "3,0 2,0 0,0"),
          replaced(ply_panel, "1.0\n", "1.0\nCreated by a scanner\ncomment no end_header yet\n"),
          ascii_ply(ply_faces + ply_points, "4 0 1 2 3\n" + ply_point_rows)}) {
        const Scene scene = load_text("m.ply", text);
        EXPECT_EQ(front_area(scene), 6) << text;
        EXPECT_EQ(scene.warnings, Warnings()) << text;
    }
}

TEST(Ply, ReadsBinaryInEitherByteOrder) {
    for (const bool big_endian : {false, true}) {
        const Scene scene = load_text("m.ply", binary_ply(big_endian));
        EXPECT_EQ(front_area(scene), 6);
        EXPECT_EQ(only_primitive(scene).positions[3], glm::vec3(-1, 2, 0.5));
        EXPECT_TRUE(contains(scene.warnings, "leaving out \"vertex quality\""));
    }
}

TEST(Ply, ReadsNormalsColoursAndTextureCoordinates) {
    const std::string columns =
        "property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty float t\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n";
    const Primitive primitive = only_primitive(
        load_text("m.ply", ascii_ply(ply_points + columns + ply_faces,
                                     replaced(ply_point_rows, "\n", " 0 3 4 0.5 0.25 255 128 0 0\n") + "3 0 1 2\n")));
    EXPECT_TRUE(is_near(primitive.normals.at(1), {0, 0.6F, 0.8F}));
    EXPECT_EQ(primitive.texcoords[0].at(1), glm::vec2(0.5, 0.75));
    EXPECT_TRUE(is_near(primitive.colours.at(1), {1, 0.2159F, 0}, 1e-3F));
    EXPECT_EQ(primitive.colours[1].w, 1);
}

TEST(Ply, ReadsMeshLabsTextures) {
    const Scratch scratch;
    scratch.write("skin map.png", png_row({1, 2, 3, 255}));
    const std::string header = "comment TextureFile unused.png\ncomment TextureFile skin map.png\n" + ply_points +
                               replaced(ply_faces, "face 1", "face 2") +
                               "property list uchar float texcoord\nproperty int texnumber\n";
    const Scene scene = load(scratch.write(
        "m.ply", ascii_ply(header, ply_point_rows + "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0.5 0 1 1 0 1 1\n")));
    EXPECT_EQ(only_primitive(scene).positions.size(), 5U);
    EXPECT_EQ(only_primitive(scene).texcoords[0][3], glm::vec2(0.5, 1));
    EXPECT_EQ(scene.images.at(scene.materials.at(0).base_colour_texture.image).name, "skin map.png");
}

TEST(Ply, ReadsFaceColoursStripsEdgesAndClouds) {
    const std::string coloured =
        replaced(ply_faces, "face 1", "face 2") + "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    const Primitive faces = only_primitive(
        load_text("m.ply", ascii_ply(ply_points + coloured, ply_point_rows + "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n")));
    EXPECT_TRUE(is_near(faces.colours.at(faces.indices[0]), {1, 0, 0}));
    EXPECT_TRUE(is_near(faces.colours.at(faces.indices[3]), {0, 0, 1}));

    const std::string strips = "element tristrips 1\nproperty list int int vertex_indices\n";
    EXPECT_EQ(front_area(load_text("m.ply", ascii_ply(ply_points + strips, ply_point_rows + "8 0 1 3 2 -1 0 1 2\n"))),
              9);
    const std::string edges = "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    EXPECT_EQ(only_primitive(load_text("m.ply", ascii_ply(ply_points + edges, ply_point_rows + "1 2\n"))).topology,
              Topology::lines);
    const Primitive cloud =
        only_primitive(load_text("m.ply", ascii_ply(ply_points, replaced(ply_point_rows, "3 0", "nan 0"))));
    EXPECT_EQ(cloud.topology, Topology::points);
    EXPECT_EQ(cloud.positions.size(), 3U);
}

TEST(Ply, TrustsNoCountOrIndex) {
    EXPECT_TRUE(
        contains(refusal("m.ply", replaced(ply_panel, "vertex 4", "vertex 4000000000")), "more than the file holds"));
    EXPECT_TRUE(contains(refusal("m.ply", replaced(ply_panel, "2 3\n", "2 4\n")), "m.ply:14: face uses vertex 4"));
    EXPECT_TRUE(contains(refusal("m.ply", replaced(ply_panel, "4 0 1", "1e9 0 1")), "m.ply:14: a list claims"));
    EXPECT_TRUE(contains(refusal("m.ply", replaced(ply_panel, "3 0 0", "3 0 0 1")), "m.ply:11: the row does not hold"));
    EXPECT_TRUE(contains(refusal("m.ply", panel_points), "starts a PLY file"));
}

TEST(Ply, RefusesEveryTruncation) {
    EXPECT_EQ(refused_truncations("m.ply", ply_panel), ply_panel.size() - 1);
    EXPECT_EQ(refused_truncations("m.ply", binary_ply(false)), binary_ply(false).size());
}

TEST(PlyWriter, JoinsTheMeshesAndKeepsTheirColours) {
    const Scratch scratch;
    Scene scene = load_text("m.obj", panel_points + panel_texcoords + "o a\nf 1/1 2/2 3/3\no b\nf 1/1 3/3 4/4\n");
    scene.materials.push_back({.base_colour = {1, 0.2F, 0, 1}});
    scene.meshes[1].primitives[0].material = 0;
    EXPECT_TRUE(contains(save(scene, scratch / "out.ply"), "PLY has no materials"));
    const Scene copy = load(scratch / "out.ply");
    const Primitive primitive = only_primitive(copy);
    EXPECT_EQ(front_area(copy), 6);
    EXPECT_TRUE(is_near(primitive.colours.at(0), {1, 1, 1}));
    EXPECT_TRUE(is_near(primitive.colours.at(5), {1, 0.2F, 0}, 3e-3F));
    EXPECT_EQ(primitive.texcoords[0].at(5), glm::vec2(0, 0));
}

} // namespace sinew::test
