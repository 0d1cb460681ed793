#include "import/write.h"

#include "import/sidecar.h"

#include <stb_image.h>

/* Images may hold this many texels between them, and more for each byte of the model's files, so
 * that a small file cannot claim much memory. */
static const uint64_t FREE_TEXELS = UINT64_C(4096) * 4096;
static const uint64_t TEXELS_PER_BYTE = 512;
static const uint64_t MAX_TEXELS = UINT64_C(16384) * 16384;

static GVariant *byte_array(const void *data, size_t size) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, data, size, 1);
}

/* Returns NULL for an image that is opaque all over, and with `problem` for one it cannot read. */
static GVariant *decode_alpha(const RlImportedImage *image, uint64_t *allowance,
                              const char **problem) {
    gsize size;
    const stbi_uc *encoded = g_bytes_get_data(image->encoded, &size);
    int width, height, channels;
    *problem = "it is not a PNG, JPEG, TGA or BMP image, or it is damaged";
    if (size == 0 || size > INT_MAX ||
        !stbi_info_from_memory(encoded, (int)size, &width, &height, &channels))
        return NULL;
    uint64_t texels = (uint64_t)width * (uint64_t)height;

    if (texels > MIN(*allowance, MAX_TEXELS)) {
        *problem = texels > MAX_TEXELS ? "it is too large"
                                       : "the images are too large for a model of this size";
        return NULL;
    }
    *allowance -= texels;
    stbi_uc *pairs = stbi_load_from_memory(encoded, (int)size, &width, &height, &channels, 2);
    if (!pairs) {
        if (g_strcmp0(stbi_failure_reason(), "outofmem") == 0)
            *problem = "it is too large";
        return NULL;
    }
    *problem = NULL;
    size_t channel = image->grey_is_alpha && channels % 2 == 1 ? 0 : 1;
    stbi_uc lowest = 255;
    for (size_t i = 0; i < texels; i++) {
        pairs[i] = pairs[2 * i + channel];
        lowest = MIN(lowest, pairs[i]);
    }
    GVariant *texture =
        lowest < 255 ? g_variant_new(RL_SIDECAR_TEXTURE, width, height, byte_array(pairs, texels))
                     : NULL;
    stbi_image_free(pairs);
    return texture;
}

/* Fills in the texture of each image, or RL_NONE. */
static void add_textures(RlImportedScene *scene, uint64_t allowance, GVariantBuilder *builder,
                         uint32_t *textures) {
    uint32_t count = 0;

    g_variant_builder_open(builder, G_VARIANT_TYPE("a(uuay)"));
    for (guint i = 0; i < scene->images->len; i++) {
        const RlImportedImage *image = &g_array_index(scene->images, RlImportedImage, i);
        const char *problem;
        GVariant *texture = decode_alpha(image, &allowance, &problem);
        textures[i] = texture ? count++ : RL_NONE;
        if (texture)
            g_variant_builder_add_value(builder, texture);
        else if (problem)
            rl_imported_scene_skip_image(scene, image->name, problem);
    }
    g_variant_builder_close(builder);
}

bool rl_import_write_sidecar(RlImportedScene *scene, uint64_t input_bytes, const char *path,
                             GError **error) {
    g_autofree uint32_t *textures = rl_try_new(uint32_t, scene->images->len, "textures", error);
    if (!textures)
        return false;
    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE(RL_SIDECAR_TYPE));
    g_variant_builder_add(&builder, "u", scene->up);
    g_variant_builder_add(&builder, "d", (double)scene->aspect);
    g_variant_builder_add_value(&builder, byte_array(&scene->camera, sizeof scene->camera));
    add_textures(scene, FREE_TEXELS + TEXELS_PER_BYTE * input_bytes, &builder, textures);

    g_variant_builder_open(&builder, G_VARIANT_TYPE("a(uudduuuayay)"));
    for (guint i = 0; i < scene->alphas->len; i++) {
        const RlImportedAlpha *alpha = &g_array_index(scene->alphas, RlImportedAlpha, i);
        const RlBlas *blas = scene->blases->pdata[alpha->blas];
        uint32_t texture = alpha->image == RL_NONE ? RL_NONE : textures[alpha->image];
        size_t vertices = blas->geometries[alpha->geometry].vertex_count;
        g_variant_builder_add(
            &builder, RL_SIDECAR_SURFACE, alpha->blas, alpha->geometry, (double)alpha->factor,
            (double)alpha->cutoff, texture, alpha->wrap[0], alpha->wrap[1],
            byte_array(alpha->coordinates, texture == RL_NONE ? 0 : vertices * sizeof(float[2])),
            byte_array(alpha->colors, alpha->colors ? vertices * sizeof(float[4]) : 0));
    }
    g_variant_builder_close(&builder);
    g_autoptr(GVariant) sidecar = g_variant_ref_sink(g_variant_builder_end(&builder));
    return g_file_set_contents_full(path, g_variant_get_data(sidecar),
                                    (gssize)g_variant_get_size(sidecar), G_FILE_SET_CONTENTS_NONE,
                                    0600, error);
}

static void write_blas(RlWriter *writer, const RlBlas *blas, uint64_t sequence) {
    g_autofree RlGeometryDesc *geometries = g_new0(RlGeometryDesc, blas->geometry_count);
    for (uint32_t i = 0; i < blas->geometry_count; i++) {
        const RlGeometry *geometry = &blas->geometries[i];
        geometries[i] =
            (RlGeometryDesc){.name = geometry->name,
                             .flags = geometry->flags,
                             .primitive_count = geometry->primitive_count,
                             .color = geometry->color,
                             .vertices = geometry->vertices,
                             .vertex_count = geometry->vertex_count,
                             .index_type = geometry->indices ? RL_INDEX_UINT32 : RL_INDEX_NONE,
                             .indices = geometry->indices};
    }
    rl_writer_add_blas(writer,
                       &(RlBlasDesc){.name = blas->base.name,
                                     .build = {.flags = RL_BUILD_FAST_TRACE, .sequence = sequence},
                                     .geometries = geometries,
                                     .geometry_count = blas->geometry_count});
}

bool rl_import_write_capture(const RlImportedScene *scene, const char *path, GError **error) {
    RlError failure;
    RlWriter *writer = rl_writer_open(path, &failure);
    if (!writer)
        return rl_fail(error, RL_ERROR_IO, "%s", failure.message);
    rl_writer_set_system(writer, &(RlSystemInfo){.application = "Raylens import"});
    for (guint i = 0; i < scene->warnings->len; i++)
        rl_writer_add_warning(writer, scene->warnings->pdata[i]);
    for (guint i = 0; i < scene->blases->len; i++)
        write_blas(writer, scene->blases->pdata[i], i + 1);
    rl_writer_add_tlas(
        writer,
        &(RlTlasDesc){.name = scene->name ? scene->name : "Scene",
                      .build = {.flags = RL_BUILD_FAST_TRACE, .sequence = scene->blases->len + 1},
                      .instances = (const RlInstanceDesc *)(void *)scene->instances->data,
                      .instance_count = scene->instances->len});
    return rl_writer_finish(writer, &failure) || rl_fail(error, RL_ERROR_IO, "%s", failure.message);
}
