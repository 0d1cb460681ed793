/* The structures: a field of tiles, each a BLAS of its own. The exporter lays them out, and they
 * are then copied without its compression and without the chunks that only Raylens writes. */
#include "generate.h"

#include "base/random.h"
#include "core/bvh/build.h"
#include "load/formats/container.h"
#include "load/formats/rra/layout.h"
#include "present/export/export.h"

#include <glib/gstdio.h>

enum { SHAPES = 16, BYTES_PER_TRIANGLE = 70, TLAS_ADDRESS = 0x10000000 };

static RlBlas *make_tile(uint32_t cells, uint64_t seed, GError **error) {
    static const uint32_t corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 1}};
    g_autoptr(RlBlas) blas = rl_blas_new();
    RlGeometry *geometry = blas->geometries = g_new0(RlGeometry, 1);
    blas->geometry_count = 1;
    geometry->flags = RL_GEOMETRY_OPAQUE;
    geometry->primitive_count = 2 * cells * cells;
    geometry->vertex_count = 3 * geometry->primitive_count;
    geometry->vertices = g_new(float, (size_t)3 * geometry->vertex_count);
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        uint32_t x = i / 6 % cells + corners[i % 6][0], y = i / 6 / cells + corners[i % 6][1];
        RlRandom random = rl_random_seed(seed << 40 | (uint64_t)y << 20 | x);
        float *vertex = geometry->vertices + (size_t)3 * i;
        vertex[0] = (float)x / (float)cells;
        vertex[1] = (float)y / (float)cells;
        vertex[2] = rl_random_float(&random) / (float)cells;
    }
    rl_blas_measure(blas);
    /* As a driver's, the tree is built once for all the copies of a shape. */
    blas->base.driver_tree = rl_build_blas(blas, rl_hardware_default(), NULL, NULL, error);
    blas->base.release_driver_tree = rl_tree_unref;
    return blas->base.driver_tree ? g_steal_pointer(&blas) : NULL;
}

static RlCapture *make_field(RlRraRecipe recipe, uint32_t side, GError **error) {
    g_autoptr(RlCapture) capture = rl_capture_new(recipe.blases, 1, 0, error);
    if (!capture)
        return NULL;
    double triangles = (double)recipe.structure_bytes / recipe.blases / BYTES_PER_TRIANGLE;
    RlTlas *tlas = capture->tlases[0] = rl_tlas_new();
    tlas->base.build.address = TLAS_ADDRESS;
    tlas->instance_count = recipe.blases;
    tlas->instances = g_new(RlInstance, recipe.blases);
    for (uint32_t i = 0; i < recipe.blases; i++) {
        /* The shapes have from half to one and a half times the mean number of triangles. */
        uint32_t cells = (uint32_t)MAX(lround(sqrt(triangles * (0.5 + i / (SHAPES - 1.0)) / 2)), 1);
        uint32_t row = i / side;
        capture->blases[i] =
            i < SHAPES ? make_tile(cells, i, error) : rl_ref(capture->blases[i % SHAPES]);
        if (!capture->blases[i])
            return NULL;
        tlas->instances[i] =
            (RlInstance){.transform = {1, 0, 0, (float)(i % side), 0, 1, 0, (float)row, 0, 0, 1, 0},
                         .blas = i,
                         .mask = 0xFF};
    }
    return rl_capture_finish(capture, NULL, error) ? g_steal_pointer(&capture) : NULL;
}

static RlContainer *export_field(const char *path, RlRraRecipe recipe, uint32_t side,
                                 GError **error) {
    g_autofree char *packed = g_strconcat(path, ".packed.rra", NULL);
    g_autoptr(RlCapture) capture = make_field(recipe, side, error);
    g_autoptr(RlAnalysis) analysis =
        capture ? rl_analysis_new(capture, &(RlAnalysisOptions){.kernel = RL_KERNEL_REFERENCE},
                                  NULL, error)
                : NULL;
    g_autoptr(GPtrArray) notes =
        analysis ? rl_export_capture(analysis, packed, 0, NULL, error) : NULL;
    if (!notes)
        return NULL;
    RlContainer *container = rl_container_open(packed, error);
    g_unlink(packed);
    return container;
}

static bool copy_structures(RlContainer *source, RlRdfWriter *writer, uint64_t *bytes,
                            GError **error) {
    size_t count;
    const RlChunk *chunks = rl_container_chunks(source, &count);
    for (const RlChunk *chunk = chunks; chunk < chunks + count; chunk++) {
        if (!g_str_equal(chunk->id, RL_RRA_STRUCTURE_CHUNK))
            continue;
        g_autoptr(GBytes) header = rl_container_read_header(source, chunk, error);
        g_autoptr(GBytes) data = header ? rl_container_read_data(source, chunk, error) : NULL;
        if (!data)
            return false;
        RlRdfChunk copy = {chunk->id, chunk->version, RL_RDF_STORED, g_bytes_get_data(header, NULL),
                           g_bytes_get_size(header)};
        rl_rdf_writer_add(writer, &copy, g_bytes_get_data(data, NULL), g_bytes_get_size(data));
        *bytes += g_bytes_get_size(data);
    }
    return true;
}

bool rl_bench_generate_rra(const char *path, RlRraRecipe recipe, GError **error) {
    uint32_t side = (uint32_t)ceil(sqrt(recipe.blases));
    g_autoptr(RlContainer) field = export_field(path, recipe, side, error);
    if (!field)
        return false;
    RlError failure;
    RlRdfWriter *writer = rl_rdf_writer_open(path, &failure);
    uint64_t written = 0, total = recipe.structure_bytes + recipe.history_bytes;
    if (writer && !copy_structures(field, writer, &written, error)) {
        rl_rdf_writer_discard(writer);
        return false;
    }
    if (writer)
        rl_bench_write_history(writer, TLAS_ADDRESS, side, total - MIN(total, written));
    return (writer && rl_rdf_writer_finish(writer, &failure)) ||
           rl_fail(error, RL_ERROR_IO, "%s", failure.message);
}
