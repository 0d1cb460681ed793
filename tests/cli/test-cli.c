/* The command line's common rules, and ray CSV as people save it. */
#include "base/random.h"
#include "formats/rlcap/save.h"
#include "support/files.h"
#include "support/scenes.h"

#include <string.h>

static char *save_square(void) {
    RlBlas *square = rl_test_square();
    RlInstance instance = rl_test_instance(0, 0, 0, 0);
    g_autoptr(RlCapture) capture = rl_test_capture(&square, 1, &instance, 1);
    RlRayRecord rays[] = {{rl_test_ray_down(0.2F, 0.2F), 0}, {rl_test_ray_down(3, 0), 1}};
    rl_test_add_dispatch(capture, "\x1b]0;title\x07<b>\"", 2, 1, rays, 2);
    char *path = rl_test_path("场景 1.RLCAP");
    g_assert_true(rl_rlcap_save(capture, path, NULL, NULL));
    return path;
}

static RlTestRun trace(const char *capture, const char *csv, gssize size) {
    g_autofree char *rays = rl_test_write("rays.csv", csv, size);
    return rl_test_cli("trace", capture, "--rays", rays);
}

/* The hit takes up the TLAS's root, the instance, the BLAS's root and the pair of triangles. */
static const char traced[] = "hit,t,instance,geometry,primitive,loop_count,instance_intersections,"
                             "box_tests,box_hits,triangle_tests,triangle_hits\n"
                             "1,2.5,0,0,0,4,1,2,2,2,1\n"
                             "0,0,-1,-1,-1,1,0,1,0,0,0\n";

static void test_ray_csv_as_people_save_it(void) {
    static const char *const files[] = {
        "ox,oy,oz,dx,dy,dz\n0.25,0.25,2.5,0,0,-1\n3,0,1,0,0,-1",
        "\xef\xbb\xbfOX, Oy ,oz,dx,dy,dz\r\n0.25,0.25,2.5,0,0,-1\r\n\r\n3,0,1,0,0,-1\r\n,,,,,\r\n",
        "ox;oy;oz;dx;dy;dz\n0,25;0,25;2,5;0;0;-1\n3;0;1;0;0;-1\n",
        "dz\tdy\tdx\toz\toy\tox\tnote\n-1\t0\t0\t2.5\t0.25\t0.25\ta, b\n-1\t0\t0\t1\t0\t3\t\n",
        "Rays of frame "
        "7\n\nox,oy,oz,dx,dy,dz,tmax,mask\n.25,.25,25e-1,0,0,-1,inf,0xFF\n3,0,1,0,0,-1,INF,1\n",
        "\"ox\",\"oy\",\"oz\",\"dx\",\"dy\",\"dz\"\r\"0.25\",\"0.25\",\"2.5\",0,0,-1\r3,0,1,0,0,-"
        "1\r",
    };
    g_autofree char *capture = save_square();
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_auto(RlTestRun) run = trace(capture, files[i], -1);
        g_assert_cmpstr(run.err, ==, "");
        g_assert_cmpstr(run.out, ==, traced);
    }
    gsize size;
    g_autofree char *wide = g_convert(files[0], -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    g_auto(RlTestRun) run = trace(capture, wide, (gssize)size);
    g_assert_cmpstr(run.out, ==, traced);
}

static void test_bad_ray_csv_names_the_place(void) {
    static const char *const cases[][2] = {
        {"", "no header"},
        {"ox,oy,oz,dx,dy\n1,2,3,4,5\n", "no column \"dz\""},
        {"ox,oy,oz,dx,dy,dz,ox\n", "\"ox\" twice"},
        {"ox,oy,oz,dx,dy,dz\n0,0,0,0,0,1\n0,zero,0,0,0,1\n", "line 3, column oy"},
        {"ox,oy,oz,dx,dy,dz\n0,0,0,0\n", "line 2"},
        {"ox,oy,oz,dx,dy,dz\n0,5,0,5,1,0,0,1\n", "line 2"},
    };
    g_autofree char *capture = save_square();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(RlTestRun) run = trace(capture, cases[i][0], -1);
        g_assert_cmpint(run.status, ==, 2);
        rl_assert_contains(run.err, "rays.csv");
        rl_assert_contains(run.err, cases[i][1]);
        g_assert_cmpstr(run.out, ==, "");
    }
}

static void test_every_command_has_help(void) {
    g_auto(RlTestRun) version = rl_test_cli("--version");
    g_assert_cmpstr(version.out, ==, "raylens-cli " RL_VERSION "\n");
    g_auto(RlTestRun) usage = rl_test_cli("--help");
    g_auto(GStrv) lines = g_strsplit(strstr(usage.out, "Commands:\n"), "\n", -1);
    g_assert_cmpstr(lines[1], !=, "");
    for (char **line = lines + 1; **line; line++) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(*line), " ", 2);
        g_auto(RlTestRun) help = rl_test_cli(words[0], "--help");
        g_auto(RlTestRun) wrong = rl_test_cli(words[0], "--no-such-option");
        g_assert_true(help.status == 0 && wrong.status == 2);
        rl_assert_contains(help.out, g_strstrip(words[1]));
        rl_assert_contains(wrong.err, "--no-such-option");
    }
}

static void test_wrong_usage(void) {
    g_autofree char *capture = save_square(), *junk = rl_test_write("junk.rlcap", "hello", -1);
    const char *const cases[][7] = {
        {"unknown command", "frobnicate"},
        {"too few arguments", "info"},
        {"absent.rlcap", "info", "absent.rlcap"},
        {"junk.rlcap", "info", junk},
        {"unknown table", "list", capture, "things"},
        {"there is no TLAS 1", "list", capture, "instances", "--tlas", "1"},
        {"there is no BLAS -1", "list", capture, "triangles", "--blas=-1"},
        {"expected rdna2 or rdna4", "info", capture, "--hardware", "rdna9"},
        {"--rays is required", "trace", capture},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(RlTestRun) run = rl_test_run_cli(cases[i] + 1);
        g_assert_cmpint(run.status, ==, 2);
        rl_assert_contains(run.err, cases[i][0]);
        g_assert_cmpstr(run.out, ==, "");
    }
}

