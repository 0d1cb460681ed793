/* A capture with a tree for each of its structures. Read-only, and shared between threads. */
#pragma once

#include "core/bvh/tree.h"

typedef struct {
    RlCapture *capture;
    const RlHardware *hardware; /* What was asked for: NULL keeps drivers' trees. */
    RlTree **blas_trees;        /* Never NULL: a structure with nothing in it has no nodes. */
    RlTree **tlas_trees;
    RlRefCount references;
} RlScene;

/* With `hardware`, builds every tree for that model. Without, uses drivers' trees as they are,
 * and builds for the default model where there is none. The result does not depend on the number
 * of threads. */
RlScene *rl_scene_build(RlCapture *capture, const RlHardware *hardware, RlJob *job, GError **error);

/* The same for an edited capture, reusing the tree of each structure that it shares with `base`
 * and that the edit leaves valid. */
RlScene *rl_scene_derive(const RlScene *base, RlCapture *edited, RlJob *job, GError **error);

void rl_scene_unref(RlScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlScene, rl_scene_unref)

static inline const RlTree *rl_scene_tree(const RlScene *scene, RlTarget target) {
    return target.is_blas ? scene->blas_trees[target.index] : scene->tlas_trees[target.index];
}
