#include "joint_editor.h"

namespace sinew::viewer {

JointEditor::JointEditor(const Scene& scene, const RigReport& fitting)
    : markers_(fitting.markers), twins_(fitting.twins), parents_(markers_.size(), none) {
    std::vector<Index> marker_of_node(scene.nodes.size(), none);
    for (std::size_t i = 0; i < markers_.size(); ++i) {
        markers_[i].position = transform_point(to_affine(fitting.placement), markers_[i].position);
        if (const Index node = find_node(scene, markers_[i].joint); node != none) {
            marker_of_node[node] = static_cast<Index>(i);
            parents_[i] = scene.nodes[node].parent == none ? none : marker_of_node[scene.nodes[node].parent];
        }
    }
}

void JointEditor::undo() {
    if (changed()) {
        markers_ = std::move(earlier_.back());
        earlier_.pop_back();
    }
}

void JointEditor::move(std::size_t marker, glm::vec3 offset, bool branch) {
    const bool has_twin = twins_[marker] != none;
    if (mirrored && !has_twin) {
        offset.x = 0;
    }
    std::vector<bool> moved(markers_.size(), false);
    for (std::size_t i = marker; i < markers_.size(); ++i) {
        moved[i] = i == marker || (branch && parents_[i] != none && moved[parents_[i]]);
        if (!moved[i]) {
            continue;
        }
        markers_[i].position += offset;
        if (mirrored && has_twin && twins_[i] != none) {
            markers_[twins_[i]].position += offset * glm::vec3(-1, 1, 1);
        }
    }
}

} // namespace sinew::viewer
