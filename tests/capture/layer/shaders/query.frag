#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "query.glsl"

// It has no attachment to write, so the result decides whether the fragment lives.
void main() {
    if (query(uvec2(gl_FragCoord.xy)) != 2)
        discard;
}
