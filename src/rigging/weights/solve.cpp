#include "rigging/weights/solve.h"

#include "geometry/weld.h"
#include "platform/fail.h"
#include "platform/parallel.h"
#include "rigging/weights/heat.h"
#include "rigging/weights/placement.h"

#include <algorithm>

namespace sinew::weights {
namespace {

constexpr std::size_t proxy_vertices = 50000; ///< Leaves about eight vertices around a finger.

/// Heat never quite dies away. Artists clean out weights below about this, and so a limb is rigid along its middle.
constexpr float faintest_heat = 0.025F;
constexpr float faintest_copy = 1e-3F; ///< Weights from a body are clean already.

/// The textbook method, for the entries that are unknown: the inverse fourth power of the distance to each bone.
void fill_by_distance(const Soup& soup, std::span<const Segment> bones, Field& field) {
    parallel_for(field.size(), 1024, [&](std::size_t begin, std::size_t end) {
        Mixture mixture;
        std::vector<float> distances;
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            if (field[vertex].count > 0) {
                continue;
            }
            const glm::vec3& point = soup.points[vertex];
            distances.assign(bones.back().joint + 1, std::numeric_limits<float>::infinity());
            for (const Segment& segment : bones) {
                distances[segment.joint] =
                    std::min(distances[segment.joint], glm::distance(point, closest_point(segment, point)) + 1e-6F);
            }
            const float least = std::ranges::min(distances);
            for (std::size_t joint = 0; joint < distances.size(); ++joint) {
                const float ratio = least / distances[joint];
                mixture.add(static_cast<std::uint16_t>(joint), ratio > 0.25F ? ratio * ratio * ratio * ratio : 0.0F);
            }
            field[vertex] = mixture.take();
        }
    });
}

/// A piece of which only a part has weights has none. Returns whether more than scraps are left with them.
bool drop_partial_pieces(const Surface& surface, Field& field) {
    constexpr float largest_scrap = 0.08F;
    bool any = false;
    for (std::size_t piece = 0; piece < surface.pieces.count; ++piece) {
        const std::span<const std::uint32_t> vertices = surface.piece_vertices[piece];
        if (std::ranges::all_of(vertices, [&](std::uint32_t vertex) { return field[vertex].count > 0; })) {
            any = any || surface.piece_sizes[piece] > largest_scrap;
            continue;
        }
        for (const std::uint32_t vertex : vertices) {
            field[vertex] = {};
        }
    }
    return any;
}

/// A mesh on its way through the solver.
struct Stages {
    Merged welded;
    Merged proxy;

    Stages(const Soup& soup, const Progress& progress) : welded(weld(soup)) {
        report(progress, "binding", 0.2F);
        proxy = make_proxy(welded.soup, proxy_vertices);
    }
};

std::vector<RigidPiece> describe_rigid(const Stages& mesh, const Surface& surface, const Field& field,
                                       std::span<const std::uint32_t> rigid, const Skeleton& skeleton,
                                       const Frame& frame) {
    std::vector<std::size_t> triangles(surface.pieces.count);
    for (const Triangle& triangle : mesh.welded.soup.triangles) {
        ++triangles[surface.pieces.of[mesh.proxy.vertex_of[triangle[0]]]];
    }
    std::vector<RigidPiece> pieces;
    for (const std::uint32_t piece : rigid) {
        Bounds box;
        for (const std::uint32_t vertex : surface.piece_vertices[piece]) {
            box.add(surface.points[vertex]);
        }
        if (triangles[piece] > 0) {
            const std::uint16_t joint = field[surface.piece_vertices[piece][0]].slots[0].joint;
            pieces.push_back({skeleton.joints[joint], frame.leave(box.centre()), triangles[piece]});
        }
    }
    return pieces;
}

std::vector<Index> outside_joints(const Surface& surface, const TriangleTree& tree, const Skeleton& skeleton) {
    std::vector<Index> outside = skeleton.joints;
    std::erase_if(outside, [&](Index joint) { return is_inside(surface, tree, skeleton.places[joint]); });
    return outside;
}

void prune(Field& field, int influences, float faintest) {
    for (VertexWeights& weights : field) {
        weights = pruned(weights, influences, faintest);
    }
}

/// The garment's vertices, then the body's.
Soup side_by_side(Soup garment, const Soup& body) {
    const auto first = static_cast<std::uint32_t>(garment.points.size());
    garment.points.insert(garment.points.end(), body.points.begin(), body.points.end());
    for (const Triangle& triangle : body.triangles) {
        garment.triangles.push_back({triangle[0] + first, triangle[1] + first, triangle[2] + first});
    }
    return garment;
}

} // namespace

