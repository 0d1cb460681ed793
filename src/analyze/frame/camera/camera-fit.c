/* A camera's rays cross a plane in front of it at points that are linear in their launch's
 * coordinates. Jitter and checkerboards are noise on top of that. A lens is noise too, but it moves
 * a ray's origin and its slope in proportion, so it can be taken out. */
#include "analyze/frame/camera/camera-fit.h"

#include "core/model/camera.h"

enum { FEWEST_RAYS = 6, FEWEST_UNORDERED_RAYS = 200, ITERATIONS = 12, ORIGINS_TRIED = 12 };

#define ROUNDING 1e-6      /* Of a coordinate, relative to its size. */
#define PARALLEL 1e-4      /* Slopes that spread less than this are an orthographic camera's. */
#define WORST_FIT 0.15     /* The residual over the spread that the picture explains. */
#define LEAST_FORWARD 0.1F /* The cosine of the widest angle that a flat picture can have. */
#define WIDEST_SLOPE 1.2F  /* Half the height at which a curved picture is shown: 100 degrees. */
#define CORNER 0.8F        /* The corners of a picture lie beyond this on both axes. */
#define MIDDLE 0.3F        /* A curved picture is nearly flat within this on both axes. */

typedef struct {
    RlSampledRay *rays;
    size_t count;
} Rays;

static vec3s origin_of(const RlSampledRay *sample) {
    return rl_vec3(sample->ray.origin);
}

static vec3s direction_of(const RlSampledRay *sample) {
    return rl_vec3_unit(rl_vec3(sample->ray.direction));
}

/* Without the square root, which could overflow. */
static float gap(vec3s a, vec3s b) {
    return rl_largest_coordinate(glms_vec3_sub(a, b).raw);
}

static void keep(Rays *kept, size_t index) {
    RlSampledRay other = kept->rays[kept->count];
    kept->rays[kept->count++] = kept->rays[index];
    kept->rays[index] = other;
}

/* Other rays may be traced just as the camera's are, but start all over the scene. This keeps those
 * around the densest fifth of the origins. */
static Rays around_the_eye(Rays all) {
    g_autofree float *gaps = g_new(float, all.count);
    float reach = INFINITY;
    vec3s centre = {{0}};
    for (size_t k = 0; k < ORIGINS_TRIED && reach > 0; k++) {
        vec3s origin = origin_of(&all.rays[(2 * k + 1) * all.count / ORIGINS_TRIED / 2]);
        for (size_t i = 0; i < all.count; i++)
            gaps[i] = gap(origin, origin_of(&all.rays[i]));
        qsort(gaps, all.count, sizeof *gaps, rl_order_floats);
        float fifth = gaps[MAX(all.count / 5, FEWEST_RAYS - 1)];
        if (fifth < reach) {
            reach = fifth;
            centre = origin;
        }
    }
    reach = 8 * reach + (float)ROUNDING * rl_largest_coordinate(centre.raw);
    Rays kept = {all.rays};
    for (size_t i = 0; i < all.count; i++)
        if (gap(centre, origin_of(&all.rays[i])) <= reach)
            keep(&kept, i);
    return kept;
}

static vec3s mean_direction(Rays rays) {
    vec3s sum = {{0}};
    for (size_t i = 0; i < rays.count; i++)
        sum = glms_vec3_add(sum, direction_of(&rays.rays[i]));
    return rl_vec3_unit(sum);
}

/* The variables of a ray: where its launch is, its slopes, where it crosses the plane of the first
 * origin, and how far in front of that plane it starts. */
enum { X, Y, SLOPE, CROSSING = SLOPE + 2, DEPTH = CROSSING + 2, VARIABLES };

typedef struct {
    vec3s base, forward, axes[2];
    double mean[VARIABLES], covariance[VARIABLES][VARIABLES];
} Moments;

static void face(Moments *m, vec3s forward, vec3s up) {
    RlCamera camera = {0};
    rl_vec3_store(forward, camera.target);
    rl_vec3_store(up, camera.up);
    rl_camera_axes(&camera, m->axes[0].raw, m->axes[1].raw, m->forward.raw);
}

