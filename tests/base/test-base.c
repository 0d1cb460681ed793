/* Threads, text and output files. */
#include "base/job.h"
#include "base/number-map.h"
#include "base/output-file.h"
#include "base/text.h"
#include "base/vector.h"
#include "capture/writer/order.h"
#include "support/files.h"

#include <math.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

static bool count_or_fail(size_t index, unsigned worker, void *data, GError **error) {
    atomic_fetch_add(&((atomic_uint *)data)[index], 1);
    return index < 700 || rl_fail(error, RL_ERROR_FORMAT, "item %zu", index);
}

static void test_parallel_for(void) {
    g_autoptr(RlJob) job = rl_job_new(8);
    g_autoptr(GError) error = NULL;
    static atomic_uint visits[1000];
    g_assert_false(rl_parallel_for(job, 1000, count_or_fail, visits, &error));
    g_assert_cmpstr(error->message, ==, "item 700");
    for (size_t i = 0; i <= 700; i++)
        g_assert_cmpuint(atomic_load(&visits[i]), ==, 1);

    g_clear_error(&error);
    g_autoptr(RlJob) step = rl_job_new_quiet(job);
    rl_job_cancel(job);
    g_assert_false(rl_parallel_for(step, 10, count_or_fail, visits, &error));
    g_assert_error(error, RL_ERROR, RL_ERROR_CANCELLED);
    g_assert_cmpuint(atomic_load(&visits[0]), ==, 1);
}

static void test_numbers(void) {
    g_assert_cmpstr(rl_text_count(1234567).text, ==, "1,234,567");
    g_assert_cmpstr(rl_text_count(UINT64_MAX).text, ==, "18,446,744,073,709,551,615");
    g_assert_cmpstr(rl_text_bytes(1536).text, ==, "1.5 KiB");
    g_assert_cmpstr(rl_text_percent(0.1234).text, ==, "12.3%");
    g_assert_cmpstr(rl_text_fixed(-0.0001, 2).text, ==, "0.00");
    g_assert_cmpstr(rl_text_float(0.1F).text, ==, "0.1");
    g_assert_cmpstr(rl_text_float(16777215.0F).text, ==, "16777215");
    g_assert_cmpstr(rl_text_float(100000).text, ==, "100000");
    g_assert_cmpstr(rl_text_float(-1.2e6F).text, ==, "-1.2e+06");
    g_assert_cmpstr(rl_text_float(-NAN).text, ==, "nan");
    g_assert_cmpstr(rl_text_double(1e6).text, ==, "1000000");
    g_assert_cmpstr(rl_text_double(0.1 + 0.2).text, ==, "0.30000000000000004");
    g_assert_cmpstr(rl_text_double(1.0 / 3).text, ==, "0.33333333333333331");
}

static void test_printable(void) {
    g_autofree char *text = rl_text_printable("中\x1b[2J\xff\xc2\x9b\n");
    g_assert_true(g_utf8_validate(text, -1, NULL) && g_str_has_prefix(text, "中\\x1b[2J"));
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        g_assert_false(g_unichar_iscntrl(g_utf8_get_char(at)));
}

static void test_output_appears_whole_or_not_at_all(void) {
    g_autofree char *path = rl_test_write("out.txt", "old", -1);
    for (int commit = 0; commit < 2; commit++) {
        RlOutputFile *file = rl_output_file_open(path, NULL);
        fputs("new", rl_output_file_stream(file));
        g_assert_true(!commit || rl_output_file_commit(file, NULL));
        rl_output_file_free(file);
        g_autofree char *contents = NULL, *folder = g_path_get_dirname(path);
        g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
        g_assert_cmpstr(contents, ==, commit ? "new" : "old");
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        g_assert_cmpstr(g_dir_read_name(listing), ==, "out.txt");
        g_assert_null(g_dir_read_name(listing));
    }
}

