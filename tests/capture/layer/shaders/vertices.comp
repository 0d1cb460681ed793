#version 460

layout(local_size_x = 9) in;
layout(binding = 1) buffer Vertices { float coordinates[9]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    coordinates[i] = i * i;
}
