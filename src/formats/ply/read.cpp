#include "formats/ply/model.h"
#include "formats/ply/ply.h"
#include "formats/surface.h"
#include "formats/textures.h"
#include "platform/fail.h"
#include "platform/unicode.h"

namespace sinew::ply {
namespace {

void warn_of_unread(const Rows& rows, const std::string& file_name, Warnings& warnings) {
    constexpr int most_named = 6;
    std::string names;
    int count = 0;
    for (const Element& element : rows.elements) {
        for (const Column& column : element.columns) {
            if (!column.is_read && ++count <= most_named) {
                names += (count > 1 ? ", " : "") + text::excerpt(element.name + " " + column.name);
            }
        }
    }
    if (count > 0) {
        warn(warnings, WarningKind::left_out, "{}: leaving out {}{}", file_name, names,
             count > most_named ? fmt::format(" and {} more", count - most_named) : "");
    }
    if (rows.has_more()) {
        warn(warnings, WarningKind::left_out, "{}: ignoring what follows the rows that the header declares", file_name);
    }
}

/// Text is decoded. Binary rows must stay as they are.
std::string content_of(std::span<const std::uint8_t> bytes) {
    const std::string_view raw(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const bool is_binary =
        lower_case(raw.substr(0, raw.find("end_header"))).find("format binary_") != std::string::npos;
    return is_binary ? std::string(raw) : text::normalised(bytes);
}

} // namespace

Scene read(ModelInput& input, const LoadOptions& /*options*/) {
    const std::filesystem::path& path = input.path();
    const std::string file_name = to_utf8(path);
    const std::string content = content_of(input.bytes());
    Rows rows(content, file_name);
    Scene scene;
    add_root_mesh(scene, to_utf8(path.stem())).primitives = Model(rows, file_name).build();
    warn_of_unread(rows, file_name, scene.warnings);

    TextureLoader textures(scene, input.side_files(), path);
    for (Primitive& primitive : scene.meshes[0].primitives) {
        if (primitive.material != none) {
            const std::string& file = rows.texture_files[primitive.material];
            primitive.material = static_cast<Index>(scene.materials.size());
            scene.materials.push_back(
                {.name = file, .roughness = 1, .base_colour_texture = {textures.load(file, file_name)}});
        }
    }
    drop_colours_under_textures(scene, file_name);
    return scene;
}

} // namespace sinew::ply
