// Copying between Python's values and the library's. Nothing is shared, so no Python object can outlive or change what
// the library is working on. A struct takes part by listing its members in a `Record`.
#pragma once

#include <sinew/scene.h>

#include <pybind11/pybind11.h>

#include <algorithm>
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

// Each `name` is a literal, since its address finds the Python string that was made of it.
[[nodiscard]] py::handle interned(const char* name);
[[nodiscard]] py::object data_member(const char* name);
[[nodiscard]] py::object attribute(py::handle object, const char* name);

/// While an exception is handled: throws it with `step` added to the place of a `Misuse`. Python's own complaints about
/// a value become one too.
[[noreturn]] void rethrow_at(const std::string& step);

/// Throws a `Misuse` unless the object is of that class of sinew._data.
void require_class(py::handle object, const char* name);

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
    /// Of an array of NumPy's type `code`, in rows if there is a `width`. Anything else is first turned into one.
    Memory(py::handle object, char code, std::size_t width);
    ~Memory() { PyBuffer_Release(&view_); }
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    [[nodiscard]] std::span<char> bytes() const {
        return {static_cast<char*>(view_.buf), static_cast<std::size_t>(view_.len)};
    }

    template <typename Item>
    [[nodiscard]] std::vector<Item> copy() const {
        const std::size_t count = static_cast<std::size_t>(view_.len) / sizeof(Item);
        const auto* first = static_cast<const Item*>(view_.buf);
        if (reinterpret_cast<std::uintptr_t>(view_.buf) % alignof(Item) == 0) {
            return {first, first + count};
        }
        std::vector<Item> items(count);
        std::copy_n(static_cast<const char*>(view_.buf), count * sizeof(Item), reinterpret_cast<char*>(items.data()));
        return items;
    }

private:
    void view(py::handle object);

    Py_buffer view_{};
};

/// As NumPy and the struct module spell a type.
template <typename Item>
constexpr char code_of() {
    if constexpr (std::is_integral_v<Item>) {
        return std::is_signed_v<Item> ? 'i' : std::string_view(" BH I")[sizeof(Item)];
    }
    return 'f';
}

/// The numbers of a vector or a matrix, or 0 for a single number.
template <typename Item>
constexpr std::size_t width_of = std::is_arithmetic_v<Item> ? 0 : sizeof(Item) / sizeof(float);

/// NumPy is reached through Python, and not through its C interface, so that one build suits NumPy 1 and 2.
[[nodiscard]] py::object new_array(const void* numbers, char code, std::initializer_list<std::size_t> shape);

template <typename Item>
py::object to_array(const std::vector<Item>& items, std::size_t width = width_of<Item>) {
    const std::size_t count = items.size() * std::max<std::size_t>(width_of<Item>, 1);
    return width == 0 ? new_array(items.data(), code_of<Item>(), {count})
                      : new_array(items.data(), code_of<Item>(), {count / width, width});
}

template <typename Item>
std::vector<Item> from_array(py::handle object) {
    return Memory(object, code_of<Item>(), width_of<Item>).template copy<Item>();
}

/// Fills a struct from an object's attributes.
struct Reader {
    py::handle object;

    template <typename Member>
    void operator()(const char* name, Member& member) const {
        try {
            member = from_python<Member>(attribute(object, name));
        } catch (...) {
            rethrow_at(std::string(".") + name);
        }
    }

    /// An array that Python sees in rows, and may give in any shape.
    template <typename Number>
    void rows(const char* name, std::vector<Number>& member, std::size_t /*width*/) const {
        (*this)(name, member);
    }

    /// The attributes `joints` and `weights`.
    void influences(Primitive& primitive) const;
};

/// Sets the attributes of a new dataclass, all of which its `Record` lists.
struct Writer {
    py::object object;

    explicit Writer(const char* class_name);
    void set(const char* name, const py::object& value) const;

    template <typename Member>
    void operator()(const char* name, const Member& member) const {
        set(name, to_python(member));
    }

    template <typename Number>
    void rows(const char* name, const std::vector<Number>& member, std::size_t width) const {
        set(name, to_array(member, width));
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
        return py::reinterpret_borrow<py::object>(interned(Words<Value>::words.at(static_cast<std::size_t>(value))));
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
        Value by_rows(value.size());
        std::ranges::transform(value, by_rows.begin(), [](const glm::mat4& matrix) { return glm::transpose(matrix); });
        return new_array(by_rows.data(), 'f', {value.size(), 4, 4});
    } else if constexpr (std::is_same_v<Value,
                                        std::vector<std::vector<float>>>) { // Most are empty, and share an array.
        const py::object nothing = to_array(std::vector<float>());
        py::list list;
        for (const std::vector<float>& item : value) {
            list.append(item.empty() ? nothing : to_array(item));
        }
        return list;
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
        const Writer writer(Record<Value>::name);
        Record<Value>::members(writer, value);
        return writer.object;
    }
}

template <typename Value>
Value compound_from_python(py::handle object) {
    Value value{};
    if constexpr (List<Value>) {
        const py::tuple items = items_of(object);
        value.reserve(items.size());
        try {
            for (const py::handle item : items) {
                value.push_back(from_python<typename Value::value_type>(item));
            }
        } catch (...) {
            rethrow_at("[" + std::to_string(value.size()) + "]");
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
        require_class(object, Record<Value>::name);
        Record<Value>::members(Reader{object}, value);
    }
    return value;
}

template <typename Value>
Value from_python(py::handle object) {
    if constexpr (std::is_same_v<Value, py::object>) {
        return py::reinterpret_borrow<py::object>(object);
    } else if constexpr (std::is_arithmetic_v<Value>) {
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
    try {
        return from_python<Value>(object);
    } catch (...) {
        rethrow_at(name);
    }
}

} // namespace sinew::python
