// sinew._native. Each call copies what it needs of its arguments, validates that, works without the GIL if it is long,
// and returns new objects.
#include "call_records.h"
#include "long_call.h"

#include <sinew/batch.h>
#include <sinew/clips.h>
#include <sinew/files.h>
#include <sinew/threads.h>
#include <sinew/version.h>

#include <cmath>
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

/// From pairs of a name and a value, as the command line spells them.
OptionValues option_values(handle pairs, unsigned uses) {
    OptionValues values;
    for (const auto& pair : argument<std::vector<std::vector<std::string>>>("options", pairs)) {
        const Option* option = option_named(pair.at(0), uses);
        if (option == nullptr) {
            throw Misuse{"is no option of this call", pair.at(0)};
        }
        try {
            set_option(values, *option, pair.at(1));
        } catch (const Error& error) {
            throw Error(error.kind(), option->name + ": " + error.what());
        }
    }
    return values;
}

Files files_from(const char* name, const py::dict& given) {
    Files files;
    for (const auto& [key, content] : given) {
        files[argument<std::string>(name, key)] = argument<Bytes>(name, content);
    }
    return files;
}

py::object load_file(handle path, handle settings, const py::object& progress) {
    LongCall call(progress);
    const std::filesystem::path file = path_from(path);
    LoadOptions options = load_options(option_values(settings, in_any_task));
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
    const Files others = files_from("side_files", side_files);
    const auto read = [&others](std::string_view wanted) {
        const auto found = others.find(std::string(wanted));
        return found == others.end() ? std::nullopt : std::optional(found->second);
    };
    LoadOptions options = load_options(option_values(settings, in_any_task));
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

py::tuple rig_scene(handle object, handle skeleton, handle marker_file, handle settings, const py::object& progress) {
    LongCall call(progress);
    Scene scene = scene_from(object);
    const Scene own = skeleton.is_none() ? Scene() : scene_from(skeleton, "template");
    auto options = argument<RigOptions>("", settings);
    const MarkerFile stored = marker_file.is_none() ? MarkerFile() : load_marker_file(path_from(marker_file));
    options.markers.insert(options.markers.end(), stored.markers.begin(), stored.markers.end());
    options.corrections = stored.corrections;
    options.height = options.height ? options.height : stored.height;
    options.template_name = options.template_name.empty() ? stored.template_name : options.template_name;
    options.template_skeleton = skeleton.is_none() ? nullptr : &own;
    options.progress = call.progress();
    RigReport report;
    call.run([&] { report = rig(scene, options); });
    append(report.warnings, stored.warnings);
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
    RetargetOptions options = motion_options(option_values(settings, on_motion));
    options.progress = call.progress();
    Retargeted made;
    call.run([&] {
        if (name) {
            source = motion_for(*name, character, options.springs);
        }
        options.clip = chosen_clip(wanted, source);
        made = retarget(source, character, options);
    });
    return results(static_cast<const Clip&>(made), made.warnings);
}

py::tuple finish_scene(handle object, handle engine, handle loops, handle settings) {
    Scene scene = scene_from(object);
    const auto chosen = argument<std::optional<Engine>>("engine", engine);
    const auto looping = argument<std::vector<std::string>>("loops", loops);
    const OptionValues values = option_values(settings, on_finish);
    Warnings warnings;
    LongCall().run([&] {
        FinishOptions options = finish_options(chosen, values, scene);
        options.loops = looping;
        warnings = finish(scene, options).warnings;
    });
    return results(scene, warnings);
}

/// `source` is a recipe file's path, or else JSON. Returns the warnings of the recipe, and for each job its JSON, its
/// warnings, its error's kind and the files that it made in memory.
py::tuple make_recipes(handle source, bool is_path, handle settings, handle given, bool force,
                       const py::object& progress) {
    LongCall call(progress);
    const std::string text = is_path ? to_utf8(path_from(source)) : argument<std::string>("recipe", source);
    const OptionValues overrides = option_values(settings, in_any_task);
    const std::optional<Files> files =
        given.is_none() ? std::nullopt : std::optional(files_from("files", py::reinterpret_borrow<py::object>(given)));
    BatchOptions options{.make = {.progress = call.progress(), .measure = true, .draw = render_preview},
                         .force = force};
    RecipeFile read;
    std::vector<Outcome> outcomes;
    call.run([&] {
        read = is_path ? load_recipes(to_path(text)) : recipes_from_json(text);
        for (Recipe& recipe : read.recipes) {
            std::erase_if(recipe.options, [&](const auto& own) { return overrides.contains(own.first); });
            recipe.options.insert(overrides.begin(), overrides.end());
            if (files) {
                outcomes.push_back(make(recipe, *files, options.make));
            }
        }
        if (!files) {
            options.kind = is_path || read.recipes.size() != 1 ? BatchKind::recipes : BatchKind::single;
            outcomes = make_all(read.recipes, options);
        }
    });
    py::list made;
    for (const Outcome& outcome : outcomes) {
        py::dict written;
        for (const auto& [name, bytes] : outcome.files) {
            written[text_to_python(name)] = to_python(bytes);
        }
        const ErrorKind kind = outcome.error ? outcome.error->kind() : ErrorKind::failed;
        made.append(py::make_tuple(to_python(to_json(outcome)), to_python(outcome.warnings), to_python(kind),
                                   to_python(outcome.quality), written));
    }
    return py::make_tuple(to_python(read.warnings), made);
}

py::object described_options() {
    py::list all;
    for (const Option& option : all_options()) {
        all.append(results(option.name, option.help, option.repeats));
    }
    return all;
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

/// A scene of no more than a pose depends on.
Scene skeleton_from(handle object) {
    return {.nodes = argument<SceneNodes>("scene", object).nodes};
}

/// Gives `scene` the names of all the clips, and the whole of the one that is meant. Returns that one.
Index read_clip(handle object, handle clip, Scene& scene) {
    const ClipChoice choice = clip_choice(clip);
    const auto clips = argument<std::vector<py::object>>("scene.clips", attribute(object, "clips"));
    const auto place = [](std::size_t i) { return "scene.clips[" + std::to_string(i) + "]"; };
    scene.clips.resize(clips.size());
    for (std::size_t i = 0; i < clips.size() && std::holds_alternative<std::string>(choice); ++i) {
        try {
            Reader{clips[i]}("name", scene.clips[i].name);
        } catch (...) {
            rethrow_at(place(i));
        }
    }
    const Index chosen = chosen_clip(choice, scene);
    scene.clips[chosen] = argument<Clip>(place(chosen).c_str(), clips[chosen]);
    return chosen;
}

py::object pose_at(handle object, handle clip, float time) {
    Scene scene = skeleton_from(object);
    require(std::isfinite(time), "a time must be finite");
    const Index chosen = clip.is_none() ? none : read_clip(object, clip, scene);
    validate_motion(scene);
    Pose pose;
    sample(scene, chosen == none ? Clip() : std::move(scene.clips[chosen]), time, pose);
    PoseArrays arrays{.morph_weights = std::move(pose.morph_weights)};
    for (const auto& [offset, turn, scale] : pose.locals) {
        arrays.translations.push_back(offset);
        arrays.rotations.emplace_back(turn.x, turn.y, turn.z, turn.w);
        arrays.scales.push_back(scale);
    }
    return to_python(arrays);
}

/// The scene with `pose` as its default pose, so that both are validated at once.
Scene in_pose(Scene scene, handle pose) {
    if (const auto arrays = argument<std::optional<PoseArrays>>("pose", pose)) {
        const std::size_t count = scene.nodes.size();
        require(arrays->translations.size() == count && arrays->rotations.size() == count &&
                    arrays->scales.size() == count && arrays->morph_weights.size() == count,
                "a pose must have a row for each node of the scene");
        for (std::size_t i = 0; i < count; ++i) {
            const glm::vec4& turn = arrays->rotations[i];
            scene.nodes[i].local = {arrays->translations[i], {turn.w, turn.x, turn.y, turn.z}, arrays->scales[i]};
            require(arrays->morph_weights[i].size() == scene.nodes[i].morph_weights.size(),
                    "a pose must have as many morph weights as each node");
            scene.nodes[i].morph_weights = arrays->morph_weights[i];
        }
    }
    return scene;
}

py::object node_matrices(handle object, handle pose) {
    const Scene scene = in_pose(skeleton_from(object), pose);
    validate_motion(scene);
    std::vector<glm::mat4> matrices;
    for (const Affine& model : local_to_model(scene, default_pose(scene))) {
        matrices.push_back(to_matrix(model));
    }
    return to_python(matrices);
}

py::object posed_scene(handle object, handle pose) {
    Scene scene = in_pose(argument<Scene>("scene", object), pose);
    validate(scene);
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
            Still still = render(scene, options);
            warnings = std::move(still.warnings);
            picture = std::move(static_cast<Picture&>(still));
        }
    });
    const auto height = static_cast<std::size_t>(picture.height);
    const auto width = static_cast<std::size_t>(picture.width);
    return py::make_tuple(new_array(picture.rgba.data(), 'B', {height, width, 4}), to_python(warnings));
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
    module.def("make", make_recipes);
    module.def("options", described_options);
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
