#include "formats/models.h"
#include "support/scenes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace sinew::test {
namespace {

const std::string plain_panel = panel_points + "f 1 2 3 4\n";

/// Two faces that meet along the Y axis at a right angle, with something before each.
Scene roof(const std::string& first, const std::string& second) {
    return load_text("m.obj", "v 0 0 1\nv 0 1 1\nv -1 0 0\nv 1 0 0\n" + first + "\nf 1 2 3\n" + second + "\nf 2 1 4\n");
}

/// Unit squares in a row, over many chunks of the reader. Each square takes six lines.
std::string long_strip(int squares) {
    std::string text;
    for (int i = 0; i < squares; ++i) {
        const std::string left = "v " + std::to_string(i) + ".000000 ";
        const std::string right = "v " + std::to_string(i + 1) + ".000000 ";
        for (const std::string& line : {left + "0 0\n", right + "0 0\n", right + "1 0\n", left + "1 0\n"}) {
            text += line;
        }
        text += i % 2 == 0 ? "f -4 -3 \\\n -2 -1\n" : "f " + std::to_string(4 * i + 1) + " -3 \\\r\n -2 -1\n";
    }
    return text;
}

} // namespace

TEST(Obj, ReadsEveryFormOfCorner) {
    for (const char* face : {"f 1 2 3 4", "f 1/1 2/2 3/3 4/4", "f 1//1 2//1 3//1 4//1", "f 1/1/1 2/2/1 3/3/1 4/4/1",
                             "f 1/ 2/ 3/ 4/", "f 1// 2// 3// 4//", "f 1/0/0 2/0/0 3/0/0 4/0/0",
                             "f -4/-4/-1 -3/-3/-1 -2/-2/-1 -1/-1/-1", "f +1 0000000002 3 4", "fo 1 2 3 4"}) {
        const Scene scene = load_text("m.obj", panel_points + panel_texcoords + "vn 0 0 2\n" + face + "\nv 9 9 9\n");
        EXPECT_EQ(front_area(scene), 6) << face;
        EXPECT_EQ(only_primitive(scene).normals, std::vector(4, glm::vec3(0, 0, 1))) << face;
        EXPECT_EQ(scene.warnings, Warnings()) << face;
    }
}

TEST(Obj, ReadsTextHoweverItWasSaved) {
    const std::string halves = "v 0.0 0.0 0.0\nv 1.5 0.0 0.0\nv 1.5 4.0 0.0\nv 0.0 4.0 0.0\nf 1 2 3 4\n";
    for (const std::string& text :
         {"\xEF\xBB\xBF" + halves, as_utf16(replaced(halves, "\n", "\r\n")), replaced(halves, "\n", "\r"),
          replaced(halves, ".", ","), replaced(halves, " ", " \t"), replaced(halves, "\n", " # note\r\n\t"),
          replaced(halves, " 0.0\n", " \\\r\n0.0\n"), replaced(halves, "3 4\n", "\\\n3 4"), "# C:\\art\\\n" + halves,
          replaced(halves, " ", "\xC2\xA0"), halves + "\x1A", halves + std::string(9, '\0'),
          replaced(halves, "1.5", "+.15e+001"), replaced(halves, "1.5", "1.50000000000000000000"),
          replaced(halves, "0\n", "0 1.0\n")}) {
        const Scene scene = load_text("m.obj", text);
        EXPECT_EQ(front_area(scene), 6) << text;
        EXPECT_EQ(scene.warnings, Warnings()) << text;
    }
}

TEST(Obj, ReadsNumbersToTheNearestFloat) {
    const Scene scene = load_text("m.obj", "v -0.1 1234567.875 0.12345678\nv 12345678.5 -0.123456789 7.\n");
    EXPECT_EQ(only_primitive(scene).positions,
              (std::vector<glm::vec3>{{-0.1F, 1234567.875F, 0.12345678F}, {12345678.5F, -0.123456789F, 7}}));
}

TEST(Obj, SharesEqualCornersAndFlipsTextureCoordinates) {
    const Primitive joined =
        only_primitive(load_text("m.obj", panel_points + panel_texcoords + "f 3/3 4/4 1/1\nf 1/1 2/2 3/3\n"));
    EXPECT_EQ(joined.indices, (std::vector<std::uint32_t>{2, 3, 0, 0, 1, 2})); // In the file's order.
    EXPECT_EQ(joined.texcoords[0][3], glm::vec2(0, 0));
    const Scene seam = load_text("m.obj", panel_points + panel_texcoords + "f 3/3 4/4 1/1\nf 1/2 2/2 3/3\n");
    EXPECT_EQ(only_primitive(seam).positions.size(), 5U);
}

