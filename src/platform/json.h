// Reading JSON whose shape is not trusted. A value of the wrong kind throws an error that names the file and the
// value's place, such as "hero.gltf: nodes[3].mesh: ...".
#pragma once

#include <sinew/error.h>

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace sinew {

class JsonDocument;

/// A value in a `JsonDocument`, which must outlive it, or an absent one. Each getter gives its fallback where the
/// value is absent or null; one without a fallback throws.
class Json {
public:
    explicit operator bool() const { return value_ != nullptr; }

    [[nodiscard]] Json operator[](const char* key) const;
    [[nodiscard]] Json at(std::size_t position) const;

    /// An array's length; 0 where it is absent.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::vector<Json> items() const;
    [[nodiscard]] std::vector<std::string> keys() const;
    [[nodiscard]] bool is_object() const;
    [[nodiscard]] bool is_array() const;
    [[nodiscard]] bool is_text() const;

    /// A whole number from 0 to 2^53.
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t count(std::size_t fallback) const { return *this ? count() : fallback; }

    /// A position in the array `of`. An optional one that is absent is -1.
    [[nodiscard]] std::int32_t index(const Json& of) const;
    [[nodiscard]] std::int32_t optional_index(const Json& of) const { return *this ? index(of) : -1; }

    [[nodiscard]] float number(float fallback) const;
    [[nodiscard]] bool boolean(bool fallback) const;
    [[nodiscard]] std::string_view text(std::string_view fallback = "") const;

    /// Fills `out` from an array of exactly as many numbers, and leaves it alone where that is absent.
    void numbers(std::span<float> out) const;

    /// "FILE: PLACE", to lead a warning. It searches the document, so it is for what is rare.
    [[nodiscard]] std::string place() const;
    [[noreturn]] void fail(std::string_view cause, ErrorKind kind = ErrorKind::bad_input) const;

private:
    friend JsonDocument;
    Json(const JsonDocument& document, const nlohmann::json* value, const nlohmann::json* owner, const char* key);

    const JsonDocument* document_;
    const nlohmann::json* value_;
    const nlohmann::json* owner_; ///< With `key_`, the place of an absent value.
    const char* key_;
};

class JsonDocument {
public:
    /// Throws `bad_input` with "NAME:LINE" where `text` is no JSON, and `limit` where it nests too deeply.
    JsonDocument(std::string_view text, std::string name);
    ~JsonDocument();
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;

    [[nodiscard]] Json root() const;

private:
    friend Json;

    std::string name_;
    std::unique_ptr<nlohmann::json> root_;
};

/// One of the kinds of file that users store with Sinew. Each is an object with a "format" and a "version".
struct StoredFormat {
    std::string_view noun; ///< For messages, such as "marker file".
    std::string_view tag;  ///< The value of "format".
    std::size_t version;   ///< The latest.
};

/// Opens a file of that format, in any version up to the latest.
[[nodiscard]] std::unique_ptr<JsonDocument> open_stored(const std::filesystem::path& path, const StoredFormat& format);

/// The text of a file of that format, whose one other member is the list `key`. Each of `entries` is JSON.
[[nodiscard]] std::string stored_text(const StoredFormat& format, std::string_view key,
                                      std::span<const std::string> entries);

/// `text` as a JSON string, with its quotes.
[[nodiscard]] std::string json_string(std::string_view text);

} // namespace sinew
