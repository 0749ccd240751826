#include "body/seen_limbs.h"

#include "body/flesh.h"
#include "body/regions.h"
#include "perception/network.h"

namespace sinew {

std::vector<std::optional<ChainKind>> seen_limbs(const Scene& scene, const Body& body, std::span<const Affine> model,
                                                 const glm::quat& turn) {
    using namespace perception;
    constexpr float clear = 0.85F;       // The mean chance of one kind,
    constexpr float fewest_patches = 3;  // over at least so many.
    constexpr std::size_t stride = 7919; // A prime, which takes the samples out of their triangles' order.
    const Skeleton& skeleton = body.skeleton;
    std::vector<std::optional<ChainKind>> kinds(skeleton.joints.size());
    const Hull samples = sample_surface(scene, body, model, cloud_size);
    const auto sample = [&](std::size_t i) -> const HullPoint& { return samples[i * stride % samples.size()]; };
    Bounds box;
    for (const HullPoint& point : samples) {
        box.add(point.position);
    }
    const float size = glm::length(box.size());
    if (samples.size() < cloud_size / 2 || !std::isnormal(size) || samples.size() % stride == 0) {
        return kinds;
    }
    std::vector<glm::vec3> cloud;
    cloud.reserve(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        cloud.push_back((sample(i).position - box.centre()) / size);
    }
    const Answer answer = ask_network(cloud, glm::mat3_cast(turn));
    std::vector<Regions> sums(kinds.size());
    std::vector<float> patches(kinds.size());
    for (const Vote& vote : answer.votes) {
        const HullPoint& point = sample(std::ranges::find(cloud, vote.point) - cloud.begin());
        for (Index joint = point.joints[0]; joint != none; joint = skeleton[joint].parent) {
            sums[joint].add(vote.regions, 1);
            patches[joint] += 1;
        }
    }
    const bool swims = answer.kinds[static_cast<std::size_t>(BodyKind::fish)] > clear;
    for (std::size_t joint = 0; joint < kinds.size(); ++joint) {
        for (const ChainKind kind : {ChainKind::leg, ChainKind::wing}) {
            if (patches[joint] >= fewest_patches && chance_of_kind(sums[joint], kind) > clear * patches[joint]) {
                kinds[joint] = swims ? ChainKind::fin : kind;
            }
        }
    }
    return kinds;
}

} // namespace sinew
