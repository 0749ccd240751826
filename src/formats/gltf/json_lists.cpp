#include "formats/gltf/json_lists.h"

namespace sinew::gltf {

void TextList::add_to(std::string& object, std::string_view key) const {
    if (size_ > 0) {
        object.pop_back();
        object += fmt::format("{}\"{}\":[", object.size() > 1 ? "," : "", key);
        object.reserve(object.size() + items_.size() + 4);
        object += items_;
        object.back() = ']';
        object += '}';
    }
}

std::string compact(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string indented(std::string_view json) {
    std::string out;
    out.reserve(2 * json.size());
    std::size_t depth = 0;
    const auto start_line = [&] { (out += '\n').append(depth, '\t'); };
    for (std::size_t at = 0; at < json.size(); ++at) {
        const char mark = json[at];
        const bool opens = mark == '{' || mark == '[';
        if (mark == '"') {
            const std::size_t start = at;
            for (++at; json[at] != '"'; ++at) {
                at += json[at] == '\\' ? 1 : 0;
            }
            out += json.substr(start, at + 1 - start);
        } else if (opens && (json[at + 1] == '}' || json[at + 1] == ']')) {
            out += json.substr(at++, 2);
        } else if (opens || mark == ',') {
            depth += opens ? 1 : 0;
            out += mark;
            start_line();
        } else if (mark == '}' || mark == ']') {
            --depth;
            start_line();
            out += mark;
        } else {
            out += mark;
            out += mark == ':' ? " " : "";
        }
    }
    return out;
}

} // namespace sinew::gltf
