// The rows of the playback benchmark.
#pragma once

#include <sinew/transform.h>

#include <random>

namespace sinew::bench {

inline constexpr int joint_count = 64;

class Dice {
public:
    [[nodiscard]] float between(float least, float most) {
        return least + (most - least) * static_cast<float>(engine_() >> 8U) / 0x1p24F;
    }
    [[nodiscard]] int below(int limit) { return static_cast<int>(engine_() % limit); }
    [[nodiscard]] glm::vec3 vector() { return glm::vec3{between(-1, 1), between(-1, 1), between(-1, 1)}; }

private:
    std::mt19937 engine_;
};

void compare_skinning();
void compare_sampling();
void time_crowd();

} // namespace sinew::bench
