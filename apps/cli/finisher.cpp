#include "finisher.h"

#include "letter_case.h"
#include "review.h"

#include <sinew/files.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace sinew::cli {
namespace {

std::vector<float> parse_shares(const std::string& text) {
    constexpr float least_share = 1e-4F;
    std::vector<float> shares;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t comma = std::min(text.find(',', start), text.size());
        shares.push_back(parse_number(text.substr(start, comma - start), least_share, 1.0F));
        start = comma + 1;
    }
    return shares;
}

std::filesystem::path with_suffix(const std::filesystem::path& file, const std::string& suffix) {
    return file.parent_path() / to_path(to_utf8(file.stem()) + suffix + to_utf8(file.extension()));
}

/// Unity's OUT@CLIP, under names that any file system takes and tells apart.
std::vector<std::filesystem::path> clip_files(const std::filesystem::path& output, const Scene& scene) {
    constexpr std::size_t longest_name = 100; // Bytes, of the 255 that a file's name may have.
    std::vector<std::filesystem::path> files;
    std::set<std::string> taken;
    for (const Clip& clip : scene.clips) {
        std::size_t length = std::min(clip.name.size(), longest_name);
        while (length > 0 && (static_cast<unsigned char>(clip.name[length]) & 0xC0U) == 0x80U) {
            --length;
        }
        std::string plain = length == 0 ? "clip" : clip.name.substr(0, length);
        const auto is_unfit = [](unsigned char letter) {
            return letter < ' ' ||
                   std::string_view(R"(<>:"/\|?*@)").find(static_cast<char>(letter)) != std::string::npos;
        };
        std::ranges::replace_if(plain, is_unfit, '_');
        std::string name = plain;
        for (int number = 2; !taken.insert(folded(name)).second; ++number) {
            name = fmt::format("{}_{}", plain, number);
        }
        files.push_back(with_suffix(output, "@" + name));
    }
    return files;
}

bool writes_gltf(const Job& job) {
    return extension_of(job.output) == ".glb" || extension_of(job.output) == ".gltf";
}

