/* Each file in tests/data gives the `info --json` that is stored beside it. */
#include "support/files.h"

#include <cJSON.h>

static void expect_within(const cJSON *expected, const cJSON *actual, const char *place) {
    if (!cJSON_IsObject(expected) && !cJSON_IsArray(expected)) {
        if (!cJSON_Compare(expected, actual, TRUE))
            g_error("%s is %s, not %s", place, actual ? cJSON_Print(actual) : "absent",
                    cJSON_Print(expected));
        return;
    }
    if (!actual || actual->type != expected->type ||
        (cJSON_IsArray(expected) && cJSON_GetArraySize(actual) != cJSON_GetArraySize(expected)))
        g_error("%s has another type or length", place);
    int position = 0;
    for (const cJSON *item = expected->child; item; item = item->next, position++) {
        const char *key = item->string;
        g_autofree char *inner =
            key ? g_strconcat(place, ".", key, NULL) : g_strdup_printf("%s[%d]", place, position);
        expect_within(item,
                      key ? cJSON_GetObjectItemCaseSensitive(actual, key)
                          : cJSON_GetArrayItem(actual, position),
                      inner);
    }
}

static void test_info(void) {
    g_autofree char *data = rl_test_source_path("tests/data");
    g_autoptr(GDir) folder = g_dir_open(data, 0, NULL);
    unsigned compared = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(name, ".rlcap") && !g_str_has_suffix(name, ".rra"))
            continue;
        g_autofree char *path = g_build_filename(data, name, NULL);
        g_autofree char *json_path = g_strconcat(path, ".json", NULL);
        g_autofree char *text = NULL;
        g_autoptr(GError) error = NULL;
        g_file_get_contents(json_path, &text, NULL, &error);
        g_assert_no_error(error);
        g_auto(RlTestRun) run = rl_test_cli("info", path, "--json");
        g_assert_cmpint(run.status, ==, 0);
        cJSON *expected = cJSON_Parse(text), *actual = cJSON_Parse(run.out);
        expect_within(expected, actual, name);
        cJSON_Delete(expected);
        cJSON_Delete(actual);
        compared++;
    }
    g_assert_cmpuint(compared, >, 0);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/released/info", test_info);
    return g_test_run();
}
