/* The layer's own table and range tree, against plain arrays. */
#include "capture/layer/util/hash-map.h"
#include "capture/layer/util/ranges.h"
#include "support/files.h"

enum { ITEMS = 200, STEPS = 20000 };

static void test_the_table_matches_an_array(void) {
    RlHashMap table = {0};
    bool present[ITEMS] = {0};
    for (int step = 0; step < STEPS; step++) {
        int item = g_test_rand_int_range(0, ITEMS);
        uint64_t key = (uint64_t)(item + 1) << 12;
        g_assert_true(rl_hash_map_get(&table, key) == (present[item] ? &present[item] : NULL));
        if (present[item])
            g_assert_true(rl_hash_map_remove(&table, key) == &present[item]);
        else
            g_assert_true(rl_hash_map_add(&table, key, &present[item]));
        present[item] = !present[item];
    }
    g_assert_null(rl_hash_map_get(&table, 0));
    rl_hash_map_clear(&table, NULL);
}

static void test_a_handle_that_was_given_twice_is_removed_twice(void) {
    RlHashMap table = {0};
    int first, second;
    g_assert_true(rl_hash_map_add(&table, 1, &first));
    g_assert_false(rl_hash_map_add(&table, 1, &second));
    g_assert_null(rl_hash_map_remove(&table, 1));
    g_assert_true(rl_hash_map_get(&table, 1) == &first);
    g_assert_true(rl_hash_map_remove(&table, 1) == &first);
    g_assert_null(rl_hash_map_get(&table, 1));
    rl_hash_map_clear(&table, NULL);
}

static RlAddressRange random_range(void) {
    uint64_t start = (uint64_t)g_test_rand_int_range(0, 2000);
    return (RlAddressRange){start, start + (uint64_t)g_test_rand_int_range(1, 30)};
}

static void test_the_tree_finds_the_overlap_that_reaches_furthest(void) {
    RlAddressRange ranges[ITEMS] = {0}, *root = NULL;
    for (int step = 0; step < STEPS; step++) {
        RlAddressRange *changed = &ranges[g_test_rand_int_range(0, ITEMS)];
        if (changed->end) {
            root = rl_ranges_remove(root, changed);
            *changed = (RlAddressRange){0};
        } else {
            *changed = random_range();
            root = rl_ranges_insert(root, changed);
        }
        RlAddressRange wanted = random_range();
        uint64_t furthest = 0;
        for (size_t i = 0; i < ITEMS; i++)
            if (ranges[i].start < wanted.end && ranges[i].end > wanted.start)
                furthest = MAX(furthest, ranges[i].end);
        const RlAddressRange *found = rl_ranges_find(root, wanted.start, wanted.end);
        g_assert_cmpuint(found ? found->end : 0, ==, furthest);
        g_assert_true(!found || found->start < wanted.end);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/layer/containers/table", test_the_table_matches_an_array);
    g_test_add_func("/layer/containers/twins", test_a_handle_that_was_given_twice_is_removed_twice);
    g_test_add_func("/layer/containers/ranges",
                    test_the_tree_finds_the_overlap_that_reaches_furthest);
    return g_test_run();
}
