/* PLY, as text or binary. Assimp hangs on a cut-off file, and misreads one with blank lines, with
 * elements that it does not know, or whose binary data starts with a line feed. */
#pragma once

#include "load/import/scene.h"
#include "load/import/source.h"

bool rl_ply_is_binary(GBytes *stored);

/* Messages give the cause without the file's name. */
bool rl_ply_read(const RlModelSource *source, RlImportedScene *scene, GError **error);
