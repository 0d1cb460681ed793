#include "program.h"

#include "capture/layer/harness/tracer.h"
#include "capture/layer/settings.h"

#include <math.h>
#include <raylens/trigger.h>
#include <stdio.h>
#include <time.h>

enum { TILES = 32, CELLS = 64, WARM_UP_FRAMES = 3 };

static double milliseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* A unit square of hills. */
static Structure build_tile(Gpu *gpu) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 1}};
    static float vertices[CELLS * CELLS * 6][3];
    for (int i = 0; i < CELLS * CELLS * 6; i++) {
        int column = i / 6 % CELLS + corners[i % 6][0], row = i / 6 / CELLS + corners[i % 6][1];
        vertices[i][0] = (float)column / CELLS;
        vertices[i][1] = (float)row / CELLS;
        vertices[i][2] = 1 + 0.2F * sinf((float)column) * cosf((float)row);
    }
    Build build = {.flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR};
    build_add_triangles(gpu, &build, vertices[0], CELLS * CELLS * 2);
    return gpu_build(gpu, &build, "Tile");
}

static Build lay_tiles(Gpu *gpu, int side) {
    static Instance instances[TILES * TILES];
    Structure tile = build_tile(gpu);
    float size = (float)side / TILES;
    for (int i = 0; i < TILES * TILES; i++) {
        int column = i % TILES, row = i / TILES;
        instances[i] = instance_of(tile, (float)column * size);
        instances[i].transform.matrix[1][3] = (float)row * size;
        instances[i].transform.matrix[0][0] = instances[i].transform.matrix[1][1] = size;
    }
    Build build = {0};
    build_add_instances(gpu, &build, instances, TILES * TILES);
    return build;
}

typedef struct {
    Tracer tracer;
    VkDescriptorSet set;
    Build tiles;
    VkAccelerationStructureBuildGeometryInfoKHR build;
    uint32_t side;
} Frame;

static void draw(const Frame *frame) {
    const Tracer *tracer = &frame->tracer;
    VkCommandBuffer commands = gpu_begin(tracer->gpu);
    const Range *ranges = frame->tiles.ranges;
    VK(tracer->gpu, CmdBuildAccelerationStructuresKHR)(commands, 1, &frame->build, &ranges);
    gpu_barrier(commands);
    vkCmdBindPipeline(commands, tracer->point, tracer->pipeline);
    vkCmdBindDescriptorSets(commands, tracer->point, tracer->layout, 0, 1, &frame->set, 0, NULL);
    PFN_vkCmdTraceRaysKHR trace = VK(tracer->gpu, CmdTraceRaysKHR);
    trace(commands, &tracer->raygen, &tracer->miss, &tracer->hit, &tracer->callable, frame->side,
          frame->side, 1);
    gpu_run(tracer->gpu, commands);
}

/* Goes on drawing while the capture is saved, and returns the longest of those frames. */
static double draw_until_saved(const Frame *frame) {
    enum { PATIENCE_MS = 60000 };
    double start = milliseconds(CLOCK_MONOTONIC), before = start, longest = 0;
    while (!g_file_test(g_getenv(RL_ENV_OUTPUT), G_FILE_TEST_EXISTS) &&
           before - start < PATIENCE_MS) {
        draw(frame);
        double now = milliseconds(CLOCK_MONOTONIC);
        longest = MAX(longest, now - before);
        before = now;
    }
    return longest;
}

static void warm_up(const Frame *frame) {
    for (int i = 0; i < WARM_UP_FRAMES; i++)
        draw(frame);
}

static void open_frame(Frame *frame, int side) {
    Gpu *gpu = gpu_open();
    *frame =
        (Frame){.tracer = tracer_new(gpu), .tiles = lay_tiles(gpu, side), .side = (uint32_t)side};
    Structure tlas = gpu_structure(gpu, &frame->tiles, "Tiles");
    frame->build = build_info(gpu, &frame->tiles, tlas, NULL);
    frame->set = tracer_new_set(&frame->tracer, tlas);
    warm_up(frame);
}

static void close_frame(const Frame *frame) {
    g_assert_cmpuint(tracer_count_hits(&frame->tracer), >, 0);
    gpu_close(frame->tracer.gpu);
}

static void time_frames(const Frame *frame, int count) {
    double wall = milliseconds(CLOCK_MONOTONIC), cpu = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    for (int i = 0; i < count; i++)
        draw(frame);
    printf("%f %f", (milliseconds(CLOCK_MONOTONIC) - wall) / count,
           (milliseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu) / count);
}

void program_draw_turns(int side) {
    Frame frame;
    open_frame(&frame, side);
    for (putchar('\n'); fflush(stdout) == 0 && getchar() != EOF; putchar('\n')) {
        warm_up(&frame); /* Another process has had the GPU. */
        time_frames(&frame, FRAMES_IN_TURN);
    }
    close_frame(&frame);
}

void program_capture(int side) {
    Frame frame;
    open_frame(&frame, side);
    g_assert_true(rl_trigger(vkGetDeviceProcAddr, frame.tracer.gpu->device, RL_CAPTURE_NEXT));
    double start = milliseconds(CLOCK_MONOTONIC);
    time_frames(&frame, 1);
    double longest = draw_until_saved(&frame);
    printf(" %f %f\n", longest, milliseconds(CLOCK_MONOTONIC) - start);
    close_frame(&frame);
}
