// The bar of playback controls.
#include "interface.h"

#include <fmt/format.h>

namespace sinew::viewer {
namespace {

enum class Glyph { play, pause, back, forward };

bool transport_button(const char* id, Glyph glyph, const char* help) {
    const float side = ImGui::GetFrameHeight();
    const bool main = glyph == Glyph::play || glyph == Glyph::pause;
    const bool clicked = button(id, main, true, (main ? 1.5F : 1.1F) * side);
    tooltip(help);
    const glm::vec2 centre = (to_glm(ImGui::GetItemRectMin()) + to_glm(ImGui::GetItemRectMax())) / 2.0F;
    const float flip = glyph == Glyph::back ? -1.0F : 1.0F;
    const auto at = [&](float x, float y) { return to_imgui(glm::round(centre + em() * flip * glm::vec2(x, y))); };
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
    if (glyph == Glyph::pause) {
        canvas.AddRectFilled(at(-0.31F, -0.37F), at(-0.07F, 0.37F), ink);
        canvas.AddRectFilled(at(0.07F, -0.37F), at(0.31F, 0.37F), ink);
    } else if (glyph == Glyph::play) {
        canvas.AddTriangleFilled(at(-0.28F, -0.42F), at(0.42F, 0), at(-0.28F, 0.42F), ink);
    } else {
        canvas.AddTriangleFilled(at(-0.3F, -0.3F), at(0.18F, 0), at(-0.3F, 0.3F), ink);
        canvas.AddRectFilled(at(0.18F, -0.3F), at(0.31F, 0.3F), ink);
    }
    ImGui::SameLine(0, em(0.25F));
    return clicked;
}

void draw_clip_choice(Stage& stage) {
    const auto name_of = [&clips = stage.scene()->clips](Index clip) {
        return clip == none ? "Default pose" : name_or(clips[clip].name, "Clip", clip);
    };
    ImGui::SetNextItemWidth(std::min(em(13), ImGui::GetWindowWidth() / 5));
    if (ImGui::BeginCombo("##clip", name_of(stage.playback.clip()).c_str(), ImGuiComboFlags_HeightLarge)) {
        for (Index clip = none; clip < static_cast<Index>(stage.scene()->clips.size()); ++clip) {
            if (list_row(clip, name_of(clip), clip == stage.playback.clip())) {
                stage.play(clip);
            }
        }
        ImGui::EndCombo();
    }
    ImGui::SameLine();
}

void draw_scrubber(Playback& playback, float width) {
    const glm::vec2 corner = to_glm(ImGui::GetCursorScreenPos());
    const float knob = em(0.45F);
    const float left = corner.x + knob;
    const float span = width - 2 * knob;
    const float middle = corner.y + ImGui::GetFrameHeight() / 2;
    ImGui::InvisibleButton("scrubber", {width, ImGui::GetFrameHeight()});
    name_control("Time");
    if (ImGui::IsItemActive()) {
        playback.playing = false;
        playback.seek(playback.length() * (ImGui::GetIO().MousePos.x - left) / span);
        playback.step(0);
    }
    const float head = left + (playback.length() > 0 ? span * playback.time() / playback.length() : 0);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float half = em(0.16F);
    canvas.AddRectFilled({left, middle - half}, {left + span, middle + half}, ImGui::GetColorU32(ImGuiCol_Border),
                         half);
    canvas.AddRectFilled({left, middle - half}, {head, middle + half}, ImGui::GetColorU32(colour::accent), half);
    canvas.AddCircleFilled({head, middle}, knob, ImGui::GetColorU32(ImGuiCol_Text));
    ImGui::SameLine();
}

void draw_speed(Playback& playback) {
    ImGui::SetNextItemWidth(em(5.2F));
    if (ImGui::BeginCombo("##speed", fmt::format("{}×", playback.speed).c_str())) {
        for (const float speed : {0.1F, 0.25F, 0.5F, 1.0F, 1.5F, 2.0F, 4.0F}) {
            if (ImGui::Selectable(fmt::format("{}×", speed).c_str(), speed == playback.speed)) {
                playback.speed = speed;
            }
        }
        ImGui::EndCombo();
    }
    tooltip("Speed");
    ImGui::SameLine();
}

} // namespace

void draw_timeline(Session& session, const Area& area) {
    Stage& stage = session.stage;
    Playback& playback = stage.playback;
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(29, 32, 38, 255));
    begin_panel("timeline", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleColor();
    draw_clip_choice(stage);
    if (transport_button("##back", Glyph::back, "Previous frame (Left)")) {
        playback.step(-1);
    }
    if (transport_button("##play", playback.playing ? Glyph::pause : Glyph::play, "Play or pause (Space)")) {
        playback.clip() == none ? stage.play(0) : playback.toggle();
    }
    if (transport_button("##forward", Glyph::forward, "Next frame (Right)")) {
        playback.step(1);
    }
    ImGui::SameLine();

    const bool roomy = area.size.x > em(56);
    const float readout = em(roomy ? 15.0F : 8.0F);
    draw_scrubber(playback, std::max(ImGui::GetContentRegionAvail().x - readout - em(10), em(2)));
    const float after_readout = ImGui::GetCursorPosX() + readout;
    ImGui::Text("frame %.0f / %.0f", playback.frame_at(playback.time()), playback.frame_at(playback.length()));
    const std::string seconds = fmt::format("{:.2f} s, {:.4g} fps", playback.time(), playback.frame_rate());
    tooltip(seconds);
    if (roomy) {
        ImGui::SameLine(after_readout - em(7));
        ImGui::TextDisabled("%s", seconds.c_str());
    }
    ImGui::SameLine(after_readout);
    draw_speed(playback);
    session.settings.loop = session.settings.loop != button("Loop", session.settings.loop, true, -1);
    ImGui::End();
}

} // namespace sinew::viewer
