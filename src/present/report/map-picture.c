#include "present/report/map-picture.h"

#include "analyze/frame/kept-times.h"
#include "analyze/frame/kinds.h"
#include "analyze/frame/picture-layout.h"
#include "base/text.h"
#include "present/describe/launches.h"

#define PAGE_COLOR RL_RGB(0x1B1B1FU)

enum { SAVED_SIDE = 720, LEGEND_MARGIN = 10 };

RlMapOrder *rl_map_order_copy(const RlMapOrder *order) {
    RlMapOrder *copy = g_memdup2(order, sizeof *order);
    rl_analysis_ref(copy->analysis);
    return copy;
}

void rl_map_order_free(void *data) {
    RlMapOrder *order = data;
    rl_analysis_unref(order->analysis);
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
    if (picture->map->selection.object.within != RL_WITHIN_SCENE)
        return true; /* No GPU counts the work inside one object. */
    picture->measured = rl_launch_map_select(order->analysis, order->dispatch, RL_COUNTERS_RECORDED,
                                             &picture->map->selection, job, error);
    return picture->measured != NULL;
}

/* That the dispatch has no such picture is no failure, since trying again would not help. */
static bool paint(RlMapPicture *picture, RlJob *job, GError **error) {
    g_autoptr(GError) cause = NULL;
    picture->image = rl_heat_map_render(picture->map, &picture->layout, &picture->style,
                                        &picture->legend, job, &cause);
    if (picture->image)
        return true;
    if (cause->code != RL_ERROR_USAGE && cause->code != RL_ERROR_LIMIT) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    bool replay_helps = picture->can_replay && !picture->map->totals.replayed &&
                        !rl_heat_mode_is_known(picture->style.mode, picture->map);
    picture->absence =
        g_strdup_printf("%c%s.%s", g_ascii_toupper(*cause->message), cause->message + 1,
                        replay_helps ? " Replay can model it." : "");
    return true;
}

/* The mode outlasts a capture and a filter, and a page with no map has no way to clear the filter.
 */
static void replace_missing_times(RlMapPicture *picture, const RlMapOrder *order) {
    if (picture->style.mode->metric != RL_METRIC_GPU_TIME || picture->map->measurement)
        return;
    g_autoptr(RlMeasurement) measurement = rl_analysis_measurement(order->analysis);
    g_autofree char *others = picture->caveats;
    picture->style.mode = rl_heat_mode_find("loop-count");
    picture->caveats =
        g_strconcat(measurement && measurement->dispatches[order->dispatch].ticks
                        ? "This shows loop counts, because GPU times are of whole launches and "
                          "cannot be filtered."
                        : "This shows loop counts, because the dispatch has no GPU times. Measure "
                          "it in the Advisor, on a GPU with VK_KHR_shader_clock.",
                    others ? " " : NULL, others, NULL);
}

/* What is missing is missing from the whole dispatch, whatever is selected. */
static bool select_rays(RlMapPicture *picture, const RlMapOrder *order,
                        const RlRayTotals *ray_totals, RlJob *job, GError **error) {
    RlDispatchTotals whole;
    if (!rl_dispatch_totals(order->analysis, order->dispatch, picture->counters, &whole, job,
                            error))
        return false;
    RlRaySelection selection = order->selection;
    selection.has_kind &= selection.kind < whole.kinds->count;
    picture->map = rl_launch_map_select(order->analysis, order->dispatch, picture->counters,
                                        &selection, job, error);
    if (!picture->map)
        return false;
    whole.invalid_rays = picture->map->totals.invalid_rays;
    picture->caveats = rl_dispatch_caveats(ray_totals, &whole);
    return true;
}

void *rl_map_picture_make(void *input, RlJob *job, GError **error) {
    const RlMapOrder *order = input;
    const RlDispatch *dispatch = &rl_analysis_capture(order->analysis)->dispatches[order->dispatch];
    const RlRayTotals *ray_totals = rl_dispatch_ray_totals(dispatch, job, error);
    if (!ray_totals)
        return NULL;
    g_autoptr(RlMapPicture) picture = g_new0(RlMapPicture, 1);
    if (!rl_picture_layout(order->analysis, order->dispatch, &picture->picture_layout, job, error))
        return NULL;
    bool joins = order->as_picture && picture->picture_layout.join.pattern;
    picture->layout = joins ? picture->picture_layout : order->layout;
    picture->style = order->style;
    picture->counters = rl_map_order_counters(order);
    picture->can_replay = ray_totals->has_counters && !dispatch->counters_are_modelled;
    if (!select_rays(picture, order, ray_totals, job, error) ||
        (order->replay && picture->can_replay && !compare(picture, order, job, error)))
        return NULL;
    if (!ray_totals->rays_known) {
        picture->absence = g_steal_pointer(&picture->caveats);
        return g_steal_pointer(&picture);
    }
    replace_missing_times(picture, order);
    return paint(picture, job, error) ? g_steal_pointer(&picture) : NULL;
}

static char *value_of(const RlMapPicture *picture, uint32_t launch) {
    if (rl_heat_style_tile(&picture->style) > 1)
        return rl_heat_map_tile_text(picture->map, &picture->layout, &picture->style, launch);
    g_autofree char *value = rl_heat_map_text(picture->map, picture->style.mode, launch);
    RlMetric metric = picture->style.mode->metric;
    if (!picture->measured || (metric != RL_METRIC_LOOPS && metric != RL_METRIC_INSTANCES))
        return g_steal_pointer(&value);
    return g_strdup_printf("%s replayed, %s measured", value,
                           rl_text_count(picture->measured->values[metric][launch]).text);
}

char *rl_map_picture_text(const RlMapPicture *picture, const RlDispatch *dispatch,
                          uint32_t launch) {
    g_autofree char *title = rl_launch_title(dispatch, launch), *value = value_of(picture, launch);
    if (!picture->picture_layout.join.pattern)
        return g_strconcat(title, ": ", value, NULL);
    uint32_t x, y;
    rl_layout_position(&picture->picture_layout, launch, &x, &y);
    return g_strdup_printf("%s, pixel (%u, %u): %s", title, x, y, value);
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
    rl_cairo_set_color(cr, PAGE_COLOR, 1);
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

RlImage *rl_map_page_new(const RlMapOrder *order, RlJob *job, GError **error) {
    g_autoptr(RlMapPicture) picture = rl_map_picture_make((void *)order, job, error);
    if (picture && !picture->image)
        g_set_error(error, RL_ERROR, RL_ERROR_USAGE, "%s", picture->absence);
    return picture && picture->image ? with_legend(picture->image, &picture->legend, error) : NULL;
}
