#include "attachments.h"
#include "batch.h"
#include "commands.h"
#include "review.h"

#include <sinew/bind.h>
#include <sinew/files.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

struct BindCall {
    Batch batch;
    std::filesystem::path skeleton;
    std::filesystem::path body;
    std::optional<BindMethod> method;
    int influences = BindOptions{}.influences;
    std::vector<std::string> attach;
};

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

/// Prints "3 joints move nothing: a, b, c", unless there are no items.
void print_findings(Job& job, std::string_view one, std::string_view many, const std::vector<std::string>& items) {
    constexpr std::size_t most = 12;
    std::string line = counted(items.size(), one, many);
    for (std::size_t i = 0; i < std::min(most, items.size()); ++i) {
        line += (i == 0 ? ": " : ", ") + items[i];
    }
    if (!items.empty()) {
        job.print(items.size() > most ? fmt::format("{} and {} more", line, items.size() - most) : line);
    }
}

void print_bind_report(Job& job, const Scene& scene, const BindReport& report) {
    const auto name = [&scene](Index node) {
        return scene.nodes[node].name.empty() ? fmt::format("node {}", node) : scene.nodes[node].name;
    };
    const auto names = [&name](const std::vector<Index>& nodes) {
        std::vector<std::string> list(nodes.size());
        std::transform(nodes.begin(), nodes.end(), list.begin(), name);
        return list;
    };
    std::size_t vertices = 0;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            vertices += primitive.positions.size();
        }
    }
    std::vector<std::string> pieces;
    for (const RigidPiece& piece : report.rigid_pieces) {
        pieces.push_back(fmt::format("{} on {}", counted(piece.triangles, "triangle", "triangles"), name(piece.joint)));
    }
    job.print(fmt::format("bound {} to {}", counted(vertices, "vertex", "vertices"),
                          counted(scene.skins[0].joints.size(), "joint", "joints")));
    print_findings(job, "joint moves nothing", "joints move nothing", names(report.idle_joints));
    print_findings(job, "joint lies outside the mesh", "joints lie outside the mesh", names(report.outside_joints));
    print_findings(job, "piece is bound rigidly", "pieces are bound rigidly", pieces);
}

void run_bind(const BindCall& call, Job& job) {
    const BindOptions options{call.method.value_or(BindMethod::heat), call.influences, job.progress(),
                              parse_attachments(call.attach)};
    const std::filesystem::path& rig_file = call.body.empty() ? call.skeleton : call.body;
    Scene scene = job.load();
    if (rig_file.empty() && scene.skins.empty()) {
        throw UsageError(to_utf8(job.input) +
                         " has no skeleton of its own: give --skeleton FILE or --from BODY, or use \"sinew rig\"");
    }
    const Scene rig = rig_file.empty() ? Scene{} : job.load(rig_file);
    if (!rig_file.empty() && joint_nodes(rig).empty()) {
        throw Error(ErrorKind::bad_input, to_utf8(rig_file) + ": has no skeleton");
    }
    BindReport report;
    Job::naming(job.input, [&] {
        if (!call.body.empty()) {
            report = transfer_weights(scene, rig, options);
        } else {
            report = sinew::bind(scene, rig_file.empty() ? scene : rig, options);
        }
    });
    job.warn(report.warnings);
    review(job, scene);
    job.save(scene);
    print_bind_report(job, scene, report);
}

} // namespace

void add_bind(Arguments& program) {
    const auto call = std::make_shared<BindCall>();
    Arguments arguments = program.subcommand("bind", "Gives a mesh skin weights for a skeleton");
    call->batch.declare(arguments, {"MESH", "", "The mesh to bind", true}, "glb");
    arguments.add({"--skeleton", "FILE", "The skeleton: glTF, FBX or BVH. Without it, the mesh's own"}, call->skeleton);
    arguments.add({"--from", "BODY", "Takes skeleton and weights from a skinned character, for a garment"}, call->body);
    arguments.add({"--influences", "N", "The most joints that move one vertex (4)"}, call->influences, 1, 4);
    arguments.choice<BindMethod>("--method", "Nearness through the body (heat, the default) or in a straight line",
                                 call->method, {{"heat", BindMethod::heat}, {"distance", BindMethod::distance}});
    declare_attach(arguments, call->attach);
    call->batch.declare_checks(arguments);
    arguments.footer("Example: sinew bind hero.obj --skeleton skeleton.glb -o hero.glb");
    arguments.on_run([call] {
        if (!call->body.empty() && (!call->skeleton.empty() || call->method)) {
            throw UsageError(
                "--from brings its own skeleton and weights, so it goes with neither --skeleton nor --method");
        }
        for (const std::filesystem::path& file : {call->skeleton, call->body}) {
            if (!file.empty()) {
                call->batch.dependencies.push_back(file);
            }
        }
        call->batch.run([&call](Job& job) { run_bind(*call, job); });
    });
}

} // namespace sinew::cli
