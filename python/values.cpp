#include "values.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace sinew::python {
namespace {

constexpr const char* capsule_name = "sinew.Kept";

/// Takes over the result of a call of Python's C interface.
py::object checked(PyObject* made) {
    if (made == nullptr) {
        throw py::error_already_set();
    }
    return py::reinterpret_steal<py::object>(made);
}

} // namespace

py::handle interned(const char* name) {
    static std::unordered_map<const char*, py::handle> known; // The GIL guards it. They may outlive the interpreter.
    if (const auto found = known.find(name); found != known.end()) {
        return found->second;
    }
    const py::handle made = checked(PyUnicode_InternFromString(name)).release();
    return known[name] = made;
}

py::object attribute(py::handle object, const char* name) {
    return checked(PyObject_GetAttr(object.ptr(), interned(name).ptr()));
}

py::object data_member(const char* name) {
    static const py::handle data = py::module_::import("sinew._data").release(); // It may outlive the interpreter.
    return attribute(data, name);
}

void require_class(py::handle object, const char* name) {
    if (!py::isinstance(object, data_member(name))) {
        throw Misuse{std::string("must be a ") + name + ", not " + Py_TYPE(object.ptr())->tp_name};
    }
}

void rethrow_at(const std::string& step) {
    try {
        throw;
    } catch (Misuse& misuse) {
        misuse.place.insert(0, step);
        throw;
    } catch (const py::error_already_set& error) {
        if (std::ranges::none_of(std::array{PyExc_TypeError, PyExc_ValueError, PyExc_AttributeError, PyExc_BufferError},
                                 [&error](PyObject* kind) { return error.matches(kind); })) {
            throw;
        }
        throw Misuse{text_from_python(py::str(error.value())), step};
    }
}

// A file's name need not be UTF-8, and keeps its bytes as it does in the os module.
py::object text_to_python(std::string_view text) {
    return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

std::string text_from_python(py::handle object) {
    if (PyUnicode_Check(object.ptr()) == 0) {
        throw Misuse{std::string("must be a str, not ") + Py_TYPE(object.ptr())->tp_name};
    }
    return py::bytes(checked(PyUnicode_AsEncodedString(object.ptr(), "utf-8", "surrogateescape")));
}

std::size_t word_from_python(py::handle object, std::span<const char* const> words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (PyUnicode_Check(object.ptr()) != 0 && PyUnicode_CompareWithASCIIString(object.ptr(), words[i]) == 0) {
            return i;
        }
    }
    const std::string word = text_from_python(object);
    std::string list;
    for (const char* known : words) {
        list += (list.empty() ? "" : ", ") + std::string(known);
    }
    throw Misuse{"\"" + word + "\" is not one of " + list};
}

Warning warning_from_python(py::handle object) {
    Warning warning{.text = text_from_python(py::getattr(object, "text", object))};
    const std::string kind = text_from_python(py::getattr(object, "kind", py::str()));
    for (auto number = 0; number <= static_cast<int>(WarningKind::unsure); ++number) {
        if (to_string(static_cast<WarningKind>(number)) == kind) {
            warning.kind = static_cast<WarningKind>(number);
        }
    }
    return warning;
}

py::object kept_to_python(const Kept& kept) {
    const auto release = [](PyObject* capsule) {
        delete static_cast<Kept*>(PyCapsule_GetPointer(capsule, capsule_name));
    };
    return kept.file ? data_member("Kept")(py::capsule(new Kept(kept), capsule_name, +release)) : py::none();
}

Kept kept_from_python(py::handle object) {
    if (object.is_none()) {
        return {};
    }
    const py::object capsule = object.attr("capsule");
    if (PyCapsule_IsValid(capsule.ptr(), capsule_name) == 0) {
        throw Misuse{"must be None, or come from a loaded file"};
    }
    return *static_cast<const Kept*>(PyCapsule_GetPointer(capsule.ptr(), capsule_name));
}

