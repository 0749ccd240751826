// Typed arrays from a glTF file's buffers: strided, quantised or sparse.
#pragma once

#include "formats/gltf/buffers.h"
#include "formats/gltf/constants.h"
#include "platform/memory.h"

namespace sinew::gltf {

/// How an accessor's elements are stored.
struct Layout {
    Component component = Component::float32;
    bool normalised = false;
    std::size_t width = 1; ///< Components an element.
    std::size_t count = 0; ///< Elements.
};

/// In each function, `reference` is the number of an accessor. One of another width than `width` is an error.
class Accessors {
public:
    Accessors(const JsonList& specs, Buffers& buffers) : specs_(specs), buffers_(buffers) {}

    [[nodiscard]] Layout layout(const Json& reference) const { return describe(reference).layout; }
    [[nodiscard]] std::vector<std::uint32_t> integers(const Json& reference, std::size_t width);

    /// `Value` is made of floats: a float, a vector or a matrix. An absent reference gives none.
    template <typename Value>
    [[nodiscard]] std::vector<Value> values(const Json& reference, std::size_t width = floats_in<Value>) {
        if (!reference) {
            return {};
        }
        const Accessor accessor = open(reference, width);
        if (is_plain(accessor, Component::float32)) {
            return buffers_.copy<Value>(accessor.bytes);
        }
        std::vector<Value> out = large_vector<Value>(accessor.layout.count * width / floats_in<Value>);
        read_floats(accessor, out.data());
        return out;
    }

    /// Supplies an accessor's elements, tightly packed, from a decompressor.
    void replace(const Json& reference, std::size_t count, std::vector<std::uint8_t> bytes);

private:
    struct Replacement {
        std::size_t count = 0;
        std::vector<std::uint8_t> bytes;
    };

    struct Accessor {
        Accessor(const Layout& stored, const Json& whole, const Json& its_view, const Json& start, const Json& changes)
            : layout(stored), spec(whole), view(its_view), offset(start), sparse(changes) {}

        Layout layout;
        Json spec, view, offset, sparse;
        const Replacement* replacement = nullptr;
        Stretch bytes{}; ///< From the first element to the last; empty where all are zero.
        std::size_t stride = 0;
    };

    [[nodiscard]] Accessor describe(const Json& reference) const;

    /// Also finds the bytes, so that the count is checked before memory is taken for it.
    [[nodiscard]] Accessor open(const Json& reference, std::size_t width);

    /// Whether its bytes are an array of `component` as they lie.
    [[nodiscard]] static bool is_plain(const Accessor& accessor, Component component);

    void read_floats(const Accessor& accessor, void* out);

    template <typename Number>
    void read(const Accessor& accessor, Number* out);

    const JsonList& specs_;
    Buffers& buffers_;
    std::map<Index, Replacement> replacements_;
};

/// Whether it is neither absent nor the -1 that early VRM exporters wrote for none.
[[nodiscard]] bool is_reference(const Json& value);

void require_one_a_vertex(const Json& reference, std::size_t count, std::size_t vertices);

} // namespace sinew::gltf
