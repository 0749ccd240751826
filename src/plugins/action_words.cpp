// An action with its variables as one line of text, which is how a recipe holds it.
#include "platform/fail.h"

#include <sinew/plugin_host.h>

#include <fmt/format.h>

#include <mutex>

namespace sinew {
namespace {

/// Cuts at each plus that is not doubled.
std::vector<std::string> parts_of_action(std::string_view words) {
    std::vector<std::string> parts(1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words.substr(i).starts_with("++")) {
            parts.back() += words[++i];
        } else if (words[i] == '+') {
            parts.emplace_back();
        } else {
            parts.back() += words[i];
        }
    }
    return parts;
}

} // namespace

std::string to_string(const PluginValue& value) {
    const auto spell = []<typename Value>(const Value& held) {
        if constexpr (std::is_same_v<Value, glm::vec3>) {
            return fmt::format("{},{},{}", held.x, held.y, held.z);
        } else {
            return fmt::format("{}", held);
        }
    };
    return std::visit(spell, value);
}

std::string action_words(const PluginHost& host, std::string_view action) {
    const PluginAction found = host.find_action(action);
    std::string words = found.name;
    for (const PluginVariable& variable : host.variables()) {
        if (variable.plugin != found.plugin) {
            continue;
        }
        words += '+';
        for (const char letter : variable.name.substr(found.plugin.size() + 1) + "=" + to_string(variable.value)) {
            words.append(letter == '+' ? 2 : 1, letter);
        }
    }
    return words;
}

Warnings run_action_words(PluginHost& host, std::string_view words, Scene& scene, const Progress& progress) {
    static std::mutex turns; // The variables are the host's, so two jobs cannot have their own at once.
    const std::scoped_lock turn(turns);
    const std::vector<std::string> parts = parts_of_action(words);
    const PluginAction action = host.find_action(parts[0]);
    const auto restore = [&host, &action, before = host.variables()] {
        for (const PluginVariable& variable : before) {
            if (variable.plugin == action.plugin) {
                host.set_variable(variable.name, variable.value);
            }
        }
    };
    try {
        for (const std::string& part : std::span(parts).subspan(1)) {
            const std::size_t equals = part.find('=');
            if (equals == std::string::npos) {
                fail(ErrorKind::bad_argument, "{}: \"{}\" is not VARIABLE=VALUE", action.name, part);
            }
            host.parse_variable(action.plugin + "." + part.substr(0, equals), part.substr(equals + 1));
        }
        Warnings warnings = host.run(action.name, scene, progress);
        restore();
        return warnings;
    } catch (const Error&) {
        restore();
        throw;
    }
}

} // namespace sinew