static vec3s in_world(const Moments *m, const double v[2]) {
    return rl_vec3_along(glms_vec3_scale(m->axes[0], (float)v[0]), m->axes[1], (float)v[1]);
}

static bool read_variables(const Moments *m, const RlSampledRay *sample, double v[VARIABLES]) {
    vec3s direction = direction_of(sample), offset = glms_vec3_sub(origin_of(sample), m->base);
    float ahead = glms_vec3_dot(direction, m->forward);
    v[X] = sample->x;
    v[Y] = sample->y;
    v[DEPTH] = glms_vec3_dot(offset, m->forward);
    for (int i = 0; i < 2; i++) {
        v[SLOPE + i] = glms_vec3_dot(direction, m->axes[i]) / ahead;
        v[CROSSING + i] = glms_vec3_dot(offset, m->axes[i]) - v[SLOPE + i] * v[DEPTH];
    }
    return ahead > LEAST_FORWARD;
}

static bool measure(Rays rays, Moments *m) {
    double sums[VARIABLES] = {0}, products[VARIABLES][VARIABLES] = {0}, v[VARIABLES];
    for (size_t i = 0; i < rays.count; i++) {
        if (!read_variables(m, &rays.rays[i], v))
            return false;
        for (int a = 0; a < VARIABLES; a++) {
            sums[a] += v[a];
            for (int b = 0; b < VARIABLES; b++)
                products[a][b] += v[a] * v[b];
        }
    }
    for (int a = 0; a < VARIABLES; a++)
        m->mean[a] = sums[a] / (double)rays.count;
    for (int a = 0; a < VARIABLES; a++)
        for (int b = 0; b < VARIABLES; b++)
            m->covariance[a][b] = products[a][b] / (double)rays.count - m->mean[a] * m->mean[b];
    double xy = m->covariance[X][Y]; /* Launches along one line show no picture. */
    return xy * xy < 0.95 * m->covariance[X][X] * m->covariance[Y][Y];
}

/* A pair of variables as a linear function of the launch's coordinates. */
typedef struct {
    double centre[2], by[2][2]; /* by[X] and by[Y] are its change from the middle to an edge. */
} Plane;

static double dot(const double a[2], const double b[2]) {
    return a[0] * b[0] + a[1] * b[1];
}

static Plane regress(const Moments *m, int pair) {
    const double(*c)[VARIABLES] = m->covariance;
    double determinant = c[X][X] * c[Y][Y] - c[X][Y] * c[X][Y];
    Plane plane;
    for (int i = 0; i < 2; i++) {
        const double *with = c[pair + i];
        plane.by[X][i] = (with[X] * c[Y][Y] - with[Y] * c[X][Y]) / determinant;
        plane.by[Y][i] = (with[Y] * c[X][X] - with[X] * c[X][Y]) / determinant;
        plane.centre[i] =
            m->mean[pair + i] - plane.by[X][i] * m->mean[X] - plane.by[Y][i] * m->mean[Y];
    }
    return plane;
}

/* The covariance of two pairs that the launch's coordinates leave unexplained. */
static double residual(const Moments *m, int a, int b) {
    Plane plane = regress(m, a);
    double sum = 0;
    for (int i = 0; i < 2; i++)
        sum += m->covariance[a + i][b + i] - plane.by[X][i] * m->covariance[X][b + i] -
               plane.by[Y][i] * m->covariance[Y][b + i];
    return a == b ? fmax(sum, 0) : sum;
}

/* The standard deviation of what it explains along one coordinate. */
static double spread(const Moments *m, const Plane *plane, int along) {
    return sqrt(dot(plane->by[along], plane->by[along]) * m->covariance[along][along]);
}

typedef struct {
    Moments moments;
    Plane picture;   /* Of slopes, or of an orthographic camera's crossings. */
    double noise;    /* The standard deviation about that plane. */
    double setback;  /* From the plane of the first origin back to the eye. */
    double aperture; /* The standard deviation of origins that the picture does not explain. */
    bool orthographic;
} Solution;

