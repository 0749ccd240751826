// released_benchmark SCRATCH SHARED [PART...]: today's Sinew against the last release, by processor time on one thread.
// The parts are animate, preview, convert, python, load, large, skin, play and pack.
#include "process.h"
#include "refined.h"
#include "side.h"

#include <sinew/animation.h>
#include <sinew/formats.h>

#include <fmt/format.h>

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iterator>
#include <random>

namespace sinew::bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using Numbers = std::vector<float>;

constexpr std::array played_files{"corpus/characters/fox.glb",
                                  "corpus/characters/kaykit_knight.glb",
                                  "corpus/characters/quaternius_horse.fbx",
                                  "corpus/motion/animation_library.glb",
                                  "corpus/motion/cmu_05_06.bvh",
                                  "wild/characters/godot_enemy.glb"};

/// These have normals, so both sides load the same vertices.
constexpr std::array skinned_files{"corpus/characters/kaykit_knight.glb", "corpus/characters/cesium_man.glb",
                                   "corpus/characters/quaternius_alien.fbx", "corpus/characters/quaternius_horse.fbx",
                                   "corpus/motion/animation_library.glb"};

/// The processor time of this process, or of the programs that it ran, if any.
double seconds_of(const Job& job) {
    const auto of_children = [] {
        rusage usage{};
        getrusage(RUSAGE_CHILDREN, &usage);
        return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    };
    const auto of_this = [] {
        timespec now{};
        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
        return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
    };
    const double children = of_children();
    const double start = of_this();
    job.run();
    const double own = of_this() - start;
    return (of_children() > children ? of_children() - children : own) / job.repeats;
}

std::string short_time(double seconds) {
    for (const auto& [unit, name] : {std::pair(1e-9, "ns"), std::pair(1e-6, "µs"), std::pair(1e-3, "ms")}) {
        if (seconds < 999 * unit) {
            return fmt::format("{:.3g} {}", seconds / unit, name);
        }
    }
    return fmt::format("{:.3g} s", seconds);
}

/// The largest difference between two results, beyond a float's rounding of their largest number.
double difference(const Numbers& released, const Numbers& current) {
    if (released.empty() || released.size() != current.size()) {
        return HUGE_VAL;
    }
    double largest = 0;
    double worst = 0;
    for (std::size_t i = 0; i < released.size(); ++i) {
        const double apart = std::abs(released[i] - current[i]);
        largest = std::max<double>(largest, std::abs(released[i]));
        worst = std::isnan(apart) ? HUGE_VAL : std::max(worst, apart);
    }
    return worst - 2e-6 * largest;
}

/// What two versions' outputs share, though their rigs and motions differ: the clips' count, and the logarithms of the
/// triangles, the height and the images' pixels.
Numbers outline(const fs::path& file) {
    const Scene scene = load(file);
    std::size_t corners = 0;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            corners += primitive.indices.size();
        }
    }
    std::size_t pixels = 1;
    for (const Image& image : scene.images) {
        pixels += decode(image).rgba.size() / 4;
    }
    return {static_cast<float>(scene.clips.size()), std::log(static_cast<float>(corners)),
            std::log(bounds(scene, default_pose(scene)).size().y), std::log(static_cast<float>(pixels))};
}

/// Gradients with a grain, which compress about as a photograph does.
Image large_texture(unsigned seed) {
    constexpr std::size_t side = 4096;
    Picture picture{side, side, std::vector<std::uint8_t>(4 * side * side, 255)};
    std::minstd_rand random(seed);
    for (std::size_t pixel = 0; pixel < side * side; ++pixel) {
        const std::size_t grain = random() % 8;
        for (std::size_t colour = 0; colour < 3; ++colour) {
            picture.rgba[4 * pixel + colour] =
                static_cast<std::uint8_t>((colour * (pixel % side) + pixel / side) / 64 + grain);
        }
    }
    return {fmt::format("texture{}", seed), encode_png(picture)};
}

/// The sample person's bare surface, with that many triangles.
Scene person(std::size_t triangles) {
    return refined(load(SINEW_SAMPLES "/hero.obj"), triangles);
}

