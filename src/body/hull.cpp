#include "body/hull.h"

#include "body/flesh.h"
#include "body/tuning.h"

#include <map>

namespace sinew {
namespace {

/// The outermost of some points in each of a set of directions: every 15 degrees about the axis that a foot rolls over,
/// at five leans, and straight to each side.
class Outermost {
public:
    Outermost() { extents_.fill(-std::numeric_limits<float>::infinity()); }

    void add(const HullPoint& point) {
        static const std::array<Row, 3> ways = directions();
        const glm::vec3 at = point.position;
        const auto number = static_cast<std::int32_t>(found_.size());
        std::int32_t records = 0;
        for (std::size_t i = 0; i < count; ++i) { // Without branches, so that the compiler takes several at once.
            const float out = at.x * ways[0][i] + at.y * ways[1][i] + at.z * ways[2][i];
            const std::int32_t further = out > extents_[i] ? -1 : 0;
            holders_[i] = (number & further) | (holders_[i] & ~further);
            extents_[i] = out > extents_[i] ? out : extents_[i];
            records |= further;
        }
        if (records != 0 || found_.empty()) {
            found_.push_back(point);
        }
    }

    [[nodiscard]] Hull hull() const {
        Hull distinct;
        for (std::size_t i = 0; i < count && !found_.empty(); ++i) {
            const HullPoint& point = found_[holders_[i]];
            if (std::ranges::count(distinct, point.position, &HullPoint::position) == 0) {
                distinct.push_back(point);
            }
        }
        return distinct;
    }

private:
    static constexpr std::size_t count = 122;
    using Row = std::array<float, count>;

    static std::array<Row, 3> directions() {
        std::array<Row, 3> ways{Row{1, -1}};
        std::size_t i = 2;
        for (int pitch = 0; pitch < 360; pitch += 15) {
            const float angle = static_cast<float>(pitch) * degree;
            for (const float lean : {-2.5F, -0.5F, 0.0F, 0.5F, 2.5F}) {
                ways[0][i] = lean;
                ways[1][i] = -std::cos(angle);
                ways[2][i++] = std::sin(angle);
            }
        }
        return ways;
    }

