#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "columns.glsl"

layout(local_size_x = 4, local_size_y = 4) in;

void start(rayQueryEXT query, accelerationStructureEXT tlas, float t_max) {
    uvec3 id = gl_GlobalInvocationID;
    rayQueryInitializeEXT(query, tlas, 0, 0x7F, origin_of(id.x, id.y), 0.25, forward, t_max);
}

// Decides as the any-hit and intersection shaders do.
void finish(rayQueryEXT query) {
    while (rayQueryProceedEXT(query)) {
        int primitive = rayQueryGetIntersectionPrimitiveIndexEXT(query, false);
        if (primitive % 2 == 1)
            continue;
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionAABBEXT)
            rayQueryGenerateIntersectionEXT(query, box_distance);
        else
            rayQueryConfirmIntersectionEXT(query);
        if (primitive == 2)
            rayQueryTerminateEXT(query);
    }
}

// Two queries are open at once, and the second is left at its first candidate.
void main() {
    rayQueryEXT whole, left;
    start(whole, scene, 100);
    start(left, scene, 50);
    bool has_candidate = rayQueryProceedEXT(left);
    finish(whole);
    uvec3 id = gl_GlobalInvocationID;
    image[id.x + 4 * id.y] = rayQueryGetIntersectionTypeEXT(whole, true) + 10 * uint(has_candidate);
}
