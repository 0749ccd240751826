#include "perception/cloud.h"

#include "perception/patches.h"

#include <algorithm>
#include <random>

namespace sinew::perception {

CloudSampler::CloudSampler(const Soup& soup) : soup_(&soup) {
    areas_.reserve(soup.triangles.size());
    double sum = 0;
    for (const Triangle& triangle : soup.triangles) {
        sum += glm::length(area_vector(soup, triangle)) + 1e-12;
        areas_.push_back(sum);
    }
    auto next = areas_.begin();
    for (std::size_t step = 0; step <= guide_steps; ++step) {
        const double area = static_cast<double>(step) / guide_steps * sum;
        next = std::find_if(next, areas_.end(), [area](double so_far) { return so_far >= area; });
        guide_.push_back(static_cast<std::uint32_t>(next - areas_.begin()));
    }
}

std::vector<glm::vec3> CloudSampler::sample(unsigned seed, const glm::mat3& turn) const {
    std::mt19937 engine(seed); // The standard fixes an engine's numbers, and not a distribution's.
    const auto share = [&] { return static_cast<double>(engine()) / 0x1p32; };
    std::vector<glm::vec3> cloud(cloud_size);
    for (glm::vec3& point : cloud) {
        const double picked = share();
        const auto step = static_cast<std::size_t>(picked * guide_steps);
        const auto found =
            std::lower_bound(areas_.begin() + guide_[step], areas_.begin() + guide_[step + 1], picked * areas_.back());
        const Triangle& corners = soup_->triangles[found - areas_.begin()];
        const auto outward = static_cast<float>(std::sqrt(share()));
        const glm::vec3 far =
            glm::mix(soup_->points[corners[1]], soup_->points[corners[2]], static_cast<float>(share()));
        point = turn * glm::mix(soup_->points[corners[0]], far, outward);
    }
    return cloud;
}

} // namespace sinew::perception
