// Every stage of a ray-tracing pipeline, chosen by a definition.
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#ifdef VULKAN_MODEL
#pragma use_vulkan_memory_model
#endif

layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(set = 1, binding = 2) uniform accelerationStructureEXT scenes[];
layout(buffer_reference) buffer Numbers { uint values[]; };
layout(push_constant) uniform Constants { uvec2 pair; uint64_t address; Numbers numbers; int index; };

#ifdef QUERY
bool blocked() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 1, vec3(0), 0, vec3(1), 1);
    return rayQueryProceedEXT(query);
}
#else
bool blocked() { return index > 0; }
#endif

#if defined(RGEN) || defined(RCHIT) || defined(RMISS)
layout(location = 0) rayPayloadEXT vec4 payload;
#define TRACE(tlas) traceRayEXT(tlas, 0, 0xFF, 0, 0, 0, vec3(0), 0, vec3(0, 0, 1), 9, 0)
void inner(accelerationStructureEXT tlas) { TRACE(tlas); }
void outer(float unused, accelerationStructureEXT tlas) { inner(tlas); }

void main() {
    if (blocked())
        return;
    TRACE(scene);
    TRACE(scenes[3]);
    TRACE(scenes[nonuniformEXT(gl_LaunchIDEXT.x)]);
    TRACE(scenes[index]);
    TRACE(accelerationStructureEXT(pair));
    TRACE(accelerationStructureEXT(address));
    for (int i = 0; i < index; i++)
        outer(0, scenes[i]);
#ifdef RCHIT
    numbers.values[gl_InstanceID] = gl_PrimitiveID + gl_GeometryIndexEXT + gl_HitKindEXT + uint(gl_HitTEXT);
#endif
}
#elif defined(RAHIT)
void judge() {
    if (gl_PrimitiveID == 1)
        ignoreIntersectionEXT;
    if (gl_PrimitiveID == 2)
        terminateRayEXT;
}
void main() {
    if (blocked())
        return;
    judge();
}
#elif defined(RINT)
void main() {
    for (int i = 0; i < index && !blocked(); i++)
        if (reportIntersectionEXT(gl_RayTmaxEXT / 2, 7))
            return;
}
#else
void main() { numbers.values[0] = uint(blocked()); }
#endif
