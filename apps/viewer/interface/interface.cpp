#include "interface.h"

#include "steps.h"

#include <utility>

namespace sinew::viewer {
namespace {

void draw_sidebar(Session& session, Interface& ui, const Area& area) {
    struct Page {
        Tab tab;
        const char* name;
        void (*draw)(Session&, Interface&);
    };
    constexpr std::array pages{
        Page{Tab::model, "Model", draw_model_panel}, Page{Tab::joints, "Joints", draw_joints_panel},
        Page{Tab::materials, "Materials", draw_materials_panel}, Page{Tab::plugins, "Plugins", draw_plugins_panel}};
    begin_panel("sidebar", area, ImGuiWindowFlags_NoScrollbar);
    if (session.step != Step::inspect) {
        draw_step_panel(session, ui);
    } else if (ImGui::BeginTabBar("pages", ImGuiTabBarFlags_NoTooltip)) {
        for (const Page& page : pages) {
            if (ImGui::BeginTabItem(page.name, nullptr,
                                    ui.wanted_tab == page.tab ? ImGuiTabItemFlags_SetSelected : 0)) {
                ImGui::BeginChild("page");
                if (session.document.path().empty() && page.tab != Tab::plugins) {
                    remark("No model is open.");
                } else {
                    page.draw(session, ui);
                }
                ImGui::EndChild();
                ImGui::EndTabItem();
            }
        }
        ImGui::EndTabBar();
    }
    ui.wanted_tab.reset();
    ImGui::End();
}

} // namespace

void draw_interface(Session& session, Interface& ui) {
    const glm::vec2 window = to_glm(ImGui::GetIO().DisplaySize);
    const float menu = draw_menu_bar(session, ui);
    const float top = menu + std::round(ImGui::GetFrameHeight() + em(0.6F));
    if (ui.wanted_tab) {
        go_to(session, Step::inspect);
    }
    const float timeline =
        session.stage.scene()->clips.empty() ? 0 : ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    session.settings.sidebar = session.settings.sidebar || ui.wanted_tab;
    const float sidebar = session.settings.sidebar ? std::round(std::min(em(22), window.x / 2)) : 0;
    ui.picture = {{0, top}, glm::max(window - glm::vec2(sidebar, top + timeline), 1.0F)};
    session.stage.orbit.set_aspect(ui.picture.size.x / ui.picture.size.y);

    ui.flipping = false;
    draw_viewport(session, ui);
    draw_step_bar(session, ui, {{0, menu}, {window.x, top - menu}});
    if (sidebar > 0) {
        draw_sidebar(session, ui, {{ui.picture.size.x, top}, {sidebar, ui.picture.size.y}});
    }
    if (timeline > 0) {
        draw_timeline(session, {{0, window.y - timeline}, {window.x, timeline}});
    }
    draw_cards(session, ui);
    draw_dialogs(session, ui);
    if (!ImGui::IsAnyItemActive() && !session.worker.busy() && std::exchange(ui.held.idle, true)) {
        ui.held = {};
    }
}

} // namespace sinew::viewer
