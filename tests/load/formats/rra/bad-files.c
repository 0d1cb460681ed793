/* Files that are refused, and damage that costs one structure. */
#include "analyze/frame/summary.h"
#include "capture/writer/buffer.h"
#include "load/formats/load.h"
#include "load/formats/rra/handmade.h"
#include "present/export/export.h"
#include "support/cli-json.h"

static void expect_refusal(RlRdfWriter *writer, const char *cause) {
    g_autofree char *path = rl_handmade_finish(writer);
    g_auto(RlTestRun) run = rl_test_cli("info", path);
    g_assert_cmpint(run.status, ==, 2);
    rl_assert_contains(run.err, path);
    rl_assert_contains(run.err, cause);
}

static void test_unknown_versions_are_refused(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    RlRdfWriter *writer = rl_handmade_begin(&tlas, &blas);
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){1, 1, .version = 3 << 16}, tokens);
    expect_refusal(
        writer, "HistoryTokensRaw chunk 0 has version 3.0; the versions supported are 0.x to 2.x");

    writer = rl_handmade_begin(&tlas, &blas);
    rl_rdf_writer_add(writer, &(RlRdfChunk){"FromRaylens", 2}, "", 1);
    expect_refusal(writer, "the FromRaylens chunk has version 2; the version supported is 1");

    blas.version = 17 << 16 | 1;
    expect_refusal(
        rl_handmade_begin(&tlas, &blas),
        "RawAccelStruct chunk 1 has version 17.1; the versions supported are 15.x to 16.x");
    blas = rl_handmade_blas();
    blas.words[RL_WORD_LEVEL] = 4;
    expect_refusal(
        rl_handmade_begin(&tlas, &blas),
        "RawAccelStruct chunk 1 has nodes of RT IP level 4; the levels supported are 1 and 2");
    blas.words[RL_WORD_LEVEL] = tlas.words[RL_WORD_LEVEL] = 9;
    expect_refusal(rl_handmade_begin(&tlas, &blas), "chunk 0 has nodes of RT IP level 9");

    writer = rl_handmade_begin(NULL, NULL);
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){1, 1}, tokens);
    expect_refusal(writer, "no acceleration structure");
}

/* The file has a sound TLAS and BLAS too, which must keep their hit. */
static void expect_lost(RlHandmade damaged, const char *loss, const char *cause) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    RlRdfWriter *writer = rl_handmade_begin(&tlas, &blas);
    damaged.address = 0x30000;
    rl_handmade_add(writer, &damaged);
    g_autofree char *path = rl_handmade_finish(writer);
    g_autoptr(cJSON) info = rl_cli_json("info", path);
    g_assert_true(cJSON_IsTrue(rl_json_at(info, "damaged")));
    g_assert_cmpfloat(rl_number_at(info, "summary.empty_blases"), ==, 0);
    rl_assert_contains(rl_item_at(info, "warnings", 0)->valuestring, loss);
    rl_assert_contains(rl_item_at(info, "warnings", 0)->valuestring, cause);
    g_autoptr(RlTracer) tracer = rl_open_tracer(path, NULL);
    g_assert_true(rl_trace_down(tracer, 0.25F, 0.25F).found);
}

static RlHandmade with_word(RlHandmade structure, uint32_t word, uint32_t value) {
    structure.words[word] = value;
    return structure;
}

