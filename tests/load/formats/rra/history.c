/* Ray history: tokens to rays, markers, and what damage costs. */
#include "analyze/frame/summary.h"
#include "load/formats/load.h"
#include "load/formats/rra/handmade.h"
#include "load/formats/rra/regroup.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static GArray *new_tokens(void) {
    return g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

static RlRdfWriter *begin_file(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    return rl_handmade_begin(&tlas, &blas);
}

static RlSummary *summarise(RlRdfWriter *writer) {
    g_autofree char *path = rl_handmade_finish(writer);
    g_autoptr(RlTracer) tracer = rl_open_tracer(path, NULL);
    g_autoptr(RlAnalysis) analysis = rl_analysis_new_for_tracer(tracer);
    g_autoptr(RlJob) job = rl_job_new(3);
    for (uint32_t i = 0; i < rl_capture_of(tracer)->dispatch_count; i++)
        g_assert_null(rl_dispatch_peek_ray_totals(&rl_capture_of(tracer)->dispatches[i]));
    return rl_summary_compute(analysis, job, NULL);
}

static RlSummary *summarise_one(RlHandmadeDispatch dispatch, const GArray *tokens) {
    RlRdfWriter *writer = begin_file();
    rl_handmade_add_dispatch(writer, dispatch, tokens);
    return summarise(writer);
}

static void test_interleaved_tokens(void) {
    g_autoptr(GArray) tokens = new_tokens();
    rl_token_begin(tokens, 3, 1, 1, 500, RL_NONE);
    rl_token_begin(tokens, 0, 0, 0, 500, RL_NONE);
    g_array_append_vals(tokens, ((uint32_t[]){3, 0x15, 0, 0}), 4); /* A node, and padding. */
    rl_token(tokens, 3, 6, 0, NULL, 0);
    rl_token(tokens, 3, 44, 0, (uint32_t[]){1, 2, 3}, 3); /* Of a type to come. */
    rl_token(tokens, 0, 8, 1, (uint32_t[]){0, 0}, 2);
    rl_token(tokens, 3, 6, 1, NULL, 0);
    rl_token_end(tokens, 3, true, 7);
    rl_token_begin(tokens, 3, 1, 1, 501, 500);
    rl_token_end(tokens, 0, false, 20);
    rl_token_end(tokens, 3, false, 300);
    g_autoptr(RlSummary) summary = summarise_one((RlHandmadeDispatch){2, 2}, tokens);
    const RlDispatchSummary *card = &summary->dispatches[0];
    g_assert_true(card->rays.value == 3 && card->loops.value == 327 && card->instances.value == 3);
    g_assert_true(card->loops.source == RL_MEASURED && !card->incomplete && !summary->damaged);
    const uint64_t calls[] = {4, 1, 2, 1, 2};
    for (size_t type = 0; type < G_N_ELEMENTS(calls); type++)
        g_assert_cmpuint(card->invocations[type].value, ==, calls[type]);
    g_assert_cmpint(card->invocations[RL_SHADER_CALLABLE].source, ==, RL_UNKNOWN);

    g_autoptr(RlRayBlock) block = rl_dispatch_read_block(card->dispatch, 0, NULL, NULL);
    const RlRayRecord *rays = block->rays;
    g_assert_true(rays[0].launch == 0 && rays[0].intersection_calls == 1 &&
                  rays[0].loop_count == 20);
    g_assert_true(rays[1].launch == 3 && rays[1].result == RL_RESULT_HIT && rays[1].t == 10);
    g_assert_true(rays[1].any_hit_calls == 2 && rays[1].any_hit_rejections == 1 &&
                  rays[1].wave == 77);
    g_assert_true(rays[1].table_offset == 1 && rays[1].table_stride == 2 &&
                  rays[1].miss_index == 3);
    g_assert_true(rays[1].tlas == 0 && rays[1].ray.t_min == 0.5F && !(rays[1].has & RL_HAS_PARENT));
    g_assert_true(rays[2].has & RL_HAS_PARENT && rays[2].parent == 0 &&
                  rays[2].result == RL_RESULT_MISS);
}

static void test_dispatches_across_blocks(void) {
    enum { WIDTH = 100, HEIGHT = 90, LAUNCHES = WIDTH * HEIGHT };
    g_autoptr(GArray) tokens = new_tokens();
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        uint32_t launch = i * 4099 % LAUNCHES;
        rl_token_begin(tokens, launch, launch % WIDTH, launch / WIDTH, 0, RL_NONE);
    }
    for (uint32_t launch = 0; launch < LAUNCHES; launch++)
        rl_token_end(tokens, launch, true, launch);
    RlRdfWriter *writer = begin_file();
    for (int i = 0; i < 3; i++)
        rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){WIDTH, HEIGHT, .compressed = i % 2},
                                 tokens);
    g_autoptr(RlSummary) summary = summarise(writer);
    for (int i = 0; i < 3; i++) {
        g_assert_cmpuint(summary->dispatches[i].loops.value, ==, LAUNCHES * (LAUNCHES - 1) / 2);
        g_autoptr(RlRayBlock) block =
            rl_dispatch_read_block(summary->dispatches[i].dispatch, 1, NULL, NULL);
        g_assert_cmpuint(block->ray_count, ==, RL_BLOCK_LAUNCHES);
        for (uint32_t k = 0; k < block->ray_count; k++)
            g_assert_cmpuint(block->rays[k].loop_count, ==, RL_BLOCK_LAUNCHES + k);
    }
}

