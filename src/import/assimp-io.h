/* Files for Assimp, served from a model source so that it never opens one itself. */
#pragma once

#include "import/source.h"

#include <assimp/cfileio.h>

typedef struct {
    struct aiFileIO io;
    const RlModelSource *source;
    const char *name; /* What Assimp calls the model. Any other name is that of a sibling. */
} RlAssimpFiles;

RlAssimpFiles rl_assimp_files(const RlModelSource *source, const char *name);
