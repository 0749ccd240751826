// A face's motion apart from any face: the weight of each expression over time.
#pragma once

#include "faces/face.h"

#include <set>

namespace sinew::faces {

struct FaceCurve {
    std::string name{};
    std::string meaning{}; ///< As in `FaceControl`.
    Track keys{};          ///< Of one weight.
    bool is_shape = false; ///< Whether it was a morph target's, and no VRM's expression.
};

/// Nodes, each with one of its shapes.
using ShapeSet = std::set<std::pair<Index, std::size_t>>;

/// Those of a clip's shapes that ever leave their default weight.
[[nodiscard]] ShapeSet moving_shapes(const Scene& scene, const Clip& clip);

/// The expressions that the clip shows through the face's joints and channels, and through those `shapes`.
[[nodiscard]] std::vector<FaceCurve> read_curves(const Scene& scene, const Face& face, const Clip& clip,
                                                 const ShapeSet& shapes);

/// Keys the face so that it shows the curves, on top of any keys of its shapes in `tracks`. Returns the names of the
/// curves that nothing can show. A morph target that has no known meaning is shown only by a VRM's expression of its
/// name.
std::vector<std::string> key_curves(const Scene& scene, const Face& face, std::span<const FaceCurve> curves,
                                    bool mirror, std::vector<Track>& tracks);

} // namespace sinew::faces