static void test_damage_costs_one_blas(void) {
    const char *loss = "BLAS 1 at 0x2ff00 is damaged, which loses 1 primitive";
    RlHandmade blas = rl_handmade_blas();
    expect_lost(with_word(blas, 32, rl_pointer(1 << 20, 0)), loss, "0x20000 is out of range");
    expect_lost(with_word(blas, 32, rl_pointer(0, 5)), loss, "0x5 is out of range");
    expect_lost(with_word(blas, 33, 0x15), loss, "a cycle");
    expect_lost(with_word(blas, 32, rl_pointer(RL_LEAVES, 6)), loss, "has type 6");
    expect_lost(with_word(blas, RL_LEAVES / 4 + 12, 5), loss, "names geometry 5");
    expect_lost(with_word(blas, RL_LEAVES / 4 + 13, 5), loss, "names primitive 5");
    expect_lost(with_word(blas, RL_WORD_BOXES, UINT32_MAX), loss, "4,294,967,295 box nodes");
    expect_lost(with_word(blas, RL_WORD_GEOMETRIES, 1000000), loss, "1,000,000 geometries");
    expect_lost(with_word(blas, RL_TABLE / 4, 5000), loss,
                "claim 5,000 primitives, and its header 1");
    expect_lost(with_word(with_word(blas, RL_TABLE / 4, 100000000), RL_WORD_PRIMITIVES, 100000000),
                "BLAS 1", "too many for a file of this size");
    expect_lost(with_word(blas, RL_WORD_PRIMITIVES, UINT32_MAX), "the contents of 1 BLAS",
                "primitives");
}

static void test_damage_costs_one_tlas(void) {
    const char *loss = "TLAS 1 at 0x30000 is damaged, which loses 1 instance";
    RlHandmade tlas = rl_handmade_tlas();
    expect_lost(with_word(tlas, 33, 0x15), loss, "a cycle");
    expect_lost(with_word(tlas, 32, rl_pointer(1 << 20, 6)), loss, "out of range");
    expect_lost(with_word(tlas, RL_LEAVES / 4 + 16, UINT32_MAX), loss, "past the limit");
    expect_lost(with_word(tlas, RL_LEAVES / 4 + 17, rl_pointer(384, 5)), loss,
                "a node that is not in it");
    expect_lost(with_word(tlas, RL_WORD_PRIMITIVES, 5000), "TLAS 1", "5,000 instance slots");
    expect_lost(with_word(tlas, RL_LEAVES / 4 + 16, 1000000), loss, "too many for a file");
}

static void test_lost_provenance_shows_as_modelled(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    rl_token_begin(tokens, 0, 0, 0, 0, RL_NONE);
    rl_token_end(tokens, 0, true, 9);
    RlRdfWriter *writer = rl_handmade_begin(&tlas, &blas);
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){1, 1}, tokens);
    rl_rdf_writer_add(writer, &(RlRdfChunk){"FromRaylens", 1}, (uint32_t[]){1, 1, 1, 40}, 16);
    g_autofree char *path = rl_handmade_finish(writer);
    g_autoptr(cJSON) info = rl_cli_json("info", path);
    rl_assert_contains(rl_item_at(info, "warnings", 0)->valuestring, "all show as modelled");
    g_assert_cmpstr(rl_json_text_at(info, "summary.memory_source"), ==, "modelled");
    g_assert_cmpfloat(rl_number_at(info, "summary.total_memory"), ==, 3000);
    g_assert_cmpstr(rl_json_text_at(rl_item_at(info, "dispatches", 0), "counters"), ==, "modelled");
    g_assert_cmpfloat(rl_number_at(rl_item_at(info, "dispatches", 0), "loop_count"), ==, 9);
}

static void test_bad_information_costs_only_itself(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    RlRdfWriter *writer = rl_handmade_begin(&tlas, &blas);
    rl_rdf_writer_add(writer, &(RlRdfChunk){"StringTable", 1, .header = (uint32_t[]){1, 1}, 8},
                      "\4\0\0\0ab", 6);
    rl_rdf_writer_add(writer, &(RlRdfChunk){"AsicInfo", 9}, "", 1);
    rl_rdf_writer_add(writer, &(RlRdfChunk){"DriverOverrides", 3}, "{", 1);
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){1 << 16, 1 << 16}, tokens);
    g_autofree char *path = rl_handmade_finish(writer);
    g_autoptr(cJSON) info = rl_cli_json("info", path);
    const char *const causes[] = {
        "string 0 is out of range or has no end", "AsicInfo chunk is left out: it has version 9",
        "DriverOverrides chunk is lost", "65536 x 65536 x 1, past the limit"};
    for (int i = 0; i < 4; i++)
        rl_assert_contains(rl_item_at(info, "warnings", i)->valuestring, causes[i]);
    g_assert_cmpfloat(rl_number_at(rl_item_at(info, "tlases", 0), "triangles"), ==, 1);
}

