// The bytes of a glTF file: its container, its buffers and their views.
#pragma once

#include "formats/model_files.h"
#include "platform/memory.h"

#include <sinew/json.h>

#include <list>
#include <map>

namespace sinew::gltf {

using Bytes = std::span<const std::uint8_t>;

/// A piece of this size stays in the cache between the file and its place in the scene.
inline constexpr std::size_t piece_bytes = 1U << 15U;

/// Some bytes in memory, or in the model's file, from which `Buffers` reads them when they are needed.
struct Stretch {
    const std::uint8_t* memory = nullptr; ///< What `offset` counts from; null for the file.
    std::size_t offset = 0;
    std::size_t size = 0;

    [[nodiscard]] static Stretch of(Bytes bytes) { return {bytes.data(), 0, bytes.size()}; }
    [[nodiscard]] Stretch part(std::size_t start, std::size_t length) const { return {memory, offset + start, length}; }
};

/// A file's two parts.
struct Container {
    Stretch json;
    Stretch binary;
};

/// Splits a GLB. Any other file is all JSON.
[[nodiscard]] Container open_container(ModelInput& file);

/// For about `piece_bytes` at most. They last until the next call.
[[nodiscard]] inline Bytes peek_at(ModelInput& file, const Stretch& stretch) {
    return stretch.memory != nullptr ? Bytes(stretch.memory + stretch.offset, stretch.size)
                                     : file.peek(stretch.offset, stretch.size);
}

/// Writes all of a stretch to `out`.
void read_stretch(ModelInput& file, const Stretch& stretch, void* out);

/// The values that a stretch holds, with room for `spare` more.
template <typename Value = std::uint8_t>
[[nodiscard]] std::vector<Value> copy_of(ModelInput& file, const Stretch& stretch, std::size_t spare = 0) {
    constexpr std::size_t step = 8 * piece_bytes / sizeof(Value);
    const std::size_t count = stretch.size / sizeof(Value);
    std::vector<Value> values;
    reserve_to_fill(values, count + spare);
    if (stretch.memory != nullptr || stretch.size <= piece_bytes) {
        if (const Bytes all = peek_at(file, stretch);
            reinterpret_cast<std::uintptr_t>(all.data()) % alignof(Value) == 0) {
            const auto* first = reinterpret_cast<const Value*>(all.data());
            values.assign(first, first + count);
        }
    }
    for (std::size_t done = values.size(); done < count; done = values.size()) {
        grow(values, done + std::min(step, count - done));
        read_stretch(file, stretch.part(done * sizeof(Value), (values.size() - done) * sizeof(Value)), &values[done]);
    }
    return values;
}

/// The content of a "data:" URI; nothing for any other.
[[nodiscard]] std::optional<std::vector<std::uint8_t>> inline_data(const Json& uri);

/// Reads buffers and decompresses views when they are first asked for.
class Buffers {
public:
    Buffers(const Json& root, const JsonList& views, const Container& container, ModelInput& file,
            const LoadOptions& options);

    struct View {
        Stretch bytes;
        Json stride;
    };

    /// The buffer view that `reference` numbers.
    [[nodiscard]] View open_view(const Json& reference) { return view_at(reference.index(views_.json())); }
    [[nodiscard]] Stretch view(const Json& reference) { return open_view(reference).bytes; }
    [[nodiscard]] View view_at(Index index);

    [[nodiscard]] Bytes peek(const Stretch& stretch) { return peek_at(file_, stretch); }
    template <typename Value = std::uint8_t>
    [[nodiscard]] std::vector<Value> copy(const Stretch& stretch) {
        return copy_of<Value>(file_, stretch);
    }

    /// Notes the extras, if there are any, of a thing that is laid out anew in writing, such as a view.
    void pass_over(const Json& extras) { passed_over_ = passed_over_ ? passed_over_ : extras; }
    /// The first of those.
    [[nodiscard]] const Json& passed_over() const { return passed_over_; }

    /// Counts memory that `place` is about to take. Throws `limit` where the file unpacks to far more than its size,
    /// as it can by using one accessor many times.
    void reserve(const Json& place, double bytes);

private:
    [[nodiscard]] Stretch buffer(const Json& reference);
    [[nodiscard]] Stretch slice(const Json& view, const Json& buffer_number, const Json& offset, const Json& length);
    [[nodiscard]] std::vector<std::uint8_t> read_beside(const Json& uri) const;
    [[nodiscard]] std::vector<std::uint8_t> decompress(const Json& meshopt);

    JsonList specs_;
    const JsonList& views_;
    Json passed_over_;
    Stretch embedded_;
    ModelInput& file_;
    SideFiles& files_;
    bool allow_outside_;
    double read_bytes_;
    double unpacked_bytes_ = 0;
    std::map<Index, Stretch> buffers_;
    std::list<std::vector<std::uint8_t>> owned_buffers_;
    std::map<Index, std::vector<std::uint8_t>> decompressed_views_;
};

} // namespace sinew::gltf
