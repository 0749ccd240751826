#include "support/scratch.h"

#include <sinew/formats.h>

namespace sinew::test {
namespace {

TEST(GltfDraco, ABuildWithoutItSaysSo) {
    const Scratch folder;
    const auto path = folder.write(
        "a.gltf", R"({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]})");
    EXPECT_TRUE(contains(error_of([&] { (void)load(path); }), "this build of Sinew has no Draco"));
}

} // namespace
} // namespace sinew::test
