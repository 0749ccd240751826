// The part of `MaterialReader` that follows textures to their images, and packs grey ones into channels.
#include "formats/channels.h"
#include "formats/fbx/materials.h"
#include "platform/fail.h"

#include <sinew/files.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::fbx {
namespace {

/// Exporters spell the two records' names in either way.
std::array<std::string_view, 2> file_names_of(const Record& record) {
    const auto either = [&record](std::string_view name, std::string_view other) {
        return (record[name].exists() ? record[name] : record[other]).value().text();
    };
    return {either("RelativeFilename", "RelativeFileName"), either("FileName", "Filename")};
}

bool has_content(const Record& video) {
    return !video["Content"].value().text().empty();
}

/// A binary file holds the bytes themselves, and a text file strings of Base64.
std::vector<std::uint8_t> content_of(const Record& video, bool is_binary) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> digit_of{};
    digit_of.fill(-1);
    for (std::size_t i = 0; i < digits.size(); ++i) {
        digit_of[static_cast<std::uint8_t>(digits[i])] = static_cast<int>(i);
    }
    std::vector<std::uint8_t> bytes;
    unsigned bits = 0;
    unsigned bit_count = 0;
    for (Values parts = video["Content"].values(); !parts.empty();) {
        const std::string_view part = parts.next().text();
        if (is_binary) {
            bytes.insert(bytes.end(), part.begin(), part.end());
            continue;
        }
        for (const char c : part) {
            const int digit = digit_of[static_cast<std::uint8_t>(c)];
            bit_count = c == '=' ? 0 : bit_count + (digit < 0 ? 0 : 6);
            bits = digit < 0 ? bits : bits << 6U | static_cast<unsigned>(digit);
            if (bit_count >= 8) {
                bit_count -= 8;
                bytes.push_back(static_cast<std::uint8_t>(bits >> bit_count));
            }
        }
    }
    return bytes;
}

/// A layered texture, or a node such as 3ds Max's Normal Bump, stands for its first texture that has a file.
const Object* file_texture(const Object* object) {
    constexpr int longest_chain = 16;
    for (int step = 0; object != nullptr && step < longest_chain; ++step) {
        const auto [relative, absolute] = file_names_of(*object->record);
        if (!relative.empty() || !absolute.empty() || !object->inputs_of(Kind::video).empty()) {
            return object;
        }
        const std::vector<const Object*> inner = object->inputs_of(Kind::texture);
        object = inner.empty() ? nullptr : inner.front();
    }
    return nullptr;
}

/// An opacity map keeps its values in its alpha channel where it has one, and any other map in its brightness.
void copy_plane(Picture from, bool is_inverted, int channel, Picture& to) {
    const bool has_alpha = channel == alpha_channel && alpha_use(from) != AlphaMode::opaque;
    for (std::uint8_t& level : is_inverted ? std::span(from.rgba) : std::span<std::uint8_t>()) {
        level = 255 - level;
    }
    pack_channel(to, channel, from, has_alpha ? std::optional(channel) : std::nullopt);
}

} // namespace

MaterialReader::MaterialReader(const Source& source, SideFiles& files, Scene& scene)
    : source_(source), scene_(scene), file_name_(to_utf8(files.model())), loader_(found_, files, files.model()) {
    // Where several videos name one file, only one of them holds it.
    for (const Object& video : source.objects.all()) {
        if (video.kind == Kind::video && has_content(*video.record)) {
            for (const std::string_view name : file_names_of(*video.record)) {
                contents_.emplace(name, video.record);
            }
        }
    }
    contents_.erase("");
}

