#include "review.h"

#include <sinew/files.h>
#include <sinew/render.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

/// Nothing for a model without a skeleton, or with a crowd's worth of joints.
std::optional<Quality> try_measuring(Job& job, const Scene& scene, Index first_clip) {
    try {
        Quality quality = measure_quality(scene, {job.fit ? &*job.fit : nullptr, first_clip, job.progress()});
        job.warn(quality.warnings);
        return quality;
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::failed && error.kind() != ErrorKind::limit) {
            throw;
        }
        return std::nullopt;
    }
}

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

void add_thumbnail(Job& job, const Scene& scene) {
    const Clip* worst = nullptr;
    if (const std::optional<Quality>& quality = job.outcome.quality; quality && !quality->clips.empty()) {
        const auto found = std::ranges::min_element(quality->clips, {}, &ClipQuality::confidence);
        worst = &scene.clips[found - quality->clips.begin()];
    }
    try {
        job.outcome.thumbnail = encode_png(thumbnail(scene, worst));
    } catch (const Error& error) {
        job.warn_of_others({{WarningKind::left_out, fmt::format("the report has no picture of it: {}", error.what())}});
    }
}

} // namespace

void review(Job& job, const Scene& scene) {
    if (job.checks.measures) {
        job.outcome.quality = try_measuring(job, scene, 0);
    }
    for (std::size_t i = 0; job.outcome.quality && i < scene.clips.size(); ++i) {
        job.outcome.quality->clips[i].loops |= std::ranges::any_of(job.loops, [&](const std::string& name) {
            return scene.clips[i].name == name || scene.clips[i].name == name + "-loop";
        });
    }
    if (job.checks.draws) {
        add_thumbnail(job, scene);
    }
    const auto doubts = std::ranges::count(job.outcome.warnings, WarningKind::unsure, &Warning::kind);
    if (job.checks.strict && doubts > 0) {
        throw Error(ErrorKind::failed,
                    fmt::format("{}: {} is not written, as --strict allows no doubt and there {}", to_utf8(job.input),
                                to_utf8(job.output), doubts == 1 ? "is one" : fmt::format("are {}", doubts)));
    }
}

void voice_doubts(Job& job, const Scene& scene, Index first_clip) {
    if (!job.checks.measures) {
        static_cast<void>(try_measuring(job, scene, first_clip));
    }
}

} // namespace sinew::cli
