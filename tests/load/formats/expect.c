#include "load/formats/expect.h"

#include "support/files.h"

#define assert_same(a, b, field) g_assert_cmpuint((a)->field, ==, (b)->field)
#define assert_same_text(a, b, field) g_assert_cmpstr((a)->field, ==, (b)->field)
/* Bit for bit, so that NaN and -0 count. */
#define assert_bits(a, b, size) g_assert_cmpmem(a, size, b, size)

RlCapture *rl_expect_load(const char *path, RlLoadDepth depth) {
    g_autoptr(GError) error = NULL;
    g_autoptr(RlJob) job = rl_job_new(1);
    RlCapture *capture = rl_capture_load(path, depth, job, &error);
    if (!capture)
        g_error("%s", error->message);
    return capture;
}

void rl_expect_refusal(const char *path, RlErrorCode code, const char *cause) {
    for (RlLoadDepth depth = RL_LOAD_FULL; depth <= RL_LOAD_OUTLINE; depth++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(rl_capture_load(path, depth, NULL, &error));
        rl_assert_contains(error->message, cause);
        g_assert_error(error, RL_ERROR, (int)code);
        g_assert_true(g_str_has_prefix(error->message, path));
    }
}

static void expect_structure(const RlStructure *structure, const char *name,
                             const RlBuildInfo *given) {
    const RlBuildInfo *build = &structure->build;
    g_assert_cmpstr(structure->name, ==, name);
    g_assert_false(structure->damaged);
    g_assert_cmphex(build->address, ==, given->address ? given->address : 0x7b00000000000300);
    size_t first = offsetof(RlBuildInfo, size), last = offsetof(RlBuildInfo, size_is_modelled);
    assert_bits((const char *)build + first, (const char *)given + first, last + 1 - first);
}

static void expect_vertices(const float *vertices, const RlGeometryDesc *given, const void *source,
                            const float *transform) {
    size_t stride = given->vertex_stride ? given->vertex_stride : 12;
    for (size_t i = 0; i < given->vertex_count; i++) {
        float point[3];
        memcpy(point, (const char *)source + i * stride, sizeof point);
        if (transform)
            rl_transform_point(transform, point, point);
        for (size_t axis = 0; axis < 3; axis++) {
            float value = vertices[i * 3 + axis];
            g_assert_true(isnan(point[axis]) ? isnan(value) : value == point[axis]);
        }
    }
}

static void expect_triangles(const RlGeometry *geometry, const RlGeometryDesc *given) {
    assert_same(geometry, given, vertex_count);
    expect_vertices(geometry->vertices, given, given->vertices, given->transform);
    if (given->built_from)
        expect_vertices(geometry->built_from, given, given->built_from,
                        given->built_from_transform);
    g_assert_cmpint(geometry->indices != NULL, ==, given->indices != NULL);
    for (size_t i = 0; given->indices && i < (size_t)given->primitive_count * 3; i++)
        g_assert_cmpuint(geometry->indices[i], ==,
                         given->index_type == RL_INDEX_UINT16
                             ? ((const uint16_t *)given->indices)[i]
                             : ((const uint32_t *)given->indices)[i]);
}

static void expect_boxes(const RlGeometry *geometry, const RlGeometryDesc *given) {
    size_t size = sizeof(RlBox), stride = given->box_stride ? given->box_stride : size;
    for (size_t i = 0; i < given->primitive_count; i++) {
        assert_bits(&geometry->boxes[i], (const char *)given->boxes + i * stride, size);
        if (given->built_from)
            assert_bits(geometry->built_from + i * 6, (const char *)given->built_from + i * stride,
                        size);
    }
}

