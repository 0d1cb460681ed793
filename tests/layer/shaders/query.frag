#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "query.glsl"

// With no attachment to write, an occlusion query counts the hits.
void main() {
    if (query(uvec2(gl_FragCoord.xy)) != 2)
        discard;
}
