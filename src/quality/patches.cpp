#include "quality/patches.h"

#include "body/flesh.h"
#include "quality/tuning.h"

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
    const std::vector<Disc> at_rest = discs(rest_);
    for (std::size_t i = 0; i < dots_.size(); ++i) {
        dots_[i].probes = dots_[i].probes && winding(at_rest, at_rest[i].centre, dots_[i].limb) < 0.5F;
    }
}

Soup Patches::posed(const Frame& frame) const {
    Soup soup = rest_;
    for (std::size_t i = 0; i < corners_.size(); ++i) {
        soup.points[i] = place(*body_, corners_[i], frame);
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

std::vector<Patches::Disc> Patches::discs(const Soup& posed) const {
    std::vector<Disc> all;
    all.reserve(dots_.size());
    for (const Dot& dot : dots_) {
        const glm::vec3* corner = &posed.points[3 * dot.triangle];
        all.push_back({glm::mat3(corner[0], corner[1], corner[2]) * dot.shares,
                       area_vector(posed, posed.triangles[dot.triangle]) * dot.portion});
    }
    return all;
}

float Patches::winding(std::span<const Disc> discs, const glm::vec3& point, Index without) const {
    float sum = 0;
    for (std::size_t i = 0; i < discs.size(); ++i) {
        const glm::vec3 ray = discs[i].centre - point;
        const float squared = glm::dot(ray, ray) + softness_;
        const float angle = glm::dot(ray, discs[i].area) / (squared * std::sqrt(squared));
        sum += without == none || dots_[i].limb != without ? angle : 0.0F;
    }
    return std::abs(sum) / (4 * pi);
}

float Patches::buried(const Soup& posed) const {
    const std::vector<Disc> now = discs(posed);
    glm::vec2 counts(0);
    for (std::size_t i = 0; i < dots_.size(); ++i) {
        if (dots_[i].probes) {
            counts += glm::vec2(winding(now, now[i].centre, dots_[i].limb) > tuning::surface::inside ? 1 : 0, 1);
        }
    }
    return counts.x / std::max(counts.y, 1.0F);
}

float Patches::stray_joints() const {
    const std::vector<Disc> at_rest = discs(rest_);
    const float reach = tuning::surface::near_skin * body_->size + std::sqrt(softness_);
    glm::vec2 counts(0);
    for (const Chain& chain : body_->chains) {
        for (const Index joint : chain.joints) {
            const glm::vec3 at = body_->skeleton.at(joint);
            const auto is_near = [&](const Disc& disc) { return glm::distance(disc.centre, at) < reach; };
            if (body_->skeleton[joint].area > 0 && !dots_.empty()) {
                const bool held =
                    std::ranges::any_of(at_rest, is_near) || winding(at_rest, at, none) > tuning::surface::outside;
                counts += glm::vec2(held ? 0 : 1, 1);
            }
        }
    }
    return counts.x / std::max(counts.y, 1.0F);
}

} // namespace sinew::quality