Solution solve(Soup soup, Skeleton skeleton, const BindOptions& options) {
    const Frame frame = frame_of(soup.points);
    frame.enter(soup.points);
    frame.enter(skeleton.places);
    std::vector<Segment> bones = make_bones(skeleton);
    Solution solution;
    check_skeleton(soup, bones, frame, solution.report.warnings);

    Stages mesh(soup, options.progress);
    const Surface surface = surface_around(mesh.proxy.soup, bones);
    const TriangleTree tree(surface);
    bones = fit_bones(bones, surface, tree);
    if (!tree.empty()) {
        solution.report.outside_joints = outside_joints(surface, tree, skeleton);
    }
    if (2 * solution.report.outside_joints.size() > skeleton.joints.size()) {
        solution.report.warnings.emplace_back("most joints lie outside the mesh; unless it is only a part of the "
                                              "character, check that the skeleton has its place, pose and scale");
    }
    report(options.progress, "binding", 0.4F);

    solution.field.resize(mesh.welded.soup.points.size());
    if (options.method == BindMethod::heat) {
        const Enclosure enclosure = find_enclosure(surface, tree, bones);
        Field field = bone_heat({surface, tree, bones, enclosure});
        report(options.progress, "binding", 0.7F);
        if (drop_partial_pieces(surface, field)) {
            const std::vector<std::uint32_t> rigid = attach_pieces(surface, enclosure, field);
            solution.report.rigid_pieces = describe_rigid(mesh, surface, field, rigid, skeleton, frame);
            report(options.progress, "binding", 0.8F);
            solution.field = refine(mesh.welded.soup, mesh.proxy.vertex_of, surface, field);
            make_symmetric(mesh.welded.soup, skeleton, solution.field);
        } else {
            solution.report.warnings.emplace_back("the mesh has no surface around the skeleton; binding by distance");
        }
    }
    fill_by_distance(mesh.welded.soup, bones, solution.field);
    solution.vertex_of = std::move(mesh.welded.vertex_of);
    prune(solution.field, options.influences, faintest_heat);
    return solution;
}

Solution transfer(Soup soup, Skeleton skeleton, Soup body, const Field& body_field, const BindOptions& options) {
    const Frame frame = frame_of(body.points);
    frame.enter(soup.points);
    frame.enter(body.points);
    frame.enter(skeleton.places);
    const std::vector<Segment> bones = make_bones(skeleton);
    const Merged welded_body = weld(body);
    if (welded_body.soup.triangles.empty()) {
        fail(ErrorKind::bad_argument, "the body has no skinned surface to take weights from");
    }
    Stages mesh(soup, options.progress);
    const Surface surface = surface_around(side_by_side(mesh.proxy.soup, welded_body.soup), bones);
    const TriangleTree tree(surface);
    check_garment(soup, TriangleTree(welded_body.soup), frame);
    report(options.progress, "binding", 0.4F);

    Field field(surface.points.size());
    for (std::size_t vertex = 0; vertex < body_field.size(); ++vertex) {
        field[mesh.proxy.soup.points.size() + welded_body.vertex_of[vertex]] = body_field[vertex];
    }
    const std::vector<std::uint32_t> rigid = attach_pieces(surface, find_enclosure(surface, tree, bones), field);
    report(options.progress, "binding", 0.8F);

    Solution solution{refine(mesh.welded.soup, mesh.proxy.vertex_of, surface, field)};
    solution.report.rigid_pieces = describe_rigid(mesh, surface, field, rigid, skeleton, frame);
    solution.vertex_of = std::move(mesh.welded.vertex_of);
    prune(solution.field, options.influences, faintest_copy);
    return solution;
}

} // namespace sinew::weights
