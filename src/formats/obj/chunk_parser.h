// Parsing a stretch of whole lines, with no knowledge of what comes before it.
#pragma once

#include "formats/obj/document.h"
#include "formats/obj/line_layouts.h"

#include <sinew/error.h>

#include <optional>

namespace sinew::obj {

/// A negative index counts back from a place that is known only when the earlier chunks are. Until then a corner holds
/// it as `relative_origin` plus its distance from the chunk's first attribute. Either kind is less than `index_limit`
/// in size, so the two cannot meet.
inline constexpr std::uint32_t index_limit = 1U << 30U;
inline constexpr std::uint32_t relative_origin = 1U << 31U;

/// The bytes past a text's end that the parser may read. They must be line feeds.
inline constexpr std::size_t text_padding = LineLayouts::bytes_after;

struct Remark {
    std::uint32_t line; ///< In its chunk, from 0.
    std::string text;
    WarningKind kind = WarningKind::other;
};

struct ParsedChunk {
    Chunk chunk;
    Attributes attributes;
    std::uint32_t lines = 0;
    Corner needed{0, 0, 0};            ///< One more than the largest index of each kind.
    bool has_broken_attribute = false; ///< A position that is not finite, or a normal that was set to zero.
    std::vector<Remark> warnings;      ///< Each text once.
    std::optional<Remark> error;       ///< The first; parsing stopped there.
};

/// Keep one for many chunks: it reuses its buffers.
class ChunkParser {
public:
    /// `text` is followed by `text_padding` bytes. Only the file's last chunk may end without a line feed.
    [[nodiscard]] ParsedChunk parse(std::string_view text);

private:
    using Numbers = std::span<const float>;

    void add_batch();
    const char* parse_plain_line(const char* at);
    const char* parse_any_line(const char* at);
    void parse_statement(std::string_view statement, bool ends_file);
    void parse_attribute(char kind, std::string_view words);
    void parse_element(Keyword keyword, std::string_view words, bool ends_file);
    void parse_polypaint(std::string_view digits);

    const char* scan_corners(const char* at);
    void add_attribute(char kind, Numbers numbers);
    void add_position(Numbers numbers);
    void add_element(Keyword keyword, std::size_t first_corner, std::size_t count = 1);
    void add_name(Keyword keyword, std::string_view name);
    void warn(WarningKind kind, std::string_view text);
    void refuse(std::string text);

    ParsedChunk out_;
    LineLayouts layouts_;
    LineBatch batch_{};
    const char* end_ = nullptr;
    std::string joined_;
};

/// The name that fills the rest of a line, without a comment. A # with no blank after it is part of the name, as in
/// the "Material #25" of 3ds Max.
[[nodiscard]] std::string_view name_in(std::string_view words);

} // namespace sinew::obj
