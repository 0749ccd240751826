// Lips that can part lie close together in space and far apart along the skin: the way from one to the other leads
// round a corner of the mouth, or through its inside. The two distances along the skin then tell which lip is which.
#include "geometry/rotations.h"
#include "rigging/face/head_surface.h"

#include <queue>

namespace sinew::rigging::face {
namespace {

/// Lengths are shares of the width of the head's skin.
constexpr struct {
    float smallest_skin = 0.2F;   // The skin's width, of the diagonal of the head with its hair.
    float midline = 0.03F;        // Points this near to it are on the profile.
    float skin_deep = 0.002F;     // What covers a point by less is its own triangles.
    float front = 0.3F;           // The lips lie in this share of the skin's depth.
    float lowest = 0.05F;         // The least height of a chin.
    float shortest_way = 0.15F;   // Round from lip to lip. A crease is shallower.
    float longest_way = 1.2F;     // A longer one goes round something else.
    float detour = 3;             // The way round, in gaps between the lips.
    std::size_t most_tries = 400; // Of points on the profile.
    float thickness = 0.05F;      // Of a lip.
    float hinge_rise = 0.45F;     // The hinge lies above the mouth, by this share of how far it lies behind.
    float seam_rise = 0.25F;      // So does the line along the cheek at which the jaw's skin ends.
    float above_seam = 0.06F;     // The cheek stretches from here
    float below_seam = 0.2F;      // down to here.
    float chin = 0.4F;            // The jaw's skin fades from so far below the mouth,
    float throat = 0.65F;         // to here.
    float teeth = 0.4F;           // Teeth, tongue and beard have their middle so near to the mouth.
    float tallest_teeth = 0.2F;   // A taller piece holds both rows, or is a beard, and bends.
} lip;

constexpr float no_way = std::numeric_limits<float>::infinity();

/// Dijkstra's distances along the edges. They are known up to `furthest`, or until `goal` is reached.
class SkinWalker {
public:
    explicit SkinWalker(const Soup& soup) : soup_(soup), corners_(corners_by_vertex(soup)) {}

