// Spreading weights over a surface, with one factorisation of its cotangent Laplacian for all joints.
#include "rigging/weights/field.h"

#include "platform/parallel.h"
#include "rigging/weights/cholesky.h"

#include <algorithm>
#include <cmath>

namespace sinew::rigging::weights {
namespace {

/// Joints are solved for several at a time, which reads the factor once for them all and fills the vector registers.
constexpr std::size_t lanes = 8;
using Lanes = std::array<double, lanes>;

/// The vertices of the connected parts that have an anchor.
struct Unknowns {
    std::vector<std::uint32_t> vertices;
    std::vector<std::uint32_t> row_of; ///< For each vertex of the surface; `no_index` for the others.
};

Unknowns find_unknowns(const Surface& surface, std::span<const Anchor> anchors) {
    const Labels parts = connected_pieces(surface);
    std::vector<bool> anchored(parts.count);
    for (std::size_t vertex = 0; vertex < anchors.size(); ++vertex) {
        if (anchors[vertex].stiffness > 0) {
            anchored[parts.of[vertex]] = true;
        }
    }
    Unknowns unknowns{{}, std::vector<std::uint32_t>(anchors.size(), no_index)};
    for (std::uint32_t vertex = 0; vertex < anchors.size(); ++vertex) {
        if (anchored[parts.of[vertex]]) {
            unknowns.row_of[vertex] = static_cast<std::uint32_t>(unknowns.vertices.size());
            unknowns.vertices.push_back(vertex);
        }
    }
    return unknowns;
}

/// Half the cotangent at each corner. Every edge is first made a little longer, which gives even a collapsed triangle
/// sound angles: the intrinsic mollification of Sharp and Crane 2020.
glm::dvec3 half_cotangents(const Soup& soup, const Triangle& triangle) {
    glm::dvec3 edges;
    for (int i = 0; i < 3; ++i) {
        edges[i] = glm::distance(glm::dvec3(soup.points[triangle[(i + 1) % 3]]),
                                 glm::dvec3(soup.points[triangle[(i + 2) % 3]]));
    }
    edges += 1e-4 * (edges.x + edges.y + edges.z) + 1e-9;
    const double half = (edges.x + edges.y + edges.z) / 2;
    const double area = std::sqrt(half * (half - edges.x) * (half - edges.y) * (half - edges.z));
    const glm::dvec3 squares = edges * edges;
    return (squares.x + squares.y + squares.z - 2.0 * squares) / (8 * area);
}

std::vector<MatrixEntry> make_matrix(const Surface& surface, std::span<const Anchor> anchors, const Unknowns& unknowns,
                                     std::span<const std::array<std::uint32_t, 2>> cuts) {
    std::vector<MatrixEntry> entries;
    for (const std::uint32_t vertex : unknowns.vertices) {
        const std::uint32_t row = unknowns.row_of[vertex];
        entries.push_back({row, row, static_cast<double>(anchors[vertex].stiffness) * surface.areas[vertex]});
    }
    for (const Triangle& triangle : surface.triangles) {
        if (unknowns.row_of[triangle[0]] == no_index) {
            continue;
        }
        glm::dvec3 conductances = half_cotangents(surface, triangle);
        for (std::size_t i = 0; i < 3; ++i) {
            const std::array edge{std::min(triangle[i], triangle[(i + 1) % 3]),
                                  std::max(triangle[i], triangle[(i + 1) % 3])};
            if (std::ranges::binary_search(cuts, edge)) {
                conductances *= tuning::heat::cut; // The whole triangle's, or the matrix would not stay definite.
                break;
            }
        }
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t a = unknowns.row_of[triangle[(i + 1) % 3]];
            const std::uint32_t b = unknowns.row_of[triangle[(i + 2) % 3]];
            const double c = conductances[i];
            entries[a].value += c;
            entries[b].value += c;
            entries.push_back({std::max(a, b), std::min(a, b), -c});
        }
    }
    return entries;
}

void substitute(const Cholesky& factor, std::vector<Lanes>& x) {
    constexpr double negligible = 1e-30; // Keeps clear of denormal numbers, which are slow.
    for (std::size_t column = 0; column < x.size(); ++column) {
        const Lanes known = x[column];
        if (std::ranges::all_of(known, [](double value) { return std::abs(value) < negligible; })) {
            continue;
        }
        for (std::uint32_t entry = factor.starts[column]; entry < factor.starts[column + 1]; ++entry) {
            const double value = factor.values[entry];
            Lanes& below = x[factor.rows[entry]];
#pragma GCC unroll 8
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                below[lane] -= value * known[lane];
            }
        }
    }
    for (std::size_t column = x.size(); column-- > 0;) {
        Lanes sum = x[column];
        for (double& value : sum) {
            value = value / factor.diagonal[column] + negligible;
        }
        for (std::uint32_t entry = factor.starts[column]; entry < factor.starts[column + 1]; ++entry) {
            const double value = factor.values[entry];
            const Lanes& below = x[factor.rows[entry]];
#pragma GCC unroll 8
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                sum[lane] -= value * below[lane];
            }
        }
        x[column] = sum;
    }
}

