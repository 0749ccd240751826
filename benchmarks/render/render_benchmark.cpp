// From the command to a 512 x 512 PNG, against F3D. Both run once first, so that Mesa has cached their shaders.
#include "process.h"

#include "platform/input_file.h"

#include <sinew/image.h>

#include <fmt/format.h>

#include <cstdlib>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
using namespace sinew;

constexpr int side = 512;

bool succeeds(std::vector<std::string> words) {
    return bench::run_command(std::move(words)).status == 0;
}

void compare_commands(std::string_view work, const fs::path& model, const fs::path& scratch) {
    const fs::path picture = scratch / "render.png";
    const std::vector<std::string> theirs{"f3d",   model,          "--output",
                                          picture, "--resolution", fmt::format("{0},{0}", side)};
    const std::vector<std::string> ours{
        SINEW_PROGRAM, "render", model, "-o", picture, "--size", fmt::format("{0}x{0}", side)};
    for (const std::vector<std::string>& command : {theirs, ours}) {
        fs::remove(picture);
        bench::require(succeeds(command), command[0] + " must succeed");
        const Picture drawn = decode({"the picture", read_file(picture)});
        bench::require(drawn.width == side && drawn.height == side, command[0] + " must draw the size asked for");
    }
    bench::compare(
        work, "F3D", 5, [&] { bench::require(succeeds(theirs), "f3d must succeed"); },
        [&] { bench::require(succeeds(ours), "sinew must succeed"); });
}

} // namespace

int main(int count, char** arguments) {
    bench::require(count == 3, "usage: render_benchmark SCRATCH SHARED");
    const fs::path scratch = arguments[1];
    const fs::path shared = arguments[2];
    const fs::path spot = shared / "corpus/obj/spot/spot_control_mesh.obj";
    if (!fs::exists(spot) || !succeeds({"sh", "-c", "command -v f3d >/dev/null && command -v xvfb-run >/dev/null"})) {
        fmt::print(stderr, "skipping the render benchmark: it needs f3d, xvfb-run and {}\n", spot.string());
        return 0;
    }
    // F3D needs a display, whose start must not count against it.
    if (std::getenv("DISPLAY") == nullptr) {
        execlp("xvfb-run", "xvfb-run", "--auto-servernum", arguments[0], arguments[1], arguments[2], nullptr);
        bench::require(false, "xvfb-run must start");
    }
    compare_commands("From command to PNG, small model", spot, scratch);
    const fs::path big = scratch / "big.obj";
    bench::require(fs::exists(big) || succeeds({shared / "make_big_obj", big}), "make_big_obj must succeed");
    compare_commands("From command to PNG, 98 MB OBJ", big, scratch);
}
