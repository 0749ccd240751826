// A BVH file as it is written. No scene yet.
#pragma once

#include <sinew/scene.h>

namespace sinew::bvh {

struct Channel {
    Property property; ///< A rotation is in degrees.
    int axis;
};

struct Joint {
    std::string name{};
    Index parent = none; ///< Always before this joint.
    bool is_end_site = false;
    glm::vec3 offset{0.0F};
    std::vector<Channel> channels{};
    std::size_t first_column = 0;
};

struct Take {
    std::vector<Joint> joints{};
    std::size_t columns = 0;
    std::size_t frames = 0;
    double frame_time = 0;       ///< Seconds.
    std::vector<float> values{}; ///< Finite; a row of `columns` for each frame.
    Warnings warnings{};
};

[[nodiscard]] Take parse(std::string_view text, const std::string& file_name);

} // namespace sinew::bvh
