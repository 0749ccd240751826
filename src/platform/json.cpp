#include "platform/json.h"

#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/limits.h"
#include "platform/unicode.h"

#include <sinew/files.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace sinew {
namespace {

std::size_t line_at(std::string_view text, std::size_t offset) {
    return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

/// One quick pass, before any memory is taken for the values.
void check_limits(std::string_view text, const std::string& name) {
    std::array<std::size_t, limits::nesting + 1> commas{};
    std::size_t depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quoted) {
            at += c == '\\' ? 1 : 0;
            quoted = c != '"';
        } else if (c == '"') {
            quoted = true;
        } else if ((c == '[' || c == '{') && ++depth > limits::nesting) {
            fail(ErrorKind::limit, "{}:{}: nests deeper than the limit of {}", name, line_at(text, at),
                 limits::nesting);
        } else if ((c == ']' || c == '}') && depth > 0) {
            commas[depth--] = 0;
        } else if (c == ',' && ++commas[depth] >= limits::json_items) {
            fail(ErrorKind::limit, "{}:{}: a list has more items than the limit of {}", name, line_at(text, at),
                 limits::json_items);
        }
    }
}

/// Puts the way from `from` to `wanted` before `path`.
bool find_path(const nlohmann::json& from, const nlohmann::json* wanted, std::string& path) {
    if (&from == wanted) {
        return true;
    }
    std::size_t position = 0;
    for (auto item = from.begin(); from.is_structured() && item != from.end(); ++item, ++position) {
        if (find_path(*item, wanted, path)) {
            path.insert(0, from.is_array() ? fmt::format("[{}]", position) : "." + item.key());
            return true;
        }
    }
    return false;
}

/// The cause alone from one of the library's messages, which go "[ID] parse error at PLACE: CAUSE; last read: TEXT".
std::string_view parse_cause(std::string_view message) {
    for (const std::string_view lead : {"] ", " - "}) {
        const std::size_t at = message.find(lead);
        message.remove_prefix(at == std::string_view::npos ? 0 : at + lead.size());
    }
    constexpr std::size_t longest = 120;
    return message.substr(0, std::min(longest, message.find("; last read")));
}

} // namespace

JsonDocument::JsonDocument(std::string_view text, std::string name) : name_(std::move(name)) {
    const std::string utf8 = valid_utf8(text);
    check_limits(utf8, name_);
    try {
        root_ = std::make_unique<nlohmann::json>(nlohmann::json::parse(utf8, nullptr, true, true));
    } catch (const nlohmann::json::parse_error& error) {
        fail(ErrorKind::bad_input, "{}:{}: not valid JSON: {}", name_, line_at(utf8, error.byte - 1),
             parse_cause(error.what()));
    } catch (const nlohmann::json::exception& error) {
        fail(ErrorKind::bad_input, "{}: not valid JSON: {}", name_, parse_cause(error.what()));
    }
}

JsonDocument::~JsonDocument() = default;

Json JsonDocument::root() const {
    return {*this, root_.get(), root_.get(), nullptr};
}

Json::Json(const JsonDocument& document, const nlohmann::json* value, const nlohmann::json* owner, const char* key)
    : document_(&document), value_(value != nullptr && value->is_null() ? nullptr : value), owner_(owner), key_(key) {}

Json Json::operator[](const char* key) const {
    if (value_ == nullptr) {
        return *this;
    }
    if (!value_->is_object()) {
        fail("is not an object");
    }
    const auto member = value_->find(key);
    return {*document_, member == value_->end() ? nullptr : &*member, value_, key};
}

Json Json::at(std::size_t position) const {
    if (position >= size()) {
        fail(fmt::format("has no item {}", position));
    }
    const nlohmann::json* item = &(*value_)[position];
    return {*document_, item, item, nullptr};
}

std::size_t Json::size() const {
    if (value_ != nullptr && !value_->is_array()) {
        fail("is not an array");
    }
    return value_ == nullptr ? 0 : value_->size();
}

std::vector<Json> Json::items() const {
    std::vector<Json> all;
    all.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) {
        all.push_back(at(i));
    }
    return all;
}

