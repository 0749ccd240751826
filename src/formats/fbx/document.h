// The syntax of an FBX file: a tree of named records that hold values. Values stay encoded until they are asked for.
#pragma once

#include <sinew/error.h>

#include <atomic>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace sinew::fbx {

inline constexpr std::string_view binary_magic{"Kaydara FBX Binary  \0\x1A", 22};

/// What an array starts with, after its type.
struct ArrayHeader {
    enum Encoding : std::uint32_t { plain, deflated, deflated_big_endian };

    std::uint32_t count = 0;
    std::uint32_t encoding = plain;
    std::uint32_t stored_bytes = 0;
};

template <typename Plain>
[[nodiscard]] Plain peek(const char* bytes) {
    Plain value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// The bytes in a number of this type, or in one element of an array of it. 0 for any other type.
[[nodiscard]] constexpr std::size_t number_size(char type) {
    switch (type) {
    case 'B':
    case 'C':
    case 'Z':
    case 'b':
    case 'c': return 1;
    case 'Y': return 2;
    case 'F':
    case 'I':
    case 'f':
    case 'i': return 4;
    case 'D':
    case 'L':
    case 'd':
    case 'l': return 8;
    default: return 0;
    }
}

/// One value in the binary format's little-endian encoding, whose bounds the parser has checked.
struct Value {
    char type = 0; ///< 0 where the value is missing.
    const char* bytes = nullptr;

    [[nodiscard]] bool is_text() const { return type == 'S' || type == 'R'; }
    [[nodiscard]] bool is_array() const { return type >= 'a'; }
    [[nodiscard]] bool is_number() const { return !is_array() && number_size(type) > 0; }

    [[nodiscard]] std::string_view text() const {
        return is_text() ? std::string_view(bytes + 4, peek<std::uint32_t>(bytes)) : std::string_view();
    }
    /// `fallback` unless the value is a finite number.
    [[nodiscard]] double number(double fallback = 0) const;
    [[nodiscard]] std::int64_t integer(std::int64_t fallback = 0) const;
    /// A mode that is spelled as one letter, or 0.
    [[nodiscard]] char letter() const;
};

/// A cursor over a record's values.
struct Values {
    const char* at = nullptr;
    const char* end = nullptr;

    [[nodiscard]] bool empty() const { return at == end; }

    Value next() {
        if (empty()) {
            return {};
        }
        const Value value{*at, at + 1};
        if (value.is_text()) {
            at = value.bytes + 4 + peek<std::uint32_t>(value.bytes);
        } else if (value.is_array()) {
            at = value.bytes + sizeof(ArrayHeader) + peek<ArrayHeader>(value.bytes).stored_bytes;
        } else {
            at = value.bytes + number_size(value.type);
        }
        return value;
    }
};

/// Lies in an array, just before its descendants. Iterating over a record gives its children.
struct Record {
    const char* bytes = nullptr; ///< The name, then the values.
    std::uint32_t size = 0;
    std::uint32_t descendants = 0;
    std::uint32_t place = 0; ///< A line of a text file, or an offset in a binary one.
    std::uint8_t name_size = 0;

    struct Iterator {
        const Record* at;

        const Record& operator*() const { return *at; }
        void operator++() { at += 1 + at->descendants; }
        bool operator==(const Iterator&) const = default;
    };
    [[nodiscard]] Iterator begin() const { return {this + 1}; }
    [[nodiscard]] Iterator end() const { return {this + 1 + descendants}; }

    [[nodiscard]] bool exists() const { return bytes != nullptr; }
    [[nodiscard]] std::string_view name() const { return {bytes, name_size}; }
    [[nodiscard]] Values values() const { return {bytes + name_size, bytes + size}; }
    [[nodiscard]] Value value() const { return values().next(); }

    /// The first child of that name, or `no_record`.
    [[nodiscard]] const Record& operator[](std::string_view child) const;
};

inline constexpr Record no_record{};

/// Replaces `numbers` with a record's array, or with its list of single values as version 6100 has them.
/// `Number` is float, double, std::int32_t or std::int64_t.
template <typename Number>
void read_numbers(const Record& record, std::vector<Number>& numbers);

template <typename Number>
[[nodiscard]] std::vector<Number> numbers_of(const Record& record) {
    std::vector<Number> numbers;
    read_numbers(record, numbers);
    return numbers;
}

struct Document {
    std::vector<Record> records;  ///< The first is the parent of the file's top level.
    std::vector<char> transcoded; ///< The names and values of a text file. A binary file's stay in its own bytes.
    bool is_binary = false;
    std::int64_t version = 0;

    [[nodiscard]] const Record& root() const { return records.front(); }
};

/// `file` must outlive the document. A big-endian file is changed in place.
[[nodiscard]] Document parse_binary(std::span<char> file);
[[nodiscard]] Document parse_ascii(std::string_view text);

/// An error that does not name its file yet.
struct Fault : Error {
    Fault(std::uint32_t at, const std::string& cause, ErrorKind kind = ErrorKind::bad_input)
        : Error(kind, cause), place(at) {}

    std::uint32_t place; ///< As `Record::place`, or 0.
};

/// Caps how far a small file can expand, by instancing, sparse shapes or repeating curves. Threads may share it.
class Budget {
public:
    explicit Budget(std::uint64_t file_bytes);

    /// Throws `limit` once too many numbers have been made.
    void spend(double numbers);

private:
    std::int64_t limit_;
    std::atomic<std::int64_t> spent_ = 0;
};

} // namespace sinew::fbx
