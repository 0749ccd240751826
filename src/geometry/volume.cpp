// A cell is inside where few rays from it escape the surface: the ray stabbing of Nooruddin and Turk,
// "Simplification and repair of polygonal models using volumetric techniques" (2003). It needs no winding and no
// closed surface, and it fills a skirt or a helmet.
#include "geometry/volume.h"

#include "geometry/rotations.h"

#include <algorithm>
#include <cstdint>

namespace sinew {
namespace {

using CellMask = std::vector<std::uint8_t>;

constexpr int margin_cells = 2;
constexpr float sample_spacing = 0.5F; // Cells. Near enough that no ray slips through a triangle.

// Of 18 rays. A cell just behind a missing triangle loses five, and one in a right-angled crease nine.
constexpr int escapes_when_outside = 7;
// The same for a cell that is open along two of the six axis directions, as in the slit between two thighs.
constexpr int escapes_in_a_slit = 4;

enum : std::uint8_t { outside_cell, solid_cell, slit_cell };

bool within_grid(const Volume& volume, const glm::vec3& p) {
    const glm::vec3 last(volume.size - 1);
    return p.x >= 0 && p.y >= 0 && p.z >= 0 && p.x < last.x && p.y < last.y && p.z < last.z;
}

void mark_segment(const Volume& volume, const glm::vec3& from, const glm::vec3& to, CellMask& surface) {
    const glm::vec3 last(volume.size - 1);
    const int steps = 1 + static_cast<int>(glm::distance(from, to) / sample_spacing);
    const glm::vec3 step = (to - from) / static_cast<float>(steps);
    for (int i = 0; i <= steps; ++i) {
        const glm::vec3 p = from + step * static_cast<float>(i) + 0.5F;
        if (p.x >= 1 && p.y >= 1 && p.z >= 1 && p.x < last.x && p.y < last.y && p.z < last.z) {
            surface[volume.index(glm::ivec3(p))] = 1;
        }
    }
}

/// Whether a box is so small, and its cells so well marked, that nothing in it could add one.
bool is_marked(const Volume& volume, const glm::vec3& low, const glm::vec3& high, const CellMask& surface) {
    if (!within_grid(volume, low) || !within_grid(volume, high)) {
        return false;
    }
    const glm::ivec3 first(low + 0.499F);
    const glm::ivec3 span = glm::ivec3(high + 0.501F) - first;
    if ((span.x | span.y | span.z) > 1) {
        return false;
    }
    const auto row = [&](int y, int z) {
        const int start = volume.index(first + glm::ivec3(0, y, z));
        return surface[start] & surface[start + span.x];
    };
    return (row(0, 0) & row(span.y, 0) & row(0, span.z) & row(span.y, span.z)) != 0;
}

/// In rows along the longest edge, so that a sliver costs its length and not the square of it.
void mark_triangle(const Volume& volume, std::array<glm::vec3, 3> p, CellMask& surface) {
    const glm::vec3 low = glm::min(p[0], glm::min(p[1], p[2]));
    const glm::vec3 high = glm::max(p[0], glm::max(p[1], p[2]));
    if (is_marked(volume, low, high, surface) || glm::any(glm::lessThan(high, glm::vec3(0))) ||
        glm::any(glm::greaterThan(low, glm::vec3(volume.size)))) {
        return;
    }
    for (int turn = 0; turn < 2; ++turn) {
        if (glm::distance(p[0], p[1]) < std::max(glm::distance(p[1], p[2]), glm::distance(p[2], p[0]))) {
            p = {p[1], p[2], p[0]};
        }
    }
    if (!(glm::distance(p[0], p[1]) < 8 * glm::length(glm::vec3(volume.size)))) {
        return; // A spike to a stray vertex.
    }
    const float height = glm::length(glm::cross(unit_or(p[1] - p[0], {1, 0, 0}), p[2] - p[0]));
    const int rows = 1 + static_cast<int>(height / sample_spacing);
    for (int row = 0; row <= rows; ++row) {
        const float share = static_cast<float>(row) / static_cast<float>(rows);
        mark_segment(volume, glm::mix(p[0], p[2], share), glm::mix(p[1], p[2], share), surface);
    }
}

/// Sets `lit` where a ray that travels by the sum of two strides arrives from beyond the grid. A diagonal ray cannot
/// pass between two cells of the surface. `second` is 0 along an axis.
void cast_rays(const Volume& volume, const CellMask& surface, int first, int second, CellMask& lit) {
    const int step = first + second;
    const glm::ivec3 inner = volume.size - 2;
    const auto nth = [step](int i, int count) { return step > 0 ? 1 + i : count - i; };
    for (int row = 0; row < inner.y * inner.z; ++row) {
        const int start = volume.index({0, nth(row % inner.y, inner.y), nth(row / inner.y, inner.z)});
        std::uint8_t* out = lit.data() + start;
        const std::uint8_t* solid = surface.data() + start;
        if (step == -1) {
            for (int x = inner.x; x >= 1; --x) {
                out[x] = out[x + 1] & ~solid[x];
            }
            continue;
        }
        for (int x = 1; x <= inner.x; ++x) {
            out[x] = out[x - step] & ~(solid[x] | (solid[x - first] & solid[x - second]));
        }
    }
}

/// Empties the slits that lead outside. The others are where rays through two holes happen to cross, and stay solid.
void open_slits(const Volume& volume, CellMask& cells) {
    const int plane = volume.size.x * volume.size.y;
    const std::array steps{1, -1, volume.size.x, -volume.size.x, plane, -plane};
    std::vector<int> waiting;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i] == slit_cell) {
            waiting.push_back(static_cast<int>(i));
        }
    }
    while (!waiting.empty()) {
        const int cell = waiting.back();
        waiting.pop_back();
        if (cells[cell] == slit_cell &&
            std::any_of(steps.begin(), steps.end(), [&](int step) { return cells[cell + step] == outside_cell; })) {
            cells[cell] = outside_cell;
            for (const int step : steps) {
                waiting.push_back(cell + step);
            }
        }
    }
}

