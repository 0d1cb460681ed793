/* Reads glTF 2.0, as JSON or as GLB. It touches no file itself, so it can be fuzzed. */
#pragma once

#include "load/import/scene.h"
#include "load/import/source.h"

/* Adds the default scene to `scene`. Messages give the cause without the file's name. */
bool rl_gltf_read(const RlModelSource *source, RlImportedScene *scene, GError **error);
