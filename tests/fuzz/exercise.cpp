#include "fuzz/exercise.h"

#include "platform/input_file.h"
#include "rigging/fitting/figures.h"
#include "scene/image_probe.h"

#include <sinew/animation.h>
#include <sinew/constraints.h>
#include <sinew/faces.h>
#include <sinew/files.h>
#include <sinew/formats.h>
#include <sinew/image.h>
#include <sinew/motions.h>
#include <sinew/recipe.h>
#include <sinew/retarget.h>
#include <sinew/rig.h>

namespace sinew::test {
namespace {

namespace fs = std::filesystem;

/// Whether `work` ran without being refused.
template <typename Work>
bool accepted(const Work& work) {
    try {
        work();
    } catch (const Error&) {
        return false;
    }
    return true;
}

void pose_and_write(const Scene& scene, const fs::path& input) {
    Pose pose = bind_pose(scene);
    if (!scene.clips.empty()) {
        sample(scene, scene.clips.back(), 0.4F * duration(scene.clips.back()), pose);
    }
    apply_constraints(scene, vrm_constraints(scene), pose);
    (void)bounds(scene, pose);
    (void)accepted([&] { (void)expressions(scene); });
    (void)licence_terms(scene);

    constexpr std::array outputs{"out.glb", "out.obj", "out.fbx", "out.bvh", "out.gltf", "out.ply", "out.stl"};
    const std::uintmax_t pick = fs::file_size(input);
    // Only its own format writes what was kept of a glTF file, so that has three turns in four.
    const bool to_itself = scene.kept.file && pick / outputs.size() % 4 != 0;
    const fs::path output =
        input.parent_path() / (to_itself ? "out" + to_utf8(input.extension()) : outputs[pick % outputs.size()]);
    // BVH spells out every frame, and hours of them take the sanitizers long enough to pass for a hang.
    if (output.extension() == ".bvh" && !scene.clips.empty() && duration(scene.clips.front()) > 300) {
        return;
    }
    if (!accepted([&] { save(scene, output, {.compress = pick % 2 == 0}); })) {
        return;
    }
    try {
        (void)load(output);
    } catch (const Error& error) {
        // Numbers near a float's largest may be written well, and yet overflow in the reader's products.
        if (std::string_view(error.what()).find(" finite") == std::string_view::npos) {
            throw;
        }
    }
}

void exercise_model(const fs::path& model, const fs::path& input) {
    Scene scene;
    if (!accepted([&] { scene = load(model); })) {
        return;
    }
    // Then what was kept must be mended: its lengths, and its references to things that are gone.
    if (scene.kept.file && fs::file_size(input) % 3 == 0) {
        scene.kept.scale = 2;
        for (std::size_t i = 0; i < scene.nodes.size(); i += 5) {
            scene.nodes[i].kept = {};
        }
        for (std::size_t i = 0; i < scene.materials.size(); i += 2) {
            scene.materials[i].kept = {};
        }
    }
    pose_and_write(scene, input);
}

/// Writes an OBJ that uses the library's materials.
fs::path user_of(const fs::path& library) {
    std::string user = "mtllib " + to_utf8(library.filename()) + "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";
    for (const char* material : {"a", "b", "m"}) {
        user += std::string("usemtl ") + material + "\nf 1/1 2/1 3/1\n";
    }
    write_file(library.parent_path() / "user.obj", user);
    return library.parent_path() / "user.obj";
}

void exercise_materials(const fs::path& input) {
    if (const fs::path texture = input.parent_path() / "a.png"; !fs::exists(texture)) {
        write_file(texture, encode_png({2, 1, {255, 0, 0, 255, 0, 90, 200, 100}}));
    }
    exercise_model(user_of(input), input);
}

/// Reading, writing and drawing each look at an image in a way of their own, so it goes through all three.
void exercise_image(const fs::path& input) {
    const Image image{.bytes = read_file(input)};
    if (accepted([&] { (void)decode(image); }) != decodes(image.bytes)) {
        throw std::logic_error("the writers and the renderer disagree on whether the image is sound");
    }
    const fs::path library = input.parent_path() / "image.mtl";
    write_file(library, "newmtl a\nmap_Kd " + to_utf8(input.filename()) + "\n");
    exercise_model(user_of(library), input);
}

void exercise_markers(const fs::path& input) {
    RigOptions options{.template_name = "humanoid"};
    if (!accepted([&] { options.markers = load_markers(input); })) {
        return;
    }
    const fs::path copy = input.parent_path() / "out.json";
    save_marker_file({.markers = options.markers}, copy);
    if (load_markers(copy) != options.markers) {
        throw std::logic_error("the markers changed on their way through a file");
    }
    static const Scene bare = person().scene();
    Scene scene = bare;
    // A fit takes as long as a thousand readings, so most inputs go without.
    if (!options.markers.empty() && fs::file_size(input) % 16 == 0 && accepted([&] { rig(scene, options); })) {
        validate(scene);
        pose_and_write(scene, input);
    }
}

void exercise_joint_map(const fs::path& input) {
    RetargetOptions options{.trim_end = 0.1F};
    if (!accepted([&] { options.map = load_joint_map(input).map; })) {
        return;
    }
    const fs::path copy = input.parent_path() / "out.json";
    save_joint_map(options.map, copy);
    if (load_joint_map(copy).map != options.map) {
        throw std::logic_error("the joint map changed on its way through a file");
    }
    static const Scene walk = motion_from_text(named_motion("walk").text, "walk");
    static const Scene idle = motion_from_text(named_motion("idle").text, "idle");
    Scene character = idle;
    if (accepted([&] { character.clips = {retarget(walk, character, options)}; })) {
        validate(character);
        pose_and_write(character, input);
    }
}

/// It is only read and written again, as making it would write wherever it says.
void exercise_recipe(const fs::path& input) {
    std::string text;
    if (!accepted([&] { text = recipes_to_json(load_recipes(input).recipes, input); })) {
        return;
    }
    RecipeFile again;
    if (accepted([&] { again = recipes_from_json(text, input); }) && !again.warnings.empty()) {
        throw std::logic_error("a saved recipe has members that mean nothing");
    }
}

void exercise_cues(const fs::path& input) {
    static const Scene mouth{.nodes = {{.mesh = 0, .morph_weights = {0}}}, .meshes = {{.morph_names = {"jawOpen"}}}};
    const std::vector<std::uint8_t> bytes = read_file(input);
    Scene speech;
    if (accepted([&] { speech = talk_to_cues(std::string(bytes.begin(), bytes.end()), input, mouth); })) {
        validate(speech);
    }
}

} // namespace

void exercise(const fs::path& input) {
    if (input.extension() == ".mtl") {
        exercise_materials(input);
    } else if (input.extension() == ".markers") {
        exercise_markers(input);
    } else if (input.extension() == ".map") {
        exercise_joint_map(input);
    } else if (input.extension() == ".recipe") {
        exercise_recipe(input);
    } else if (input.extension() == ".cues") {
        exercise_cues(input);
    } else if (input.extension() == ".image") {
        exercise_image(input);
    } else {
        exercise_model(input, input);
    }
}

} // namespace sinew::test