py::tuple items_of(py::handle object) {
    if (PySequence_Check(object.ptr()) == 0 || PyUnicode_Check(object.ptr()) != 0) {
        throw Misuse{std::string("must be a sequence, not ") + Py_TYPE(object.ptr())->tp_name};
    }
    return {py::reinterpret_borrow<py::object>(object)};
}

Memory::Memory(py::handle object) {
    view(object);
}

Memory::Memory(py::handle object, char code, std::size_t width) {
    if (PyObject_CheckBuffer(object.ptr()) != 0 &&
        PyObject_GetBuffer(object.ptr(), &view_, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) == 0) {
        if (view_.format != nullptr && view_.format == std::string_view(&code, 1) &&
            (width == 0 || (view_.ndim == 2 && std::cmp_equal(view_.shape[1], width)))) {
            return;
        }
        PyBuffer_Release(&view_);
    }
    PyErr_Clear();
    view(data_member("checked_array")(object, py::str(&code, 1), width));
}

void Memory::view(py::handle object) {
    if (PyObject_GetBuffer(object.ptr(), &view_, PyBUF_SIMPLE) != 0) {
        throw py::error_already_set();
    }
}

py::object new_array(const void* numbers, char code, std::initializer_list<std::size_t> shape) {
    py::tuple sides(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
        PyTuple_SET_ITEM(sides.ptr(), i, checked(PyLong_FromSize_t(shape.begin()[i])).release().ptr());
    }
    const py::object type = data_member("DTYPES")[py::str(&code, 1)];
    const std::array arguments{sides.ptr(), type.ptr()};
    py::object array = checked(PyObject_Vectorcall(data_member("empty").ptr(), arguments.data(), 2, nullptr));
    const Memory memory(array);
    const std::span<char> bytes = memory.bytes();
    std::copy_n(static_cast<const char*>(numbers), bytes.size(), bytes.begin());
    return array;
}

// A dataclass's own constructor would take most of the time that loading does.
Writer::Writer(const char* class_name) {
    const py::object type = data_member(class_name);
    object = checked(PyObject_CallOneArg(attribute(type, "__new__").ptr(), type.ptr()));
}

void Writer::set(const char* name, const py::object& value) const {
    if (PyObject_GenericSetAttr(object.ptr(), interned(name).ptr(), value.ptr()) != 0) {
        throw py::error_already_set();
    }
}

void Reader::influences(Primitive& primitive) const {
    constexpr std::size_t most = 8;
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    (*this)("joints", joints);
    (*this)("weights", weights);
    const std::size_t vertices = primitive.positions.size();
    if (joints.size() != weights.size() || (!weights.empty() && (vertices == 0 || weights.size() % vertices != 0))) {
        throw Misuse{"its joints and its weights must have one shape, with a row for each vertex"};
    }
    std::vector<JointWeight> row(weights.empty() ? 0 : weights.size() / vertices);
    for (std::size_t vertex = 0; vertex < vertices && !row.empty(); ++vertex) {
        float sum = 0;
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = {joints[vertex * row.size() + i], weights[vertex * row.size() + i]};
            sum += row[i].weight >= 0 ? row[i].weight : std::numeric_limits<float>::quiet_NaN();
        }
        if (!std::isnormal(sum)) {
            throw Misuse{"must be finite, not negative and not all 0", ".weights[" + std::to_string(vertex) + "]"};
        }
        set_influences(primitive, vertex, row, most);
    }
}

void Writer::influences(const Primitive& primitive) const {
    const std::size_t width = primitive.extra_influences.empty() ? 4 : 8;
    std::vector<std::uint16_t> joints(width * primitive.influences.size());
    std::vector<float> weights(joints.size());
    std::size_t first = 0;
    for (const std::vector<Influences>* set : {&primitive.influences, &primitive.extra_influences}) {
        for (std::size_t vertex = 0; vertex < set->size(); ++vertex) {
            std::ranges::copy((*set)[vertex].joints, &joints[vertex * width + first]);
            std::copy_n(&(*set)[vertex].weights.x, 4, &weights[vertex * width + first]);
        }
        first += 4;
    }
    rows("joints", joints, width);
    rows("weights", weights, width);
}

} // namespace sinew::python
