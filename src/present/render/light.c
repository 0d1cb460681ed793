#include "present/render/light.h"

#include "analyze/frame/camera/vector.h"

enum { PROBES_ACROSS = 16, PROBES = PROBES_ACROSS * PROBES_ACROSS };

#define CULL_FLAGS (RL_RAY_CULL_BACK_FACING | RL_RAY_CULL_FRONT_FACING)

/* The lamp is full below the first share of the view that the sun reaches, and out at the second.
 */
#define SUNLESS 0.1F
#define SUNNY 0.35F

RlLight rl_daylight(RlUpAxis up_axis) {
    RlLight light = {0};
    unsigned up = up_axis % 3;
    light.sky[up] = up_axis < RL_UP_MINUS_X ? 1 : -1;
    light.sun[up] = 0.77F * light.sky[up];
    light.sun[(up + 1) % 3] = 0.58F;
    light.sun[(up + 2) % 3] = -0.27F;
    return light;
}

static vec3s point_of(const RlRay *ray, float t) {
    return rl_vec3_along(rl_vec3(ray->origin), rl_vec3(ray->direction), t);
}

RlRay rl_light_shadow_ray(const RlLight *light, const RlRay *ray, float t, const float normal[3]) {
    vec3s point = point_of(ray, t);
    float clearance = 1e-4F * t + 1e-5F * rl_largest_coordinate(point.raw);
    RlRay shadow = {.t_max = FLT_MAX, .flags = RL_RAY_TERMINATE_ON_FIRST_HIT, .mask = ray->mask};
    /* It runs against the light, so it must cull the other side of what the sun would. */
    if (ray->flags & CULL_FLAGS)
        shadow.flags |= ~ray->flags & CULL_FLAGS;
    rl_vec3_store(rl_vec3_along(point, rl_vec3(normal), clearance), shadow.origin);
    memcpy(shadow.direction, light->sun, sizeof shadow.direction);
    return shadow;
}

void rl_light_adapt(RlLight *light, const RlView *view, const RlProjection *p, const RlRay *probe) {
    const RlTracer *tracer = rl_analysis_tracer(view->viewed->analysis);
    const RlTraceOptions options = {.hidden = rl_node_bits(view->hidden)};
    RlRay rays[PROBES];
    RlTraceResult results[PROBES];
    for (int y = 0; y < PROBES_ACROSS; y++)
        for (int x = 0; x < PROBES_ACROSS; x++) {
            RlRay *ray = &rays[y * PROBES_ACROSS + x];
            *ray = rl_projection_ray(p, ((float)x + 0.5F) * p->width / PROBES_ACROSS,
                                     ((float)y + 0.5F) * p->height / PROBES_ACROSS);
            ray->flags = probe->flags;
            ray->mask = probe->mask;
        }
    rl_trace_rays(tracer, view->viewed->target, rays, PROBES, &options, results);
    float distances[PROBES];
    size_t hits = 0, shaded = 0;
    for (size_t i = 0; i < PROBES; i++) {
        if (!results[i].found)
            continue;
        vec3s back = glms_vec3_negate(rl_vec3(rays[i].direction));
        distances[hits] = results[i].hit.t;
        rays[hits++] = rl_light_shadow_ray(light, &rays[i], results[i].hit.t, back.raw);
    }
    if (hits == 0)
        return;
    rl_trace_rays(tracer, view->viewed->target, rays, hits, &options, results);
    for (size_t i = 0; i < hits; i++)
        shaded += results[i].found;
    /* The background counts as sunny, so that an object seen from outside keeps its shady side. */
    float sunny = 1 - (float)shaded / PROBES;
    qsort(distances, hits, sizeof *distances, rl_order_floats);
    light->reach = distances[hits * 3 / 4];
    light->indoors = light->reach > 0 ? rl_saturate((SUNNY - sunny) / (SUNNY - SUNLESS)) : 0;
    /* Off the line of sight, so that surfaces that face the eye alike still differ. */
    vec3s lamp = rl_vec3_along(rl_vec3(p->eye), rl_vec3(p->right), -0.12F * light->reach);
    rl_vec3_store(rl_vec3_along(lamp, rl_vec3(p->up), 0.08F * light->reach), light->lamp);
}

/* It fades with distance, which tells parallel walls apart. A fill from the sun's side, which
 * nothing blocks, gives each side of a room its own tone. */
static float lamplight(const RlLight *light, vec3s point, vec3s normal) {
    vec3s offset = glms_vec3_divs(glms_vec3_sub(rl_vec3(light->lamp), point), light->reach);
    float facing = rl_saturate(glms_vec3_dot(normal, rl_vec3_unit(offset)));
    float fill = 0.5F + 0.5F * glms_vec3_dot(normal, rl_vec3(light->sun));
    return (0.75F * facing + 0.65F * fill * fill) / (1 + 1.6F * glms_vec3_norm2(offset));
}

/* Squaring and the square root stand in for the sRGB curve. */
uint32_t rl_light_surface(const RlLight *light, uint32_t color, const RlRay *ray, float t,
                          const float normal[3], float sun) {
    static const float sunlight[3] = {0.72F, 0.65F, 0.52F}, sky[3] = {0.25F, 0.29F, 0.37F},
                       ground[3] = {0.13F, 0.115F, 0.10F}, lamp[3] = {1, 0.95F, 0.86F};
    vec3s n = rl_vec3(normal);
    float sunlit = sun * rl_saturate(glms_vec3_dot(n, rl_vec3(light->sun)));
    float skyward = 0.5F + 0.5F * glms_vec3_dot(n, rl_vec3(light->sky));
    float head_on = -0.16F * glms_vec3_dot(n, rl_vec3(ray->direction)), out[3];
    float lamplit = light->indoors > 0 ? light->indoors * lamplight(light, point_of(ray, t), n) : 0;
    for (int i = 0; i < 3; i++) {
        float ambient = ground[i] + (sky[i] - ground[i]) * skyward + head_on;
        out[i] =
            (0.04F + 0.96F * rl_color_channel(color, i)) *
            sqrtf(sunlight[i] * sunlit + ambient * (1 - 0.6F * light->indoors) + lamp[i] * lamplit);
    }
    return rl_color_pack(out[0], out[1], out[2]);
}
