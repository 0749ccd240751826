// Plain v, vt, vn and f lines are read by their layout, or else scanned in place. Any other line, and any that the scan
// gives up on, is split into words.
#include "formats/obj/chunk_parser.h"

#include "formats/numbers.h"
#include "formats/obj/scan.h"
#include "formats/text.h"
#include "platform/fail.h"
#include "platform/memory.h"
#include "scene/finite.h"
#include "scene/geometry.h"

#include <algorithm>
#include <charconv>

namespace sinew::obj {
namespace {

constexpr float unit_normal = 1e-5F; ///< How far its squared length may be from 1.

/// A position with a colour and alpha.
using NumberBuffer = std::array<float, 7>;

/// Fills `numbers` from the rest of a line and returns the line feed, or null where the line holds anything else.
const char* scan_numbers(const char* at, const char* end, NumberBuffer& numbers, std::size_t& count) {
    for (at = skip_blanks(at); *at != '\n'; at = skip_blanks(at)) {
        if (count == numbers.size()) {
            return nullptr;
        }
        const char* stop = scan_decimal(at, numbers[count]);
        if (stop == nullptr || !text::is_blank(*stop)) {
            stop = parse_number(at, end, numbers[count]);
            if (stop == nullptr || !text::is_blank(*stop)) {
                return nullptr;
            }
        }
        ++count;
        at = stop + (*stop == ' ' ? 1 : 0);
    }
    return at;
}

/// An index with a sign or of many digits.
const char* scan_rare_index(const char* at, std::size_t defined, std::uint32_t& index) {
    const bool negative = *at == '-';
    at += negative || *at == '+' ? 1 : 0;
    const Digits digits = scan_digits(at);
    std::uint64_t value = digits.value;
    for (at += digits.count; is_digit(*at) && value < index_limit; ++at) {
        value = value * 10 + static_cast<unsigned>(*at - '0');
    }
    index = static_cast<std::uint32_t>(negative && value > 0 ? relative_origin + defined - value : value - 1);
    return digits.count > 0 && value < index_limit ? at : nullptr;
}

/// Where an index ends, or null where there is none.
struct ScannedIndex {
    const char* stop;
    std::uint32_t index;
};

template <typename Value>
inline ScannedIndex scan_index(const char* at, const std::vector<Value>& defined) {
    if (const Digits digits = scan_digits(at); digits.count > 0 && digits.count < 8) [[likely]] {
        return {at + digits.count, digits.value - 1}; // Some exporters write 0 for an attribute that is absent.
    }
    ScannedIndex rare{};
    rare.stop = scan_rare_index(at, defined.size(), rare.index);
    return rare;
}

std::size_t least_numbers(char kind) {
    return kind == 't' ? 1 : 3;
}

template <typename Value>
void append_copies(const void* values, std::size_t count, std::vector<Value>& list) {
    list.insert(list.end(), static_cast<const Value*>(values), static_cast<const Value*>(values) + count);
}

/// False where they need mending, or have colours. A layout's numbers are always finite.
bool add_plain_attributes(const LineBatch::Run& run, const float* numbers, Attributes& attributes) {
    if (run.kind == 't' && run.size == 2) {
        append_copies(numbers, run.lines, attributes.texcoords);
    } else if (run.kind == ' ' && run.size == 3) {
        append_copies(numbers, run.lines, attributes.positions);
    } else if (run.kind == 'n' && run.size == 3 && all_unit(numbers, 3, run.lines, 0.9F * unit_normal)) {
        append_copies(numbers, run.lines, attributes.normals);
    } else {
        return false;
    }
    return true;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> keywords) {
    return std::ranges::any_of(keywords, [&](std::string_view keyword) { return text::is_keyword(word, keyword); });
}

} // namespace

std::string_view name_in(std::string_view words) {
    for (std::size_t at = words.find('#'); at != std::string_view::npos; at = words.find('#', at + 1)) {
        if (at > 0 && text::is_blank(words[at - 1]) && (at + 1 == words.size() || text::is_blank(words[at + 1]))) {
            return text::trimmed(words.substr(0, at));
        }
    }
    return text::trimmed(words);
}

/// Adds the corners that it can read, and returns the line feed or else the start of the word that it cannot.
inline const char* ChunkParser::scan_corners(const char* at) {
    const Attributes& defined = out_.attributes;
    for (at = skip_blanks(at); *at != '\n'; at = skip_blanks(at)) {
        const char* stop = at;
        const auto take = [&stop](const ScannedIndex& scanned) {
            stop = scanned.stop;
            return scanned.index;
        };
        const std::uint32_t position = take(scan_index(stop, defined.positions));
        std::uint32_t texcoord = absent;
        std::uint32_t normal = absent;
        if (stop != nullptr && *stop == '/' && *++stop != '/' && !text::is_blank(*stop)) {
            texcoord = take(scan_index(stop, defined.texcoords));
        }
        if (stop != nullptr && *stop == '/' && !text::is_blank(*++stop)) {
            normal = take(scan_index(stop, defined.normals));
        }
        if (stop == nullptr || !text::is_blank(*stop) || position == absent) {
            return at;
        }
        out_.chunk.corners.emplace_back() = {position, texcoord, normal};
        at = stop + (*stop == ' ' ? 1 : 0);
    }
    return at;
}

inline void ChunkParser::add_position(Numbers numbers) {
    Attributes& attributes = out_.attributes;
    if (numbers.size() >= 6) {
        attributes.colours.resize(attributes.positions.size(), no_colour);
        attributes.colours.emplace_back(numbers[3], numbers[4], numbers[5], numbers.size() > 6 ? numbers[6] : -1.0F);
    }
    attributes.positions.emplace_back(numbers[0], numbers[1], numbers[2]);
    if (!std::isfinite(0 * numbers[0] + 0 * numbers[1] + 0 * numbers[2])) {
        out_.has_broken_attribute = true;
    }
}

/// `kind` is the keyword's second character.
inline void ChunkParser::add_attribute(char kind, Numbers numbers) {
    if (kind == 't') {
        glm::vec2& texcoord = out_.attributes.texcoords.emplace_back(numbers[0], numbers.size() > 1 ? numbers[1] : 0);
        if (!std::isfinite(texcoord.x + texcoord.y)) {
            texcoord = glm::vec2(0.0F);
            warn(WarningKind::repaired, "a texture coordinate is not finite; taking 0");
        }
    } else if (kind == 'n') {
        glm::vec3& normal = out_.attributes.normals.emplace_back(numbers[0], numbers[1], numbers[2]);
        const float squared_length = numbers[0] * numbers[0] + numbers[1] * numbers[1] + numbers[2] * numbers[2];
        if (!(std::abs(squared_length - 1) < unit_normal)) {
            normal = unit_or(normal, glm::vec3(0.0F));
            out_.has_broken_attribute = out_.has_broken_attribute || normal == glm::vec3(0.0F);
        }
    } else {
        add_position(numbers);
    }
}

/// `count` elements of one size have the corners from `first_corner` on.
inline void ChunkParser::add_element(Keyword keyword, std::size_t first_corner, std::size_t count) {
    std::vector<Statement>& statements = out_.chunk.statements;
    const auto size = static_cast<std::uint32_t>((out_.chunk.corners.size() - first_corner) / count);
    if (!statements.empty()) {
        Statement& run = statements.back();
        if (run.keyword == keyword && run.size == size && run.line + run.count == out_.lines) {
            run.count += static_cast<std::uint32_t>(count);
            return;
        }
    }
    statements.push_back(
        {keyword, out_.lines, static_cast<std::uint32_t>(first_corner), size, static_cast<std::uint32_t>(count)});
}

void ChunkParser::add_name(Keyword keyword, std::string_view name) {
    out_.chunk.statements.push_back({keyword, out_.lines, static_cast<std::uint32_t>(out_.chunk.names.size()),
                                     static_cast<std::uint32_t>(name.size()), 0});
    out_.chunk.names += name;
}

void ChunkParser::warn(WarningKind kind, std::string_view text) {
    constexpr std::size_t most = 8;
    if (out_.warnings.size() < most && std::ranges::count(out_.warnings, text, &Remark::text) == 0) {
        out_.warnings.push_back({out_.lines, std::string(text), kind});
    }
}

void ChunkParser::refuse(std::string text) {
    out_.error = {out_.lines, std::move(text)};
}

[[gnu::flatten]] void ChunkParser::add_batch() {
    const float* numbers = batch_.numbers.data();
    const std::uint32_t* indices = batch_.indices.data();
    for (const LineBatch::Run& run : std::span(batch_.runs).first(batch_.run_count)) {
        const std::size_t count = std::size_t{run.size} * run.lines;
        if (run.kind != 'f' && add_plain_attributes(run, numbers, out_.attributes)) {
            numbers += count;
            out_.lines += run.lines;
            continue;
        }
        if (run.kind != 'f') {
            for (std::size_t line = 0; line < run.lines; ++line, ++out_.lines, numbers += run.size) {
                add_attribute(run.kind, {numbers, run.size});
            }
            continue;
        }
        std::vector<Corner>& corners = out_.chunk.corners;
        const std::size_t first = corners.size();
        append_copies(indices, count, corners);
        indices += 3 * count;
        add_element(Keyword::face, first, run.lines);
        out_.lines += run.lines;
    }
}

/// Returns the line feed, or null where the line needs `parse_any_line`.
[[gnu::flatten]] const char* ChunkParser::parse_plain_line(const char* at) {
    if (at[0] == 'f' && at[1] == ' ') {
        std::vector<Corner>& corners = out_.chunk.corners;
        const std::size_t first = corners.size();
        const char* stop = scan_corners(at + 2);
        if (*stop != '\n' || stop == end_ || corners.size() < first + 3) {
            corners.resize(first);
            return nullptr;
        }
        add_element(Keyword::face, first);
        return stop;
    }
    const char kind = at[1];
    if (at[0] != 'v' || (kind != ' ' && ((kind != 't' && kind != 'n') || at[2] != ' '))) {
        return nullptr;
    }
    NumberBuffer numbers;
    std::size_t count = 0;
    const char* stop = scan_numbers(at + (kind == ' ' ? 2 : 3), end_, numbers, count);
    if (stop == nullptr || count < least_numbers(kind)) {
        return nullptr;
    }
    add_attribute(kind, {numbers.data(), count});
    return stop;
}

/// Returns the line feed that ends the statement, which a backslash may continue over several lines.
const char* ChunkParser::parse_any_line(const char* at) {
    const auto take_line = [&] {
        const char* start = at;
        at = std::find(at, end_, '\n');
        return text::trimmed({start, at});
    };
    std::string_view line = take_line();
    if (line.starts_with("\xEF\xBB\xBF")) { // At the start, and where files were joined.
        line = text::trimmed(line.substr(3));
    }
    if (line.starts_with("#MRGB ")) {
        parse_polypaint(text::trimmed(line.substr(6)));
    }
    if (line.empty() || line[0] == '#') {
        return at;
    }
    joined_ = line;
    std::uint32_t more_lines = 0;
    while (line.ends_with('\\') && line.find('#') == std::string_view::npos && at < end_) {
        ++at;
        ++more_lines;
        line = take_line();
        joined_.back() = ' ';
        joined_ += line;
    }
    text::replace_no_break_spaces(joined_);
    const std::size_t size = joined_.size();
    joined_.append(text_padding, '\n');
    parse_statement({joined_.data(), size}, at == end_);
    out_.lines += more_lines;
    return at;
}

void ChunkParser::parse_statement(std::string_view statement, bool ends_file) {
    static constexpr std::array<std::string_view, 8> keywords{"f", "l", "p", "o", "g", "usemtl", "mtllib", "s"};
    const std::string_view word = text::take_word(statement);
    if (word.empty() || word[0] == '#') {
        return;
    }
    const std::string_view uncommented = statement.substr(0, statement.find('#'));
    const auto keyword = static_cast<Keyword>(
        std::ranges::find_if(keywords, [&](std::string_view known) { return text::is_keyword(word, known); }) -
        keywords.begin());
    if (is_one_of(word, {"v", "vt", "vn"})) {
        parse_attribute(word.size() > 1 ? static_cast<char>(word[1] | ' ') : ' ', uncommented);
    } else if (keyword <= Keyword::point || word == "fo") {
        joined_[static_cast<std::size_t>(uncommented.data() - joined_.data()) + uncommented.size()] = '\n';
        parse_element(word == "fo" ? Keyword::face : keyword, uncommented, ends_file);
    } else if (keyword <= Keyword::smoothing) {
        add_name(keyword, name_in(statement));
    } else if (is_one_of(word, {"vp", "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole",
                                "scrv", "sp", "end", "con"})) {
        warn(WarningKind::left_out, "free-form curves and surfaces are left out; export them as polygons");
    } else {
        warn(WarningKind::left_out, fmt::format("skipping each line that starts with {}", text::excerpt(word)));
    }
}

void ChunkParser::parse_attribute(char kind, std::string_view words) {
    NumberBuffer numbers{};
    std::size_t count = 0;
    for (std::string_view word = text::take_word(words); !word.empty(); word = text::take_word(words), ++count) {
        const std::optional<double> number = text::to_real(word);
        if (!number) {
            refuse(fmt::format("expected a number, but found {}", text::excerpt(word)));
            return;
        }
        numbers[std::min(count, numbers.size() - 1)] = static_cast<float>(*number);
    }
    if (count < least_numbers(kind)) {
        refuse(fmt::format("expected {} numbers, but found {}; the file may be cut short", kind == 't' ? 2 : 3, count));
        return;
    }
    if (count > numbers.size()) {
        warn(WarningKind::left_out, "a vertex has more numbers than a position and a colour; taking the first three");
        count = 3;
    }
    add_attribute(kind, {numbers.data(), count});
}

/// A line feed follows `words`.
void ChunkParser::parse_element(Keyword keyword, std::string_view words, bool ends_file) {
    std::vector<Corner>& corners = out_.chunk.corners;
    const std::size_t first = corners.size();
    std::string_view unread(scan_corners(words.data()), words.data() + words.size());
    if (!unread.empty()) {
        refuse(fmt::format("expected a corner such as 1, 1/2, 1//3 or 1/2/3, counting from 1, but found {}",
                           text::excerpt(text::take_word(unread))));
        return;
    }
    const std::size_t least = 3 - static_cast<std::size_t>(keyword);
    const auto form = [](const Corner& c) { return std::pair(c.texcoord == absent, c.normal == absent); };
    if (ends_file && (corners.size() < first + least || form(corners[first]) != form(corners.back()))) {
        refuse("the file ends in the middle of this line; it is cut short");
    } else if (corners.size() < first + least) {
        warn(WarningKind::left_out, "skipping each face or line that has too few corners");
        corners.resize(first);
    } else {
        add_element(keyword, first);
    }
}

/// Eight hexadecimal digits a vertex: mask, red, green, blue.
void ChunkParser::parse_polypaint(std::string_view digits) {
    for (; digits.size() >= 8; digits.remove_prefix(8)) {
        std::uint32_t bits = 0;
        std::from_chars(digits.data(), digits.data() + 8, bits, 16);
        out_.attributes.polypaint.push_back(glm::vec4((bits >> 16U) & 255U, (bits >> 8U) & 255U, bits & 255U, 255) /
                                            255.0F);
    }
}

ParsedChunk ChunkParser::parse(std::string_view text) {
    static const ParsedChunk blank;
    out_ = blank; // Copying, unlike moving, keeps the buffers.
    end_ = text.data() + text.size();
    layouts_.start(text);
    for (const char* at = text.data(); at < end_ && !out_.error;) {
        if (static_cast<std::size_t>(at - text.data()) >= LineLayouts::bytes_before && (*at == 'v' || *at == 'f')) {
            if (const char* next = layouts_.read(at, batch_); next != at) {
                add_batch();
                at = next;
                continue;
            }
        }
        const char* line_feed = parse_plain_line(at);
        at = (line_feed != nullptr ? line_feed : parse_any_line(at)) + 1;
        ++out_.lines;
    }
    out_.needed = needed_attributes(out_.chunk.corners);
    ParsedChunk fitted; // A copy takes no more memory than it needs.
    reserve_to_fill(fitted.chunk.corners, out_.chunk.corners.size());
    reserve_to_fill(fitted.attributes.positions, out_.attributes.positions.size());
    reserve_to_fill(fitted.attributes.texcoords, out_.attributes.texcoords.size());
    reserve_to_fill(fitted.attributes.normals, out_.attributes.normals.size());
    fitted = out_;
    return fitted;
}

} // namespace sinew::obj
