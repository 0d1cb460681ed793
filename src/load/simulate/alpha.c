#include "load/simulate/alpha.h"

typedef struct {
    RlAlphaSurface surface;
    const uint8_t *texels;
    const float *coordinates, *colors;
} Entry;

struct RlAlphaSet {
    RlCapture *capture;
    Entry **entries; /* For each BLAS NULL, or one for each geometry: a zeroed one is solid. */
};

RlAlphaSet *rl_alpha_set_new(RlCapture *capture, GError **error) {
    Entry **entries = rl_try_new(Entry *, capture->blas_count, "materials", error);
    if (!entries)
        return NULL;
    RlAlphaSet *set = g_new(RlAlphaSet, 1);
    *set = (RlAlphaSet){rl_ref(capture), entries};
    return set;
}

static void entry_clear(Entry *entry) {
    g_bytes_unref(entry->surface.texels);
    g_bytes_unref(entry->surface.coordinates);
    g_bytes_unref(entry->surface.colors);
}

void rl_alpha_set_free(RlAlphaSet *set) {
    if (!set)
        return;
    for (uint32_t b = 0; b < set->capture->blas_count; b++) {
        for (uint32_t g = 0; set->entries[b] && g < set->capture->blases[b]->geometry_count; g++)
            entry_clear(&set->entries[b][g]);
        g_free(set->entries[b]);
    }
    g_free(set->entries);
    rl_capture_unref(set->capture);
    g_free(set);
}

static bool has_size(GBytes *bytes, uint64_t size) {
    return bytes && size > 0 && g_bytes_get_size(bytes) == size;
}

static bool fits(const RlAlphaSurface *surface, uint64_t vertices) {
    if (surface->colors && !has_size(surface->colors, sizeof(float[4]) * vertices))
        return false;
    return !surface->texels ||
           (has_size(surface->texels, (uint64_t)surface->width * surface->height) &&
            has_size(surface->coordinates, sizeof(float[2]) * vertices));
}

static const void *keep(GBytes *bytes) {
    return bytes ? g_bytes_get_data(g_bytes_ref(bytes), NULL) : NULL;
}

bool rl_alpha_set_add(RlAlphaSet *set, uint32_t blas, uint32_t geometry,
                      const RlAlphaSurface *surface, GError **error) {
    const RlBlas *owner = blas < set->capture->blas_count ? set->capture->blases[blas] : NULL;
    if (!owner || geometry >= owner->geometry_count ||
        !fits(surface, owner->geometries[geometry].vertex_count))
        return rl_fail(error, RL_ERROR_FORMAT, "a material does not fit its geometry");
    if (!set->entries[blas])
        set->entries[blas] = rl_try_new(Entry, owner->geometry_count, "materials", error);
    if (!set->entries[blas])
        return false;
    Entry *entry = &set->entries[blas][geometry];
    entry_clear(entry);
    *entry =
        (Entry){*surface, keep(surface->texels), keep(surface->coordinates), keep(surface->colors)};
    return true;
}

/* The nearest texel along one axis. */
static size_t find_texel(float coordinate, RlWrap wrap, uint32_t size) {
    if (wrap == RL_WRAP_MIRROR)
        coordinate = 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    else if (wrap != RL_WRAP_CLAMP)
        coordinate -= floorf(coordinate);
    if (!(coordinate > 0)) /* Also NaN. */
        return 0;
    return coordinate >= 1 ? size - 1 : MIN((size_t)(coordinate * (float)size), size - 1);
}

/* A point of a triangle. */
typedef struct {
    size_t vertices[3];
    float weights[3];
} Point;

static float interpolate(const Point *point, const float *values, size_t stride) {
    float sum = 0;
    for (size_t corner = 0; corner < 3; corner++)
        sum += point->weights[corner] * values[point->vertices[corner] * stride];
    return sum;
}

static float sample(const Entry *entry, const Point *point) {
    const RlAlphaSurface *surface = &entry->surface;
    size_t column =
        find_texel(interpolate(point, entry->coordinates, 2), surface->wrap[0], surface->width);
    size_t row = find_texel(interpolate(point, entry->coordinates + 1, 2), surface->wrap[1],
                            surface->height);
    return (float)entry->texels[row * surface->width + column] / 255;
}

bool rl_alpha_set_is_uncertain(const RlAlphaSet *set, uint32_t blas, uint32_t geometry) {
    return set->entries[blas] && set->entries[blas][geometry].surface.uncertain;
}

bool rl_alpha_set_is_solid(const RlAlphaSet *set, uint32_t blas, uint32_t geometry,
                           uint32_t primitive, float u, float v) {
    if (!set->entries[blas])
        return true;
    const Entry *entry = &set->entries[blas][geometry];
    const uint32_t *indices = set->capture->blases[blas]->geometries[geometry].indices;
    Point point = {.weights = {1 - u - v, u, v}};
    for (size_t corner = 0, at = (size_t)primitive * 3; corner < 3; corner++, at++)
        point.vertices[corner] = indices ? indices[at] : at;
    float alpha = entry->surface.factor;
    if (entry->texels)
        alpha *= sample(entry, &point);
    if (entry->colors)
        alpha *= interpolate(&point, entry->colors + 3, 4);
    return alpha >= entry->surface.cutoff;
}
