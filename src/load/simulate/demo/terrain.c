#include "load/simulate/demo/terrain.h"

#include "base/random.h"

enum { TILE_CELLS = 80 };

static const float CELL = RL_TERRAIN_SIZE / (RL_TERRAIN_TILES * TILE_CELLS);

static float lattice_value(float x, float z) {
    uint64_t key = (uint64_t)(uint32_t)(int32_t)x << 32 | (uint32_t)(int32_t)z;
    return (float)(rl_mix64(key + 7) >> 40) * 0x1p-24F;
}

float rl_terrain_noise(float x, float z) {
    float x0 = floorf(x), z0 = floorf(z);
    float across = glm_smooth(x - x0), along = glm_smooth(z - z0);
    return glm_lerp(glm_lerp(lattice_value(x0, z0), lattice_value(x0 + 1, z0), across),
                    glm_lerp(lattice_value(x0, z0 + 1), lattice_value(x0 + 1, z0 + 1), across),
                    along);
}

/* From 0 to about 1, with sharp crests. */
static float ridges(float x, float z) {
    float sum = 0, weight = 0.56F;
    for (int octave = 0; octave < 5; octave++) {
        float crest = 1 - fabsf(2 * rl_terrain_noise(x, z) - 1);
        sum += weight * crest * crest;
        weight *= 0.45F;
        /* Turning each octave hides the lattice. */
        float turned = 1.6F * x - 1.2F * z + 3.7F;
        z = 1.2F * x + 1.6F * z + 1.3F;
        x = turned;
    }
    return sum;
}

/* Roughly the distance to the water; negative on it. */
static float distance_inland(float x, float z) {
    float river = fabsf(x - 8 - 14 * sinf((z - 66) / 55)) - 22 + fmaxf(-40 - z, 0);
    float lake = (hypotf((x + 32) / 1.05F, (z + 85) / 1.35F) - 78) * 1.15F;
    float blend = fmaxf(24 - fabsf(river - lake), 0);
    return fminf(river, lake) - blend * blend / 96 + 9 * rl_terrain_noise(x / 27, z / 27) - 4.5F;
}

float rl_terrain_height(float x, float z) {
    float inland = distance_inland(x, z);
    float bank_width = glm_lerp(30, 13, glm_smoothstep(-10, 40, z));
    float bank = glm_lerp(-4, 7.5F, glm_smoothstep(-0.65F * bank_width, bank_width, inland));
    float hills = glm_smoothstep(35, 130, inland) * (8 + 24 * rl_terrain_noise(x / 60, z / 60));
    float peaks = glm_smoothstep(70, 300, inland) * (25 + 135 * ridges(x / 170 + 2, z / 170));
    return bank + hills + peaks + 1.2F * rl_terrain_noise(x / 14, z / 14) - 0.6F;
}

static float road_distance(float x, float z) {
    vec3s west = RL_BRIDGE_WEST, east = RL_BRIDGE_EAST;
    const vec2 roads[][2] = {
        {{west.x, west.z}, {-62, 120}}, {{-62, 120}, {-70, 230}}, {{east.x, east.z}, {72, 18}},
        {{72, 18}, {88, -30}},          {{88, -30}, {92, -130}},  {{72, 18}, {84, 110}},
    };
    float nearest = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(roads); i++) {
        float dx = roads[i][1][0] - roads[i][0][0], dz = roads[i][1][1] - roads[i][0][1];
        float px = x - roads[i][0][0], pz = z - roads[i][0][1];
        float share = glm_clamp_zo((px * dx + pz * dz) / (dx * dx + dz * dz));
        px -= share * dx;
        pz -= share * dz;
        nearest = glm_min(nearest, px * px + pz * pz);
    }
    return sqrtf(nearest);
}

/* Covers with smooth outlines, of which an earlier one wins. */
static const RlMaterial PATCHES[] = {RL_SAND, RL_ROAD, RL_WHEAT, RL_MEADOW};
enum { PATCH_COUNT = G_N_ELEMENTS(PATCHES) };

typedef struct {
    vec3s at;
    float depth[PATCH_COUNT]; /* How far inside each patch it is; negative outside. */
} Ground;

static float patchiness(float x, float z) {
    return rl_terrain_noise(x / 22 + 40, z / 22);
}

static Ground ground_point(float x, float z) {
    float y = rl_terrain_height(x, z), patch = patchiness(x, z);
    float field = glm_min(23 - fabsf(x + 65), 20 - fabsf(z - 58));
    return (Ground){rl_point(x, y, z),
                    {1.3F + patch - y, y < 20 ? glm_min(3.2F - road_distance(x, z), 16 - y) : -4,
                     glm_min(field, 4 * (y - 6.5F)), patch - 0.5F}};
}

/* Snow, rock, or where the ground is low and level enough, grass. */
static RlMaterial facet_cover(vec3s a, vec3s b, vec3s c) {
    float level = glms_vec3_crossn(glms_vec3_sub(b, a), glms_vec3_sub(c, a)).y;
    float patch = patchiness(a.x, a.z), y = (a.y + b.y + c.y) / 3;
    if (y > 92 + 26 * patch && level > 0.62F)
        return RL_SNOW;
    return y > 62 + 30 * patch || (level < 0.72F && y > 10) ? RL_ROCK : RL_GRASS;
}

