// The pointer in the Orient and Weights steps: picking pieces, and the brush.
#include "handles.h"

#include "state/edit_actions.h"

namespace sinew::viewer {
namespace {

/// Dots on a sample of the points for which `ink_of` gives a colour.
template <typename Ink>
void draw_dots(std::span<const glm::vec3> points, const Projection& project, const Ink& ink_of) {
    constexpr std::size_t most_dots = 3000;
    std::vector<std::uint32_t> inked;
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        inked.insert(inked.end(), ink_of(point) != 0 ? 1 : 0, point);
    }
    const float half = em(inked.size() < 200 ? 0.16F : 0.08F);
    for (std::size_t i = 0; i < inked.size(); i += inked.size() / most_dots + 1) {
        if (const std::optional<glm::vec2> place = project(points[inked[i]])) {
            ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(*place - half), to_imgui(*place + half),
                                                      ink_of(inked[i]));
        }
    }
}

void draw_pieces(const Session& session, const Survey& survey, std::span<const glm::vec3> points,
                 const Projection& project) {
    const std::shared_ptr<const RigReport>& fitting = session.document.current().fitting;
    const bool sorted = session.step == Step::orient && fitting && fitting->uses.size() == survey.point_of.size();
    std::vector<bool> picked(survey.pieces.size());
    for (const std::uint32_t piece : picked_pieces(session, survey)) {
        picked[piece] = true;
    }
    draw_dots(points, project, [&](std::uint32_t point) {
        const PieceUse use = sorted ? fitting->uses[survey.vertex_of[point]] : PieceUse::body;
        return picked[survey.piece_of[point]] ? IM_COL32_WHITE : colour::uses.at(static_cast<std::size_t>(use));
    });
}

void draw_stretch_rings(const Survey& survey, std::span<const glm::vec3> points, const Projection& project) {
    for (std::size_t i = 0; i < survey.stretches.size(); ++i) {
        if (const std::optional<glm::vec2> place = project(points[survey.stretches[i].point])) {
            ImGui::GetWindowDrawList()->AddCircle(to_imgui(*place), em(0.9F), colour::outline, 0, em(0.32F));
            ImGui::GetWindowDrawList()->AddCircle(to_imgui(*place), em(0.9F), colour::error, 0, em(0.16F));
            draw_tag(*place + em() * glm::vec2(0.9F, -1.4F), std::to_string(i + 1), colour::error, em());
        }
    }
}

std::optional<Hit> hit_at(const Survey& survey, std::span<const glm::vec3> points, const Ray& ray) {
    const std::vector<Hit> hits = hits_along(survey, points, ray);
    return hits.empty() ? std::nullopt : std::optional(hits.front());
}

void pick_at_pointer(Session& session, const Survey& survey, const std::optional<Hit>& hit) {
    const ImGuiIO& io = ImGui::GetIO();
    std::vector<std::size_t>& pieces = session.tools.pieces;
    if (io.KeyCtrl && session.step == Step::weights) {
        session.stage.look.overlays.joint = hit ? survey.leading_joints[hit->point] : none;
    } else if (session.step == Step::orient || session.tools.brush == WeightChange::fix) {
        pieces.resize(io.KeyShift ? pieces.size() : 0);
        if (hit) {
            pieces.push_back(survey.vertex_of[hit->point]);
        }
    }
}

/// A slow frame may see the pointer jump, so the stroke is filled in from where it was.
void extend_stroke(Grip& grip, const Survey& survey, std::span<const glm::vec3> points, const Projection& project,
                   float pixels) {
    constexpr float most_steps = 24;
    const glm::vec2 pointer = to_glm(ImGui::GetIO().MousePos);
    const int steps =
        static_cast<int>(std::min(glm::distance(pointer, grip.last) / std::max(pixels / 3, 1.0F), most_steps));
    for (int i = 1; i <= steps; ++i) {
        const glm::vec2 pixel = glm::mix(grip.last, pointer, static_cast<float>(i) / static_cast<float>(steps));
        if (const std::optional<Hit> hit = hit_at(survey, points, project.ray(pixel))) {
            grip.stroke.push_back(*hit);
        }
    }
    grip.last = steps > 0 ? pointer : grip.last;
}

void handle_brush(Session& session, Grip& grip, const Survey& survey, std::span<const glm::vec3> points,
                  const Projection& project) {
    const ImGuiIO& io = ImGui::GetIO();
    const Orbit& orbit = session.stage.orbit;
    const float pixels =
        brush_radius(session) / glm::length(orbit.drag_in_scene(project.step({1, 0}), orbit.camera().target));
    if (ImGui::IsItemClicked() && !io.KeyCtrl && !io.KeyShift) {
        if (const std::optional<Hit> hit = hit_at(survey, points, project.pointer_ray())) {
            grip = {.last = to_glm(io.MousePos), .stroke = {*hit}};
        }
    } else if (!grip.stroke.empty() && ImGui::IsMousePosValid()) {
        extend_stroke(grip, survey, points, project, pixels);
    }
    std::vector<glm::vec3> places;
    for (const Hit& hit : grip.stroke) {
        places.push_back(hit.place);
        if (const std::optional<glm::vec2> place = project(points[hit.point])) {
            ImGui::GetWindowDrawList()->AddCircleFilled(to_imgui(*place), pixels, IM_COL32(255, 255, 255, 24));
        }
    }
    if (ImGui::IsItemHovered()) {
        ImGui::GetWindowDrawList()->AddCircle(io.MousePos, pixels, IM_COL32_WHITE, 0, em(0.08F));
    }
    if (ImGui::IsItemDeactivated() && !places.empty()) {
        attempt(session, [&] { paint(session, places); });
    }
}

} // namespace

void handle_surface(Session& session, Interface& ui, const Projection& project) {
    Stage& stage = session.stage;
    const Survey* survey = stage.survey(ImGui::IsItemActive() || ImGui::IsItemDeactivated());
    if (survey == nullptr || stage.scene()->skins.empty()) {
        return;
    }
    const std::vector<glm::vec3> points = posed_points(*stage.scene(), *survey, stage.model());
    draw_pieces(session, *survey, points, project);
    if (session.step == Step::weights) {
        draw_stretch_rings(*survey, points, project);
    }
    if (session.step == Step::weights && session.tools.brush != WeightChange::fix) {
        handle_brush(session, ui.grip, *survey, points, project);
    }
    if (picture_clicked(ui.grip)) {
        pick_at_pointer(session, *survey, hit_at(*survey, points, project.pointer_ray()));
    }
}

} // namespace sinew::viewer
