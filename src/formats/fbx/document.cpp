#include "formats/fbx/document.h"

#include "platform/deflate.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace sinew::fbx {
namespace {

static_assert(std::endian::native == std::endian::little, "values are kept little-endian and read in place");

template <typename To, typename From>
To converted(From number) {
    if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
        constexpr auto least = static_cast<From>(std::numeric_limits<To>::min());
        return number > least && number < -least ? static_cast<To>(number) : 0;
    } else {
        return static_cast<To>(number);
    }
}

/// Calls `visit` with a zero of the C++ type that a number's or an array's type stands for.
template <typename Visitor>
auto with_type(char type, Visitor visit) {
    const char lower = static_cast<char>(type | 0x20);
    switch (number_size(type)) {
    case 8: return lower == 'd' ? visit(double{}) : visit(std::int64_t{});
    case 4: return lower == 'f' ? visit(float{}) : visit(std::int32_t{});
    case 2: return visit(std::int16_t{});
    default: return visit(std::uint8_t{});
    }
}

template <typename Number>
Number scalar_of(const Value& value) {
    return with_type(value.type, [&](auto zero) { return converted<Number>(peek<decltype(zero)>(value.bytes)); });
}

void inflate_array(const Record& record, const Value& array, std::span<char> out) {
    const auto header = peek<ArrayHeader>(array.bytes);
    if (!inflate_exactly({array.bytes + sizeof header, header.stored_bytes}, out)) {
        throw Fault(record.place, fmt::format("the compressed array \"{}\" is damaged", record.name()));
    }
    const std::size_t width = number_size(array.type);
    for (std::size_t at = 0; header.encoding == ArrayHeader::deflated_big_endian && at < out.size(); at += width) {
        std::ranges::reverse(out.subspan(at, width));
    }
}

template <typename Number, typename Stored>
void read_array(const Record& record, const Value& array, std::vector<Number>& numbers) {
    const auto header = peek<ArrayHeader>(array.bytes);
    const std::size_t size = header.count * sizeof(Stored);
    const char* elements = array.bytes + sizeof header;
    constexpr std::size_t spare = 4; // Lets an attribute add its item of zeros in place.
    const bool is_deflated = header.encoding != ArrayHeader::plain && size > 0;
    // It is inflated in place and converted there, since fresh memory takes about as long as inflating.
    const std::size_t room = std::max<std::size_t>(header.count, is_deflated ? size / sizeof(Number) + 1 : 0);
    numbers.reserve(room + spare);
    numbers.resize(room);
    if (is_deflated) {
        // Narrower elements lie at the end, so that each is read before it is overwritten.
        char* start = reinterpret_cast<char*>(numbers.data()) + (std::max(header.count * sizeof(Number), size) - size);
        inflate_array(record, array, {start, size});
        elements = start;
    }
    if (!is_deflated || !std::is_same_v<Number, Stored>) {
        for (std::size_t i = 0; i < header.count; ++i) {
            numbers[i] = converted<Number>(peek<Stored>(elements + i * sizeof(Stored)));
        }
    }
    numbers.resize(header.count);
}

} // namespace

double Value::number(double fallback) const {
    const double found = is_number() ? scalar_of<double>(*this) : fallback;
    return std::isfinite(found) ? found : fallback;
}

std::int64_t Value::integer(std::int64_t fallback) const {
    return is_number() ? scalar_of<std::int64_t>(*this) : fallback;
}

char Value::letter() const {
    if (type == 'C') {
        return *bytes;
    }
    return text().size() == 1 ? text().front() : '\0';
}

const Record& Record::operator[](std::string_view child) const {
    for (const Record& record : *this) {
        // Siblings' names mostly start alike, so the last letter is tried before the call that compares them all.
        if (const std::string_view name = record.name();
            name.size() == child.size() && (name.empty() || name.back() == child.back()) && name == child) {
            return record;
        }
    }
    return no_record;
}

template <typename Number>
void read_numbers(const Record& record, std::vector<Number>& numbers) {
    if (const Value array = record.value(); array.is_array()) {
        with_type(array.type, [&](auto zero) { read_array<Number, decltype(zero)>(record, array, numbers); });
        return;
    }
    numbers.clear();
    for (Values values = record.values(); !values.empty();) {
        const Value value = values.next();
        if (!value.is_number()) {
            throw Fault(record.place, fmt::format("\"{}\" holds something that is no number", record.name()));
        }
        numbers.push_back(scalar_of<Number>(value));
    }
}

template void read_numbers(const Record&, std::vector<float>&);
template void read_numbers(const Record&, std::vector<double>&);
template void read_numbers(const Record&, std::vector<std::int32_t>&);
template void read_numbers(const Record&, std::vector<std::int64_t>&);

Budget::Budget(std::uint64_t file_bytes) {
    // A face with hundreds of sparse shapes, the most that real files expand, makes about ten numbers of each byte.
    constexpr std::int64_t for_any_file = 1 << 25;
    constexpr std::int64_t for_each_byte = 256;
    limit_ = for_any_file + for_each_byte * static_cast<std::int64_t>(file_bytes);
}

void Budget::spend(double numbers) {
    if (!(numbers <= static_cast<double>(limit_)) || (spent_ += static_cast<std::int64_t>(numbers)) > limit_) {
        throw Fault(0, fmt::format("expands to more than {} numbers, the limit for a file of its size", limit_),
                    ErrorKind::limit);
    }
}

} // namespace sinew::fbx
