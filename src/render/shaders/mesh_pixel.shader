// Shades a surface with glTF's metallic-roughness model in the studio, or writes its height for the shadows.
#if BASE_MAP
TEXTURE(base_map, base_sampler, t0, s0)
#endif
#if SURFACE_MAPS
TEXTURE(surface_map, surface_sampler, t1, s1)
TEXTURE(occlusion_map, occlusion_sampler, t3, s3)
TEXTURE(emissive_map, emissive_sampler, t4, s4)
#endif
#if NORMAL_MAP
TEXTURE(normal_map, normal_sampler, t2, s2)
#endif
#if SHADOWED
TEXTURE(shadow_map, shadow_sampler, t5, s5)
#endif

// The texture coordinates under the transform in `to_u` and `to_v`, whose first w picks the set.
#define MAP_UV \
    source_uv = float3(lerp(pixel.uv.xy, pixel.uv.zw, to_u.w), 1.0); \
    uv = float2(dot(to_u.xyz, source_uv), dot(to_v.xyz, source_uv));

PIXEL_BEGIN
    float4 base = base_colour;
#if TEXTURED
    float4 to_u;
    float4 to_v;
    float3 source_uv;
    float2 uv;
#endif
#if BASE_MAP
    to_u = base_u; to_v = base_v; MAP_UV
    base *= SAMPLE(base_map, base_sampler, uv);
#endif
#if HEAT_MAP
    // Blue at no weight, through cyan, green and yellow, to red.
    float heat = 4.0 * saturate(pixel.colour.x);
    float3 ramp = saturate(float3(heat - 2.0, min(heat, 4.0 - heat), 2.0 - heat));
    ramp = lerp(float3(0.2, 0.25, 0.55), 0.12 + 0.85 * ramp, saturate(heat * 2.0));
    base = float4(ramp * ramp, 1.0);
#elif VERTEX_COLOURS
    base *= saturate(pixel.colour);
#endif
    float kept = float(base.a >= coverage.x);
    float alpha = kept * lerp(1.0, saturate(base.a), coverage.y);

#if HEIGHTS
    // Blending keeps the least of each: so the highest and the lowest surface along the light's ray.
    float4 colour = float4(float2(1.0 - pixel.position.y, pixel.position.y) + (1.0 - kept) * 100.0, 0.0, 0.0);
#elif LIT
    float metallic = factors.x;
    float roughness = factors.y;
    float occlusion = 1.0;
    float3 glow = emissive.rgb;
#if SURFACE_MAPS
    to_u = surface_u; to_v = surface_v; MAP_UV
    float4 surface = SAMPLE(surface_map, surface_sampler, uv);
    metallic *= surface.b;
    roughness *= surface.g;
    to_u = occlusion_u; to_v = occlusion_v; MAP_UV
    float4 occluded = SAMPLE(occlusion_map, occlusion_sampler, uv);
    occlusion = lerp(1.0, occluded.r, factors.w);
    to_u = emissive_u; to_v = emissive_v; MAP_UV
    float4 emitted = SAMPLE(emissive_map, emissive_sampler, uv);
    glow *= emitted.rgb;
#endif

    float3 view = normalize(eye.xyz - pixel.position * eye.w);
    float3 outward = normalize(pixel.normal + view * 1.0e-6);
#if STROKES
    float facing = 1.0 - 2.0 * float(dot(outward, view) < 0.0);
#else
    float facing = FACING;
#endif
    float3 normal = outward * facing;
#if NORMAL_MAP
    to_u = normal_u; to_v = normal_v; MAP_UV
    float4 bump = SAMPLE(normal_map, normal_sampler, uv) * 2.0 - 1.0;
    float3 sideways = pixel.tangent.xyz * bump.x + cross(outward, pixel.tangent.xyz) * (pixel.tangent.w * bump.y);
    normal = normalize(sideways * factors.z + outward * max(bump.z, 1.0e-3)) * facing;
#endif

    float key_light = 1.0;
#if SHADOWED
    // Exponential variance shadow maps (Lauritzen and McCool, 2008): Chebyshev's bound under two warps of the depth.
    float4 lifted = float4(pixel.position + outward * (facing * shadow_shape.x), 1.0);
    float2 shadow_uv = float2(dot(shadow_u, lifted), dot(shadow_v, lifted));
    float4 moments = SAMPLE(shadow_map, shadow_sampler, shadow_uv);
    float2 warped = pow(float2(2.0, 2.0), SHADOW_WARP * clamp(1.0 - lifted.y, -2.0, 1.1));
    float2 slack = warped * SHADOW_WARP * shadow_shape.y;
    float2 variance = max(moments.zw - moments.xy * moments.xy, slack * slack);
    float2 behind = max((warped - moments.xy) * float2(1.0, -1.0), 0.0);
    float2 bound = variance / (variance + behind * behind);
    key_light = saturate(min(bound.x, bound.y) * 1.25 - 0.25);
    // The floor hides part of the sky from what is near it.
    occlusion *= 1.0 - (0.3 - 0.25 * normal.y) * saturate(1.0 - pixel.position.y * 5.0 / shadow_shape.z);
