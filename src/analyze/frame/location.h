/* A place in a capture, as a value. Links, Back and Forward, and --pane all produce one. */
#pragma once

#include "core/model/capture.h"

typedef enum {
    RL_PANE_SUMMARY,
    RL_PANE_SYSTEM_INFORMATION,
    RL_PANE_ADVISOR,
    RL_PANE_COMPARE,
    RL_PANE_TLAS_VIEWER,
    RL_PANE_TLAS_INSTANCES,
    RL_PANE_BLAS_LIST,
    RL_PANE_TLAS_PROPERTIES,
    RL_PANE_BLAS_VIEWER,
    RL_PANE_BLAS_INSTANCES,
    RL_PANE_BLAS_TRIANGLES,
    RL_PANE_BLAS_GEOMETRIES,
    RL_PANE_BLAS_PROPERTIES,
    RL_PANE_RAY_DISPATCHES,
    RL_PANE_RAY_INSPECTOR,
    RL_PANE_COUNT,
} RlPaneId;

/* RL_NONE marks what is not chosen. In a link, an unchosen TLAS, BLAS or dispatch means "stay with
 * the current one". */
typedef struct {
    RlPaneId pane;
    uint32_t tlas, instance;
    uint32_t blas, geometry, primitive;
    uint32_t dispatch, launch, ray; /* `ray` counts within the launch. */
    uint32_t finding;
} RlLocation;

/* As --pane spells it. */
const char *rl_pane_name(RlPaneId pane);
bool rl_pane_from_name(const char *name, RlPaneId *pane);

RlLocation rl_location_pane(RlPaneId pane);
/* These lead to the object's viewer, or for a launch to the inspector. */
RlLocation rl_location_structure(RlTarget target);
RlLocation rl_location_instance(uint32_t tlas, uint32_t instance);
RlLocation rl_location_primitive(uint32_t blas, uint32_t geometry, uint32_t primitive);
RlLocation rl_location_dispatch(uint32_t dispatch);
RlLocation rl_location_ray(uint32_t dispatch, uint32_t launch, uint32_t ray);

bool rl_location_equal(const RlLocation *a, const RlLocation *b);

/* Where following `link` from `current` leads. What the link leaves open is kept from `current`
 * while its owner stays the same; what is out of range is dropped; and the TLAS, BLAS and dispatch
 * are chosen whenever the capture has one. */
RlLocation rl_location_follow(const RlCapture *capture, const RlLocation *current,
                              const RlLocation *link);
