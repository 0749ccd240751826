// A base or a ground is a wide, low plate, with little standing on it.
#include "pieces.h"

#include "geometry/rotations.h"
#include "geometry/volume.h"

#include <map>

namespace sinew::rigging::fitting {
namespace {

/// Lengths are shares of the height.
constexpr struct {
    float level = 0.97F;     // The cosine up to which a triangle is part of a plate.
    float highest = 0.35F;   // A plate's top.
    float even = 0.004F;     // The heights within one plate.
    float narrowest = 0.22F; // A plate's width, each way. Feet are narrower.
    float least_fill = 0.6F; // Of a plate's box. A disc fills 0.78, and two large feet less.
    float most_load = 0.33F; // The cross section just above a plate, over the plate's area.
    float clearance = 0.04F; // How far above a plate that is measured.
    float flattest = 0.6F;   // A lumpy base's height over its width.
    float most_sunk = 0.5F;  // Of its height, by what stands on it.
} bases;

struct Plate {
    Bounds box{};
    float area = 0;
    std::uint32_t piece = no_index; ///< Where it is one whole piece.
};

/// Whether what is above `plate` rests on a small part of it. `up` is an axis.
bool bears_little(const Soup& soup, const Plate& plate, int up, float height) {
    constexpr float cells = 40;
    const float top = plate.box.max[up];
    Bounds above;
    for (const glm::vec3& point : soup.points) {
        if (point[up] > top + bases.even * height) {
            above.add(point);
        }
    }
    if (above.empty()) {
        return false;
    }
    above.add(glm::mix(above.min, plate.box.max, glm::equal(glm::ivec3(0, 1, 2), glm::ivec3(up))));
    const Volume volume = voxelise(soup, above, std::max({above.size().x, above.size().y, above.size().z}) / cells);
    const float layer =
        std::round((top - volume.origin[up]) / volume.cell + std::max(bases.clearance * height / volume.cell, 2.0F));
    float load = 0;
    bool centred_on_it = false;
    for (int i = 0; i < static_cast<int>(volume.depths.size()); ++i) {
        glm::vec3 point = volume.place(i);
        if (volume.depths[i] > 0 && point[up] == layer) {
            load += volume.cell * volume.cell * std::min(volume.depths[i], 1.0F);
            point = volume.to_surface(point);
            point[up] = top;
            centred_on_it = centred_on_it || point == glm::clamp(point, plate.box.min, plate.box.max);
        }
    }
    return centred_on_it && load < bases.most_load * plate.area;
}

/// The level faces at each height, and the lumpy pieces that lie under all else.
std::vector<Plate> find_plates(const Soup& soup, const Labels& labels, const Bounds& box, int up) {
    const float height = box.size()[up];
    std::map<int, Plate, std::greater<>> levels;
    for (const Triangle& triangle : soup.triangles) {
        const glm::vec3 area = area_vector(soup, triangle);
        const float share = (centroid(soup, triangle)[up] - box.min[up]) / height;
        if (std::abs(area[up]) > bases.level * glm::length(area) && share < bases.highest) {
            Plate& plate = levels[static_cast<int>(std::lround(share / bases.even))];
            plate.area += std::abs(area[up]);
            for (const std::uint32_t vertex : triangle) {
                plate.box.add(soup.points[vertex]);
            }
        }
    }
    std::vector<Plate> plates;
    const std::vector<Piece> pieces = measure_pieces(soup, labels);
    const auto lowest = std::ranges::min_element(pieces, {}, [&](const Piece& piece) { return piece.box.min[up]; });
    const glm::vec3 size = lowest->box.size();
    const bool under_all = std::ranges::all_of(pieces, [&](const Piece& other) {
        return &other == &*lowest || other.box.min[up] > lowest->box.max[up] - bases.most_sunk * size[up];
    });
    if (under_all && size[up] < bases.highest * height &&
        size[up] < bases.flattest * std::min(size[(up + 1) % 3], size[(up + 2) % 3])) {
        plates.push_back({lowest->box, std::min(lowest->area / 2, size[(up + 1) % 3] * size[(up + 2) % 3]),
                          static_cast<std::uint32_t>(lowest - pieces.begin())});
    }
    for (const auto& [level, plate] : levels) {
        plates.push_back(plate);
    }
    std::ranges::stable_sort(plates, std::greater(), [&](const Plate& plate) { return plate.box.max[up]; });
    return plates;
}

/// What lies under the plate's top, but for feet of other pieces that are sunk into it.
std::vector<bool> under(const Soup& soup, const Labels& labels, const Plate& plate, int up, float height) {
    const float top = plate.box.max[up] + bases.even * height / 2;
    const std::vector<Piece> pieces = measure_pieces(soup, labels);
    std::vector<float> areas(pieces.size(), 0.0F);
    for (const Triangle& triangle : soup.triangles) {
        if (centroid(soup, triangle)[up] <= top) {
            areas[labels.of[triangle[0]]] += glm::length(area_vector(soup, triangle));
        }
    }
    std::vector<bool> base(soup.points.size());
    for (std::size_t i = 0; i < base.size(); ++i) {
        const std::uint32_t piece = labels.of[i];
        const bool fused = plate.piece == no_index && areas[piece] > plate.area / 2;
        base[i] = soup.points[i][up] <= top && (fused || pieces[piece].box.max[up] <= top);
    }
    return base;
}

} // namespace

std::vector<bool> find_base(const Soup& soup, const Labels& pieces) {
    const Bounds box = box_of(soup);
    for (const int up : {1, 2}) { // The two ups that files have.
        const float height = box.size()[up];
        if (!(height > 1e-4F * glm::length(box.size()))) {
            continue;
        }
        for (const Plate& plate : find_plates(soup, pieces, box, up)) {
            const glm::vec2 sides(plate.box.size()[(up + 1) % 3], plate.box.size()[(up + 2) % 3]);
            // A cape or a shield at the back of an upright body is no base, so along Z it must be all that is there.
            const bool spans = up == 1 || height > std::max(box.size().x, box.size().y) ||
                               (sides.x > 0.9F * box.size().x && sides.y > 0.9F * box.size().y);
            if (spans && std::min(sides.x, sides.y) > bases.narrowest * height &&
                plate.area > bases.least_fill * sides.x * sides.y && bears_little(soup, plate, up, height)) {
                return under(soup, pieces, plate, up, height);
            }
        }
    }
    return std::vector(soup.points.size(), false);
}

} // namespace sinew::rigging::fitting
