#include "analyze/frame/camera/up-evidence.h"

#include "analyze/frame/camera/vector.h"
#include "analyze/frame/overlap.h"
#include "base/random.h"

enum { POINTS = 1024, RAYS_OF_A_POINT = 4, OUTLIERS_IN_100 = 3 };

#define ALIGNED 0.9999F /* The cosine of an angle that counts as none. */
#define WALKABLE 0.7F   /* That of the steepest ground. */
#define EYE_WEIGHT 0.18F

/* The middle of a primitive. A procedural one has no normal. */
typedef struct {
    vec3s position, normal;
    uint32_t instance;
} Point;

typedef struct {
    const RlAnalysis *analysis;
    const RlCapture *capture;
    RlTarget target;
    const RlTlas *tlas;
    RlRandom random;
    Point points[POINTS];
    uint32_t count;
    float extents[3]; /* Of the points, less a few outliers. */

    /* By axis. Rays leave the points in all directions, so hits count what is large nearby. */
    float hits, level_hits[3], level_points[3];
    float facing[3];                  /* The sum over the points of their normals' share. */
    float ground[3], ground_below[3]; /* Hits on what could be ground; those below less above. */
    float open[3];                    /* The sum of the directions that hit nothing. */
} Probes;

static bool read_point(const Probes *s, uint32_t instance, uint32_t geometry, uint32_t primitive,
                       Point *point) {
    const RlInstance *placed = &s->tlas->instances[instance];
    const RlGeometry *source = &s->capture->blases[placed->blas]->geometries[geometry];
    RlBox box = rl_geometry_primitive_box(source, primitive);
    if (rl_box_is_empty(&box))
        return false;
    *point = (Point){.instance = instance};
    rl_box_center(&box, point->position.raw);
    const float *corners[3];
    if (!source->boxes && rl_geometry_triangle(source, primitive, corners)) {
        vec3s edges[2];
        point->position = rl_vec3(corners[0]);
        for (int i = 0; i < 2; i++) {
            edges[i] = glms_vec3_sub(rl_vec3(corners[i + 1]), rl_vec3(corners[0]));
            point->position = rl_vec3_along(point->position, edges[i], 1.0F / 3);
            rl_transform_vector(placed->transform, edges[i].raw, edges[i].raw);
        }
        point->normal =
            rl_vec3_unit(glms_vec3_cross(rl_vec3_unit(edges[0]), rl_vec3_unit(edges[1])));
    }
    rl_transform_point(placed->transform, point->position.raw, point->position.raw);
    return glms_vec3_isvalid(point->position);
}

static uint64_t primitives_of(const Probes *s, uint32_t instance) {
    const RlInstance *placed = &s->tlas->instances[instance];
    const RlBlas *blas = rl_capture_instance_blas(s->capture, placed);
    return rl_instance_state(placed) == RL_STATE_ACTIVE && blas->geometry_count
               ? blas->primitive_count
               : 0;
}

static void add_point(Probes *s, uint32_t instance, uint64_t primitive) {
    const RlBlas *blas = s->capture->blases[s->tlas->instances[instance].blas];
    uint32_t geometry = 0;
    while (geometry + 1 < blas->geometry_count &&
           primitive >= blas->geometries[geometry].primitive_count)
        primitive -= blas->geometries[geometry++].primitive_count;
    if (primitive < blas->geometries[geometry].primitive_count)
        s->count += read_point(s, instance, geometry, (uint32_t)primitive, &s->points[s->count]);
}

/* By count and not by area, so that a sky dome or an endless plain has little say. */
static void choose_points(Probes *s) {
    double total = 0, passed = 0;
    for (uint32_t i = 0; i < s->tlas->instance_count; i++)
        total += (double)primitives_of(s, i);
    for (uint32_t i = 0, drawn = 0; i < s->tlas->instance_count; i++) {
        double own = (double)primitives_of(s, i);
        passed += own;
        for (; own > 0 && drawn < POINTS && (drawn + 0.5) * total / POINTS < passed; drawn++)
            add_point(s, i, (uint64_t)(own * rl_random_float(&s->random)));
    }
}

