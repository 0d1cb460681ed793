/* Comparisons and budgets are of live objects, and of this frame's buffers. */
#include "analyze/compare/verdicts.h"
#include "load/formats/load.h"
#include "present/describe/comparison.h"

static void set_tlas(RlCapture *capture, uint32_t index, const char *name, const uint32_t *blases,
                     uint32_t count) {
    RlTlas *tlas = capture->tlases[index] = rl_tlas_new();
    tlas->base.name = g_strdup(name);
    tlas->base.build.size = 100;
    tlas->instance_count = count;
    tlas->instances = g_new0(RlInstance, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        tlas->instances[i] = rl_test_instance(blases[i], 0, 0, 0);
        tlas->instances[i].blas_address = 0x1000;
    }
}

static RlBuildInfo *set_blas(RlCapture *capture, uint32_t index, const char *name, RlBlas *blas) {
    capture->blases[index] = blas;
    blas->base.name = g_strdup(name);
    blas->base.build.size = 1000;
    return &blas->base.build;
}

static void trace(RlCapture *capture, const char *marker, uint32_t tlas, uint64_t sequence) {
    g_autofree RlRayRecord *rays = rays_down(20, -1, 0.1F);
    for (uint32_t i = 0; i < 20; i++)
        rays[i].tlas = tlas;
    rl_test_add_dispatch(capture, marker, 20, 1, rays, 20);
    capture->dispatches[capture->dispatch_count - 1].sequence = sequence;
}

static RlCapture *finished(RlCapture *capture) {
    g_assert_true(rl_capture_finish(capture, NULL, NULL));
    return capture;
}

/* BLAS 0 is destroyed at once, and the rest are versions of one flag. */
static RlCapture *refitted(uint32_t updates) {
    RlCapture *capture = rl_capture_new(updates + 2, 1, 0, NULL);
    set_blas(capture, 0, "Loading screen", cube_blas((float)updates + 1))->sequence = 1;
    capture->blases[0]->base.lifetime =
        (RlLifetime){.known = true, .end = RL_END_DESTROYED, .end_sequence = 2};
    for (uint32_t i = 0; i <= updates; i++)
        *set_blas(capture, i + 1, "Flag", rl_test_square()) =
            (RlBuildInfo){.size = 1000,
                          .sequence = i + 3,
                          .flags = RL_BUILD_ALLOW_UPDATE,
                          .predecessor = i,
                          .updates = i,
                          .has_predecessor = i > 0,
                          .is_update = i > 0};
    set_tlas(capture, 0, NULL, &(uint32_t){updates + 1}, 1);
    capture->tlases[0]->base.build.sequence = updates + 4;
    trace(capture, "View", 0, updates + 5);
    return finished(capture);
}

static void expect_unchanged(const RlComparison *comparison, uint32_t structures) {
    g_assert_cmpuint(comparison->structure_count, ==, structures);
    g_assert_cmpuint(comparison->statuses[RL_STATUS_UNCHANGED], ==, structures);
    g_assert_cmpfloat(rl_change_share(&comparison->scene.loops_per_ray), ==, 0);
}

/* Two unnamed copies of a model, 10 apart. They swap poses, and step aside a little. */
static RlCapture *dancers(bool later) {
    RlCapture *capture = rl_capture_new(2, 1, 0, NULL);
    for (uint32_t i = 0; i < 2; i++)
        set_blas(capture, i, NULL, cube_blas(i == later ? 1 : 2))->updates = 5;
    set_tlas(capture, 0, NULL, (uint32_t[]){0, 1}, 2);
    for (uint32_t i = 0; i < 2; i++)
        capture->tlases[0]->instances[i].transform[3] = 10 * (float)i + (later ? 0.1F : 0);
    trace(capture, "View", 0, 1);
    return finished(capture);
}

