#include "pacing.h"

#include <tuple>

namespace sinew::viewer {
namespace {

constexpr double slow_frame_seconds = 0.045;
constexpr int slow_frames_to_tell = 3; // The first ones also compile shaders.
constexpr double rest_seconds = 0.25;

auto members_of(const Shot& shot) {
    const Camera& camera = shot.camera;
    const Overlays& overlays = shot.look.overlays;
    return std::tie(camera.target, camera.yaw, camera.pitch, camera.distance, camera.field_of_view, camera.orthographic,
                    camera.shift, shot.stage.min, shot.stage.max, shot.look.skinning, shot.look.floor,
                    overlays.skeleton, overlays.weights, overlays.wireframe, overlays.normals, overlays.joint);
}

} // namespace

Drawing Pacing::choose(const Pose& pose, const Shot& shot, double now, bool restless, bool drafts) {
    const bool same = known_ && pose.locals == pose_.locals && pose.morph_weights == pose_.morph_weights &&
                      members_of(shot) == members_of(shot_);
    if (same) {
        return coarse_ && (!drafts || (!restless && now - changed_ >= rest_seconds)) ? Drawing::full : Drawing::again;
    }
    pose_ = pose;
    shot_ = shot;
    changed_ = now;
    return drafts && slow_frames_ >= slow_frames_to_tell ? Drawing::draft : Drawing::full;
}

void Pacing::drew(Drawing drawing, double seconds) {
    known_ = true;
    coarse_ = drawing == Drawing::again ? coarse_ : drawing == Drawing::draft;
    if (drawing == Drawing::full) {
        slow_frames_ = seconds > slow_frame_seconds ? std::min(slow_frames_ + 1, slow_frames_to_tell) : 0;
    }
}

} // namespace sinew::viewer
