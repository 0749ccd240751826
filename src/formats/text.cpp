#include "formats/text.h"

#include "formats/numbers.h"
#include "platform/fail.h"
#include "platform/unicode.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace sinew::text {
namespace {

bool is_control(char c) {
    return (is_blank(c) && c != ' ') || c == '\x7F';
}

} // namespace

void replace_no_break_spaces(std::string& text) {
    constexpr std::string_view no_break = "\xC2\xA0";
    std::size_t kept = std::min(text.find(no_break), text.size());
    for (std::size_t at = kept; at < text.size(); ++at) {
        const bool found = std::string_view(text).substr(at).starts_with(no_break);
        text[kept++] = found ? ' ' : text[at];
        at += found ? 1 : 0;
    }
    text.resize(kept);
}

std::string normalised(std::span<const std::uint8_t> bytes) {
    std::string text = decode_text(bytes);
    replace_no_break_spaces(text);
    for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
        if (text[at + 1] != '\n' && text[at + 1] != '\r') {
            text[at] = '\n';
        }
    }
    return text;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string_view take_word(std::string_view& text) {
    const char* end = text.data() + text.size();
    const char* start = std::find_if(text.data(), end, [](char c) { return !is_blank(c); });
    const char* stop = std::find_if(start, end, [](char c) { return is_blank(c); });
    text = {stop, end};
    return {start, stop};
}

bool is_keyword(std::string_view word, std::string_view lower) {
    return std::ranges::equal(word, lower, [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a + 32 : a) == b; });
}

std::optional<double> to_real(std::string_view word) {
    if (const std::optional<double> plain = to_number<double>(word)) {
        return plain;
    }
    std::string pointed(word.substr(0, word.size() - (word.ends_with(',') || word.ends_with(';') ? 1 : 0)));
    std::ranges::replace(pointed, ',', '.');
    return to_number<double>(pointed);
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    return "\"" + plain_name(text.substr(0, longest), "") + (text.size() > longest ? "...\"" : "\"");
}

std::string plain_name(std::string_view name, std::string_view reserved) {
    std::string plain = valid_utf8(name);
    std::ranges::replace_if(
        plain, [&](char c) { return is_control(c) || reserved.find(c) != std::string_view::npos; }, '_');
    return plain;
}

bool Reader::at_end() {
    std::size_t lines = 0;
    while (!rest_.empty() && is_blank(rest_.front())) {
        lines += rest_.front() == '\n' ? 1 : 0;
        rest_.remove_prefix(1);
    }
    line_ += rest_.empty() ? 0 : lines; // A fault at the end lies on the last line that holds anything.
    return rest_.empty();
}

bool Reader::at_line_end() const {
    const auto* stop =
        std::find_if(rest_.data(), rest_.data() + rest_.size(), [](char c) { return c == '\n' || !is_blank(c); });
    return stop == rest_.data() + rest_.size() || *stop == '\n';
}

std::string_view Reader::word() {
    return at_end() ? std::string_view() : take_word(rest_);
}

std::string_view Reader::rest_of_line(std::string_view stops) {
    std::size_t length = 0;
    while (length < rest_.size() && rest_[length] != '\n' && stops.find(rest_[length]) == std::string_view::npos) {
        ++length;
    }
    const std::string_view line = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return trimmed(line);
}

double Reader::number(std::string_view what) {
    if (double plain = 0; !at_end()) { // Most need no search for the word's end.
        const char* end = rest_.data() + rest_.size();
        if (const char* stop = parse_number(rest_.data(), end, plain);
            stop != nullptr && (stop == end || is_blank(*stop))) {
            rest_ = {stop, end};
            return plain;
        }
    }
    const std::string_view found = word();
    const std::optional<double> value = to_real(found);
    if (!value) {
        refuse_word(found, what);
    }
    return *value;
}

float Reader::finite_number(std::string_view what) {
    const auto value = static_cast<float>(number(what));
    if (!std::isfinite(value)) {
        refuse(fmt::format("expected {}, but the number is not finite", what));
    }
    return value;
}

bool Reader::accept(std::string_view lower) {
    if (at_end()) {
        return false;
    }
    std::string_view after = rest_;
    const bool found = is_keyword(take_word(after), lower);
    rest_ = found ? after : rest_;
    return found;
}

bool Reader::accept(char mark) {
    const bool found = !at_end() && rest_.front() == mark;
    rest_.remove_prefix(found ? 1 : 0);
    return found;
}

std::string Reader::place() const {
    return fmt::format("{}:{}", file_name_, line_);
}

void Reader::refuse(std::string_view cause) const {
    fail(ErrorKind::bad_input, "{}: {}", place(), cause);
}

void Reader::refuse_word(std::string_view found, std::string_view expected) const {
    refuse(found.empty() ? fmt::format("expected {}, but the file ends; it may be cut short", expected)
                         : fmt::format("expected {}, but found {}", expected, excerpt(found)));
}

Writer& Writer::operator<<(std::string_view text) {
    constexpr std::size_t batch_bytes = 1U << 16U;
    pending_ += text;
    if (output_ != nullptr && pending_.size() >= batch_bytes) {
        finish();
    }
    return *this;
}

Writer& Writer::operator<<(std::size_t number) {
    std::array<char, 24> digits{};
    return *this << std::string_view(digits.data(), std::to_chars(&digits.front(), &digits.back(), number).ptr);
}

Writer& Writer::operator<<(float number) {
    if (!std::isfinite(number)) {
        fail(ErrorKind::limit, "{}: {}", to_utf8(path_), overflow_message);
    }
    std::array<char, 64> digits{};
    const float unsigned_zero = number + 0.0F;
    const char* end = std::to_chars(&digits.front(), &digits.back(), unsigned_zero, std::chars_format::fixed).ptr;
    return *this << std::string_view(digits.data(), end);
}

void Writer::finish() {
    output_->write(pending_);
    pending_.clear();
}

} // namespace sinew::text
