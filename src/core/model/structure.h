/* TLASes and BLASes. Whoever creates one fills its fields, with memory from GLib that the
 * structure then owns; once it is in a capture it is read-only and may be shared. */
#pragma once

#include "base/error.h"
#include "capture/writer/ref.h"
#include "core/model/box.h"

#include <raylens/types.h>

typedef struct RlTree RlTree; /* Defined by bvh; the model only carries a driver's. */

/* What a TLAS and a BLAS have in common. */
typedef struct {
    char *name; /* Valid UTF-8, or NULL; so is all text in the model. */
    RlBuildInfo build;
    RlLifetime
        lifetime; /* As stored; core/model/objects.h also knows what follows from other builds. */
    RlUpdateCheck update_check;
    RlBox bounds; /* Empty if nothing is in it, or in an outline that does not store bounds. */
    bool damaged; /* Its contents could not be read, which a warning of the capture explains. */
    RlTree *driver_tree;
    void (*release_driver_tree)(RlTree *tree);
} RlStructure;

/* False if the file lost them, or the recording could not see them. */
static inline bool rl_structure_contents_known(const RlStructure *structure) {
    return !structure->damaged && !structure->build.unknown_contents;
}

/* False for 0, and for an address that a writer made up. */
bool rl_address_is_real(uint64_t address);

static inline bool rl_structure_has_address(const RlStructure *structure) {
    return rl_address_is_real(structure->build.address);
}

typedef struct {
    char *name;
    uint32_t flags; /* RL_GEOMETRY_* */
    uint32_t color; /* 0xAARRGGBB, or 0. */
    uint32_t primitive_count;
    uint32_t vertex_count;
    float *vertices;     /* 3 floats each, with the geometry's transform applied. */
    uint32_t *indices;   /* 3 a triangle, possibly out of range; NULL if vertices come in threes. */
    RlBox *boxes;        /* Instead of the above, in a procedural BLAS. */
    float *built_from;   /* `vertices` or `boxes` at the last full build of an updated BLAS. */
    RlVertexRange range; /* All 0 unless it is known. */
} RlGeometry;

typedef struct {
    RlStructure base;
    RlGeometryKind kind;
    uint64_t primitive_count; /* Of all geometries, inactive ones included. */
    uint32_t geometry_count;
    RlGeometry *geometries; /* NULL in an outline. */
    bool empty;             /* It has no geometry data. False when the contents are unknown. */
    RlRefCount references;
} RlBlas;

typedef enum {
    RL_SLOT_STORED,  /* The file has the instance. */
    RL_SLOT_DROPPED, /* The driver left it out as inactive, and does not say why. */
    RL_SLOT_GAP,     /* Only keeps later instances at their index; it is counted nowhere. */
} RlSlot;

typedef struct {
    float transform[12];   /* Object to world. */
    uint64_t blas_address; /* 0 in a null instance. */
    uint32_t blas;         /* Index in the capture, or RL_NONE if null or missing. */
    uint32_t custom_index;
    uint32_t hit_group;
    uint8_t mask;
    uint8_t flags; /* RL_INSTANCE_* */
    uint8_t slot;  /* RlSlot */
} RlInstance;

typedef enum {
    RL_STATE_ACTIVE,
    RL_STATE_MISSING_BLAS,
    RL_STATE_MASK_ZERO,
    RL_STATE_NULL,
    RL_STATE_DROPPED,
    RL_STATE_GAP,
} RlInstanceState;

/* The counts of a TLAS. Triangles and BLASes are those of its active instances. */
typedef struct {
    bool known;         /* False in an outline whose file does not store them. */
    uint64_t instances; /* In the tree. */
    uint64_t missing, mask_zero, null, dropped;
    uint64_t blases, triangles, unique_triangles, procedural_primitives;
} RlTally;

typedef struct {
    RlStructure base;
    uint32_t instance_count; /* Slots, indexed as the application did. */
    RlInstance *instances;   /* NULL in an outline. */
    char **instance_names;   /* NULL, or one for each slot, each of which may be NULL. */
    RlTally tally;
    RlRefCount references;
} RlTlas;

RlBlas *rl_blas_new(void);
void rl_blas_unref(RlBlas *blas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlBlas, rl_blas_unref)

/* Sets primitive_count, bounds and empty from the geometries. */
void rl_blas_measure(RlBlas *blas);

void rl_geometry_clear(RlGeometry *geometry);

/* Points `corners` at a triangle's vertices within `vertices`, which is the geometry's `vertices`
 * or its `built_from`. False if it can never be hit: an index is out of range or a coordinate is
 * not finite. */
static inline bool rl_geometry_corners(const RlGeometry *geometry, const float *vertices,
                                       uint32_t primitive, const float *corners[3]) {
    for (size_t corner = 0; corner < 3; corner++) {
        size_t at = (size_t)primitive * 3 + corner;
        size_t index = geometry->indices ? geometry->indices[at] : at;
        if (index >= geometry->vertex_count)
            return false;
        const float *vertex = corners[corner] = vertices + index * 3;
        if (!rl_is_finite(vertex))
            return false;
    }
    return true;
}

static inline bool rl_geometry_triangle(const RlGeometry *geometry, uint32_t primitive,
                                        const float *corners[3]) {
    return rl_geometry_corners(geometry, geometry->vertices, primitive, corners);
}

/* The box of a triangle or procedural primitive; empty if it is inactive. */
RlBox rl_geometry_primitive_box(const RlGeometry *geometry, uint32_t primitive);

double rl_triangle_area(const float *const corners[3]);

RlTlas *rl_tlas_new(void);
void rl_tlas_unref(RlTlas *tlas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTlas, rl_tlas_unref)

/* NULL if it has none. */
const char *rl_tlas_instance_name(const RlTlas *tlas, uint32_t instance);

RlInstanceState rl_instance_state(const RlInstance *instance);

/* Whether the tree has a leaf for it: every instance with a reference does, even one that no ray
 * can hit because its mask is 0 or its BLAS is empty or missing. */
static inline bool rl_instance_in_tree(const RlInstance *instance) {
    return rl_instance_state(instance) <= RL_STATE_MASK_ZERO;
}
