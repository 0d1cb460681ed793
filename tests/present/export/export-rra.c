/* `export` to .rra and back, through the real program. */
#include "capture/writer/rlcap.h"
#include "core/model/objects.h"
#include "load/formats/load.h"
#include "load/formats/rra/handmade.h"
#include "present/export/export.h"
#include "support/cli-json.h"

#include <raylens/writer.h>
#include <unistd.h>

/* Returns the new file's path; `notes` may be NULL. */
static char *export_as(const char *input, const char *name, char **notes) {
    char *output = rl_test_path(name);
    g_auto(RlTestRun) run = rl_test_cli("export", input, "-o", output);
    g_assert_cmpstr(run.status ? run.err : "", ==, "");
    if (notes)
        *notes = g_steal_pointer(&run.err);
    return output;
}

static void expect_same_rows(const char *copy, const char *source, const char *table,
                             const char *option, int index, const char *columns) {
    g_autofree char *number = g_strdup_printf("%d", index);
    g_autoptr(cJSON) ours = rl_cli_json("list", copy, table, option, number, "--limit", "3000");
    g_autoptr(cJSON) theirs = rl_cli_json("list", source, table, option, number, "--limit", "3000");
    g_assert_cmpint(cJSON_GetArraySize(ours), ==, cJSON_GetArraySize(theirs));
    for (const cJSON *a = ours->child, *b = theirs->child; a; a = a->next, b = b->next)
        rl_expect_fields(a, b, columns);
}

static void expect_same_capture(const char *copy, const char *source) {
    g_autoptr(cJSON) ours = rl_cli_json("info", copy), theirs = rl_cli_json("info", source);
    rl_expect_fields(ours, theirs, "system damaged warnings");
    rl_expect_fields(rl_json_at(ours, "summary"), rl_json_at(theirs, "summary"),
                     "total_tlases total_blases empty_blases missing_blases missing_blas_addresses "
                     "inactive_causes total_memory memory_source");
    for (int i = 0; i < cJSON_GetArraySize(rl_json_at(theirs, "tlases")); i++) {
        rl_expect_fields(
            rl_item_at(ours, "tlases", i), rl_item_at(theirs, "tlases", i),
            "name address instances blases triangles unique_triangles memory total_memory "
            "procedural_primitives bounds build_flags");
        expect_same_rows(
            copy, source, "instances", "--tlas", i,
            "index blas blas_address state mask custom_index hit_group flags transform");
        expect_same_rows(copy, source, "blases", "--tlas", i,
                         "name address triangles geometries memory");
    }
    for (int i = 0; i < cJSON_GetArraySize(rl_json_at(theirs, "dispatches")); i++) {
        rl_expect_fields(rl_item_at(ours, "dispatches", i), rl_item_at(theirs, "dispatches", i),
                         "api marker dimensions counters rays rays_source loop_count loops_per_ray "
                         "instance_intersections invocations incomplete");
        expect_same_rows(
            copy, source, "rays", "--dispatch", i,
            "x y z ray parent tlas ox oy oz dx dy dz tmin tmax mask flags result t "
            "instance geometry primitive hit_kind loop_count instance_intersections wave "
            "table_offset table_stride miss_index");
    }
}

static void expect_round_trip(const char *source) {
    g_autofree char *there = export_as(source, "there.rra", NULL);
    g_autofree char *back = export_as(there, "back.rlcap", NULL);
    expect_same_capture(there, source);
    expect_same_capture(back, source);
    g_autoptr(RlTracer) original = rl_open_tracer(source, NULL);
    g_autoptr(RlTracer) exported = rl_open_tracer(there, NULL),
                        returned = rl_open_tracer(back, NULL);
    g_autoptr(GArray) rays = rl_aim_rays(rl_capture_of(original), 0, 100);
    g_assert_cmpuint(
        rl_expect_brute_force_hits(exported, 0, rl_capture_of(original), 0, rays, true), >, 10);
    g_assert_cmpuint(
        rl_expect_brute_force_hits(returned, 0, rl_capture_of(original), 0, rays, true), >, 10);
}

