/* What the writer is given comes back. */
#include "capture/writer/buffer.h"
#include "load/formats/chunks.h"
#include "load/formats/expect.h"
#include "load/formats/reader.h"
#include "load/formats/rlcap/save.h"
#include "support/files.h"
#include "support/scenes.h"

#include <unistd.h>

static RlCapture *load_sample(RlLoadDepth depth) {
    g_autofree char *path = rl_sample_write("sample.rlcap");
    return rl_expect_load(path, depth);
}

static RlCapture *save_and_load(const RlCapture *capture, const char *name, RlLoadDepth depth) {
    g_autofree char *path = rl_test_path(name);
    g_autoptr(GError) error = NULL;
    rl_rlcap_save(capture, path, NULL, &error);
    g_assert_no_error(error);
    return rl_expect_load(path, depth);
}

static void test_every_field(void) {
    g_autoptr(RlCapture) capture = load_sample(RL_LOAD_FULL);
    rl_expect_sample(capture);
    g_assert_cmpuint(capture->warnings->len, ==, 1);
}

static void test_released_file(void) {
    g_autofree char *path = rl_test_source_path("tests/data/format-1.rlcap");
    for (RlLoadDepth depth = RL_LOAD_FULL; depth <= RL_LOAD_OUTLINE; depth++) {
        g_autoptr(RlCapture) capture = rl_expect_load(path, depth);
        rl_expect_sample(capture);
    }
}

static void expect_box(const RlBox *box, RlBox expected) {
    g_assert_cmpmem(box, sizeof *box, &expected, sizeof expected);
}

static void expect_tally(const RlTally *tally, RlTally expected) {
    size_t size = sizeof expected - offsetof(RlTally, instances);
    g_assert_true(tally->known);
    g_assert_cmpmem(&tally->instances, size, &expected.instances, size);
}

/* The writer counts for an outline and the model for a full load; these are worked out on paper. */
static void test_counts_and_bounds_at_both_depths(void) {
    for (RlLoadDepth depth = RL_LOAD_FULL; depth <= RL_LOAD_OUTLINE; depth++) {
        g_autoptr(RlCapture) capture = load_sample(depth);
        g_assert_cmpint(capture->outline, ==, depth == RL_LOAD_OUTLINE);
        rl_expect_sample(capture);
        static const uint64_t primitives[RL_SAMPLE_BLASES] = {4, 2, 2, 0, 0, 1};
        for (size_t i = 0; i < RL_SAMPLE_BLASES; i++)
            g_assert_cmpuint(capture->blases[i]->primitive_count, ==, primitives[i]);
        expect_box(&capture->blases[0]->base.bounds, (RlBox){{0, 0, 0}, {3, 1, 0}});
        expect_box(&capture->blases[1]->base.bounds, (RlBox){{0, 0, 0}, {1, 1, 1}});
        expect_box(&capture->blases[2]->base.bounds, (RlBox){{0, 0, 0}, {2, 2, 2}});
        expect_box(&capture->blases[3]->base.bounds, RL_BOX_EMPTY);
        expect_box(&capture->tlases[0]->base.bounds, (RlBox){{-4, 0, -3}, {3, 6, 1}});
        expect_box(&capture->tlases[1]->base.bounds, (RlBox){{0, 0, 0}, {3, 7, 2}});
        expect_tally(&capture->tlases[0]->tally, (RlTally){true, 8, 2, 1, 1, 0, 4, 10, 6, 2});
        expect_tally(&capture->tlases[1]->tally, (RlTally){true, 2, 0, 0, 0, 0, 2, 4, 4, 1});
    }
}

static void test_saving_over_the_open_file(void) {
    g_autoptr(RlCapture) capture = load_sample(RL_LOAD_FULL);
    g_autoptr(RlCapture) copy = save_and_load(capture, "sample.rlcap", RL_LOAD_FULL);
    rl_expect_sample(copy);
    rl_expect_sample(capture);
}

