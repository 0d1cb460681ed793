#include "load/simulate/demo/mesh.h"

static const struct {
    const char *name;
    uint32_t rgb;
    bool foliage;
} materials[RL_MATERIAL_COUNT] = {
    [RL_GRASS] = {"Grass", 0x6a9a45},
    [RL_MEADOW] = {"Meadow", 0x88b04f},
    [RL_WHEAT] = {"Wheat", 0xdcbb5c},
    [RL_SAND] = {"Sand", 0xdccb9c},
    [RL_ROAD] = {"Road", 0xbfa87e},
    [RL_ROCK] = {"Rock", 0x8d8a88},
    [RL_SNOW] = {"Snow", 0xf4f7fb},
    [RL_WATER] = {"Water", 0x3d93bd},
    [RL_BARK] = {"Bark", 0x5d4230},
    [RL_NEEDLES] = {"Needles", 0x3c7d4a, true},
    [RL_DARK_NEEDLES] = {"Dark needles", 0x2a6146, true},
    [RL_LEAVES] = {"Leaves", 0x7db63e, true},
    [RL_AUTUMN_LEAVES] = {"Autumn leaves", 0xe8962e, true},
    [RL_PLASTER] = {"Plaster", 0xf3ead8},
    [RL_OCHRE] = {"Ochre plaster", 0xeac27c},
    [RL_TILES] = {"Roof tiles", 0xc1573a},
    [RL_SLATE] = {"Slate", 0x56667c},
    [RL_TIMBER] = {"Timber", 0x5a3c28},
    [RL_PLANKS] = {"Planks", 0xb08a5c},
    [RL_GLASS] = {"Glass", 0x2c4560},
    [RL_STONE] = {"Stone", 0xb9b2a4},
    [RL_STEEL] = {"Painted steel", 0xd23f2e},
    [RL_CANVAS] = {"Canvas", 0xfbf8f0},
};

void rl_mesh_triangle(RlMesh *mesh, RlMaterial material, vec3s a, vec3s b, vec3s c) {
    if (!mesh->corners[material])
        mesh->corners[material] = g_array_new(FALSE, FALSE, sizeof(vec3s));
    const vec3s corners[] = {a, b, c};
    g_array_append_vals(mesh->corners[material], corners, 3);
}

void rl_mesh_quad(RlMesh *mesh, RlMaterial material, vec3s a, vec3s b, vec3s c, vec3s d) {
    rl_mesh_triangle(mesh, material, a, b, c);
    rl_mesh_triangle(mesh, material, a, c, d);
}

void rl_mesh_beam(RlMesh *mesh, RlMaterial material, vec3s from, vec3s to, float width,
                  float height) {
    vec3s span = glms_vec3_sub(to, from);
    bool upright = span.x == 0 && span.z == 0;
    vec3s side = upright ? rl_point(0, 0, 1) : glms_vec3_normalize(rl_point(span.z, 0, -span.x));
    vec3s top = glms_vec3_normalize(glms_vec3_cross(span, side));
    vec3s near[4], far[4];
    for (int i = 0; i < 4; i++) {
        near[i] = rl_point_along(from, side, i == 1 || i == 2 ? width / 2 : -width / 2);
        near[i] = rl_point_along(near[i], top, i >= 2 ? height / 2 : -height / 2);
        far[i] = glms_vec3_add(near[i], span);
    }
    for (int i = 0; i < 4; i++)
        rl_mesh_quad(mesh, material, near[i], near[(i + 1) % 4], far[(i + 1) % 4], far[i]);
    rl_mesh_quad(mesh, material, near[3], near[2], near[1], near[0]);
    rl_mesh_quad(mesh, material, far[0], far[1], far[2], far[3]);
}

void rl_mesh_block(RlMesh *mesh, RlMaterial material, vec3s base, vec3s size) {
    rl_mesh_beam(mesh, material, base, rl_point(base.x, base.y + size.y, base.z), size.z, size.x);
}

void rl_mesh_cone(RlMesh *mesh, RlMaterial material, vec3s base, float height, float base_radius,
                  float top_radius, int sides) {
    vec3s top = rl_point(base.x, base.y + height, base.z);
    float step = 2 * GLM_PIf / (float)sides;
    for (int i = 0; i < sides; i++) {
        float from = ((float)i + 0.5F) * step, to = ((float)((i + 1) % sides) + 0.5F) * step;
        vec3s first = rl_point_around(base, base_radius, from);
        vec3s opposite = rl_point_around(top, top_radius, to);
        rl_mesh_triangle(mesh, material, first, rl_point_around(base, base_radius, to), opposite);
        if (top_radius > 0)
            rl_mesh_triangle(mesh, material, first, opposite,
                             rl_point_around(top, top_radius, from));
    }
}

RlBlas *rl_mesh_to_blas(RlMesh *mesh, const char *name) {
    RlBlas *blas = rl_blas_new();
    blas->base.name = g_strdup(name);
    blas->geometries = g_new0(RlGeometry, RL_MATERIAL_COUNT);
    for (int material = 0; material < RL_MATERIAL_COUNT; material++) {
        GArray *corners = g_steal_pointer(&mesh->corners[material]);
        if (!corners)
            continue;
        RlGeometry *geometry = &blas->geometries[blas->geometry_count++];
        geometry->name = g_strdup(materials[material].name);
        geometry->flags = materials[material].foliage ? 0 : RL_GEOMETRY_OPAQUE;
        geometry->color = 0xff000000 | materials[material].rgb;
        geometry->vertex_count = corners->len;
        geometry->primitive_count = corners->len / 3;
        geometry->vertices = (float *)(void *)g_array_free(corners, FALSE);
    }
    rl_blas_measure(blas);
    return blas;
}
