// Parses a text file. Its values are put into the binary encoding, so that nothing later needs to know of two.
#include "formats/fbx/document.h"
#include "platform/limits.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

namespace sinew::fbx {
namespace {

constexpr std::array<bool, 256> ends_word = [] {
    std::array<bool, 256> table{};
    for (const char c : std::string_view(" \t\r\n,:;{}\"\0", 11)) {
        table[static_cast<std::uint8_t>(c)] = true;
    }
    return table;
}();

class AsciiParser {
public:
    explicit AsciiParser(std::string_view text) : text_(text) {}

    Document parse() {
        document_.transcoded.reserve(text_.size());
        document_.records.emplace_back();
        starts_.push_back(0);
        open_.push_back(0);
        while (skip_blanks()) {
            read_token();
        }
        if (open_.size() > 1 || in_array_) {
            refuse("the file is cut short: a brace is still open");
        }
        if (takes_values_ && document_.records.back().size == document_.records.back().name_size) {
            refuse("the file is cut short: nothing follows a name");
        }
        close_record();
        for (std::size_t i = 1; i < starts_.size(); ++i) {
            document_.records[i].bytes = document_.transcoded.data() + starts_[i];
        }
        document_.version = document_.root()["FBXHeaderExtension"]["FBXVersion"].value().integer();
        return std::move(document_);
    }

private:
    [[noreturn]] void refuse(const std::string& cause, ErrorKind kind = ErrorKind::bad_input) const {
        throw Fault(line_, cause, kind);
    }

    /// Passes white space, commas and comments. False at the end of the text.
    bool skip_blanks() {
        for (; at_ < text_.size(); ++at_) {
            const char c = text_[at_];
            if (c == ';') {
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size()) - 1;
            } else if (c == '\n' || (c == '\r' && !text_.substr(at_ + 1).starts_with('\n'))) {
                ++line_;
            } else if (c != ' ' && c != '\t' && c != '\r' && c != ',' && c != '\0') {
                return true;
            }
        }
        return false;
    }

    void read_token() {
        switch (text_[at_]) {
        case '{': return open_brace();
        case '}': return close_brace();
        case '"': return read_string();
        case ':': refuse("a colon follows no name");
        default: break;
        }
        const std::size_t start = at_;
        while (at_ < text_.size() && !ends_word[static_cast<std::uint8_t>(text_[at_])]) {
            ++at_;
        }
        const std::string_view word = text_.substr(start, at_ - start);
        while (at_ < text_.size() && (text_[at_] == ' ' || text_[at_] == '\t')) {
            ++at_;
        }
        if (at_ < text_.size() && text_[at_] == ':') {
            ++at_;
            begin_record(word);
        } else if (word.front() == '*') {
            // An array reads `*COUNT { a: 1,2,3 }`. Its elements become the record's own values.
            require_record();
            in_array_ = true;
        } else {
            read_word(word);
        }
    }

    void require_record() const {
        if (!takes_values_) {
            refuse(starts_.size() == 1 ? "is no FBX file: it starts with neither FBX's signature nor a record"
                                       : "expected a name and a colon");
        }
    }

    void begin_record(std::string_view name) {
        if (in_array_) {
            return;
        }
        if (name.size() > std::numeric_limits<std::uint8_t>::max()) {
            refuse("a record's name is longer than 255 bytes");
        }
        starts_.push_back(document_.transcoded.size());
        document_.records.push_back({.place = line_, .name_size = static_cast<std::uint8_t>(name.size())});
        takes_values_ = true;
        append(name);
    }

    void open_brace() {
        ++at_;
        require_record();
        if (in_array_) {
            return;
        }
        if (open_.size() > limits::nesting) {
            refuse(fmt::format("records nest deeper than the limit of {}", limits::nesting), ErrorKind::limit);
        }
        open_.push_back(document_.records.size() - 1);
        takes_values_ = false;
    }

    void close_brace() {
        ++at_;
        takes_values_ = false;
        if (std::exchange(in_array_, false)) {
            return;
        }
        if (open_.size() == 1) {
            refuse("a brace closes nothing");
        }
        close_record();
    }

    void close_record() {
        const std::size_t descendants = document_.records.size() - open_.back() - 1;
        document_.records[open_.back()].descendants = static_cast<std::uint32_t>(descendants);
        open_.pop_back();
    }

    void append(std::string_view bytes) {
        std::uint32_t& size = document_.records.back().size;
        if (bytes.size() > std::numeric_limits<std::uint32_t>::max() - size) {
            refuse("a record is larger than the limit of 4 GiB", ErrorKind::limit);
        }
        size += static_cast<std::uint32_t>(bytes.size());
        document_.transcoded.insert(document_.transcoded.end(), bytes.begin(), bytes.end());
    }

    template <typename Number>
    void append_value(char type, Number number) {
        require_record();
        std::array<char, 1 + sizeof number> bytes{type};
        std::memcpy(&bytes[1], &number, sizeof number);
        append({bytes.data(), bytes.size()});
    }

    void read_string() {
        const std::size_t end = text_.find('"', ++at_);
        if (end == std::string_view::npos) {
            refuse("the file is cut short: a quotation mark is still open");
        }
        std::string_view rest = text_.substr(at_, end - at_);
        line_ += static_cast<std::uint32_t>(std::ranges::count(rest, '\n'));
        at_ = end + 1;
        constexpr std::string_view quote = "&quot;";
        unescaped_.clear();
        for (std::size_t found = 0; (found = rest.find(quote)) != std::string_view::npos;) {
            unescaped_.append(rest.substr(0, found)).push_back('"');
            rest.remove_prefix(found + quote.size());
        }
        append_value('S', static_cast<std::uint32_t>(unescaped_.size() + rest.size()));
        append(unescaped_);
        append(rest);
    }

    void read_word(std::string_view word) {
        const char* first = word.data() + (word.front() == '+' ? 1 : 0);
        const char* last = word.data() + word.size();
        std::int64_t integer = 0;
        if (const auto [end, error] = std::from_chars(first, last, integer); end == last && error == std::errc()) {
            return std::in_range<std::int32_t>(integer) ? append_value('I', static_cast<std::int32_t>(integer))
                                                        : append_value('L', integer);
        }
        double number = 0;
        const auto [end, error] = fast_float::from_chars(first, last, number);
        if (end == last && !std::isinf(number) &&
            (error == std::errc() || word.find('-', 1) != std::string_view::npos)) {
            return append_value('D', number); // A number too small for a double stays 0.
        }
        if (end == last || (end != first && *end == '#')) { // Too large, or Microsoft's 1.#INF and -1.#IND.
            return append_value('D', std::numeric_limits<double>::quiet_NaN());
        }
        require_record();
        if (const int lower = word.front() | 0x20; in_array_ || (word.size() > 1 && (lower < 'a' || lower > 'z'))) {
            refuse(fmt::format("\"{}\" is no number", word.substr(0, 40)));
        }
        append_value('C', word.front());
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::uint32_t line_ = 1;
    bool takes_values_ = false; ///< Whether the last record's list of values is still open.
    bool in_array_ = false;
    std::vector<std::size_t> starts_; ///< Of each record in `transcoded`, which moves as it grows.
    std::vector<std::size_t> open_;   ///< The records whose braces are open.
    std::string unescaped_;
    Document document_;
};

} // namespace

Document parse_ascii(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return AsciiParser(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0)).parse();
}

} // namespace sinew::fbx
