#include "formats/models.h"

namespace sinew::test {
namespace {

const std::string stl_panel = R"(solid flat panel
facet normal 0 0 0
 outer loop
  vertex 0 0 0
  vertex 3.0e+000 0 0
  vertex 3 2 0
 endloop
endfacet
facet normal -1.#IND 0 0
 outer loop
  vertex 0 0 0
  vertex 3 2 0
  vertex 0 2 0
 endloop
endfacet
endsolid flat panel
)";

std::string binary_stl(std::string header, std::uint32_t count, std::uint16_t first_bits = 0,
                       std::uint16_t second_bits = 0) {
    header.resize(80, ' ');
    const auto add = [&](const auto& value) { header.append(reinterpret_cast<const char*>(&value), sizeof value); };
    add(count);
    add(std::array<float, 12>{0, 0, 1, 0, 0, 0, 3, 0, 0, 3, 2, 0});
    add(first_bits);
    add(std::array<float, 12>{0, 0, 1, 0, 0, 0, 3, 2, 0, 0, 2, 0});
    add(second_bits);
    return header;
}

} // namespace

TEST(Stl, JoinsTheCornersOfTextAndBinary) {
    for (const std::string& content :
         {stl_panel, as_utf16(stl_panel), replaced(stl_panel, "\n", "\r"), replaced(stl_panel, "vertex ", "VERTEX\t"),
          replaced(stl_panel, "3.0", "3,0"), binary_stl("", 2), binary_stl("solid part", 2), binary_stl("", 0),
          binary_stl("solid part", 2) + "\n"}) {
        const Scene scene = load_text("m.stl", content);
        EXPECT_EQ(front_area(scene), 6);
        EXPECT_EQ(only_primitive(scene).normals, std::vector(4, glm::vec3(0, 0, 1)));
        EXPECT_TRUE(only_primitive(scene).colours.empty());
        EXPECT_EQ(scene.warnings, Warnings());
    }
}

TEST(Stl, EachSolidIsANode) {
    const Scene scene = load_text("m.stl", stl_panel + replaced(stl_panel, " flat panel", ""));
    ASSERT_EQ(scene.nodes.size(), 2U);
    EXPECT_EQ(scene.nodes[0].name, "flat panel");
    EXPECT_EQ(scene.nodes[1].name, "m");
}

TEST(Stl, ReadsBothConventionsOfColour) {
    const Primitive viscam = only_primitive(load_text("m.stl", binary_stl("", 2, 0x801F, 0)));
    EXPECT_TRUE(is_near(viscam.colours.at(viscam.indices[0]), {0, 0, 1}));
    EXPECT_TRUE(is_near(viscam.colours.at(viscam.indices[3]), {1, 1, 1}));
    const Primitive magics =
        only_primitive(load_text("m.stl", binary_stl({"COLOR=\0\xFF\0\xFF", 10}, 2, 0x001F, 0x8000)));
    EXPECT_TRUE(is_near(magics.colours.at(magics.indices[0]), {1, 0, 0}));
    EXPECT_TRUE(is_near(magics.colours.at(magics.indices[3]), {0, 1, 0}));
}

TEST(Stl, NamesAFault) {
    EXPECT_TRUE(
        contains(refusal("m.stl", binary_stl("solid", 4000000)), "promises 4000000 facets, but the file holds 2"));
    EXPECT_TRUE(contains(refusal("m.stl", replaced(stl_panel, "0 2 0", "0 2")), "m.stl:14: expected a coordinate"));
    EXPECT_TRUE(contains(refusal("m.stl", "solid a\nendsolid a\n"), "holds no facets"));
    EXPECT_TRUE(contains(refusal("m.stl", panel_points), "m.stl:1: expected the \"solid\""));
}

TEST(Stl, SurvivesEveryTruncation) {
    EXPECT_GT(refused_truncations("m.stl", stl_panel), stl_panel.size() * 8 / 10);
    EXPECT_EQ(refused_truncations("m.stl", binary_stl("solid", 2)), 184U);
}

TEST(StlWriter, WritesBinaryFacets) {
    const Scratch scratch;
    EXPECT_EQ(save(load_text("m.stl", stl_panel), scratch / "out.stl"), Warnings());
    EXPECT_EQ(scratch.read("out.stl"), binary_stl("Written by Sinew", 2));
    EXPECT_TRUE(
        contains(error_of([&] { save(load_text("m.obj", panel_points), scratch / "out.stl"); }), "only triangles"));
}

} // namespace sinew::test
