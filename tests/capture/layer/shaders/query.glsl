#include "scene.glsl"

uint query(uvec2 launch) {
    rayQueryEXT ray;
    rayQueryInitializeEXT(ray, scene, gl_RayFlagsNoneEXT, 0xFF, origin_of(launch), 0, vec3(0, 0, 1), 100);
    while (rayQueryProceedEXT(ray)) {
    }
    return rayQueryGetIntersectionTypeEXT(ray, true) == gl_RayQueryCommittedIntersectionNoneEXT ? 1 : 2;
}
