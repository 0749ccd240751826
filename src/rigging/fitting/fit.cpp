#include "fit.h"

#include "scene/geometry.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

constexpr float missing_part_misfit = 10;

/// Whether a limb found on one side of `body` would lie about as deep on the other.
bool fits_other_side(const Body& body, const FoundLimb& limb) {
    constexpr int samples = 8; // A bone.
    constexpr float least_share = 0.8F;
    float own = 0;
    float other = 0;
    for (std::size_t i = 1; i < limb.joints.size(); ++i) {
        for (int k = 0; k < samples; ++k) {
            const glm::vec3 point = glm::mix(limb.joints[i - 1], limb.joints[i], static_cast<float>(k) / samples);
            if (const float depth = body.depth(point); depth > 1) {
                own += 1;
                other += std::min(body.depth(mirrored(point)) / depth, 1.0F);
            }
        }
    }
    return own > 0 && other > least_share * own;
}

void make_symmetric(const Body& body, std::array<FoundLimb, 2>& sides) {
    constexpr float same_place = 0.015F; // Of the height.
    const std::size_t better = sides[1].misfit < sides[0].misfit ? 1 : 0;
    const FoundLimb& good = sides[better];
    FoundLimb& poor = sides[1 - better];
    const bool alike = std::equal(good.joints.begin(), good.joints.end(), poor.joints.begin(), poor.joints.end(),
                                  [&](auto a, auto b) { return glm::distance(a, b) < same_place * body.size.y; });
    if (alike) {
        for (std::size_t i = 0; i < poor.joints.size(); ++i) {
            poor.joints[i] = (poor.joints[i] + good.joints[i]) / 2.0F;
        }
        sides[better] = poor;
    } else if (fits_other_side(better == 0 ? body : body.reflected(), good)) {
        poor = good;
    }
}

/// Gives each elbow and knee a slight bend the way that the template's goes, which tells an IK solver its pole.
void bend_hinges(const Template& shape, const Limb& limb, std::vector<glm::vec3>& joints) {
    constexpr float least_bend = 0.015F; // Of the distance between its neighbours: about 3.5 degrees in all.
    const auto offset = [](const glm::vec3& before, const glm::vec3& hinge, const glm::vec3& after) {
        const glm::vec3 along = unit_or(after - before, {0, 1, 0});
        return hinge - before - along * glm::dot(hinge - before, along);
    };
    for (std::size_t i = 1; i < limb.end; ++i) {
        const glm::vec3 before = shape.rest(limb.joints[i - 1]);
        const glm::vec3 after = shape.rest(limb.joints[i + 1]);
        const glm::vec3 at_rest = offset(before, shape.rest(limb.joints[i]), after);
        if (glm::length(at_rest) < least_bend * glm::distance(before, after)) {
            continue;
        }
        const glm::vec3 span = joints[i + 1] - joints[i - 1];
        const glm::vec3 way = swing(after - before, span) * unit_or(at_rest, {0, 0, 1});
        const float bend = glm::dot(offset(joints[i - 1], joints[i], joints[i + 1]), way);
        joints[i] += way * std::max(0.0F, least_bend * glm::length(span) - bend);
    }
}

bool is_placed(const FittedJoint& joint) {
    return joint.basis != Basis::none && joint.basis != Basis::absent;
}

} // namespace

void Fit::lack(std::string_view part, const Chain& chain) {
    misfit += missing_part_misfit;
    missing = missing.empty() ? part : missing;
    for (const Index joint : chain) {
        joints[joint].basis = Basis::derived;
        joints[joint].doubt = "the mesh shows no such part";
    }
}

void Fit::doubt(const Limb& limb, std::size_t first, std::size_t last, std::string_view cause) {
    for (std::size_t i = first; i <= last; ++i) {
        for (const Index joint : {limb.joints[i], shape->joints[limb.joints[i]].twin}) {
            joints[joint].doubt = joints[joint].doubt.empty() ? cause : joints[joint].doubt;
        }
    }
}

float excess(float value, float low, float high, float unit) {
    const float beyond = (value - std::clamp(value, low, high)) / unit;
    return beyond * beyond;
}

void place_pair(Fit& fit, const Limb& limb, std::array<FoundLimb, 2> sides) {
    for (FoundLimb& side : sides) {
        side.misfit = side.joints.empty() ? missing_part_misfit : side.misfit;
    }
    make_symmetric(fit.body, sides);
    Chain chain = limb.joints;
    for (std::size_t side = 0; side < 2; ++side) {
        if (sides[side].joints.empty()) {
            const bool is_leg = std::any_of(fit.shape->legs.begin(), fit.shape->legs.end(),
                                            [&](const Limb& leg) { return &leg == &limb; });
            fit.lack(is_leg ? "legs" : "arms", chain);
        } else {
            fit.misfit += sides[side].misfit / 2;
            bend_hinges(*fit.shape, limb, sides[side].joints);
        }
        for (std::size_t i = 0; i < sides[side].joints.size(); ++i) {
            const glm::vec3& position = sides[side].joints[i];
            const bool measured = i == 0 || i == limb.end || i + 1 == chain.size();
            fit.place(chain[i], side == 0 ? position : mirrored(position), measured ? Basis::measured : Basis::derived);
        }
        for (Index& joint : chain) {
            joint = fit.shape->joints[joint].twin;
        }
    }
}

glm::quat bone_swing(const Fit& fit, Index joint) {
    const Template& shape = *fit.shape;
    for (Index i = joint; i != none; i = shape.joints[i].parent) {
        if (const Index aim = shape.joints[i].aim;
            aim != none && is_placed(fit.joints[i]) && is_placed(fit.joints[aim])) {
            return swing(shape.rest(aim) - shape.rest(i), fit.at(aim) - fit.at(i));
        }
    }
    return {1, 0, 0, 0};
}

void carry_the_rest(Fit& fit) {
    const Template& shape = *fit.shape;
    Chain bones; // By the joints at which they end.
    Chain carried;
    for (Index i = 0; i < static_cast<Index>(fit.joints.size()); ++i) {
        const Index parent = shape.joints[i].parent;
        if (fit.joints[i].basis == Basis::none) {
            carried.push_back(i);
        } else if (parent != none && is_placed(fit.joints[i]) && is_placed(fit.joints[parent])) {
            bones.push_back(i);
        }
    }
    for (const Index joint : carried) {
        float nearest = std::numeric_limits<float>::max();
        glm::vec3 position = fit.at(joint);
        for (const Index end : bones) {
            const Index start = shape.joints[end].parent;
            const glm::vec3 bone = shape.rest(end) - shape.rest(start);
            const glm::vec3 from_start = shape.rest(joint) - shape.rest(start);
            const float share = std::clamp(glm::dot(from_start, bone) / (glm::dot(bone, bone) + 1e-12F), 0.0F, 1.0F);
            const glm::vec3 offset = from_start - bone * share;
            if (glm::length(offset) < nearest) {
                nearest = glm::length(offset);
                position = glm::mix(fit.at(start), fit.at(end), share) +
                           swing(bone, fit.at(end) - fit.at(start)) * offset * fit.scale;
            }
        }
        position.x *= std::abs(shape.rest(joint).x) < 1e-3F ? 0.0F : 1.0F;
        fit.place(joint, position, Basis::derived);
    }
}

} // namespace sinew::fitting
