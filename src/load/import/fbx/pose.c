#include "load/import/fbx/pose.h"

#include "capture/writer/order.h"
#include "core/model/box.h"

#include <stdlib.h>

enum { FULL_PERCENT = 100 };

/* The control points of a mesh, which its polygons and deformers index. */
typedef struct {
    float (*at)[3];
    size_t count;
} Points;

static double number_at(const GArray *numbers, size_t index) {
    return g_array_index(numbers, double, index);
}

static bool is_point(const Points *points, double index) {
    return index >= 0 && index < (double)points->count;
}

static void add_shape(const RlFbxObject *shape, double weight, const Points *points) {
    g_autoptr(GArray) indices = rl_fbx_array(shape->record, "Indexes");
    g_autoptr(GArray) moves = rl_fbx_array(shape->record, "Vertices");
    for (size_t i = 0; i < MIN(indices->len, moves->len / 3); i++)
        for (size_t axis = 0; axis < 3 && is_point(points, number_at(indices, i)); axis++)
            points->at[(size_t)number_at(indices, i)][axis] +=
                (float)(weight * number_at(moves, 3 * i + axis));
}

static double channel_percent(const RlFbxObject *channel) {
    return rl_fbx_property(channel, "DeformPercent", 0,
                           rl_fbx_number(rl_fbx_child(channel->record, "DeformPercent"), 0, 0));
}

/* A shape, or none, and the percentage at which a channel shows it whole. */
typedef struct {
    double percent;
    const RlFbxObject *shape;
} Stop;

static int by_percent(const void *a, const void *b) {
    return RL_ORDER(((const Stop *)a)->percent, ((const Stop *)b)->percent);
}

/* A channel blends the two stops around its percentage, or goes on past the outer two. Blender
 * writes one shape, and a weight for each vertex in place of its percentage. */
static void apply_channel(const RlFbxObject *channel, const Points *points) {
    g_autoptr(GPtrArray) shapes = rl_fbx_sources(channel, "Geometry", "Shape");
    g_autoptr(GArray) given = rl_fbx_array(channel->record, "FullWeights");
    if (shapes->len == 0)
        return;
    g_autofree Stop *stops = g_new0(Stop, shapes->len + 1);
    for (guint i = 0; i < shapes->len; i++)
        stops[i] = (Stop){given->len == shapes->len ? number_at(given, i)
                                                    : (double)FULL_PERCENT * (i + 1) / shapes->len,
                          shapes->pdata[i]};
    qsort(stops, shapes->len + 1, sizeof *stops, by_percent);
    double percent = channel_percent(channel);
    const Stop *pair = stops;
    while (pair + 1 < stops + shapes->len && percent > pair[1].percent)
        pair++;
    double span = pair[1].percent - pair[0].percent;
    double share = span > 0 ? (percent - pair[0].percent) / span : 1;
    for (size_t i = 0; i < 2; i++)
        if (pair[i].shape)
            add_shape(pair[i].shape, i ? share : 1 - share, points);
}

static GPtrArray *channels_in_use(const RlFbxObject *geometry) {
    GPtrArray *used = g_ptr_array_new();
    g_autoptr(GPtrArray) blends = rl_fbx_sources(geometry, "Deformer", "BlendShape");
    for (guint i = 0; i < blends->len; i++) {
        g_autoptr(GPtrArray) all =
            rl_fbx_sources(blends->pdata[i], "Deformer", "BlendShapeChannel");
        for (guint k = 0; k < all->len; k++)
            if (channel_percent(all->pdata[k]) != 0)
                g_ptr_array_add(used, all->pdata[k]);
    }
    return used;
}

/* Adds to each point's weighted position, and to its weight after that. In a file, a cluster's
 * Transform takes the mesh's model to the bone as they were when bound, column by column. */