CellMask solid_cells(const Volume& volume, const CellMask& surface) {
    const int x = 1;
    const int y = volume.size.x;
    const int z = volume.size.x * volume.size.y;
    CellMask lit(surface.size(), 1);
    const auto count_escapes = [&](std::initializer_list<std::array<int, 2>> lines) {
        CellMask escapes(surface.size(), 0);
        for (const auto& [first, second] : lines) {
            for (const int way : {1, -1}) {
                cast_rays(volume, surface, way * first, way * second, lit);
                std::transform(escapes.begin(), escapes.end(), lit.begin(), escapes.begin(), std::plus<>());
            }
        }
        return escapes;
    };
    const CellMask diagonal = count_escapes({{y, x}, {y, -x}, {z, x}, {z, -x}, {z, y}, {z, -y}});
    CellMask cells = count_escapes({{x, 0}, {y, 0}, {z, 0}});
    std::transform(cells.begin(), cells.end(), diagonal.begin(), cells.begin(), [](int straight, int slanting) {
        const bool in_slit = straight >= 2 && straight + slanting >= escapes_in_a_slit;
        return straight + slanting >= escapes_when_outside ? outside_cell : (in_slit ? slit_cell : solid_cell);
    });
    open_slits(volume, cells);
    return cells;
}

/// The exact Euclidean distance transform, one axis at a time, and then a light blur that leaves smooth ridges.
std::vector<float> depths_of(const Volume& volume, const CellMask& solid) {
    constexpr float least_depth = 0.5F;
    std::vector<int> cells;
    std::vector<float> depths(solid.size(), 0.0F);
    for (std::size_t i = 0; i < solid.size(); ++i) {
        if (solid[i] != outside_cell) {
            cells.push_back(static_cast<int>(i));
            depths[i] = std::numeric_limits<float>::max();
        }
    }
    std::vector<float> next(cells.size());
    const auto update = [&](const auto& rule) {
        std::transform(cells.begin(), cells.end(), next.begin(), rule);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            depths[cells[i]] = next[i];
        }
    };
    const std::array strides{1, volume.size.x, volume.size.x * volume.size.y};
    for (const int stride : strides) {
        update([&](int cell) {
            float least = depths[cell];
            for (int k = 1; static_cast<float>(k * k) < least; ++k) { // Stops at the first cell outside.
                const float beyond = std::min(depths[cell - k * stride], depths[cell + k * stride]);
                least = std::min(least, static_cast<float>(k * k) + beyond);
            }
            return least;
        });
    }
    update([&](int cell) { return std::sqrt(depths[cell]); });
    for (const int stride : strides) {
        update([&](int cell) {
            return std::max(least_depth, (depths[cell - stride] + 2 * depths[cell] + depths[cell + stride]) / 4);
        });
    }
    return depths;
}

} // namespace

