// Telling a good character from a broken one, by numbers. docs/methods/quality.md says how each is measured.
#pragma once

#include <sinew/character.h>
#include <sinew/rig.h>

namespace sinew {

/// Lengths are the scene's, so metres.
struct ClipQuality {
    std::string name{};
    float confidence = 1; ///< From 0 to 1, by the next four.
    float stretch = 0;    ///< How much longer the surface's edges get, on average, in the worst frame: 0.1 is 10%.
    float foot_slide = 0; ///< How far even the stillest foot on the floor slides, in a second of the clip.
    float floor_penetration = 0; ///< The deepest that the surface goes below the floor.
    float body_penetration = 0;  ///< The share of the lower limbs that is inside the rest of the body, at worst.
    float speed = 0;             ///< Over the floor, a second. For a gait in place, the speed that suits its feet.
    bool loops = false;
    std::vector<ClipEvent> events{};
};

struct Quality {
    /// From 0 to 1: that of the fit, times that of the rig, times the worst clip's. It orders characters, and is no
    /// probability.
    float confidence = 1;
    float stretch = 0;      ///< As a clip's, with the limbs and the back bent on trial.
    float stray_joints = 0; ///< The share of the joints that lie outside the flesh.
    std::vector<ClipQuality> clips{};
    /// A `WarningKind::unsure` for the rig and for each clip whose own confidence is under 0.5.
    Warnings warnings{};
};

struct QualityOptions {
    /// What `rig` said of the skeleton, where it made it.
    const RigReport* fit = nullptr;
    /// The clips before this one are not measured.
    Index first_clip = 0;
    Progress progress{};
};

/// Measures any rigged character, or a skeleton alone. Throws `failed` where there is no skeleton, and `limit` as
/// `anatomy` does.
[[nodiscard]] Quality measure_quality(const Character& character, const QualityOptions& options = {});

} // namespace sinew
