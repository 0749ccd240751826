// Lets HLSL read the shared shader bodies. They keep to what Wine 8 compiles: see docs/methods/rendering.md.
#define sqrt(x) pow(abs(x), 0.5)

#define CONSTANTS(name, slot) cbuffer name : register(slot)
#define TEXTURE(name, sampler_name, slot, sampler_slot) \
    Texture2D name : register(slot); SamplerState sampler_name : register(sampler_slot);
#define SAMPLE(name, sampler_name, uv) name.Sample(sampler_name, uv)
#define LOAD(name, x, y) name.Load(int3((int)(x), (int)(y), 0))
// The back end has resolved the samples already.
#define MULTISAMPLED_TEXTURE(name, slot) Texture2D name : register(slot);
#define RESOLVE(name, p) name.Load(int3((int2)(p), 0))
// SV_IsFrontFace is out of reach, so the back end draws each side by itself and says which it is.
#define FACING placement.w

#define VARYING(type, name, semantic) type name : semantic;
#define VARYINGS_BEGIN struct Varyings { float4 clip_position : SV_Position;
#define VARYINGS_END };

#define VERTEX_INPUTS Varyings main(
#define ATTRIBUTE(type, name, slot, semantic) type name : semantic,
#define VERTEX_BEGIN float3 a_position : ATTRIBUTE0) { Varyings result;
#define VERTEX_END(p) result.clip_position = p; return result; }

#define PIXEL_BEGIN float4 main(Varyings pixel) : SV_Target {
#define PIXEL_END(colour) return colour; }
