#include "plugins/fixture.h"

#include "platform/input_file.h"

#include <sinew/files.h>

#include <cmath>
#include <cstdlib>

namespace sinew::test {

void set_environment(const char* name, const std::string& value) {
#ifdef _WIN32
    _putenv_s(name, value.c_str());
#else
    value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
#endif
}

PluginTest::PluginTest() {
    set_environment("SINEW_PROBE_LOG", to_utf8(scratch.write("calls", "")));
}

PluginTest::~PluginTest() {
    set_environment("SINEW_PROBE_LOG", "");
    set_environment("SINEW_PLUGIN_PATH", "");
}

std::string PluginTest::library(const std::string& name) {
    const std::vector<std::uint8_t> bytes = read_file(to_path(TEST_LIBRARIES) / (name + library_suffix));
    return {bytes.begin(), bytes.end()};
}

void PluginTest::install(const std::string& name, const std::string& bytes) const {
    scratch.write("plügins/" + name + library_suffix, bytes);
}

PluginHostOptions PluginTest::options(bool reloadable) {
    return {.folders = {scratch / "plügins"},
            .log = [this](LogLevel, std::string_view line) { log.push_back({.text = std::string(line)}); },
            .reloadable = reloadable};
}

std::string PluginTest::calls() const {
    std::string noted = scratch.read("calls");
    scratch.write("calls", "");
    return noted;
}

Scene tube() {
    Primitive p{.material = 1, .morph_targets = {{}}};
    for (int ring = 0; ring < tube_rings; ++ring) {
        for (int side = 0; side <= tube_sides; ++side) {
            const float angle = 6.2831853F * static_cast<float>(side % tube_sides) / tube_sides;
            const auto vertex = static_cast<std::uint32_t>(p.positions.size());
            p.normals.emplace_back(std::sin(angle), 0, std::cos(angle));
            p.positions.push_back(0.1F * p.normals.back() + glm::vec3(0, static_cast<float>(ring) / 10, 0));
            p.texcoords[0].emplace_back(static_cast<float>(side) / tube_sides, p.positions.back().y);
            p.influences.push_back({{std::uint16_t(ring > 10), 0, 0, 0}, {1, 0, 0, 0}});
            p.morph_targets[0].positions.push_back(0.01F * p.positions.back());
            if (const std::uint32_t above = vertex + tube_sides + 1; ring + 1 < tube_rings && side < tube_sides) {
                p.indices.insert(p.indices.end(), {vertex, vertex + 1, above + 1, vertex, above + 1, above});
            }
        }
    }
    Scene scene;
    scene.meshes = {{"Tube", {p}, {"Swell"}}};
    scene.nodes = {{"Root"}, {"Neck", 0}, {"Head", 1, {.translation = {0, 1, 0}}}, {"Tube", 0, {}, 0, 0, {0.0F}}};
    scene.skins = {{"Skin", {1, 2}, {glm::mat4(1.0F), to_matrix(Transform{.translation = {0, -1, 0}})}}};
    scene.materials = {{.name = "Spare"}, {.name = "Paint", .base_colour = {0.5F, 0.25F, 1, 1}}};
    scene.clips = {{"Rise", {{0, Property::translation, Interpolation::step, {0, 1}, {0, 0, 0, 0, 1, 0}}}}};
    return scene;
}

} // namespace sinew::test
