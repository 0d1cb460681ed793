#version 460
#extension GL_NV_ray_tracing : require

layout(binding = 0) uniform accelerationStructureNV scene;
layout(location = 0) rayPayloadNV vec4 payload;

void main() { traceNV(scene, 0, 0xFF, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0); }
