#include "arguments.h"

#include "console.h"

#include <sinew/error.h>
#include <sinew/files.h>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>
#include <sstream>

namespace sinew::cli {
namespace {

template <typename Number>
Number parse_in_range(const std::string& text, Number least, Number most, const char* kind) {
    Number number{};
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end || !(number >= least && number <= most)) {
        throw UsageError(fmt::format("\"{}\" is not a {} from {} to {}", text, kind, least, most));
    }
    return number;
}

/// Adds an option or positional argument whose values go to `parse`, and whose name leads any complaint about them.
CLI::Option* add_parsed(CLI::App& app, const Argument& argument, const std::function<void(const std::string&)>& parse) {
    const auto take = [parse,
                       name = argument.names.substr(argument.names.rfind(',') + 1)](const CLI::results_t& values) {
        try {
            std::ranges::for_each(values, parse);
        } catch (const UsageError& error) {
            throw UsageError(name + ": " + error.what());
        }
        return true;
    };
    return app.add_option(argument.names, take, argument.help)->type_name(argument.value)->required(argument.required);
}

/// The command that the line got as far as, such as "sinew plugins run".
std::string command_so_far(const CLI::App& app) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    return app.get_name() + (chosen.empty() ? "" : " " + command_so_far(*chosen.front()));
}

} // namespace

int parse_number(const std::string& text, int least, int most) {
    return parse_in_range(text, least, most, "whole number");
}

float parse_number(const std::string& text, float least, float most) {
    return parse_in_range(text, least, most, "number");
}

Arguments Arguments::subcommand(const std::string& name, const std::string& help) {
    app_->require_subcommand(1);
    return Arguments(*app_->add_subcommand(name, help)->require_subcommand(0)->footer(""));
}

Arguments Arguments::section(const std::string& heading) const {
    Arguments same(*app_);
    same.heading_ = heading;
    return same;
}

void Arguments::footer(const std::string& text) {
    app_->footer(text);
}

void Arguments::on_run(std::function<void()> run) {
    app_->final_callback(std::move(run));
}

void Arguments::flag(const std::string& names, const std::string& help, bool& target) {
    const auto set = [&target] { target = true; };
    app_->add_flag_callback(names, set, help)->group(heading_);
}

void Arguments::add_option(OptionValues& values, const Option& option) {
    const auto take = [&values, &option](const std::string& text) {
        try {
            set_option(values, option, text);
        } catch (const Error& error) {
            throw UsageError(error.what());
        }
    };
    const std::string names = "--" + option.name + (option.alias.empty() ? "" : ",--" + option.alias);
    if (option.type == OptionType::flag) {
        const bool on = option.fallback == "true"; // The help then shows how to turn it off.
        const auto turn_on = [take] { take("true"); };
        const auto turn_off = [take] { take("false"); };
        const std::string off_help =
            "Turns off the default, which " + CLI::detail::to_lower(option.help.substr(0, 1)) + option.help.substr(1);
        app_->add_flag_callback(names, turn_on, option.help)->group(on ? "" : heading_);
        app_->add_flag_callback("--no-" + option.name, turn_off, off_help)->group(on ? heading_ : "");
        return;
    }
    const std::string value = option.type == OptionType::choice ? CLI::detail::join(option.choices, "|") : option.value;
    std::string help = option.help + (option.repeats ? "; may repeat" : "");
    if (option.type != OptionType::choice && !option.choices.empty()) {
        help += " (" + CLI::detail::join(option.choices, ", ") + ")";
    }
    option.repeats ? add_each({names, value, help}, take) : add({names, value, help}, take);
}

void Arguments::add_options(OptionValues& values, unsigned uses, std::string_view only_section) {
    for (const Option& option : all_options()) {
        if ((option.uses & uses) != 0 && (only_section.empty() || option.section == only_section)) {
            section(option.section).add_option(values, option);
        }
    }
}

void Arguments::add(const Argument& argument, const std::function<void(const std::string&)>& parse) {
    add_parsed(*app_, argument, parse)->group(heading_);
}

void Arguments::add_each(const Argument& argument, const std::function<void(const std::string&)>& parse) {
    CLI::Option* option =
        add_parsed(*app_, argument, parse)->group(heading_)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (option->get_positional()) {
        option->expected(-1)->allow_extra_args();
    }
}

void Arguments::add(const Argument& argument, std::string& target) {
    add(argument, [&target](const std::string& text) { target = text; });
}

void Arguments::add(const Argument& argument, std::optional<std::string>& target) {
    add(argument, [&target](const std::string& text) { target = text; });
}

void Arguments::add(const Argument& argument, std::filesystem::path& target) {
    add(argument, [&target](const std::string& text) { target = to_path(text); });
}

void Arguments::add(const Argument& argument, std::optional<int>& target, int least, int most) {
    add(argument, [=, &target](const std::string& text) { target = parse_number(text, least, most); });
}

void Arguments::add(const Argument& argument, std::optional<float>& target, float least, float most) {
    add(argument, [=, &target](const std::string& text) { target = parse_number(text, least, most); });
}

void Arguments::add(const Argument& argument, std::vector<std::string>& target) {
    add_each(argument, [&target](const std::string& text) { target.push_back(text); });
}

void Arguments::add(const Argument& argument, std::vector<std::filesystem::path>& target) {
    add_each(argument, [&target](const std::string& text) { target.push_back(to_path(text)); });
}

void Arguments::pick(const std::string& names, const std::string& help, const std::vector<std::string>& words,
                     const std::function<void(std::size_t)>& take) {
    const std::string list = CLI::detail::join(words, "|");
    add({names, list, help}, [=](const std::string& text) {
        const auto word = std::ranges::find(words, CLI::detail::to_lower(text));
        if (word == words.end()) {
            throw UsageError(fmt::format("\"{}\" is not one of {}", text, list));
        }
        take(word - words.begin());
    });
}

std::vector<std::pair<std::string, std::string>> Arguments::given() const {
    std::vector<std::pair<std::string, std::string>> all;
    for (const CLI::Option* option : app_->get_options()) {
        // A hidden option has no name for the help.
        const std::string name =
            option->get_lnames().empty() ? option->get_name() : "--" + option->get_lnames().front();
        for (const std::string& value : option->results()) {
            all.emplace_back(name, value);
        }
    }
    return all;
}

std::string Arguments::command() const {
    return app_->get_name();
}

void run_command_line(const std::vector<std::string>& words, const std::function<void(Arguments&)>& declare) {
    CLI::App app("Sinew opens, rigs, animates and draws character models.", "sinew");
    app.allow_windows_style_options(false); // Or a leading slash is a flag on Windows.
    app.set_version_flag("--version", "sinew " SINEW_VERSION);
    app.get_formatter()->column_width(34);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.group("Commands");
    Arguments arguments(app);
    declare(arguments);
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        print_text(text.str());
    } catch (const CLI::ParseError& error) {
        if (words.empty()) {
            fmt::print(stderr, "{}", app.help());
        }
        const bool no_command = app.get_subcommands().empty() && !words.empty();
        throw UsageError(fmt::format("{}; see \"{} --help\"",
                                     no_command ? "\"" + words.front() + "\" is not a command" : error.what(),
                                     command_so_far(app)));
    }
}

} // namespace sinew::cli
