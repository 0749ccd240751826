// Highway compiles this file once for each instruction set, and picks at run time. All of them round alike.
#include "body/hull.h"

#include <map>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "body/prepared_hull.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Writes one coordinate of each point of some blocks to `out`, and returns the least. `first_pulls` has one more entry
/// than there are blocks.
float hull_kernel(const PreparedHull::Pull* pulls, std::span<const std::size_t> first_pulls, const glm::vec4* rows,
                  float* out) {
    constexpr hn::CappedTag<float, PreparedHull::lanes> tag;
    auto least = hn::Set(tag, std::numeric_limits<float>::infinity());
    for (std::size_t block = 0; block + 1 < first_pulls.size(); ++block) {
        for (std::size_t lane = 0; lane < PreparedHull::lanes; lane += hn::Lanes(tag)) {
            auto sums = hn::Zero(tag);
            for (std::size_t k = first_pulls[block]; k < first_pulls[block + 1]; ++k) {
                const auto& [offsets, joint] = pulls[k];
                const glm::vec4& row = rows[joint];
                const auto x = hn::Mul(hn::Set(tag, row.x), hn::LoadU(tag, &offsets[0][lane]));
                const auto y = hn::Mul(hn::Set(tag, row.y), hn::LoadU(tag, &offsets[1][lane]));
                const auto z = hn::Mul(hn::Set(tag, row.z), hn::LoadU(tag, &offsets[2][lane]));
                const auto w = hn::Mul(hn::Set(tag, row.w), hn::LoadU(tag, &offsets[3][lane]));
                sums = hn::Add(sums, hn::Add(hn::Add(x, y), hn::Add(z, w)));
            }
            hn::StoreU(sums, tag, out + block * PreparedHull::lanes + lane);
            least = hn::IfThenElse(hn::Lt(sums, least), sums, least);
        }
    }
    return hn::GetLane(hn::MinOfLanes(tag, least));
}

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(hull_kernel);

PreparedHull::PreparedHull(const Body& body, const Hull& hull)
    : size_(hull.size()), blocks_((size_ + lanes - 1) / lanes) {
    std::vector<Index> slots(body.skeleton.joints.size(), none);
    std::vector<std::size_t> last_pulls;
    for (std::size_t first = 0; first < hull.size(); first += lanes) {
        const std::size_t start = pulls_.size();
        const auto pull_of = [&](Index joint) -> Pull& {
            if (slots[joint] == none) {
                slots[joint] = static_cast<Index>(joints_.size());
                joints_.push_back(joint);
                last_pulls.push_back(0);
            }
            std::size_t& count = last_pulls[slots[joint]];
            if (count <= start) {
                pulls_.push_back({.joint = static_cast<std::size_t>(slots[joint])});
                count = pulls_.size();
            }
            return pulls_[count - 1];
        };
        for (std::size_t i = 0; i < lanes; ++i) {
            const HullPoint& point = hull[std::min(first + i, hull.size() - 1)]; // Spare lanes repeat the last point.
            for (int k = 0; k < 4 && point.weights[k] > 0; ++k) {
                Pull& pull = pull_of(point.joints[k]);
                const glm::vec4 offset(point.position - body.skeleton.at(point.joints[k]), 1);
                for (int column = 0; column < 4; ++column) {
                    pull.offsets[column][i] += point.weights[k] * offset[column];
                }
            }
        }
        first_pulls_.push_back(pulls_.size());
    }
    for (std::size_t block = 0; block < blocks_; block += group_blocks) {
        bound_group(block);
    }
}

void PreparedHull::bound_group(std::size_t first_block) {
    std::map<std::size_t, Bounds> boxes;
    for (std::size_t k = first_pulls_[first_block]; k < first_pulls_[std::min(first_block + group_blocks, blocks_)];
         ++k) {
        const auto& [x, y, z, weights] = pulls_[k].offsets;
        Bounds& box = boxes[pulls_[k].joint];
        for (std::size_t i = 0; i < lanes; ++i) {
            if (weights[i] > 0) {
                box.add(glm::vec3(x[i], y[i], z[i]) / weights[i]);
            }
        }
    }
    for (const auto& [joint, box] : boxes) {
        extents_.push_back({box.centre(), box.size() / 2.0F, joint});
    }
    first_extents_.push_back(extents_.size());
}

template <int Axis>
std::vector<glm::vec4> PreparedHull::rows_in(const Frame& frame) const {
    std::vector<glm::vec4> rows(joints_.size());
    std::ranges::transform(joints_, rows.begin(), [&frame](Index joint) { return row_of<Axis>(frame[joint]); });
    return rows;
}

float PreparedHull::coordinates(std::size_t group, std::span<const glm::vec4> rows, Coordinates& out) const {
    const std::size_t first = group * group_blocks;
    const auto first_pulls = std::span(first_pulls_).subspan(first, std::min(group_blocks, blocks_ - first) + 1);
    return HWY_DYNAMIC_DISPATCH(hull_kernel)(pulls_.data(), first_pulls, rows.data(), out.data());
}

// A point is a mean of the places that its joints give it, so it is no lower than the lowest of their boxes.
float PreparedHull::lowest(const Frame& frame, float ceiling) const {
    const std::vector<glm::vec4> rows = rows_in<1>(frame);
    std::vector<float> floors(first_extents_.size() - 1, std::numeric_limits<float>::infinity());
    for (std::size_t group = 0; group < floors.size(); ++group) {
        for (std::size_t k = first_extents_[group]; k < first_extents_[group + 1]; ++k) {
            const auto& [centre, half, joint] = extents_[k];
            const glm::vec4& up = rows[joint];
            const float depth = std::abs(up.x) * half.x + std::abs(up.y) * half.y + std::abs(up.z) * half.z;
            floors[group] = std::min(floors[group], glm::dot(up, glm::vec4(centre, 1)) - depth);
        }
    }
    float least = ceiling;
    Coordinates heights;
    const auto likeliest = static_cast<std::size_t>(std::ranges::min_element(floors) - floors.begin());
    for (std::size_t step = 0; step < floors.size(); ++step) {
        const std::size_t group = step == 0 ? likeliest : step - (step <= likeliest ? 1 : 0);
        if (!(floors[group] >= least)) {
            least = std::min(least, coordinates(group, rows, heights));
        }
    }
    return least;
}

std::vector<glm::vec3> PreparedHull::places(const Frame& frame) const {
    const std::array rows{rows_in<0>(frame), rows_in<1>(frame), rows_in<2>(frame)};
    std::vector<glm::vec3> points(size_);
    std::array<Coordinates, 3> all;
    for (std::size_t group = 0, first = 0; first < size_; ++group, first += all[0].size()) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            coordinates(group, rows[axis], all[axis]);
        }
        for (std::size_t i = 0; i < std::min(all[0].size(), size_ - first); ++i) {
            points[first + i] = {all[0][i], all[1][i], all[2][i]};
        }
    }
    return points;
}

} // namespace sinew
#endif
