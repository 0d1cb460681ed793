/* Ray CSV as people and spreadsheets save it. */
#include "base/text-file.h"
#include "cli/ray-csv.h"
#include "support/files.h"

#include <math.h>
#include <string.h>

#define HEADER "ox,oy,oz,dx,dy,dz"

static RlRay *parse(const void *data, size_t size, size_t *count, GError **error) {
    g_autofree char *text = rl_text_decode(data, size, error);
    return text ? rl_ray_csv_parse(text, count, NULL, error) : NULL;
}

static void expect_both_rays(const void *data, size_t size) {
    const RlRay expected[] = {
        {.origin = {0.25F, 0.5F, 2.5F}, .direction = {0, 0, -1}, .t_max = INFINITY, .mask = 0xFF},
        {.origin = {3, 0, 1}, .direction = {0, 0, -1}, .t_max = INFINITY, .mask = 0xFF}};
    g_autoptr(GError) error = NULL;
    size_t count = 0;
    g_autofree RlRay *rays = parse(data, size, &count, &error);
    g_assert_no_error(error);
    g_assert_cmpmem(rays, count * sizeof *rays, expected, sizeof expected);
}

static void test_as_people_save_it(void) {
    static const char *const forms[][3] = {
        {HEADER, "0.25,0.5,2.5,0,0,-1", "3,0,1,0,0,-1"},
        {"OX, Oy ,o_z,dx,dy,dz", "0.25,0.5,2.5,0,0,-1\n", "3,0,1,0,0,-1\n,,,,,"},
        {"sep=;\nox;oy;oz;dx;dy;dz", "0,25;0,5;2,5;0;0;-1", "3;0;1;0;0;-1"},
        {"dz\tdy\tdx\toz\toy\tox\tnote", "-1\t0\t0\t2.5\t0.5\t0.25\ta, b", "-1\t0\t0\t1\t0\t3\t"},
        {"\"Rays of frame 7\n\n" HEADER ",T Max,mask", ".25,.5,25e-1,0,0,-1,inf,0xFF",
         "3,0,1,0,0,-1,INF,"},
        {"\"ox\",\"oy\",oz,dx,dy,dz,note", "\"0,25\",\"0,5\",\"2,5\",0,0,-1,\"two\nlines\"",
         "3,0,1,0,0,−1,5\" wide"},
        {"W\xC3\xBCrfel\n" HEADER, "0.25,0.5,2.5,0,0,-1", "3,0,1,0,0,-1"},
        {"# ox oy oz dx dy dz tmax", "0.25  0.5 2.5 0 0 -1 Infinity\n# a \"remark",
         "3 0 1 0 0 -1 ∞"},
    };
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t form = 0; form < G_N_ELEMENTS(forms); form++)
        for (size_t way = 0; way < 18; way++) {
            g_autoptr(GString) text = g_string_new(way / 9 ? "\xEF\xBB\xBF" : "");
            g_string_append_printf(text, "%s\n%s\n%s", forms[form][0], forms[form][1],
                                   forms[form][2]);
            g_string_replace(text, "\n", line_ends[way % 3], 0);
            gsize size;
            g_autofree char *saved =
                g_convert(text->str, -1, encodings[way / 3 % 3], "UTF-8", NULL, &size, NULL);
            size_t count;
            g_autoptr(GError) error = NULL;
            if (way < 3 || way >= 9)
                expect_both_rays(saved, size);
            else if (!parse(saved, size, &count, &error))
                rl_assert_contains(error->message, "UTF-16 with a byte-order mark");
            else
                g_error("UTF-16 with no mark is read");
        }
}

static void expect_refusal(const char *text, const char *cause) {
    g_autoptr(GError) error = NULL;
    size_t count;
    g_assert_null(parse(text, strlen(text), &count, &error));
    rl_assert_contains(error->message, cause);
}

static void test_mistakes_name_the_place(void) {
    static const char *const cases[][2] = {
        {"", "no header"},
        {"\xFF\xFEo", "UTF-16 is damaged or cut short at byte 2"},
        {"ox,oy,oz,dx,dy\n1,2,3,4,5\n", "no column \"dz\""},
        {HEADER ",ox\n", "\"ox\" twice"},
        {"Title\n" HEADER "\n0,0,0,0,0,1\n0,zero,0,0,0,1\n", "line 4, column oy"},
        {HEADER "\n0,0,0,0\n", "line 2 has no value for dy"},
        {HEADER "\n0,5,0,5,1,0,0,1\n", "line 2 has 8 values"},
        {"ox;oy;oz;dx;dy;dz\n0,5;1.000;0;0;0;1\n", "\"1.000\" is ambiguous"},
        {HEADER ",note\n0,0,0,0,0,1,\"a\" b\n0,0,0,0,0,1,\"c\"\n", "line 2 has a quotation mark"},
        {HEADER ",mask\n0,0,0,0,0,1,-1\n", "not a whole number"},
        {HEADER ",note\n0,0,0,0,0,1,\"open\n0,0,0,0,0,1,\n", "line 2 has a quotation mark"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_refusal(cases[i][0], cases[i][1]);
}

static void test_endless_lines_are_refused(void) {
    g_autofree char *commas = g_strnfill((1 << 20) + 1, ',');
    g_autofree char *row = g_strconcat(HEADER "\n", commas, NULL);
    expect_refusal(commas, "line 1 is longer than the limit");
    expect_refusal(row, "line 2 is longer than the limit");
}

static void test_totals_are_not_rays(void) {
    static const struct {
        const char *text;
        size_t rays, totals_line;
    } cases[] = {
        {HEADER "\n1,2,3,0,0,1\nTotal,2,3,0,0,1", 1, 3},
        {"id," HEADER "\n1,1,2,3,0,0,1\nSun Total:,1,2,3,0,0,1\n2,1,2,3,0,0,1\nSUM,,,,,,", 2, 3},
        {"id," HEADER "\na,1,2,3,0,0,1\nb,0.5,2,3,0,1,0\nGesamt,1.5,4,6,0,1,1\n\n", 2, 4},
        {HEADER "\n0,0,0,1,0,0\n0,0,0,0,1,0\n0,0,0,1,1,0", 3, 0},
        {HEADER ",note\n1,2,3,0,0,1,total internal reflection\n1,2,3,0,0,1,", 2, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        size_t count = 0, totals_line = 9;
        g_autofree RlRay *rays = rl_ray_csv_parse(cases[i].text, &count, &totals_line, NULL);
        g_assert_nonnull(rays);
        g_assert_cmpuint(count, ==, cases[i].rays);
        g_assert_cmpuint(totals_line, ==, cases[i].totals_line);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/ray-csv/as-people-save-it", test_as_people_save_it);
    g_test_add_func("/ray-csv/mistakes-name-the-place", test_mistakes_name_the_place);
    g_test_add_func("/ray-csv/endless-lines", test_endless_lines_are_refused);
    g_test_add_func("/ray-csv/totals", test_totals_are_not_rays);
    return g_test_run();
}
