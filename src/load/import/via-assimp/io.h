/* Files for Assimp, served from a model source so that it never opens one itself. */
#pragma once

#include "load/import/source.h"

#include <assimp/cfileio.h>

/* What Assimp is told that the model is called, before its extension. */
#define RL_ASSIMP_STEM "raylens-model."

typedef struct {
    struct aiFileIO io;
    const RlModelSource *source;
    const char *name; /* What Assimp calls the model. Any other name is that of a sibling. */
    char *missing;    /* "NAME is left out: CAUSE" for a sibling not found; the caller frees it. */
    char *folder;     /* Of the last material file that was read, relative to the model; or NULL. */
    GHashTable *placements; /* For rl_mtl_make_plain; NULL unless the model is an OBJ. */
} RlAssimpFiles;

RlAssimpFiles rl_assimp_files(const RlModelSource *source, const char *name);
