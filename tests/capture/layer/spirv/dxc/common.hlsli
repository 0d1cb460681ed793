[[vk::binding(0)]] RaytracingAccelerationStructure scene;
[[vk::binding(1)]] RWStructuredBuffer<uint> image;
struct Payload { uint result; };

RayDesc ray_from(float2 at, float z) {
    RayDesc ray = {float3(at, 0), 0, float3(0, 0, z), 100};
    return ray;
}

uint SunShadow(float2 at) {
    Payload p;
    TraceRay(scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 0xFF, 0, 0, 0, ray_from(at, 1), p);
    return p.result;
}
