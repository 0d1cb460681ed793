#include "forest.h"

#include "base/random.h"
#include "load/simulate/frame-setup.h"

#include <cglm/vec3.h>
#include <raylens/writer.h>

enum { TREE_TRIANGLES = 10000, TRUNK_SIDES = 8, BRANCHES = 40, RAYS_PER_LAUNCH = 4 };

static const float TREE_SPACING = 5, TREE_HEIGHT = 8, CROWN_RADIUS = 2.2F;

static uint32_t trees_in_a_row(const RlForest *forest) {
    return (uint32_t)ceil(sqrt(forest->instances));
}

static float ground_size(const RlForest *forest) {
    return TREE_SPACING * (float)trees_in_a_row(forest);
}

static float ground_height(float x, float z) {
    return 3 * sinf(x / 37) * cosf(z / 53) + 0.3F * sinf(x / 3 + z / 5);
}

/* A mesh of quadrilaterals. */
typedef struct {
    GArray *vertices, *indices;
} Mesh;

static Mesh mesh_new(void) {
    return (Mesh){g_array_new(FALSE, FALSE, sizeof(vec3)),
                  g_array_new(FALSE, FALSE, sizeof(uint32_t))};
}

static void mesh_add_vertex(Mesh *mesh, float x, float y, float z) {
    g_array_append_vals(mesh->vertices, (vec3){x, y, z}, 1);
}

/* Joins the vertices at `near` and `far` and those after them. */
static void mesh_add_quad(Mesh *mesh, uint32_t near, uint32_t far) {
    const uint32_t indices[] = {near, far, near + 1, near + 1, far, far + 1};
    g_array_append_vals(mesh->indices, indices, G_N_ELEMENTS(indices));
}

/* Also frees the mesh. */
static void mesh_write(Mesh *mesh, RlWriter *writer) {
    RlGeometryDesc geometry = {.flags = RL_GEOMETRY_OPAQUE,
                               .primitive_count = mesh->indices->len / 3,
                               .vertices = mesh->vertices->data,
                               .vertex_count = mesh->vertices->len,
                               .index_type = RL_INDEX_UINT32,
                               .indices = mesh->indices->data};
    rl_writer_add_blas(writer, &(RlBlasDesc){.geometries = &geometry, .geometry_count = 1});
    g_array_unref(mesh->vertices);
    g_array_unref(mesh->indices);
}

static void write_ground(const RlForest *forest, RlWriter *writer) {
    uint32_t cells = (uint32_t)ceil(sqrt(forest->triangles / 4.0));
    float cell = ground_size(forest) / (float)cells;
    Mesh mesh = mesh_new();
    for (uint32_t row = 0; row <= cells; row++)
        for (uint32_t column = 0; column <= cells; column++) {
            float x = cell * (float)column, z = cell * (float)row;
            if (row < cells && column < cells)
                mesh_add_quad(&mesh, mesh.vertices->len, mesh.vertices->len + cells + 1);
            mesh_add_vertex(&mesh, x, ground_height(x, z), z);
        }
    mesh_write(&mesh, writer);
}

static void random_offset(RlRandom *random, float reach, vec3 offset) {
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = rl_random_range(random, -reach, reach);
}

static void add_leaf(Mesh *mesh, RlRandom *random, const vec3 tip, float size) {
    vec3 at, along, across;
    random_offset(random, 0.4F, at);
    random_offset(random, size, along);
    random_offset(random, size, across);
    float share = sqrtf(rl_random_float(random));
    glm_vec3_add(at, (vec3){tip[0] * share, tip[1], tip[2] * share}, at);
    mesh_add_quad(mesh, mesh->vertices->len, mesh->vertices->len + 2);
    for (int corner = 0; corner < 4; corner++) {
        float a = (float)(corner & 1), b = (float)(corner >> 1);
        mesh_add_vertex(mesh, at[0] + a * along[0] + b * across[0],
                        at[1] + a * along[1] + b * across[1], at[2] + a * along[2] + b * across[2]);
    }
}

static void write_tree(uint32_t triangles, RlRandom *random, RlWriter *writer) {
    Mesh mesh = mesh_new();
    for (uint32_t side = 0; side <= TRUNK_SIDES; side++) {
        float angle = 2 * GLM_PIf * (float)side / TRUNK_SIDES;
        if (side < TRUNK_SIDES)
            mesh_add_quad(&mesh, 2 * side, 2 * side + 2);
        mesh_add_vertex(&mesh, 0.25F * cosf(angle), -0.5F, 0.25F * sinf(angle));
        mesh_add_vertex(&mesh, 0.05F * cosf(angle), TREE_HEIGHT, 0.05F * sinf(angle));
    }
    for (uint32_t branch = 1; branch <= BRANCHES; branch++) {
        float angle = rl_random_range(random, 0, 2 * GLM_PIf), up = (float)branch / BRANCHES;
        float reach = CROWN_RADIUS * (1.1F - up);
        vec3 tip = {reach * cosf(angle), TREE_HEIGHT * (0.3F + 0.7F * up), reach * sinf(angle)};
        while (mesh.indices->len / 3 < triangles * branch / BRANCHES)
            add_leaf(&mesh, random, tip, 14 / sqrtf((float)triangles));
    }
    mesh_write(&mesh, writer);
}

