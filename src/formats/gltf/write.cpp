#include "formats/gltf/export.h"
#include "formats/gltf/gltf.h"
#include "formats/textures.h"
#include "platform/fail.h"
#include "platform/unicode.h"
#include "scene/image_probe.h"

#include <sinew/files.h>

#include <list>

namespace sinew::gltf {
namespace {

namespace fs = std::filesystem;

std::string percent_encoded(std::string_view name) {
    constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";
    std::string uri;
    for (const char c : name) {
        const bool is_plain = plain.find(c) != std::string_view::npos;
        uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<std::uint8_t>(c));
    }
    return uri;
}

/// Embeds the images, or else writes each to a file that joins `beside`.
void write_images(Export& file, const fs::path& path, bool embed, std::list<OutputFile>& beside) {
    const std::vector<std::string> names = image_file_names(file.scene, path);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Image& image = file.scene.images[i];
        const bool jpeg = is_jpeg(image.bytes);
        const std::vector<std::uint8_t> bytes = jpeg || is_png(image.bytes) ? image.bytes : encode_png(decode(image));
        nlohmann::json& out = add_item(file, "images", image.name);
        if (embed) {
            out["mimeType"] = jpeg ? "image/jpeg" : "image/png";
            out["bufferView"] = file.buffer.add_view(std::as_bytes(std::span(bytes)), 1, Use::image);
        } else {
            out["uri"] = percent_encoded(names[i]);
            beside.emplace_back(path.parent_path() / to_path(names[i])).write(bytes);
            beside.back().close();
        }
    }
}

void write_words(OutputFile& out, std::initializer_list<std::size_t> words) {
    for (const std::size_t word : words) {
        const auto narrow = static_cast<std::uint32_t>(word);
        out.write({reinterpret_cast<const std::uint8_t*>(&narrow), sizeof narrow});
    }
}

void write_glb(OutputFile& out, const fs::path& path, std::string json, std::span<const std::uint8_t> buffer) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::size_t size = 20 + json.size() + (buffer.empty() ? 0 : 8 + buffer.size());
    if (size > std::numeric_limits<std::uint32_t>::max()) {
        fail(ErrorKind::limit, "{}: a GLB holds 4 GB at most; write a .gltf instead", to_utf8(path));
    }
    write_words(out, {glb_magic, 2, size, json.size(), json_chunk});
    out.write(json);
    if (!buffer.empty()) {
        write_words(out, {buffer.size(), binary_chunk});
        out.write(buffer);
    }
}

} // namespace

Warnings write(const Scene& scene, const fs::path& path, const SaveOptions& options) {
    const bool binary = lower_case(to_utf8(path.extension())) == ".glb";
    OutputFile out(path);
    std::list<OutputFile> beside;
    Export file{scene, BufferWriter(options.compress), nlohmann::json::object()};
    file.root["asset"]["version"] = "2.0";
    file.root["asset"]["generator"] = "Sinew " SINEW_VERSION;
    if (!scene.copyright.empty()) {
        file.root["asset"]["copyright"] = scene.copyright;
    }
    write_materials(file);
    write_meshes(file);
    write_nodes_and_skins(file);
    write_clips(file);
    write_images(file, path, binary, beside);
    if (file.buffer.compressed()) {
        file.extensions.insert("EXT_meshopt_compression");
        file.root["extensionsRequired"].push_back("EXT_meshopt_compression");
    }
    for (const std::string& extension : file.extensions) {
        file.root["extensionsUsed"].push_back(extension);
    }

    const fs::path buffer_path = fs::path(path).replace_extension(".bin");
    const std::vector<std::uint8_t> buffer =
        file.buffer.finish(file.root, binary ? "" : percent_encoded(to_utf8(buffer_path.filename())));
    std::string json = file.root.dump(binary ? -1 : 1, '\t', false, nlohmann::json::error_handler_t::replace);
    if (binary) {
        write_glb(out, path, std::move(json), buffer);
    } else {
        out.write(json + "\n");
        if (!buffer.empty()) {
            beside.emplace_back(buffer_path).write(buffer);
            beside.back().close();
        }
    }
    out.close();
    for (OutputFile& other : beside) {
        other.commit();
    }
    out.commit();
    for (std::string& warning : file.warnings) {
        warning.insert(0, to_utf8(path) + ": ");
    }
    return std::move(file.warnings);
}

} // namespace sinew::gltf
