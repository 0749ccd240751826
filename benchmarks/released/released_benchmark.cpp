// released_benchmark SCRATCH SHARED [PART...]: today's Sinew against the last release, on real files, in one process.
// The parts are load, large, play, memory, character, encode and draw.
#include "process.h"
#include "refined.h"
#include "side.h"

#include <sinew/formats.h>
#include <sinew/prepared.h>
#include <sinew/render.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>

namespace sinew::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::array played_files{"characters/fox.glb",
                                  "characters/kaykit_knight.glb",
                                  "characters/cesium_man.glb",
                                  "characters/quaternius_horse.fbx",
                                  "motion/animation_library.glb",
                                  "motion/cmu_05_06.bvh",
                                  "motion/pab_run.fbx"};

struct Match {
    std::string work;
    int rounds = 0;
    float tolerance = 0;  ///< For each number of the result, beyond a float's rounding of the largest.
    bool on_mean = false; ///< It holds for the numbers' mean difference instead.
    int repeats = 1;      ///< Of the work, in one run.
};

void require_same(const Match& match, const std::vector<float>& released, const std::vector<float>& current) {
    require(!released.empty() && released.size() == current.size(), match.work + ": the results differ in size");
    float largest = 0;
    double worst = 0;
    double sum = 0;
    for (std::size_t i = 0; i < released.size(); ++i) {
        largest = std::max(largest, std::abs(released[i]));
        worst = std::max<double>(worst, std::abs(released[i] - current[i]));
        sum += std::abs(released[i] - current[i]);
    }
    const double found = match.on_mean || std::isnan(sum) ? sum / static_cast<double>(released.size()) : worst;
    require(found <= match.tolerance + 2e-6 * largest, fmt::format("{}: the results differ by {}", match.work, found));
}

std::string short_time(double seconds) {
    if (seconds < 1e-3) {
        return seconds < 1e-5 ? fmt::format("{:.0f} ns", seconds * 1e9) : fmt::format("{:.0f} µs", seconds * 1e6);
    }
    return fmt::format("{:.{}f} ms", seconds * 1e3, seconds < 0.1 ? 1 : 0);
}

