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

Component component_of(const Json& number) {
    const auto component = static_cast<Component>(number.count());
    if (size_of(component) == 0) {
        number.fail("is no component type");
    }
    return component;
}

template <typename Stored, typename Number>
void convert_run(const std::uint8_t* bytes, std::size_t count, bool normalised, Number* out) {
    for (std::size_t i = 0; i < count; ++i) {
        Stored stored{};
        std::memcpy(&stored, bytes + i * sizeof stored, sizeof stored);
        out[i] = static_cast<Number>(stored); // NOLINT(bugprone-signed-char-misuse): it is a number.
        if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
            constexpr auto unit = static_cast<Number>(std::numeric_limits<Stored>::max());
            out[i] = normalised ? std::max<Number>(out[i] / unit, -1) : out[i];
        }
    }
}

template <typename Stored, typename Number>
void convert_as(Bytes bytes, std::size_t stride, const Layout& layout, Number* out) {
    if (stride == element_size(layout)) {
        convert_run<Stored>(bytes.data(), layout.count * layout.width, layout.normalised, out);
        return;
    }
    for (std::size_t element = 0; element < layout.count; ++element) {
        convert_run<Stored>(bytes.data() + element * stride, layout.width, layout.normalised,
                            out + element * layout.width);
    }
}

template <typename Number>
void convert_piece(Bytes bytes, std::size_t stride, const Layout& layout, Number* out) {
    switch (layout.component) {
    case Component::int8: return convert_as<std::int8_t>(bytes, stride, layout, out);
    case Component::uint8: return convert_as<std::uint8_t>(bytes, stride, layout, out);
    case Component::int16: return convert_as<std::int16_t>(bytes, stride, layout, out);
    case Component::uint16: return convert_as<std::uint16_t>(bytes, stride, layout, out);
    case Component::uint32: return convert_as<std::uint32_t>(bytes, stride, layout, out);
    case Component::float32: return convert_as<Number>(bytes, stride, layout, out);
    }
}

template <typename Number>
void convert(Buffers& buffers, const Stretch& bytes, std::size_t stride, const Layout& layout, Number* out) {
    Layout some = layout;
    for (std::size_t done = 0; done < layout.count; done += some.count) {
        some.count = std::min(piece_bytes / stride, layout.count - done);
        const Stretch piece = bytes.part(done * stride, (some.count - 1) * stride + element_size(layout));
        convert_piece(buffers.peek(piece), stride, some, out + done * layout.width);
    }
}

/// The bytes of `layout`'s elements in a view.
Stretch elements(const Json& source, const Stretch& view, std::size_t offset, const Layout& layout,
                 std::size_t stride) {
    const std::uint64_t length =
        layout.count == 0 ? 0 : std::uint64_t{layout.count - 1} * stride + element_size(layout);
    if (offset + length > view.size) {
        source.fail(fmt::format("needs {} bytes, but its buffer view has only {}", offset + length, view.size));
    }
    return view.part(offset, static_cast<std::size_t>(length));
}

} // namespace

Accessors::Accessor Accessors::describe(const Json& reference) const {
    const Index index = reference.index(specs_.json());
    const Json spec = specs_[index];
    const auto [view, component, count, type, offset, normalised, sparse, extras] =
        spec.pick("bufferView", "componentType", "count", "type", "byteOffset", "normalized", "sparse", "extras");
    Accessor found({component_of(component), normalised && normalised.boolean(false), 0, count.count()}, spec, view,
                   offset, sparse);
    const std::string_view name = type.text("?");
    if (name.size() == 4 && name.starts_with("VEC") && name[3] >= '2' && name[3] <= '4') {
        found.layout.width = static_cast<std::size_t>(name[3] - '0');
    } else if (name == type_name(1) || name == type_name(16)) {
        found.layout.width = name == type_name(1) ? 1 : 16;
    }
    if (found.layout.width == 0) {
        type.fail("is not SCALAR, VEC2, VEC3, VEC4 or MAT4");
    }
    if (const auto replaced = replacements_.find(index); replaced != replacements_.end()) {
        found.replacement = &replaced->second;
        found.layout.count = replaced->second.count;
    }
    if (found.layout.count > 8 * limits::vertices) {
        count.fail("is past the limit", ErrorKind::limit);
    }
    buffers_.pass_over(extras);
    return found;
}