static void solve_perspective(Solution *s, size_t count) {
    const Moments *m = &s->moments;
    Plane slopes = regress(m, SLOPE), crossings = regress(m, CROSSING);
    double lens = residual(m, CROSSING, CROSSING), shared = residual(m, SLOPE, CROSSING);
    double focus = lens > 0 ? fmin(shared / lens, 0) : 0, scatter = residual(m, SLOPE, SLOPE);
    /* Rays to one light would be all lens and no picture, so a lens never explains everything. */
    s->noise = sqrt(fmax(scatter - focus * shared, 0.002 * scatter));
    s->setback = (dot(crossings.by[X], slopes.by[X]) + dot(crossings.by[Y], slopes.by[Y])) /
                 (dot(slopes.by[X], slopes.by[X]) + dot(slopes.by[Y], slopes.by[Y]));
    s->picture = slopes;
    double narrowest = fmin(spread(m, &slopes, X), spread(m, &slopes, Y));
    if (fabs(s->setback) * narrowest > 4 * s->aperture / sqrt((double)count))
        return;
    s->setback = 0;
    for (int i = 0; i < 2; i++) {
        s->picture.centre[i] -= focus * (crossings.centre[i] - m->mean[CROSSING + i]);
        for (int along = X; along <= Y; along++)
            s->picture.by[along][i] -= focus * crossings.by[along][i];
    }
}

/* Slopes are linear only about the true direction of view, so it turns to that in steps. */
static bool solve(Rays rays, Solution *s) {
    Moments *m = &s->moments;
    if (rays.count < FEWEST_RAYS)
        return false;
    m->base = origin_of(rays.rays);
    vec3s forward = mean_direction(rays);
    for (int step = 0; step < ITERATIONS; step++) {
        face(m, forward, (vec3s){{0, 1, 0}});
        if (!measure(rays, m))
            return false;
        s->aperture = sqrt(residual(m, CROSSING, CROSSING));
        s->orthographic =
            m->covariance[SLOPE][SLOPE] + m->covariance[SLOPE + 1][SLOPE + 1] < PARALLEL * PARALLEL;
        if (s->orthographic) {
            s->picture = regress(m, CROSSING);
            s->noise = s->aperture;
            s->setback = 0;
            break;
        }
        solve_perspective(s, rays.count);
        double turn[2]; /* A turn changes a slope by that turn times 1 plus its square. */
        for (int i = 0; i < 2; i++)
            turn[i] = s->picture.centre[i] / (1 + m->covariance[SLOPE + i][SLOPE + i]);
        if (dot(turn, turn) < ROUNDING * ROUNDING)
            break;
        forward = glms_vec3_add(m->forward, in_world(m, turn));
    }
    return true;
}

/* The noise over the picture's smaller spread. */
static double misfit(const Solution *s) {
    return s->noise /
           fmin(spread(&s->moments, &s->picture, X), spread(&s->moments, &s->picture, Y));
}

static bool is_a_picture(const Solution *s, uint32_t width, uint32_t height) {
    const double *across = s->picture.by[X], *down = s->picture.by[Y];
    double sizes[2] = {sqrt(dot(across, across)), sqrt(dot(down, down))};
    double launch = 2 * fmax(sizes[X] / width, sizes[Y] / height);
    return (misfit(s) < WORST_FIT || (s->noise < 0.7 * launch && misfit(s) < 0.6)) &&
           fabs(dot(across, down)) < 0.2 * sizes[X] * sizes[Y];
}

static vec3s eye_of(const Solution *s) {
    const Moments *m = &s->moments;
    Plane crossings = regress(m, CROSSING);
    bool at_the_eye = !s->orthographic && s->setback == 0;
    vec3s eye =
        glms_vec3_add(m->base, in_world(m, at_the_eye ? &m->mean[CROSSING] : crossings.centre));
    return rl_vec3_along(eye, m->forward, (float)(s->setback == 0 ? m->mean[DEPTH] : -s->setback));
}

typedef struct {
    double least, most;
} Span;

#define EMPTY_SPAN ((Span){INFINITY, -INFINITY})

