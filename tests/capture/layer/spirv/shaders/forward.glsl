// A fragment shader with a shadow query. Each definition adds something that needs late tests.
#version 460
#extension GL_EXT_ray_query : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Counter { uint counter; float whole; };
layout(location = 0) out float light;
#ifdef EARLY
layout(early_fragment_tests) in;
#endif

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0xFF, gl_FragCoord.xyz, 0, vec3(0, 0, 1), 9);
    light = float(rayQueryProceedEXT(query));
#if defined(DISCARD)
    if (light > 0)
        discard;
#elif defined(DEPTH)
    gl_FragDepth = light;
#elif defined(MASK)
    gl_SampleMask[0] = int(light);
#elif defined(STORE)
    counter = 1;
#elif defined(MODF)
    light = modf(light, whole);
#elif defined(ATOMIC)
    atomicAdd(counter, 1);
#endif
}