/* The rays do not compress, so the middle of the file is among them. */
static char *save_with_damaged_rays(void) {
    enum { SIDE = 32 };
    RlBlas *square = rl_test_square();
    RlInstance instance = rl_test_instance(0, 0, 0, 0);
    g_autoptr(RlCapture) capture = rl_test_capture(&square, 1, &instance, 1);
    g_autofree RlRayRecord *rays = g_new(RlRayRecord, (size_t)SIDE * SIDE);
    RlRandom random = rl_random_seed(1);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        float x = rl_random_float(&random), y = rl_random_float(&random);
        rays[i] = (RlRayRecord){rl_test_ray_down(x, y), i};
    }
    rl_test_add_dispatch(capture, "Camera", SIDE, SIDE, rays, (size_t)SIDE * SIDE);
    g_autofree char *path = rl_test_path("whole.rlcap"), *bytes = NULL;
    gsize size = 0;
    g_assert_true(rl_rlcap_save(capture, path, NULL, NULL));
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    bytes[size / 2] ^= 0x55;
    return rl_test_write("damaged.rlcap", bytes, (gssize)size);
}

static void test_damaged_rays_are_never_lost_silently(void) {
    g_autofree char *capture = save_with_damaged_rays();
    g_autofree char *rlcap = rl_test_path("out.rlcap"), *rra = rl_test_path("out.rra");
    const char *const commands[][5] = {{"info", capture},
                                       {"list", capture, "coordinates"},
                                       {"advise", capture},
                                       {"whatif", capture, "-o", rlcap},
                                       {"export", capture, "-o", rlcap},
                                       {"export", capture, "-o", rra}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(RlTestRun) run = rl_test_run_cli(commands[i]);
        g_assert_cmpint(run.status, ==, 0);
        rl_assert_contains(run.err, "are damaged");
    }
}

static void test_import_under_another_extension_says_so(void) {
    g_autofree char *model = rl_test_write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    g_autofree char *rlcap = rl_test_path("a.rlcap"), *rra = rl_test_path("a.rra");
    g_auto(RlTestRun) plain = rl_test_cli("import", model, "--passes", "none", "-o", rlcap);
    g_auto(RlTestRun) misnamed = rl_test_cli("import", model, "--passes", "none", "-o", rra);
    g_assert_cmpstr(plain.err, ==, "");
    rl_assert_contains(misnamed.err, "it is a .rlcap");
}

static void test_markers_are_inert_on_a_terminal(void) {
    g_autofree char *capture = save_square();
    g_auto(RlTestRun) text = rl_test_cli("info", capture);
    g_auto(RlTestRun) json = rl_test_cli("info", capture, "--json");
    rl_assert_contains(text.out, "\\x1b]0;title\\x07<b>\"");
    rl_assert_contains(json.out, "\\u001b]0;title\\u0007<b>\\\"");
}

static void test_german_locale_changes_nothing(void) {
    g_autofree char *capture = save_square(), *locale = rl_test_path("de_DE.UTF-8");
    g_autofree char *folder = g_path_get_dirname(locale),
                    *program = rl_test_build_path("src/cli/raylens-cli");
    g_auto(RlTestRun) made = rl_test_run(
        (const char *[]){"/usr/bin/localedef", "-i", "de_DE", "-f", "UTF-8", locale, NULL}, NULL);
    g_assert_cmpint(made.status, ==, 0);
    g_auto(GStrv) german = g_environ_setenv(
        g_environ_setenv(g_get_environ(), "LOCPATH", folder, TRUE), "LC_ALL", "de_DE.UTF-8", TRUE);
    g_auto(RlTestRun) point =
        rl_test_run((const char *[]){"/usr/bin/locale", "decimal_point", NULL}, german);
    g_assert_cmpstr(point.out, ==, ",\n");

    g_autofree char *rays =
        rl_test_write("rays.csv", "ox,oy,oz,dx,dy,dz\n0.25,0.25,2.5,0,0,-1\n", -1);
    const char *const commands[][6] = {{program, "info", capture},
                                       {program, "info", capture, "--json"},
                                       {program, "list", capture, "rays", "--csv"},
                                       {program, "trace", capture, "--rays", rays}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(RlTestRun) plain = rl_test_run(commands[i], NULL);
        g_auto(RlTestRun) translated = rl_test_run(commands[i], german);
        g_assert_cmpint(translated.status, ==, 0);
        g_assert_cmpstr(translated.out, ==, plain.out);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/cli/ray-csv-as-people-save-it", test_ray_csv_as_people_save_it);
    g_test_add_func("/cli/bad-ray-csv-names-the-place", test_bad_ray_csv_names_the_place);
    g_test_add_func("/cli/every-command-has-help", test_every_command_has_help);
    g_test_add_func("/cli/wrong-usage", test_wrong_usage);
    g_test_add_func("/cli/damaged-rays", test_damaged_rays_are_never_lost_silently);
    g_test_add_func("/cli/import-under-another-extension",
                    test_import_under_another_extension_says_so);
    g_test_add_func("/cli/markers-are-inert", test_markers_are_inert_on_a_terminal);
    g_test_add_func("/cli/german-locale-changes-nothing", test_german_locale_changes_nothing);
    return g_test_run();
}
