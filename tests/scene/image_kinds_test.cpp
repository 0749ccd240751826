// Every kind of PNG and JPEG, in files that Sinew's own encoder did not make.
#include "platform/input_file.h"
#include "scene/image_bytes.h"
#include "scene/image_probe.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/files.h>
#include <sinew/formats.h>

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

namespace sinew::test {
namespace {

using ImageBytes = std::vector<std::uint8_t>;

/// A PNG of random pixels, after the specification, and the picture that it means.
class RandomPng {
public:
    enum Colour { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

    RandomPng(Colour colour, int depth, bool interlaced, bool keyed, Dice& dice, std::uint8_t filter = 0)
        : picture{1 + dice.below(19), 1 + dice.below(19)}, colour_(colour), depth_(depth), keyed_(keyed) {
        for (int i = 0; colour == palette && i < (4 << depth); ++i) {
            palette_.push_back(i % 4 == 3 && !keyed ? 255 : dice.below(256));
        }
        for (int i = 0; i < picture.width * picture.height; ++i) {
            std::vector<int>& samples = pixels_.emplace_back(std::array{1, 0, 3, 1, 2, 0, 4}[colour]);
            std::ranges::generate(samples, [&] { return dice.below(1 << depth); });
            add_meaning(samples);
        }
        ImageBytes header = packed({picture.width, picture.height}, 32);
        std::ranges::copy(packed({depth, colour, 0, 0, interlaced ? 1 : 0}, 8), std::back_inserter(header));
        add_chunk("IHDR", header);
        add_colours();
        const ImageBytes raw = rows(interlaced, filter);
        ImageBytes deflated(compressBound(raw.size()));
        uLongf size = deflated.size();
        compress(deflated.data(), &size, raw.data(), raw.size());
        deflated.resize(size);
        add_chunk("IDAT", deflated);
        add_chunk("IEND", {});
    }

    Picture picture;
    ImageBytes file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

private:
    static ImageBytes packed(const std::vector<int>& values, std::size_t bits) {
        ImageBytes bytes((values.size() * bits + 7) / 8);
        for (std::size_t bit = 0; bit < values.size() * bits; ++bit) {
            bytes[bit / 8] |= ((static_cast<unsigned>(values[bit / bits]) >> (bits - 1 - bit % bits)) & 1U)
                              << (7 - bit % 8);
        }
        return bytes;
    }

    /// The first pixel's colour is the clear one.
    void add_meaning(const std::vector<int>& samples) {
        const auto byte = [&](std::size_t i) {
            return depth_ == 16 ? samples[i] >> 8 : samples[i] * 255 / ((1 << depth_) - 1);
        };
        const int solid = keyed_ && samples == pixels_.front() ? 0 : 255;
        for (std::size_t channel = 0; channel < 4; ++channel) {
            if (colour_ == palette) {
                picture.rgba.push_back(palette_[std::size_t{4} * samples[0] + channel]);
            } else if (channel < 3) {
                picture.rgba.push_back(byte(samples.size() < 3 ? 0 : channel));
            } else {
                picture.rgba.push_back(samples.size() % 2 == 0 ? byte(samples.size() - 1) : solid);
            }
        }
    }

    void add_chunk(std::string_view type, const ImageBytes& data) {
        ImageBytes body(type.begin(), type.end());
        body.insert(body.end(), data.begin(), data.end());
        for (const ImageBytes& part : {packed({static_cast<int>(data.size())}, 32), body,
                                       packed({static_cast<int>(crc32_z(0, body.data(), body.size()))}, 32)}) {
            file.insert(file.end(), part.begin(), part.end());
        }
    }

    void add_colours() {
        ImageBytes colours;
        ImageBytes alphas;
        for (std::size_t i = 0; i < palette_.size(); ++i) {
            (i % 4 == 3 ? alphas : colours).push_back(palette_[i]);
        }
        if (colour_ == palette) {
            add_chunk("PLTE", colours);
        }
        if (keyed_) {
            add_chunk("tRNS", colour_ == palette ? alphas : packed(pixels_.front(), 16));
        }
    }

