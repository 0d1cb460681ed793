// Ray queries in a stage that is not part of a ray-tracing pipeline.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_memory_scope_semantics : require
#ifdef VULKAN_MODEL
#pragma use_vulkan_memory_model
#endif

#if defined(SPECIALIZED)
layout(local_size_x_id = 7, local_size_x = 4, local_size_y = 2) in;
#elif defined(COMP)
layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;
#endif

layout(binding = 0) uniform accelerationStructureEXT scenes[2];
layout(binding = 1) buffer Results { int index; float t; };

void start(rayQueryEXT query, accelerationStructureEXT tlas) {
    rayQueryInitializeEXT(query, tlas, 0, 0xFF, vec3(t), 0, vec3(0, 0, 1), 9);
}

void finish(rayQueryEXT query) {
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT)
            rayQueryConfirmIntersectionEXT(query);
        else
            rayQueryGenerateIntersectionEXT(query, 1);
        if (t > 1)
            rayQueryTerminateEXT(query);
    }
}

void main() {
#ifdef DEMOTE
    if (gl_FragCoord.x < t || gl_HelperInvocation)
        demote;
#endif
#if defined(ARRAY)
    rayQueryEXT queries[2];
    rayQueryInitializeEXT(queries[index], scenes[0], 0, 0xFF, vec3(0), 0, vec3(1), 9);
#elif !defined(UNUSED)
    rayQueryEXT first, second;
    start(first, scenes[index]);
    start(second, scenes[1]);
    finish(second);
    finish(first);
    t = rayQueryGetIntersectionTEXT(first, true);
#endif
}