static void widen(Span *span, double value) {
    *span = (Span){fmin(span->least, value), fmax(span->most, value)};
}

/* Rays that start on surfaces, or end at them or at a light, start and end at any depth. A camera's
 * do so on a plane or a sphere. */
static bool starts_and_ends_evenly(Rays rays, const Solution *s) {
    enum { START_DEPTH, START_RADIUS, END_T, END_DEPTH, END_RADIUS, SPANS };
    Span spans[SPANS] = {EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN};
    vec3s eye = eye_of(s), forward = s->moments.forward;
    for (size_t i = 0; i < rays.count; i++) {
        const RlRay *ray = &rays.rays[i].ray;
        vec3s offset = glms_vec3_sub(rl_vec3(ray->origin), eye), along = rl_vec3(ray->direction);
        double end = fminf(ray->t_max, FLT_MAX);
        widen(&spans[START_DEPTH], glms_vec3_dot(offset, forward));
        widen(&spans[START_RADIUS], glms_vec3_dot(offset, rl_vec3_unit(along)));
        widen(&spans[END_T], end);
        widen(&spans[END_DEPTH], end * glms_vec3_dot(along, forward));
        widen(&spans[END_RADIUS], end * glms_vec3_dot(along, rl_vec3_unit(along)));
    }
    double slack = 4 * ROUNDING * rl_largest_coordinate(eye.raw);
    slack += s->orthographic ? 1e-3 * spread(&s->moments, &s->picture, Y)
                             : 0.01 * fabs(spans[START_DEPTH].least) + 4 * s->aperture;
    bool starts = false, ends = false;
    for (int i = START_DEPTH; i <= START_RADIUS; i++)
        starts |= spans[i].most - spans[i].least <= slack && spans[i].least >= -slack;
    for (int i = END_T; i <= END_RADIUS; i++)
        ends |= spans[i].most <= 1.002 * spans[i].least;
    return starts && ends;
}

static bool try_rays(Rays rays, uint32_t width, uint32_t height, Solution *s) {
    return solve(rays, s) && is_a_picture(s, width, height) && starts_and_ends_evenly(rays, s);
}

/* Renumbers the launches so that they span the picture. `spans` are what they spanned before. */
static void stretch(Rays rays, const Span spans[2]) {
    for (size_t i = 0; i < rays.count; i++) {
        float *at[2] = {&rays.rays[i].x, &rays.rays[i].y};
        for (int k = X; k <= Y; k++)
            *at[k] = (float)((*at[k] - spans[k].least) * 2 / (spans[k].most - spans[k].least) - 1);
    }
}

/* The picture fills the dispatch, even if few launches trace; or the dispatch is larger than the
 * picture. The wrong one of the two has its middle off the direction of view, and fits worse. */
static bool try_flat(Rays rays, uint32_t width, uint32_t height, Solution *s) {
    bool found = try_rays(rays, width, height, s);
    Rays copy = {g_memdup2(rays.rays, rays.count * sizeof *rays.rays), rays.count};
    Span spans[2] = {EMPTY_SPAN, EMPTY_SPAN};
    for (size_t i = 0; i < rays.count; i++)
        for (int side = -1; side <= 1; side += 2) {
            widen(&spans[X], rays.rays[i].x + (double)side / width);
            widen(&spans[Y], rays.rays[i].y + (double)side / height);
        }
    stretch(copy, spans);
    Solution part;
    if (try_rays(copy, width, height, &part) && !part.orthographic &&
        (!found || (misfit(s) > 1e-3 && misfit(&part) < 0.7 * misfit(s)))) {
        *s = part;
        found = true;
    }
    g_free(copy.rays);
    return found;
}

/* A fisheye or a panorama. */
static bool try_curved(Rays *rays, uint32_t width, uint32_t height, Solution *s) {
    Rays middle = {rays->rays};
    for (size_t i = 0; i < rays->count; i++)
        if (fabsf(rays->rays[i].x) < MIDDLE && fabsf(rays->rays[i].y) < MIDDLE)
            keep(&middle, i);
    if (!try_rays(middle, width, height, s) || s->orthographic || s->setback != 0)
        return false;
    *rays = middle;
    return true;
}

