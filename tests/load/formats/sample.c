#include "load/formats/sample.h"

#include "support/files.h"

/* Interleaved with a fourth float that is no coordinate. */
static const float square[] = {0, 0, 0, 99, 1, 0, 0, 99, 1, 1, 0, 99, 0, 1, 0, 99};
static const uint16_t square_indices[] = {0, 1, 2, 0, 2, 3};
static const float soup[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, NAN, 0, 0, 50, 0, 0, 0, 50, 0};
static const float moved[12] = {1, 0, 0, 2, 0, 1, 0, 0, 0, 0, 1, 0};
static const float doubled[12] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0};
static const float bent[] = {0, 0, 0, 1, 0, 1, 0, 1, 0};
static const uint32_t bent_indices[] = {0, 1, 2, 0, 1, 70000};
static const float boxes[] = {0, 0, 0, 1, 1, 1, 99, NAN, 0, 0, 50, 50, 50, 99};
static const float grown_box[] = {0, 0, 0, 2, 2, 2};

static const RlGeometryDesc wall[] = {
    {"Square", RL_TRIANGLES, RL_GEOMETRY_OPAQUE, 2, 0xFF336699, .vertices = square,
     .vertex_stride = 16, .vertex_count = 4, .index_type = RL_INDEX_UINT16,
     .indices = square_indices},
    {NULL, RL_TRIANGLES, RL_GEOMETRY_NO_DUPLICATE_ANY_HIT, 2, .vertices = soup, .vertex_count = 6,
     .transform = moved},
};
static const RlGeometryDesc spheres = {"Bounds", RL_BOXES, 0, 2, .boxes = boxes, .box_stride = 28};
static const RlGeometryDesc flag = {.primitive_count = 2,
                                    .vertices = bent,
                                    .vertex_count = 3,
                                    .index_type = RL_INDEX_UINT32,
                                    .indices = bent_indices,
                                    .transform = doubled,
                                    .built_from = soup,
                                    .built_from_transform = moved};
static const RlGeometryDesc grown = {NULL, RL_BOXES, 0, 1, .boxes = grown_box, .built_from = boxes};

const RlBlasDesc rl_sample_blases[] = {
    {"Wall 墙 <b>\"&",
     {0xFFFF800000001000, 1024, 768, 5000, 1, RL_BUILD_ALLOW_COMPACTION, .full_builds = 2,
      .frames = 90, .compacted = true},
     wall,
     2},
    {"Spheres", {0x2000, 512, .sequence = 2, .flags = RL_BUILD_ALLOW_UPDATE}, &spheres, 1},
    {"Flag",
     {0x3000, 256, .gpu_time_ns = 700, .sequence = 3, .updates = 41, .is_update = true,
      .in_frame = true},
     &flag,
     1},
    {NULL, {.size = 128}},
    {"From a cache", {0x5000, 64, .unknown_contents = true}},
    {"Spheres",
     {0x2000, 32, .sequence = 6, .predecessor = 1, .updates = 1, .has_predecessor = true,
      .is_update = true, .size_is_modelled = true},
     &grown,
     1},
};

#define AT(x, y, z)                                                                                \
    { 1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z }

static const RlInstanceDesc scene[] = {
    {"Front", AT(0, 0, 0), 0, 0xABCDEF, .hit_group = 7, .mask = 0xFF},
    {NULL, {-1, 0, 0, -1, 0, 1, 0, 0, 0, 0, 1, 0}, 0, .mask = 1, .flags = RL_INSTANCE_FLIP_FACING},
    {"Ball", AT(0, 5, 0), 1, .mask = 0xFF, .flags = RL_INSTANCE_FORCE_OPAQUE},
    {NULL, AT(0, 0, -3), 2, .mask = 0xFF},
    {"Empty", AT(90, 0, 0), 3, .mask = 0xFF},
    {"Missing", AT(90, 0, 0), RL_NONE, .blas_address = 0xDEAD00, .mask = 0xFF},
    {"Missing too", AT(90, 0, 0), RL_NONE, .blas_address = 0xDEAD00, .mask = 0xFF},
    {"Null", AT(90, 0, 0), RL_NONE, .mask = 0xFF},
    {"Hidden", AT(90, 0, 0), 0},
};
static const RlInstanceDesc later[] = {
    {NULL, AT(0, 0, 0), 0, .mask = 0xFF},
    {NULL, AT(0, 5, 0), 5, .mask = 0xFF},
};

const RlTlasDesc rl_sample_tlases[] = {
    {"Scene", {0x10000, 4096, .sequence = 4, .flags = RL_BUILD_FAST_TRACE}, scene, 9},
    {NULL, {0x10000, 2048, .sequence = 7, .has_predecessor = true}, later, 2},
};

static GArray *recorded_rays(void) {
    static const RlVerdict verdicts[] = {{0, 1, 0, 0}, {3, 0, 0, 1}, {2, 0, 0, 1}};
    static const RlRayRecord rays[] = {
        {{{9, 9, 10}, 0, {0, 0, -1}, INFINITY, 0, 0xFF},
         .launch = 3,
         .result = RL_RESULT_MISS,
         .has = RL_HAS_COUNTERS,
         .loop_count = 1},
        {{{0.5F, 0.25F, 10}, 0.125F, {0, -0.0F, -1}, 100, RL_RAY_CULL_BACK_FACING, 0xFF},
         .result = RL_RESULT_HIT,
         .has = RL_HAS_SHADER_TABLE | RL_HAS_WAVE | RL_HAS_COUNTERS | RL_HAS_SHADER_CALLS,
         .t = 12.5F,
         .instance = 3,
         .hit_kind = RL_HIT_FRONT_FACE,
         .table_offset = 2,
         .table_stride = 3,
         .miss_index = 4,
         .wave = 0x12345678,
         .loop_count = 70000,
         .instance_intersections = 5,
         .any_hit_calls = 2,
         .any_hit_rejections = 1,
         .intersection_calls = 6,
         .verdict_count = 2,
         .verdicts = verdicts},
        {{{0.5F, 5.5F, 10}, 0, {0, 0, -1}, 100, RL_RAY_TERMINATE_ON_FIRST_HIT, 0x0F},
         .launch = 3,
         .result = RL_RESULT_OCCLUDED,
         .has = RL_HAS_PARENT | RL_HAS_COUNTERS,
         .loop_count = 9,
         .instance_intersections = 1,
         .verdict_count = 1,
         .verdicts = verdicts + 2},
        {{{NAN, 0, 0}}, 3, RL_NONE, .has = RL_HAS_PARENT | RL_HAS_COUNTERS, .parent = 1},
    };
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *rays), rays, G_N_ELEMENTS(rays));
}

