#include "report_page.h"

#include <sinew/files.h>
#include <sinew/render.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

/// The skeleton, and beside it three moments of the clip, or without one the weights from three sides.
Picture thumbnail(const Scene& scene, const Clip* clip) {
    constexpr int side = 160;
    constexpr int cells = 4;
    constexpr std::array<float, cells> yaws{0.3F, 0.0F, 1.5F, 3.0F};
    Renderer renderer({.width = side, .height = side});
    renderer.set_scene(scene);
    Picture strip{cells * side, side, std::vector<std::uint8_t>(std::size_t{4} * cells * side * side)};
    Pose pose = default_pose(scene);
    for (int cell = 0; cell < cells; ++cell) {
        const bool plays = cell > 0 && clip != nullptr;
        if (plays) {
            sample(scene, *clip, duration(*clip) * (static_cast<float>(cell) - 0.5F) / (cells - 1), pose);
        }
        const Bounds box = bounds(scene, pose);
        const Camera camera = plays ? Camera() : Camera{.yaw = yaws[cell]};
        const Overlays overlays{.skeleton = cell == 0, .weights = cell > 0 && !plays && !scene.skins.empty()};
        renderer.draw(pose,
                      {fit(camera, box, 1), box, {.overlays = overlays, .background = glm::vec4(1), .floor = false}});
        const Picture picture = renderer.read_pixels();
        for (std::size_t row = 0; row < side; ++row) {
            std::copy_n(&picture.rgba[4 * side * row], 4 * side, &strip.rgba[4 * side * (cells * row + cell)]);
        }
    }
    return strip;
}

} // namespace

void add_thumbnail(const Scene& scene, Outcome& outcome) {
    const Clip* worst = nullptr;
    if (const std::optional<Quality>& quality = outcome.quality; quality && !quality->clips.empty()) {
        const auto found = std::ranges::min_element(quality->clips, {}, &ClipQuality::confidence);
        worst = &scene.clips[found - quality->clips.begin()];
    }
    try {
        outcome.picture = encode_png(thumbnail(scene, worst));
    } catch (const Error& error) {
        outcome.warnings.push_back({WarningKind::left_out, fmt::format("{}: the report has no picture of it: {}",
                                                                       to_utf8(outcome.input), error.what())});
    }
}

} // namespace sinew::cli
