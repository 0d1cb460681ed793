/* A capture's first TLAS as an Embree scene: the independent check on hits, and the speed to beat.
 * It holds the triangles of active instances, all opaque, and knows no masks or flags. */
#pragma once

#include "core/model/capture.h"

typedef struct RlEmbree RlEmbree;

extern const char rl_embree_version[];

typedef struct {
    bool found;
    float t, u, v; /* These and the rest only for a closest hit. */
    uint32_t instance, geometry, primitive;
} RlEmbreeHit;

/* Hands over the geometry. Nothing is built until rl_embree_build. */
RlEmbree *rl_embree_new(const RlCapture *capture, unsigned threads, GError **error);
void rl_embree_free(RlEmbree *embree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlEmbree, rl_embree_free)

/* Builds at medium quality, in robust mode. */
bool rl_embree_build(RlEmbree *embree, GError **error);

/* One ray at a time; a ray that ends on its first hit is only tested for occlusion. */
void rl_embree_trace(const RlEmbree *embree, const RlRay *rays, size_t count, RlEmbreeHit *hits);

/* In coherent packets of 16 consecutive rays. A packet whose rays all end on their first hit is
 * only tested for occlusion. */
void rl_embree_trace_packets(const RlEmbree *embree, const RlRay *rays, size_t count,
                             RlEmbreeHit *hits);
