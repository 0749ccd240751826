// Pieces, the brush, stretched places, and binding again.
#include "commands.h"
#include "steps.h"

#include "state/edit_actions.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

void draw_tool_buttons(Tools& tools) {
    constexpr std::array offered{std::pair("Piece", WeightChange::fix), std::pair("Add", WeightChange::add),
                                 std::pair("Remove", WeightChange::remove), std::pair("Smooth", WeightChange::smooth)};
    const float width = row_share(offered.size());
    for (const auto& [name, change] : offered) {
        if (button(name, tools.brush == change, true, width)) {
            tools.brush = change;
            tools.pieces.clear();
        }
        ImGui::SameLine();
    }
    ImGui::NewLine();
}

void draw_joint_choice(Stage& stage) {
    Index& picked = stage.look.overlays.joint;
    const auto name_of = [&](Index joint) {
        return joint == none ? "all" : name_or(stage.scene()->nodes[joint].name, "Joint", joint);
    };
    std::vector<std::string> names{name_of(none)};
    std::ranges::transform(stage.tree().joints, std::back_inserter(names), name_of);
    if (const std::optional<std::size_t> row = choice("Joint", name_of(picked), names)) {
        picked = *row == 0 ? none : stage.tree().joints[*row - 1];
    }
    tooltip("Or Ctrl and a click on what the joint moves");
}

/// For each chain, its share of the picked pieces' weight.
std::vector<float> chain_pulls(const Session& session, const Survey& survey) {
    std::vector<float> shares(session.joints.chains().size());
    const std::vector<std::uint32_t> picked = picked_pieces(session, survey);
    for (const std::uint32_t piece : picked) {
        const std::map<Index, float>& pulls = survey.pieces[piece].pulls;
        for (const Handle& handle : session.joints.handles()) {
            if (handle.chain != none && pulls.contains(handle.node)) {
                shares[handle.chain] += pulls.at(handle.node) / static_cast<float>(picked.size());
            }
        }
    }
    return shares;
}

void draw_piece_tool(Session& session, const Survey& survey) {
    if (!draw_picked_pieces(session, survey)) {
        return;
    }
    const Index node = session.stage.look.overlays.joint;
    const std::string joint = node == none ? "" : session.stage.scene()->nodes[node].name;
    if (button("Fix to the joint", false, node != none, row_share(2))) {
        change_pieces(session, WeightChange::fix, joint);
    }
    ImGui::SameLine();
    if (button("Keep the joint off", false, node != none, -1)) {
        change_pieces(session, WeightChange::keep_off, joint);
    }
    tooltip("And the joints below it");
    const std::vector<float> shares = chain_pulls(session, survey);
    for (std::size_t i = 1; i < shares.size(); ++i) { // All hangs from the first, the trunk.
        const HandleChain& chain = session.joints.chains()[i];
        if (shares[i] <= 0) {
            continue;
        }
        ImGui::PushID(static_cast<int>(i));
        if (button(("Free from the " + chain.name).c_str(), false, true, -em(3))) {
            change_pieces(session, WeightChange::keep_off, session.joints.handles()[chain.handles[0]].name);
        }
        ImGui::SameLine();
        ImGui::TextDisabled("%.0f%%", std::ceil(100 * shares[i] - 1e-3F));
        ImGui::PopID();
    }
}

void draw_brush(Tools& tools) {
    float percent = 100 * tools.radius;
    label("Radius");
    if (ImGui::SliderFloat("##radius", &percent, 0.5F, 25, "%.1f%%",
                           ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic)) {
        tools.radius = percent / 100;
    }
    name_control("Radius");
    label("Strength");
    ImGui::SliderFloat("##strength", &tools.strength, 0.05F, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    name_control("Strength");
    check_box("Mirror", tools.mirrored);
    remark("Drag over the model, also while a clip plays. Ctrl and a click picks the joint that moves a place.");
}

void draw_stretches(Session& session, const Survey& survey) {
    heading("Stretched places");
    const auto name_of = [&](Index joint) {
        return joint == none ? "nothing" : name_or(session.stage.scene()->nodes[joint].name, "Joint", joint);
    };
    for (int i = 0; i < std::ssize(survey.stretches); ++i) {
        const Stretch& stretch = survey.stretches[i];
        const auto [one, other] = stretch.joints;
        if (list_row(i,
                     fmt::format("{}  {}{}, {:.0f}×", i + 1, name_of(one), one == other ? "" : " and " + name_of(other),
                                 stretch.factor),
                     false)) {
            session.stage.look.overlays.joint = one;
            session.tools.pieces.assign(session.tools.brush == WeightChange::fix ? 1 : 0,
                                        survey.vertex_of[stretch.point]);
        }
    }
    if (survey.stretches.empty()) {
        remark("None, in the test pose or the last three clips.");
    }
}

void draw_binding(Session& session, Interface& ui) {
    BindOptions& options = session.bind_options;
    const std::vector<std::string> methods{"heat", "distance"};
    heading("Binding");
    if (const std::optional<std::size_t> method =
            choice("Method", methods[static_cast<std::size_t>(options.method)], methods)) {
        options.method = static_cast<BindMethod>(*method);
    }
    label("Influences");
    ImGui::SliderInt("##influences", &options.influences, 1, 4, "%d", ImGuiSliderFlags_AlwaysClamp);
    if (button("Bind again", session.document.current().stale_weights(), !session.document.scene().skins.empty(),
               row_share(2))) {
        bind_model(session);
    }
    tooltip("Makes new weights, and then your corrections again");
    ImGui::SameLine();
    if (button("To a skeleton…", false, can_edit(session), -1)) {
        ask_for_skeleton(session, ui);
    }
    tooltip("Binds to the skeleton in another file, as it stands there");
}

} // namespace

void draw_weights_panel(Session& session, Interface& ui) {
    heading("Weights");
    if (session.document.scene().skins.empty()) {
        offer_rigging(session);
    } else {
        draw_tool_buttons(session.tools);
        draw_joint_choice(session.stage);
        draw_test_pose(session.stage);
        const Survey* survey = session.stage.survey();
        if (session.tools.brush != WeightChange::fix) {
            draw_brush(session.tools);
        } else if (survey != nullptr) {
            draw_piece_tool(session, *survey);
        }
        if (survey != nullptr) {
            draw_stretches(session, *survey);
        }
    }
    draw_binding(session, ui);
    draw_notes(session);
}

} // namespace sinew::viewer
