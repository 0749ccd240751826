// A tree of records on its way to a binary file of version 7400.
#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <vector>

namespace sinew::fbx {

inline constexpr std::int32_t written_version = 7400;

class Element {
public:
    /// Appends a child, which stays where it is. Each value's C++ type picks its type in the file.
    template <typename... Values>
    Element& add(std::string_view name, const Values&... values) {
        Element& child = children_.emplace_back();
        child.name_ = name;
        (child.put(values), ...);
        return child;
    }

    /// Appends a property to a Properties70. `flags` holds A where a take may drive it.
    void set(std::string_view name, std::string_view type, std::string_view flags, const glm::dvec3& value);
    void set_number(std::string_view name, double value);
    void set_integer(std::string_view name, std::string_view type, std::int32_t value);
    void set_time(std::string_view name, std::int64_t ticks);
    void set_text(std::string_view name, std::string_view text);

    /// Turns the children so far into bytes, which take far less time and memory. References to them are then void.
    void seal();

    /// The whole file of which this is the top level. Throws `limit` where that would pass 4 GiB.
    [[nodiscard]] std::string encode() const;

private:
    void put(char value);
    void put(std::int32_t value);
    void put(std::int64_t value);
    void put(double value);
    void put(std::string_view text);
    void put(const std::vector<std::uint8_t>& bytes);
    void put(const std::vector<std::int32_t>& array);
    void put(const std::vector<std::int64_t>& array);
    void put(const std::vector<float>& array);
    void put(const std::vector<double>& array);
    void put_array(char type, const void* elements, std::size_t count);
    void begin_value(char type);

    /// Records whose offsets count from the start of `bytes`.
    struct Records {
        std::string bytes;
        std::vector<std::uint32_t> starts; ///< Each record begins with the offset of its end.
    };

    [[nodiscard]] std::size_t most_bytes() const;
    void append_record(std::string& file, std::vector<std::uint32_t>* starts) const;

    std::string_view name_; ///< A literal.
    std::string values_;
    std::uint32_t value_count_ = 0;
    std::vector<Records> sealed_; ///< They come before the children.
    std::list<Element> children_;
};

} // namespace sinew::fbx
