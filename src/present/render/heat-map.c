#include "present/render/heat-map.h"

#include "base/text.h"
#include "core/model/measurement.h"

#define AGREE_COLOR RL_RGB(0x3A4A5EU)
#define DISAGREE_COLOR RL_RGB(0xFF4A3DU)

struct RlHeatPainting {
    const RlHeatMode *mode; /* NULL in a difference. */
    const RlLaunchMap *map, *earlier;
    const uint32_t *before, *after;
    const RlLayout *layout;
    RlValueRange range;
    uint32_t tile;
    const float *tile_means; /* Row by row, if `tile` is above 1. */
    RlLegend legend;
    RlImage *image;
};

static bool has_ray(const RlLaunchMap *map, uint32_t launch) {
    return !map->values[RL_METRIC_RAYS] || map->values[RL_METRIC_RAYS][launch] > 0;
}

bool rl_heat_map_counts(const RlLaunchMap *map, RlMetric metric, const RlRegion *region,
                        RlDistribution *counts, GError **error) {
    uint32_t count = map->launches, traced = 0;
    g_autofree uint32_t *launches = region ? rl_region_launches(region, &count, error)
                                           : rl_try_new(uint32_t, count, "a heat map", error);
    if (!launches)
        return false;
    for (uint32_t i = 0; map->values[metric] && i < count; i++) {
        uint32_t launch = region ? launches[i] : i;
        if (has_ray(map, launch))
            launches[traced++] = launch;
    }
    *counts = rl_distribution(map->values[metric], launches, traced);
    return true;
}

static bool count_legend(const RlHeatPainting *p, RlLegend *legend, GError **error) {
    RlDistribution counts;
    if (!rl_heat_map_counts(p->map, p->mode->metric, NULL, &counts, error))
        return false;
    rl_legend_set_counts(legend, legend->colormap, p->range, &counts);
    return true;
}

static uint32_t count_color(const RlHeatPainting *p, uint32_t launch) {
    return rl_legend_color(&p->legend, p->map->values[p->mode->metric][launch]);
}

static const char *const units[RL_METRIC_COUNT][2] = {
    [RL_METRIC_RAYS] = {"ray", "rays"},
    [RL_METRIC_LOOPS] = {"loop", "loops"},
    [RL_METRIC_INSTANCES] = {"instance intersection", "instance intersections"},
    [RL_METRIC_ANY_HITS] = {"any-hit call", "any-hit calls"},
    [RL_METRIC_DISAGREEMENTS] = {"ray disagrees", "rays disagree"},
    [RL_METRIC_INTERSECTIONS] = {"intersection call", "intersection calls"},
    [RL_METRIC_GPU_TIME] = {"clock tick", "clock ticks"},
};

static char *count_text(const RlHeatMode *mode, const RlLaunchMap *map, uint32_t launch) {
    return rl_text_counted(map->values[mode->metric][launch], units[mode->metric][0],
                           units[mode->metric][1]);
}

static uint32_t color_of_direction(const int8_t direction[3]) {
    return rl_color_pack(0.5F + (float)direction[0] / 254, 0.5F + (float)direction[1] / 254,
                         0.5F + (float)direction[2] / 254);
}

static bool direction_legend(const RlHeatPainting *p, RlLegend *legend, GError **error) {
    static const char *const labels[] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
    for (unsigned i = 0; i < G_N_ELEMENTS(labels); i++) {
        int8_t direction[3] = {0};
        direction[i / 2] = i % 2 ? -127 : 127;
        rl_legend_add(legend, color_of_direction(direction), labels[i]);
    }
    return true;
}

static uint32_t direction_color(const RlHeatPainting *p, uint32_t launch) {
    return color_of_direction(p->map->first_rays[launch].direction);
}

static char *direction_text(const RlHeatMode *mode, const RlLaunchMap *map, uint32_t launch) {
    const int8_t *d = map->first_rays[launch].direction;
    return g_strdup_printf("direction %s, %s, %s", rl_text_fixed(d[0] / 127.0, 2).text,
                           rl_text_fixed(d[1] / 127.0, 2).text,
                           rl_text_fixed(d[2] / 127.0, 2).text);
}

/* For floats that are not negative, which sort as their bits do. The automatic range leaves out the
 * highest 1%, which among distances is often a sky dome. */
