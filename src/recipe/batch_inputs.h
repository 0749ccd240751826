// Which file of a batch goes where.
#pragma once

#include <sinew/batch.h>

#include <set>

namespace sinew::recipe {

[[nodiscard]] std::set<std::string> readable_extensions(std::span<const Format> extra_formats);

/// What an output's record calls the work.
[[nodiscard]] std::string command_of(const Recipe& recipe, const BatchOptions& options);

} // namespace sinew::recipe
