// Dragging the joints that `rig` fitted, before binding to them again.
#pragma once

#include <sinew/rig.h>

namespace sinew::viewer {

class JointEditor {
public:
    /// `scene` is the rigged one. Markers here are in its space.
    JointEditor(const Scene& scene, const RigReport& fitting);

    [[nodiscard]] const std::vector<Marker>& markers() const { return markers_; }
    [[nodiscard]] Index parent(std::size_t marker) const { return parents_[marker]; }
    [[nodiscard]] bool changed() const { return !earlier_.empty(); }

    /// Starts a step that `undo` takes back.
    void begin_drag() { earlier_.push_back(markers_); }
    void undo();

    /// Moves a joint, and with `branch` all below it.
    void move(std::size_t marker, glm::vec3 offset, bool branch);

    /// A joint's twin then moves as its mirror image, and a joint without one stays on the midline.
    bool mirrored = true;

private:
    std::vector<Marker> markers_;
    std::vector<Index> twins_;
    std::vector<Index> parents_;
    std::vector<std::vector<Marker>> earlier_;
};

} // namespace sinew::viewer
