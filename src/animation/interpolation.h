// The value of one track at one time, as glTF defines it.
#pragma once

#include <sinew/animation.h>

#include <cmath>

namespace sinew {

/// The shorter way from one rotation to another, at constant speed.
class Arc {
public:
    Arc(const glm::quat& from, const glm::quat& to) : from_(from), to_(to) {
        const float cosine = glm::dot(from, to);
        to_ = cosine < 0 ? -to : to;
        // Nearer than this, a straight line is as exact as a float.
        angle_ = std::abs(cosine) < 0.9995F ? std::acos(std::abs(cosine)) : 0;
    }

    [[nodiscard]] glm::quat at(float amount) const {
        const float from_share = angle_ > 0 ? std::sin((1 - amount) * angle_) : 1 - amount;
        const float to_share = angle_ > 0 ? std::sin(amount * angle_) : amount;
        return glm::normalize(from_ * from_share + to_ * to_share);
    }

private:
    glm::quat from_;
    glm::quat to_;
    float angle_ = 0;
};

/// One point of an `Arc`.
[[nodiscard]] glm::quat slerp(const glm::quat& from, const glm::quat& to, float amount);

/// Writes one value of the track to `out`, which is as wide as that. `time` clamps.
void sample_track(const Track& track, float time, std::span<float> out);

/// Sets the property that the track drives, which for a `Transform` may not be morph weights.
void sample_track(const Track& track, float time, Transform& local);
void sample_track(const Track& track, float time, Pose& pose);

} // namespace sinew
