#include "motion/retargeting/shells.h"

#include "motion/retargeting/tuning.h"

namespace sinew::retargeting {
namespace {

/// The joint whose shell takes the flesh of `joint`, or `none` for an arm's, a foot's or a loose chain's.
/// A skirt's goes to the pelvis, so that it keeps the hands out and does not part the legs.
Index host_of(const Body& body, Index joint) {
    const Skeleton& skeleton = body.skeleton;
    if (body.chain_of[joint] == none) {
        return none;
    }
    const Chain& chain = body.chains[body.chain_of[joint]];
    if (chain.limb.upper != none && !within(skeleton, joint, chain.limb.upper)) {
        return host_of(body, chain.anchor);
    }
    if (chain.kind == ChainKind::leg) {
        const bool foot = within(skeleton, joint, chain.limb.end);
        return foot ? none : (within(skeleton, joint, chain.limb.lower) ? chain.limb.lower : chain.limb.upper);
    }
    if (hangs_from_leg(body, chain)) {
        return body.pelvis();
    }
    if (chain.kind > ChainKind::head) {
        return chain.kind == ChainKind::jaw ? host_of(body, chain.anchor) : none;
    }
    while (joint != body.root && std::ranges::count(chain.joints, joint) == 0) {
        joint = skeleton[joint].parent;
    }
    return joint;
}

} // namespace

Shell::Shell(const Body& body, Index joint, const glm::vec3& axis, std::span<const glm::vec3> points)
    : joint_(joint), axes_(swing(upward, axis)), radii_(rings * bearings, 0.0F) {
    Bounds box;
    for (const glm::vec3& point : points) {
        offset_ += (point - body.skeleton.at(joint)) / static_cast<float>(points.size());
    }
    const auto local = [&](const glm::vec3& point) {
        return glm::conjugate(axes_) * (point - body.skeleton.at(joint) - offset_);
    };
    for (const glm::vec3& point : points) {
        box.add(local(point));
        bound_ = std::max(bound_, glm::length(local(point)));
    }
    bottom_ = box.min.y;
    ring_height_ = std::max(box.size().y / (rings - 1), std::numeric_limits<float>::min());
    bound_ += ring_height_;
    for (const glm::vec3& point : points) {
        const glm::ivec2 at(glm::round(cell(local(point))));
        float& radius = radii_[std::clamp(at.x, 0, rings - 1) * bearings + at.y % bearings];
        radius = std::max(radius, glm::length(horizontal(local(point))));
    }
    // A cell that no sample hit takes the lesser of its neighbours on either side.
    const std::vector<float> hit = radii_;
    for (int i = 0; i < rings * bearings; ++i) {
        const int ring = i / bearings;
        const auto at = [&](int up, int round) {
            return hit[std::clamp(ring + up, 0, rings - 1) * bearings + (i + round + bearings) % bearings];
        };
        radii_[i] = hit[i] > 0 ? hit[i] : std::max(std::min(at(-1, 0), at(1, 0)), std::min(at(0, -1), at(0, 1)));
    }
    for (int ring = 0; ring <= rings; ++ring) {
        glm::vec2 range(radius_at(ring, 0));
        for (int bearing = 0; bearing < bearings; ++bearing) {
            for (const float radius : {radius_at(ring - 1, bearing), radius_at(ring, bearing)}) {
                range = {std::min(range.x, radius), std::max(range.y, radius)};
            }
        }
        limits_[ring] = range * range;
    }
}

glm::vec2 Shell::cell(const glm::vec3& local) const {
    return {std::clamp((local.y - bottom_) / ring_height_, -1.0F, static_cast<float>(rings)),
            (std::atan2(local.x, local.z) / (2 * pi) + 1) * bearings};
}

float Shell::radius_at(int ring, int bearing) const {
    return ring >= 0 && ring < rings ? radii_[ring * bearings + bearing % bearings] : 0.0F;
}

PlacedShell Shell::in(const Frame& frame) const {
    return {this, glm::mat3_cast(frame[joint_].turn * axes_), frame[joint_].position + frame[joint_].turn * offset_,
            bound_};
}

glm::vec2 Shell::limits_at(const glm::vec3& local) const {
    const float above = (local.y - bottom_) / ring_height_ + 1;
    return above > 0 && above < rings + 1 ? limits_[static_cast<std::size_t>(above)] : glm::vec2(0);
}

bool Shell::holds(const PlacedShell& placed, const glm::vec3& point) const {
    if (!placed.within_reach(point, 0)) {
        return false;
    }
    const glm::vec3 local = (point - placed.centre) * placed.axes;
    return local.x * local.x + local.z * local.z < limits_at(local).x || depth(placed, point).depth > 0;
}

Depth Shell::depth(const PlacedShell& placed, const glm::vec3& point) const {
    const glm::vec3 local = (point - placed.centre) * placed.axes;
    if (!(placed.within_reach(point, 0) && local.x * local.x + local.z * local.z < limits_at(local).y)) {
        return {};
    }
    const glm::vec2 at = cell(local);
    const glm::ivec2 low(glm::floor(at));
    const glm::vec2 share = at - glm::vec2(low);
    const auto ring = [&](int up) {
        return glm::mix(radius_at(low.x + up, low.y), radius_at(low.x + up, low.y + 1), share.y);
    };
    const float sideways = glm::mix(ring(0), ring(1), share.x) - glm::length(horizontal(local));
    if (sideways <= 0) {
        return {};
    }
    // Where the surface slopes, as under a chin or a belly, the way out is shorter and slopes too.
    const float slope =
        std::clamp((ring(0) - ring(1)) / ring_height_, -tuned::clearance::steepest, tuned::clearance::steepest);
    const glm::vec3 out = unit_or(horizontal(local), leftward) + upward * slope;
    return {sideways / glm::length(out), placed.axes * glm::normalize(out)};
}

std::vector<Shell> make_shells(const Body& body, const Hull& samples) {
    const Skeleton& skeleton = body.skeleton;
    Joints hosts;
    for (Index joint = 0; joint < skeleton.size(); ++joint) {
        hosts.push_back(host_of(body, joint));
    }
    std::vector<std::vector<glm::vec3>> points(hosts.size());
    for (const HullPoint& sample : samples) {
        for (int k = 0; k < 4 && sample.weights[k] > (k == 0 ? 0.0F : tuned::clearance::shared_flesh); ++k) {
            if (hosts[sample.joints[0]] != none && hosts[sample.joints[k]] != none) {
                points[hosts[sample.joints[k]]].push_back(sample.position);
            }
        }
    }
    std::vector<Shell> shells;
    for (Index joint = 0; joint < skeleton.size(); ++joint) {
        if (points[joint].size() >= tuned::clearance::least_samples) {
            const Limb& limb = body.chains[body.chain_of[joint]].limb;
            const Index next = joint == limb.upper && limb.lower != none ? limb.lower : limb.end;
            shells.emplace_back(body, joint, next != none ? skeleton.between(next, joint) : upward, points[joint]);
        }
    }
    return shells;
}

void find_deepest(std::span<const PlacedShell> shells, std::span<const glm::vec3> points, std::span<Depth> depths) {
    std::ranges::fill(depths, Depth());
    Bounds box;
    for (const glm::vec3& point : points) {
        box.add(point);
    }
    for (const PlacedShell& placed : shells) {
        if (!placed.within_reach(glm::clamp(placed.centre, box.min, box.max), 0)) {
            continue;
        }
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (placed.within_reach(points[i], 0)) {
                const Depth here = placed.shell->depth(placed, points[i]);
                depths[i] = here.depth > depths[i].depth ? here : depths[i];
            }
        }
    }
}

} // namespace sinew::retargeting
