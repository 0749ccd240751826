#include "rigging/weights/solve.h"

#include "geometry/weld.h"
#include "platform/fail.h"
#include "platform/parallel.h"
#include "rigging/weights/heat.h"
#include "rigging/weights/placement.h"

#include <algorithm>

namespace sinew::rigging::weights {
namespace {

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
                mixture.add(static_cast<Index>(joint),
                            ratio > tuning::solving::furthest_pull ? ratio * ratio * ratio * ratio : 0.0F);
            }
            field[vertex] = mixture.take();
        }
    });
}

/// A piece of which only a part has weights has none. Returns whether more than scraps are left with them.
bool drop_partial_pieces(const Surface& surface, Field& field) {
    bool any = false;
    for (std::size_t piece = 0; piece < surface.pieces.count; ++piece) {
        const std::span<const std::uint32_t> vertices = surface.piece_vertices[piece];
        if (std::ranges::all_of(vertices, [&](std::uint32_t vertex) { return field[vertex].count > 0; })) {
            any = any || surface.piece_sizes[piece] > tuning::solving::largest_scrap;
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
        proxy = make_proxy(welded.soup, tuning::solving::proxy_vertices);
    }

    [[nodiscard]] std::vector<std::uint32_t> proxy_vertices() const {
        std::vector<std::uint32_t> vertices = welded.vertex_of;
        for (std::uint32_t& vertex : vertices) {
            vertex = proxy.vertex_of[vertex];
        }
        return vertices;
    }
};

std::vector<RigidPiece> describe_rigid(const Stages& mesh, const Surface& surface, const Field& field,
                                       std::span<const std::uint32_t> rigid, const UnitSpace& space) {
    std::vector<std::size_t> triangles(surface.pieces.count);
    for (const Triangle& triangle : mesh.welded.soup.triangles) {
        ++triangles[surface.pieces.of[mesh.proxy.vertex_of[triangle[0]]]];
    }
    std::vector<RigidPiece> pieces;
    for (const std::uint32_t piece : rigid) {
        if (triangles[piece] > 0) {
            pieces.push_back({field[surface.piece_vertices[piece][0]].slots[0].joint,
                              space.leave(piece_box(surface, piece).centre()), triangles[piece]});
        }
    }
    return pieces;
}

void report_outside_joints(const Surface& surface, const TriangleTree& tree, const Task& task, BindReport& report) {
    std::size_t bones = 0;
    std::size_t outside = 0;
    for (Index joint = 0; joint < task.body.skeleton.size() && !tree.empty(); ++joint) {
        const bool counts = task.deforms[joint] && task.body.skeleton[joint].use != JointUse::helper;
        bones += counts ? 1 : 0;
        if (task.deforms[joint] && !is_inside(surface, tree, task.body.skeleton.at(joint))) {
            report.outside_joints.push_back(joint);
            outside += counts ? 1 : 0;
        }
    }
    if (2 * outside > bones) {
        warn(report.warnings, WarningKind::unsure,
             "most joints lie outside the mesh; unless it is only a part of the character, check that the skeleton has "
             "its place, pose and scale");
    }
}

void doubt_adrift(const Body& body, Index joint, Warnings& warnings) {
    if (joint != none) {
        warn(warnings, WarningKind::unsure,
             "unsure of the pieces that follow {}: they touch the body at rest, and come apart from it in motion; "
             "markers for the joints there, or --attach, settle it",
             body.skeleton[joint].name);
    }
}

/// Takes the task into the space, and returns its bones there.
std::vector<Segment> enter_space(const UnitSpace& space, Task& task) {
    space.enter(task.objects.soup.points);
    for (Joint& joint : task.body.skeleton.joints) {
        space.enter({&joint.position, 1});
    }
    for (perception::Vote& vote : task.votes) {
        space.enter({&vote.point, 1});
    }
    return make_bones(task.body, task.deforms, task.adopted);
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

Solution solve(Task task, const BindOptions& options) {
    const UnitSpace space = unit_space(task.objects.soup.points);
    const std::vector<Segment> plain_bones = enter_space(space, task);
    Solution solution;
    check_skeleton(task.objects.soup, plain_bones, space, solution.report.warnings);

    Stages mesh(task.objects.soup, options.progress);
    Surface surface = surface_around(mesh.proxy.soup, plain_bones);
    const std::vector<Stuff> stuffs = sort_stuff(surface, task.objects.runs, mesh.proxy_vertices());
    const TriangleTree tree(surface);
    const std::vector<Segment> bones = fit_bones(plain_bones, surface, tree);
    report_outside_joints(surface, tree, task, solution.report);
    report(options.progress, "binding", 0.4F);

    solution.field.resize(mesh.welded.soup.points.size());
    if (options.method == BindMethod::heat) {
        const Enclosure enclosure = find_enclosure(surface, tree, bones);
        const std::vector<perception::Regions> regions = vertex_regions(surface, task.votes);
        const BindInputs character{task.body, surface, tree, bones, enclosure, stuffs, regions};
        std::vector<bool> covers;
        Field field = bone_heat(character, covers);
        std::vector<std::uint32_t> rigid = harden(character, covers, field);
        report(options.progress, "binding", 0.7F);
        if (drop_partial_pieces(surface, field)) {
            attach_pieces(character, field, rigid);
            follow_labels(character, task.votes, field, rigid);
            if (task.fitted) {
                doubt_adrift(task.body, keep_together(character, field, rigid), solution.report.warnings);
            }
            solution.report.rigid_pieces = describe_rigid(mesh, surface, field, rigid, space);
            report(options.progress, "binding", 0.8F);
            solution.field = refine(mesh.welded.soup, mesh.proxy.vertex_of, surface, field);
            std::vector<bool> soft(surface.pieces.count, true);
            for (const std::uint32_t piece : rigid) {
                soft[piece] = false;
            }
            make_symmetric(mesh.welded.soup, task.body, plain_bones, solution.field);
            share_with_twists(mesh.welded.soup, task.body, task.deforms, bones, solution.field);
            for (std::size_t vertex = 0; vertex < solution.field.size(); ++vertex) { // Neither may bend what is rigid.
                const std::uint32_t coarse = mesh.proxy.vertex_of[vertex];
                solution.field[vertex] = soft[surface.pieces.of[coarse]] ? solution.field[vertex] : field[coarse];
            }
        } else {
            warn(solution.report.warnings, WarningKind::guessed,
                 "the mesh has no surface around the skeleton; binding by distance");
        }
    }
    fill_by_distance(mesh.welded.soup, bones, solution.field);
    solution.vertex_of = std::move(mesh.welded.vertex_of);
    prune(solution.field, options.influences, tuning::solving::faintest_heat);
    return solution;
}

Solution transfer(Task task, Soup skinned, const Field& skinned_field, const BindOptions& options) {
    Task alone = task;
    const UnitSpace space = unit_space(skinned.points);
    const std::vector<Segment> bones = enter_space(space, task);
    space.enter(skinned.points);
    const Merged welded_body = weld(skinned);
    if (welded_body.soup.triangles.empty()) {
        fail(ErrorKind::bad_argument, "the body has no skinned surface to take weights from");
    }
    Stages mesh(task.objects.soup, options.progress);
    Surface surface = surface_around(side_by_side(mesh.proxy.soup, welded_body.soup), bones);
    const std::vector<Stuff> stuffs = sort_stuff(surface, task.objects.runs, mesh.proxy_vertices());
    const TriangleTree tree(surface);
    check_garment(task.objects.soup, TriangleTree(welded_body.soup), space);
    Warnings doubts;
    if (judge_garment(surface, mesh.proxy.soup.points.size(), task.body, bones, doubts)) {
        Solution own = solve(std::move(alone), {.influences = options.influences, .progress = options.progress});
        own.report.outside_joints.clear();
        own.report.warnings = std::move(doubts);
        warn(own.report.warnings, WarningKind::guessed,
             "the body has no skin under much of the mesh, so it is bound to the bones instead");
        return own;
    }
    report(options.progress, "binding", 0.4F);

    Field field(surface.points.size());
    for (std::size_t vertex = 0; vertex < skinned_field.size(); ++vertex) {
        field[mesh.proxy.soup.points.size() + welded_body.vertex_of[vertex]] = skinned_field[vertex];
    }
    const Enclosure enclosure = find_enclosure(surface, tree, bones);
    std::vector<std::uint32_t> rigid;
    attach_pieces({task.body, surface, tree, bones, enclosure, stuffs}, field, rigid);
    report(options.progress, "binding", 0.8F);

    Solution solution{refine(mesh.welded.soup, mesh.proxy.vertex_of, surface, field)};
    solution.report.rigid_pieces = describe_rigid(mesh, surface, field, rigid, space);
    solution.report.warnings = std::move(doubts);
    solution.vertex_of = std::move(mesh.welded.vertex_of);
    prune(solution.field, options.influences, tuning::solving::faintest_copy);
    return solution;
}

} // namespace sinew::rigging::weights
