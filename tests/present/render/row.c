#include "present/render/row.h"

#include "support/scenes.h"

static void give_tree(RlStructure *structure, const RlNode *nodes, uint32_t node_count,
                      const RlLeafItem *items, uint32_t item_count) {
    RlTree *tree = rl_tree_new(node_count, item_count, NULL);
    memcpy(tree->nodes, nodes, node_count * sizeof *nodes);
    memcpy(tree->items, items, item_count * sizeof *items);
    g_assert_true(rl_tree_finish(tree, NULL));
    structure->driver_tree = tree;
    structure->release_driver_tree = rl_tree_unref;
}

static RlBlas *plain_square(void) {
    static const RlNode nodes[] = {
        {{{0, 0, 0}, {1, 1, 0}}, 1, 1, RL_NODE_BOX},
        {{{0, 0, 0}, {1, 1, 0}}, 0, 2, RL_NODE_TRIANGLES},
    };
    static const RlLeafItem items[] = {{{0, 0}}, {{0, 1}}};
    RlBlas *blas = rl_test_square();
    blas->base.name = g_strdup("Tile");
    blas->base.build.flags = RL_BUILD_FAST_TRACE | RL_BUILD_ALLOW_COMPACTION;
    blas->geometries[0].color = RL_ROW_RED;
    give_tree(&blas->base, nodes, G_N_ELEMENTS(nodes), items, G_N_ELEMENTS(items));
    return blas;
}

static RlBlas *split_square(void) {
    static const float lower[] = {0, 0, 0, 1, 0, 0, 1, 1, 0};
    static const float rest[] = {0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, -1, 1, 1, -1, 0.5F, 1, -1};
    static const RlNode nodes[] = {
        {{{0, 0, -1}, {1, 1, 0}}, 1, 3, RL_NODE_BOX},
        {{{0, 0, -1}, {1, 1, 0}}, 4, 2, RL_NODE_BOX},
        {{{0, 0, 0}, {0.5F, 0.5F, 0}}, 0, 1, RL_NODE_TRIANGLES},
        {{{0.5F, 0, 0}, {1, 1, 0}}, 1, 1, RL_NODE_TRIANGLES},
        {{{0, 0, 0}, {1, 1, 0}}, 2, 1, RL_NODE_TRIANGLES},
        {{{0, 0, -1}, {1, 1, -1}}, 3, 1, RL_NODE_TRIANGLES},
    };
    static const RlLeafItem items[] = {{{0, 0}}, {{0, 0}}, {{1, 0}}, {{1, 1}}};
    RlBlas *blas = rl_test_blas(lower, 1);
    blas->base.name = g_strdup("<b>Größe</b> & Co");
    blas->base.build.flags = RL_BUILD_FAST_BUILD | RL_BUILD_ALLOW_UPDATE | RL_BUILD_LOW_MEMORY;
    blas->geometries = g_renew(RlGeometry, blas->geometries, blas->geometry_count = 2);
    blas->geometries[0].flags = 0;
    blas->geometries[1] = (RlGeometry){
        .primitive_count = 2, .vertex_count = 6, .vertices = g_memdup2(rest, sizeof rest)};
    rl_blas_measure(blas);
    give_tree(&blas->base, nodes, G_N_ELEMENTS(nodes), items, G_N_ELEMENTS(items));
    blas->base.driver_tree->split_triangles = true;
    return blas;
}

RlCapture *rl_test_row(void) {
    static const RlNode nodes[] = {
        {{{0, 0, -1}, {7, 1, 0}}, 1, 3, RL_NODE_BOX},
        {{{0, 0, 0}, {1, 1, 0}}, 0, 1, RL_NODE_INSTANCE},
        {{{2, 0, -1}, {7, 1, 0}}, 4, 4, RL_NODE_BOX},
        {{{4.5F, 0, 0}, {5.5F, 1, 0}}, 1, 1, RL_NODE_INSTANCE},
        {{{2, 0, -1}, {3, 1, 0}}, 2, 1, RL_NODE_INSTANCE},
        {{{4, 0, 0}, {5, 1, 0}}, 3, 1, RL_NODE_INSTANCE},
        {{{6, 0, -1}, {6.5F, 1, 0}}, 4, 1, RL_NODE_INSTANCE},
        {{{6.5F, 0, -1}, {7, 1, 0}}, 5, 1, RL_NODE_INSTANCE},
    };
    static const RlLeafItem items[] = {{{0}}, {{4}}, {{1}}, {{2}}, {{3}}, {{3}}};
    RlBlas *blases[] = {plain_square(), split_square()};
    RlInstance instances[] = {rl_test_instance(0, 0, 0, 0), rl_test_instance(1, 2, 0, 0),
                              rl_test_instance(0, 4, 0, 0), rl_test_instance(1, 6, 0, 0),
                              rl_test_instance(0, 4.5F, 0, 0)};
    instances[1].mask = 0x02;
    instances[1].flags = RL_INSTANCE_CULL_DISABLE | RL_INSTANCE_FLIP_FACING;
    instances[2].flags = RL_INSTANCE_FORCE_NO_OPAQUE;
    instances[3].mask = 0x01;
    instances[3].flags = RL_INSTANCE_FORCE_OPAQUE;
    RlCapture *capture = rl_test_capture(blases, 2, instances, G_N_ELEMENTS(instances));
    give_tree(&capture->tlases[0]->base, nodes, G_N_ELEMENTS(nodes), items, G_N_ELEMENTS(items));
    capture->tlases[0]->base.driver_tree->rebraided = true;
    return capture;
}

RlViewCamera rl_test_row_camera(float units) {
    return (RlViewCamera){{3.5F, 0.5F, 10},      {3.5F, 0.5F, 0}, {0, 1, 0},
                          2 * atanf(units / 20), RL_UP_Y,         true};
}

void rl_test_check_color(uint32_t color, uint32_t expected, const char *where) {
    for (int shift = 0; shift < 32; shift += 8)
        if (abs((int)(color >> shift & 0xFF) - (int)(expected >> shift & 0xFF)) > 4)
            g_error("%s: the colour is %08X, not %08X", where, color, expected);
}

/* The lamp is at (-0.5, 0.8, 1) from the camera: 0.42 + 0.6 * (1 + 1 / sqrt(1.89)) / 2. */
uint32_t rl_test_shaded(uint32_t color) {
    const float light = 0.938F;
    return rl_color_pack(rl_color_channel(color, 0) * light, rl_color_channel(color, 1) * light,
                         rl_color_channel(color, 2) * light);
}

RlImage *rl_test_read_png(const char *path) {
    cairo_surface_t *png = cairo_image_surface_create_from_png(path);
    g_assert_cmpint(cairo_surface_status(png), ==, CAIRO_STATUS_SUCCESS);
    RlImage *image = rl_image_new((uint32_t)cairo_image_surface_get_width(png),
                                  (uint32_t)cairo_image_surface_get_height(png), NULL);
    cairo_t *cr = rl_image_draw(image);
    cairo_set_source_surface(cr, png, 0, 0);
    cairo_paint(cr);
    cairo_destroy(cr);
    cairo_surface_destroy(png);
    return image;
}
