#include "load/import/gltf/meshopt.h"

#include <meshoptimizer.h>
#include <string.h>

enum { MAX_STRIDE = 256 };

typedef int (*DecodeFunc)(void *out, size_t count, size_t stride, const unsigned char *data,
                          size_t size);
typedef void (*FilterFunc)(void *data, size_t count, size_t stride);

/* The library asserts the extension's rules for counts and strides, so they are checked here. */
static DecodeFunc find_decoder(const char *mode, uint64_t count, uint64_t stride) {
    if (g_strcmp0(mode, "ATTRIBUTES") == 0 && stride > 0 && stride % 4 == 0 && stride <= MAX_STRIDE)
        return meshopt_decodeVertexBuffer;
    if (stride != 2 && stride != 4)
        return NULL;
    if (g_strcmp0(mode, "TRIANGLES") == 0 && count % 3 == 0)
        return meshopt_decodeIndexBuffer;
    return g_strcmp0(mode, "INDICES") == 0 ? meshopt_decodeIndexSequence : NULL;
}

static FilterFunc find_filter(const char *name, uint64_t stride) {
    if (strcmp(name, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        return meshopt_decodeFilterOct;
    if (strcmp(name, "QUATERNION") == 0 && stride == 8)
        return meshopt_decodeFilterQuat;
    return strcmp(name, "EXPONENTIAL") == 0 && stride % 4 == 0 ? meshopt_decodeFilterExp : NULL;
}

GBytes *rl_gltf_meshopt_decode(RlGltf *gltf, const cJSON *extension, const uint8_t *data,
                               size_t size) {
    uint64_t count = rl_gltf_integer(gltf, extension, "count", 0);
    uint64_t stride = rl_gltf_integer(gltf, extension, "byteStride", 0);
    const char *filter_name = rl_gltf_string(extension, "filter");
    bool filtered = filter_name && strcmp(filter_name, "NONE") != 0;
    DecodeFunc decode = find_decoder(rl_gltf_string(extension, "mode"), count, stride);
    FilterFunc filter = filtered ? find_filter(filter_name, stride) : NULL;
    if (!decode || (filtered && !filter) || count == 0) {
        rl_gltf_report(
            gltf, RL_ERROR_FORMAT,
            "a meshopt buffer view has a mode, filter, count or stride that is not valid");
        return NULL;
    }
    g_autofree void *decoded = rl_gltf_alloc(gltf, count, stride);
    if (!decoded)
        return NULL;
    if (decode(decoded, count, stride, data, size) != 0) {
        rl_gltf_report(gltf, RL_ERROR_FORMAT, "a meshopt buffer view is damaged");
        return NULL;
    }
    if (filter)
        filter(decoded, count, stride);
    return g_bytes_new_take(g_steal_pointer(&decoded), count * stride);
}
