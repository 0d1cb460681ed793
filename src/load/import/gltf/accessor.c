#include "load/import/gltf/accessor.h"

#include "base/little-endian.h"
#include "capture/writer/order.h"

#include <inttypes.h>

enum {
    BYTE = 5120,
    UNSIGNED_BYTE = 5121,
    SHORT = 5122,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
};

enum { COST_OF_A_ZERO = 4096 }; /* In bytes of the allowance. */

static const char *const TYPE_NAMES[] = {
    [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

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
        return rl_float_from_bits(bits);
    default:
        return value;
    }
}

static bool is_index_type(unsigned type) {
    return type == UNSIGNED_BYTE || type == UNSIGNED_SHORT || type == UNSIGNED_INT;
}

static uint32_t sparse_index(const RlGltfAccessor *accessor, size_t position) {
    const RlGltfArray *indices = &accessor->sparse_indices;
    return load_bits(indices->data + position * indices->stride, indices->type);
}

static bool read_component_type(RlGltf *gltf, const cJSON *object, RlGltfArray *array) {
    uint64_t type = rl_gltf_integer(gltf, object, "componentType", 0);
    array->type = (unsigned)type;
    return component_size(type) > 0 ||
           rl_gltf_fail(gltf, "an accessor has the unknown component type %" PRIu64, type);
}

/* For an array that has its type. `object` has the buffer view and the offset. */
static bool find_data(RlGltf *gltf, const cJSON *object, unsigned components, uint64_t count,
                      RlGltfArray *array) {
    size_t element = component_size(array->type) * components, size = 0, stride = 0;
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
    accessor->sparse_values.type = accessor->dense.type;
    if (!read_component_type(gltf, indices, &accessor->sparse_indices) ||
        !find_data(gltf, indices, 1, count, &accessor->sparse_indices) ||
        !find_data(gltf, rl_gltf_member(sparse, "values"), accessor->components, count,
                   &accessor->sparse_values) ||
        !rl_gltf_spend(gltf, count, 1))
        return false;
    if (!is_index_type(accessor->sparse_indices.type))
        return rl_gltf_fail(gltf, "a sparse accessor's indices are not unsigned integers");
    for (size_t i = 0; i < count; i++)
        if (sparse_index(accessor, i) >= accessor->count ||
            (i > 0 && sparse_index(accessor, i) <= sparse_index(accessor, i - 1)))
            return rl_gltf_fail(gltf, "a sparse accessor's indices are out of range or order");
    accessor->sparse_count = (uint32_t)count;
    return true;
}

bool rl_gltf_accessor_open(RlGltf *gltf, const cJSON *object, const char *key, unsigned components,
                           RlGltfAccessor *accessor) {
    *accessor = (RlGltfAccessor){.components = components};
    const cJSON *found = rl_gltf_follow(gltf, RL_GLTF_ACCESSOR, object, key);
    if (!found)
        return false;
    if (g_strcmp0(rl_gltf_string(found, "type"), TYPE_NAMES[components]) != 0)
        return rl_gltf_fail(gltf, "the accessor for %s is not a %s", key, TYPE_NAMES[components]);
    uint64_t count = rl_gltf_integer(gltf, found, "count", 0);
    if (count >= RL_NONE)
        return rl_gltf_fail(gltf, "the accessor for %s claims %" PRIu64 " elements", key, count);
    accessor->count = (uint32_t)count;
    accessor->normalized = cJSON_IsTrue(rl_gltf_member(found, "normalized"));
    return read_component_type(gltf, found, &accessor->dense) &&
           (count == 0 || !rl_gltf_member(found, "bufferView") ||
            find_data(gltf, found, components, count, &accessor->dense)) &&
           open_sparse(gltf, found, accessor);
}

unsigned rl_gltf_accessor_components(RlGltf *gltf, const cJSON *object, const char *key) {
    const char *type = rl_gltf_string(rl_gltf_follow(gltf, RL_GLTF_ACCESSOR, object, key), "type");
    for (unsigned components = 1; type && components < G_N_ELEMENTS(TYPE_NAMES); components++)
        if (g_strcmp0(type, TYPE_NAMES[components]) == 0)
            return components;
    return 0;
}

bool rl_gltf_accessor_pay_for_zeros(RlGltf *gltf, const RlGltfAccessor *accessor) {
    return accessor->dense.data ||
           rl_gltf_spend(gltf, accessor->count - accessor->sparse_count, COST_OF_A_ZERO);
}

bool rl_gltf_accessor_has_indices(const RlGltfAccessor *accessor) {
    return is_index_type(accessor->dense.type);
}

/* NULL for an element of zeros. */
static const uint8_t *find_element(const RlGltfAccessor *accessor, uint32_t element) {
    size_t at = RL_BINARY_SEARCH(i, accessor->sparse_count, sparse_index(accessor, i) >= element);
    if (at < accessor->sparse_count && sparse_index(accessor, at) == element)
        return accessor->sparse_values.data + at * accessor->sparse_values.stride;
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
    return bytes ? load_bits(bytes, accessor->dense.type) : 0;
}
