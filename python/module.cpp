// sinew._native. Each call copies its arguments, validates them, works without the GIL, and returns new objects.
#include "call_records.h"
#include "long_call.h"

#include <sinew/files.h>
#include <sinew/threads.h>
#include <sinew/version.h>

#include <cmath>
#include <map>
#include <variant>

namespace sinew::python {
namespace {

using py::handle;
using Bytes = std::vector<std::uint8_t>;

template <typename... Values>
py::tuple results(const Values&... values) {
    return py::make_tuple(to_python(values)...);
}

Scene scene_from(handle object, const char* name = "scene") {
    auto scene = argument<Scene>(name, object);
    validate(scene);
    return scene;
}

std::filesystem::path path_from(handle object) {
    const auto path = argument<std::string>("path", object);
    if (path.find('\0') != std::string::npos) {
        throw Misuse{"holds a null character", "path"};
    }
    return to_path(path);
}

/// A clip as Python names it: an `int` is always an index, even where clips are named with numbers.
using ClipChoice = std::variant<Index, std::string>;

ClipChoice clip_choice(handle object) {
    return PyIndex_Check(object.ptr()) != 0 ? ClipChoice(argument<Index>("clip", object))
                                            : ClipChoice(argument<std::string>("clip", object));
}

Index chosen_clip(const ClipChoice& choice, const Scene& scene) {
    const Index* index = std::get_if<Index>(&choice);
    if (index == nullptr) {
        return find_clip(scene, std::get<std::string>(choice));
    }
    if (*index < 0 || *index >= std::ssize(scene.clips)) {
        throw Error(ErrorKind::bad_argument, "there is no clip " + std::to_string(*index) + "; the scene has " +
                                                 std::to_string(scene.clips.size()) + ", counted from 0");
    }
    return *index;
}

Index clip_from(handle object, const Scene& scene) {
    return object.is_none() ? none : chosen_clip(clip_choice(object), scene);
}

void require(bool holds, const char* complaint) {
    if (!holds) {
        throw Error(ErrorKind::bad_argument, complaint);
    }
}

py::object load_file(handle path, handle settings, const py::object& progress) {
    LongCall call(progress);
    const std::filesystem::path file = path_from(path);
    auto options = argument<LoadOptions>("", settings);
    options.progress = call.progress();
    Scene scene;
    call.run([&] { scene = load(file, options); });
    return to_python(scene);
}

py::object load_bytes(handle data, handle name, const py::dict& side_files, handle settings,
                      const py::object& progress) {
    LongCall call(progress);
    const auto bytes = argument<Bytes>("source", data);
    const std::filesystem::path file = path_from(name);
    std::map<std::string, Bytes, std::less<>> others;
    for (const auto& [key, content] : side_files) {
        others[argument<std::string>("side_files", key)] = argument<Bytes>("side_files", content);
    }
    const auto read = [&others](std::string_view wanted) {
        const auto found = others.find(wanted);
        return found == others.end() ? std::nullopt : std::optional(found->second);
    };
    auto options = argument<LoadOptions>("", settings);
    options.progress = call.progress();
    Scene scene;
    call.run([&] { scene = load(bytes, file, read, options); });
    return to_python(scene);
}

py::object save_file(handle object, handle path, bool compress) {
    const Scene scene = scene_from(object);
    const std::filesystem::path file = path_from(path);
    Warnings warnings;
    LongCall().run([&] { warnings = save(scene, file, {.compress = compress}); });
    return to_python(warnings);
}

py::object save_vrm(handle object, handle path, handle meta) {
    Scene scene = scene_from(object);
    const std::filesystem::path file = path_from(path);
    const auto terms = argument<std::vector<LicenceTerm>>("vrm_meta", meta);
    Warnings warnings;
    LongCall().run([&] {
        warnings = finish(scene, options_for(Engine::vrm, scene)).warnings;
        std::ranges::copy(save_avatar(scene, file, terms), std::back_inserter(warnings));
    });
    return to_python(warnings);
}

py::tuple save_bytes(handle object, handle name, bool compress) {
    const Scene scene = scene_from(object);
    const std::filesystem::path file = path_from(name);
    Bytes bytes;
    Warnings warnings;
    LongCall().run([&] { warnings = save(scene, bytes, file, {}, {.compress = compress}); });
    return results(bytes, warnings);
}

py::tuple rig_scene(handle object, handle skeleton, handle settings, const py::object& progress) {
    LongCall call(progress);
    Scene scene = scene_from(object);
    const Scene own = skeleton.is_none() ? Scene() : scene_from(skeleton, "template");
    auto options = argument<RigOptions>("", settings);
    options.template_skeleton = skeleton.is_none() ? nullptr : &own;
    options.progress = call.progress();
    RigReport report;
    call.run([&] { report = rig(scene, options); });
    return results(scene, report);
}

py::tuple bind_scene(handle object, handle skeleton, const py::object& progress) {
    LongCall call(progress);
    Scene scene = scene_from(object);
    const std::optional<Scene> bones =
        skeleton.is_none() ? std::nullopt : std::optional(scene_from(skeleton, "skeleton"));
    const BindOptions options{.progress = call.progress()};
    BindReport report;
    call.run([&] { report = bones ? sinew::bind(scene, *bones, options) : sinew::bind(scene, options); });
    return results(scene, report.warnings);
}

py::object user_motion(handle name) {
    const auto wanted = argument<std::string>("name", name);
    std::optional<Scene> scene;
    LongCall().run([&] {
        if (const std::optional<UserMotion> found = find_user_motion(wanted)) {
            scene = load(found->file);
            scene->clips = found->clip == none ? scene->clips : std::vector{scene->clips.at(found->clip)};
        }
    });
    return to_python(scene);
}

/// `motion` is a scene, or the name of a built-in motion.
py::tuple retarget_clip(handle motion, handle clip, handle target, handle settings, const py::object& progress) {
    LongCall call(progress);
    const auto name =
        py::isinstance<py::str>(motion) ? argument<std::optional<std::string>>("motion", motion) : std::nullopt;
    Scene source = name ? Scene() : scene_from(motion, "motion");
    const Scene character = scene_from(target, "character");
    const ClipChoice wanted = clip_choice(clip);
    Warnings warnings;
    auto options = argument<RetargetOptions>("", settings);
    options.progress = call.progress();
    options.warnings = &warnings;
    Clip made;
    call.run([&] {
        if (name) {
            source = motion_for(*name, character, options.springs);
        }
        options.clip = chosen_clip(wanted, source);
        made = retarget(source, character, options);
    });
    return results(made, warnings);
}

py::object engine_options(handle engine, handle object) {
    FinishOptions options;
    if (const auto chosen = argument<std::optional<Engine>>("engine", engine)) {
        const Scene scene = scene_from(object);
        LongCall().run([&] { options = options_for(*chosen, scene); });
    }
    return to_python(options);
}

py::tuple finish_scene(handle object, handle settings) {
    Scene scene = scene_from(object);
    const auto options = argument<FinishOptions>("", settings);
    Warnings warnings;
    LongCall().run([&] { warnings = finish(scene, options).warnings; });
    return results(scene, warnings);
}

py::tuple simplify_scene(handle object, float ratio, float max_error) {
    Scene scene = scene_from(object);
    require(max_error >= 0, "max_error must not be negative");
    float left = 1;
    LongCall().run([&] { left = simplify(scene, ratio, max_error); });
    return results(scene, left);
}

py::object quality_of(handle object, handle fitted, const py::object& progress) {
    LongCall call(progress);
    const Scene scene = scene_from(object);
    const auto fit = argument<std::optional<RigReport>>("fit", fitted);
    Quality quality;
    call.run([&] { quality = measure_quality(scene, {.fit = fit ? &*fit : nullptr, .progress = call.progress()}); });
    return to_python(quality);
}

py::object pose_at(handle object, handle clip, float time) {
    const Scene scene = scene_from(object);
    require(std::isfinite(time), "a time must be finite");
    Pose pose = default_pose(scene);
    if (const Index chosen = clip_from(clip, scene); chosen != none) {
        sample(scene, scene.clips[chosen], time, pose);
    }
    PoseArrays arrays{.morph_weights = pose.morph_weights};
    for (const auto& [offset, turn, scale] : pose.locals) {
        arrays.translations.push_back(offset);
        arrays.rotations.emplace_back(turn.x, turn.y, turn.z, turn.w);
        arrays.scales.push_back(scale);
    }
    return to_python(arrays);
}

/// The scene with `pose` as its default pose, which lets `validate` check that too.
Scene scene_in_pose(handle object, handle pose) {
    auto scene = argument<Scene>("scene", object);
    if (const auto arrays = argument<std::optional<PoseArrays>>("pose", pose)) {
        const std::size_t count = scene.nodes.size();
        require(arrays->translations.size() == count && arrays->rotations.size() == count &&
                    arrays->scales.size() == count && arrays->morph_weights.size() == count,
                "a pose must have a row for each node of the scene");
        for (std::size_t i = 0; i < count; ++i) {
            const glm::vec4& turn = arrays->rotations[i];
            scene.nodes[i].local = {arrays->translations[i], {turn.w, turn.x, turn.y, turn.z}, arrays->scales[i]};
            scene.nodes[i].morph_weights = arrays->morph_weights[i];
        }
    }
    validate(scene);
    return scene;
}

py::object node_matrices(handle object, handle pose) {
    const Scene scene = scene_in_pose(object, pose);
    std::vector<glm::mat4> matrices;
    for (const Affine& model : local_to_model(scene, default_pose(scene))) {
        matrices.push_back(to_matrix(model));
    }
    return to_python(matrices);
}

py::object posed_scene(handle object, handle pose) {
    Scene scene = scene_in_pose(object, pose);
    LongCall().run([&] { scene = posed(scene, default_pose(scene)); });
    return to_python(scene);
}

/// Returns the picture, unless it goes to `path`, and the warnings.
py::tuple draw(handle object, handle path, handle clip, handle settings, const py::object& progress) {
    LongCall call(progress);
    const Scene scene = scene_from(object);
    const std::optional<std::filesystem::path> file = path.is_none() ? std::nullopt : std::optional(path_from(path));
    auto options = argument<RenderOptions>("", settings);
    require(options.width >= 0 && options.height >= 0, "a size must not be negative");
    require(std::isfinite(options.time), "a time must be finite");
    options.clip = clip_from(clip, scene);
    options.progress = call.progress();
    Picture picture;
    Warnings warnings;
    call.run([&] {
        if (file) {
            warnings = render_to_file(scene, *file, options);
        } else {
            picture = render(scene, options, &warnings);
        }
    });
    return py::make_tuple(to_array(picture.rgba).attr("reshape")(picture.height, picture.width, 4),
                          to_python(warnings));
}

void raise_in_python(
    std::exception_ptr thrown) { // NOLINT(performance-unnecessary-value-param): pybind11 fixes the signature.
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        const py::object kind = data_member("Error");
        PyErr_SetObject(kind.ptr(), kind(text_to_python(error.what()), to_python(error.kind())).ptr());
    } catch (const Misuse& misuse) {
        const std::string place = misuse.place.substr(misuse.place.starts_with('.') ? 1 : 0);
        PyErr_SetObject(PyExc_TypeError, text_to_python(place + ": " + misuse.cause).ptr());
    }
}

void define(py::module_& module) {
    static_cast<void>(data_member("Error")); // Imports it while no other thread can be here.
    py::register_local_exception_translator(raise_in_python);
    module.attr("version") = py::str("{}.{}.{}").format(SINEW_VERSION_MAJOR, SINEW_VERSION_MINOR, SINEW_VERSION_PATCH);
    module.def("load_file", load_file);
    module.def("load_bytes", load_bytes);
    module.def("save_file", save_file);
    module.def("save_vrm", save_vrm);
    module.def("save_bytes", save_bytes);
    module.def("validate", [](handle scene) { static_cast<void>(scene_from(scene)); });
    module.def("rig", rig_scene);
    module.def("bind", bind_scene);
    module.def("motions", [] { return to_python(std::vector(named_motions().begin(), named_motions().end())); });
    module.def("named_motion",
               [](handle name) { return to_python(named_motion(argument<std::string>("name", name))); });
    module.def("user_motion", user_motion);
    module.def("retarget", retarget_clip);
    module.def("options_for", engine_options);
    module.def("finish", finish_scene);
    module.def("simplify", simplify_scene);
    module.def("quality", quality_of);
    module.def("pose", pose_at);
    module.def("matrices", node_matrices);
    module.def("posed", posed_scene);
    module.def("draw", draw);
    module.def("set_thread_count", set_thread_count);
}

} // namespace
} // namespace sinew::python

PYBIND11_MODULE(_native, module) {
    sinew::python::define(module);
}
