/* What the builder sorts into a tree: a triangle or a pair of them, a procedural primitive, or an
 * instance. */
#pragma once

#include "core/bvh/tree.h"
#include "core/bvh/vector.h"

#define RL_PARTNER_BITS 8U
#define RL_MAX_PARTNER_DISTANCE ((1U << RL_PARTNER_BITS) - 1)

typedef struct {
    float min[3];
    uint32_t index; /* Of the primitive in its geometry, or of the instance. */
    float max[3];
    /* The geometry, above RL_PARTNER_BITS that say how far after `index` a second triangle is. */
    uint32_t tag;
} RlPiece;

typedef struct {
    RlNodeKind kind;
    RlPiece *pieces;
    uint32_t count;
    uint32_t unhittable; /* How many of them, at the end, have an empty box. */
    uint32_t item_count; /* A pair is two. */
} RlPieces;

static inline void rl_pieces_clear(RlPieces *pieces) {
    g_clear_pointer(&pieces->pieces, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlPieces, rl_pieces_clear)

/* A BLAS's active primitives, placed as they were at its last full build. */
bool rl_pieces_from_blas(const RlBlas *blas, RlPieces *out, RlJob *job, GError **error);

/* `blas_boxes` has the object-space bounds of each of the capture's BLASes. */
bool rl_pieces_from_tlas(const RlTlas *tlas, const RlBox *blas_boxes, uint32_t blas_count,
                         RlPieces *out, GError **error);

/* A box in vector registers. The fourth lanes are zero. */
typedef struct {
    RlFloat4 min, max;
} RlBounds;

static inline RlBounds rl_bounds_empty(void) {
    return (RlBounds){{INFINITY, INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, -INFINITY, 0}};
}

static inline RlBounds rl_bounds_union(RlBounds a, RlBounds b) {
    return (RlBounds){rl_float4_min(a.min, b.min), rl_float4_max(a.max, b.max)};
}

static inline RlBounds rl_piece_bounds(const RlPiece *piece) {
    const RlInt4 xyz = {-1, -1, -1, 0};
    const char *bytes = (const char *)piece;
    return (RlBounds){(RlFloat4)((RlInt4)rl_float4_load(bytes) & xyz),
                      (RlFloat4)((RlInt4)rl_float4_load(bytes + offsetof(RlPiece, max)) & xyz)};
}

/* Each side's length: 0 if empty, and capped so that costs stay finite whatever the input. */
static inline RlFloat4 rl_bounds_sides(RlBounds bounds) {
    RlFloat4 sides = rl_float4_max(bounds.max - bounds.min, rl_float4_splat(0));
    return rl_float4_min(sides, rl_float4_splat(0x1p44F));
}

static inline float rl_bounds_half_area(RlBounds bounds) {
    RlFloat4 sides = rl_bounds_sides(bounds);
    return sides[0] * (sides[1] + sides[2]) + sides[1] * sides[2];
}
