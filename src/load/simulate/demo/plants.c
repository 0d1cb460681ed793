/* The demo's trees and rocks. */
#include "load/simulate/demo/props.h"

#include "base/random.h"

enum { LEAF_TEXELS = 64, CROWN_LOBES = 5, LEAVES_PER_LOBE = 46 };

RlBlas *rl_prop_conifer(const char *name, RlMaterial needles, float height, float radius) {
    enum { TIERS = 6, BOUGHS = 8 };
    RlMesh mesh = {0};
    rl_mesh_cone(&mesh, RL_BARK, rl_point(0, -1, 0), height * 0.4F, 0.38F, 0.22F, 5);
    for (int tier = 0; tier < TIERS; tier++) {
        float share = (float)tier / TIERS, reach = radius * (1 - 0.92F * share);
        vec3s rim = rl_point(0, height * (0.14F + 0.75F * share), 0);
        vec3s top = rl_point(0, rim.y + height * 0.24F, 0);
        for (int bough = 0; bough < BOUGHS; bough++) {
            float step = 2 * GLM_PIf / BOUGHS, angle = step * ((float)bough + 0.37F * (float)tier);
            vec3s tip = rl_point_around(rl_point(0, rim.y - 0.5F, 0), reach, angle);
            rl_mesh_triangle(&mesh, needles, top,
                             rl_point_around(rim, reach * 0.7F, angle - step / 2), tip);
            rl_mesh_triangle(&mesh, needles, top, tip,
                             rl_point_around(rim, reach * 0.7F, angle + step / 2));
        }
    }
    return rl_mesh_to_blas(&mesh, name);
}

/* Leaves spread evenly over a sphere, along a golden-angle spiral, and face roughly outwards. */
static void add_lobe(RlMesh *mesh, RlMaterial leaves, vec3s center, float radius,
                     RlRandom *random) {
    for (int leaf = 0; leaf < LEAVES_PER_LOBE; leaf++) {
        float rise = 1 - 1.8F * ((float)leaf + 0.5F) / LEAVES_PER_LOBE;
        vec3s out =
            rl_point_around(rl_point(0, rise, 0), sqrtf(1 - rise * rise), 2.39996F * (float)leaf);
        vec3s side = glms_vec3_crossn(rl_point(0, 1, 0), out), up = glms_vec3_cross(out, side);
        float turn = rl_random_range(random, 0, 2 * GLM_PIf);
        vec3s corners[3];
        for (int i = 0; i < 3; i++) {
            float angle = turn + 2 * GLM_PIf * (float)i / 3;
            corners[i] = rl_point_along(center, out, radius * rl_random_range(random, 0.8F, 1));
            corners[i] = rl_point_along(corners[i], side, 0.58F * radius * cosf(angle));
            corners[i] = rl_point_along(corners[i], up, 0.58F * radius * sinf(angle));
        }
        rl_mesh_triangle(mesh, leaves, corners[0], corners[1], corners[2]);
    }
}

RlBlas *rl_prop_broadleaf(const char *name, RlMaterial leaves, uint64_t seed) {
    RlRandom random = rl_random_seed(seed);
    RlMesh mesh = {0};
    rl_mesh_cone(&mesh, RL_BARK, rl_point(0, -1, 0), 6, 0.5F, 0.25F, 6);
    add_lobe(&mesh, leaves, rl_point(0, 6.8F, 0), 2.4F, &random);
    for (int lobe = 1; lobe < CROWN_LOBES; lobe++) {
        vec3s center = rl_point_around(rl_point(0, rl_random_range(&random, 4.2F, 5.4F), 0), 2,
                                       2 * GLM_PIf * (float)lobe / (CROWN_LOBES - 1));
        add_lobe(&mesh, leaves, center, rl_random_range(&random, 1.6F, 2.1F), &random);
    }
    return rl_mesh_to_blas(&mesh, name);
}

RlBlas *rl_prop_boulder(void) {
    RlMesh mesh = {0};
    rl_mesh_cone(&mesh, RL_ROCK, rl_point(0, -1, 0), 1.3F, 1, 1.3F, 5);
    rl_mesh_cone(&mesh, RL_ROCK, rl_point(0, 0.3F, 0), 0.7F, 1.3F, 0.8F, 5);
    rl_mesh_cone(&mesh, RL_ROCK, rl_point(0, 1, 0), 0.25F, 0.8F, 0, 5);
    return rl_mesh_to_blas(&mesh, "Boulder");
}

/* Solid around the corner at (0, 0), with a toothed fringe along the far edge. */
static GBytes *make_leaf_texture(void) {
    uint8_t texels[LEAF_TEXELS][LEAF_TEXELS];
    for (int v = 0; v < LEAF_TEXELS; v++)
        for (int u = 0; u < LEAF_TEXELS; u++) {
            int tooth = abs((u - v + LEAF_TEXELS) % 24 - 12);
            texels[v][u] = u + v < LEAF_TEXELS - 2 * tooth ? 255 : 0;
        }
    return g_bytes_new(texels, sizeof texels);
}

static GBytes *make_leaf_coordinates(uint32_t triangles) {
    static const float corners[6] = {0, 0, 1, 0, 0, 1};
    GByteArray *bytes = g_byte_array_new();
    for (uint32_t i = 0; i < triangles; i++)
        g_byte_array_append(bytes, (const uint8_t *)corners, sizeof corners);
    return g_byte_array_free_to_bytes(bytes);
}

RlAlphaSet *rl_prop_foliage_alpha(RlCapture *capture, GError **error) {
    g_autoptr(RlAlphaSet) set = rl_alpha_set_new(capture, error);
    if (!set)
        return NULL;
    g_autoptr(GBytes) texels = make_leaf_texture();
    for (uint32_t b = 0; b < capture->blas_count; b++)
        for (uint32_t g = 0; g < capture->blases[b]->geometry_count; g++) {
            const RlGeometry *geometry = &capture->blases[b]->geometries[g];
            if (geometry->flags & RL_GEOMETRY_OPAQUE)
                continue;
            g_autoptr(GBytes) coordinates = make_leaf_coordinates(geometry->primitive_count);
            RlAlphaSurface leaf = {.factor = 1,
                                   .cutoff = 0.5F,
                                   .texels = texels,
                                   .width = LEAF_TEXELS,
                                   .height = LEAF_TEXELS,
                                   .wrap = {RL_WRAP_CLAMP, RL_WRAP_CLAMP},
                                   .coordinates = coordinates};
            if (!rl_alpha_set_add(set, b, g, &leaf, error))
                return NULL;
        }
    return g_steal_pointer(&set);
}
