#include "formats/fbx/objects.h"

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace sinew::fbx {
namespace {

/// The most frequent first.
constexpr std::array<std::pair<std::string_view, Kind>, 12> kind_names{{{"AnimationCurve", Kind::curve},
                                                                        {"AnimationCurveNode", Kind::curve_node},
                                                                        {"Model", Kind::model},
                                                                        {"Deformer", Kind::deformer},
                                                                        {"Geometry", Kind::geometry},
                                                                        {"Material", Kind::material},
                                                                        {"Texture", Kind::texture},
                                                                        {"LayeredTexture", Kind::texture},
                                                                        {"Video", Kind::video},
                                                                        {"Pose", Kind::pose},
                                                                        {"AnimationStack", Kind::stack},
                                                                        {"AnimationLayer", Kind::layer}}};

Kind kind_of(std::string_view record_name) {
    for (const auto& [name, kind] : kind_names) {
        if (name == record_name) {
            return kind;
        }
    }
    return Kind::other;
}

/// A text file spells "Class::Name", and a binary one "Name\0\1Class".
std::string_view bare_name(std::string_view spelled, bool is_binary) {
    if (is_binary) {
        return spelled.substr(0, spelled.find('\0'));
    }
    const std::size_t colons = spelled.find("::");
    return colons == std::string_view::npos ? spelled : spelled.substr(colons + 2);
}

std::uint64_t id_of(const Value& reference) {
    return reference.is_text() ? std::hash<std::string_view>()(reference.text())
                               : static_cast<std::uint64_t>(reference.integer());
}

/// Whether a connection puts one object inside another of its kind. Other connections loop in sound files: a bone
/// deforms a mesh that hangs from that bone.
bool nests(const Object& object, const Link& link) {
    return link.object->kind == object.kind && object.kind != Kind::other && link.property.empty();
}

} // namespace

Setting::Setting(const Record& entry) : values(entry.values()) {
    name = values.next().text();
    for (int labels = entry.name() == "P" ? 3 : 2; labels > 0; --labels) {
        values.next();
    }
}

glm::dvec3 Setting::vector(const glm::dvec3& fallback) const {
    Values rest = values;
    const Value x = rest.next();
    if (x.is_number() && rest.empty()) {
        return glm::dvec3(x.number(fallback.x));
    }
    return {x.number(fallback.x), rest.next().number(fallback.y), rest.next().number(fallback.z)};
}

const Record& settings_of(const Record& owner) {
    const Record& modern = owner["Properties70"];
    return modern.exists() ? modern : owner["Properties60"];
}

Setting find_setting(const Record& settings, std::string_view name) {
    for (const Record& entry : settings) {
        if (entry.value().text() == name) {
            return Setting(entry);
        }
    }
    return {};
}

std::optional<glm::dmat4> read_matrix(const Record& record) {
    const Value array = record.value();
    const bool is_too_long = array.is_array() && peek<ArrayHeader>(array.bytes).count > 16;
    const std::vector<double> numbers = numbers_of<double>(is_too_long ? no_record : record);
    if (numbers.size() != 16) {
        return std::nullopt;
    }
    glm::dmat4 matrix(1.0);
    for (int column = 0; column < 4; ++column) {
        matrix[column] = {numbers[4 * column], numbers[4 * column + 1], numbers[4 * column + 2], column == 3 ? 1 : 0};
    }
    return std::isnormal(glm::determinant(matrix)) ? std::optional(matrix) : std::nullopt;
}

Setting Object::setting(std::string_view property) const {
    const Setting own = find_setting(settings_of(*record), property);
    return own.exists() ? own : find_setting(*defaults, property);
}

std::vector<const Object*> Object::inputs_of(Kind input_kind, std::string_view input_type) const {
    std::vector<const Object*> found;
    for (const Link& link : inputs) {
        if (link.object->kind == input_kind && (input_type.empty() || link.object->type == input_type)) {
            found.push_back(link.object);
        }
    }
    return found;
}

Objects::Objects(const Document& document) {
    read_objects(document);
    link(read_connections(document.root()["Connections"]));
    refuse_cycles();
}

std::size_t Objects::slot_of(std::uint64_t id) const {
    // The table's address salts the hash, so no file can be made whose ids all collide.
    std::uint64_t hash = (id ^ reinterpret_cast<std::uintptr_t>(table_.data())) * 0x9E3779B97F4A7C15;
    hash = (hash ^ (hash >> 32U)) * 0x9E3779B97F4A7C15 >> 32U;
    const std::size_t mask = table_.size() - 1;
    while (table_[hash & mask].object != nullptr && table_[hash & mask].id != id) {
        ++hash;
    }
    return hash & mask;
}

const Object* Objects::find(const Value& reference) const {
    const std::uint64_t id = id_of(reference);
    return id == 0 ? nullptr : table_[slot_of(id)].object;
}

void Objects::add(Object object, const Value& reference) {
    object.index = static_cast<std::uint32_t>(objects_.size());
    objects_.push_back(object);
    const std::uint64_t id = id_of(reference);
    if (Slot& slot = table_[slot_of(id)]; slot.object == nullptr) {
        slot = {id, &objects_.back()};
    }
}

void Objects::read_objects(const Document& document) {
    std::array<const Record*, kind_names.size()> templates{};
    templates.fill(&no_record);
    for (const Record& definition : document.root()["Definitions"]) {
        const Record& settings = settings_of(definition["PropertyTemplate"]);
        if (const Kind kind = kind_of(definition.value().text()); kind != Kind::other && settings.exists()) {
            templates[static_cast<std::size_t>(kind)] = &settings;
        }
    }
    const Record& list = document.root()["Objects"];
    std::size_t most = 0;
    for (const Record& record : list) {
        most += record.name() == "Model" ? 2 : 1;
    }
    objects_.reserve(most); // The table points into it.
    table_.resize(std::bit_ceil(most + most / 2 + 1));
    for (const Record& record : list) {
        Values values = record.values();
        const Value reference = values.next();
        Object object{.kind = kind_of(record.name()), .record = &record};
        object.name = bare_name((reference.is_text() ? reference : values.next()).text(), document.is_binary);
        object.type = values.next().text();
        object.defaults = templates[static_cast<std::size_t>(object.kind)];
        add(object, reference);
        if (object.kind == Kind::model && record["Vertices"].exists()) {
            add({.kind = Kind::geometry, .name = object.name, .type = "Mesh", .record = &record},
                record["NodeAttributeName"].value());
        }
    }
}

std::vector<Objects::Connection> Objects::read_connections(const Record& list) const {
    std::vector<Connection> connections;
    connections.reserve(list.descendants);
    for (const Record& record : list) {
        Values values = record.values();
        if (const std::string_view type = values.next().text(); type == "OO" || type == "OP") {
            const Connection connection{find(values.next()), find(values.next()), values.next().text()};
            if (connection.from != nullptr && connection.to != nullptr) {
                connections.push_back(connection);
            }
        }
    }
    for (const Object& object : objects_) {
        if (object.kind == Kind::model) {
            const bool holds_mesh = object.index + 1 < objects_.size() && (&object + 1)->record == object.record;
            const Object* mesh = holds_mesh ? &object + 1 : find((*object.record)["NodeAttributeName"].value());
            if (mesh != nullptr && mesh->kind == Kind::geometry) {
                connections.push_back({mesh, &object, {}});
            }
        }
    }
    return connections;
}

void Objects::link(std::span<const Connection> connections) {
    // A counting sort: each object has a run of inputs, then a run of outputs.
    std::vector<std::size_t> next(2 * objects_.size() + 1);
    for (const Connection& connection : connections) {
        ++next[2 * connection.to->index + 1];
        ++next[2 * connection.from->index + 2];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    links_.resize(next.back());
    const auto run = [&](std::size_t i) { return std::span(links_).subspan(next[i], next[i + 1] - next[i]); };
    for (Object& object : objects_) {
        object.inputs = run(2 * object.index);
        object.outputs = run(2 * object.index + 1);
    }
    for (const Connection& connection : connections) {
        links_[next[2 * connection.to->index]++] = {connection.from, connection.property};
        links_[next[2 * connection.from->index + 1]++] = {connection.to, connection.property};
    }
}

void Objects::refuse_cycles() const {
    // Objects are peeled from the inside out. Any that remain hold themselves.
    std::vector<std::uint32_t> inside(objects_.size());
    std::vector<const Object*> peeled;
    peeled.reserve(objects_.size());
    for (const Object& object : objects_) {
        for (const Link& input : object.inputs) {
            inside[object.index] += nests(object, input) ? 1 : 0;
        }
        if (inside[object.index] == 0) {
            peeled.push_back(&object);
        }
    }
    for (std::size_t i = 0; i < peeled.size(); ++i) {
        for (const Link& output : peeled[i]->outputs) {
            if (nests(*peeled[i], output) && --inside[output.object->index] == 0) {
                peeled.push_back(output.object);
            }
        }
    }
    for (const Object& object : objects_) {
        if (inside[object.index] > 0) {
            throw Fault(object.record->place,
                        fmt::format("the connections of {} \"{}\" form a cycle", object.record->name(), object.name));
        }
    }
}

} // namespace sinew::fbx
