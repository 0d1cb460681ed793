/* A parsed glTF file: its JSON and its buffers. The first failure is kept, and later calls give
 * defaults, so a reader can take a whole object and check once. A NULL object has no members. */
#pragma once

#include "load/import/scene.h"
#include "load/import/source.h"

#include <cJSON.h>

typedef enum {
    RL_GLTF_ACCESSOR,
    RL_GLTF_BUFFER,
    RL_GLTF_VIEW,
    RL_GLTF_CAMERA,
    RL_GLTF_IMAGE,
    RL_GLTF_MATERIAL,
    RL_GLTF_MESH,
    RL_GLTF_NODE,
    RL_GLTF_SAMPLER,
    RL_GLTF_SCENE,
    RL_GLTF_SKIN,
    RL_GLTF_TEXTURE,
    RL_GLTF_LIST_COUNT,
} RlGltfList;

typedef struct {
    const RlModelSource *source;
    RlImportedScene *scene;
    cJSON *root;
    GBytes *binary; /* The second chunk of a GLB. */
    GPtrArray *lists[RL_GLTF_LIST_COUNT];
    GBytes **buffers;   /* Each is read when first used. */
    GHashTable *files;  /* The GBytes of those that have added to the allowance. */
    GHashTable *images; /* From an image's object to its index in the scene. */
    GHashTable *views;  /* From a compressed view's object to its decoded GBytes. */
    uint64_t allowance; /* Bytes that may still be decoded. */
    GError *error;
} RlGltf;

bool rl_gltf_open(RlGltf *gltf, const RlModelSource *source, RlImportedScene *scene);
void rl_gltf_clear(RlGltf *gltf);

void rl_gltf_report(RlGltf *gltf, RlErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define rl_gltf_fail(gltf, ...) (rl_gltf_report(gltf, RL_ERROR_FORMAT, __VA_ARGS__), false)

/* A file can use the same bytes any number of times, so all that is decoded is counted against
 * an allowance that grows with its size. */
bool rl_gltf_spend(RlGltf *gltf, uint64_t count, size_t size);
/* Zeroed memory from that allowance; free it with g_free. */
void *rl_gltf_alloc(RlGltf *gltf, uint64_t count, size_t size);

/* Of several members with one key, the last counts. */
const cJSON *rl_gltf_member(const cJSON *object, const char *key);

/* The first element of an array member, or NULL; the others follow through `next`. */
static inline const cJSON *rl_gltf_first(const cJSON *object, const char *key) {
    const cJSON *array = rl_gltf_member(object, key);
    return array && cJSON_IsArray(array) ? array->child : NULL;
}

static inline const char *rl_gltf_string(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(rl_gltf_member(object, key));
}

static inline const cJSON *rl_gltf_extension(const cJSON *object, const char *name) {
    return rl_gltf_member(rl_gltf_member(object, "extensions"), name);
}

uint64_t rl_gltf_integer(RlGltf *gltf, const cJSON *object, const char *key, uint64_t absent);
float rl_gltf_float(const cJSON *object, const char *key, float absent);
/* False, with `out` untouched, unless the member is an array of exactly `count` numbers. */
bool rl_gltf_floats(const cJSON *object, const char *key, float *out, size_t count);

/* The position in a list that `value` holds. RL_NONE if it is NULL, or on failure. */
uint32_t rl_gltf_index(RlGltf *gltf, RlGltfList list, const cJSON *value);
/* The object that a member refers to. NULL if there is no such member, or on failure. */
const cJSON *rl_gltf_follow(RlGltf *gltf, RlGltfList list, const cJSON *object, const char *key);

/* The bytes of the buffer view that `object` names, or NULL on failure. They live as long as the
 * document. `stride` may be NULL, and is 0 for tightly packed data. */
const uint8_t *rl_gltf_view(RlGltf *gltf, const cJSON *object, size_t *size, size_t *stride);

/* The bytes of a data URI or of a file beside the model. Failing here does not fail `gltf`. */
GBytes *rl_gltf_read_uri(RlGltf *gltf, const char *uri, GError **error);
/* What to call a URI in a message. */
const char *rl_gltf_uri_title(const char *uri);
