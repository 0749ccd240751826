// The motions that can be tried, and the model's clips.
#include "commands.h"
#include "steps.h"

#include "state/file_actions.h"
#include "state/motion_actions.h"

#include <sinew/files.h>
#include <sinew/motions.h>

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

void draw_motion_rows(Session& session, Interface& ui) {
    const ImGuiTextFilter filter(ui.motion_filter.c_str());
    const Take tried = session.trial ? session.trial->takes.back() : Take();
    int id = 0;
    const auto row = [&](const std::string& name, const std::string& about, bool selected) {
        ui.fonts.need(name + about);
        if (!filter.PassFilter((name + " " + about).c_str())) {
            return false;
        }
        const bool clicked = list_row(++id, name, selected);
        tooltip(about);
        return clicked;
    };
    for (const Take& take : session.shelf) {
        if (row(take.name, file_name(to_path(take.word)), tried.word == take.word && tried.clip == take.clip)) {
            try_take(session, take);
        }
    }
    if (!ui.user_motions) {
        ui.user_motions = motion_files();
    }
    for (const std::filesystem::path& file : *ui.user_motions) {
        if (row(file_name(file), to_utf8(file.parent_path()), false)) {
            try_motion_file(session, file);
        }
    }
    if (id > 0) {
        ImGui::Separator();
    }
    for (const NamedMotion& motion : named_motions()) {
        if (row(motion.name, fmt::format("{} ({})", motion.about, motion.suits), tried.word == motion.name)) {
            try_take(session, named_take(motion.name));
        }
    }
}

void draw_library(Session& session, Interface& ui) {
    heading("Click a motion to try it");
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##search", "Search", &ui.motion_filter);
    name_control("Search");
    ui.fonts.need(ui.motion_filter);
    begin_list("motions", std::max(ImGui::GetContentRegionAvail().y - em(26), em(6)));
    draw_motion_rows(session, ui);
    end_list();
    const float width = row_share(session.shelf.size() > 1 ? 3 : 2);
    if (button("Add it", session.trial.has_value(), session.trial && can_edit(session), width)) {
        keep_trial(session);
    }
    ImGui::SameLine();
    if (session.shelf.size() > 1) {
        if (button(fmt::format("Add all {}", session.shelf.size()).c_str(), false, true, width)) {
            add_takes(session, std::exchange(session.shelf, {}));
        }
        ImGui::SameLine();
    }
    if (button("From a file…", false, can_edit(session), -1)) {
        ask_to_read(session, ui, "Try a motion", try_motion_file);
    }
}

/// Returns whether the user has let go of a change.
bool draw_timing(Take& take) {
    RetargetOptions& options = take.options;
    const auto slider = [](const char* name, float& value, float least, float most, const char* format, int flags = 0) {
        label(name);
        const bool changed = ImGui::SliderFloat((std::string("##") + name).c_str(), &value, least, most, format,
                                                ImGuiSliderFlags_AlwaysClamp | flags);
        name_control(name);
        return changed;
    };
    constexpr float shortest = 0.1F; // Seconds.
    float end = options.trim_end.value_or(take.length);
    slider("Start", options.trim_start, 0, take.length, "%.2f s");
    bool done = ImGui::IsItemDeactivatedAfterEdit();
    options.trim_start = std::min(options.trim_start, std::max(end - shortest, 0.0F));
    if (slider("End", end, 0, take.length, "%.2f s")) {
        options.trim_end =
            end < take.length - 0.005F ? std::optional(std::max(end, options.trim_start + shortest)) : std::nullopt;
    }
    done |= ImGui::IsItemDeactivatedAfterEdit();
    slider("Speed", options.speed, 0.25F, 4, "%.2f×", ImGuiSliderFlags_Logarithmic);
    done |= ImGui::IsItemDeactivatedAfterEdit();
    if (float degrees = glm::degrees(options.arm_space); slider("Arm space", degrees, -44, 44, "%.0f°")) {
        options.arm_space = glm::radians(degrees);
    }
    return done || ImGui::IsItemDeactivatedAfterEdit();
}

void draw_clip_settings(Session& session, Interface& ui, Index clip) {
    ClipForm& form = ui.clip_form;
    if (form.clip != clip || (!ImGui::IsAnyItemActive() && !form.was_active && !session.worker.busy())) {
        form = {clip, take_of(session, clip)};
    }
    form.was_active = ImGui::IsAnyItemActive();
    label("Name");
    ImGui::InputText("##name", &form.take.name, ImGuiInputTextFlags_AutoSelectAll);
    name_control("Name");
    ui.fonts.need(form.take.name);
    if (ImGui::IsItemDeactivatedAfterEdit() && form.take.name != session.document.scene().clips[clip].name) {
        name_clip(session, clip, form.take.name);
    }
    bool changed = draw_timing(form.take);
    changed |= check_box("Loop it", form.take.options.loop);
    tooltip("Makes it end in its first pose");
    ImGui::SameLine();
    changed |= check_box("Mirror", form.take.options.mirror);
    ImGui::SameLine();
    changed |= check_box("In place", form.take.options.in_place);
    if (changed) {
        adjust_clip(session, clip, form.take.options);
    }
    if (button("Delete the clip", false, can_edit(session), -1)) {
        delete_clip(session, clip);
    }
}

} // namespace

void draw_motions_panel(Session& session, Interface& ui) {
    draw_library(session, ui);
    heading("The model's clips");
    const std::vector<Clip>& clips = session.document.scene().clips;
    if (clips.empty()) {
        remark(session.document.scene().skins.empty() ? "None. A bare mesh is rigged for its first." : "None yet.");
        return;
    }
    begin_list("clips",
               std::min(static_cast<float>(clips.size()), 4.5F) * ImGui::GetTextLineHeightWithSpacing() + em(0.3F));
    for (Index clip = 0; clip < std::ssize(clips); ++clip) {
        if (list_row(clip, name_or(clips[clip].name, "Clip", clip), clip == session.stage.playback.clip())) {
            end_trial(session);
            session.stage.play(clip);
        }
    }
    end_list();
    if (const Index clip = session.stage.playback.clip(); clip != none && clip < std::ssize(clips)) {
        draw_clip_settings(session, ui, clip);
    }
}

} // namespace sinew::viewer