void rl_expect_sample_blas(const RlCapture *capture, uint32_t index) {
    const RlBlas *blas = capture->blases[index];
    const RlBlasDesc *desc = &rl_sample_blases[index];
    expect_structure(&blas->base, desc->name, &desc->build);
    assert_same(blas, desc, geometry_count);
    g_assert_cmpint(blas->empty, ==, index == 3);
    for (uint32_t i = 0; !capture->outline && i < desc->geometry_count; i++) {
        const RlGeometry *geometry = &blas->geometries[i];
        const RlGeometryDesc *given = &desc->geometries[i];
        assert_same(blas, given, kind);
        assert_same_text(geometry, given, name);
        assert_same(geometry, given, flags);
        assert_same(geometry, given, color);
        assert_same(geometry, given, primitive_count);
        g_assert_cmpint(geometry->built_from != NULL, ==, given->built_from != NULL);
        (given->kind == RL_BOXES ? expect_boxes : expect_triangles)(geometry, given);
    }
}

void rl_expect_sample_tlas(const RlCapture *capture, uint32_t index) {
    const RlTlas *tlas = capture->tlases[index];
    const RlTlasDesc *desc = &rl_sample_tlases[index];
    expect_structure(&tlas->base, desc->name, &desc->build);
    assert_same(tlas, desc, instance_count);
    for (uint32_t i = 0; !capture->outline && i < desc->instance_count; i++) {
        const RlInstance *instance = &tlas->instances[i];
        const RlInstanceDesc *given = &desc->instances[i];
        g_assert_cmpstr(rl_tlas_instance_name(tlas, i), ==, given->name);
        assert_bits(instance->transform, given->transform, sizeof given->transform);
        assert_same(instance, given, blas);
        assert_same(instance, given, custom_index);
        assert_same(instance, given, hit_group);
        assert_same(instance, given, mask);
        assert_same(instance, given, flags);
        const RlBlas *blas = rl_capture_instance_blas(capture, instance);
        g_assert_cmphex(instance->blas_address, ==,
                        blas ? blas->base.build.address : given->blas_address);
    }
}

void rl_expect_ray(const RlRayRecord *ray, const RlRayRecord *given) {
    assert_bits(ray, given, offsetof(RlRayRecord, verdicts));
    if (given->verdict_count)
        assert_bits(ray->verdicts, given->verdicts, given->verdict_count * sizeof(RlVerdict));
}

static int by_launch(const void *left, const void *right) {
    const RlRayRecord *a = left, *b = right;
    return (a->launch > b->launch) - (a->launch < b->launch);
}

static void expect_rays(const RlDispatch *dispatch, GArray *given) {
    g_array_sort(given, by_launch); /* Stable. */
    guint next = 0;
    for (uint32_t number = 0; number < rl_dispatch_blocks(dispatch); number++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRayBlock) block = rl_dispatch_read_block(dispatch, number, NULL, &error);
        g_assert_no_error(error);
        g_assert_cmpuint(next + block->ray_count, <=, given->len);
        for (uint32_t i = 0; i < block->ray_count; i++)
            rl_expect_ray(&block->rays[i], &g_array_index(given, RlRayRecord, next++));
    }
    g_assert_cmpuint(next, ==, given->len);
}

