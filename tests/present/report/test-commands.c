/* `diff`, `check` and the report, as a CI job sees them. */
#include "analyze/compare/yard.h"
#include "load/formats/json.h"
#include "present/report/pictures.h"

#include <stdio.h>
#include <string.h>

#define MARKER "<script>alert(\"it's\")</script> & %s ]]>"
#define FENCE "\"><img src=x onerror='alert(1)'>"

typedef struct {
    GString *text, *elements;
} Parsed;

static void on_element(GMarkupParseContext *context, const char *name, const char **keys,
                       const char **values, void *data, GError **error) {
    g_string_append_printf(((Parsed *)data)->elements, "<%s>", name);
    for (; *keys; keys++, values++) {
        g_assert_false(g_str_has_prefix(*keys, "on") || g_str_equal(*keys, "href"));
        if (g_str_equal(*keys, "src"))
            g_assert_true(g_str_has_prefix(*values, "data:image/png;base64,iVBORw0KGgo"));
        else
            g_string_append_printf(((Parsed *)data)->text, "[%s=%s]", *keys, *values);
    }
}

static void on_text(GMarkupParseContext *context, const char *text, gsize size, void *data,
                    GError **error) {
    g_string_append_len(((Parsed *)data)->text, text, (gssize)size);
}

/* Both files are well-formed XML. Gives the elements, then the text and the attributes. */
static char *read_markup(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *contents = NULL;
    g_autoptr(GError) error = NULL;
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_assert_null(strpbrk(contents, "\x1b\r"));
    g_autoptr(GString) text = g_string_new(NULL);
    Parsed parsed = {text, g_string_new(NULL)};
    static const GMarkupParser parser = {on_element, NULL, on_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &parsed, NULL);
    if (g_markup_parse_context_parse(context, contents, -1, &error))
        g_markup_parse_context_end_parse(context, &error);
    g_assert_no_error(error);
    g_assert_null(strstr(parsed.elements->str, "<script>"));
    return g_string_free(g_string_append(parsed.elements, text->str), FALSE);
}

static cJSON *json_of(const RlTestRun *run) {
    cJSON *root = cJSON_Parse(run->out);
    g_assert_nonnull(root);
    return root;
}

static char *save_yard(const char *name, bool worse) {
    return save_capture(yard_new((Yard){worse, FENCE, MARKER "\x1b[31m"}), name);
}

static void test_diff(void) {
    g_autofree char *before = save_yard("before.rlcap", false),
                    *after = save_yard("after.rlcap", true);
    g_auto(RlTestRun) text = rl_test_cli("diff", before, after);
    g_assert_cmpint(text.status, ==, 0);
    rl_assert_contains(text.out, "BLAS 2: " FENCE " (changed: geometry");
    rl_assert_contains(text.out, MARKER "\\x1b[31m: loops +");
    g_assert_null(strchr(text.out, '\x1b'));

    g_auto(RlTestRun) run = rl_test_cli("diff", before, after, "--json");
    g_auto(RlTestRun) info = rl_test_cli("info", after, "--json");
    g_autoptr(cJSON) diff = json_of(&run);
    g_autoptr(cJSON) facts = json_of(&info);
    const cJSON *dispatch = rl_json_at(diff, "dispatches")->child;
    g_assert_cmpstr(rl_json_text_at(rl_json_at(diff, "structures")->child, "name"), ==, FENCE);
    g_assert_cmpuint(rl_json_count_at(dispatch, "rays.after"), ==, 2304);
    g_assert_cmpuint(rl_json_count_at(dispatch, "loop_count.after"), ==,
                     rl_json_count_at(rl_json_at(facts, "dispatches")->child, "loop_count"));
    g_assert_cmpuint(rl_json_count_at(diff, "summary.memory.after"), ==,
                     rl_json_count_at(facts, "summary.total_memory"));
    g_assert_true(cJSON_IsNull(rl_json_at(dispatch, "gpu_time_ns.after")));
}

