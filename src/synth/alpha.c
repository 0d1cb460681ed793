#include "synth/alpha.h"

typedef struct {
    RlAlphaSurface surface;
    const uint8_t *texels;
    const float *coordinates;
} Entry;

struct RlAlphaSet {
    RlCapture *capture;
    Entry **entries; /* For each BLAS NULL, or one for each geometry: a zeroed one is solid. */
};

RlAlphaSet *rl_alpha_set_new(RlCapture *capture) {
    RlAlphaSet *set = g_new0(RlAlphaSet, 1);
    set->capture = rl_capture_ref(capture);
    set->entries = g_new0(Entry *, capture->blas_count);
    return set;
}

static void entry_clear(Entry *entry) {
    g_bytes_unref(entry->surface.texels);
    g_bytes_unref(entry->surface.coordinates);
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

static bool texture_fits(const RlAlphaSurface *surface, const RlGeometry *geometry) {
    return surface->width > 0 && surface->height > 0 && surface->coordinates &&
           g_bytes_get_size(surface->texels) == (uint64_t)surface->width * surface->height &&
           g_bytes_get_size(surface->coordinates) == sizeof(float[2]) * geometry->vertex_count;
}

bool rl_alpha_set_add(RlAlphaSet *set, uint32_t blas, uint32_t geometry,
                      const RlAlphaSurface *surface) {
    const RlBlas *owner = blas < set->capture->blas_count ? set->capture->blases[blas] : NULL;
    if (!owner || geometry >= owner->geometry_count ||
        (surface->texels && !texture_fits(surface, &owner->geometries[geometry])))
        return false;
    if (!set->entries[blas])
        set->entries[blas] = g_new0(Entry, owner->geometry_count);
    Entry *entry = &set->entries[blas][geometry];
    entry_clear(entry);
    *entry = (Entry){.surface = {.factor = surface->factor, .cutoff = surface->cutoff}};
    if (surface->texels) {
        entry->surface = *surface;
        entry->texels = g_bytes_get_data(g_bytes_ref(surface->texels), NULL);
        entry->coordinates = g_bytes_get_data(g_bytes_ref(surface->coordinates), NULL);
    }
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

static float sample(const Entry *entry, const RlGeometry *geometry, uint32_t primitive,
                    const float weights[3]) {
    float s = 0, t = 0;
    for (size_t corner = 0; corner < 3; corner++) {
        size_t at = (size_t)primitive * 3 + corner;
        const float *uv = entry->coordinates + 2 * (geometry->indices ? geometry->indices[at] : at);
        s += weights[corner] * uv[0];
        t += weights[corner] * uv[1];
    }
    const RlAlphaSurface *surface = &entry->surface;
    size_t column = find_texel(s, surface->wrap[0], surface->width);
    size_t row = find_texel(t, surface->wrap[1], surface->height);
    return (float)entry->texels[row * surface->width + column] / 255;
}

bool rl_alpha_set_is_solid(const RlAlphaSet *set, uint32_t blas, uint32_t geometry,
                           uint32_t primitive, float u, float v) {
    if (!set->entries[blas])
        return true;
    const Entry *entry = &set->entries[blas][geometry];
    float alpha = entry->surface.factor;
    if (entry->texels)
        alpha *= sample(entry, &set->capture->blases[blas]->geometries[geometry], primitive,
                        (float[]){1 - u - v, u, v});
    return alpha >= entry->surface.cutoff;
}