Accessors::Accessor Accessors::open(const Json& reference, std::size_t width) {
    Accessor found = describe(reference);
    if (found.layout.width != width) {
        reference.fail(fmt::format("is a {} accessor, not {}", type_name(found.layout.width), type_name(width)));
    }
    const std::size_t packed = found.stride = element_size(found.layout);
    if (found.replacement != nullptr) {
        found.bytes = Stretch::of(found.replacement->bytes);
    } else if (found.view) {
        const Buffers::View view = buffers_.open_view(found.view);
        found.stride = view.stride.count(0) == 0 ? packed : view.stride.count();
        if (found.stride < packed || found.stride > 4096) {
            view.stride.fail(fmt::format("does not suit elements of {} bytes", packed));
        }
        found.bytes = elements(found.spec, view.bytes, found.offset.count(0), found.layout, found.stride);
    }
    buffers_.reserve(found.spec, static_cast<double>(found.layout.count) * static_cast<double>(width * sizeof(float)));
    return found;
}

template <typename Number>
void Accessors::read(const Accessor& accessor, Number* out) {
    const Layout& dense = accessor.layout;
    if (accessor.bytes.size > 0) {
        convert(buffers_, accessor.bytes, accessor.stride, dense, out);
    }
    if (const Json& sparse = accessor.sparse) {
        const auto packed_in = [this](const Json& source, const Layout& layout) {
            return elements(source, buffers_.view(source["bufferView"]), source["byteOffset"].count(0), layout,
                            element_size(layout));
        };
        const Layout rows{component_of(sparse["indices"]["componentType"]), false, 1, sparse["count"].count()};
        if (rows.count > dense.count) {
            sparse["count"].fail("is more than the accessor's");
        }
        const Layout changes{dense.component, dense.normalised, dense.width, rows.count};
        const Stretch row_bytes = packed_in(sparse["indices"], rows);
        const Stretch change_bytes = packed_in(sparse["values"], changes);
        std::vector<std::uint32_t> changed(rows.count);
        std::vector<Number> values(rows.count * dense.width);
        convert(buffers_, row_bytes, element_size(rows), rows, changed.data());
        convert(buffers_, change_bytes, element_size(changes), changes, values.data());
        for (std::size_t i = 0; i < changed.size(); ++i) {
            if (changed[i] >= dense.count) {
                sparse.fail(fmt::format("changes element {}, but there are only {}", changed[i], dense.count));
            }
            std::copy_n(&values[i * dense.width], dense.width, out + changed[i] * dense.width);
        }
    }
}

bool Accessors::is_plain(const Accessor& accessor, Component component) {
    return accessor.layout.component == component && !accessor.sparse &&
           accessor.stride == element_size(accessor.layout) && accessor.bytes.size > 0;
}

void Accessors::read_floats(const Accessor& accessor, void* out) {
    read(accessor, static_cast<float*>(out));
}

std::vector<std::uint32_t> Accessors::integers(const Json& reference, std::size_t width) {
    const Accessor found = open(reference, width);
    if (is_plain(found, Component::uint32)) {
        return buffers_.copy<std::uint32_t>(found.bytes);
    }
    std::vector<std::uint32_t> out = large_vector<std::uint32_t>(found.layout.count * width);
    if (found.layout.component != Component::float32) {
        read(found, out.data());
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
    replacements_[reference.index(specs_.json())] = {count, std::move(bytes)};
}

bool is_reference(const Json& value) {
    return value && !(value.is_number() && value.number(0) == -1);
}

void require_one_a_vertex(const Json& reference, std::size_t count, std::size_t vertices) {
    if (count != vertices) {
        reference.fail(fmt::format("has {} values for {} vertices", count, vertices));
    }
}

} // namespace sinew::gltf
