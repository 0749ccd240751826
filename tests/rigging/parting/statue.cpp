#include "statue.h"

#include "scene/geometry.h"

#include <algorithm>
#include <map>

namespace sinew::test {
namespace {

constexpr glm::vec3 shoulder(0.2F, 1.43F, 0);
constexpr glm::vec3 hip(0.085F, 0.92F, 0);
constexpr float cell = 0.025F;

struct Capsule {
    glm::vec3 from;
    glm::vec3 to;
    glm::vec2 radii;
    bool arm = false;

    /// From its surface, or from that of its mirror image.
    [[nodiscard]] float distance(glm::vec3 point) const {
        point.x = std::abs(point.x);
        const float share = glm::clamp(glm::dot(point - from, to - from) / glm::dot(to - from, to - from), 0.0F, 1.0F);
        return glm::distance(point, glm::mix(from, to, share)) - glm::mix(radii.x, radii.y, share);
    }
};

std::vector<Capsule> capsules_of(const Attitude& attitude) {
    const float x = attitude.stance;
    std::vector<Capsule> capsules{{{0, 1.45F, 0}, {0, 1.6F, 0}, {0.05F, 0.05F}},
                                  {{0, 1.66F, 0}, {0, 1.7F, 0.01F}, {0.1F, 0.1F}},
                                  {{0.05F, 1, 0}, {0.06F, 1.38F, 0}, {0.11F, 0.11F}},
                                  {{0, 1.43F, 0}, shoulder, {0.06F, 0.055F}},
                                  {shoulder, attitude.elbow, {0.05F, 0.045F}, true},
                                  {attitude.elbow, attitude.wrist, {0.045F, 0.038F}, true},
                                  {attitude.wrist, attitude.fingertips, {0.038F, 0.035F}, true},
                                  {hip, {x, 0.5F, 0.01F}, {0.085F, 0.062F}},
                                  {{x, 0.5F, 0.01F}, {x, 0.07F, 0}, {0.062F, 0.05F}},
                                  {{x, 0.04F, 0}, {x + 0.03F, 0.04F, 0.16F}, {0.04F, 0.04F}}};
    if (attitude.robed) {
        capsules.push_back({{0, 0.95F, 0}, {0, 0.42F, 0}, {0.15F, 0.2F}});
    }
    return capsules;
}

/// Marching tetrahedra.
class Mesher {
public:
    explicit Mesher(std::vector<Capsule> capsules) : capsules_(std::move(capsules)) {
        for (int node = 0; node < wide * high * deep; ++node) {
            depths_.push_back(nearest(place(node)).distance(place(node)));
        }
        for (int node = 0; node + wide * high + wide + 1 < std::ssize(depths_); ++node) {
            std::array steps{1, wide, wide * high};
            for (bool more = std::abs(depths_[node]) < 2 * cell; more;
                 more = std::ranges::next_permutation(steps).found) {
                add({node, node + steps[0], node + steps[0] + steps[1], node + steps[0] + steps[1] + steps[2]});
            }
        }
    }

    [[nodiscard]] const Primitive& skin() const { return skin_; }

private:
    static constexpr int wide = 67;
    static constexpr int high = 77;
    static constexpr int deep = 22;

    [[nodiscard]] static glm::vec3 place(int node) {
        return cell *
               (glm::vec3(glm::ivec3(node % wide, node / wide % high, node / wide / high)) - glm::vec3(33, 1.6F, 10));
    }

    [[nodiscard]] const Capsule& nearest(const glm::vec3& point) const {
        const Capsule* best = capsules_.data();
        float least = 10;
        for (const Capsule& capsule : capsules_) {
            if (const float distance = capsule.distance(point); distance < least) {
                least = distance;
                best = &capsule;
            }
        }
        return *best;
    }

    std::uint32_t vertex_between(int in, int out) {
        const auto [entry, is_new] = vertices_.try_emplace({in, out}, static_cast<std::uint32_t>(vertices_.size()));
        if (is_new) {
            const float share = std::clamp(depths_[in] / (depths_[in] - depths_[out]), 0.05F, 0.95F);
            const glm::vec3& point = skin_.positions.emplace_back(glm::mix(place(in), place(out), share));
            skin_.texcoords[0].push_back(nearest(point).arm ? arm_texel : body_texel);
        }
        return entry->second;
    }

    void add(std::array<int, 4> nodes) {
        std::ranges::sort(nodes, {}, [this](int node) { return depths_[node]; });
        const auto inside = std::ranges::count_if(nodes, [this](int node) { return depths_[node] < 0; });
        const auto triangle = [&](std::array<int, 6> ends) {
            const auto middle = [&](std::size_t i) {
                return place(nodes[ends[2 * i]]) + place(nodes[ends[2 * i + 1]]);
            };
            const bool outwards = glm::dot(glm::cross(middle(1) - middle(0), middle(2) - middle(0)),
                                           place(nodes[ends[1]]) - place(nodes[ends[0]])) > 0;
            for (const std::size_t i : {0U, outwards ? 1U : 2U, outwards ? 2U : 1U}) {
                skin_.indices.push_back(vertex_between(nodes[ends[2 * i]], nodes[ends[2 * i + 1]]));
            }
        };
        if (inside == 1) {
            triangle({0, 1, 0, 2, 0, 3});
        } else if (inside == 2) {
            triangle({0, 2, 0, 3, 1, 3});
            triangle({0, 2, 1, 3, 1, 2});
        } else if (inside == 3) {
            triangle({0, 3, 1, 3, 2, 3});
        }
    }

    std::vector<Capsule> capsules_;
    std::vector<float> depths_;
    std::map<std::pair<int, int>, std::uint32_t> vertices_;
    Primitive skin_;
};

} // namespace

Scene statue(const Attitude& attitude) {
    Primitive skin = Mesher(capsules_of(attitude)).skin();
    make_normals(skin);
    skin.morph_targets = {{.positions = std::vector(skin.positions.size(), glm::vec3(0, 1, 0))}};
    return {.nodes = {{.name = "Statue", .mesh = 0, .morph_weights = {0}}},
            .meshes = {{.primitives = {skin}, .morph_names = {"lift"}}}};
}

RigOptions options_for(const Attitude& attitude) {
    RigOptions options{.template_name = "humanoid", .upright = true};
    for (const auto& [side, x] : {std::pair<std::string, float>{"Left", 1}, {"Right", -1}}) {
        for (const Marker& marker : std::vector<Marker>{{"Arm", shoulder},
                                                        {"ForeArm", attitude.elbow},
                                                        {"Hand", attitude.wrist},
                                                        {"Hand_End", attitude.fingertips},
                                                        {"UpLeg", hip},
                                                        {"Leg", {attitude.stance, 0.5F, 0.01F}},
                                                        {"Foot", {attitude.stance, 0.07F, 0}}}) {
            options.markers.push_back({side + marker.joint, marker.position * glm::vec3(x, 1, 1)});
        }
    }
    return options;
}

} // namespace sinew::test
