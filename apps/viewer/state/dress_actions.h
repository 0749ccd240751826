// Props and garments. Each action is one step of the history, and a bare model is rigged first.
#pragma once

#include "session.h"

namespace sinew::viewer {

/// Each picks what it has added, in `Tools::worn`.
void add_prop(Session& session, const std::filesystem::path& file);
void add_garment(Session& session, const std::filesystem::path& file);

/// Null where the recipe has no such item.
[[nodiscard]] const RecipeItem* find_worn(const Recipe& recipe, const Worn& worn);

/// Sets one of its options, or with no values clears it.
void adjust_worn(Session& session, const Worn& worn, const Option& option, std::vector<std::string> values);
void take_off(Session& session, const Worn& worn);

/// Gives a prop the offset and the turn that the user has dragged it to on the stage.
void keep_dragged_prop(Session& session, Index prop);

} // namespace sinew::viewer
