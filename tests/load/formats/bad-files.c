/* A bad file is refused with its name and the cause, or opens with only its broken part lost. */
#include "capture/writer/buffer.h"
#include "load/formats/chunks.h"
#include "load/formats/container.h"
#include "load/formats/expect.h"
#include "load/formats/rlcap/save.h"
#include "support/files.h"

#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

static off_t size_of(const char *path) {
    struct stat status;
    g_assert_cmpint(stat(path, &status), ==, 0);
    return status.st_size;
}

static void expect_chunks_refused(const GPtrArray *chunks, RlErrorCode code, const char *cause) {
    g_autofree char *path = rl_chunks_write(chunks);
    rl_expect_refusal(path, code, cause);
}

static RlCapture *load_chunks(const GPtrArray *chunks) {
    g_autofree char *path = rl_chunks_write(chunks);
    return rl_expect_load(path, RL_LOAD_FULL);
}

static const char *last_warning(const RlCapture *capture) {
    return capture->warnings->pdata[capture->warnings->len - 1];
}

/* Returns the only summary that is left. */
static RlTestChunk *drop_spare_summary(GPtrArray *chunks) {
    g_ptr_array_remove(chunks, rl_chunks_find(chunks, RL_CHUNK_SUMMARY, 0));
    return rl_chunks_find(chunks, RL_CHUNK_SUMMARY, 0);
}

static void test_not_a_capture(void) {
    g_autofree char *absent = rl_test_path("absent.rlcap");
    rl_expect_refusal(absent, RL_ERROR_IO, "no such file");
    rl_expect_refusal(rl_test_folder(), RL_ERROR_IO, "folder");
    g_autofree char *fifo = rl_test_path("pipe.rlcap");
    g_assert_cmpint(mkfifo(fifo, 0600), ==, 0);
    rl_expect_refusal(fifo, RL_ERROR_IO, "pipe");
    g_assert_false(rl_is_capture_file(fifo));
    g_autofree char *text = rl_test_write("notes.rlcap", "Some notes on the frame.", -1);
    rl_expect_refusal(text, RL_ERROR_FORMAT, "not a capture");
    g_assert_false(rl_is_capture_file(text));

    g_autoptr(GPtrArray) chunks = rl_chunks_of_sample();
    g_ptr_array_set_size(chunks, 0);
    rl_chunks_add(chunks, "SqttData", "profile", 7);
    expect_chunks_refused(chunks, RL_ERROR_FORMAT, "not a ray-tracing capture");
}

static void test_cut_at_every_length(void) {
    g_autofree char *path = rl_sample_write("cut.rlcap");
    for (off_t size = size_of(path) - 1; size >= 0; size--) {
        g_assert_cmpint(truncate(path, size), ==, 0);
        rl_expect_refusal(path, RL_ERROR_FORMAT, size ? "cut off" : "empty");
    }
}

static void test_no_changed_byte_goes_unnoticed(void) {
    g_autofree char *path = rl_sample_write("flipped.rlcap");
    g_autoptr(RlJob) job = rl_job_new(1);
    uint64_t size = (uint64_t)size_of(path), refused = 0;
    for (uint64_t offset = 0; offset < size; offset++) {
        uint8_t bit = (uint8_t)(1U << offset % 7);
        rl_flip_byte(path, offset, bit);
        g_autoptr(GError) error = NULL;
        g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, job, &error);
        if (!capture) {
            g_assert_true(g_str_has_prefix(error->message, path));
            refused++;
        } else if (!capture->damaged && rl_count_damaged_blocks(capture) == 0) {
            rl_expect_sample(capture);
        }
        rl_flip_byte(path, offset, bit);
    }
    g_assert_cmpuint(refused, <=, 32); /* Only the file's header has no spare. */
}

static void test_newer(void) {
    g_autofree char *path = rl_sample_write("newer.rlcap");
    rl_flip_byte(path, 8, 3 ^ 4);
    rl_expect_refusal(path, RL_ERROR_VERSION, "container version 4 is newer");

    g_autoptr(GPtrArray) chunks = rl_chunks_of_sample();
    rl_chunks_find(chunks, RL_CHUNK_BLAS, 1)->version = 2;
    g_autoptr(RlCapture) capture = load_chunks(chunks);
    g_assert_true(capture->blases[1]->base.damaged);
    rl_assert_contains(last_warning(capture), "newer Raylens");

    rl_chunks_find(chunks, RL_CHUNK_BLAS, 1)->version = 1;
    rl_chunks_find(chunks, RL_CHUNK_RAYS, 0)->version = 2;
    rl_chunks_find(chunks, RL_CHUNK_METADATA, 0)->version = 2;
    g_autoptr(RlCapture) partial = load_chunks(chunks);
    rl_assert_contains(last_warning(partial), "warnings are lost: it was written by a newer");
    g_assert_cmpuint(rl_count_damaged_blocks(partial), ==, 1);
    rl_expect_sample_dispatch(partial, 1);

    drop_spare_summary(chunks)->version = 2;
    expect_chunks_refused(chunks, RL_ERROR_VERSION, "newer Raylens");
}

