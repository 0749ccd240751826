// Arms that the solid hardly shows, since they lie against the trunk or in it.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

/// Heights are shares of the crown's.
constexpr struct {
    Band throat{0.42F, 0.86F, 0.1F};
    float usual_throat = 0.68F; // Where nothing narrows.
    float least_narrowing = 1.1F;
    float shoulder_drop = 0.2F;         // At most, from the throat to the root of an arm's piece.
    Band piece_length{0.33F, 1, 0.01F}; // Over the throat's height.
    float stoutest = 0.3F;              // A piece's radius over its length.
    float flattest = 0.45F;             // Its least radius over its mean one.
    float radius = 0.25F;               // Of an arm in the outline, against the half width there.
    float length = 0.51F;               // Of such an arm, over its shoulder's height.
} sunk;

/// The height at which the body is narrowest against both the head above and the chest below.
float find_throat(const Stance& stance, const Polyline& spine) {
    const float crown = last_position(spine);
    std::vector<float> widths;
    for (const glm::vec3& point : spine) {
        widths.push_back(stance.section(point, upward).radius + 1);
    }
    float throat = sunk.usual_throat * crown;
    float best = std::log(sunk.least_narrowing);
    const auto span = static_cast<std::ptrdiff_t>(0.15F * crown) + 1;
    for (auto at = widths.begin() + span; at < widths.end() - 1; ++at) {
        const float chest = *std::max_element(at - span, at);
        const float head = *std::max_element(at, widths.end() - at > span ? at + span : widths.end());
        const auto height = static_cast<float>(at - widths.begin());
        if (const float merit = std::log(std::min(chest, 1.3F * head) / *at) / 2 + std::log(head / *at) / 2 -
                                0.2F * sunk.throat(height / crown);
            merit > best) {
            best = merit;
            throat = height;
        }
    }
    return throat;
}

/// The middles of the shells around a piece's point that is nearest to `throat`, or nothing where it is no tube.
Polyline along_piece(const Points& points, const glm::vec3& throat) {
    constexpr std::size_t shells = 7;
    const glm::vec3 root = std::ranges::min(points, {}, [&](const glm::vec3& p) { return glm::distance(p, throat); });
    const auto distance = [&](const glm::vec3& point) { return glm::distance(point, root); };
    const float reach = distance(std::ranges::max(points, {}, distance)) + 1e-3F;
    std::array<glm::vec4, shells> sums{};
    for (const glm::vec3& point : points) {
        sums[std::min(static_cast<std::size_t>(distance(point) / reach * shells), shells - 1)] += glm::vec4(point, 1);
    }
    Polyline line;
    for (const glm::vec4& sum : sums) {
        if (sum.w > 0) {
            line.push_back(glm::vec3(sum) / sum.w);
        }
    }
    if (line.size() < shells) {
        return {};
    }
    line.front() = glm::mix(line[0], 2.0F * line[1] - line[2], 0.5F); // The first shell holds only a corner.
    line.back() += (line[shells - 1] - line[shells - 2]) / 3.0F;
    line = evenly_spaced(line);
    std::vector<float> radii;
    for (const glm::vec3& point : points) {
        radii.push_back(distance_to(line, point));
    }
    std::ranges::sort(radii);
    const float radius = radii[radii.size() / 2];
    const bool tube = radius < sunk.stoutest * last_position(line) && radii[radii.size() / 8] > sunk.flattest * radius;
    return tube ? stretch_of(line, 0.3F * radius, unbounded) : Polyline();
}

} // namespace

Polyline arm_of_pieces(const Stance& stance, const Polyline& spine) {
    const float crown = last_position(spine);
    const glm::vec3 throat = point_at(spine, find_throat(stance, spine));
    Polyline best;
    for (const Points& piece : stance.shape->pieces) {
        const Points points = stance.from_grid(piece);
        const bool beside =
            std::ranges::all_of(points, [&](const glm::vec3& p) { return p.x > 0 && p.y > 0.04F * crown; });
        const Polyline line = beside ? along_piece(points, throat) : Polyline();
        if (line.size() > best.size() && sunk.piece_length(last_position(line) / throat.y) == 0 &&
            line.front().y < throat.y + 0.02F * crown && line.front().y > throat.y - sunk.shoulder_drop * crown) {
            best = line;
        }
    }
    return best;
}

Polyline arm_in_outline(const Stance& stance, const Polyline& spine) {
    const auto half_width = [&](float height) {
        glm::vec3 point = point_at(spine, height) + leftward * (stance.size.x / 2);
        while (point.x > 1 && stance.depth(point) < 1) {
            point.x -= 1;
        }
        return point.x;
    };
    const float throat = find_throat(stance, spine);
    const float width = half_width(0.85F * throat);
    const float radius = sunk.radius * width;
    float top = throat;
    while (top > 0.85F * throat && half_width(top) < 0.7F * width) {
        top -= 1;
    }
    const float height = std::max(top - radius, top / 2);
    const float length = std::max(sunk.length * height, 4.0F);
    const glm::vec3 shoulder(width - 1.3F * radius, height, point_at(spine, height).z);
    const float hand = std::clamp(half_width(height - 0.75F * length), width, 1.5F * width) - 0.6F * radius;
    return evenly_spaced({shoulder, {hand, height - length, shoulder.z}});
}

} // namespace sinew::rigging::fitting
