#include "body.h"

#include "platform/fail.h"
#include "ridges.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

/// The box around the triangles, less any specks that lie far from the rest.
Bounds box_of_bulk(std::span<const glm::vec3> corners) {
    constexpr std::size_t stray_share = 100; // One corner in so many may be a speck's, at either end of an axis.
    Bounds bulk;
    std::vector<float> values(corners.size());
    const auto strays = static_cast<std::ptrdiff_t>(values.size() / stray_share);
    for (int axis = 0; axis < 3; ++axis) {
        std::transform(corners.begin(), corners.end(), values.begin(), [axis](const glm::vec3& p) { return p[axis]; });
        std::nth_element(values.begin(), values.begin() + strays, values.end());
        bulk.min[axis] = values[strays];
        std::nth_element(values.begin(), values.end() - 1 - strays, values.end());
        bulk.max[axis] = values.end()[-1 - strays];
    }
    const float slack = glm::length(bulk.size()) / 2;
    Bounds box;
    for (const glm::vec3& corner : corners) {
        if (glm::distance(corner, glm::clamp(corner, bulk.min, bulk.max)) <= slack) {
            box.add(corner);
        }
    }
    return box;
}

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

Volume body_volume(std::span<const glm::vec3> corners) {
    constexpr float most_cells_along = 176;  // An adult's wrist is then five cells across.
    constexpr float most_solid_cells = 1e5F; // Bounds the time for a stout body, whose limbs are thick too.
    constexpr float rough_cells_along = 40;
    constexpr float widest_gap = 0.06F; // Of the longest side.
    if (corners.empty()) {
        fail(ErrorKind::bad_argument, "there are no triangles to fit a skeleton to");
    }
    const Bounds box = box_of_bulk(corners);
    const float longest = std::max({box.size().x, box.size().y, box.size().z});
    const float farthest = glm::length(glm::max(glm::abs(box.min), glm::abs(box.max)));
    if (!(longest > 1e-12F && longest < 1e12F && longest > 1e-4F * farthest)) {
        fail(ErrorKind::failed, "the mesh is too small, too large or too far from the origin to fit a skeleton to");
    }
    const Volume rough = voxelise(corners, box, longest / rough_cells_along);
    const auto solid =
        static_cast<float>(std::count_if(rough.depths.begin(), rough.depths.end(), [](float d) { return d > 0; }));
    Volume volume =
        voxelise(corners, box, std::max(longest / most_cells_along, rough.cell * std::cbrt(solid / most_solid_cells)));
    bridge_gaps(volume, static_cast<int>(widest_gap * longest / volume.cell));
    return volume;
}

std::array<Mirror, 3> find_mirrors(const Volume& volume) {
    std::array mirrors{find_mirror(volume, 0), find_mirror(volume, 1), find_mirror(volume, 2)};
    std::stable_sort(mirrors.begin(), mirrors.end(),
                     [](const Mirror& a, const Mirror& b) { return a.overlap > b.overlap; });
    return mirrors;
}

SideBranches find_side_branches(const Volume& volume, const Mirror& mirror) {
    constexpr float same_sides = 0.99F;
    const std::vector<Curve> positive = branches_beside(volume, mirror, 1);
    if (mirror.overlap < same_sides) {
        return {branches_beside(volume, mirror, -1), positive};
    }
    std::vector<Curve> negative = positive;
    for (Curve& curve : negative) {
        for (glm::vec3& point : curve) {
            point[mirror.axis] = 2 * mirror.position - point[mirror.axis];
        }
    }
    return {negative, positive};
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

Curve climb(const Body& body, glm::vec3 start, float step) {
    constexpr int window = 2;        // Cells to either side, which follows a slope of 60 degrees.
    constexpr float inertia = 0.12F; // The gain in depth that is worth a cell's move.
    const bool on_mirror = start.x == 0;
    const int across = on_mirror ? 0 : window;
    Curve trace{start};
    for (start.y += step; start.y >= 0 && start.y <= body.size.y; start.y += step) {
        glm::vec3 best = start;
        float best_depth = 0;
        for (int z = -window; z <= window; ++z) {
            for (int x = -across; x <= across; ++x) {
                const glm::vec3 point = start + glm::vec3(x, 0, z);
                const float depth =
                    (on_mirror ? body.depth(point) : body.half_depth(point)) - inertia * glm::length(glm::vec2(x, z));
                if (depth > best_depth) {
                    best_depth = depth;
                    best = point;
                }
            }
        }
        start = best;
        trace.push_back(start);
    }
    return trace;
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
