// sinew render: a picture, a film or a sprite sheet, with no window.
#include "batch.h"
#include "commands.h"
#include "letter_case.h"
#include "numbered_frames.h"

#include <sinew/constraints.h>
#include <sinew/files.h>
#include <sinew/render.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace sinew::cli {
namespace {

struct RenderCall {
    Batch batch;
    RenderOptions options;
    std::optional<std::string> clip;
    std::optional<float> time;
    std::optional<float> fps;
    std::optional<std::string> joint;
    std::vector<std::string> shown;
};

void parse_size(const std::string& text, RenderOptions& options) {
    constexpr int largest_side = 8192;
    const std::size_t cross = text.find_first_of("xX");
    options.width = parse_number(text.substr(0, cross), 1, largest_side);
    options.height = cross == std::string::npos ? options.width : parse_number(text.substr(cross + 1), 1, largest_side);
}

/// The two sides of `separators`.
std::pair<std::string, std::string> halves(const std::string& text, const char* separators, const char* example) {
    const std::size_t middle = text.find_first_of(separators);
    if (middle == std::string::npos) {
        throw UsageError(fmt::format("\"{}\" is not two numbers, as in {}", text, example));
    }
    return {text.substr(0, middle), text.substr(middle + 1)};
}

glm::vec2 parse_angles(const std::string& text) {
    const auto [yaw, pitch] = halves(text, ",", "30,15");
    return glm::radians(glm::vec2(parse_number(yaw, -360.0F, 360.0F), parse_number(pitch, -90.0F, 90.0F)));
}

glm::ivec2 parse_grid(const std::string& text) {
    constexpr int most = 1024;
    const auto [columns, rows] = halves(text, "xX", "8x2");
    return {parse_number(columns, 1, most), parse_number(rows, 1, most)};
}

glm::vec4 parse_colour(const std::string& text) {
    // CSS's values.
    constexpr std::array<std::pair<std::string_view, std::string_view>, 11> names{{{"transparent", "00000000"},
                                                                                   {"black", "000"},
                                                                                   {"white", "fff"},
                                                                                   {"grey", "808080"},
                                                                                   {"gray", "808080"},
                                                                                   {"red", "f00"},
                                                                                   {"green", "008000"},
                                                                                   {"blue", "00f"},
                                                                                   {"yellow", "ff0"},
                                                                                   {"cyan", "0ff"},
                                                                                   {"magenta", "f0f"}}};
    std::string digits = folded(text.substr(text.starts_with('#') ? 1 : 0));
    for (const auto& [name, value] : names) {
        digits = digits == name ? value : digits;
    }
    if (digits.size() == 3) {
        digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    }
    if (digits.size() == 6) {
        digits += "ff";
    }
    std::uint32_t rgba = 0;
    const char* end = digits.data() + digits.size();
    if (digits.size() != 8 || std::from_chars(digits.data(), end, rgba, 16).ptr != end) {
        throw UsageError(fmt::format("\"{}\" is no colour: give #RRGGBB, a name such as white, or transparent", text));
    }
    return glm::vec4(rgba >> 24U, (rgba >> 16U) & 255U, (rgba >> 8U) & 255U, rgba & 255U) / 255.0F;
}

Overlays parse_overlays(const std::vector<std::string>& lists) {
    constexpr std::array<std::pair<std::string_view, bool Overlays::*>, 4> known{{{"skeleton", &Overlays::skeleton},
                                                                                  {"weights", &Overlays::weights},
                                                                                  {"wireframe", &Overlays::wireframe},
                                                                                  {"normals", &Overlays::normals}}};
    Overlays overlays;
    for (const std::string& list : lists) {
        for (std::size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
            end = std::min(list.find(',', start), list.size());
            const std::string word = list.substr(start, end - start);
            const auto found =
                std::find_if(known.begin(), known.end(), [&](auto entry) { return entry.first == word; });
            if (found == known.end()) {
                throw UsageError(fmt::format("--show: \"{}\" is not skeleton, weights, wireframe or normals", word));
            }
            overlays.*found->second = true;
        }
    }
    return overlays;
}

/// The node of that name, or else the joint whose name matches but for letter case and a prefix like `mixamorig:`.
Index find_joint(const Scene& scene, const std::string& name) {
    if (const Index exact = find_node(scene, name); exact != none) {
        return exact;
    }
    constexpr std::size_t most_listed = 8;
    const std::vector<Index> joints = joint_nodes(scene);
    std::string listed;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const std::string& full = scene.nodes[joints[i]].name;
        if (folded(full.substr(full.rfind(':') + 1)) == folded(name)) {
            return joints[i];
        }
        listed += i < most_listed ? full + ", " : "";
    }
    const std::string hint =
        joints.empty() ? "the file has no skeleton" : "it has " + listed + "as \"sinew info\" lists";
    throw Error(ErrorKind::bad_argument, fmt::format("no joint is named \"{}\"; {}", name, hint));
}

RenderOptions options_for(const RenderCall& call, const Scene& scene, Job& job) {
    RenderOptions options = call.options;
    options.progress = job.options.progress;
    options.time = call.time.value_or(0.0F);
    options.frames_per_second = call.fps.value_or(options.frames_per_second);
    if (call.clip) {
        options.clip = find_clip(scene, *call.clip);
    } else if (call.time && !scene.clips.empty()) {
        options.clip = 0;
    } else if (call.time) {
        job.warn({WarningKind::unused, "--time has no effect, as there is no clip"});
    }
    Overlays& overlays = options.look.overlays;
    if (call.joint) {
        overlays.joint = find_joint(scene, *call.joint);
        overlays.weights = overlays.weights || !overlays.skeleton;
    }
    if ((overlays.skeleton || overlays.weights) && joint_nodes(scene).empty()) {
        job.warn({WarningKind::unused, "there is no skeleton, and so no bones or weights to show"});
    }
    return options;
}

