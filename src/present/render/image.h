/* A plain pixel buffer, and its PNG form. */
#pragma once

#include "base/error.h"

#include <cairo.h>
#include <stdint.h>

#define RL_MAX_IMAGE_SIDE 32767U /* cairo's own limit. */
#define RL_MAX_IMAGE_PIXELS (1U << 27)

/* Pixels are 0xAARRGGBB in the machine's byte order, premultiplied, row by row with no padding:
 * cairo's ARGB32 and GDK's GDK_MEMORY_DEFAULT. */
typedef struct {
    uint32_t width, height;
    uint32_t *pixels;
} RlImage;

/* Fails on a side of 0, and beyond the limits above. */
bool rl_image_check_size(uint32_t width, uint32_t height, GError **error);
/* Transparent. */
RlImage *rl_image_new(uint32_t width, uint32_t height, GError **error);
void rl_image_free(RlImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlImage, rl_image_free)

static inline uint32_t *rl_image_at(const RlImage *image, uint32_t x, uint32_t y) {
    return &image->pixels[(size_t)y * image->width + x];
}

/* A copy stretched to a size. Each pixel takes the nearest one's colour, so that a heat map shows
 * no colour that its legend lacks. */
RlImage *rl_image_resize(const RlImage *image, uint32_t width, uint32_t height, GError **error);

/* These borrow the pixels, so the image must outlive them. */
cairo_surface_t *rl_image_surface(const RlImage *image);
cairo_t *rl_image_draw(RlImage *image);

GBytes *rl_image_encode_png(const RlImage *image, GError **error);
/* The file appears whole or not at all. */
bool rl_image_save_png(const RlImage *image, const char *path, GError **error);
