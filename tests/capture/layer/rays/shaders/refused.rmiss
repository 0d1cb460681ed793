#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#include "columns.glsl"

layout(location = 0) rayPayloadInEXT uint result;

void main() {
    result = 1;
    rayQueryEXT queries[2];
    if (gl_LaunchIDEXT.z > 0)
        rayQueryInitializeEXT(queries[1], scene, 0, 0xFF, vec3(0), 0, forward, 100);
}