    [[nodiscard]] std::vector<float> from(std::uint32_t start, float furthest, std::uint32_t goal = no_index) const {
        using Step = std::pair<float, std::uint32_t>;
        std::vector<float> distances(soup_.points.size(), no_way);
        std::priority_queue<Step, std::vector<Step>, std::greater<>> open;
        distances[start] = 0;
        for (open.emplace(0.0F, start); !open.empty() && open.top().second != goal && open.top().first < furthest;) {
            const auto [distance, point] = open.top();
            open.pop();
            for (const std::uint32_t corner :
                 distance > distances[point] ? std::span<const std::uint32_t>() : corners_[point]) {
                for (const std::uint32_t next : soup_.triangles[corner / 3]) {
                    if (const float way = distance + glm::distance(soup_.points[point], soup_.points[next]);
                        way < distances[next]) {
                        distances[next] = way;
                        open.emplace(way, next);
                    }
                }
            }
        }
        return distances;
    }

private:
    const Soup& soup_;
    Groups corners_;
};

struct Lips {
    std::uint32_t piece = no_index;
    std::uint32_t upper = no_index;
    std::uint32_t lower = no_index;
    glm::vec3 middle{0.0F};
    float way = 0; ///< From one to the other along the skin.
};

/// The piece's points on the midline of the lower face that can be seen from the front, from the top down.
std::vector<std::uint32_t> lower_profile(const HeadSurface& head, std::uint32_t piece) {
    const Bounds& box = head.boxes[piece];
    const TriangleTree tree(head.soup, head.triangles_of[piece]);
    std::vector<std::uint32_t> profile;
    std::vector<Crossing> found;
    for (std::uint32_t point = 0; point < head.soup.points.size(); ++point) {
        const glm::vec3& place = head.soup.points[point];
        if (head.pieces.of[point] == piece && std::abs(place.x - box.centre().x) < lip.midline * box.size().x &&
            place.z > box.max.z - lip.front * box.size().z && place.y < box.centre().y &&
            place.y > box.min.y + lip.lowest * box.size().x) {
            tree.crossings(place + forward * (lip.skin_deep * box.size().x), place + forward, found);
            profile.insert(profile.end(), found.empty() ? 1 : 0, point);
        }
    }
    std::ranges::stable_sort(profile, {}, [&](std::uint32_t point) { return -head.soup.points[point].y; });
    return profile;
}

/// The middle of the skin that lies within `reach` of a point along it.
glm::vec3 middle_around(const Soup& soup, const SkinWalker& walker, std::uint32_t start, float reach) {
    const std::vector<float> distances = walker.from(start, reach);
    Bounds box;
    for (std::size_t point = 0; point < distances.size(); ++point) {
        if (distances[point] < reach) {
            box.add(soup.points[point]);
        }
    }
    return box.centre();
}

/// A mouth runs across the face, and a seam between two plates may run down it.
bool lie_one_above_the_other(const Soup& soup, const SkinWalker& walker, const Lips& lips) {
    const glm::vec3 apart =
        middle_around(soup, walker, lips.upper, lips.way / 2) - middle_around(soup, walker, lips.lower, lips.way / 2);
    return apart.y > 2 * std::abs(apart.x);
}

/// Of the points within `reach` of that height.
std::uint32_t frontmost(const Soup& soup, std::span<const std::uint32_t> points, float height, float reach) {
    return std::ranges::max(points, {}, [&](std::uint32_t point) {
        return std::abs(soup.points[point].y - height) <= reach ? soup.points[point].z : -no_way;
    });
}

Lips find_lips(const HeadSurface& head, const SkinWalker& walker) {
    Lips best;
    for (std::uint32_t piece = 0; piece < head.pieces.count; ++piece) {
        const Bounds& box = head.boxes[piece];
        const float width = box.size().x;
        if (width < lip.smallest_skin || box.size().y < lip.smallest_skin || std::abs(box.centre().x) > width / 4) {
            continue;
        }
        const std::vector<std::uint32_t> profile = lower_profile(head, piece);
        const std::size_t stride = profile.size() / lip.most_tries + 1;
        for (std::size_t i = stride; i < profile.size(); i += stride) {
            const glm::vec3& above = head.soup.points[profile[i - stride]];
            const glm::vec3& below = head.soup.points[profile[i]];
            const float way = walker.from(profile[i - stride], lip.longest_way * width, profile[i])[profile[i]];
            if (way < std::max(lip.shortest_way * width, lip.detour * glm::distance(above, below))) {
                continue;
            }
            // Teeth and tongue may show in the gap, so each lip is taken where it stands out most.
            const std::span<const std::uint32_t> points(profile);
            Lips lips{piece, frontmost(head.soup, points.first(i - stride + 1), above.y, lip.thickness * width),
                      frontmost(head.soup, points.subspan(i), below.y, lip.thickness * width),
                      glm::mix(above, below, 0.5F)};
            lips.way = walker.from(lips.upper, lip.longest_way * width, lips.lower)[lips.lower];
            lips.middle.z = std::min(head.soup.points[lips.upper].z, head.soup.points[lips.lower].z);
            if (lips.way > std::max(best.way, lip.shortest_way * width) && lips.way < lip.longest_way * width &&
                lie_one_above_the_other(head.soup, walker, lips)) {
                best = lips;
            }
        }
    }
    return best;
}

} // namespace

std::optional<FacePart> find_lower_jaw(const HeadSurface& head) {
    const SkinWalker walker(head.soup);
    const Lips lips = find_lips(head, walker);
    if (lips.piece == no_index) {
        return std::nullopt;
    }
    const Bounds& skin = head.boxes[lips.piece];
    const float width = skin.size().x;
    const glm::vec3& mouth = lips.middle;
    const float depth = mouth.z - skin.centre().z;
    const std::vector<float> from_upper = walker.from(lips.upper, no_way);
    const std::vector<float> from_lower = walker.from(lips.lower, no_way);
    FacePart jaw{{skin.centre().x, mouth.y + lip.hinge_rise * depth, mouth.z - depth}};
    const float corner = std::min(lips.way, width / 2) / 2;
    for (std::uint32_t point = 0; point < head.soup.points.size(); ++point) {
        const glm::vec3 offset = head.soup.points[point] - mouth;
        const float below = -offset.y - lip.seam_rise * offset.z;
        float share = ramp(-lip.above_seam * width, lip.below_seam * width, below);
        const Bounds& box = head.boxes[head.pieces.of[point]];
        if (head.pieces.of[point] == lips.piece) {
            const float side =
                (from_upper[point] - from_lower[point]) / lips.way; // -1 and 1 in the middle of the lips.
            share = glm::mix(ramp(-0.25F, 0.5F, side), share, ramp(corner, 2 * corner, glm::length(offset)));
        } else if (glm::distance(box.centre(), mouth) > lip.teeth * width) {
            share = 0;
        } else if (box.size().y < lip.tallest_teeth * width) {
            jaw.shares.push_back(box.centre().y < mouth.y ? 1.0F : 0.0F);
            continue;
        }
        jaw.shares.push_back(share * ramp(-depth, -depth / 2, offset.z) *
                             (1 - ramp(lip.chin * width, lip.throat * width, -offset.y)));
    }
    return jaw;
}

} // namespace sinew::rigging::face
