#include "formats/gltf/carrier.h"

#include "formats/gltf/references.h"
#include "platform/fail.h"
#include "platform/unicode.h"
#include "scene/image_probe.h"

namespace sinew::gltf {
namespace {

/// The extension through which a texture names an image of each type that glTF itself lacks.
constexpr std::array<std::pair<std::string_view, const char*>, 3> image_extensions{
    {{"image/webp", "EXT_texture_webp"}, {"image/ktx2", "KHR_texture_basisu"}, {"image/avif", "EXT_texture_avif"}}};

/// Takes a reference out of an object.
std::optional<std::size_t> take_number(nlohmann::json& owner, const char* key) {
    if (!owner.is_object() || !owner.contains(key)) {
        return std::nullopt;
    }
    const double number = owner[key].is_number() ? owner[key].get<double>() : -1;
    owner.erase(key);
    return number >= 0 && number < 0x1p53 ? std::optional(static_cast<std::size_t>(number)) : std::nullopt;
}

/// Takes the numbers of its images out of a texture, with the extensions that named them.
std::vector<std::size_t> take_sources(nlohmann::json& texture) {
    std::vector<std::size_t> sources;
    nlohmann::json others;
    for (const auto& entry : texture["extensions"].items()) {
        if (const std::optional<std::size_t> source = take_number(entry.value(), "source")) {
            sources.push_back(*source);
        } else {
            others[entry.key()] = entry.value();
        }
    }
    texture["extensions"] = others;
    if (others.is_null()) {
        texture.erase("extensions");
    }
    if (const std::optional<std::size_t> source = take_number(texture, "source")) {
        sources.push_back(*source);
    }
    return sources;
}

} // namespace

Carrier::Carrier(const Scene& scene, std::span<const Index> nodes, nlohmann::json& root, BufferWriter& buffer,
                 Warnings& warnings, bool keeps_links)
    : scene_(scene), root_(root), buffer_(buffer), warnings_(warnings), keeps_links_(keeps_links) {
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        note(scene.nodes[node].kept, nodes[node]);
    }
    const auto note_all = [this](const auto& items) {
        for (Index index = 0; index < std::ssize(items); ++index) {
            note(items[index].kept, index);
        }
    };
    note_all(scene.meshes);
    note_all(scene.materials);
    note_all(scene.images);
    note_all(scene.skins);
    note_all(scene.clips);
    if (const Origin* own = origin_of(scene.kept)) {
        required_.insert(own->required.begin(), own->required.end());
        for (const auto& [old, text] : own->links) {
            (void)link(*own, old);
        }
        for (const List list : {List::samplers, List::textures, List::cameras}) {
            for (std::size_t old = 0; old < own->whole.at(list).size(); ++old) {
                (void)number(scene.kept, list, old);
            }
        }
    }
}

void Carrier::note(const Kept& kept, Index now) {
    if (const Origin* origin = origin_of(kept); origin != nullptr && now != none) {
        const Origin::Item& item = item_of(kept);
        // Images go by their place in the scene that was read, which two of the file's may share.
        numbers_.emplace(
            Key{origin, item.list, item.list == List::images ? origin->scene_images[item.number] : item.number}, now);
    }
}

Index Carrier::image_now(const Kept& kept, Index then) {
    const auto found = numbers_.find({origin_of(kept), List::images, then});
    return found == numbers_.end() ? none : found->second;
}

Index Carrier::number(const Kept& kept, List list, std::size_t old) {
    const Origin& origin = *origin_of(kept);
    if (list == List::file) {
        return kept.file == scene_.kept.file && old <= std::numeric_limits<Index>::max() ? static_cast<Index>(old)
                                                                                         : none;
    }
    if (list == List::images && origin.links.contains(old)) {
        return link(origin, old);
    }
    if (list == List::images) {
        return old < origin.scene_images.size() ? image_now(kept, origin.scene_images[old]) : none;
    }
    // An entry of `none` is made first, which also ends any circle of references.
    const auto [known, is_new] = numbers_.try_emplace({&origin, list, old}, none);
    return is_new ? known->second = copy(kept, list, old) : known->second;
}

Index Carrier::copy(const Kept& kept, List list, std::size_t old) {
    const Origin& origin = *origin_of(kept);
    if (list == List::views) {
        const auto view =
            origin.views.find(old < origin.counts[static_cast<std::size_t>(list)] ? static_cast<Index>(old) : none);
        return view == origin.views.end()
                   ? none
                   : static_cast<Index>(buffer_.add_view(std::as_bytes(std::span(view->second)), 1, Use::bytes));
    }
    const auto texts = origin.whole.find(list);
    if (texts == origin.whole.end() || old >= texts->second.size()) {
        return none;
    }
    nlohmann::json value = nlohmann::json::parse(texts->second[old]);
    if (list == List::textures && !mend_texture(value, kept)) {
        return none;
    }
    for (const char* projection : {"perspective", "orthographic"}) {
        for (const char* length : {"znear", "zfar", "xmag", "ymag"}) {
            if (value.contains(projection) && value[projection].contains(length)) {
                scale_lengths(value[projection][length], kept.scale);
            }
        }
    }
    mend(value, kept, list);
    nlohmann::json& array = root_[list_names[static_cast<std::size_t>(list)]];
    array.push_back(std::move(value));
    return static_cast<Index>(array.size() - 1);
}

