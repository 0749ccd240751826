// How the model stands, and which of its pieces are the creature.
#include "option_row.h"
#include "steps.h"

#include "state/fit_actions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace sinew::viewer {
namespace {

void draw_turns(Session& session) {
    struct Turn {
        const char* name;
        glm::vec3 up;
        glm::vec3 front;
    };
    constexpr glm::vec3 x(1, 0, 0);
    constexpr glm::vec3 y(0, 1, 0);
    constexpr glm::vec3 z(0, 0, 1);
    const std::array turns{Turn{"Turn left", y, -x},   Turn{"Turn right", y, x}, Turn{"Tip forward", -z, y},
                           Turn{"Tip back", z, -y},    Turn{"Roll left", -x, z}, Turn{"Roll right", x, z},
                           Turn{"Turn around", y, -z}, Turn{"It is right", y, z}};
    remark("It should stand on the floor, and face along the blue Z.");
    const float width = row_share(2);
    for (std::size_t i = 0; i < turns.size(); ++i) {
        if (button(turns[i].name, false, can_edit(session), width)) {
            turn_model(session, turns[i].up, turns[i].front);
        }
        tooltip("Fits the skeleton again for that stance. Markers are dropped");
        if (i % 2 == 0) {
            ImGui::SameLine();
        }
    }
}

void draw_height(Session& session, Interface& ui) {
    constexpr float usual_height = 1.8F;
    float height = session.stage.default_bounds().size().y;
    height = session.document.current().edits.height.value_or(height);
    if (const std::optional<std::string> typed = text_row(ui, "Height, m", fmt::format("{:.3g}", height))) {
        set_height(session, std::strtof(typed->c_str(), nullptr));
    }
    if (button("1.8 m", false, true, row_share(2))) {
        set_height(session, usual_height);
    }
    ImGui::SameLine();
    if (button("As in the file", false, session.document.current().edits.height.has_value(), -1)) {
        set_height(session, std::nullopt);
    }
}

/// A row for each use, which picks all its pieces.
void draw_uses(Session& session, const Survey& survey, std::span<const PieceUse> uses) {
    std::array<std::vector<std::size_t>, use_names.size()> sorted;
    for (std::size_t point = 0; point < survey.points.size(); ++point) {
        std::vector<std::size_t>& list = sorted.at(static_cast<std::size_t>(uses[survey.vertex_of[point]]));
        const std::size_t vertex = survey.pieces[survey.piece_of[point]].vertex;
        list.insert(list.end(), list.empty() || list.back() != vertex ? 1 : 0, vertex);
    }
    bool any = false;
    for (std::size_t use = 1; use < sorted.size(); ++use) {
        std::vector<std::size_t>& list = sorted[use];
        std::ranges::sort(list);
        list.erase(std::unique(list.begin(), list.end()), list.end());
        any = any || !list.empty();
        ImGui::PushStyleColor(ImGuiCol_Text, colour::uses.at(use));
        const std::string text = fmt::format("{}: {} piece{}", use_names[use], list.size(), list.size() > 1 ? "s" : "");
        if (!list.empty() && list_row(static_cast<int>(use), text, list == session.tools.pieces)) {
            session.tools.pieces = list;
        }
        ImGui::PopStyleColor();
    }
    if (!any) {
        paragraph("All of it is taken for the body.");
    }
}

void draw_use_buttons(Session& session) {
    constexpr std::array helps{"It counts for the fit", "It does not count for the fit, but moves with the body",
                               "It stays behind when the body moves", "It counts for neither the fit nor the size"};
    const float width = row_share(use_names.size());
    for (std::size_t use = 0; use < use_names.size(); ++use) {
        if (button(use_names[use], false, true, width)) {
            use_pieces_as(session, static_cast<PieceUse>(use));
        }
        tooltip(helps.at(use));
        ImGui::SameLine();
    }
    ImGui::NewLine();
}

} // namespace

void draw_orient_panel(Session& session, Interface& ui) {
    const std::shared_ptr<const RigReport> fitting = session.document.current().fitting;
    heading("Up and front");
    if (!fitting) {
        offer_rigging(session);
        return;
    }
    draw_turns(session);
    heading("Size");
    draw_height(session, ui);
    heading("Pieces");
    if (const Survey* survey = session.stage.survey();
        survey != nullptr && survey->point_of.size() == fitting->uses.size()) {
        draw_uses(session, *survey, fitting->uses);
        if (draw_picked_pieces(session, *survey)) {
            draw_use_buttons(session);
        }
    }
    draw_notes(session);
}

} // namespace sinew::viewer
