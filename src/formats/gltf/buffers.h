// The bytes of a glTF file: its container, its buffers and their views.
#pragma once

#include "formats/model_files.h"
#include <sinew/json.h>

#include <list>
#include <map>

namespace sinew::gltf {

using Bytes = std::span<const std::uint8_t>;

/// A file's two parts. Both lie in the file's bytes.
struct Container {
    Bytes json;
    Bytes binary;
};

/// Splits a GLB. Any other file is all JSON.
[[nodiscard]] Container open_container(Bytes file, const std::string& name);

/// The content of a "data:" URI; nothing for any other.
[[nodiscard]] std::optional<std::vector<std::uint8_t>> inline_data(const Json& uri);

/// Reads buffers and decompresses views when they are first asked for.
class Buffers {
public:
    Buffers(const Json& root, const JsonList& views, const Container& container, SideFiles& files,
            const LoadOptions& options);

    struct View {
        Bytes bytes;
        Json stride;
    };

    /// The buffer view that `reference` numbers.
    [[nodiscard]] View open_view(const Json& reference) { return view_at(reference.index(views_.json())); }
    [[nodiscard]] Bytes view(const Json& reference) { return open_view(reference).bytes; }
    [[nodiscard]] View view_at(Index index);

    /// Notes the extras, if there are any, of a thing that is laid out anew in writing, such as a view.
    void pass_over(const Json& extras) { passed_over_ = passed_over_ ? passed_over_ : extras; }
    /// The first of those.
    [[nodiscard]] const Json& passed_over() const { return passed_over_; }

    /// Counts memory that `place` is about to take. Throws `limit` where the file unpacks to far more than its size,
    /// as it can by using one accessor many times.
    void reserve(const Json& place, double bytes);

private:
    [[nodiscard]] Bytes buffer(const Json& reference);
    [[nodiscard]] Bytes slice(const Json& view, const Json& buffer_number, const Json& offset, const Json& length);
    [[nodiscard]] std::vector<std::uint8_t> read_beside(const Json& uri) const;
    [[nodiscard]] std::vector<std::uint8_t> decompress(const Json& meshopt);

    JsonList specs_;
    const JsonList& views_;
    Json passed_over_;
    Bytes embedded_;
    SideFiles& files_;
    bool allow_outside_;
    double read_bytes_;
    double unpacked_bytes_ = 0;
    std::map<Index, Bytes> buffers_;
    std::list<std::vector<std::uint8_t>> owned_buffers_;
    std::map<Index, std::vector<std::uint8_t>> decompressed_views_;
};

} // namespace sinew::gltf
