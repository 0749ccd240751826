// Inside and outside, by a vote among rays.
#include "rigging/weights/bones.h"

#include "platform/parallel.h"

#include <algorithm>
#include <cmath>

namespace sinew::rigging::weights {
namespace {

/// The pieces that one ray meets, and those that it leaves more often than it enters, are added to these.
struct Votes {
    std::vector<std::uint32_t> met;
    std::vector<std::uint32_t> left;
    std::vector<float> walls; ///< How far each ray went that met anything.
};

void cast_vote(const Surface& surface, const TriangleTree& tree, const glm::vec3& from, const glm::vec3& way,
               Votes& votes) {
    std::vector<Crossing> found;
    tree.crossings(from, from + way, found);
    if (!found.empty()) {
        votes.walls.push_back(found[0].distance);
    }
    const auto piece_of = [&surface](const Crossing& crossing) { return surface.piece_of_triangle(crossing.triangle); };
    std::sort(found.begin(), found.end(),
              [&](const Crossing& a, const Crossing& b) { return piece_of(a) < piece_of(b); });
    for (std::size_t i = 0; i < found.size();) {
        const std::uint32_t piece = piece_of(found[i]);
        int exits = 0;
        for (; i < found.size() && piece_of(found[i]) == piece; ++i) {
            exits += found[i].leaving ? 1 : -1;
        }
        votes.met.push_back(piece);
        if (exits > 0) {
            votes.left.push_back(piece);
        }
    }
}

std::vector<std::uint32_t> elected(std::vector<std::uint32_t> votes) {
    std::sort(votes.begin(), votes.end());
    std::vector<std::uint32_t> pieces;
    for (std::size_t i = tuning::rays::to_agree - 1; i < votes.size(); ++i) {
        if (votes[i] == votes[i + 1 - tuning::rays::to_agree] && (pieces.empty() || pieces.back() != votes[i])) {
            pieces.push_back(votes[i]);
        }
    }
    return pieces;
}

Votes look_around(const Surface& surface, const TriangleTree& tree, const Segment& segment, std::size_t station) {
    const glm::vec3 from =
        glm::mix(segment.head, segment.tail, (static_cast<float>(station) + 0.5F) / Enclosure::stations);
    const glm::vec3 axis = unit_or(segment.tail - segment.head, {0, 1, 0});
    const glm::vec3 u = perpendicular(axis);
    const glm::vec3 v = glm::cross(axis, u);
    Votes votes;
    for (int ray = 0; ray < tuning::rays::around; ++ray) {
        const float angle = 2 * pi * (static_cast<float>(ray) + 0.5F) / tuning::rays::around;
        cast_vote(surface, tree, from, std::cos(angle) * u + std::sin(angle) * v, votes);
    }
    return {elected(std::move(votes.met)), elected(std::move(votes.left)), std::move(votes.walls)};
}

} // namespace

bool Enclosure::holds(std::uint32_t piece, std::size_t segment) const {
    return std::ranges::any_of(holders[segment], [piece](const std::vector<std::uint32_t>& pieces) {
        return std::ranges::binary_search(pieces, piece);
    });
}

Enclosure find_enclosure(const Surface& surface, const TriangleTree& tree, std::span<const Segment> bones) {
    std::vector<Votes> results(bones.size() * Enclosure::stations);
    parallel_for(results.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            results[i] = look_around(surface, tree, bones[i / Enclosure::stations], i % Enclosure::stations);
        }
    });
    Enclosure enclosure;
    enclosure.holders.resize(bones.size());
    enclosure.walled.resize(bones.size());
    enclosure.holds_bone.resize(surface.pieces.count);
    enclosure.surrounds_bone.resize(surface.pieces.count);
    for (std::size_t i = 0; i < results.size(); ++i) {
        for (const std::uint32_t piece : results[i].met) {
            enclosure.surrounds_bone[piece] = true;
        }
        for (const std::uint32_t piece : results[i].left) {
            enclosure.holds_bone[piece] = true;
        }
        enclosure.walled[i / Enclosure::stations][i % Enclosure::stations] =
            std::ssize(results[i].walls) >= tuning::rays::to_agree;
        enclosure.holders[i / Enclosure::stations][i % Enclosure::stations] = std::move(results[i].left);
    }
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        std::vector<float> walls;
        for (std::size_t station = 0; station < Enclosure::stations; ++station) {
            const std::vector<float>& more = results[bone * Enclosure::stations + station].walls;
            walls.insert(walls.end(), more.begin(), enclosure.walled[bone][station] ? more.end() : more.begin());
        }
        std::ranges::sort(walls);
        enclosure.girths.push_back(
            walls.empty()
                ? 0
                : walls[static_cast<std::size_t>(static_cast<float>(walls.size()) * tuning::rays::girth_rank)]);
    }
    return enclosure;
}

bool is_inside(const Surface& surface, const TriangleTree& tree, const glm::vec3& point) {
    constexpr int rays = tuning::rays::from_point;
    constexpr float golden_angle = 2.39996F;
    int leaving = 0;
    for (int ray = 0; ray < rays; ++ray) {
        const float y = 2 * (static_cast<float>(ray) + 0.5F) / rays - 1;
        const float angle = golden_angle * static_cast<float>(ray);
        const float radius = std::sqrt(1 - y * y);
        Votes votes;
        cast_vote(surface, tree, point, {radius * std::cos(angle), y, radius * std::sin(angle)}, votes);
        leaving += votes.left.empty() ? 0 : 1;
    }
    return 2 * leaving > rays;
}

} // namespace sinew::rigging::weights
