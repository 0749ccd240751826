// Hidden points are removed with depth buffers, and the rest is cut up by farthest point sampling (Eldar and others,
// "The farthest point strategy for progressive image sampling", 1997). Neither needs normals or a closed surface.
#include "perception/patches.h"

#include "perception/kernels.h"

#include <Eigen/Dense>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

namespace sinew::perception {
namespace {

constexpr struct {
    float trial_pixels = 32;     // Along the longest side, to find how dense the cloud is.
    float points_per_pixel = 14; // Front and back together. With fewer, the inside shows through gaps.
    float most_pixels = 96;      // Along the longest side.
    float tolerance = 1.2F;      // Pixels behind the nearest point, within which a point is seen.
    float fewest_views = 3;      // Of 26. A point with fewer is hidden.
    std::size_t most_points = 5000;
    float closed_gap = 0.3F; // Of the spacing. A wider gap between two patches is open air,
    float gap_toll = 8;      // and is this many times as long to cross.
    float leap_toll = 4;     // Likewise, between patches that are no neighbours.
} sight;

constexpr float endless = std::numeric_limits<float>::max();

using Square = Eigen::Array<float, patch_count, Eigen::Dynamic>;
using Column = Eigen::Array<float, patch_count, 1>;

struct SeenPoint {
    glm::vec3 open{0.0F};
    float views = 0;
    float thickness = endless;
};

/// The nearest and the farthest point in each pixel of an orthographic view.
struct DepthBuffer {
    std::vector<int> pixels{};   ///< For each point.
    std::vector<float> depths{}; ///< Likewise.
    std::vector<glm::vec2> spans{};

