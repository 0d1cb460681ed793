/* The chunks of shaders, of the picture and of hazards. tests/data/format-1-shaders.rlcap holds
 * this capture too, so its contents must not change. */
#include "analyze/advisor/edit/apply.h"
#include "analyze/frame/analysis.h"
#include "capture/writer/writer-extras.h"
#include "load/formats/chunks.h"
#include "load/formats/expect.h"
#include "load/formats/rlcap/save.h"
#include "support/files.h"

enum { SHADERS = 3, SITES = 2, RAYS = 4 };

static const RlShaderDesc shaders[SHADERS] = {
    {"Camera", "main", "/home/ann/game/camera.rgen", 11, RL_STAGE_RAYGEN},
    {NULL, "Lit", "C:\\game\\lighting.hlsl", 12, RL_STAGE_CLOSEST_HIT},
    {.hash = 0xABCDEF, .stage = RL_STAGE_MISS}};
static const RlCallSiteDesc sites[SITES] = {
    {0, RL_CALL_HIT_OBJECT},
    {1, RL_CALL_QUERY, 3, 88, "a/sun.hlsl", "shadow", "sun.hlsl:5\nmain.hlsl:9"}};
static const RlShaderGroup groups[] = {
    {0, RL_NONE, RL_NONE, RL_NONE}, {2, RL_NONE, RL_NONE, RL_NONE}, {RL_NONE, 1, RL_NONE, RL_NONE}};
static const uint32_t members[] = {0, 1, 2}, libraries[] = {1}, launches[] = {1, 3};
static const uint32_t hit_records[] = {2, RL_RECORD_ZERO, RL_RECORD_FOREIGN, RL_RECORD_UNREAD};
static const RlShaderTable table = {
    {{0x100, 32, 32, members, 1}, {0x200, 64, 0, members + 1, 1}, {0x300, 320, 64, hit_records, 4}},
    32};
static const RlShaderCalls calls[] = {{0, 4}, {1, 2}};
static const RlCallableUse callable_use = {5, 2, launches, 7};
static const uint32_t has[RAYS] = {RL_HAS_CALL_SITE(0), RL_HAS_CALL_SITE(1), RL_HAS_NO_SHADING,
                                   RL_HAS_CALL_SITE(0) | RL_HAS_UNBUILT_TLAS};
static const uint8_t pixels[] = {250, 230, 210, 190, 170, 150, 130, 110, 90, 70, 50, 30};
static const RlHazard hazard = {RL_HAZARD_SCRATCH,
                                RL_HAZARD_GAP_NO_BARRIER,
                                1,
                                3,
                                256,
                                {"vkCmdBuild", "Frame/Skin", "Floor", 0x1000, 0, 0},
                                {"vkCmdCopy", "", "Gone", 0x9000, 1, RL_NONE}};

static void write_scene(RlWriter *writer) {
    static const float vertices[] = {-9, -9, 1, 9, -9, 1, 0, 9, 1};
    const RlGeometryDesc floor = {.primitive_count = 1, .vertices = vertices, .vertex_count = 3};
    rl_writer_add_blas(writer, &(RlBlasDesc){"Floor", {0x1000, 256}, &floor, 1});
    const RlInstanceDesc instance = {.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, .mask = 1};
    rl_writer_add_tlas(writer, &(RlTlasDesc){"Scene", {0x4000, 512}, &instance, 1});
}

/* The second of two dispatches has the rays. */
static void write_dispatches(RlWriter *writer) {
    const RlDispatchDesc dispatch = {"vkCmdTraceRaysKHR", .width = RAYS, .height = 1, .depth = 1};
    rl_writer_begin_dispatch(writer, &dispatch);
    rl_writer_end_dispatch(writer, NULL);
    rl_writer_begin_dispatch(writer, &dispatch);
    for (uint32_t i = 0; i < RAYS; i++) {
        const RlRayRecord ray = {{.direction = {0, 0, -1}, .t_max = 10, .mask = 1},
                                 i,
                                 i < 3 ? 0 : RL_NONE,
                                 RL_RESULT_MISS,
                                 has[i]};
        rl_writer_add_rays(writer, &ray, 1);
    }
    const RlDispatchShaders ran = {2, 2, 1, calls, &callable_use, &table, "Sky"};
    rl_writer_end_dispatch(writer, &(RlDispatchOutcome){.shaders = &ran});
}

