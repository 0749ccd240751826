#include "finishing/workpiece.h"

#include "finishing/hierarchy.h"
#include "finishing/human_bones.h"
#include "finishing/tuning.h"

#include <numeric>

namespace sinew::finishing {

Workpiece::Workpiece(const Character& original)
    : scene(original.scene()), places(scene.nodes.size()), layers(scene.clips.size(), false), original_(&original) {
    std::iota(places.begin(), places.end(), 0);
}

const Body& Workpiece::body() {
    if (!body_) {
        body_ = original_ != nullptr ? stated_body(*original_) : read_character(scene);
    }
    return *body_;
}

void Workpiece::changed() {
    body_.reset();
    original_ = nullptr;
}

void Workpiece::placed(const Transform& change) {
    placing = to_matrix(change) * placing;
    if (!body_ || angle_between(change.rotation * upward, upward) > tuning::keys::stray) {
        changed(); // A body that was tipped over has another floor.
        return;
    }
    const float factor = change.scale.x;
    Body& body = *body_;
    transform(body.skeleton, {.scale = change.scale});
    for (float* length : {&body.height, &body.size, &body.leg_length}) {
        *length *= factor;
    }
    body.stage = {change.rotation * (factor * body.stage.translation) + change.translation,
                  change.rotation * body.stage.rotation};
    body.from_scene.rotation *= glm::conjugate(change.rotation);
    body.from_scene.translation = factor * body.from_scene.translation - body.from_scene.rotation * change.translation;
}

std::vector<Index> Workpiece::arrange(std::vector<bool> dropped) {
    std::vector<glm::vec2> spans;
    spans.reserve(scene.clips.size());
    for (const Clip& clip : scene.clips) {
        spans.emplace_back(start_time(clip), duration(clip));
    }
    std::vector<Index> now = finishing::arrange(scene, std::move(dropped));
    for (std::size_t clip = 0; clip < spans.size(); ++clip) {
        restore_duration(scene, scene.clips[clip], spans[clip].x, spans[clip].y);
    }
    for (Index& place : places) {
        place = place == none ? none : now[place];
    }
    root = root == none ? none : now[root];
    changed();
    return now;
}

} // namespace sinew::finishing
