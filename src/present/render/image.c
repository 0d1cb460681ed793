#include "present/render/image.h"

#include "base/output-file.h"
#include "base/vector.h"

bool rl_image_check_size(uint32_t width, uint32_t height, GError **error) {
    if (width == 0 || height == 0 || width > RL_MAX_IMAGE_SIDE || height > RL_MAX_IMAGE_SIDE ||
        (uint64_t)width * height > RL_MAX_IMAGE_PIXELS)
        return rl_fail(
            error, RL_ERROR_LIMIT,
            "cannot make a picture of %ux%u pixels: a side is from 1 to %u, and the whole "
            "at most %u pixels",
            width, height, RL_MAX_IMAGE_SIDE, RL_MAX_IMAGE_PIXELS);
    return true;
}

RlImage *rl_image_new(uint32_t width, uint32_t height, GError **error) {
    if (!rl_image_check_size(width, height, error))
        return NULL;
    uint32_t *pixels = rl_try_new(uint32_t, (size_t)width * height, "the picture", error);
    if (!pixels)
        return NULL;
    RlImage *image = g_new(RlImage, 1);
    *image = (RlImage){width, height, pixels};
    return image;
}

void rl_image_free(RlImage *image) {
    if (image)
        g_free(image->pixels);
    g_free(image);
}

static uint32_t nearest(uint32_t position, uint32_t to_size, uint32_t from_size) {
    return (uint32_t)(((uint64_t)position * 2 + 1) * from_size / ((uint64_t)to_size * 2));
}

RlImage *rl_image_resize(const RlImage *image, uint32_t width, uint32_t height, GError **error) {
    RlImage *copy = rl_image_new(width, height, error);
    for (uint32_t y = 0; copy && y < height; y++) {
        const uint32_t *row = rl_image_at(image, 0, nearest(y, height, image->height));
        for (uint32_t x = 0; x < width; x++)
            *rl_image_at(copy, x, y) = row[nearest(x, width, image->width)];
    }
    return copy;
}

cairo_surface_t *rl_image_surface(const RlImage *image) {
    return cairo_image_surface_create_for_data((unsigned char *)image->pixels, CAIRO_FORMAT_ARGB32,
                                               (int)image->width, (int)image->height,
                                               (int)image->width * 4);
}

cairo_t *rl_image_draw(RlImage *image) {
    cairo_surface_t *surface = rl_image_surface(image);
    cairo_t *cr = cairo_create(surface);
    cairo_surface_destroy(surface);
    return cr;
}

static cairo_status_t append_bytes(void *vector, const unsigned char *data, unsigned length) {
    return rl_vector_append(vector, data, length, NULL) ? CAIRO_STATUS_SUCCESS
                                                        : CAIRO_STATUS_NO_MEMORY;
}

GBytes *rl_image_encode_png(const RlImage *image, GError **error) {
    g_auto(RlVector) bytes = RL_VECTOR(unsigned char, "the picture");
    cairo_surface_t *surface = rl_image_surface(image);
    cairo_status_t status = cairo_surface_write_to_png_stream(surface, append_bytes, &bytes);
    cairo_surface_destroy(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        return g_bytes_new_take(g_steal_pointer(&bytes.items), bytes.count);
    g_set_error(error, RL_ERROR, status == CAIRO_STATUS_NO_MEMORY ? RL_ERROR_MEMORY : RL_ERROR_IO,
                "cannot encode the picture: %s", cairo_status_to_string(status));
    return NULL;
}

bool rl_image_save_png(const RlImage *image, const char *path, GError **error) {
    g_autoptr(RlOutputFile) file = rl_output_file_open(path, error);
    g_autoptr(GBytes) png = file ? rl_image_encode_png(image, error) : NULL;
    if (png) /* The commit reports a failure. */
        fwrite(g_bytes_get_data(png, NULL), 1, g_bytes_get_size(png), rl_output_file_stream(file));
    return png && rl_output_file_commit(file, error);
}
