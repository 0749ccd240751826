// The workbench: the bar of steps, each step's panel, and what the panels share.
#pragma once

#include "interface.h"

namespace sinew::viewer {

inline constexpr std::array step_names{"Inspect", "Orient", "Fit", "Weights", "Motions", "Export", "Dress"};

inline constexpr std::array use_names{"Body", "Prop", "Base", "Speck"};

/// It also shows a job's progress.
void draw_step_bar(Session& session, Interface& ui, const Area& area);

/// The current step's, which is not `inspect`.
void draw_step_panel(Session& session, Interface& ui);

void draw_orient_panel(Session& session, Interface& ui);
void draw_fit_panel(Session& session, Interface& ui);
void draw_weights_panel(Session& session, Interface& ui);
void draw_motions_panel(Session& session, Interface& ui);
void draw_export_panel(Session& session, Interface& ui);
void draw_dress_panel(Session& session, Interface& ui);

/// The button that fits a skeleton to a model that has none from this run.
void offer_rigging(Session& session);

/// What the last fit or binding reported.
void draw_notes(const Session& session);
void draw_test_pose(Stage& stage);

/// Names the picked pieces, and offers the rest of their object. Returns whether there are any.
bool draw_picked_pieces(Session& session, const Survey& survey);

} // namespace sinew::viewer
