// The shaders' source files, which the build embeds.
#pragma once

namespace sinew::drawing::shader_text {

extern const char* const prelude_glsl;
extern const char* const prelude_hlsl;
extern const char* const declarations;
extern const char* const mesh_vertex;
extern const char* const mesh_pixel;
extern const char* const screen_vertex;
extern const char* const screen_pixel;

} // namespace sinew::drawing::shader_text