    void draw(std::span<const glm::vec3> cloud, const Bounds& box, const glm::vec3& way, float pixel) {
        const glm::vec3 u = glm::normalize(glm::cross(way, glm::vec3(0.36F, 0.8F, 0.48F))) / pixel;
        const glm::vec3 v = glm::cross(way, u);
        const float half = glm::length(box.size()) / (2 * pixel) + 1;
        const int side = 2 * static_cast<int>(half) + 2;
        const glm::vec3 centre = box.centre();
        spans.assign(static_cast<std::size_t>(side) * side, {endless, -endless});
        pixels.resize(cloud.size());
        depths.resize(cloud.size());
        for (std::size_t i = 0; i < cloud.size(); ++i) {
            const glm::vec3 p = cloud[i] - centre;
            pixels[i] = static_cast<int>(glm::dot(p, u) + half) * side + static_cast<int>(glm::dot(p, v) + half);
            depths[i] = glm::dot(p, way);
        }
        for (std::size_t i = 0; i < cloud.size(); ++i) {
            glm::vec2& span = spans[pixels[i]];
            span = {std::min(span.x, depths[i]), std::max(span.y, depths[i])};
        }
    }
};

std::vector<SeenPoint> look_from_all_sides(std::span<const glm::vec3> cloud) {
    Bounds box;
    for (const glm::vec3& point : cloud) {
        box.add(point);
    }
    const float longest = std::max({box.size().x, box.size().y, box.size().z});
    DepthBuffer buffer;
    float filled = 0;
    for (const glm::vec3& way : {glm::vec3(1, 0, 0), glm::vec3(0, 1, 0), glm::vec3(0, 0, 1)}) {
        buffer.draw(cloud, box, way, longest / sight.trial_pixels);
        const auto count = std::ranges::count_if(buffer.spans, [](const glm::vec2& span) { return span.x <= span.y; });
        filled = std::max(filled, static_cast<float>(count));
    }
    const float enlarged = std::sqrt(sight.points_per_pixel * filled / static_cast<float>(cloud.size()));
    const float pixel = longest * std::max(enlarged / sight.trial_pixels, 1 / sight.most_pixels);
    const float tolerance = sight.tolerance * pixel;
    std::vector<SeenPoint> seen(cloud.size());
    for (int k = 0; k < 13; ++k) { // One of each two opposite neighbours of a cell.
        const glm::vec3 way = glm::normalize(glm::vec3(glm::ivec3(k % 3, k / 3 % 3, k / 9) - 1));
        buffer.draw(cloud, box, way, pixel);
        for (std::size_t i = 0; i < cloud.size(); ++i) {
            const glm::vec2 span = buffer.spans[buffer.pixels[i]];
            const auto behind = static_cast<float>(buffer.depths[i] < span.x + tolerance);
            const auto ahead = static_cast<float>(buffer.depths[i] > span.y - tolerance);
            seen[i].views += ahead + behind;
            seen[i].open += way * (ahead - behind);
            seen[i].thickness = std::min(seen[i].thickness, span.y - span.x);
        }
    }
    return seen;
}

/// The points that can be seen, each with its two nearest patches.
struct Cells {
    std::vector<int> points{};
    std::vector<int> nearest{};
    std::vector<int> second{};
};

void spread_patches(std::span<const glm::vec3> cloud, Cells& cells, Patches& out) {
    constexpr std::size_t lanes = PointBlock::size;
    const std::size_t count = cells.points.size();
    std::vector<PointBlock> blocks((count + lanes - 1) / lanes);
    blocks.back().least.fill(-1); // The lanes without a point are never the furthest.
    for (std::size_t i = 0; i < count; ++i) {
        PointBlock& block = blocks[i / lanes];
        for (int axis = 0; axis < 3; ++axis) {
            block.places[axis][i % lanes] = cloud[cells.points[i]][axis];
        }
        block.least[i % lanes] = block.next_least[i % lanes] = endless;
    }
    std::size_t farthest = 0;
    for (int patch = 0; patch < patch_count; ++patch) {
        out.patches[patch] = {.point = cloud[cells.points[farthest]], .index = cells.points[farthest]};
        farthest = add_patch(blocks, patch, out.patches[patch].point);
    }
    for (std::size_t i = 0; i < count; ++i) {
        cells.nearest.push_back(static_cast<int>(blocks[i / lanes].nearest[i % lanes]));
        cells.second.push_back(static_cast<int>(blocks[i / lanes].second[i % lanes]));
    }
    out.spacing = std::sqrt(blocks[farthest / lanes].least[farthest % lanes]);
    out.spacing = std::max(out.spacing, 1e-3F * glm::distance(out.patches[0].point, out.patches[1].point));
}

void measure_patches(std::span<const glm::vec3> cloud, std::span<const SeenPoint> seen, const Cells& cells,
                     Patches& out) {
    std::array<float, patch_count> counts{};
    for (std::size_t i = 0; i < cells.points.size(); ++i) {
        Patch& patch = out.patches[cells.nearest[i]];
        const SeenPoint& point = seen[cells.points[i]];
        const glm::vec3 offset = cloud[cells.points[i]] - patch.point;
        counts[cells.nearest[i]] += 1;
        patch.offset += offset;
        patch.spread += glm::outerProduct(offset, offset);
        patch.open += point.open / std::max(point.views, 1.0F);
        patch.exposure += point.views / 26;
        patch.thickness += point.thickness;
    }
    for (int i = 0; i < patch_count; ++i) {
        Patch& patch = out.patches[i];
        const float share = 1 / std::max(counts[i], 1.0F);
        patch.offset *= share;
        patch.spread = patch.spread * share - glm::outerProduct(patch.offset, patch.offset);
        patch.open *= share;
        patch.exposure *= share;
        patch.thickness *= share;
    }
}

/// Two patches touch where both have points near the plane midway between them. Floyd's algorithm does the rest.
void measure_walks(std::span<const glm::vec3> cloud, const Cells& cells, Patches& out) {
    Square margins = Square::Constant(patch_count, patch_count, 1e3F * out.spacing);
    for (std::size_t i = 0; i < cells.points.size(); ++i) {
        const glm::vec3& own = out.patches[cells.nearest[i]].point;
        const glm::vec3& other = out.patches[cells.second[i]].point;
        if (own != other) {
            float& margin = margins(cells.nearest[i], cells.second[i]);
            margin = std::min(margin, glm::dot(cloud[cells.points[i]] - (own + other) / 2.0F, own - other) /
                                          glm::distance(own, other));
        }
    }
    Eigen::Map<Square> walks(out.walks.data(), patch_count, patch_count);
    for (int a = 0; a < patch_count; ++a) {
        for (int b = 0; b <= a; ++b) {
            const float straight = glm::distance(out.patches[a].point, out.patches[b].point);
            const float gap = std::max(margins(a, b) + margins(b, a) - sight.closed_gap * out.spacing, 0.0F);
            walks(a, b) = walks(b, a) = std::min(straight + sight.gap_toll * gap, sight.leap_toll * straight);
        }
    }
    shorten_walks(out.walks);
}

/// Writes numbers one after another.
struct FeatureWriter {
    float* next = nullptr;

