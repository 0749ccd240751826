#include "control_list.h"

#include "widgets.h"

#include <sinew/error.h>
#include <sinew/files.h>

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

namespace sinew::viewer {
namespace {

/// There is one, as there is one context of Dear ImGui.
struct ControlList {
    const char* file = std::getenv("SINEW_VIEWER_CONTROLS");
    std::string lines{};
    std::string written{};
};

ControlList& control_list() {
    static ControlList list;
    return list;
}

} // namespace

void name_control(std::string_view name) {
    const glm::vec2 centre = (to_glm(ImGui::GetItemRectMin()) + to_glm(ImGui::GetItemRectMax())) / 2.0F;
    if (ImGui::IsRectVisible(to_imgui(centre), to_imgui(centre + 1.0F))) {
        name_place(name, centre);
    }
}

void name_place(std::string_view name, const glm::vec2& pixel) {
    if (ControlList& list = control_list(); list.file != nullptr) {
        list.lines += fmt::format("{}\t{:.0f}\t{:.0f}\n", name, pixel.x, pixel.y);
    }
}

void write_control_list() {
    ControlList& list = control_list();
    const std::string lines = std::exchange(list.lines, {});
    try {
        if (lines != list.written) {
            write_file(to_path(list.file), lines);
            list.written = lines;
        }
    } catch (const Error&) { // On Windows, its reader may hold it. The next frame tries again.
    }
}

} // namespace sinew::viewer
