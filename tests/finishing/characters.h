// Characters to finish, with clips whose keys are known.
#pragma once

#include "motion/retargeting/bodies.h"
#include "support/scenes.h"

#include <sinew/finishing.h>

namespace sinew::test {

/// A biped with no joint on the floor. Its hips hang from an "Armature" that is turned and scaled, as Blender's is.
[[nodiscard]] Scene exported_biped(const Build& build = {});

/// Adds a clip of one second in which the left thigh swings through a cycle, and the hips bob and sway by 3 cm. They
/// also go `metres` along +Z, and turn by `degrees`.
void add_stride(Scene& scene, const std::string& name, float metres, float degrees = 0);

/// Whether each clip gives both scenes the same vertices, at and between keys.
[[nodiscard]] testing::AssertionResult look_alike(const Scene& a, const Scene& b, float tolerance = 1e-3F);

[[nodiscard]] Scene finished(Scene scene, const FinishOptions& options);

[[nodiscard]] Scene made_for(Engine engine, const Scene& scene);

/// The name of the node's parent, or nothing.
[[nodiscard]] std::string parent_name(const Scene& scene, std::string_view node);

} // namespace sinew::test
