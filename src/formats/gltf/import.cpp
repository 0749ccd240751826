#include "formats/gltf/import.h"

#include "formats/gltf/references.h"
#include "platform/fail.h"
#include "scene/finite.h"

#include <algorithm>

namespace sinew::gltf {
namespace {

std::vector<JsonList> lists_in(const Json& root) {
    std::vector<JsonList> lists;
    lists.reserve(list_names.size());
    for (const char* name : list_names) {
        lists.emplace_back(root[name]);
    }
    return lists;
}

void add_member(std::string& members, std::string_view key, std::string_view value) {
    members += fmt::format("{}{}:{}", members.empty() ? "" : ",", json_string(key), value);
}

std::string braced(const std::string& members) {
    return members.empty() ? members : "{" + members + "}";
}

} // namespace

Import::Import(const Json& document, const Container& container, ModelInput& input, const LoadOptions& options)
    : root(document), lists(lists_in(document)), side_files(input.side_files()),
      buffers(document, list(List::views), container, input, options), accessors(list(List::accessors), buffers) {
    std::ranges::transform(lists, origin->counts.begin(), &JsonList::size);
}

void Import::warn(const Json& place, WarningKind kind, std::string_view text) {
    if (!warned.contains(text)) {
        warned.emplace(text);
        sinew::warn(scene.warnings, kind, "{}: {}", place.place(), text);
    }
}

Kept Import::keep(List kind, std::size_t number, std::string text, std::string_view name) {
    origin->items.push_back({kind, static_cast<Index>(number), std::string(text.empty() ? "" : name)});
    origin->texts.push_back(std::move(text));
    return {origin, static_cast<Index>(origin->items.size() - 1)};
}

std::string Import::rest_of(const Json& spec, std::initializer_list<std::string_view> read) {
    std::string rest;
    for (const auto& [key, value] : spec.members()) {
        if (!value || std::ranges::find(read, key) != read.end()) {
            continue;
        }
        if (key != "extensions") {
            add_member(rest, key, value.raw());
            const auto extras = value.members();
            const auto is_names = [](const auto& member) { return member.first == "targetNames"; };
            if (key == "extras" && !(value.is_object() && std::ranges::all_of(extras, is_names))) {
                origin->parts.insert("extras");
            }
            continue;
        }
        std::string extensions;
        for (const auto& [name, extension] : value.members()) {
            if (!is_unpacked(name)) {
                add_member(extensions, name, extension.raw());
            }
        }
        if (!extensions.empty()) {
            add_member(rest, key, braced(extensions));
        }
    }
    return braced(rest);
}

std::optional<VertexAttribute> read_attribute(Import& file, std::string_view name, const Json& reference,
                                              std::size_t count) {
    try {
        const std::size_t width = file.accessors.layout(reference).width;
        VertexAttribute out{std::string(name), static_cast<int>(width), file.accessors.values<float>(reference, width)};
        if (width <= 4 && out.values.size() == count * width && all_finite(std::span<const float>(out.values))) {
            file.origin->parts.emplace(name);
            return out;
        }
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::bad_input) {
            throw;
        }
    }
    file.warn(file.root, WarningKind::left_out,
              fmt::format("the attribute {} is left out: it has not 1 to 4 finite numbers for each element", name));
    return std::nullopt;
}

} // namespace sinew::gltf
