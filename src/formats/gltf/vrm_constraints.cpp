// The constraints that a file's nodes declare with VRMC_node_constraint.
#include "formats/gltf/kept_reading.h"

#include <sinew/constraints.h>

#include <algorithm>

namespace sinew {
namespace gltf {
namespace {

/// Its source is the number that the node had in the file.
std::optional<Constraint> read_constraint(const Json& constraint) {
    for (const auto& [key, kind] : {std::pair{"roll", ConstraintKind::roll},
                                    {"aim", ConstraintKind::aim},
                                    {"rotation", ConstraintKind::rotation}}) {
        const Json spec = member_at(constraint, {key});
        const std::string axis = text_at(spec, kind == ConstraintKind::roll ? "rollAxis" : "aimAxis");
        const bool has_axis = !axis.empty() && axis.back() >= 'X' && axis.back() <= 'Z';
        if (spec.is_object() && (has_axis || kind == ConstraintKind::rotation)) {
            Constraint found{kind, none, index_at(spec, "source"), glm::vec3(0),
                             std::clamp(number_at(spec, "weight", 1), 0.0F, 1.0F)};
            found.axis[has_axis ? axis.back() - 'X' : 0] = axis.starts_with("Negative") ? -1.0F : 1.0F;
            return found;
        }
    }
    return std::nullopt;
}

/// A node waits for its parent and its source. A circle is cut where it closes.
std::vector<Constraint> in_order_of_need(const Scene& scene, const std::map<Index, Constraint>& by_node) {
    std::vector<Constraint> ordered;
    std::vector<bool> seen(scene.nodes.size(), false);
    std::vector<std::pair<Index, bool>> pending; // With whether all that it waits for has been done.
    for (const auto& [first, unused] : by_node) {
        for (pending.emplace_back(first, false); !pending.empty();) {
            const auto [node, ready] = pending.back();
            pending.pop_back();
            const auto own = by_node.find(node);
            if (ready) {
                ordered.push_back(own->second);
            } else if (node != none && !seen[node]) {
                seen[node] = true;
                if (own != by_node.end()) {
                    pending.insert(pending.end(), {{node, true}, {own->second.source, false}});
                }
                pending.emplace_back(scene.nodes[node].parent, false);
            }
        }
    }
    return ordered;
}

} // namespace
} // namespace gltf

std::vector<Constraint> vrm_constraints(const Scene& scene) {
    std::map<Index, Constraint> by_node;
    std::map<const KeptFile*, std::multimap<Index, Index>> numbers;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Kept& kept = scene.nodes[node].kept;
        if (kept_text(kept).find("VRMC_node_constraint") == std::string_view::npos) {
            continue;
        }
        if (!numbers.contains(kept.file.get())) {
            numbers[kept.file.get()] = gltf::nodes_by_number(scene, kept, gltf::List::nodes);
        }
        const JsonDocument document(kept_text(kept), "a node's constraint");
        std::optional<Constraint> constraint = gltf::read_constraint(
            gltf::member_at(document.root(), {"extensions", "VRMC_node_constraint", "constraint"}));
        const std::multimap<Index, Index>& nodes = numbers[kept.file.get()];
        if (const auto source = constraint ? nodes.find(constraint->source) : nodes.end();
            source != nodes.end() && source->second != node) {
            constraint->node = node;
            constraint->source = source->second;
            by_node.emplace(node, *constraint);
        }
    }
    return gltf::in_order_of_need(scene, by_node);
}

} // namespace sinew
