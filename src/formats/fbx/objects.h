// A document's objects, their properties, and the connections between them.
#pragma once

#include "formats/fbx/document.h"

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <optional>

namespace sinew::fbx {

/// One entry of a list of properties.
struct Setting {
    std::string_view name{};
    Values values{};

    Setting() = default;
    explicit Setting(const Record& entry);

    [[nodiscard]] bool exists() const { return !values.empty(); }
    [[nodiscard]] Value value() const { return Values(values).next(); }
    [[nodiscard]] double number(double fallback) const { return value().number(fallback); }
    /// A single number stands for all three.
    [[nodiscard]] glm::dvec3 vector(const glm::dvec3& fallback) const;
};

/// The list of properties in an object's or a template's record.
[[nodiscard]] const Record& settings_of(const Record& owner);
[[nodiscard]] Setting find_setting(const Record& settings, std::string_view name);

/// The 16 numbers of a record, or nothing where they are missing or have no inverse.
[[nodiscard]] std::optional<glm::dmat4> read_matrix(const Record& record);

enum class Kind { other, model, geometry, material, texture, video, deformer, pose, stack, layer, curve_node, curve };

struct Object;

/// The far end of a connection, and the property of the receiving object that it feeds, if any.
struct Link {
    const Object* object = nullptr;
    std::string_view property{};
};

struct Object {
    Kind kind = Kind::other;
    std::uint32_t index = 0; ///< In `Objects::all`.
    std::string_view name{};
    std::string_view type{}; ///< Such as "Mesh", "LimbNode" or "Cluster".
    const Record* record = &no_record;
    const Record* defaults = &no_record; ///< The properties of its kind's template.
    std::span<const Link> inputs{};      ///< What is connected to it, in the file's order.
    std::span<const Link> outputs{};

    /// Its own property, or else the template's.
    [[nodiscard]] Setting setting(std::string_view property) const;

    /// The inputs of a kind and, unless that is empty, a type.
    [[nodiscard]] std::vector<const Object*> inputs_of(Kind input_kind, std::string_view input_type = {}) const;
};

/// Version 6100 keeps a mesh inside its model. Here it is an object of its own, as in later versions.
class Objects {
public:
    explicit Objects(const Document& document);
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;

    [[nodiscard]] std::span<const Object> all() const { return objects_; }

    /// The object that a number, or in version 6100 a name, refers to; or null.
    [[nodiscard]] const Object* find(const Value& reference) const;

private:
    struct Slot {
        std::uint64_t id = 0;
        const Object* object = nullptr;
    };
    struct Connection {
        const Object* from;
        const Object* to;
        std::string_view property;
    };

    [[nodiscard]] std::size_t slot_of(std::uint64_t id) const;
    void add(Object object, const Value& reference);
    void read_objects(const Document& document);
    [[nodiscard]] std::vector<Connection> read_connections(const Record& list) const;
    void link(std::span<const Connection> connections);
    void refuse_cycles() const;

    std::vector<Object> objects_;
    std::vector<Slot> table_; ///< Open addressing.
    std::vector<Link> links_;
};

} // namespace sinew::fbx
