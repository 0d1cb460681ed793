/* A rendered picture as GTK shows it. */
#pragma once

#include "present/render/image.h"

#include <gtk/gtk.h>

/* Takes `image`, whose pixels are not copied. */
static inline GdkTexture *rl_texture_from_image(RlImage *image) {
    size_t stride = image->width * sizeof *image->pixels;
    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(image->pixels, stride * image->height,
                                                         (GDestroyNotify)rl_image_free, image);
    return gdk_memory_texture_new((int)image->width, (int)image->height, GDK_MEMORY_DEFAULT, bytes,
                                  stride);
}
