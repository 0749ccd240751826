// Changing the scene. Each action starts a job on a copy, which becomes one step of the history. It needs `can_edit`.
#pragma once

#include "session.h"

namespace sinew::viewer {

/// Binds to `skeleton`, or where that is null to the joints that the model has.
void bind_model(Session& session, std::shared_ptr<const Scene> skeleton = nullptr);

/// Fits a skeleton, or while joints are being adjusted binds to those. The model's clips move to the new skeleton.
void rig_model(Session& session);

/// Binds to the joints as they are now: where they have been dragged to, if they have.
void bind_again(Session& session);

/// Shows the fitted joints for dragging, in the default pose. The current revision must have a fitting.
void adjust_joints(Session& session);

/// Adds all of `motion`'s clips, rigging a bare model first, and plays the first. `then` may be empty.
void add_motion(Session& session, std::shared_ptr<const Scene> motion, const std::string& name,
                std::function<void()> then = {});

/// The same for one of `named_motions`, in the form that suits the model.
void add_named_motion(Session& session, const std::string& name);

void run_plugin_action(Session& session, const PluginAction& action);

} // namespace sinew::viewer
