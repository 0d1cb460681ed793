/* From a program's mistake, or a habit that looks like one, to what `info` and `advise` say. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

enum { UPDATABLE = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR };

static cJSON *ask(const char *command, const RlRecorded *recorded) {
    g_auto(RlTestRun) run = rl_test_cli(command, recorded->path, "--json");
    g_assert_cmpint(run.status, ==, 0);
    return cJSON_Parse(run.out);
}

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

/* A line of "rule: title: evidence" for each object of the findings of one severity, or of all. */
static char *advice(const RlRecorded *recorded, const char *severity) {
    g_autoptr(cJSON) json = ask("advise", recorded);
    GString *lines = g_string_new(NULL);
    const cJSON *finding, *object;
    cJSON_ArrayForEach(finding, cJSON_GetObjectItem(json, "findings")) {
        if (severity && !g_str_equal(text_of(finding, "severity"), severity))
            continue;
        cJSON_ArrayForEach(object, cJSON_GetObjectItem(finding, "objects"))
            g_string_append_printf(lines, "%s: %s: %s\n", text_of(finding, "rule"),
                                   text_of(object, "title"), text_of(object, "evidence"));
    }
    return g_string_free(lines, FALSE);
}

/* The errors are on this many objects, and hold each of the texts that follow. */
#define assert_errors(recorded, count, ...)                                                        \
    assert_errors_have(recorded, count, (const char *const[]){"", ##__VA_ARGS__, NULL})

static void assert_errors_have(const RlRecorded *recorded, unsigned count,
                               const char *const *parts) {
    g_autofree char *errors = advice(recorded, "error");
    g_test_message("%s", errors);
    for (; *parts; parts++)
        rl_assert_contains(errors, *parts);
    g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, count ? count + 1 : 0);
}

/* Traces a TLAS over one BLAS, and ends the program. */
static void trace_and_close(Gpu *gpu, Structure blas) {
    Tracer tracer = tracer_new(gpu);
    tracer_run(&tracer, gpu_tlas(gpu, (Instance[]){instance_of(blas, 0)}, 1, NULL));
    gpu_close(gpu);
}

/* Two triangles with indices, in buffers that the host can change. */
typedef struct {
    Build build;
    float *vertices;
    uint16_t *indices;
    VkAccelerationStructureGeometryTrianglesDataKHR *triangles;
} Quad;

enum { QUAD_VERTICES = 3000 };

static void make_quad(Gpu *gpu, Quad *quad) {
    Buffer vertices = gpu_buffer(gpu, NULL, sizeof(float) * 3 * QUAD_VERTICES);
    Buffer indices = gpu_buffer(gpu, (uint16_t[]){0, 1, 2, 2, 1, 3}, 6 * sizeof(uint16_t));
    *quad = (Quad){{UPDATABLE}, vertices.data, indices.data};
    for (size_t i = 0; i < QUAD_VERTICES; i++)
        memcpy(quad->vertices + i * 3, (float[]){i & 1 ? 8 : 0, i & 2 ? 8 : 0, 1},
               3 * sizeof(float));
    quad->triangles =
        &build_add_triangles_at(&quad->build, vertices.address, 2)->geometry.triangles;
    quad->triangles->maxVertex = 3;
    quad->triangles->indexType = VK_INDEX_TYPE_UINT16;
    quad->triangles->indexData.deviceAddress = indices.address;
}

static double total(const cJSON *info, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(cJSON_GetObjectItem(info, "summary"), key));
}

/* Prints the size that the driver asks for. */
static void refit_many_times(void) {
    Gpu *gpu = gpu_open();
    Quad quad;
    make_quad(gpu, &quad);
    Structure blas = gpu_build(gpu, &quad.build, "Sail");
    for (int i = 0; i < 50; i++) {
        quad.vertices[2] += 0.01F;
        gpu_run_build(gpu, &quad.build, blas, &blas);
    }
    g_print("%u", (unsigned)blas.size);
    trace_and_close(gpu, blas);
}

static void test_a_refitted_blas_counts_once(void) {
    g_auto(RlRecorded) run = rl_record(refit_many_times);
    g_autoptr(cJSON) info = ask("info", &run);
    g_assert_cmpfloat(total(info, "total_blases"), ==, 1);
    g_assert_cmpfloat(total(info, "blas_memory"), ==, g_ascii_strtod(run.out, NULL));
    assert_errors(&run, 0);
}

static void destroy_what_is_unused(void) {
    Gpu *gpu = gpu_open();
    Build wall = wall_build(gpu, 3, 1), spare = wall_build(gpu, 5, 2);
    Structure kept = gpu_build(gpu, &wall, "Kept");
    gpu_destroy(gpu, gpu_build(gpu, &spare, "Spare").handle);
    g_print("%u", (unsigned)kept.size);
    trace_and_close(gpu, kept);
}