Index MaterialReader::find_image(const Object& texture) {
    const std::vector<const Object*> videos = texture.inputs_of(Kind::video);
    const Record& video = videos.empty() ? no_record : *videos.front()->record;
    const Record* holder = has_content(video) ? &video : nullptr;
    std::string_view name;
    for (const Record* record : {texture.record, &video}) {
        for (const std::string_view candidate : file_names_of(*record)) {
            name = name.empty() ? candidate : name;
            const auto content = contents_.find(candidate);
            holder = holder == nullptr && content != contents_.end() ? content->second : holder;
        }
    }
    if (holder == nullptr) {
        return name.empty() ? none : loader_.load(name, file_name_);
    }
    const auto [entry, is_new] = embedded_.try_emplace(holder, none);
    if (is_new) {
        const std::string_view last = name.empty() ? texture.name : name.substr(name.find_last_of("/\\") + 1);
        entry->second = loader_.embed({std::string(last), content_of(*holder, source_.document.is_binary)}, file_name_);
    }
    return entry->second;
}

Texture MaterialReader::texture(const Object* object) {
    object = file_texture(object);
    const Index image = object == nullptr ? none : find_image(*object);
    if (image == none) {
        return {};
    }
    const auto wrap = [object](std::string_view name) {
        return object->setting(name).number(0) == 1 ? Wrap::clamp : Wrap::repeat;
    };
    const bool uses_second = !second_texcoords_.empty() && object->setting("UVSet").value().text() == second_texcoords_;
    // The file's transform is for V up.
    const glm::dvec3 offset = object->setting("Translation").vector({});
    const glm::dvec3 scale = object->setting("Scaling").vector(glm::dvec3(1.0));
    const double angle = glm::radians(object->setting("Rotation").vector({}).z);
    return {.image = image,
            .texcoord_set = uses_second ? 1 : 0,
            .wrap_u = wrap("WrapModeU"),
            .wrap_v = wrap("WrapModeV"),
            .offset = glm::dvec2(offset.x - std::sin(angle) * scale.y, 1 - offset.y - std::cos(angle) * scale.y),
            .rotation = static_cast<float>(angle),
            .scale = glm::dvec2(scale)};
}

std::vector<const Object*> MaterialReader::connected(const Object& material, std::string_view property) {
    std::vector<const Object*> textures;
    for (const Link& link : material.inputs) {
        if (link.object->kind == Kind::texture && !property.empty() && link.property == property) {
            textures.push_back(link.object);
        }
    }
    return textures;
}

Texture MaterialReader::texture(const Object& material, std::string_view property) {
    const std::vector<const Object*> textures = connected(material, property);
    return textures.empty() ? Texture{} : texture(textures.front());
}

Texture MaterialReader::kept(Texture texture) {
    if (texture.image == none) {
        return {};
    }
    const auto [entry, is_new] = kept_.try_emplace(texture.image, static_cast<Index>(scene_.images.size()));
    if (is_new) {
        scene_.images.push_back(found_.images[texture.image]);
    }
    texture.image = entry->second;
    return texture;
}

AlphaMode MaterialReader::alpha_mode(Index image) {
    const auto [entry, is_new] = alpha_modes_.try_emplace(image, AlphaMode::opaque);
    try {
        if (is_new && image != none) {
            entry->second = alpha_use(decode(found_.images[image]));
        }
    } catch (const Error& error) {
        warn(found_.warnings, WarningKind::left_out, "{}: {}; drawing the material opaque", file_name_, error.what());
    }
    return entry->second;
}

Index MaterialReader::pack(Index colour, const std::array<Plane, 4>& planes) {
    const auto [entry, is_new] = packed_.try_emplace({colour, planes}, colour);
    if (!is_new) {
        return entry->second;
    }
    try {
        Picture picture = colour == none ? Picture{} : decode(found_.images[colour]);
        std::string name = colour == none ? "" : found_.images[colour].name;
        for (int channel = 0; channel < std::ssize(planes); ++channel) {
            if (const Plane& plane = planes[channel]; plane.image != none) {
                copy_plane(decode(found_.images[plane.image]), plane.is_inverted, channel, picture);
                name = name.empty() ? found_.images[plane.image].name : name;
            }
        }
        entry->second = static_cast<Index>(found_.images.size());
        found_.images.push_back({name.substr(0, name.rfind('.')) + "_packed.png", encode_png(picture)});
    } catch (const Error& error) {
        warn(found_.warnings, WarningKind::left_out, "{}: {}; drawing the material without it", file_name_,
             error.what());
    }
    return entry->second;
}

} // namespace sinew::fbx
