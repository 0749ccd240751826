// Lets GLSL 3.30 read the shared shader bodies, which spell types and functions as HLSL does.
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define lerp mix
#define saturate(x) clamp(x, 0.0, 1.0)

#define CONSTANTS(name, slot) layout(std140) uniform name
#define TEXTURE(name, sampler_name, slot, sampler_slot) uniform sampler2D name;
#define SAMPLE(name, sampler_name, uv) texture(name, uv)
#define LOAD(name, x, y) texelFetch(name, ivec2(int(x), int(y)), 0)
// Averaging the samples here spares a resolving blit, whose shader llvmpipe compiles anew in every process.
#define MULTISAMPLED_TEXTURE(name, slot) uniform sampler2DMS name;
#define RESOLVE(name, p) (0.25 * (texelFetch(name, ivec2(p), 0) + texelFetch(name, ivec2(p), 1) + \
                                  texelFetch(name, ivec2(p), 2) + texelFetch(name, ivec2(p), 3)))
#define FACING (gl_FrontFacing ? 1.0 : -1.0)

#define VARYING(type, name, semantic) type name;
#if VERTEX_STAGE
#define VARYINGS_BEGIN out Varyings {
#define VARYINGS_END } result;
#else
#define VARYINGS_BEGIN in Varyings {
#define VARYINGS_END } pixel;
layout(location = 0) out vec4 pixel_colour;
#endif

#define VERTEX_INPUTS
#define ATTRIBUTE(type, name, slot, semantic) layout(location = slot) in type name;
#define VERTEX_BEGIN layout(location = 0) in vec3 a_position; void main() {
// The bodies use Direct3D's depth range. Y_SIGN turns every picture but a window's over, so that row 0 is its top.
#define VERTEX_END(p) gl_Position = vec4(p.x, Y_SIGN * p.y, 2.0 * p.z - p.w, p.w); }

#define PIXEL_BEGIN void main() {
#define PIXEL_END(colour) pixel_colour = colour; }
