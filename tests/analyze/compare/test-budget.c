#include "analyze/compare/budget.h"
#include "support/files.h"

#include <string.h>

static void expect_sample(const void *data, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(RlBudget) budget = rl_budget_parse(data, size, &error);
    g_assert_no_error(error);
    const double overall[] = {1572864, 100, 60.5, 400};
    g_assert_cmpmem(budget->overall.values, sizeof overall, overall, sizeof overall);
    g_assert_cmpuint(budget->markers->len, ==, 2);
    const RlLimits *markers = (const RlLimits *)budget->markers->data;
    g_assert_cmpstr(markers[0].marker, ==, "Shadows");
    g_assert_cmpfloat(markers[0].values[RL_LIMIT_MEAN_LOOPS], ==, 40);
    g_assert_cmpfloat(markers[0].values[RL_LIMIT_P99_LOOPS], ==, 150);
    g_assert_cmpstr(markers[1].marker, ==, "Frame/Réflexions");
    g_assert_true(isnan(markers[1].values[RL_LIMIT_MEAN_LOOPS]));
}

static void test_released_sample_as_people_save_it(void) {
    g_autofree char *path = rl_test_source_path("tests/data/budget-1.json");
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    expect_sample(text, strlen(text));
    g_autoptr(GString) windows = g_string_new(text);
    g_string_replace(windows, "\n", "\r\n\r\n", 0);
    g_string_prepend(windows, "\xEF\xBB\xBF");
    g_assert_cmpuint(g_string_replace(windows, "\"memory\"", "\t\" Memory \"", 0), ==, 1);
    expect_sample(windows->str, windows->len);
    gsize size;
    g_autofree char *wide = g_convert(windows->str, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
    expect_sample(wide, size);

    for (size_t cut = 0; cut + 1 < strlen(text); cut++) {
        g_autofree char *part = g_memdup2(text, cut);
        g_autoptr(GError) error = NULL;
        g_assert_null(rl_budget_parse(part, cut, &error));
        g_assert_error(error, RL_ERROR, RL_ERROR_FORMAT);
    }
}

static void test_mistakes_are_named(void) {
    static const char *const cases[][2] = {
        {"{'memroy': 1}", "unknown key \"memroy\"; the nearest is \"memory\""},
        {"{'max_memory_bytes': 1}", "the nearest is \"memory\""},
        {"{'Instanzen': 1}", "the nearest is \"instances\""},
        {"{'markers': {'AO': {'p99_loops': 1}}}",
         "marker \"AO\": unknown key \"p99_loops\"; the nearest is \"p99_loops_per_ray\""},
        {"{'instances': '5'}", "\"instances\" must be a whole number"},
        {"{'instances': 1.5}", "\"instances\" must be a whole number"},
        {"{'mean_loops_per_ray': -1}", "must be a number from 0 up"},
        {"{'mean_loops_per_ray': 1e999}", "must be a number from 0 up"},
        {"{'p99_loops_per_ray': null}", "must be a number from 0 up"},
        {"{'memory': '1,5 GiB'}", "a size such as"},
        {"{'memory': '64'}", "a size such as"},
        {"{'memory': 'inf B'}", "a size such as"},
        {"{'memory': true}", "a size such as"},
        {"{'memory': 1, ' Memory': 2}", "\"memory\" is given twice"},
        {"{'mean_loops_per_ray': 2,5}", "line 1: not valid JSON"},
        {"Budget of level 1\n{'memory': 1}", "line 1: not valid JSON"},
        {"{'instances': inf}", "words outside quotes"},
        {"{'markers': {'A': {'p99_loops_per_ray': 1}, 'A': {}}}", "marker \"A\" is given twice"},
        {"{'markers': {'A': {'memory': 1}}}", "belongs at the top"},
        {"{'markers': {'A': 5}}", "marker \"A\": expected an object"},
        {"{'markers': {'A': {}}}", "marker \"A\": it sets no limit"},
        {"{'markers': []}", "\"markers\" must be an object"},
        {"{'markers': {}, 'comment': 'x'}", "it sets no limit"},
        {"[]", "expected an object"},
        {" \n", "it is empty"},
        {"{\n'memory': 1,\n}", "line 3: not valid JSON"},
        {"{'memory': 1}\n{'instances': 1}", "line 2: not valid JSON"},
        {"{\n'comment': '\xE9'}", "line 2: not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdelimit(g_strdup(cases[i][0]), "'", '"');
        g_autoptr(GError) error = NULL;
        g_assert_null(rl_budget_parse(text, strlen(text), &error));
        rl_assert_contains(error->message, cases[i][1]);
    }
}

static void test_vast_input(void) {
    for (size_t size = RL_MAX_BUDGET_SIZE; size <= RL_MAX_BUDGET_SIZE + 1; size++) {
        g_autofree char *text = g_strnfill(size, '[');
        g_autoptr(GError) error = NULL;
        g_assert_null(rl_budget_parse(text, size, &error));
        rl_assert_contains(error->message, size > RL_MAX_BUDGET_SIZE ? "limit" : "not valid JSON");
    }
}

static void test_markers_match_whole_parts(void) {
    const char *marker = "Frame/Sun/Shadows";
    g_assert_true(rl_marker_matches(marker, marker) && rl_marker_matches(marker, "Shadows") &&
                  rl_marker_matches(marker, "Frame/Sun") && rl_marker_matches("", ""));
    g_assert_false(rl_marker_matches(marker, "Shadow") || rl_marker_matches(marker, "adows") ||
                   rl_marker_matches(marker, "Frame/Shadows") || rl_marker_matches(marker, ""));
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/budget/released-sample", test_released_sample_as_people_save_it);
    g_test_add_func("/budget/mistakes-are-named", test_mistakes_are_named);
    g_test_add_func("/budget/vast-input", test_vast_input);
    g_test_add_func("/budget/markers-match-whole-parts", test_markers_match_whole_parts);
    return g_test_run();
}
