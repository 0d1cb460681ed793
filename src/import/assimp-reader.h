/* FBX, OBJ, PLY and STL, through Assimp. */
#pragma once

#include "import/scene.h"
#include "import/source.h"

/* `format` is "fbx", "obj", "ply" or "stl". Messages give the cause without the file's name. */
bool rl_assimp_read(const RlModelSource *source, const char *format, RlImportedScene *scene,
                    GError **error);
