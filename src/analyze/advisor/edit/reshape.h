/* New BLASes made from old ones. They have no driver's tree, size or time. */
#pragma once

#include "analyze/advisor/edit/edit.h"

#define RL_PART_DROPPED UINT8_MAX

/* What an edited structure keeps of its original. */
void rl_structure_inherit(RlStructure *structure, const RlStructure *source);

/* Part `part` of a BLAS in `frame`; with no `part_of`, all of it. It keeps every geometry, even one
 * that is left empty, so that geometry indices and hit groups stay. `frame` may be NULL. */
RlBlas *rl_blas_extract(const RlBlas *source, const uint8_t *part_of, uint8_t part,
                        const RlAxes *frame, GError **error);

typedef struct {
    const RlBlas *blas;
    const float *transform; /* To bake in, or NULL. */
} RlMergeMember;

/* The members' geometries, one after the other. Triangles keep their facing. */
RlBlas *rl_blas_merge(const RlMergeMember *members, uint32_t count, GError **error);
