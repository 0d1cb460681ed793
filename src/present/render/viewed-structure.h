/* A TLAS or BLAS made ready for viewing: what the view needs of it beyond its tree. Read-only, and
 * shared between threads. */
#pragma once

#include "analyze/frame/camera/first-view.h"
#include "present/render/node-set.h"

typedef struct {
    RlAnalysis *analysis;
    const RlCapture *capture;
    const RlScene *scene;
    const RlFrameCameras *cameras;
    RlTarget target;
    const RlTree *tree;
    const RlTlas *tlas; /* NULL when a BLAS is viewed. */
    RlBox bounds;       /* Of what can be seen, or failing that of the root. */

    GArray *blases;      /* uint32_t: those that are in view. */
    uint32_t *blas_uses; /* For each BLAS of the capture, its instances here; NULL for a BLAS. */
    bool masks[256];     /* Those that instances have. */

    /* Private: the leaves that hold each instance or primitive, as lists of items. */
    uint64_t *geometry_starts;
    uint64_t key_count;
    uint32_t *first_items, *next_items, *item_leaves;
    RlRefCount references;
} RlViewedStructure;

RlViewedStructure *rl_viewed_structure_new(RlAnalysis *analysis, RlTarget target, RlJob *job,
                                           GError **error);
void rl_viewed_structure_unref(RlViewedStructure *viewed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlViewedStructure, rl_viewed_structure_unref)

/* The first leaf item that holds `instance` in a TLAS, or the primitive in a BLAS; the other
 * arguments are ignored. RL_NONE if it is out of range or in no leaf. */
uint32_t rl_viewed_structure_first_item(const RlViewedStructure *viewed, uint32_t instance,
                                        uint32_t geometry, uint32_t primitive);

/* Rebraiding and splitting put one thing in several leaves. RL_NONE after the last. */
static inline uint32_t rl_viewed_structure_next_item(const RlViewedStructure *viewed,
                                                     uint32_t item) {
    return viewed->next_items[item];
}

/* RL_NONE gives RL_NONE. */
static inline uint32_t rl_viewed_structure_item_leaf(const RlViewedStructure *viewed,
                                                     uint32_t item) {
    return item == RL_NONE ? RL_NONE : viewed->item_leaves[item];
}

/* The axis-aligned box around a node, whose own may be rotated. */
RlBox rl_viewed_structure_node_bounds(const RlViewedStructure *viewed, uint32_t node);
/* The same around a set of nodes. */
RlBox rl_viewed_structure_set_bounds(const RlViewedStructure *viewed, GBytes *nodes);

/* The set of all leaves that hold an instance or a primitive; with a `primitive` of RL_NONE, any
 * primitive of the geometry. */
GBytes *rl_viewed_structure_leaves(const RlViewedStructure *viewed, uint32_t instance,
                                   uint32_t geometry, uint32_t primitive);

/* Why there is nothing to see, as a sentence; NULL if there is something. */
const char *rl_viewed_structure_empty_reason(const RlViewedStructure *viewed);

/* Where a view of it starts. It traces a few rays. */
RlFirstView rl_viewed_structure_first_view(const RlViewedStructure *viewed, float aspect);
/* The set of leaves that are in the way of that view; NULL if none is. */
GBytes *rl_viewed_structure_in_the_way(const RlViewedStructure *viewed, const RlFirstView *view);
/* A TLAS through the camera of a dispatch. Fails if that has none. */
bool rl_viewed_structure_look_as(const RlViewedStructure *viewed, uint32_t dispatch,
                                 RlFirstView *view, GError **error);