static void test_a_destroyed_blas_is_in_no_count_and_no_advice(void) {
    g_auto(RlRecorded) run = rl_record(destroy_what_is_unused);
    g_autoptr(cJSON) info = ask("info", &run);
    g_assert_cmpfloat(total(info, "total_blases"), ==, 1);
    g_assert_cmpfloat(total(info, "blas_memory"), ==, g_ascii_strtod(run.out, NULL));
    g_autofree char *findings = advice(&run, NULL);
    g_assert_null(strstr(findings, "Spare"));
}

/* "Barrel" goes in frame 2, and the rays come in frame 22. Its memory stays, and no ray nears it.
 */
static void free_a_blas(bool after_the_tlas) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Build wall = wall_build(gpu, 3, 1), barrel = wall_build(gpu, 2, 1);
    Structure kept = gpu_build(gpu, &wall, "Kept"), freed = gpu_build(gpu, &barrel, "Barrel");
    const Instance instances[] = {instance_of(kept, 0), instance_of(freed, 500)};
    Structure tlas = after_the_tlas ? gpu_tlas(gpu, instances, 2, NULL) : (Structure){0};
    gpu_present(gpu);
    gpu_destroy(gpu, freed.handle);
    for (int frame = 2; frame < 22; frame++)
        gpu_present(gpu);
    tracer_run(&tracer, after_the_tlas ? tlas : gpu_tlas(gpu, instances, 2, NULL));
    gpu_present(gpu);
    gpu_close(gpu);
}

static void free_before_the_tlas(void) {
    free_a_blas(false);
}

static void free_after_the_tlas(void) {
    free_a_blas(true);
}

static void test_a_freed_blas_is_named(void) {
    void (*const programs[])(void) = {free_before_the_tlas, free_after_the_tlas};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_auto(RlRecorded) run = rl_record(programs[i], UNVALIDATED);
        assert_errors(&run, 1, "missing-blas", "instance 1", "Barrel", "destroyed 20 frames ago",
                      i ? "after the TLAS" : "before the TLAS");
        g_autoptr(cJSON) info = ask("info", &run);
        g_assert_cmpfloat(total(info, "total_blases"), ==, 1);
        g_autofree char *findings = advice(&run, NULL);
        g_assert_null(strstr(findings, "unused-blas"));
    }
}

/* Each BLAS is built in one submission, and updated in two more. */
static void update_blases_wrongly(void) {
    static const char *const names[] = {"Count",  "Flags", "Index", "Limit",
                                        "Active", "Fixed", "Fine"};
    Gpu *gpu = gpu_open();
    Structure blas;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Quad quad;
        make_quad(gpu, &quad);
        quad.build.flags = i == 5 ? 0 : UPDATABLE;
        blas = gpu_build(gpu, &quad.build, names[i]);
        quad.build.flags = UPDATABLE;
        quad.build.ranges[0].primitiveCount -= i == 0;
        quad.build.geometries[0].flags = i == 1 ? 0 : VK_GEOMETRY_OPAQUE_BIT_KHR;
        quad.indices[4] = i == 2 ? 0 : 1;
        quad.triangles->maxVertex += i == 3;
        quad.vertices[9] = i == 4 ? NAN : 9;
        gpu_run_build(gpu, &quad.build, blas, &blas);
        quad.build.ranges[0].primitiveCount = 2;
        gpu_run_build(gpu, &quad.build, blas, &blas);
    }
    trace_and_close(gpu, blas);
}

static void test_a_blas_update_is_named_once_and_remembered(void) {
    g_auto(RlRecorded) whole = rl_record(update_blases_wrongly, UNVALIDATED);
    assert_errors(
        &whole, 6,
        "(Count): The update changes the number of primitives of geometry 0, from 2 to 1.");
    g_auto(RlRecorded) later =
        rl_record(update_blases_wrongly, UNVALIDATED, "RAYLENS_TRIGGER=submit:23");
    assert_errors(
        &later, 6,
        "(Count): An earlier update changed the number of primitives of geometry 0, from 2 to 1.",
        "(Flags): An earlier update changed a geometry's flags",
        "(Index): An earlier update changed the indices: triangle 1 of geometry 0 has 0 in place "
        "of 1.",
        "(Limit): An earlier update changed the maxVertex of geometry 0, from 3 to 4.",
        "(Active): An earlier update changed which primitives are active: triangle 1 of geometry 0 "
        "becomes inactive.",
        "(Fixed): It was built without ALLOW_UPDATE.");
}

