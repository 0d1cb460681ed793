#include "analyze/frame/content.h"

#include "base/random.h"

#include <string.h>

/* A triangle's corners or a procedural box, as bits; all ones if it is inactive. */
typedef struct {
    uint32_t words[9];
} Primitive;

static Primitive read_primitive(const RlGeometry *geometry, uint32_t index) {
    Primitive primitive;
    memset(&primitive, 0xFF, sizeof primitive);
    const float *corners[3];
    if (geometry->boxes)
        memcpy(primitive.words, &geometry->boxes[index], sizeof(RlBox));
    else if (rl_geometry_triangle(geometry, index, corners))
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(primitive.words + corner * 3, corners[corner], 3 * sizeof(float));
    return primitive;
}

static bool has_contents(const RlBlas *blas) {
    return rl_structure_contents_known(&blas->base) &&
           (blas->geometries || blas->geometry_count == 0);
}

static uint64_t hash_blas(const RlBlas *blas) {
    uint64_t hash = rl_mix64(blas->kind + 1U);
    for (uint32_t g = 0; g < blas->geometry_count; g++) {
        const RlGeometry *geometry = &blas->geometries[g];
        hash = rl_mix64(hash + ((uint64_t)geometry->flags << 32 | geometry->primitive_count));
        for (uint32_t p = 0; p < geometry->primitive_count; p++) {
            Primitive primitive = read_primitive(geometry, p);
            const uint32_t *words = primitive.words;
            for (size_t i = 0; i < 9; i += 3)
                hash = rl_mix64(hash ^ ((uint64_t)words[i] << 32 | words[i + 1])) + words[i + 2];
        }
    }
    return hash | 1;
}

typedef struct {
    const RlCapture *capture;
    uint64_t *hashes;
} Hashing;

static bool hash_one(size_t index, unsigned worker, void *data, GError **error) {
    const Hashing *hashing = data;
    const RlBlas *blas = hashing->capture->blases[index];
    hashing->hashes[index] = has_contents(blas) ? hash_blas(blas) : 0;
    return true;
}

uint64_t *rl_content_hashes(const RlCapture *capture, RlJob *job, GError **error) {
    g_autofree uint64_t *hashes = rl_try_new(uint64_t, capture->blas_count, "hashes", error);
    Hashing hashing = {capture, hashes};
    if (!hashes || !rl_parallel_for(job, capture->blas_count, hash_one, &hashing, error))
        return NULL;
    return g_steal_pointer(&hashes);
}

bool rl_same_content(const RlBlas *a, const RlBlas *b) {
    if (!has_contents(a) || !has_contents(b) || a->kind != b->kind ||
        a->geometry_count != b->geometry_count)
        return false;
    for (uint32_t g = 0; g < a->geometry_count; g++) {
        const RlGeometry *left = &a->geometries[g], *right = &b->geometries[g];
        if (left->flags != right->flags || left->primitive_count != right->primitive_count)
            return false;
        for (uint32_t p = 0; p < left->primitive_count; p++) {
            Primitive one = read_primitive(left, p), other = read_primitive(right, p);
            if (memcmp(&one, &other, sizeof one) != 0)
                return false;
        }
    }
    return true;
}
