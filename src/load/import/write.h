/* The two files that raylens-import leaves; see sidecar.h. */
#pragma once

#include "load/import/scene.h"

/* Decodes the images, and adds a warning to the scene for each that it cannot.
 * `input_bytes`, the size of the model's files, bounds how large they may be. */
bool rl_import_write_sidecar(RlImportedScene *scene, const char *folder, uint64_t input_bytes,
                             const char *path, GError **error);

bool rl_import_write_capture(const RlImportedScene *scene, const char *path, GError **error);
