/* Seeded scenes and rays for the tests of the builder and the kernels. */
#pragma once

#include "base/random.h"
#include "support/scenes.h"

/* An indexed grid of side x side unit cells from the origin, with z up to `roughness`. */
RlBlas *rl_test_terrain(uint32_t side, float roughness, uint64_t seed);

/* Unconnected triangles of mixed sizes around the origin, in three geometries. */
RlBlas *rl_test_soup(uint32_t triangles, uint64_t seed);

/* Turned, stretched and mirrored instances of such BLASes, within about 30 units of the origin.
 * A `varied` scene adds masks, flags, non-opaque and procedural geometry, inactive triangles, and
 * every kind of instance that cannot be hit. */
RlCapture *rl_test_random_capture(uint64_t seed, uint32_t instances, bool varied);

/* Rays through such a scene: runs of neighbours, as from a camera or towards a light, between
 * unrelated ones. `varied` adds flags, masks, directions along axes, and invalid rays. */
RlRay *rl_test_random_rays(uint64_t seed, size_t count, bool varied);