/* A whole block, one launch of the next, and then the first again, which so has two fragments. */
static GArray *returning_rays(void) {
    GArray *rays = g_array_new(FALSE, FALSE, sizeof(RlRayRecord));
    RlRayRecord ray = {{{2.25F, 0.25F, 10}, 0, {0, 0, -1}, 100, 0, 0xFF},
                       .tlas = 1,
                       .result = RL_RESULT_HIT,
                       .t = 10,
                       .geometry = 1};
    for (; ray.launch <= RL_BLOCK_LAUNCHES; ray.launch++)
        g_array_append_val(rays, ray);
    ray.launch = 5;
    ray.has = RL_HAS_PARENT;
    ray.ray.origin[0] = 0.25F;
    ray.ray.origin[1] = 0.75F;
    ray.geometry = 0;
    ray.primitive = 1;
    return g_array_append_val(rays, ray);
}

static const char *const markers[] = {"Frame", "Lighting", "Réflexions"};

const RlSampleDispatch rl_sample_dispatches[] = {
    {{"vkCmdTraceRaysKHR",
      markers,
      3,
      2,
      1,
      2,
      {{0, 1, 9}, {2, 3, 4}, {0, 1, 0}, 0.75F},
      123456,
      5,
      .time_is_instrumented = true},
     {{{4, 1, 3, 6, 2, UINT64_C(5000000000)}, 0x3F}},
     recorded_rays},
    {{"DispatchRays", markers, 1, 100, 50, 1, .sequence = 8, .simulated = true,
      .counters_are_modelled = true},
     {{{5000}, 1U << RL_SHADER_RAYGEN}, "The ray buffer was full"},
     returning_rays},
    {{"vkCmdTraceRaysIndirectKHR", NULL, 0, 8, 8, 1},
     {.incomplete = "Rays were not recorded", .rays_unknown = true}},
};

const RlSystemInfo rl_sample_system = {
    .gpu_name = "Sample GPU™",
    .gpu_memory_type = "GDDR6",
    .driver_name = "Sample driver",
    .driver_version = "1.2.3",
    .api = "Vulkan",
    .api_version = "1.3",
    .application = "C:\\games\\\"sample\"",
    .cpu_name = "Sample CPU",
    .system_memory_type = "DDR5",
    .os_name = "Sample OS",
    .gpu_vendor_id = 0x1234,
    .gpu_device_id = 0x5678,
    .gpu_revision_id = 3,
    .shader_clock_mhz = 2000,
    .max_shader_clock_mhz = 2500,
    .memory_clock_mhz = 1000,
    .max_memory_clock_mhz = 1250,
    .gpu_memory_bytes = UINT64_C(16) << 30,
    .gpu_memory_bus_bits = 256,
    .gpu_memory_bytes_per_second = (UINT64_C(1) << 53) + 1, /* Not a double. */
    .cpu_clock_mhz = 3600,
    .cpu_physical_cores = 8,
    .cpu_logical_cores = 16,
    .system_memory_bytes = UINT64_C(32) << 30,
    .simulated = true,
};

const RlExperiment rl_sample_experiments[] = {
    {"Safety", "Disable compaction", "true", "Keeps every structure\nat its full size.", "Driver"},
    {.name = "WaveSize", .value = "32", .is_override = true},
};

const char rl_sample_warning[] = "This capture is a sample.";

void rl_sample_add(RlWriter *writer) {
    rl_writer_set_system(writer, &rl_sample_system);
    for (size_t i = 0; i < G_N_ELEMENTS(rl_sample_experiments); i++)
        rl_writer_add_experiment(writer, &rl_sample_experiments[i]);
    rl_writer_add_warning(writer, rl_sample_warning);
    for (uint32_t i = 0; i < RL_SAMPLE_BLASES; i++)
        rl_writer_add_blas(writer, &rl_sample_blases[i]);
    for (uint32_t i = 0; i < RL_SAMPLE_DISPATCHES; i++) {
        const RlSampleDispatch *dispatch = &rl_sample_dispatches[i];
        if (i < RL_SAMPLE_TLASES)
            rl_writer_add_tlas(writer, &rl_sample_tlases[i]);
        rl_writer_begin_dispatch(writer, &dispatch->desc);
        if (dispatch->make_rays) {
            g_autoptr(GArray) rays = dispatch->make_rays();
            rl_writer_add_rays(writer, (const RlRayRecord *)rays->data, rays->len);
        }
        rl_writer_end_dispatch(writer, &dispatch->outcome);
    }
}

char *rl_sample_write(const char *name) {
    char *path = rl_test_path(name);
    RlError error;
    RlWriter *writer = rl_writer_open(path, &error);
    rl_sample_add(writer);
    if (!writer || !rl_writer_finish(writer, &error))
        g_error("%s", error.message);
    return path;
}
