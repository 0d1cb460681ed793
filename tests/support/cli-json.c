#include "support/cli-json.h"

#include <math.h>

char *rl_cli_output_of(const char *const *arguments) {
    g_auto(RlTestRun) run = rl_test_run_cli(arguments);
    if (run.status != 0)
        g_error("raylens-cli %s exits with %d: %s", arguments[0], run.status, run.err);
    return g_steal_pointer(&run.out);
}

cJSON *rl_cli_json_of(const char *const *arguments) {
    g_autofree char *text = rl_cli_output_of(arguments);
    cJSON *json = cJSON_Parse(text);
    g_assert_nonnull(json);
    return json;
}

double rl_number_at(const cJSON *object, const char *path) {
    const cJSON *value = rl_json_at(object, path);
    if (!cJSON_IsNumber(value))
        g_error("%s is not a number", path);
    return value->valuedouble;
}

const cJSON *rl_item_at(const cJSON *object, const char *path, int index) {
    const cJSON *item = cJSON_GetArrayItem(rl_json_at(object, path), index);
    if (!item)
        g_error("%s has no item %d", path, index);
    return item;
}

static bool same_value(const cJSON *a, const cJSON *b) {
    if (cJSON_IsNumber(a) && cJSON_IsNumber(b))
        return a->valuedouble == trunc(a->valuedouble) && fabs(a->valuedouble) < 0x1p53
                   ? a->valuedouble == b->valuedouble
                   : (float)a->valuedouble == (float)b->valuedouble;
    if (!cJSON_IsArray(a) || !cJSON_IsArray(b))
        return cJSON_Compare(a, b, true);
    for (a = a->child, b = b->child; a && b; a = a->next, b = b->next)
        if (!same_value(a, b))
            return false;
    return !a && !b;
}

void rl_expect_fields_at(const cJSON *ours, const cJSON *theirs, const char *pairs,
                         const char *line) {
    g_auto(GStrv) list = g_strsplit(pairs, " ", -1);
    for (char **pair = list; *pair; pair++) {
        g_auto(GStrv) paths = g_strsplit(*pair, "=", 2);
        const cJSON *a = rl_json_at(ours, paths[0]);
        const cJSON *b = rl_json_at(theirs, paths[1] ? paths[1] : paths[0]);
        if (!same_value(a, b))
            g_error("%s: %s is %s, not %s", line, *pair, a ? cJSON_Print(a) : "absent",
                    b ? cJSON_Print(b) : "absent");
    }
}

void rl_for_each_fixture(RlFixtureFunc check) {
    g_autofree char *folder = rl_test_shared_path("rra/fixtures");
    if (!folder)
        return;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    unsigned checked = 0;
    for (const char *name; (name = g_dir_read_name(entries));) {
        if (!g_str_has_suffix(name, ".rra"))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *json_path =
            g_strdup_printf("%.*s.expected.json", (int)(strlen(path) - strlen(".rra")), path);
        g_autofree char *text = NULL;
        g_assert_true(g_file_get_contents(json_path, &text, NULL, NULL));
        g_autoptr(cJSON) expected = cJSON_Parse(text);
        g_test_message("%s", name);
        check(path, expected);
        checked++;
    }
    g_assert_cmpuint(checked, >, 0);
}
