#include "platform/fail.h"
#include "platform/unicode.h"
#include "recipe/steps.h"

#include <sinew/files.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace sinew::recipe {
namespace {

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
        for (int number = 2; !taken.insert(lower_case(name)).second; ++number) {
            name = fmt::format("{}_{}", plain, number);
        }
        files.push_back(with_suffix(output, "@" + name));
    }
    return files;
}

struct Level {
    std::filesystem::path file;
    Scene scene;
    float share = 1; ///< Of the triangles, as asked for,
    float left = 1;  ///< and as it came out.
};

/// It may grow as a triangle's side does, since a level with fewer is seen from further away.
float allowed_error(float share) {
    constexpr float error_of_all = 0.015F;
    return error_of_all / std::sqrt(share);
}

/// Makes `level` from a finer one, which is quicker than from the whole. Their errors add up, so this has only what is
/// left of its allowance. False where that is too little.
bool simplify_further(const Level& finer, Level& level) {
    if (finer.share <= level.share || finer.left > 1.01F * finer.share) {
        return false;
    }
    level.scene = finer.scene;
    level.left = finer.left * simplify(level.scene, level.share / finer.share,
                                       allowed_error(level.share) - allowed_error(finer.share));
    return level.left <= 1.01F * level.share;
}

void lighten(Job& job, const Plan& plan, std::size_t number, Level& level) {
    const auto of_level = [number](const std::vector<float>& numbers) {
        return numbers.empty() ? std::nullopt : std::optional(static_cast<int>(numbers[number]));
    };
    const FinishOptions lighter{.max_texture = of_level(plan.lod_textures), .keep_joints = of_level(plan.lod_joints)};
    FinishReport report = finish(level.scene, lighter);
    // A level of detail is meant to be coarse, so its error is a result and no warning.
    std::erase_if(report.warnings, [](const Warning& each) { return each.kind == WarningKind::approximated; });
    job.warn(report.warnings);
    if (lighter.keep_joints) {
        job.print(fmt::format("{} has {}", to_utf8(level.file.filename()), joints_text(level.scene, report)));
    }
}

std::vector<Level> levels_of_detail(Job& job, const Plan& plan, const Scene& scene) {
    const bool is_lightened = !plan.lod_joints.empty() || !plan.lod_textures.empty();
    std::vector<Level> levels;
    for (const float share : plan.lods) {
        Level level{.file = with_suffix(job.recipe.output, fmt::format("_LOD{}", levels.size() + 1)), .share = share};
        job.will_write(level.file, "a file of --lod");
        Job::naming(job.recipe.input, [&] {
            if (is_lightened || levels.empty() || !simplify_further(levels.back(), level)) {
                level.scene = scene;
                if (is_lightened) {
                    lighten(job, plan, levels.size(), level);
                }
                level.left = simplify(level.scene, share, allowed_error(share));
            }
        });
        job.print(fmt::format("{} has {:.0f}% of the triangles", to_utf8(level.file.filename()), 100 * level.left));
        if (constexpr float near_enough = 0.05F; level.left > share + near_enough) {
            job.warn({WarningKind::approximated,
                      fmt::format("--lod {:g} stopped at {:.0f}% of the triangles, held by seams or by the shape",
                                  share, 100 * level.left)});
        }
        levels.push_back(std::move(level));
    }
    return levels;
}

bool is_gltf_file(const std::filesystem::path& file) {
    return extension_of(file) == ".glb" || extension_of(file) == ".gltf";
}

void save_model(Job& job, const Plan& plan, const Scene& scene, const std::filesystem::path& file, bool compress) {
    if (extension_of(file) != ".vrm") {
        job.save(scene, file, {.compress = compress});
    } else if (job.in_memory()) {
        std::vector<std::uint8_t> bytes;
        job.pass_on(save_avatar(scene, bytes, file, plan.terms, plan.vrm_version));
        job.write(file, bytes);
    } else {
        job.pass_on(save_avatar(scene, file, plan.terms, plan.vrm_version));
    }
}

