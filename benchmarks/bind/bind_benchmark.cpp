// bind_benchmark SCRATCH SHARED: times whole `sinew bind` commands, against Blender and on a million triangles.
#include "ratio.h"

#include <sinew/formats.h>

#include <fmt/format.h>

#include <sys/resource.h>

#include <cstdlib>

namespace {

namespace fs = std::filesystem;
using namespace sinew;

std::string shell_word(const fs::path& path) {
    std::string word = "'";
    for (const char c : path.string()) {
        word += c == '\'' ? "'\\''" : std::string(1, c);
    }
    return word + "'";
}

void run_bind(const fs::path& program, const fs::path& mesh, const fs::path& rig, const fs::path& output) {
    fs::remove(output);
    const std::string line = fmt::format("{} bind {} --skeleton {} -o {} >/dev/null 2>&1", shell_word(program),
                                         shell_word(mesh), shell_word(rig / "skeleton.gltf"), shell_word(output));
    bench::require(std::system(line.c_str()) == 0 && fs::exists(output), line);
}

/// Cuts a triangle into `cuts` squared.
void add_divided(Primitive& dense, const glm::vec3& a, const glm::vec3& b, const glm::vec3& c, std::uint32_t cuts) {
    for (std::uint32_t row = 0; row <= cuts; ++row) {
        for (std::uint32_t column = 0; column <= row; ++column) {
            const auto here = static_cast<std::uint32_t>(dense.positions.size());
            dense.positions.push_back(a + (static_cast<float>(row) * (b - a) + static_cast<float>(column) * (c - b)) /
                                              static_cast<float>(cuts));
            if (column > 0) {
                dense.indices.insert(dense.indices.end(), {here - row - 1, here - 1, here});
            }
            if (column > 0 && column < row) {
                dense.indices.insert(dense.indices.end(), {here - row - 1, here, here - row});
            }
        }
    }
}

/// Writes a denser copy of a mesh, and returns its count of triangles.
std::size_t write_dense(const fs::path& source, std::uint32_t cuts, const fs::path& target) {
    Primitive dense;
    for (const Mesh& mesh : load(source).meshes) {
        for (const Primitive& coarse : mesh.primitives) {
            const auto corner = [&coarse](std::size_t i) { return coarse.positions[coarse.indices[i]]; };
            for (std::size_t i = 0; i < coarse.indices.size(); i += 3) {
                add_divided(dense, corner(i), corner(i + 1), corner(i + 2), cuts);
            }
        }
    }
    const std::size_t triangles = dense.indices.size() / 3;
    save({.nodes = {{.mesh = 0}}, .meshes = {{.primitives = {std::move(dense)}}}}, target);
    return triangles;
}

/// Must start this process's first child, since the peak memory is that of all its children.
void bind_a_million(const fs::path& rig, const fs::path& scratch) {
    const std::size_t triangles = write_dense(rig / "mesh.obj", 5, scratch / "dense.glb");
    bench::require(triangles >= 1000000, "the dense mesh is too small");
    const double seconds = bench::least_seconds(
        1, [&] { run_bind(SINEW_COMMAND, scratch / "dense.glb", rig, scratch / "dense_bound.glb"); });
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    bench::print_row(fmt::format("Bind {} triangles in layers of clothes", triangles), "",
                     fmt::format("{:.1f} s", seconds),
                     fmt::format("{} MB at the peak", usage.ru_maxrss * 1024 / 1000000));
}

} // namespace

int main(int count, char** arguments) {
    bench::require(count == 3, "usage: bind_benchmark SCRATCH SHARED");
    const fs::path scratch = arguments[1];
    const fs::path rigs = fs::path(arguments[2]) / "corpus/rigs";
    if (!fs::exists(rigs)) {
        fmt::print(stderr, "skipping the bind benchmark: {} is absent\n", rigs.string());
        return 0;
    }
    bind_a_million(rigs / "m2m_human_sintel", scratch);
    if (std::system("command -v blender >/dev/null") != 0) {
        fmt::print(stderr, "skipping the comparison with Blender, which is not installed\n");
        return 0;
    }
    const auto bind_all = [&](const fs::path& program) {
        for (const fs::directory_entry& rig : fs::directory_iterator(rigs)) {
            run_bind(program, rig.path() / "mesh.obj", rig.path(), scratch / "bound.glb");
        }
    };
    bench::compare(
        "Bind the corpus's characters, file to file", "Blender", 1,
        [&] { bind_all(fs::path(arguments[2]) / "check/blender_bind"); }, [&] { bind_all(SINEW_COMMAND); });
}
