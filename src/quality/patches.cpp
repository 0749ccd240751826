#include "quality/patches.h"

#include "body/flesh.h"
#include "quality/tuning.h"

#include <sinew/skinning.h>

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
    const double share = static_cast<double>(tuning::surface::triangles) / static_cast<double>(triangles_of(scene) + 1);
    take_triangles(scene, share);
    posed_.points = rest_;
    gauge_ = StretchGauge(posed_, tuning::surface::least_edge * body.size);
    spread_dots(static_cast<float>(std::max(1 / share, 1.0)));
    pick_probes();
    stray_joints_ = count_strays();
}

void Patches::take_triangles(const Scene& scene, double share) {
    constexpr double golden = 0.6180339887498949; // Its multiples follow no pattern that a mesh's triangles have.
    double lot = 0;
    const auto visit = [&](const Primitive& primitive, const Hull& points) {
        std::vector<std::uint32_t> taken(primitive.positions.size(), no_index);
        const auto take = [&](std::uint32_t vertex, const HullPoint& point) {
            if (taken[vertex] == no_index) {
                taken[vertex] = static_cast<std::uint32_t>(rest_.size());
                rest_.push_back(point.position);
                influences_.push_back({.weights = point.weights});
                std::ranges::transform(point.joints, influences_.back().joints.begin(),
                                       [](Index joint) { return static_cast<std::uint16_t>(joint); });
            }
            return taken[vertex];
        };
        for (std::size_t i = 0; primitive.topology == Topology::triangles && i < primitive.indices.size(); i += 3) {
            lot += lot + golden < 1 ? golden : golden - 1;
            if (lot >= share) {
                continue;
            }
            const std::uint32_t* corners = &primitive.indices[i];
            const std::array at{points[corners[0]], points[corners[1]], points[corners[2]]};
            if (std::min({at[0].weights[0], at[1].weights[0], at[2].weights[0]}) > 0) {
                posed_.triangles.push_back({take(corners[0], at[0]), take(corners[1], at[1]), take(corners[2], at[2])});
            }
        }
    };
    visit_surface(scene, body_->skeleton, rest_model(scene, *body_), visit);
}

/// The triangles that were passed over have their share of the area too, so the surface is `whole` times as large.
void Patches::spread_dots(float whole) {
    constexpr glm::vec2 stride(0.7548777F, 0.5698403F); // Roberts's R2 sequence.
    double total = 0;
    for (const Triangle& triangle : posed_.triangles) {
        total += glm::length(area_vector(posed_, triangle));
    }
    if (!(total > 0 && total < std::numeric_limits<float>::max())) {
        return;
    }
    const double disc = total / tuning::surface::dots;
    softness_ = static_cast<float>(disc) / pi * whole;
    glm::vec2 at(0.5F);
    double owed = 0;
    for (const Triangle& triangle : posed_.triangles) {
        const double area = glm::length(area_vector(posed_, triangle));
        for (owed += area / disc; owed >= 1; --owed) {
            at = glm::fract(at + stride);
            const glm::vec2 share = at.x + at.y > 1 ? 1.0F - at : at;
            dots_.push_back({triangle, {1 - share.x - share.y, share}, static_cast<float>(disc / area) * whole});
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
    const auto joint_of = [this](const Dot& dot) { return influences_[dot.triangle[0]].joints[0]; };
    std::vector<glm::vec3> places;
    std::vector<Index> limbs;
    for (const Dot& dot : dots_) {
        places.push_back(place_of(dot));
        limbs.push_back(limb_of[joint_of(dot)]);
    }
    tree_ = WindingTree(places, limbs, softness_);
    std::ranges::transform(tree_.order(), dots_.begin(),
                           [unsorted = dots_](std::uint32_t dot) { return unsorted[dot]; });
    fit_tree();
    for (std::size_t i = 0; i < dots_.size(); ++i) {
        const Index joint = joint_of(dots_[i]);
        const Index limb = limb_of[joint];
        if (!is_lower[joint] || !(windings({limb, {i}})[0] < tuning::surface::free)) {
            continue;
        }
        if (probes_.empty() || probes_.back().limb != limb || probes_.back().dots.size() == WindingTree::lanes) {
            probes_.push_back({limb});
        }
        probes_.back().dots.push_back(i);
    }
}

float Patches::count_strays() const {
    const float reach = tuning::surface::near_skin * body_->size + std::sqrt(softness_);
    glm::vec2 counts(0);
    for (const Chain& chain : body_->chains) {
        for (const Index joint : chain.joints) {
            const glm::vec3 at = body_->skeleton.at(joint);
            const auto is_near = [&](const Dot& dot) { return glm::distance(place_of(dot), at) < reach; };
            if (body_->skeleton[joint].area > 0 && !dots_.empty()) {
                const bool held =
                    tree_.windings({&at, 1}, none)[0] > tuning::surface::outside || std::ranges::any_of(dots_, is_near);
                counts += glm::vec2(held ? 0 : 1, 1);
            }
        }
    }
    return counts.x / std::max(counts.y, 1.0F);
}

void Patches::pose(const Frame& frame) {
    std::vector<Affine> palette;
    palette.reserve(frame.size());
    for (Index joint = 0; joint < std::ssize(frame); ++joint) {
        const auto& [turn, position] = frame[joint];
        palette.push_back(to_affine(Transform{position - turn * body_->skeleton.at(joint), turn}));
    }
    if (!rest_.empty()) {
        skin({.positions = rest_, .influences = influences_}, palette, {.positions = posed_.points});
    }
}

glm::vec3 Patches::place_of(const Dot& dot) const {
    const auto& [a, b, c] = dot.triangle;
    return glm::mat3(posed_.points[a], posed_.points[b], posed_.points[c]) * dot.shares;
}

void Patches::fit_tree() {
    std::vector<Disc> discs(dots_.size());
    std::ranges::transform(dots_, discs.begin(), [this](const Dot& dot) {
        return Disc{place_of(dot), area_vector(posed_, dot.triangle) * dot.portion};
    });
    tree_.fit(std::move(discs));
}

std::array<float, WindingTree::lanes> Patches::windings(const Probes& probes) const {
    std::array<glm::vec3, WindingTree::lanes> places{};
    std::ranges::transform(probes.dots, places.begin(), [this](std::size_t dot) { return place_of(dots_[dot]); });
    return tree_.windings(std::span(places).first(probes.dots.size()), probes.limb);
}

float Patches::buried() {
    fit_tree();
    std::ptrdiff_t inside = 0;
    std::ptrdiff_t all = 0;
    for (const Probes& probes : probes_) {
        const std::array numbers = windings(probes);
        inside += std::count_if(numbers.begin(), numbers.begin() + std::ssize(probes.dots),
                                [](float number) { return number > tuning::surface::inside; });
        all += std::ssize(probes.dots);
    }
    return static_cast<float>(inside) / static_cast<float>(std::max<std::ptrdiff_t>(all, 1));
}

} // namespace sinew::quality