float Volume::depth(const glm::vec3& point) const {
    if (!within_grid(*this, point)) {
        return 0;
    }
    const glm::ivec3 corner(point);
    const glm::vec3 share = point - glm::vec3(corner);
    const auto in_plane = [&](int i) {
        return glm::mix(glm::mix(depths[i], depths[i + 1], share.x),
                        glm::mix(depths[i + size.x], depths[i + size.x + 1], share.x), share.y);
    };
    return glm::mix(in_plane(index(corner)), in_plane(index(corner) + size.x * size.y), share.z);
}

bool Volume::inside(const glm::vec3& point) const {
    return within_grid(*this, point) && depths[index(glm::ivec3(point + 0.5F))] > 0;
}

float Volume::reach(const glm::vec3& point, const glm::vec3& direction, float limit) const {
    constexpr float step = 0.25F;
    float length = 0;
    while (length < limit && inside(point + direction * length)) {
        length += step;
    }
    return std::min(length, limit);
}

CrossSection Volume::section(const glm::vec3& point, const glm::vec3& direction) const {
    constexpr int diameters = 6;
    const float limit = 3 * depth(point) + 1; // A palm is up to three times as wide as it is thick.
    const glm::vec3 u = perpendicular(direction);
    const glm::vec3 v = glm::cross(direction, u);
    CrossSection cut{point, 0};
    for (int i = 0; i < diameters; ++i) {
        const float angle = glm::pi<float>() * static_cast<float>(i) / diameters;
        const glm::vec3 radial = u * std::cos(angle) + v * std::sin(angle);
        const float ahead = reach(point, radial, limit);
        const float behind = reach(point, -radial, limit);
        cut.radius += (ahead + behind) / (2 * diameters);
        if (std::max(ahead, behind) < limit) {
            cut.centre += radial * ((ahead - behind) / diameters);
        }
    }
    return cut;
}

float Volume::flatness(const glm::vec3& point, const glm::vec3& direction) const {
    constexpr int diameters = 16;
    constexpr float swelling = 1.6F; // A ray that gets this much deeper has left for a thicker part.
    const float own = std::max(depth(point), 1.0F);
    const auto run = [&](const glm::vec3& way) {
        float waist = 0;
        float least = own;
        float length = 0;
        while (length < 12 * own && inside(point + way * length)) {
            const float here = depth(point + way * length);
            if (here > swelling * own + 1) {
                return waist;
            }
            waist = here <= least + 0.2F ? length : waist;
            least = std::min(least, here);
            length += 0.5F;
        }
        return length;
    };
    const glm::vec3 u = perpendicular(direction);
    const glm::vec3 v = glm::cross(direction, u);
    float widest = 0;
    float narrowest = std::numeric_limits<float>::max();
    for (int i = 0; i < diameters; ++i) {
        const float angle = pi * static_cast<float>(i) / diameters;
        const glm::vec3 radial = u * std::cos(angle) + v * std::sin(angle);
        const float diameter = run(radial) + run(-radial);
        widest = std::max(widest, diameter);
        narrowest = std::min(narrowest, diameter);
    }
    return std::max(widest / std::max(narrowest, 2 * own - 0.5F), 1.0F);
}

Volume voxelise(const Soup& soup, const Bounds& box, float cell) {
    Volume volume;
    volume.cell = cell;
    volume.size = 2 * (glm::ivec3(box.size() / (2 * cell) + 0.5F) + margin_cells) + 1;
    volume.origin = box.centre() - glm::vec3(volume.size / 2) * cell;
    CellMask surface(static_cast<std::size_t>(volume.size.x) * volume.size.y * volume.size.z, 0);
    std::vector<glm::vec3> points(soup.points.size());
    std::ranges::transform(soup.points, points.begin(), [&](const glm::vec3& p) { return volume.from_surface(p); });
    for (const Triangle& triangle : soup.triangles) {
        mark_triangle(volume, {points[triangle[0]], points[triangle[1]], points[triangle[2]]}, surface);
    }
    volume.depths = depths_of(volume, solid_cells(volume, surface));
    return volume;
}

} // namespace sinew
