#include "builder.h"

namespace sinew::test {
namespace {

/// `joints` bones of equal steps through the corners, mirrored for a `side` of -1.
std::vector<glm::vec3> through(const std::vector<glm::vec3>& corners, int joints, float side = 1) {
    std::vector<glm::vec3> points;
    for (int i = 0; i <= joints; ++i) {
        const float place = static_cast<float>(i) * static_cast<float>(corners.size() - 1) / static_cast<float>(joints);
        const std::size_t corner = std::min(static_cast<std::size_t>(place), corners.size() - 2);
        points.push_back(glm::mix(corners[corner], corners[corner + 1], place - static_cast<float>(corner)) *
                         glm::vec3(side, 1, 1));
    }
    return points;
}

std::string letter(int number, float side) {
    return {static_cast<char>((side > 0 ? 'a' : 'd') + number)};
}

} // namespace

Scene insect(float leg, float back, int joints, int pairs) {
    Builder body;
    const glm::vec3 rear(0, 0.5F * leg, 0);
    const glm::vec3 front = rear + back * z_axis;
    const std::string chest = body.chain("s", "Root", through({rear, front}, 3), 0.06F);
    body.chain("n", chest, {front, front + 0.2F * back * z_axis}, 0.08F);
    for (const float side : {1.0F, -1.0F}) {
        for (int pair = 0; pair < pairs; ++pair) {
            const float place = 1 - static_cast<float>(pair) / static_cast<float>(pairs - 1);
            const glm::vec3 hip = glm::mix(rear, front, 0.1F + 0.7F * place) + 0.06F * x_axis;
            const glm::vec3 out = leg * glm::vec3(0.5F, 0, 0.4F * (place - 0.5F));
            body.chain(letter(pair, side), "s" + std::to_string(1 + std::lround(2 * place)),
                       through({hip, hip + out + 0.2F * leg * y_axis, hip + 1.5F * out + (0.02F - hip.y) * y_axis},
                               joints, side));
        }
    }
    return body.finish(true);
}

Scene bird(float wing, float leg, int joints) {
    Builder body;
    const glm::vec3 hips(0, leg + 0.02F, 0);
    const glm::vec3 chest = hips + 0.4F * z_axis;
    const std::string back = body.chain("s", "Root", through({hips, chest}, 2), 0.08F);
    body.add("h", body.chain("n", back, through({chest, chest + glm::vec3(0, 0.1F, 0.2F)}, joints)),
             chest + glm::vec3(0, 0.1F, 0.2F), chest + glm::vec3(0, 0.1F, 0.35F), 0.05F);
    body.chain("t", "s1", through({hips - 0.05F * z_axis, hips - 0.5F * z_axis}, joints));
    for (const float side : {1.0F, -1.0F}) {
        const glm::vec3 shoulder = chest + glm::vec3(0.08F, 0, -0.1F);
        body.chain(letter(0, side), back, through({shoulder, shoulder + wing * x_axis}, joints, side));
        const glm::vec3 hip = hips + 0.07F * x_axis;
        body.chain(
            letter(1, side), "s1",
            through({hip, hip + leg * glm::vec3(0, -0.5F, 0.12F), hip - leg * y_axis, hip + glm::vec3(0, -leg, 0.08F)},
                    3, side));
    }
    return body.finish(true);
}

Scene fish(float length, int joints, bool fins) {
    Builder body;
    const glm::vec3 gills(0, 0.2F, 0);
    body.chain("n", "Root", {gills, gills + 0.15F * length * z_axis}, 0.06F);
    body.chain("t", "n1", through({gills - 0.01F * z_axis, gills - 0.85F * length * z_axis}, joints));
    for (const float side : fins ? std::vector{1.0F, -1.0F} : std::vector<float>()) {
        body.chain(
            letter(0, side), "t1",
            through({gills + glm::vec3(0.03F, 0, -0.05F), gills + length * glm::vec3(0.2F, -0.05F, -0.12F)}, 2, side));
    }
    return body.finish(true);
}

Scene blocky(float arm, float leg) {
    Builder body;
    const glm::vec3 hips(0, leg + 0.05F, 0);
    body.add("s1", "Root", hips, hips + 0.5F * y_axis, 0.1F);
    body.add("n1", "s1", hips + 0.55F * y_axis, hips + 0.8F * y_axis, 0.12F);
    for (const float side : {1.0F, -1.0F}) {
        const glm::vec3 shoulder = hips + glm::vec3(0.2F, 0.45F, 0);
        body.chain(letter(0, side), "s1", through({shoulder, shoulder + arm * x_axis}, 1, side), 0.05F);
        body.chain(letter(1, side), "s1", through({hips + 0.1F * x_axis, {0.1F, 0.05F, 0}}, 1, side), 0.05F);
    }
    return body.finish(true);
}

} // namespace sinew::test