/* The dispatch is in submission 9. */
static void update_tlases_wrongly(void) {
    static const char *const names[] = {"Shrinks", "Nulls", "Rebuilt"};
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Build wall = wall_build(gpu, 3, 1);
    Structure blas = gpu_build(gpu, &wall, NULL), tlas;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Instance instances[] = {instance_of(blas, 0), instance_of(blas, 1), instance_of(blas, 2)};
        Build first = {UPDATABLE}, second = {UPDATABLE};
        build_add_instances(gpu, &first, instances, 3);
        instances[2].accelerationStructureReference = 0;
        build_add_instances(gpu, &second, instances, i == 1 ? 3 : 2);
        tlas = gpu_build(gpu, &first, names[i]);
        gpu_run_build(gpu, &second, tlas, &tlas);
        if (i == 2)
            gpu_run_build(gpu, &second, tlas, NULL);
    }
    tracer_run(&tracer, tlas);
    gpu_close(gpu);
}

static void test_a_tlas_update_is_remembered_until_a_full_build(void) {
    g_auto(RlRecorded) run =
        rl_record(update_tlases_wrongly, UNVALIDATED, "RAYLENS_TRIGGER=submit:9");
    assert_errors(&run, 2,
                  "(Shrinks): An earlier update changed the number of instances, from 3 to 2.",
                  "An earlier update changed which instances are null: instance 2 becomes null.");
}

/* The target of the update held something else, which is no fault. */
static void update_into_a_used_structure(void) {
    Gpu *gpu = gpu_open();
    Quad quad;
    make_quad(gpu, &quad);
    Build wall = wall_build(gpu, 3, 1);
    Structure source = gpu_build(gpu, &quad.build, NULL),
              target = gpu_structure(gpu, &quad.build, NULL);
    gpu_run_build(gpu, &wall, target, NULL);
    gpu_run_build(gpu, &quad.build, target, &source);
    trace_and_close(gpu, target);
}

static void test_an_update_is_compared_with_its_source(void) {
    g_auto(RlRecorded) run = rl_record(update_into_a_used_structure);
    assert_errors(&run, 0);
}

/* Most have a mesh far into the vertex buffer, whose unused start the capture leaves out. */
static void name_vertices_wrongly(void) {
    static const struct {
        const char *name;
        uint32_t first_vertex, max_vertex;
        uint16_t index_base;
        bool unindexed;
    } cases[] = {{"Small", 0, 2002, 2000},
                 {"Offset", 40, 42},
                 {"Short", 0, 9000, QUAD_VERTICES - 3},
                 {"Plain", 6, 5, .unindexed = true},
                 {"Fine", 40, 2043, 2000}};
    Gpu *gpu = gpu_open();
    Structure blas;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Quad quad;
        make_quad(gpu, &quad);
        for (size_t corner = 0; corner < 6; corner++)
            quad.indices[corner] += cases[i].index_base;
        quad.build.ranges[0].firstVertex = cases[i].first_vertex;
        quad.triangles->maxVertex = cases[i].max_vertex;
        if (cases[i].unindexed)
            quad.triangles->indexType = VK_INDEX_TYPE_NONE_KHR;
        blas = gpu_build(gpu, &quad.build, cases[i].name);
    }
    trace_and_close(gpu, blas);
}

static void test_an_index_is_the_programs_own(void) {
    g_auto(RlRecorded) run = rl_record(name_vertices_wrongly, UNVALIDATED);
    assert_errors(
        &run, 4,
        "(Small): 1 triangle of geometry 0. Triangle 1 has index 2003, but maxVertex is 2002. It "
        "must be at least 2003.",
        "(Offset): 1 triangle of geometry 0. Triangle 1 has index 3, and firstVertex is 40. That "
        "is vertex 43, but maxVertex is 42.",
        "(Short): 1 triangle of geometry 0. Triangle 1 has index 3000, which is past the end of "
        "the vertex buffer.",
        "(Plain): 2 triangles of geometry 0. Triangle 0 ends at vertex 2, and firstVertex is 6. "
        "That is vertex 8, but maxVertex is 5. It must be at least 11.");
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/answers/refits", test_a_refitted_blas_counts_once);
    rl_layer_test_add("/layer/answers/destroyed",
                      test_a_destroyed_blas_is_in_no_count_and_no_advice);
    rl_layer_test_add("/layer/answers/freed", test_a_freed_blas_is_named, PRESENTING, LAVAPIPE);
    rl_layer_test_add("/layer/answers/blas-updates",
                      test_a_blas_update_is_named_once_and_remembered, LAVAPIPE);
    rl_layer_test_add("/layer/answers/tlas-updates",
                      test_a_tlas_update_is_remembered_until_a_full_build, LAVAPIPE);
    rl_layer_test_add("/layer/answers/source", test_an_update_is_compared_with_its_source);
    rl_layer_test_add("/layer/answers/indices", test_an_index_is_the_programs_own, LAVAPIPE);
    return g_test_run();
}
