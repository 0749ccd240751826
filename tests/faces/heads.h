// Bodies with a face, and ways to read what it shows.
#pragma once

#include "motion/retargeting/bodies.h"

#include <sinew/finishing.h>

#include <nlohmann/json.hpp>

namespace sinew::test {

using ShapeWeights = std::map<std::string, float>;

/// Adds a mesh "Face" with those morph targets.
[[nodiscard]] Scene with_shapes(Scene scene, const std::vector<std::string>& names);

/// Adds joints that have flesh and odd axes to the head, each at its offset from there.
[[nodiscard]] Scene with_joints(Scene scene, const std::map<std::string, glm::vec3>& offsets);
[[nodiscard]] Scene with_eyes_and_jaw(Scene scene);

/// Adds keys to its one clip, by which those shapes rise from 0 in a second.
[[nodiscard]] Scene showing(Scene scene, const ShapeWeights& weights);

/// The shapes of "Face" whose weight is not 0, rounded to hundredths.
[[nodiscard]] ShapeWeights shown(const Scene& scene, const Clip& clip, float time);

/// The JSON of a GLB, and the scene of a GLB whose JSON was changed.
[[nodiscard]] nlohmann::json document_of(std::span<const std::uint8_t> glb);
[[nodiscard]] Scene rewritten(const Scene& scene, const std::function<void(nlohmann::json&)>& change);

/// The bytes of a new avatar.
[[nodiscard]] std::vector<std::uint8_t> avatar_file(Scene scene, VrmVersion version = VrmVersion::v1);

} // namespace sinew::test
