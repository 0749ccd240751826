// scaling_benchmark SCRATCH SHARED: how a command's time and memory grow when one thing in its file grows tenfold.
#include "process.h"
#include "refined.h"
#include "scene/keys.h"

#include <sinew/files.h>
#include <sinew/formats.h>
#include <sinew/motions.h>
#include <sinew/retarget.h>

#include <fmt/format.h>

#include <cmath>

namespace {

namespace fs = std::filesystem;
using namespace sinew;

/// A wavy sheet of quads with texture coordinates and normals, 1,000 wide. A row takes about 140 kB.
void write_sheet(int rows, const fs::path& path) {
    constexpr int columns = 1000;
    OutputFile file(path);
    for (int row = 0; row < rows; ++row) {
        std::string text;
        for (int column = 0; column < columns; ++column) {
            const double x = column * 1e-3;
            const double y = row * 1e-3;
            const double wave = std::sin(40 * (x + y));
            text += fmt::format("v {0:.6f} {1:.6f} {2:.6f}\nvt {0:.6f} {1:.6f}\nvn {3:.6f} 0.0 {4:.6f}\n", x, y,
                                0.01 * wave, std::sin(wave), std::cos(wave));
            if (row > 0 && column > 0) {
                text += fmt::format("f {0}/{0}/{0} {1}/{1}/{1} -1/-1/-1 -2/-2/-2\n", (row - 1) * columns + column,
                                    (row - 1) * columns + column + 1);
            }
        }
        file.write(text);
    }
    file.commit();
}

Primitive triangle(int place) {
    const glm::vec3 corner(place % 100, place / 100, 0);
    return {.indices = {0, 1, 2},
            .positions = {corner, corner + glm::vec3(1, 0, 0), corner + glm::vec3(0, 1, 0)},
            .normals = {3, {0, 0, 1}}};
}

/// A tree of joints, each with a triangle to move and a track of its own.
Scene animated(int joints, int keys) {
    Scene scene{.meshes = {{.primitives = {{}}}}, .skins = {{}}, .clips = {{"Sway"}}};
    Primitive& skin = scene.meshes[0].primitives[0];
    for (Index joint = 0; joint < joints; ++joint) {
        scene.nodes.push_back({fmt::format("Joint{}", joint), joint == 0 ? none : joint / 2, {{0, 0.1F, 0}}});
        scene.skins[0].joints.push_back(joint);
        scene.skins[0].inverse_binds.emplace_back(1.0F);
        for (const glm::vec3& corner : triangle(joint).positions) {
            skin.indices.push_back(static_cast<std::uint32_t>(skin.positions.size()));
            skin.positions.push_back(corner);
            skin.influences.push_back({{static_cast<std::uint16_t>(joint)}, {1, 0, 0, 0}});
        }
        Track& turn = scene.clips[0].tracks.emplace_back(Track{joint, Property::rotation});
        for (int key = 0; key < keys; ++key) {
            const float time = static_cast<float>(key) / 30;
            add_key(turn, time, glm::angleAxis(std::sin(static_cast<float>(joint) + 3 * time), glm::vec3(0, 0, 1)));
        }
    }
    scene.nodes.push_back({.name = "Skin", .mesh = 0, .skin = 0});
    return scene;
}

Scene with_joints(int count) {
    return animated(count, 10);
}

Scene with_keys(int count) {
    constexpr int joints = 50;
    return animated(joints, count / joints);
}

Scene with_nodes(int count) {
    Scene scene;
    for (Index i = 0; i < count; ++i) {
        scene.nodes.push_back({.name = fmt::format("Part{}", i), .parent = i == 0 ? none : i / 2, .mesh = i});
        scene.meshes.push_back({.primitives = {triangle(i)}});
    }
    return scene;
}

Scene with_materials(int count) {
    Scene scene{.nodes = {{.mesh = 0}}, .meshes = {{}}};
    for (Index i = 0; i < count; ++i) {
        scene.materials.push_back({fmt::format("Paint{}", i), {static_cast<float>(i) / count, 0, 0, 1}});
        scene.meshes[0].primitives.emplace_back(triangle(i)).material = i;
    }
    return scene;
}

bench::Cost least_cost(const std::vector<std::string>& command) {
    bench::Cost least{.seconds = HUGE_VAL};
    for (int round = 0; round < 3; ++round) {
        const bench::Cost cost = bench::run_command(command);
        bench::require(cost.status == 0, fmt::format("sinew {} {} failed", command[1], command[2]));
        least = cost.seconds < least.seconds ? cost : least;
    }
    return least;
}

/// `write` makes the file that `command` reads, at a multiple of its size.
void compare_sizes(std::string_view work, const std::function<void(int)>& write,
                   const std::vector<std::string>& command) {
    bench::run_apart([&] { write(1); });
    const bench::Cost small = least_cost(command);
    bench::run_apart([&] { write(10); });
    const bench::Cost large = least_cost(command);
    bench::print_row(work, fmt::format("a tenth of it, {:.2f} s and {:.0f} MB", small.seconds, small.megabytes),
                     fmt::format("{:.2f} s, {:.0f} MB", large.seconds, large.megabytes),
                     fmt::format("{:.1f}x the time, {:.1f}x the memory", large.seconds / small.seconds,
                                 large.megabytes / small.megabytes));
}

void compare_formats(std::string_view things, Scene (*make)(int), int count, const fs::path& scratch,
                     std::initializer_list<std::string_view> extensions) {
    for (const std::string_view extension : extensions) {
        const fs::path model = scratch / fmt::format("many{}", extension);
        compare_sizes(fmt::format("Read and write {} {} as `{}`", 10 * count, things, extension),
                      [&](int times) { save(make(times * count), model); },
                      {SINEW_PROGRAM, "convert", model, "-o", scratch / fmt::format("copy{}", extension)});
    }
}

/// One folder of OBJ files of one triangle, each with a material library of its own.
void write_batch(int files, const fs::path& folder) {
    fs::create_directories(folder);
    for (int i = 0; i < files; ++i) {
        OutputFile model(folder / fmt::format("part{}.obj", i));
        model.write(fmt::format("mtllib part{}.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", i));
        model.commit();
        OutputFile library(folder / fmt::format("part{}.mtl", i));
        library.write(std::string("newmtl paint\nKd 1 0 0\n"));
        library.commit();
    }
}

/// A walk that is slowed down until it lasts that many frames.
Scene long_walk(int frames) {
    Scene walk = motion_from_text(named_motion("walk").text, "walk");
    const float stretch = static_cast<float>(frames) / 30 / duration(walk.clips[0]);
    for (Track& track : walk.clips[0].tracks) {
        for (float& time : track.times) {
            time *= stretch;
        }
    }
    return walk;
}

void compare_characters(const fs::path& scratch) {
    const fs::path samples = SINEW_SAMPLES;
    const fs::path mesh = scratch / "mesh.ply";
    const fs::path motion = scratch / "motion.glb";
    const fs::path out = scratch / "out.glb";
    const auto write_mesh = [&](const char* sample, int triangles) {
        return [&, sample, triangles](int times) {
            save(bench::refined(load(samples / sample), triangles * times), mesh);
        };
    };
    compare_sizes("Rig a human of 2,000,000 triangles", write_mesh("hero.obj", 200'000),
                  {SINEW_PROGRAM, "rig", mesh, "-o", out});
    compare_sizes("Rig a dragon of 500,000 triangles, add two gaits, measure it, and finish it for Unity",
                  write_mesh("dragon.obj", 50'000),
                  {SINEW_PROGRAM, "animate", mesh, "walk", "fly", "--for", "unity", "--json", "-o", out});
    compare_sizes("Play 10,000 frames on a character, with contacts",
                  [&](int times) { save(long_walk(1'000 * times), motion); },
                  {SINEW_PROGRAM, "animate", samples / "hero.glb", motion, "--fps", "30", "-o", out});
    compare_sizes("Optimise 500,000 keys", [&](int times) { save(with_keys(50'000 * times), motion); },
                  {SINEW_PROGRAM, "convert", motion, "--optimize", "-o", out});
}

} // namespace

int main(int count, char** arguments) {
    bench::require(count == 3, "usage: scaling_benchmark SCRATCH SHARED");
    const fs::path scratch = arguments[1];
    compare_formats("joints", with_joints, 4'000, scratch, {".glb", ".fbx", ".bvh"});
    compare_formats("keys", with_keys, 500'000, scratch, {".glb", ".fbx", ".bvh"});
    compare_formats("nodes", with_nodes, 10'000, scratch, {".glb", ".fbx", ".obj"});
    compare_formats("materials", with_materials, 10'000, scratch, {".glb", ".fbx", ".obj"});

    compare_characters(scratch);
    compare_sizes(
        "Convert a folder of 3,000 OBJ files with material libraries",
        [&](int times) { write_batch(300 * times, scratch / "batch"); },
        {SINEW_PROGRAM, "convert", scratch / "batch", "--out-dir", scratch / "converted", "--to", "glb", "--force"});

    const fs::path sheet = scratch / "sheet.obj";
    compare_sizes("Load a 1 GB OBJ", [&](int times) { write_sheet(702 * times, sheet); },
                  {SINEW_PROGRAM, "info", sheet});
    bench::require(fs::file_size(sheet) >= 1'000'000'000, "the sheet is too small");
    fs::remove(sheet);
}
