/* The alpha of a PNG, JPEG, WebP, TGA or BMP image. */
#pragma once

#include "load/import/scene.h"

typedef struct {
    uint32_t width, height;
    uint8_t *texels; /* A byte each, from the top row. Free them with g_free. */
} RlAlphaImage;

/* Takes the image's texels from `allowance`. Returns NULL, or why it cannot be read. */
const char *rl_alpha_image_decode(const RlImportedImage *image, uint64_t *allowance,
                                  RlAlphaImage *out);
