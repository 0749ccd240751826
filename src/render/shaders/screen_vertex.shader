// One triangle that covers the target.
VERTEX_INPUTS
VERTEX_BEGIN
    result.uv = a_position.xy * float2(0.5, -0.5) + 0.5;
    float4 projected = float4(a_position, 1.0);
VERTEX_END(projected)