TEST(Obj, CutsAConcavePolygon) {
    EXPECT_EQ(front_area(load_text("m.obj", "v 5 0 0\nv 5 1 0\nv 1 1 0\nv 1 4 0\nv 0 4 0\nv 0 0 0\nf 1 2 3 4 5 6\n")),
              8);
}

TEST(Obj, MakesNormalsBySmoothingGroup) {
    const glm::vec3 slope = glm::normalize(glm::vec3(-1, 0, 1));
    EXPECT_TRUE(is_near(only_primitive(roof("s 1", "")).normals[0], {0, 0, 1}));
    for (const Scene& hard : {roof("s 1", "s 2"), roof("s off", ""), roof("s 1", "s 0"), roof("", "")}) {
        EXPECT_TRUE(is_near(only_primitive(hard).normals[0], slope));
        EXPECT_EQ(only_primitive(hard).positions.size(), 6U);
    }
}

TEST(Obj, AFacetedMeshThatThreadsShareKeepsEachFacesOwnCorners) {
    // A strip that zigzags along X at 45 degrees, of quads and then of triangles.
    constexpr std::size_t quads = 11000;
    constexpr std::size_t triangles = 1500;
    std::string text = "vt 0.25 0\ns off\n";
    for (std::size_t i = 0; i <= quads + triangles; ++i) {
        for (const char* y : {" 0 ", " 1 "}) {
            text.append("v ").append(std::to_string(i)).append(y).append(i % 2 == 0 ? "0\n" : "1\n");
        }
        text += i == 0 ? "" : (i <= quads ? "f -4 -2 -1/1 -3\n" : "f -4 -2 -1/1\n");
    }
    const Primitive strip = only_primitive(load_text("m.obj", text));
    ASSERT_EQ(strip.positions.size(), 4 * quads + 3 * triangles);
    ASSERT_EQ(strip.indices.size(), 6 * quads + 3 * triangles);
    for (std::size_t face = 0; face < quads + triangles; ++face) {
        const std::uint32_t third = strip.indices[3 * face + 3 * std::min(face, quads) + 2];
        const bool rises = face % 2 == 0;
        ASSERT_EQ(strip.positions[third], glm::vec3(face + 1, 1, rises ? 1 : 0));
        ASSERT_TRUE(is_near(strip.normals[third], glm::normalize(glm::vec3(rises ? -1 : 1, 0, 1))));
        ASSERT_EQ(strip.texcoords[0][third], glm::vec2(0.25F, 1));
        ASSERT_EQ(strip.texcoords[0][third - 1], glm::vec2(0, 1));
    }
}

TEST(Obj, NormalsShowNoSeamBetweenGroups) {
    const Scene scene = load_text("m.obj", "v 0 0 .2\nv 0 1 .2\nv -1 0 0\nv 1 0 0\ng a\nf 1 2 3\ng b\nf 2 1 4\n");
    EXPECT_TRUE(is_near(scene.meshes.at(0).primitives[0].normals[0], {0, 0, 1}));
    EXPECT_TRUE(is_near(scene.meshes.at(1).primitives[0].normals[0], {0, 0, 1}));
}

TEST(Obj, KeepsGivenNormalsAndMakesTheMissingOrBroken) {
    for (const char* second : {"f 1 3 4", "f 1//2 3//2 4//3"}) {
        const Scene scene =
            load_text("m.obj", panel_points + panel_texcoords +
                                   "vn 0 .6 .8\nvn -1.#IND00 nan 0\nvn 0 0 0\nf 1/1/1 2/2/1 3/3/1\n" + second + "\n");
        const Primitive primitive = only_primitive(scene);
        EXPECT_TRUE(is_near(primitive.normals[primitive.indices[0]], {0, 0.6F, 0.8F}));
        EXPECT_TRUE(is_near(primitive.normals[primitive.indices[3]], {0, 0, 1}));
        EXPECT_EQ(front_area(scene), 6);
    }
    EXPECT_TRUE(
        contains(load_text("m.obj", panel_points + "vn 0 0 0\nf 1//1 2//1 3//1\n").warnings, "m.obj:6: a normal"));
}

