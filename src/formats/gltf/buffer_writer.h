// Building a glTF file's one buffer, with its views and accessors.
#pragma once

#include "formats/gltf/constants.h"
#include "formats/gltf/json_lists.h"

#include <sinew/scene.h>

#include <nlohmann/json.hpp>

#include <map>

namespace sinew::gltf {

/// What a view holds, which decides its target and how it is compressed.
enum class Use { vertices, triangles, indices, keys, bytes };

class BufferWriter {
public:
    explicit BufferWriter(bool compress) : compress_(compress) {}

    /// Each `add` returns the number of a new accessor. `Value` is made of floats, `width` to an element.
    template <typename Value>
    std::size_t add_floats(const std::vector<Value>& values, Use use, std::size_t width = floats_in<Value>) {
        return add_accessor(std::as_bytes(std::span(values)), Component::float32, width, use);
    }

    /// With the bounds that positions must state.
    std::size_t add_positions(const std::vector<glm::vec3>& positions);

    /// A morph target's offsets, sparse where most are zero. None at all means `count` zeros.
    std::size_t add_offsets(const std::vector<glm::vec3>& offsets, std::size_t count);

    /// Tracks with the same times share one accessor.
    std::size_t add_times(const std::vector<float>& times);

    /// In the narrowest type that holds them and suits the use.
    std::size_t add_integers(std::span<const std::uint32_t> values, std::size_t width, Use use);

    /// Keys that must be unsigned bytes.
    std::size_t add_bytes(const std::vector<float>& values, std::size_t width);

    /// Returns the number of a new view.
    std::size_t add_view(std::span<const std::byte> bytes, std::size_t stride, Use use);

    /// The same for a file that outlives this writer, and so need not be copied.
    std::size_t add_file(std::span<const std::uint8_t> bytes);

    /// Puts the buffers into `root`.
    void finish(nlohmann::json& root) const;

    /// Adds the accessors and views to a document's text.
    void add_lists_to(std::string& document) const;

    /// The buffer's bytes, in order.
    [[nodiscard]] std::span<const std::span<const std::uint8_t>> pieces() const { return pieces_; }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Whether any view is compressed.
    [[nodiscard]] bool compressed() const { return unpacked_size_ > 0; }

private:
    /// `more` has further members, each after a comma.
    std::size_t add_accessor(std::span<const std::byte> bytes, Component component, std::size_t width, Use use,
                             std::string_view more = "");
    std::size_t append(std::span<const std::byte> bytes);

    bool compress_;
    std::vector<std::vector<std::uint8_t>> blocks_; ///< None grows past its capacity, so pieces can lie in them.
    std::vector<std::span<const std::uint8_t>> pieces_;
    std::size_t size_ = 0;
    std::size_t unpacked_size_ = 0;
    TextList views_;
    TextList accessors_;
    std::map<std::vector<float>, std::size_t> times_;
};

} // namespace sinew::gltf
