/* Shapes for the demo, gathered into a BLAS with a geometry for each material. */
#pragma once

#include "core/model/structure.h"

#include <cglm/struct/vec3.h>

typedef enum {
    RL_GRASS,
    RL_MEADOW,
    RL_WHEAT,
    RL_SAND,
    RL_ROAD,
    RL_ROCK,
    RL_SNOW,
    RL_WATER,
    RL_BARK,
    RL_NEEDLES,
    RL_DARK_NEEDLES,
    RL_LEAVES,
    RL_AUTUMN_LEAVES,
    RL_PLASTER,
    RL_OCHRE,
    RL_TILES,
    RL_SLATE,
    RL_TIMBER,
    RL_PLANKS,
    RL_GLASS,
    RL_STONE,
    RL_STEEL,
    RL_CANVAS,
    RL_MATERIAL_COUNT,
} RlMaterial;

/* Starts out zeroed. */
typedef struct {
    GArray *corners[RL_MATERIAL_COUNT]; /* vec3s, three for each triangle */
} RlMesh;

static inline vec3s rl_point(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline vec3s rl_point_along(vec3s from, vec3s direction, float distance) {
    return glms_vec3_add(from, glms_vec3_scale(direction, distance));
}

/* A point on a level circle. */
static inline vec3s rl_point_around(vec3s center, float radius, float angle) {
    return rl_point_along(center, rl_point(cosf(angle), 0, -sinf(angle)), radius);
}

/* Corners go counter-clockwise as seen from the front. */
void rl_mesh_triangle(RlMesh *mesh, RlMaterial material, vec3s a, vec3s b, vec3s c);
void rl_mesh_quad(RlMesh *mesh, RlMaterial material, vec3s a, vec3s b, vec3s c, vec3s d);
/* A box between two points, whose `width` is level, or along z if the box stands upright. */
void rl_mesh_beam(RlMesh *mesh, RlMaterial material, vec3s from, vec3s to, float width,
                  float height);
/* An upright box on the middle of its base. */
void rl_mesh_block(RlMesh *mesh, RlMaterial material, vec3s base, vec3s size);
/* The sides of an upright cone or cylinder. */
void rl_mesh_cone(RlMesh *mesh, RlMaterial material, vec3s base, float height, float base_radius,
                  float top_radius, int sides);

/* Empties the mesh. Foliage becomes non-opaque geometry. */
RlBlas *rl_mesh_to_blas(RlMesh *mesh, const char *name);
