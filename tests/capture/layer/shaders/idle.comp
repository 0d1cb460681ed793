#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "query.glsl"

layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 1) buffer Image { uint image[1024]; };

// Only the first row of a dispatch with more than one layer traces.
void main() {
    uvec3 id = gl_GlobalInvocationID;
    if (id.z == 1 && id.y == 0)
        image[id.x] = query(id.xy);
}
