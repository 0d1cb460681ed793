/* STL, as text or binary. Assimp reads a cut-off file as a smaller model, and refuses some whole
 * ones. */
#pragma once

#include "load/import/scene.h"
#include "load/import/source.h"

bool rl_stl_is_binary(GBytes *stored);

/* Messages give the cause without the file's name. */
bool rl_stl_read(const RlModelSource *source, RlImportedScene *scene, GError **error);