static void test_size_is_derived_for_a_draw(void) {
    g_autoptr(GArray) tokens = new_tokens();
    rl_token_begin(tokens, 9000, 4, 2, 0, RL_NONE);
    rl_token_end(tokens, 9000, true, 6);
    g_autoptr(RlSummary) summary = summarise_one((RlHandmadeDispatch){.pipeline = 2}, tokens);
    const RlDispatch *dispatch = summary->dispatches[0].dispatch;
    g_assert_true(dispatch->width == 5 && dispatch->height == 3 && dispatch->depth == 1);
    g_assert_cmpstr(dispatch->api, ==, "vkCmdDraw");
    g_assert_cmpuint(summary->dispatches[0].loops.value, ==, 6);
}

static void test_markers_labels_and_dxr_names(void) {
    static const struct {
        uint32_t offsets[4];
        char text[48];
    } table = {{16, 22, 26, 32}, "Frame\0Sky\0Light\0RRA_AS:0x1ff00:Rock: large"};
    const uint32_t operations[] = {2, 1 << 2 | 1, 2 << 2 | 1, 2, 2 << 2 | 3, 3 << 2 | 1, 2};
    RlRdfWriter *writer = begin_file();
    rl_rdf_writer_add(writer, &(RlRdfChunk){"ApiInfo", 1}, (uint32_t[]){2, 12}, 8);
    rl_rdf_writer_add(writer, &(RlRdfChunk){"StringTable", 1, .header = (uint32_t[]){5, 4}, 8},
                      &table, sizeof table);
    rl_rdf_writer_add(writer,
                      &(RlRdfChunk){"UserMarkerHist", 1, .header = (uint32_t[]){9, 5, 7}, 12},
                      operations, sizeof operations);
    g_autoptr(GArray) tokens = new_tokens();
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){1, 1, .marker_operations = 6, 9}, tokens);
    g_autoptr(RlSummary) summary = summarise(writer);
    g_assert_cmpstr(summary->dispatches[0].marker, ==, "Frame/Light");
    g_assert_cmpstr(summary->dispatches[0].dispatch->api, ==, "DispatchRays");
    g_assert_cmpstr(summary->capture->blases[0]->base.name, ==, "Rock: large");
}

static GArray *two_rays(void) {
    GArray *tokens = new_tokens();
    for (uint32_t launch = 0; launch < 2; launch++) {
        rl_token_begin(tokens, launch, launch, 0, 0, RL_NONE);
        rl_token_end(tokens, launch, true, 5);
    }
    return tokens;
}

static void test_full_buffer_is_incomplete_but_no_damage(void) {
    g_autoptr(GArray) tokens = two_rays();
    g_autoptr(RlSummary) summary =
        summarise_one((RlHandmadeDispatch){2, 1, .lost_bytes = 1200}, tokens);
    rl_assert_contains(summary->dispatches[0].incomplete, "1,200 bytes");
    g_assert_true(summary->dispatches[0].loops.value == 10 && !summary->damaged);
}

/* The damaged dispatch keeps its first ray, and the next dispatch is whole. */
static void expect_rest_lost(const GArray *tokens, const char *warning) {
    g_autoptr(GArray) whole = two_rays();
    RlRdfWriter *writer = begin_file();
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){2, 1}, tokens);
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){2, 1}, whole);
    g_autoptr(RlSummary) summary = summarise(writer);
    g_assert_true(summary->damaged && summary->dispatches[0].incomplete);
    g_assert_cmpuint(summary->dispatches[0].loops.value, ==, 5);
    g_assert_cmpuint(summary->dispatches[1].loops.value, ==, 10);
    g_assert_cmpuint(summary->warnings->len, ==, 1);
    rl_assert_contains((char *)summary->warnings->pdata[0], warning);
}

static void test_damage_costs_the_rest_of_a_dispatch(void) {
    enum { SECOND_RAY = 29 };
    g_autoptr(GArray) tokens = two_rays();
    uint32_t *words = (uint32_t *)tokens->data + SECOND_RAY;
    words[0] += 7;
    expect_rest_lost(tokens, "after 1 ray, which loses the last 116 of its 232 bytes");
    words[0] -= 7;
    words[3] = 2;
    expect_rest_lost(tokens, "(2, 0, 0), outside the dispatch");
    words[1] = 10 | 3 << 16;
    expect_rest_lost(tokens, "has 3 words, and needs 16");
    words[1] = 10 | 19 << 16;
    g_array_set_size(tokens, SECOND_RAY + 5);
    expect_rest_lost(tokens,
                     "loses the last 20 of its 136 bytes of ray history: a token is cut off");
}

