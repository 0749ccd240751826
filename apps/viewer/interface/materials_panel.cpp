// Materials and their textures.
#include "interface.h"

#include <fmt/format.h>

namespace sinew::viewer {
namespace {

/// Averages square blocks of pixels, until the picture is no larger than a thumbnail needs.
Picture shrunk(const Picture& picture) {
    constexpr int longest_side = 256;
    const int block = (std::max(picture.width, picture.height) + longest_side - 1) / longest_side;
    Picture result{(picture.width + block - 1) / block, (picture.height + block - 1) / block};
    std::vector<std::array<std::uint32_t, 5>> sums(static_cast<std::size_t>(result.width) * result.height);
    const std::uint8_t* pixel = picture.rgba.data();
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x, pixel += 4) {
            std::array<std::uint32_t, 5>& sum = sums[y / block * result.width + x / block];
            sum = {sum[0] + pixel[0], sum[1] + pixel[1], sum[2] + pixel[2], sum[3] + pixel[3], sum[4] + 1};
        }
    }
    for (const std::array<std::uint32_t, 5>& sum : sums) {
        for (std::size_t channel = 0; channel < 4; ++channel) {
            result.rgba.push_back(static_cast<std::uint8_t>(sum[channel] / sum[4]));
        }
    }
    return result;
}

const Thumbnail& thumbnail_of(Session& session, Interface& ui, Index image) {
    const auto [entry, added] = ui.thumbnails.try_emplace(image);
    if (added) {
        attempt(session, [&, &thumbnail = entry->second] {
            const Picture picture = decode(session.document.scene().images[image]);
            thumbnail = {ui.make_texture(shrunk(picture)), {picture.width, picture.height}};
        });
    }
    return entry->second;
}

void draw_texture(Session& session, Interface& ui, const char* role, Index image) {
    const Thumbnail& thumbnail = thumbnail_of(session, ui, image);
    if (thumbnail.texture) {
        const glm::vec2 shape =
            glm::vec2(thumbnail.pixels) / static_cast<float>(std::max(thumbnail.pixels.x, thumbnail.pixels.y));
        show_texture(thumbnail.texture.get(), em(4.2F) * shape);
        if (ImGui::IsItemHovered()) {
            ImGui::BeginTooltip();
            show_texture(thumbnail.texture.get(), em(16) * shape);
            ImGui::EndTooltip();
        }
        ImGui::SameLine();
    }
    ImGui::BeginGroup();
    paragraph(role);
    remark(name_or(session.document.scene().images[image].name, "Image", image));
    remark(thumbnail.texture ? fmt::format("{} × {}", thumbnail.pixels.x, thumbnail.pixels.y) : "Cannot be read");
    ImGui::EndGroup();
}

void draw_material(Session& session, Interface& ui, const Material& material) {
    constexpr std::array alpha_modes{"Opaque", "Cut out", "Blended"};
    constexpr std::array<const char*, material_textures.size()> roles{"Base colour", "Metallic and roughness", "Normal",
                                                                      "Occlusion", "Emissive"};
    const glm::vec4& base = material.base_colour;
    const glm::vec3& glow = material.emissive;
    fact("Base colour", fmt::format("{:.2f}, {:.2f}, {:.2f}, {:.2f}", base.x, base.y, base.z, base.w));
    fact("Metallic", fmt::format("{:.2f}", material.metallic));
    fact("Roughness", fmt::format("{:.2f}", material.roughness));
    if (glow != glm::vec3(0.0F)) {
        fact("Emissive", fmt::format("{:.2f}, {:.2f}, {:.2f}", glow.x, glow.y, glow.z));
    }
    fact("Surface", fmt::format("{}{}{}", alpha_modes[static_cast<std::size_t>(material.alpha_mode)],
                                material.double_sided ? ", double-sided" : "", material.unlit ? ", unlit" : ""));
    for (std::size_t i = 0; i < roles.size(); ++i) {
        if (const Index image = (material.*material_textures[i]).image; image != none) {
            draw_texture(session, ui, roles[i], image);
        }
    }
}

} // namespace

void draw_materials_panel(Session& session, Interface& ui) {
    const std::vector<Material>& materials = session.document.scene().materials;
    if (materials.empty()) {
        remark("This model has no materials.");
    }
    for (std::size_t i = 0; i < materials.size(); ++i) {
        const Material& material = materials[i];
        const glm::vec2 right = to_glm(ImGui::GetCursorScreenPos()) + glm::vec2(ImGui::GetContentRegionAvail().x, 0);
        const ImGuiTreeNodeFlags flags =
            ImGuiTreeNodeFlags_SpanAvailWidth | (i == 0 ? ImGuiTreeNodeFlags_DefaultOpen : 0);
        const bool open =
            ImGui::TreeNodeEx(std::to_string(i).c_str(), flags, "%s", name_or(material.name, "Material", i).c_str());
        const glm::vec3 srgb = glm::pow(glm::clamp(glm::vec3(material.base_colour), 0.0F, 1.0F), glm::vec3(1 / 2.2F));
        ImGui::GetWindowDrawList()->AddRectFilled({right.x - em(2), right.y}, {right.x, right.y + em()},
                                                  ImColor(srgb.x, srgb.y, srgb.z), em(0.2F));
        if (open) {
            draw_material(session, ui, material);
            ImGui::TreePop();
        }
        ImGui::Separator();
    }
}

} // namespace sinew::viewer