/// On one thread, the time is the thread's own processor time, which other programs hardly disturb.
double seconds_of(const Job& job, bool alone) {
    if (!alone) {
        return least_seconds(1, job.run);
    }
    timespec start{};
    timespec end{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    job.run();
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return static_cast<double>(end.tv_sec - start.tv_sec) + 1e-9 * static_cast<double>(end.tv_nsec - start.tv_nsec);
}

void race(const Match& match, const Job& released, const Job& current, bool alone) {
    setenv("SINEW_THREADS", alone ? "1" : "", 1);
    require_same(match, released.result(), current.result());
    double theirs = HUGE_VAL;
    double ours = HUGE_VAL;
    for (int round = 0; round < match.rounds; ++round) {
        theirs = std::min(theirs, seconds_of(released, alone) / match.repeats);
        ours = std::min(ours, seconds_of(current, alone) / match.repeats);
    }
    print_row(match.work, "the release, " + short_time(theirs), short_time(ours),
              fmt::format("{:.2f}x", theirs / ours));
}

void race(Match match, Side::Maker Side::*maker, const fs::path& file, bool alone = true) {
    match.work = fmt::format("{}: `{}`", match.work, file.filename().string());
    race(match, (released_side().*maker)(file), (current_side().*maker)(file), alone);
}

void race_loading(const fs::path& file, int rounds) {
    race({"Load, one thread", rounds, 1e-5F}, &Side::load, file);
    race({"Load, all cores", rounds, 1e-5F}, &Side::load, file, false);
}

void race_playing(const fs::path& corpus) {
    constexpr int rounds = 300;
    const auto each_file = [&](const char* work, Side::Maker Side::*maker, float tolerance) {
        for (const char* file : played_files) {
            race({work, rounds, tolerance, false, poses_a_run}, maker, corpus / file);
        }
    };
    each_file("Sample to model space", &Side::sample, 1e-5F);
    each_file("The same from a clip packed to 1 mm", &Side::sample_packed, 1e-3F);
    each_file("Sample two, `blend`, and reach model space", &Side::blend, 1e-5F);
    each_file("The same with a `Mixer`", &Side::mix, 1e-5F);
    for (const char* file : {"kaykit_knight.glb", "cesium_man.glb", "quaternius_alien.fbx"}) {
        race({"Skin", rounds, 1e-4F}, &Side::skin, corpus / "characters" / file);
    }
}

void weigh_clips(const fs::path& corpus) {
    for (const fs::path file : played_files) {
        const Scene scene = load(corpus / file);
        const Clip& clip = *std::ranges::max_element(scene.clips, {}, [](const Clip& one) { return duration(one); });
        const std::size_t exact = PreparedClip(scene, clip).bytes();
        const std::size_t packed = PreparedClip(scene, clip, {.error = 0.001F}).bytes();
        print_row(fmt::format("The longest clip, packed to 1 mm: `{}`", file.filename().string()),
                  fmt::format("exact, {} bytes", exact), fmt::format("{} bytes", packed),
                  fmt::format("{:.1f}x less", static_cast<double>(exact) / static_cast<double>(packed)));
    }
}

void race_characters(const fs::path& corpus, const fs::path& scratch) {
    const fs::path mesh = scratch / "hero.ply";
    save(refined(load(SINEW_SAMPLES "/hero.obj"), 30'000), mesh);
    race({"Rig 30,000 triangles, all cores", 5, 0.06F}, &Side::rig, mesh, false);
    race({"Rig, all cores", 5, 0.06F}, &Side::rig, corpus / "obj/makehuman_base/base.obj", false);
    const fs::path motion = corpus / "motion/cmu_05_06.bvh";
    for (const fs::path& file : {corpus / "characters/m2m_human_sintel.glb", corpus / "characters/kaykit_knight.glb"}) {
        race({fmt::format("Retarget a dance, now with contacts and springs: `{}`", file.filename().string()), 5, 0.04F},
             released_side().retarget(motion, file), current_side().retarget(motion, file), false);
    }
}

/// The first clip at 25 frames a second, as a preview shows it.
Frames preview_frames(const fs::path& file) {
    const Scene scene = load(file);
    Pose pose;
    sample(scene, scene.clips[0], 0, pose);
    Shot shot{.stage = bounds(scene, pose)};
    shot.camera = fit(shot.camera, shot.stage, 1);
    Renderer renderer({.width = frame_side, .height = frame_side});
    renderer.set_scene(scene);
    Frames frames;
    for (int frame = 0; static_cast<float>(frame) / 25 < duration(scene.clips[0]); ++frame) {
        sample(scene, scene.clips[0], static_cast<float>(frame) / 25, pose);
        renderer.draw(pose, shot);
        frames.push_back(renderer.read_pixels().rgba);
    }
    return frames;
}

void race_encoding(const fs::path& file, const fs::path& scratch) {
    const Frames frames = preview_frames(file);
    race({fmt::format("Encode {} frames as a GIF: `{}`", frames.size(), file.filename().string()), 5, 0.004F},
         released_side().encode(frames, scratch / "released.gif"),
         current_side().encode(frames, scratch / "current.gif"), true);
}

void race_drawing(const std::string& work, const fs::path& file, const fs::path& picture) {
    race({fmt::format("{}: `{}`", work, file.filename().string()), 3, 0.004F, true},
         released_side().draw(file, picture), current_side().draw(file, picture), false);
}

void run(const fs::path& scratch, const fs::path& shared, std::span<char*> parts) {
    const fs::path corpus = shared / "corpus";
    if (!fs::exists(corpus)) {
        fmt::print(stderr, "skipping the released benchmark: {} is absent\n", corpus.string());
        return;
    }
    const auto wanted = [parts](std::string_view part) { return parts.empty() || std::ranges::count(parts, part) > 0; };
    const fs::path big = scratch / "big.obj";
    if (wanted("large")) {
        require(fs::exists(big) || run_command({shared / "make_big_obj", big}).status == 0,
                "make_big_obj must succeed");
        race_loading(big, 5);
    }
    if (wanted("load")) {
        for (const char* file :
             {"characters/kaykit_knight.glb", "motion/animation_library.glb", "characters/cesium_man.glb",
              "characters/m2m_human_sintel.glb", "obj/makehuman_base/base.obj", "characters/pab_arnaud.fbx",
              "characters/quaternius_horse.fbx"}) {
            race_loading(corpus / file, 30);
        }
    }
    if (wanted("play")) {
        race_playing(corpus);
    }
    if (wanted("memory")) {
        weigh_clips(corpus);
    }
    if (wanted("character")) {
        race_characters(corpus, scratch);
    }
    if (wanted("encode")) {
        race_encoding(corpus / "characters/cesium_man.glb", scratch);
        race_encoding(corpus / "characters/kaykit_knight.glb", scratch);
    }
    if (wanted("draw")) {
        race_drawing("Draw a PNG", corpus / "characters/cesium_man.glb", scratch / "still.png");
        race_drawing("Draw and encode a GIF", corpus / "characters/cesium_man.glb", scratch / "loop.gif");
        race({"A frame of the viewer while things move", 10, 0.03F, true}, &Side::view, SINEW_SAMPLES "/hero.glb",
             false);
    }
}

} // namespace
} // namespace sinew::bench

int main(int count, char** arguments) try {
    sinew::bench::require(count >= 3, "usage: released_benchmark SCRATCH SHARED [PART...]");
    sinew::bench::run(arguments[1], arguments[2], {arguments + 3, arguments + count});
} catch (const std::exception& error) {
    sinew::bench::require(false, error.what());
}
