/* The demo's valley: a river and a lake between mountains. Metres, with y up and the water at 0. */
#pragma once

#include "load/simulate/demo/mesh.h"

enum { RL_TERRAIN_TILES = 4 }; /* Along each side. */

#define RL_TERRAIN_MIN_X (-400.0F)
#define RL_TERRAIN_MIN_Z (-560.0F)
#define RL_TERRAIN_SIZE 800.0F

/* The ends of the bridge's deck, where the roads start. */
#define RL_BRIDGE_WEST rl_point(-32, 9, 98)
#define RL_BRIDGE_EAST rl_point(50, 9, 36)

float rl_terrain_height(float x, float z);
/* What covers the ground there. */
RlMaterial rl_terrain_cover(float x, float z);
/* Smooth noise from 0 to 1, with features about one unit across. */
float rl_terrain_noise(float x, float z);

RlBlas *rl_terrain_tile(int column, int row);
RlBlas *rl_terrain_water(void);