static void test_regroup_spills_to_a_file(void) {
    enum { BLOCKS = 7, RECORDS = 7000 };
    RlRraSpill *spill = rl_rra_spill_new(3000);
    g_autoptr(RlJob) job = rl_job_new(3);
    RlRraRegroup *regroup = rl_rra_regroup_new(spill, BLOCKS, 1000, job);
    for (uint32_t i = 0; i < RECORDS; i++)
        g_assert_true(rl_rra_regroup_add(regroup, i % BLOCKS, &i, sizeof i, NULL));
    g_assert_true(rl_rra_regroup_finish(regroup, NULL));
    for (uint32_t block = 0; block < BLOCKS; block++) {
        size_t size;
        g_autofree uint32_t *records = (uint32_t *)rl_rra_regroup_read(regroup, block, &size, NULL);
        g_assert_cmpuint(size, ==, RECORDS / BLOCKS * sizeof *records);
        for (uint32_t i = 0; i < RECORDS / BLOCKS; i++)
            g_assert_cmpuint(records[i], ==, i * BLOCKS + block);
    }
    rl_rra_regroup_free(regroup);
    rl_rra_spill_free(spill);
}

static void test_cancelled_decoding_can_be_repeated(void) {
    g_autoptr(GArray) tokens = two_rays();
    RlRdfWriter *writer = begin_file();
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){2, 1}, tokens);
    g_autofree char *path = rl_handmade_finish(writer);
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, NULL, NULL);
    g_autoptr(RlJob) job = rl_job_new(1);
    g_autoptr(GError) error = NULL;
    rl_job_cancel(job);
    g_assert_null(rl_dispatch_ray_totals(&capture->dispatches[0], job, &error));
    g_assert_error(error, RL_ERROR, RL_ERROR_CANCELLED);
    g_assert_cmpuint(rl_dispatch_ray_totals(&capture->dispatches[0], NULL, NULL)->rays, ==, 2);
}

/* Tokens have no checksum, so those of another file would pass for this one's. */
static void test_a_file_changed_while_open_gives_no_rays(void) {
    g_autoptr(GArray) tokens = two_rays();
    for (int cut = 0; cut < 2; cut++) {
        RlRdfWriter *writer = begin_file();
        rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){2, 1}, tokens);
        g_autofree char *path = rl_handmade_finish(writer);
        g_assert_cmpint(utimensat(AT_FDCWD, path, (struct timespec[2]){{1}, {1}}, 0), ==, 0);
        g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, NULL, NULL);
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        g_assert_true(cut ? ftruncate(descriptor, 40) == 0 : write(descriptor, "x", 1) == 1);
        close(descriptor);
        const RlRayTotals *ray_totals = rl_dispatch_ray_totals(&capture->dispatches[0], NULL, NULL);
        g_assert_cmpuint(ray_totals->rays, ==, 0);
        rl_assert_contains(ray_totals->damage, "changed while it was open");
    }
}

static void test_ids_need_not_be_launches(void) {
    enum { RAYS = 100, HEIGHT = 3 * RL_BLOCK_LAUNCHES };
    g_autoptr(GArray) tokens = new_tokens();
    for (uint32_t id = 0; id < RAYS; id++)
        rl_token_begin(tokens, id, 0, HEIGHT - RAYS + id, 0, RL_NONE);
    for (uint32_t id = 0; id < RAYS; id++)
        rl_token_end(tokens, id, true, id);
    g_autoptr(RlSummary) summary = summarise_one((RlHandmadeDispatch){1, HEIGHT}, tokens);
    const RlDispatch *dispatch = summary->dispatches[0].dispatch;
    g_assert_cmpuint(rl_dispatch_next_block(dispatch, 0), ==, 2);
    g_assert_cmpuint(rl_dispatch_next_block(dispatch, 3), >=, 3);
    g_autoptr(RlRayBlock) block = rl_dispatch_read_block(dispatch, 2, NULL, NULL);
    g_assert_cmpuint(block->ray_count, ==, RAYS);
    for (uint32_t i = 0; i < RAYS; i++)
        g_assert_cmpuint(block->rays[i].loop_count, ==, i);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/rra/history/interleaved", test_interleaved_tokens);
    g_test_add_func("/rra/history/across-blocks", test_dispatches_across_blocks);
    g_test_add_func("/rra/history/derived-size", test_size_is_derived_for_a_draw);
    g_test_add_func("/rra/history/names", test_markers_labels_and_dxr_names);
    g_test_add_func("/rra/history/full-buffer", test_full_buffer_is_incomplete_but_no_damage);
    g_test_add_func("/rra/history/damage", test_damage_costs_the_rest_of_a_dispatch);
    g_test_add_func("/rra/history/spill", test_regroup_spills_to_a_file);
    g_test_add_func("/rra/history/cancel", test_cancelled_decoding_can_be_repeated);
    g_test_add_func("/rra/history/changed-while-open",
                    test_a_file_changed_while_open_gives_no_rays);
    g_test_add_func("/rra/history/stray-ids", test_ids_need_not_be_launches);
    return g_test_run();
}
