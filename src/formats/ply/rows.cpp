#include "formats/ply/rows.h"

#include "formats/numbers.h"
#include "platform/fail.h"
#include "platform/unicode.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace sinew::ply {
namespace {

struct TypeFacts {
    std::string_view name;
    std::string_view old_name;
    std::size_t bytes;
};

constexpr std::array<TypeFacts, 10> type_facts{{{"int8", "char", 1},
                                                {"uint8", "uchar", 1},
                                                {"int16", "short", 2},
                                                {"uint16", "ushort", 2},
                                                {"int32", "int", 4},
                                                {"uint32", "uint", 4},
                                                {"int64", "long", 8},
                                                {"uint64", "ulong", 8},
                                                {"float32", "float", 4},
                                                {"float64", "double", 8}}};

std::size_t size_of(Type type) {
    return type_facts[static_cast<std::size_t>(type)].bytes;
}

inline double from_bits(Type type, std::uint64_t bits) {
    switch (type) {
    case Type::int8: return static_cast<std::int8_t>(bits);
    case Type::int16: return static_cast<std::int16_t>(bits);
    case Type::int32: return static_cast<std::int32_t>(bits);
    case Type::int64: return static_cast<double>(static_cast<std::int64_t>(bits));
    case Type::float32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Type::float64: return std::bit_cast<double>(bits);
    default: return static_cast<double>(bits);
    }
}

} // namespace

std::optional<std::size_t> Element::claim(std::initializer_list<std::string_view> names, bool is_list) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].count_type.has_value() == is_list && std::ranges::count(names, columns[i].name) > 0) {
            columns[i].is_read = true;
            return i;
        }
    }
    return std::nullopt;
}

Rows::Rows(std::string_view content, std::string file_name)
    : file_name_(std::move(file_name)), reader_(content, file_name_), file_size_(content.size()) {
    if (!reader_.accept("ply")) {
        reader_.refuse_word(reader_.word(), "the \"ply\" that starts a PLY file");
    }
    read_header();
    // Binary rows start after one line end, and may themselves start with what looks like another.
    bytes_ = reader_.rest();
    bytes_.remove_prefix(std::min(bytes_.size(), bytes_.find_first_not_of(" \t")));
    bytes_.remove_prefix(std::min<std::size_t>(bytes_.size(), bytes_.starts_with("\r\n") ? 2 : 1));
    check_counts();
}

void Rows::read_header() {
    while (!reader_.accept("end_header")) {
        if (reader_.accept("format")) {
            read_format();
        } else if (reader_.accept("element")) {
            elements.push_back({lower_case(reader_.word())});
            const std::string_view word = reader_.word();
            const std::int64_t count = to_number<std::int64_t>(word).value_or(-1);
            if (count < 0) {
                reader_.refuse_word(word, "the number of rows");
            }
            elements.back().count = static_cast<std::uint64_t>(count);
        } else if (!elements.empty() && reader_.accept("property")) {
            read_column();
        } else if (reader_.at_end()) {
            reader_.refuse_word("", "\"end_header\"");
        } else { // A comment, which some programs write without the keyword.
            std::string_view line = reader_.rest_of_line();
            text::take_word(line);
            if (text::is_keyword(text::take_word(line), "texturefile")) {
                texture_files.emplace_back(text::trimmed(line));
            }
        }
    }
    std::erase_if(elements, [](const Element& element) { return element.count == 0 || element.columns.empty(); });
}

void Rows::read_format() {
    if (reader_.accept("binary_little_endian")) {
        encoding_ = Encoding::little_endian;
    } else if (reader_.accept("binary_big_endian")) {
        encoding_ = Encoding::big_endian;
    } else if (!reader_.accept("ascii")) {
        reader_.refuse_word(reader_.word(), "ascii, binary_little_endian or binary_big_endian");
    }
    reader_.rest_of_line();
}

Type Rows::read_type() {
    const std::string_view word = reader_.word();
    for (std::size_t i = 0; i < type_facts.size(); ++i) {
        if (text::is_keyword(word, type_facts[i].name) || text::is_keyword(word, type_facts[i].old_name)) {
            return static_cast<Type>(i);
        }
    }
    reader_.refuse_word(word, "a type such as float or uchar");
}

void Rows::read_column() {
    const std::optional<Type> count_type = reader_.accept("list") ? std::optional(read_type()) : std::nullopt;
    const Type type = read_type();
    elements.back().columns.push_back({lower_case(reader_.rest_of_line()), type, count_type});
}

void Rows::check_counts() const {
    std::uint64_t left = bytes_.size() + 1; // The last value of a text needs no blank after it.
    for (const Element& element : elements) {
        std::uint64_t least_row = 0;
        for (const Column& column : element.columns) {
            least_row += encoding_ == Encoding::ascii ? 2 : size_of(column.count_type.value_or(column.type));
        }
        if (element.count > left / std::max<std::uint64_t>(least_row, 1)) {
            reader_.refuse(
                fmt::format("the header promises {} rows of {}, more than the file holds; it may be cut short",
                            element.count, text::excerpt(element.name)));
        }
        left -= element.count * least_row;
    }
}

inline double Rows::read_value(Type type) {
    if (encoding_ == Encoding::ascii) {
        return reader_.number("a number");
    }
    const std::size_t size = size_of(type);
    if (bytes_.size() < size) {
        refuse("the file ends inside a row; it is cut short");
    }
    std::uint64_t bits = 0;
    if (encoding_ == Encoding::little_endian && bytes_.size() >= sizeof bits) {
        std::memcpy(&bits, bytes_.data(), sizeof bits);
        bits &= ~std::uint64_t{0} >> (64 - 8 * size);
    } else {
        for (std::size_t i = 0; i < size; ++i) {
            bits =
                (bits << 8U) | static_cast<std::uint8_t>(bytes_[encoding_ == Encoding::big_endian ? i : size - 1 - i]);
        }
    }
    bytes_.remove_prefix(size);
    return from_bits(type, bits);
}

void Rows::read_row(const Element& element) {
    starts_.resize(element.columns.size() + 1);
    values_.resize(std::max(values_.size(), element.columns.size()));
    std::size_t used = 0;
    for (std::size_t i = 0; i < element.columns.size(); ++i) {
        const Column& column = element.columns[i];
        if (!column.count_type) {
            values_[used++] = read_value(column.type);
        } else {
            const double count = read_value(*column.count_type);
            if (!(count >= 0 && count <= static_cast<double>(file_size_) &&
                  count == static_cast<double>(static_cast<std::int64_t>(count)))) {
                refuse(fmt::format("a list claims {} values", count));
            }
            for (auto left = static_cast<std::int64_t>(count); left > 0; --left) {
                if (used + element.columns.size() >= values_.size()) { // There is always room for the other columns.
                    values_.resize(2 * values_.size() + 1);
                }
                values_[used++] = read_value(column.type);
            }
        }
        starts_[i + 1] = used;
    }
    if (encoding_ == Encoding::ascii && !reader_.at_line_end()) {
        refuse(fmt::format("the row does not hold the values that the header declares for {}",
                           text::excerpt(element.name)));
    }
}

bool Rows::has_more() const {
    return !text::trimmed(encoding_ == Encoding::ascii ? reader_.rest() : bytes_).empty();
}

void Rows::refuse(std::string_view cause) const {
    if (encoding_ == Encoding::ascii) {
        reader_.refuse(cause);
    }
    fail(ErrorKind::bad_input, "{}: at byte {}: {}", file_name_, file_size_ - bytes_.size(), cause);
}

} // namespace sinew::ply