std::vector<std::string> Json::keys() const {
    std::vector<std::string> all;
    if (is_object()) {
        for (auto member = value_->begin(); member != value_->end(); ++member) {
            all.push_back(member.key());
        }
    }
    return all;
}

bool Json::is_object() const {
    return value_ != nullptr && value_->is_object();
}

bool Json::is_array() const {
    return value_ != nullptr && value_->is_array();
}

bool Json::is_text() const {
    return value_ != nullptr && value_->is_string();
}

std::size_t Json::count() const {
    const double number = value_ != nullptr && value_->is_number() ? value_->get<double>() : -1;
    if (!(number >= 0 && number <= 0x1p53 && number == std::floor(number))) {
        fail(value_ == nullptr ? "is missing" : "is not a whole number from 0 up");
    }
    return static_cast<std::size_t>(number);
}

std::int32_t Json::index(const Json& of) const {
    if (count() >= of.size()) {
        fail(fmt::format("is {}, but the file has only {} {}", count(), of.size(),
                         of.key_ != nullptr ? of.key_ : "items"));
    }
    return static_cast<std::int32_t>(count());
}

float Json::number(float fallback) const {
    if (value_ == nullptr) {
        return fallback;
    }
    if (!value_->is_number() || std::abs(value_->get<double>()) > std::numeric_limits<float>::max()) {
        fail("is not a number that fits a float");
    }
    return static_cast<float>(value_->get<double>());
}

bool Json::boolean(bool fallback) const {
    if (value_ != nullptr && !value_->is_boolean()) {
        fail("is not true or false");
    }
    return value_ == nullptr ? fallback : value_->get<bool>();
}

std::string_view Json::text(std::string_view fallback) const {
    if (value_ != nullptr && !value_->is_string()) {
        fail("is not text");
    }
    return value_ == nullptr ? fallback : value_->get_ref<const std::string&>();
}

void Json::numbers(std::span<float> out) const {
    if (value_ != nullptr && size() != out.size()) {
        fail(fmt::format("has {} numbers, not {}", size(), out.size()));
    }
    for (std::size_t i = 0; i < size(); ++i) {
        out[i] = at(i).number(out[i]);
    }
}

std::string Json::place() const {
    std::string path = value_ == nullptr && key_ != nullptr ? std::string(".") + key_ : "";
    find_path(*document_->root_, value_ != nullptr ? value_ : owner_, path);
    return path.empty() ? document_->name_ : document_->name_ + ": " + path.substr(path.starts_with('.') ? 1 : 0);
}

void Json::fail(std::string_view cause, ErrorKind kind) const {
    sinew::fail(kind, "{}: {}", place(), cause);
}

std::unique_ptr<JsonDocument> open_stored(const std::filesystem::path& path, const StoredFormat& format) {
    const std::string name = to_utf8(path);
    if (InputFile(path).size() > limits::stored_file_bytes) {
        fail(ErrorKind::limit, "{}: is larger than the limit of {} MB for a {}", name, limits::stored_file_bytes >> 20U,
             format.noun);
    }
    auto document = std::make_unique<JsonDocument>(decode_text(read_file(path)), name);
    const Json root = document->root();
    if (!root.is_object() || !root["format"].is_text() || root["format"].text() != format.tag) {
        fail(ErrorKind::bad_input, R"({}: not a {}: it lacks "format": "{}")", name, format.noun, format.tag);
    }
    if (const std::size_t version = root["version"].count(); version == 0) {
        root["version"].fail("must be 1 or more");
    } else if (version > format.version) {
        fail(ErrorKind::unsupported, "{}: the {} has version {}, and this release reads up to {}; update Sinew", name,
             format.noun, version, format.version);
    }
    return document;
}

std::string stored_text(const StoredFormat& format, std::string_view key, std::span<const std::string> entries) {
    std::string text =
        fmt::format("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"{}\": [", format.tag, format.version, key);
    for (const std::string& entry : entries) {
        text += (&entry == entries.data() ? "\n    " : ",\n    ") + entry;
    }
    return text + "\n  ]\n}\n";
}

std::string json_string(std::string_view text) {
    return nlohmann::json(valid_utf8(text)).dump();
}

} // namespace sinew
