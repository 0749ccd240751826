#include "creatures.h"

#include "geometry/rotations.h"

#include <fmt/format.h>

#include <random>

namespace sinew::test {
namespace {

/// The same numbers with every standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    float operator()(float low, float high) {
        return glm::mix(low, high, static_cast<float>(engine_() >> 8U) / 0x1p24F);
    }
    std::size_t pick(std::size_t count) { return engine_() % count; }

private:
    std::mt19937 engine_;
};

constexpr std::array<std::pair<const char*, float>, 2> both_sides{{{"Left", 1.0F}, {"Right", -1.0F}}};

void add_tube(Figure& figure, const std::vector<glm::vec3>& points, float from_radius, float to_radius) {
    const auto radius = [&](std::size_t i) {
        return glm::mix(from_radius, to_radius, static_cast<float>(i) / static_cast<float>(points.size() - 1));
    };
    for (std::size_t i = 1; i < points.size(); ++i) {
        figure.add_capsule(points[i - 1], points[i], radius(i - 1), radius(i));
    }
}

/// A wing or a fin: a capsule pressed flat along `normal`.
void add_blade(Figure& figure, const glm::vec3& root, const glm::vec3& tip, float width, const glm::vec3& normal) {
    const glm::vec3 flat = unit(across(normal, unit(tip - root)));
    Figure blade;
    blade.add_capsule(root, tip, width / 2, width / 8);
    for (const glm::vec3& corner : blade.corners) {
        figure.corners.push_back(corner - flat * (0.88F * glm::dot(corner - root, flat)));
    }
}

/// With two eyes, and a snout that is `length` long.
void add_head(Figure& figure, const glm::vec3& centre, float radius, float length) {
    const glm::vec3 nose = centre + glm::vec3(0, -0.2F, 1) * length;
    figure.add_capsule(centre, nose, radius, 0.45F * radius);
    figure.joints["Head_End"] = nose + forward * (0.45F * radius);
    for (const auto& [side, x] : both_sides) {
        const glm::vec3 eye = centre + glm::vec3(0.6F * x, 0.4F, 0.55F) * radius;
        figure.add_capsule(eye, eye + forward * (0.01F * radius), 0.2F * radius, 0.2F * radius);
    }
}

void add_tail(Figure& figure, const glm::vec3& root, float length, float rise, float radius) {
    const glm::vec3 tip = figure.joints["Tail_End"] = root + unit({0, rise, -1}) * length;
    add_tube(figure, {root, glm::mix(root, tip, 0.5F) - upward * (0.05F * length), tip}, radius, 0.012F);
}

/// `step` moves the left foot ahead and the right one back.
void add_legs(Figure& figure, const std::string& pair, const glm::vec3& hip, float radius, float step) {
    for (const auto& [side, x] : both_sides) {
        const glm::vec3 root = hip * glm::vec3(x, 1, 1);
        const glm::vec3 paw(root.x * 1.1F, 0.55F * radius, root.z + x * step);
        const glm::vec3 toe = figure.joints[side + pair + "Toe_End"] = paw + forward * (1.5F * radius);
        add_tube(figure, {root, glm::mix(root, paw, 0.45F) + forward * (pair == "Front" ? -0.03F : 0.05F), paw}, radius,
                 paw.y);
        figure.add_capsule(paw, toe, paw.y, paw.y);
    }
}

void add_blades(Figure& figure, const std::string& name, const glm::vec3& root, const glm::vec3& span, float width) {
    for (const auto& [side, x] : both_sides) {
        const glm::vec3 tip = figure.joints[side + name + "_End"] = (root + span) * glm::vec3(x, 1, 1);
        add_blade(figure, root * glm::vec3(x, 1, 1), tip, width, upward);
    }
}

Figure beast(Dice& dice, bool winged) {
    const float height = dice(0.3F, 0.65F);
    const float half = dice(0.24F, 0.38F);
    const float girth = dice(0.12F, 0.18F);
    const float step = dice.pick(2) == 0 ? 0 : dice(0.05F, 0.2F) * height;
    const float neck = dice(0.22F, 0.5F);
    const glm::vec3 chest(0, height, half);
    const glm::vec3 head = chest + unit({0, dice(0.1F, 1.2F), 1}) * neck;
    Figure figure;
    figure.add_capsule({0, height, -half}, chest, 0.9F * girth, girth);
    figure.add_capsule(chest, head, 0.6F * girth, 0.055F);
    add_head(figure, head, dice(0.08F, 0.12F), 0.17F);
    add_tail(figure, {0, height + 0.3F * girth, -half - 0.5F * girth}, 0.55F, dice(-0.3F, 0.6F), 0.045F);
    add_legs(figure, "Front", {0.65F * girth, height - 0.3F * girth, half}, 0.05F, step);
    add_legs(figure, "Hind", {0.65F * girth, height - 0.2F * girth, -half}, 0.06F, -step);
    if (winged) {
        add_blades(figure, "Wing", {0.7F * girth, height + 0.7F * girth, 0.5F * half}, {0.95F, dice(0, 0.5F), -0.15F},
                   0.35F);
    }
    return figure;
}