static void add_cluster(const RlFbxObject *cluster, const Points *points, double (*sums)[4]) {
    const RlFbxObject *bone = rl_fbx_source(cluster, "Model", NULL);
    g_autoptr(GArray) bind = rl_fbx_array(cluster->record, "Transform");
    if (!bone || !bone->placed || bind->len != 16)
        return;
    g_autoptr(GArray) indices = rl_fbx_array(cluster->record, "Indexes");
    g_autoptr(GArray) weights = rl_fbx_array(cluster->record, "Weights");
    float transform[12];
    for (size_t i = 0; i < 12; i++)
        transform[i] = (float)number_at(bind, i % 4 * 4 + i / 4);
    rl_transform_multiply(bone->world, transform, transform);
    for (size_t i = 0; i < MIN(indices->len, weights->len); i++) {
        if (!is_point(points, number_at(indices, i)))
            continue;
        size_t point = (size_t)number_at(indices, i);
        float moved[4] = {[3] = 1};
        rl_transform_point(transform, points->at[point], moved);
        for (size_t k = 0; k < 4; k++)
            sums[point][k] += number_at(weights, i) * moved[k];
    }
}

/* A point that no bone holds stays with its model. */
static void apply_skin(const RlFbxObject *skin, const float geometric[12], const float world[12],
                       const Points *points) {
    g_autoptr(GPtrArray) clusters = rl_fbx_sources(skin, "Deformer", "Cluster");
    double(*sums)[4] = g_malloc0_n(points->count, sizeof *sums);
    for (size_t i = 0; i < points->count; i++)
        rl_transform_point(geometric, points->at[i], points->at[i]);
    for (guint i = 0; i < clusters->len; i++)
        add_cluster(clusters->pdata[i], points, sums);
    for (size_t i = 0; i < points->count; i++) {
        rl_transform_point(world, points->at[i], points->at[i]);
        for (size_t axis = 0; axis < 3 && sums[i][3] > 0; axis++)
            points->at[i][axis] = (float)(sums[i][axis] / sums[i][3]);
    }
    g_free(sums);
}

/* The last corner of a polygon is stored as -1 - index. */
static GPtrArray *split_by_material(const RlFbxRecord *mesh, const Points *points) {
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) corners = rl_fbx_array(mesh, "PolygonVertexIndex");
    const RlFbxRecord *layer = rl_fbx_child(mesh, "LayerElementMaterial");
    g_autoptr(GArray) materials = rl_fbx_array(layer, "Materials");
    if (!rl_word_is(rl_fbx_text(rl_fbx_child(layer, "MappingInformationType"), 0), "ByPolygon"))
        g_array_set_size(materials, 0);
    g_autoptr(GHashTable) by_material = g_hash_table_new(g_double_hash, g_double_equal);
    static const double no_material = 0;
    for (size_t i = 0, polygon = 0; i < corners->len; i++) {
        const double *material =
            polygon < materials->len ? &g_array_index(materials, double, polygon) : &no_material;
        GArray *part = g_hash_table_lookup(by_material, material);
        if (!part) {
            part = g_array_new(FALSE, FALSE, sizeof *points->at);
            g_ptr_array_add(parts, part);
            g_hash_table_insert(by_material, (double *)material, part);
        }
        double stored = number_at(corners, i), index = stored < 0 ? -1 - stored : stored;
        if (is_point(points, index))
            g_array_append_vals(part, points->at[(size_t)index], 1);
        polygon += stored < 0;
    }
    return parts;
}

bool rl_fbx_is_skinned(const RlFbxObject *geometry) {
    return rl_fbx_source(geometry, "Deformer", "Skin") != NULL;
}

GPtrArray *rl_fbx_pose(const RlFbxObject *geometry, const float geometric[12],
                       const float world[12]) {
    const RlFbxObject *skin = rl_fbx_source(geometry, "Deformer", "Skin");
    g_autoptr(GPtrArray) channels = channels_in_use(geometry);
    if (!skin && channels->len == 0)
        return NULL;
    g_autoptr(GArray) rest = rl_fbx_array(geometry->record, "Vertices");
    Points points = {g_malloc_n(rest->len / 3, sizeof *points.at), rest->len / 3};
    for (size_t i = 0; i < 3 * points.count; i++)
        points.at[i / 3][i % 3] = (float)number_at(rest, i);
    for (guint i = 0; i < channels->len; i++)
        apply_channel(channels->pdata[i], &points);
    if (skin)
        apply_skin(skin, geometric, world, &points);
    GPtrArray *parts = split_by_material(geometry->record, &points);
    g_free(points.at);
    return parts;
}