/// Checks the flags against the output, and returns whether that shows several moments.
bool check_output(const RenderCall& call, const Recipe& recipe) {
    constexpr float fastest_gif = 50;
    const std::string extension = extension_of(recipe.output);
    const bool is_film =
        extension == ".gif" || extension == ".webp" || extension == ".mp4" || writes_numbered_frames(recipe);
    if (!is_film && extension != ".png") {
        throw UsageError(fmt::format("{}: render writes .png, .gif, .webp or .mp4", to_utf8(recipe.output)));
    }
    if (call.options.sheet && is_film) {
        throw UsageError("--sheet writes one .png");
    }
    if (call.options.turntable && !is_film && !call.options.sheet) {
        throw UsageError("--turntable needs a .gif, .webp or .mp4 to write, numbered frames, or --sheet");
    }
    if (extension == ".gif" && call.fps > fastest_gif) {
        throw UsageError("--fps: a GIF shows at most 50 frames a second; .webp and .mp4 show more");
    }
    return is_film || call.options.sheet;
}

void render_one(const RenderCall& call, Job& job) {
    const bool moves = check_output(call, job.recipe);
    Scene scene = job.load();
    Job::naming(job.recipe.input, [&] {
        const std::vector<Constraint> constraints = vrm_constraints(scene);
        for (Clip& clip : scene.clips) {
            bake_constraints(scene, constraints, clip);
        }
        const RenderOptions options = options_for(call, scene, job);
        if (call.time && options.clip != none && moves && !options.turntable) {
            job.warn({WarningKind::unused,
                      "--time has no effect on a film of a whole clip; add --turntable to circle that moment"});
        }
        if (call.fps && options.sheet) {
            job.warn({WarningKind::unused, "--fps has no effect on a sheet, whose frames span the clip"});
        }
        if (writes_numbered_frames(job.recipe)) {
            write_numbered_frames(job, scene, options);
        } else {
            job.warn(render_to_file(scene, job.recipe.output, options));
        }
    });
}

} // namespace

void add_render(Arguments& program) {
    const auto call = std::make_shared<RenderCall>();
    RenderOptions& options = call->options;
    Arguments command = program.subcommand("render", "Draws a picture, a film or a sprite sheet, with no window");
    call->batch.declare(command, {"FILE", "", "The model or motion to draw", true}, "png");
    command.add({"--size", "WxH", "A frame's pixels (default: 1024; 480 for a film; 256 on a sheet)"},
                [&options](const std::string& text) { parse_size(text, options); });
    command.choice<View>("--view", "An orthographic view with no floor, in place of the three-quarter view",
                         options.view,
                         {{"front", View::front},
                          {"back", View::back},
                          {"left", View::left},
                          {"right", View::right},
                          {"top", View::top}});
    command.add({"--camera", "YAW,PITCH", "Degrees: 0,0 looks from the front, and 90,0 from the model's left"},
                [&options](const std::string& text) { options.angles = parse_angles(text); });
    command.add({"--sheet", "COLUMNSxROWS", "Puts so many frames of the clip or the turntable into one .png"},
                [&options](const std::string& text) { options.sheet = parse_grid(text); });
    command.add({"--background", "COLOUR", "#RRGGBB, a name such as white, or transparent"},
                [&options](const std::string& text) { options.look.background = parse_colour(text); });
    command.add({"--clip", "CLIP", "A clip's name, or its index from 0 (default for a film: the first)"}, call->clip);
    command.add({"--time", "SECONDS", "The moment of the clip to show"}, call->time, -1e9F, 1e9F);
    command.flag("--turntable", "Makes a film circle the model, as it does where there is no clip", options.turntable);
    command.add({"--fps", "N", "A film's frames a second (default: 25)"}, call->fps, 0.1F, 240.0F);
    command.add({"--show", "WHAT", "skeleton, weights, wireframe or normals; repeat it, or use commas"}, call->shown);
    command.add({"--joint", "NAME", "The joint to highlight, or whose weights to show"}, call->joint);
    command.choice<SkinningMode>("--skinning", "How vertices follow the joints (default: indexed)",
                                 options.look.skinning,
                                 {{"indexed", SkinningMode::indexed},
                                  {"geometry", SkinningMode::geometry},
                                  {"dual-quaternion", SkinningMode::dual_quaternion},
                                  {"cpu", SkinningMode::cpu}});
    command.choice<Backend>("--backend", "The graphics interface (default: d3d11 on Windows, gl elsewhere)",
                            options.backend, {{"d3d11", Backend::d3d11}, {"gl", Backend::opengl}});
    command.add_options(call->batch.recipe.options, in_any_task, "Reading");
    command.footer("A film is a .gif, .webp or .mp4 (through ffmpeg), or numbered frames such as frame_%03d.png.\n"
                   "Example: sinew render hero.glb --clip Walk -o walk.gif");
    command.on_run([call] {
        call->options.look.overlays = parse_overlays(call->shown);
        call->batch.run([&call](Job& job) { render_one(*call, job); },
                        [&call](const Recipe& recipe) { check_output(*call, recipe); });
    });
}

} // namespace sinew::cli
