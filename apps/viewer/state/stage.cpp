#include "stage.h"

#include <sinew/dressing.h>

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

/// The item of `after` that has the name of `before`'s at `index`, preferring the same place.
template <typename Named>
Index namesake(const std::vector<Named>& before, Index index, const std::vector<Named>& after) {
    if (index == none) {
        return none;
    }
    const auto matches = [&](const Named& item) { return item.name == before[index].name; };
    if (static_cast<std::size_t>(index) < after.size() && matches(after[index])) {
        return index;
    }
    const auto found = std::find_if(after.begin(), after.end(), matches);
    return found == after.end() ? none : static_cast<Index>(found - after.begin());
}

} // namespace

void Stage::set_scene(std::shared_ptr<const Scene> scene, std::shared_ptr<const Measures> measures, Index clip) {
    scene_ = std::move(scene);
    measures_ = std::move(measures);
    constraints_ = vrm_constraints(*scene_);
    springs_.reset();
    try {
        springs_.emplace(*scene_, vrm_springs(*scene_));
    } catch (const Error& error) {
        complaint = error.what();
    }
    playback.cut_to(*scene_, clip);
}

/// Until the new bounds come, the old ones serve.
void Stage::measure_clip() {
    const Index clip = playback.clip();
    const auto make = [scene = scene_, clip] { return bounds(*scene, scene->clips[clip]); };
    if (const Bounds* known = clip == none ? &default_bounds() : clips_.get({scene_, clip}, make)) {
        clip_bounds_ = *known;
    }
}

const Survey* Stage::survey(bool wait) {
    return surveys_.get(
        scene_, [scene = scene_, measures = measures_] { return survey_of(*scene, measures->bends); }, wait);
}

const std::vector<std::string>* Stage::sockets() {
    return sockets_.get(scene_, [scene = scene_] {
        std::vector<std::string> names;
        for (const Socket& socket : find_sockets(*scene)) {
            names.push_back(socket.name);
        }
        return names;
    });
}

bool Stage::in_bind_pose() const {
    return bound && playback.clip() == none && !posing.test_pose && posing.turns.empty();
}

void Stage::open(std::shared_ptr<const Scene> scene, std::shared_ptr<const Measures> measures) {
    measures = measures ? measures : measure(*scene, true);
    clip_bounds_ = measures->first_clip_bounds;
    posing = {};
    look.overlays.joint = none;
    const Index clip = scene->clips.empty() ? none : 0;
    set_scene(std::move(scene), std::move(measures), clip);
    playback.playing = clip != none;
    orbit.look_from(View::three_quarter);
    frame();
}

void Stage::revise(std::shared_ptr<const Scene> scene, std::shared_ptr<const Measures> measures) {
    measures = measures ? measures : measure(*scene);
    const std::shared_ptr<const Scene> before = scene_;
    const Bounds bounds_before = default_bounds();
    const float time = playback.time();
    const Index clip = namesake(before->clips, playback.clip(), scene->clips);
    set_scene(std::move(scene), std::move(measures), clip);
    playback.seek(time);
    look.overlays.joint = namesake(before->nodes, look.overlays.joint, scene_->nodes);

    const auto turns = std::exchange(posing.turns, {});
    for (const auto& [node, angles] : turns) {
        if (const Index kept = namesake(before->nodes, node, scene_->nodes); kept != none) {
            posing.turns[kept] = angles;
        }
    }
    posing.morphs.clear();
    posing.shifts.clear();
    update_pose();

    // A model that was turned upright or rescaled would be lost from view.
    const float change = glm::distance(default_bounds().size(), bounds_before.size()) +
                         glm::distance(default_bounds().centre(), bounds_before.centre());
    if (change > 0.4F * glm::length(bounds_before.size())) {
        clip_bounds_ = default_bounds();
        frame();
    }
}

void Stage::play(Index clip) {
    playback.fade_to(*scene_, clip);
    posing.test_pose = posing.test_pose && clip == none;
}

void Stage::frame() {
    update_pose();
    framed_centre_ = joint_centre();
    Bounds subject = bounds(*scene_, pose_);
    if (tree().joints.empty()) {
        subject = clip_bounds_;
    } else if (!subject.empty()) {
        subject.add({subject.min.x, clip_bounds_.min.y, subject.min.z});
        subject.add({subject.max.x, clip_bounds_.max.y, subject.max.z});
    }
    orbit.frame(subject);
}

bool Stage::update_pose(const std::function<void(Pose&)>& adjust, float seconds) {
    measure_clip();
    if (in_bind_pose()) {
        pose_ = bind_pose(*scene_);
        model_ = local_to_model(*scene_, pose_);
        return false;
    }
    playback.sample_into(*scene_, pose_);
    if (springs_) { // They stand in for any swing that is baked into the clip.
        for (const SpringJoint& joint : springs_->springs().joints) {
            pose_.locals[joint.node].rotation = scene_->nodes[joint.node].local.rotation;
        }
    }
    if (adjust) {
        adjust(pose_);
    }
    apply_posing(posing, measures_->bends, pose_);
    apply_constraints(*scene_, constraints_, pose_);
    const bool went_back = std::exchange(posed_time_, playback.time()) > playback.time(); // As a loop does.
    const float passed = went_back ? 0 : seconds * (playback.playing ? playback.speed : 1);
    const bool swinging = springs_ && springs_->advance(passed, pose_);
    model_.resize(scene_->nodes.size());
    local_to_model(*scene_, pose_, model_);
    return swinging;
}

glm::vec3 Stage::joint_centre() const {
    glm::vec3 centre(0.0F);
    for (const Index joint : tree().joints) {
        centre += translation(model_[joint]) / static_cast<float>(tree().joints.size());
    }
    return centre;
}

void Stage::follow() {
    if (!bound && posing.turns.empty() && !posing.test_pose) {
        orbit.follow(joint_centre() - framed_centre_);
    }
}

Shot Stage::shot() const {
    Shot shot{.camera = orbit.camera(), .stage = clip_bounds_, .look = look};
    shot.look.floor = look.floor && !shot.camera.orthographic;
    return shot;
}

} // namespace sinew::viewer
