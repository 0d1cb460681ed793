/* A rule finds the same alone, and whichever others ran before it. */
#include "analyze/advisor/rules/rules.h"
#include "analyze/advisor/scene-builder.h"

static bool has_holes_in_instance_0(size_t ray, RlHit *candidate, void *data) {
    return candidate->instance != 0 || ray % 7 != 0;
}

static RlAnalysis *make_analysis(void) {
    SceneBuilder builder = builder_new();
    builder_put(&builder, scatter_blas(2, 40, 5, 1.5F))->geometries[0].flags = 0;
    builder_put(&builder, scatter_blas(3, 40, 5, 2))->geometries[0].flags = 0;
    builder_put(&builder, beams_blas(20, (const float[][3]){{1, 1, 1}}, 1));
    builder_place(&builder, RL_NONE, 0, 0, 0)->blas_address = 0xdead00;
    RlCapture *capture = builder_finish(&builder);
    add_camera_rays(capture, 48, 0, has_holes_in_instance_0);
    add_ray(capture, 0, (RlRay){{0}, 0, {0}, 1, 0, 0xFF}, 1);
    add_ray(capture, 0, (RlRay){{0}, 2, {1}, 1, 0, 0xFF}, 2);
    return analyse(capture);
}

static char *describe(const GPtrArray *findings, const char *rule) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < findings->len; i++) {
        const RlFinding *finding = findings->pdata[i];
        if (!g_str_equal(finding->rule, rule))
            continue;
        g_string_append_printf(text, "%d %s %s %a %u", finding->severity, finding->message,
                               finding->fix, finding->saving, finding->edits->len);
        for (guint j = 0; j < finding->objects->len; j++)
            g_string_append(text, object_at(finding, j)->evidence);
    }
    return g_string_free(text, FALSE);
}

/* On a new analysis, which remembers nothing. */
static void expect_same(const RlRule *rules, const GPtrArray *expected) {
    g_autoptr(RlAnalysis) analysis = make_analysis();
    g_autoptr(RlBaseline) baseline = rl_baseline_new(analysis, NULL, NULL);
    g_autoptr(GPtrArray) findings = rl_rules_apply(rules, analysis, baseline, NULL, NULL);
    for (const RlRule *rule = rules; rule->name; rule++) {
        g_autofree char *found = describe(findings, rule->name);
        g_autofree char *wanted = describe(expected, rule->name);
        g_assert_cmpstr(found, ==, wanted);
    }
}

static void test_alone_and_reversed(void) {
    g_autoptr(RlAnalysis) analysis = make_analysis();
    const char *const sharing[] = {"needless-any-hit", "alpha-tested", "invalid-rays",
                                   "degenerate-rays"};
    for (size_t i = 0; i < G_N_ELEMENTS(sharing); i++)
        g_assert_nonnull(finding_of(analysis, sharing[i]));
    g_autoptr(GArray) reversed = g_array_new(TRUE, FALSE, sizeof(RlRule));
    for (const RlRule *rule = rl_rules(); rule->name; rule++) {
        expect_same((RlRule[]){*rule, {0}}, advice_of(analysis)->findings);
        g_array_prepend_vals(reversed, rule, 1);
    }
    expect_same((RlRule *)reversed->data, advice_of(analysis)->findings);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/rule-order/alone-and-reversed", test_alone_and_reversed);
    return g_test_run();
}
