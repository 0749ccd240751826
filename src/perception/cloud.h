// Random points on a surface, as the trainer takes them.
#pragma once

#include "geometry/soup.h"

namespace sinew::perception {

class CloudSampler {
public:
    /// `soup` has triangles, and must outlive the sampler.
    explicit CloudSampler(const Soup& soup);

    /// `cloud_size` points, turned by `turn`. A seed gives the same points of the surface on every platform.
    [[nodiscard]] std::vector<glm::vec3> sample(unsigned seed, const glm::mat3& turn) const;

private:
    static constexpr std::size_t guide_steps = 1U << 15U;

    const Soup* soup_;
    std::vector<double> areas_;        ///< Up to and with each triangle.
    std::vector<std::uint32_t> guide_; ///< The triangle at each equal step through the area.
};

} // namespace sinew::perception