TEST(Obj, VertexColoursAreSrgbInEitherRangeOrZbrushPolypaint) {
    for (const std::string& text :
         {replaced(plain_panel, "0\n", "0 1 0.502 0\n"), replaced(plain_panel, "0\n", "0 255 128 0\n"),
          plain_panel + "#MRGB ffff8000ffff8000\n#MRGB ffff8000ffff8000\n"}) {
        const glm::vec4 colour = only_primitive(load_text("m.obj", text)).colours.at(3);
        EXPECT_TRUE(is_near(colour, {1, 0.2159F, 0}, 1e-3F));
        EXPECT_EQ(colour.w, 1);
    }
    EXPECT_EQ(only_primitive(load_text("m.obj", replaced(plain_panel, "3 0 0", "3 0 0 1 0 0"))).colours.at(3),
              glm::vec4(1));
}

TEST(Obj, ObjectsAndGroupsBecomeNodes) {
    const Scene scene = load_text("m.obj", panel_points + "o car\ng door\nf 1 2 3\ng wheel\nf 1 2 3\ng door\nf 1 3 4\n"
                                                          "o road sign\ng mesh\nf 1 2 3\no empty\n");
    ASSERT_EQ(scene.nodes.size(), 4U);
    const Node& door = scene.nodes.at(find_node(scene, "door"));
    EXPECT_EQ(door.parent, find_node(scene, "car"));
    EXPECT_EQ(scene.meshes[door.mesh].primitives[0].indices.size(), 6U);
    EXPECT_EQ(scene.nodes.at(find_node(scene, "road sign")).parent, none);
    EXPECT_EQ(load_text("hero.obj", plain_panel).nodes[0].name, "hero");
}

TEST(Obj, ReadsLinesPointsAndClouds) {
    const std::vector<Primitive> both = load_text("m.obj", panel_points + "l 1 2 3\np 4 1\n").meshes[0].primitives;
    ASSERT_EQ(both.size(), 2U);
    EXPECT_EQ(both[0].topology, Topology::lines);
    EXPECT_EQ(both[0].indices, (std::vector<std::uint32_t>{0, 1, 1, 2}));
    EXPECT_EQ(both[1].topology, Topology::points);
    EXPECT_EQ(both[1].positions[0], glm::vec3(0, 2, 0));
    const Primitive cloud = only_primitive(load_text("m.obj", panel_points + "v nan nan nan\n"));
    EXPECT_EQ(cloud.topology, Topology::points);
    EXPECT_EQ(cloud.indices.size(), 4U);
}

TEST(Obj, WarnsOnceOfWhatItSkips) {
    const Scene scene = load_text("m.obj", plain_panel + "curv 0 1 1 2\nsurf 0 1\nbevel on\nbevel off\nf 1 2\n");
    EXPECT_EQ(scene.warnings.size(), 3U);
    EXPECT_TRUE(contains(scene.warnings, "m.obj:6: free-form"));
    EXPECT_TRUE(contains(scene.warnings, "m.obj:8: skipping each line that starts with \"bevel\""));
}

TEST(Obj, AFaultIsNamedByItsLine) {
    for (const auto& [line, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {"f 1 2 9\n", "face uses vertex 9, but the file has only 4"},
             {"f 1 2 -5\n", "a negative index"},
             {"f 0 1 2\n", "expected a corner"},
             {"f 1 2 99999999999\n", "expected a corner"},
             {"f 1/2 2/1 3/1\nvt 0 0\n", "face uses texture coordinate 2"},
             {"f 1 2 5\nv 0 inf 0\n", "face uses vertex 5, whose position is not finite"},
             {"v 1 two 3\n", "expected a number, but found \"two\""},
             {"v 1 2\n", "expected 3 numbers"},
             {"f 1 2", "the file ends in the middle"},
             {"f 1//1 2//1 3/", "the file ends in the middle"}}) {
        EXPECT_TRUE(contains(refusal("m.obj", plain_panel + "f 1 2 3\n" + line), std::string("m.obj:7: ") + message));
    }
    EXPECT_TRUE(contains(refusal("m.obj", "<html>\n</html>\n"), "holds no vertices"));
    EXPECT_TRUE(contains(refusal("m.obj", png_row({1, 2, 3, 4})), "is not text"));
    EXPECT_TRUE(contains(refusal("m.obj", panel_points + panel_texcoords), "cut short"));
}

