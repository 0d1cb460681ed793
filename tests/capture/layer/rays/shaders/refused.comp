#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "columns.glsl"

layout(local_size_x = 4, local_size_y = 4) in;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    rayQueryEXT queries[2];
    rayQueryInitializeEXT(queries[1], scene, 0, 0xFF, origin_of(id.x, id.y), 0, forward, 100);
    rayQueryProceedEXT(queries[1]);
    image[id.x + 4 * id.y] = rayQueryGetIntersectionTypeEXT(queries[1], true);
}
