// The long, plain lists of a glTF document. They are written as text, since a tree of them would take most of a save.
#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

namespace sinew::gltf {

class TextList {
public:
    /// Appends an item, which is JSON without blanks, and returns its number.
    template <typename Format, typename... Values>
    std::size_t add(const Format& format, const Values&... values) {
        fmt::memory_buffer line;
        fmt::format_to(fmt::appender(line), format, values...);
        line.push_back(',');
        items_.append(line.data(), line.size());
        return size_++;
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Makes it a member of `object`, which is JSON without blanks, unless it is empty.
    void add_to(std::string& object, std::string_view key) const;

private:
    std::string items_; ///< Each with a comma after it.
    std::size_t size_ = 0;
};

/// JSON without blanks.
[[nodiscard]] std::string compact(const nlohmann::json& value);

/// Such a text with a line for each member and item, indented by tabs.
[[nodiscard]] std::string indented(std::string_view json);

} // namespace sinew::gltf
