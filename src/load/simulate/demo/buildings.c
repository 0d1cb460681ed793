/* The demo's village and bridge. */
#include "load/simulate/demo/props.h"

static const float STOREY = 3, HOUSE_DEPTH = 6.5F;

/* Walls and a gabled roof, on a footing deep enough for sloping ground. */
static void add_hall(RlMesh *mesh, RlMaterial walls, RlMaterial roof, vec3s size) {
    float x = size.x / 2, z = size.z / 2, ridge = size.y + 0.95F * z;
    rl_mesh_block(mesh, RL_STONE, rl_point(0, -4, 0), rl_point(size.x + 0.3F, 4.5F, size.z + 0.3F));
    rl_mesh_block(mesh, walls, rl_point(0, 0.5F, 0), rl_point(size.x, size.y - 0.5F, size.z));
    for (int i = 0; i < 2; i++) {
        float side = i ? 1 : -1;
        rl_mesh_triangle(mesh, walls, rl_point(side * x, size.y, side * z),
                         rl_point(side * x, size.y, -side * z), rl_point(side * x, ridge, 0));
        rl_mesh_beam(mesh, roof, rl_point(0, size.y - 0.5F, side * (z + 0.7F)),
                     rl_point(0, ridge + 0.15F, 0), size.x + 1.2F, 0.3F);
    }
}

/* Each pane goes right through the building, so it shows on both sides. */
static void add_windows(RlMesh *mesh, vec3s size, float sill, float height) {
    int count = (int)(size.x / 2.6F);
    for (int i = 0; i < count; i++) {
        float x = size.x * (((float)i + 0.5F) / (float)count - 0.5F);
        rl_mesh_block(mesh, RL_GLASS, rl_point(x, sill, 0), rl_point(1, height, size.z + 0.1F));
    }
}

RlBlas *rl_prop_house(const char *name, RlMaterial walls, RlMaterial roof, float length,
                      int storeys) {
    RlMesh mesh = {0};
    vec3s size = rl_point(length, 0.6F + STOREY * (float)storeys, HOUSE_DEPTH);
    add_hall(&mesh, walls, roof, size);
    for (int storey = 0; storey < storeys; storey++) {
        float floor = 0.5F + STOREY * (float)storey;
        add_windows(&mesh, size, floor + 0.9F, 1.2F);
        rl_mesh_block(&mesh, RL_TIMBER, rl_point(0, floor + STOREY - 0.2F, 0),
                      rl_point(length + 0.16F, 0.25F, HOUSE_DEPTH + 0.16F));
        rl_mesh_block(&mesh, RL_GLASS, rl_point(0, floor + STOREY + 0.6F, 0),
                      rl_point(length + 0.1F, 1.1F, 1));
    }
    rl_mesh_block(&mesh, RL_TIMBER, rl_point(0, 0.5F, 0), rl_point(length + 0.2F, 2.1F, 1.2F));
    rl_mesh_block(&mesh, RL_STONE, rl_point(2, size.y + 1, 1), rl_point(0.8F, 3, 0.8F));
    return rl_mesh_to_blas(&mesh, name);
}

RlBlas *rl_prop_church(void) {
    RlMesh mesh = {0};
    vec3s nave = rl_point(18, 8, 9);
    add_hall(&mesh, RL_PLASTER, RL_TILES, nave);
    add_windows(&mesh, nave, 2.6F, 3.4F);
    rl_mesh_block(&mesh, RL_PLASTER, rl_point(-11, -4, 0), rl_point(5.4F, 24, 5.4F));
    rl_mesh_block(&mesh, RL_STONE, rl_point(-11, 13.5F, 0), rl_point(5.9F, 0.5F, 5.9F));
    rl_mesh_block(&mesh, RL_GLASS, rl_point(-11, 15.5F, 0), rl_point(5.5F, 2.8F, 1.6F));
    rl_mesh_block(&mesh, RL_GLASS, rl_point(-11, 15.5F, 0), rl_point(1.6F, 2.8F, 5.5F));
    rl_mesh_cone(&mesh, RL_SLATE, rl_point(-11, 20, 0), 12, 4.5F, 0, 4);
    return rl_mesh_to_blas(&mesh, "Church");
}

