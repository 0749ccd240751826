// Stills, sheets and films in one call.
#include "platform/fail.h"
#include "platform/limits.h"
#include "render/deformer.h"
#include "render/framing.h"
#include "render/gif.h"
#include "render/mp4.h"
#include "render/preview.h"
#include "render/webp.h"

#include <sinew/clips.h>
#include <sinew/files.h>
#include <sinew/output_plan.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sinew {
namespace {

constexpr int still_side = 1024;
constexpr int sprite_side = 256;
constexpr float turntable_seconds = 4.0F;
constexpr std::size_t colour_samples = 8; ///< The frames from which a GIF's colours are picked.

glm::ivec2 frame_size(const RenderOptions& options, int default_side) {
    return {options.width > 0 ? options.width : default_side, options.height > 0 ? options.height : default_side};
}

Camera camera_of(const RenderOptions& options) {
    constexpr float steepest = 0.5F * std::numbers::pi_v<float> + 1e-6F;
    Camera camera = camera_for(options.view);
    if (options.angles) {
        if (!std::isfinite(options.angles->x) || !(std::abs(options.angles->y) <= steepest)) {
            fail(ErrorKind::bad_argument,
                 "a camera needs a finite yaw, and a pitch within a quarter turn of the level");
        }
        camera.yaw = options.angles->x;
        camera.pitch = options.angles->y;
    }
    return camera;
}

/// One camera's view of a scene: still, through a clip, or circling.
class Take {
public:
    Take(const Scene& scene, const RenderOptions& options, glm::ivec2 size)
        : scene_(&scene), pose_(default_pose(scene)), deformer_(scene),
          framing_(camera_of(options), static_cast<float>(size.x) / static_cast<float>(size.y)),
          shot_{.look = options.look}, renderer_({options.backend, size.x, size.y}) {
        if (!drawing::has_surface(scene) && joint_nodes(scene).empty()) {
            fail(ErrorKind::failed, "there is nothing to draw: no mesh and no skeleton");
        }
        if (options.clip < none || options.clip >= std::ssize(scene.clips)) {
            fail(ErrorKind::bad_argument, "there is no clip {}: the scene has {}", options.clip, scene.clips.size());
        }
        shot_.look.floor = options.look.floor && options.view == View::three_quarter;
        renderer_.set_scene(scene);
    }

    void set_pose(Index clip, float time) {
        if (clip != none) {
            sample(*scene_, scene_->clips[clip], time, pose_);
        }
    }

    /// Backs the camera away until it holds the present pose too.
    void hold_pose() {
        deformer_.set_pose(pose_, shot_.look.skinning == SkinningMode::dual_quaternion);
        float lowest = std::numeric_limits<float>::infinity();
        deformer_.for_each_run(
            [&](auto points, const Affine& to_scene) { lowest = std::min(lowest, framing_.add(points, to_scene)); });
        lows_.insert(std::upper_bound(lows_.begin(), lows_.end(), lowest), lowest);
        shot_.stage = framing_.bounds();
        // A quarter of the poses may dip into the floor, where that does not show, so that the rest do not hover.
        shot_.stage.min.y = lows_[lows_.size() / 4];
        shot_.camera = framing_.camera();
        if (!std::isfinite(shot_.camera.distance)) {
            fail(ErrorKind::bad_input, "the posed model reaches past the range of numbers");
        }
    }

    /// The same from every side.
    void hold_pose_all_round() {
        hold_pose();
        const glm::vec3 centre = shot_.stage.centre();
        double reach = 0;
        deformer_.for_each_run([&](std::span<const glm::vec3> points, const Affine& to_scene) {
            for (const glm::vec3& point : points) {
                const glm::dvec3 offset(transform_point(to_scene, point) - centre);
                reach = std::max(reach, offset.x * offset.x + offset.z * offset.z);
            }
        });
        shot_.camera = framing_.circling_camera(static_cast<float>(std::sqrt(reach)));
    }

    /// With the model turned by that share of a circle.
    Picture picture(float turn = 0) {
        Shot shot = shot_;
        shot.camera.yaw -= 2 * std::numbers::pi_v<float> * turn;
        const Overlays& overlays = shot.look.overlays;
        const bool plain = turn == 0 && !overlays.skeleton && !overlays.normals && drawing::has_surface(*scene_) &&
                           shot.look.skinning != SkinningMode::geometry;
        deformer_.set_pose(pose_, shot.look.skinning == SkinningMode::dual_quaternion);
        const Bounds box = plain ? deformer_.bounds() : Bounds();
        if (!box.empty() && !last_box_.empty()) {
            shot.changes = {glm::min(box.min, last_box_.min), glm::max(box.max, last_box_.max)};
        }
        last_box_ = box;
        renderer_.draw(pose_, shot);
        return renderer_.read_pixels();
    }

