#include "perception/votes.h"

#include <Eigen/Core>

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace sinew::perception {
namespace {

constexpr int reweighting_rounds = 3;
constexpr float outlying = 3; // Spreads from the mean, at which a vote counts half.

/// The votes' places, laid out to be compared with one point at once.
class VotePlaces {
public:
    explicit VotePlaces(std::span<const Vote> votes) : places_(std::ssize(votes), 3) {
        for (Eigen::Index i = 0; i < places_.rows(); ++i) {
            places_.row(i) << votes[i].point.x, votes[i].point.y, votes[i].point.z;
        }
    }

    /// Falls with the eighth power of the distance, so that it never runs out, and the nearest few decide.
    void weigh(const glm::vec3& point, float blur, Eigen::Ref<Eigen::ArrayXf> weights) const {
        weights = (places_.col(0) - point.x).square() + (places_.col(1) - point.y).square() +
                  (places_.col(2) - point.z).square() + blur * blur;
        weights = (weights.minCoeff() / weights).square().square();
        weights *= 1 / weights.sum();
    }

private:
    Eigen::ArrayX3f places_;
};

} // namespace

Region Regions::likeliest() const {
    return static_cast<Region>(std::ranges::max_element(shares) - shares.begin());
}

void Regions::add(const Regions& other, float weight) {
    for (std::size_t i = 0; i < region_count; ++i) {
        shares[i] += weight * other.shares[i];
    }
}

void Regions::normalise() {
    const float sum = std::accumulate(shares.begin(), shares.end(), 0.0F);
    for (float& share : shares) {
        share = sum > 0 ? share / sum : 0;
    }
}

Tally count_votes(std::span<const Vote> votes, std::span<const float> weights) {
    Tally tally;
    for (std::size_t i = 0; i < votes.size(); ++i) {
        tally.regions.add(votes[i].regions, weights[i]);
        tally.weight += weights[i];
    }
    tally.regions.normalise();
    for (std::size_t k = 0; k < tally.marks.size(); ++k) {
        for (int round = 0; round < reweighting_rounds; ++round) {
            glm::dvec3 sum(0);
            double total = 1e-30;
            for (std::size_t i = 0; i < votes.size(); ++i) {
                const float spread = votes[i].spreads[k];
                const float off = round == 0 ? 0 : glm::distance(votes[i].marks[k], tally.marks[k]) / outlying;
                const double weight = weights[i] / (spread * spread + off * off);
                sum += weight * glm::dvec3(votes[i].marks[k]);
                total += weight;
            }
            tally.marks[k] = sum / total;
        }
    }
    return tally;
}

std::vector<float> nearness(std::span<const Vote> votes, const glm::vec3& point, float blur) {
    std::vector<float> weights(votes.size());
    VotePlaces(votes).weigh(point, blur, Eigen::Map<Eigen::ArrayXf>(weights.data(), std::ssize(weights)));
    return weights;
}

std::vector<Regions> regions_at(std::span<const Vote> votes, std::span<const glm::vec3> points, float blur) {
    constexpr float farthest = 1 << 19; // Cubes.
    using Shares = Eigen::Matrix<float, 1, region_count>;
    const VotePlaces places(votes);
    Eigen::Matrix<float, Eigen::Dynamic, region_count> shares(std::ssize(votes), region_count);
    for (Eigen::Index i = 0; i < shares.rows(); ++i) {
        shares.row(i) = Shares(votes[i].regions.shares.data());
    }
    std::unordered_map<std::int64_t, Regions> known;
    std::vector<Regions> found;
    found.reserve(points.size());
    Eigen::ArrayXf weights(shares.rows());
    for (const glm::vec3& point : points) {
        const glm::vec3 cube = glm::clamp(glm::round(point / blur), -farthest, farthest);
        const glm::vec<3, std::int64_t> whole(cube);
        const auto [entry, is_new] = known.try_emplace((whole.x * (1 << 21) + whole.y) * (1 << 21) + whole.z);
        if (is_new) {
            places.weigh(cube * blur, blur, weights);
            Eigen::Map<Shares>(entry->second.shares.data()).noalias() = weights.matrix().transpose() * shares;
        }
        found.push_back(entry->second);
    }
    return found;
}

} // namespace sinew::perception