static void set_float_ramp(RlLegend *legend, RlValueRange range, const uint32_t *bits,
                           uint32_t count) {
    RlDistribution sorted = rl_distribution(bits, NULL, count);
    const uint32_t ranks[3] = {sorted.minimum, sorted.percentile_99, sorted.maximum};
    float values[3] = {0};
    if (count)
        memcpy(values, ranks, sizeof values);
    if (!range.fixed) {
        range.high = values[1] > values[0] ? values[1] : values[2];
        range.low = values[0] < range.high ? values[0] : 0;
    }
    rl_legend_set_ramp(legend, legend->colormap, range.low, range.high);
    legend->below = count && values[0] < legend->low;
    legend->above = values[2] > legend->high;
    legend->decimals = legend->high - legend->low < 1 ? 4 : 2;
}

static bool distance_legend(const RlHeatPainting *p, RlLegend *legend, GError **error) {
    g_autofree uint32_t *bits = rl_try_new(uint32_t, p->map->launches, "hit distances", error);
    if (!bits)
        return false;
    uint32_t hits = 0;
    for (uint32_t i = 0; i < p->map->launches; i++) {
        float distance = fabsf(p->map->first_rays[i].distance);
        if (has_ray(p->map, i) && isfinite(distance))
            memcpy(&bits[hits++], &distance, sizeof distance);
    }
    set_float_ramp(legend, p->range, bits, hits);
    rl_legend_add(legend, RL_COLOR_NO_HIT, "No hit");
    return true;
}

static uint32_t distance_color(const RlHeatPainting *p, uint32_t launch) {
    float distance = p->map->first_rays[launch].distance;
    return isnan(distance) ? RL_COLOR_NO_HIT : rl_legend_color(&p->legend, distance);
}

static char *distance_text(const RlHeatMode *mode, const RlLaunchMap *map, uint32_t launch) {
    float distance = map->first_rays[launch].distance;
    return isnan(distance) ? g_strdup("no hit")
                           : g_strdup_printf("hit at %s", rl_text_float(distance).text);
}

static bool instance_legend(const RlHeatPainting *p, RlLegend *legend, GError **error) {
    legend->kind = RL_LEGEND_INDICES;
    rl_legend_add(legend, RL_COLOR_NO_HIT, "No hit");
    g_strlcpy(legend->note, "A colour for each instance", sizeof legend->note);
    return true;
}

static uint32_t instance_color(const RlHeatPainting *p, uint32_t launch) {
    uint32_t instance = p->map->first_rays[launch].instance;
    return instance == RL_NONE ? RL_COLOR_NO_HIT : rl_color_of_index(instance);
}

static char *instance_text(const RlHeatMode *mode, const RlLaunchMap *map, uint32_t launch) {
    uint32_t instance = map->first_rays[launch].instance;
    return instance == RL_NONE ? g_strdup("no hit") : g_strdup_printf("instance %u", instance);
}

static bool disagreement_legend(const RlHeatPainting *p, RlLegend *legend, GError **error) {
    rl_legend_add(legend, DISAGREE_COLOR, "Replay differs from the record");
    rl_legend_add(legend, AGREE_COLOR, "No difference found");
    return true;
}

static uint32_t disagreement_color(const RlHeatPainting *p, uint32_t launch) {
    return p->map->values[p->mode->metric][launch] ? DISAGREE_COLOR : AGREE_COLOR;
}

#define TILED_COUNTS(metric, tile)                                                                 \
    metric, RL_COUNTERS_BEST, true, tile, count_legend, count_color, count_text
#define COUNTS(metric) TILED_COUNTS(metric, 1)
#define FIRST_RAY(has_range, what)                                                                 \
    RL_METRIC_COUNT, RL_COUNTERS_BEST, has_range, 1, what##_legend, what##_color, what##_text