Index Carrier::link(const Origin& origin, std::size_t old) {
    if (!keeps_links_) {
        return none;
    }
    const auto [known, is_new] = link_numbers_.try_emplace({&origin, List::images, old},
                                                           static_cast<Index>(scene_.images.size() + links_.size()));
    if (is_new) {
        links_.push_back(nlohmann::json::parse(origin.links.at(old)));
    }
    return known->second;
}

void Carrier::write_links() {
    for (const nlohmann::json& image : links_) {
        root_["images"].push_back(image);
    }
}

/// Of a link, only the file's extension tells.
std::string_view Carrier::mime_type_of(Index image) const {
    if (image < std::ssize(scene_.images)) {
        return image_type(scene_.images[image].bytes).mime_type;
    }
    const std::string uri = lower_case(links_[image - scene_.images.size()].at("uri").get<std::string>());
    for (const auto& [mime_type, extension] : image_extensions) {
        if (uri.ends_with("." + std::string(mime_type.substr(mime_type.find('/') + 1)))) {
            return mime_type;
        }
    }
    return "";
}

/// Returns whether any of its images is left.
bool Carrier::mend_texture(nlohmann::json& texture, const Kept& kept) {
    std::vector<Index> images;
    for (const std::size_t source : take_sources(texture)) {
        images.push_back(number(kept, List::images, source));
    }
    std::erase(images, none);
    for (const Index image : images) {
        put_source(texture, image);
    }
    if (!texture.contains("source") && !images.empty()) {
        required_.insert(put_source(texture, images.front()));
    }
    if (const std::optional<std::size_t> old = take_number(texture, "sampler")) {
        if (const Index sampler = number(kept, List::samplers, *old); sampler != none) {
            texture["sampler"] = sampler;
        }
    }
    return !images.empty();
}

/// Returns the extension that it took, or nothing.
std::string Carrier::put_source(nlohmann::json& texture, Index image) const {
    for (const auto& [mime_type, extension] : image_extensions) {
        if (mime_type_of(image) == mime_type) {
            texture["extensions"][extension] = {{"source", image}};
            return extension;
        }
    }
    texture["source"] = image;
    return "";
}

Index Carrier::add_once(const char* array, const nlohmann::json& value) {
    const auto [known, is_new] = added_.try_emplace(value.dump(), static_cast<Index>(root_[array].size()));
    if (is_new) {
        root_[array].push_back(value);
    }
    return known->second;
}

Index Carrier::add_texture(const Texture& texture) {
    nlohmann::json out;
    out["sampler"] = add_once("samplers", {{"wrapS", wrap_numbers[static_cast<std::size_t>(texture.wrap_u)]},
                                           {"wrapT", wrap_numbers[static_cast<std::size_t>(texture.wrap_v)]},
                                           {"magFilter", texture.nearest ? nearest_filter : linear_filter},
                                           {"minFilter", trilinear_filter}});
    required_.insert(put_source(out, texture.image));
    return add_once("textures", out);
}

void Carrier::mend(nlohmann::json& value, const Kept& kept, List list) {
    // Textures and the like are not copied for each other's sake, so a chain of them cannot exhaust the stack.
    const bool is_copy = origin_of(kept)->whole.contains(list);
    const auto renumber = [&](List other, std::size_t old) {
        const bool waits =
            is_copy && origin_of(kept)->whole.contains(other) && !numbers_.contains({origin_of(kept), other, old});
        return waits ? none : number(kept, other, old);
    };
    mend_references(value, list,
                    {renumber, [this](const std::string& part) { drop(part); }, origin_of(kept)->counts, kept.scale});
}

nlohmann::json Carrier::members(const Kept& kept) {
    if (kept_text(kept).empty()) {
        return nlohmann::json::object();
    }
    nlohmann::json value = nlohmann::json::parse(kept_text(kept));
    const List list = item_of(kept).list;
    mend(value, kept, list);
    const char* key = list == List::skins ? "skeleton" : "camera";
    if (const std::optional<std::size_t> old =
            list == List::skins || list == List::nodes ? take_number(value, key) : std::nullopt) {
        if (const Index now = number(kept, list == List::skins ? List::nodes : List::cameras, *old); now != none) {
            value[key] = now;
        }
    }
    return value;
}

void Carrier::drop(const std::string& part) {
    if (dropped_.insert(part).second) {
        warn(warnings_, WarningKind::left_out, "{} is left out where it refers to something that is gone or has moved",
             part);
    }
}

void Carrier::name_lost_items() {
    const Origin* own = origin_of(scene_.kept);
    std::map<List, std::pair<std::string, std::size_t>> lost; // The first of each list, and how many.
    for (std::size_t i = 0; own != nullptr && i < own->items.size(); ++i) {
        const Origin::Item& item = own->items[i];
        const std::string& text = own->texts[i];
        const auto has = [&text](std::string_view key) { return text.find(key) != std::string::npos; };
        if (item.list < List::textures && (has("\"extras\"") || has("\"extensions\"") || has("\"camera\"")) &&
            number(scene_.kept, item.list, item.number) == none) {
            ++lost.try_emplace(item.list, item.name.empty() ? std::to_string(item.number) : '"' + item.name + '"', 0)
                  .first->second.second;
        }
    }
    for (const auto& [list, found] : lost) {
        warn(warnings_, WarningKind::left_out,
             "{} that are gone had extras, extensions or a camera, which are left out: {}{}",
             list_names[static_cast<std::size_t>(list)], found.first,
             found.second > 1 ? fmt::format(" and {} more", found.second - 1) : "");
    }
}

} // namespace sinew::gltf
