/* A fix's heat maps, before and after, over its figures. */
#include "gui/advisor/parts.h"
#include "gui/settings.h"
#include "gui/task.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/capture-export.h"
#include "gui/widgets/chooser.h"
#include "gui/widgets/legend-view.h"
#include "gui/widgets/notices.h"
#include "gui/widgets/properties-view.h"
#include "gui/widgets/texture.h"
#include "present/describe/what-if.h"
#include "present/render/heat-map.h"

enum { BEFORE, AFTER, SIDES };
enum { MAP_HEIGHT = 290, PICTURE_SIDE = 1024 };

struct _RlWhatIfView {
    GtkBox parent;
    GtkWidget *back, *save;
    GtkLabel *title;
    RlChooser *chooser;
    GtkBox *maps, *figures, *impact;
    GtkWidget *pictures[SIDES], *legend;
    RlWhatIf *what_if;
};

G_DEFINE_FINAL_TYPE(RlWhatIfView, rl_what_if_view, GTK_TYPE_BOX)

typedef struct {
    RlAnalysis *analyses[SIDES];
    uint32_t dispatch;
} Request;

typedef struct {
    RlImage *images[SIDES];
    RlLegend legend;
} Painting;

static void request_free(void *data) {
    for (int side = 0; side < SIDES; side++)
        rl_analysis_unref(((Request *)data)->analyses[side]);
    g_free(data);
}

static void painting_free(Painting *painting) {
    for (int side = 0; side < SIDES; side++)
        rl_image_free(painting->images[side]);
    g_free(painting);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Painting, painting_free)

/* Both sides take the range of the first, so that their colours compare. */
static void *paint(void *input, RlJob *job, GError **error) {
    const Request *request = input;
    g_autoptr(Painting) painting = g_new0(Painting, 1);
    const RlCapture *capture = rl_analysis_capture(request->analyses[BEFORE]);
    RlLayout layout = rl_layout(&capture->dispatches[request->dispatch], RL_PLANE_XY, 0, 0);
    double scale = PICTURE_SIDE / (double)MAX(MAX(layout.width, layout.height), 1);
    RlHeatStyle style = {0};
    for (int side = 0; side < SIDES; side++) {
        g_autoptr(RlLaunchMap) map = rl_launch_map_get(request->analyses[side], request->dispatch,
                                                       RL_COUNTERS_REPLAYED, job, error);
        g_autoptr(RlImage) image =
            map ? rl_heat_map_render(map, &layout, &style,
                                     side == BEFORE ? &painting->legend : NULL, job, error)
                : NULL;
        painting->images[side] = image
                                     ? rl_image_resize(image, (uint32_t)ceil(layout.width * scale),
                                                       (uint32_t)ceil(layout.height * scale), error)
                                     : NULL;
        if (!painting->images[side])
            return NULL;
        style.range = (RlValueRange){true, painting->legend.low, painting->legend.high};
    }
    return g_steal_pointer(&painting);
}

static void on_painted(void *owner, void *result) {
    RlWhatIfView *self = owner;
    g_autoptr(Painting) painting = result;
    for (int side = 0; side < SIDES; side++) {
        g_autoptr(GdkTexture) texture =
            rl_texture_from_image(g_steal_pointer(&painting->images[side]));
        gtk_picture_set_paintable(GTK_PICTURE(self->pictures[side]), GDK_PAINTABLE(texture));
    }
    rl_legend_view_set(RL_LEGEND_VIEW(self->legend), &painting->legend);
}

static void show_dispatch(RlWhatIfView *self, guint dispatch) {
    static const RlTaskClass task = {
        "Painting heat maps", paint, on_painted, NULL, request_free, (GDestroyNotify)painting_free};
    for (int side = 0; side < SIDES; side++)
        gtk_picture_set_paintable(GTK_PICTURE(self->pictures[side]), NULL);
    rl_legend_view_set(RL_LEGEND_VIEW(self->legend), NULL);
    rl_chooser_set(self->chooser, rl_analysis_capture(self->what_if->before), RL_SUBJECT_DISPATCH,
                   dispatch);
    Request request = {
        {rl_analysis_ref(self->what_if->before), rl_analysis_ref(self->what_if->after)}, dispatch};
    rl_task_start(self, &task, g_memdup2(&request, sizeof request));
}

