// The bytes of a glTF file: its container, its buffers and their views.
#pragma once

#include "formats/model_files.h"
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

/// A copy, with room for `spare` more.
[[nodiscard]] std::vector<std::uint8_t> copy_of(ModelInput& file, const Stretch& stretch, std::size_t spare = 0);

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

    /// For about `piece_bytes` at most. They last until the next call.
    [[nodiscard]] Bytes peek(const Stretch& stretch) {
        return stretch.memory != nullptr ? Bytes(stretch.memory + stretch.offset, stretch.size)
                                         : file_.peek(stretch.offset, stretch.size);
    }
    [[nodiscard]] std::vector<std::uint8_t> copy(const Stretch& stretch) { return copy_of(file_, stretch); }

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
