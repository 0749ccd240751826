#include "values.h"

#include <algorithm>
#include <cmath>

namespace sinew::python {
namespace {

constexpr const char* capsule_name = "sinew.Kept";

} // namespace

py::object data_member(const char* name) {
    static const py::handle data = py::module_::import("sinew._data").release(); // It may outlive the interpreter.
    return data.attr(name);
}

void reading(const std::string& step, const std::function<void()>& read) {
    try {
        read();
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
    return py::bytes(text.data(), text.size()).attr("decode")("utf-8", "surrogateescape");
}

std::string text_from_python(py::handle object) {
    if (PyUnicode_Check(object.ptr()) == 0) {
        throw Misuse{std::string("must be a str, not ") + Py_TYPE(object.ptr())->tp_name};
    }
    return py::bytes(object.attr("encode")("utf-8", "surrogateescape"));
}

std::size_t word_from_python(py::handle object, std::span<const char* const> words) {
    const std::string word = text_from_python(object);
    std::string list;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (word == words[i]) {
            return i;
        }
        list += (i == 0 ? "" : ", ") + std::string(words[i]);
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
    if (PyObject_GetBuffer(object.ptr(), &view_, PyBUF_SIMPLE) != 0) {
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
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const Influences& four = (i % width < 4 ? primitive.influences : primitive.extra_influences)[i / width];
        joints[i] = four.joints[i % 4];
        weights[i] = four.weights[static_cast<int>(i % 4)];
    }
    rows("joints", joints, width);
    rows("weights", weights, width);
}

} // namespace sinew::python