static void test_saving_keeps_dropped_instances(void) {
    RlBlas *square = rl_test_square();
    RlInstance instances[] = {
        {.slot = RL_SLOT_GAP}, {.slot = RL_SLOT_DROPPED}, rl_test_instance(0, 0, 0, 0)};
    instances[0].blas = instances[1].blas = RL_NONE;
    g_autoptr(RlCapture) capture = rl_test_capture(&square, 1, instances, 3);
    for (RlLoadDepth depth = RL_LOAD_FULL; depth <= RL_LOAD_OUTLINE; depth++) {
        g_autoptr(RlCapture) copy = save_and_load(capture, "copy.rlcap", depth);
        expect_tally(&copy->tlases[0]->tally, (RlTally){true, 1, 0, 0, 0, 1, 1, 2, 2, 0});
    }
}

static void test_cancelling(void) {
    g_autoptr(RlCapture) capture = load_sample(RL_LOAD_FULL);
    g_autoptr(RlJob) job = rl_job_new(1);
    rl_job_cancel(job);
    g_autoptr(GError) loading = NULL;
    g_assert_null(rl_capture_load(capture->path, RL_LOAD_FULL, job, &loading));
    g_assert_error(loading, RL_ERROR, RL_ERROR_CANCELLED);
    g_autoptr(GError) saving = NULL;
    g_autofree char *path = rl_test_path("copy.rlcap");
    g_assert_false(rl_rlcap_save(capture, path, job, &saving));
    g_assert_error(saving, RL_ERROR, RL_ERROR_CANCELLED);
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void test_nothing_at_all(void) {
    g_autofree char *path = rl_test_path("nothing.rlcap");
    g_assert_true(rl_writer_finish(rl_writer_open(path, NULL), NULL));
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    g_assert_cmpuint(capture->blas_count + capture->tlas_count + capture->dispatch_count, ==, 0);
    g_assert_cmpuint(capture->warnings->len, ==, 0);
    g_assert_null(capture->system.gpu_name);
}

static void test_invalid_text_is_repaired(void) {
    const char *latin1 = "caf\xE9", *repaired = "caf\xEF\xBF\xBD";
    g_autofree char *path = rl_test_path("text.rlcap");
    RlWriter *writer = rl_writer_open(path, NULL);
    rl_writer_set_system(writer, &(RlSystemInfo){.gpu_name = latin1});
    rl_writer_add_blas(writer, &(RlBlasDesc){.name = latin1});
    rl_writer_begin_dispatch(writer, &(RlDispatchDesc){latin1, &latin1, 1});
    rl_writer_end_dispatch(writer, NULL);
    g_assert_true(rl_writer_finish(writer, NULL));
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    g_assert_cmpstr(capture->system.gpu_name, ==, repaired);
    g_assert_cmpstr(capture->blases[0]->base.name, ==, repaired);
    g_assert_cmpstr(capture->dispatches[0].api, ==, repaired);
    g_assert_cmpstr(capture->dispatches[0].markers[0], ==, repaired);
}

static void test_any_file_name(void) {
    g_autofree char *longest = g_strnfill(255, 'n');
    const char *names[] = {"场景 é.RLCAP", "caf\xE9\n%s.rlcap", "wrong.rra", longest};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = rl_sample_write(names[i]);
        g_assert_true(rl_is_capture_file(path));
        g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
        g_assert_cmpstr(capture->path, ==, path);
        rl_expect_sample(capture);

        g_assert_cmpint(truncate(path, 0), ==, 0);
        g_autoptr(GError) error = NULL;
        g_assert_null(rl_capture_load(path, RL_LOAD_FULL, NULL, &error));
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        g_assert_null(strchr(error->message, '\n'));
    }
}

/* Zeros compress far better than readers allow, so the writer has to pad them. */
static void test_very_regular_data(void) {
    enum { TRIANGLES = 100000 };
    g_autofree float *zeros = g_new0(float, (size_t)TRIANGLES * 9);
    g_autofree char *path = rl_test_path("zeros.rlcap");
    RlWriter *writer = rl_writer_open(path, NULL);
    RlGeometryDesc geometry = {.primitive_count = TRIANGLES, .vertices = zeros};
    rl_writer_add_blas(writer, &(RlBlasDesc){.geometries = &geometry, .geometry_count = 1});
    g_assert_true(rl_writer_finish(writer, NULL));
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    g_assert_false(capture->damaged);
    g_assert_cmpuint(capture->blases[0]->geometries[0].vertex_count, ==, (uint64_t)TRIANGLES * 3);
}

