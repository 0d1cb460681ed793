#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "columns.glsl"

layout(location = 0) rayPayloadInEXT uint result;
layout(location = 1) rayPayloadEXT uint shadow;
layout(location = 0) callableDataEXT uint number;

void main() {
    result = 10 + gl_PrimitiveID;
    if (gl_InstanceID != 0)
        return;
    number = result;
    executeCallableEXT(0, 0);
    shadow = 0;
    uint row = gl_LaunchIDEXT.y;
    traceRayEXT(scene, gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT, 0xFF,
                1, 0, 1, origin_of(row < 2 ? 0 : 3, row), 0, -forward, 50, 1);
    result = number + shadow * 1000;
}