/* The sample, with a changed byte in the data of the chunk at `position` among those of `id`. */
static RlCapture *load_with_broken(const char *id, size_t position) {
    g_autofree char *path = rl_sample_write("broken.rlcap");
    g_autoptr(RlContainer) container = rl_container_open(path, NULL);
    const RlChunk *chunk = rl_container_find(container, id);
    for (; position > 0; position -= g_str_equal(chunk->id, id))
        chunk++;
    rl_flip_byte(path, chunk->data_offset + 20, 0xFF);
    return rl_expect_load(path, RL_LOAD_FULL);
}

static void test_broken_blas_is_local(void) {
    g_autoptr(RlCapture) capture = load_with_broken(RL_CHUNK_BLAS, 1);
    g_autofree char *path = rl_test_path("copy.rlcap");
    g_assert_true(rl_rlcap_save(capture, path, NULL, NULL));
    g_autoptr(RlCapture) copy = rl_expect_load(path, RL_LOAD_FULL);
    for (int round = 0; round < 2; round++) {
        const RlCapture *each = round ? copy : capture;
        g_assert_true(each->damaged && each->blases[1]->base.damaged);
        g_assert_false(each->blases[1]->empty);
        rl_assert_contains(last_warning(each), "BLAS 1 (Spheres) is damaged");
        rl_expect_sample_blas(each, 0);
        rl_expect_sample_blas(each, 2);
        rl_expect_sample_tlas(each, 0);
        rl_expect_sample_dispatch(each, 0);
    }
}

static void test_broken_tlas_is_local(void) {
    g_autoptr(RlCapture) capture = load_with_broken(RL_CHUNK_TLAS, 0);
    g_assert_true(capture->damaged);
    rl_assert_contains(last_warning(capture), "TLAS 0 (Scene) is damaged");
    rl_expect_sample_tlas(capture, 1);
    rl_expect_sample_dispatch(capture, 1);
}

static void test_broken_rays_cost_one_block(void) {
    g_autoptr(RlCapture) capture = load_with_broken(RL_CHUNK_RAYS, 1);
    g_assert_cmpuint(rl_count_damaged_blocks(capture), ==, 1);
    rl_expect_sample_dispatch(capture, 0);

    g_autofree char *path = rl_test_path("copy.rlcap");
    g_assert_true(rl_rlcap_save(capture, path, NULL, NULL));
    g_autoptr(RlCapture) copy = rl_expect_load(path, RL_LOAD_FULL);
    const RlRayTotals *ray_totals = rl_dispatch_peek_ray_totals(&copy->dispatches[1]);
    g_assert_true(copy->damaged);
    g_assert_cmpuint(ray_totals->rays, ==, 1);
    rl_assert_contains(ray_totals->damage, "launches 0 to 4,095");
}

static void test_lost_fragment_takes_later_ones(void) {
    g_autoptr(GPtrArray) chunks = rl_chunks_of_sample();
    g_ptr_array_remove(chunks, rl_chunks_find(chunks, RL_CHUNK_RAYS, 1));
    g_autoptr(RlCapture) capture = load_chunks(chunks);
    g_assert_true(capture->damaged);
    rl_assert_contains(rl_dispatch_peek_ray_totals(&capture->dispatches[1])->damage,
                       "Dispatch 1 is damaged: it should have 4,098 rays, and 1 ");
    g_assert_cmpuint(rl_count_damaged_blocks(capture), ==, 0);
}

static void test_broken_metadata_and_summary(void) {
    g_autoptr(RlCapture) anonymous = load_with_broken(RL_CHUNK_METADATA, 0);
    g_assert_true(anonymous->damaged);
    rl_assert_contains(last_warning(anonymous), "system information");
    rl_expect_sample_tlas(anonymous, 0);

    g_autoptr(RlCapture) spared = load_with_broken(RL_CHUNK_SUMMARY, 0);
    rl_assert_contains((char *)spared->warnings->pdata[0], "spare copy");
    rl_expect_sample(spared);

    g_autoptr(GPtrArray) chunks = rl_chunks_of_sample();
    g_ptr_array_remove(chunks, drop_spare_summary(chunks));
    expect_chunks_refused(chunks, RL_ERROR_FORMAT, "no summary");
}

