/* Kinds of ray in a comparison, against a baseline, and in a budget. */
#include "analyze/compare/verdicts.h"
#include "analyze/frame/lit-scene.h"
#include "support/files.h"

#define SHADOWS "Lighting: Shadow rays from lighting.rchit:"

/* "old name > new name: old rays > new rays" for each kind but the camera's. */
static void expect_pairs(RlCapture *before, RlCapture *after, const char *expected) {
    g_autoptr(RlComparison) comparison = compare(before, after);
    const RlDispatchChange *dispatch = rl_comparison_dispatch(comparison, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const RlKindChange *kind = dispatch->kinds + 1;
         kind < dispatch->kinds + dispatch->kind_count; kind++)
        g_string_append_printf(text, "%s > %s: %g > %g\n",
                               kind->names[RL_BEFORE] ? kind->names[RL_BEFORE] : "none",
                               kind->names[RL_AFTER] ? kind->names[RL_AFTER] : "none",
                               kind->rays.values[RL_BEFORE], kind->rays.values[RL_AFTER]);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_pairing(void) {
    /* A new call has taken the old one's line and ordinal. */
    expect_pairs(
        LIT_SCENE(10), LIT_SCENE(10, .line_shift = 5, .lamp_rows = 2),
        "Shadow rays from lighting.rchit:88 > Shadow rays from lighting.rchit:93: 160 > 160\n"
        "none > Shadow rays from lighting.rchit:88: 0 > 32\n");
    /* An old file cannot tell the two calls apart, so neither does the comparison. */
    expect_pairs(LIT_SCENE(10, .no_shaders = true), LIT_SCENE(10, .line_shift = 5, .lamp_rows = 2),
                 "First hit only, depth 1 > First hit only, depth 1: 160 > 192\n");
    expect_pairs(LIT_SCENE(10, 2), LIT_SCENE(13, .no_shaders = true),
                 "Shadow rays from lighting.rchit:88 > First hit only, depth 1: 160 > 208\n"
                 "Bounce rays from path.rgen:20 > none: 32 > 0\n");
}

/* The dispatch has as many rays as before, and fewer loops. */
static void test_a_fall_hides_no_rise(void) {
    RlCheck *check = check_of(LIT_SCENE(13, 7, .line_shift = 2), LIT_SCENE(10, 10), NULL, 5);
    const RlCause *cause = check->causes->pdata[0];
    g_assert_cmpstr(cause->text, ==, "The number of rays rose.");
    g_assert_cmpstr(((RlCheckResult *)cause->results->pdata[0])->message, ==,
                    "Shadow rays from lighting.rchit:90: rays: 160 → 208 (+30.0%), measured; up to "
                    "+5% is allowed.");
    expect_check(check, RL_OUTCOME_FAILED, SHADOWS "90: rays; " SHADOWS "90: loop_count");
    expect_check(check_of(LIT_SCENE(13, 7), LIT_SCENE(10, 10, .no_shaders = true), NULL, 5),
                 RL_OUTCOME_FAILED, SHADOWS "88: rays; " SHADOWS "88: loop_count");
}

static void test_near_misses_pass(void) {
    expect_check(check_of(LIT_SCENE(13, 7), LIT_SCENE(10, 10), NULL, 35), RL_OUTCOME_PASSED, "");
    expect_check(check_of(LIT_SCENE(10, 10, .line_shift = 40), LIT_SCENE(10, 10), NULL, 0),
                 RL_OUTCOME_PASSED, "");
    /* So few rays vary by a tenth by chance. */
    expect_check(check_of(LIT_SCENE(11, 9), LIT_SCENE(10, 10), NULL, 5), RL_OUTCOME_PASSED, "");
    /* Two calls became one. */
    expect_check(check_of(LIT_SCENE(12), LIT_SCENE(8, .line_shift = 5, .lamp_rows = 4), NULL, 5),
                 RL_OUTCOME_PASSED, "");
}

static void test_budgets(void) {
    static const struct {
        const char *json;
        RlOutcome outcome;
        const char *failures;
    } cases[] = {
        {"{'kinds': {'shadow rays': {'rays': 160, 'p99_loops_per_ray': 1}}}", RL_OUTCOME_PASSED,
         ""},
        {"{'kinds': {'lighting.rchit': {'rays': 159}}}", RL_OUTCOME_FAILED, SHADOWS "91: rays"},
        {"{'kinds': {'Shadow rays from lighting.rchit:88': {'loop_count': 159}}}",
         RL_OUTCOME_FAILED, SHADOWS "91: loop_count"},
        {"{'kinds': {'First hit only, depth 1': {'rays': 1000}, 'shadow': {'rays': 100}}}",
         RL_OUTCOME_FAILED, SHADOWS "91: rays"},
        {"{'markers': {'Lighting': {'kinds': {'bounce': {'mean_loops_per_ray': 2}}}}}",
         RL_OUTCOME_FAILED,
         "Lighting: Bounce rays from path.rgen:20: mean_loops_per_ray (BLAS 1: Leaves)"},
        {"{'rays': 991}", RL_OUTCOME_FAILED, "Lighting: rays"},
        {"{'kinds': {'depth 2': {'rays': 1}}}", RL_OUTCOME_ERROR, "depth 2: kinds"},
        {"{'kinds': {'sun.rchit:91': {'rays': 1}}}", RL_OUTCOME_ERROR, "sun.rchit:91: kinds"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_check(check_of(LIT_SCENE(10, 4, .line_shift = 3), NULL, cases[i].json, 5),
                     cases[i].outcome, cases[i].failures);
    /* A line that has rays stands for itself alone. */
    expect_check(check_of(LIT_SCENE(10, .line_shift = 1, .lamp_rows = 1), NULL,
                          "{'kinds': {'lighting.rchit:88': {'rays': 16}}}", 5),
                 RL_OUTCOME_PASSED, "");
}

/* Two calls trace 160 and 32 shadow rays, of one loop each. */
static void test_a_key_of_several_kinds_limits_their_sum(void) {
    static const char *const cases[][2] = {
        {"{'kinds': {'shadow': {'rays': 192, 'loop_count': 192, 'mean_loops_per_ray': 1}}}", ""},
        {"{'kinds': {'shadow': {'rays': 191}}}", "Lighting: shadow (2 kinds): rays"},
        {"{'kinds': {'lighting.rchit': {'loop_count': 191}}}",
         "Lighting: lighting.rchit (2 kinds): loop_count"},
        {"{'kinds': {'shadow': {'rays': 192}, 'lighting.rchit:88': {'rays': 31}}}",
         SHADOWS "88: rays"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_check(check_of(LIT_SCENE(10, .line_shift = 5, .lamp_rows = 2), NULL, cases[i][0], 5),
                     *cases[i][1] ? RL_OUTCOME_FAILED : RL_OUTCOME_PASSED, cases[i][1]);
}

/* Its last two shaders have a line in common, and here only the first of those traces. */
static RlCapture *scene_with_shared_line(void) {
    RlCapture *capture = LIT_SCENE(10);
    g_autoptr(RlShaderSet) set = rl_shader_set_new();
    for (uint32_t i = 0; i < 3; i++) {
        RlShaderDesc shader = {i == 1 ? "Sun" : "Other", .file = i == 1 ? "sun.rgen" : "other.rgen",
                               i};
        g_assert_true(rl_shader_set_add_shader(set, &shader, NULL));
        g_assert_true(rl_shader_set_add_call_site(
            set, &(RlCallSiteDesc){i, .line = i ? 7 : 2, "rays.glsl"}, NULL));
    }
    rl_shader_set_name_all(set);
    g_assert_cmpstr(set->call_site_names[1], ==, "rays.glsl:7 in Sun");
    capture->dispatches->shaders = NULL;
    rl_shader_set_unref(capture->shaders);
    capture->shaders = g_steal_pointer(&set);
    return capture;
}

static void test_a_kind_answers_to_a_shader_that_its_name_omits(void) {
    static const char *const budgets[] = {"{'kinds': {'rays.glsl:7 in Sun': {'rays': 1}}}",
                                          "{'kinds': {'sun.rgen': {'rays': 1}}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(budgets); i++)
        expect_check(check_of(scene_with_shared_line(), NULL, budgets[i], 5), RL_OUTCOME_FAILED,
                     "Lighting: Shadow rays from rays.glsl:7: rays");
}

static void test_bad_budgets(void) {
    static const char *const cases[][2] = {
        {"{\"kinds\": {}}", "it sets no limit"},
        {"{\"kinds\": [1]}", "\"kinds\" must be an object"},
        {"{\"kinds\": {\"a\": {\"memory\": 1}}}", "kind \"a\": \"memory\" is about the whole"},
        {"{\"kinds\": {\"a\": {\"kinds\": {}}}}", "belongs at the top, or in a marker"},
        {"{\"kinds\": {\"a\": {\"rays\": 1.5}}}", "\"rays\" must be a whole number"},
        {"{\"kinds\": {\"a\": {\"rays\": 1}, \"a\": {\"rays\": 2}}}", "kind \"a\" is given twice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(rl_budget_parse(cases[i][0], strlen(cases[i][0]), &error));
        rl_assert_contains(error->message, cases[i][1]);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/kinds/pairing", test_pairing);
    g_test_add_func("/kinds/a-fall-hides-no-rise", test_a_fall_hides_no_rise);
    g_test_add_func("/kinds/near-misses", test_near_misses_pass);
    g_test_add_func("/kinds/budgets", test_budgets);
    g_test_add_func("/kinds/budget-of-several", test_a_key_of_several_kinds_limits_their_sum);
    g_test_add_func("/kinds/budget-by-shader", test_a_kind_answers_to_a_shader_that_its_name_omits);
    g_test_add_func("/kinds/bad-budgets", test_bad_budgets);
    return g_test_run();
}
