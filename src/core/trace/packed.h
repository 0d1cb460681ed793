/* A tree laid out for the tuned kernels: one block of records that refer to each other by offset,
 * each holding all that one step needs. */
#pragma once

#include "core/bvh/scene.h"

#define RL_CACHE_LINE 64U

typedef enum {
    RL_PACKED_BOX,        /* An RlPackedBox. */
    RL_PACKED_WIDE_BOX,   /* Two of them, for more than four children. */
    RL_PACKED_TURNED_BOX, /* An RlPackedTurnedBox. */
    RL_PACKED_TRIANGLES,  /* An RlPackedTriangle for each. */
    RL_PACKED_INSTANCE,   /* An RlPackedInstance. */
    RL_PACKED_OTHER,      /* Any other leaf: its index in the tree, for rl_hit_search_leaf. */
    /* Marks on a ray's stack, with no record. */
    RL_PACKED_LEAVE, /* The end of an instance. */
    RL_PACKED_END,
    RL_PACKED_KINDS,
} RlPackedKind;

/* A record's kind, RL_REF_OUTER if it is part of a TLAS, and above those half its offset. */
typedef uint32_t RlRef;

#define RL_REF_KIND 7U
#define RL_REF_OUTER 8U

static inline const void *rl_ref_record(const char *records, RlRef ref) {
    return records + (size_t)(ref & ~(RL_REF_KIND | RL_REF_OUTER)) * 2;
}

typedef struct {
    /* For each axis, four minima and then four maxima. An unused child has an empty box. */
    _Alignas(32) float bounds[3][8];
    RlRef children[4];
    uint32_t count, first; /* As in the RlNode. */
} RlPackedBox;

/* Matrices are stored column by column. The float after one is loaded with it, and ignored. */
typedef struct {
    RlPackedBox halves[2];
    float rotation[3][3], padding;
} RlPackedTurnedBox;

typedef struct {
    float corners[3][3]; /* Axis by axis. */
    uint16_t remaining;  /* Triangles of the leaf, from this one on. */
    uint8_t geometry_flags;
    /* The word after `corners` is loaded with them. This keeps it from being a denormal number,
     * which would slow the arithmetic down. */
    uint8_t exponent;
    RlLeafItem item;
} RlPackedTriangle;

typedef struct {
    _Alignas(32) float inverse[4][3];
    uint32_t blas; /* RL_NONE if nothing in it can be reached. */
    RlRef entry;
    uint32_t instance;
    uint8_t mask, flags;
} RlPackedInstance;

typedef struct {
    char *records; /* NULL for an empty tree. */
    RlRef root;
    uint32_t stack_size; /* The most entries that one ray's stack can get from this tree. */
    void *allocation;
    RlRefCount references;
} RlPackedTree;

typedef struct {
    const RlScene *scene;
    RlPackedTree **blases, **tlases;
    const char **blas_records; /* Those of each BLAS, one load nearer. */
    uint32_t blas_stack_size;  /* The largest. */
} RlPackedScene;

/* Borrows `scene`. Shares the BLASes that it has in common with `base`, which may be NULL. Fails
 * with RL_ERROR_LIMIT if a tree is too large for an RlRef. */
RlPackedScene *rl_packed_scene_new(const RlScene *scene, const RlPackedScene *base, RlJob *job,
                                   GError **error);
void rl_packed_scene_free(RlPackedScene *packed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlPackedScene, rl_packed_scene_free)