static void test_vast_dispatch_with_few_rays(void) {
    const RlRayRecord rays[] = {{.launch = RL_MAX_LAUNCHES - 1, .tlas = RL_NONE},
                                {.launch = 9 * RL_BLOCK_LAUNCHES, .tlas = RL_NONE}};
    g_autofree char *path = rl_test_path("sparse.rlcap");
    RlWriter *writer = rl_writer_open(path, NULL);
    rl_writer_begin_dispatch(writer,
                             &(RlDispatchDesc){.width = RL_MAX_LAUNCHES, .height = 1, .depth = 1});
    rl_writer_add_rays(writer, rays, 2);
    rl_writer_end_dispatch(writer, NULL);
    g_assert_true(rl_writer_finish(writer, NULL));
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    g_autoptr(RlCapture) copy = save_and_load(capture, "copy.rlcap", RL_LOAD_FULL);
    const RlDispatch *dispatch = &copy->dispatches[0];
    uint32_t blocks = rl_dispatch_blocks(dispatch);
    g_assert_cmpuint(rl_dispatch_next_block(dispatch, 0), ==, 9);
    g_assert_cmpuint(rl_dispatch_next_block(dispatch, 9), ==, 9);
    g_assert_cmpuint(rl_dispatch_next_block(dispatch, 10), ==, blocks - 1);
    g_assert_cmpuint(rl_dispatch_next_block(dispatch, blocks), >=, blocks);
    g_autoptr(RlRayBlock) last = rl_dispatch_read_block(dispatch, blocks - 1, NULL, NULL);
    rl_expect_ray(&last->rays[0], &rays[0]);
}

static void test_unknown_chunks_and_any_order(void) {
    g_autoptr(GPtrArray) chunks = rl_chunks_of_sample();
    rl_chunks_add(chunks, "RaylensFuture", "later", 5)->version = 9;
    rl_chunks_add(chunks, "SixteenLetters16", "not zstd", 8)->claimed_size = UINT64_MAX;
    for (guint i = 0; i < chunks->len; i++)
        g_ptr_array_insert(chunks, 0, g_ptr_array_steal_index(chunks, i));
    g_autofree char *path = rl_chunks_write(chunks);
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    rl_expect_sample(capture);
    g_assert_cmpuint(capture->warnings->len, ==, 1);
}

static void insert(GByteArray *data, size_t at, const char *text) {
    size_t size = strlen(text), tail = data->len - at;
    g_byte_array_set_size(data, (guint)(data->len + size));
    memmove(data->data + at + size, data->data + at, tail);
    memcpy(data->data + at, text, data->len - at - tail);
}

/* Adds a field to the record at `at`, and returns where the record then ends. */
static size_t extend_record(GByteArray *data, size_t at) {
    uint32_t size = rl_load_u32(data->data + at);
    insert(data, at + 4 + size, "more");
    rl_store_u32(data->data + at, size + 4);
    return at + 4 + size + 4;
}

