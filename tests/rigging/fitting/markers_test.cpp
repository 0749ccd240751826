#include "figures.h"
#include "support/scratch.h"

namespace sinew::test {
namespace {

TEST(Markers, ComeBackExactly) {
    const Scratch scratch;
    const std::vector<Marker> markers{{"Hips", {0.1F, 1.0F / 3, -1e-7F}},
                                      {"a \"b\"\\\n\xC3\xA9", {1e20F, 0, 16777216}}};
    save_marker_file({.markers = markers}, scratch / "markers.json");
    EXPECT_EQ(load_markers(scratch / "markers.json"), markers);
    save_marker_file({.markers = {}}, scratch / "markers.json");
    EXPECT_TRUE(load_markers(scratch / "markers.json").empty());
}

// This text is what users have on their disks. It must never be changed.
TEST(Markers, VersionOneOpens) {
    const Scratch scratch;
    const auto path = scratch.write("markers.json", "\xEF\xBB\xBF"
                                                    R"({"format": "sinew-markers", "version": 1, "note": "mine",
        "markers": [{"joint": "LeftHand", "position": [0.75, 1.5, -2], "colour": "red"}]})");
    EXPECT_EQ(load_markers(path), std::vector({Marker{"LeftHand", {0.75F, 1.5F, -2}}}));
}

TEST(Markers, AFaultIsNamed) {
    const Scratch scratch;
    const auto error = [&](const std::string& text) {
        return error_of([&] { (void)load_markers(scratch.write("m.json", text)); });
    };
    const std::string start = R"({"format": "sinew-markers", "version": 1, "markers": )";
    EXPECT_TRUE(contains(error("{\n\n oops"), "m.json:3"));
    EXPECT_TRUE(contains(error(R"({"Hips": [0, 1, 0]})"), "not a marker file"));
    EXPECT_TRUE(contains(error(R"({"format": "sinew-markers", "version": 3, "markers": {}})"), "has version 3"));
    EXPECT_TRUE(contains(error(start + R"([{"joint": "Hips"}]})"), "markers[0]"));
    EXPECT_TRUE(contains(error(start + R"([{"joint": "Hips", "position": [1, 2]}]})"), "markers[0].position"));
}

} // namespace
} // namespace sinew::test