/* A bumpy sheet, whose triangles pair up in every rotation. */
static char *import_sheet(void) {
    enum { SIDE = 9 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < SIDE * SIDE; i++)
        g_string_append_printf(text, "v %d 0.%d %d\n", i % SIDE, i * i % 7, i / SIDE);
    for (int i = 1; i < SIDE * (SIDE - 1); i++) {
        const int a[] = {i, i + SIDE, i + 1}, b[] = {i + 1, i + SIDE, i + SIDE + 1};
        int r = i % 3, s = i / 3 % 3;
        if (i % SIDE)
            g_string_append_printf(text, "f %d %d %d\nf %d %d %d\n", a[r], a[(r + 1) % 3],
                                   a[(r + 2) % 3], b[s], b[(s + 1) % 3], b[(s + 2) % 3]);
    }
    g_autofree char *model = rl_test_write("sheet.obj", text->str, -1);
    char *capture = rl_test_path("sheet.rlcap");
    g_free(rl_cli_output("import", model, "-o", capture, "--size", "24x16"));
    return capture;
}

static void test_imported_model(void) {
    g_autofree char *source = import_sheet();
    expect_round_trip(source);
    g_autofree char *there = rl_test_path("there.rra");
    expect_same_rows(there, source, "triangles", "--blas", 0,
                     "geometry primitive vertex0 vertex1 vertex2");
    g_autoptr(cJSON) info = rl_cli_json("info", there);
    g_assert_cmpstr(rl_json_text_at(rl_item_at(info, "dispatches", 0), "counters"), ==, "modelled");
    g_assert_cmpstr(rl_json_text_at(rl_item_at(info, "tlases", 0), "tree_source"), ==, "modelled");
    g_assert_cmpstr(rl_json_text_at(info, "summary.memory_source"), ==, "modelled");
    /* The stored counts are those of a replay on the stored tree. */
    g_autofree char *stored = rl_cli_output("list", there, "coordinates", "--csv");
    g_autofree char *replayed = rl_cli_output("list", there, "coordinates", "--csv", "--replay");
    g_assert_true(g_str_has_prefix(stored, "x,y,z,rays,loop_count"));
    g_auto(GStrv) stored_rows = g_strsplit(stored, "\n", -1),
                  replayed_rows = g_strsplit(replayed, "\n", -1);
    for (size_t i = 1; *stored_rows[i]; i++)
        g_assert_true(strncmp(stored_rows[i], replayed_rows[i],
                              (size_t)(strrchr(stored_rows[i], ',') - stored_rows[i])) == 0);
}

static void test_every_feature_of_rlcap(void) {
    g_autofree char *source = rl_test_source_path("tests/data/format-1.rlcap");
    expect_round_trip(source);
    g_autofree char *notes = NULL;
    g_autofree char *there = export_as(source, "UPPER.RRA", &notes);
    rl_assert_contains(notes, "RRA will show modelled trees as a driver's");
    rl_assert_contains(notes, "no place for the names of instances");
    rl_assert_contains(notes, "how many candidates a shader turned down, but not which");
    g_autoptr(RlCapture) outline = rl_capture_load(there, RL_LOAD_OUTLINE, NULL, NULL);
    g_autoptr(RlCapture) whole = rl_capture_load(source, RL_LOAD_FULL, NULL, NULL);
    g_assert_true(outline->outline && outline->blas_count == whole->blas_count);
    for (uint32_t i = 0; i < whole->blas_count; i++)
        g_assert_true(outline->blases[i]->empty == whole->blases[i]->empty);
}

