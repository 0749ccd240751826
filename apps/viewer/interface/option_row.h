// A control for any row of the table of options.
#pragma once

#include "interface.h"

namespace sinew::viewer {

/// Returns all the option's new values once the user has finished a change; none clears it. `unset` shows where it has
/// neither a value nor a default. Where `unset` is empty, a flag is simply on or off.
[[nodiscard]] std::optional<std::vector<std::string>>
option_row(Interface& ui, const Option& option, const OptionValues& values, const std::string& unset = {});

/// A labelled field or slider. Each returns its value when the user lets go of a change.
[[nodiscard]] std::optional<std::string> text_row(Interface& ui, const std::string& name, std::string text,
                                                  const std::string& hint = {});
[[nodiscard]] std::optional<float> slider_row(Interface& ui, const std::string& name, float value, float least,
                                              float most, const char* format);

} // namespace sinew::viewer
