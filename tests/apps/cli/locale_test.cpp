// The command never sets a locale, but a program that links the library may.
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/formats.h>
#include <sinew/rig.h>

#include <cstdlib>
#include <locale>

namespace sinew::test {
namespace {

/// Every file that comes of writing a scene and markers, reading them back and writing them again.
std::vector<std::string> written_twice() {
    const Scratch folder;
    Scene scene = bending_tube(90, 3); // Counts of over 1,000 could be grouped.
    scene.materials = {{"PAINT I", {0.25F, 0.5F, 0.75F, 1}}};
    scene.meshes[0].primitives[0].material = 0;
    std::vector<std::string> files;
    for (const char* name : {"I.OBJ", "I.GLTF", "I.FBX", "I.BVH", "I.PLY", "I.STL"}) {
        save(scene, folder / name);
        save(load(folder / name), folder / name);
        files.push_back(folder.read(name));
    }
    save_marker_file({.markers = std::vector<Marker>{{"Hips", {1234.5F, 0.25F, 0}}}}, folder / "markers.json");
    save_marker_file({.markers = load_markers(folder / "markers.json")}, folder / "markers.json");
    files.insert(files.end(), {folder.read("I.mtl"), folder.read("markers.json")});
    return files;
}

// Turkish has a decimal comma, groups its digits, and does not lower I to i.
TEST(Locale, TurkishChangesNoByte) {
    const std::vector<std::string> wanted = written_twice();
    const Scratch locales;
    const std::string compile = "localedef -i tr_TR -f ISO-8859-9 '" + (locales / "tr_TR").string() + "'";
    ASSERT_EQ(std::system(compile.c_str()), 0) << "this needs the package locales";
    setenv("LOCPATH", locales.folder().c_str(), 1);
    std::locale::global(std::locale("tr_TR"));
    const std::string half = std::to_string(0.5);
    const std::vector<std::string> found = written_twice();
    std::locale::global(std::locale::classic());
    unsetenv("LOCPATH");
    EXPECT_EQ(half, "0,500000");
    EXPECT_TRUE(found == wanted);
}

} // namespace
} // namespace sinew::test
