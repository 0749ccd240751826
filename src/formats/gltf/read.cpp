#include "formats/gltf/draco.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/references.h"
#include "formats/gltf/vrm.h"
#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/unicode.h"

#include <sinew/files.h>

#include <fmt/ranges.h>

#include <algorithm>

namespace sinew::gltf {
namespace {

void check_version(const Json& root) {
    const Json version = root["asset"].is_object() ? root["asset"]["version"] : Json();
    // In 1.0 the lists were objects, and the version could be absent or a number.
    if (root["meshes"].is_object() || root["nodes"].is_object() || version.raw().starts_with("\"1") ||
        version.raw().starts_with('1')) {
        root.fail("is glTF 1.0, and only 2.0 is read; gltf-pipeline converts from 1.0", ErrorKind::unsupported);
    }
    if (!root["asset"].is_object()) {
        root.fail("is JSON, but not glTF: it has no \"asset\"");
    }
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
    for (const Json& entry : file.root["extensionsRequired"].items()) {
        const std::string_view name = entry.text();
        if (name == "KHR_draco_mesh_compression" && !has_draco()) {
            file.root.fail(fmt::format("needs {}, and this build of Sinew has no Draco", name), ErrorKind::unsupported);
        }
        // One that only changes how things look can be kept unread. Any other may change what the numbers mean.
        const auto has = [name](std::string_view word) { return name.find(word) != std::string_view::npos; };
        if (!is_known(name) && !has("_materials_") && !has("_lights_") && !has("_texture_")) {
            file.root.fail(fmt::format("needs the extension {}, which Sinew does not read", name),
                           ErrorKind::unsupported);
        }
        if (name != "KHR_materials_pbrSpecularGlossiness") { // It is written with a fallback.
            file.origin->required.emplace(name);
        }
    }
    for (const Json& entry : file.root["extensionsUsed"].items()) {
        // A scene holds what these say, and other formats' writers answer for it.
        constexpr std::array<std::string_view, 6> read{"EXT_texture_webp",
                                                       "KHR_materials_emissive_strength",
                                                       "KHR_materials_pbrSpecularGlossiness",
                                                       "KHR_materials_unlit",
                                                       "KHR_texture_basisu",
                                                       "KHR_texture_transform"};
        if (!is_unpacked(entry.text()) && std::ranges::count(read, entry.text()) == 0) {
            file.origin->parts.emplace(entry.text());
        }
        file.origin->has_unknown_extension = file.origin->has_unknown_extension || !is_known(entry.text());
    }
}

/// Keeps the document's own members, its asset's and its default scene's, and the lists that a scene has no array for.
void keep_document(Import& file) {
    const auto object = [](const std::string& text) { return text.empty() ? "{}" : text; };
    for (const List list : {List::textures, List::samplers, List::cameras}) {
        std::vector<std::string>& texts = file.origin->whole[list];
        for (std::size_t number = 0; number < file.list(list).size(); ++number) {
            texts.push_back(object(file.rest_of(file.list(list)[number], {})));
        }
    }
    if (file.list(List::cameras).size() > 0) {
        file.origin->parts.insert("cameras");
    }
    const Json scene = default_scene(file.root);
    file.scene.name = scene["name"].is_text() ? scene["name"].text() : "";
    file.scene.copyright = file.root["asset"]["copyright"].text();
    const std::string rest =
        file.rest_of(file.root, {"accessors", "animations", "asset", "buffers", "bufferViews", "cameras",
                                 "extensionsRequired", "extensionsUsed", "images", "materials", "meshes", "nodes",
                                 "samplers", "scene", "scenes", "skins", "textures"});
    file.scene.kept = file.keep(
        List::file, 0,
        fmt::format(R"({{"asset":{},"scenes":[{}]{})",
                    object(file.rest_of(file.root["asset"], {"copyright", "generator", "minVersion", "version"})),
                    object(file.rest_of(scene, {"name", "nodes"})), rest.empty() ? "}" : "," + rest.substr(1)));
}

/// Copies the buffer views that kept extensions use, which a trial of mending their references shows.
void keep_views(Import& file) {
    Origin& origin = *file.origin;
    if (!origin.has_unknown_extension && !origin.parts.contains("EXT_structural_metadata")) {
        return;
    }
    const auto keep = [&](List list, std::size_t number) {
        const auto index = static_cast<Index>(std::min<std::size_t>(number, limits::json_items));
        if (list == List::views && number < file.list(list).size() && !origin.views.contains(index)) {
            const Stretch bytes = file.buffers.view_at(index).bytes;
            file.buffers.reserve(file.list(list)[number], static_cast<double>(bytes.size));
            origin.views[index] = file.buffers.copy(bytes);
        }
        return index;
    };
    for (std::size_t item = 0; item < origin.items.size(); ++item) {
        if (origin.texts[item].find("\"extensions\"") != std::string::npos) {
            nlohmann::json value = nlohmann::json::parse(origin.texts[item]);
            mend_references(value, origin.items[item].list, {keep, [](const std::string&) {}, origin.counts});
        }
    }
    std::erase_if(origin.views, [](const auto& view) { return view.second.empty(); }); // glTF has no empty views.
}

void name_what_is_left_out(Import& file) {
    if (const Json& extras = file.buffers.passed_over()) {
        file.warn(extras, WarningKind::left_out, "the extras of accessors, buffers, views and channels are left out");
    }
}

JsonDocument parse_document(ModelInput& input, const Stretch& part, const std::string& name) {
    constexpr std::size_t spare = 64;
    std::vector<std::uint8_t> copy = part.memory == nullptr ? copy_of(input, part, spare) : std::vector<std::uint8_t>();
    copy.resize(copy.size() + spare);
    const Bytes json(part.memory == nullptr ? copy.data() : part.memory + part.offset, part.size);
    // Nearly every file starts with its brace, and needs no decoding.
    const bool is_plain = json.size() > 1 && json[0] == '{' && json[1] != 0;
    const std::string decoded = is_plain ? "" : decode_text(json);
    std::string_view text =
        is_plain ? std::string_view(reinterpret_cast<const char*>(json.data()), json.size()) : decoded;
    text = text.substr(0, text.find_last_not_of('\0') + 1); // Some writers pad the chunk with zeros.
    const std::size_t start = text.find_first_not_of(" \t\r\n");
    if (start == std::string::npos || text[start] != '{') {
        fail(ErrorKind::bad_input, "{}: is not glTF: it starts with neither \"glTF\" nor a JSON object", name);
    }
    return {text, name, is_plain && part.memory == nullptr ? spare : 0};
}

} // namespace

Scene read(ModelInput& input, const LoadOptions& options) {
    const std::string name = to_utf8(input.path());
    const Container container = open_container(input);
    const JsonDocument document = parse_document(input, container.json, name);
    check_version(document.root());
    check_counts(document.root());

    Import file(document.root(), container, input, options);
    check_extensions(file);
    keep_document(file);
    read_materials(file);
    report(options.progress, "reading", 0.3F);
    read_meshes(file);
    report(options.progress, "reading", 0.7F);
    read_nodes_and_skins(file);
    read_instances(file);
    read_clips(file);
    set_further_scenes_aside(file);
    keep_views(file);
    read_vrm(file);
    name_what_is_left_out(file);
    return std::move(file.scene);
}

std::string kept_parts(const Scene& scene) {
    const Origin* origin = origin_of(scene.kept);
    return origin == nullptr ? "" : fmt::format("{}", fmt::join(origin->parts, ", "));
}

} // namespace sinew::gltf
