/* Runs raylens-import on a model, and reads what it leaves. */
#pragma once

#include "load/simulate/alpha.h"

typedef struct {
    RlCapture *capture; /* One TLAS, and no dispatches. */
    RlAlphaSet *alpha;
    RlCamera camera; /* The file's, if it has one. Its `target` is a direction. */
    double aspect;   /* Its width over its height; 0 if it has none. */
    unsigned up;     /* The axis. */
} RlModel;

/* A crash of the importer is an error like any other, and cancelling the job ends it. */
bool rl_importer_run(const char *path, RlModel *model, RlJob *job, GError **error);

void rl_model_clear(RlModel *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlModel, rl_model_clear)
