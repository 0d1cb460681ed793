#include "import/gltf/accessor.h"

#include <inttypes.h>
#include <string.h>

enum {
    BYTE = 5120,
    UNSIGNED_BYTE = 5121,
    SHORT = 5122,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
};

static size_t component_size(uint64_t type) {
    if (type == BYTE || type == UNSIGNED_BYTE)
        return 1;
    if (type == SHORT || type == UNSIGNED_SHORT)
        return 2;
    return type == UNSIGNED_INT || type == FLOAT ? 4 : 0;
}

static uint32_t load_bits(const uint8_t *bytes, unsigned type) {
    uint32_t bits = 0;
    for (size_t i = component_size(type); i-- > 0;)
        bits = bits << 8 | bytes[i];
    return bits;
}

static float load_component(const uint8_t *bytes, unsigned type, bool normalized) {
    uint32_t bits = load_bits(bytes, type);
    float value = (float)bits;
    switch (type) {
    case BYTE:
        return normalized ? fmaxf((float)(int8_t)bits / INT8_MAX, -1) : (float)(int8_t)bits;
    case SHORT:
        return normalized ? fmaxf((float)(int16_t)bits / INT16_MAX, -1) : (float)(int16_t)bits;
    case UNSIGNED_BYTE:
        return normalized ? value / UINT8_MAX : value;
    case UNSIGNED_SHORT:
        return normalized ? value / UINT16_MAX : value;
    case FLOAT:
        memcpy(&value, &bits, sizeof value);
        return value;
    default:
        return value;
    }
}

static uint32_t load_index(const uint8_t *bytes, unsigned type) {
    return type == UNSIGNED_BYTE || type == UNSIGNED_SHORT || type == UNSIGNED_INT
               ? load_bits(bytes, type)
               : RL_NONE;
}

static uint32_t sparse_index(const RlGltfAccessor *accessor, size_t position) {
    const RlGltfArray *indices = &accessor->sparse_indices;
    return load_index(indices->data + position * indices->stride, indices->type);
}

/* `object` has the buffer view and the offset; `typed` has the component type. */
static bool open_array(RlGltf *gltf, const cJSON *object, const cJSON *typed, unsigned components,
                       uint64_t count, RlGltfArray *array) {
    uint64_t type = rl_gltf_integer(gltf, typed, "componentType", 0);
    size_t element = component_size(type) * components, size = 0, stride = 0;
    if (element == 0)
        return rl_gltf_fail(gltf, "an accessor has the unknown component type %" PRIu64, type);
    *array = (RlGltfArray){.type = (unsigned)type};
    if (object == typed && rl_gltf_member(object, "type") && !rl_gltf_member(object, "bufferView"))
        return true;
    const uint8_t *data = rl_gltf_view(gltf, object, &size, &stride);
    uint64_t offset = rl_gltf_integer(gltf, object, "byteOffset", 0);
    if (!data || gltf->error)
        return false;
    array->stride = stride ? stride : element;
    if (array->stride < element)
        return rl_gltf_fail(gltf, "a stride of %zu bytes is less than its elements' %zu", stride,
                            element);
    if (offset > size || (count > 0 && (size - offset < element ||
                                        count - 1 > (size - offset - element) / array->stride)))
        return rl_gltf_fail(
            gltf, "an accessor of %" PRIu64 " elements does not fit its %zu bytes of data", count,
            size);
    array->data = data + offset;
    return true;
}

static bool open_sparse(RlGltf *gltf, const cJSON *object, RlGltfAccessor *accessor) {
    const cJSON *sparse = rl_gltf_member(object, "sparse");
    const cJSON *indices = rl_gltf_member(sparse, "indices");
    uint64_t count = rl_gltf_integer(gltf, sparse, "count", 0);
    if (count == 0)
        return !gltf->error;
    if (!open_array(gltf, indices, indices, 1, count, &accessor->sparse_indices) ||
        !open_array(gltf, rl_gltf_member(sparse, "values"), object, accessor->components, count,
                    &accessor->sparse_values) ||
        !rl_gltf_spend(gltf, count, 1))
        return false;
    if (!accessor->sparse_indices.data)
        return rl_gltf_fail(gltf, "a sparse accessor has no indices");
    for (size_t i = 0; i < count; i++)
        if (sparse_index(accessor, i) >= accessor->count ||
            (i > 0 && sparse_index(accessor, i) <= sparse_index(accessor, i - 1)))
            return rl_gltf_fail(gltf, "a sparse accessor's indices are out of range or order");
    accessor->sparse_count = (uint32_t)count;
    return true;
}

bool rl_gltf_accessor_open(RlGltf *gltf, const cJSON *object, const char *key, unsigned components,
                           RlGltfAccessor *accessor) {
    static const char *const types[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    *accessor = (RlGltfAccessor){.components = components};
    const cJSON *found = rl_gltf_follow(gltf, RL_GLTF_ACCESSOR, object, key);
    if (!found)
        return false;
    if (g_strcmp0(rl_gltf_string(found, "type"), types[components]) != 0)
        return rl_gltf_fail(gltf, "the accessor for %s is not a %s", key, types[components]);
    uint64_t count = rl_gltf_integer(gltf, found, "count", 0);
    if (count >= RL_NONE)
        return rl_gltf_fail(gltf, "the accessor for %s claims %" PRIu64 " elements", key, count);
    accessor->count = (uint32_t)count;
    accessor->normalized = cJSON_IsTrue(rl_gltf_member(found, "normalized"));
    return open_array(gltf, found, found, components, count, &accessor->dense) &&
           open_sparse(gltf, found, accessor);
}

/* NULL for an element of zeros. */
static const uint8_t *find_element(const RlGltfAccessor *accessor, uint32_t element) {
    for (size_t low = 0, high = accessor->sparse_count; low < high;) {
        size_t middle = (low + high) / 2;
        uint32_t index = sparse_index(accessor, middle);
        if (index == element)
            return accessor->sparse_values.data + middle * accessor->sparse_values.stride;
        if (index < element)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->dense.data ? accessor->dense.data + element * accessor->dense.stride : NULL;
}

void rl_gltf_accessor_read(const RlGltfAccessor *accessor, uint32_t element, float *out) {
    const uint8_t *bytes = find_element(accessor, element);
    unsigned type = accessor->dense.type;
    for (size_t i = 0; i < accessor->components; i++)
        out[i] = bytes
                     ? load_component(bytes + i * component_size(type), type, accessor->normalized)
                     : 0;
}

uint32_t rl_gltf_accessor_read_index(const RlGltfAccessor *accessor, uint32_t element) {
    const uint8_t *bytes = find_element(accessor, element);
    return bytes ? load_index(bytes, accessor->dense.type) : 0;
}
