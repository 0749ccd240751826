#include "creatures.h"

#include "painting.h"
#include "surface_nets.h"

namespace sinew::samples {
namespace {

/// Gathers closed pieces into one mesh.
class Sculpture {
public:
    explicit Sculpture(const char* name) : scene_{.nodes = {{.name = name, .mesh = 0}}, .meshes = {{.name = name}}} {}

    /// Each of `patches` paints what lies within its shape, and no earlier patch has.
    void add(const Shape& shape, float cell, std::size_t triangles, const Material& material,
             const std::vector<std::pair<Material, Shape>>& patches = {}) {
        Primitive surface = surface_of(shape, cell, triangles);
        for (const auto& [colour, region] : patches) {
            keep(cut_out(surface, region), colour);
        }
        keep(std::move(surface), material);
    }

    /// A pair of glossy eyes, the left one at `centre`.
    void add_eyes(const glm::vec3& centre, float radius, const glm::vec3& gaze, std::uint32_t iris) {
        const auto spot = [&](const glm::vec3& towards, float size) {
            return mirrored(ellipsoid(centre + radius * glm::normalize(towards), glm::vec3(size * radius)));
        };
        add(mirrored(ellipsoid(centre, glm::vec3(radius))), radius / 7, 700, paint("Iris", iris, 0.3F),
            {{paint("Glint", 0xFFFFFF, 0.3F), spot(gaze + glm::vec3(0, 0.4F, 0.15F), 0.24F)},
             {paint("Pupil", 0x1A1210, 0.25F), spot(gaze, 0.62F)}});
    }

    [[nodiscard]] Scene finished() {
        optimize_vertex_order(scene_);
        return std::move(scene_);
    }

private:
    void keep(Primitive surface, const Material& material) {
        surface.material = static_cast<Index>(scene_.materials.size());
        scene_.materials.push_back(material);
        scene_.meshes[0].primitives.push_back(std::move(surface));
    }