static void test_report(void) {
    g_autofree char *before = save_yard("before.rlcap", false),
                    *after = save_yard("after.rlcap", true);
    g_autofree char *folder = rl_test_path("new/报告");
    g_auto(RlTestRun) run = rl_test_cli("check", after, "--baseline", before, "--report", folder,
                                        "--max-regression", "20%");
    g_assert_cmpint(run.status, ==, 1);
    rl_assert_contains(run.out, "- BLAS 2: " FENCE ": loops per ray");
    /* The cause leads, and is named once for both checks. */
    g_assert_true(g_str_has_prefix(run.out, "Cause: Changes to the scene"));
    g_assert_true(strstr(run.out, FENCE) == g_strrstr(run.out, FENCE));
    g_assert_null(strstr(run.out, "\nok "));
    g_assert_null(strchr(run.out, '\x1b'));
    g_autofree char *page = read_markup(folder, "index.html");
    rl_assert_contains(page, MARKER);
    rl_assert_contains(page, "Baseline: before.rlcap");
    g_assert_null(strstr(page, rl_test_folder()));
    rl_assert_contains(page, "BLAS 2: " FENCE);
    rl_assert_contains(page, "misaligned-geometry");
    g_auto(GStrv) around_pictures = g_strsplit(page, "<figcaption><img>", -1);
    g_assert_cmpuint(g_strv_length(around_pictures), ==, 4);
    g_autofree char *junit = read_markup(folder, "junit.xml");
    rl_assert_contains(junit, "[tests=8][failures=2][errors=0]");
    rl_assert_contains(junit, "[name=" MARKER);
    rl_assert_contains(junit, FENCE);

    g_auto(RlTestRun) same = rl_test_cli("check", after, "--baseline", after, "--report", folder,
                                         "--max-regression", "0", "--json");
    g_assert_cmpint(same.status, ==, 0);
    g_autoptr(cJSON) verdict = json_of(&same);
    g_assert_cmpstr(rl_json_text_at(verdict, "status"), ==, "passed");
    g_autofree char *passed = read_markup(folder, "index.html");
    rl_assert_contains(passed, "All 8 checks passed");

    /* A run that cannot start must not leave that pass behind. */
    g_auto(RlTestRun) wrong =
        rl_test_cli("check", after, "--budget", "{\"x\": 1}", "--report", folder);
    g_assert_cmpint(wrong.status, ==, 2);
    g_autofree char *stale = read_markup(folder, "junit.xml");
    rl_assert_contains(stale, "[errors=1]");
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(files))
        count++;
    g_assert_cmpuint(count, ==, 2);
}

static void test_report_names_no_folder_in_an_error(void) {
    g_autofree char *file = save_capture(yard_new((Yard){.side = 8}), "yard.rlcap");
    g_autofree char *absent = rl_test_path("ci/absent.rlcap"), *folder = rl_test_path("report");
    g_auto(RlTestRun) run = rl_test_cli("check", file, "--baseline", absent, "--report", folder);
    rl_assert_contains(run.err, absent);
    g_autofree char *page = read_markup(folder, "index.html");
    g_autofree char *junit = read_markup(folder, "junit.xml");
    rl_assert_contains(junit, "[message=absent.rlcap: ");
    g_assert_null(strstr(page, rl_test_folder()));
}

static void test_report_replaces_only_its_own(void) {
    static const char *const others[][2] = {
        {"index.html", "<!DOCTYPE html>\n<title>Raylens: what we learned</title>\n"},
        {"junit.xml", "<?xml version=\"1.0\"?>\n<testsuites>\n<testsuite name=\"engine\"/>\n"},
    };
    g_autofree char *file = save_capture(yard_new((Yard){.side = 8}), "yard.rlcap");
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(others); i++) {
        const char *const *other = others[i / 2];
        g_autofree char *path = rl_test_write(other[0], other[1], -1), *kept = NULL;
        g_auto(RlTestRun) run =
            rl_test_cli("check", i % 2 ? file : "absent.rlcap", "--report", rl_test_folder());
        g_assert_cmpint(run.status, ==, 2);
        rl_assert_contains(run.err, "that Raylens did not write");
        g_assert_true(g_file_get_contents(path, &kept, NULL, NULL));
        g_assert_cmpstr(kept, ==, other[1]);
        g_assert_cmpint(remove(path), ==, 0);
    }
}

