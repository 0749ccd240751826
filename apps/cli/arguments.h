// Declaring a command's arguments. CLI11 does the work, in one source file, as it is slow to compile.
#pragma once

#include <sinew/options.h>

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace CLI {
class App;
}

namespace sinew::cli {

/// A wrong call, which exits with 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Argument {
    std::string names; ///< "-o,--output" for an option; "FILE", without a dash, for a positional argument.
    std::string value; ///< What the help calls the value, such as "N".
    std::string help;
    bool required = false;
};

/// One command's arguments. Each target must outlive the parse, and keeps its value where the argument is not given.
class Arguments {
public:
    explicit Arguments(CLI::App& app) : app_(&app) {}

    [[nodiscard]] Arguments subcommand(const std::string& name, const std::string& help);

    /// The same command, for options that its help lists under another heading.
    [[nodiscard]] Arguments section(const std::string& heading) const;

    /// Text that ends the help, such as an example.
    void footer(const std::string& text);

    /// What the command does, once the whole line has been parsed.
    void on_run(std::function<void()> run);

    void flag(const std::string& names, const std::string& help, bool& target);

    /// The rows of the library's table that have one of these uses, or only those of one section. "--no-" before a
    /// flag's name turns it off.
    void add_options(OptionValues& values, unsigned uses, std::string_view only_section = {});

    /// Hands the value to `parse`, which throws `UsageError` with the cause alone where it is wrong.
    void add(const Argument& argument, const std::function<void(const std::string&)>& parse);
    void add(const Argument& argument, std::string& target);
    void add(const Argument& argument, std::optional<std::string>& target);
    void add(const Argument& argument, std::filesystem::path& target);
    void add(const Argument& argument, std::optional<int>& target, int least, int most);
    void add(const Argument& argument, std::optional<float>& target, float least, float most);

    /// An option that may repeat, or all the remaining positional arguments.
    void add(const Argument& argument, std::vector<std::string>& target);
    void add(const Argument& argument, std::vector<std::filesystem::path>& target);

    /// One of a few words. `Target` is `Value` or an optional of it.
    template <typename Value, typename Target>
    void choice(const std::string& names, const std::string& help, Target& target,
                std::initializer_list<std::pair<const char*, Value>> choices) {
        std::vector<std::string> words;
        std::vector<Value> values;
        for (const auto& [word, value] : choices) {
            words.emplace_back(word);
            values.push_back(value);
        }
        pick(names, help, words, [&target, values](std::size_t chosen) { target = values[chosen]; });
    }

    /// Once the line is parsed: the long name and the value of each argument that was given, in the order of the help.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> given() const;

    /// The command's own word, such as "convert".
    [[nodiscard]] std::string command() const;

private:
    void pick(const std::string& names, const std::string& help, const std::vector<std::string>& words,
              const std::function<void(std::size_t)>& take);
    void add_option(OptionValues& values, const Option& option);
    void add_each(const Argument& argument, const std::function<void(const std::string&)>& parse);

    CLI::App* app_;
    std::string heading_ = "Options";
};

/// The number in `text`, whatever the locale. Throws `UsageError` unless it lies in the range.
[[nodiscard]] int parse_number(const std::string& text, int least, int most);
[[nodiscard]] float parse_number(const std::string& text, float least, float most);

/// Lets `declare` add the commands, parses `words` (UTF-8, without the program's name) and runs the command that they
/// name, or prints the help. Throws `UsageError`, and whatever the command throws.
void run_command_line(const std::vector<std::string>& words, const std::function<void(Arguments&)>& declare);

} // namespace sinew::cli