    Scene scene_;
};

/// `shape`, pressed to `share` of its depth along a unit `axis` through `point`.
Shape flattened(Shape shape, const glm::vec3& point, const glm::vec3& axis, float share) {
    return [=, shape = std::move(shape)](const glm::vec3& p) {
        return share * shape(p + axis * (glm::dot(p - point, axis) * (1 / share - 1)));
    };
}

Shape on_the_floor(Shape shape) {
    return overlap(0.008F, std::move(shape), behind({0, 0, 0}, {0, -1, 0}));
}

Shape ball(const glm::vec3& centre, float radius) {
    return ellipsoid(centre, glm::vec3(radius));
}

constexpr float wing_height = 0.56F;

glm::vec3 on_wing(float x, float z) {
    return {x, wing_height, z};
}

/// A bat's arm and fingers.
Shape wing_bones() {
    const glm::vec3 wrist = on_wing(0.56F, 0.27F);
    return join(0.015F, {tube({{{0.07F, 0.52F, 0.15F}, 0.045F}, {on_wing(0.3F, 0.16F), 0.028F}, {wrist, 0.024F}}),
                         tube({{wrist, 0.02F}, {on_wing(0.8F, 0.2F), 0.016F}, {on_wing(0.97F, 0.05F), 0.011F}}),
                         tube({{wrist, 0.018F}, {on_wing(0.72F, -0.13F), 0.011F}}),
                         tube({{wrist, 0.018F}, {on_wing(0.44F, -0.16F), 0.011F}})});
}

/// The skin between them, with a scalloped edge.
Shape wing_skin() {
    Shape skin = rounded_box(on_wing(0.53F, 0.05F), {0.44F, 0.008F, 0.22F}, 0.007F);
    skin = overlap(0, skin, behind(on_wing(0.56F, 0.27F), {0.28F, 0, 0.96F}));
    skin = overlap(0, skin, behind(on_wing(0.8F, 0.2F), {0.66F, 0, 0.75F}));
    skin = carve(0, skin,
                 overlap(0, behind(on_wing(0, 0.16F), {0, 0, -1}), behind(on_wing(0.3F, 0.16F), {0.39F, 0, -0.92F})));
    for (const Knot& bite : {Knot{on_wing(0.965F, -0.2F), 0.25F}, Knot{on_wing(0.6F, -0.31F), 0.215F},
                             Knot{on_wing(0.16F, -0.3F), 0.31F}}) {
        skin = carve(0.004F, skin, ball(bite.centre, bite.radius));
    }
    return skin;
}

} // namespace

Scene fox() {
    const Shape trunk = join(0.08F, {ellipsoid({0, 0.47F, 0.14F}, {0.112F, 0.135F, 0.17F}),
                                     tube({{{0, 0.48F, 0.05F}, 0.1F}, {{0, 0.495F, -0.22F}, 0.092F}}),
                                     tube({{{0, 0.52F, 0.23F}, 0.088F}, {{0, 0.67F, 0.36F}, 0.066F}})});
    const Shape head =
        join(0.04F, {ellipsoid({0, 0.72F, 0.41F}, {0.098F, 0.086F, 0.096F}),
                     tube({{{0, 0.695F, 0.47F}, 0.046F}, {{0, 0.68F, 0.585F}, 0.021F}}),
                     mirrored(tube({{{0.05F, 0.69F, 0.41F}, 0.045F}, {{0.122F, 0.67F, 0.375F}, 0.01F}}))});
    const Shape ear = flattened(tube({{{0.058F, 0.785F, 0.385F}, 0.043F}, {{0.098F, 0.905F, 0.385F}, 0.012F}}),
                                {0, 0, 0.385F}, {0, 0, 1}, 0.55F);
    const Shape foreleg = join(0.02F, {tube({{{0.072F, 0.47F, 0.2F}, 0.058F},
                                             {{0.078F, 0.31F, 0.165F}, 0.038F},
                                             {{0.075F, 0.12F, 0.185F}, 0.025F},
                                             {{0.075F, 0.035F, 0.19F}, 0.024F}}),
                                       ellipsoid({0.075F, 0.02F, 0.21F}, {0.033F, 0.027F, 0.047F})});
    const Shape hind_leg = join(0.02F, {tube({{{0.062F, 0.48F, -0.23F}, 0.076F},
                                              {{0.082F, 0.32F, -0.18F}, 0.046F},
                                              {{0.08F, 0.18F, -0.295F}, 0.026F},
                                              {{0.08F, 0.035F, -0.275F}, 0.023F}}),
                                        ellipsoid({0.08F, 0.02F, -0.255F}, {0.033F, 0.027F, 0.047F})});
    const Shape tail =
        join(0.05F, {tube({{{0, 0.53F, -0.29F}, 0.03F}, {{0, 0.5F, -0.5F}, 0.036F}, {{0, 0.505F, -0.83F}, 0.008F}}),
                     ellipsoid({0, 0.495F, -0.59F}, {0.072F, 0.076F, 0.18F})});
    const Material dark = paint("Socks", 0x3A2622, 0.8F);
    const Shape bib = join(0.04F, {ellipsoid({0, 0.625F, 0.49F}, {0.19F, 0.07F, 0.17F}),
                                   ellipsoid({0, 0.52F, 0.35F}, {0.07F, 0.16F, 0.09F}),
                                   ellipsoid({0, 0.33F, 0.1F}, {0.04F, 0.06F, 0.24F}), ball({0, 0.5F, -0.86F}, 0.17F),
                                   mirrored(ellipsoid({0.076F, 0.835F, 0.41F}, {0.02F, 0.04F, 0.02F}))});
    Sculpture fox("Fox");
    fox.add(on_the_floor(join(0.03F, {trunk, head, tail, mirrored(join(0, {ear, foreleg, hind_leg}))})), 0.007F, 9000,
            paint("Fur", 0xE8782A, 0.8F),
            {{dark, join(0, {behind({0, 0.19F, 0}, {0, 1, 0}), behind({0, 0.868F, 0}, {0, -1, 0})})},
             {paint("Bib", 0xFAF0E0, 0.85F), bib}});
    fox.add(ellipsoid({0, 0.688F, 0.6F}, {0.018F, 0.014F, 0.014F}), 0.003F, 120, paint("Nose", 0x1E1614, 0.35F));
    fox.add_eyes({0.046F, 0.738F, 0.478F}, 0.02F, {0.45F, 0.1F, 0.9F}, 0x8A4B14);
    return fox.finished();
}

Scene dragon() {
    const Shape trunk = join(0.07F, {ellipsoid({0, 0.42F, 0.1F}, {0.125F, 0.135F, 0.19F}),
                                     tube({{{0, 0.41F, 0}, 0.108F}, {{0, 0.41F, -0.19F}, 0.092F}})});
    const Shape neck = tube({{{0, 0.46F, 0.22F}, 0.08F}, {{0, 0.55F, 0.36F}, 0.058F}, {{0, 0.69F, 0.45F}, 0.05F}});
    const Shape head = join(0.035F, {ellipsoid({0, 0.745F, 0.5F}, {0.08F, 0.075F, 0.092F}),
                                     ellipsoid({0, 0.718F, 0.615F}, {0.054F, 0.04F, 0.085F}),
                                     mirrored(ball({0.024F, 0.748F, 0.668F}, 0.01F))});
    const Shape tail = tube({{{0, 0.41F, -0.24F}, 0.076F},
                             {{0, 0.385F, -0.44F}, 0.05F},
                             {{0, 0.365F, -0.68F}, 0.03F},
                             {{0, 0.365F, -0.96F}, 0.011F}});
    const Shape foreleg = join(
        0.025F,
        {tube({{{0.088F, 0.38F, 0.17F}, 0.056F}, {{0.112F, 0.22F, 0.12F}, 0.038F}, {{0.108F, 0.045F, 0.17F}, 0.029F}}),
         ellipsoid({0.108F, 0.02F, 0.195F}, {0.04F, 0.028F, 0.056F})});
    const Shape hind_leg = join(0.025F, {tube({{{0.075F, 0.39F, -0.19F}, 0.076F},
                                               {{0.118F, 0.25F, -0.13F}, 0.048F},
                                               {{0.115F, 0.135F, -0.235F}, 0.031F},
                                               {{0.115F, 0.04F, -0.215F}, 0.029F}}),
                                         ellipsoid({0.115F, 0.02F, -0.185F}, {0.042F, 0.028F, 0.06F})});
    const Shape horn =
        tube({{{0.04F, 0.79F, 0.47F}, 0.021F}, {{0.058F, 0.84F, 0.425F}, 0.015F}, {{0.064F, 0.86F, 0.37F}, 0.006F}});
    std::vector<Shape> crest;
    for (const glm::vec2& at : {glm::vec2(0.33F, 0.6F),
                                {0.23F, 0.56F},
                                {0.1F, 0.56F},
                                {-0.02F, 0.535F},
                                {-0.14F, 0.51F},
                                {-0.26F, 0.49F},
                                {-0.38F, 0.45F},
                                {-0.5F, 0.423F},
                                {-0.62F, 0.403F},
                                {-0.74F, 0.388F}}) {
        crest.push_back(tube({{{0, at.y - 0.01F, at.x}, 0.021F}, {{0, at.y + 0.032F, at.x - 0.022F}, 0.006F}}));
    }
    const Shape body = join(0.035F, {trunk, neck, head, tail, mirrored(join(0, {foreleg, hind_leg, wing_bones()}))});
    const Shape horns = join(0, {mirrored(horn), join(0, std::move(crest))});
    const Shape belly = tube({{{0, 0.66F, 0.62F}, 0.05F},
                              {{0, 0.64F, 0.49F}, 0.05F},
                              {{0, 0.49F, 0.38F}, 0.058F},
                              {{0, 0.36F, 0.26F}, 0.07F},
                              {{0, 0.28F, 0.08F}, 0.066F},
                              {{0, 0.3F, -0.2F}, 0.05F},
                              {{0, 0.33F, -0.7F}, 0.024F}});
    // The wing's bones stand proud of its skin, and keep the colour of the scales.
    const Shape membrane = overlap(0, carve(0, mirrored(grown(wing_skin(), 0.004F)), grown(trunk, 0.01F)),
                                   slab({0, wing_height - 0.0105F, 0}, {0, wing_height + 0.0105F, 0}));
    Sculpture dragon("Dragon");
    dragon.add(on_the_floor(join(0.004F, {body, horns, mirrored(wing_skin())})), 0.007F, 14000,
               paint("Scales", 0x7456C8, 0.55F),
               {{paint("Horn", 0xFFE3A3, 0.5F), carve(0, grown(horns, 0.01F), grown(body, 0.003F))},
                {paint("Belly", 0xF6CF7A, 0.7F), belly},
                {paint("Wing", 0xF28AA5, 0.7F), membrane}});
    dragon.add_eyes({0.05F, 0.77F, 0.545F}, 0.024F, {0.7F, 0.15F, 0.7F}, 0xFFD23E);
    return dragon.finished();
}

Scene ant() {
    const Shape abdomen = placed(ellipsoid({0, 0, 0}, {0.115F, 0.11F, 0.17F}),
                                 {.translation = {0, 0.26F, -0.32F}, .rotation = glm::quat(glm::vec3(-0.2F, 0, 0))});
    const Shape body =
        join(0.02F, {abdomen, ellipsoid({0, 0.25F, 0.01F}, {0.062F, 0.064F, 0.135F}),
                     tube({{{0, 0.26F, -0.18F}, 0.028F}, {{0, 0.26F, 0.1F}, 0.03F}, {{0, 0.3F, 0.2F}, 0.03F}}),
                     ellipsoid({0, 0.32F, 0.265F}, {0.088F, 0.078F, 0.092F})});
    std::vector<Shape> limbs{
        tube({{{0.03F, 0.38F, 0.29F}, 0.011F}, {{0.075F, 0.5F, 0.3F}, 0.009F}, {{0.13F, 0.52F, 0.42F}, 0.012F}}),
        tube({{{0.04F, 0.285F, 0.33F}, 0.018F}, {{0.04F, 0.27F, 0.375F}, 0.013F}, {{0.016F, 0.265F, 0.4F}, 0.006F}})};
    for (const glm::vec3& row : {glm::vec3(0.085F, 0.8F, 0.62F), {0.01F, 1, -0.03F}, {-0.065F, 0.86F, -0.66F}}) {
        const auto out = [&](float reach, float y) {
            return glm::vec3(0.04F + reach * row.y, y, row.x + reach * row.z);
        };
        limbs.push_back(tube({{out(0, 0.235F), 0.021F},
                              {out(0.17F, 0.31F), 0.021F},
                              {out(0.29F, 0.12F), 0.015F},
                              {out(0.35F, 0.008F), 0.011F}}));
    }
    const Shape stripes = join(0, {slab({0, 0, -0.3F}, {0, 0, -0.255F}), slab({0, 0, -0.4F}, {0, 0, -0.355F})});
    Sculpture ant("Ant");
    ant.add(on_the_floor(join(0.012F, {body, mirrored(join(0, std::move(limbs)))})), 0.005F, 8000,
            paint("Shell", 0xC8372D, 0.35F),
            {{paint("Feet", 0x3A1E1C, 0.5F), behind({0, 0.11F, 0}, {0, 1, 0})},
             {paint("Stripes", 0xF5B041, 0.35F), overlap(0, stripes, grown(abdomen, 0.02F))}});
    ant.add_eyes({0.052F, 0.345F, 0.312F}, 0.033F, {0.5F, 0.1F, 0.85F}, 0xFFF6E5);
    return ant.finished();
}

} // namespace sinew::samples
