// The hero's features: thin patches that are drawn from the front and laid onto the head.
#include "hero.h"

#include <algorithm>

namespace sinew::samples {
namespace {

struct Expression {
    float blink = 0;
    float smile = 0;
    float open = 0;       ///< Metres between the lips.
    float round = 0;      ///< 1 for pursed lips, and below 0 for spread ones.
    glm::vec2 look{0.0F}; ///< Metres by which the irises move, to the hero's left and up.
};

const std::vector<std::pair<std::string, Expression>> morph_targets{
    {"Blink", {.blink = 1}},
    {"Smile", {.smile = 1}},
    {"aa", {.open = 0.022F, .round = 0.25F}},
    {"ih", {.open = 0.004F, .round = -0.3F}},
    {"ou", {.open = 0.004F, .round = 1}},
    {"ee", {.open = 0.011F, .round = -0.1F}},
    {"oh", {.open = 0.018F, .round = 0.8F}},
    {"lookUp", {.look = {0, 0.006F}}},
    {"lookDown", {.look = {0, -0.007F}}},
    {"lookLeft", {.look = {0.006F, 0}}},
    {"lookRight", {.look = {-0.006F, 0}}},
};

/// A patch as seen from the front. `u` runs from -1 to 1 along +X, and `v` from -1 to 1 upwards.
using Outline = std::function<glm::vec2(float u, float v, const Expression&)>;

const glm::vec2 eye_centre{0.052F, 1.508F};
constexpr float eye_half_width = 0.026F;

float arc(float u) {
    return std::sqrt(std::max(1 - u * u, 0.0F));
}

float lower_lid(float u, const Expression& face) {
    return eye_centre.y + 0.002F * u - (0.017F - 0.005F * face.smile - 0.007F * face.blink) * arc(u);
}

float upper_lid(float u, const Expression& face) {
    return glm::mix(eye_centre.y + 0.002F * u + 0.024F * arc(u), lower_lid(u, face), face.blink);
}

glm::vec2 eye_white(float u, float v, const Expression& face) {
    return {eye_centre.x + eye_half_width * u, glm::mix(lower_lid(u, face), upper_lid(u, face), (v + 1) / 2)};
}

/// A disc on the eye, of which the lids hide a part.
Outline eye_disc(const glm::vec2& offset, float radius, float side) {
    return [=](float u, float v, const Expression& face) {
        const glm::vec2 at =
            eye_centre + offset + face.look * glm::vec2(side, 1) + radius * glm::vec2(u, 1.12F * v * arc(u));
        const float across = (at.x - eye_centre.x) / eye_half_width;
        return glm::vec2(at.x, std::min(std::max(at.y, lower_lid(across, face)), upper_lid(across, face)));
    };
}

glm::vec2 lashes(float u, float v, const Expression& face) {
    const float thickness = (0.0021F + 0.0009F * u) * std::sqrt(arc(u)) + 0.0004F;
    const float flare = 0.003F * (v + 1) / 2 * u * (u > 0 ? 1.6F : 0.4F);
    return {eye_centre.x + eye_half_width * u + flare, upper_lid(u, face) + thickness * (v + 0.5F)};
}

glm::vec2 brow(float u, float v, const Expression& face) {
    const float height = 1.553F + 0.004F * face.smile - 0.002F * face.blink - 0.006F * u * u - 0.001F * u;
    return {0.054F + 0.025F * u, height + (0.0036F - 0.0012F * u) * v * std::sqrt(arc(u))};
}

/// The part of the mouth between two shares of its height, counted from the upper lip. Teeth do not grow as it opens.
Outline mouth(float width, float from, float to) {
    return [=](float u, float v, const Expression& face) {
        const float across = u * width;
        const float pursed = std::max(face.round, 0.0F);
        const float curl = (0.009F - 0.001F * face.smile) * (1 - pursed) * across * across;
        const float upper_lip =
            1.441F + 0.003F * face.smile + curl + 0.3F * face.open * arc(across) + 0.005F * pursed * (arc(across) - 1);
        const float gap = (0.002F + (0.008F + 0.011F * face.smile) * (1 - across * across)) * std::sqrt(arc(across));
        const float share = glm::mix(from, to, (1 - v) / 2 * std::sqrt(arc(u)));
        const float depth = to < 1 ? gap * (1 - 0.7F * pursed) : gap + face.open * arc(across);
        return glm::vec2((0.028F + 0.006F * face.smile - 0.017F * face.round) * across, upper_lip - depth * share);
    };
}

Primitive lay_on(const Shape& head, const Outline& outline, float lift, const Expression& face) {
    constexpr std::uint32_t columns = 16;
    constexpr std::uint32_t rows = 3;
    Primitive patch;
    for (std::uint32_t column = 0; column <= columns; ++column) {
        const float u = -std::cos(glm::pi<float>() * (static_cast<float>(column) + 0.1F) / (columns + 0.2F));
        for (std::uint32_t row = 0; row <= rows; ++row) {
            glm::vec3 point(outline(u, 2 * static_cast<float>(row) / rows - 1, face), 0.16F);
            for (int step = 0; step < 24; ++step) {
                point.z -= head(point) - lift;
            }
            patch.positions.push_back(point);
            patch.normals.push_back(gradient(head, point, 0.003F));
            if (column > 0 && row > 0) {
                const std::uint32_t here = column * (rows + 1) + row;
                const std::uint32_t left = here - rows - 1;
                patch.indices.insert(patch.indices.end(), {here, left, left - 1, here, left - 1, here - 1});
            }
        }
    }
    return patch;
}

/// A patch with its morph targets. Each layer lies a little above the one before.
Primitive feature(const Shape& head, const Outline& outline, int layer) {
    const float lift = 0.0009F + 0.0005F * static_cast<float>(layer);
    Primitive patch = lay_on(head, outline, lift, {});
    for (const auto& [name, face] : morph_targets) {
        MorphTarget target{.positions = lay_on(head, outline, lift, face).positions};
        for (std::size_t i = 0; i < patch.positions.size(); ++i) {
            target.positions[i] -= patch.positions[i];
        }
        patch.morph_targets.push_back(std::move(target));
    }
    return patch;
}

} // namespace

Mesh face_mesh() {
    const Shape head = head_shape();
    Mesh face{.name = "Face"};
    for (const auto& [name, expression] : morph_targets) {
        face.morph_names.push_back(name);
    }
    for (const float side : {1.0F, -1.0F}) {
        append(face, Paint::eye, feature(head, eye_white, 0), side);
        append(face, Paint::iris, feature(head, eye_disc({-0.003F, 0.003F}, 0.0165F, side), 1), side);
        append(face, Paint::ink, feature(head, eye_disc({-0.003F, 0.003F}, 0.0102F, side), 2), side);
        append(face, Paint::eye, feature(head, eye_disc({-0.003F + 0.006F * side, 0.01F}, 0.004F, side), 3), side);
        append(face, Paint::ink, feature(head, lashes, 4), side);
        append(face, Paint::hair, feature(head, brow, 1), side);
    }
    append(face, Paint::mouth, feature(head, mouth(1, 0, 1), 0));
    append(face, Paint::eye, feature(head, mouth(0.8F, 0.08F, 0.45F), 1));
    return face;
}

} // namespace sinew::samples
