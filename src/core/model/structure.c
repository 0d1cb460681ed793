#include "core/model/structure.h"

#include "capture/writer/rlcap.h"

bool rl_address_is_real(uint64_t address) {
    uint64_t top_byte = address & UINT64_C(0xff00000000000000);
    return address && top_byte != RL_INVENTED_TLAS_ADDRESS && top_byte != RL_INVENTED_BLAS_ADDRESS;
}

static void structure_clear(RlStructure *structure) {
    g_free(structure->name);
    if (structure->driver_tree)
        structure->release_driver_tree(structure->driver_tree);
}

RlBlas *rl_blas_new(void) {
    RlBlas *blas = g_new0(RlBlas, 1);
    blas->base.bounds = RL_BOX_EMPTY;
    return blas;
}

void rl_geometry_clear(RlGeometry *geometry) {
    g_free(geometry->name);
    g_free(geometry->vertices);
    g_free(geometry->indices);
    g_free(geometry->boxes);
    g_free(geometry->built_from);
    *geometry = (RlGeometry){0};
}

void rl_blas_unref(RlBlas *blas) {
    if (!blas || !rl_ref_release(&blas->references))
        return;
    for (uint32_t i = 0; blas->geometries && i < blas->geometry_count; i++)
        rl_geometry_clear(&blas->geometries[i]);
    g_free(blas->geometries);
    structure_clear(&blas->base);
    g_free(blas);
}

RlBox rl_geometry_primitive_box(const RlGeometry *geometry, uint32_t primitive) {
    RlBox box = RL_BOX_EMPTY;
    if (geometry->boxes) {
        const RlBox *given = &geometry->boxes[primitive];
        for (int axis = 0; axis < 3; axis++)
            if (!isfinite(given->min[axis]) || !isfinite(given->max[axis]))
                return box;
        return rl_box_is_empty(given) ? box : *given;
    }
    const float *corners[3];
    if (rl_geometry_triangle(geometry, primitive, corners))
        for (int corner = 0; corner < 3; corner++)
            rl_box_add_point(&box, corners[corner]);
    return box;
}

double rl_triangle_area(const float *const corners[3]) {
    double a[3], b[3];
    for (int axis = 0; axis < 3; axis++) {
        a[axis] = (double)corners[1][axis] - (double)corners[0][axis];
        b[axis] = (double)corners[2][axis] - (double)corners[0][axis];
    }
    double x = a[1] * b[2] - a[2] * b[1], y = a[2] * b[0] - a[0] * b[2];
    double z = a[0] * b[1] - a[1] * b[0];
    return sqrt(x * x + y * y + z * z) / 2;
}

void rl_blas_measure(RlBlas *blas) {
    blas->primitive_count = 0;
    blas->base.bounds = RL_BOX_EMPTY;
    for (uint32_t g = 0; g < blas->geometry_count; g++) {
        const RlGeometry *geometry = &blas->geometries[g];
        blas->primitive_count += geometry->primitive_count;
        for (uint32_t p = 0; p < geometry->primitive_count; p++) {
            RlBox box = rl_geometry_primitive_box(geometry, p);
            rl_box_add_box(&blas->base.bounds, &box);
        }
    }
    blas->empty = rl_box_is_empty(&blas->base.bounds) && rl_structure_contents_known(&blas->base);
}

RlTlas *rl_tlas_new(void) {
    RlTlas *tlas = g_new0(RlTlas, 1);
    tlas->base.bounds = RL_BOX_EMPTY;
    return tlas;
}

void rl_tlas_unref(RlTlas *tlas) {
    if (!tlas || !rl_ref_release(&tlas->references))
        return;
    for (uint32_t i = 0; tlas->instance_names && i < tlas->instance_count; i++)
        g_free(tlas->instance_names[i]);
    g_free(tlas->instance_names);
    g_free(tlas->instances);
    structure_clear(&tlas->base);
    g_free(tlas);
}

const char *rl_tlas_instance_name(const RlTlas *tlas, uint32_t instance) {
    return tlas->instance_names && instance < tlas->instance_count ? tlas->instance_names[instance]
                                                                   : NULL;
}

RlInstanceState rl_instance_state(const RlInstance *instance) {
    if (instance->slot != RL_SLOT_STORED)
        return instance->slot == RL_SLOT_DROPPED ? RL_STATE_DROPPED : RL_STATE_GAP;
    if (instance->blas == RL_NONE && instance->blas_address == 0)
        return RL_STATE_NULL;
    if (instance->mask == 0)
        return RL_STATE_MASK_ZERO;
    return instance->blas == RL_NONE ? RL_STATE_MISSING_BLAS : RL_STATE_ACTIVE;
}
