// Every joint's path through a scene's first clip.
#pragma once

#include <sinew/animation.h>

#include <cmath>

namespace sinew::test {

/// Sampled at each half frame, which is where key poses have their keys.
class Performance {
public:
    explicit Performance(Scene scene) : scene_(std::move(scene)) {
        Pose pose;
        for (long half = 0; half <= std::lround(60 * duration(scene_.clips[0])); ++half) {
            sample(scene_, scene_.clips[0], static_cast<float>(half) / 60, pose);
            models_.push_back(local_to_model(scene_, pose));
        }
    }

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] int last() const { return static_cast<int>(models_.size()) - 1; }
    [[nodiscard]] const Affine& place(std::string_view joint, int half) const {
        return models_.at(half).at(find_node(scene_, joint));
    }
    [[nodiscard]] glm::vec3 at(std::string_view joint, int half) const { return translation(place(joint, half)); }

    /// The furthest that any joint is from where `other` has it, once the two have their hips over one spot.
    [[nodiscard]] float apart(int half, const Performance& other, int other_half) const {
        const glm::vec3 shift = (other.at("Hips", other_half) - at("Hips", half)) * glm::vec3(1, 0, 1);
        float furthest = 0;
        for (const Index node : scene_.skins[0].joints) {
            furthest = std::max(furthest, glm::distance(translation(models_[half][node]) + shift,
                                                        translation(other.models_[other_half][node])));
        }
        return furthest;
    }

private:
    Scene scene_;
    std::vector<std::vector<Affine>> models_;
};

} // namespace sinew::test