static const RlHeatMode modes[] = {
    {"loop-count", "Loop count", "Nodes that a launch's rays took up", COUNTS(RL_METRIC_LOOPS)},
    {"ray-count", "Ray count", "Rays that a launch traced", COUNTS(RL_METRIC_RAYS)},
    {"instance-intersections", "Instance intersections", "Instances that a launch's rays entered",
     COUNTS(RL_METRIC_INSTANCES)},
    {"any-hit-calls", "Any-hit calls", "Any-hit shader calls of a launch's rays",
     COUNTS(RL_METRIC_ANY_HITS)},
    {"ray-direction", "Ray direction",
     "The direction of a launch's first ray, or of the chosen one", FIRST_RAY(false, direction)},
    {"hit-distance", "Hit distance", "How far a launch's first ray went",
     FIRST_RAY(true, distance)},
    {"hit-instance", "Hit instance", "The instance that a launch's first ray hit",
     FIRST_RAY(false, instance)},
    {"disagreement", "Disagreement", "Launches whose recorded and replayed results differ",
     RL_METRIC_DISAGREEMENTS, RL_COUNTERS_REPLAYED, false, 1, disagreement_legend,
     disagreement_color, count_text},
    {"intersection-calls", "Intersection calls", "Intersection shader calls of a launch's rays",
     COUNTS(RL_METRIC_INTERSECTIONS)},
    {"tile-average", "Loop count by tile", "The mean loop count of each tile, for noisy passes",
     TILED_COUNTS(RL_METRIC_LOOPS, 8)},
    {"gpu-time", "GPU time", "How long a launch's rays took when the capture was measured",
     COUNTS(RL_METRIC_GPU_TIME)},
};

const RlHeatMode *rl_heat_modes(size_t *count) {
    *count = G_N_ELEMENTS(modes);
    return modes;
}

const RlHeatMode *rl_heat_mode_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        if (g_ascii_strcasecmp(name, modes[i].name) == 0)
            return &modes[i];
    return NULL;
}

bool rl_heat_mode_is_known(const RlHeatMode *mode, const RlLaunchMap *map) {
    return mode->metric == RL_METRIC_COUNT ? map->first_rays != NULL
                                           : map->values[mode->metric] != NULL;
}

char *rl_heat_map_text(const RlLaunchMap *map, const RlHeatMode *mode, uint32_t launch) {
    if (launch >= map->launches || !rl_heat_mode_is_known(mode, map))
        return g_strdup("unknown");
    if (!has_ray(map, launch))
        return g_strdup("no ray");
    return mode->text(mode, map, launch);
}

uint32_t rl_heat_style_tile(const RlHeatStyle *style) {
    const RlHeatMode *mode = style->mode ? style->mode : &modes[0];
    return mode->color != count_color ? 1 : style->tile ? style->tile : mode->tile;
}

/* Over all launches of the tile that holds that point, so that it shows the tile's share of the
 * work. NaN if none has a ray. */
static float tile_mean(const RlLaunchMap *map, RlMetric metric, const RlLayout *layout,
                       uint32_t tile, uint32_t x, uint32_t y) {
    uint64_t sum = 0, launches = 0;
    bool traced = false;
    x -= x % tile;
    y -= y % tile;
    for (uint32_t row = y; row < layout->height && row - y < tile; row++)
        for (uint32_t column = x; column < layout->width && column - x < tile; column++) {
            uint32_t launch = rl_layout_launch(layout, column, row);
            if (launch >= map->launches)
                continue;
            sum += map->values[metric][launch];
            launches++;
            traced |= has_ray(map, launch);
        }
    return traced ? (float)((double)sum / (double)launches) : NAN;
}

char *rl_heat_map_tile_text(const RlLaunchMap *map, const RlLayout *layout,
                            const RlHeatStyle *style, uint32_t launch) {
    const RlHeatMode *mode = style->mode ? style->mode : &modes[0];
    if (launch >= map->launches || mode->metric == RL_METRIC_COUNT ||
        !rl_heat_mode_is_known(mode, map))
        return g_strdup("unknown");
    uint32_t x, y;
    rl_layout_position(layout, launch, &x, &y);
    float mean = tile_mean(map, mode->metric, layout, rl_heat_style_tile(style), x, y);
    return isnan(mean) ? g_strdup("no ray in this tile")
                       : g_strdup_printf("%s %s a launch in this tile", rl_text_fixed(mean, 2).text,
                                         units[mode->metric][1]);
}

static uint32_t tiles_across(const RlHeatPainting *p) {
    return (p->layout->width - 1) / p->tile + 1;
}