RlBlas *rl_prop_windmill(void) {
    RlMesh mesh = {0};
    rl_mesh_cone(&mesh, RL_PLASTER, rl_point(0, -3, 0), 16, 4.4F, 2.6F, 12);
    rl_mesh_cone(&mesh, RL_TILES, rl_point(0, 12.8F, 0), 3.8F, 3.3F, 0, 12);
    rl_mesh_block(&mesh, RL_TIMBER, rl_point(0, 0, 3.5F), rl_point(1.5F, 2.6F, 1));
    vec3s hub = rl_point(0, 12.5F, 4.2F);
    rl_mesh_beam(&mesh, RL_TIMBER, rl_point(0, hub.y, 2), hub, 0.7F, 0.7F);
    for (int sail = 0; sail < 4; sail++) {
        float angle = 0.5F + GLM_PI_2f * (float)sail;
        vec3s out = rl_point(cosf(angle), sinf(angle), 0), across = rl_point(-out.y, out.x, -0.1F);
        vec3s root = rl_point_along(hub, out, 2), tip = rl_point_along(hub, out, 10);
        rl_mesh_beam(&mesh, RL_TIMBER, hub, tip, 0.3F, 0.3F);
        rl_mesh_quad(&mesh, RL_CANVAS, root, tip, rl_point_along(tip, across, 2.3F),
                     rl_point_along(root, across, 1.9F));
    }
    return rl_mesh_to_blas(&mesh, "Windmill");
}

RlBlas *rl_prop_boat(void) {
    RlMesh mesh = {0};
    const vec3s rim[] = {rl_point(4.2F, 1.1F, 0), rl_point(1, 0.9F, -1.3F), rl_point(-3, 0.9F, -1),
                         rl_point(-3, 0.9F, 1), rl_point(1, 0.9F, 1.3F)};
    for (size_t i = 0; i < G_N_ELEMENTS(rim); i++) {
        vec3s next = rim[(i + 1) % G_N_ELEMENTS(rim)];
        rl_mesh_triangle(&mesh, RL_TIMBER, next, rim[i], rl_point(0, -2, 0));
        rl_mesh_triangle(&mesh, RL_PLANKS, rim[i], next, rl_point(0, 0.7F, 0));
    }
    rl_mesh_block(&mesh, RL_TIMBER, rl_point(0.8F, 0.6F, 0), rl_point(0.18F, 8.6F, 0.18F));
    rl_mesh_triangle(&mesh, RL_CANVAS, rl_point(0.6F, 1.7F, 0), rl_point(0.6F, 9, 0),
                     rl_point(-3.2F, 1.8F, 0.8F));
    rl_mesh_triangle(&mesh, RL_CANVAS, rl_point(1, 8, 0), rl_point(1.2F, 1.6F, 0.6F), rim[0]);
    return rl_mesh_to_blas(&mesh, "Sailing boat");
}

RlBlas *rl_prop_smoke(void) {
    enum { PUFFS = 7 };
    RlBlas *blas = rl_blas_new();
    blas->base.name = g_strdup("Chimney smoke");
    blas->kind = RL_BOXES;
    blas->geometry_count = 1;
    blas->geometries = g_new(RlGeometry, 1);
    blas->geometries[0] = (RlGeometry){.name = g_strdup("Puffs"),
                                       .flags = RL_GEOMETRY_OPAQUE,
                                       .color = 0xffeceff4,
                                       .primitive_count = PUFFS,
                                       .boxes = g_new(RlBox, PUFFS)};
    for (int puff = 0; puff < PUFFS; puff++) {
        float age = (float)puff, radius = 0.25F + 0.06F * age;
        vec3s at = rl_point(0.09F * age * age, 0.5F + age * (0.7F + 0.04F * age), 0.3F * sinf(age));
        blas->geometries[0].boxes[puff] = (RlBox){{at.x - radius, at.y - radius, at.z - radius},
                                                  {at.x + radius, at.y + radius, at.z + radius}};
    }
    rl_blas_measure(blas);
    return blas;
}

