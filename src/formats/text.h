// Words, lines and numbers of the text formats.
#pragma once

#include "formats/model_files.h"

#include <sinew/files.h>

#include <optional>
#include <string>
#include <string_view>

namespace sinew::text {

/// Control characters count as blanks: files end in Ctrl-Z or are padded with zeros.
[[nodiscard]] inline bool is_blank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

/// Makes a space of each no-break space, which text copied from a web page holds.
void replace_no_break_spaces(std::string& text);

/// A text file's bytes without a byte order mark or no-break spaces, from UTF-16 if need be, and with each lone CR made
/// a line feed.
[[nodiscard]] std::string normalised(std::span<const std::uint8_t> bytes);

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Removes the first word from `text` and returns it. Empty where there is none.
std::string_view take_word(std::string_view& text);

/// Whether `word` is `lower` but for letter case.
[[nodiscard]] bool is_keyword(std::string_view word, std::string_view lower);

/// The number that is all of `word`, which may have a decimal comma, or a separating comma or semicolon at its end.
[[nodiscard]] std::optional<double> to_real(std::string_view word);

/// The start of `text` in quotes, fit for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

/// `name` with an underscore for each control character and each of `reserved`, so that it stays one field of a line.
[[nodiscard]] std::string plain_name(std::string_view name, std::string_view reserved);

/// Walks through a text and knows its line.
class Reader {
public:
    Reader(std::string_view text, std::string file_name) : rest_(text), file_name_(std::move(file_name)) {}

    /// The next word, on any line. Empty at the end.
    std::string_view word();
    /// What is left of this line, trimmed, up to the first of `stops`. The line does not advance.
    std::string_view rest_of_line(std::string_view stops = "");
    /// The next word as a number, which may be NaN or infinite. `what` names it in the error.
    double number(std::string_view what);
    float finite_number(std::string_view what);
    /// Takes the next word if it is `lower` but for letter case.
    bool accept(std::string_view lower);
    /// Takes the next character that is no blank, if it is `mark`.
    bool accept(char mark);

    /// Skips blanks, and tells whether that was all.
    [[nodiscard]] bool at_end();
    [[nodiscard]] bool at_line_end() const;
    [[nodiscard]] std::string_view rest() const { return rest_; }
    /// FILE:LINE.
    [[nodiscard]] std::string place() const;

    /// These throw `bad_input` at this place.
    [[noreturn]] void refuse(std::string_view cause) const;
    [[noreturn]] void refuse_word(std::string_view found, std::string_view expected) const;

private:
    std::string_view rest_;
    std::string file_name_;
    std::size_t line_ = 1;
};

/// Gathers short pieces into a text.
class Writer {
public:
    /// Writes the model's own file, of which `finish` writes the end.
    explicit Writer(const ModelOutput& output) : path_(output.path), output_(&output) {}
    /// Keeps the whole text, for a side file.
    explicit Writer(std::filesystem::path path) : path_(std::move(path)) {}

    Writer& operator<<(std::string_view text);
    Writer& operator<<(std::size_t number);
    /// The fewest digits that read back as the same float, with no exponent. Throws `limit` unless it is finite.
    Writer& operator<<(float number);

    void finish();
    [[nodiscard]] const std::string& text() const { return pending_; }

private:
    std::filesystem::path path_;
    const ModelOutput* output_ = nullptr;
    std::string pending_;
};

} // namespace sinew::text