    Warnings take_warnings() { return renderer_.take_warnings(); }

private:
    const Scene* scene_;
    Pose pose_;
    drawing::Deformer deformer_;
    drawing::Framing framing_;
    std::vector<float> lows_; ///< The height of each held pose's lowest point, rising.
    Shot shot_;
    Bounds last_box_; ///< Of the model in the last picture, where a next one may build on that.
    Renderer renderer_;
};

/// A clip that plays, or a pose that turns, before one camera. A moment of it is a phase, from 0 to 1.
class Film {
public:
    Film(const Scene& scene, const RenderOptions& options, glm::ivec2 size) : take_(scene, options, size) {
        const bool first_clip = options.clip == none && !options.turntable && !scene.clips.empty();
        const Index clip = first_clip ? 0 : options.clip;
        // A clip that is one pose has nothing to play.
        if (clip != none && !options.turntable && duration(scene.clips[clip]) > start_time(scene.clips[clip])) {
            playing_ = clip;
            start_ = start_time(scene.clips[clip]);
            seconds_ = duration(scene.clips[clip]) - start_;
        } else {
            take_.set_pose(clip, options.time);
            take_.hold_pose_all_round();
        }
    }

    [[nodiscard]] float seconds() const { return seconds_; }

    /// Call it for every phase before drawing any.
    void hold(float phase) {
        if (playing_ != none) {
            take_.set_pose(playing_, start_ + seconds_ * phase);
            take_.hold_pose();
        }
    }

    Picture picture(float phase) {
        take_.set_pose(playing_, start_ + seconds_ * phase);
        return take_.picture(playing_ != none ? 0 : phase);
    }

    /// Draws `count` frames. The end of a loop is its start, so none shows it.
    Warnings play(int count, const Progress& progress, const TakeFrame& take) {
        const auto phase = [count](int frame) { return static_cast<float>(frame) / static_cast<float>(count); };
        for (int frame = 0; frame < count; ++frame) {
            report(progress, "framing", 0);
            hold(phase(frame));
        }
        for (int frame = 0; frame < count; ++frame) {
            report(progress, "drawing", phase(frame));
            take(picture(phase(frame)), frame, count);
        }
        report(progress, "drawing", 1);
        return take_warnings();
    }

