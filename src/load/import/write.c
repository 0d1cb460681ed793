#include "load/import/write.h"

#include "load/import/alpha-image.h"
#include "load/import/files.h"
#include "load/import/sidecar.h"

/* Images may hold this many texels between them, and more for each byte of the model's files, so
 * that a small file cannot claim much memory. */
static const uint64_t FREE_TEXELS = UINT64_C(4096) * 4096;
static const uint64_t TEXELS_PER_BYTE = 512;

static GVariant *byte_array(const void *data, size_t size) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, data, size, 1);
}

/* As words, which keeps them aligned. */
static GVariant *float_array(const float *floats, size_t count) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, floats, count, sizeof(float));
}

/* What became of an image. */
typedef struct {
    uint32_t number; /* RL_NONE if it is unread, or opaque all over. */
    bool unread;
} Texture;

static bool has_transparency(const RlAlphaImage *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (image->texels[i] < UINT8_MAX)
            return true;
    return false;
}

static void add_textures(RlImportedScene *scene, uint64_t allowance, GVariantBuilder *builder,
                         Texture *textures) {
    uint32_t count = 0;
    g_variant_builder_open(builder, G_VARIANT_TYPE("a(uuay)"));
    for (guint i = 0; i < scene->images->len; i++) {
        const RlImportedImage *image = &g_array_index(scene->images, RlImportedImage, i);
        RlAlphaImage alpha = {0};
        const char *problem = rl_alpha_image_decode(image, &allowance, &alpha);
        textures[i] = (Texture){RL_NONE, problem != NULL};
        if (problem) {
            rl_imported_scene_skip_image(scene, image->name, problem);
        } else if (has_transparency(&alpha)) {
            textures[i].number = count++;
            g_variant_builder_add(builder, RL_SIDECAR_TEXTURE, alpha.width, alpha.height,
                                  byte_array(alpha.texels, (size_t)alpha.width * alpha.height));
        }
        g_free(alpha.texels);
    }
    g_variant_builder_close(builder);
}

/* The cutoff makes glass and smoke solid, where a real shader would let light through. */
static bool is_translucent(const RlImportedAlpha *alpha, bool textured, size_t vertices) {
    bool partly = textured || alpha->factor < 1;
    for (size_t i = 0; alpha->colors && i < vertices; i++)
        partly |= alpha->colors[4 * i + 3] < 1;
    return alpha->blended && partly;
}

static void add_references(const RlImportedScene *scene, const char *folder,
                           GVariantBuilder *builder) {
    g_variant_builder_open(builder, G_VARIANT_TYPE_BYTESTRING_ARRAY);
    GHashTableIter names;
    g_hash_table_iter_init(&names, scene->references);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);) {
        g_autofree char *path = rl_import_find_sibling(folder, name, NULL);
        if (path)
            g_variant_builder_add_value(builder, g_variant_new_bytestring(path));
    }
    g_variant_builder_close(builder);
}

bool rl_import_write_sidecar(RlImportedScene *scene, const char *folder, uint64_t input_bytes,
                             const char *path, GError **error) {
    g_autofree Texture *textures = rl_try_new(Texture, scene->images->len, "textures", error);
    if (!textures)
        return false;
    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE(RL_SIDECAR_TYPE));
    g_variant_builder_add(&builder, "u", scene->up);
    g_variant_builder_add(&builder, "d", (double)scene->aspect);
    g_variant_builder_add_value(&builder, byte_array(&scene->camera, sizeof scene->camera));
    add_textures(scene, FREE_TEXELS + TEXELS_PER_BYTE * input_bytes, &builder, textures);

    g_variant_builder_open(&builder, G_VARIANT_TYPE("a(uudduuubauau)"));
    for (guint i = 0; i < scene->alphas->len; i++) {
        const RlImportedAlpha *alpha = &g_array_index(scene->alphas, RlImportedAlpha, i);
        const RlBlas *blas = scene->blases->pdata[alpha->blas];
        uint32_t texture = alpha->image == RL_NONE ? RL_NONE : textures[alpha->image].number;
        bool unread = alpha->image == RL_NONE ? alpha->unread : textures[alpha->image].unread;
        size_t vertices = blas->geometries[alpha->geometry].vertex_count;
        g_variant_builder_add(
            &builder, RL_SIDECAR_SURFACE, alpha->blas, alpha->geometry, (double)alpha->factor,
            (double)alpha->cutoff, texture, alpha->wrap[0], alpha->wrap[1],
            unread || is_translucent(alpha, texture != RL_NONE, vertices),
            float_array(alpha->coordinates, texture == RL_NONE ? 0 : 2 * vertices),
            float_array(alpha->colors, alpha->colors ? 4 * vertices : 0));
    }
    g_variant_builder_close(&builder);
    add_references(scene, folder, &builder);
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