static void test_exit_statuses(void) {
    g_autofree char *file = save_capture(yard_new((Yard){.side = 8}), "yard.rlcap");
    g_autofree char *budget = rl_test_write("index.html", "{\"instances\": 3}", -1);
    g_autofree char *folder = g_path_get_dirname(budget);
    const struct {
        const char *arguments[4];
        int status;
        const char *says;
    } cases[] = {
        {{"--budget", budget}, 0, "within the budget of 3"},
        {{"--budget", "{\"p99_loops_per_ray\": 1}"}, 1, "over the budget"},
        {{"--budget", "{\"instance\": 3}"}, 2, "the nearest is \"instances\""},
        {{"--budget", "{\"markers\": {\"camera\": {\"p99_loops_per_ray\": 999}}}"},
         2,
         "the nearest is \"Camera\""},
        {{"--budget", "absent.json"}, 2, "absent.json: cannot open"},
        {{"--baseline", "absent.rlcap"}, 2, "absent.rlcap"},
        {{"--max-regression", "5"}, 2, "needs --baseline"},
        {{"--baseline", file, "--max-regression", "2,5"}, 2, "expected a percentage"},
        {{"--baseline", file, "--max-regression", "nan"}, 2, "expected a percentage"},
        {{"--report", file}, 2, "cannot make the report's folder"},
        {{"--budget", budget, "--report", folder}, 2, "refusing to overwrite"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *const *more = cases[i].arguments;
        g_auto(RlTestRun) run = rl_test_cli("check", file, more[0], more[1], more[2], more[3]);
        const char *said = cases[i].status == 2 ? run.err : run.out;
        rl_assert_contains(said, cases[i].says);
        g_assert_cmpint(run.status, ==, cases[i].status);
    }
}

static void test_damaged_file_fails(void) {
    g_autofree char *file = save_capture(yard_new((Yard){0}), "yard.rlcap");
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(file, &bytes, &size, NULL));
    memset(bytes + size / 2, 0x55, 16);
    g_autofree char *damaged = rl_test_write("damaged.rlcap", bytes, (gssize)size);
    g_autofree char *folder = rl_test_path("report");
    g_auto(RlTestRun) run = rl_test_cli("check", damaged, "--baseline", file, "--report", folder);
    g_assert_cmpint(run.status, ==, 1);
    g_autofree char *page = read_markup(folder, "index.html");
    rl_assert_contains(page, "Part of the capture is damaged.");
}

static RlPictures *pictures_of(Yard before, Yard after) {
    g_autoptr(RlComparison) comparison = compare(yard_new(before), yard_new(after));
    RlPictureRequest request = {{comparison->sides[RL_BEFORE], comparison->sides[RL_AFTER]},
                                .metric = RL_METRIC_LOOPS,
                                .longest_side = 24};
    return rl_pictures_new(&request, NULL, NULL);
}

static void test_pictures(void) {
    g_autoptr(RlPictures) worse = pictures_of((Yard){0}, (Yard){.worse = true});
    const RlPicture *all = worse->pictures;
    g_assert_cmpfloat(all[RL_BEFORE].legend.high, ==, all[RL_AFTER].legend.high);
    g_assert_cmpuint(all[RL_PICTURE_DIFFERENCE].image->width, ==, 24);
    uint32_t centre = *rl_image_at(all[RL_PICTURE_DIFFERENCE].image, 12, 12);
    g_assert_cmpfloat(rl_color_channel(centre, 0), >, rl_color_channel(centre, 2) + 0.1);

    g_autoptr(RlPictures) resized = pictures_of((Yard){0}, (Yard){.side = 8});
    g_assert_cmpuint(resized->pictures[RL_AFTER].image->width, ==, 8);
    g_assert_cmpstr(resized->pictures[RL_PICTURE_DIFFERENCE].absence, ==,
                    "The dispatches differ in size.");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/commands/diff", test_diff);
    g_test_add_func("/commands/report", test_report);
    g_test_add_func("/commands/report-names-no-folder", test_report_names_no_folder_in_an_error);
    g_test_add_func("/commands/report-replaces-only-its-own", test_report_replaces_only_its_own);
    g_test_add_func("/commands/exit-statuses", test_exit_statuses);
    g_test_add_func("/commands/damaged-file-fails", test_damaged_file_fails);
    g_test_add_func("/commands/pictures", test_pictures);
    return g_test_run();
}
