// fbx_benchmark SCRATCH SHARED: loads each FBX character, against Assimp.
// Assimp runs none of its post-processing, so it neither triangulates nor joins vertices. Sinew does both.
#include "ratio.h"

#include <sinew/files.h>
#include <sinew/formats.h>

#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <set>

namespace {

namespace fs = std::filesystem;
using namespace sinew;

void require_same_content(const fs::path& file) {
    Assimp::Importer importer;
    const aiScene* theirs = importer.ReadFile(to_utf8(file), 0);
    bench::require(theirs != nullptr, importer.GetErrorString());
    std::size_t their_corners = 0;
    for (const aiMesh* mesh : std::span(theirs->mMeshes, theirs->mNumMeshes)) {
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            their_corners += face.mNumIndices >= 3 ? 3 * (face.mNumIndices - 2) : 0;
        }
    }
    const Scene ours = load(file);
    std::size_t our_corners = 0;
    for (const Mesh& mesh : ours.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            our_corners += primitive.indices.size();
        }
    }
    bench::require(our_corners == their_corners, "the counts of triangles differ");
    bench::require(ours.clips.size() >= theirs->mNumAnimations && !ours.skins.empty(), "a clip or the skin is missing");
}

} // namespace

int main(int count, char** arguments) {
    bench::require(count == 3, "usage: fbx_benchmark SCRATCH SHARED");
    const fs::path folder = to_path(arguments[2]) / "corpus" / "characters";
    if (!fs::exists(folder)) {
        fmt::print(stderr, "skipping the FBX benchmark: {} is absent\n", to_utf8(folder));
        return 0;
    }
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        if (file.extension() != ".fbx") {
            continue;
        }
        require_same_content(file);
        constexpr int rounds = 9;
        bench::compare(
            fmt::format("Load {}", to_utf8(file.filename())), "Assimp", rounds,
            [&] { Assimp::Importer().ReadFile(to_utf8(file), 0); }, [&] { const Scene scene = load(file); });
    }
}
