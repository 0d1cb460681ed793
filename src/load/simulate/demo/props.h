/* The things that stand in the demo's valley. Each but the bridge stands on its origin. */
#pragma once

#include "load/simulate/alpha.h"
#include "load/simulate/demo/mesh.h"

RlBlas *rl_prop_conifer(const char *name, RlMaterial needles, float height, float radius);
RlBlas *rl_prop_broadleaf(const char *name, RlMaterial leaves, uint64_t seed);
RlBlas *rl_prop_boulder(void);
/* Gives every non-opaque geometry of a capture the outline of a leaf on each triangle. */
RlAlphaSet *rl_prop_foliage_alpha(RlCapture *capture, GError **error);

/* Its ridge runs along x. */
RlBlas *rl_prop_house(const char *name, RlMaterial walls, RlMaterial roof, float length,
                      int storeys);
RlBlas *rl_prop_church(void);
RlBlas *rl_prop_windmill(void);
RlBlas *rl_prop_boat(void);
/* Procedural: a trail of spheres, which starts at a chimney's top. */
RlBlas *rl_prop_smoke(void);

/* In world space, as an exporter that bakes transforms leaves it. So its long beams run across
 * the axes, and their boxes are nearly all empty. */
RlBlas *rl_prop_bridge(vec3s from, vec3s to);
RlBlas *rl_prop_pier(void);