Figure two_legged(Dice& dice, bool winged) {
    const float height = dice(0.38F, 0.55F);
    const float girth = dice(0.12F, 0.16F);
    const glm::vec3 chest(0, height + dice(0.03F, 0.15F), 0.3F);
    const glm::vec3 head = chest + unit({0, dice(0.3F, 1), 1}) * 0.3F;
    Figure figure;
    figure.add_capsule({0, height, -0.05F}, chest, girth, girth);
    figure.add_capsule(chest, head, 0.6F * girth, 0.055F);
    add_head(figure, head, winged ? 0.075F : 0.11F, winged ? 0.12F : 0.2F);
    add_tail(figure, {0, height, -0.1F}, winged ? 0.4F : 0.9F, dice(-0.1F, 0.2F), 0.7F * girth);
    add_legs(figure, "", {0.7F * girth, height - 0.03F, 0.05F}, winged ? 0.035F : 0.075F, 0);
    if (winged) {
        add_blades(figure, "Wing", chest + glm::vec3(0.7F * girth, 0.04F, -0.05F), {0.8F, dice(-0.1F, 0.4F), -0.1F},
                   0.3F);
    }
    return figure;
}

Figure many_legged(Dice& dice) {
    const std::size_t pairs = 3 + dice.pick(2);
    const float height = dice(0.2F, 0.35F);
    const float reach = dice(0.55F, 0.8F);
    const float belly = dice(0.13F, 0.19F);
    Figure figure;
    figure.add_capsule({0, height, -0.15F}, {0, height, 0.15F}, 0.1F, 0.1F);
    figure.add_capsule({0, height + 0.03F, -0.35F}, {0, height + 0.02F, -0.55F}, belly, belly);
    add_head(figure, {0, height, 0.3F}, 0.09F, 0.04F);
    for (std::size_t i = 0; i < pairs; ++i) {
        const float place = 1 - 2 * static_cast<float>(i) / static_cast<float>(pairs - 1);
        const std::string leg = i == 0 ? "FrontFoot" : (i + 1 == pairs ? "HindFoot" : fmt::format("Leg{}", i + 1));
        for (const auto& [side, x] : both_sides) {
            const glm::vec3 root(0.07F * x, height, 0.15F * place);
            const glm::vec3 out = unit({x, 0, 0.9F * place}) * reach;
            const glm::vec3 tip = figure.joints[side + leg + "_End"] = horizontal(root + out) + upward * 0.015F;
            add_tube(figure, {root, root + 0.4F * out + upward * 0.17F, root + 0.8F * out, tip}, 0.03F, 0.015F);
        }
    }
    return figure;
}

Figure fish(Dice& dice) {
    const float girth = dice(0.1F, 0.17F);
    const float length = dice(0.6F, 0.9F);
    const glm::vec3 stock(0, 0.3F, -length);
    Figure figure;
    figure.add_capsule({0, 0.3F, 0}, stock, girth, 0.03F);
    add_head(figure, {0, 0.3F, 0.08F}, girth, 0.25F);
    add_blades(figure, "Fin", {0.8F * girth, 0.26F, 0}, {0.24F, -0.1F, -0.12F}, 0.15F);
    for (const float y : {0.2F, -0.2F}) {
        add_blade(figure, stock, stock + glm::vec3(0, y, -0.17F), 0.14F, leftward);
    }
    return figure;
}

Figure snake(Dice& dice) {
    const float sway = dice(0, 0.2F);
    std::vector<glm::vec3> points;
    for (int i = 0; i <= 24; ++i) {
        const float back = static_cast<float>(i) / 12;
        points.emplace_back(sway * (1 - std::cos(5 * back)) / 2, 0.05F, -back);
    }
    Figure figure;
    add_tube(figure, points, 0.045F, 0.015F);
    add_head(figure, points.front(), 0.055F, 0.08F);
    figure.joints["Tail_End"] = points.back();
    return figure;
}

/// Where the upper and the lower bone of a left limb point.
using Bearing = std::array<glm::vec3, 2>;

} // namespace

