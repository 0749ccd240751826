// The hero's jacket, shirt, scarf, trousers and boots.
#include "figure.h"
#include "hero.h"

namespace sinew::samples {
namespace {

Shape between_heights(float low, float high) {
    return slab({0, low, 0}, {0, high, 0});
}

/// Adds soft folds across `axis` near `centre`. They also keep enough triangles where the limb bends.
Shape creased(Shape cloth, const glm::vec3& centre, const glm::vec3& axis) {
    constexpr float depth = 0.0022F;
    constexpr float spacing = 0.052F;
    constexpr float extent = 0.075F;
    return [=, cloth = std::move(cloth)](const glm::vec3& p) {
        const float along = glm::dot(p - centre, axis);
        const float phase = glm::two_pi<float>() * (along + 0.3F * (p.z - centre.z)) / spacing;
        return cloth(p) + depth * std::sin(phase) * std::exp(-along * along / (extent * extent));
    };
}

Shape torso() {
    return join(0.05F, {ellipsoid({0, 1.165F, 0.002F}, {0.138F, 0.145F, 0.103F}),
                        ellipsoid({0, 0.985F, 0.002F}, {0.134F, 0.17F, 0.101F}),
                        mirrored(tube({{{0.02F, 1.285F, -0.018F}, 0.05F}, {{0.13F, 1.256F, -0.012F}, 0.044F}}))});
}

/// The gap down the front of the open jacket.
Shape jacket_opening() {
    return overlap(0, mirrored(behind({0.04F, 1.1F, 0}, {1, 0.04F, 0})), behind({0, 0, 0.045F}, {0, 0, -1}));
}

Shape jacket() {
    const glm::vec3 cuff = figure::wrist - glm::vec3(0.075F, 0, 0.006F);
    const Shape sleeve = creased(tube({{{0.014F, -0.006F, 0}, 0.052F}, {figure::elbow, 0.047F}, {cuff, 0.043F}}),
                                 figure::elbow, {1, 0, 0});
    const Shape whole = join(0.022F, {torso(), mirrored(placed(sleeve, figure::arm))});
    const Shape below_hem = rounded_box({0, 0.75F, 0}, {0.25F, 0.2F, 0.25F}, 0);
    return carve(0.012F, whole, join(0, {below_hem, jacket_opening()}));
}

Shape hem() {
    return carve(0.01F, overlap(0.012F, grown(torso(), 0.004F), between_heights(0.925F, 0.968F)), jacket_opening());
}

Shape cuff() {
    const glm::vec3 from = figure::wrist - glm::vec3(0.06F, 0, 0.005F);
    const glm::vec3 to = figure::wrist - glm::vec3(0.012F, 0, 0.001F);
    return placed(overlap(0.01F, tube({{from, 0.038F}, {to, 0.034F}}), slab(from, to)), figure::arm);
}

Shape pocket_flap() {
    return overlap(0.005F, grown(torso(), 0.007F), rounded_box({0.087F, 1.165F, 0.11F}, {0.03F, 0.016F, 0.06F}, 0.01F));
}

Shape shirt() {
    return overlap(0.008F, grown(torso(), -0.012F), rounded_box({0, 1.135F, 0.08F}, {0.065F, 0.2F, 0.06F}, 0));
}

Shape scarf() {
    const auto coil = [](float height, float radius, float droop, float thickness) {
        constexpr int segments = 28;
        std::vector<Knot> knots;
        for (int i = 0; i <= segments; ++i) {
            const float turn = glm::two_pi<float>() * static_cast<float>(i) / segments;
            const float front = std::cos(turn);
            knots.push_back({{radius * std::sin(turn), height - droop * front, radius * front - 0.006F}, thickness});
        }
        return tube(std::move(knots));
    };
    const Shape point = overlap(0.008F, grown(torso(), 0.011F),
                                overlap(0.012F, mirrored(behind({0, 1.195F, 0}, {1, -0.75F, 0})),
                                        rounded_box({0, 1.24F, 0.09F}, {0.09F, 0.06F, 0.06F}, 0)));
    return join(0.008F, {coil(1.35F, 0.05F, 0.012F, 0.018F), coil(1.322F, 0.07F, 0.018F, 0.022F), point});
}

Shape seat() {
    return ellipsoid({0, 0.885F, -0.004F}, {0.134F, 0.125F, 0.098F});
}

glm::vec3 on_shin(float height) {
    return glm::mix(figure::ankle, figure::knee, (height - figure::ankle.y) / (figure::knee.y - figure::ankle.y));
}

Shape trousers() {
    const Shape leg = tube({{figure::hip - glm::vec3(0.008F, 0.02F, 0), 0.078F},
                            {figure::knee, 0.057F},
                            {on_shin(0.36F) - glm::vec3(0, 0, 0.005F), 0.057F},
                            {on_shin(0.25F), 0.047F}});
    return join(0.025F, {seat(), mirrored(creased(leg, figure::knee, {0, 1, 0}))});
}

Shape turn_up() {
    return overlap(0.012F, tube({{on_shin(0.2F), 0.056F}, {on_shin(0.25F), 0.058F}}), between_heights(0.205F, 0.25F));
}

Shape belt() {
    return overlap(0.004F, grown(seat(), 0.005F), rounded_box({0, 0.925F, 0.08F}, {0.06F, 0.016F, 0.05F}, 0));
}

Shape buckle() {
    return carve(0.003F, rounded_box({0, 0.925F, 0.095F}, {0.021F, 0.018F, 0.006F}, 0.005F),
                 rounded_box({0, 0.925F, 0.103F}, {0.013F, 0.01F, 0.007F}, 0.002F));
}

Shape foot() {
    const float x = figure::ankle.x;
    return join(0.04F, {ellipsoid({x, 0.04F, -0.012F}, {0.049F, 0.07F, 0.06F}),
                        ellipsoid({x + 0.004F, 0.03F, 0.1F}, {0.056F, 0.052F, 0.083F}),
                        tube({{{x, 0.095F, 0.005F}, 0.038F}, {{x + 0.003F, 0.048F, 0.08F}, 0.032F}})});
}

Shape boot() {
    return join(0.02F, {foot(), tube({{on_shin(0.1F), 0.042F}, {on_shin(0.2F), 0.045F}})});
}

Shape sole() {
    const Shape outline = [upper = foot()](const glm::vec3& p) { return upper({p.x, 0.03F, p.z}) - 0.005F; };
    return overlap(0.01F, outline, between_heights(0, 0.03F));
}

Shape laces() {
    std::vector<Shape> rows;
    for (const glm::vec2& at : {glm::vec2(0.18F, 0.035F), {0.15F, 0.04F}, {0.122F, 0.058F}, {0.1F, 0.085F}}) {
        const glm::vec3 centre(figure::ankle.x, at.x, at.y);
        const glm::vec3 across(0, 0.0045F, -0.05F * (at.y - 0.035F) - 0.001F);
        const glm::vec3 along = 0.0045F * glm::normalize(across);
        rows.push_back(overlap(0, slab(centre - along, centre + along), ellipsoid(centre, glm::vec3(0.026F))));
    }
    return overlap(0.004F, carve(0, grown(boot(), 0.005F), grown(boot(), -0.004F)), join(0, std::move(rows)));
}

} // namespace

std::vector<Part> clothes_parts() {
    return {{jacket(), Paint::jacket, 0.005F, 4600},
            {hem(), Paint::ribbing, 0.004F, 600},
            {cuff(), Paint::ribbing, 0.003F, 240, true},
            {pocket_flap(), Paint::ribbing, 0.002F, 160, true},
            {shirt(), Paint::shirt, 0.004F, 500},
            {scarf(), Paint::scarf, 0.003F, 1200},
            {trousers(), Paint::trousers, 0.005F, 3400},
            {turn_up(), Paint::turn_up, 0.003F, 300, true},
            {belt(), Paint::leather, 0.003F, 120},
            {buckle(), Paint::brass, 0.0015F, 200},
            {overlap(0, boot(), between_heights(0.015F, 0.23F)), Paint::leather, 0.004F, 700, true},
            {sole(), Paint::sole, 0.003F, 360, true},
            {laces(), Paint::sole, 0.0015F, 240, true}};
}

} // namespace sinew::samples
