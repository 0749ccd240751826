// Counts, clips, morph targets and warnings.
#include "commands.h"

#include "state/file_actions.h"

#include <fmt/format.h>

#include <utility>

namespace sinew::viewer {
namespace {

void draw_counts(const Stage& stage) {
    const Scene& scene = *stage.scene();
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const Node& node : scene.nodes) {
        if (node.mesh == none) {
            continue;
        }
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            vertices += primitive.positions.size();
            triangles += primitive.topology == Topology::triangles ? primitive.indices.size() / 3 : 0;
        }
    }
    const glm::vec3 size = stage.default_bounds().size();
    fact("Triangles", with_commas(triangles));
    fact("Vertices", with_commas(vertices));
    fact("Meshes", with_commas(scene.meshes.size()));
    fact("Materials", with_commas(scene.materials.size()));
    fact("Joints", with_commas(stage.tree().joints.size()));
    fact("Size", fmt::format("{:.3g} × {:.3g} × {:.3g} m", size.x, size.y, size.z));
    if (!scene.copyright.empty()) {
        fact("Copyright", scene.copyright);
    }
}

void draw_clip_list(Stage& stage) {
    const std::vector<Clip>& clips = stage.scene()->clips;
    const float rows = std::min(static_cast<float>(clips.size() + 1), 8.5F);
    heading("Clips");
    begin_list("clips", rows * ImGui::GetTextLineHeightWithSpacing() + em(0.3F));
    // The list scrolls to a clip that was chosen elsewhere.
    int& listed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("current"), none);
    const bool changed = std::exchange(listed, stage.playback.clip()) != stage.playback.clip();
    for (Index clip = none; clip < static_cast<Index>(clips.size()); ++clip) {
        if (list_row(clip, clip == none ? "Default pose" : name_or(clips[clip].name, "Clip", clip),
                     clip == stage.playback.clip())) {
            stage.play(clip);
        }
        if (changed && clip == stage.playback.clip() && !ImGui::IsItemVisible()) {
            ImGui::SetScrollHereY();
        }
    }
    end_list();
}

void draw_morph_sliders(Stage& stage) {
    const Scene& scene = *stage.scene();
    bool any = false;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const std::vector<float>& weights = stage.pose().morph_weights[node];
        if (weights.empty()) {
            continue;
        }
        if (!any) {
            heading("Morph targets");
            any = true;
        }
        const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
        paragraph(name_or(scene.nodes[node].name, "Node", node));
        for (std::size_t target = 0; target < weights.size(); ++target) {
            float weight = weights[target];
            label(name_or(mesh.morph_names[target], "Target", target));
            if (ImGui::SliderFloat(fmt::format("##{}.{}", node, target).c_str(), &weight, 0, 1, "%.2f")) {
                stage.posing.morphs[{static_cast<Index>(node), target}] = weight;
            }
        }
    }
    if (!stage.posing.morphs.empty() && button("Reset morph targets")) {
        stage.posing.morphs.clear();
    }
}

} // namespace

void draw_model_panel(Session& session, Interface& ui) {
    Stage& stage = session.stage;
    const Scene& scene = session.document.scene();
    heading(file_name(session.document.path()).c_str());
    draw_counts(stage);
    if (!scene.warnings.empty()) {
        heading("Import warnings");
        for (const Warning& warning : scene.warnings) {
            paragraph(warning.text, colour::warning);
        }
    }
    if (!scene.clips.empty()) {
        draw_clip_list(stage);
    }
    draw_morph_sliders(stage);
    heading("Drawing");
    if (!scene.skins.empty()) {
        int mode = static_cast<int>(stage.look.skinning);
        label("Skinning");
        ImGui::Combo("##skinning", &mode, skinning_names.data(), skinning_names.size());
        stage.look.skinning = static_cast<SkinningMode>(mode);
    }
    fact("Device", ui.device);
}

} // namespace sinew::viewer
