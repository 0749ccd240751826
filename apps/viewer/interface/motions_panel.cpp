// The motions that can be tried, and the model's clips.
#include "commands.h"
#include "option_row.h"
#include "steps.h"

#include "state/edit_job.h"
#include "state/file_actions.h"
#include "state/motion_actions.h"

#include <sinew/files.h>
#include <sinew/motions.h>

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace sinew::viewer {
namespace {

void draw_figure(const Flipbook& book, const Area& square) {
    // By `BodySide`.
    constexpr std::array inks{IM_COL32(214, 218, 224, 255), IM_COL32(96, 205, 208, 255), IM_COL32(240, 170, 90, 255)};
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float half = square.size.x / 2;
    const auto at = [&](const glm::vec2& p) { return to_imgui(square.origin + half * glm::vec2(1 + p.x, 1 - p.y)); };
    canvas.AddLine(at({-0.8F, book.floor}), at({0.8F, book.floor}), ImGui::GetColorU32(ImGuiCol_Border));
    for (const Stroke& stroke : book.at(ImGui::GetTime())) {
        const ImU32 ink = inks.at(static_cast<std::size_t>(stroke.side));
        const float radius = std::max(half * stroke.radius, 0.6F);
        canvas.AddLine(at(stroke.from), at(stroke.to), ink, 2 * radius);
        canvas.AddCircleFilled(at(stroke.from), radius, ink, 10);
        canvas.AddCircleFilled(at(stroke.to), radius, ink, 10);
    }
}

/// Rows of moving thumbnails, of the motions that pass the search.
class MotionTiles {
public:
    explicit MotionTiles(Interface& ui) : ui_(ui), filter_(ui.motion_filter.c_str()) {}

    /// Returns whether it was clicked. `make` is called on another thread, once the tile is in view.
    bool add(const std::string& name, const std::string& about, bool selected, const std::string& key,
             const std::function<Flipbook()>& make) {
        ui_.fonts.need(name + about);
        if (!filter_.PassFilter((name + " " + about).c_str())) {
            return false;
        }
        if (count_ % columns != 0) {
            ImGui::SameLine();
        }
        const glm::vec2 corner = to_glm(ImGui::GetCursorScreenPos());
        ImGui::PushID(count_++);
        const bool clicked = ImGui::Selectable("##tile", selected, 0, {side_, side_ + em(0.9F)});
        ImGui::PopID();
        name_control(name);
        if (ImGui::IsItemVisible()) {
            const Flipbook* book = ui_.flipbooks.get(key, make);
            const bool refused = book != nullptr && !book->refusal.empty();
            if (book != nullptr && !book->pages.empty()) {
                draw_figure(*book, {corner, glm::vec2(side_)});
            }
            draw_caption(name, corner + glm::vec2(0, side_), refused);
            tooltip(name + ": " + (refused ? book->refusal : about));
            ui_.flipping = true;
        }
        return clicked;
    }

private:
    static constexpr int columns = 3;

    void draw_caption(const std::string& name, const glm::vec2& corner, bool dim) const {
        const float size = em(0.85F);
        const float indent = std::max(side_ - ImGui::CalcTextSize(name.c_str()).x * size / em(), 0.0F) / 2;
        const ImVec4 inside(corner.x, corner.y, corner.x + side_, corner.y + em(2));
        ImGui::GetWindowDrawList()->AddText(nullptr, size, to_imgui(glm::round(corner + glm::vec2(indent, 0))),
                                            ImGui::GetColorU32(dim ? ImGuiCol_TextDisabled : ImGuiCol_Text),
                                            name.c_str(), nullptr, 0, &inside);
    }

    Interface& ui_;
    ImGuiTextFilter filter_;
    float side_ = row_share(columns);
    int count_ = 0;
};

void draw_motion_tiles(Session& session, Interface& ui) {
    const Revision& current = session.trial ? *session.trial : session.document.current();
    const std::string body = fmt::format("{} {}", to_utf8(current.recipe.input), current.measures->tree.joints.size());
    ui.flipbooks.keep_for(body);
    const RecipeItem tried = session.trial ? session.trial->recipe.motions.back() : RecipeItem();
    MotionTiles tiles(ui);
    for (std::size_t i = 0; i < session.shelf.motions.size(); ++i) {
        const RecipeItem& motion = session.shelf.motions[i];
        const std::shared_ptr<const Scene>& scene = session.shelf.scene;
        if (tiles.add(name_or(scene->clips[i].name, "Clip", i), file_name(to_path(motion.source)), motion == tried,
                      fmt::format("{} {}", motion.source, i),
                      [scene, i] { return flipbook_of(*scene, scene->clips[i]); })) {
            try_motion(session, motion);
        }
    }
    if (!ui.user_motions) {
        ui.user_motions = motion_files();
    }
    for (const std::filesystem::path& file : *ui.user_motions) {
        if (tiles.add(file_name(file), to_utf8(file.parent_path()), false, to_utf8(file),
                      [file] { return flipbook_of_file(file); })) {
            try_motion_file(session, file);
        }
    }
    const std::vector<std::string>* suited = ui.suited_motions.get(body, [scene = current.scene] {
        return is_bare(*scene) ? std::vector<std::string>() : motions_that_suit(*scene);
    });
    ui.flipping = ui.flipping || suited == nullptr;
    std::vector<const NamedMotion*> motions;
    for (const bool suits : {true, false}) {
        for (const NamedMotion& motion : named_motions()) {
            if (suited != nullptr && suits == (std::ranges::count(*suited, motion.name) > 0)) {
                motions.push_back(&motion);
            }
        }
    }
    for (const NamedMotion* each : motions) {
        const NamedMotion& motion = *each;
        if (tiles.add(motion.name, fmt::format("{} ({})", motion.about, motion.suits), tried.source == motion.name,
                      motion.name, [&motion, scene = current.scene] { return flipbook_on(*scene, motion.name); })) {
            try_motion(session, {motion.name});
        }
    }
}

void draw_library(Session& session, Interface& ui) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##search", "Search, and click a motion to try it", &ui.motion_filter);
    name_control("Search");
    ui.fonts.need(ui.motion_filter);
    const float below = em(session.document.scene().clips.empty() ? 7.0F : 23.0F);
    begin_list("motions", std::max(ImGui::GetContentRegionAvail().y - below, em(15)));
    draw_motion_tiles(session, ui);
    end_list();
    const std::size_t shelved = session.shelf.motions.size();
    const float width = row_share(shelved > 1 ? 3 : 2);
    if (button("Add it", session.trial.has_value(), session.trial && can_edit(session), width)) {
        keep_trial(session);
    }
    ImGui::SameLine();
    if (shelved > 1) {
        if (button(fmt::format("Add all {}", shelved).c_str(), false, true, width)) {
            add_motions(session, {{std::exchange(session.shelf, {}).motions[0].source}});
        }
        ImGui::SameLine();
    }
    if (button("From a file…", false, can_edit(session), -1)) {
        ask_to_read(session, ui, "Try a motion", try_motion_file);
    }
}

void draw_trim(Session& session, Interface& ui, Index clip, const std::string& trim) {
    constexpr float shortest = 0.1F; // Seconds.
    const float length = session.document.current().clips[clip].seconds;
    const std::string after = trim.substr(trim.find(':') + 1);
    const float start = std::strtof(trim.c_str(), nullptr);
    const float end = after.empty() ? length : std::strtof(after.c_str(), nullptr);
    const std::optional<float> new_start = slider_row(ui, "Start", start, 0, length, "%.2f s");
    const std::optional<float> new_end = slider_row(ui, "End", end, 0, length, "%.2f s");
    if (new_start || new_end) {
        const float from = std::clamp(new_start.value_or(start), 0.0F, std::max(end - shortest, 0.0F));
        const float to = std::max(new_end.value_or(end), from + shortest);
        adjust_clip(session, clip, "trim",
                    {fmt::format("{:.2f}:{}", from, to < length - 0.005F ? fmt::format("{:.2f}", to) : "")});
    }
}

void draw_clip_settings(Session& session, Interface& ui, Index clip) {
    constexpr std::array elsewhere{"name", "trim", "clip", "drop"};
    const std::string& name = session.document.scene().clips[clip].name;
    if (const std::optional<std::string> typed = text_row(ui, "Name", name); typed && *typed != name) {
        name_clip(session, clip, *typed);
    }
    const OptionValues values = clip_options(session.document.current(), clip);
    draw_trim(session, ui, clip, value_of(values, "trim", ":"));
    for (const bool flags : {true, false}) {
        int count = 0;
        for (const Option& option : all_options()) {
            if ((option.uses & on_motion) == 0 || (option.type == OptionType::flag) != flags ||
                std::ranges::count(elsewhere, option.name) > 0) {
                continue;
            }
            if (flags && count++ % 3 != 0) {
                ImGui::SameLine(em(6.6F) * static_cast<float>((count - 1) % 3));
            }
            if (const auto changed = option_row(ui, option, values)) {
                adjust_clip(session, clip, option.name, *changed);
            }
        }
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
        if (button("Delete the clip", false, can_edit(session), -1)) {
            delete_clip(session, clip);
        }
        ImGui::PushID(clip);
        draw_clip_settings(session, ui, clip);
        ImGui::PopID();
    }
}

} // namespace sinew::viewer
