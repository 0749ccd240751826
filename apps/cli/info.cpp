#include "commands.h"
#include "console.h"
#include "loader.h"
#include "summary.h"

#include <sinew/files.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

struct InfoCall {
    OptionValues options;
    std::filesystem::path file;
    bool json = false;
};

std::string shown_name(const std::string& name) {
    return name.empty() ? "(no name)" : name;
}

void print_counts(const Scene& scene, const Summary& summary) {
    const auto row = [](const char* label, std::size_t count) {
        if (count > 0) {
            print(fmt::format("  {:<14} {}", label, count));
        }
    };
    row("nodes", scene.nodes.size());
    row("meshes", scene.meshes.size());
    row("vertices", summary.vertices);
    row("triangles", summary.triangles);
    row("lines", summary.lines);
    row("points", summary.points);
    row("morph targets", summary.morph_targets);
    row("images", scene.images.size());
    row("skins", scene.skins.size());
    row("influences", summary.influences);
    if (const Bounds& box = summary.bounds; !box.empty()) {
        const auto triple = [](const glm::vec3& v) { return fmt::format("{:.4g} {:.4g} {:.4g}", v.x, v.y, v.z); };
        print(fmt::format("  {:<14} {}", "size", triple(box.size())));
        print(fmt::format("  {:<14} {} to {}", "bounds", triple(box.min), triple(box.max)));
    }
    if (!scene.copyright.empty()) {
        print(fmt::format("  {:<14} {}", "copyright", scene.copyright));
    }
}

std::string material_line(const Scene& scene, const Material& material) {
    const glm::vec4& colour = material.base_colour;
    std::string line = fmt::format("{}: colour {:.2g} {:.2g} {:.2g} {:.2g}, metallic {:.2g}, roughness {:.2g}",
                                   shown_name(material.name), colour.x, colour.y, colour.z, colour.w, material.metallic,
                                   material.roughness);
    line += std::array{"", ", cut out", ", blended"}[static_cast<std::size_t>(material.alpha_mode)];
    line += material.double_sided ? ", double-sided" : "";
    for (std::size_t role = 0; role < texture_roles.size(); ++role) {
        if (const Index image = (material.*material_textures[role]).image; image != none) {
            line += fmt::format(", {} map {}", texture_roles[role], shown_name(scene.images[image].name));
        }
    }
    return line;
}

std::string chain_line(const Scene& scene, const JointChain& chain) {
    const std::string side = chain.side == BodySide::middle ? "" : fmt::format("{} ", to_string(chain.side));
    std::string line = fmt::format("{:<14} {}", side + std::string(to_string(chain.kind)),
                                   shown_name(scene.nodes[chain.joints.front()].name));
    if (chain.joints.size() > 1) {
        line +=
            fmt::format(" to {}, {} joints", shown_name(scene.nodes[chain.joints.back()].name), chain.joints.size());
    }
    return line;
}

void print_heading(const char* title, std::size_t count) {
    if (count > 0) {
        print(fmt::format("{} ({})", title, count));
    }
}

void print_info(const std::string& file, const Scene& scene) {
    constexpr int deepest_indent = 40;
    const Summary summary = summarise(scene);
    print(file);
    print_counts(scene, summary);
    const std::vector<LicenceTerm> terms = licence_terms(scene);
    print_heading("Licence", terms.size());
    for (const auto& [name, value] : terms) {
        print(fmt::format("  {}: {}", name, value));
    }
    print_heading("Materials", scene.materials.size());
    for (const Material& material : scene.materials) {
        print("  " + material_line(scene, material));
    }
    print_heading("Joints", summary.joints.size());
    for (const JointRow& row : summary.joints) {
        print(std::string(2 + 2 * std::min(row.depth, deepest_indent), ' ') + shown_name(scene.nodes[row.node].name));
    }
    print_heading("Chains", summary.chains.size());
    for (const JointChain& chain : summary.chains) {
        print("  " + chain_line(scene, chain));
    }
    print_heading("Expressions", summary.expressions.size());
    for (const auto& [meaning, name, vocabulary] : summary.expressions) {
        print(fmt::format("  {:<20} {} ({})", meaning.empty() ? "its own" : meaning, name, vocabulary));
    }
    print_heading("Clips", scene.clips.size());
    for (std::size_t i = 0; i < scene.clips.size(); ++i) {
        const Clip& clip = scene.clips[i];
        print(fmt::format("  {:>2}  {}: {:.2f} s, {} tracks", i, shown_name(clip.name), duration(clip),
                          clip.tracks.size()));
    }
}

} // namespace

void add_info(Arguments& program) {
    const auto call = std::make_shared<InfoCall>();
    Arguments arguments = program.subcommand(
        "info", "Shows a file's counts, bounds, licence, materials, joints, chains, expressions and clips");
    arguments.add({"FILE", "", "The model or motion", true}, call->file);
    arguments.flag("--json", "Prints one line of JSON, with the warnings in it too", call->json);
    arguments.add_options(call->options, in_any_task, "Reading");
    arguments.on_run([call] {
        const Loader loader(call->options);
        LoadOptions options = load_options(call->options);
        options.extra_formats = loader.formats;
        const Scene scene = load(call->file, options);
        for (const Warning& warning : scene.warnings) {
            warn(to_string(warning));
        }
        if (call->json) {
            print(summary_json(to_utf8(call->file), scene));
        } else {
            print_info(to_utf8(call->file), scene);
        }
    });
}

} // namespace sinew::cli
