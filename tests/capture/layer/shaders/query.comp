#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "query.glsl"

layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 1) buffer Image { uint image[1024]; };

void main() {
    uvec3 id = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
    image[(id.x + size.x * (id.y + size.y * id.z)) % 1024] = query(id.xy);
}
