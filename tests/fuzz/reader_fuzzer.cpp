// A libFuzzer target that loads its input, poses it and writes it. SINEW_FUZZ_FILE names the scratch file, whose
// extension picks the reader.
#include <sinew/animation.h>
#include <sinew/files.h>
#include <sinew/formats.h>

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const std::filesystem::path input = std::getenv("SINEW_FUZZ_FILE");
    const std::filesystem::path folder = input.parent_path();
    sinew::write_file(input, std::span(bytes, size));
    try {
        if (input.extension() == ".mtl") {
            sinew::write_file(folder / "user.obj",
                              "mtllib " + input.filename().string() +
                                  "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
        }
        const sinew::Scene scene = sinew::load(input.extension() == ".mtl" ? folder / "user.obj" : input);
        sinew::Pose pose = sinew::default_pose(scene);
        if (!scene.clips.empty()) {
            sinew::sample(scene, scene.clips.back(), 0.4F * sinew::duration(scene.clips.back()), pose);
        }
        (void)sinew::bounds(scene, pose);
        (void)sinew::bind_pose(scene);
        constexpr std::array outputs{"out.glb", "out.obj", "out.fbx", "out.bvh", "out.ply", "out.stl"};
        sinew::save(scene, folder / outputs[size % outputs.size()]);
    } catch (const sinew::Error&) {
        return 0; // A refusal is a right answer. Any other exception, or a sanitizer's report, is a finding.
    }
    return 0;
}