/* Gives each ray the place in a level picture that its direction points to, and returns the
 * picture's size at a depth of 1. False unless they fill its corners, as a spot light's do not. */
static bool place_by_direction(Rays rays, int up_axis, double size[2]) {
    Moments m = {origin_of(rays.rays)};
    vec3s forward = mean_direction(rays), up = {{0}};
    up.raw[up_axis] = 1;
    Span spans[2];
    for (int step = 0; step < ITERATIONS; step++) {
        face(&m, forward, up);
        spans[X] = spans[Y] = EMPTY_SPAN;
        for (size_t i = 0; i < rays.count; i++) {
            double v[VARIABLES];
            if (!read_variables(&m, &rays.rays[i], v))
                return false;
            widen(&spans[X], rays.rays[i].x = (float)v[SLOPE]);
            widen(&spans[Y], rays.rays[i].y = (float)-v[SLOPE + 1]);
        }
        const double turn[2] = {(atan(spans[X].least) + atan(spans[X].most)) / 4,
                                -(atan(spans[Y].least) + atan(spans[Y].most)) / 4};
        forward = glms_vec3_add(m.forward, in_world(&m, turn));
    }
    for (int k = X; k <= Y; k++)
        size[k] = spans[k].most - spans[k].least;
    if (!(fmin(size[X], size[Y]) > 10 * PARALLEL))
        return false;
    stretch(rays, spans);
    unsigned corners = 0;
    for (size_t i = 0; i < rays.count; i++)
        if (fabsf(rays.rays[i].x) > CORNER && fabsf(rays.rays[i].y) > CORNER)
            corners |= 1U << ((rays.rays[i].x > 0) + 2 * (rays.rays[i].y > 0));
    return corners == 0xF;
}

/* Launches in one dimension, or in tiles. The picture is taken to be level, and wider than high. */
static bool try_unordered(Rays rays, Solution *s) {
    static const int axes[] = {1, 2, 0};
    int best = -1;
    double least = INFINITY, size[2];
    for (int i = 0; i < 3 && rays.count >= FEWEST_UNORDERED_RAYS; i++) {
        if (!place_by_direction(rays, axes[i], size))
            continue;
        double area = size[X] * size[Y] * (size[X] > 0.95 * size[Y] ? 1 : 1.2);
        if (area < 0.995 * least) {
            least = area;
            best = axes[i];
        }
    }
    /* Any directions fit when they are their own coordinates, so the origins must tell. */
    return best >= 0 && place_by_direction(rays, best, size) &&
           try_rays(rays, UINT32_MAX, UINT32_MAX, s) && s->setback >= 0;
}

bool rl_camera_fit(RlSampledRay *samples, size_t *count, uint32_t width, uint32_t height,
                   RlCameraFit *fit) {
    if (*count < FEWEST_RAYS)
        return false;
    Rays rays = around_the_eye((Rays){samples, *count});
    Solution s;
    bool flat = try_flat(rays, width, height, &s);
    bool curved = !flat && try_curved(&rays, width, height, &s);
    if (!flat && !curved && !try_unordered(rays, &s))
        return false;
    const Moments *m = &s.moments;
    *count = rays.count;
    *fit = (RlCameraFit){.eye = eye_of(&s),
                         .forward = m->forward,
                         .has_rows = flat || curved,
                         .precision = (float)(misfit(&s) / sqrt((double)rays.count)),
                         .orthographic = s.orthographic,
                         .half_height = (float)sqrt(dot(s.picture.by[Y], s.picture.by[Y])),
                         .near = s.setback == 0 ? 0 : (float)(s.setback + m->mean[DEPTH])};
    if (curved)
        fit->half_height = fminf(fit->half_height, WIDEST_SLOPE);
    fit->right = rl_vec3_unit(in_world(m, s.picture.by[X]));
    fit->top = glms_vec3_cross(fit->right, m->forward);
    if (glms_vec3_dot(fit->top, in_world(m, s.picture.by[Y])) > 0)
        fit->top = glms_vec3_negate(fit->top);
    return true;
}