static float extent(const Probes *s, int axis) {
    float values[POINTS];
    for (uint32_t i = 0; i < s->count; i++)
        values[i] = s->points[i].position.raw[axis];
    qsort(values, s->count, sizeof *values, rl_order_floats);
    uint32_t outliers = s->count * OUTLIERS_IN_100 / 100;
    return values[s->count - 1 - outliers] - values[outliers];
}

static double size_of(const Probes *s, uint32_t instance) {
    RlBox box = rl_instance_box(s->capture, &s->tlas->instances[instance]);
    return rl_box_diagonal(&box);
}

static vec3s random_direction(RlRandom *random) {
    float z = rl_random_range(random, -1, 1), angle = rl_random_range(random, 0, 2 * GLM_PIf);
    return (vec3s){{sqrtf(1 - z * z) * cosf(angle), sqrtf(1 - z * z) * sinf(angle), z}};
}

static RlTraceResult trace(const RlAnalysis *analysis, RlTarget target, vec3s origin,
                           vec3s direction, float t_min) {
    RlRay ray = {.t_min = t_min, .t_max = FLT_MAX, .mask = 0xFF};
    rl_vec3_store(origin, ray.origin);
    rl_vec3_store(direction, ray.direction);
    RlTraceResult result;
    rl_trace_rays(rl_analysis_tracer(analysis), target, &ray, 1, NULL, &result);
    return result;
}

/* Ground is exactly level, or else a gentle slope of something much larger. */
static void look_from(Probes *s, const Point *from, float clearance) {
    vec3s direction = random_direction(&s->random);
    RlTraceResult result = trace(s->analysis, s->target, from->position, direction, clearance);
    Point to;
    if (!result.found) {
        glm_vec3_add(s->open, direction.raw, s->open);
        return;
    }
    if (!read_point(s, result.hit.instance, result.hit.geometry, result.hit.primitive, &to))
        return;
    s->hits++;
    bool larger = size_of(s, to.instance) > 4 * size_of(s, from->instance);
    for (int axis = 0; axis < 3; axis++) {
        float facing = fabsf(to.normal.raw[axis]);
        s->level_hits[axis] += facing > ALIGNED ? 1 : 0;
        if (facing > (larger ? WALKABLE : ALIGNED)) {
            /* Things are nearer to a floor than to a ceiling. */
            float height =
                result.hit.t * fabsf(direction.raw[axis]) / (s->extents[axis] + clearance);
            float weight = 1 / (1 + height * height);
            s->ground[axis] += weight;
            s->ground_below[axis] += direction.raw[axis] < 0 ? weight : -weight;
        }
    }
}

/* For each axis, the share of turned instances that are turned about it alone. */
static void count_turns(const Probes *s, float shares[3]) {
    float turned = 1;
    for (uint32_t i = 0; i < s->tlas->instance_count; i++) {
        int aligned = 0, kept = 0;
        for (size_t row = 0; row < 3; row++) {
            vec3s axis = rl_vec3_unit(rl_vec3(s->tlas->instances[i].transform + 4 * row));
            if (rl_largest_coordinate(axis.raw) > ALIGNED) {
                aligned++;
                kept = (int)row;
            }
        }
        if (aligned < 2 && primitives_of(s, i)) {
            turned++;
            shares[kept] += (float)aligned;
        }
    }
    glm_vec3_divs(shares, turned, shares);
}

static float most_of_the_others(const float values[3], int axis) {
    return fmaxf(values[(axis + 1) % 3], values[(axis + 2) % 3]);
}

/* The weights were set on game levels, terrains and single models. A ship is thin sideways and a
 * cave is open sideways, so neither of those signs is enough alone. */
