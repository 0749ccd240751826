// The hero's head, hair and hands.
#include "figure.h"
#include "hero.h"

namespace sinew::samples {
namespace {

/// A direction from the skull's centre, in degrees: around from the nose towards the left ear, and down from the crown.
glm::vec3 bearing(float around, float down) {
    const glm::vec2 angles = glm::radians(glm::vec2(around, down));
    return {std::sin(angles.x) * std::sin(angles.y), std::cos(angles.y), std::cos(angles.x) * std::sin(angles.y)};
}

/// A lock of hair that lies on the skull along a Bézier curve of bearings, and thins from `radius` to `tip_radius`.
Shape lock(const glm::vec3& root, const glm::vec3& pull, const glm::vec3& tip, float radius,
           float tip_radius = 0.004F) {
    constexpr int segments = 12;
    std::vector<Knot> knots;
    for (int i = 0; i <= segments; ++i) {
        const float t = static_cast<float>(i) / segments;
        const glm::vec3 direction = glm::normalize(glm::mix(glm::mix(root, pull, t), glm::mix(pull, tip, t), t));
        const float swell = 0.7F + 0.3F * std::sin(std::min(4.0F * t, glm::half_pi<float>()));
        const float thickness = glm::mix(radius * swell, tip_radius, t * t * t);
        const float lift = 0.008F - 0.12F * thickness;
        knots.push_back({figure::skull_centre + direction * (figure::skull_radii + lift), thickness});
    }
    return tube(std::move(knots));
}

const glm::vec3 bun_bearing = bearing(180, 55);

Shape bun() {
    constexpr int lobe_count = 7;
    std::vector<Shape> lobes;
    for (int i = 0; i < lobe_count; ++i) {
        const float turn = glm::two_pi<float>() * static_cast<float>(i) / lobe_count;
        const glm::quat twist = glm::angleAxis(turn, glm::vec3(0, 1, 0)) * glm::angleAxis(0.45F, glm::vec3(1, 0, 0));
        lobes.push_back(placed(ellipsoid({0.024F, 0, 0}, {0.035F, 0.046F, 0.03F}), {.rotation = twist}));
    }
    return placed(join(0.005F, std::move(lobes)), {.translation = figure::skull_centre + 0.187F * bun_bearing,
                                                   .rotation = glm::quat(glm::vec3(0, 1, 0), bun_bearing)});
}

Shape hair() {
    std::vector<Shape> locks{
        overlap(0.012F, ellipsoid(figure::skull_centre, figure::skull_radii + 0.013F),
                behind({0, 1.525F, 0}, {0, -1, 0.85F})),
        // The fringe, swept to both sides of a parting above the left eye.
        lock(bearing(28, 40), bearing(10, 62), bearing(-17, 77), 0.024F),
        lock(bearing(28, 32), bearing(-15, 48), bearing(-44, 83), 0.03F),
        lock(bearing(32, 22), bearing(-48, 36), bearing(-64, 99), 0.033F),
        lock(bearing(50, 12), bearing(-82, 36), bearing(-74, 120), 0.031F),
        lock(bearing(36, 40), bearing(52, 58), bearing(55, 88), 0.025F),
        lock(bearing(48, 27), bearing(80, 55), bearing(73, 120), 0.03F),
    };
    // The rest is drawn back into the bun.
    for (const float side : {1.0F, -1.0F}) {
        locks.push_back(lock(bearing(side * 50, 16), bearing(side * 130, 25), bun_bearing, 0.031F, 0.018F));
        locks.push_back(lock(bearing(side * 80, 45), bearing(side * 130, 52), bun_bearing, 0.03F, 0.018F));
        locks.push_back(lock(bearing(side * 90, 76), bearing(side * 135, 80), bun_bearing, 0.028F, 0.018F));
        locks.push_back(lock(bearing(side * 118, 108), bearing(side * 150, 98), bun_bearing, 0.027F, 0.018F));
        locks.push_back(lock(bearing(side * 157, 124), bearing(side * 170, 98), bun_bearing, 0.028F, 0.018F));
    }
    locks.push_back(bun());
    return join(0.006F, std::move(locks));
}

Shape hair_band() {
    const glm::vec3 centre = figure::skull_centre + 0.15F * bun_bearing;
    return overlap(0.012F, ellipsoid(centre, glm::vec3(0.052F)),
                   slab(centre - 0.011F * bun_bearing, centre + 0.011F * bun_bearing));
}

Shape hand() {
    using figure::wrist;
    std::vector<Shape> digits;
    for (const figure::Finger& finger : figure::fingers()) {
        digits.push_back(tube(finger.knots));
    }
    const Shape palm = join(0.025F, {tube({{wrist - glm::vec3(0.06F, 0, 0.005F), 0.028F}, {wrist, 0.023F}}),
                                     ellipsoid(wrist + glm::vec3(0.056F, -0.001F, 0), {0.046F, 0.017F, 0.042F})});
    return placed(join(0.012F, {palm, join(0, std::move(digits))}), figure::arm);
}

} // namespace

Shape head_shape() {
    const Shape face = join(0.035F, {ellipsoid(figure::skull_centre, figure::skull_radii),
                                     ellipsoid({0, 1.468F, 0.024F}, {0.101F, 0.08F, 0.096F}),
                                     ellipsoid({0, 1.414F, 0.068F}, {0.034F, 0.028F, 0.034F})});
    const Shape ear = placed(carve(0.007F, ellipsoid({0, 0, 0}, {0.023F, 0.029F, 0.011F}),
                                   ellipsoid({0.003F, 0, 0.011F}, {0.012F, 0.017F, 0.01F})),
                             {.translation = {0.124F, 1.495F, 0}, .rotation = glm::quat(glm::vec3(0, 0.6F, -0.2F))});
    return join(0.014F, {face, mirrored(ear), ellipsoid({0, 1.477F, 0.128F}, {0.014F, 0.011F, 0.014F}),
                         tube({{{0, 1.31F, -0.013F}, 0.041F}, {{0, 1.43F, -0.008F}, 0.041F}})});
}

std::vector<Part> body_parts() {
    return {{head_shape(), Paint::skin, 0.003F, 3200},
            {hair(), Paint::hair, 0.003F, 4600},
            {hair_band(), Paint::scarf, 0.003F, 200},
            {hand(), Paint::skin, 0.002F, 1400, true}};
}

} // namespace sinew::samples
