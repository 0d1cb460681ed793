layout(binding = 0) uniform accelerationStructureEXT scene;

vec3 origin_of(uvec2 launch) {
    return vec3(vec2(launch) + 0.5, 0);
}