static void test_poses_do_not_swap_objects(void) {
    g_autoptr(RlComparison) comparison = compare(dancers(false), dancers(true));
    g_assert_cmpuint(comparison->structure_count, ==, 3);
    for (uint32_t i = 0; i < 3; i++) {
        const RlStructureChange *structure = rl_comparison_structure(comparison, i);
        g_assert_cmpuint(structure->indices[RL_BEFORE], ==, structure->indices[RL_AFTER]);
    }
}

static void test_updates_are_one_object(void) {
    g_autoptr(RlComparison) comparison = compare(refitted(2), refitted(40));
    expect_unchanged(comparison, 2);
    g_assert_cmpuint(comparison->blases[RL_AFTER], ==, 1);
    g_assert_cmpfloat(rl_change_value(&comparison->memory, RL_AFTER), ==, 1100);
    expect_check(check_of(refitted(40), refitted(2), "{'memory': 1100}", 0), RL_OUTCOME_PASSED, "");
    expect_check(check_of(refitted(40), NULL, "{'memory': 1099}", 0), RL_OUTCOME_FAILED,
                 "memory (BLAS 41: Flag)");
}

/* Each buffer has a TLAS and a BLAS of smoke, which grows by a cube in each frame. */
static RlCapture *double_buffered(uint32_t frame, uint32_t buffer, bool named) {
    static const char *const names[][2] = {{"Smoke 0", "Scene 0"}, {"Smoke 1", "Scene 1"}};
    RlCapture *capture = rl_capture_new(3, 2, 0, NULL);
    set_blas(capture, 0, named ? "Level" : NULL, cube_blas(4));
    for (uint32_t i = 0; i < 2; i++) {
        RlBlas *smoke = scatter_blas(1, i == buffer ? frame : frame - 1, 1, 0.3F);
        set_blas(capture, i + 1, named ? names[i][0] : NULL, smoke);
        set_tlas(capture, i, named ? names[i][1] : NULL, (uint32_t[]){0, i + 1}, 2);
    }
    trace(capture, "View", buffer, 0);
    return finished(capture);
}

static void test_swapped_buffers(void) {
    for (int named = 0; named < 2; named++) {
        g_autoptr(RlComparison) same =
            compare(double_buffered(5, 0, named), double_buffered(5, 1, named));
        expect_unchanged(same, 5);
        g_assert_cmpuint(same->instances[RL_BEFORE], ==, 2);
        g_assert_cmpuint(same->instances[RL_AFTER], ==, 2);

        /* The next frame still holds this one's smoke, unchanged, but does not trace it. */
        g_autoptr(RlComparison) next =
            compare(double_buffered(5, 0, named), double_buffered(6, 1, named));
        g_assert_cmpuint(next->structure_count, ==, 5);
        for (uint32_t i = 0; i < next->structure_count; i++) {
            const RlStructureChange *row = rl_comparison_structure(next, i);
            bool smoke = row->is_blas && row->indices[RL_BEFORE] > 0;
            g_assert_cmpuint(row->aspects, ==, smoke ? 1U << RL_ASPECT_GEOMETRY : 0);
            g_assert_true(smoke != row->is_blas ||
                          row->indices[RL_BEFORE] != row->indices[RL_AFTER]);
        }
    }
}

/* A later frame has a second TLAS and a second BLAS, which no instance uses just now. */
static RlCapture *frame_of_game(bool later) {
    RlCapture *capture = rl_capture_new(1 + later, 1 + later, 0, NULL);
    set_blas(capture, 0, "Level", cube_blas(4));
    for (uint32_t i = 0; i <= later; i++)
        set_tlas(capture, i, "Scene", &(uint32_t){0}, 1);
    if (later)
        set_blas(capture, 1, "Smoke", cube_blas(1));
    trace(capture, "View", later, 0);
    return finished(capture);
}

