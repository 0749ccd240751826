// What every stage sees. constants.h has the same blocks, and says what each member holds.
CONSTANTS(PassConstants, b0) {
    float4 clip_x;
    float4 clip_y;
    float4 clip_z;
    float4 clip_w;
    float4 stage;
    float4 eye;
    float4 viewport;
    float4 lights_x;
    float4 lights_y;
    float4 lights_z;
    float4 lights_red;
    float4 lights_green;
    float4 lights_blue;
    float4 studio_right;
    float4 studio_up;
    float4 studio_front;
    float4 shadow_u;
    float4 shadow_v;
    float4 shadow_shape;
    float4 filter_step;
    float4 filter_weights0;
    float4 filter_weights1;
    float4 filter_weights2;
    float4 filter_weights3;
    float4 filter_weights4;
    float4 ray_centre;
    float4 ray_right;
    float4 ray_up;
    float4 background;
    float4 backdrop;
};

// The exponents of the shadow map's two warps, as powers of 2. Heights span about 2, so the squares fit a float.
#define SHADOW_WARP float2(14.0, -7.0)

#if SCREEN
VARYINGS_BEGIN
    VARYING(float2, uv, TEXCOORD0)
VARYINGS_END
#else
CONSTANTS(DrawConstants, b1) {
    float4 matrix0_x;
    float4 matrix0_y;
    float4 matrix0_z;
    float4 matrix1_x;
    float4 matrix1_y;
    float4 matrix1_z;
    float4 matrix2_x;
    float4 matrix2_y;
    float4 matrix2_z;
    float4 matrix3_x;
    float4 matrix3_y;
    float4 matrix3_z;
    float4 placement;
    float4 depth_range;
    float4 base_colour;
    float4 emissive;
    float4 factors;
    float4 coverage;
    float4 base_u;
    float4 base_v;
    float4 surface_u;
    float4 surface_v;
    float4 normal_u;
    float4 normal_v;
    float4 occlusion_u;
    float4 occlusion_v;
    float4 emissive_u;
    float4 emissive_v;
};

VARYINGS_BEGIN
    VARYING(float3, position, TEXCOORD0)
#if LIT
    VARYING(float3, normal, TEXCOORD1)
#endif
#if NORMAL_MAP
    VARYING(float4, tangent, TEXCOORD2)
#endif
#if VERTEX_COLOURS
    VARYING(float4, colour, TEXCOORD3)
#endif
#if TEXTURED
    VARYING(float4, uv, TEXCOORD4)
#endif
VARYINGS_END
#endif
