// sinew render: a picture or a loop, with no window.
#include "batch.h"
#include "commands.h"
#include "letter_case.h"

#include <sinew/files.h>
#include <sinew/render.h>
#include <sinew/warnings.h>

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
    std::optional<std::string> joint;
    std::vector<std::string> shown;
};

void parse_size(const std::string& text, RenderOptions& options) {
    constexpr int largest_side = 8192;
    const std::size_t cross = text.find_first_of("xX");
    options.width = parse_number(text.substr(0, cross), 1, largest_side);
    options.height = cross == std::string::npos ? options.width : parse_number(text.substr(cross + 1), 1, largest_side);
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
    options.progress = job.progress();
    options.time = call.time.value_or(0.0F);
    if (call.clip) {
        options.clip = find_clip(scene, *call.clip);
    } else if (call.time && !scene.clips.empty()) {
        options.clip = 0;
    } else if (call.time) {
        job.warn(warning(WarningKind::unused, "--time has no effect, as there is no clip"));
    }
    Overlays& overlays = options.look.overlays;
    if (call.joint) {
        overlays.joint = find_joint(scene, *call.joint);
        overlays.weights = overlays.weights || !overlays.skeleton;
    }
    if ((overlays.skeleton || overlays.weights) && joint_nodes(scene).empty()) {
        job.warn(warning(WarningKind::unused, "there is no skeleton, and so no bones or weights to show"));
    }
    return options;
}

void render_one(const RenderCall& call, Job& job) {
    const std::string extension = extension_of(job.output);
    if (extension != ".png" && extension != ".gif") {
        throw UsageError(fmt::format("{}: render writes .png or .gif", to_utf8(job.output)));
    }
    if (call.options.turntable && extension != ".gif") {
        throw UsageError("--turntable needs a .gif to write");
    }
    const Scene scene = job.load();
    Job::naming(job.input, [&] {
        const RenderOptions options = options_for(call, scene, job);
        if (call.time && options.clip != none && extension == ".gif" && !options.turntable) {
            job.warn(warning(WarningKind::unused,
                             "--time has no effect on a GIF of a whole clip; add --turntable to circle that moment"));
        }
        job.warn(render_to_file(scene, job.output, options));
    });
}

} // namespace

void add_render(Arguments& program) {
    const auto call = std::make_shared<RenderCall>();
    RenderOptions& options = call->options;
    Arguments command =
        program.subcommand("render", "Draws a .png, or a .gif of a clip or a turntable, with no window");
    call->batch.declare(command, {"FILE", "", "The model or motion to draw", true}, "png");
    command.add({"--size", "WxH", "In pixels (default: 1024x1024, or 480x480 for a GIF)"},
                [&options](const std::string& text) { parse_size(text, options); });
    command.choice<View>("--view", "An orthographic view with no floor, in place of the three-quarter view",
                         options.view,
                         {{"front", View::front},
                          {"back", View::back},
                          {"left", View::left},
                          {"right", View::right},
                          {"top", View::top}});
    command.add({"--background", "COLOUR", "#RRGGBB, a name such as white, or transparent"},
                [&options](const std::string& text) { options.look.background = parse_colour(text); });
    command.add({"--clip", "CLIP", "A clip's name, or its index from 0 (default for a GIF: the first)"}, call->clip);
    command.add({"--time", "SECONDS", "The moment of the clip to show"}, call->time, -1e9F, 1e9F);
    command.flag("--turntable", "Makes a GIF circle the model, as it does where there is no clip", options.turntable);
    command.add({"--fps", "N", "A GIF's frames a second (default: 25)"}, options.frames_per_second, 0.1F, 50.0F);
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
    command.footer("Example: sinew render hero.glb --clip Walk -o walk.gif");
    command.on_run([call] {
        call->options.look.overlays = parse_overlays(call->shown);
        call->batch.run([&call](Job& job) { render_one(*call, job); });
    });
}

} // namespace sinew::cli
