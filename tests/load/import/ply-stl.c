#include "load/import/ply/ply.h"
#include "load/import/reading.h"
#include "load/import/stl.h"

#include <string.h>

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define PLY(vertices, element)                                                                     \
    "ply\nformat ascii 1.0\nelement vertex " #vertices "\n" XYZ "element " element                 \
    " 1\nproperty list uchar int vertex_indices\nend_header\n"

static RlImportedScene *read_text(RlTestReader reader, const char *text) {
    return rl_test_read(reader, text, strlen(text));
}

static void assert_text_refused(RlTestReader reader, const char *text, const char *cause) {
    rl_assert_refused(reader, text, strlen(text), cause);
}

static void test_text_ply_may_be_untidy(void) {
    g_autoptr(RlImportedScene) scene =
        read_text(rl_ply_read, PLY(3, "face") "\n0 0 0\r\n\n\t1,5 0 0 \n \n0 .5 -1e1\n\n3 0 1 2");
    rl_assert_triangles(scene, 0, 0, 0, 0, 1.5F, 0, 0, 0, 0.5F, -10);
    assert_text_refused(rl_ply_read, PLY(3, "face") "0 0 0\n1 O 0\n0 1 0\n3 0 1 2\n",
                        "line 11 has \"O\" where a number should be");
    assert_text_refused(rl_ply_read, PLY(3, "face") "0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n",
                        "uses vertex 3, but there are only 3");
    assert_text_refused(rl_ply_read, "ply\nCreated by hand\nelement\xc2\xa0vertex 3\n",
                        "where a keyword should be");
    assert_text_refused(rl_ply_read,
                        "ply\nelement vertex 0\n" XYZ
                        "element face 1\nproperty list uchar int corners\nend_header\n0\n",
                        "no \"vertex_indices\"");
    assert_text_refused(rl_ply_read, PLY(4000000000, "face") "0 0 0\n", "cut short");
}

static void append_value(GString *file, const void *value, size_t size, bool swap) {
    for (size_t i = 0; i < size; i++)
        g_string_append_c(file, ((const char *)value)[swap ? size - 1 - i : i]);
}

/* Its faces come first, it has an element that nobody knows, and its data starts with a "\n". */
static void test_binary_ply_is_read_whole_or_refused(void) {
    for (int big = 0; big < 2; big++) {
        bool swap = big != (G_BYTE_ORDER == G_BIG_ENDIAN);
        g_autoptr(GString) file = g_string_new("");
        g_string_printf(
            file,
            "ply\nformat binary_%s_endian 1.0\ncomment a fin\nelement mood 1\n"
            "property uchar level\nelement face 1\nproperty list uint8 ushort vertex_index\n"
            "element vertex 3\nproperty double y\nproperty short x\nproperty float32 "
            "z\nend_header\n\n\3",
            big ? "big" : "little");
        for (uint16_t corner = 0; corner < 3; corner++)
            append_value(file, &corner, sizeof corner, swap);
        for (int vertex = 0; vertex < 3; vertex++) {
            append_value(file, &(double){vertex * 0.5}, 8, swap);
            append_value(file, &(int16_t){(int16_t)-vertex}, 2, swap);
            append_value(file, &(float){7}, 4, swap);
        }
        g_autoptr(RlImportedScene) scene = rl_test_read(rl_ply_read, file->str, file->len);
        rl_assert_triangles(scene, 0, 0, 0, 7, -1, 0.5F, 7, -2, 1, 7);
        for (size_t cut = 0; cut < file->len; cut++)
            rl_assert_refused(rl_ply_read, file->str, cut, cut > file->len - 50 ? "cut short" : "");
    }
}

static void test_concave_polygons_are_split_within_their_outline(void) {
    /* A U of area 7, from each of its corners. */
    for (int start = 0; start < 8; start++) {
        g_autoptr(GString) file =
            g_string_new(PLY(8, "face") "0 0 0 3 0 0 3 3 0 2 3 0 2 1 0 1 1 0 1 3 0 0 3 0\n8");
        for (int corner = 0; corner < 8; corner++)
            g_string_append_printf(file, " %d", (start + corner) % 8);
        g_autoptr(RlImportedScene) scene = read_text(rl_ply_read, file->str);
        g_assert_cmpuint(rl_test_geometry(scene, 0, 0)->primitive_count, ==, 6);
        g_assert_cmpfloat(rl_test_area_from_above(scene), ==, 7);
    }
}

static void test_ply_strips_keep_their_winding(void) {
    g_autoptr(RlImportedScene) scene =
        read_text(rl_ply_read, PLY(4, "tristrips") "0 0 0 1 0 0 0 1 0 1 1 0\n8 0 1 2 3 -1 0 1 3\n");
    g_assert_cmpuint(rl_test_geometry(scene, 0, 0)->primitive_count, ==, 3);
    g_assert_cmpfloat(rl_test_area_from_above(scene), ==, 1.5);
}

static void test_text_stl_is_read_whole_or_refused(void) {
    static const char text[] =
        "\n SOLID my vertex\r\nfacet normal 0 0 1\nouter loop\nVERTEX 0 0 0\nvertex 2 0 0\n"
        "vertex 0 1,5 0\nendloop\nendfacet\nendsolid";
    g_autoptr(RlImportedScene) scene = read_text(rl_stl_read, text);
    rl_assert_triangles(scene, 0, 0, 0, 0, 2, 0, 0, 0, 1.5F, 0);
    g_assert_cmpuint(scene->up, ==, 2);
    for (size_t cut = 0; cut < strlen(text); cut++)
        rl_assert_refused(rl_stl_read, text, cut,
                          text[cut - (cut > 0)] == ',' ? "coordinate" : "cut short");
    assert_text_refused(rl_stl_read, "solid\nouter loop\nvertex 0 0 0\nendloop\nendsolid\n",
                        "line 4");
}

static void test_binary_stl_may_start_as_text_does(void) {
    static const float facet[] = {0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    char file[84 + 50 + 3] = "solid from a careless exporter";
    file[80] = 1;
    memcpy(file + 84, facet, sizeof facet);
    g_autoptr(RlImportedScene) scene = rl_test_read(rl_stl_read, file, sizeof file);
    rl_assert_triangles(scene, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    for (size_t cut = 0; cut < 84 + 50; cut++)
        rl_assert_refused(rl_stl_read, file, cut, "cut short");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/ply/text", test_text_ply_may_be_untidy);
    g_test_add_func("/ply/binary", test_binary_ply_is_read_whole_or_refused);
    g_test_add_func("/ply/concave", test_concave_polygons_are_split_within_their_outline);
    g_test_add_func("/ply/strips", test_ply_strips_keep_their_winding);
    g_test_add_func("/stl/text", test_text_stl_is_read_whole_or_refused);
    g_test_add_func("/stl/binary", test_binary_stl_may_start_as_text_does);
    return g_test_run();
}