struct RowWeight {
    std::uint32_t row = 0;
    JointWeight weight;
};

/// Replaces the right-hand sides of the joints from `first_joint` on by their solutions.
void solve_block(const Cholesky& factor, std::size_t first_joint, std::vector<RowWeight>& block) {
    std::vector<Lanes> x(factor.place.size());
    for (const RowWeight& entry : block) {
        x[factor.place[entry.row]][entry.weight.joint - first_joint] = entry.weight.weight;
    }
    substitute(factor, x);
    block.clear();
    for (std::uint32_t row = 0; row < x.size(); ++row) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            if (const double weight = x[factor.place[row]][lane]; weight > tuning::heat::faintest_solved) {
                block.push_back(
                    {row, {static_cast<std::uint16_t>(first_joint + lane), static_cast<float>(std::min(weight, 2.0))}});
            }
        }
    }
}

} // namespace

bool diffuse(const Surface& surface, std::span<const Anchor> anchors, Field& field,
             std::span<const std::array<std::uint32_t, 2>> cuts) {
    const Unknowns unknowns = find_unknowns(surface, anchors);
    if (unknowns.vertices.empty()) {
        return true;
    }
    const std::optional<Cholesky> factor =
        factorise(unknowns.vertices.size(), make_matrix(surface, anchors, unknowns, cuts));
    if (!factor) {
        return false;
    }
    std::vector<std::vector<RowWeight>> blocks;
    for (const std::uint32_t vertex : unknowns.vertices) {
        for (const auto [joint, weight] : anchors[vertex].weights) {
            blocks.resize(std::max(blocks.size(), joint / lanes + 1));
            blocks[joint / lanes].push_back(
                {unknowns.row_of[vertex], {joint, weight * anchors[vertex].stiffness * surface.areas[vertex]}});
        }
    }
    parallel_for(blocks.size(), 1, [&](std::size_t block, std::size_t /*end*/) {
        if (!blocks[block].empty()) {
            solve_block(*factor, block * lanes, blocks[block]);
        }
    });
    std::vector<std::size_t> read(blocks.size());
    Mixture mixture;
    for (std::uint32_t row = 0; row < unknowns.vertices.size(); ++row) {
        for (std::size_t block = 0; block < blocks.size(); ++block) {
            for (std::size_t& next = read[block]; next < blocks[block].size() && blocks[block][next].row == row;
                 ++next) {
                mixture.add(blocks[block][next].weight.joint, blocks[block][next].weight.weight);
            }
        }
        field[unknowns.vertices[row]] = mixture.take();
    }
    return true;
}

} // namespace sinew::rigging::weights