#endif

    // Blending cannot tint or blur what is behind glass, so coloured or rough glass keeps a veil of diffuse light.
    float lightness = 0.5 * (min(base.r, min(base.g, base.b)) + max(base.r, max(base.g, base.b)));
    float clearness = coverage.z * saturate(lightness) * (1.0 - 0.5 * roughness);
    float3 diffuse = base.rgb * ((1.0 - metallic) * (1.0 - clearness));

    // Four lights at once, one in each lane: GGX, with Hammon's form of Smith's visibility. The lights have a size,
    // which widens each highlight.
    float3 mirror = lerp(float3(0.04, 0.04, 0.04), base.rgb, metallic);
    float n_v = dot(normal, view);
    float4 n_l = normal.x * lights_x + normal.y * lights_y + normal.z * lights_z;
    float4 v_l = view.x * lights_x + view.y * lights_y + view.z * lights_z;
    float4 half_squared = max(2.0 + 2.0 * v_l, 1.0e-4);
    float4 half_length = sqrt(half_squared);
    float4 n_h = saturate((n_l + n_v) / half_length);
    float4 grazing = 1.0 - saturate(0.5 * half_length);
    float4 fresnel = grazing * grazing * grazing * grazing * grazing;
    float3 reflected = normal * (2.0 * n_v) - view;
    n_v = clamp(abs(n_v), 1.0e-3, 1.0);
    n_l = saturate(n_l);
    float blur = roughness * roughness;
    float width = lerp(0.06, 1.0, blur);
    float4 lobe = n_h * n_h * (width * width - 1.0) + 1.0;
    float4 arriving = n_l * float4(key_light, 1.0, 1.0, 1.0);
    float4 shine = arriving * (0.5 * width * width) / (lobe * lobe * lerp(2.0 * n_l * n_v, n_l + n_v, width));
    float4 white_shine = shine * fresnel;
    shine -= white_shine;
    float3 light = float3(dot(diffuse.r * arriving + mirror.r * shine + white_shine, lights_red),
                          dot(diffuse.g * arriving + mirror.g * shine + white_shine, lights_green),
                          dot(diffuse.b * arriving + mirror.b * shine + white_shine, lights_blue));

    // The room: a floor, dark walls that brighten towards the ceiling, and a tall soft box on either side. Its edges
    // soften with roughness, and in the end it is as even as the diffuse light.
    float3 floor_light = float3(0.17, 0.16, 0.15);
    float3 sky_light = float3(0.34, 0.37, 0.42);
    float3 ambient = lerp(floor_light, sky_light, 0.5 + 0.5 * dot(normal, studio_up.xyz));
    float3 ray = float3(dot(reflected, studio_right.xyz), dot(reflected, studio_up.xyz),
                        dot(reflected, studio_front.xyz));
    float sharpness = 1.0 / (0.04 + 2.0 * blur);
    float4 edges = float4(ray.y, dot(ray, float3(-0.93, 0.0, 0.37)) - 0.78, dot(ray, float3(0.98, 0.0, 0.2)) - 0.86,
                          ray.y - 0.8);
    edges = saturate(edges * sharpness + 0.5);
    edges = edges * edges * (3.0 - 2.0 * edges);
    float3 room = lerp(floor_light * (0.3 - 2.0 * ray.y), sky_light * (0.6 + 0.8 * abs(ray.y)), edges.x);
    room += dot(edges.yzw, float3(1.5, 0.9, 0.9)) * (0.25 + 0.75 * edges.x) * (1.0 - 0.8 * roughness);
    room = lerp(room, ambient * 1.5, blur);
    // Karis's fit to the split sum's second factor ("Physically Based Shading on Mobile", 2014).
    float4 fit = roughness * float4(-1.0, -0.0275, -0.572, 0.022) + float4(1.0, 0.0425, 1.04, -0.04);
    float2 scale_bias = float2(-1.04, 1.04) * (min(fit.x * fit.x, pow(2.0, -9.28 * n_v)) * fit.x + fit.y) + fit.zw;
    light += (diffuse * ambient + (mirror * scale_bias.x + scale_bias.y) * room) * occlusion + glow;

    // Khronos's PBR Neutral curve: colours below the shoulder stay as they were authored, and hues never shift.
    float least = clamp(min(light.r, min(light.g, light.b)), 0.0, 0.08);
    light = max(light - (least - 6.25 * least * least), 0.0);
    float peak = max(max(light.r, 0.76), max(light.g, light.b));
    float new_peak = 1.0 - 0.0576 / (peak - 0.52);
    float saturation = 1.0 / (0.15 * (peak - new_peak) + 1.0);
    light = new_peak * (1.0 - saturation + light * (saturation / peak));
    float passing = clearness * (1.0 - metallic) * saturate(1.0 - 0.04 * scale_bias.x - scale_bias.y);
    float4 colour = float4(light, max(1.0 - passing, max(light.r, max(light.g, light.b)))) * alpha;
#else
    float4 colour = float4(base.rgb * alpha, alpha);
#endif
PIXEL_END(colour)
