#include "load/import/gltf/primitive.h"

#include "capture/writer/limits.h"
#include "capture/writer/order.h"
#include "load/import/gltf/accessor.h"

#include <stdlib.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };

static const char DRACO[] = "KHR_draco_mesh_compression";

static bool allocate_indices(RlGltf *gltf, RlGltfPrimitive *primitive, uint32_t triangles) {
    if (triangles > RL_MAX_PRIMITIVES)
        rl_gltf_report(gltf, RL_ERROR_LIMIT,
                       "a mesh has more than the %u triangles a BLAS can hold", RL_MAX_PRIMITIVES);
    primitive->triangle_count = triangles;
    if (triangles == 0)
        primitive->empty = true;
    primitive->indices = triangles ? rl_gltf_alloc(gltf, triangles, sizeof(uint32_t[3])) : NULL;
    return primitive->indices != NULL;
}

static bool open_compressed(RlGltf *gltf, RlGltfPrimitive *primitive) {
    size_t size = 0;
    const uint8_t *data =
        rl_gltf_view(gltf, rl_gltf_extension(primitive->object, DRACO), &size, NULL);
    RlError cause;
    if (!data || !rl_gltf_spend(gltf, size, 1))
        return false;
    if (!(primitive->draco = rl_draco_decode(data, size, &cause)))
        return rl_gltf_fail(gltf, "cannot decode a Draco mesh: %s", cause.message);
    primitive->element_count = rl_draco_vertex_count(primitive->draco);
    if (!allocate_indices(gltf, primitive, rl_draco_triangle_count(primitive->draco)))
        return false;
    rl_draco_read_indices(primitive->draco, primitive->indices);
    return true;
}

/* The position of a triangle's corner in the list of vertices. */
static uint32_t find_corner(uint64_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == TRIANGLES)
        return 3 * triangle + corner;
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return triangle + (corner > 0 && triangle % 2 ? 3 - corner : corner);
}

static bool open_plain(RlGltf *gltf, uint64_t mode, RlGltfPrimitive *primitive) {
    RlGltfAccessor positions, order;
    if (!rl_gltf_accessor_open(gltf, rl_gltf_member(primitive->object, "attributes"), "POSITION", 3,
                               &positions))
        return false;
    primitive->element_count = positions.count;
    bool indexed = rl_gltf_accessor_open(gltf, primitive->object, "indices", 1, &order);
    if (indexed && !rl_gltf_accessor_has_indices(&order))
        return rl_gltf_fail(gltf, "a primitive's indices are not unsigned integers");
    uint32_t corners = indexed ? order.count : positions.count;
    if (!rl_gltf_accessor_pay_for_zeros(gltf, indexed ? &order : &positions) ||
        !allocate_indices(gltf, primitive, mode == TRIANGLES ? corners / 3 : MAX(corners, 2) - 2))
        return false;
    for (uint32_t i = 0; i < 3 * primitive->triangle_count; i++) {
        uint32_t corner = find_corner(mode, i / 3, i % 3);
        primitive->indices[i] = indexed ? rl_gltf_accessor_read_index(&order, corner) : corner;
    }
    return true;
}

static bool keep_used_elements(RlGltf *gltf, RlGltfPrimitive *primitive) {
    uint32_t corners = 3 * primitive->triangle_count, count = 0;
    uint32_t *used = primitive->elements = rl_gltf_alloc(gltf, corners, sizeof(uint32_t));
    if (!used)
        return false;
    for (uint32_t i = 0; i < corners; i++)
        used[i] = primitive->indices[i];
    qsort(used, corners, sizeof *used, rl_order_u32);
    for (uint32_t i = 0; i < corners; i++)
        if (i == 0 || used[i] != used[count - 1])
            used[count++] = used[i];
    for (uint32_t i = 0; i < corners; i++) {
        uint32_t *at = bsearch(&primitive->indices[i], used, count, sizeof *used, rl_order_u32);
        primitive->indices[i] = (uint32_t)(at - used);
    }
    primitive->vertex_count = count;
    return true;
}

static bool has_no_positions(RlGltf *gltf, const cJSON *object) {
    const cJSON *positions =
        rl_gltf_follow(gltf, RL_GLTF_ACCESSOR, rl_gltf_member(object, "attributes"), "POSITION");
    return positions ? rl_gltf_integer(gltf, positions, "count", 1) == 0
                     : !rl_gltf_extension(object, DRACO);
}

