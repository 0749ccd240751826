// How the document's scene is shown: its pose, the camera and the overlays.
#pragma once

#include "background.h"
#include "measures.h"
#include "orbit.h"
#include "playback.h"
#include "posing.h"

#include <sinew/constraints.h>
#include <sinew/springs.h>

namespace sinew::viewer {

class Stage {
public:
    Playback playback;
    Posing posing;
    Orbit orbit;
    Look look;             ///< Its overlays hold the picked joint.
    std::string complaint; ///< Why the spring bones do not play, until someone has told the user.
    bool bound = false;    ///< Whether the bind pose is shown in place of the default pose.

    /// Shows a new model, framed and playing its first clip. Measures that are null are taken now.
    void open(std::shared_ptr<const Scene> scene, std::shared_ptr<const Measures> measures = nullptr);

    /// Shows another revision of the model. The clip and the picked joint carry over by name, and the camera stays.
    void revise(std::shared_ptr<const Scene> scene, std::shared_ptr<const Measures> measures = nullptr);

    void play(Index clip);

    /// Frames the model in the pose that it has.
    void frame();

    /// Samples the clip, lets `adjust` change the pose, adds the user's own changes, then lets an avatar's spring bones
    /// swing for `seconds`. Returns whether they still move.
    bool update_pose(const std::function<void(Pose&)>& adjust = {}, float seconds = 0);

    /// Moves the camera along with a character that travels.
    void follow();

    /// Null until it is ready. Asking starts it.
    [[nodiscard]] const Survey* survey(bool wait = false);
    [[nodiscard]] const Survey& await_survey() { return *survey(true); }

    /// The names of the body's sockets, in the same way.
    [[nodiscard]] const std::vector<std::string>* sockets();

    /// Whether one of those, or a clip's bounds, is on its way.
    [[nodiscard]] bool measuring() const { return surveys_.busy() || sockets_.busy() || clips_.busy(); }

    /// Whether the pose is the bind pose.
    [[nodiscard]] bool in_bind_pose() const;

    [[nodiscard]] const std::shared_ptr<const Scene>& scene() const { return scene_; }
    [[nodiscard]] const JointTree& tree() const { return measures_->tree; }
    [[nodiscard]] const Pose& pose() const { return pose_; }
    [[nodiscard]] const std::vector<Affine>& model() const { return model_; }
    [[nodiscard]] const Bounds& default_bounds() const { return measures_->default_bounds; }
    [[nodiscard]] Shot shot() const;

private:
    void set_scene(std::shared_ptr<const Scene> scene, std::shared_ptr<const Measures> measures, Index clip);
    void measure_clip();
    [[nodiscard]] glm::vec3 joint_centre() const;

    std::shared_ptr<const Scene> scene_ = std::make_shared<Scene>();
    std::shared_ptr<const Measures> measures_ = std::make_shared<Measures>();
    Background<std::shared_ptr<const Scene>, Survey> surveys_;
    Background<std::shared_ptr<const Scene>, std::vector<std::string>> sockets_;
    Background<std::pair<std::shared_ptr<const Scene>, Index>, Bounds> clips_;
    std::optional<SpringSolver> springs_;
    std::vector<Constraint> constraints_;
    float posed_time_ = 0; ///< Of the clip, in `pose_`.
    Pose pose_;
    std::vector<Affine> model_;
    Bounds clip_bounds_;
    glm::vec3 framed_centre_{0.0F};
};

} // namespace sinew::viewer