    Row extents_{};
    std::array<std::int32_t, count> holders_{}; ///< Positions in `found_`.
    Hull found_;                                ///< Each point that was outermost when it came.
};

/// The row of a placement's matrix that gives one coordinate.
template <int Axis>
glm::vec4 row_of(const Placement& placement) {
    const glm::quat& turn = placement.turn;
    const glm::vec3 v(turn.x, turn.y, turn.z);
    constexpr int next = (Axis + 1) % 3;
    constexpr int last = (Axis + 2) % 3;
    glm::vec4 row(0, 0, 0, placement.position[Axis]);
    row[Axis] = 1 - 2 * (v[next] * v[next] + v[last] * v[last]);
    row[next] = 2 * (v[Axis] * v[next] - turn.w * v[last]);
    row[last] = 2 * (v[Axis] * v[last] + turn.w * v[next]);
    return row;
}

Hull hull_of(const std::vector<Hull>& hulls, const Joints& joints) {
    Hull hull;
    for (const Index joint : joints) {
        hull.insert(hull.end(), hulls[joint].begin(), hulls[joint].end());
    }
    return hull;
}

} // namespace

std::vector<Hull> joint_hulls(const Scene& scene, const Body& body) {
    const float margin = body_tuning::flesh::speck_gap * body.height;
    std::vector<Outermost> outermost(body.skeleton.joints.size());
    visit_surface(scene, body.skeleton, rest_model(scene, body), [&](const Primitive&, const Hull& points) {
        for (const HullPoint& point : points) {
            if (point.weights[0] > 0 && point.position.y > -margin && point.position.y < body.height + margin) {
                outermost[point.joints[0]].add(point);
            }
        }
    });
    std::vector<Hull> hulls(outermost.size());
    std::ranges::transform(outermost, hulls.begin(), &Outermost::hull);
    return hulls;
}

Hull hand_hull(const Body& body, const std::vector<Hull>& hulls, const Limb& arm) {
    const Skeleton& skeleton = body.skeleton;
    const Index forearm = arm.lower != none ? arm.lower : arm.upper;
    Hull hull = hull_of(hulls, branch(skeleton, skeleton[arm.end].use == JointUse::end ? forearm : arm.end));
    std::erase_if(hull, [&](const HullPoint& point) {
        return glm::distance(point.position, skeleton.at(arm.end)) > skeleton.distance(forearm, arm.end);
    });
    return hull;
}

Hull foot_hull(const Body& body, const std::vector<Hull>& hulls, const Limb& leg) {
    const Skeleton& skeleton = body.skeleton;
    Hull hull = hull_of(hulls, branch(skeleton, leg.lower != none ? leg.lower : leg.upper));
    const float top = skeleton.at(leg.end).y + body_tuning::flesh::foot_top * body.leg_length;
    std::erase_if(hull, [top](const HullPoint& point) { return point.position.y > top; });
    if (hull.empty()) {
        const glm::vec3 ball = skeleton[leg.end].reach > 0 ? ankle_to_ball(body, leg) : glm::vec3(0);
        for (const glm::vec3& offset : {ball, upward * ball.y}) {
            hull.push_back({skeleton.at(leg.end) + offset, {leg.end, 0, 0, 0}, {1, 0, 0, 0}});
        }
    }
    return hull;
}

Hull chain_hull(const std::vector<Hull>& hulls, const Chain& chain) {
    return hull_of(hulls, chain.joints);
}

glm::vec3 place(const Body& body, const HullPoint& point, const Frame& frame) {
    glm::vec3 sum(0);
    for (int k = 0; k < 4 && point.weights[k] > 0; ++k) {
        const Placement& joint = frame[point.joints[k]];
        sum += point.weights[k] * (joint.position + joint.turn * (point.position - body.skeleton.at(point.joints[k])));
    }
    return sum;
}

float lowest_point(const Body& body, const Hull& hull, const Frame& frame) {
    float lowest = std::numeric_limits<float>::infinity();
    for (const HullPoint& point : hull) {
        float height = 0;
        for (int k = 0; k < 4 && point.weights[k] > 0; ++k) {
            const glm::vec4 offset(point.position - body.skeleton.at(point.joints[k]), 1);
            height += point.weights[k] * glm::dot(row_of<1>(frame[point.joints[k]]), offset);
        }
        lowest = std::min(lowest, height);
    }
    return lowest;
}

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
                const glm::vec3 offset = point.weights[k] * (point.position - body.skeleton.at(point.joints[k]));
                pull.offsets[0][i] += offset.x;
                pull.offsets[1][i] += offset.y;
                pull.offsets[2][i] += offset.z;
                pull.weights[i] += point.weights[k];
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
        const auto& [offsets, weights, joint] = pulls_[k];
        Bounds& box = boxes[joint];
        for (std::size_t i = 0; i < lanes; ++i) {
            if (weights[i] > 0) {
                box.add(glm::vec3(offsets[0][i], offsets[1][i], offsets[2][i]) / weights[i]);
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

PreparedHull::Lanes PreparedHull::coordinates(std::size_t block, std::span<const glm::vec4> rows) const {
    Lanes sums{};
    for (std::size_t k = first_pulls_[block]; k < first_pulls_[block + 1]; ++k) {
        const auto& [offsets, weights, joint] = pulls_[k];
        const glm::vec4 row = rows[joint];
        for (std::size_t i = 0; i < lanes; ++i) {
            sums[i] += (row.x * offsets[0][i] + row.y * offsets[1][i]) + (row.z * offsets[2][i] + row.w * weights[i]);
        }
    }
    return sums;
}

// A point is a mean of the places that its joints give it, so it is no lower than the lowest of their boxes.
float PreparedHull::lowest(const Frame& frame) const {
    const std::vector<glm::vec4> rows = rows_in<1>(frame);
    std::vector<float> floors(first_extents_.size() - 1, std::numeric_limits<float>::infinity());
    for (std::size_t group = 0; group < floors.size(); ++group) {
        for (std::size_t k = first_extents_[group]; k < first_extents_[group + 1]; ++k) {
            const auto& [centre, half, joint] = extents_[k];
            const glm::vec3 up(rows[joint]);
            floors[group] =
                std::min(floors[group], rows[joint].w + glm::dot(up, centre) - glm::dot(glm::abs(up), half));
        }
    }
    float least = std::numeric_limits<float>::infinity();
    const auto likeliest = static_cast<std::size_t>(std::ranges::min_element(floors) - floors.begin());
    for (std::size_t step = 0; step < floors.size(); ++step) {
        const std::size_t group = step == 0 ? likeliest : step - (step <= likeliest ? 1 : 0);
        if (floors[group] >= least) {
            continue;
        }
        Lanes lows{};
        lows.fill(least);
        for (std::size_t block = group * group_blocks; block < std::min((group + 1) * group_blocks, blocks_); ++block) {
            std::ranges::transform(lows, coordinates(block, rows), lows.begin(),
                                   [](float a, float b) { return b < a ? b : a; });
        }
        least = std::ranges::min(lows);
    }
    return least;
}

std::vector<glm::vec3> PreparedHull::places(const Frame& frame) const {
    const std::array rows{rows_in<0>(frame), rows_in<1>(frame), rows_in<2>(frame)};
    std::vector<glm::vec3> points(blocks_ * lanes);
    for (std::size_t block = 0; block < blocks_; ++block) {
        const std::array all{coordinates(block, rows[0]), coordinates(block, rows[1]), coordinates(block, rows[2])};
        for (std::size_t i = 0; i < lanes; ++i) {
            points[block * lanes + i] = {all[0][i], all[1][i], all[2][i]};
        }
    }
    points.resize(size_);
    return points;
}

glm::vec3 ankle_to_ball(const Body& body, const Limb& leg) {
    const Skeleton& skeleton = body.skeleton;
    const glm::vec3 foot = skeleton.between(leg.end, leg.toe != none ? leg.toe : main_path(skeleton, leg.end).back());
    if (leg.toe != none || glm::length(foot) > body_tuning::flesh::least_foot * body.leg_length) {
        return foot;
    }
    const bool has_foot = body.upright && (skeleton[leg.end].use != JointUse::end || !skeleton.has_flesh);
    return body_tuning::flesh::usual_foot * (has_foot ? body.leg_length : 0.0F);
}

} // namespace sinew
