#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "columns.glsl"

layout(location = 0) out float light;

void main() {
    rayQueryEXT query;
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    rayQueryInitializeEXT(query, scene, gl_RayFlagsCullNoOpaqueEXT, 0xFF, origin_of(pixel.x, pixel.y),
                          0, forward, 100);
    rayQueryProceedEXT(query);
    light = dFdx(float(rayQueryGetIntersectionTypeEXT(query, true)));
}
