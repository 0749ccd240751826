// Writes the sample models into a folder.
#include "chest.h"
#include "figure.h"
#include "hero.h"

#include <sinew/files.h>
#include <sinew/formats.h>

namespace sinew::samples {
namespace {

void write_samples(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    save(treasure_chest(), folder / "prop.obj");
    Scene hero = bare_hero();
    save(hero, folder / "hero.obj");
    save(hero, folder / "hero.glb");
}

} // namespace
} // namespace sinew::samples

int main(int count, char** words) {
    if (count != 2) {
        std::fputs("usage: sinew_samples FOLDER\n", stderr);
        return 2;
    }
    try {
        sinew::samples::write_samples(words[1]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "sinew_samples: error: %s\n", error.what());
        return 1;
    }
}
