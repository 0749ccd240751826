// obj_benchmark SCRATCH SHARED: reads the large OBJ from the page cache, against tinyobjloader.
#include "formats/obj/document.h"
#include "process.h"

#include <sinew/formats.h>

#include <fmt/format.h>
#include <tiny_obj_loader.h>

namespace {

namespace fs = std::filesystem;
using namespace sinew;

struct Baseline {
    tinyobj::attrib_t attributes;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;

    explicit Baseline(const fs::path& model) {
        std::string warning;
        std::string error;
        bench::require(tinyobj::LoadObj(&attributes, &shapes, &materials, &warning, &error, model.c_str(),
                                        model.parent_path().c_str()),
                       error);
    }

    /// Whether a corner has these values, but for the last bits of a float.
    [[nodiscard]] bool holds(const tinyobj::index_t& corner, const glm::vec3& position, const glm::vec2& texcoord,
                             const glm::vec3& normal) const {
        const float* p = &attributes.vertices[3 * corner.vertex_index];
        const float* t = &attributes.texcoords[2 * corner.texcoord_index];
        const float* n = &attributes.normals[3 * corner.normal_index];
        return glm::distance(position, {p[0], p[1], p[2]}) + glm::distance(texcoord, {t[0], t[1]}) +
                   glm::distance(normal, {n[0], n[1], n[2]}) <
               1e-6F;
    }
};

void require_same_corners(const fs::path& model) {
    const Baseline baseline(model);
    const std::vector<tinyobj::index_t>& corners = baseline.shapes.at(0).mesh.indices;
    ModelInput input(model);
    const obj::Document document = obj::parse(input);
    std::size_t parsed = 0;
    for (const obj::Chunk& chunk : document.chunks) {
        for (const obj::Corner& corner : chunk.corners) {
            bench::require(baseline.holds(corners.at(parsed++), document.positions[corner.position],
                                          document.texcoords[corner.texcoord], document.normals[corner.normal]),
                           "a parsed corner differs");
        }
    }
    const Scene scene = load(model);
    std::size_t loaded = 0;
    for (const Primitive& primitive : scene.meshes.at(0).primitives) {
        for (const std::uint32_t vertex : primitive.indices) {
            const glm::vec2 uv = primitive.texcoords[0][vertex];
            bench::require(baseline.holds(corners.at(loaded++), primitive.positions[vertex], {uv.x, 1 - uv.y},
                                          primitive.normals[vertex]),
                           "a loaded corner differs");
        }
    }
    bench::require(parsed == corners.size() && loaded == corners.size(), "corners are missing");
}

} // namespace

int main(int count, char** arguments) {
    bench::require(count == 3, "usage: obj_benchmark SCRATCH SHARED");
    const fs::path model = fs::path(arguments[1]) / "big.obj";
    const fs::path maker = fs::path(arguments[2]) / "make_big_obj";
    if (!fs::exists(model) && !fs::exists(maker)) {
        fmt::print(stderr, "skipping the OBJ benchmark: {} is absent\n", maker.string());
        return 0;
    }
    if (!fs::exists(model)) {
        bench::require(bench::run_command({maker, model}).status == 0, "the OBJ could not be made");
    }
    const bench::Work theirs = [&] { const Baseline baseline(model); };
    const bench::Work parse = [&] {
        ModelInput input(model);
        const obj::Document document = obj::parse(input);
    };
    const bench::Work whole = [&] { const Scene scene = load(model); };

    // First, while this process is still small.
    const double their_memory = bench::run_apart(theirs).megabytes;
    const double our_memory = bench::run_apart(parse).megabytes;
    require_same_corners(model);

    constexpr int rounds = 5;
    const std::string work = fmt::format("Parse a {:.0f} MB OBJ", static_cast<double>(fs::file_size(model)) / 1e6);
    bench::compare(work, "tinyobjloader", rounds, theirs, parse);
    bench::print_row("Peak memory of that parse", fmt::format("tinyobjloader, {:.0f} MB", their_memory),
                     fmt::format("{:.0f} MB", our_memory), fmt::format("{:.1f}x less", their_memory / our_memory));
    bench::compare("The same, to indexed buffers", "tinyobjloader's parse alone", rounds, theirs, whole);
}
