// Sinew's own joint names, as `name_joints` gives them.
#pragma once

#include <sinew/anatomy.h>

#include <optional>

namespace sinew {

/// The chain that a name belongs to.
struct OwnName {
    ChainKind kind = ChainKind::loose;
    BodySide side = BodySide::middle;
    int number = 0; ///< Tells chains of one kind apart.
    std::string label{};

    auto operator<=>(const OwnName&) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

[[nodiscard]] std::optional<OwnName> parse_own_name(std::string_view name);

} // namespace sinew
