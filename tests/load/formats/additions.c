/* The fields that format 1 gained after its release. tests/data/format-1-additions.rlcap holds this
 * capture too, so its contents must not change. */
#include "load/formats/expect.h"
#include "load/formats/rlcap/save.h"
#include "support/files.h"

enum { BLASES = 3 };

static const float vertices[] = {0, 0, 1, 1, 0, 1, 0, 1, 1};
static const uint16_t indices[] = {0, 1, 2, 0, 1, 9, UINT16_MAX, UINT16_MAX, UINT16_MAX};
static const RlVertexRange range = {100, 2102, 2000, 1, .known = true};
static const RlUpdateCheck check = {RL_UPDATE_INDICES, 3, 1, 1, 2002, 2009, .known = true};
static const uint32_t groups[] = {2, 1, 1};

/* A destroyed BLAS, one that was compacted from, and an updated one. Then the TLAS. */
static const RlLifetime lifetimes[BLASES + 1] = {
    {4, RL_END_BUFFER_DESTROYED, 30, 50, .known = true},
    {.frames_since_build = 45,
     .frames_unused = 45,
     .known = true,
     .use_known = true,
     .compacted_from = true},
    {.known = true, .use_known = true, .was_in_tlas = true},
    {8, RL_END_REPLACED, .known = true},
};

static char *write_additions(void) {
    char *path = rl_test_path("additions.rlcap");
    RlWriter *writer = rl_writer_open(path, NULL);
    rl_writer_set_system(writer, &(RlSystemInfo){.engine = "Quarry", .software = true});
    const RlGeometryDesc geometries[] = {
        {.primitive_count = 1, .vertices = vertices, .vertex_count = 3},
        {.primitive_count = 3,
         .vertices = vertices,
         .vertex_count = 3,
         .index_type = RL_INDEX_UINT16,
         .indices = indices,
         .range = &range}};
    const RlBlasDesc blases[BLASES] = {
        {"Gone", {0x1000, 128, .sequence = 1, .unknown_contents = true}, .lifetime = &lifetimes[0]},
        {"Original", {0x2000, 256, .sequence = 2}, geometries, 1, &lifetimes[1]},
        {"Flag",
         {0x3000, 512, .sequence = 5, .flags = RL_BUILD_ALLOW_UPDATE, .updates = 7,
          .is_update = true},
         geometries,
         2,
         &lifetimes[2],
         &check}};
    for (size_t i = 0; i < BLASES; i++)
        rl_writer_add_blas(writer, &blases[i]);
    const RlInstanceDesc instances[] = {
        {.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, .blas = 2, .mask = 0xFF},
        {.blas = RL_NONE, .blas_address = 0x1000, .mask = 0xFF}};
    rl_writer_add_tlas(
        writer,
        &(RlTlasDesc){"Scene", {0x4000, 1024, .sequence = 6}, instances, 2, &lifetimes[BLASES]});
    rl_writer_begin_dispatch(writer,
                             &(RlDispatchDesc){"vkCmdDispatch", .width = 8, .height = 1, .depth = 1,
                                               .sequence = 7, .groups = groups});
    const RlRay ray = {.direction = {0, 0, 1}, .t_max = 10, .mask = 0xFF};
    const RlRayRecord rays[] = {{ray, 0, 0}, {ray, 1, RL_NONE, RL_RESULT_MISS, RL_HAS_NULL_TLAS}};
    rl_writer_add_rays(writer, rays, G_N_ELEMENTS(rays));
    rl_writer_end_dispatch(writer, NULL);
    g_assert_true(rl_writer_finish(writer, NULL));
    return path;
}

/* Up to a struct's padding. */
#define assert_fields(Type, last, a, b)                                                            \
    g_assert_cmpmem(a, offsetof(Type, last) + 1, b, offsetof(Type, last) + 1)

static void expect_additions(const RlCapture *capture) {
    g_assert_false(capture->damaged);
    g_assert_cmpuint(capture->blas_count, ==, BLASES);
    for (uint32_t i = 0; i <= BLASES; i++) {
        const RlStructure *structure = rl_capture_structure(capture, rl_capture_target(capture, i));
        assert_fields(RlLifetime, compacted_from, &structure->lifetime, &lifetimes[i]);
        g_assert_cmpint(structure->update_check.known, ==, i == 2);
    }
    assert_fields(RlUpdateCheck, known, &capture->blases[2]->base.update_check, &check);
    g_assert_cmpstr(capture->system.engine, ==, "Quarry");
    g_assert_true(capture->system.software);
    g_assert_cmpmem(capture->dispatches[0].groups, sizeof groups, groups, sizeof groups);
    if (capture->outline)
        return;
    g_assert_false(capture->blases[2]->geometries[0].range.known);
    assert_fields(RlVertexRange, known, &capture->blases[2]->geometries[1].range, &range);
    g_autoptr(RlRayBlock) block = rl_dispatch_read_block(&capture->dispatches[0], 0, NULL, NULL);
    g_assert_cmpuint(block->rays[1].has, ==, RL_HAS_NULL_TLAS);
}

static void test_additions_come_back(void) {
    g_autofree char *written = write_additions(), *copy = rl_test_path("copy.rlcap");
    g_autofree char *stored = rl_test_source_path("tests/data/format-1-additions.rlcap");
    g_autoptr(RlCapture) original = rl_expect_load(written, RL_LOAD_FULL);
    g_assert_true(rl_rlcap_save(original, copy, NULL, NULL));
    const char *const paths[] = {written, copy, stored};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        for (RlLoadDepth depth = RL_LOAD_FULL; depth <= RL_LOAD_OUTLINE; depth++) {
            g_autoptr(RlCapture) capture = rl_expect_load(paths[i], depth);
            expect_additions(capture);
        }
    }
}

static void test_an_older_file_has_them_unknown(void) {
    g_autofree char *path = rl_test_source_path("tests/data/format-1.rlcap");
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    for (uint32_t i = 0; i < capture->blas_count + capture->tlas_count; i++) {
        const RlStructure *structure = rl_capture_structure(capture, rl_capture_target(capture, i));
        g_assert_false(structure->lifetime.known || structure->update_check.known);
    }
    g_assert_false(capture->blases[0]->geometries[0].range.known);
    g_assert_cmpuint(capture->dispatches[0].groups[0], ==, 0);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/additions/round-trip", test_additions_come_back);
    g_test_add_func("/additions/older", test_an_older_file_has_them_unknown);
    return g_test_run();
}
