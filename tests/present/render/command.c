#include "load/formats/rlcap/save.h"
#include "present/render/heat-map.h"
#include "present/render/row.h"
#include "support/files.h"
#include "support/scenes.h"

static char *save_row(void) {
    const RlRayRecord rays[] = {{rl_test_ray_down(0.3F, 0.3F), 1}};
    g_autoptr(RlCapture) capture = rl_test_row();
    rl_test_add_dispatch(capture, "Rays", 2, 2, rays, 1);
    char *path = rl_test_path("row.rlcap");
    g_assert_true(rl_rlcap_save(capture, path, NULL, NULL));
    return path;
}

/* `options` are separated by spaces. */
static RlTestRun run_render(const char *file, const char *png, const char *options) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    g_strv_builder_add_many(builder, "render", file, "-o", png, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return rl_test_run_cli((const char *const *)arguments);
}

static RlImage *render(const char *file, const char *options) {
    g_autofree char *png = rl_test_path("bild ü.png");
    g_auto(RlTestRun) run = run_render(file, png, options);
    g_assert_cmpint(run.status, ==, 0);
    return rl_test_read_png(png);
}

static void test_view_with_its_legend(void) {
    g_autofree char *file = save_row();
    const char *options = "--mode INSTANCE --size 400x300 --camera 2.5,0.4,9:2.5,0.4,0";
    g_autofree char *bare_options = g_strconcat(options, " --no-legend", NULL);
    g_autoptr(RlImage) image = render(file, options), bare = render(file, bare_options);
    g_assert_true(image->width == 400 && image->height == 300);
    rl_assert_color(*rl_image_at(image, 200, 150), rl_test_shaded(rl_color_of_index(1)));
    g_assert_cmpfloat(rl_color_channel(*rl_image_at(image, 14, 270), 1), <, 0.3);
    g_assert_cmpfloat(rl_color_channel(*rl_image_at(bare, 14, 270), 1), >, 0.9);

    g_autoptr(RlImage) blas =
        render(file, "--blas 1 --mode geometry-index --size 9x9 --camera 0.2,0.7,9:0.2,0.7,0");
    g_assert_cmphex(*rl_image_at(blas, 0, 4), !=, *rl_image_at(blas, 4, 4));
}

static void test_heat_map(void) {
    g_autofree char *file = save_row();
    g_autoptr(RlImage) image =
        render(file, "--dispatch 0 --mode ray-count --colormap gray --range 0:4 --size 8x8");
    rl_assert_color(*rl_image_at(image, 3, 3), RL_COLOR_NO_RAY);
    rl_assert_color(*rl_image_at(image, 4, 3), RL_RGB(0x404040U));
    g_autoptr(RlImage) natural = render(file, "--dispatch 0");
    g_assert_true(natural->width == 2 && natural->height == 2);
}

static void test_help_lists_every_mode(void) {
    g_auto(RlTestRun) run = rl_test_cli("render", "--help");
    size_t view_count, heat_count;
    const RlViewMode *views = rl_view_modes(&view_count);
    const RlHeatMode *heats = rl_heat_modes(&heat_count);
    for (size_t i = 0; i < view_count + heat_count; i++) {
        g_autofree char *line =
            g_strdup_printf("\n  %s ", i < view_count ? views[i].name : heats[i - view_count].name);
        rl_assert_contains(run.out, line);
    }
}

static void test_wrong_usage(void) {
    static const char *const cases[][2] = {
        {"--mode shiny", "no such mode"},
        {"--mode ray-count", "needs --dispatch"},
        {"--dispatch 0 --mode lit", "not a mode of a heat map"},
        {"--blas 0 --mode overlap", "needs a TLAS"},
        {"--tlas 0 --dispatch 0", "only one of"},
        {"--tlas 1", "there is no TLAS 1"},
        {"--dispatch -1", "there is no dispatch -1"},
        {"--dispatch 0 --slice 1", "from 0 to 0"},
        {"--dispatch 0 --plane zz", "expected xy"},
        {"--dispatch 0 --boxes", "do not go with"},
        {"--slice 0", "need --dispatch"},
        {"--range 0:5", "a mode that counts"},
        {"--mode loop-count --range 5:5", "expected LOW:HIGH"},
        {"--mode loop-count --range 5", "expected LOW:HIGH"},
        {"--colormap pink", "expected viridis"},
        {"--size 0x5", "--size"},
        {"--up w", "expected x, y, z"},
        {"--up z --dispatch 0", "do not go with"},
        {"--look-as 1", "there is no dispatch 1"},
        {"--look-as 0", "dispatch 0 stores no camera"},
        {"--look-as 0 --blas 0", "does not go with"},
        {"--camera 1,1,1:1,1,1", "--camera"},
    };
    g_autofree char *file = save_row(), *png = rl_test_path("none.png");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(RlTestRun) run = run_render(file, png, cases[i][0]);
        g_assert_cmpint(run.status, ==, 2);
        rl_assert_contains(run.err, cases[i][1]);
        g_assert_false(g_file_test(png, G_FILE_TEST_EXISTS));
    }
    g_auto(RlTestRun) over_input = run_render(file, file, "--size 8x8");
    g_assert_cmpint(over_input.status, ==, 2);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/render/view-with-its-legend", test_view_with_its_legend);
    g_test_add_func("/render/heat-map", test_heat_map);
    g_test_add_func("/render/help-lists-every-mode", test_help_lists_every_mode);
    g_test_add_func("/render/wrong-usage", test_wrong_usage);
    return g_test_run();
}
