/* Which structure is which. */
#include "analyze/advisor/scene-builder.h"
#include "present/describe/comparison.h"

typedef struct {
    const char *name;
    unsigned cubes; /* 0 ends a list. */
    unsigned seed;
    float x;
} Thing;

/* BLAS N has the same address in every capture, whatever is in it. */
static RlAnalysis *scene_of(const Thing *things) {
    SceneBuilder stage = builder_new();
    for (; things->cubes; things++) {
        RlBlas *blas = scatter_blas(things->seed, things->cubes, 1, 0.2F);
        blas->base.name = g_strdup(things->name);
        builder_place(&stage, builder_add(&stage, blas), things->x, 0, 0);
    }
    RlCapture *capture = builder_finish(&stage);
    add_camera_rays(capture, 4, 0, NULL);
    return analyse(capture);
}

static int by_text(const void *left, const void *right) {
    return g_strcmp0(*(char *const *)left, *(char *const *)right);
}

/* `expected` has "BEFORE>AFTER status" for each BLAS, sorted, less any change of memory. */
static void expect(const Thing *before, const Thing *after, const char *expected,
                   RlChangeStatus tlas) {
    g_autoptr(RlAnalysis) old = scene_of(before);
    g_autoptr(RlAnalysis) new = scene_of(after);
    g_autoptr(RlComparison) comparison = rl_comparison_new(old, new, NULL, NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    for (guint i = 0; i < comparison->structure_count; i++) {
        RlStructureChange row = *rl_comparison_structure(comparison, i);
        row.aspects &= ~(1U << RL_ASPECT_MEMORY);
        g_autofree char *status = rl_structure_change_text(&row);
        if (row.is_blas)
            g_ptr_array_add(lines, g_strdup_printf("%d>%d %s", (int)row.indices[RL_BEFORE],
                                                   (int)row.indices[RL_AFTER], status));
        else
            g_assert_cmpint(row.status, ==, tlas);
    }
    g_ptr_array_sort(lines, by_text);
    g_autofree char *all = g_strjoinv("; ", (char **)lines->pdata);
    g_assert_cmpstr(all, ==, expected);
}

#define THINGS(...) ((const Thing[]){__VA_ARGS__, {0}})

static void test_reordering_is_no_change(void) {
    expect(THINGS({"A", 1, 1, 0}, {NULL, 2, 2, 3}, {NULL, 2, 2, 6}),
           THINGS({NULL, 2, 2, 6}, {"A", 1, 1, 0}, {NULL, 2, 2, 3}),
           "0>1 unchanged; 1>2 unchanged; 2>0 unchanged", RL_STATUS_UNCHANGED);
}

static void test_name_comes_before_content(void) {
    expect(THINGS({"A", 1, 1, 0}, {"B", 2, 2, 3}), THINGS({"A", 2, 2, 0}, {"B", 1, 1, 3}),
           "0>0 changed: geometry; 1>1 changed: geometry", RL_STATUS_UNCHANGED);
}

static void test_renamed_moved_added_removed(void) {
    expect(THINGS({"Old", 1, 1, 0}, {"Cart", 2, 2, 3}, {"Gone", 3, 3, 6}),
           THINGS({"New", 1, 1, 0}, {"Cart", 2, 2, 4}, {"Come", 3, 4, 6}),
           "-1>2 added; 0>0 changed: name; 1>1 changed: instances; 2>-1 removed",
           RL_STATUS_CHANGED);
}

static void test_duplicate_names(void) {
    expect(THINGS({"Rock", 1, 1, 0}, {"Rock", 2, 2, 3}, {"Rock", 3, 3, 6}),
           THINGS({"Rock", 5, 9, 6}, {"Rock", 2, 2, 3}),
           "0>-1 removed; 1>1 unchanged; 2>0 changed: geometry", RL_STATUS_CHANGED);
}

static void test_unnamed_that_changed(void) {
    /* One is remodelled in place, and one deforms as it moves. */
    expect(THINGS({NULL, 1, 1, 0}, {NULL, 2, 2, 3}), THINGS({NULL, 2, 7, 4}, {NULL, 6, 8, 0}),
           "0>1 changed: geometry; 1>0 changed: geometry, instances", RL_STATUS_CHANGED);
    /* Nothing tells which is which, and the address must not. */
    expect(THINGS({NULL, 1, 1, 0}, {NULL, 2, 2, 0}), THINGS({NULL, 3, 3, 0}, {NULL, 4, 4, 0}),
           "-1>0 added; -1>1 added; 0>-1 removed; 1>-1 removed", RL_STATUS_CHANGED);
}

/* They are alike in all but place, and are stored in another order. */
static void test_a_crowd_that_moves_and_deforms(void) {
    expect(THINGS({NULL, 2, 1, -0.1F}, {NULL, 2, 2, 3}, {NULL, 2, 3, 6}, {NULL, 2, 4, 40}),
           THINGS({NULL, 2, 5, 6.3F}, {NULL, 2, 6, 0.1F}, {NULL, 2, 7, 2.8F}),
           "0>1 changed: geometry, instances; 1>2 changed: geometry, instances; "
           "2>0 changed: geometry, instances; 3>-1 removed",
           RL_STATUS_CHANGED);
}

static void test_one_side_without_names(void) {
    expect(THINGS({"A", 1, 1, 0}, {"B", 2, 2, 3}), THINGS({NULL, 4, 5, 3}, {NULL, 1, 1, 0}),
           "0>1 unchanged; 1>0 changed: geometry", RL_STATUS_UNCHANGED);
}

static void test_empty_captures(void) {
    g_autoptr(RlAnalysis) nothing = analyse(rl_capture_new(0, 0, 0, NULL));
    g_autoptr(RlAnalysis) some = scene_of(THINGS({"A", 1, 1, 0}));
    g_autoptr(RlComparison) same = rl_comparison_new(nothing, nothing, NULL, NULL);
    g_autoptr(RlComparison) grown = rl_comparison_new(nothing, some, NULL, NULL);
    g_autoptr(RlComparison) gone = rl_comparison_new(some, nothing, NULL, NULL);
    g_assert_cmpuint(same->structure_count, ==, 0);
    g_assert_cmpuint(grown->statuses[RL_STATUS_ADDED], ==, 2);
    g_assert_cmpuint(gone->statuses[RL_STATUS_REMOVED], ==, 2);
    g_assert_true(isnan(rl_change_share(&gone->scene.loops_per_ray)));
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/match/reordering-is-no-change", test_reordering_is_no_change);
    g_test_add_func("/match/name-comes-before-content", test_name_comes_before_content);
    g_test_add_func("/match/renamed-moved-added-removed", test_renamed_moved_added_removed);
    g_test_add_func("/match/duplicate-names", test_duplicate_names);
    g_test_add_func("/match/unnamed-that-changed", test_unnamed_that_changed);
    g_test_add_func("/match/a-crowd", test_a_crowd_that_moves_and_deforms);
    g_test_add_func("/match/one-side-without-names", test_one_side_without_names);
    g_test_add_func("/match/empty-captures", test_empty_captures);
    return g_test_run();
}
