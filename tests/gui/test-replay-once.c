/* The Summary with its advice, the heat map, the costs and the divergence share one replay. */
#include "analyze/advisor/scene-builder.h"
#include "analyze/frame/replay-count.h"
#include "gui/harness.h"

enum { SIDE = 64 };

static void test_panes_share_one_replay(void) {
    SceneBuilder builder = builder_new();
    builder_put(&builder, cube_blas(5));
    RlCapture *capture = builder_finish(&builder);
    add_camera_rays(capture, SIDE, 0, NULL);
    g_autoptr(RlTestWindow) window = rl_gui_show(capture);
    rl_gui_go(window, rl_location_pane(RL_PANE_ADVISOR));
    rl_gui_go(window, rl_location_dispatch(0));
    const char *const tabs[][2] = {
        {"BLASes", "Top level"}, {"Instances", "Top level"}, {"Divergence", "2D tiles"}};
    for (size_t i = 0; i < G_N_ELEMENTS(tabs); i++) {
        rl_gui_click(rl_gui_find(rl_gui_pane(window), tabs[i][0]));
        g_autofree char *text = rl_gui_text(rl_gui_pane(window));
        rl_assert_contains(text, tabs[i][1]);
    }
    g_assert_cmpuint(replay_count(), ==, (uint64_t)SIDE * SIDE);
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/replay-once/panes", test_panes_share_one_replay);
    return rl_gui_run();
}
