#include "render/program.h"

#include "render/constants.h"
#include "render/shader_text.h"

#include <sinew/scene.h>

#include <utility>

namespace sinew::drawing {

static_assert(sizeof(Influences) == 24 && offsetof(Influences, weights) == 8, "`stream_layouts` relies on this");

std::string shader_source(Program program, ShaderStage stage, const char* prelude) {
    constexpr std::array<std::pair<const char*, Program>, 19> macros{{
        {"INDEXED", feature::indexed},
        {"DUAL_QUATERNION", feature::dual_quaternion},
        {"GEOMETRY_BLEND", feature::geometry_blend},
        {"EIGHT_INFLUENCES", feature::eight_influences},
        {"INSTANCED", feature::instanced},
        {"STROKES", feature::strokes},
        {"VERTEX_COLOURS", feature::vertex_colours},
        {"HEAT_MAP", feature::heat_map},
        {"BASE_MAP", feature::base_map},
        {"SURFACE_MAPS", feature::surface_maps},
        {"NORMAL_MAP", feature::normal_map},
        {"TEXTURED", feature::textured},
        {"LIT", feature::lit},
        {"SHADOWED", feature::shadowed},
        {"HEIGHTS", feature::heights},
        {"GATHER", feature::gather},
        {"BLUR", feature::blur},
        {"ENLARGE", feature::enlarge},
        {"SCREEN", feature::screen},
    }};
    const bool vertex = stage == ShaderStage::vertex;
    std::string source;
    const auto define = [&source](const char* name, const std::string& value) {
        source.append("#define ").append(name).append(" ").append(value).append("\n");
    };
    define("VERTEX_STAGE", vertex ? "1" : "0");
    define("PALETTE_WIDTH", std::to_string(palette_width).append(".0"));
    for (const auto& [name, features] : macros) {
        define(name, (program & features) != 0 ? "1" : "0");
    }
    source.append(prelude).append(shader_text::declarations);
    if ((program & feature::screen) != 0) {
        return source + (vertex ? shader_text::screen_vertex : shader_text::screen_pixel);
    }
    return source + (vertex ? shader_text::mesh_vertex : shader_text::mesh_pixel);
}

} // namespace sinew::drawing
