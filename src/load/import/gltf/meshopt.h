/* EXT_meshopt_compression: a buffer view that is stored compressed. */
#pragma once

#include "load/import/gltf/document.h"

/* `extension` says how `data` is to be decoded. NULL on failure. */
GBytes *rl_gltf_meshopt_decode(RlGltf *gltf, const cJSON *extension, const uint8_t *data,
                               size_t size);