    Warnings take_warnings() { return take_.take_warnings(); }

private:
    Take take_;
    Index playing_ = none;
    float start_ = 0;
    float seconds_ = turntable_seconds;
};

int frames_in(float seconds, float frames_per_second) {
    constexpr float fastest = 1000; // WebP counts in milliseconds.
    if (!(frames_per_second > 0 && frames_per_second <= fastest)) {
        fail(ErrorKind::bad_argument, "a film cannot have {} frames a second", frames_per_second);
    }
    const double count = std::max(std::round(static_cast<double>(seconds) * frames_per_second), 1.0);
    if (count > drawing::most_frames) {
        fail(ErrorKind::limit, "{:g} seconds take {:g} frames, past the limit of {}; lower the frame rate", seconds,
             count, drawing::most_frames);
    }
    return static_cast<int>(count);
}

Picture draw_sheet(const Scene& scene, const RenderOptions& options, Warnings& warnings) {
    const glm::ivec2 size = frame_size(options, sprite_side);
    const glm::ivec2 grid = *options.sheet;
    if (grid.x < 1 || grid.y < 1) {
        fail(ErrorKind::bad_argument, "a sheet cannot have {} columns and {} rows", grid.x, grid.y);
    }
    const glm::dvec2 whole = glm::dvec2(size) * glm::dvec2(grid);
    if (std::max(whole.x, whole.y) > limits::picture_side || whole.x * whole.y > limits::picture_pixels ||
        grid.x * grid.y > drawing::most_frames) {
        fail(ErrorKind::limit,
             "a sheet of {}x{} frames has {:g}x{:g} pixels; the limits are {} frames, {} pixels a side and {} in all",
             grid.x, grid.y, whole.x, whole.y, drawing::most_frames, limits::picture_side, limits::picture_pixels);
    }
    Picture sheet{size.x * grid.x, size.y * grid.y};
    sheet.rgba.resize(std::size_t{4} * sheet.width * sheet.height);
    const auto paste = [&](const Picture& sprite, int frame, int) {
        const glm::ivec2 corner = size * glm::ivec2(frame % grid.x, frame / grid.x);
        for (std::size_t row = 0; row < static_cast<std::size_t>(size.y); ++row) {
            std::copy_n(&sprite.rgba[4 * row * size.x], 4 * size.x,
                        &sheet.rgba[4 * ((corner.y + row) * sheet.width + corner.x)]);
        }
    };
    warnings = Film(scene, options, size).play(grid.x * grid.y, options.progress, paste);
    return sheet;
}

Warnings write_gif(const Scene& scene, OutputFile& file, RenderOptions options) {
    // A GIF's pixel is either clear or solid, which leaves no way to show a soft shadow on nothing.
    const bool transparent = options.look.background && options.look.background->a < 0.5F;
    options.look.floor = options.look.floor && !transparent;
    Film film(scene, options, frame_size(options, drawing::film_side));
    const std::vector<int> starts = drawing::gif_schedule(film.seconds(), options.frames_per_second);
    const std::size_t count = starts.size() - 1;
    const auto phase = [&starts](std::size_t frame) {
        return static_cast<float>(starts[frame]) / static_cast<float>(starts.back());
    };
    for (std::size_t frame = 0; frame < count; ++frame) {
        film.hold(phase(frame));
    }
    const std::size_t stride = (count + colour_samples - 1) / colour_samples;
    std::vector<Picture> samples;
    std::size_t done = 0;
    const auto next = [&](std::size_t frame) {
        report(options.progress, "drawing", static_cast<float>(done++) / static_cast<float>(count));
        return film.picture(phase(frame));
    };
    for (std::size_t frame = 0; frame < count; frame += stride) {
        samples.push_back(next(frame));
    }
    drawing::GifWriter gif(file, samples, transparent);
    for (std::size_t frame = 0; frame < count; ++frame) {
        gif.add(frame % stride == 0 ? std::move(samples[frame / stride]) : next(frame),
                starts[frame + 1] - starts[frame]);
    }
    gif.finish();
    report(options.progress, "drawing", 1);
    return film.take_warnings();
}

Warnings write_webp(const Scene& scene, OutputFile& file, const RenderOptions& options) {
    const glm::ivec2 size = frame_size(options, drawing::film_side);
    Film film(scene, options, size);
    const int count = frames_in(film.seconds(), options.frames_per_second);
    drawing::WebpWriter webp(size, count, film.seconds());
    Warnings warnings = film.play(count, options.progress, [&](const Picture& frame, int, int) { webp.add(frame); });
    webp.finish(file);
    return warnings;
}

Warnings write_mp4(const Scene& scene, OutputFile& file, RenderOptions options) {
    Warnings warnings;
    const glm::ivec2 wanted = frame_size(options, drawing::film_side);
    const glm::ivec2 size = wanted + wanted % 2;
    if (size != wanted) {
        warn(warnings, WarningKind::approximated, "an MP4's sides are even, so it is {}x{}", size.x, size.y);
    }
    if (options.look.background && options.look.background->a < 1) {
        options.look.background->a = 1;
        warn(warnings, WarningKind::left_out, "an MP4 has no transparency; WebP and PNG frames have");
    }
    Film film(scene, options, size);
    const int count = frames_in(film.seconds(), options.frames_per_second);
    drawing::Mp4Writer mp4(size, options.frames_per_second);
    const Warnings more = film.play(count, options.progress, [&](const Picture& frame, int, int) { mp4.add(frame); });
    mp4.finish(file);
    warnings.insert(warnings.end(), more.begin(), more.end());
    return warnings;
}

} // namespace

Still render(const Scene& scene, const RenderOptions& options) {
    if (options.sheet) {
        Warnings warnings;
        return {draw_sheet(scene, options, warnings), std::move(warnings)};
    }
    Take take(scene, options, frame_size(options, still_side));
    take.set_pose(options.clip, options.time);
    take.hold_pose();
    return {take.picture(), take.take_warnings()};
}

Warnings render_frames(const Scene& scene, const RenderOptions& options, const TakeFrame& take) {
    Film film(scene, options, frame_size(options, drawing::film_side));
    return film.play(frames_in(film.seconds(), options.frames_per_second), options.progress, take);
}

Warnings render_to_file(const Scene& scene, const std::filesystem::path& path, const RenderOptions& options) {
    const std::string extension = extension_of(path);
    if (extension != ".png" && extension != ".gif" && extension != ".webp" && extension != ".mp4") {
        fail(ErrorKind::unsupported, "{}: a picture is written as .png, .gif, .webp or .mp4", to_utf8(path));
    }
    if (options.sheet && extension != ".png") {
        fail(ErrorKind::bad_argument, "{}: a sheet is written as .png", to_utf8(path));
    }
    OutputPlan(scene.sources).add_output(path, "the picture");
    OutputFile file(path);
    Warnings warnings;
    if (extension == ".gif") {
        warnings = write_gif(scene, file, options);
    } else if (extension == ".webp") {
        warnings = write_webp(scene, file, options);
    } else if (extension == ".mp4") {
        warnings = write_mp4(scene, file, options);
    } else {
        Still still = render(scene, options);
        file.write(encode_png(still));
        warnings = std::move(still.warnings);
    }
    file.commit();
    return warnings;
}

} // namespace sinew