/* Each kind of addition that docs/format.md allows without a new version. */
static void test_additions_of_a_later_release(void) {
    enum { FIRST_RECORD = 12, STATE_AFTER_NAME = 60, HAS_CONSTANT = 4 + 13 * 5 };
    g_autoptr(GPtrArray) chunks = rl_chunks_of_sample();
    g_ptr_array_remove(chunks, rl_chunks_find(chunks, RL_CHUNK_SUMMARY, 0));
    GByteArray *summary = rl_chunks_find(chunks, RL_CHUNK_SUMMARY, 0)->data;
    for (size_t at = FIRST_RECORD; at < summary->len;)
        at = extend_record(summary, at);
    summary->data[FIRST_RECORD + 8 + strlen(rl_sample_blases[0].name) + STATE_AFTER_NAME + 3] =
        0x80;
    extend_record(rl_chunks_find(chunks, RL_CHUNK_BLAS, 0)->data, 0);
    rl_chunks_find(chunks, RL_CHUNK_RAYS, 0)->data->data[HAS_CONSTANT + 3] = 0x80;
    insert(rl_chunks_find(chunks, RL_CHUNK_METADATA, 0)->data, 1, "\"later\":[{}],");
    for (guint i = 0; i < chunks->len; i++) {
        RlTestChunk *chunk = chunks->pdata[i];
        if (!g_str_equal(chunk->id, RL_CHUNK_METADATA))
            insert(chunk->data, chunk->data->len, "more");
    }
    rl_chunks_add(chunks, "RawAccelStruct", "a driver's tree", 15);
    g_autofree char *path = rl_chunks_write(chunks);
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    rl_expect_sample(capture);
    g_assert_cmpuint(capture->warnings->len, ==, 1);
}

/* What its `info --json` does not show. */
static void test_released_copy_of_a_damaged_capture(void) {
    g_autofree char *path = rl_test_source_path("tests/data/format-1-copied.rlcap");
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    const RlGeometry *geometry = capture->blases[0]->geometries;
    const float now[] = {2, 0, 0, 3, 0, 0, 2, 1, 0}, before[] = {2, 0, 1, 3, 0, 1, 2, 1, 1};
    g_assert_cmpmem(geometry->vertices, sizeof now, now, sizeof now);
    g_assert_cmpmem(geometry->built_from, sizeof before, before, sizeof before);
    const RlBlas *lost = capture->blases[1];
    g_assert_true(lost->base.damaged && !lost->empty && lost->kind == RL_BOXES);
    static const RlInstanceState states[] = {RL_STATE_GAP, RL_STATE_DROPPED, RL_STATE_ACTIVE};
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        g_assert_cmpint(rl_instance_state(&capture->tlases[0]->instances[i]), ==, states[i]);
}

static void test_a_long_name_is_cut(void) {
    g_autofree char *name = g_strnfill(RL_MAX_TEXT_BYTES + 1, 'n');
    g_autofree char *path = rl_test_path("long.rlcap");
    RlWriter *writer = rl_writer_open(path, NULL);
    rl_writer_add_blas(writer, &(RlBlasDesc){.name = name, .build.size = 7});
    g_assert_true(rl_writer_finish(writer, NULL));
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    g_assert_cmpstr(capture->blases[0]->base.name, ==, name + 1);
    g_assert_cmpuint(capture->blases[0]->base.build.size, ==, 7);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/rlcap/every-field", test_every_field);
    g_test_add_func("/rlcap/released-file", test_released_file);
    g_test_add_func("/rlcap/counts-and-bounds", test_counts_and_bounds_at_both_depths);
    g_test_add_func("/rlcap/saving-over-the-open-file", test_saving_over_the_open_file);
    g_test_add_func("/rlcap/saving-keeps-dropped-instances", test_saving_keeps_dropped_instances);
    g_test_add_func("/rlcap/cancelling", test_cancelling);
    g_test_add_func("/rlcap/nothing-at-all", test_nothing_at_all);
    g_test_add_func("/rlcap/invalid-text-is-repaired", test_invalid_text_is_repaired);
    g_test_add_func("/rlcap/any-file-name", test_any_file_name);
    g_test_add_func("/rlcap/very-regular-data", test_very_regular_data);
    g_test_add_func("/rlcap/vast-dispatch-with-few-rays", test_vast_dispatch_with_few_rays);
    g_test_add_func("/rlcap/unknown-chunks-and-any-order", test_unknown_chunks_and_any_order);
    g_test_add_func("/rlcap/later-additions", test_additions_of_a_later_release);
    g_test_add_func("/rlcap/released-copy", test_released_copy_of_a_damaged_capture);
    g_test_add_func("/rlcap/long-name", test_a_long_name_is_cut);
    return g_test_run();
}
