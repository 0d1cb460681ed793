#include "analyze/compare/traits.h"

#include "analyze/frame/content.h"
#include "core/model/objects.h"

/* Custom indices and hit groups are left out: they change with the order, and cost nothing. */
static uint64_t key_of_instance(const RlInstance *instance) {
    return rl_key_join_floats((uint64_t)instance->mask << 8 | instance->flags, instance->transform,
                              12);
}

/* The build that stands for the instance's BLAS; RL_NONE if it has none. */
static uint32_t blas_of(const RlCapture *capture, const RlInstance *instance) {
    return rl_instance_in_tree(instance) && instance->blas < capture->blas_count
               ? rl_capture_object(capture, (RlTarget){true, instance->blas})->current
               : RL_NONE;
}

RlTraits *rl_tlas_traits(const RlCapture *capture, const RlTlasUsage *usage, GError **error) {
    RlTraits *all = rl_try_new(RlTraits, capture->tlas_count, "TLASes", error);
    for (uint32_t t = 0; all && t < capture->tlas_count; t++) {
        RlTarget target = {.index = t};
        all[t].instances = capture->tlases[t]->tally.instances;
        all[t].place[0] = log1p((double)all[t].instances);
        all[t].keys[RL_TRAIT_NAME] = rl_key_of_text(capture->tlases[t]->base.name);
        if (usage && usage->tlases[t].rays)
            all[rl_capture_object(capture, target)->current].role = RL_ROLE_CURRENT;
        else if (!all[t].role && rl_capture_is_live(capture, target))
            all[t].role = usage ? RL_ROLE_UNTRACED : RL_ROLE_CURRENT;
    }
    return all;
}

static void describe_blas(const RlBlas *blas, uint64_t content, uint64_t *keys) {
    keys[RL_TRAIT_NAME] = rl_key_of_text(blas->base.name);
    keys[RL_TRAIT_CONTENT] = content;
    keys[RL_TRAIT_PLACEMENT] = 1;
    keys[RL_TRAIT_BOUNDS] = rl_key_join_floats(rl_key_join_floats(0, blas->base.bounds.min, 3),
                                               blas->base.bounds.max, 3);
    keys[RL_TRAIT_DYNAMIC] = blas->base.build.updates > 0 || blas->base.build.full_builds > 1;
    keys[RL_TRAIT_SHAPE] = rl_key_join(blas->kind, blas->primitive_count);
    for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++)
        keys[RL_TRAIT_SHAPE] =
            rl_key_join(keys[RL_TRAIT_SHAPE], blas->geometries[g].primitive_count);
}

/* A BLAS that is dead still has a role if rays can reach it, since their work there must show. */
static void give_role(const RlCapture *capture, const RlTlas *tlas, RlRole role, RlTraits *blases) {
    for (uint32_t i = 0; i < tlas->instance_count; i++) {
        uint32_t blas = blas_of(capture, &tlas->instances[i]);
        if (blas != RL_NONE &&
            (role == RL_ROLE_CURRENT || rl_capture_is_live(capture, (RlTarget){true, blas})))
            blases[blas].role = MAX(blases[blas].role, role);
    }
}

static void place_blases(const RlCapture *capture, const RlTlas *tlas, RlRole role,
                         RlTraits *blases) {
    for (uint32_t i = 0; i < tlas->instance_count; i++) {
        const RlInstance *instance = &tlas->instances[i];
        uint32_t index = blas_of(capture, instance);
        if (index == RL_NONE || blases[index].role != role)
            continue;
        RlTraits *blas = &blases[index];
        float centre[3];
        rl_box_center(&capture->blases[index]->base.bounds, centre);
        rl_transform_point(instance->transform, centre, centre);
        blas->keys[RL_TRAIT_PLACEMENT] += key_of_instance(instance);
        blas->instances++;
        for (int axis = 0; axis < 3; axis++)
            blas->place[axis] += (centre[axis] - blas->place[axis]) / (double)blas->instances;
    }
}

RlTraits *rl_blas_traits(const RlCapture *capture, const RlTlasUsage *usage, const RlTraits *tlases,
                         RlJob *job, GError **error) {
    g_autofree uint64_t *contents = rl_content_hashes(capture, job, error);
    RlTraits *all = contents ? rl_try_new(RlTraits, capture->blas_count, "BLASes", error) : NULL;
    if (!all)
        return NULL;
    for (uint32_t i = 0; i < capture->blas_count; i++)
        describe_blas(capture->blases[i], contents[i], all[i].keys);
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        RlRole role = usage && usage->tlases[t].rays ? RL_ROLE_CURRENT : tlases[t].role;
        if (role)
            give_role(capture, capture->tlases[t], role, all);
    }
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        if (tlases[t].role)
            place_blases(capture, capture->tlases[t], tlases[t].role, all);
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        if (all[i].role == RL_ROLE_UNTRACED)
            all[i].instances = 0;
        else if (rl_capture_is_live(capture, (RlTarget){true, i}))
            all[i].role = RL_ROLE_CURRENT;
    }
    return all;
}

/* The same on both sides for a pair of BLASes, and else different. */
static uint64_t identity_of_blas(const RlPairing *blases, RlSide side, uint32_t blas) {
    if (blas == RL_NONE || side == RL_BEFORE)
        return blas;
    uint32_t partner = blases->partners[side][blas];
    return partner != RL_NONE ? partner : UINT64_C(1) << 32 | blas;
}

void rl_tlas_traits_add_contents(RlTraits *tlases, const RlCapture *capture,
                                 const RlPairing *blases, RlSide side) {
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        const RlTlas *tlas = capture->tlases[t];
        uint64_t *keys = tlases[t].keys;
        if (!tlases[t].role || !rl_structure_contents_known(&tlas->base))
            continue;
        keys[RL_TRAIT_CONTENT] = keys[RL_TRAIT_SHAPE] = 1;
        for (uint32_t i = 0; i < tlas->instance_count; i++) {
            const RlInstance *instance = &tlas->instances[i];
            if (!rl_instance_in_tree(instance))
                continue;
            uint64_t blas = identity_of_blas(blases, side, blas_of(capture, instance));
            keys[RL_TRAIT_CONTENT] += rl_key_join(blas, key_of_instance(instance));
            keys[RL_TRAIT_SHAPE] += rl_key_join(blas, 0);
        }
    }
}
