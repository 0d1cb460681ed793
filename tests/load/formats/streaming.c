/* Dispatches that are too large for the writer's queue, and several threads at once. */
#include "base/random.h"
#include "load/formats/expect.h"
#include "support/files.h"

#include <malloc.h>

enum { WIDTH = 512, BOUNCES = 3 };

static RlRayRecord make_ray(uint32_t launch, uint32_t bounce, RlVerdict *verdict) {
    RlRandom random = rl_random_seed((uint64_t)launch * BOUNCES + bounce);
    *verdict = (RlVerdict){launch, bounce, 7, launch & 1};
    return (RlRayRecord){.ray = {{(float)launch, rl_random_float(&random), (float)bounce}},
                         .launch = launch,
                         .tlas = RL_NONE,
                         .has = bounce ? RL_HAS_PARENT : 0,
                         .parent = bounce ? bounce - 1 : 0,
                         .verdict_count = launch % 5 == 0,
                         .verdicts = verdict};
}

static size_t heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* An odd `step` visits each of a power of two of launches once. Returns the heap's growth. */
static size_t write_rays(const char *path, uint32_t height, uint32_t step) {
    size_t before = heap_in_use();
    RlWriter *writer = rl_writer_open(path, NULL);
    rl_writer_begin_dispatch(writer,
                             &(RlDispatchDesc){.width = WIDTH, .height = height, .depth = 1});
    for (uint32_t bounce = 0; bounce < BOUNCES; bounce++)
        for (uint32_t i = 0; i < WIDTH * height; i++) {
            RlVerdict verdict;
            RlRayRecord ray = make_ray(i * step % (WIDTH * height), bounce, &verdict);
            rl_writer_add_rays(writer, &ray, 1);
        }
    size_t most = heap_in_use(); /* Its buffers never shrink while a dispatch is open. */
    rl_writer_end_dispatch(writer, NULL);
    g_assert_true(rl_writer_finish(writer, NULL));
    return most - MIN(before, most);
}

static bool check_block(size_t number, unsigned worker, void *dispatch, GError **error) {
    uint32_t first = (uint32_t)number * RL_BLOCK_LAUNCHES;
    g_autoptr(RlRayBlock) block = rl_dispatch_read_launch(dispatch, first, NULL, error);
    if (!block)
        return false;
    g_assert_cmpuint(block->ray_count, ==, (uint64_t)RL_BLOCK_LAUNCHES * BOUNCES);
    for (uint32_t i = 0; i < block->ray_count; i++) {
        RlVerdict verdict;
        RlRayRecord given = make_ray(first + i / BOUNCES, i % BOUNCES, &verdict);
        rl_expect_ray(&block->rays[i], &given);
    }
    return true;
}

static void check_rays(const char *path) {
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    g_autoptr(RlJob) job = rl_job_new(4);
    g_autoptr(GError) error = NULL;
    RlDispatch *dispatch = &capture->dispatches[0];
    rl_parallel_for(job, rl_dispatch_blocks(dispatch), check_block, dispatch, &error);
    g_assert_no_error(error);
}

/* The rays take 192 MiB as records. A sanitizer's heap is not counted, and passes. */
static void test_scattered_launches(void) {
    g_autofree char *path = rl_test_path("scattered.rlcap");
    g_assert_cmpuint(write_rays(path, 1024, 7919), <, 112 << 20);
    check_rays(path);
}

static void test_launches_in_order(void) {
    g_autofree char *path = rl_test_path("ordered.rlcap");
    g_assert_cmpuint(write_rays(path, 256, 1), <, 8 << 20);
    check_rays(path);
}

static bool write_and_load(size_t index, unsigned worker, void *folder, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%zu.rlcap", (char *)folder, index % 2);
    RlWriter *writer = rl_writer_open(path, NULL);
    rl_sample_add(writer);
    g_assert_true(rl_writer_finish(writer, NULL));
    g_autoptr(RlJob) job = rl_job_new(3);
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, job, error);
    if (capture)
        rl_expect_sample(capture);
    return capture != NULL;
}

static void test_writers_share_nothing(void) {
    g_autofree char *folder = rl_test_path(".");
    g_autoptr(RlJob) job = rl_job_new(4);
    g_autoptr(GError) error = NULL;
    rl_parallel_for(job, 8, write_and_load, folder, &error);
    g_assert_no_error(error);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/streaming/scattered-launches", test_scattered_launches);
    g_test_add_func("/streaming/launches-in-order", test_launches_in_order);
    g_test_add_func("/streaming/writers-share-nothing", test_writers_share_nothing);
    return g_test_run();
}
