/* Splits polygons, which may be concave, into triangles with the same winding. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Writes `count` - 2 triangles for at least 3 corners, which index `vertices`. */
void rl_polygon_split(const float *vertices, const uint32_t *corners, size_t count,
                      uint32_t *triangles);