/* Each is refused for what it claims, not for the memory that believing it would take. */
static void test_small_file_that_claims_to_be_huge(void) {
    g_autoptr(GPtrArray) chunks = rl_chunks_of_sample();
    RlTestChunk *summary = drop_spare_summary(chunks);
    summary->claimed_size = UINT64_C(1) << 33;
    expect_chunks_refused(chunks, RL_ERROR_FORMAT, "claims to expand");
    summary->claimed_size = 0;
    rl_store_u32(summary->data->data, UINT32_MAX);
    expect_chunks_refused(chunks, RL_ERROR_LIMIT, "4294967295 BLASes");
    rl_store_u32(summary->data->data, RL_MAX_STRUCTURES);
    expect_chunks_refused(chunks, RL_ERROR_FORMAT, "the summary is cut short");
    rl_store_u32(summary->data->data, RL_SAMPLE_BLASES);

    for (int i = 0; i < 100; i++)
        rl_chunks_add(chunks, RL_CHUNK_BLAS, "tiny", 4)->claimed_size = 4 << 20;
    expect_chunks_refused(chunks, RL_ERROR_LIMIT, "its chunks claim to expand");

    g_autofree char *path = rl_sample_write("index.rlcap");
    rl_flip_byte(path, 24 + 5, 1); /* An index of a terabyte. */
    rl_expect_refusal(path, RL_ERROR_FORMAT, "cut off");
}

/* The promises that the model makes to its users. */
static void expect_consistent(const RlCapture *capture) {
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        for (uint32_t i = 0; i < capture->tlases[t]->instance_count; i++) {
            uint32_t blas = capture->tlases[t]->instances[i].blas;
            g_assert_true(blas == RL_NONE || blas < capture->blas_count);
        }
    for (uint32_t d = 0; d < capture->dispatch_count; d++) {
        const RlDispatch *dispatch = &capture->dispatches[d];
        g_autoptr(RlRayBlock) block = rl_dispatch_read_block(dispatch, 0, NULL, NULL);
        for (uint32_t i = 0; block && i < block->ray_count; i++) {
            const RlRayRecord *ray = &block->rays[i];
            g_assert_cmpuint(ray->launch, <, rl_dispatch_launches(dispatch));
            g_assert_true(ray->tlas == RL_NONE || ray->tlas < capture->tlas_count);
            g_assert_true(!(ray->has & RL_HAS_PARENT) || ray->parent < i);
            g_assert_true(ray->verdicts + ray->verdict_count <=
                          block->verdicts + block->verdict_count);
        }
    }
}

static void test_nonsense_behind_valid_checksums(void) {
    g_autoptr(GPtrArray) chunks = rl_chunks_of_sample();
    drop_spare_summary(chunks);
    g_ptr_array_remove(chunks, rl_chunks_find(chunks, RL_CHUNK_RAYS, 1)); /* The large one. */
    g_autoptr(RlJob) job = rl_job_new(1);
    for (guint c = 0; c < chunks->len; c++) {
        GByteArray *data = ((RlTestChunk *)chunks->pdata[c])->data;
        for (guint i = 0; i < data->len; i++) {
            data->data[i] ^= 0xFF;
            g_autofree char *path = rl_chunks_write(chunks);
            data->data[i] ^= 0xFF;
            g_autoptr(GError) error = NULL;
            g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, job, &error);
            if (capture)
                expect_consistent(capture);
            else
                g_assert_cmpint(error->code, !=, RL_ERROR_MEMORY);
        }
    }
}

static void test_changed_while_open(void) {
    g_autofree char *path = rl_sample_write("open.rlcap");
    g_autoptr(RlCapture) replaced = rl_expect_load(path, RL_LOAD_FULL);
    g_assert_true(rl_writer_finish(rl_writer_open(path, NULL), NULL));
    rl_expect_sample(replaced);

    g_free(rl_sample_write("open.rlcap"));
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    off_t size = size_of(path);
    g_assert_cmpint(truncate(path, 40), ==, 0);
    g_assert_cmpuint(rl_count_damaged_blocks(capture), ==, 3);
    g_assert_cmpint(truncate(path, size), ==, 0); /* Zeros where the rays were. */
    g_assert_cmpuint(rl_count_damaged_blocks(capture), ==, 3);
    rl_expect_sample_blas(capture, 0);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    /* Thousands of loads would spend half their time getting the same pages back from the kernel.
     */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    g_test_add_func("/bad-files/not-a-capture", test_not_a_capture);
    g_test_add_func("/bad-files/cut-at-every-length", test_cut_at_every_length);
    g_test_add_func("/bad-files/every-changed-byte", test_no_changed_byte_goes_unnoticed);
    g_test_add_func("/bad-files/newer", test_newer);
    g_test_add_func("/bad-files/broken-blas-is-local", test_broken_blas_is_local);
    g_test_add_func("/bad-files/broken-tlas-is-local", test_broken_tlas_is_local);
    g_test_add_func("/bad-files/broken-rays-cost-one-block", test_broken_rays_cost_one_block);
    g_test_add_func("/bad-files/lost-fragment", test_lost_fragment_takes_later_ones);
    g_test_add_func("/bad-files/broken-metadata-and-summary", test_broken_metadata_and_summary);
    g_test_add_func("/bad-files/claims-to-be-huge", test_small_file_that_claims_to_be_huge);
    g_test_add_func("/bad-files/behind-valid-checksums", test_nonsense_behind_valid_checksums);
    g_test_add_func("/bad-files/changed-while-open", test_changed_while_open);
    return g_test_run();
}