/// The two sides of NAME=VALUE, cut at `equals`.
std::pair<std::string, std::string> sides_of(const std::string& option, const std::string& text, std::size_t equals) {
    if (equals == std::string::npos) {
        throw UsageError(fmt::format("{}: \"{}\" has no \"=\"", option, text));
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

bool writes_vrm(const Job& job) {
    return extension_of(job.output) == ".vrm";
}

Scene level_of_detail(Job& job, Scene scene, float share, const std::filesystem::path& file) {
    constexpr float near_enough = 0.05F;
    // The error may grow as a triangle's side does, since a level with fewer is seen from further away.
    constexpr float error_of_all = 0.015F;
    float left = 1;
    Job::naming(job.input, [&] { left = simplify(scene, share, error_of_all / std::sqrt(share)); });
    job.print(fmt::format("{} has {:.0f}% of the triangles", to_utf8(file.filename()), 100 * left));
    if (left > share + near_enough) {
        job.warn({WarningKind::approximated,
                  fmt::format("--lod {:g} stopped at {:.0f}% of the triangles, held by seams or by the shape", share,
                              100 * left)});
    }
    return scene;
}

} // namespace

void Finisher::declare(Arguments& arguments, const std::optional<float>* own_fps) {
    own_fps_ = own_fps;
    declare_skeleton(arguments.section("Finishing"));
    declare_files(arguments.section("Clips and sizes"));
}

void Finisher::declare_skeleton(Arguments arguments) {
    arguments.choice<Engine>(
        "--for", "Sets what that engine wants; --no-FLAG or any flag overrides it", engine_,
        {{"godot", Engine::godot}, {"unity", Engine::unity}, {"unreal", Engine::unreal}, {"web", Engine::web}});
    arguments.flag("--root", "Adds a joint on the floor that carries the travel", root_);
    arguments.choice<std::optional<RestPose>>("--rest", "Makes this a humanoid's default and bind pose", rest_,
                                              {{"t", RestPose::t}, {"a", RestPose::a}, {"keep", std::nullopt}});
    arguments.choice<std::optional<JointNames>>("--names", "Renames a humanoid's joints", names_,
                                                {{"mixamo", JointNames::mixamo},
                                                 {"unreal", JointNames::unreal},
                                                 {"godot", JointNames::godot},
                                                 {"vrm", JointNames::vrm},
                                                 {"keep", std::nullopt}});
    arguments.flag("--humanoid", "Gives a humanoid the bones and the hierarchy that engines need", humanoid_);
    arguments.flag("--drop-ends", "Removes the nodes that only mark a bone's end", drop_ends_);
    arguments.add({"--height", "METRES", "Scales the character to this height"}, height_, 1e-4F, 1e6F);
    arguments.flag("--centre,--center", "Stands the character on the origin", centre_);
    arguments.flag("--face-front", "Turns the character to face +Z", face_front_);
}

void Finisher::declare_files(Arguments arguments) {
    arguments.add({"--keep-clip", "NAME|INDEX", "Writes only this clip; may repeat"}, kept_clips_);
    arguments.add({"--rename-clip", "OLD=NEW", "Renames a clip; may repeat"}, renamed_clips_);
    arguments.flag("--mark-loops", "Ends each looping clip's name with -loop, as Godot reads it", mark_loops_);
    if (own_fps_ == nullptr) {
        arguments.add({"--fps", "N", "Keys each clip on whole frames at this rate"}, fps_, 1, 240);
    }
    arguments.flag("--split-clips", "Writes each clip to a file of its own, OUT@CLIP", split_clips_);
    arguments.add({"--influences", "N", "Keeps the N strongest joints of each vertex"}, influences_, 1, 8);
    arguments.add({"--max-texture", "PIXELS", "Shrinks each image with a longer side"}, max_texture_, 1, 65536);
    arguments.add({"--lod", "SHARE,...", "Also writes OUT_LOD1 and on, with these shares of the triangles"},
                  [this](const std::string& text) { lods_ = parse_shares(text); });
    arguments.add({"--vrm-meta", "TERM=VALUE", "For a .vrm: authors, name or a term of its licence; may repeat"},
                  terms_);
    arguments.flag("--compress", "Writes glTF with EXT_meshopt_compression", compress_);
}

void Finisher::check(const Job& job) const {
    if (compress_ == true && !writes_gltf(job)) {
        throw UsageError("--compress is for .glb and .gltf outputs");
    }
    if (compress_ == true && engine_ == Engine::godot) {
        throw UsageError("Godot cannot read EXT_meshopt_compression, so --for godot takes no --compress");
    }
    if (!terms_.empty() && !writes_vrm(job)) {
        throw UsageError("--vrm-meta is for a .vrm output");
    }
    if (writes_vrm(job) && (engine_ || rest_ == std::optional<std::optional<RestPose>>(RestPose::a))) {
        throw UsageError("a .vrm is in a T-pose and has rules of its own, so it takes neither --for nor --rest a");
    }
}

FinishOptions Finisher::options_of(const Job& job, const Scene& scene) const {
    const std::optional<Engine> engine = writes_vrm(job) ? Engine::vrm : engine_;
    FinishOptions options = engine ? options_for(*engine, scene) : FinishOptions();
    options.face_front = face_front_.value_or(options.face_front);
    options.rest = rest_.value_or(options.rest);
    options.humanoid = humanoid_.value_or(options.humanoid);
    options.height = height_;
    options.centre = centre_.value_or(options.centre);
    options.root = root_.value_or(options.root);
    options.names = names_.value_or(options.names);
    if (names_ && !options.names) {
        options.root_name.clear();
    }
    options.drop_ends = drop_ends_.value_or(options.drop_ends);
    options.mark_loops = mark_loops_.value_or(options.mark_loops);
    const std::optional<float> fps = own_fps_ != nullptr && options.fps ? *own_fps_ : fps_;
    options.fps = fps ? fps : options.fps;
    options.influences = influences_ ? influences_ : options.influences;
    options.max_texture = max_texture_;
    return options;
}

void Finisher::resize(Job& job, Scene& scene) const {
    if (height_) {
        Job::naming(job.input, [&] { finish(scene, {.height = height_}); });
    }
}

Scene Finisher::finished(Job& job, Scene scene) const {
    check(job);
    FinishReport report;
    int influences = 0;
    Job::naming(job.input, [&] {
        if (!kept_clips_.empty()) {
            keep_clips(scene, kept_clips_);
        }
        for (const std::string& change : renamed_clips_) {
            const auto [clip, name] = sides_of("--rename-clip", change, change.rfind('='));
            std::ranges::replace(job.loops, std::string(scene.clips[find_clip(scene, clip)].name), name);
            rename_clip(scene, clip, name);
        }
        if (FinishOptions options = options_of(job, scene); options != FinishOptions()) {
            options.loops = job.loops;
            influences = options.influences.value_or(0);
            report = finish(scene, options);
        }
    });
    job.warn(report.warnings);
    if (influences_ || report.largest_loss > 0) {
        job.print(fmt::format("at most {} influences a vertex: {}", influences, loss_text(report.largest_loss)));
    }
    return scene;
}

void Finisher::save(Job& job, Scene scene) const {
    std::vector<LicenceTerm> terms;
    for (const std::string& term : terms_) {
        const auto [name, value] = sides_of("--vrm-meta", term, term.find('='));
        terms.push_back({name, value});
    }
    review(job, scene);
    const SaveOptions options{.compress = compress_.value_or(writes_gltf(job) && engine_ == Engine::web)};
    const auto write = [&](const Scene& part, const std::filesystem::path& file) {
        if (writes_vrm(job)) {
            job.pass_on(save_avatar(part, file, terms));
        } else {
            job.save(part, options, file);
        }
    };
    if (options.compress) {
        optimize_vertex_order(scene);
    }
    const std::vector<std::filesystem::path> of_clips =
        split_clips_ ? clip_files(job.output, scene) : std::vector<std::filesystem::path>();
    if (split_clips_ && scene.clips.empty()) {
        job.warn({WarningKind::unused, "it has no clips, so --split-clips writes no more files"});
    }
    for (const std::filesystem::path& file : of_clips) {
        job.will_write(file, "a file of --split-clips");
    }
    std::vector<Clip> clips = split_clips_ ? std::exchange(scene.clips, {}) : std::vector<Clip>();
    std::vector<std::pair<std::filesystem::path, Scene>> levels;
    for (const float share : lods_) {
        const std::filesystem::path file = with_suffix(job.output, fmt::format("_LOD{}", levels.size() + 1));
        job.will_write(file, "a file of --lod");
        levels.emplace_back(file, level_of_detail(job, scene, share, file));
    }
    for (const auto& [file, level] : levels) {
        write(level, file);
    }
    for (std::size_t i = 0; i < clips.size(); ++i) {
        scene.clips.push_back(std::move(clips[i]));
        write(scene, of_clips[i]);
        scene.clips.clear();
    }
    write(scene, job.output);
}

std::string loss_text(float loss) {
    return loss > 0 ? fmt::format("the largest loss is {:.3g}% of a vertex's weight", 100 * loss) : "no weight is lost";
}

} // namespace sinew::cli
