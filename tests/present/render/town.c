#include "present/render/town.h"

#include "support/scenes.h"

enum { BOXES = 30, CUBE_FLOATS = 12 * 9 };

#define FOCUS 8.0F

vec3s rl_town_point(RlUpAxis up, float east, float north, float height) {
    float sign = up < RL_UP_MINUS_X ? 1 : -1;
    vec3s point;
    point.raw[(up + 1) % 3] = east;
    point.raw[(up + 2) % 3] = sign * north;
    point.raw[up % 3] = sign * height;
    return point;
}

/* From -1 to 1 on each axis. The first two triangles are its side at z = -1. */
static void make_cube(float vertices[CUBE_FLOATS]) {
    static const float quad[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    for (size_t side = 0; side < 6; side++)
        for (size_t corner = 0; corner < 6; corner++) {
            float *vertex = vertices + (side * 6 + corner) * 3;
            vertex[(side / 2 + 2) % 3] = side % 2 ? 1 : -1;
            vertex[side / 2] = quad[corner][0];
            vertex[(side / 2 + 1) % 3] = quad[corner][1];
        }
}

static RlInstance place_cube(RlUpAxis up, uint32_t blas, vec2s at, vec3s half, float yaw) {
    const vec3s columns[4] = {rl_town_point(up, half.x * cosf(yaw), half.x * sinf(yaw), 0),
                              rl_town_point(up, -half.y * sinf(yaw), half.y * cosf(yaw), 0),
                              rl_town_point(up, 0, 0, half.z),
                              rl_town_point(up, at.x, at.y, half.z)};
    RlInstance instance = rl_test_instance(blas, 0, 0, 0);
    for (int i = 0; i < 12; i++)
        instance.transform[i] = columns[i % 4].raw[i / 4];
    return instance;
}

RlCapture *rl_test_town(RlUpAxis up, unsigned traits) {
    float cube[CUBE_FLOATS], merged[BOXES + 1][CUBE_FLOATS];
    make_cube(cube);
    RlRandom random = rl_random_seed(5);
    RlInstance instances[BOXES + 1];
    for (int i = 0; i < BOXES; i++) {
        float angle = (float)i, radius = rl_random_range(&random, 7, 17);
        vec3s half = {{1, 0.7F, rl_random_range(&random, 0.4F, 1.5F)}};
        instances[i] = place_cube(up, 0, (vec2s){{radius * cosf(angle), radius * sinf(angle)}},
                                  half, rl_random_range(&random, 0, 3));
    }
    instances[BOXES] = place_cube(up, 1, (vec2s){{0}}, (vec3s){{20, 20, 5}}, 0);
    uint32_t shell = traits & RL_TOWN_ROOFED ? 12 : 2;
    if (!(traits & RL_TOWN_MERGED))
        return rl_test_capture((RlBlas *[]){rl_test_blas(cube, 12), rl_test_blas(cube, shell)}, 2,
                               instances, BOXES + 1);
    for (int i = 0; i <= BOXES; i++)
        for (int at = 0; at < CUBE_FLOATS; at += 3)
            rl_transform_point(instances[i].transform, cube + at, merged[i] + at);
    RlInstance whole = rl_test_instance(0, 0, 0, 0);
    return rl_test_capture((RlBlas *[]){rl_test_blas((float *)merged, BOXES * 12 + shell)}, 1,
                           &whole, 1);
}

RlShot rl_town_shot(RlUpAxis up, float yaw, float pitch, unsigned traits) {
    float level = cosf(glm_rad(pitch));
    return (RlShot){.eye = rl_town_point(up, 1, -2, 3),
                    .forward = rl_town_point(up, level * cosf(glm_rad(yaw)),
                                             level * sinf(glm_rad(yaw)), sinf(glm_rad(pitch))),
                    .up = rl_town_point(up, 0, 0, 1),
                    .fov = 0.9F,
                    .width = 96,
                    .height = 54,
                    .traits = traits,
                    .mask = 0xFF};
}

static vec3s scatter(RlRandom *random) {
    return (vec3s){{rl_random_range(random, -1, 1), rl_random_range(random, -1, 1),
                    rl_random_range(random, -1, 1)}};
}

static RlRay make_ray(const RlShot *shot, vec3s origin, vec3s direction) {
    RlRay ray = {.t_max = 1000, .mask = shot->mask};
    rl_vec3_store(origin, ray.origin);
    rl_vec3_store(glms_vec3_normalize(direction), ray.direction);
    return ray;
}

static RlRay camera_ray(const RlShot *shot, uint32_t column, uint32_t row, RlRandom *random) {
    vec3s right = glms_vec3_crossn(shot->forward, shot->up), noise = scatter(random);
    vec3s top = glms_vec3_cross(right, shot->forward);
    float jitter = shot->traits & RL_SHOT_JITTER ? 0.5F : 0;
    float pixel = 2 * tanf(shot->fov / 2) / (float)shot->height;
    float x = ((float)column + 0.5F + jitter * noise.x - (float)shot->width / 2) * pixel;
    float y = ((float)row + 0.5F + jitter * noise.y - (float)shot->height / 2) * pixel;
    vec3s offset = glms_vec3_scale(right, shot->traits & RL_SHOT_LEFT_HANDED ? -x : x);
    offset = rl_vec3_along(offset, top, shot->traits & RL_SHOT_BOTTOM_UP ? y : -y);
    if (shot->traits & RL_SHOT_ORTHOGRAPHIC)
        return make_ray(shot, glms_vec3_add(shot->eye, offset), shot->forward);
    float angle = 0.9F * hypotf(x, y) / tanf(shot->fov / 2);
    if (shot->traits & RL_SHOT_FISHEYE)
        return make_ray(
            shot, shot->eye,
            rl_vec3_along(glms_vec3_scale_as(offset, sinf(angle)), shot->forward, cosf(angle)));
    vec3s origin = shot->eye, direction = glms_vec3_add(shot->forward, offset);
    if (shot->traits & RL_SHOT_LENS) {
        noise = glms_vec3_scale(scatter(random), 0.3F);
        vec3s lens = rl_vec3_along(glms_vec3_scale(right, noise.x), top, noise.y);
        origin = glms_vec3_add(origin, lens);
        direction = rl_vec3_along(direction, lens, -1 / FOCUS);
    }
    return make_ray(shot,
                    rl_vec3_along(origin, direction, shot->traits & RL_SHOT_NEAR_PLANE ? 0.5F : 0),
                    direction);
}

static void add_ray(GArray *rays, const RlShot *shot, uint32_t launch, RlRay ray) {
    g_array_append_val(rays, ((RlRayRecord){ray, launch, shot->tlas}));
}

static void add_launch(GArray *rays, const RlShot *shot, uint32_t launch, RlRay ray,
                       RlRandom *random) {
    if (shot->traits & RL_SHOT_AUTOFOCUS)
        add_ray(rays, shot, launch, make_ray(shot, shot->eye, shot->forward));
    if (!(shot->traits & RL_SHOT_PATHS) || rl_random_below(random, 4))
        add_ray(rays, shot, launch, ray);
    for (int i = 0; shot->traits & RL_SHOT_PATHS && i < 2; i++)
        add_ray(rays, shot, launch,
                make_ray(shot, glms_vec3_scale(scatter(random), 20), scatter(random)));
}

void rl_test_add_shot(RlCapture *capture, const RlShot *shot, RlPassFunc pass, void *data) {
    g_autoptr(GArray) rays = g_array_new(FALSE, FALSE, sizeof(RlRayRecord));
    RlRandom random = rl_random_seed(capture->dispatch_count);
    uint32_t depth = shot->traits & RL_SHOT_CHECKERBOARD ? 2 : 1;
    uint32_t padding = shot->traits & RL_SHOT_PADDED ? 2 : 1;
    uint32_t width = shot->width * padding / depth, height = shot->height * padding;
    for (uint32_t launch = 0; launch < width * height * depth; launch++) {
        uint32_t row = launch / width % height;
        uint32_t column = launch % width * depth + (row + launch / width / height) % depth;
        if (column >= shot->width || row >= shot->height ||
            (shot->traits & RL_SHOT_SPARSE && (row < height / 3 || rl_random_below(&random, 20))))
            continue;
        RlRay ray = camera_ray(shot, column, row, &random);
        if (!pass || pass(&ray, &random, data))
            add_launch(rays, shot, launch, ray, &random);
    }
    bool line = shot->traits & RL_SHOT_ONE_DIMENSION;
    rl_test_add_dispatch(capture, "Shot", line ? width * height : width, line ? 1 : height,
                         (RlRayRecord *)(void *)rays->data, rays->len);
    capture->dispatches[capture->dispatch_count - 1].depth = depth;
}