bool rl_gltf_primitive_open(RlGltf *gltf, const cJSON *object, const cJSON *weights,
                            RlGltfPrimitive *primitive) {
    *primitive = (RlGltfPrimitive){.object = object, .weights = weights};
    uint64_t mode = rl_gltf_integer(gltf, object, "mode", TRIANGLES);
    if (mode > TRIANGLE_FAN)
        return rl_gltf_fail(gltf, "a primitive has an unknown mode");
    if (mode < TRIANGLES) {
        rl_imported_scene_skip_points(gltf->scene);
        return false;
    }
    primitive->empty = has_no_positions(gltf, object);
    if (primitive->empty || !(rl_gltf_extension(object, DRACO) ? open_compressed(gltf, primitive)
                                                               : open_plain(gltf, mode, primitive)))
        return false;
    for (uint32_t i = 0; i < 3 * primitive->triangle_count; i++)
        if (primitive->indices[i] >= primitive->element_count)
            return rl_gltf_fail(gltf, "a primitive uses vertex %u, but has only %u",
                                primitive->indices[i], primitive->element_count);
    primitive->vertex_count = primitive->element_count;
    return primitive->draco || primitive->element_count <= 3 * primitive->triangle_count ||
           keep_used_elements(gltf, primitive);
}

void rl_gltf_primitive_clear(RlGltfPrimitive *primitive) {
    g_free(primitive->indices);
    g_free(primitive->elements);
    rl_draco_free(primitive->draco);
}

static float *read_compressed(RlGltf *gltf, const RlGltfPrimitive *primitive, const cJSON *ids,
                              const char *name, unsigned components) {
    const cJSON *accessor = rl_gltf_follow(gltf, RL_GLTF_ACCESSOR,
                                           rl_gltf_member(primitive->object, "attributes"), name);
    uint32_t id = (uint32_t)rl_gltf_integer(gltf, ids, name, 0);
    float *values = rl_gltf_alloc(gltf, primitive->vertex_count, components * sizeof(float));
    if (!values ||
        rl_draco_read_attribute(primitive->draco, id, components,
                                cJSON_IsTrue(rl_gltf_member(accessor, "normalized")), values))
        return values;
    rl_gltf_report(gltf, RL_ERROR_FORMAT, "a Draco mesh lacks its %s", name);
    g_free(values);
    return NULL;
}

/* `attributes` are the primitive's own, or a morph target's. */
static float *read_plain(RlGltf *gltf, const RlGltfPrimitive *primitive, const cJSON *attributes,
                         const char *name, unsigned components) {
    RlGltfAccessor accessor;
    if (!rl_gltf_accessor_open(gltf, attributes, name, components, &accessor))
        return NULL;
    if (accessor.count < primitive->element_count)
        rl_gltf_report(gltf, RL_ERROR_FORMAT, "a primitive has %u vertices, but only %u of %s",
                       primitive->element_count, accessor.count, name);
    float *values = rl_gltf_alloc(gltf, primitive->vertex_count, components * sizeof(float));
    for (uint32_t i = 0; values && i < primitive->vertex_count; i++)
        rl_gltf_accessor_read(&accessor, primitive->elements ? primitive->elements[i] : i,
                              values + (size_t)i * components);
    return values;
}

static void morph(RlGltf *gltf, const RlGltfPrimitive *primitive, const char *name,
                  unsigned components, float *values) {
    const cJSON *target = rl_gltf_first(primitive->object, "targets"), *weight = primitive->weights;
    for (; target && weight && rl_gltf_spend(gltf, 1, sizeof(float));
         target = target->next, weight = weight->next) {
        float share = cJSON_IsNumber(weight) ? (float)weight->valuedouble : 0;
        if (share == 0)
            continue;
        /* A change of colour may leave out alpha. */
        unsigned given = components == 4 && rl_gltf_accessor_components(gltf, target, name) == 3
                             ? 3
                             : components;
        g_autofree float *moves = read_plain(gltf, primitive, target, name, given);
        for (size_t vertex = 0; moves && vertex < primitive->vertex_count; vertex++)
            for (size_t i = 0; i < given; i++)
                values[vertex * components + i] += share * moves[vertex * given + i];
    }
}

float *rl_gltf_primitive_read(RlGltf *gltf, const RlGltfPrimitive *primitive, const char *name,
                              unsigned components) {
    const cJSON *ids = rl_gltf_member(rl_gltf_extension(primitive->object, DRACO), "attributes");
    float *values =
        rl_gltf_member(ids, name)
            ? read_compressed(gltf, primitive, ids, name, components)
            : read_plain(gltf, primitive, rl_gltf_member(primitive->object, "attributes"), name,
                         components);
    if (values)
        morph(gltf, primitive, name, components, values);
    return values;
}
