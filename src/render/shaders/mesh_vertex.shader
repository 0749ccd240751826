// Places a vertex: by its node, or by one of the three kinds of skinning. Each kind ends in the rows of one matrix.
#if INDEXED || DUAL_QUATERNION || INSTANCED
TEXTURE(palette_map, palette_sampler, t6, s6)
#endif

// There are no functions or loops to be had, so these add `joint` with `weight` wherever they stand.
#define FIND_JOINT \
    texel = first_texel + floor(joint * 65535.0 + 0.5) * placement.y; \
    texel_y = floor((texel + 1.5) / PALETTE_WIDTH); \
    texel_x = texel - texel_y * PALETTE_WIDTH + 0.5;
#define ADD_ROWS \
    row_x += weight * LOAD(palette_map, texel_x, texel_y); \
    row_y += weight * LOAD(palette_map, texel_x + 1.0, texel_y); \
    row_z += weight * LOAD(palette_map, texel_x + 2.0, texel_y);
#if DUAL_QUATERNION
// Each rotation is taken on the strongest one's side of the sphere.
#define ADD_JOINT FIND_JOINT ADD_ROWS \
    rotation = LOAD(palette_map, texel_x + 3.0, texel_y); \
    weight *= 1.0 - 2.0 * float(dot(rotation, strongest) < 0.0); \
    real += weight * rotation; \
    dual += weight * LOAD(palette_map, texel_x + 4.0, texel_y);
#else
#define ADD_JOINT FIND_JOINT ADD_ROWS
#endif

VERTEX_INPUTS
#if LIT
    ATTRIBUTE(float3, a_normal, 1, ATTRIBUTE1)
#endif
#if NORMAL_MAP || STROKES
    ATTRIBUTE(float4, a_tangent, 2, ATTRIBUTE2)
#endif
#if VERTEX_COLOURS
    ATTRIBUTE(float4, a_colour, 3, ATTRIBUTE3)
#endif
#if TEXTURED
    ATTRIBUTE(float2, a_texcoord0, 4, ATTRIBUTE4)
    ATTRIBUTE(float2, a_texcoord1, 5, ATTRIBUTE5)
#endif
#if INDEXED || DUAL_QUATERNION
    ATTRIBUTE(float4, a_joints, 6, ATTRIBUTE6)
    ATTRIBUTE(float4, a_weights, 7, ATTRIBUTE7)
#endif
#if EIGHT_INFLUENCES
    ATTRIBUTE(float4, a_extra_joints, 8, ATTRIBUTE8)
    ATTRIBUTE(float4, a_extra_weights, 9, ATTRIBUTE9)
#endif
#if GEOMETRY_BLEND
    ATTRIBUTE(float4, a_blend, 10, ATTRIBUTE10)
#endif
#if INSTANCED
    ATTRIBUTE(float, a_palette_offset, 11, ATTRIBUTE11)
#endif
VERTEX_BEGIN
#if INDEXED || DUAL_QUATERNION || INSTANCED
    float4 row_x = float4(0.0, 0.0, 0.0, 0.0);
    float4 row_y = row_x;
    float4 row_z = row_x;
    float texel;
    float texel_x;
    float texel_y;
    float first_texel = placement.x;
#endif
#if INSTANCED
    first_texel += a_palette_offset;
#endif
#if INDEXED || DUAL_QUATERNION
    float joint = a_joints.x;
    float weight = a_weights.x;
#if DUAL_QUATERNION
    FIND_JOINT
    float4 strongest = LOAD(palette_map, texel_x + 3.0, texel_y);
    float4 rotation;
    float4 real = row_x;
    float4 dual = row_x;
#endif
    ADD_JOINT
    joint = a_joints.y; weight = a_weights.y; ADD_JOINT
    joint = a_joints.z; weight = a_weights.z; ADD_JOINT
    joint = a_joints.w; weight = a_weights.w; ADD_JOINT
#if EIGHT_INFLUENCES
    joint = a_extra_joints.x; weight = a_extra_weights.x; ADD_JOINT
    joint = a_extra_joints.y; weight = a_extra_weights.y; ADD_JOINT
    joint = a_extra_joints.z; weight = a_extra_weights.z; ADD_JOINT
    joint = a_extra_joints.w; weight = a_extra_weights.w; ADD_JOINT
#endif
#elif INSTANCED
    float joint = 0.0;
    float weight = 1.0;
    ADD_JOINT