    [[nodiscard]] ImageBytes rows(bool interlaced, std::uint8_t filter) const {
        using Passes = std::vector<std::array<int, 4>>; // The first column and row, and the steps between them.
        const Passes adam7{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                           {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
        ImageBytes all;
        for (const auto& [left, top, across, down] : interlaced ? adam7 : Passes{{0, 0, 1, 1}}) {
            for (int y = top; y < picture.height && left < picture.width; y += down) {
                std::vector<int> row;
                for (int x = left; x < picture.width; x += across) {
                    std::ranges::copy(pixels_[y * picture.width + x], std::back_inserter(row));
                }
                all.push_back(filter); // 0 is none.
                std::ranges::copy(packed(row, depth_), std::back_inserter(all));
            }
        }
        return all;
    }

    Colour colour_;
    int depth_;
    bool keyed_;
    ImageBytes palette_; ///< RGBA.
    std::vector<std::vector<int>> pixels_;
};

/// Checks that each format that holds textures carries the image from an OBJ, and returns that OBJ's scene.
Scene expect_converted(const ImageBytes& image, const std::string& name) {
    const Scratch folder;
    write_file(folder / name, image);
    folder.write("a.mtl", "newmtl m\nmap_Kd " + name + "\n");
    Scene scene =
        load(folder.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"));
    EXPECT_EQ(scene.warnings, Warnings());
    for (const char* output : {"out.glb", "out.gltf", "out.fbx", "out.obj", "out.ply"}) {
        save(scene, folder / output);
        const Scene again = load(folder / output);
        const Index colour = again.materials.at(0).base_colour_texture.image;
        EXPECT_TRUE(colour != none && decode(again.images[colour]).rgba == decode({name, image}).rgba) << output;
    }
    return scene;
}

TEST(ImageKinds, EveryPngHasItsPixelsAndIsConverted) {
    using Colour = RandomPng::Colour;
    const std::vector<std::pair<Colour, int>> kinds{
        {Colour::grey, 1},        {Colour::grey, 2},    {Colour::grey, 4},    {Colour::grey, 8},
        {Colour::grey, 16},       {Colour::rgb, 8},     {Colour::rgb, 16},    {Colour::palette, 1},
        {Colour::palette, 2},     {Colour::palette, 4}, {Colour::palette, 8}, {Colour::grey_alpha, 8},
        {Colour::grey_alpha, 16}, {Colour::rgba, 8},    {Colour::rgba, 16}};
    Dice dice(1);
    for (const auto& [colour, depth] : kinds) {
        for (int form = 0; form < (colour < Colour::grey_alpha ? 4 : 2); ++form) {
            SCOPED_TRACE(fmt::format("colour type {}, depth {}, form {}", static_cast<int>(colour), depth, form));
            const bool keyed = form >= 2;
            const RandomPng png(colour, depth, form % 2 == 1, keyed, dice);
            EXPECT_EQ(decode({"a", png.file}).rgba, png.picture.rgba);
            const Material material = expect_converted(png.file, "a.png").materials.at(0);
            EXPECT_EQ(probe_image(png.file).channels % 2 == 0, keyed || colour >= Colour::grey_alpha);
            EXPECT_TRUE(!keyed || colour == Colour::palette || material.alpha_mode == AlphaMode::mask);
        }
    }
}

/// cjpeg, Pillow and ImageMagick made these of one picture: red and green over blue and white.
TEST(ImageKinds, EveryOrdinaryJpegHasItsColoursAndIsConverted) {
    const std::array<glm::vec3, 4> quarters{{{200, 40, 40}, {40, 200, 40}, {40, 40, 200}, {230, 230, 230}}};
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(to_path(SINEW_JPEGS))) {
        SCOPED_TRACE(to_utf8(entry.path().filename()));
        const Picture picture = decode({"a", read_file(entry)});
        ASSERT_EQ(glm::ivec2(picture.width, picture.height), glm::ivec2(43, 37));
        for (std::size_t i = 0; i < quarters.size(); ++i) {
            const std::uint8_t* pixel = &picture.rgba[4 * (43 * (i < 2 ? 4 : 33) + (i % 2 == 0 ? 4 : 38))];
            const glm::vec3 luma(glm::dot(quarters[i], {0.299F, 0.587F, 0.114F}));
            EXPECT_TRUE(
                close(glm::vec3(pixel[0], pixel[1], pixel[2]), entry.path().stem() == "grey" ? luma : quarters[i], 10));
        }
        expect_converted(read_file(entry), "a.jpg");
        ++count;
    }
    EXPECT_EQ(count, 14);
}

TEST(ImageKinds, AJpegThatIsCutShortIsDamaged) {
    const ImageBytes whole = read_file(to_path(SINEW_JPEGS) / "stray-bytes.jpg");
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_FALSE(decodes(std::span(whole).first(size))) << size;
    }
}

/// Returns how many of the changed files are damaged.
int expect_check_agrees_with_decoding(const ImageBytes& whole, Dice& dice) {
    int damaged = 0;
    for (int trial = 0; trial < 200; ++trial) {
        Image image{.bytes = whole};
        image.bytes[dice.below(static_cast<int>(whole.size()))] ^= 1U << dice.below(8);
        if (const ImageHeader header = probe_image(image.bytes); std::max(header.width, header.height) > 200) {
            continue;
        }
        bool is_drawn = true;
        try {
            (void)decode(image);
        } catch (const Error&) {
            is_drawn = false;
            ++damaged;
        }
        EXPECT_EQ(decodes(image.bytes), is_drawn) << trial;
    }
    return damaged;
}

TEST(ImageKinds, TheCheckFindsJustTheDamageThatDecodingDoes) {
    Dice dice(2);
    for (const auto& [colour, depth] : {std::pair(RandomPng::palette, 4), {RandomPng::rgb, 8}, {RandomPng::grey, 16}}) {
        const ImageBytes png = RandomPng(colour, depth, false, true, dice).file;
        EXPECT_EQ(decode({"stub", checked_png_stub(png)}).width, 1);
        EXPECT_GT(expect_check_agrees_with_decoding(png, dice), 0);
    }
    int walked = 0;
    for (const auto& entry : std::filesystem::directory_iterator(to_path(SINEW_JPEGS))) {
        SCOPED_TRACE(to_utf8(entry.path().filename()));
        const ImageBytes jpeg = read_file(entry);
        walked += decodes(checked_jpeg_stub(jpeg)) ? 1 : 0;
        EXPECT_GT(expect_check_agrees_with_decoding(jpeg, dice), 0);
    }
    EXPECT_GE(walked, 6);
}

TEST(ImageKinds, APngWithRightChecksumsAndAnUnknownFilterIsDamaged) {
    Dice dice(3);
    EXPECT_FALSE(decodes(RandomPng(RandomPng::rgb, 8, false, false, dice, 5).file));
}

/// The twin names a colour as clear, which sends it the general decoder's way.
TEST(ImageKinds, EachFilterGivesTheSamePixelsInTheQuickDecoder) {
    for (std::uint8_t filter = 0; filter <= 4; ++filter) {
        Dice dice(5);
        Dice same(5);
        const Picture quick = decode({"a", RandomPng(RandomPng::rgb, 8, false, false, dice, filter).file});
        Picture general = decode({"b", RandomPng(RandomPng::rgb, 8, false, true, same, filter).file});
        for (std::size_t alpha = 3; alpha < general.rgba.size(); alpha += 4) {
            general.rgba[alpha] = 255;
        }
        EXPECT_EQ(quick.rgba, general.rgba) << int{filter};
    }
}

TEST(ImageKinds, AnImageThatIsDamagedBetweenTwoSavesIsFound) {
    Dice dice(4);
    Picture noise{128, 128, ImageBytes(std::size_t{4} * 128 * 128)};
    std::ranges::generate(noise.rgba, [&] { return dice.below(256); });
    Scene scene = bending_tube(4, 4);
    scene.images.push_back({"noise", encode_png(noise)});
    ImageBytes glb;
    EXPECT_EQ(save(scene, glb, "a.glb"), Warnings());
    scene.images[0].bytes.at(41) ^= 0xFFU; // The first of the zlib stream.
    EXPECT_TRUE(contains(save(scene, glb, "a.glb"), "is damaged"));
}

} // namespace
} // namespace sinew::test