RlMaterial rl_terrain_cover(float x, float z) {
    Ground ground = ground_point(x, z);
    RlMaterial cover = facet_cover(ground.at, ground_point(x, z + 2).at, ground_point(x + 2, z).at);
    for (int patch = 0; cover == RL_GRASS && patch < PATCH_COUNT; patch++)
        if (ground.depth[patch] > 0)
            return PATCHES[patch];
    return cover;
}

/* Where an edge leaves a patch. Both triangles on the edge get the same point, so no crack opens,
 * and it keeps off the ends, so no sliver is made. */
static Ground cross_outline(const Ground *from, const Ground *to, int patch) {
    if (to->depth[patch] > 0)
        return cross_outline(to, from, patch);
    float share =
        glm_clamp(from->depth[patch] / (from->depth[patch] - to->depth[patch]), 0.1F, 0.9F);
    Ground point = {glms_vec3_lerp(from->at, to->at, share)};
    for (int i = 0; i < PATCH_COUNT; i++)
        point.depth[i] = glm_lerp(from->depth[i], to->depth[i], share);
    return point;
}

static void add_grassland(RlMesh *mesh, const Ground *a, const Ground *b, const Ground *c,
                          int patch);

static void add_piece(RlMesh *mesh, bool inside, const Ground *a, const Ground *b, const Ground *c,
                      int patch) {
    if (inside || patch + 1 == PATCH_COUNT)
        rl_mesh_triangle(mesh, inside ? PATCHES[patch] : RL_GRASS, a->at, b->at, c->at);
    else
        add_grassland(mesh, a, b, c, patch + 1);
}

/* Cuts a triangle along the outlines of this patch and the later ones. */
static void add_grassland(RlMesh *mesh, const Ground *a, const Ground *b, const Ground *c,
                          int patch) {
    bool inside = a->depth[patch] > 0;
    if ((b->depth[patch] > 0) != (c->depth[patch] > 0)) {
        add_grassland(mesh, b, c, a, patch); /* Turn it until `a` is the odd one out. */
    } else if (inside == (b->depth[patch] > 0)) {
        add_piece(mesh, inside, a, b, c, patch);
    } else {
        Ground ab = cross_outline(a, b, patch), ca = cross_outline(c, a, patch);
        add_piece(mesh, inside, a, &ab, &ca, patch);
        add_piece(mesh, !inside, &ab, b, c, patch);
        add_piece(mesh, !inside, &ab, c, &ca, patch);
    }
}

static void add_ground(RlMesh *mesh, const Ground *a, const Ground *b, const Ground *c) {
    RlMaterial cover = facet_cover(a->at, b->at, c->at);
    if (cover == RL_GRASS)
        add_grassland(mesh, a, b, c, 0);
    else
        rl_mesh_triangle(mesh, cover, a->at, b->at, c->at);
}

RlBlas *rl_terrain_tile(int column, int row) {
    RlMesh mesh = {0};
    Ground lines[2][TILE_CELLS + 1];
    for (int z = 0; z <= TILE_CELLS; z++) {
        Ground *line = lines[z % 2], *before = lines[(z + 1) % 2];
        for (int x = 0; x <= TILE_CELLS; x++)
            line[x] = ground_point(RL_TERRAIN_MIN_X + CELL * (float)(column * TILE_CELLS + x),
                                   RL_TERRAIN_MIN_Z + CELL * (float)(row * TILE_CELLS + z));
        for (int x = 0; z > 0 && x < TILE_CELLS; x++) {
            add_ground(&mesh, &before[x], &line[x], &line[x + 1]);
            add_ground(&mesh, &before[x], &line[x + 1], &before[x + 1]);
        }
    }
    g_autofree char *name = g_strdup_printf("Terrain %c%d", 'A' + column, row + 1);
    return rl_mesh_to_blas(&mesh, name);
}

RlBlas *rl_terrain_water(void) {
    const float size = 2 * CELL;
    const int cells = RL_TERRAIN_TILES * TILE_CELLS / 2;
    RlMesh mesh = {0};
    for (int cell = 0; cell < cells * cells; cell++) {
        int column = cell % cells, row = cell / cells;
        float x = RL_TERRAIN_MIN_X + size * (float)column, z = RL_TERRAIN_MIN_Z + size * (float)row;
        if (distance_inland(x + CELL, z + CELL) > 2 * size)
            continue;
        vec3s corners[] = {rl_point(x, 0, z), rl_point(x, 0, z + size),
                           rl_point(x + size, 0, z + size), rl_point(x + size, 0, z)};
        for (int i = 0; i < 4; i++)
            corners[i].y = 0.5F * lattice_value(corners[i].x, corners[i].z) - 0.25F;
        rl_mesh_quad(&mesh, RL_WATER, corners[0], corners[1], corners[2], corners[3]);
    }
    return rl_mesh_to_blas(&mesh, "Lake and river");
}
