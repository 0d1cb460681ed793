#include "load/import/gltf/material.h"

#include "load/import/gltf/accessor.h"

#include <inttypes.h>
#include <string.h>

static const float DEFAULT_CUTOFF = 0.5F;

static GBytes *read_image(RlGltf *gltf, const cJSON *image, GError **error) {
    const char *uri = rl_gltf_string(image, "uri");
    if (uri)
        return rl_gltf_read_uri(gltf, uri, error);
    size_t size = 0;
    const uint8_t *data = rl_gltf_view(gltf, image, &size, NULL);
    void *copy = data ? rl_gltf_alloc(gltf, size, 1) : NULL;
    if (copy)
        return g_bytes_new_take(memcpy(copy, data, size), size);
    g_propagate_error(error, g_steal_pointer(&gltf->error));
    return NULL;
}

static uint32_t find_image(RlGltf *gltf, const cJSON *image) {
    void *known;
    if (g_hash_table_lookup_extended(gltf->images, image, NULL, &known))
        return GPOINTER_TO_UINT(known);
    const char *uri = rl_gltf_string(image, "uri");
    g_autoptr(GError) cause = NULL;
    GBytes *bytes = read_image(gltf, image, &cause);
    uint32_t index = rl_imported_scene_add_image(
        gltf->scene, uri ? rl_gltf_uri_title(uri) : rl_gltf_string(image, "name"), bytes, false,
        cause);
    g_hash_table_insert(gltf->images, (cJSON *)image, GUINT_TO_POINTER(index));
    return index;
}

/* The texture's own source is a fallback, which may be a JPEG with no alpha. */
static uint32_t choose_image(RlGltf *gltf, const cJSON *texture) {
    const cJSON *webp = rl_gltf_follow(gltf, RL_GLTF_IMAGE,
                                       rl_gltf_extension(texture, "EXT_texture_webp"), "source");
    const cJSON *plain = rl_gltf_follow(gltf, RL_GLTF_IMAGE, texture, "source");
    if (gltf->error)
        return RL_NONE;
    if (!webp && !plain)
        rl_imported_scene_skip_image(gltf->scene, rl_gltf_string(texture, "name"),
                                     "it has no PNG, JPEG or WebP image");
    uint32_t image = webp ? find_image(gltf, webp) : RL_NONE;
    return image == RL_NONE && plain ? find_image(gltf, plain) : image;
}

/* KHR_texture_transform scales, then turns, then moves. */
static void transform_coordinates(const cJSON *transform, float *coordinates, size_t count) {
    float offset[2] = {0, 0}, scale[2] = {1, 1}, angle = rl_gltf_float(transform, "rotation", 0);
    rl_gltf_floats(transform, "offset", offset, 2);
    rl_gltf_floats(transform, "scale", scale, 2);
    float cosine = cosf(angle), sine = sinf(angle);
    for (size_t i = 0; i < count; i++) {
        float u = coordinates[2 * i] * scale[0], v = coordinates[2 * i + 1] * scale[1];
        coordinates[2 * i] = cosine * u + sine * v + offset[0];
        coordinates[2 * i + 1] = cosine * v - sine * u + offset[1];
    }
}

static void read_texture(RlGltf *gltf, const RlGltfPrimitive *primitive, const cJSON *use,
                         RlImportedAlpha *alpha) {
    const cJSON *texture = rl_gltf_follow(gltf, RL_GLTF_TEXTURE, use, "index");
    uint32_t image = texture ? choose_image(gltf, texture) : RL_NONE;
    if (image == RL_NONE)
        return;
    const cJSON *sampler = rl_gltf_follow(gltf, RL_GLTF_SAMPLER, texture, "sampler");
    alpha->wrap[0] = (RlWrap)rl_gltf_integer(gltf, sampler, "wrapS", RL_WRAP_REPEAT);
    alpha->wrap[1] = (RlWrap)rl_gltf_integer(gltf, sampler, "wrapT", RL_WRAP_REPEAT);

    const cJSON *transform = rl_gltf_extension(use, "KHR_texture_transform");
    uint64_t set = rl_gltf_integer(gltf, use, "texCoord", 0);
    g_autofree char *name =
        g_strdup_printf("TEXCOORD_%" PRIu64, rl_gltf_integer(gltf, transform, "texCoord", set));
    alpha->coordinates = rl_gltf_primitive_read(gltf, primitive, name, 2);
    if (!alpha->coordinates) {
        rl_gltf_report(gltf, RL_ERROR_FORMAT, "its primitive has no %s", name);
        return;
    }
    transform_coordinates(transform, alpha->coordinates, primitive->vertex_count);
    alpha->image = image;
}

static float *read_colors(RlGltf *gltf, const RlGltfPrimitive *primitive) {
    const cJSON *attributes = rl_gltf_member(primitive->object, "attributes");
    bool has_alpha = rl_gltf_accessor_components(gltf, attributes, "COLOR_0") == 4;
    float *colors = has_alpha ? rl_gltf_primitive_read(gltf, primitive, "COLOR_0", 4) : NULL;
    for (size_t i = 0; colors && i < (size_t)4 * primitive->vertex_count; i++)
        colors[i] = CLAMP(colors[i], 0, 1);
    return colors;
}

/* Running out of memory or allowance is no fault of one material, so that stays a failure. */
static void turn_fault_into_warning(RlGltf *gltf) {
    if (!gltf->error || gltf->error->code == RL_ERROR_MEMORY || gltf->error->code == RL_ERROR_LIMIT)
        return;
    rl_imported_scene_warn(gltf->scene, "Part of a material is left out: %s.",
                           gltf->error->message);
    g_clear_error(&gltf->error);
}

bool rl_gltf_apply_material(RlGltf *gltf, const RlGltfPrimitive *primitive) {
    RlImportedScene *scene = gltf->scene;
    RlBlas *blas = scene->blases->pdata[scene->blases->len - 1];
    RlGeometry *geometry = &blas->geometries[blas->geometry_count - 1];
    const cJSON *material = rl_gltf_follow(gltf, RL_GLTF_MATERIAL, primitive->object, "material");
    const cJSON *glossy = rl_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    const cJSON *base = glossy ? glossy : rl_gltf_member(material, "pbrMetallicRoughness");
    float color[4] = {1, 1, 1, 1};
    rl_gltf_floats(base, glossy ? "diffuseFactor" : "baseColorFactor", color, 4);
    geometry->name = rl_imported_name(rl_gltf_string(material, "name"));
    geometry->color = rl_imported_color(color);

    const char *mode = rl_gltf_string(material, "alphaMode");
    bool masked = g_strcmp0(mode, "MASK") == 0;
    if (masked || g_strcmp0(mode, "BLEND") == 0) {
        RlImportedAlpha alpha = {scene->blases->len - 1, blas->geometry_count - 1,
                                 .factor = color[3], .image = RL_NONE};
        alpha.cutoff = rl_gltf_float(masked ? material : NULL, "alphaCutoff", DEFAULT_CUTOFF);
        alpha.colors = read_colors(gltf, primitive);
        const cJSON *use = rl_gltf_member(base, glossy ? "diffuseTexture" : "baseColorTexture");
        read_texture(gltf, primitive, use, &alpha);
        alpha.blended = !masked;
        alpha.unread = gltf->error || (use && alpha.image == RL_NONE);
        g_array_append_val(scene->alphas, alpha);
    } else {
        geometry->flags = RL_GEOMETRY_OPAQUE;
    }
    turn_fault_into_warning(gltf);
    return cJSON_IsTrue(rl_gltf_member(material, "doubleSided"));
}
