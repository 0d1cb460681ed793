// columns.h describes the scene.
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Image { uint image[1024]; };

const vec3 forward = vec3(0, 0, 1);
const float box_distance = 3.5;

vec3 origin_of(uint x, uint y) {
    return vec3(x + 0.5, y + 0.5, 0);
}
