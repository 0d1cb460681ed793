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
#include "present/report/pictures.h"

enum { MAP_HEIGHT = 290, PICTURE_SIDE = 1024 };

struct _RlWhatIfView {
    GtkBox parent;
    GtkWidget *back, *save;
    GtkLabel *title;
    RlChooser *chooser;
    GtkBox *maps, *figures, *impact;
    GtkWidget *pictures[RL_SIDES], *legend;
    RlWhatIf *what_if;
};

G_DEFINE_FINAL_TYPE(RlWhatIfView, rl_what_if_view, GTK_TYPE_BOX)

static void on_painted(void *owner, void *result) {
    RlWhatIfView *self = owner;
    g_autoptr(RlPictures) painted = result;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        RlPicture *picture = &painted->pictures[side];
        if (!picture->image) {
            rl_toast(owner, "There is no heat map. %s", picture->absence);
            return;
        }
        g_autoptr(GdkTexture) texture = rl_texture_from_image(g_steal_pointer(&picture->image));
        gtk_picture_set_paintable(GTK_PICTURE(self->pictures[side]), GDK_PAINTABLE(texture));
    }
    rl_legend_view_set(RL_LEGEND_VIEW(self->legend), &painted->pictures[RL_BEFORE].legend);
}

static void show_dispatch(RlWhatIfView *self, guint dispatch) {
    static const RlTaskClass task = {"Painting heat maps",
                                     rl_pictures_make,
                                     on_painted,
                                     NULL,
                                     rl_picture_request_free,
                                     (GDestroyNotify)rl_pictures_free};
    for (RlSide side = 0; side < RL_SIDES; side++)
        gtk_picture_set_paintable(GTK_PICTURE(self->pictures[side]), NULL);
    rl_legend_view_set(RL_LEGEND_VIEW(self->legend), NULL);
    rl_chooser_set(self->chooser, rl_analysis_capture(self->what_if->before), RL_SUBJECT_DISPATCH,
                   dispatch);
    RlPictureRequest request = {{self->what_if->before, self->what_if->after},
                                {dispatch, dispatch},
                                RL_COUNTERS_REPLAYED,
                                RL_METRIC_LOOPS,
                                PICTURE_SIDE,
                                .enlarge = true};
    rl_task_start(self, &task, rl_picture_request_copy(&request));
}

static void on_save(RlWhatIfView *self) {
    rl_export_ask(GTK_WIDGET(self), self->what_if->after, 0, "fixed.rlcap");
}

static void add_map(RlWhatIfView *self, RlSide side) {
    const char *title = rl_picture_title(side);
    g_autofree char *name = g_strdup_printf("Loop counts: %s", title);
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "height-request", MAP_HEIGHT, NULL);
    gtk_widget_add_css_class(overlay, "what-if-map");
    self->pictures[side] = gtk_picture_new();
    rl_set_accessible_name(self->pictures[side], name);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), self->pictures[side]);
    if (side == RL_AFTER) {
        self->legend = rl_legend_view_new();
        g_object_set(self->legend, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, NULL);
        gtk_overlay_add_overlay(GTK_OVERLAY(overlay), self->legend);
    }
    gtk_box_append(self->maps, rl_vbox_new(4, NULL, rl_label_new(title, "heading"), overlay, NULL));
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
    GtkWidget *figures = rl_properties_view_new(RL_PROPERTIES_FIGURES);
    rl_properties_view_take(figures, rl_describe_what_if(what_if));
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
    add_map(self, RL_BEFORE);
    add_map(self, RL_AFTER);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->back), "advisor.findings");
    g_signal_connect_swapped(self->save, "clicked", G_CALLBACK(on_save), self);
    g_signal_connect_swapped(self->chooser, "chosen", G_CALLBACK(show_dispatch), self);
}