static void test_output_keeps_permissions(void) {
    g_autofree char *path = rl_test_write("private.txt", "old", -1);
    g_assert_cmpint(chmod(path, 0600), ==, 0);
    g_autoptr(RlOutputFile) file = rl_output_file_open(path, NULL);
    g_assert_true(rl_output_file_commit(file, NULL));
    struct stat status;
    g_assert_cmpint(stat(path, &status), ==, 0);
    g_assert_cmpuint(status.st_mode & ACCESSPERMS, ==, 0600);
    g_assert_cmpint(status.st_size, ==, 0);
}

static void test_vector_grows_or_says_why_not(void) {
    g_auto(RlVector) vector = RL_VECTOR(uint32_t, "numbers");
    for (uint32_t i = 0; i < 1000; i++)
        g_assert_true(rl_vector_append(&vector, &i, 1, NULL));
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_vector_extend(&vector, SIZE_MAX - 10, &error));
    g_assert_error(error, RL_ERROR, RL_ERROR_MEMORY);
    rl_assert_contains(error->message, "not enough memory for numbers");
    g_assert_nonnull(rl_vector_extend(&vector, 1, NULL));
    g_assert_cmpuint(vector.count, ==, 1001);
    for (uint32_t i = 0; i < 1001; i++)
        g_assert_cmpuint(((uint32_t *)vector.items)[i], ==, i % 1000);
}

static void test_number_map_matches_an_array(void) {
    enum { KEYS = 500 };
    g_auto(RlNumberMap) map = {0};
    uint32_t values[KEYS];
    memset(values, 0xFF, sizeof values);
    for (uint32_t step = 0; step < 4 * KEYS; step++) {
        uint64_t item = (uint64_t)g_test_rand_int_range(0, KEYS), key = item << 40;
        g_assert_cmpuint(rl_number_map_get(&map, key), ==, values[item]);
        uint32_t *entry = rl_number_map_entry(&map, key, NULL);
        g_assert_cmpuint(*entry, ==, values[item]);
        *entry = values[item] = step;
    }
}

static void test_binary_search_finds_the_first(void) {
    for (size_t count = 0; count < 20; count++)
        for (size_t first = 0; first <= count; first++)
            g_assert_cmpuint(RL_BINARY_SEARCH(i, count, i >= first), ==, first);
}

static void test_input_is_known_under_any_name(void) {
    g_autofree char *input = rl_test_write("in", "", 0), *alias = rl_test_path("alias");
    g_assert_true(rl_check_not_input(alias, input, NULL));
    g_assert_cmpint(symlink(input, alias), ==, 0);
    g_assert_false(rl_check_not_input(alias, input, NULL));
}

static void test_reals_round_as_printf_does(void) {
    const float edges[] = {1e-4F,     1.00001e-4F, 0.5F,      1,         9.999996F,
                           99999.95F, 100000.5F,   100001.5F, 999999.4F, 999999.5F};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < 50000; i++) {
        float value = i < G_N_ELEMENTS(edges) ? edges[i]
                                              : ldexpf((float)g_rand_double_range(random, -1, 1),
                                                       g_rand_int_range(random, -16, 24));
        char expected[32];
        g_assert_cmpstr(rl_text_real(value).text, ==,
                        g_ascii_formatd(expected, sizeof expected, "%.6g", value));
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/base/parallel-for", test_parallel_for);
    g_test_add_func("/base/numbers", test_numbers);
    g_test_add_func("/base/printable", test_printable);
    g_test_add_func("/base/output-file", test_output_appears_whole_or_not_at_all);
    g_test_add_func("/base/output-keeps-permissions", test_output_keeps_permissions);
    g_test_add_func("/base/vector", test_vector_grows_or_says_why_not);
    g_test_add_func("/base/number-map-matches-an-array", test_number_map_matches_an_array);
    g_test_add_func("/base/binary-search-finds-the-first", test_binary_search_finds_the_first);
    g_test_add_func("/base/input-under-any-name", test_input_is_known_under_any_name);
    g_test_add_func("/text/reals-round-as-printf-does", test_reals_round_as_printf_does);
    return g_test_run();
}
