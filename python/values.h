// Copying between Python's values and the library's. Nothing is shared, so no Python object can outlive or change what
// the library is working on. A struct takes part by listing its members in a `Record`.
#pragma once

#include <sinew/scene.h>

#include <pybind11/pybind11.h>

#include <cstring>
#include <filesystem>
#include <optional>

namespace sinew::python {

namespace py = pybind11;

/// A value of the wrong type or shape. It becomes a TypeError that says where the value lies.
struct Misuse {
    std::string cause;
    std::string place{};
};

/// Has `name`, that of its class in sinew._data, and `members(visit, value)`.
template <typename Value>
struct Record;

/// Has `words`, one for each enumerator in turn.
template <typename Enum>
struct Words;

template <typename Value>
py::object to_python(const Value& value);
template <typename Value>
Value from_python(py::handle object);

[[nodiscard]] py::object data_member(const char* name);

/// Calls `read`, and adds `step` to the place of a `Misuse`. Python's own complaints about a value become one too.
void reading(const std::string& step, const std::function<void()>& read);

[[nodiscard]] py::object text_to_python(std::string_view text);
[[nodiscard]] std::string text_from_python(py::handle object);
[[nodiscard]] std::size_t word_from_python(py::handle object, std::span<const char* const> words);
[[nodiscard]] Warning warning_from_python(py::handle object);
[[nodiscard]] py::object kept_to_python(const Kept& kept);
[[nodiscard]] Kept kept_from_python(py::handle object);

/// The items of a list or the like, but not the letters of a text.
[[nodiscard]] py::tuple items_of(py::handle object);

/// The contiguous memory of `bytes` or an array, for as long as this lives.
class Memory {
public:
    explicit Memory(py::handle object);
    ~Memory() { PyBuffer_Release(&view_); }
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    template <typename Item>
    [[nodiscard]] std::vector<Item> copy() const {
        std::vector<Item> items(static_cast<std::size_t>(view_.len) / sizeof(Item));
        if (!items.empty()) {
            std::memcpy(static_cast<void*>(items.data()), view_.buf, items.size() * sizeof(Item));
        }
        return items;
    }

private:
    Py_buffer view_{};
};

template <typename Item>
constexpr const char* dtype_of() {
    if constexpr (std::is_integral_v<Item>) {
        return std::is_signed_v<Item> ? "i4" : std::array{"", "u1", "u2", "", "u4"}[sizeof(Item)];
    }
    return "f4";
}

/// The numbers of a vector or a matrix, or 0 for a single number.
template <typename Item>
constexpr std::size_t width_of = std::is_arithmetic_v<Item> ? 0 : sizeof(Item) / sizeof(float);

/// NumPy is reached through Python, and not through its C interface, so that one build suits NumPy 1 and 2.
template <typename Item>
py::object to_array(const std::vector<Item>& items, std::size_t width = width_of<Item>) {
    const py::bytearray bytes(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
    return data_member("array_over")(bytes, dtype_of<Item>(), width);
}

template <typename Item>
std::vector<Item> from_array(py::handle object) {
    return Memory(data_member("checked_array")(object, dtype_of<Item>(), width_of<Item>)).copy<Item>();
}

/// Fills a struct from an object's attributes.
struct Reader {
    py::handle object;

    template <typename Member>
    void operator()(const char* name, Member& member) const {
        reading(std::string(".") + name, [&] { member = from_python<Member>(object.attr(name)); });
    }

    /// An array that Python sees in rows, and may give in any shape.
    template <typename Number>
    void rows(const char* name, std::vector<Number>& member, std::size_t /*width*/) const {
        (*this)(name, member);
    }

    /// The attributes `joints` and `weights`.
    void influences(Primitive& primitive) const;
};

/// Collects a struct's members as keyword arguments.
struct Writer {
    py::dict members{};

    template <typename Member>
    void operator()(const char* name, const Member& member) const {
        members[name] = to_python(member);
    }

    template <typename Number>
    void rows(const char* name, const std::vector<Number>& member, std::size_t width) const {
        members[name] = to_array(member, width);
    }

    void influences(const Primitive& primitive) const;
};

template <typename Value>
concept Optional = std::is_same_v<Value, std::optional<typename Value::value_type>>;
template <typename Value>
concept List = std::is_same_v<Value, std::vector<typename Value::value_type>>;
template <typename Value>
concept Tuple = requires {
    Value::length();
}; // A vector or a quaternion.
template <typename Value>
concept Array = List<Value> &&(std::is_arithmetic_v<typename Value::value_type> || Tuple<typename Value::value_type>);

template <Tuple Value>
auto components(Value& value) {
    if constexpr (Value::length() == 2) {
        return std::array{&value.x, &value.y};
    } else if constexpr (Value::length() == 3) {
        return std::array{&value.x, &value.y, &value.z};
    } else {
        return std::array{&value.x, &value.y, &value.z, &value.w};
    }
}

template <typename Value>
py::object to_python(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return py::cast(value);
    } else if constexpr (std::is_enum_v<Value>) {
        return py::str(Words<Value>::words.at(static_cast<std::size_t>(value)));
    } else if constexpr (std::is_same_v<Value, std::string>) {
        return text_to_python(value);
    } else if constexpr (std::is_same_v<Value, Warning>) {
        return data_member("WarningLine")(text_to_python(to_string(value)), to_string(value.kind),
                                          text_to_python(value.text));
    } else if constexpr (std::is_same_v<Value, Kept>) {
        return kept_to_python(value);
    } else if constexpr (std::is_same_v<Value, std::vector<std::uint8_t>>) {
        return py::bytes(reinterpret_cast<const char*>(value.data()), value.size());
    } else if constexpr (std::is_same_v<Value, std::vector<glm::mat4>>) { // In Python, the row comes first.
        return to_array(value).attr("reshape")(-1, 4, 4).attr("swapaxes")(1, 2).attr("copy")();
    } else if constexpr (Optional<Value>) {
        return value ? to_python(*value) : py::none();
    } else if constexpr (Array<Value>) {
        return to_array(value);
    } else if constexpr (List<Value>) {
        py::list list;
        for (const auto& item : value) {
            list.append(to_python(item));
        }
        return list;
    } else if constexpr (Tuple<Value>) {
        return std::apply([](auto*... parts) { return py::make_tuple(*parts...); }, components(value));
    } else {
        const Writer writer;
        Record<Value>::members(writer, value);
        return data_member(Record<Value>::name)(**writer.members);
    }
}

template <typename Value>
Value compound_from_python(py::handle object) {
    Value value{};
    if constexpr (List<Value>) {
        for (const py::handle item : items_of(object)) {
            reading("[" + std::to_string(value.size()) + "]",
                    [&] { value.push_back(from_python<typename Value::value_type>(item)); });
        }
    } else if constexpr (Tuple<Value>) {
        const py::tuple items = items_of(object);
        if (std::ssize(items) != Value::length()) {
            throw Misuse{"must be " + std::to_string(Value::length()) + " numbers"};
        }
        for (std::size_t i = 0; i < items.size(); ++i) {
            *components(value)[i] = from_python<typename Value::value_type>(items[i]);
        }
    } else {
        if (!py::isinstance(object, data_member(Record<Value>::name))) {
            throw Misuse{std::string("must be a ") + Record<Value>::name + ", not " + Py_TYPE(object.ptr())->tp_name};
        }
        Record<Value>::members(Reader{object}, value);
    }
    return value;
}

template <typename Value>
Value from_python(py::handle object) {
    if constexpr (std::is_arithmetic_v<Value>) {
        py::detail::make_caster<Value> number;
        if (!number.load(object, true)) {
            throw Misuse{std::is_integral_v<Value> ? "must be a whole number that fits" : "must be a number"};
        }
        return number;
    } else if constexpr (std::is_enum_v<Value>) {
        return static_cast<Value>(word_from_python(object, Words<Value>::words));
    } else if constexpr (std::is_same_v<Value, std::string>) {
        return text_from_python(object);
    } else if constexpr (std::is_same_v<Value, Warning>) {
        return warning_from_python(object);
    } else if constexpr (std::is_same_v<Value, Kept>) {
        return kept_from_python(object);
    } else if constexpr (std::is_same_v<Value, std::vector<std::uint8_t>>) {
        return Memory(object).copy<std::uint8_t>();
    } else if constexpr (std::is_same_v<Value, std::vector<glm::mat4>>) {
        return from_array<glm::mat4>(data_member("by_columns")(object));
    } else if constexpr (Optional<Value>) {
        return object.is_none() ? Value() : from_python<typename Value::value_type>(object);
    } else if constexpr (Array<Value>) {
        return from_array<typename Value::value_type>(object);
    } else {
        return compound_from_python<Value>(object);
    }
}

/// An argument of a call, which messages know as `name`.
template <typename Value>
Value argument(const char* name, py::handle object) {
    Value value{};
    reading(name, [&] { value = from_python<Value>(object); });
    return value;
}

} // namespace sinew::python