/// An engine takes a clip without the surface, unless it keys that too.
void save_each_clip(Job& job, const Plan& plan, Scene& scene, std::span<const std::filesystem::path> files,
                    bool compress) {
    const bool takes_skeletons = is_gltf_file(job.recipe.output) || extension_of(job.recipe.output) == ".fbx";
    const auto goes_bare = [&](const Clip& clip) {
        return plan.engine && takes_skeletons && !scene.skins.empty() && !clip.tracks.empty() && !needs_surface(clip);
    };
    std::vector<Clip> clips = std::exchange(scene.clips, {});
    Scene skeleton;
    if (std::ranges::any_of(clips, goes_bare)) {
        skeleton = scene;
        std::ranges::copy_if(clips, std::back_inserter(skeleton.clips), goes_bare);
        job.warn(remove_surface(skeleton, SlidingKeys::keep_if_they_show));
    }
    std::vector<Clip> bare_clips = std::exchange(skeleton.clips, {});
    auto next_bare = bare_clips.begin();
    for (std::size_t i = 0; i < clips.size(); ++i) {
        const bool is_bare = goes_bare(clips[i]);
        Scene& holder = is_bare ? skeleton : scene;
        holder.clips.push_back(std::move(is_bare ? *next_bare++ : clips[i]));
        save_model(job, plan, holder, files[i], compress);
        holder.clips.clear();
    }
}

} // namespace

void write_garments(Job& job, const Plan& plan, const Scene& finished, std::span<const GarmentFile> garments) {
    for (const GarmentFile& garment : garments) {
        const std::filesystem::path file = with_suffix(job.recipe.output, "_" + garment.name);
        const Scene alone = garment_alone(finished, garment.nodes);
        if (alone.meshes.empty() || extension_of(file) == ".vrm") {
            fail(ErrorKind::bad_argument, "--split-garments goes with neither --merge nor a .vrm output");
        }
        job.will_write(file, "a file of --split-garments");
        save_model(job, plan, alone, file, plan.compress.value_or(is_gltf_file(file) && plan.engine == Engine::web));
    }
}

void check_finishing(const Recipe& recipe, const Plan& plan) {
    const auto refuse = [](bool is_wrong, std::string_view complaint) {
        if (is_wrong) {
            fail(ErrorKind::bad_argument, "{}", complaint);
        }
    };
    const bool is_vrm = extension_of(recipe.output) == ".vrm";
    refuse(plan.compress == true && !is_gltf_file(recipe.output), "--compress is for .glb and .gltf outputs");
    refuse(plan.compress == true && plan.engine == Engine::godot,
           "Godot cannot read EXT_meshopt_compression, so --for godot takes no --compress");
    refuse(!plan.terms.empty() && !is_vrm, "--vrm-meta is for a .vrm output");
    refuse(plan.vrm_version && !is_vrm, "--vrm-version is for a .vrm output");
    refuse((is_vrm || extension_of(recipe.output) == ".vrma") && (plan.engine || plan.finish.rest == RestPose::a),
           "a .vrm or a .vrma is in a T-pose and has rules of its own, so it takes neither --for nor --rest a");
    const std::string extension = extension_of(recipe.output);
    refuse(plan.finish.clips_only && (is_vrm || extension == ".obj" || extension == ".ply" || extension == ".stl"),
           "--clips-only writes no mesh, so give an output such as .glb or .fbx");
    refuse(plan.finish.clips_only && !plan.lods.empty(), "--clips-only writes no mesh, so it takes no --lod");
    for (const std::vector<float>* numbers : {&plan.lod_joints, &plan.lod_textures}) {
        refuse(!numbers->empty() && numbers->size() != plan.lods.size(),
               "--lod-joints and --lod-texture take one number for each share of --lod");
    }
    refuse(writes_one_pose(recipe, plan) && recipe.motions.empty() && plan.clips.size() > 1,
           "one pose is written, so give one --clip");
}

void writing_step(Job& job, const Plan& plan, Scene scene) {
    const std::filesystem::path& output = job.recipe.output;
    const bool compress = plan.compress.value_or(is_gltf_file(output) && plan.engine == Engine::web);
    if (plan.finish.clips_only) {
        Job::naming(job.recipe.input, [&] { job.warn(remove_surface(scene)); });
    }
    if (compress) {
        optimize_vertex_order(scene);
    }
    const std::vector<std::filesystem::path> of_clips =
        plan.split_clips ? clip_files(output, scene) : std::vector<std::filesystem::path>();
    if (plan.split_clips && scene.clips.empty()) {
        job.warn({WarningKind::unused, "it has no clips, so --split-clips writes no more files"});
    }
    for (const std::filesystem::path& file : of_clips) {
        job.will_write(file, "a file of --split-clips");
    }
    for (Level& level : levels_of_detail(job, plan, scene)) {
        if (plan.split_clips) {
            level.scene.clips.clear();
        }
        save_model(job, plan, level.scene, level.file, compress);
    }
    if (plan.split_clips) {
        save_each_clip(job, plan, scene, of_clips, compress);
    }
    save_model(job, plan, scene, output, compress);
}

} // namespace sinew::recipe
