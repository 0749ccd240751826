#include "formats/gltf/export.h"
#include "formats/gltf/gltf.h"
#include "formats/textures.h"
#include "platform/fail.h"
#include "platform/unicode.h"
#include "scene/image_probe.h"

#include <sinew/files.h>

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
void write_images(Export& file, const ModelOutput& output, bool embed) {
    const std::vector<std::string> names = image_file_names(file.scene, output.path);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Image& image = file.scene.images[i];
        const bool jpeg = is_jpeg(image.bytes);
        const std::vector<std::uint8_t> bytes = jpeg || is_png(image.bytes) ? image.bytes : encode_png(decode(image));
        nlohmann::json& out = add_item(file, "images", image.name);
        if (embed) {
            out["mimeType"] = jpeg ? "image/jpeg" : "image/png";
            out["bufferView"] = file.buffer.add_view(std::as_bytes(std::span(bytes)), 1, Use::image);
        } else {
            out["uri"] = percent_encoded(output.beside(names[i], bytes));
        }
    }
}

void write_words(const ModelOutput& out, std::initializer_list<std::size_t> words) {
    for (const std::size_t word : words) {
        const auto narrow = static_cast<std::uint32_t>(word);
        out.append({reinterpret_cast<const std::uint8_t*>(&narrow), sizeof narrow});
    }
}

void write_glb(const ModelOutput& out, std::string json, std::span<const std::uint8_t> buffer) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::size_t size = 20 + json.size() + (buffer.empty() ? 0 : 8 + buffer.size());
    if (size > std::numeric_limits<std::uint32_t>::max()) {
        fail(ErrorKind::limit, "{}: a GLB holds 4 GB at most; write a .gltf instead", to_utf8(out.path));
    }
    write_words(out, {glb_magic, 2, size, json.size(), json_chunk});
    out.write(json);
    if (!buffer.empty()) {
        write_words(out, {buffer.size(), binary_chunk});
        out.append(buffer);
    }
}

} // namespace

Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& options) {
    const std::filesystem::path& path = output.path;
    const bool binary = lower_case(to_utf8(path.extension())) == ".glb";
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
    write_images(file, output, binary);
    if (file.buffer.compressed()) {
        file.extensions.insert("EXT_meshopt_compression");
        file.root["extensionsRequired"].push_back("EXT_meshopt_compression");
    }
    for (const std::string& extension : file.extensions) {
        file.root["extensionsUsed"].push_back(extension);
    }

    const std::vector<std::uint8_t> buffer = file.buffer.finish(file.root, "");
    if (!binary && !buffer.empty()) {
        file.root["buffers"][0]["uri"] = percent_encoded(output.beside(to_utf8(path.stem()) + ".bin", buffer));
    }
    std::string json = file.root.dump(binary ? -1 : 1, '\t', false, nlohmann::json::error_handler_t::replace);
    if (binary) {
        write_glb(output, std::move(json), buffer);
    } else {
        output.write(json + "\n");
    }
    for (std::string& warning : file.warnings) {
        warning.insert(0, to_utf8(path) + ": ");
    }
    return std::move(file.warnings);
}

} // namespace sinew::gltf
