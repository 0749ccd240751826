// A PLY file as tables: a header that declares elements, then each element's rows.
#pragma once

#include "formats/text.h"

#include <initializer_list>
#include <vector>

namespace sinew::ply {

enum class Type { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

struct Column {
    std::string name; ///< In lower case.
    Type type;
    std::optional<Type> count_type; ///< Only a list has one.
    bool is_read = false;
};

struct Element {
    std::string name;
    std::uint64_t count = 0;
    std::vector<Column> columns{};

    /// The first column with one of these names, which is then marked as read.
    std::optional<std::size_t> claim(std::initializer_list<std::string_view> names, bool is_list = false);
};

/// Reads the header at once, and then one row at a time. Every failure throws `bad_input`.
class Rows {
public:
    /// `content` must outlast this.
    Rows(std::string_view content, std::string file_name);

    /// In the order of their rows. No count is larger than the file could hold.
    std::vector<Element> elements;
    std::vector<std::string> texture_files;

    void read_row(const Element& element);
    [[nodiscard]] double value(std::size_t column) const { return values_[starts_[column]]; }
    [[nodiscard]] std::span<const double> list(std::size_t column) const {
        return {values_.data() + starts_[column], values_.data() + starts_[column + 1]};
    }

    /// Whether anything but blanks follows the last row.
    [[nodiscard]] bool has_more() const;
    /// Throws at the last row that was read.
    [[noreturn]] void refuse(std::string_view cause) const;

private:
    enum class Encoding { ascii, little_endian, big_endian };

    void read_header();
    void read_format();
    void read_column();
    void check_counts() const;
    Type read_type();
    double read_value(Type type);

    std::string file_name_;
    text::Reader reader_;
    Encoding encoding_ = Encoding::ascii;
    std::size_t file_size_;
    std::string_view bytes_; ///< What is left of binary rows.
    std::vector<double> values_;
    std::vector<std::size_t> starts_;
};

} // namespace sinew::ply