static void test_second_buffers_are_explained(void) {
    RlCheck *check = check_of(frame_of_game(true), frame_of_game(false), NULL, 5);
    g_assert_true(
        rl_test_any_contains(check->notes, "No ray traces 1 TLAS and 1 BLAS that only the new"));
    expect_check(check, RL_OUTCOME_FAILED, "memory (BLAS 1: Smoke)");
    g_autoptr(RlComparison) back = compare(frame_of_game(true), frame_of_game(false));
    g_assert_true(rl_test_any_contains(back->notes, "only the old capture"));
    g_autoptr(RlComparison) later =
        compare(double_buffered(5, 0, true), double_buffered(6, 1, true));
    g_assert_false(rl_test_any_contains(later->notes, "No ray traces"));
}

/* One TLAS is traced over BLAS 0, then built anew over BLAS 1 and traced again. */
static RlCapture *rebuilt_between_dispatches(unsigned first_cubes) {
    RlCapture *capture = rl_capture_new(2, 2, 0, NULL);
    set_blas(capture, 0, "First", scatter_blas(1, first_cubes, 1, 0.3F));
    set_blas(capture, 1, "Second", cube_blas(4));
    for (uint32_t i = 0; i < 2; i++) {
        set_tlas(capture, i, NULL, &i, 1);
        capture->tlases[i]->base.build =
            (RlBuildInfo){.size = 100, .sequence = 2 * i + 1, .has_predecessor = i > 0};
        trace(capture, i ? "Late" : "Early", i, 2 * i + 2);
    }
    return finished(capture);
}

static void test_each_version_meets_its_own(void) {
    g_autoptr(RlComparison) comparison =
        compare(rebuilt_between_dispatches(2), rebuilt_between_dispatches(90));
    g_assert_cmpuint(comparison->structure_count, ==, 3);
    const RlDispatchChange *early = rl_comparison_dispatch(comparison, 0);
    g_assert_cmpfloat(rl_change_value(&early->scene.loops_per_ray, RL_AFTER), ==,
                      rl_change_value(&early->loops_per_ray, RL_AFTER));
    g_assert_cmpfloat(rl_change_share(&rl_comparison_dispatch(comparison, 1)->scene.loops_per_ray),
                      ==, 0);
}

static void test_times_of_a_software_driver(void) {
    for (int software = 0; software < 2; software++) {
        RlCapture *timed = refitted(0);
        timed->dispatches[0].gpu_time_ns = 1000;
        timed->system.software = software;
        g_autoptr(RlComparison) comparison = compare(rl_ref(timed), timed);
        g_autoptr(RlProperties) figures = rl_describe_dispatch_change(
            comparison, rl_comparison_dispatch(comparison, 0), RL_AFTER);
        int marked = 0;
        for (guint i = 0; i < figures->rows->len; i++)
            marked += !!strstr(g_array_index(figures->rows, RlProperty, i).value, "unreliable");
        g_assert_cmpint(marked, ==, software);
    }
}

static RlCapture *load_shared(const char *name) {
    g_autofree char *path = rl_test_shared_path(name);
    return path ? rl_capture_load(path, RL_LOAD_FULL, NULL, NULL) : NULL;
}

static void test_frames_of_a_game(void) {
    RlCapture *before = load_shared("captures/vkquake-125.rlcap");
    if (!before)
        return;
    g_autoptr(RlComparison) comparison = compare(before, load_shared("captures/vkquake-129.rlcap"));
    g_assert_cmpuint(comparison->structure_count, ==, 101);
    g_assert_cmpuint(
        comparison->statuses[RL_STATUS_ADDED] + comparison->statuses[RL_STATUS_REMOVED], ==, 0);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/objects/updates-are-one-object", test_updates_are_one_object);
    g_test_add_func("/objects/swapped-buffers", test_swapped_buffers);
    g_test_add_func("/objects/second-buffers", test_second_buffers_are_explained);
    g_test_add_func("/objects/each-version-meets-its-own", test_each_version_meets_its_own);
    g_test_add_func("/objects/times-of-a-software-driver", test_times_of_a_software_driver);
    g_test_add_func("/objects/frames-of-a-game", test_frames_of_a_game);
    g_test_add_func("/objects/poses-do-not-swap-objects", test_poses_do_not_swap_objects);
    return g_test_run();
}
