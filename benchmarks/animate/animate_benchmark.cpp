// The whole of `sinew animate`, from starting the program on a bare OBJ to a GLB with a skin and two clips.
#include "ratio.h"

#include <sinew/files.h>
#include <sinew/formats.h>
#include <sinew/retarget.h>

#include <fmt/format.h>

#include <cstdlib>

namespace sinew::bench {
namespace {

constexpr std::size_t wanted_triangles = 30000;

std::size_t triangle_count(const Scene& scene) {
    std::size_t count = 0;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            count += primitive.indices.size() / 3;
        }
    }
    return count;
}

template <typename Vector>
void add_centre(std::vector<Vector>& values, const std::array<std::uint32_t, 3>& corners) {
    if (!values.empty()) {
        values.push_back((values[corners[0]] + values[corners[1]] + values[corners[2]]) / 3.0F);
    }
}

/// Cuts a share of the triangles into three, about their centres.
void refine(Primitive& primitive, double share) {
    const std::size_t count = primitive.indices.size() / 3;
    const auto cuts = std::min(count, static_cast<std::size_t>(std::ceil(share * static_cast<double>(count))));
    for (std::size_t i = 0; i < cuts; ++i) {
        const std::size_t first = 3 * (i * count / cuts);
        const std::array corners{primitive.indices[first], primitive.indices[first + 1], primitive.indices[first + 2]};
        const auto centre = static_cast<std::uint32_t>(primitive.positions.size());
        add_centre(primitive.positions, corners);
        add_centre(primitive.colours, corners);
        add_centre(primitive.texcoords[0], corners);
        primitive.normals.push_back(primitive.normals[corners[0]]);
        primitive.indices[first + 2] = centre;
        primitive.indices.insert(primitive.indices.end(),
                                 {corners[1], corners[2], centre, corners[2], corners[0], centre});
    }
    primitive.tangents.clear();
}

void run(const std::filesystem::path& scratch) {
    Scene hero = load(to_path(SINEW_HERO));
    const double share =
        std::max(0.0, (static_cast<double>(wanted_triangles) / static_cast<double>(triangle_count(hero)) - 1) / 2);
    for (Mesh& mesh : hero.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            refine(primitive, share);
        }
    }
    require(triangle_count(hero) >= wanted_triangles, "the character has too few triangles");
    save(hero, scratch / "hero.obj");
    save(builtin_motion("idle"), scratch / "first.bvh");
    save(builtin_motion("wave"), scratch / "second.fbx");
    const std::string command = fmt::format(
        R"("{0}" animate "{1}/hero.obj" "{1}/first.bvh" "{1}/second.fbx" -o "{1}/hero.glb" > "{1}/log" 2>&1)",
        SINEW_PROGRAM, to_utf8(scratch));
    const double seconds =
        least_seconds(3, [&] { require(std::system(command.c_str()) == 0, "sinew animate failed"); });
    const Scene result = load(scratch / "hero.glb");
    require(!result.skins.empty() && result.clips.size() == 2, "the result lacks its skin or a clip");
    print_row(
        fmt::format("`sinew animate`: rig a bare OBJ of {} triangles, add a BVH and an FBX clip", triangle_count(hero)),
        "none", fmt::format("{:.2f} s", seconds), fmt::format("{:.2f} s", seconds), "under 3 s");
}

} // namespace
} // namespace sinew::bench

int main(int count, char** words) {
    sinew::bench::require(count >= 2, "give a scratch folder");
    sinew::bench::run(sinew::to_path(words[1]));
}
