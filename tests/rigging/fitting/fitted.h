// Fitting alone, without binding.
#pragma once

#include "figures.h"
#include "rigging/fitting/fit.h"

namespace sinew::test {

/// Throws a refusal, as `rig` does.
inline rigging::fitting::Fitted fit_body(const Figure& figure, const RigOptions& options = {}) {
    rigging::fitting::Fitted fitted = rigging::fitting::fit(rigging::fitting::outside_of(figure.scene()), options);
    if (!fitted.refusal.empty()) {
        throw Error(ErrorKind::failed, fitted.refusal);
    }
    return fitted;
}

inline RigReport fit(const Figure& figure, const RigOptions& options = {}) {
    return fit_body(figure, options).report;
}

} // namespace sinew::test
