// The passes over a whole target: two that turn heights into soft shadows, the one that finishes the picture, and one
// that enlarges a draft.
#if GATHER || BLUR || ENLARGE
TEXTURE(source_map, source_sampler, t7, s7)
#else
MULTISAMPLED_TEXTURE(source_map, t7)
#endif

#if GATHER

// Averages four texels of heights, as the shadow map's moments or as the floor's layers. The first three layers share
// each caster by its height, to be blurred more the higher it is. The fourth holds what nearly touches the floor.
#define ADD_TEXEL \
    uv = pixel.uv + corner * filter_step.xy; \
    heights = SAMPLE(source_map, source_sampler, uv); \
    warped = pow(float2(2.0, 2.0), SHADOW_WARP * clamp(heights.x, -2.0, 1.1)); \
    moments += float4(warped, warped * warped); \
    rise = saturate(max(heights.y, 0.0) / shadow_shape.z * float3(2.5, 0.7, 3.0)); \
    layers += float4(1.0 - rise.x, rise.x - rise.y, rise.y * 0.8, (1.0 - rise.z) * (1.0 - rise.z)) * \
              float(heights.y < 50.0);

PIXEL_BEGIN
    float4 moments = float4(0.0, 0.0, 0.0, 0.0);
    float4 layers = moments;
    float2 uv;
    float4 heights;
    float2 warped;
    float3 rise;
    float2 corner = float2(-1.0, -1.0); ADD_TEXEL
    corner = float2(1.0, -1.0); ADD_TEXEL
    corner = float2(-1.0, 1.0); ADD_TEXEL
    corner = float2(1.0, 1.0); ADD_TEXEL
    float4 colour = moments * filter_step.z + layers * filter_step.w;
PIXEL_END(colour)

#elif ENLARGE

PIXEL_BEGIN
    float4 colour = SAMPLE(source_map, source_sampler, pixel.uv);
PIXEL_END(colour)

#elif BLUR

#define ADD_PAIR \
    before -= filter_step.xy; \
    after += filter_step.xy; \
    pair = SAMPLE(source_map, source_sampler, before) + SAMPLE(source_map, source_sampler, after);

PIXEL_BEGIN
    float2 before = pixel.uv;
    float2 after = pixel.uv;
    float4 pair;
    float4 colour = SAMPLE(source_map, source_sampler, before) * filter_weights0;
    ADD_PAIR colour += pair * filter_weights1;
    ADD_PAIR colour += pair * filter_weights2;
    ADD_PAIR colour += pair * filter_weights3;
    ADD_PAIR colour += pair * filter_weights4;
PIXEL_END(colour)

#else

#if SHADOWED
TEXTURE(shadow_map, shadow_sampler, t5, s5)
#endif

PIXEL_BEGIN
    float2 screen = pixel.uv * float2(2.0, -2.0) + float2(-1.0, 1.0);
    float2 off_centre = screen - float2(0.0, 0.1);
    float glow = 1.0 / (1.0 + 0.75 * dot(off_centre, off_centre));
    float3 wall = lerp(float3(0.045, 0.055, 0.08), float3(0.2, 0.23, 0.285), glow);
    float shade = 0.0;
#if SHADOWED
    // The floor is where this pixel's ray meets the plane at height 0. It is a pool of light that fades into the wall.
    float3 across = ray_right.xyz * screen.x + ray_up.xyz * screen.y + ray_centre.xyz;
    float3 direction = across * eye.w - eye.xyz * (1.0 - eye.w);
    float3 origin = lerp(across, eye.xyz, eye.w);
    float seen = saturate(direction.y * -25.0) * float(eye.y > 0.0);
    float4 ground = float4(origin - direction * (origin.y / min(direction.y, -1.0e-4)), 1.0);
    float pool = 1.0 / (1.0 + 0.22 * dot(ground.xz, ground.xz));
    wall = lerp(wall, float3(0.42, 0.43, 0.46), pool * pool * seen);
    float2 shadow_uv = float2(dot(shadow_u, ground), dot(shadow_v, ground));
    float4 layers = SAMPLE(shadow_map, shadow_sampler, shadow_uv);
    float2 inside = saturate(25.0 - 50.0 * abs(shadow_uv - 0.5));
    float light = (1.0 - 0.6 * saturate(layers.x + layers.y + layers.z)) * (1.0 - 0.8 * saturate(layers.w * 1.3));
    // On a clear background the shadow ends before the picture does.
    float2 framed = saturate(7.0 - 7.0 * abs(screen));
    shade = (1.0 - light) * seen * inside.x * inside.y * lerp(framed.x * framed.y, 1.0, background.a);
#endif
    float4 behind = float4(lerp(background.rgb, wall, backdrop.x), 1.0) * background.a;
    behind = behind * (1.0 - shade) + float4(0.0, 0.0, 0.0, shade);

    float2 cell = floor(pixel.uv * viewport.xy);
    float4 model = RESOLVE(source_map, cell);
    float4 whole = model + behind * (1.0 - model.a);
    float3 straight = clamp(whole.rgb / max(whole.a, 1.0e-4), 1.0e-8, 1.0);
    float3 curve = 1.055 * pow(straight, float3(0.41666667, 0.41666667, 0.41666667)) - 0.055;
    float3 encoded = lerp(straight * 12.92, curve, saturate((straight - 0.0031308) * 1.0e6));

    // A 2 x 2 ordered dither hides the steps in the backdrop's gradients, and costs a PNG file little.
    cell -= 2.0 * floor(cell * 0.5);
    float dither = (2.0 * abs(cell.x - cell.y) + cell.y - 1.5) * (0.25 / 255.0);
    float4 colour = float4(encoded + dither * backdrop.x * (1.0 - model.a), whole.a);
PIXEL_END(colour)

#endif
