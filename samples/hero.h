// The sample character: 1.7 m tall, facing +Z, in an A-pose.
#pragma once

#include "shapes.h"

#include <sinew/scene.h>

namespace sinew::samples {

/// The hero's materials, in the scene's order.
enum class Paint {
    skin,
    hair,
    jacket,
    ribbing,
    shirt,
    scarf,
    trousers,
    turn_up,
    leather,
    sole,
    brass,
    eye,
    iris,
    ink,
    mouth
};

/// One closed piece of the hero. Pieces run into each other, which keeps the borders between materials crisp.
struct Part {
    Shape shape;
    Paint paint;
    float cell; ///< The finest detail, in metres.
    std::size_t triangles;
    bool pair = false; ///< Whether it has a mirror image on the right.
};

[[nodiscard]] Shape head_shape();
[[nodiscard]] std::vector<Part> body_parts();
[[nodiscard]] std::vector<Part> clothes_parts();

/// Eyes, brows and mouth, lying on `head_shape`, with morph targets: Blink and Smile first, then vowels and gaze.
[[nodiscard]] Mesh face_mesh();

/// Adds `source`'s triangles and vertices to the mesh's primitive of that paint, mirrored in X where `side` is -1.
void append(Mesh& mesh, Paint paint, const Primitive& source, float side = 1);

/// The surface alone.
[[nodiscard]] Scene bare_hero();

} // namespace sinew::samples
