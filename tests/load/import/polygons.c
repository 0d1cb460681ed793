/* Concave faces. The triangles of a face keep its winding and add up to its area, which a sum over
 * its edges gives; together that means that they cover it exactly. */
#include "base/random.h"
#include "load/import/models.h"
#include "load/import/polygon.h"

static GArray *new_outline(void) {
    return g_array_new(FALSE, FALSE, sizeof(float[3]));
}

static void add(GArray *outline, double x, double y) {
    g_array_append_vals(outline, (float[]){(float)x, (float)y, 0}, 1);
}

static double doubled_area(const float *a, const float *b, const float *c) {
    return ((double)b[0] - a[0]) * ((double)c[1] - a[1]) -
           ((double)b[1] - a[1]) * ((double)c[0] - a[0]);
}

static void assert_covered(const GArray *outline, const float *vertices, const uint32_t *indices) {
    const float(*corners)[3] = (const void *)outline->data;
    double whole = 0, parts = 0;
    for (size_t i = 2; i < outline->len; i++, indices += 3) {
        whole += doubled_area(corners[0], corners[i - 1], corners[i]);
        parts +=
            fabs(doubled_area(vertices + (size_t)3 * indices[0], vertices + (size_t)3 * indices[1],
                              vertices + (size_t)3 * indices[2]));
    }
    g_assert_cmpfloat_with_epsilon(parts, fabs(whole), 1e-6 * fabs(whole));
}

static void check(const GArray *outline, uint32_t start, bool reversed) {
    uint32_t count = outline->len;
    g_autofree uint32_t *corners = g_new(uint32_t, count);
    g_autofree uint32_t *triangles = g_new(uint32_t, (size_t)3 * (count - 2));
    for (uint32_t i = 0; i < count; i++)
        corners[reversed ? count - 1 - i : i] = (start + i) % count;
    const float *vertices = (const void *)outline->data;
    rl_polygon_split(vertices, corners, count, triangles);
    assert_covered(outline, vertices, triangles);
}

static GArray *star(RlRandom *random, uint32_t count) {
    GArray *outline = new_outline();
    for (uint32_t i = 0; i < count; i++) {
        double radius = rl_random_range(random, 50, 100), angle = 2 * G_PI * i / count;
        add(outline, radius * cos(angle), radius * sin(angle));
    }
    return outline;
}

/* A strip wound up, which has few ears at a time. */
static GArray *spiral(uint32_t count) {
    GArray *outline = new_outline();
    for (uint32_t i = 0; i < count; i++) {
        double angle = 0.3 * MIN(i, count - 1 - i), radius = 10 + angle + (i < count / 2 ? 3 : 0);
        add(outline, radius * cos(angle), radius * sin(angle));
    }
    return outline;
}

/* Columns on a grid, so that corners repeat and lie in line. With holes, the outline goes up to
 * each from the bottom edge, around it, and back the same way. */
static GArray *wall(RlRandom *random, uint32_t columns, bool holes) {
    GArray *outline = new_outline();
    for (uint32_t i = 0; i < columns; i++) {
        static const int hole[][2] = {{1, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 0}};
        add(outline, 3.0 * i, 0);
        bool open = holes && rl_random_range(random, 0, 1) < 0.5F;
        for (size_t k = 0; open && k < G_N_ELEMENTS(hole); k++)
            add(outline, 3.0 * i + hole[k][0], hole[k][1]);
    }
    add(outline, 3.0 * columns, 0);
    for (uint32_t i = columns; i > 0; i--) {
        double height = floorf(rl_random_range(random, 3, 7));
        add(outline, 3.0 * i, height);
        add(outline, 3.0 * (i - 1), height);
    }
    return outline;
}

static void test_outlines_are_covered(void) {
    RlRandom random = rl_random_seed(1);
    for (uint32_t i = 0; i < 600; i++) {
        g_autoptr(GArray) outline = i % 4 == 0   ? star(&random, 4 + i / 4)
                                    : i % 4 == 1 ? spiral(4 + i / 4 * 2)
                                                 : wall(&random, 1 + i / 4 % 12, i % 4 == 3);
        check(outline, i / 3, i % 7 < 3);
    }
}

static void test_large_outlines_are_covered(void) {
    RlRandom random = rl_random_seed(2);
    g_autoptr(GArray) wound = spiral(50000);
    g_autoptr(GArray) pierced = wall(&random, 8000, true);
    check(wound, 0, false);
    check(pierced, 0, false);
}

static void import_face(const GArray *outline, bool as_fbx) {
    g_autoptr(GString) points = g_string_new(NULL);
    g_autoptr(GString) face = g_string_new(NULL);
    const float(*corners)[3] = (const void *)outline->data;
    for (int i = 0, last = (int)outline->len - 1; i <= last; i++) {
        g_string_append_printf(points, as_fbx ? ",%.9g,%.9g,0" : "\nv %.9g %.9g 0",
                               (double)corners[i][0], (double)corners[i][1]);
        g_string_append_printf(face, as_fbx ? ",%d" : " %d",
                               !as_fbx    ? i + 1
                               : i < last ? i
                                          : -1 - i);
    }
    g_autofree char *text =
        as_fbx ? g_strdup_printf(
                     RL_TEST_FBX("Geometry: 1, \"Geometry::\", \"Mesh\" {\n"
                                 "Vertices: *%u {\na: %s\n}\n"
                                 "PolygonVertexIndex: *%u {\na: %s\n}\n}\n"
                                 "Model: 2, \"Model::Floor\", \"Mesh\" {\nVersion: 232\n}\n",
                                 "C: \"OO\",2,0\nC: \"OO\",1,2\n"),
                     3 * outline->len, points->str + 1, outline->len, face->str + 1)
               : g_strconcat(points->str, "\nf", face->str, "\n", NULL);
    g_autofree char *path = rl_test_write(as_fbx ? "face.fbx" : "face.obj", text, -1);
    g_autoptr(RlCapture) capture = rl_test_import(path, "--passes", "none");
    const RlGeometry *geometry = capture->blases[0]->geometries;
    g_assert_cmpuint(geometry->primitive_count, ==, outline->len - 2);
    assert_covered(outline, geometry->vertices, geometry->indices);
}

static void test_faces_of_models(void) {
    RlRandom random = rl_random_seed(3);
    g_autoptr(GArray) small = wall(&random, 5, false);
    g_autoptr(GArray) large = star(&random, 50000);
    for (int as_fbx = 0; as_fbx < 2; as_fbx++) {
        import_face(small, as_fbx);
        import_face(large, as_fbx);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/polygons/outlines", test_outlines_are_covered);
    g_test_add_func("/polygons/large-outlines", test_large_outlines_are_covered);
    g_test_add_func("/polygons/models", test_faces_of_models);
    return g_test_run();
}
