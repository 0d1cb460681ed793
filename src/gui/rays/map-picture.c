#include "gui/rays/map-picture.h"

#include "analysis/describe-launches.h"
#include "base/text.h"

enum { SAVED_SIDE = 720, LEGEND_MARGIN = 10 };

RlMapOrder *rl_map_order_copy(const RlMapOrder *order) {
    RlMapOrder *copy = g_memdup2(order, sizeof *order);
    rl_analysis_ref(copy->analysis);
    copy->path = g_strdup(order->path);
    return copy;
}

void rl_map_order_free(void *data) {
    RlMapOrder *order = data;
    rl_analysis_unref(order->analysis);
    g_free(order->path);
    g_free(order);
}

RlCounterChoice rl_map_order_counters(const RlMapOrder *order) {
    return order->replay ? RL_COUNTERS_REPLAYED : order->style.mode->counters;
}

void rl_map_picture_free(RlMapPicture *picture) {
    if (!picture)
        return;
    rl_launch_map_unref(picture->map);
    rl_launch_map_unref(picture->measured);
    rl_image_free(picture->image);
    g_free(picture->absence);
    g_free(picture->caveats);
    g_free(picture->agreement);
    g_free(picture);
}

static bool compare(RlMapPicture *picture, const RlMapOrder *order, RlJob *job, GError **error) {
    RlAgreement agreement;
    if (!rl_dispatch_agreement(order->analysis, order->dispatch, &agreement, job, error))
        return false;
    picture->agreement = rl_agreement_text(&agreement);
    picture->measured =
        rl_launch_map_get(order->analysis, order->dispatch, RL_COUNTERS_RECORDED, job, error);
    return picture->measured != NULL;
}

static void paint(RlMapPicture *picture, const RlMapOrder *order, RlJob *job) {
    g_autoptr(GError) error = NULL;
    picture->image = rl_heat_map_render(picture->map, &order->layout, &order->style,
                                        &picture->legend, job, &error);
    if (picture->image)
        return;
    bool replay_helps = picture->can_replay && !picture->map->totals.replayed &&
                        !rl_heat_mode_is_known(picture->mode, picture->map);
    picture->absence =
        g_strdup_printf("%c%s.%s", g_ascii_toupper(*error->message), error->message + 1,
                        replay_helps ? " Replay can model it." : "");
}

void *rl_map_picture_make(void *input, RlJob *job, GError **error) {
    const RlMapOrder *order = input;
    const RlDispatch *dispatch = &rl_analysis_capture(order->analysis)->dispatches[order->dispatch];
    const RlCensus *census = rl_dispatch_census(dispatch, job, error);
    if (!census)
        return NULL;
    g_autoptr(RlMapPicture) picture = g_new0(RlMapPicture, 1);
    picture->mode = order->style.mode;
    picture->layout = order->layout;
    picture->counters = rl_map_order_counters(order);
    picture->can_replay = census->has_counters && !dispatch->counters_are_modelled;
    picture->map =
        rl_launch_map_get(order->analysis, order->dispatch, picture->counters, job, error);
    if (!picture->map ||
        (order->replay && picture->can_replay && !compare(picture, order, job, error)))
        return NULL;
    picture->caveats = rl_dispatch_caveats(census, &picture->map->totals);
    if (census->rays_known)
        paint(picture, order, job);
    else
        picture->absence = g_steal_pointer(&picture->caveats);
    return g_steal_pointer(&picture);
}

/* The legend goes below the map, where it hides no launch and fits however small the map is. */
static RlImage *with_legend(const RlImage *map, const RlLegend *legend, GError **error) {
    double width, height;
    rl_legend_measure(legend, &width, &height);
    uint32_t zoom = MAX(1, SAVED_SIDE / MAX(map->width, map->height));
    uint32_t scale = MAX(1, MIN(map->width, map->height) / SAVED_SIDE);
    g_autoptr(RlImage) large = rl_image_resize(map, map->width * zoom, map->height * zoom, error);
    if (!large)
        return NULL;
    RlImage *page =
        rl_image_new(MAX(large->width, ((uint32_t)width + 2 * LEGEND_MARGIN) * scale),
                     large->height + ((uint32_t)height + 2 * LEGEND_MARGIN) * scale, error);
    if (!page)
        return NULL;
    cairo_t *cr = rl_image_draw(page);
    rl_cairo_set_color(cr, RL_COLOR_NOTHING, 1);
    cairo_paint(cr);
    cairo_surface_t *surface = rl_image_surface(large);
    cairo_set_source_surface(cr, surface, 0, 0);
    cairo_paint(cr);
    cairo_translate(cr, 0, large->height);
    cairo_scale(cr, scale, scale);
    rl_legend_draw(legend, cr, LEGEND_MARGIN, LEGEND_MARGIN);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return page;
}

void *rl_map_picture_save(void *input, RlJob *job, GError **error) {
    const RlMapOrder *order = input;
    RlLegend legend;
    g_autoptr(RlLaunchMap) map = rl_launch_map_get(order->analysis, order->dispatch,
                                                   rl_map_order_counters(order), job, error);
    g_autoptr(RlImage) image =
        map ? rl_heat_map_render(map, &order->layout, &order->style, &legend, job, error) : NULL;
    g_autoptr(RlImage) page = image ? with_legend(image, &legend, error) : NULL;
    return page && rl_image_save_png(page, order->path, error)
               ? g_filename_display_basename(order->path)
               : NULL;
}

char *rl_map_picture_value(const RlMapPicture *picture, uint32_t launch) {
    g_autofree char *value = rl_heat_map_text(picture->map, picture->mode, launch);
    RlMetric metric = picture->mode->metric;
    if (!picture->measured || (metric != RL_METRIC_LOOPS && metric != RL_METRIC_INSTANCES))
        return g_steal_pointer(&value);
    return g_strdup_printf("%s replayed, %s measured", value,
                           rl_text_count(picture->measured->values[metric][launch]).text);
}
