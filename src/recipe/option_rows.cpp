#include "recipe/option_rows.h"

#include "platform/fail.h"
#include "platform/unicode.h"

#include <sinew/files.h>

#include <fast_float/fast_float.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace sinew::recipe {

double number_in(std::string_view text, double least, double most, bool whole) {
    double number = 0;
    const char* end = text.data() + text.size();
    const auto parsed = fast_float::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end || std::isnan(number) || number < least || number > most ||
        (whole && number != std::floor(number))) {
        fail(ErrorKind::bad_argument, "\"{}\" is not a {}number from {} to {}", text, whole ? "whole " : "", least,
             most);
    }
    return number;
}

std::vector<float> numbers_in(std::string_view text, double least, double most) {
    std::vector<float> numbers;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t comma = std::min(text.find(',', start), text.size());
        numbers.push_back(static_cast<float>(number_in(text.substr(start, comma - start), least, most)));
        start = comma + 1;
    }
    return numbers;
}

std::pair<std::string, std::string> sides_at(const std::string& text, std::size_t sign, std::string_view example) {
    if (sign == std::string::npos) {
        fail(ErrorKind::bad_argument, "\"{}\" is not of the form {}", text, example);
    }
    return {text.substr(0, sign), text.substr(sign + 1)};
}

std::string spelled(const Option& option, std::string_view value) {
    std::string word = lower_case(value);
    const bool is_choice = std::ranges::count(option.choices, word) > 0;
    switch (option.type) {
    case OptionType::flag:
        if (word != "true" && word != "false") {
            fail(ErrorKind::bad_argument, "\"{}\" is not true or false", value);
        }
        return word;
    case OptionType::number:
    case OptionType::whole_number:
        return fmt::format("{}", number_in(value, option.least, option.most, option.type == OptionType::whole_number));
    case OptionType::choice:
        if (!is_choice) {
            fail(ErrorKind::bad_argument, "\"{}\" is not one of {}", value, fmt::join(option.choices, "|"));
        }
        return word;
    case OptionType::input_file:
        if (!option.choices.empty() && !is_choice && !to_path(value).has_extension()) {
            fail(ErrorKind::bad_argument, "\"{}\" is not {} or a file", value, fmt::join(option.choices, ", "));
        }
        return is_choice ? word : std::string(value);
    default: return std::string(value);
    }
}

void OptionRows::section(std::string heading, unsigned uses) {
    heading_ = std::move(heading);
    uses_ = uses;
}

void OptionRows::text(std::string name, std::string value, const Store& store, std::string help) {
    add({std::move(name), OptionType::text, std::move(value), std::move(help)}, store);
}

void OptionRows::text(std::string name, std::string value, std::string& target, std::string help) {
    const Store store = [&target](const std::string& given) { target = given; };
    text(std::move(name), std::move(value), store, std::move(help));
}

void OptionRows::texts(std::string name, std::string value, const Store& store, std::string help) {
    text(std::move(name), std::move(value), store, std::move(help));
    options.back().repeats = true;
}

void OptionRows::texts(std::string name, std::string value, std::vector<std::string>& target, std::string help) {
    if (values_.contains(name)) {
        target.clear();
    }
    const Store store = [&target](const std::string& given) { target.push_back(given); };
    texts(std::move(name), std::move(value), store, std::move(help));
}

void OptionRows::input(std::string name, std::string value, std::filesystem::path& target, std::string help,
                       std::vector<std::string> names) {
    Option option{std::move(name), OptionType::input_file, std::move(value), std::move(help)};
    option.choices = std::move(names);
    add(std::move(option), [&target](const std::string& given) { target = to_path(given); });
}

void OptionRows::output(std::string name, std::string value, std::filesystem::path& target, std::string help) {
    input(std::move(name), std::move(value), target, std::move(help));
    options.back().type = OptionType::output_file;
}

void OptionRows::add(Option option, const Store& store) {
    option.section = heading_;
    option.uses = uses_;
    try {
        for (auto [given, end] = values_.equal_range(option.name); given != end; ++given) {
            store(spelled(option, given->second));
        }
    } catch (const Error& error) {
        fail(error.kind(), "{}{}", names_option_ ? option.name + ": " : "", error.what());
    }
    options.push_back(std::move(option));
}

std::string OptionRows::short_text(float number) {
    return fmt::format("{}", number);
}

std::size_t OptionRows::position_of(const std::string& word, const std::vector<std::string>& words) {
    return std::ranges::find(words, word) - words.begin();
}

} // namespace sinew::recipe
