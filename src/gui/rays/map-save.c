#include "gui/rays/map-save.h"

#include "gui/task.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/file-dialog.h"
#include "gui/widgets/notices.h"

#define PAGE_COLOR RL_RGB(0x1B1B1FU)

enum { SAVED_SIDE = 720, LEGEND_MARGIN = 10 };

typedef struct {
    RlMapOrder *order;
    char *path;
} Saving;

static void free_saving(void *data) {
    Saving *saving = data;
    rl_map_order_free(saving->order);
    g_free(saving->path);
    g_free(saving);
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

static void *save(void *input, RlJob *job, GError **error) {
    const Saving *saving = input;
    const RlMapOrder *order = saving->order;
    RlLegend legend;
    g_autoptr(RlLaunchMap) map = rl_launch_map_get(order->analysis, order->dispatch,
                                                   rl_map_order_counters(order), job, error);
    g_autoptr(RlImage) image =
        map ? rl_heat_map_render(map, &order->layout, &order->style, &legend, job, error) : NULL;
    g_autoptr(RlImage) page = image ? with_legend(image, &legend, error) : NULL;
    return page && rl_image_save_png(page, saving->path, error) ? rl_file_title(saving->path)
                                                                : NULL;
}

static const RlTaskClass save_task = {
    .title = "Saving the heat map",
    .run = save,
    .done = rl_toast_saved,
    .free_input = free_saving,
    .free_result = g_free,
};

static void on_file_chosen(GtkWidget *owner, const char *path, void *order) {
    Saving saving = {rl_map_order_copy(order), g_strdup(path)};
    rl_task_start_saving(owner, &save_task, g_memdup2(&saving, sizeof saving));
}

void rl_map_save_as(GtkWidget *owner, const RlMapOrder *order) {
    g_autofree char *name =
        g_strdup_printf("dispatch-%u-%s.png", order->dispatch, order->style.mode->name);
    rl_choose_output_with(owner, "Save as PNG", name, on_file_chosen, rl_map_order_copy(order),
                          rl_map_order_free);
}
