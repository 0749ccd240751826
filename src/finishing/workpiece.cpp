#include "finishing/workpiece.h"

#include "finishing/hierarchy.h"
#include "finishing/human_bones.h"

#include <numeric>

namespace sinew::finishing {

Workpiece::Workpiece(const Scene& original)
    : scene(original), places(original.nodes.size()), layers(original.clips.size(), false) {
    std::iota(places.begin(), places.end(), 0);
}

const Body& Workpiece::body() {
    if (!body_) {
        body_ = read_character(scene);
    }
    return *body_;
}

void Workpiece::arrange(std::vector<bool> dropped) {
    const std::vector<Index> now = finishing::arrange(scene, std::move(dropped));
    for (Index& place : places) {
        place = place == none ? none : now[place];
    }
    changed();
}

} // namespace sinew::finishing
