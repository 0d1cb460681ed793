/* Saves the 3D view as a PNG. It is traced afresh, so the file is never a coarse picture. */
#include "gui/viewer/scene-view-private.h"

#include "gui/widgets/basics.h"
#include "gui/widgets/file-dialog.h"
#include "gui/widgets/notices.h"

typedef struct {
    RlView view;
    GArray *boxes, *segments;
    int width, height, scale;
    char *path;
} Saving;

static void free_saving(void *data) {
    Saving *saving = data;
    rl_view_clear(&saving->view);
    g_array_unref(saving->boxes);
    g_array_unref(saving->segments);
    g_free(saving->path);
    g_free(saving);
}

static void *save(void *input, RlJob *job, GError **error) {
    const Saving *saving = input;
    g_autoptr(RlFrame) frame =
        rl_view_render(&saving->view, (uint32_t)(saving->width * saving->scale),
                       (uint32_t)(saving->height * saving->scale), RL_QUALITY_FINAL, job, error);
    if (!frame)
        return NULL;
    RlProjection projection =
        rl_view_projection(&saving->view, (float)saving->width, (float)saving->height);
    cairo_t *cr = rl_image_draw(frame->image);
    cairo_scale(cr, saving->scale, saving->scale);
    rl_overlay_draw(cr, &projection, saving->boxes, saving->segments);
    cairo_destroy(cr);
    RlLegend legend = rl_legend_with_boxes(frame->legend, saving->boxes);
    rl_legend_stamp(&legend, frame->image);
    return rl_image_save_png(frame->image, saving->path, error) ? rl_file_title(saving->path)
                                                                : NULL;
}

static const RlTaskClass save_task = {
    .title = "Saving the picture",
    .run = save,
    .done = rl_toast_saved,
    .free_input = free_saving,
    .free_result = g_free,
};

static void on_file_chosen(GtkWidget *owner, const char *path) {
    RlSceneView *self = RL_SCENE_VIEW(owner);
    if (!self->pictures.texture)
        return;
    Saving saving = {rl_view_copy(&self->view),
                     rl_scene_view_all_boxes(self),
                     g_array_copy(self->segments),
                     self->width,
                     self->height,
                     gtk_widget_get_scale_factor(owner),
                     g_strdup(path)};
    rl_task_start_saving(owner, &save_task, g_memdup2(&saving, sizeof saving));
}

void rl_scene_view_save_as(RlSceneView *self, const char *suggested_name) {
    if (self->pictures.texture)
        rl_choose_output(GTK_WIDGET(self), "Save as PNG", suggested_name, on_file_chosen);
    else
        rl_toast(GTK_WIDGET(self), "There is no picture to save");
}
