// Reading JSON whose shape is not trusted. A value of the wrong kind throws an error that names the file and the
// value's place, such as "hero.gltf: nodes[3].mesh: ...".
#pragma once

#include <sinew/error.h>

#include <array>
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
    Json() = default;

    explicit operator bool() const { return (value_[0] | value_[1]) != 0; }

    /// Of two members with one key the later counts, as in JavaScript.
    [[nodiscard]] Json operator[](const char* key) const;

    /// Several members in one pass: `const auto [mesh, skin] = node.pick("mesh", "skin");`
    template <typename... Keys>
    [[nodiscard]] std::array<Json, sizeof...(Keys)> pick(const Keys&... keys) const {
        std::array<Json, sizeof...(Keys)> found{Json(*this, std::string_view(keys).data())...};
        find(std::array<std::string_view, sizeof...(Keys)>{keys...}, found);
        return found;
    }

    /// It walks the array; a `JsonList` does not.
    [[nodiscard]] Json at(std::size_t position) const;

    /// An array's length; 0 where it is absent.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::vector<Json> items() const;
    [[nodiscard]] std::vector<std::string> keys() const;
    /// None unless it is an object.
    [[nodiscard]] std::vector<std::pair<std::string_view, Json>> members() const;
    [[nodiscard]] bool is_object() const;
    [[nodiscard]] bool is_array() const;
    [[nodiscard]] bool is_text() const;
    [[nodiscard]] bool is_number() const;

    /// As JSON again, without blanks.
    [[nodiscard]] std::string raw() const;

    /// A whole number from 0 to 2^53.
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t count(std::size_t fallback) const { return *this ? count() : fallback; }

    /// A position in the array `of`. An optional one that is absent is -1.
    [[nodiscard]] std::int32_t index(const Json& of) const;
    [[nodiscard]] std::int32_t optional_index(const Json& of) const { return *this ? index(of) : -1; }

    [[nodiscard]] float number(float fallback) const;
    [[nodiscard]] bool boolean(bool fallback) const;
    [[nodiscard]] std::string_view text(std::string_view fallback = "") const;

    /// Fills `out` from an array of exactly as many numbers, and leaves it alone where that is absent. A null among
    /// them is an error.
    void numbers(std::span<float> out) const;

    /// "FILE: PLACE", to lead a warning. It searches the document, so it is for what is rare.
    [[nodiscard]] std::string place() const;
    [[noreturn]] void fail(std::string_view cause, ErrorKind kind = ErrorKind::bad_input) const;

private:
    friend JsonDocument;
    friend class JsonList;
    using Handle = std::array<std::uintptr_t, 2>; ///< The parser's, whose header is slow to compile.

    Json(const JsonDocument* document, Handle value, Handle owner, const char* key);
    /// The member `key` of `owner`, as if it were absent.
    Json(const Json& owner, const char* key)
        : document_(owner.document_), owner_(owner ? owner.value_ : owner.owner_), key_(owner ? key : owner.key_) {}
    void find(std::span<const std::string_view> keys, std::span<Json> found) const;

    const JsonDocument* document_ = nullptr;
    Handle value_{};
    Handle owner_{}; ///< With `key_`, the place of an absent value.
    const char* key_ = nullptr;
};

/// An array whose items are looked up by number.
class JsonList {
public:
    explicit JsonList(const Json& array);

    [[nodiscard]] const Json& json() const { return array_; }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] Json operator[](std::size_t position) const;

    /// The item that `reference` numbers.
    [[nodiscard]] Json operator[](const Json& reference) const { return (*this)[reference.index(array_)]; }

private:
    Json array_;
    std::vector<Json::Handle> items_;
};

class JsonDocument {
public:
    /// Throws `bad_input` with "NAME:LINE" where `text` is no JSON, and `limit` where it nests too deeply. It may hold
    /// comments and Latin-1. `spare` bytes after it can be read, which saves a copy.
    JsonDocument(std::string_view text, std::string name, std::size_t spare = 0);
    ~JsonDocument();
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;

    [[nodiscard]] Json root() const;

private:
    friend Json;
    struct Parsed;

    std::string name_;
    std::unique_ptr<Parsed> parsed_;
};

/// One of the kinds of file that users store with Sinew. Each is an object with a "format" and a "version".
struct StoredFormat {
    std::string_view noun; ///< For messages, such as "marker file".
    std::string_view tag;  ///< The value of "format".
    std::size_t version;   ///< The latest.
};

/// Parses a stored file's bytes, in any encoding that editors save. Throws `limit` where there are too many.
[[nodiscard]] std::unique_ptr<JsonDocument> parse_stored(std::span<const std::uint8_t> bytes,
                                                         const std::filesystem::path& name, const StoredFormat& format);

/// The same from disk, with `check_stored`.
[[nodiscard]] std::unique_ptr<JsonDocument> open_stored(const std::filesystem::path& path, const StoredFormat& format);

/// Throws unless `root` is of that format, in any version up to the latest.
void check_stored(const Json& root, const StoredFormat& format);

/// The text of a file of that format, with the list `key`. Each of `entries` is JSON, and so are `more` members, each
/// after a comma.
[[nodiscard]] std::string stored_text(const StoredFormat& format, std::string_view key,
                                      std::span<const std::string> entries, std::string_view more = "");

/// `text` as a JSON string, with its quotes.
[[nodiscard]] std::string json_string(std::string_view text);

} // namespace sinew
