#include "quality/patches.h"

#include "body/flesh.h"
#include "quality/tuning.h"

#include <numeric>

namespace sinew::quality {
namespace {

std::size_t triangles_of(const Scene& scene) {
    std::size_t count = 0;
    for (const Node& node : scene.nodes) {
        for (std::size_t i = 0; node.mesh != none && i < scene.meshes[node.mesh].primitives.size(); ++i) {
            count += scene.meshes[node.mesh].primitives[i].indices.size() / 3;
        }
    }
    return count;
}

} // namespace

Patches::Patches(const Scene& scene, const Body& body) : body_(&body) {
    constexpr double golden = 0.6180339887498949; // Its multiples follow no pattern that a mesh's triangles have.
    const double taken = static_cast<double>(tuning::surface::triangles) / static_cast<double>(triangles_of(scene) + 1);
    double lot = 0;
    const auto visit = [&](const Primitive& primitive, const Hull& points) {
        for (std::size_t i = 0; primitive.topology == Topology::triangles && i < primitive.indices.size(); i += 3) {
            lot += lot + golden < 1 ? golden : golden - 1;
            const auto corner = [&](std::size_t k) -> const auto& {
                return points[primitive.indices[i + k]];
            };
            if (lot < taken && std::min({corner(0).weights[0], corner(1).weights[0], corner(2).weights[0]}) > 0) {
                const auto first = static_cast<std::uint32_t>(corners_.size());
                rest_.triangles.push_back({first, first + 1, first + 2});
                corners_.insert(corners_.end(), {corner(0), corner(1), corner(2)});
                rest_.points.insert(rest_.points.end(), {corner(0).position, corner(1).position, corner(2).position});
            }
        }
    };
    visit_surface(scene, body.skeleton, rest_model(scene, body), visit);
    spread_dots();
    // The triangles that were passed over have their share of the area too.
    const auto whole = static_cast<float>(std::max(1 / taken, 1.0));
    softness_ *= whole;
    for (Dot& dot : dots_) {
        dot.portion *= whole;
    }
    pick_probes();
}

void Patches::spread_dots() {
    constexpr glm::vec2 stride(0.7548777F, 0.5698403F); // Roberts's R2 sequence.
    double total = 0;
    for (const Triangle& triangle : rest_.triangles) {
        total += glm::length(area_vector(rest_, triangle));
    }
    if (!(total > 0 && total < std::numeric_limits<float>::max())) {
        return;
    }
    const double disc = total / tuning::surface::dots;
    softness_ = static_cast<float>(disc) / pi;
    glm::vec2 at(0.5F);
    double owed = 0;
    for (std::size_t i = 0; i < rest_.triangles.size(); ++i) {
        const double area = glm::length(area_vector(rest_, rest_.triangles[i]));
        for (owed += area / disc; owed >= 1; --owed) {
            at = glm::fract(at + stride);
            const glm::vec2 share = at.x + at.y > 1 ? 1.0F - at : at;
            dots_.push_back({i, {1 - share.x - share.y, share}, static_cast<float>(disc / area)});
        }
    }
}

void Patches::pick_probes() {
    const Skeleton& skeleton = body_->skeleton;
    std::vector<Index> limb_of(skeleton.joints.size(), none);
    std::vector<bool> is_lower(skeleton.joints.size(), false);
    for (Index chain = 0; chain < std::ssize(body_->chains); ++chain) {
        const Limb& limb = body_->chains[chain].limb;
        for (const Index joint : limb.upper == none ? Joints() : branch(skeleton, limb.upper)) {
            limb_of[joint] = chain;
            is_lower[joint] = limb.lower == none || within(skeleton, joint, limb.lower);
        }
    }
    for (Dot& dot : dots_) {
        const Index joint = corners_[3 * dot.triangle].joints[0];
        dot.limb = limb_of[joint];
        dot.probes = is_lower[joint];
    }
    std::ranges::stable_sort(dots_, {}, &Dot::limb);
    const std::vector<Discs> at_rest = discs(rest_);
    for (Dot& dot : dots_) {
        dot.probes = dot.probes && winding(at_rest, place_of(dot, rest_), dot.limb) < 0.5F;
    }
}

Soup Patches::posed(const Frame& frame) const {
    std::vector<Affine> palette;
    for (Index joint = 0; joint < std::ssize(frame); ++joint) {
        const auto& [turn, position] = frame[joint];
        palette.push_back(to_affine(Transform{position - turn * body_->skeleton.at(joint), turn}));
    }
    Soup soup = rest_;
    for (std::size_t i = 0; i < corners_.size(); ++i) {
        const HullPoint& corner = corners_[i];
        glm::vec3 sum(0);
        for (int k = 0; k < 4 && corner.weights[k] > 0; ++k) {
            sum += corner.weights[k] * transform_point(palette[corner.joints[k]], corner.position);
        }
        soup.points[i] = sum;
    }
    return soup;
}

float Patches::stretch(const Soup& posed) const {
    const float least = tuning::surface::least_edge * body_->size;
    glm::dvec2 sum(0);
    for (const Triangle& triangle : rest_.triangles) {
        float most = 1;
        for (std::size_t k = 0; k < 3; ++k) {
            const auto edge = [&](const Soup& soup) {
                return glm::distance(soup.points[triangle[k]], soup.points[triangle[(k + 1) % 3]]) + least;
            };
            most = std::max(most, edge(posed) / edge(rest_));
        }
        sum += glm::dvec2(most - 1, 1) * double{glm::length(area_vector(posed, triangle))};
    }
    return sum.y == 0 ? 0.0F : static_cast<float>(sum.x / sum.y);
}

glm::vec3 Patches::place_of(const Dot& dot, const Soup& posed) {
    const glm::vec3* corner = &posed.points[3 * dot.triangle];
    return glm::mat3(corner[0], corner[1], corner[2]) * dot.shares;
}

std::vector<Patches::Discs> Patches::discs(const Soup& posed) const {
    std::vector<Discs> all;
    std::size_t lane = lanes;
    for (const Dot& dot : dots_) {
        if (lane == lanes || all.back().limb != dot.limb) {
            all.push_back({.limb = dot.limb});
            lane = 0;
        }
        const glm::vec3 middle = place_of(dot, posed);
        const glm::vec3 area = area_vector(posed, posed.triangles[dot.triangle]) * dot.portion;
        for (int axis = 0; axis < 3; ++axis) {
            all.back().centres[axis][lane] = middle[axis];
            all.back().areas[axis][lane] = area[axis];
        }
        ++lane;
    }
    return all;
}

float Patches::winding(std::span<const Discs> discs, const glm::vec3& point, Index without) const {
    std::array<float, lanes> sums{};
    for (const auto& [centres, areas, limb] : discs) {
        if (without != none && limb == without) {
            continue;
        }
        for (std::size_t i = 0; i < lanes; ++i) {
            const float x = centres[0][i] - point.x;
            const float y = centres[1][i] - point.y;
            const float z = centres[2][i] - point.z;
            const float squared = x * x + y * y + z * z + softness_;
            sums[i] += (x * areas[0][i] + y * areas[1][i] + z * areas[2][i]) / (squared * std::sqrt(squared));
        }
    }
    return std::abs(std::accumulate(sums.begin(), sums.end(), 0.0F)) / (4 * pi);
}

float Patches::buried(const Soup& posed) const {
    const std::vector<Discs> now = discs(posed);
    glm::vec2 counts(0);
    for (const Dot& dot : dots_) {
        if (dot.probes) {
            counts += glm::vec2(winding(now, place_of(dot, posed), dot.limb) > tuning::surface::inside ? 1 : 0, 1);
        }
    }
    return counts.x / std::max(counts.y, 1.0F);
}

float Patches::stray_joints() const {
    const std::vector<Discs> at_rest = discs(rest_);
    const float reach = tuning::surface::near_skin * body_->size + std::sqrt(softness_);
    glm::vec2 counts(0);
    for (const Chain& chain : body_->chains) {
        for (const Index joint : chain.joints) {
            const glm::vec3 at = body_->skeleton.at(joint);
            const auto is_near = [&](const Dot& dot) { return glm::distance(place_of(dot, rest_), at) < reach; };
            if (body_->skeleton[joint].area > 0 && !dots_.empty()) {
                const bool held =
                    std::ranges::any_of(dots_, is_near) || winding(at_rest, at, none) > tuning::surface::outside;
                counts += glm::vec2(held ? 0 : 1, 1);
            }
        }
    }
    return counts.x / std::max(counts.y, 1.0F);
}

} // namespace sinew::quality
