// A skirt, a robe or a coat's tails: a wall that goes on around both legs, below the hips. It is traced on the mesh
// itself, since the solid may fill it or not.
#include "draft.h"
#include "geometry/triangle_tree.h"

namespace sinew::rigging::fitting {
namespace {

/// Lengths are in thighs, and slopes are outwards over downwards.
constexpr struct {
    int bearings = 36;        // From the front, towards the left.
    int fewest_bearings = 27; // A coat is open at the front.
    // Those that get a chain. They are furthest apart in the middle, where the cloth must give as the legs part.
    std::array<std::size_t, 8> chains{3, 7, 11, 15, 21, 25, 29, 33};
    float widest = 0.9F;       // At the hips, unless the solid reaches further.
    float step = 0.04F;        //
    float shortest = 0.3F;     // From there to the hem,
    float under_crotch = 0.5F; // and where the wall goes on down a leg, or is open.
    float ragged = 0.25F;      // Of that length, by which a hem may be higher or lower on one side.
    float steepest_out = 2.5F; //
    float steepest_in = 0.7F;  //
    float flare = 1.3F;        // From the top to the hem. With less, it must be hollow, or it is a belly.
    float hollow = 0.25F;      // Of its length: nothing closes it so far up from the hem, nor below.
    float bone = 0.42F;        //
    float arm = 1.5F;          // Of an arm's depth: what is nearer to its bones is the arm.
} skirt;

/// The mesh between the hips and the floor, in the stance's space.
class LowerBody {
public:
    LowerBody(const Stance& stance, const Body& body, float top)
        : stance_(stance), tree_(stance.shape->flesh, triangles_below(top)) {
        for (const Chain* arm : body.all(ChainKind::arm)) {
            arms_.push_back(bones_of(body, *arm));
            arm_radius_ = std::max(arm_radius_, skirt.arm * stance.mean_depth(arms_.back(), 0.6F, 0.9F) + 1);
        }
    }

    /// How far along the line each crossing of the mesh lies, the nearest first.
    [[nodiscard]] std::vector<float> crossings(const glm::vec3& from, const glm::vec3& to) const {
        const Volume& volume = stance_.shape->volume;
        std::vector<Crossing> found;
        tree_.crossings(volume.to_surface(stance_.to_grid(from)), volume.to_surface(stance_.to_grid(to)), found);
        std::vector<float> distances;
        distances.reserve(found.size());
        for (const Crossing& crossing : found) {
            distances.push_back(crossing.distance / volume.cell);
        }
        return distances;
    }

    /// The outermost wall on one bearing, a point for each step down from `middle`, until it ends or steps aside. It
    /// is taken to go straight on behind a hand.
    [[nodiscard]] Points trace(glm::vec3 middle, const glm::vec3& way, float thigh) const {
        const float step = skirt.step * thigh;
        Points wall;
        float radius = 0;
        for (; middle.y > 0; middle.y -= step) {
            const float furthest = wall.empty() ? std::max(stance_.reach(middle, way) + 2, skirt.widest * thigh)
                                                : radius + skirt.steepest_out * step;
            std::vector<float> found = crossings(middle, middle + way * furthest);
            const bool hidden = std::erase_if(found, [&](float at) { return is_arm(middle + way * at); }) > 0;
            if (!found.empty() && found.back() > radius - skirt.steepest_in * step) {
                radius = found.back();
            } else if (!hidden) {
                break;
            }
            wall.push_back(middle + way * radius);
        }
        return wall;
    }

private:
    [[nodiscard]] std::vector<std::uint32_t> triangles_below(float top) const {
        const Solid& shape = *stance_.shape;
        std::vector<std::uint32_t> triangles;
        for (std::uint32_t i = 0; i < shape.flesh.triangles.size(); ++i) {
            if (std::ranges::any_of(shape.flesh.triangles[i], [&](std::uint32_t vertex) {
                    return stance_.from_grid(shape.volume.from_surface(shape.flesh.points[vertex])).y <= top;
                })) {
                triangles.push_back(i);
            }
        }
        return triangles;
    }

    [[nodiscard]] bool is_arm(const glm::vec3& point) const {
        return std::ranges::any_of(arms_, [&](const Polyline& arm) { return distance_to(arm, point) < arm_radius_; });
    }

