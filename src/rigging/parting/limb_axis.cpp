#include "rigging/parting/limb_axis.h"

#include "rigging/parting/tuning.h"

namespace sinew::rigging::parting {

LimbAxis::LimbAxis(const Scene& scene, const Body& body, const Chain& chain, const weights::UnitSpace& space)
    : leg_(chain.kind == ChainKind::leg), upright_(body.upright) {
    const Skeleton& skeleton = body.skeleton;
    for (const Index node : scene.skins[0].joints) {
        const Index joint = node < std::ssize(skeleton.joint_of_node) ? skeleton.joint_of_node[node] : none;
        Owner owner = Owner::body;
        if (joint == none) {
            owner = Owner::base;
        } else if (within(skeleton, joint, chain.limb.upper)) {
            owner = Owner::self;
        } else if (body.chain_of[joint] != none && body.chains[body.chain_of[joint]].kind == ChainKind::leg) {
            owner = Owner::leg;
        }
        owners_.push_back(owner);
    }
    const Joints joints = with_tip(chain);
    float along = 0;
    for (auto joint = std::ranges::find(joints, chain.limb.upper); joint < joints.end() - 1; ++joint) {
        std::array ends{skeleton.at(joint[0]) + body.stage.translation, skeleton.at(joint[1]) + body.stage.translation};
        space.enter(ends);
        bones_.push_back({ends[0], ends[1]});
        starts_.push_back(along);
        along += glm::distance(ends[0], ends[1]);
        knee_ = joint[1] == chain.limb.lower || knee_ == 0 ? along : knee_;
        ankle_ = joint[1] == chain.limb.end || ankle_ == 0 ? along : ankle_;
    }
    radii_.resize(bones_.size());
}

float LimbAxis::share(const VertexWeights& weights, Owner owner) const {
    float sum = 0;
    for (const JointWeight& entry : weights) {
        sum += owners_[entry.joint] == owner ? entry.weight : 0.0F;
    }
    return sum;
}

Station LimbAxis::station(const glm::vec3& point) const {
    Station best;
    for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
        const glm::vec3 centre = closest_point(bones_[bone], point);
        if (const float distance = glm::distance(point, centre); distance < best.distance) {
            best = {centre, starts_[bone] + glm::distance(bones_[bone].head, centre), distance, bone};
        }
    }
    return best;
}

bool LimbAxis::measure(const WeldedSkin& skin) {
    std::vector<float> areas(bones_.size());
    for (std::size_t face = 0; face < skin.triangles.size(); ++face) {
        for (const std::uint32_t point : skin.triangles[face]) {
            if (own_share(skin.weights[point]) > 0.5F && !bones_.empty()) {
                const Station at = station(skin.points[point]);
                const float area = skin.area(face);
                radii_[at.bone] += at.distance * area;
                areas[at.bone] += area;
            }
        }
    }
    const float mean = std::accumulate(radii_.begin(), radii_.end(), 0.0F) /
                       std::max(std::accumulate(areas.begin(), areas.end(), 0.0F), 1e-20F);
    for (std::size_t bone = 0; bone < radii_.size(); ++bone) {
        radii_[bone] = radii_[bone] > 0 ? radii_[bone] / areas[bone] : mean;
    }
    return mean > 0;
}

// An animal's upper leg lies in its flank, down to the elbow or the stifle.
float LimbAxis::root_end(float first) const {
    const float stout = radii_.empty() ? 0 : tuning::root::radii * radii_[0];
    const float end = first + std::max(tuning::root::bone_share * knee_, stout);
    return upright_ ? end : std::max(end, knee_);
}

float LimbAxis::shortest_slit() const {
    return std::max(tuning::root::shortest_slit * knee_, radii_.empty() ? 0 : radii_[0]);
}

} // namespace sinew::rigging::parting