static void on_save(RlWhatIfView *self) {
    rl_export_ask(GTK_WIDGET(self), self->what_if->after, 0, "fixed.rlcap");
}

static void add_map(RlWhatIfView *self, int side) {
    const char *title = side == BEFORE ? "Before" : "After";
    g_autofree char *name = g_strdup_printf("Loop counts: %s", title);
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "height-request", MAP_HEIGHT, NULL);
    gtk_widget_add_css_class(overlay, "what-if-map");
    self->pictures[side] = gtk_picture_new();
    rl_set_accessible_name(self->pictures[side], name);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), self->pictures[side]);
    if (side == AFTER) {
        self->legend = rl_legend_view_new();
        g_object_set(self->legend, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, NULL);
        gtk_overlay_add_overlay(GTK_OVERLAY(overlay), self->legend);
    }
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 4));
    gtk_box_append(box, rl_label_new(title, "heading"));
    gtk_box_append(box, overlay);
    gtk_box_append(self->maps, GTK_WIDGET(box));
}

static void show_fixes(RlWhatIfView *self, const RlAdvice *advice) {
    const GArray *applied = self->what_if->applied;
    gtk_label_set_text(self->title,
                       applied->len ? "All fixes that save work" : "No fix saves work");
    gtk_box_append(self->impact, rl_label_new("What changes for shaders", "heading"));
    for (guint i = 0; i < applied->len; i++) {
        const RlFinding *finding = advice->findings->pdata[g_array_index(applied, uint32_t, i)];
        if (applied->len == 1)
            gtk_label_set_text(self->title, finding->title);
        else
            gtk_box_append(self->impact, rl_label_new(finding->title, "caption-heading"));
        gtk_box_append(self->impact, rl_paragraph_new(finding->shader_impact, NULL));
    }
    if (advice->sampled_views)
        gtk_box_append(self->impact, rl_paragraph_new(advice->basis, "property-name"));
}

GtkWidget *rl_what_if_view_new(const RlAdvice *advice, RlWhatIf *what_if) {
    RlWhatIfView *self = g_object_new(RL_TYPE_WHAT_IF_VIEW, NULL);
    self->what_if = what_if;
    show_fixes(self, advice);
    g_autoptr(RlProperties) properties = rl_describe_what_if(what_if);
    GtkWidget *figures = rl_properties_view_new(RL_PROPERTIES_FIGURES);
    rl_properties_view_set(RL_PROPERTIES_VIEW(figures), properties);
    gtk_box_append(self->figures, figures);
    uint32_t dispatch = rl_what_if_best_dispatch(what_if);
    gtk_widget_set_visible(GTK_WIDGET(self->maps), dispatch != RL_NONE);
    gtk_widget_set_visible(GTK_WIDGET(self->chooser), dispatch != RL_NONE);
    if (dispatch != RL_NONE)
        show_dispatch(self, dispatch);
    return GTK_WIDGET(self);
}

static void dispose(GObject *object) {
    rl_clear_later(&RL_WHAT_IF_VIEW(object)->what_if, rl_what_if_free);
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_WHAT_IF_VIEW);
    G_OBJECT_CLASS(rl_what_if_view_parent_class)->dispose(object);
}

static void rl_what_if_view_class_init(RlWhatIfViewClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(RL_TYPE_CHOOSER);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                RL_RESOURCE_PREFIX "/advisor/what-if.ui");
    gtk_widget_class_bind_template_child(widget_class, RlWhatIfView, back);
    gtk_widget_class_bind_template_child(widget_class, RlWhatIfView, save);
    gtk_widget_class_bind_template_child(widget_class, RlWhatIfView, title);
    gtk_widget_class_bind_template_child(widget_class, RlWhatIfView, chooser);
    gtk_widget_class_bind_template_child(widget_class, RlWhatIfView, maps);
    gtk_widget_class_bind_template_child(widget_class, RlWhatIfView, figures);
    gtk_widget_class_bind_template_child(widget_class, RlWhatIfView, impact);
}

static void rl_what_if_view_init(RlWhatIfView *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    add_map(self, BEFORE);
    add_map(self, AFTER);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->back), "advisor.findings");
    g_signal_connect_swapped(self->save, "clicked", G_CALLBACK(on_save), self);
    g_signal_connect_swapped(self->chooser, "chosen", G_CALLBACK(show_dispatch), self);
}