    const Stance& stance_;
    TriangleTree tree_;
    std::vector<Polyline> arms_;
    float arm_radius_ = 0;
};

bool reaches_hem(std::size_t rows, std::size_t hem) {
    return static_cast<float>(rows) > (1 - skirt.ragged) * static_cast<float>(hem);
}

/// The row at which most walls end, or 0 where they are too few or too short. The wall between the legs must be one.
std::size_t hem_of(const std::vector<Points>& walls) {
    std::vector<std::size_t> ends;
    ends.reserve(walls.size());
    for (const Points& wall : walls) {
        ends.push_back(wall.size());
    }
    const std::size_t back = ends[ends.size() / 2];
    std::ranges::sort(ends, std::greater());
    const std::size_t hem = std::min(back, ends[ends.size() / 2]);
    const bool all_round = reaches_hem(ends.back(), hem) && ends.front() < 2 * hem;
    const bool is_long = static_cast<float>(hem) * skirt.step > (all_round ? skirt.shortest : skirt.under_crotch);
    return is_long && reaches_hem(ends[skirt.fewest_bearings - 1], hem) ? hem : 0;
}

bool is_cloth(const LowerBody& lower, const std::vector<Points>& walls, std::size_t hem, const glm::vec3& middle) {
    glm::vec2 radii(0);
    for (const Points& wall : walls) {
        if (wall.size() >= hem) {
            radii +=
                glm::vec2(glm::length(horizontal(wall[0] - middle)), glm::length(horizontal(wall[hem - 1] - middle)));
        }
    }
    const glm::vec3 edge = walls[walls.size() / 2][hem - 1];
    const glm::vec3 under = middle + glm::vec3(0, edge.y - middle.y, (edge.z - middle.z) / 2);
    const float reach = skirt.hollow * (middle.y - edge.y);
    return radii.y > skirt.flare * radii.x ||
           lower.crossings(horizontal(under) - upward, under + upward * reach).empty();
}

} // namespace

void add_skirt(const Stance& stance, Draft& draft) {
    const Skeleton& skeleton = draft.body.skeleton;
    const std::array<Limb, 2> legs{draft.body.find(ChainKind::leg, BodySide::left)->limb,
                                   draft.body.find(ChainKind::leg, BodySide::right)->limb};
    const float thigh = skeleton.distance(legs[0].upper, legs[0].lower);
    const glm::vec3 middle = (skeleton.at(legs[0].upper) + skeleton.at(legs[1].upper)) / 2.0F;
    const glm::vec3 below = middle - upward * ((skirt.shortest - skirt.step) * thigh);
    if (std::ranges::none_of(evenly_spaced({below, below - forward * (2 * thigh)}),
                             [&](const glm::vec3& point) { return stance.depth(point) > 0; })) {
        return; // Most bodies show daylight there, which spares searching their triangles.
    }
    const LowerBody lower(stance, draft.body, middle.y);
    std::vector<Points> walls;
    for (int i = 0; i < skirt.bearings; ++i) {
        const float bearing = 2 * pi * static_cast<float>(i) / static_cast<float>(skirt.bearings);
        walls.push_back(lower.trace(middle, {std::sin(bearing), 0, std::cos(bearing)}, thigh));
    }
    const std::size_t hem = hem_of(walls);
    if (hem == 0 || !is_cloth(lower, walls, hem, middle)) {
        return;
    }
    // A chain hangs from its side's thigh. From the hips, it would need to collide to keep the leg from showing
    // through.
    const int bones =
        std::clamp(static_cast<int>(std::lround(static_cast<float>(hem) * skirt.step / skirt.bone)), 2, 4);
    for (const std::size_t i : skirt.chains) {
        Points& wall = walls[i];
        const std::size_t side = 2 * i < walls.size() ? 0 : 1;
        if (reaches_hem(wall.size(), hem)) {
            wall.resize(static_cast<float>(wall.size()) > (1 + skirt.ragged) * static_cast<float>(hem) ? hem
                                                                                                       : wall.size());
            Points points = spread_along(wall, 0, last_position(wall), bones);
            if (side == 1) {
                std::ranges::transform(points, points.begin(), mirrored);
            }
            draft.add(ChainKind::loose, side == 0 ? BodySide::left : BodySide::right, legs[side].upper, points);
            draft.body.chains.back().label = "Skirt";
        }
    }
}

} // namespace sinew::rigging::fitting
