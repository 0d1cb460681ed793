#include "analyze/compare/ray-profile.h"

#include "analyze/frame/pass.h"
#include "core/model/camera.h"

#include <cglm/vec3.h>

enum { SAMPLED_BLOCKS = 16 };

typedef struct {
    RlRayProfile *profile;
    const uint32_t *tlases;
    uint64_t settings; /* A bit for each combination that a ray has, by its key. */
    double directions[3];
    RlRay first;
    bool lengths_vary;
} Sample;

static bool add_block(const RlVisit *visit, void *data, GError **error) {
    Sample *sample = data;
    RlRayProfile *profile = sample->profile;
    for (uint32_t i = 0; i < visit->block->ray_count; i++) {
        RlRay ray = visit->block->rays[i].ray;
        uint32_t tlas = rl_replay_tlas(&visit->block->rays[i], sample->tlases);
        sample->settings |= UINT64_C(1)
                            << rl_key_join(tlas, ray.flags << 8 | (ray.mask & 0xFF)) % 64;
        float length = glm_vec3_norm(ray.direction);
        if (!isnormal(length) || !glm_vec3_isvalid(ray.origin))
            continue;
        if (!profile->sampled++)
            sample->first = ray;
        sample->lengths_vary |= ray.t_max != sample->first.t_max;
        profile->one_origin &= glm_vec3_eqv(ray.origin, sample->first.origin);
        profile->content = rl_key_join_floats(rl_key_join_floats(profile->content, ray.origin, 3),
                                              ray.direction, 3);
        for (int axis = 0; axis < 3; axis++)
            sample->directions[axis] += ray.direction[axis] / length;
    }
    return true;
}

RlRayProfile rl_ray_profile(const RlCapture *capture, uint32_t index, const uint32_t *tlases,
                            RlJob *job) {
    const RlDispatch *dispatch = &capture->dispatches[index];
    const RlRayTotals *totals = rl_dispatch_ray_totals(dispatch, job, NULL);
    RlRayProfile profile = {.rays = totals ? totals->rays : 0, .one_origin = true};
    Sample sample = {&profile, tlases};
    uint32_t blocks = profile.rays ? rl_dispatch_blocks(dispatch) : 0;
    for (uint32_t b = 0; b < blocks && (b = rl_dispatch_next_block(dispatch, b)) < blocks;
         b += 1 + blocks / SAMPLED_BLOCKS) {
        g_autoptr(GError) ignored = NULL;
        RlPass pass = {dispatch, .visitors = {{add_block, &sample}}, .filter = rl_filter_block(b)};
        rl_pass_run_in_order(&pass, job, &ignored);
    }
    for (int axis = 0; axis < 3; axis++)
        profile.direction[axis] =
            (float)(sample.directions[axis] / (double)MAX(profile.sampled, 1));
    profile.kind = rl_key_join(rl_key_join(rl_key_of_text(dispatch->api), sample.settings),
                               glm_vec3_norm(profile.direction) > 0.999F ? 2 : profile.one_origin);
    profile.kind = rl_key_join_floats(profile.kind, &sample.first.t_max, !sample.lengths_vary);
    return profile;
}

bool rl_aim_stays(const RlDispatch *const dispatches[RL_SIDES],
                  const RlRayProfile profiles[RL_SIDES], bool renamed) {
    vec3 in_world[RL_SIDES], in_view[RL_SIDES], axes[3];
    bool from_eye = true, simulated = !renamed;
    float tolerance = 0.01F;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        const RlRayProfile *profile = &profiles[side];
        memcpy(in_world[side], profile->direction, sizeof(vec3));
        rl_camera_axes(&dispatches[side]->camera, axes[0], axes[1], axes[2]);
        for (int axis = 0; axis < 3; axis++)
            in_view[side][axis] = glm_vec3_dot(in_world[side], axes[axis]);
        /* Rays through a lens have many origins, but fan out around the line of sight. */
        from_eye &= profile->one_origin ||
                    (in_view[side][2] > 0.5F && hypotf(in_view[side][0], in_view[side][1]) < 0.02F);
        simulated &= dispatches[side]->simulated; /* Then all its rays follow from the camera. */
        /* Two standard errors of the mean. */
        tolerance +=
            2 * sqrtf(fabsf(1 - glm_vec3_norm2(in_world[side])) / (float)MAX(profile->sampled, 1));
    }
    return from_eye || simulated || glm_vec3_distance(in_world[0], in_world[1]) < tolerance ||
           glm_vec3_distance(in_view[0], in_view[1]) < tolerance;
}
