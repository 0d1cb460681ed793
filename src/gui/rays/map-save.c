#include "gui/rays/map-save.h"

#include "gui/task.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/file-dialog.h"
#include "gui/widgets/notices.h"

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

static void *save(void *input, RlJob *job, GError **error) {
    const Saving *saving = input;
    g_autoptr(RlImage) page = rl_map_page_new(saving->order, job, error);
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
