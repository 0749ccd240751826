#include "excesses.h"

#include "platform/limits.h"

#include <sinew/files.h>

#include <fmt/format.h>

namespace sinew::test {
namespace {

namespace fs = std::filesystem;
using Writer = std::function<void(const fs::path&)>;

/// Each `#` in `middle` becomes the number of its repeat.
Writer repeating(const std::string& head, const std::string& middle, std::size_t count, const std::string& tail = "") {
    return [=](const fs::path& path) {
        std::string text = head;
        for (std::size_t i = 1; i <= count; ++i) {
            for (const char c : middle) {
                c == '#' ? text += std::to_string(i) : text += c;
            }
        }
        write_file(path, text + tail);
    };
}

Writer holding(const std::string& text) {
    return repeating(text, "", 0);
}

/// The rest of the file is a hole, which takes no room on the disk.
Writer of_five_gigabytes(const std::string& head) {
    return [=](const fs::path& path) {
        write_file(path, head);
        fs::resize_file(path, 5ULL << 30U);
    };
}

std::vector<Excess> gltf_excesses() {
    const std::string start = R"({"asset": {"version": "2.0"}, )";
    const auto with_positions = [&start](std::size_t count) {
        return holding(start + R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [)" +
                       fmt::format(R"({{"componentType": 5126, "type": "VEC3", "count": {}}}]}})", count));
    };
    return {
        {"size.glb", "limit of 4 GiB", of_five_gigabytes("glTF")},
        {"nesting.gltf", "limit of 256", repeating(start + R"("extras": )", "[", 1'000'000)},
        {"items.gltf", "limit of 4194304", repeating(start + R"("materials": [)", "{},", 10'000'000, "{}]}")},
        {"nodes.gltf", "limit of 1048576", repeating(start + R"("nodes": [)", "{},", limits::nodes, "{}]}")},
        {"joints.gltf", "limit of 65536",
         repeating(start + R"("nodes": [{}], "skins": [{"joints": [)", "0,", limits::joints, "0]}]}")},
        {"vertices.gltf", "past the limit", with_positions(std::size_t{1} << 40U)},
        {"unpacking.gltf", "limit of 256 MB", with_positions(limits::vertices)},
    };
}

std::vector<Excess> text_excesses() {
    const std::string fbx = "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nConnections: {\n}\n";
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    return {
        {"size.fbx", "limit of 4 GiB", of_five_gigabytes(fbx)},
        {"nesting.fbx", "limit of 256", repeating(fbx, "A: {\n", 1'000'000)},
        {"nodes.fbx", "limit of 1048576",
         repeating(fbx + "Objects: {\n", "Model: #, \"\", \"Null\" {\n}\n", limits::nodes + 1, "}\n")},
        {"line.obj", "limit of 64 MB", of_five_gigabytes(triangle + "# ")},
        {"groups.obj", "limit of 1048576", repeating(triangle, "g #\nf 1 2 3\n", limits::nodes + 1)},
        {"size.bvh", "limit of 4 GiB", of_five_gigabytes("HIERARCHY\n")},
        {"joints.bvh", "limit of 65536", repeating("HIERARCHY\nROOT a {\n", "JOINT j# {\n", 1'000'000)},
        {"size.stl", "limit of 4 GiB", of_five_gigabytes("solid\n")},
        {"size.ply", "limit of 4 GiB", of_five_gigabytes("ply\n")},
        {"vertices.ply", "4000000000",
         holding("ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nproperty float y\n"
                 "property float z\nend_header\n0 0 0\n")},
    };
}

} // namespace

std::vector<Excess> excesses() {
    std::vector<Excess> all = gltf_excesses();
    const std::vector<Excess> more = text_excesses();
    all.insert(all.end(), more.begin(), more.end());
    return all;
}

std::string capped_reading(const fs::path& sinew, const fs::path& file) {
    // Each thread reserves address space that it never uses.
    return fmt::format("ulimit -v 976562 && SINEW_THREADS=2 exec '{}' info '{}'", to_utf8(sinew), to_utf8(file));
}

} // namespace sinew::test
