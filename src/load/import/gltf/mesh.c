#include "load/import/gltf/mesh.h"

#include "load/import/gltf/material.h"

/* Adds what one set of four joints a vertex contributes. False if there is no such set. */
static bool add_joint_set(RlGltf *gltf, const RlGltfPrimitive *primitive, const RlGltfPose *pose,
                          unsigned set, const float *rest, float *posed) {
    g_autofree char *joints_name = g_strdup_printf("JOINTS_%u", set);
    g_autofree char *weights_name = g_strdup_printf("WEIGHTS_%u", set);
    g_autofree float *joints = rl_gltf_primitive_read(gltf, primitive, joints_name, 4);
    g_autofree float *weights = rl_gltf_primitive_read(gltf, primitive, weights_name, 4);
    if (!joints || !weights)
        return false;
    for (size_t i = 0; i < (size_t)4 * primitive->vertex_count; i++) {
        if (weights[i] == 0)
            continue;
        if (!(joints[i] >= 0 && (double)joints[i] < pose->joint_count))
            return rl_gltf_fail(gltf, "a vertex uses joint %g, but its skin has only %u",
                                (double)joints[i], pose->joint_count);
        float moved[3];
        rl_transform_point(pose->joints + 12 * (size_t)joints[i], rest + i / 4 * 3, moved);
        for (size_t axis = 0; axis < 3; axis++)
            posed[i / 4 * 3 + axis] += weights[i] * moved[axis];
    }
    return true;
}

static void apply_skin(RlGltf *gltf, const RlGltfPrimitive *primitive, const RlGltfPose *pose,
                       float **positions) {
    float *posed = rl_gltf_alloc(gltf, primitive->vertex_count, sizeof(float[3]));
    unsigned sets = 0;
    while (posed && add_joint_set(gltf, primitive, pose, sets, *positions, posed))
        sets++;
    g_free(sets > 0 ? *positions : posed);
    if (sets > 0)
        *positions = posed;
}

/* Returns whether it is double-sided. */
static bool add_geometry(RlGltf *gltf, RlBlas *blas, const cJSON *object, const RlGltfPose *pose) {
    g_auto(RlGltfPrimitive) primitive = {0};
    float *positions = rl_gltf_primitive_open(gltf, object, pose->weights, &primitive)
                           ? rl_gltf_primitive_read(gltf, &primitive, "POSITION", 3)
                           : NULL;
    if (primitive.empty)
        rl_imported_scene_warn(gltf->scene, "An empty primitive of %s is left out.",
                               blas->base.name ? blas->base.name : "a mesh");
    if (!positions)
        return false;

    if (pose->joints)
        apply_skin(gltf, &primitive, pose, &positions);
    blas->geometries[blas->geometry_count++] =
        (RlGeometry){.primitive_count = primitive.triangle_count,
                     .vertex_count = primitive.vertex_count,
                     .vertices = positions,
                     .indices = g_steal_pointer(&primitive.indices)};
    return !gltf->error && rl_gltf_apply_material(gltf, &primitive);
}

uint8_t rl_gltf_add_mesh(RlGltf *gltf, const cJSON *mesh, const RlGltfPose *pose) {
    size_t count = (size_t)cJSON_GetArraySize(rl_gltf_member(mesh, "primitives"));
    if (!rl_gltf_spend(gltf, count + 1, 4 * sizeof(RlGeometry)))
        return 0;
    RlBlas *blas =
        rl_imported_scene_add_blas(gltf->scene, rl_gltf_string(mesh, "name"), count, &gltf->error);
    uint8_t flags = 0;
    for (const cJSON *primitive = rl_gltf_first(mesh, "primitives"); primitive && !gltf->error;
         primitive = primitive->next)
        if (add_geometry(gltf, blas, primitive, pose))
            flags = RL_INSTANCE_CULL_DISABLE;
    return flags;
}