Figure random_person(unsigned seed) {
    constexpr std::array<Bearing, 5> arms{{{{{0.3F, -1, 0}, {0.2F, -1, 0.2F}}},
                                           {{{1, -0.2F, 0}, {1, -0.2F, 0.1F}}},
                                           {{{1, 0, 0.1F}, {0.2F, 1, 0.3F}}},
                                           {{{0.8F, 1, 0}, {0.5F, 1, 0.1F}}},
                                           {{{0.5F, -1, 0.2F}, {0.1F, -0.1F, 1}}}}};
    constexpr Bearing standing{{{0.07F, -1, 0}, {0.03F, -1, 0}}};
    constexpr Bearing crouching{{{0.3F, -0.7F, 0.8F}, {0, -1, -0.4F}}};
    constexpr Bearing sitting{{{0.2F, -0.05F, 1}, {0, -1, 0}}};
    constexpr std::array<std::array<Bearing, 2>, 4> legs{
        {{standing, standing},
         {crouching, crouching},
         {sitting, sitting},
         {{{{{0.06F, -1, 0.45F}, {0, -1, 0.15F}}}, {{{0.06F, -1, -0.2F}, {0, -1, -0.5F}}}}}}};
    Dice dice(seed);
    const float stout = dice(0.9F, 1.25F);
    const float head = dice(0.1F, 0.2F);
    const float shin = dice(0.37F, 0.44F);
    const std::array<Bearing, 2>& stance = legs[dice.pick(legs.size())];
    Figure figure;
    figure.add_capsule({0, 0.53F, 0}, {0, 0.66F, 0}, 0.05F, 0.05F);
    figure.add_capsule({0, 0.63F + head, 0.02F}, {0, 0.66F + head, 0.02F}, head, head);
    float floor = 0;
    for (const auto& [name, x] : both_sides) {
        const std::string side = name;
        const glm::vec3 flip(x, 1, 1);
        const Bearing& arm = arms[dice.pick(arms.size())];
        const Bearing& leg = stance[x > 0 ? 0 : 1];
        const glm::vec3 shoulder = figure.joints[side + "Arm"] = glm::vec3(0.19F * stout, 0.52F, 0) * flip;
        const glm::vec3 elbow = figure.joints[side + "ForeArm"] = shoulder + unit(arm[0]) * flip * 0.28F;
        const glm::vec3 wrist = figure.joints[side + "Hand"] = elbow + unit(arm[1]) * flip * 0.26F;
        const glm::vec3 hip = figure.joints[side + "UpLeg"] = glm::vec3(0.095F * stout, 0, 0) * flip;
        const glm::vec3 knee = figure.joints[side + "Leg"] = hip + unit(leg[0]) * flip * shin;
        const glm::vec3 ankle = figure.joints[side + "Foot"] = knee + unit(leg[1]) * flip * shin;
        figure.add_capsule({0.04F * x, 0.04F, 0}, {0.05F * x, 0.46F, 0}, 0.11F * stout, 0.115F * stout);
        figure.add_capsule({0, 0.51F, 0}, shoulder, 0.07F, 0.055F);
        add_tube(figure, {shoulder, elbow, wrist}, 0.055F * stout, 0.026F);
        add_tube(figure, {glm::mix(elbow, wrist, 1.2F), glm::mix(elbow, wrist, 1.62F)}, 0.038F, 0.025F);
        add_tube(figure, {hip, knee, ankle}, 0.08F * stout, 0.04F);
        figure.add_capsule(ankle + glm::vec3(0, -0.04F, -0.01F), ankle + glm::vec3(0, -0.05F, 0.16F), 0.04F, 0.03F);
        floor = std::min(floor, ankle.y - 0.08F);
    }
    return figure.transformed({.translation = upward * -floor});
}

Figure random_creature(std::string_view plan, unsigned seed) {
    Dice dice(seed);
    if (plan == "quadruped" || plan == "dragon") {
        return beast(dice, plan == "dragon");
    }
    if (plan == "bird" || plan == "theropod") {
        return two_legged(dice, plan == "bird");
    }
    if (plan == "arthropod") {
        return many_legged(dice);
    }
    if (plan == "fish") {
        return fish(dice);
    }
    return plan == "snake" ? snake(dice) : random_person(seed);
}

Figure random_tangle(unsigned seed) {
    Dice dice(seed);
    const auto offset = [&](float most) { return glm::vec3{dice(-most, most), dice(-most, most), dice(-most, most)}; };
    Figure figure;
    std::vector<glm::vec3> ends{glm::vec3(0)};
    for (std::size_t count = 1 + dice.pick(9); count > 0; --count) {
        const glm::vec3 from = ends[dice.pick(ends.size())];
        ends.push_back(from + offset(0.6F));
        const float radius = dice(0.01F, 0.15F);
        figure.add_capsule(from, ends.back(), radius, dice(0.2F, 1) * radius);
    }
    if (seed % 2 == 1) {
        for (std::size_t i = 0; i < figure.corners.size(); ++i) {
            figure.corners[i] =
                i % 3 == 2 && dice.pick(5) == 0 ? figure.corners[i - 1] : figure.corners[i] + offset(0.02F);
        }
    }
    return figure;
}

glm::quat random_heading(unsigned seed) {
    return glm::angleAxis(Dice(~seed)(-pi, pi), upward);
}

} // namespace sinew::test
