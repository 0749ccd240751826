// How the rows of options.cpp are written. Each row both describes an option and stores its value.
#pragma once

#include <sinew/options.h>

#include <filesystem>
#include <functional>
#include <optional>

namespace sinew::recipe {

/// The number in `text`, whatever the locale. Throws `bad_argument` unless it lies in the range.
[[nodiscard]] double number_in(std::string_view text, double least, double most, bool whole = false);

/// The numbers between the commas.
[[nodiscard]] std::vector<float> numbers_in(std::string_view text, double least, double most);

/// The two sides of the `sign` at that position. Throws `bad_argument` where there is none.
[[nodiscard]] std::pair<std::string, std::string> sides_at(const std::string& text, std::size_t sign,
                                                           std::string_view example);

/// The value in the one spelling that Sinew stores. Throws `bad_argument` where the option's type does not allow it.
[[nodiscard]] std::string spelled(const Option& option, std::string_view value);

class OptionRows {
public:
    using Store = std::function<void(const std::string&)>;

    /// Each row takes its values from these. With `names_option`, an error starts with the option's name.
    explicit OptionRows(const OptionValues& values, bool names_option = true)
        : values_(values), names_option_(names_option) {}

    std::vector<Option> options;

    /// For the rows that follow.
    void section(std::string heading, unsigned uses);

    /// `Target` is `bool` or an optional of it.
    template <typename Target>
    void flag(const std::string& name, Target& target, const std::string& help) {
        add({.name = name, .help = help, .fallback = target == true ? "true" : ""},
            [&target](const std::string& text) { target = text == "true"; });
    }

    /// `Target` is `int`, `float`, or an optional of either.
    template <typename Target>
    void number(const std::string& name, const std::string& value, Target& target, double least, double most,
                const std::string& help) {
        using Number = std::decay_t<decltype(*std::optional(target))>;
        const auto fallback = std::optional(target);
        add({.name = name,
             .type = std::is_integral_v<Number> ? OptionType::whole_number : OptionType::number,
             .value = value,
             .help = help,
             .fallback = fallback ? short_text(static_cast<float>(*fallback)) : "",
             .least = least,
             .most = most},
            [=, &target](const std::string& text) { target = static_cast<Number>(number_in(text, least, most)); });
    }

    /// `words` are in the order of the enumeration. The word "keep" stands for none of it.
    template <typename Enum>
    void choice(const std::string& name, std::optional<Enum>& target, const std::vector<std::string>& words,
                const std::string& help) {
        add({.name = name, .type = OptionType::choice, .help = help, .choices = words}, [&](const std::string& text) {
            const auto chosen = static_cast<Enum>(position_of(text, words));
            target = text == "keep" ? std::nullopt : std::optional(chosen);
        });
    }

    void text(std::string name, std::string value, const Store& store, std::string help);
    void text(std::string name, std::string value, std::string& target, std::string help);

    /// Options that may repeat.
    void texts(std::string name, std::string value, const Store& store, std::string help);
    void texts(std::string name, std::string value, std::vector<std::string>& target, std::string help);

    /// `names` may stand in place of a file.
    void input(std::string name, std::string value, std::filesystem::path& target, std::string help,
               std::vector<std::string> names = {});
    void output(std::string name, std::string value, std::filesystem::path& target, std::string help);

    /// Any other kind of row.
    void add(Option option, const Store& store);

private:
    [[nodiscard]] static std::string short_text(float number);
    [[nodiscard]] static std::size_t position_of(const std::string& word, const std::vector<std::string>& words);

    const OptionValues& values_;
    bool names_option_;
    std::string heading_;
    unsigned uses_ = 0;
};

} // namespace sinew::recipe
