// The skeleton's chains, and the tools that place, draw and delete them.
#include "commands.h"
#include "steps.h"

#include "state/edit_actions.h"
#include "state/edit_job.h"
#include "state/file_actions.h"
#include "state/fit_actions.h"

#include <sinew/files.h>

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

void draw_template(Session& session, Interface& ui) {
    const Revision& current = session.document.current();
    const std::string chosen = value_of(current.recipe.options, "template", current.edits.template_name);
    std::vector<std::string> names = rig_templates();
    names.insert(names.begin(), "best fit");
    names.emplace_back("from a file…");
    const std::string best = current.fitting ? current.fitting->template_name + " (best fit)" : "best fit";
    const std::string shown = chosen.empty() ? best : file_name(to_path(chosen));
    ui.fonts.need(shown);
    if (const std::optional<std::size_t> picked = choice("Template", shown, names)) {
        if (*picked + 1 == names.size()) {
            ask_to_read(session, ui, "Fit a file's skeleton",
                        [](Session& of, const std::filesystem::path& file) { choose_template(of, to_utf8(file)); });
        } else {
            choose_template(session, *picked == 0 ? "" : names[*picked]);
        }
    }
}

std::optional<ChainKind> kind_choice(const char* name, const std::string& shown) {
    std::vector<std::string> names(drawn_kinds.size());
    std::ranges::transform(drawn_kinds, names.begin(), [](ChainKind kind) { return to_string(kind); });
    const std::optional<std::size_t> picked = choice(name, shown, names);
    return picked ? std::optional(drawn_kinds.at(*picked)) : std::nullopt;
}

void draw_chain_list(Session& session, Interface& ui, Index picked) {
    const JointEditor& joints = session.joints;
    const float rows = std::min(static_cast<float>(joints.chains().size()), 7.5F);
    begin_list("chains", rows * ImGui::GetTextLineHeightWithSpacing() + em(0.3F));
    const bool reveal = std::exchange(ui.reveal_picked, false);
    for (const Index i : joints.listed_chains()) {
        const HandleChain& chain = joints.chains()[i];
        ImGui::PushStyleColor(ImGuiCol_Text, chain.doubted ? colour::error : ImGui::GetColorU32(ImGuiCol_Text));
        if (list_row(i, chain.name + (chain.doubted ? " (unsure)" : ""), i == picked)) {
            session.tools.stop();
            session.tools.joint = joints.handles()[chain.handles[0]].name;
        }
        ImGui::PopStyleColor();
        if (reveal && i == picked) {
            ImGui::SetScrollHereY();
        }
    }
    end_list();
}

void start_placing(Session& session, std::vector<std::string> joints) {
    go_to(session, Step::fit);
    session.tools.stop();
    session.tools.joint = joints[0];
    session.tools.placing = std::move(joints);
}

void draw_chain_joints(Session& session, const HandleChain& chain) {
    const float edge = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    const ImGuiStyle& style = ImGui::GetStyle();
    std::vector<std::string> names;
    for (const Index handle : chain.handles) {
        const std::string& name = session.joints.handles()[handle].name;
        const float width = ImGui::CalcTextSize(name.c_str()).x + 2 * style.FramePadding.x + style.ItemSpacing.x;
        if (!names.empty() && ImGui::GetItemRectMax().x + width < edge) {
            ImGui::SameLine();
        }
        names.push_back(name);
        ImGui::PushID(handle);
        if (button(name.c_str(), !session.tools.placing.empty() && session.tools.placing[0] == name)) {
            start_placing(session, {name});
        }
        tooltip("Then click where it belongs");
        ImGui::PopID();
    }
    if (names.size() > 1 && button("Place them in turn", false, true, -1)) {
        start_placing(session, names);
    }
}

void draw_picked_chain(Session& session, Index index) {
    const Revision& current = session.document.current();
    const HandleChain& chain = session.joints.chains()[index];
    heading(("The " + chain.name).c_str());
    draw_chain_joints(session, chain);
    if (!current.fitting) {
        return;
    }
    const bool may_go = !chain.backbone && template_file(current).empty() && can_edit(session);
    const auto is_pinned = [&](Index handle) { return session.joints.handles()[handle].pinned; };
    if (button("Unpin", false, std::ranges::any_of(chain.handles, is_pinned), row_share(2))) {
        unpin_chain(session, index);
    }
    tooltip("Drops its markers, and finds its joints again");
    ImGui::SameLine();
    if (button("Delete the chain", false, may_go, -1)) {
        delete_chain(session, index);
    }
    ImGui::BeginDisabled(!may_go);
    const std::optional<ChainKind> kind = kind_choice("Change it to", "");
    ImGui::EndDisabled();
    if (kind) {
        attempt(session, [&] { change_chain(session, index, *kind); });
    }
}

void draw_fitted(Session& session, Interface& ui) {
    Tools& tools = session.tools;
    draw_template(session, ui);
    ImGui::BeginDisabled(!template_file(session.document.current()).empty());
    if (const auto kind = kind_choice("Draw a chain", tools.drawing ? std::string(to_string(*tools.drawing)) : "")) {
        go_to(session, Step::fit);
        tools.stop();
        tools.drawing = kind;
    }
    ImGui::EndDisabled();
}

void draw_own(Session& session, Interface& ui) {
    offer_rigging(session);
    if (session.document.scene().skins.empty()) {
        draw_template(session, ui);
    } else if (session.document.current().stale_weights()) {
        if (button("Bind again", true, can_edit(session), -1)) {
            bind_model(session);
        }
        tooltip("Makes new weights for the moved joints. Until then, the file's own stay");
    }
}

} // namespace

void draw_fit_panel(Session& session, Interface& ui) {
    heading("Skeleton");
    const bool fitted = session.document.current().fitting != nullptr;
    fitted ? draw_fitted(session, ui) : draw_own(session, ui);
    if (!session.joints.handles().empty()) {
        const Index handle = session.joints.find(session.tools.joint);
        const Index chain = handle == none ? none : session.joints.handles()[handle].chain;
        check_box("Mirror", session.tools.mirrored);
        tooltip("Does the same on the other side");
        ImGui::SameLine(em(7.5F));
        check_box("Names", session.tools.names);
        draw_test_pose(session.stage);
        draw_chain_list(session, ui, chain);
        if (chain != none) {
            draw_picked_chain(session, chain);
        } else {
            remark("Drag a joint, or pick a chain to place its joints with clicks. With Shift, the joints below come "
                   "along.");
        }
    }
    heading("Marker file");
    if (button("Open markers…", false, can_edit(session), row_share(2))) {
        ask_for_markers(session, ui);
    }
    ImGui::SameLine();
    if (button("Save markers…", false, fitted && can_edit(session), -1)) {
        ask_to_save_markers(session, ui);
    }
    draw_notes(session);
}

} // namespace sinew::viewer
