#include "solid.h"

#include "pieces.h"
#include "platform/fail.h"

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float rough_cells = 40;      // Along the longest side, to tell how much is solid.
    float most_along = 280;      // A dragon's legs are then a few cells across.
    float most_solid = 7e4F;     // Cells. It bounds the time for a stout body, whose limbs are thick too.
    float most_cells = 2.2e6F;   // And this for a sprawling one.
    float widest_gap = 0.06F;    // Of the longest side, between loose pieces of one body.
    float least_branch = 0.025F; // Of the longest side.
    std::size_t samples = 6000;  // Of the skin.
    std::size_t slanting_mirrors = 3;
} resolution;

/// When a mesh is turned to lie square on the grid.
constexpr struct {
    float least_overlap = 0.8F; // A posed body's mirror says too little.
    float least_gain = 0.02F;   // Over the best mirror that lies square already.
    float most_roll = 15 * degree;
} squaring;

Volume body_volume(const Soup& flesh) {
    const Bounds box = box_of(flesh);
    const glm::vec3 size = box.size();
    const float longest = std::max({size.x, size.y, size.z});
    if (!(longest > 1e-6F)) {
        fail(ErrorKind::failed, "the mesh is too small to fit a skeleton to");
    }
    const Volume rough = voxelise(flesh, box, longest / resolution.rough_cells);
    const auto solid = static_cast<float>(std::ranges::count_if(rough.depths, [](float depth) { return depth > 0; }));
    const float cell = std::max({longest / resolution.most_along, rough.cell * std::cbrt(solid / resolution.most_solid),
                                 std::cbrt(size.x * size.y * size.z / resolution.most_cells)});
    Volume volume = voxelise(flesh, box, cell);
    bridge_gaps(volume, static_cast<int>(resolution.widest_gap * longest / cell));
    return volume;
}

/// The grid closes a slit or breaks a thin limb sooner where that lies askew, and not alike on both sides. This is the
/// least turn that lays a clear mirror along it.
std::optional<glm::mat3> squaring_turn(std::span<const MirrorPlane> mirrors) {
    const MirrorPlane& square = *std::ranges::max_element(mirrors.first(3), {}, &MirrorPlane::overlap);
    const MirrorPlane& best = *std::ranges::max_element(mirrors, {}, &MirrorPlane::overlap);
    if (best.overlap < std::max(squaring.least_overlap, square.overlap + squaring.least_gain) ||
        std::abs(best.normal.y) > std::sin(squaring.most_roll)) {
        return {};
    }
    return glm::mat3_cast(basis(snap_to_axis(horizontal(best.normal), pi), upward) *
                          glm::conjugate(basis(best.normal, upward)));
}

void draw_on_grid(Solid& shape) {
    shape.volume = body_volume(shape.flesh);
    if (std::ranges::max(shape.volume.depths) == 0) {
        fail(ErrorKind::failed, "the mesh has no surface to fit a skeleton to");
    }
    shape.mirrors = find_mirrors(shape.volume, resolution.slanting_mirrors);
}

} // namespace

Solid make_solid(Soup surface) {
    Solid shape{.flesh = std::move(surface)};
    draw_on_grid(shape);
    if (const std::optional<glm::mat3> turn = squaring_turn(shape.mirrors)) {
        for (glm::vec3& point : shape.flesh.points) {
            point = *turn * point;
        }
        shape.to_file = glm::transpose(*turn);
        draw_on_grid(shape);
    }
    const Volume& volume = shape.volume;
    const auto deepest = std::ranges::max_element(volume.depths);
    shape.girth = *deepest;
    shape.size = static_cast<float>(std::max({volume.size.x, volume.size.y, volume.size.z}) - 4);
    shape.branches = ridge_branches(volume, volume.place(static_cast<int>(deepest - volume.depths.begin())),
                                    std::max(resolution.least_branch * shape.size, 3.0F));
    std::vector<glm::vec3> skin;
    glm::dvec4 sum(0.0);
    for (int i = 0; i < static_cast<int>(volume.depths.size()); ++i) {
        if (volume.depths[i] > 0) {
            sum += glm::dvec4(volume.place(i), 1);
            if (volume.depths[i] < 1.25F) {
                skin.emplace_back(volume.place(i));
            }
        }
    }
    shape.centre = glm::dvec3(sum) / sum.w;
    for (std::size_t i = 0; i < skin.size(); i += skin.size() / resolution.samples + 1) {
        shape.skin.push_back(skin[i]);
    }
    return shape;
}

Polyline Stance::from_grid(Polyline line) const {
    for (glm::vec3& point : line) {
        point = from_grid(point);
    }
    return line;
}

float Stance::reach(const glm::vec3& point, const glm::vec3& direction) const {
    return shape->volume.reach(to_grid(point), axes * direction, shape->size);
}

CrossSection Stance::section(const glm::vec3& point, const glm::vec3& direction) const {
    const CrossSection cut = shape->volume.section(to_grid(point), axes * direction);
    return {from_grid(cut.centre), cut.radius};
}

float Stance::mean_depth(const Polyline& line, float from, float to) const {
    constexpr int samples = 8;
    float sum = 0;
    for (int i = 0; i < samples; ++i) {
        sum +=
            depth(point_at(line, last_position(line) * glm::mix(from, to, (static_cast<float>(i) + 0.5F) / samples)));
    }
    return std::max(sum / samples, 0.5F);
}

Stance Stance::sided(std::size_t side) const {
    Stance other = *this;
    other.axes[0] = side == 0 ? axes[0] : -axes[0];
    return other;
}

std::vector<Stance> stances(const Solid& shape) {
    constexpr float most_roll = 35 * degree;
    std::vector<Stance> found;
    for (std::size_t i = 0; i < 12 * shape.mirrors.size(); ++i) {
        const MirrorPlane& mirror = shape.mirrors[i / 12];
        const auto way = static_cast<int>(i % 12);
        glm::vec3 axis(0.0F);
        axis[(way / 4 + 1) % 3] = (way & 2) != 0 ? -1.0F : 1.0F;
        if (std::abs(glm::dot(axis, mirror.normal)) > std::sin(most_roll)) {
            continue;
        }
        const glm::vec3 up = glm::normalize(across(axis, mirror.normal));
        const glm::vec3 left = (way & 1) != 0 ? -mirror.normal : mirror.normal;
        Stance stance{&shape, glm::mat3(left, up, glm::cross(left, up)), mirror.onto(shape.centre)};
        stance.overlap = mirror.overlap;
        Bounds box;
        box.add(stance.from_grid(shape.centre));
        for (const glm::vec3& point : shape.skin) {
            box.add(stance.from_grid(point));
        }
        stance.size = glm::max(box.size(), 1.0F);
        stance.origin = stance.to_grid({0, box.min.y, box.centre().z});
        found.push_back(stance);
    }
    return found;
}

} // namespace sinew::rigging::fitting