static void weigh(const Probes *s, RlUpEvidence *evidence) {
    const float *extents = s->extents;
    float turns[3] = {0}, level[3], rays = (float)s->count * RAYS_OF_A_POINT;
    count_turns(s, turns);
    for (int axis = 0; axis < 3; axis++)
        level[axis] = s->hits > rays / 100 ? s->level_hits[axis] / s->hits
                                           : s->level_points[axis] / (float)s->count;
    for (int axis = 0; axis < 3; axis++) {
        float narrower = fminf(extents[(axis + 1) % 3], extents[(axis + 2) % 3]);
        float thin = narrower > 0 ? glm_clamp_zo((0.8F - extents[axis] / narrower) / 0.7F) : 0;
        float built = glm_clamp_zo((level[0] + level[1] + level[2]) / 0.4F);
        float floors = (level[axis] - most_of_the_others(level, axis)) /
                       (level[0] + level[1] + level[2] + 0.1F);
        float yaw = glm_clamp_zo(turns[axis] - most_of_the_others(turns, axis));
        float sky = fabsf(s->open[axis]) / rays;
        float terrain = glm_clamp_zo((s->facing[axis] / (float)s->count - 0.7F) / 0.15F);
        float sum = thin * (0.5F * thin + 0.3F * built + 0.4F * terrain) +
                    glm_clamp(2 * floors, 0, 0.5F) + fminf(10 * sky, 0.4F);
        bool longest = extents[axis] > 1.5F * most_of_the_others(extents, axis);
        sum = yaw + (longest ? sum / 2 : sum);
        evidence->vertical[axis] = fminf(sum, 1.5F) / 1.5F;
        evidence->rising[axis] = s->ground_below[axis] / (s->ground[axis] + rays / 100);
        evidence->sheet[axis] = level[axis] > 0.4F && most_of_the_others(level, axis) < 0.05F &&
                                fabsf(evidence->rising[axis]) < 0.25F && yaw < 0.5F;
    }
}

static void gather(const RlAnalysis *analysis, uint32_t tlas, RlUpEvidence *evidence) {
    g_autofree Probes *s = g_new0(Probes, 1);
    s->analysis = analysis;
    s->capture = rl_analysis_capture(analysis);
    s->target.index = tlas;
    s->tlas = s->capture->tlases[tlas];
    choose_points(s);
    if (s->count == 0)
        return;
    for (int axis = 0; axis < 3; axis++)
        s->extents[axis] = extent(s, axis);
    for (const Point *point = s->points; point < s->points + s->count; point++) {
        float clearance =
            1e-4F * glm_vec3_max(s->extents) + 1e-5F * rl_largest_coordinate(point->position.raw);
        for (int i = 0; i < RAYS_OF_A_POINT; i++)
            look_from(s, point, clearance);
        for (int axis = 0; axis < 3; axis++) {
            s->level_points[axis] += fabsf(point->normal.raw[axis]) > ALIGNED ? 1 : 0;
            s->facing[axis] += fabsf(point->normal.raw[axis]);
        }
    }
    weigh(s, evidence);
}

RlUpSurvey rl_up_survey(const RlAnalysis *analysis) {
    return (RlUpSurvey){analysis, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void rl_up_survey_clear(RlUpSurvey *survey) {
    g_clear_pointer(&survey->evidence, g_hash_table_unref);
}

const RlUpEvidence *rl_up_evidence(RlUpSurvey *survey, uint32_t tlas) {
    RlUpEvidence *evidence = g_hash_table_lookup(survey->evidence, GUINT_TO_POINTER(tlas));
    if (evidence)
        return evidence;
    evidence = g_new0(RlUpEvidence, 1);
    if (tlas != RL_NONE)
        gather(survey->analysis, tlas, evidence);
    g_hash_table_insert(survey->evidence, GUINT_TO_POINTER(tlas), evidence);
    return evidence;
}

void rl_up_evidence_add_eye(RlUpEvidence *evidence, const RlAnalysis *analysis, uint32_t tlas,
                            const float eye[3]) {
    for (int axis = 0; axis < 3; axis++) {
        float nearness[2]; /* Below, and above. */
        for (int side = 0; side < 2; side++) {
            vec3s direction = {{0}};
            direction.raw[axis] = side ? 1 : -1;
            RlTraceResult result =
                trace(analysis, (RlTarget){.index = tlas}, rl_vec3(eye), direction, 0);
            nearness[side] = result.found && result.hit.t > 1e-30F ? 1 / result.hit.t : 0;
        }
        if (nearness[0] + nearness[1] > 0)
            evidence->rising[axis] +=
                EYE_WEIGHT * (nearness[0] - nearness[1]) / (nearness[0] + nearness[1]);
    }
}
