#include "formats/fbx/fbx.h"
#include "formats/fbx/source.h"
#include "formats/fbx/writer.h"
#include "platform/fail.h"

#include <sinew/files.h>

namespace sinew::fbx {
namespace {

constexpr std::string_view creator = "Sinew " SINEW_VERSION;

std::string classed_name(std::string_view name, std::string_view class_name) {
    return std::string(name.substr(0, name.find('\0'))).append("\0\1", 2).append(class_name);
}

/// The time is fixed, so the same scene always gives the same bytes, and the footer's code stays right.
void write_header(const Scene& scene, Element& root) {
    Element& header = root.add("FBXHeaderExtension");
    header.add("FBXHeaderVersion", 1003);
    header.add("FBXVersion", written_version);
    header.add("EncryptionType", 0);
    Element& stamp = header.add("CreationTimeStamp");
    constexpr std::array<std::pair<std::string_view, std::int32_t>, 8> fields{{{"Version", 1000},
                                                                               {"Year", 1970},
                                                                               {"Month", 1},
                                                                               {"Day", 1},
                                                                               {"Hour", 10},
                                                                               {"Minute", 0},
                                                                               {"Second", 0},
                                                                               {"Millisecond", 0}}};
    for (const auto& [name, value] : fields) {
        stamp.add(name, value);
    }
    header.add("Creator", creator);
    Element& info = header.add("SceneInfo", classed_name("GlobalInfo", "SceneInfo"), "UserData");
    info.add("Type", "UserData");
    info.add("Version", 100);
    Element& about = info.add("MetaData");
    about.add("Version", 100);
    for (const std::string_view field : {"Title", "Subject", "Author", "Keywords", "Revision", "Comment"}) {
        about.add(field, field == "Author" ? scene.copyright : std::string());
    }
    root.add("FileId", std::vector<std::uint8_t>{0x28, 0xB3, 0x2A, 0xEB, 0xB6, 0x24, 0xCC, 0xC2, 0xBF, 0xC8, 0xB0, 0x2A,
                                                 0xA9, 0x2B, 0xFC, 0xF1});
    root.add("CreationTime", "1970-01-01 10:00:00:000");
    root.add("Creator", creator);
}

void write_settings(const Scene& scene, Element& root) {
    Element& global = root.add("GlobalSettings");
    global.add("Version", 1000);
    Element& settings = global.add("Properties70");
    for (const auto& [name, axis] :
         {std::pair("UpAxis", 1), {"FrontAxis", 2}, {"CoordAxis", 0}, {"OriginalUpAxis", 1}}) {
        settings.set_integer(name, "int", axis);
        settings.set_integer(std::string(name) + "Sign", "int", 1);
    }
    for (const std::string_view name : {"UnitScaleFactor", "OriginalUnitScaleFactor"}) {
        settings.add("P", name, "double", "Number", "", 100 / units_a_metre);
    }
    const int rate = guess_frame_rate(scene);
    const std::map<int, std::int32_t> time_modes{{24, 11}, {25, 10}, {30, 6}, {60, 3}, {120, 1}};
    settings.set_integer("TimeMode", "enum", time_modes.at(rate));
    settings.add("P", "CustomFrameRate", "double", "Number", "", static_cast<double>(rate));

    Element& documents = root.add("Documents");
    documents.add("Count", 1);
    documents.add("Document", Id{1}, "Scene", "Scene").add("RootNode", Id{0});
    root.add("References");
}

void write_definitions(const Output& output, Element& definitions) {
    std::map<std::string_view, std::int32_t> counts = output.counts;
    counts["GlobalSettings"] = 1;
    std::int32_t total = 0;
    for (const auto& entry : counts) {
        total += entry.second;
    }
    definitions.add("Version", 100);
    definitions.add("Count", total);
    for (const auto& [record, count] : counts) {
        definitions.add("ObjectType", record).add("Count", count);
    }
}

} // namespace

NewObject Output::add(std::string_view record, std::string_view name, std::string_view class_name,
                      std::string_view type) {
    ++counts[record];
    ++last_id;
    return {last_id, objects.add(record, last_id, classed_name(name, class_name), type)};
}

void Output::connect(Id from, Id to, std::string_view property) {
    if (property.empty()) {
        connections.add("C", "OO", from, to);
    } else {
        connections.add("C", "OP", from, to, property);
    }
}

Warnings write(const Scene& scene, const ModelOutput& file, const SaveOptions& /*options*/) {
    const std::filesystem::path& path = file.path;
    Element root;
    write_header(scene, root);
    write_settings(scene, root);
    Element& definitions = root.add("Definitions");
    Output output{root.add("Objects"), root.add("Connections")};
    try {
        const std::vector<WrittenNode> nodes = write_models(scene, write_materials(scene, path, output), output);
        write_clips(scene, nodes, output, root.add("Takes"));
        write_definitions(output, definitions);
        file.write(root.encode());
    } catch (const Fault& fault) {
        fail(fault.kind(), "{}: {}", to_utf8(path), fault.what());
    }
    Warnings warnings;
    for (const std::string_view what : output.left_out) {
        warn(warnings, WarningKind::left_out, "{}: FBX output leaves out {}", to_utf8(path), what);
    }
    return warnings;
}

} // namespace sinew::fbx
