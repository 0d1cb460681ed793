/* Ear clipping. Only the neighbours of a clipped ear are tried again, and a k-d tree finds the
 * corners inside a candidate, so that a face of many corners does not take quadratic time. */
#include "load/import/polygon.h"

#include "capture/writer/order.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PASSES = 8, MAX_DEPTH = 64 };

/* The polygon as seen along the axis that it faces most, from where it is counter-clockwise. */
typedef struct {
    const float *vertices;
    size_t across, up;
} Plane;

typedef struct {
    float x, y;
} Point;

static Point project(const Plane *plane, size_t vertex) {
    return (Point){plane->vertices[3 * vertex + plane->across],
                   plane->vertices[3 * vertex + plane->up]};
}

static double turn(Point a, Point b, Point c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool coincide(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

static Plane find_plane(const float *vertices, const uint32_t *corners, size_t count) {
    Plane best = {vertices, 0, 1};
    double largest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        Plane plane = {vertices, axis, (axis + 1) % 3};
        double area = 0;
        for (size_t i = 2; i < count; i++)
            area += turn(project(&plane, corners[0]), project(&plane, corners[i - 1]),
                         project(&plane, corners[i]));
        if (fabs(area) > largest) {
            largest = fabs(area);
            best = area > 0 ? plane : (Plane){vertices, plane.up, plane.across};
        }
    }
    return best;
}

/* A fan suits a convex outline, and nothing suits one that is not finite. */
static bool needs_clipping(const Plane *plane, const uint32_t *corners, size_t count) {
    bool convex = true;
    for (size_t i = 0; i < count; i++) {
        double bend = turn(project(plane, corners[i]), project(plane, corners[(i + 1) % count]),
                           project(plane, corners[(i + 2) % count]));
        if (!isfinite(bend))
            return false;
        convex &= bend > 0;
    }
    return !convex;
}

typedef struct Corner {
    Point at;
    uint32_t vertex;
    bool clipped, queued;
    bool waits; /* It is beside an ear that was just clipped. */
    struct Corner *before, *after, *next_queued;
} Corner;

/* The middle node of a range of nodes is the root of a tree over that range. */
typedef struct {
    const Corner *corner;
    Point low, high; /* Around the whole range. */
} Node;

typedef struct {
    Node *first;
    size_t count;
} Range;

static int by_x(const void *a, const void *b) {
    return RL_ORDER(((const Node *)a)->corner->at.x, ((const Node *)b)->corner->at.x);
}

static int by_y(const void *a, const void *b) {
    return RL_ORDER(((const Node *)a)->corner->at.y, ((const Node *)b)->corner->at.y);
}

static size_t push_halves(Range *stack, size_t depth, Range range) {
    size_t half = range.count / 2;
    if (half > 0)
        stack[depth++] = (Range){range.first, half};
    if (range.count > half + 1)
        stack[depth++] = (Range){range.first + half + 1, range.count - half - 1};
    return depth;
}

static void build_tree(Range all) {
    Range stack[MAX_DEPTH] = {all};
    for (size_t depth = 1; depth > 0;) {
        Range range = stack[--depth];
        Point low = range.first->corner->at, high = low;
        for (size_t i = 1; i < range.count; i++) {
            Point at = range.first[i].corner->at;
            low = (Point){MIN(low.x, at.x), MIN(low.y, at.y)};
            high = (Point){MAX(high.x, at.x), MAX(high.y, at.y)};
        }
        qsort(range.first, range.count, sizeof(Node),
              high.x - low.x > high.y - low.y ? by_x : by_y);
        range.first[range.count / 2].low = low;
        range.first[range.count / 2].high = high;
        depth = push_halves(stack, depth, range);
    }
}

/* Whether a counter-clockwise triangle touches a box, which may be one point. */
static bool touches(const Point triangle[3], Point low, Point high) {
    unsigned outside = 0xF;
    for (size_t i = 0; i < 3; i++) {
        Point a = triangle[i], b = triangle[(i + 1) % 3];
        if (turn(a, b, (Point){b.y > a.y ? low.x : high.x, b.x > a.x ? high.y : low.y}) < 0)
            return false;
        outside &= (unsigned)((a.x < low.x) | (a.x > high.x) << 1 | (a.y < low.y) << 2 |
                              (a.y > high.y) << 3);
    }
    return outside == 0;
}

static double bend_at(const Corner *corner) {
    return turn(corner->before->at, corner->at, corner->after->at);
}

/* An outline with a hole passes some points twice, and those do not block each other. */
static bool is_blocked(Range all, const Corner *tip) {
    const Point ear[3] = {tip->before->at, tip->at, tip->after->at};
    Range stack[MAX_DEPTH];
    stack[0] = all;
    for (size_t depth = 1; depth > 0;) {
        Range range = stack[--depth];
        const Node *node = &range.first[range.count / 2];
        if (!touches(ear, node->low, node->high))
            continue;
        Point at = node->corner->at;
        bool shared = coincide(at, ear[0]) || coincide(at, ear[1]) || coincide(at, ear[2]);
        if (!node->corner->clipped && !shared && touches(ear, at, at))
            return true;
        if (shared && coincide(node->low, node->high))
            continue;
        depth = push_halves(stack, depth, range);
    }
    return false;
}

typedef struct {
    Range tree;
    Corner *any; /* Of the `left` that are not clipped. */
    size_t left;
    Corner *first_queued, *last_queued;
    uint32_t *triangles;
} Clipper;

static void enqueue(Clipper *clipper, Corner *corner) {
    if (corner->queued)
        return;
    corner->queued = true;
    corner->next_queued = NULL;
    *(clipper->first_queued ? &clipper->last_queued->next_queued : &clipper->first_queued) = corner;
    clipper->last_queued = corner;
}

static void clip(Clipper *clipper, Corner *tip) {
    *clipper->triangles++ = tip->before->vertex;
    *clipper->triangles++ = tip->vertex;
    *clipper->triangles++ = tip->after->vertex;
    tip->clipped = true;
    tip->before->after = clipper->any = tip->after;
    tip->after->before = tip->before;
    clipper->left--;
}

/* A repeated corner, or the end of a spike with no width. Left in, it would hide which way the
 * outline turns there. */
static bool doubles_back(const Corner *tip) {
    Point a = tip->before->at, b = tip->at, c = tip->after->at;
    return bend_at(tip) == 0 &&
           ((double)b.x - a.x) * ((double)c.x - b.x) + ((double)b.y - a.y) * ((double)c.y - b.y) <=
               0;
}

static void drop_spikes(Clipper *clipper, Corner *corner) {
    while (clipper->left > 2 && !corner->clipped) {
        Corner *tip = doubles_back(corner)          ? corner
                      : doubles_back(corner->after) ? corner->after
                                                    : NULL;
        if (!tip)
            break;
        clip(clipper, tip);
        corner = tip->before;
        enqueue(clipper, corner);
        enqueue(clipper, corner->after);
    }
}

static void clip_ears(Clipper *clipper, bool also_straight) {
    Corner *corner = clipper->any;
    for (size_t i = 0; i < clipper->left; i++, corner = corner->after)
        enqueue(clipper, corner);
    for (corner = clipper->first_queued; corner; corner = corner->next_queued)
        drop_spikes(clipper, corner);
    while (clipper->left > 2 && clipper->first_queued) {
        Corner *tip = clipper->first_queued;
        clipper->first_queued = tip->next_queued;
        tip->queued = false;
        if (tip->clipped)
            continue;
        /* Ears that are side by side would make a fan of ever longer slivers. */
        if (tip->waits) {
            tip->waits = false;
            enqueue(clipper, tip);
            continue;
        }
        double bend = bend_at(tip);
        if (bend > 0 ? is_blocked(clipper->tree, tip) : bend < 0 || !also_straight)
            continue;
        clip(clipper, tip);
        tip->after->waits = true;
        enqueue(clipper, tip->before);
        enqueue(clipper, tip->after);
        drop_spikes(clipper, tip->before);
    }
}

static void clip_all(const Plane *plane, const uint32_t *vertices, size_t count,
                     uint32_t *triangles) {
    g_autofree Corner *corners = g_new(Corner, count);
    g_autofree Node *nodes = g_new(Node, count);
    for (size_t i = 0; i < count; i++) {
        corners[i] = (Corner){.at = project(plane, vertices[i]),
                              .vertex = vertices[i],
                              .before = &corners[(i + count - 1) % count],
                              .after = &corners[(i + 1) % count]};
        nodes[i].corner = &corners[i];
    }
    Clipper clipper = {.tree = {nodes, count}, .any = corners, .left = count};
    clipper.triangles = triangles;
    build_tree(clipper.tree);
    for (int pass = 0; pass < MAX_PASSES && clipper.left > 2; pass++)
        clip_ears(&clipper, pass > 0);
    /* An outline that crosses itself may run out of ears. */
    while (clipper.left > 2)
        clip(&clipper, clipper.any);
}

void rl_polygon_split(const float *vertices, const uint32_t *corners, size_t count,
                      uint32_t *triangles) {
    Plane plane = count > 3 ? find_plane(vertices, corners, count) : (Plane){0};
    if (count > 3 && needs_clipping(&plane, corners, count)) {
        clip_all(&plane, corners, count, triangles);
        return;
    }
    for (size_t i = 2; i < count; i++, triangles += 3)
        memcpy(triangles, (uint32_t[]){corners[0], corners[i - 1], corners[i]},
               sizeof(uint32_t[3]));
}
