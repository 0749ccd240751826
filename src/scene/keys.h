// The layout of a track's values.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// A cubic key is three values: in-tangent, value, out-tangent.
[[nodiscard]] inline std::size_t values_per_key(const Track& track) {
    return track.interpolation == Interpolation::cubic ? 3 : 1;
}

/// The floats in one value.
[[nodiscard]] inline std::size_t value_width(const Track& track) {
    return track.values.size() / (track.times.size() * values_per_key(track));
}

[[nodiscard]] inline glm::vec3 read_vec3(const float* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

[[nodiscard]] inline glm::quat read_quat(const float* xyzw) {
    return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

inline void write_value(float* xyz, const glm::vec3& value) {
    xyz[0] = value.x;
    xyz[1] = value.y;
    xyz[2] = value.z;
}

inline void write_value(float* xyzw, const glm::quat& value) {
    write_value(xyzw, glm::vec3(value.x, value.y, value.z));
    xyzw[3] = value.w;
}

/// Appends a step or linear key.
inline void add_key(Track& track, float time, const glm::vec3& value) {
    track.times.push_back(time);
    track.values.insert(track.values.end(), {value.x, value.y, value.z});
}

/// Appends a step or linear key, with the sign that lies nearer to the key before.
inline void add_key(Track& track, float time, glm::quat value) {
    if (!track.values.empty() && glm::dot(value, read_quat(&track.values[track.values.size() - 4])) < 0) {
        value = -value;
    }
    track.times.push_back(time);
    track.values.insert(track.values.end(), {value.x, value.y, value.z, value.w});
}

} // namespace sinew
