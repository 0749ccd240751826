// Stills and loops in one call.
#include "platform/fail.h"
#include "platform/unicode.h"
#include "render/deformer.h"
#include "render/framing.h"
#include "render/gif.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sinew {
namespace {

constexpr int still_side = 1024;
constexpr int loop_side = 480;
constexpr float turntable_seconds = 4.0F;
constexpr std::size_t colour_samples = 8; ///< The frames from which a GIF's colours are picked.

/// One camera's view of a scene: still, through a clip, or circling.
class Take {
public:
    Take(const Scene& scene, const RenderOptions& options, int default_side)
        : scene_(&scene), options_(&options), width_(options.width > 0 ? options.width : default_side),
          height_(options.height > 0 ? options.height : default_side), pose_(default_pose(scene)), deformer_(scene),
          framing_(camera_for(options.view), static_cast<float>(width_) / static_cast<float>(height_)),
          shot_{.look = options.look}, renderer_({options.backend, width_, height_}) {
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
        deformer_.set_pose(pose_, options_->look.skinning == SkinningMode::dual_quaternion);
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
        renderer_.draw(pose_, shot);
        return renderer_.read_pixels();
    }

    Warnings take_warnings() { return renderer_.take_warnings(); }

private:
    const Scene* scene_;
    const RenderOptions* options_;
    int width_;
    int height_;
    Pose pose_;
    drawing::Deformer deformer_;
    drawing::Framing framing_;
    std::vector<float> lows_; ///< The height of each held pose's lowest point, rising.
    Shot shot_;
    Renderer renderer_;
};

void write_frames(OutputFile& file, std::span<const int> starts, const std::function<Picture(std::size_t)>& draw,
                  bool transparent, const Progress& progress) {
    const std::size_t count = starts.size() - 1;
    const std::size_t stride = (count + colour_samples - 1) / colour_samples;
    std::vector<Picture> samples;
    std::size_t done = 0;
    const auto next = [&](std::size_t frame) {
        report(progress, "drawing", static_cast<float>(done++) / static_cast<float>(count));
        return draw(frame);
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
    report(progress, "drawing", 1);
}

Warnings write_loop(const Scene& scene, OutputFile& file, RenderOptions options) {
    // A GIF's pixel is either clear or solid, which leaves no way to show a soft shadow on nothing.
    const bool transparent = options.look.background && options.look.background->a < 0.5F;
    options.look.floor = options.look.floor && !transparent;
    Take take(scene, options, loop_side);
    const bool first_clip = options.clip == none && !options.turntable && !scene.clips.empty();
    const Index clip = first_clip ? 0 : options.clip;
    // A clip that is one pose has nothing to play.
    const bool playing = clip != none && !options.turntable && duration(scene.clips[clip]) > 0;
    const float seconds = playing ? duration(scene.clips[clip]) : turntable_seconds;
    const std::vector<int> starts = drawing::gif_schedule(seconds, options.frames_per_second);

    // The end of the loop is its start, so no frame shows it.
    const auto phase = [&starts](std::size_t frame) {
        return static_cast<float>(starts[frame]) / static_cast<float>(starts.back());
    };
    if (playing) {
        for (std::size_t frame = 0; frame + 1 < starts.size(); ++frame) {
            take.set_pose(clip, seconds * phase(frame));
            take.hold_pose();
        }
    } else {
        take.set_pose(clip, options.time);
        take.hold_pose_all_round();
    }
    const auto draw = [&](std::size_t frame) {
        take.set_pose(playing ? clip : none, seconds * phase(frame));
        return take.picture(playing ? 0 : phase(frame));
    };
    write_frames(file, starts, draw, transparent, options.progress);
    return take.take_warnings();
}

} // namespace

Picture render(const Scene& scene, const RenderOptions& options, Warnings* warnings) {
    Take take(scene, options, still_side);
    take.set_pose(options.clip, options.time);
    take.hold_pose();
    Picture picture = take.picture();
    if (warnings != nullptr) {
        const Warnings more = take.take_warnings();
        warnings->insert(warnings->end(), more.begin(), more.end());
    }
    return picture;
}

Warnings render_to_file(const Scene& scene, const std::filesystem::path& path, const RenderOptions& options) {
    const std::string extension = lower_case(to_utf8(path.extension()));
    if (extension != ".png" && extension != ".gif") {
        fail(ErrorKind::unsupported, "{}: a picture is written as .png or .gif", to_utf8(path));
    }
    OutputFile file(path);
    Warnings warnings;
    if (extension == ".gif") {
        warnings = write_loop(scene, file, options);
    } else {
        file.write(encode_png(render(scene, options, &warnings)));
    }
    file.commit();
    return warnings;
}

} // namespace sinew
