#include "gui/rays/map-save.h"

#include "gui/task.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/file-dialog.h"
#include "gui/widgets/notices.h"

typedef struct {
    RlTaskInput input; /* Holds the analysis of the order. */
    RlMapOrder order;
} Saving;

static void *save(void *input, RlJob *job, GError **error) {
    const Saving *saving = input;
    g_autoptr(RlImage) page = rl_map_page_new(&saving->order, job, error);
    return page && rl_image_save_png(page, saving->input.text, error)
               ? rl_file_title(saving->input.text)
               : NULL;
}

static const RlTaskClass save_task = {
    .title = "Saving the heat map",
    .run = save,
    .done = rl_toast_saved,
    .free_input = rl_task_input_free,
    .free_result = g_free,
};

void rl_map_save_as(GtkWidget *owner, const RlMapOrder *order) {
    g_autofree char *name =
        g_strdup_printf("dispatch-%u-%s.png", order->dispatch, order->style.mode->name);
    Saving saving = {{.analysis = order->analysis}, *order};
    rl_choose_output_for(owner, "Save as PNG", name, &save_task,
                         rl_task_input_copy(&saving, sizeof saving));
}