static char *write_capture(void) {
    char *path = rl_test_path("shaders.rlcap");
    RlWriter *writer = rl_writer_open(path, NULL);
    write_scene(writer);
    for (uint32_t i = 0; i < SHADERS; i++)
        g_assert_cmpuint(rl_writer_add_shader(writer, &shaders[i]), ==, i);
    for (uint32_t i = 0; i < SITES; i++)
        g_assert_cmpuint(rl_writer_add_call_site(writer, &sites[i]), ==, i);
    rl_writer_add_pipeline(writer, &(RlPipelineDesc){0});
    rl_writer_add_pipeline(writer,
                           &(RlPipelineDesc){"Materials", members + 1, groups + 2, NULL, 1, 1});
    rl_writer_add_pipeline(writer,
                           &(RlPipelineDesc){NULL, members, groups, libraries, 3, 3, 1, 2, true});
    write_dispatches(writer);
    /* Four bytes a pixel, and a gap after each row. */
    const uint8_t padded[] = {250, 230, 210, 1, 190, 170, 150, 1, 9, 130, 110, 90, 1, 70, 50, 30};
    rl_writer_set_picture(writer, &(RlPictureDesc){padded, 2, 2, 4, 9});
    rl_writer_add_hazard(writer, &hazard);
    g_assert_true(rl_writer_finish(writer, NULL));
    return path;
}

static void expect_names(const RlShaderSet *set, const char *shader_names, const char *site_names) {
    g_autofree char *of_shaders = g_strjoinv("; ", (char **)set->shader_names);
    g_autofree char *of_sites = g_strjoinv("; ", (char **)set->call_site_names);
    g_assert_cmpstr(of_shaders, ==, shader_names);
    g_assert_cmpstr(of_sites, ==, site_names);
}

static void expect_pipeline(const RlCapture *capture) {
    const RlPipelineDesc *pipeline = rl_capture_pipeline(capture, 1);
    g_assert_null(rl_capture_pipeline(capture, 0));
    g_assert_cmpmem(pipeline->groups, pipeline->group_count * sizeof *groups, groups,
                    sizeof groups);
    g_assert_cmpuint(pipeline->max_recursion_depth, ==, 2);
    g_assert_cmpstr(capture->shaders->pipelines[pipeline->libraries[0]].name, ==, "Materials");
    g_assert_false(capture->shaders->pipelines[0].has_recursion_depth);

    const RlDispatchShaders *ran = capture->dispatches[1].shaders;
    for (size_t i = 0; i < RL_REGION_COUNT; i++) {
        const RlTableRegion *region = &ran->table->regions[i], *given = &table.regions[i];
        g_assert_cmpmem(region, offsetof(RlTableRegion, records), given,
                        offsetof(RlTableRegion, records));
        g_assert_cmpmem(region->records, region->record_count * sizeof(uint32_t), given->records,
                        given->record_count * sizeof(uint32_t));
    }
    g_assert_cmpstr(ran->unbuilt_tlas, ==, "Sky");
    g_assert_cmpuint(ran->callable_uses[0].calls, ==, 7);
    g_assert_cmpuint(ran->callable_uses[0].launches[1], ==, 3);
    uint64_t count;
    g_assert_true(rl_capture_shader_calls(capture, RL_NONE, 1, &count) && count == 2);
    g_assert_false(rl_capture_shader_calls(capture, RL_NONE, 2, &count));
}

static void expect_rays(const RlCapture *capture, uint32_t kept_bits) {
    g_autoptr(RlRayBlock) block = rl_dispatch_read_block(&capture->dispatches[1], 0, NULL, NULL);
    for (size_t i = 0; i < RAYS; i++) /* A .rra has counters from a replay. */
        g_assert_cmphex(block->rays[i].has & ~(uint32_t)RL_HAS_COUNTERS, ==, has[i] & kept_bits);
}

static void expect_whole(const char *path, bool has_callers) {
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    g_assert_false(capture->damaged);
    expect_names(capture->shaders, "Camera; Lit (lighting.hlsl); miss abcdef",
                 "Camera; shadow (sun.hlsl:88)");
    g_assert_cmpstr(capture->shaders->shaders[0].file, ==, "camera.rgen");
    g_assert_cmpmem(&capture->shaders->call_sites[1], offsetof(RlCallSiteDesc, file), &sites[1],
                    offsetof(RlCallSiteDesc, file));
    g_assert_cmpstr(capture->shaders->call_sites[1].callers, ==,
                    has_callers ? sites[1].callers : NULL);
    expect_pipeline(capture);
    expect_rays(capture, UINT32_MAX);
    g_assert_cmpmem(g_bytes_get_data(capture->picture.pixels, NULL),
                    g_bytes_get_size(capture->picture.pixels), pixels, sizeof pixels);
    const RlHazard *kept = &g_array_index(capture->hazards, RlHazard, 0);
    g_assert_cmpuint(kept->bytes, ==, 256);
    g_assert_cmpstr(kept->first.marker, ==, "Frame/Skin");
    g_assert_cmpuint(kept->first.index, ==, 0);
    g_assert_cmpstr(kept->second.name, ==, "Gone");
}