/* Sets the legend, from every slice, and returns the means of the slice that is shown. */
static float *average_tiles(RlHeatPainting *p, RlJob *job, GError **error) {
    RlLayout layout = *p->layout;
    uint32_t across = tiles_across(p), tiles = across * ((layout.height - 1) / p->tile + 1);
    g_autofree float *means = rl_try_new(float, tiles, "a heat map", error);
    g_autofree uint32_t *bits =
        means ? rl_try_new(uint32_t, (size_t)tiles * layout.slices, "a heat map", error) : NULL;
    if (!bits)
        return NULL;
    uint32_t count = 0;
    for (layout.slice = 0; layout.slice < layout.slices; layout.slice++) {
        if (!rl_job_check(job, error))
            return NULL;
        for (uint32_t i = 0; i < tiles; i++) {
            float mean = tile_mean(p->map, p->mode->metric, &layout, p->tile, i % across * p->tile,
                                   i / across * p->tile);
            if (layout.slice == p->layout->slice)
                means[i] = mean;
            if (!isnan(mean))
                memcpy(&bits[count++], &mean, sizeof mean);
        }
    }
    set_float_ramp(&p->legend, p->range, bits, count);
    g_snprintf(p->legend.note, sizeof p->legend.note, "Mean of each %u × %u launches", p->tile,
               p->tile);
    return g_steal_pointer(&means);
}

static uint32_t tile_color(const RlHeatPainting *p, uint32_t x, uint32_t y) {
    float mean = p->tile_means[y / p->tile * tiles_across(p) + x / p->tile];
    return isnan(mean) ? RL_COLOR_NO_RAY : rl_legend_color(&p->legend, mean);
}

/* A launch that gained or lost all its rays has changed, and is drawn so. */
static bool is_idle(const RlHeatPainting *p, uint32_t launch) {
    return !has_ray(p->map, launch) && !(p->earlier && has_ray(p->earlier, launch));
}

static void explain_idle_launches(RlHeatPainting *p) {
    for (uint32_t i = 0; i < p->map->launches; i++)
        if (is_idle(p, i)) {
            rl_legend_add(&p->legend, RL_COLOR_NO_RAY, p->earlier ? "No ray in either" : "No ray");
            return;
        }
}

static bool paint_row(size_t y, unsigned worker, void *data, GError **error) {
    const RlHeatPainting *p = data;
    uint32_t *row = rl_image_at(p->image, 0, (uint32_t)y);
    for (uint32_t x = 0; x < p->image->width; x++) {
        uint32_t launch = rl_layout_launch(p->layout, x, (uint32_t)y);
        if (launch >= p->map->launches)
            continue;
        if (p->tile_means)
            row[x] = tile_color(p, x, (uint32_t)y);
        else if (is_idle(p, launch))
            row[x] = RL_COLOR_NO_RAY;
        else if (p->mode)
            row[x] = p->mode->color(p, launch);
        else
            row[x] = rl_legend_color(&p->legend, (double)p->after[launch] - p->before[launch]);
    }
    return true;
}

static RlImage *paint(RlHeatPainting *painting, RlLegend *legend, RlJob *job, GError **error) {
    g_autoptr(RlImage) image =
        rl_image_new(painting->layout->width, painting->layout->height, error);
    painting->image = image;
    if (!image || !rl_parallel_for(job, image->height, paint_row, painting, error))
        return NULL;
    explain_idle_launches(painting);
    if (legend)
        *legend = painting->legend;
    return g_steal_pointer(&image);
}

static bool check_known(const RlLaunchMap *map, bool known, const char *title, GError **error) {
    if (map->launches == 0)
        return rl_fail(error, RL_ERROR_USAGE, "dispatch %u has no launches", map->dispatch);
    if (map->totals.rays_source == RL_UNKNOWN)
        return rl_fail(error, RL_ERROR_USAGE, "the rays of dispatch %u were not recorded",
                       map->dispatch);
    return known || rl_fail(error, RL_ERROR_USAGE, "\"%s\" is not known for dispatch %u", title,
                            map->dispatch);
}

static bool check_timed(const RlLaunchMap *map, GError **error) {
    return map->measurement || map->totals.rays_source == RL_UNKNOWN ||
           rl_fail(error, RL_ERROR_USAGE, "dispatch %u has no GPU times%s", map->dispatch,
                   rl_selection_is_empty(&map->selection)
                       ? ": measure the capture first, on a GPU with VK_KHR_shader_clock"
                       : " under a filter, because only whole launches are timed");
}

