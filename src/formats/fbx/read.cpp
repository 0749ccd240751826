#include "formats/fbx/clips.h"
#include "formats/fbx/fbx.h"
#include "platform/fail.h"
#include "platform/limits.h"

#include <sinew/files.h>

#include <algorithm>
#include <map>
#include <memory>

namespace sinew::fbx {
namespace {

/// What a warning calls an object that a scene has no place for, or nothing.
std::string_view unread_kind(const Object& object, const Hierarchy& hierarchy) {
    const std::string_view record = object.record->name();
    if (object.kind == Kind::model && hierarchy.by_object[object.index] != none) {
        constexpr std::array<std::pair<std::string_view, std::string_view>, 8> types{
            {{"Camera", "camera"},
             {"Light", "light"},
             {"Nurb", "NURBS shape"},
             {"TrimNurbs", "NURBS shape"},
             {"Patch", "patch"},
             {"Line", "line"},
             {"Subdiv", "subdivision surface"},
             {"LodGroup", "level-of-detail switch"}}};
        const auto type =
            std::ranges::find_if(types, [&](const auto& entry) { return object.type.starts_with(entry.first); });
        return type == types.end() ? "" : type->second;
    }
    if (record == "Constraint") {
        return "constraint";
    }
    if (object.type == "VertexCacheDeformer") {
        return "geometry cache";
    }
    return record == "Audio" ? "sound" : "";
}

std::string list_unread(const Source& source, const Hierarchy& hierarchy) {
    std::map<std::string_view, std::size_t> counts;
    for (const Object& object : source.objects.all()) {
        if (const std::string_view kind = unread_kind(object, hierarchy); !kind.empty()) {
            ++counts[kind];
        }
    }
    std::string list;
    for (const auto& [kind, count] : counts) {
        const std::string_view plural = kind.ends_with("ch") ? "es" : "s";
        list += fmt::format("{}{} {}{}", list.empty() ? "" : ", ", count, kind, count == 1 ? "" : plural);
    }
    return list;
}

void check_sections(const Document& document) {
    constexpr std::int64_t oldest_version = 6000;
    if (document.version > 0 && document.version < oldest_version) {
        throw Fault(0,
                    fmt::format("FBX version {} is older than 6100; export it again in a later one", document.version),
                    ErrorKind::unsupported);
    }
    const Record& root = document.root();
    if (!root["Objects"].exists() || (root["Objects"]["Model"].exists() && !root["Connections"].exists())) {
        throw Fault(0, "has no Objects or no Connections, so it is cut short or is no FBX file");
    }
    std::size_t models = 0;
    for (const Record& object : root["Objects"]) {
        if (object.name() == "Model" && ++models > limits::nodes) {
            throw Fault(0, fmt::format("has more models than the limit of {}", limits::nodes), ErrorKind::limit);
        }
    }
}

Scene convert(const Source& source, SideFiles& files, const Progress& progress) {
    Scene scene;
    report(progress, "reading", 0.2F);
    const std::vector<Take> takes = read_takes(source);
    const Hierarchy hierarchy = read_hierarchy(source, takes, scene);
    report(progress, "reading", 0.4F);
    const std::vector<Deformation> deformations = add_meshes(source, hierarchy, takes, files, scene);
    report(progress, "reading", 0.7F);
    Warnings warnings = add_clips(source, hierarchy, deformations, takes, scene);
    if (const std::string unread = list_unread(source, hierarchy); !unread.empty()) {
        warn(warnings, WarningKind::left_out, "left out {}", unread);
    }
    append(scene.warnings, warnings, to_utf8(files.model()));
    const Record& info = source.document.root()["FBXHeaderExtension"]["SceneInfo"];
    scene.copyright = info["MetaData"]["Author"].value().text();
    if (source.is_left_handed) {
        return left_handed(std::move(scene));
    }
    return scene;
}

} // namespace

Scene read(ModelInput& input, const LoadOptions& options) {
    const std::filesystem::path& path = input.path();
    if (input.size() >= limits::whole_file_bytes) {
        fail(ErrorKind::limit, "{}: is larger than the limit of 4 GiB", to_utf8(path));
    }
    const auto size = static_cast<std::size_t>(input.size());
    const auto buffer = std::make_unique_for_overwrite<char[]>(size);
    const std::span bytes(buffer.get(), input.read(0, {buffer.get(), size}));
    const std::string_view text(bytes.data(), bytes.size());
    const bool is_binary = text.starts_with(binary_magic);
    if (!is_binary && text.starts_with(binary_magic.substr(0, binary_magic.find("  ")))) {
        fail(ErrorKind::bad_input, "{}: its signature is cut short or damaged, as by copying it as text",
             to_utf8(path));
    }
    try {
        const Document document = is_binary ? parse_binary(bytes) : parse_ascii(text);
        check_sections(document);
        return convert(Source(document, bytes.size()), input.side_files(), options.progress);
    } catch (const Fault& fault) {
        const std::string place = fault.place == 0 ? "" : fmt::format("{}{}", is_binary ? ": byte " : ":", fault.place);
        fail(fault.kind(), "{}{}: {}", to_utf8(path), place, fault.what());
    }
}

} // namespace sinew::fbx
