// Indexes the records of a binary file, and checks every length in it against the bytes that are there.
#include "formats/fbx/document.h"
#include "platform/limits.h"

#include <fmt/format.h>

#include <algorithm>

namespace sinew::fbx {
namespace {

constexpr std::int64_t first_wide_version = 7500; ///< Record headers have 64 bits from here on.
constexpr std::uint64_t best_deflate_ratio = 1032;
constexpr std::uint64_t most_inflated_bytes = (4ULL << 30U) - 1; ///< Of all of a file's arrays together.

class BinaryParser {
public:
    explicit BinaryParser(std::span<char> file) : file_(file) {}

    Document parse() {
        at_ = binary_magic.size();
        is_big_endian_ = take<std::uint8_t>(file_.size()) != 0;
        document_.is_binary = true;
        document_.version = take<std::uint32_t>(file_.size());
        constexpr std::size_t usual_record_bytes = 40;
        document_.records.reserve(std::min<std::size_t>(file_.size() / usual_record_bytes, 1U << 20U));
        document_.records.emplace_back();
        // Only the closing record proves that the top level is whole.
        while (read_record(file_.size(), 0)) {
        }
        document_.records[0].descendants = static_cast<std::uint32_t>(document_.records.size() - 1);
        return std::move(document_);
    }

private:
    [[noreturn]] void refuse(const std::string& cause, ErrorKind kind = ErrorKind::bad_input) const {
        throw Fault(static_cast<std::uint32_t>(at_), cause, kind);
    }

    [[noreturn]] void refuse_overrun(std::size_t end) const {
        refuse(end == file_.size() ? "the file is cut short" : "a length reaches past the end of its record");
    }

    char* skip(std::uint64_t count, std::size_t end) {
        if (count > end - at_) {
            refuse_overrun(end);
        }
        at_ += count;
        return file_.data() + at_ - count;
    }

    char* take_number(std::size_t size, std::size_t end) {
        char* bytes = skip(size, end);
        if (is_big_endian_) {
            std::reverse(bytes, bytes + size);
        }
        return bytes;
    }

    template <typename Number>
    Number take(std::size_t end) {
        return peek<Number>(take_number(sizeof(Number), end));
    }

    std::uint64_t take_length(std::size_t end) {
        return document_.version >= first_wide_version ? take<std::uint64_t>(end) : take<std::uint32_t>(end);
    }

    void check_array(std::size_t width, std::size_t end) {
        char* start = file_.data() + at_;
        ArrayHeader header{take<std::uint32_t>(end), take<std::uint32_t>(end), take<std::uint32_t>(end)};
        char* elements = skip(header.stored_bytes, end);
        const std::uint64_t size = std::uint64_t{header.count} * width;
        const bool is_plain = header.encoding == ArrayHeader::plain;
        if (header.encoding > ArrayHeader::deflated) {
            refuse(fmt::format("an array has the unknown encoding {}", header.encoding));
        }
        if (size > header.stored_bytes * (is_plain ? 1 : best_deflate_ratio)) {
            refuse(
                fmt::format("an array claims {} elements, but has only {} bytes", header.count, header.stored_bytes));
        }
        if ((inflated_bytes_ += size) > most_inflated_bytes) {
            refuse("the arrays inflate to more than the limit of 4 GiB", ErrorKind::limit);
        }
        if (is_big_endian_ && is_plain) {
            for (std::size_t at = 0; at < size; at += width) {
                std::reverse(elements + at, elements + at + width);
            }
        } else if (is_big_endian_) {
            header.encoding = ArrayHeader::deflated_big_endian;
            std::memcpy(start, &header, sizeof header);
        }
    }

    void check_value(std::size_t end) {
        const Value value{*skip(1, end)};
        const std::size_t size = number_size(value.type);
        if (value.is_text()) {
            skip(take<std::uint32_t>(end), end);
        } else if (size == 0) {
            refuse(fmt::format("a value has the unknown type {}", static_cast<std::uint8_t>(value.type) + 0));
        } else if (value.is_array()) {
            check_array(size, end);
        } else {
            take_number(size, end);
        }
    }

    /// False at the record of zeros that closes a list.
    bool read_record(std::size_t parent_end, std::size_t depth) {
        const auto place = static_cast<std::uint32_t>(at_);
        const std::uint64_t end = take_length(parent_end);
        const std::uint64_t value_count = take_length(parent_end);
        const std::uint64_t value_bytes = take_length(parent_end);
        const auto name_size = take<std::uint8_t>(parent_end);
        if (end == 0) {
            return false;
        }
        if (end > parent_end || end < at_) {
            refuse_overrun(end < at_ ? 0 : parent_end);
        }
        if (depth >= limits::nesting) {
            refuse(fmt::format("records nest deeper than the limit of {}", limits::nesting), ErrorKind::limit);
        }
        const std::size_t start = at_;
        skip(name_size, end);
        if (value_bytes > end - at_) {
            refuse_overrun(0);
        }
        const std::size_t values_end = at_ + value_bytes;
        for (std::uint64_t i = 0; i < value_count; ++i) {
            check_value(values_end);
        }
        const std::size_t index = document_.records.size();
        Record& record = document_.records.emplace_back();
        record.bytes = file_.data() + start;
        record.size = static_cast<std::uint32_t>(at_ - start);
        record.place = place;
        record.name_size = name_size;
        at_ = values_end;
        while (at_ < end && read_record(end, depth + 1)) {
        }
        at_ = end;
        document_.records[index].descendants = static_cast<std::uint32_t>(document_.records.size() - index - 1);
        return true;
    }

    std::span<char> file_;
    std::size_t at_ = 0;
    bool is_big_endian_ = false;
    std::uint64_t inflated_bytes_ = 0;
    Document document_;
};

} // namespace

Document parse_binary(std::span<char> file) {
    return BinaryParser(file).parse();
}

} // namespace sinew::fbx