static void test_they_come_back_from_every_format(void) {
    g_autofree char *written = write_capture();
    g_autofree char *stored = rl_test_source_path("tests/data/format-1-shaders.rlcap");
    expect_whole(written, true);
    expect_whole(stored, false); /* Its call sites end before their callers. */
    static const char *const copies[] = {"copy.rlcap", "copy.rra"};
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++) {
        g_autofree char *copy = rl_test_path(copies[i]);
        g_auto(RlTestRun) run = rl_test_cli("export", written, "-o", copy);
        g_assert_cmpint(run.status, ==, 0);
        expect_whole(copy, true);
    }
}

static void test_a_what_if_keeps_them(void) {
    g_autofree char *written = write_capture(), *edited = rl_test_path("edited.rlcap");
    g_autoptr(RlCapture) capture = rl_expect_load(written, RL_LOAD_FULL);
    g_autoptr(GPtrArray) edits = rl_edit_array_new();
    rl_edits_add(edits, RL_EDIT_MARK_OPAQUE, 0);
    g_auto(RlEdited) result = {0};
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, NULL, NULL);
    g_assert_true(
        rl_edits_apply(rl_analysis_tracer(analysis), edits, RL_APPLY_FINAL, &result, NULL, NULL));
    g_assert_true(rl_rlcap_save(result.capture, edited, NULL, NULL));
    expect_whole(edited, true);
}

static void test_a_cut_chunk_costs_only_itself(void) {
    static const char *const ids[] = {RL_CHUNK_SHADERS, RL_CHUNK_PICTURE, RL_CHUNK_HAZARDS};
    g_autofree char *written = write_capture();
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        g_autoptr(GPtrArray) chunks = rl_chunks_of_file(written);
        rl_chunks_find(chunks, ids[i], 0)->data->len--;
        g_autofree char *path = rl_chunks_write(chunks);
        g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
        g_assert_true(capture->damaged);
        rl_assert_contains((char *)capture->warnings->pdata[0], "chunk is cut short");
        g_assert_cmpint(capture->shaders->shader_count == 0, ==, i == 0);
        g_assert_cmpint(capture->dispatches[1].shaders == NULL, ==, i == 0);
        g_assert_cmpint(capture->picture.pixels == NULL, ==, i == 1);
        g_assert_cmpint(capture->hazards->len == 0, ==, i == 2);
        expect_rays(capture, i == 0 ? ~RL_CALL_SITE_BITS : UINT32_MAX);
    }
}

static void expect_failure(RlWriter *writer, const char *cause) {
    RlError error;
    g_assert_false(rl_writer_finish(writer, &error));
    rl_assert_contains(error.message, cause);
}

static RlWriter *start(bool with_pipeline) {
    g_autofree char *path = rl_test_path("misuse.rlcap");
    RlWriter *writer = rl_writer_open(path, NULL);
    rl_writer_add_shader(writer, &shaders[0]);
    if (with_pipeline)
        rl_writer_add_pipeline(writer, &(RlPipelineDesc){.groups = groups, .group_count = 1});
    rl_writer_begin_dispatch(writer, &(RlDispatchDesc){.width = 2, .height = 1, .depth = 1});
    return writer;
}

