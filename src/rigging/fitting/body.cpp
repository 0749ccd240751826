#include "body.h"

#include "ridges.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

/// Each run of solid cells along the axis votes for its own middle. The result is twice the winner's position.
int vote_for_mirror(const Volume& volume, int axis, int stride) {
    std::vector<int> votes(2 * static_cast<std::size_t>(volume.size[axis]), 0);
    for (int i = 0; i < static_cast<int>(volume.depths.size()); ++i) {
        if (volume.depths[i] > 0 && volume.depths[i - stride] == 0) {
            int run = 1;
            while (volume.depths[i + run * stride] > 0) {
                ++run;
            }
            votes[2 * volume.place(i)[axis] + run - 1] += run;
        }
    }
    return static_cast<int>(std::max_element(votes.begin(), votes.end()) - votes.begin());
}

Mirror find_mirror(const Volume& volume, int axis) {
    constexpr int tries = 9; // Half cells around the vote.
    glm::ivec3 along(0);
    along[axis] = 1;
    const int stride = volume.index(along);
    const int first = vote_for_mirror(volume, axis, stride) - tries / 2;
    std::array<int, tries> matches{};
    int total = 0;
    for (int i = 0; i < static_cast<int>(volume.depths.size()); ++i) {
        if (volume.depths[i] == 0) {
            continue;
        }
        ++total;
        const int at = volume.place(i)[axis];
        for (int k = 0; k < tries; ++k) {
            const int image = std::clamp(first + k - at, 0, volume.size[axis] - 1);
            matches[k] += volume.depths[i + (image - at) * stride] > 0 ? 1 : 0;
        }
    }
    const auto best = static_cast<int>(std::max_element(matches.begin(), matches.end()) - matches.begin());
    return {axis, static_cast<float>(first + best) / 2,
            static_cast<float>(matches[best]) / static_cast<float>(std::max(total, 1))};
}

std::vector<Curve> branches_beside(const Volume& volume, const Mirror& mirror, float side) {
    constexpr float trunk_depth = 2.5F;   // Cells. A cape is thinner.
    constexpr float trunk_slope = 0.35F;  // Above the noise on a ridge.
    constexpr float least_branch = 0.04F; // Of the volume's longest side.
    const auto offset = [&](const glm::vec3& point) { return side * (point[mirror.axis] - mirror.position) + 0.5F; };
    Volume half = volume;
    for (int i = 0; i < static_cast<int>(half.depths.size()); ++i) {
        if (half.depths[i] > 0) {
            half.depths[i] = std::clamp(offset(half.place(i)), 0.0F, half.depths[i]);
        }
    }
    // The trunk is where the half's ridge is as near to the mirror as to the skin.
    const std::vector<RidgeCell> cells = trace_ridges(half, [&](const RidgeCell& cell) {
        return cell.depth >= trunk_depth && cell.slope < trunk_slope && offset(cell.position) < cell.depth + 1;
    });
    const auto longest = static_cast<float>(std::max({volume.size.x, volume.size.y, volume.size.z}));
    std::vector<Curve> found = branches(half, cells, least_branch * longest);
    for (Curve& curve : found) {
        curve = centred(half, curve);
    }
    return found;
}

/// The box that both halves fill.
Bounds shared_box(const Volume& volume, const Mirror& mirror) {
    std::array<Bounds, 2> halves;
    for (int i = 0; i < static_cast<int>(volume.depths.size()); ++i) {
        if (volume.depths[i] > 0) {
            glm::vec3 point = volume.place(i);
            const float offset = point[mirror.axis] - mirror.position;
            point[mirror.axis] = std::abs(offset);
            if (offset >= 0) {
                halves[0].add(point);
            }
            if (offset <= 0) {
                halves[1].add(point);
            }
        }
    }
    Bounds box{glm::max(halves[0].min, halves[1].min), glm::min(halves[0].max, halves[1].max)};
    box.min[mirror.axis] = mirror.position - box.max[mirror.axis];
    box.max[mirror.axis] += mirror.position;
    return box;
}

} // namespace

std::array<Mirror, 3> find_mirrors(const Volume& volume) {
    std::array mirrors{find_mirror(volume, 0), find_mirror(volume, 1), find_mirror(volume, 2)};
    std::stable_sort(mirrors.begin(), mirrors.end(),
                     [](const Mirror& a, const Mirror& b) { return a.overlap > b.overlap; });
    return mirrors;
}

SideBranches find_side_branches(const Volume& volume, const Mirror& mirror) {
    return {branches_beside(volume, mirror, -1), branches_beside(volume, mirror, 1)};
}

float Body::reach(const glm::vec3& point, const glm::vec3& direction) const {
    return volume->reach(to_grid(point), axes * direction, glm::length(size));
}

Section Body::section(const glm::vec3& point, const glm::vec3& direction) const {
    const Section cut = volume->section(to_grid(point), axes * direction);
    return {from_grid(cut.centre), cut.radius};
}

float Body::half_depth(const glm::vec3& point) const {
    return std::clamp(point.x + 0.5F, 0.0F, depth(point));
}

Body Body::reflected() const {
    Body other = *this;
    other.axes[0] = -axes[0];
    return other;
}

std::vector<Body> stances(const Volume& volume, const Mirror& mirror) {
    const Bounds box = shared_box(volume, mirror);
    std::vector<Body> bodies;
    if (!glm::all(glm::lessThan(box.min, box.max))) {
        return bodies;
    }
    for (int way = 0; way < 8; ++way) {
        glm::vec3 up(0.0F);
        glm::vec3 ahead(0.0F);
        up[(mirror.axis + 1 + way / 4) % 3] = (way & 2) != 0 ? -1.0F : 1.0F;
        ahead[(mirror.axis + 2 - way / 4) % 3] = (way & 1) != 0 ? -1.0F : 1.0F;
        Body body{.volume = &volume, .axes = glm::mat3(glm::cross(up, ahead), up, ahead)};
        body.size = glm::abs(box.size() * body.axes);
        body.origin = box.centre() - up * (body.size.y / 2);
        bodies.push_back(body);
    }
    return bodies;
}

} // namespace sinew::fitting