static void test_measured_stays_measured(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    rl_put_child(&tlas, 128, 0, rl_pointer(RL_LEAVES, 6), (RlBox){{0, 0, 0}, {1, 1, 0}});
    rl_token_begin(tokens, 0, 0, 0, 0, RL_NONE);
    rl_token_end(tokens, 0, true, 1234);
    RlRdfWriter *writer = rl_handmade_begin(&tlas, &blas);
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){1, 1}, tokens);
    g_autofree char *source = rl_handmade_finish(writer), *notes = NULL, *lost = NULL;
    g_autofree char *copy = export_as(source, "copy.rra", &notes);
    g_autofree char *capture = export_as(source, "copy.rlcap", &lost);
    g_assert_cmpstr(notes, ==, "");
    rl_assert_contains(lost, "in place of the driver's: 2 structures");
    expect_same_capture(copy, source);
    expect_same_capture(capture, source);

    g_free(rl_cli_output("export", source, "-o", copy, "--hardware", "rdna4"));
    g_autoptr(cJSON) info = rl_cli_json("info", copy);
    g_assert_cmpstr(rl_json_text_at(rl_item_at(info, "dispatches", 0), "counters"), ==, "modelled");
    g_assert_cmpfloat(rl_number_at(rl_item_at(info, "dispatches", 0), "loop_count"), ==, 4);
}

static void check_fixture(const char *path, const cJSON *expected) {
    if (strstr(path, "large") || strstr(path, "shared") || strstr(path, "history"))
        return; /* They add time, and no feature. */
    g_autofree char *copy = export_as(path, "copy.rra", NULL);
    expect_same_capture(copy, path);
}

static void test_fixtures(void) {
    rl_for_each_fixture(check_fixture);
}

static void expect_failure(RlTestRun run, const char *cause) {
    g_assert_cmpint(run.status, ==, 2);
    rl_assert_contains(run.err, cause);
    rl_test_run_clear(&run);
}

static void test_refusals(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    g_autofree char *source = rl_handmade_finish(rl_handmade_begin(&tlas, &blas));
    g_autofree char *alias = rl_test_path("alias.rlcap"), *mesh = rl_test_path("out.glb");
    g_autofree char *text = rl_test_path("out.txt"), *nowhere = rl_test_path("absent/out.rra");
    g_assert_cmpint(symlink(source, alias), ==, 0);
    expect_failure(rl_test_cli("export", source, "-o", source), "input");
    expect_failure(rl_test_cli("export", source, "-o", alias), "input");
    expect_failure(rl_test_cli("export", source, "-o", text), "must end in .rlcap, .rra or .glb");
    expect_failure(rl_test_cli("export", source), "-o OUT is required");
    expect_failure(rl_test_cli("export", source, "-o", nowhere), "absent/out.rra");
    expect_failure(rl_test_cli("export", source, "-o", mesh, "--tlas", "1"), "there is no TLAS 1");
    expect_failure(rl_test_cli("export", source, "-o", nowhere, "--tlas", "0"),
                   "--tlas is for a .glb");

    g_autoptr(RlTracer) tracer = rl_open_tracer(source, NULL);
    g_autoptr(RlAnalysis) analysis = rl_analysis_new_for_tracer(tracer);
    g_assert_cmpstr(rl_capture_of(tracer)->format, ==, "RRA, RT IP 2.0 (AMD)");
    g_assert_null(rl_export_capture(analysis, alias, 0, NULL, NULL));
    g_autoptr(RlJob) cancelled = rl_job_new(1);
    rl_job_cancel(cancelled);
    const char *const names[] = {"old.rra", "old.glb", "old.rlcap"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *old = rl_test_write(names[i], "old", -1), *contents = NULL;
        g_assert_null(rl_export_capture(analysis, old, 0, cancelled, NULL));
        g_assert_true(g_file_get_contents(old, &contents, NULL, NULL));
        g_assert_cmpstr(contents, ==, "old");
    }
}

static void add_triangle(RlWriter *writer, RlBuildInfo build, const RlLifetime *lifetime) {
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    RlGeometryDesc geometry = {.primitive_count = 1, .vertices = corners, .vertex_count = 3};
    rl_writer_add_blas(writer, &(RlBlasDesc){NULL, build, &geometry, 1, lifetime});
}

/* BLAS 1 is an update of 0, and 2 is destroyed. No structure has an address. The one dispatch has
 * a ray for the second TLAS, and one for a null TLAS. */
