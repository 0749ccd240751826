// Changing the weights, or the job as a whole. Each action is one step of the history.
#pragma once

#include "session.h"

namespace sinew::viewer {

/// Binds to the skeleton in a file. With no file, it binds to the joints that the model has, and makes the corrections
/// again.
void bind_model(Session& session, const std::filesystem::path& skeleton = {});

/// Fixes the picked pieces to a joint, or keeps it off them.
void change_pieces(Session& session, WeightChange change, const std::string& joint);

/// One stroke of the brush in `Session::tools`, for the picked joint, through places in the bind pose.
void paint(Session& session, std::span<const glm::vec3> places);

/// With the values that its plugin's variables have now.
void run_plugin_action(Session& session, const PluginAction& action);

/// Sets an option of the recipe, or with no values clears it. One that suits any model is kept for the next.
void set_job_option(Session& session, const Option& option, std::vector<std::string> values);

/// Whether the option is one of those.
[[nodiscard]] bool is_remembered(const Option& option);

} // namespace sinew::viewer