static void write_instances(const RlForest *forest, uint32_t species, RlRandom *random,
                            RlWriter *writer) {
    g_autofree RlInstanceDesc *instances = g_new(RlInstanceDesc, forest->instances);
    instances[0] = (RlInstanceDesc){.transform = RL_TRANSFORM_IDENTITY, .mask = 0xFF};
    uint32_t in_a_row = trees_in_a_row(forest);
    for (uint32_t i = 1; i < forest->instances; i++) {
        uint32_t row = i / in_a_row, column = i % in_a_row;
        float x = TREE_SPACING * ((float)column + rl_random_float(random));
        float z = TREE_SPACING * ((float)row + rl_random_float(random));
        float size = rl_random_range(random, 0.6F, 1.3F), angle = rl_random_range(random, 0, 7);
        float c = size * cosf(angle), s = size * sinf(angle);
        instances[i] = (RlInstanceDesc){
            .transform = {c, 0, s, x, 0, size, 0, ground_height(x, z), -s, 0, c, z},
            .blas = 1 + rl_random_below(random, species),
            .mask = 0xFF};
    }
    rl_writer_add_tlas(writer,
                       &(RlTlasDesc){.instances = instances, .instance_count = forest->instances});
}

/* The camera's ray, then from where it would reach the ground a shadow ray, a short occlusion ray
 * and a bounce. */
static void make_launch(const RlCamera *camera, vec3 direction, uint32_t launch,
                        RlRayRecord records[RAYS_PER_LAUNCH]) {
    RlRandom random = rl_random_seed(launch);
    RlRay ray = {.t_max = 1e5F, .mask = 0xFF};
    memcpy(ray.origin, camera->eye, sizeof ray.origin);
    glm_vec3_normalize_to(direction, ray.direction);
    records[0] = (RlRayRecord){.ray = ray, .launch = launch};
    glm_vec3_muladds(ray.direction, camera->eye[1] / fmaxf(-ray.direction[1], 0.02F), ray.origin);
    ray.origin[1] = ground_height(ray.origin[0], ray.origin[2]) + 0.5F;
    for (int i = 1; i < RAYS_PER_LAUNCH; i++) {
        random_offset(&random, i == 1 ? 0.01F : 0.57F, ray.direction);
        glm_vec3_add(ray.direction, i == 1 ? (vec3){0.5F, 0.8F, -0.3F} : (vec3){0, 0.6F, 0},
                     ray.direction);
        glm_vec3_normalize(ray.direction);
        ray.flags = i < 3 ? RL_RAY_TERMINATE_ON_FIRST_HIT : 0;
        ray.t_max = i == 2 ? 3 : 1e5F;
        records[i] = (RlRayRecord){.ray = ray, .launch = launch};
    }
}

static void write_dispatch(const RlForest *forest, RlWriter *writer) {
    float edge = ground_size(forest) / 5;
    RlCamera camera = {{edge, 30, edge}, {edge + 50, 0, edge + 45}, {0, 1, 0}, 0.75F};
    rl_writer_begin_dispatch(writer, &(RlDispatchDesc){.api = "vkCmdTraceRaysKHR",
                                                       .width = forest->width,
                                                       .height = forest->height,
                                                       .depth = 1,
                                                       .camera = camera,
                                                       .simulated = true});
    vec3 right, up, forward;
    rl_camera_axes(&camera, right, up, forward);
    float pixel = 2 * tanf(camera.vertical_fov / 2) / (float)forest->height;
    for (uint32_t y = 0; y < forest->height; y++)
        for (uint32_t x = 0; x < forest->width; x++) {
            vec3 direction;
            glm_vec3_copy(forward, direction);
            glm_vec3_muladds(right, pixel * ((float)x - (float)forest->width / 2), direction);
            glm_vec3_muladds(up, pixel * ((float)forest->height / 2 - (float)y), direction);
            RlRayRecord records[RAYS_PER_LAUNCH];
            make_launch(&camera, direction, y * forest->width + x, records);
            rl_writer_add_rays(writer, records, RAYS_PER_LAUNCH);
        }
    rl_writer_end_dispatch(writer, NULL);
}

bool rl_forest_write(const RlForest *forest, const char *path, GError **error) {
    RlError problem;
    RlWriter *writer = rl_writer_open(path, &problem);
    if (writer) {
        RlRandom random = rl_random_seed(1);
        uint32_t species = forest->triangles / 2 / TREE_TRIANGLES + 1;
        write_ground(forest, writer);
        for (uint32_t i = 0; i < species; i++)
            write_tree(forest->triangles / 2 / species + 1, &random, writer);
        write_instances(forest, species, &random, writer);
        write_dispatch(forest, writer);
    }
    return (writer && rl_writer_finish(writer, &problem)) ||
           rl_fail(error, RL_ERROR_IO, "%s", problem.message);
}

static uint32_t times(uint32_t count, double factor) {
    return (uint32_t)ceil(count * factor);
}

RlForest rl_forest_scaled(RlForest forest, double scale) {
    return (RlForest){times(forest.triangles, scale), times(forest.instances, scale),
                      times(forest.width, sqrt(scale)), times(forest.height, sqrt(scale))};
}
