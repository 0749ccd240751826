// Changing the weights, or the scene as a whole. Each action is one step of the history.
#pragma once

#include "session.h"

namespace sinew::viewer {

/// Binds to `skeleton`. Where that is null, it binds to the joints that the model has, and makes the corrections again.
void bind_model(Session& session, std::shared_ptr<const Scene> skeleton = nullptr);

/// Fixes the picked pieces to a joint, or keeps it off them.
void change_pieces(Session& session, WeightChange change, const std::string& joint);

/// One stroke of the brush in `Session::tools`, for the picked joint, through places in the bind pose.
void paint(Session& session, std::span<const glm::vec3> places);

void run_plugin_action(Session& session, const PluginAction& action);

} // namespace sinew::viewer
