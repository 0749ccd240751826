#include "formats/gltf/draco.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/import.h"
#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/unicode.h"

#include <sinew/files.h>

#include <algorithm>

namespace sinew::gltf {
namespace {

constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";
constexpr std::array<std::string_view, 7> known_extensions{"EXT_meshopt_compression",
                                                           draco_extension,
                                                           "KHR_materials_emissive_strength",
                                                           "KHR_materials_pbrSpecularGlossiness",
                                                           "KHR_materials_unlit",
                                                           "KHR_mesh_quantization",
                                                           "KHR_texture_transform"};

void check_version(const Json& root) {
    if (!root.is_object() || !root["asset"].is_object()) {
        root.fail("is JSON, but not glTF: it has no \"asset\"");
    }
    const Json version = root["asset"]["version"];
    if (!version.is_text() || !version.text().starts_with('2')) {
        version.fail("is not 2.0, the only version of glTF that is read", ErrorKind::unsupported);
    }
}

void check_counts(const Json& root) {
    const auto check = [](const Json& list, std::size_t limit) {
        if (list.size() > limit) {
            list.fail(fmt::format("has {} items, more than the limit of {}", list.size(), limit), ErrorKind::limit);
        }
    };
    check(root["nodes"], limits::nodes);
    for (const Json& skin : root["skins"].items()) {
        check(skin["joints"], limits::joints);
    }
}

void check_extensions(Import& file) {
    for (const Json& name : file.root["extensionsRequired"].items()) {
        if (name.text() == draco_extension && !has_draco()) {
            file.root.fail(fmt::format("needs {}, and this build of Sinew has no Draco", name.text()),
                           ErrorKind::unsupported);
        }
        // Lights are left out like cameras, whether or not the file insists on them.
        if (std::ranges::count(known_extensions, name.text()) == 0 && name.text() != "KHR_lights_punctual") {
            file.root.fail(fmt::format("needs the extension {}, which Sinew does not read", name.text()),
                           ErrorKind::unsupported);
        }
    }
    for (const Json& name : file.root["extensionsUsed"].items()) {
        if (std::ranges::count(known_extensions, name.text()) == 0) {
            file.warn(file.root, fmt::format("the extension {} is left out", name.text()));
        }
    }
}

bool has_extras(const Json& thing) {
    const Json extras = thing["extras"];
    const std::vector<std::string> keys = extras.keys();
    return extras.is_object() ? std::ranges::count(keys, "targetNames") < std::ssize(keys) : static_cast<bool>(extras);
}

void name_what_is_left_out(Import& file) {
    if (const std::size_t cameras = file.root["cameras"].size(); cameras > 0) {
        file.warn(file.root, cameras == 1 ? "its camera is left out" : fmt::format("{} cameras are left out", cameras));
    }
    if (file.root["scenes"].size() > 1) {
        file.warn(file.root, "all but its default scene are left out");
    }
    std::string holders = has_extras(file.root) || has_extras(file.root["asset"]) ? ", the file" : "";
    for (const char* kind : {"scenes", "nodes", "meshes", "materials", "images", "textures", "skins", "animations"}) {
        holders += std::ranges::any_of(file.root[kind].items(), has_extras) ? fmt::format(", {}", kind) : "";
    }
    if (!holders.empty()) {
        file.warn(file.root, fmt::format("the \"extras\" of {} are left out", holders.substr(2)));
    }
}

} // namespace

Scene read(ModelInput& input, const LoadOptions& options) {
    const std::filesystem::path& path = input.path();
    const std::string name = to_utf8(path);
    const Container container = open_container(input.bytes(), name);
    std::string text = decode_text(container.json);
    text.erase(text.find_last_not_of('\0') + 1); // Some writers pad the chunk with zeros.
    const std::size_t start = text.find_first_not_of(" \t\r\n");
    if (start == std::string::npos || text[start] != '{') {
        fail(ErrorKind::bad_input, "{}: is not glTF: it starts with neither \"glTF\" nor a JSON object", name);
    }
    const JsonDocument document(text, name);
    check_version(document.root());
    check_counts(document.root());

    Import file(document.root(), container, input.side_files(), options);
    check_extensions(file);
    name_what_is_left_out(file);
    file.scene.copyright = file.root["asset"]["copyright"].text();
    read_materials(file);
    report(options.progress, "reading", 0.3F);
    read_meshes(file);
    report(options.progress, "reading", 0.7F);
    read_nodes_and_skins(file);
    read_clips(file);
    return std::move(file.scene);
}

} // namespace sinew::gltf
