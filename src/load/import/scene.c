#include "load/import/scene.h"

#include "capture/writer/limits.h"

#include <string.h>

enum { MAX_WARNINGS = 40, MAX_NAME_BYTES = 256 };

static void image_clear(void *data) {
    RlImportedImage *image = data;
    g_free(image->name);
    g_bytes_unref(image->encoded);
}

static void alpha_clear(void *alpha) {
    g_free(((RlImportedAlpha *)alpha)->coordinates);
    g_free(((RlImportedAlpha *)alpha)->colors);
}

RlImportedScene *rl_imported_scene_new(void) {
    RlImportedScene *scene = g_new0(RlImportedScene, 1);
    scene->blases = g_ptr_array_new_with_free_func((GDestroyNotify)rl_blas_unref);
    scene->instances = g_array_new(FALSE, FALSE, sizeof(RlInstanceDesc));
    scene->images = g_array_new(FALSE, FALSE, sizeof(RlImportedImage));
    g_array_set_clear_func(scene->images, image_clear);
    scene->image_numbers = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    scene->alphas = g_array_new(FALSE, FALSE, sizeof(RlImportedAlpha));
    g_array_set_clear_func(scene->alphas, alpha_clear);
    scene->warnings = g_ptr_array_new_with_free_func(g_free);
    scene->references = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scene->strings = g_string_chunk_new(4096);
    scene->up = 1;
    return scene;
}

void rl_imported_scene_free(RlImportedScene *scene) {
    if (!scene)
        return;
    g_free(scene->name);
    g_ptr_array_unref(scene->blases);
    g_array_unref(scene->instances);
    g_hash_table_unref(scene->image_numbers);
    g_array_unref(scene->images);
    g_array_unref(scene->alphas);
    g_ptr_array_unref(scene->warnings);
    g_hash_table_unref(scene->references);
    g_string_chunk_free(scene->strings);
    g_free(scene);
}

void rl_imported_scene_warn(RlImportedScene *scene, const char *format, ...) {
    if (scene->warnings->len > MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_ptr_array_find_with_equal_func(scene->warnings, text, g_str_equal, NULL))
        return;
    bool full = scene->warnings->len == MAX_WARNINGS;
    g_ptr_array_add(scene->warnings,
                    full ? g_strdup("Further warnings are left out.") : g_steal_pointer(&text));
}

void rl_imported_scene_skip_points(RlImportedScene *scene) {
    if (!scene->has_points)
        rl_imported_scene_warn(scene, "Points and lines are left out: rays cannot hit them.");
    scene->has_points = true;
}

void rl_imported_scene_refer_to(RlImportedScene *scene, const char *name) {
    if (name)
        g_hash_table_add(scene->references, g_strdup(name));
}

const char *rl_imported_file_name(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name;
}

char *rl_imported_name(const char *text) {
    return text && *text ? g_utf8_make_valid(text, (gssize)strnlen(text, MAX_NAME_BYTES)) : NULL;
}

RlBlas *rl_imported_scene_add_blas(RlImportedScene *scene, const char *name, size_t capacity,
                                   GError **error) {
    if (scene->blases->len == RL_MAX_STRUCTURES || capacity > RL_MAX_GEOMETRIES) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, "it has more meshes than a capture can hold");
        return NULL;
    }
    RlGeometry *geometries = rl_try_new(RlGeometry, capacity, "a mesh", error);
    if (!geometries)
        return NULL;
    RlBlas *blas = rl_blas_new();
    blas->base.name = rl_imported_name(name);
    blas->geometries = geometries;
    g_ptr_array_add(scene->blases, blas);
    return blas;
}

bool rl_imported_scene_add_instance(RlImportedScene *scene, const char *name, uint32_t blas,
                                    const float transform[12], uint8_t flags, GError **error) {
    if (scene->instances->len == RL_MAX_INSTANCES)
        return rl_fail(error, RL_ERROR_LIMIT, "it has more than the %u instances a TLAS can hold",
                       RL_MAX_INSTANCES);
    g_autofree char *valid = rl_imported_name(name);
    RlInstanceDesc instance = {
        .name = valid ? g_string_chunk_insert_const(scene->strings, valid) : NULL,
        .blas = blas,
        .custom_index = scene->instances->len,
        .mask = 0xFF,
        .flags = flags,
    };
    memcpy(instance.transform, transform, sizeof instance.transform);
    g_array_append_val(scene->instances, instance);
    return true;
}

RlGeometry *rl_imported_scene_add_lone_mesh(RlImportedScene *scene, const char *name,
                                            GError **error) {
    RlBlas *blas = rl_imported_scene_add_blas(scene, name, 1, error);
    if (!blas || !rl_imported_scene_add_instance(scene, name, scene->blases->len - 1,
                                                 (float[12])RL_TRANSFORM_IDENTITY, 0, error))
        return NULL;
    blas->geometry_count = 1;
    blas->geometries->flags = RL_GEOMETRY_OPAQUE;
    return blas->geometries;
}

void rl_imported_scene_skip_image(RlImportedScene *scene, const char *name, const char *cause) {
    g_autofree char *valid = rl_imported_name(name ? rl_imported_file_name(name) : NULL);
    rl_imported_scene_warn(scene, "The alpha texture %s is left out: %s.",
                           valid ? valid : "with no name", cause);
}

uint32_t rl_imported_scene_add_image(RlImportedScene *scene, const char *name, GBytes *encoded,
                                     bool grey_is_alpha, const GError *cause) {
    if (!encoded) {
        rl_imported_scene_skip_image(scene, name, cause->message);
        return RL_NONE;
    }
    void *known;
    if (g_hash_table_lookup_extended(scene->image_numbers, encoded, NULL, &known)) {
        g_bytes_unref(encoded);
        return GPOINTER_TO_UINT(known);
    }
    g_hash_table_insert(scene->image_numbers, encoded, GUINT_TO_POINTER(scene->images->len));
    RlImportedImage image = {rl_imported_name(name ? rl_imported_file_name(name) : NULL), encoded,
                             grey_is_alpha};
    g_array_append_val(scene->images, image);
    return scene->images->len - 1;
}

void rl_imported_scene_offer_camera(RlImportedScene *scene, const float transform[12],
                                    const float forward[3], const float up[3], float vertical_fov,
                                    float aspect) {
    float inverse[12];
    if (scene->camera.vertical_fov > 0 || !(vertical_fov > 0 && vertical_fov < (float)G_PI) ||
        !rl_transform_invert(transform, inverse))
        return;
    scene->camera.vertical_fov = vertical_fov;
    scene->aspect = aspect > 0 && isfinite(aspect) ? aspect : 0;
    rl_transform_point(transform, (float[3]){0}, scene->camera.eye);
    rl_transform_vector(transform, forward, scene->camera.target);
    rl_transform_vector(transform, up, scene->camera.up);
}

uint32_t rl_imported_color(const float rgb[3]) {
    uint32_t color = 0xff;
    for (int channel = 0; channel < 3; channel++) {
        float linear = rgb[channel] > 0 ? fminf(rgb[channel], 1) : 0;
        float encoded =
            linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
        color = color << 8 | (uint32_t)lroundf(255 * encoded);
    }
    return color == UINT32_MAX ? 0 : color;
}
