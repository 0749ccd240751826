// EXT_mesh_gpu_instancing. Each instance becomes a child node, so that nothing else need know of them. The writer
// folds those back.
#include "formats/gltf/import.h"
#include "platform/fail.h"
#include "platform/limits.h"

#include <utility>

namespace sinew::gltf {
namespace {

std::vector<Transform> instance_transforms(Import& file, const Json& attributes, std::size_t count) {
    const auto read = [&]<typename Value>(const char* name, const Value& fallback) {
        std::vector<Value> values = file.accessors.values<Value>(attributes[name]);
        if (attributes[name] && values.size() != count) {
            attributes[name].fail(fmt::format("has {} values for {} instances", values.size(), count));
        }
        values.resize(count, fallback);
        return values;
    };
    const std::vector translations = read("TRANSLATION", glm::vec3(0.0F));
    const std::vector rotations = read("ROTATION", glm::vec4(0, 0, 0, 1));
    const std::vector scales = read("SCALE", glm::vec3(1.0F));
    std::vector<Transform> transforms;
    for (std::size_t i = 0; i < count; ++i) {
        const glm::vec4& q = rotations[i];
        transforms.push_back({translations[i], glm::normalize(glm::dquat(q.w, q.x, q.y, q.z)), scales[i]});
    }
    return transforms;
}

void add_instances(Import& file, Index source, const Json& attributes) {
    std::vector<Node>& nodes = file.scene.nodes;
    const Index holder = file.nodes[source];
    const std::size_t count = file.accessors.layout(attributes.members().front().second).count;
    if (nodes.size() + count > limits::nodes) {
        attributes.fail(fmt::format("has {} instances, and with them the file has more nodes than the limit of {}",
                                    count, limits::nodes),
                        ErrorKind::limit);
    }
    const std::size_t each =
        sizeof(Node) + nodes[holder].name.size() + sizeof(float) * nodes[holder].morph_weights.size();
    file.buffers.reserve(attributes, static_cast<double>(count * each));
    std::vector<VertexAttribute>& own = file.origin->instancing[source];
    for (const auto& [name, reference] : attributes.members()) {
        if (name != "TRANSLATION" && name != "ROTATION" && name != "SCALE") {
            if (auto attribute = read_attribute(file, name, reference, count)) {
                own.push_back(std::move(*attribute));
            }
        }
    }
    Node instance{.parent = holder,
                  .mesh = std::exchange(nodes[holder].mesh, none),
                  .morph_weights = std::exchange(nodes[holder].morph_weights, {}),
                  .kept = file.keep(List::instances, source, "")};
    std::vector<Index>& added = file.instances[holder];
    for (const Transform& transform : instance_transforms(file, attributes, count)) {
        instance.name = fmt::format("{}_{}", nodes[holder].name, added.size());
        instance.local = transform;
        added.push_back(static_cast<Index>(nodes.size()));
        nodes.push_back(instance);
        file.aside.push_back(file.aside[holder]);
    }
}

} // namespace

void read_instances(Import& file) {
    for (Index source = 0; source < std::ssize(file.nodes); ++source) {
        const Json extensions = file.list(List::nodes)[source]["extensions"];
        if (!extensions.is_object() || file.nodes[source] == none) {
            continue;
        }
        const Json attributes = extensions["EXT_mesh_gpu_instancing"]["attributes"];
        const Node& node = file.scene.nodes[file.nodes[source]];
        if (attributes.members().empty() || node.mesh == none) {
            continue;
        }
        if (node.skin == none) {
            add_instances(file, source, attributes);
        } else {
            file.warn(attributes, WarningKind::left_out, "the instances of a skinned mesh are left out");
        }
    }
}

} // namespace sinew::gltf
