// The panels, and what they keep between frames. They change the model only through the session.
#pragma once

#include "file_dialog.h"
#include "widgets.h"

#include "state/flipbook.h"
#include "state/session.h"

namespace sinew::viewer {

enum class Tab { model, joints, materials, plugins };

/// What the pointer took hold of in the picture.
struct Grip {
    int ring = -1;             ///< The axis of the picked joint that is being turned.
    glm::vec2 tangent{0.0F};   ///< Pixels for each radian along that ring.
    Index marker = none;       ///< The handle that is being moved.
    Index prop = none;         ///< The prop that is being moved or turned.
    glm::vec2 last{0.0F};      ///< Where the pointer last moved either, or added to the stroke.
    std::vector<Hit> stroke{}; ///< Of the brush.
    bool dragged = false;

    /// Whether it holds something of the current revision, which must then stay.
    [[nodiscard]] bool edits() const { return marker != none || prop != none || !stroke.empty(); }
};

/// What a field or a slider shows from the user's first change until the recipe has it.
struct Held {
    ImGuiID control = 0;
    std::string text{};
    float number = 0;
    bool idle = false; ///< A control may learn only a frame later that it was let go.
};

struct Thumbnail {
    std::shared_ptr<void> texture{}; ///< Null where the image cannot be decoded.
    glm::ivec2 pixels{0};            ///< Of the image itself.
};

struct Interface {
    Fonts fonts;
    Area picture; ///< The part of the window that the panels leave to the model.
    Grip grip;
    std::optional<FileDialog> dialog;
    std::optional<Tab> wanted_tab;
    bool help = false;
    bool reveal_picked = false; ///< Scrolls the joint tree to the picked joint.
    std::string joint_filter;
    std::string motion_filter;
    std::optional<std::vector<std::filesystem::path>> user_motions;
    Flipbooks flipbooks;
    Background<std::string, std::vector<std::string>> suited_motions; ///< Of a body. They are listed first.
    bool flipping = false;                                            ///< Whether this frame shows any.
    Held held;
    std::map<Index, Thumbnail> thumbnails; ///< By image.

    std::filesystem::path screenshot; ///< Where the next frame's picture is to be saved.
    std::function<std::shared_ptr<void>(const Picture&)> make_texture;
    std::string device;
    float frame_seconds = 0;
};

/// One frame of the whole interface.
void draw_interface(Session& session, Interface& ui);

/// Returns the bar's height. It also runs the commands' shortcuts.
float draw_menu_bar(Session& session, Interface& ui);
void draw_viewport(Session& session, Interface& ui);
void draw_timeline(Session& session, const Area& area);

void draw_model_panel(Session& session, Interface& ui);
void draw_joints_panel(Session& session, Interface& ui);
void draw_materials_panel(Session& session, Interface& ui);
void draw_plugins_panel(Session& session, Interface& ui);

/// What lies over the picture: the hint of an empty window, and notices.
void draw_cards(Session& session, Interface& ui);

/// The file dialog, the question about unsaved changes or recovered work, or the help.
void draw_dialogs(Session& session, Interface& ui);

} // namespace sinew::viewer
