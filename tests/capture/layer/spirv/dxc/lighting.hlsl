// line.spv and vulkan.spv are this file from DXC 1.8.2505.1, with each as -fspv-debug=NAME:
// dxc -spirv -T lib_6_5 -fspv-target-env=vulkan1.2 -fspv-debug=NAME lighting.hlsl -Fo NAME.spv
#include "common.hlsli"

[noinline] uint Kept(float2 at) {
    Payload p;
    TraceRay(scene, 0, 0xFF, 0, 0, 0, ray_from(at, -1), p);
    return p.result;
}

#define BOUNCE(at) TraceRay(scene, 0, 0xFF, 0, 0, 0, ray_from(at, 2), p)
[shader("raygeneration")]
void main() {
    float2 at = DispatchRaysIndex().xy + 0.5;
    Payload p;
    TraceRay(scene, 0, 0xFF, 0, 0, 0, ray_from(at, 1), p);
    uint sum = p.result;
    for (uint i = 0; i < DispatchRaysIndex().x % 3; i++)
        sum += SunShadow(at);
    sum += SunShadow(at + 0.1);
    TraceRay(scene, 0, 0xFF,
             0, 0, 0,
             ray_from(at, 3), p);
    BOUNCE(at);
    sum += Kept(at);
    image[(DispatchRaysIndex().x + 32 * DispatchRaysIndex().y) % 1024] = sum ? 2 : 0;
}

[shader("closesthit")]
void Reflect(inout Payload p, BuiltInTriangleIntersectionAttributes a) {
    p.result = SunShadow(a.barycentrics);
}
