// Typed arrays from a glTF file's buffers: strided, quantised or sparse.
#pragma once

#include "formats/gltf/buffers.h"
#include "formats/gltf/constants.h"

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
    Accessors(const Json& root, Buffers& buffers) : root_(root), buffers_(buffers) {}

    [[nodiscard]] Layout layout(const Json& reference) const;
    [[nodiscard]] std::vector<std::uint32_t> integers(const Json& reference, std::size_t width);

    /// `Value` is made of floats: a float, a vector or a matrix. An absent reference gives none.
    template <typename Value>
    [[nodiscard]] std::vector<Value> values(const Json& reference, std::size_t width = floats_in<Value>) {
        std::vector<Value> out;
        if (reference) {
            out.resize(checked_layout(reference, width).count * width / floats_in<Value>);
            read_floats(reference, out.data());
        }
        return out;
    }

    /// Supplies an accessor's elements, tightly packed, from a decompressor.
    void replace(const Json& reference, std::size_t count, std::vector<std::uint8_t> bytes);

private:
    struct Replacement {
        std::size_t count = 0;
        std::vector<std::uint8_t> bytes;
    };

    [[nodiscard]] Layout checked_layout(const Json& reference, std::size_t width);
    void read_floats(const Json& reference, void* out);

    /// The bytes of `layout`'s elements in the view that `source` names.
    [[nodiscard]] Bytes elements(const Json& source, const Layout& layout, std::size_t stride);

    template <typename Number>
    void read(const Json& reference, Number* out);

    Json root_;
    Buffers& buffers_;
    std::map<Index, Replacement> replacements_;
};

} // namespace sinew::gltf
