// An eyeball is a piece that is a ball or a cap of one, is sunk into the front of the head, and has a mirror image.
#include "geometry/rotations.h"
#include "rigging/face/head_surface.h"

#include <glm/matrix.hpp>

namespace sinew::rigging::face {
namespace {

/// Lengths are shares of the ball's radius, where nothing else is said.
constexpr struct {
    std::size_t fewest_triangles = 12;
    std::size_t most_balls = 64; // More are beads or curls.
    float roughest = 0.1F;   // The mean distance from the sphere. A cornea's bulge is less, and a cube's corner more.
    float narrowest = 1.3F;  // A cap of 80 degrees. The centre of a flatter one is a guess.
    float smallest = 0.012F; // Of the head's diagonal.
    float largest = 0.25F;   // The same.
    float unlike = 0.15F;    // Between the radii of twins.
    float askew = 0.15F;     // Between one and the mirror image of the other, of the distance between them.
    float ahead = 0.25F;     // Of the way from a person's head joint to the nose. An earring is further back.
    int fewest_walls = 3;    // Of five rays from the centre, those that meet the rest of the head.
    float reach = 1.35F;     // An iris, a pupil or a cornea lies within this.
    float off_level = 0.3F;  // A piece whose middle is further above or below the centre is a lid.
    float flattest = 0.7F;   // One that is lower for its width is a lash.
} eyeball;

struct Ball {
    std::uint32_t piece = 0;
    glm::vec3 centre{0.0F};
    float radius = 0;
    float misfit = 0; ///< The mean distance of its surface from the sphere, in radii.
};

/// By least squares on |p|^2 = 2 c.p + k, over the corners and the middles of the triangles.
std::optional<Ball> ball_of(const HeadSurface& head, std::uint32_t piece) {
    const glm::vec3 size = head.boxes[piece].size();
    const float width = std::max({size.x, size.y, size.z});
    if (head.triangles_of[piece].size() < eyeball.fewest_triangles || width > 2 * eyeball.largest ||
        width < eyeball.smallest) {
        return std::nullopt;
    }
    std::vector<std::pair<glm::dvec3, double>> samples; // Each with its area.
    const glm::vec3 origin = head.boxes[piece].centre();
    for (const std::uint32_t number : head.triangles_of[piece]) {
        const Triangle& triangle = head.soup.triangles[number];
        const double area = glm::length(area_vector(head.soup, triangle));
        samples.emplace_back(centroid(head.soup, triangle) - origin, 3 * area);
        for (const std::uint32_t corner : triangle) {
            samples.emplace_back(head.soup.points[corner] - origin, area);
        }
    }
    glm::dmat4 products(0);
    glm::dvec4 sums(0);
    for (const auto& [point, area] : samples) {
        const glm::dvec4 row(2.0 * point, 1);
        products += area * glm::outerProduct(row, row);
        sums += area * glm::dot(point, point) * row;
    }
    const glm::dvec4 solution = glm::inverse(products) * sums;
    const glm::dvec3 centre(solution);
    const double radius = std::sqrt(solution.w + glm::dot(centre, centre));
    double misfit = 0;
    for (const auto& [point, area] : samples) {
        misfit += area * std::abs(glm::distance(point, centre) - radius) / products[3][3];
    }
    const bool fits = misfit < eyeball.roughest * radius && width > eyeball.narrowest * radius &&
                      radius > eyeball.smallest && radius < eyeball.largest;
    return fits ? std::optional(Ball{piece, origin + glm::vec3(centre), static_cast<float>(radius),
                                     static_cast<float>(misfit / radius)})
                : std::nullopt;
}

bool turns_with(const HeadSurface& head, const Ball& ball, std::uint32_t piece) {
    const auto is_within = [&](std::uint32_t triangle) {
        return glm::distance(centroid(head.soup, head.soup.triangles[triangle]), ball.centre) <
               eyeball.reach * ball.radius;
    };
    const glm::vec3 size = head.boxes[piece].size();
    return piece == ball.piece ||
           (size.y > eyeball.flattest * std::max(size.x, size.z) &&
            std::abs(head.boxes[piece].centre().y - ball.centre.y) < eyeball.off_level * ball.radius &&
            std::ranges::all_of(head.triangles_of[piece], is_within));
}

bool is_sunk(const HeadSurface& head, const TriangleTree& tree, const Ball& ball) {
    int walls = 0;
    bool is_backed = false; // The last ray goes back. A person's eye has the head behind it, and a bun has not.
    std::vector<Crossing> found;
    const auto is_wall = [&](const Crossing& crossing) {
        return !turns_with(head, ball, head.pieces.of[head.soup.triangles[crossing.triangle][0]]);
    };
    for (const glm::vec3& way : {upward, -upward, leftward, -leftward, -forward}) {
        tree.crossings(ball.centre, ball.centre + way, found);
        is_backed = std::ranges::any_of(found, is_wall);
        walls += is_backed ? 1 : 0;
    }
    return walls >= eyeball.fewest_walls && (is_backed || !head.upright);
}

bool are_twins(const Ball& left, const Ball& right) {
    const glm::vec3 across_face = left.centre - right.centre;
    const glm::vec3 askew(left.centre.x + right.centre.x, across_face.y, across_face.z);
    return across_face.x > left.radius && glm::length(askew * glm::vec3(0.5F, 1, 1)) < eyeball.askew * across_face.x &&
           std::abs(left.radius - right.radius) < eyeball.unlike * left.radius;
}

FacePart eye_part(const HeadSurface& head, const Ball& ball) {
    std::vector<float> of_piece(head.pieces.count);
    for (std::uint32_t piece = 0; piece < of_piece.size(); ++piece) {
        of_piece[piece] = !head.triangles_of[piece].empty() && turns_with(head, ball, piece) ? 1.0F : 0.0F;
    }
    FacePart part{.position = ball.centre, .is_rigid = true};
    for (const std::uint32_t piece : head.pieces.of) {
        part.shares.push_back(of_piece[piece]);
    }
    return part;
}

} // namespace

std::vector<FacePart> find_eyeballs(const HeadSurface& head) {
    std::vector<Ball> balls;
    for (std::uint32_t piece = 0; piece < head.pieces.count; ++piece) {
        const std::optional<Ball> ball = ball_of(head, piece);
        if (ball &&
            ball->centre.z + (head.upright ? 0 : ball->radius) > (head.upright ? eyeball.ahead * head.box.max.z : 0)) {
            balls.push_back(*ball);
        }
    }
    if (balls.size() < 2 || balls.size() > eyeball.most_balls) {
        return {};
    }
    const std::vector<Ball> all = balls;
    std::erase_if(balls, [&](const Ball& pupil) {
        return std::ranges::any_of(
            all, [&](const Ball& ball) { return ball.radius > pupil.radius && turns_with(head, ball, pupil.piece); });
    });
    std::ranges::stable_sort(balls, {}, &Ball::misfit); // An eyeball is rounder than a curl or a cheek.
    const TriangleTree tree(head.soup);
    for (const Ball& left : balls) {
        for (const Ball& right : balls) {
            if (are_twins(left, right) && is_sunk(head, tree, left) && is_sunk(head, tree, right)) {
                return {eye_part(head, left), eye_part(head, right)};
            }
        }
    }
    return {};
}

} // namespace sinew::rigging::face
