#include "formats/textures.h"
#include "scene/image_probe.h"
#include "support/scratch.h"

#include <sinew/files.h>

namespace sinew::test {
namespace {

const Picture four_pixels{2, 2, {255, 0, 0, 255, 0, 255, 0, 128, 0, 0, 255, 255, 9, 8, 7, 0}};

std::string png_text() {
    const std::vector<std::uint8_t> bytes = encode_png(four_pixels);
    return {bytes.begin(), bytes.end()};
}

TEST(Images, APngDecodesToItsPixelsAndHasAlphaOnlyWhereNeeded) {
    EXPECT_EQ(decode({"a", encode_png(four_pixels)}).rgba, four_pixels.rgba);
    EXPECT_EQ(probe_image(encode_png(four_pixels)).channels, 4);
    EXPECT_EQ(probe_image(encode_png({1, 1, {1, 2, 3, 255}})).channels, 3);
}

TEST(Images, HugeDimensionsAreRefusedBeforeDecoding) {
    const std::string header = "P5 20000 2 255 ";
    EXPECT_TRUE(contains(error_of([&] { (void)decode({"wide", {header.begin(), header.end()}}); }), "past the limit"));
}

TEST(Images, AJpegWithTooManyHuffmanCodesIsNeverDecoded) {
    const auto width_with = [](std::uint8_t codes_of_15_bits) {
        const int codes = codes_of_15_bits + 200;
        std::vector<std::uint8_t> jpeg{0xFF, 0xD8, 0xFF, 0xC0, 0, 11, 8, 0, 1, 0, 7, 1, 1, 0x11, 0, 0xFF, 0xC4, 1};
        jpeg.push_back(static_cast<std::uint8_t>(19 + codes));
        jpeg.resize(jpeg.size() + 15);
        jpeg.insert(jpeg.end(), {codes_of_15_bits, 200});
        jpeg.resize(jpeg.size() + codes);
        return probe_image(jpeg).width;
    };
    EXPECT_EQ(width_with(56), 7);
    EXPECT_EQ(width_with(57), 0);
}

TEST(FileFinder, FindsAFileHoweverItsPathWasSpelled) {
    const Scratch folder;
    const auto wanted = folder.write("pack/Textures/Old Oak.png", png_text());
    FileFinder finder(folder.write("pack/meshes/table.obj", "#"));
    for (const char* spelled : {"../Textures/Old Oak.png", R"(..\textures\OLD OAK.PNG)", R"(D:\art\Old Oak.png)",
                                "/home/ann/maps/Old%20Oak.png", R"("old oak.png")", "file:///C:/art/Old%20Oak.png"}) {
        const auto found = finder.find(spelled);
        EXPECT_TRUE(found && std::filesystem::equivalent(*found, wanted)) << spelled;
    }
    EXPECT_FALSE(finder.find("pine.png"));
    EXPECT_FALSE(finder.find("../Textures"));
}

TEST(TextureLoader, TakesEachImageOnceAndNothingThatIsNoImage) {
    const Scratch folder;
    folder.write("oak.png", png_text());
    folder.write("notes.png", "a private note, which is no picture");
    folder.write("grey.pgm", "P5 1 1 255 A");
    Scene scene;
    SideFiles files(folder / "table.obj");
    TextureLoader loader(scene, files, files.model());
    EXPECT_EQ(loader.load("oak.png", "table.mtl:1"), 0);
    EXPECT_EQ(loader.load("./OAK.psd", "table.mtl:2"), 0);
    EXPECT_EQ(loader.load("notes.png", "table.mtl:3"), none);
    EXPECT_EQ(loader.load("gone.png", "table.mtl:4"), none);
    EXPECT_EQ(loader.load("grey.pgm", "table.mtl:5"), 1);
    ASSERT_EQ(scene.images.size(), 2U);
    EXPECT_TRUE(is_png(scene.images[1].bytes));
    EXPECT_TRUE(contains(scene.warnings, "table.mtl:3: image \"notes.png\" is not PNG"));
    EXPECT_TRUE(contains(scene.warnings, "table.mtl:4: texture \"gone.png\" not found near table.obj"));
}

TEST(ImageFileNames, StayInTheFolderAndNeverClash) {
    const Scene scene{.images = {{"../../etc/a b\n.png"}, {"A B .tga"}, {""}}};
    EXPECT_EQ(image_file_names(scene, "out/my hero.obj"),
              (std::vector<std::string>{"my_hero_a_b_.png", "my_hero_A_B__1.png", "my_hero_texture.png"}));
}

} // namespace
} // namespace sinew::test
