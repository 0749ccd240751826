#include "formats/gltf/further_scenes.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/vrm.h"
#include "formats/textures.h"
#include "platform/fail.h"
#include "platform/memory.h"
#include "platform/uri.h"
#include "scene/image_probe.h"

#include <sinew/files.h>

#include <algorithm>

namespace sinew::gltf {
namespace {

/// Embeds the images, or else writes each to a side file.
void write_images(Export& file, const ModelOutput& output, bool embed) {
    const std::vector<std::string> names = image_file_names(file.scene, output.path);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Image& image = file.scene.images[i];
        nlohmann::json out = file.carrier.members(image.kept);
        if (!image.name.empty() && (!out.contains("name") || image.name != item_of(image.kept).name)) {
            out["name"] = image.name;
        }
        if (embed || !(is_png(image.bytes) || is_jpeg(image.bytes))) {
            out["mimeType"] = image_type(image.bytes).mime_type;
        }
        if (embed) {
            out["bufferView"] = file.buffer.add_file(image.bytes);
        } else {
            out["uri"] = percent_encoded(output.beside(names[i], image.bytes));
        }
        file.root["images"].push_back(std::move(out));
    }
}

void gather_extensions(const nlohmann::json& value, std::set<std::string>& names) {
    for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
        const std::string_view key = value.is_object() ? std::string_view(item.key()) : std::string_view();
        for (auto member = item->begin(); key == "extensions" && item->is_object() && member != item->end(); ++member) {
            names.insert(member.key());
        }
        if (key != "extras" && item->is_structured()) {
            gather_extensions(*item, names);
        }
    }
}

void list_extensions(Export& file) {
    std::set<std::string> used;
    gather_extensions(file.root, used);
    if (file.buffer.compressed()) {
        used.insert("EXT_meshopt_compression");
    }
    if (std::ranges::any_of(file.clips, &ClipLists::has_pointers)) {
        used.insert("KHR_animation_pointer");
    }
    for (const std::string& name : used) {
        file.root["extensionsUsed"].push_back(name);
        if (file.carrier.required().contains(name) || name == "EXT_meshopt_compression") {
            file.root["extensionsRequired"].push_back(name);
        }
    }
}

std::string document_text(Export& file) {
    TextList animations;
    for (const ClipLists& lists : file.clips) {
        std::string clip = compact(file.root["animations"][animations.size()]);
        lists.channels.add_to(clip, "channels");
        lists.samplers.add_to(clip, "samplers");
        animations.add(FMT_COMPILE("{}"), clip);
    }
    file.root.erase("animations");
    std::string document = compact(file.root);
    animations.add_to(document, "animations");
    file.buffer.add_lists_to(document);
    return document;
}

void write_words(const ModelOutput& out, std::initializer_list<std::size_t> words) {
    for (const std::size_t word : words) {
        const auto narrow = static_cast<std::uint32_t>(word);
        out.append({reinterpret_cast<const std::uint8_t*>(&narrow), sizeof narrow});
    }
}

void write_glb(const ModelOutput& out, std::string json, const BufferWriter& buffer) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::size_t size = 20 + json.size() + (buffer.size() == 0 ? 0 : 8 + buffer.size());
    if (size > std::numeric_limits<std::uint32_t>::max()) {
        fail(ErrorKind::limit, "{}: a GLB holds 4 GB at most; write a .gltf instead", to_utf8(out.path));
    }
    write_words(out, {glb_magic, 2, size, json.size(), json_chunk});
    out.write(json);
    if (buffer.size() > 0) {
        write_words(out, {buffer.size(), binary_chunk});
        std::ranges::for_each(buffer.pieces(), std::ref(out.append));
    }
}

Warnings write_document(const Scene& scene, const ModelOutput& output, const SaveOptions& options,
                        const Avatar& avatar) {
    const std::filesystem::path& path = output.path;
    const bool binary = extension_of(path) != ".gltf";
    Warnings of_others;
    const std::optional<Scene> whole = with_further_scenes(scene, of_others);
    Export file(whole ? *whole : scene, options.compress, keeps_links(path));
    file.warnings.insert(file.warnings.end(), of_others.begin(), of_others.end());
    const nlohmann::json own = file.carrier.members(scene.kept);
    file.root.update(own);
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
    write_vrm(file, path, avatar);
    file.carrier.write_links();
    file.carrier.name_lost_items();
    list_extensions(file);

    file.buffer.finish(file.root);
    if (!binary && file.buffer.size() > 0) {
        std::vector<std::uint8_t> buffer;
        reserve_to_fill(buffer, file.buffer.size());
        for (const std::span<const std::uint8_t> piece : file.buffer.pieces()) {
            buffer.insert(buffer.end(), piece.begin(), piece.end());
        }
        file.root["buffers"][0]["uri"] = percent_encoded(output.beside(to_utf8(path.stem()) + ".bin", buffer));
    }
    std::string json = document_text(file);
    if (binary) {
        write_glb(output, std::move(json), file.buffer);
    } else {
        output.write(indented(json) + "\n");
    }
    Warnings warnings;
    append(warnings, file.warnings, to_utf8(path));
    return warnings;
}

} // namespace

bool keeps_links(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".gltf" || extension == ".glb";
}

Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& options) {
    return write_avatar(scene, output, options, {});
}

Warnings write_avatar(const Scene& scene, const ModelOutput& output, const SaveOptions& options, const Avatar& avatar) {
    check_vrm_output(scene, output.path);
    Avatar fitted_avatar = avatar;
    Warnings of_fitting;
    const std::optional<Scene> fitted = fitted_to_vrm(scene, output.path, fitted_avatar, of_fitting);
    Warnings warnings = write_document(fitted ? *fitted : scene, output, options, fitted_avatar);
    append(warnings, of_fitting, to_utf8(output.path));
    return warnings;
}

} // namespace sinew::gltf
