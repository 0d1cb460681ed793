#include "gui/widgets/thumbnail.h"

#include "gui/task.h"
#include "gui/widgets/texture.h"
#include "present/render/thumbnail.h"

typedef struct {
    RlTaskInput input;
    uint32_t blas, pixels;
} Request;

struct _RlThumbnail {
    GObject parent;
    Request *request; /* Until it is first drawn. */
    GdkTexture *texture;
};

static void *trace(void *input, RlJob *job, GError **error) {
    const Request *request = input;
    return rl_thumbnail_render(request->input.analysis, request->blas, request->pixels, job, error);
}

static void on_traced(void *owner, void *result) {
    RL_THUMBNAIL(owner)->texture = rl_texture_from_image(result);
    gdk_paintable_invalidate_contents(owner);
}

static const RlTaskClass trace_task = {
    NULL, trace, on_traced, NULL, rl_task_input_free, (GDestroyNotify)rl_image_free};

static void snapshot(GdkPaintable *paintable, GdkSnapshot *target, double width, double height) {
    RlThumbnail *self = RL_THUMBNAIL(paintable);
    if (self->request)
        rl_task_start(self, &trace_task, g_steal_pointer(&self->request));
    if (self->texture)
        gdk_paintable_snapshot(GDK_PAINTABLE(self->texture), target, width, height);
}

static GdkPaintableFlags get_flags(GdkPaintable *paintable) {
    return GDK_PAINTABLE_STATIC_SIZE;
}

static void paintable_init(GdkPaintableInterface *interface) {
    interface->snapshot = snapshot;
    interface->get_flags = get_flags;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RlThumbnail, rl_thumbnail, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GDK_TYPE_PAINTABLE, paintable_init))

static void rl_thumbnail_finalize(GObject *object) {
    RlThumbnail *self = RL_THUMBNAIL(object);
    rl_clear_later(&self->request, rl_task_input_free);
    g_clear_object(&self->texture);
    G_OBJECT_CLASS(rl_thumbnail_parent_class)->finalize(object);
}

static void rl_thumbnail_class_init(RlThumbnailClass *class) {
    G_OBJECT_CLASS(class)->finalize = rl_thumbnail_finalize;
}

static void rl_thumbnail_init(RlThumbnail *self) {
}

GdkPaintable *rl_thumbnail_new(RlAnalysis *analysis, uint32_t blas, int size, GtkWidget *widget) {
    RlThumbnail *self = g_object_new(RL_TYPE_THUMBNAIL, NULL);
    Request request = {
        {.analysis = analysis}, blas, (uint32_t)(size * gtk_widget_get_scale_factor(widget))};
    self->request = rl_task_input_copy(&request, sizeof request);
    return GDK_PAINTABLE(self);
}
