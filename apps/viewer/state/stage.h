// How the document's scene is shown: its pose, the camera and the overlays.
#pragma once

#include "joint_tree.h"
#include "orbit.h"
#include "playback.h"
#include "posing.h"

#include <sinew/springs.h>

namespace sinew::viewer {

class Stage {
public:
    Playback playback;
    Posing posing;
    Orbit orbit;
    Look look;             ///< Its overlays hold the picked joint.
    std::string complaint; ///< Why the spring bones do not play, until someone has told the user.

    /// Shows a new model, framed and playing its first clip.
    void open(std::shared_ptr<const Scene> scene);

    /// Shows another revision of the model. The clip and the picked joint carry over by name, and the camera stays.
    void revise(std::shared_ptr<const Scene> scene);

    void play(Index clip);

    /// Frames the model in the pose that it has.
    void frame();

    /// Samples the clip, lets `adjust` change the pose, adds the user's own changes, then lets an avatar's spring bones
    /// swing for `seconds`. Returns whether they still move.
    bool update_pose(const std::function<void(Pose&)>& adjust = {}, float seconds = 0);

    /// Moves the camera along with a character that travels.
    void follow();

    [[nodiscard]] const std::shared_ptr<const Scene>& scene() const { return scene_; }
    [[nodiscard]] const JointTree& tree() const { return tree_; }
    [[nodiscard]] const Pose& pose() const { return pose_; }
    [[nodiscard]] const std::vector<Affine>& model() const { return model_; }
    [[nodiscard]] const Bounds& default_bounds() const { return default_bounds_; }
    [[nodiscard]] Shot shot() const;

private:
    void set_scene(std::shared_ptr<const Scene> scene, Index clip);
    void measure_clip();
    [[nodiscard]] glm::vec3 joint_centre() const;

    std::shared_ptr<const Scene> scene_ = std::make_shared<Scene>();
    JointTree tree_;
    std::vector<glm::vec3> bends_;
    std::optional<SpringSolver> springs_;
    float posed_time_ = 0; ///< Of the clip, in `pose_`.
    Pose pose_;
    std::vector<Affine> model_;
    Bounds default_bounds_;
    Bounds clip_bounds_;
    glm::vec3 framed_centre_{0.0F};
};

} // namespace sinew::viewer
