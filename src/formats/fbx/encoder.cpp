#include "formats/fbx/encoder.h"

#include "formats/fbx/document.h"
#include "formats/numbers.h"
#include "platform/deflate.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sinew::fbx {
namespace {

constexpr std::size_t closing_record_bytes = 13;

template <typename Plain>
void append_plain(std::string& bytes, const Plain& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::uint32_t checked_length(std::size_t length) {
    if (length > std::numeric_limits<std::uint32_t>::max()) {
        throw Fault(0, "would be larger than the 4 GiB that FBX 7400 can address", ErrorKind::limit);
    }
    return static_cast<std::uint32_t>(length);
}

/// Sinew, like most programs, reads them back as floats.
template <typename Number>
void check_range(std::span<const Number> numbers) {
    if (!std::ranges::all_of(numbers, [](Number n) { return std::abs(n) <= std::numeric_limits<float>::max(); })) {
        throw Fault(0, overflow_message, ErrorKind::limit);
    }
}

/// Autodesk's library checks the footer's code against the file's id and creation time by an unpublished rule. This is
/// the code that belongs to the two that `write` uses.
void append_footer(std::string& file) {
    file += "\xFA\xBC\xAB\x09\xD0\xC8\xD4\x66\xB1\x76\xFB\x83\x1C\xF7\x26\x7E";
    file.append(4, '\0');
    file.append(16 - file.size() % 16, '\0');
    append_plain(file, written_version);
    file.append(120, '\0');
    file += "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
}

} // namespace

void Element::set(std::string_view name, std::string_view type, std::string_view flags, const glm::dvec3& value) {
    add("P", name, type, type == "Vector3D" ? "Vector" : "", flags, value.x, value.y, value.z);
}

void Element::set_number(std::string_view name, double value) {
    add("P", name, "Number", "", "A", value);
}

void Element::set_integer(std::string_view name, std::string_view type, std::int32_t value) {
    add("P", name, type, type == "int" ? "Integer" : "", "", value);
}

void Element::set_time(std::string_view name, std::int64_t ticks) {
    add("P", name, "KTime", "Time", "", ticks);
}

void Element::set_text(std::string_view name, std::string_view text) {
    add("P", name, "KString", "", "", text);
}

void Element::begin_value(char type) {
    values_ += type;
    ++value_count_;
}

void Element::put(char value) {
    begin_value('C');
    values_ += value;
}

void Element::put(std::int32_t value) {
    begin_value('I');
    append_plain(values_, value);
}

void Element::put(std::int64_t value) {
    begin_value('L');
    append_plain(values_, value);
}

void Element::put(double value) {
    check_range<double>({&value, 1});
    begin_value('D');
    append_plain(values_, value);
}

void Element::put(std::string_view text) {
    begin_value('S');
    append_plain(values_, checked_length(text.size()));
    values_ += text;
}

void Element::put(const std::vector<std::uint8_t>& bytes) {
    begin_value('R');
    append_plain(values_, checked_length(bytes.size()));
    values_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

void Element::put(const std::vector<std::int32_t>& array) {
    put_array('i', array.data(), array.size());
}

void Element::put(const std::vector<std::int64_t>& array) {
    put_array('l', array.data(), array.size());
}

void Element::put(const std::vector<float>& array) {
    check_range<float>(array);
    put_array('f', array.data(), array.size());
}

void Element::put(const std::vector<double>& array) {
    check_range<double>(array);
    put_array('d', array.data(), array.size());
}

void Element::put_array(char type, const void* elements, std::size_t count) {
    constexpr std::size_t least_deflated_bytes = 1024; // Smaller arrays save less than starting zlib costs.
    const std::uint32_t size = checked_length(count * number_size(type));
    ArrayHeader header{static_cast<std::uint32_t>(count), ArrayHeader::plain, size};
    const std::string deflated =
        size >= least_deflated_bytes ? deflate_quickly({static_cast<const char*>(elements), size}) : std::string();
    if (!deflated.empty()) {
        header = {header.count, ArrayHeader::deflated, static_cast<std::uint32_t>(deflated.size())};
        elements = deflated.data();
    }
    values_.reserve(values_.size() + 1 + sizeof header + header.stored_bytes);
    begin_value(type);
    append_plain(values_, header);
    values_ += std::string_view(static_cast<const char*>(elements), header.stored_bytes);
}

void Element::append_record(std::string& file, std::vector<std::uint32_t>* starts) const {
    const std::size_t start = file.size();
    if (starts != nullptr) {
        starts->push_back(checked_length(start));
    }
    append_plain(file, std::uint32_t{});
    append_plain(file, value_count_);
    append_plain(file, checked_length(values_.size()));
    file += static_cast<char>(name_.size());
    file += name_;
    file += values_;
    for (const Records& records : sealed_) {
        const std::size_t base = file.size();
        file += records.bytes;
        for (const std::uint32_t record : records.starts) {
            const std::uint32_t moved = checked_length(base + peek<std::uint32_t>(&records.bytes[record]));
            std::memcpy(&file[base + record], &moved, sizeof moved);
            if (starts != nullptr) {
                starts->push_back(checked_length(base + record));
            }
        }
    }
    for (const Element& child : children_) {
        child.append_record(file, starts);
    }
    // Autodesk's library wants a layer's list closed even where it is empty.
    if (!children_.empty() || !sealed_.empty() || value_count_ == 0 || name_ == "AnimationLayer") {
        file.append(closing_record_bytes, '\0');
    }
    const std::uint32_t end = checked_length(file.size());
    std::memcpy(&file[start], &end, sizeof end);
}

void Element::seal() {
    constexpr std::size_t block_bytes = 1U << 16U;
    for (const Element& child : children_) {
        if (sealed_.empty() || sealed_.back().bytes.size() > block_bytes * 7 / 8) {
            sealed_.emplace_back().bytes.reserve(block_bytes);
        }
        child.append_record(sealed_.back().bytes, &sealed_.back().starts);
    }
    children_.clear();
}

std::size_t Element::most_bytes() const {
    std::size_t size = 2 * closing_record_bytes + name_.size() + values_.size(); // A header is as long as a closing.
    for (const Records& records : sealed_) {
        size += records.bytes.size();
    }
    for (const Element& child : children_) {
        size += child.most_bytes();
    }
    return size;
}

std::string Element::encode() const {
    constexpr std::size_t frame_bytes = 256;
    std::string file(binary_magic);
    file.reserve(most_bytes() + frame_bytes);
    file += '\0';
    append_plain(file, written_version);
    for (const Element& child : children_) {
        child.append_record(file, nullptr);
    }
    file.append(closing_record_bytes, '\0');
    append_footer(file);
    return file;
}

} // namespace sinew::fbx
