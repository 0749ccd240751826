// The steps of the workbench, and what the pointer does in them.
#pragma once

#include "picking.h"

#include <sinew/anatomy.h>
#include <sinew/options.h>

namespace sinew::viewer {

/// In `inspect`, the model is only looked at.
enum class Step { inspect, orient, fit, weights, motions, finish, dress };

/// One of the recipe's props or garments.
struct Worn {
    OptionUse use = on_prop;
    Index index = none;

    bool operator==(const Worn&) const = default;
};

struct Tools {
    bool mirrored = true;
    bool names = true; ///< Of joints, in the picture.

    std::string joint{};                ///< The picked one, which picks its chain.
    std::vector<std::string> placing{}; ///< The joints that the next clicks place, in turn.
    std::optional<ChainKind> drawing{}; ///< The kind of chain that the next two clicks draw.
    std::optional<Inside> root{};       ///< The first of those.

    std::vector<std::size_t> pieces{}; ///< A vertex of each picked piece.
    Worn worn{};                       ///< The picked one.

    WeightChange brush = WeightChange::fix; ///< With `fix`, a click picks a piece.
    float radius = 0.04F;                   ///< Of the model's size.
    float strength = 0.7F;

    [[nodiscard]] bool awaits_clicks() const { return !placing.empty() || drawing; }

    /// Returns whether clicks were waited for.
    bool stop() {
        const bool waiting = awaits_clicks();
        placing.clear();
        drawing.reset();
        root.reset();
        return waiting;
    }
};

} // namespace sinew::viewer
