#include "plugins/variables.h"

#include "platform/unicode.h"
#include "plugins/job.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace sinew::plugins {
namespace {

constexpr double longest_text = 1 << 20;

[[noreturn]] void refuse_value(const PluginVariable& variable) {
    const std::string range = fmt::format("from {:g} to {:g}", variable.least, variable.most);
    const std::array<std::string, std::variant_size_v<PluginValue>> wanted{
        "true or false", "a whole number " + range, "a number " + range, "three numbers " + range + ", as X,Y,Z",
        fmt::format("a text of at most {:g} bytes", variable.most)};
    fail(ErrorKind::bad_argument, "{} takes {}", variable.name, wanted[variable.value.index()]);
}

bool in_range(const PluginVariable& variable, const PluginValue& value) {
    // The range is rounded as the value was, or a bound of 0.1 would shut out 0.1F.
    const auto holds = [&variable](float number) {
        return number >= static_cast<float>(variable.least) && number <= static_cast<float>(variable.most);
    };
    if (const auto* whole = std::get_if<int>(&value)) {
        return *whole >= variable.least && *whole <= variable.most;
    }
    if (const auto* number = std::get_if<float>(&value)) {
        return holds(*number);
    }
    if (const auto* vector = std::get_if<glm::vec3>(&value)) {
        return holds(vector->x) && holds(vector->y) && holds(vector->z);
    }
    const auto* text = std::get_if<std::string>(&value);
    return text == nullptr || static_cast<double>(text->size()) <= variable.most;
}

template <typename Number>
Number number_in(const PluginVariable& variable, std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    Number number{};
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) {
        refuse_value(variable);
    }
    return number;
}

template <typename Plain>
void trade(Plain& own, void* address, bool write, double /*most*/) {
    write ? std::memcpy(address, &own, sizeof own) : std::memcpy(static_cast<void*>(&own), address, sizeof own);
}

void trade(std::string& own, void* address, bool write, double most) {
    char* text = static_cast<char*>(address);
    if (write) {
        std::copy_n(own.c_str(), own.size() + 1, text);
    } else {
        own = valid_utf8({text, std::find(text, text + static_cast<std::size_t>(most), '\0')});
    }
}

} // namespace

void Variables::add(PluginVariable named, const SinewVariable& published) {
    const std::array<PluginValue, 5> blanks{false, 0, 0.0F, glm::vec3(0.0F), std::string()};
    if (published.type >= blanks.size() || published.value == nullptr) {
        misuse(fmt::format("gave {} an unknown type or no address", named.name));
    }
    named.value = blanks[published.type];
    named.least = published.type == SINEW_BOOL || published.type == SINEW_TEXT ? 0 : published.least;
    named.most = published.type == SINEW_BOOL ? 1 : published.most;
    const double bound = published.type == SINEW_TEXT  ? longest_text
                         : published.type == SINEW_INT ? -static_cast<double>(std::numeric_limits<int>::min())
                                                       : std::numeric_limits<float>::max();
    if (!(-bound <= named.least && named.least < named.most && named.most <= bound)) {
        misuse(fmt::format("gave {} a range that is empty or too wide", named.name));
    }
    const std::scoped_lock lock(lock_);
    entries_.push_back({std::move(named), published.value});
}

std::vector<PluginVariable> Variables::list() const {
    const std::scoped_lock lock(lock_);
    std::vector<PluginVariable> variables(entries_.size());
    std::ranges::transform(entries_, variables.begin(), &Entry::variable);
    return variables;
}

void Variables::set(std::string_view name, const PluginValue& value) {
    const std::scoped_lock lock(lock_);
    for (Entry& entry : entries_) {
        if (entry.variable.name == name) {
            if (value.index() != entry.variable.value.index() || !in_range(entry.variable, value)) {
                refuse_value(entry.variable);
            }
            entry.variable.value = value;
            entry.pending = true;
        }
    }
}

bool Variables::pending() const {
    const std::scoped_lock lock(lock_);
    return std::ranges::any_of(entries_, &Entry::pending);
}

void Variables::exchange() {
    const std::scoped_lock lock(lock_);
    for (Entry& entry : entries_) {
        std::visit([&entry](auto& own) { trade(own, entry.address, entry.pending, entry.variable.most); },
                   entry.variable.value);
        entry.pending = false;
    }
}

PluginValue parse_value(const PluginVariable& variable, std::string_view text) {
    switch (variable.value.index()) {
    case SINEW_BOOL: {
        constexpr std::array<std::string_view, 8> words{"false", "true", "0", "1", "off", "on", "no", "yes"};
        const auto word = std::ranges::find(words, lower_case(text)) - words.begin();
        if (word == std::ssize(words)) {
            refuse_value(variable);
        }
        return word % 2 == 1;
    }
    case SINEW_INT: return number_in<int>(variable, text);
    case SINEW_FLOAT: return number_in<float>(variable, text);
    case SINEW_VECTOR: {
        if (std::ranges::count(text, ',') != 2) {
            refuse_value(variable);
        }
        const std::size_t first = text.find(',');
        const std::size_t last = text.rfind(',');
        return glm::vec3(number_in<float>(variable, text.substr(0, first)),
                         number_in<float>(variable, text.substr(first + 1, last - first - 1)),
                         number_in<float>(variable, text.substr(last + 1)));
    }
    default: return std::string(text);
    }
}

} // namespace sinew::plugins