void rl_expect_sample_dispatch(const RlCapture *capture, uint32_t index) {
    const RlDispatch *dispatch = &capture->dispatches[index];
    const RlSampleDispatch *sample = &rl_sample_dispatches[index];
    const RlDispatchDesc *given = &sample->desc;
    assert_same_text(dispatch, given, api);
    g_assert_cmpuint(dispatch->markers ? g_strv_length(dispatch->markers) : 0, ==,
                     given->marker_count);
    for (uint32_t i = 0; dispatch->markers && i < given->marker_count; i++)
        assert_same_text(dispatch, given, markers[i]);
    assert_same(dispatch, given, width);
    assert_same(dispatch, given, height);
    assert_same(dispatch, given, depth);
    assert_bits(&dispatch->camera, &given->camera, sizeof given->camera);
    assert_same(dispatch, given, gpu_time_ns);
    assert_same(dispatch, given, sequence);
    assert_same(dispatch, given, simulated);
    assert_same(dispatch, given, counters_are_modelled);
    assert_same(dispatch, given, time_is_instrumented);

    g_autoptr(GArray) rays =
        sample->make_rays ? sample->make_rays() : g_array_new(FALSE, FALSE, sizeof(RlRayRecord));
    const RlRayTotals *ray_totals = rl_dispatch_peek_ray_totals(dispatch);
    g_assert_cmpuint(ray_totals->rays, ==, rays->len);
    g_assert_cmpint(ray_totals->rays_known, ==, !sample->outcome.rays_unknown);
    g_assert_cmpint(ray_totals->has_counters, ==, index == 0);
    g_assert_null(ray_totals->damage);
    assert_same_text(ray_totals, &sample->outcome, incomplete);
    assert_same(ray_totals, &sample->outcome, invocations.known);
    for (size_t type = 0; type < RL_SHADER_TYPE_COUNT; type++)
        assert_same(ray_totals, &sample->outcome, invocations.calls[type]);
    if (!capture->outline)
        expect_rays(dispatch, rays);
}

static void expect_metadata(const RlCapture *capture) {
    const RlSystemInfo *system = &capture->system, *given = &rl_sample_system;
    size_t numbers = offsetof(RlSystemInfo, gpu_vendor_id);
    for (size_t at = 0; at < numbers; at += sizeof(char *))
        g_assert_cmpstr(G_STRUCT_MEMBER(char *, system, at), ==,
                        G_STRUCT_MEMBER(char *, given, at));
    assert_bits((const char *)system + numbers, (const char *)given + numbers,
                offsetof(RlSystemInfo, simulated) + 1 - numbers);

    g_assert_cmpuint(capture->experiment_count, ==, G_N_ELEMENTS(rl_sample_experiments));
    for (size_t i = 0; i < G_N_ELEMENTS(rl_sample_experiments); i++) {
        const RlExperiment *experiment = &capture->experiments[i];
        assert_same_text(experiment, &rl_sample_experiments[i], group);
        assert_same_text(experiment, &rl_sample_experiments[i], name);
        assert_same_text(experiment, &rl_sample_experiments[i], value);
        assert_same_text(experiment, &rl_sample_experiments[i], description);
        assert_same_text(experiment, &rl_sample_experiments[i], component);
        assert_same(experiment, &rl_sample_experiments[i], is_override);
    }
    g_assert_true(
        g_ptr_array_find_with_equal_func(capture->warnings, rl_sample_warning, g_str_equal, NULL));
}

void rl_expect_sample(const RlCapture *capture) {
    g_assert_false(capture->damaged);
    g_assert_cmpuint(capture->blas_count, ==, RL_SAMPLE_BLASES);
    g_assert_cmpuint(capture->tlas_count, ==, RL_SAMPLE_TLASES);
    g_assert_cmpuint(capture->dispatch_count, ==, RL_SAMPLE_DISPATCHES);
    for (uint32_t i = 0; i < RL_SAMPLE_BLASES; i++)
        rl_expect_sample_blas(capture, i);
    for (uint32_t i = 0; i < RL_SAMPLE_TLASES; i++)
        rl_expect_sample_tlas(capture, i);
    for (uint32_t i = 0; i < RL_SAMPLE_DISPATCHES; i++)
        rl_expect_sample_dispatch(capture, i);
    expect_metadata(capture);
}

unsigned rl_count_damaged_blocks(const RlCapture *capture) {
    unsigned damaged = 0;
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        for (uint32_t number = 0; number < rl_dispatch_blocks(&capture->dispatches[i]); number++) {
            g_autoptr(GError) error = NULL;
            g_autoptr(RlRayBlock) block =
                rl_dispatch_read_block(&capture->dispatches[i], number, NULL, &error);
            if (block)
                continue;
            g_assert_error(error, RL_ERROR, RL_ERROR_FORMAT);
            rl_assert_contains(error->message, "the rays of launches");
            damaged++;
        }
    return damaged;
}
