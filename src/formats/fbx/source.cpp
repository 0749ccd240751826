#include "formats/fbx/source.h"

#include <fast_float/fast_float.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>

namespace sinew::fbx {
namespace {

/// The rows are the file's right, up and front directions.
glm::dmat3 axis_matrix(const Record& settings) {
    glm::dmat3 matrix(0.0);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const auto axis = std::clamp<std::int64_t>(find_setting(settings, name).value().integer(row), 0, 2);
        matrix[static_cast<int>(axis)][row++] = find_setting(settings, name + "Sign").number(1) < 0 ? -1 : 1;
    }
    return glm::determinant(matrix) == 0 ? glm::dmat3(1.0) : matrix;
}

double frame_rate(const Record& root, const Record& settings) {
    // By TimeMode. Mode 14 is custom.
    constexpr std::array<double, 19> rates{30, 120, 100,  60,         50, 48, 30, 30,         30 / 1.001, 30 / 1.001,
                                           25, 24,  1000, 24 / 1.001, 0,  96, 72, 60 / 1.001, 120 / 1.001};
    const auto mode = static_cast<std::uint64_t>(find_setting(settings, "TimeMode").value().integer());
    double rate = mode < rates.size() ? rates[mode] : 0;
    if (const std::string_view legacy = root["Version5"]["Settings"]["FrameRate"].value().text(); mode == 0) {
        fast_float::from_chars(legacy.data(), legacy.data() + legacy.size(), rate);
    }
    if (rate == 0) {
        rate = find_setting(settings, "CustomFrameRate").number(0);
    }
    // The rate only spaces the samples of a curve, so it is kept to what serves for that.
    return rate > 0 ? std::clamp(rate, 12.0, 120.0) : rates[0];
}

} // namespace

Source::Source(const Document& parsed, std::uint64_t file_bytes)
    : document(parsed), objects(parsed), budget(file_bytes) {
    const Record& root = document.root();
    const Record& header = root["FBXHeaderExtension"];
    for (const std::string_view creator : {header["Creator"].value().text(), root["Creator"].value().text()}) {
        if (creator.starts_with("Blender")) {
            exporter = Exporter::blender;
        } else if (creator.starts_with("Sinew")) {
            exporter = Exporter::sinew;
        }
    }

    const Record& settings =
        settings_of(root["GlobalSettings"].exists() ? root["GlobalSettings"] : root["Objects"]["GlobalSettings"]);
    if (const double centimetres = find_setting(settings, "UnitScaleFactor").number(1); centimetres > 0) {
        metres = centimetres / 100;
    }
    glm::dmat3 matrix = axis_matrix(settings);
    is_left_handed = glm::determinant(matrix) < 0;
    for (int column = 0; is_left_handed && column < 3; ++column) {
        matrix[column].z = -matrix[column].z;
    }
    axes = glm::quat_cast(matrix);

    // Since its release of 2019.5, Autodesk's library may count in longer ticks.
    constexpr std::int64_t classic_definition = 127;
    if (header["OtherFlags"]["TCDefinition"].value().integer(classic_definition) != classic_definition) {
        ticks_a_second = 141'120'000;
    }
    frames_a_second = frame_rate(root, settings);
}

} // namespace sinew::fbx
