// Calling what a plugin added: its actions, formats and pose hooks.
#include "io/table.h"
#include "plugins/instance.h"
#include "plugins/job.h"
#include "plugins/transforms.h"

#include <algorithm>
#include <cmath>

namespace sinew::plugins {
namespace {

bool all_are_finite(std::span<const float> numbers) {
    return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

bool is_sound(const SinewTransform& transform) {
    const glm::quat rotation = from_plugin(transform).rotation;
    return all_are_finite(transform.translation) && all_are_finite(transform.scale) &&
           std::abs(glm::dot(rotation, rotation) - 1) < 2e-3F;
}

} // namespace

void Instance::perform(SinewJob& job, bool concurrent, const std::function<bool()>& call) {
    const auto require_loaded = [this, &job] {
        if (!initialised_) {
            fail(ErrorKind::unsupported, "{}: the plugin {} was unloaded", job.subject, name_);
        }
    };
    bool succeeded = false;
    if (!concurrent || variables_.pending()) {
        const std::unique_lock turn(turn_);
        require_loaded();
        variables_.exchange();
        if (!concurrent) {
            succeeded = call();
            variables_.exchange();
        }
    }
    if (concurrent) {
        const std::shared_lock turn(turn_);
        require_loaded();
        succeeded = call();
    }
    finish(job, succeeded);
}

Warnings Instance::run(std::size_t action, Scene& scene, const Progress& progress) {
    const SinewAction& calls = actions_[action].calls;
    Scene copy = scene;
    SinewJob job{actions_[action].texts.name, copy, &copy, progress};
    perform(job, false, [&] { return calls.run(calls.context, &job); });
    scene = std::move(copy);
    return std::move(job.warnings);
}

Scene Instance::read(const SinewFormat& format, const std::filesystem::path& path, const Progress& progress) {
    Scene scene;
    SinewJob job{to_utf8(path), scene, &scene, progress, ErrorKind::bad_input, nullptr, path};
    perform(job, (format.flags & SINEW_FORMAT_CONCURRENT) != 0,
            [&] { return format.read(format.context, &job, job.subject.c_str()); });
    scene.warnings = std::move(job.warnings);
    return scene;
}

Warnings Instance::write(const SinewFormat& format, const Scene& scene, const std::filesystem::path& path) {
    const bool only_surface = (format.flags & SINEW_FORMAT_SURFACE) != 0;
    const Scene surface = only_surface ? posed(scene, default_pose(scene)) : Scene();
    OutputFile output(path);
    SinewJob job{to_utf8(path), only_surface ? surface : scene, nullptr, {}, ErrorKind::failed, &output};
    const bool has_morphs = std::ranges::any_of(scene.meshes, [](const Mesh& m) { return !m.morph_names.empty(); });
    if (only_surface && (!scene.skins.empty() || !scene.clips.empty() || has_morphs)) {
        warn(job.warnings, WarningKind::left_out,
             "{}: holds only the posed surface, without skins, morph targets or clips", job.subject);
    }
    warn_of_kept_parts(scene, path, job.warnings);
    perform(job, (format.flags & SINEW_FORMAT_CONCURRENT) != 0,
            [&] { return format.write(format.context, &job, job.subject.c_str()); });
    output.commit();
    return std::move(job.warnings);
}

std::vector<Format> Instance::formats() {
    std::vector<Format> formats;
    for (const AddedFormat& added : formats_) {
        Format& format = formats.emplace_back(added.texts);
        if (added.calls.read != nullptr) {
            format.read = [self = shared_from_this(), &added](const std::filesystem::path& path,
                                                              const LoadOptions& options) {
                return self->read(added.calls, path, options.progress);
            };
        }
        if (added.calls.write != nullptr) {
            format.write = [self = shared_from_this(), &added](const Scene& scene, const std::filesystem::path& path,
                                                               const SaveOptions&) {
                return self->write(added.calls, scene, path);
            };
        }
    }
    return formats;
}

bool Instance::run_hook(Hook& hook, const Scene& scene, Pose& pose, const PoseContext& context) {
    std::vector<SinewTransform> locals(pose.locals.size());
    std::ranges::transform(pose.locals, locals.begin(), to_plugin);
    std::vector<std::vector<float>> weights = pose.morph_weights;
    std::vector<float*> first_weights(weights.size());
    std::ranges::transform(weights, first_weights.begin(), [](std::vector<float>& some) { return some.data(); });
    SinewPose frame{sizeof frame,
                    static_cast<std::uint32_t>(locals.size()),
                    locals.data(),
                    first_weights.data(),
                    context.seconds,
                    context.clip,
                    context.clip_time,
                    {context.camera.x, context.camera.y, context.camera.z},
                    false};

    SinewJob job{"pose hook", scene};
    std::string complaint;
    try {
        finish(job, hook.calls.adjust(hook.calls.context, &job, &frame));
        if (!std::ranges::all_of(locals, is_sound) || !std::ranges::all_of(weights, all_are_finite)) {
            fail(ErrorKind::failed, "pose hook: left a number that is not finite, or a rotation not of unit length");
        }
        std::ranges::transform(locals, pose.locals.begin(), from_plugin);
        pose.morph_weights = std::move(weights);
        complaint = job.warnings.empty() ? "" : job.warnings.front().text;
    } catch (const Error& error) {
        complaint = error.what();
        frame.another_frame = false;
    }
    if (complaint != hook.last_complaint && !complaint.empty()) {
        log(LogLevel::warning, complaint);
    }
    hook.last_complaint = complaint;
    return frame.another_frame;
}

bool Instance::adjust_pose(const Scene& scene, Pose& pose, const PoseContext& context) {
    const std::unique_lock turn(turn_, std::try_to_lock);
    if (hooks_.empty() || !turn.owns_lock() || !initialised_) {
        return false;
    }
    bool another_frame = false;
    variables_.exchange();
    for (Hook& hook : hooks_) {
        another_frame = run_hook(hook, scene, pose, context) || another_frame;
    }
    variables_.exchange();
    return another_frame;
}

} // namespace sinew::plugins