static char *write_history(void) {
    char *path = rl_test_path("history.rlcap");
    RlWriter *writer = rl_writer_open(path, NULL);
    add_triangle(writer, (RlBuildInfo){.size = 1000, .sequence = 1}, NULL);
    add_triangle(
        writer,
        (RlBuildInfo){.size = 1000, .sequence = 2, .has_predecessor = true, .is_update = true},
        NULL);
    add_triangle(writer, (RlBuildInfo){.size = 5000, .sequence = 3},
                 &(RlLifetime){.known = true, .end = RL_END_DESTROYED, .end_sequence = 4});
    const RlInstanceDesc instances[] = {
        {.transform = RL_TRANSFORM_IDENTITY, .blas = 1, .mask = 0xFF},
        {.transform = RL_TRANSFORM_IDENTITY,
         .blas = RL_NONE,
         .blas_address = RL_INVENTED_BLAS_ADDRESS + 0x900,
         .mask = 0xFF}};
    rl_writer_add_tlas(writer, &(RlTlasDesc){"Unused", {.size = 300, .sequence = 5}, instances, 1});
    rl_writer_add_tlas(writer, &(RlTlasDesc){"Traced", {.size = 300, .sequence = 6}, instances, 2});
    rl_writer_begin_dispatch(
        writer,
        &(RlDispatchDesc){
            .width = 2, .height = 1, .depth = 1, .sequence = 7, .groups = (uint32_t[]){2, 1, 1}});
    const RlRay down = {{0.25F, 0.25F, 1}, .direction = {0, 0, -1}, .t_max = 9, .mask = 0xFF};
    const RlRayRecord rays[] = {{down, 0, 1}, {down, 1, RL_NONE, RL_RESULT_MISS, RL_HAS_NULL_TLAS}};
    rl_writer_add_rays(writer, rays, 2);
    rl_writer_end_dispatch(writer, &(RlDispatchOutcome){0});
    g_assert_true(rl_writer_finish(writer, NULL));
    return path;
}

static void test_objects_keep_their_history(void) {
    g_autofree char *source = write_history(), *notes = NULL;
    g_autofree char *there = export_as(source, "there.rra", &notes);
    rl_assert_contains(notes, "destroyed objects: 2 builds");
    g_autoptr(RlCapture) capture = rl_capture_load(there, RL_LOAD_FULL, NULL, NULL);
    const RlObjectState states[] = {RL_OBJECT_OTHER_VERSION, RL_OBJECT_LIVE, RL_OBJECT_DEAD};
    for (uint32_t i = 0; i < G_N_ELEMENTS(states); i++) {
        g_assert_cmpint(rl_capture_object(capture, (RlTarget){true, i})->state, ==, states[i]);
        g_assert_false(rl_structure_has_address(&capture->blases[i]->base));
    }
    g_assert_false(rl_structure_has_address(&capture->tlases[1]->base));
    for (uint32_t i = 0; i < 2; i++)
        g_assert_false(rl_address_is_real(capture->tlases[1]->instances[i].blas_address));
    g_assert_cmpuint(capture->dispatches[0].groups[0], ==, 2);
    g_autoptr(RlRayBlock) block = rl_dispatch_read_block(&capture->dispatches[0], 0, NULL, NULL);
    g_assert_true(block->rays[1].has & RL_HAS_NULL_TLAS);
}

static void test_glb_holds_the_main_tlas(void) {
    g_autofree char *source = write_history(), *notes = NULL;
    g_free(export_as(source, "scene.glb", &notes));
    rl_assert_contains(notes, "here TLAS 1: 1 other is left out");
    g_assert_null(strstr(notes, "BLASes that the TLAS does not show"));
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/export/rra/imported-model", test_imported_model);
    g_test_add_func("/export/rra/every-feature", test_every_feature_of_rlcap);
    g_test_add_func("/export/rra/measured", test_measured_stays_measured);
    g_test_add_func("/export/rra/fixtures", test_fixtures);
    g_test_add_func("/export/refusals", test_refusals);
    g_test_add_func("/export/rra/history", test_objects_keep_their_history);
    g_test_add_func("/export/glb/main-tlas", test_glb_holds_the_main_tlas);
    return g_test_run();
}