static void test_misuse_is_named(void) {
    RlWriter *writer = start(false);
    g_assert_cmpuint(rl_writer_add_call_site(writer, &sites[1]), ==, RL_NONE);
    expect_failure(writer, "call site 0: its shader has not been added");
    rl_writer_add_shader(writer = start(false), &(RlShaderDesc){.stage = 9});
    expect_failure(writer, "shader 1: its stage");
    rl_writer_add_pipeline(writer = start(false),
                           &(RlPipelineDesc){.groups = groups, .group_count = 2});
    expect_failure(writer, "pipeline 0: one of its groups");
    rl_writer_add_pipeline(writer = start(false),
                           &(RlPipelineDesc){.libraries = members, .library_count = 1});
    expect_failure(writer, "is not an earlier pipeline");
    rl_writer_add_rays(writer = start(false),
                       &(RlRayRecord){.tlas = RL_NONE, .has = RL_HAS_CALL_SITE(0)}, 1);
    expect_failure(writer, "call site 0 has not been added");
    rl_writer_set_picture(writer = start(false),
                          &(RlPictureDesc){pixels, RL_MAX_PICTURE_SIDE + 1, 1});
    expect_failure(writer, "a side must be from 1 to 16384");

    static const struct {
        RlDispatchShaders ran;
        const char *cause;
    } cases[] = {{{.pipeline = 1}, "its pipeline has not been added"},
                 {{.calls = calls, .call_count = 2}, "calls of a shader that has not been added"},
                 {{.callable_uses = &callable_use, .callable_use_count = 1}, "a launch outside it"},
                 {{.table = &table}, "a group that its pipeline lacks"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        rl_writer_end_dispatch(writer = start(true),
                               &(RlDispatchOutcome){.shaders = &cases[i].ran});
        expect_failure(writer, cases[i].cause);
    }
}

static void test_names_grow_until_they_differ(void) {
    static const RlShaderDesc alike[] = {
        {.file = "sky.rgen", .hash = 1},  {.file = "sky.rgen", .hash = 2},
        {.file = "hit.rchit", .hash = 3}, {.file = "hit.rchit", .hash = 4},
        {.entry_point = "Fog"},           {.entry_point = "main"}};
    static const RlCallSiteDesc calling[] = {{0, .line = 7, "common.glsl", "trace"},
                                             {4, .line = 7, "common.glsl", "trace"},
                                             {4, .ordinal = 1, .function = "Fog"},
                                             {4, .ordinal = 2},
                                             {5, .function = "probe"}};
    g_autoptr(RlShaderSet) set = rl_shader_set_new();
    for (size_t i = 0; i < G_N_ELEMENTS(alike); i++)
        g_assert_true(rl_shader_set_add_shader(set, &alike[i], NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(calling); i++)
        g_assert_true(rl_shader_set_add_call_site(set, &calling[i], NULL));
    rl_shader_set_add_pipeline(set, &(RlPipelineDesc){"Day", (uint32_t[]){0, 5}, .shader_count = 2},
                               NULL);
    rl_shader_set_add_pipeline(set, &(RlPipelineDesc){"Night", members + 1, .shader_count = 1},
                               NULL);
    rl_shader_set_name_all(set);
    expect_names(
        set,
        "sky.rgen in Day; sky.rgen in Night; hit.rchit 000003; hit.rchit 000004; Fog; Day raygen",
        "trace (common.glsl:7) in sky.rgen in Day; trace (common.glsl:7) in Fog; Fog, call 2; "
        "Fog, call 3; probe in Day raygen");
}

static void test_inlined_sites_are_named_by_their_callers(void) {
    static const char *const callers[] = {"sun.hlsl:5\nmain.hlsl:9", "sun.hlsl:5\nmain.hlsl:12",
                                          "sky.hlsl:3\nmain.hlsl:14", "main.hlsl:20",
                                          "main.hlsl:20"};
    g_autoptr(RlShaderSet) set = rl_shader_set_new();
    g_assert_true(rl_shader_set_add_shader(set, &(RlShaderDesc){.file = "main.hlsl"}, NULL));
    for (uint32_t i = 0; i <= G_N_ELEMENTS(callers); i++) {
        bool alone = i == G_N_ELEMENTS(callers);
        RlCallSiteDesc site = {
            .ordinal = i, 7 + alone, "rt.hlsl", .callers = callers[alone ? 0 : i]};
        g_assert_true(rl_shader_set_add_call_site(set, &site, NULL));
    }
    rl_shader_set_name_all(set);
    expect_names(
        set, "main.hlsl",
        "rt.hlsl:7 via sun.hlsl:5 via main.hlsl:9; rt.hlsl:7 via sun.hlsl:5 via main.hlsl:12; "
        "rt.hlsl:7 via sky.hlsl:3; rt.hlsl:7 via main.hlsl:20, call 4; "
        "rt.hlsl:7 via main.hlsl:20, call 5; rt.hlsl:8");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/shaders/round-trip", test_they_come_back_from_every_format);
    g_test_add_func("/shaders/what-if", test_a_what_if_keeps_them);
    g_test_add_func("/shaders/damage", test_a_cut_chunk_costs_only_itself);
    g_test_add_func("/shaders/misuse", test_misuse_is_named);
    g_test_add_func("/shaders/names", test_names_grow_until_they_differ);
    g_test_add_func("/shaders/callers", test_inlined_sites_are_named_by_their_callers);
    return g_test_run();
}