/* Whatever opens must also be summarised, traced and exported, and the export must open. */
static bool survives(const char *path, const char *copy, RlJob *job) {
    g_autoptr(GError) error = NULL;
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, job, &error);
    if (!capture) {
        rl_assert_contains(error->message, path);
        return false;
    }
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, job, NULL);
    g_autoptr(RlSummary) summary = rl_summary_compute(analysis, job, NULL);
    if (capture->tlas_count > 0)
        rl_trace_down(rl_analysis_tracer(analysis), 0.25F, 0.25F);
    g_autoptr(GPtrArray) notes = rl_export_capture(analysis, copy, 0, job, &error);
    g_assert_no_error(error);
    g_autoptr(RlCapture) reopened = rl_capture_load(copy, RL_LOAD_FULL, job, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(reopened->warnings->len, ==, capture->warnings->len);
    return notes && !summary->damaged;
}

static void test_every_word_may_be_wrong(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    rl_token_begin(tokens, 0, 0, 0, 0, RL_NONE);
    rl_token_end(tokens, 0, true, 4);
    RlRdfWriter *writer = rl_handmade_begin(&tlas, &blas);
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){1, 1}, tokens);
    g_autofree char *path = rl_handmade_finish(writer), *copy = rl_test_path("copy.rra");
    g_autofree uint32_t *words = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, (char **)&words, &size, NULL));
    g_autoptr(RlJob) job = rl_job_new(1);
    unsigned harmless = 0, harmful = 0;
    for (size_t i = 0; i < size / 4; i++) {
        const uint32_t own = words[i], wrong[] = {~own, own + 1};
        for (size_t k = 0; own && k < G_N_ELEMENTS(wrong); k++) {
            words[i] = wrong[k];
            g_assert_true(
                g_file_set_contents_full(path, (char *)words, (gssize)size, 0, 0600, NULL));
            ++*(survives(path, copy, job) ? &harmless : &harmful);
        }
        words[i] = own;
    }
    g_assert_true(harmless > 50 && harmful > 50);
}

/* Sixteen chunks of a few dozen bytes each claim a mebibyte. */
static void test_a_small_file_may_not_expand_far(void) {
    enum { CHUNKS = 16, ENTRY_SIZE = 64, CLAIM = 1 << 20 };
    RlHandmade blas = rl_handmade_blas();
    RlRdfWriter *writer = rl_handmade_begin(NULL, &blas);
    for (int i = 0; i < CHUNKS; i++)
        rl_rdf_writer_add(writer, &(RlRdfChunk){"StringTable", 1, RL_RDF_ZSTD}, "", 1);
    g_autofree char *path = rl_handmade_finish(writer);
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (size_t i = 0; i < CHUNKS; i++) /* An entry ends with the size after decompression. */
        rl_store_u64((uint8_t *)bytes + size - i * ENTRY_SIZE - sizeof(uint64_t), CLAIM);
    g_autofree char *claiming = rl_test_write("claiming.rra", bytes, (gssize)size);
    g_auto(RlTestRun) run = rl_test_cli("info", claiming);
    g_assert_cmpint(run.status, ==, 2);
    rl_assert_contains(run.err, "its chunks claim to expand");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/rra/bad/versions", test_unknown_versions_are_refused);
    g_test_add_func("/rra/bad/blas", test_damage_costs_one_blas);
    g_test_add_func("/rra/bad/tlas", test_damage_costs_one_tlas);
    g_test_add_func("/rra/bad/provenance", test_lost_provenance_shows_as_modelled);
    g_test_add_func("/rra/bad/information", test_bad_information_costs_only_itself);
    g_test_add_func("/rra/bad/every-word", test_every_word_may_be_wrong);
    g_test_add_func("/rra/bad/expansion", test_a_small_file_may_not_expand_far);
    return g_test_run();
}
