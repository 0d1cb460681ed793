/* The light of the lit mode: a sun and a sky, and where the sun does not reach, a lamp. */
#pragma once

#include "present/render/view.h"

typedef struct {
    float sky[3], sun[3]; /* Directions: up, and to the sun. */
    float indoors;        /* From 0 to 1: how much the lamp stands in for the sun. */
    float lamp[3];        /* Its position. */
    float reach;          /* The distance at which it gives half its light. */
} RlLight;

/* The sun and the sky alone. */
RlLight rl_daylight(RlUpAxis up_axis);

/* Lights the lamp if little of what the view shows is in the sun. `probe` has the rays' flags and
 * mask. It traces a few hundred rays. */
void rl_light_adapt(RlLight *light, const RlView *view, const RlProjection *projection,
                    const RlRay *probe);

/* From a hit to the sun. `normal` faces the ray. */
RlRay rl_light_shadow_ray(const RlLight *light, const RlRay *ray, float t, const float normal[3]);

/* The colour of a hit. `sun` is the share of the sun's light that is not blocked. */
uint32_t rl_light_surface(const RlLight *light, uint32_t color, const RlRay *ray, float t,
                          const float normal[3], float sun);