    void add(std::initializer_list<float> values) { next = std::ranges::copy(values, next).out; }
    void add(const glm::vec3& vector) { add({vector.x, vector.y, vector.z}); }
};

/// Each number is scaled to be about 1 in size.
void describe_shape(const Patch& patch, const glm::mat3& to_frame, float spacing, FeatureWriter& row) {
    const glm::mat3 spread = to_frame * patch.spread * glm::transpose(to_frame) * (6 / (spacing * spacing));
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f> solver;
    solver.computeDirect(Eigen::Map<const Eigen::Matrix3f>(&spread[0][0]), Eigen::EigenvaluesOnly);
    const Eigen::Array3f radii = solver.eigenvalues().array().max(0).sqrt();
    row.add(to_frame * patch.offset * (3 / spacing));
    row.add({spread[0][0] - 0.6F, spread[1][1] - 0.6F, spread[2][2] - 0.6F});
    row.add(2.0F * glm::vec3(spread[0][1], spread[0][2], spread[1][2]));
    row.add({4 * radii[0] - 1, 4 * radii[1] - 3});
    row.add(2.0F * (to_frame * patch.open));
    row.add({5 * patch.exposure - 2});
}

} // namespace

void cut_patches(std::span<const glm::vec3> cloud, Patches& out) {
    const std::vector<SeenPoint> seen = look_from_all_sides(cloud);
    Cells cells;
    for (std::size_t i = 0; i < cloud.size() && cells.points.size() < sight.most_points; ++i) {
        if (seen[i].views >= sight.fewest_views || i == 0) {
            cells.points.push_back(static_cast<int>(i));
        }
    }
    std::ranges::reverse(cells.points); // The first may be hidden, and only keeps the list from being empty.
    spread_patches(cloud, cells, out);
    measure_patches(cloud, seen, cells, out);
    measure_walks(cloud, cells, out);
}

void describe_patches(const Patches& patches, const glm::mat3& to_frame, Input& out) {
    Eigen::Array<float, patch_count, 3> places;
    for (int i = 0; i < patch_count; ++i) {
        const glm::vec3 point = to_frame * patches.patches[i].point;
        places.row(i) << point.x, point.y, point.z;
    }
    const Eigen::Array<float, 1, 3> low = places.colwise().minCoeff();
    const Eigen::Array<float, 1, 3> sides = places.colwise().maxCoeff() - low;
    out.size = sides.maxCoeff();
    Eigen::Array<float, 1, 3> centre = low + sides / 2;
    centre[0] = places.col(0).mean(); // A thing that is held out moves this less than it moves the box.
    places = (places.rowwise() - centre) / out.size;
    const glm::vec3 extent = glm::vec3(sides[0], sides[1], sides[2]) / out.size;
    const Eigen::Map<const Square> all_walks(patches.walks.data(), patch_count, patch_count);
    const float mean_walk = all_walks.mean() / out.size;
    for (int i = 0; i < patch_count; ++i) {
        const glm::vec3 p(places(i, 0), places(i, 1), places(i, 2));
        const Column level = (places.col(1) - p.y).square() + (places.col(2) - p.z).square();
        const Column straight = (level + (places.col(0) - p.x).square()).sqrt();
        const Column mirrored = (level + (places.col(0) + p.x).square()).sqrt();
        const Column walks = all_walks.col(i) / out.size;
        // One head looks at what is near along the surface, one further, one across the mirror, and one everywhere.
        const auto bias = [&](int head) { return Eigen::Map<Column>(&out.biases[head][i * patch_count]); };
        bias(0) = (-24 * walks).max(-16);
        bias(1) = (-4 * walks - 4 * straight).max(-16);
        bias(2) = -12 * mirrored.min(straight);
        bias(3) = -straight;

        const Patch& patch = patches.patches[i];
        const auto crowd = [&](float reach) { return std::log((1 - walks / reach).max(0).sum()); };
        FeatureWriter row{out.features[i].data()};
        row.add(4.0F * p);
        row.add(3.0F * p / (extent + 0.05F));
        row.add(2.0F * extent - 1.0F);
        row.add({6 * std::abs(p.x) - 1, 3 * (p.y + extent.y / 2) - 1, std::exp(-20 * (p.y + extent.y / 2))});
        for (const float waves : {1.5F, 3.5F}) {
            row.add(glm::sin(2 * std::numbers::pi_v<float> * waves * p));
            row.add(glm::cos(2 * std::numbers::pi_v<float> * waves * p));
        }
        describe_shape(patch, to_frame, patches.spacing, row);
        row.add({8 * std::sqrt(patch.thickness / out.size) - 2, 40 * patches.spacing / out.size - 2,
                 20 * std::min(mirrored.minCoeff(), 0.2F) - 1, 5 * (walks.mean() / mean_walk - 1), 4 * mean_walk - 2,
                 1.5F * crowd(0.15F) - 2, 1.5F * crowd(0.4F) - 4.5F});
    }
}

} // namespace sinew::perception
