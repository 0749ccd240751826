// The flags that finish a character, which `rig`, `animate` and `convert` share.
#pragma once

#include "job.h"

#include <sinew/finishing.h>

namespace sinew::cli {

class Finisher {
public:
    /// A command with an --fps of its own gives its value, which then only overrides that of --for.
    void declare(Arguments& arguments, const std::optional<float>* own_fps = nullptr);

    /// Applies --height early, for a command whose motions depend on the character's size.
    void resize(Job& job, Scene& scene) const;

    /// The scene with every flag applied.
    [[nodiscard]] Scene finished(Job& job, Scene scene) const;

    /// Reviews a finished scene, and saves it with the files of its clips and its levels of detail.
    void save(Job& job, Scene scene) const;

private:
    void declare_skeleton(Arguments arguments);
    void declare_files(Arguments arguments);
    [[nodiscard]] FinishOptions options_of(const Job& job, const Scene& scene) const;
    void check(const Job& job) const;

    std::optional<Engine> engine_;
    // What is given here overrides the engine's choice.
    std::optional<std::optional<RestPose>> rest_;
    std::optional<std::optional<JointNames>> names_;
    std::optional<bool> root_;
    std::optional<bool> humanoid_;
    std::optional<bool> drop_ends_;
    std::optional<bool> face_front_;
    std::optional<bool> centre_;
    std::optional<bool> mark_loops_;
    std::optional<bool> compress_;
    std::optional<float> height_;
    std::optional<float> fps_;
    const std::optional<float>* own_fps_ = nullptr;
    std::optional<int> influences_;
    std::optional<int> max_texture_;

    std::vector<std::string> kept_clips_;
    std::vector<std::string> renamed_clips_;
    bool split_clips_ = false;
    std::vector<float> lods_;
    std::vector<std::string> terms_;
};

/// Such as "no weight is lost".
[[nodiscard]] std::string loss_text(float loss);

} // namespace sinew::cli
