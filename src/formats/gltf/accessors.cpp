#include "formats/gltf/accessors.h"

#include "platform/fail.h"
#include "platform/limits.h"

#include <algorithm>
#include <cstring>

namespace sinew::gltf {
namespace {

std::size_t element_size(const Layout& layout) {
    return size_of(layout.component) * layout.width;
}

Component component_of(const Json& spec) {
    const auto component = static_cast<Component>(spec["componentType"].count());
    if (size_of(component) == 0) {
        spec["componentType"].fail("is no component type");
    }
    return component;
}

template <typename Stored, typename Number>
void convert_as(Bytes bytes, std::size_t stride, const Layout& layout, Number* out) {
    for (std::size_t element = 0; element < layout.count; ++element) {
        for (std::size_t i = 0; i < layout.width; ++i, ++out) {
            Stored stored{};
            std::memcpy(&stored, bytes.data() + element * stride + i * sizeof stored, sizeof stored);
            *out = static_cast<Number>(stored); // NOLINT(bugprone-signed-char-misuse): it is a number.
            if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
                constexpr auto unit = static_cast<Number>(std::numeric_limits<Stored>::max());
                *out = layout.normalised ? std::max<Number>(*out / unit, -1) : *out;
            }
        }
    }
}

template <typename Number>
void convert(Bytes bytes, std::size_t stride, const Layout& layout, Number* out) {
    switch (layout.component) {
    case Component::int8: return convert_as<std::int8_t>(bytes, stride, layout, out);
    case Component::uint8: return convert_as<std::uint8_t>(bytes, stride, layout, out);
    case Component::int16: return convert_as<std::int16_t>(bytes, stride, layout, out);
    case Component::uint16: return convert_as<std::uint16_t>(bytes, stride, layout, out);
    case Component::uint32: return convert_as<std::uint32_t>(bytes, stride, layout, out);
    case Component::float32: return convert_as<Number>(bytes, stride, layout, out);
    }
}

} // namespace

Layout Accessors::layout(const Json& reference) const {
    const Index index = reference.index(root_["accessors"]);
    const Json spec = root_["accessors"].at(index);
    Layout layout{component_of(spec), spec["normalized"].boolean(false), 0, spec["count"].count()};
    const std::string_view type = spec["type"].text("?");
    for (const std::size_t width : {1, 2, 3, 4, 16}) {
        layout.width = type == type_name(width) ? width : layout.width;
    }
    if (layout.width == 0) {
        spec["type"].fail("is not SCALAR, VEC2, VEC3, VEC4 or MAT4");
    }
    if (const auto replaced = replacements_.find(index); replaced != replacements_.end()) {
        layout.count = replaced->second.count;
    }
    if (layout.count > 8 * limits::vertices) {
        spec["count"].fail("is past the limit", ErrorKind::limit);
    }
    return layout;
}

Layout Accessors::checked_layout(const Json& reference, std::size_t width) {
    const Layout found = layout(reference);
    if (found.width != width) {
        reference.fail(fmt::format("is a {} accessor, not {}", type_name(found.width), type_name(width)));
    }
    const Json spec = root_["accessors"].at(reference.count());
    if (spec["bufferView"] && !replacements_.contains(static_cast<Index>(reference.count()))) {
        (void)elements(spec, found, element_size(found)); // The count is checked before memory is taken for it.
    }
    buffers_.reserve(spec, static_cast<double>(found.count * width * sizeof(float)));
    return found;
}

Bytes Accessors::elements(const Json& source, const Layout& layout, std::size_t stride) {
    const Bytes view = buffers_.view(source["bufferView"]);
    const std::size_t offset = source["byteOffset"].count(0);
    const std::size_t length = layout.count == 0 ? 0 : (layout.count - 1) * stride + element_size(layout);
    if (offset + length > view.size()) {
        source.fail(fmt::format("needs {} bytes, but its buffer view has only {}", offset + length, view.size()));
    }
    return view.subspan(offset, length);
}

template <typename Number>
void Accessors::read(const Json& reference, Number* out) {
    const Layout dense = layout(reference);
    const Json spec = root_["accessors"].at(reference.count());
    const std::size_t packed = element_size(dense);
    if (const auto replaced = replacements_.find(static_cast<Index>(reference.count()));
        replaced != replacements_.end()) {
        convert(replaced->second.bytes, packed, dense, out);
    } else if (const Json view = spec["bufferView"]) {
        const Json stated = root_["bufferViews"].at(view.index(root_["bufferViews"]))["byteStride"];
        const std::size_t stride = stated.count(0) == 0 ? packed : stated.count();
        if (stride < packed || stride > 4096) {
            stated.fail(fmt::format("does not suit elements of {} bytes", packed));
        }
        convert(elements(spec, dense, stride), stride, dense, out);
    }

    if (const Json sparse = spec["sparse"]) {
        const Layout rows{component_of(sparse["indices"]), false, 1, sparse["count"].count()};
        if (rows.count > dense.count) {
            sparse["count"].fail("is more than the accessor's");
        }
        const Bytes row_bytes = elements(sparse["indices"], rows, element_size(rows));
        const Bytes changes = elements(sparse["values"], {dense.component, false, dense.width, rows.count}, packed);
        std::vector<std::uint32_t> changed(rows.count);
        convert(row_bytes, element_size(rows), rows, changed.data());
        for (std::size_t i = 0; i < changed.size(); ++i) {
            if (changed[i] >= dense.count) {
                sparse.fail(fmt::format("changes element {}, but there are only {}", changed[i], dense.count));
            }
            convert(changes.subspan(i * packed), packed, {dense.component, dense.normalised, dense.width, 1},
                    out + changed[i] * dense.width);
        }
    }
}

void Accessors::read_floats(const Json& reference, void* out) {
    read(reference, static_cast<float*>(out));
}

std::vector<std::uint32_t> Accessors::integers(const Json& reference, std::size_t width) {
    const Layout found = checked_layout(reference, width);
    std::vector<std::uint32_t> out(found.count * width);
    if (found.component != Component::float32) {
        read(reference, out.data());
        return out;
    }
    // The specification forbids it, but older exporters wrote joints as floats.
    std::ranges::transform(values<float>(reference, width), out.begin(), [&reference](float value) {
        if (!(value >= 0 && value < 0x1p32F)) {
            reference.fail("holds a number that is no index");
        }
        return static_cast<std::uint32_t>(value);
    });
    return out;
}

void Accessors::replace(const Json& reference, std::size_t count, std::vector<std::uint8_t> bytes) {
    replacements_[reference.index(root_["accessors"])] = {count, std::move(bytes)};
}

} // namespace sinew::gltf
