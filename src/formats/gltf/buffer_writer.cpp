#include "formats/gltf/buffer_writer.h"

#include "platform/memory.h"
#include "scene/finite.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

namespace sinew::gltf {
namespace {

std::size_t padded(std::size_t size) {
    return (size + 3) / 4 * 4;
}

/// As doubles, which is how a validator reads them.
std::string bounds_members(std::span<const glm::vec3> points) {
    Bounds box;
    for (const glm::vec3& point : points) {
        box.add(point);
    }
    const glm::dvec3 low = points.empty() ? glm::vec3(0.0F) : box.min;
    const glm::dvec3 high = points.empty() ? glm::vec3(0.0F) : box.max;
    return fmt::format(R"(,"min":[{},{},{}],"max":[{},{},{}])", low.x, low.y, low.z, high.x, high.y, high.z);
}

template <typename Narrow>
std::vector<std::byte> narrowed(std::span<const std::uint32_t> values) {
    const std::vector<Narrow> narrow(values.begin(), values.end());
    const std::span<const std::byte> bytes = std::as_bytes(std::span(narrow));
    return {bytes.begin(), bytes.end()};
}

std::vector<unsigned char> meshopt_encoded(std::span<const std::byte> bytes, std::size_t stride, Use use) {
    static std::once_flag versions_set; // To those that the extension names.
    std::call_once(versions_set, [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
    });
    const std::size_t count = bytes.size() / stride;
    std::vector<unsigned char> out;
    if (use == Use::vertices || use == Use::keys) {
        out.resize(meshopt_encodeVertexBufferBound(count, stride));
        out.resize(meshopt_encodeVertexBuffer(out.data(), out.size(), bytes.data(), count, stride));
        return out;
    }
    std::vector<std::uint32_t> indices(count);
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(&indices[i], &bytes[i * stride], stride);
    }
    const std::size_t vertices = std::size_t{*std::ranges::max_element(indices)} + 1;
    if (use == Use::triangles) {
        out.resize(meshopt_encodeIndexBufferBound(count, vertices));
        out.resize(meshopt_encodeIndexBuffer(out.data(), out.size(), indices.data(), count));
    } else {
        out.resize(meshopt_encodeIndexSequenceBound(count, vertices));
        out.resize(meshopt_encodeIndexSequence(out.data(), out.size(), indices.data(), count));
    }
    return out;
}

} // namespace

std::size_t BufferWriter::append(std::span<const std::byte> bytes) {
    constexpr std::size_t block_bytes = 1U << 16U;
    const std::size_t length = padded(size_ + bytes.size()) - size_;
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < length) {
        reserve_to_fill(blocks_.emplace_back(), std::max(length, block_bytes));
    }
    std::vector<std::uint8_t>& block = blocks_.back();
    const std::size_t start = block.size();
    const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
    block.insert(block.end(), first, first + bytes.size());
    block.resize(start + length);
    if (start > 0 && pieces_.back().data() + pieces_.back().size() == block.data() + start) {
        pieces_.back() = {pieces_.back().data(), pieces_.back().size() + length};
    } else {
        pieces_.emplace_back(block.data() + start, length);
    }
    return std::exchange(size_, size_ + length);
}

std::size_t BufferWriter::add_file(std::span<const std::uint8_t> bytes) {
    const std::size_t offset = std::exchange(size_, size_ + bytes.size());
    pieces_.push_back(bytes);
    append({}); // The padding.
    return views_.add(FMT_COMPILE(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})"), offset, bytes.size());
}

std::size_t BufferWriter::add_view(std::span<const std::byte> bytes, std::size_t stride, Use use) {
    constexpr int vertex_target = 34962;
    constexpr int index_target = 34963;
    constexpr std::size_t worth_compressing = 256; // Bytes; less than this does not repay the extension's JSON.
    std::string more;
    if (use == Use::vertices) {
        more = fmt::format(R"(,"byteStride":{},"target":{})", stride, vertex_target);
    } else if (use == Use::triangles || use == Use::indices) {
        more = fmt::format(R"(,"target":{})", index_target);
    }
    const bool packs = compress_ && use != Use::bytes && bytes.size() >= worth_compressing;
    if (packs) {
        const std::vector<unsigned char> packed = meshopt_encoded(bytes, stride, use);
        const char* mode = use == Use::triangles ? "TRIANGLES" : (use == Use::indices ? "INDICES" : "ATTRIBUTES");
        more +=
            fmt::format(R"(,"extensions":{{"EXT_meshopt_compression":{{"buffer":0,"byteOffset":{},"byteLength":{},)"
                        R"("byteStride":{},"count":{},"mode":"{}"}}}})",
                        append(std::as_bytes(std::span(packed))), packed.size(), stride, bytes.size() / stride, mode);
    }
    const std::size_t offset =
        packs ? std::exchange(unpacked_size_, unpacked_size_ + padded(bytes.size())) : append(bytes);
    return views_.add(FMT_COMPILE(R"({{"buffer":{},"byteOffset":{},"byteLength":{}{}}})"), packs ? 1 : 0, offset,
                      bytes.size(), more);
}