/* A time always names its device. */
static void name_device(RlLegend *legend, const RlLaunchMap *map) {
    const RlMeasurement *measurement = map->measurement;
    g_autofree char *device = rl_text_printable(measurement->device);
    g_snprintf(legend->title, sizeof legend->title, "%s time on %s",
               measurement->software ? "Software" : "GPU", device);
    const char *end;
    g_utf8_validate(legend->title, -1, &end);
    legend->title[end - legend->title] = '\0';
    float correlation = measurement->dispatches[map->dispatch].correlation;
    g_snprintf(legend->note, sizeof legend->note, "Ticks, no shading%s%s",
               isnan(correlation) ? "" : "; loop correlation ",
               isnan(correlation) ? "" : rl_text_fixed(correlation, 2).text);
}

RlImage *rl_heat_map_render(const RlLaunchMap *map, const RlLayout *layout,
                            const RlHeatStyle *style, RlLegend *legend, RlJob *job,
                            GError **error) {
    const RlHeatMode *mode = style->mode ? style->mode : &modes[0];
    if ((mode->metric == RL_METRIC_GPU_TIME && !check_timed(map, error)) ||
        !check_known(map, rl_heat_mode_is_known(mode, map), mode->title, error))
        return NULL;
    RlMetric metric = mode->metric == RL_METRIC_COUNT ? RL_METRIC_RAYS : mode->metric;
    RlHeatPainting painting = {.mode = mode,
                               .map = map,
                               .layout = layout,
                               .range = style->range,
                               .tile = rl_heat_style_tile(style),
                               .legend =
                                   rl_legend_new(mode->title, rl_launch_map_source(map, metric))};
    painting.legend.colormap = style->colormap;
    g_autofree float *means = NULL;
    if (painting.tile > 1 && !(means = average_tiles(&painting, job, error)))
        return NULL;
    painting.tile_means = means;
    if (!rl_job_check(job, error) ||
        (!means && !mode->make_legend(&painting, &painting.legend, error)))
        return NULL;
    if (metric == RL_METRIC_GPU_TIME)
        name_device(&painting.legend, map);
    return paint(&painting, legend, job, error);
}

/* The ramp is symmetric about 0, and scaled to the launches that changed. */
static bool set_difference_ramp(RlHeatPainting *painting, GError **error) {
    uint32_t launches = painting->map->launches, changed = 0, fall = 0, rise = 0;
    g_autofree uint32_t *sizes = rl_try_new(uint32_t, launches, "the differences", error);
    if (!sizes)
        return false;
    for (uint32_t i = 0; i < launches; i++) {
        uint32_t before = painting->before[i], after = painting->after[i];
        if (before == after)
            continue;
        uint32_t size = sizes[changed++] = MAX(before, after) - MIN(before, after);
        uint32_t *largest = after > before ? &rise : &fall;
        *largest = MAX(*largest, size);
    }
    double reach = changed ? rl_distribution(sizes, NULL, changed).percentile_99 : 1;
    rl_legend_set_ramp(&painting->legend, RL_COLORMAP_DIVERGING, -reach, reach);
    painting->legend.below = fall > reach;
    painting->legend.above = rise > reach;
    return true;
}

RlImage *rl_heat_map_difference(const RlLaunchMap *before, const RlLaunchMap *after,
                                RlMetric metric, const RlLayout *layout, RlLegend *legend,
                                RlJob *job, GError **error) {
    const char *title = rl_metric_title(metric);
    if (!check_known(before, before->values[metric], title, error) ||
        !check_known(after, after->values[metric], title, error))
        return NULL;
    if (before->launches != after->launches) {
        g_set_error(error, RL_ERROR, RL_ERROR_USAGE,
                    "the dispatches differ in size: %u launches against %u", before->launches,
                    after->launches);
        return NULL;
    }
    bool measured = rl_launch_map_source(before, metric) == RL_MEASURED &&
                    rl_launch_map_source(after, metric) == RL_MEASURED;
    g_autofree char *heading = g_strdup_printf("%s, change", title);
    RlHeatPainting painting = {.map = after,
                               .earlier = before,
                               .before = before->values[metric],
                               .after = after->values[metric],
                               .layout = layout,
                               .legend =
                                   rl_legend_new(heading, measured ? RL_MEASURED : RL_MODELLED)};
    return set_difference_ramp(&painting, error) ? paint(&painting, legend, job, error) : NULL;
}
