// What every part of the conversion to a scene reads: the file's objects and its settings.
#pragma once

#include "formats/fbx/objects.h"

#include <glm/gtc/quaternion.hpp>

#include <string>

namespace sinew::fbx {

/// FBX counts time in ticks, so that every usual frame rate divides a second.
inline constexpr std::int64_t classic_ticks_a_second = 46'186'158'000;

/// The programs whose use of the format differs from Autodesk's.
enum class Exporter { other, blender, sinew };

struct Source {
    /// `parsed` must outlive the source.
    Source(const Document& parsed, std::uint64_t file_bytes);

    const Document& document;
    Objects objects;
    mutable Budget budget;
    Exporter exporter = Exporter::other;

    double metres = 0.01; ///< In one of the file's units.
    /// Turns the file's axes into the scene's. After that, a left-handed file still has to be mirrored in Z.
    glm::dquat axes{1, 0, 0, 0};
    bool is_left_handed = false;

    double ticks_a_second = classic_ticks_a_second;
    double frames_a_second = 30;
};

} // namespace sinew::fbx
