#include "picking.h"

#include <algorithm>
#include <queue>

namespace sinew::viewer {
namespace {

constexpr float thin_limb = 0.1F; // Of the size.
constexpr float unreached = std::numeric_limits<float>::infinity();

/// For each point, the length of the shortest way along edges from `start`.
std::vector<float> distances_from(const Survey& survey, std::uint32_t start) {
    std::vector<std::vector<std::uint32_t>> neighbours(survey.points.size());
    for (const auto& triangle : survey.triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            neighbours[triangle[i]].insert(neighbours[triangle[i]].end(),
                                           {triangle[(i + 1) % 3], triangle[(i + 2) % 3]});
        }
    }
    std::vector<float> distances(survey.points.size(), unreached);
    std::priority_queue<std::pair<float, std::uint32_t>> open; // The nearest first, by its negative.
    for (open.emplace(0.0F, start); !open.empty();) {
        const auto [nearness, point] = open.top();
        open.pop();
        if (distances[point] == unreached) {
            distances[point] = -nearness;
            for (const std::uint32_t next : neighbours[point]) {
                open.emplace(nearness - glm::distance(survey.points[point], survey.points[next]), next);
            }
        }
    }
    return distances;
}

/// The centre of the ring on which `distances` have that value, where it is no further than `slack` from the way
/// between the two ends.
std::optional<glm::vec3> ring_centre(const Survey& survey, std::span<const float> distances, float value,
                                     std::span<const float> from_other_end, float longest_way) {
    glm::vec4 sum(0.0F);
    for (const auto& triangle : survey.triangles) {
        std::vector<glm::vec3> ends;
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint32_t a = triangle[i];
            const std::uint32_t b = triangle[(i + 1) % 3];
            if ((distances[a] < value) != (distances[b] < value)) {
                const float share = (value - distances[a]) / (distances[b] - distances[a]);
                ends.insert(ends.end(),
                            value + glm::mix(from_other_end[a], from_other_end[b], share) < longest_way ? 1 : 0,
                            glm::mix(survey.points[a], survey.points[b], share));
            }
        }
        if (ends.size() == 2) {
            sum += glm::distance(ends[0], ends[1]) * glm::vec4((ends[0] + ends[1]) / 2.0F, 1);
        }
    }
    return sum.w > 0 ? std::optional(glm::vec3(sum) / sum.w) : std::nullopt;
}

/// How far the ray goes until it leaves the piece as at `exit`. A part that is sunk into the piece does not stop it.
float reach_within(const Survey& survey, const Hit& exit, const Ray& ray) {
    for (const Hit& hit : hits_along(survey, survey.points, ray)) {
        if (survey.piece_of[hit.point] == survey.piece_of[exit.point] && hit.from_behind == exit.from_behind) {
            return hit.distance;
        }
    }
    return unreached;
}

glm::vec3 centred_across(const Survey& survey, const glm::vec3& place, const Hit& exit, const glm::vec3& view) {
    constexpr int ways = 6;
    const glm::vec3 u =
        glm::normalize(glm::cross(view, std::abs(view.y) < 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0)));
    float narrowest = thin_limb * survey.size;
    glm::vec3 centre = place;
    for (int i = 0; i < ways; ++i) {
        const glm::vec3 way = glm::angleAxis(glm::pi<float>() * static_cast<float>(i) / ways, view) * u;
        const float ahead = reach_within(survey, exit, {place, way});
        const float behind = reach_within(survey, exit, {place, -way});
        if (ahead + behind < narrowest) {
            narrowest = ahead + behind;
            centre = place + way * (ahead - behind) / 2.0F;
        }
    }
    return centre;
}

} // namespace

/// Möller and Trumbore, 1997.
std::vector<Hit> hits_along(const Survey& survey, std::span<const glm::vec3> points, const Ray& ray) {
    std::vector<Hit> hits;
    for (const auto& [a, b, c] : survey.triangles) {
        const glm::vec3 first = points[b] - points[a];
        const glm::vec3 second = points[c] - points[a];
        const glm::vec3 across = glm::cross(ray.direction, second);
        const float determinant = glm::dot(first, across);
        if (determinant == 0) {
            continue;
        }
        const glm::vec3 offset = ray.origin - points[a];
        const glm::vec3 turned = glm::cross(offset, first);
        const float u = glm::dot(offset, across) / determinant;
        const float v = glm::dot(ray.direction, turned) / determinant;
        const float distance = glm::dot(second, turned) / determinant;
        if (const float w = 1 - u - v; u >= 0 && v >= 0 && w >= 0 && distance > 0) {
            const std::uint32_t nearest = w >= std::max(u, v) ? a : (u >= v ? b : c);
            hits.push_back({distance, nearest, w * survey.points[a] + u * survey.points[b] + v * survey.points[c],
                            determinant < 0});
        }
    }
    std::ranges::sort(hits, {}, &Hit::distance);
    return hits;
}

std::optional<Inside> middle_along(const Survey& survey, const Ray& ray) {
    const std::vector<Hit> hits = hits_along(survey, survey.points, ray);
    if (hits.empty()) {
        return std::nullopt;
    }
    const Hit& entry = hits.front();
    const auto leaves = [&](const Hit& hit) { return hit.from_behind != entry.from_behind; };
    auto exit = std::ranges::find_if(hits, [&](const Hit& hit) {
        return leaves(hit) && survey.piece_of[hit.point] == survey.piece_of[entry.point];
    });
    exit = exit != hits.end() ? exit : std::ranges::find_if(hits, leaves);
    if (exit == hits.end()) {
        return Inside{entry.place, entry.point};
    }
    return Inside{centred_across(survey, (entry.place + exit->place) / 2.0F, *exit, ray.direction), entry.point};
}

std::vector<glm::vec3> middle_line(const Survey& survey, const Inside& root, const Inside& tip, int bones) {
    constexpr float detour = 1.5F; // A ring's points lie on ways between the ends that are at most so much longer.
    const std::vector<float> from_tip = distances_from(survey, tip.point);
    const std::vector<float> from_root = distances_from(survey, root.point);
    const float length = from_tip[root.point];
    std::vector<glm::vec3> line;
    for (int i = 0; i <= bones; ++i) {
        const float share = static_cast<float>(i) / static_cast<float>(bones);
        const glm::vec3 straight = glm::mix(root.place, tip.place, share);
        const bool follows = i > 0 && i < bones && length != unreached;
        line.push_back(
            follows ? ring_centre(survey, from_tip, (1 - share) * length, from_root, detour * length).value_or(straight)
                    : straight);
    }
    return line;
}

bool alike_at(const Survey& survey, const glm::vec3& place, const glm::vec3& image) {
    glm::vec2 gaps(unreached);
    for (const glm::vec3& point : survey.points) {
        gaps = glm::min(gaps, glm::vec2(glm::distance(point, place), glm::distance(point, image)));
    }
    return gaps.y < 1.5F * gaps.x + 0.01F * survey.size;
}

} // namespace sinew::viewer