#elif GEOMETRY_BLEND
    float4 row_x = a_blend.x * matrix0_x + a_blend.y * matrix1_x + a_blend.z * matrix2_x + a_blend.w * matrix3_x;
    float4 row_y = a_blend.x * matrix0_y + a_blend.y * matrix1_y + a_blend.z * matrix2_y + a_blend.w * matrix3_y;
    float4 row_z = a_blend.x * matrix0_z + a_blend.y * matrix1_z + a_blend.z * matrix2_z + a_blend.w * matrix3_z;
#else
    float4 row_x = matrix0_x;
    float4 row_y = matrix0_y;
    float4 row_z = matrix0_z;
#endif

#if DUAL_QUATERNION
    // The rows so far are the blended stretch. The rigid motion follows it.
    float4 q = real / length(real);
    float4 d = dual / length(real);
    float3 moved = 2.0 * (q.w * d.xyz - d.w * q.xyz + cross(q.xyz, d.xyz));
    float3 stretch_x = 2.0 * row_x.xyz;
    float3 stretch_y = 2.0 * row_y.xyz;
    float3 stretch_z = 2.0 * row_z.xyz;
    row_x = float4((0.5 - q.y * q.y - q.z * q.z) * stretch_x + (q.x * q.y - q.w * q.z) * stretch_y +
                   (q.x * q.z + q.w * q.y) * stretch_z, moved.x);
    row_y = float4((q.x * q.y + q.w * q.z) * stretch_x + (0.5 - q.x * q.x - q.z * q.z) * stretch_y +
                   (q.y * q.z - q.w * q.x) * stretch_z, moved.y);
    row_z = float4((q.x * q.z - q.w * q.y) * stretch_x + (q.y * q.z + q.w * q.x) * stretch_y +
                   (0.5 - q.x * q.x - q.y * q.y) * stretch_z, moved.z);
#endif

    float4 stored = float4(a_position, 1.0);
    float3 position = (float3(dot(row_x, stored), dot(row_y, stored), dot(row_z, stored)) - stage.xyz) * stage.w;
    result.position = position;

#if LIT || STROKES
    // Directions need no scale, and without it their squares stay in range.
    float3 spread = abs(row_x.xyz) + abs(row_y.xyz) + abs(row_z.xyz);
    float unscale = 1.0 / (spread.x + spread.y + spread.z + 1.0e-30);
    float3 linear_x = row_x.xyz * unscale;
    float3 linear_y = row_y.xyz * unscale;
    float3 linear_z = row_z.xyz * unscale;
#endif
#if LIT
    // The cofactors are the inverse transpose but for the determinant, of which only the sign matters.
    float3 cofactor_x = cross(linear_y, linear_z);
    float handedness = 1.0 - 2.0 * float(dot(linear_x, cofactor_x) < 0.0);
    float3 normal = float3(dot(cofactor_x, a_normal), dot(cross(linear_z, linear_x), a_normal),
                           dot(cross(linear_x, linear_y), a_normal));
    result.normal = normal * (handedness / max(length(normal), 1.0e-18));
#endif
#if NORMAL_MAP || STROKES
    float3 tangent = float3(dot(linear_x, a_tangent.xyz), dot(linear_y, a_tangent.xyz), dot(linear_z, a_tangent.xyz));
    tangent /= max(length(tangent), 1.0e-18);
#endif
#if NORMAL_MAP
    result.tangent = float4(tangent, a_tangent.w * handedness);
#endif
#if VERTEX_COLOURS
    result.colour = a_colour;
#endif
#if TEXTURED
    result.uv = float4(a_texcoord0, a_texcoord1);
#endif

    float4 pulled = float4(position + (eye.xyz - position * eye.w) * placement.z, 1.0);
    float4 projected = float4(dot(clip_x, pulled), dot(clip_y, pulled), dot(clip_z, pulled), dot(clip_w, pulled));
    float2 widening = float2(0.0, 0.0);
#if STROKES
    // A line or a point is a rectangle of a set width in pixels. The tangent runs along a line, and its w names the
    // corner: the sign is the side, and the size the end.
    float2 along = float2(dot(clip_x.xyz, tangent), dot(clip_y.xyz, tangent)) * projected.w -
                   projected.xy * dot(clip_w.xyz, tangent);
    along = normalize(along * viewport.xy * depth_range.w + float2(1.0e-6, 0.0));
    float side = clamp(a_tangent.w, -1.0, 1.0);
    float2 corner = along * (2.0 * abs(a_tangent.w) - 3.0) + float2(-along.y, along.x) * side;
    widening = corner * (depth_range.z * viewport.z * projected.w) / viewport.xy;
#endif
    projected = float4(projected.xy + widening, projected.z * depth_range.y + projected.w * depth_range.x, projected.w);
VERTEX_END(projected)
