/* FBX and OBJ, through Assimp. */
#pragma once

#include "load/import/scene.h"
#include "load/import/source.h"

/* Messages give the cause without the file's name. */
bool rl_fbx_read(const RlModelSource *source, RlImportedScene *scene, GError **error);
bool rl_obj_read(const RlModelSource *source, RlImportedScene *scene, GError **error);
