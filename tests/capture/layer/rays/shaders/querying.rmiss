#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#include "columns.glsl"

layout(location = 0) rayPayloadInEXT uint result;

void main() {
    result = 1;
    if (gl_LaunchIDEXT.x != 3)
        return;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0xFF, origin_of(0, gl_LaunchIDEXT.y), 0, forward, 100);
    rayQueryProceedEXT(query);
    result = uint(rayQueryGetIntersectionTEXT(query, true));
}
