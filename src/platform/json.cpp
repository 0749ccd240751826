#include <sinew/json.h>

#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/limits.h"
#include "platform/unicode.h"

#include <sinew/files.h>

#include <nlohmann/json.hpp>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace sinew {
namespace {

std::size_t line_at(std::string_view text, std::size_t offset) {
    return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

/// One quick pass, before the slower parser takes memory for the values.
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

using JsonElement = simdjson::dom::element;
using JsonHandle = std::array<std::uintptr_t, 2>;

JsonElement element_of(const JsonHandle& handle) {
    return std::bit_cast<JsonElement>(handle);
}

/// Word by word: to load both at once, just after they were stored apart, stalls the processor.
JsonHandle handle_of(const JsonElement& element) {
    const auto word = [&element](std::size_t number) {
        std::uintptr_t bits = 0;
        std::memcpy(&bits, reinterpret_cast<const char*>(&element) + number * sizeof bits, sizeof bits);
        return bits;
    };
    return {word(0), word(1)};
}

/// Both are for a value that is known to be of that kind.
simdjson::dom::array array_of(const JsonHandle& handle) {
    return element_of(handle).get_array().value_unsafe();
}

simdjson::dom::object object_of(const JsonHandle& handle) {
    return element_of(handle).get_object().value_unsafe();
}

/// Keys are short, and a call to `memcmp` for each would cost more than parsing it.
bool same_key(std::string_view a, std::string_view b) {
    const auto same = [&]<typename Word>(std::size_t at, Word first) {
        Word second = 0;
        std::memcpy(&first, a.data() + at, sizeof first);
        std::memcpy(&second, b.data() + at, sizeof second);
        return first == second;
    };
    const std::size_t size = a.size();
    if (size != b.size()) {
        return false;
    }
    if (size < 4) {
        return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
    }
    if (size <= 8) {
        return same(0, std::uint32_t{}) && same(size - 4, std::uint32_t{});
    }
    for (std::size_t at = 0; at + 8 < size; at += 8) {
        if (!same(at, std::uint64_t{})) {
            return false;
        }
    }
    return same(size - 8, std::uint64_t{});
}

/// Puts the way from `from` to `wanted` before `path`.
bool find_path(const JsonHandle& from, const JsonHandle& wanted, std::string& path) {
    if (from == wanted) {
        return true;
    }
    if (element_of(from).is_array()) {
        std::size_t position = 0;
        for (const JsonElement item : array_of(from)) {
            if (find_path(handle_of(item), wanted, path)) {
                path.insert(0, fmt::format("[{}]", position));
                return true;
            }
            ++position;
        }
    } else if (element_of(from).is_object()) {
        for (const auto member : object_of(from)) {
            if (find_path(handle_of(member.value), wanted, path)) {
                path.insert(0, fmt::format(".{}", member.key));
                return true;
            }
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

/// simdjson takes strict JSON only, and does not say where a fault lies. What it refuses comes here, to be rid of
/// comments, Latin-1 and integers past 64 bits, or to have its fault placed.
std::string strict_json(std::string_view text, const std::string& name) {
    const std::string utf8 = valid_utf8(text);
    check_limits(utf8, name);
    try {
        return nlohmann::json::parse(utf8, nullptr, true, true).dump();
    } catch (const nlohmann::json::parse_error& error) {
        fail(ErrorKind::bad_input, "{}:{}: not valid JSON: {}", name, line_at(utf8, error.byte - 1),
             parse_cause(error.what()));
    } catch (const nlohmann::json::exception& error) {
        fail(ErrorKind::bad_input, "{}: not valid JSON: {}", name, parse_cause(error.what()));
    }
}

simdjson::error_code parse_strictly(simdjson::dom::document& document, std::string_view text, std::size_t spare) {
    simdjson::dom::parser parser;
    simdjson::error_code error = parser.allocate(text.size(), limits::nesting + 1);
    if (error == simdjson::SUCCESS) {
        error =
            parser.parse_into_document(document, text.data(), text.size(), spare < simdjson::SIMDJSON_PADDING).error();
    }
    if (error == simdjson::MEMALLOC) {
        throw std::bad_alloc();
    }
    return error;
}

} // namespace

struct JsonDocument::Parsed {
    simdjson::dom::document document;
};

JsonDocument::JsonDocument(std::string_view text, std::string name, std::size_t spare)
    : name_(std::move(name)), parsed_(std::make_unique<Parsed>()) {
    if (text.empty() || parse_strictly(parsed_->document, text, spare) != simdjson::SUCCESS) {
        if (const auto error = parse_strictly(parsed_->document, strict_json(text, name_), 0)) {
            fail(ErrorKind::bad_input, "{}: not valid JSON: {}", name_, simdjson::error_message(error));
        }
    }
}

JsonDocument::~JsonDocument() = default;

Json JsonDocument::root() const {
    const JsonHandle root = handle_of(parsed_->document.root());
    return {this, root, root, nullptr};
}

[[gnu::flatten]] JsonList::JsonList(const Json& array) : array_(array) {
    items_.reserve(array.size());
    if (array) {
        for (const JsonElement item : array_of(array.value_)) {
            items_.push_back(handle_of(item));
        }
    }
}

[[gnu::flatten]] Json JsonList::operator[](std::size_t position) const {
    return {array_.document_, items_[position], items_[position], nullptr};
}

Json::Json(const JsonDocument* document, Handle value, Handle owner, const char* key)
    : document_(document), value_(value), owner_(owner), key_(key) {
    if (element_of(value).is_null()) [[unlikely]] {
        value_ = {};
    }
}

[[gnu::flatten]] void Json::find(std::span<const std::string_view> keys, std::span<Json> found) const {
    if (!*this) {
        return;
    }
    if (!is_object()) {
        fail("is not an object");
    }
    const simdjson::dom::object object = object_of(value_);
    for (auto member = object.begin(), end = object.end(); member != end; ++member) {
        const std::string_view key = member.key();
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (same_key(keys[i], key)) {
                const JsonElement value = member.value();
                found[i].value_ = handle_of(value);
                if (value.is_null()) [[unlikely]] {
                    found[i].value_ = {};
                }
                break;
            }
        }
    }
}

Json Json::operator[](const char* key) const {
    return pick(key)[0];
}

Json Json::at(std::size_t position) const {
    if (position >= size()) {
        fail(fmt::format("has no item {}", position));
    }
    const Handle item = handle_of(array_of(value_).at(position).value_unsafe());
    return {document_, item, item, nullptr};
}

[[gnu::flatten]] std::size_t Json::size() const {
    if (*this && !is_array()) {
        fail("is not an array");
    }
    const std::size_t count = *this ? array_of(value_).size() : 0;
    if (count > limits::json_items) {
        fail(fmt::format("has more items than the limit of {}", limits::json_items), ErrorKind::limit);
    }
    return count;
}

std::vector<Json> Json::items() const {
    const JsonList list(*this);
    std::vector<Json> all(list.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = list[i];
    }
    return all;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
    std::vector<std::pair<std::string_view, Json>> all;
    if (!is_object()) {
        return all;
    }
    if (object_of(value_).size() > limits::json_items) {
        fail(fmt::format("has more items than the limit of {}", limits::json_items), ErrorKind::limit);
    }
    for (const auto member : object_of(value_)) {
        all.emplace_back(member.key, Json(document_, handle_of(member.value), value_, member.key.data()));
    }
    return all;
}

std::vector<std::string> Json::keys() const {
    std::vector<std::string> all;
    for (const auto& [key, value] : members()) {
        all.emplace_back(key);
    }
    return all;
}

[[gnu::flatten]] bool Json::is_object() const {
    return *this && element_of(value_).is_object();
}

[[gnu::flatten]] bool Json::is_array() const {
    return *this && element_of(value_).is_array();
}

bool Json::is_text() const {
    return *this && element_of(value_).is_string();
}

bool Json::is_number() const {
    return *this && element_of(value_).is_number();
}

std::string Json::raw() const {
    return *this ? simdjson::minify(element_of(value_)) : "null";
}

[[gnu::flatten]] std::size_t Json::count() const {
    constexpr auto largest = static_cast<std::int64_t>(std::min<std::uint64_t>(std::uint64_t{1} << 53U, SIZE_MAX));
    if (std::int64_t whole = 0;
        *this && element_of(value_).get(whole) == simdjson::SUCCESS && whole >= 0 && whole <= largest) {
        return static_cast<std::size_t>(whole);
    }
    const double number = is_number() ? element_of(value_).get_double().value_unsafe() : -1;
    if (!(number >= 0 && number <= largest && number == std::floor(number))) {
        fail(*this ? "is not a whole number from 0 up" : "is missing");
    }
    return static_cast<std::size_t>(number);
}

[[gnu::flatten]] std::int32_t Json::index(const Json& of) const {
    const std::size_t position = count();
    if (position >= of.size()) {
        fail(fmt::format("is {}, but the file has only {} {}", position, of.size(),
                         of.key_ != nullptr ? of.key_ : "items"));
    }
    return static_cast<std::int32_t>(position);
}

float Json::number(float fallback) const {
    double number = fallback;
    if (*this &&
        (element_of(value_).get(number) != simdjson::SUCCESS || std::abs(number) > std::numeric_limits<float>::max())) {
        fail("is not a number that fits a float");
    }
    return static_cast<float>(number);
}

[[gnu::flatten]] bool Json::boolean(bool fallback) const {
    if (*this && element_of(value_).get(fallback) != simdjson::SUCCESS) {
        fail("is not true or false");
    }
    return fallback;
}

[[gnu::flatten]] std::string_view Json::text(std::string_view fallback) const {
    if (*this && element_of(value_).get(fallback) != simdjson::SUCCESS) {
        fail("is not text");
    }
    return fallback;
}

[[gnu::flatten]] void Json::numbers(std::span<float> out) const {
    if (!*this) {
        return;
    }
    if (size() != out.size()) {
        fail(fmt::format("has {} numbers, not {}", size(), out.size()));
    }
    auto next = out.begin();
    for (const JsonElement element : array_of(value_)) {
        const Json item(document_, handle_of(element), handle_of(element), nullptr);
        if (!item) {
            item.fail("is null, not a number; exporters write that for NaN and infinity");
        }
        *next++ = item.number(0);
    }
}

std::string Json::place() const {
    std::string path = !*this && key_ != nullptr ? std::string(".") + key_ : "";
    find_path(handle_of(document_->parsed_->document.root()), *this ? value_ : owner_, path);
    return path.empty() ? document_->name_ : document_->name_ + ": " + path.substr(path.starts_with('.') ? 1 : 0);
}

[[gnu::cold, gnu::noinline]] void Json::fail(std::string_view cause, ErrorKind kind) const {
    sinew::fail(kind, "{}: {}", place(), cause);
}

namespace {

void limit_stored(std::uint64_t size, const std::filesystem::path& name, const StoredFormat& format) {
    if (size > limits::stored_file_bytes) {
        fail(ErrorKind::limit, "{}: is larger than the limit of {} MB for a {}", to_utf8(name),
             limits::stored_file_bytes >> 20U, format.noun);
    }
}

} // namespace

std::unique_ptr<JsonDocument> parse_stored(std::span<const std::uint8_t> bytes, const std::filesystem::path& name,
                                           const StoredFormat& format) {
    limit_stored(bytes.size(), name, format);
    return std::make_unique<JsonDocument>(decode_text(bytes), to_utf8(name));
}

std::unique_ptr<JsonDocument> open_stored(const std::filesystem::path& path, const StoredFormat& format) {
    limit_stored(InputFile(path).size(), path, format);
    auto document = parse_stored(read_file(path), path, format);
    check_stored(document->root(), format);
    return document;
}

void check_stored(const Json& root, const StoredFormat& format) {
    if (!root.is_object() || !root["format"].is_text() || root["format"].text() != format.tag) {
        root.fail(fmt::format(R"(not a {}: it lacks "format": "{}")", format.noun, format.tag));
    }
    if (const std::size_t version = root["version"].count(); version == 0) {
        root["version"].fail("must be 1 or more");
    } else if (version > format.version) {
        root.fail(fmt::format("the {} has version {}, and this release reads up to {}; update Sinew", format.noun,
                              version, format.version),
                  ErrorKind::unsupported);
    }
}

std::string stored_text(const StoredFormat& format, std::string_view key, std::span<const std::string> entries,
                        std::string_view more) {
    std::string text =
        fmt::format("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"{}\": [", format.tag, format.version, key);
    for (const std::string& entry : entries) {
        text += (&entry == entries.data() ? "\n    " : ",\n    ") + entry;
    }
    return fmt::format("{}\n  ]{}\n}}\n", text, more);
}

std::string json_string(std::string_view text) {
    return nlohmann::json(valid_utf8(text)).dump();
}

} // namespace sinew
