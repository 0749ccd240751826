// Skinned skeletons, joint by joint, with odd local axes and a box of flesh on each bone.
#pragma once

#include "bodies.h"

#include <glm/matrix.hpp>

namespace sinew::test {

class Builder {
public:
    Builder() { add("Root", "", {}, {}); }

    /// A joint at `start`, which moves a box that reaches to `end`, if that differs.
    std::string add(const std::string& name, const std::string& parent, const glm::vec3& start, const glm::vec3& end,
                    float margin = 0.02F) {
        const auto count = static_cast<float>(scene_.nodes.size());
        const glm::quat axes =
            turn_about(glm::normalize(glm::vec3(std::sin(count), 1, std::cos(3 * count))), 47 * count);
        const Index above = parent.empty() ? none : find_node(scene_, parent);
        model_.push_back(to_matrix(Transform{start, axes}));
        const glm::mat4 local = above == none ? model_.back() : glm::inverse(model_[above]) * model_.back();
        scene_.nodes.push_back({.name = name, .parent = above, .local = to_transform(local)});
        scene_.nodes.back().local.scale = glm::vec3(1);
        if (start != end) {
            add_box(start, end, name == "Head" ? 0.09F : margin);
        }
        return name;
    }

    /// Joints `name`1, `name`2 and so on, at all of `points` but the last.
    std::string chain(const std::string& name, std::string parent, const std::vector<glm::vec3>& points,
                      float margin = 0.02F) {
        for (std::size_t i = 0; i + 1 < points.size(); ++i) {
            const std::string numbered = name + std::to_string(i + 1);
            parent = add(numbered, parent, points[i], points[i + 1], margin);
        }
        return parent;
    }

    Scene finish(bool flesh) {
        Skin skin;
        for (const glm::mat4& matrix : model_) {
            skin.joints.push_back(std::ssize(skin.joints));
            skin.inverse_binds.push_back(glm::inverse(matrix));
        }
        scene_.skins.push_back(skin);
        if (flesh) {
            scene_.meshes.push_back({.primitives = {boxes_}});
            scene_.nodes.push_back({.name = "Body", .mesh = 0, .skin = 0});
        }
        validate(scene_);
        return scene_;
    }

private:
    void add_box(const glm::vec3& start, const glm::vec3& end, float margin) {
        const glm::vec3 low = glm::min(start, end) - margin;
        const glm::vec3 high = glm::max(start, end) + margin;
        for (const int corner : {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}) {
            boxes_.indices.push_back(boxes_.positions.size() + corner);
        }
        for (int corner = 0; corner < 8; ++corner) {
            boxes_.positions.push_back(glm::mix(low, high, glm::vec3(corner % 2, corner / 2 % 2, corner / 4)));
            boxes_.influences.push_back({{static_cast<std::uint16_t>(model_.size() - 1), 0, 0, 0}, {1, 0, 0, 0}});
        }
    }

    Scene scene_;
    Primitive boxes_;
    std::vector<glm::mat4> model_;
};

} // namespace sinew::test