enum { BRIDGE_SPANS = 3, SPAN_PANELS = 6, DECK_PLANKS = 6 };
static const float DECK_WIDTH = 8;

/* The top of the truss over one of a span's panel points. */
static vec3s truss_top(vec3s from, vec3s to, int point) {
    float share = (float)point / SPAN_PANELS;
    vec3s top = glms_vec3_lerp(from, to, share);
    top.y += 9 * powf(4 * share * (1 - share), 0.6F);
    return top;
}

static void add_truss(RlMesh *mesh, vec3s from, vec3s to) {
    rl_mesh_beam(mesh, RL_STEEL, from, to, 0.6F, 1.1F);
    rl_mesh_beam(mesh, RL_STEEL, rl_point(from.x, from.y + 1.4F, from.z),
                 rl_point(to.x, to.y + 1.4F, to.z), 0.15F, 0.15F);
    for (int point = 0; point < SPAN_PANELS; point++) {
        vec3s top = truss_top(from, to, point);
        rl_mesh_beam(mesh, RL_STEEL, top, truss_top(from, to, point + 1), 0.65F, 0.65F);
        for (int foot = point - 1; point > 0 && foot <= point + 1; foot++)
            if (foot > 0 && foot < SPAN_PANELS)
                rl_mesh_beam(mesh, RL_STEEL, top,
                             glms_vec3_lerp(from, to, (float)foot / SPAN_PANELS), 0.3F, 0.3F);
    }
}

static void add_span(RlMesh *mesh, vec3s from, vec3s to) {
    vec3s side = glms_vec3_crossn(glms_vec3_sub(to, from), rl_point(0, 1, 0));
    for (int plank = 0; plank < DECK_PLANKS; plank++) {
        float offset = DECK_WIDTH * (((float)plank + 0.5F) / DECK_PLANKS - 0.5F);
        rl_mesh_beam(mesh, RL_PLANKS, rl_point_along(from, side, offset),
                     rl_point_along(to, side, offset), 0.92F * DECK_WIDTH / DECK_PLANKS, 0.3F);
    }
    from = rl_point_along(from, side, -DECK_WIDTH / 2);
    to = rl_point_along(to, side, -DECK_WIDTH / 2);
    add_truss(mesh, from, to);
    add_truss(mesh, rl_point_along(from, side, DECK_WIDTH), rl_point_along(to, side, DECK_WIDTH));
    for (int point = 1; point < SPAN_PANELS; point++) {
        vec3s top = truss_top(from, to, point);
        rl_mesh_beam(mesh, RL_STEEL, top, rl_point_along(top, side, DECK_WIDTH), 0.35F, 0.35F);
    }
}

RlBlas *rl_prop_bridge(vec3s from, vec3s to) {
    RlMesh mesh = {0};
    for (int span = 0; span < BRIDGE_SPANS; span++)
        add_span(&mesh, glms_vec3_lerp(from, to, (float)span / BRIDGE_SPANS),
                 glms_vec3_lerp(from, to, (float)(span + 1) / BRIDGE_SPANS));
    return rl_mesh_to_blas(&mesh, "Truss bridge");
}

RlBlas *rl_prop_pier(void) {
    RlMesh mesh = {0};
    rl_mesh_block(&mesh, RL_STONE, rl_point(0, -5, 0), rl_point(4.4F, 6.5F, DECK_WIDTH + 3.5F));
    rl_mesh_block(&mesh, RL_STONE, rl_point(0, 1.5F, 0), rl_point(3, 6.1F, DECK_WIDTH + 1.5F));
    rl_mesh_block(&mesh, RL_STONE, rl_point(0, 7.6F, 0), rl_point(3.8F, 0.9F, DECK_WIDTH + 2.5F));
    return rl_mesh_to_blas(&mesh, "Bridge pier");
}
