/* What the any-hit shaders of a simulated frame know: where non-opaque geometry has holes. */
#pragma once

#include "core/model/capture.h"
#include "load/import/sidecar.h"

typedef struct {
    float factor;   /* Multiplies the texture. */
    float cutoff;   /* A candidate whose alpha is below this is ignored. */
    GBytes *texels; /* A byte of alpha each, the row of v = 0 first; NULL for no texture. */
    uint32_t width, height;
    RlWrap wrap[2];
    GBytes *coordinates; /* With a texture: u and v, as floats, for each vertex. */
    GBytes *colors; /* NULL, or four floats for each vertex, whose last multiplies the alpha. */
    bool uncertain; /* It may let light through where it is taken as solid. */
} RlAlphaSurface;

typedef struct RlAlphaSet RlAlphaSet;

RlAlphaSet *rl_alpha_set_new(RlCapture *capture, GError **error);
void rl_alpha_set_free(RlAlphaSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlAlphaSet, rl_alpha_set_free)

/* Keeps references to the bytes. Fails if the surface does not fit that geometry. */
bool rl_alpha_set_add(RlAlphaSet *set, uint32_t blas, uint32_t geometry,
                      const RlAlphaSurface *surface, GError **error);

bool rl_alpha_set_is_uncertain(const RlAlphaSet *set, uint32_t blas, uint32_t geometry);

/* Whether a triangle is solid where its second and third vertex weigh `u` and `v`. A geometry
 * that was given no surface is solid everywhere. Thread-safe. */
bool rl_alpha_set_is_solid(const RlAlphaSet *set, uint32_t blas, uint32_t geometry,
                           uint32_t primitive, float u, float v);
