/* Writes a capture of one triangle, and a dispatch of 64 x 64 rays that look down at it. */
#include <raylens/writer.h>
#include <stdio.h>

int main(int argc, char **argv) {
    RlError error;
    RlWriter *writer = rl_writer_open(argc > 1 ? argv[1] : "example.rlcap", &error);

    const float vertices[] = {0, 0, 0, 64.5F, 0, 0, 0, 64.5F, 0};
    RlGeometryDesc triangle = {
        .flags = RL_GEOMETRY_OPAQUE, .primitive_count = 1, .vertices = vertices, .vertex_count = 3};
    RlBlasDesc blas = {.name = "Triangle", .geometries = &triangle, .geometry_count = 1};
    RlInstanceDesc instance = {.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, .mask = 0xFF};
    instance.blas = rl_writer_add_blas(writer, &blas);
    RlTlasDesc scene = {.name = "Scene", .instances = &instance, .instance_count = 1};
    uint32_t tlas = rl_writer_add_tlas(writer, &scene);

    RlDispatchDesc dispatch = {.api = "render", .width = 64, .height = 64, .depth = 1};
    rl_writer_begin_dispatch(writer, &dispatch);
    for (uint32_t y = 0; y < dispatch.height; y++)
        for (uint32_t x = 0; x < dispatch.width; x++) {
            RlRayRecord record = {.launch = x + y * dispatch.width, .tlas = tlas};
            record.ray = (RlRay){.origin = {(float)x + 0.5F, (float)y + 0.5F, 5},
                                 .direction = {0, 0, -1},
                                 .t_max = 100,
                                 .mask = 0xFF};
            /* A renderer traces the ray here, and copies in what it hit. */
            record.result = x + y < 64 ? RL_RESULT_HIT : RL_RESULT_MISS;
            record.t = 5;
            rl_writer_add_rays(writer, &record, 1);
        }
    rl_writer_end_dispatch(writer, NULL);

    /* The writer keeps its first failure, so one check is enough. */
    if (!writer || !rl_writer_finish(writer, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