std::size_t BufferWriter::add_accessor(std::span<const std::byte> bytes, Component component, std::size_t width,
                                       Use use, std::string_view more) {
    const std::size_t stride = width * size_of(component);
    return accessors_.add(FMT_COMPILE(R"({{"bufferView":{},"componentType":{},"count":{},"type":"{}"{}}})"),
                          add_view(bytes, stride, use), static_cast<std::size_t>(component), bytes.size() / stride,
                          type_name(width), more);
}

std::size_t BufferWriter::add_positions(const std::vector<glm::vec3>& positions) {
    return add_accessor(std::as_bytes(std::span(positions)), Component::float32, 3, Use::vertices,
                        bounds_members(positions));
}

std::size_t BufferWriter::add_offsets(const std::vector<glm::vec3>& offsets, std::size_t count) {
    std::vector<std::uint32_t> rows;
    std::vector<glm::vec3> changes;
    for (std::uint32_t row = 0; row < offsets.size(); ++row) {
        if (offsets[row] != glm::vec3(0.0F)) {
            rows.push_back(row);
            changes.push_back(offsets[row]);
        }
    }
    if (2 * rows.size() > count) {
        return add_positions(offsets);
    }
    std::string more = bounds_members(offsets);
    if (!rows.empty()) {
        const std::size_t of_rows = add_view(std::as_bytes(std::span(rows)), sizeof rows[0], Use::keys);
        const std::size_t of_changes = add_view(std::as_bytes(std::span(changes)), sizeof changes[0], Use::keys);
        more += fmt::format(R"(,"sparse":{{"count":{},"indices":{{"bufferView":{},"componentType":{}}},)"
                            R"("values":{{"bufferView":{}}}}})",
                            rows.size(), of_rows, static_cast<std::size_t>(Component::uint32), of_changes);
    }
    return accessors_.add(FMT_COMPILE(R"({{"componentType":{},"count":{},"type":"VEC3"{}}})"),
                          static_cast<std::size_t>(Component::float32), count, more);
}

std::size_t BufferWriter::add_times(const std::vector<float>& times) {
    const auto [known, is_new] = times_.try_emplace(times);
    if (is_new) {
        known->second =
            add_accessor(std::as_bytes(std::span(times)), Component::float32, 1, Use::keys,
                         fmt::format(R"(,"min":[{}],"max":[{}])", double{times.front()}, double{times.back()}));
    }
    return known->second;
}

std::size_t BufferWriter::add_integers(std::span<const std::uint32_t> values, std::size_t width, Use use) {
    if (use == Use::vertices && all_below(values, 0x100)) {
        return add_accessor(narrowed<std::uint8_t>(values), Component::uint8, width, use);
    }
    if (use == Use::vertices || all_below(values, 0xFFFF)) { // An index of all ones would restart a strip.
        return add_accessor(narrowed<std::uint16_t>(values), Component::uint16, width, use);
    }
    return add_accessor(std::as_bytes(values), Component::uint32, width, use);
}

std::size_t BufferWriter::add_bytes(const std::vector<float>& values, std::size_t width) {
    std::vector<std::byte> bytes(values.size());
    std::ranges::transform(values, bytes.begin(),
                           [](float value) { return std::byte{static_cast<std::uint8_t>(value)}; });
    return add_accessor(bytes, Component::uint8, width, Use::bytes);
}

void BufferWriter::finish(nlohmann::json& root) const {
    if (size_ == 0) {
        return;
    }
    nlohmann::json& buffers = root["buffers"];
    buffers[0]["byteLength"] = size_;
    if (compressed()) {
        buffers[1]["byteLength"] = unpacked_size_;
        buffers[1]["extensions"]["EXT_meshopt_compression"]["fallback"] = true;
    }
}

void BufferWriter::add_lists_to(std::string& document) const {
    accessors_.add_to(document, "accessors");
    views_.add_to(document, "bufferViews");
}

} // namespace sinew::gltf