TEST(Obj, IndicesAndLinesCountAcrossChunks) {
    const std::string strip = long_strip(12000);
    EXPECT_EQ(front_area(load_text("m.obj", strip)), 12000);
    EXPECT_TRUE(
        contains(refusal("m.obj", strip + "f 1 2 48001\n" + "# " + std::string(300000, '-')), "m.obj:72001: face"));
    EXPECT_TRUE(contains(refusal("m.obj", strip + "v x\n" + strip + "v y\n"), "m.obj:72001: expected a number"));
    EXPECT_EQ(front_area(load_text("m.obj", strip + "f -48000 -47999 -47998\n")), 12000.5F);
}

/// Lines of a layout that was seen before are read another way than the first, so both come many times here.
TEST(Obj, NumbersOfEveryLayoutAreTheNearestFloats) {
    Dice dice(1);
    const auto digits = [&dice](int count) {
        std::string text(count, '0');
        std::ranges::generate(text, [&dice] { return static_cast<char>('0' + dice.below(10)); });
        return text;
    };
    for (const int decimals : {0, 1, 6, 8, 9, 13, 16}) {
        std::string text;
        std::vector<glm::vec3> wanted(1200);
        for (glm::vec3& position : wanted) {
            text += "v";
            for (int axis = 0; axis < 3; ++axis) {
                const std::string word =
                    fmt::format("{}{}{}{}", dice.below(2) == 0 ? "-" : "", digits(1 + dice.below(2)),
                                decimals > 0 ? "." : "", digits(decimals));
                position[axis] = static_cast<float>(std::strtod(word.c_str(), nullptr));
                text += " " + word;
            }
            text += decimals % 2 == 0 ? "\n" : " \r\n";
        }
        text += "vn 0 0 1\n";
        for (std::size_t first = 1; first < wanted.size(); first += 3) {
            text += fmt::format("f {}//1 {}//1 {}//1\n", first, first + 1, first + 2);
        }
        const Primitive primitive = only_primitive(load_text("m.obj", text));
        ASSERT_EQ(primitive.indices.size(), wanted.size());
        for (std::size_t corner = 0; corner < wanted.size(); ++corner) {
            ASSERT_EQ(primitive.positions[primitive.indices[corner]], wanted[corner]) << decimals << ", " << corner;
        }
    }
}

TEST(Obj, LinesOfEveryLengthAreRead) {
    std::string text;
    for (int width = 1; width < 200; ++width) {
        text += fmt::format("v {0:>{1}} 1 2\nv {0:>{1}} 3 4\nv 5 6 {0:<{1}}\nf -3 -2 -1\n", width, width);
    }
    const Primitive primitive = only_primitive(load_text("m.obj", text));
    ASSERT_EQ(primitive.indices.size(), 3 * 199U);
    for (std::size_t face = 0; face < 199; ++face) {
        EXPECT_EQ(primitive.positions[primitive.indices[3 * face + 1]], glm::vec3(face + 1, 3, 4));
        EXPECT_EQ(primitive.positions[primitive.indices[3 * face + 2]], glm::vec3(5, 6, face + 1));
    }
}

TEST(Obj, AFaultInALineLikeThoseBeforeItIsFound) {
    const std::string start = panel_points + "f 1 2 3\nf 1 3 4\n";
    EXPECT_TRUE(contains(refusal("m.obj", start + "f 1 0 4\nf 1 2 3\n"), "m.obj:7: expected a corner"));
    EXPECT_TRUE(contains(refusal("m.obj", start + "f 1 : 4\nf 1 2 3\n"), "m.obj:7: expected a corner"));
    EXPECT_TRUE(contains(refusal("m.obj", start + "f 1 9 4\nf 1 2 3\n"), "m.obj:7: face uses vertex 9"));
}

TEST(Obj, ReadingCanBeCancelled) {
    int calls = 0;
    const LoadOptions options{.progress = [&](std::string_view, float) { return ++calls < 2; }};
    EXPECT_TRUE(contains(error_of([&] { (void)load_text("m.obj", long_strip(6000), options); }), "cancel"));
}

TEST(Obj, SurvivesEveryTruncation) {
    const std::string text = "mtllib m.mtl\no a\n" + panel_points + panel_texcoords +
                             "vn 0 0 1.0e0\nusemtl b\ns 1\nf 1/1/1 2/2/1 \\\n-2/3/1 4/4/1 # c\nl 1 2\np 3\n";
    EXPECT_GT(refused_truncations("m.obj", text), text.size() / 2);
    EXPECT_GT(refused_truncations("m.obj", as_utf16(plain_panel)), plain_panel.size());
}

} // namespace sinew::test