/// As a generator makes one: dense, with normals and two large textures.
Scene textured_person() {
    std::vector<std::uint8_t> bytes;
    save(person(360'000), bytes, "person.ply");
    Scene scene = load(bytes, "person.ply");
    Primitive& primitive = scene.meshes[0].primitives[0];
    for (const glm::vec3& position : primitive.positions) {
        primitive.texcoords[0].emplace_back(0.5F + position.x / 2, position.y / 2);
    }
    primitive.material = 0;
    scene.images = {large_texture(1), large_texture(2)};
    scene.materials = {{.base_colour_texture = {.image = 0}, .metallic_roughness_texture = {.image = 1}}};
    return scene;
}

class Races {
public:
    Races(fs::path scratch, fs::path shared) : scratch_(std::move(scratch)), shared_(std::move(shared)) {}

    [[nodiscard]] bool all_agreed() const { return all_agreed_; }

    void animate() {
        command("A bare person of 30,000 triangles to seven clips for Godot", seven_clips(bare_person()), 3);
        command("The clips of `animation_library.glb` on that person",
                {"animate", bare_person(), shared_ / "corpus/motion/animation_library.glb", "--for", "godot"}, 3);
        command("The seven clips on a textured mesh of 360,000 triangles", seven_clips(dense_person()), 2);
    }

    void preview() {
        Words words = seven_clips(bare_person());
        words.insert(words.end(), {"--preview", "preview.gif"});
        command("The person's seven clips with `--preview`", words, 2);
    }

    void convert() {
        command("GLB to GLB with two 4096 textures", {"convert", dense_person()}, 3, 0);
        command("The same with `--lod 0.5,0.2`", {"convert", dense_person(), "--lod", "0.5,0.2"}, 2, 0.05F,
                "out_LOD2.glb");
    }

    void python() {
        for (const char* call : {"pose", "matrices", "load"}) {
            for (const fs::path file : {"corpus/motion/animation_library.glb", "corpus/characters/kaykit_knight.glb"}) {
                const auto [their_seconds, theirs] = python_call(SINEW_RELEASED_BUILD, call, shared_ / file);
                const auto [our_seconds, ours] = python_call(SINEW_BUILD, call, shared_ / file);
                print(fmt::format("Python's `{}`: `{}`", call, file.filename().string()), their_seconds, our_seconds,
                      difference(theirs, ours), 1e-5F);
            }
        }
    }

    void loading() {
        const std::array<std::tuple<const char*, Side::Maker Side::*, fs::path>, 11> rows{{
            {"Load an OBJ with no normals", &Side::load_bare, "corpus/obj/makehuman_base/base.obj"},
            {"Load an OBJ with no normals", &Side::load_bare, "wild/bare/stretching_cat.obj"},
            {"Load a GLB with no normals", &Side::load_bare, bare_person()},
            {"Load an OBJ with normals", &Side::load, "corpus/obj/human_neutral/human_neutral.obj"},
            {"Load an OBJ with normals", &Side::load, "corpus/obj/fuze/fuze.obj"},
            {"Load a static GLB", &Side::load, "wild/bare/pirate.glb"},
            {"Load a static GLB", &Side::load, dense_person()},
            {"Load an animated GLB", &Side::load, "corpus/characters/kaykit_knight.glb"},
            {"Load an animated GLB", &Side::load, "corpus/motion/animation_library.glb"},
            {"Load an animated GLB", &Side::load, "corpus/characters/cesium_man.glb"},
            {"Load an FBX file", &Side::load, "corpus/characters/quaternius_horse.fbx"},
        }};
        for (const auto& [work, maker, file] : rows) {
            library(work, maker, file, 20, 1e-5F);
        }
    }

    void large() {
        const fs::path big = scratch_ / "big.obj";
        require(fs::exists(big) || run_command({shared_ / "make_big_obj", big}).status == 0,
                "make_big_obj must succeed");
        library("Load a 98 MB OBJ with normals", &Side::load, big, 5, 1e-5F);
    }

    void skinning() {
        each(skinned_files, "Skin a prepared mesh", &Side::skin_prepared, 30, 1e-4F);
        each(skinned_files, "Skin a mesh as loaded", &Side::skin_loaded, 30, 1e-4F);
    }

    /// Each side's packed clip is within 1 mm of the source.
    void playing() {
        each(played_files, "Play an exact clip to model space", &Side::play_exact, 500, 1e-5F);
        each(played_files, "Play a packed clip", &Side::play_packed, 500, 2e-3F);
        each(played_files, "Play two, and `blend`", &Side::blend_packed, 500, 2e-3F);
        each(played_files, "The same with a `Mixer`", &Side::mix_packed, 500, 2e-3F);
    }

    void packing() {
        for (const fs::path file : played_files) {
            const std::vector<PackedSize> theirs = released_side().pack(shared_ / file);
            const std::vector<PackedSize> ours = current_side().pack(shared_ / file);
            require(theirs.size() == ours.size(), "both sides must pack as many clips");
            print_sizes(fmt::format("Packed clips of up to 2 s: `{}`", file.filename().string()), theirs, ours, true);
            print_sizes(fmt::format("Longer packed clips: `{}`", file.filename().string()), theirs, ours, false);
        }
    }

private:
    fs::path generated(const char* name, const std::function<Scene()>& make) {
        fs::path path = scratch_ / name;
        if (!fs::exists(path)) {
            run_apart([&] { save(make(), path); });
        }
        return path;
    }

    fs::path bare_person() {
        return generated("person.glb", [] { return person(30'000); });
    }
    fs::path dense_person() { return generated("dense_person.glb", textured_person); }

    static Words seven_clips(const fs::path& file) {
        return {"animate", file, "idle", "walk", "run", "jump", "attack", "hit", "death", "--for", "godot"};
    }

    void print(const std::string& work, double theirs, double ours, double apart, float tolerance) {
        all_agreed_ = all_agreed_ && apart <= tolerance;
        print_row(work, "the release, " + short_time(theirs), short_time(ours),
                  apart <= tolerance ? fmt::format("{:.2f}x", theirs / ours)
                                     : fmt::format("the results differ by {:.3g}", apart));
    }

    static void print_sizes(const std::string& work, std::span<const PackedSize> theirs,
                            std::span<const PackedSize> ours, bool short_ones) {
        std::size_t their_bytes = 0;
        std::size_t our_bytes = 0;
        double worst = 0;
        for (std::size_t clip = 0; clip < ours.size(); ++clip) {
            if ((ours[clip].seconds <= 2) == short_ones) {
                their_bytes += theirs[clip].bytes;
                our_bytes += ours[clip].bytes;
                worst =
                    std::max(worst, static_cast<double>(ours[clip].bytes) / static_cast<double>(theirs[clip].bytes));
            }
        }
        if (our_bytes > 0) {
            print_row(work, fmt::format("the release, {} bytes", their_bytes), fmt::format("{} bytes", our_bytes),
                      fmt::format("{}% of the size, and at most {:.0f}%", 100 * our_bytes / their_bytes, 100 * worst));
        }
    }

    /// The sides take turns, and each one's least time counts.
    void race(const std::string& work, const Job& released, const Job& current, int rounds, float tolerance) {
        double theirs = HUGE_VAL;
        double ours = HUGE_VAL;
        for (int round = 0; round < rounds; ++round) {
            theirs = std::min(theirs, seconds_of(released));
            ours = std::min(ours, seconds_of(current));
        }
        print(work, theirs, ours, difference(released.result(), current.result()), tolerance);
    }

    /// `file` is absolute, or in the shared folder.
    void library(const char* work, Side::Maker Side::*maker, const fs::path& file, int rounds, float tolerance) {
        race(fmt::format("{}: `{}`", work, file.filename().string()), (released_side().*maker)(shared_ / file),
             (current_side().*maker)(shared_ / file), rounds, tolerance);
    }

    void each(std::span<const char* const> files, const char* work, Side::Maker Side::*maker, int rounds,
              float tolerance) {
        for (const char* file : files) {
            library(work, maker, file, rounds, tolerance);
        }
    }

    /// Each side runs in an empty folder of its own, and writes out.glb there.
    void command(const char* work, Words words, int rounds, float tolerance = 0.05F, const char* judged = "out.glb") {
        words.insert(words.end(), {"-o", "out.glb"});
        const auto job = [&](const fs::path& build, const fs::path& folder) {
            Words line{"env", "-C", folder, build / "bin/sinew"};
            line.insert(line.end(), words.begin(), words.end());
            const auto run = [=] {
                fs::remove_all(folder);
                fs::create_directory(folder);
                require(run_command(line).status == 0, fmt::format("{} must succeed", fmt::join(line, " ")));
            };
            return Job{run, [=] { return outline(folder / judged); }};
        };
        race(work, job(SINEW_RELEASED_BUILD, scratch_ / "released"), job(SINEW_BUILD, scratch_ / "current"), rounds,
             tolerance);
    }

    /// The seconds of one call, and its result.
    std::pair<double, Numbers> python_call(const std::string& build, const char* call, const fs::path& file) {
        const fs::path out = scratch_ / "call.txt";
        const Words line{"env", "PYTHONPATH=" + build + "/python", SINEW_PYTHON_PROGRAM, "-B", SINEW_CALLS, call, file,
                         out};
        require(run_command(line).status == 0, fmt::format("{} must succeed", fmt::join(line, " ")));
        std::ifstream text(out);
        double seconds = 0;
        text >> seconds;
        return {seconds, Numbers(std::istream_iterator<float>(text), {})};
    }

    fs::path scratch_;
    fs::path shared_;
    bool all_agreed_ = true;
};

void run(const fs::path& scratch, const fs::path& shared, std::span<char*> wanted) {
    if (!fs::exists(shared / "corpus")) {
        fmt::print(stderr, "skipping the released benchmark: {} has no corpus\n", shared.string());
        return;
    }
    setenv("SINEW_THREADS", "1", 1);
    Races races(fs::absolute(scratch), fs::absolute(shared));
    const std::array<std::pair<std::string_view, void (Races::*)()>, 9> parts{{{"animate", &Races::animate},
                                                                               {"preview", &Races::preview},
                                                                               {"convert", &Races::convert},
                                                                               {"python", &Races::python},
                                                                               {"load", &Races::loading},
                                                                               {"large", &Races::large},
                                                                               {"skin", &Races::skinning},
                                                                               {"play", &Races::playing},
                                                                               {"pack", &Races::packing}}};
    for (const auto& [name, part] : parts) {
        if (wanted.empty() || std::ranges::count(wanted, name) > 0) {
            (races.*part)();
        }
    }
    require(races.all_agreed(), "both sides must give the same results");
}

} // namespace
} // namespace sinew::bench

int main(int count, char** arguments) try {
    sinew::bench::require(count >= 3, "usage: released_benchmark SCRATCH SHARED [PART...]");
    sinew::bench::run(arguments[1], arguments[2], {arguments + 3, arguments + count});
} catch (const std::exception& error) {
    sinew::bench::require(false, error.what());
}
