#include "gui/viewer/node-row.h"

#include "analyze/frame/names.h"
#include "gui/widgets/basics.h"
#include "present/describe/properties.h"

enum { HEIGHT = 24, ICON = 22, INDENT = 12, SHORTEST_TITLE = 150, LONGEST_TITLE = 200 };

struct _RlNodeRow {
    GtkWidget parent;
    GtkWidget *expander, *title, *eye;
    RlNodeRowState state;
};

G_DEFINE_FINAL_TYPE(RlNodeRow, rl_node_row, GTK_TYPE_WIDGET)

/* Deep rows stop moving right before their titles become unreadable. */
static int indent_of(RlNodeRow *self, int width) {
    return MAX(0, MIN((int)self->state.indent * INDENT, width - 2 * ICON - SHORTEST_TITLE));
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline) {
    int text;
    gtk_widget_measure(RL_NODE_ROW(widget)->title, orientation, -1, &text, NULL, NULL, NULL);
    *minimum = *natural =
        orientation == GTK_ORIENTATION_VERTICAL ? MAX(HEIGHT, text) : text + 2 * ICON;
}

static void place(GtkWidget *part, int x, int width, int height) {
    /* Centred here, since GTK 4.8 puts shortened text higher than whole text. */
    int line;
    gtk_widget_measure(part, GTK_ORIENTATION_VERTICAL, -1, &line, NULL, NULL, NULL);
    gtk_widget_size_allocate(part, &(GtkAllocation){x, (height - line) / 2, width, line}, -1);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
    RlNodeRow *self = RL_NODE_ROW(widget);
    int indent = indent_of(self, width);
    place(self->expander, indent, ICON, height);
    place(self->title, indent + ICON, width - indent - 2 * ICON, height);
    place(self->eye, width - ICON, ICON, height);
}

static void rl_node_row_class_init(RlNodeRowClass *class) {
    G_OBJECT_CLASS(class)->dispose = rl_dispose_with_children;
    GTK_WIDGET_CLASS(class)->measure = measure;
    GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "noderow");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void rl_node_row_init(RlNodeRow *self) {
    self->state.node = RL_NONE;
    self->expander = gtk_image_new();
    self->title =
        g_object_new(GTK_TYPE_INSCRIPTION, "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END,
                     "wrap-mode", PANGO_WRAP_CHAR, NULL);
    gtk_inscription_set_yalign(GTK_INSCRIPTION(self->title), 0);
    self->eye = gtk_image_new();
    gtk_widget_add_css_class(self->eye, "eye");
    gtk_widget_set_parent(self->expander, GTK_WIDGET(self));
    gtk_widget_set_parent(self->title, GTK_WIDGET(self));
    gtk_widget_set_parent(self->eye, GTK_WIDGET(self));
}

static void set_icon(GtkWidget *image, const char *name) {
    if (g_strcmp0(name, gtk_image_get_icon_name(GTK_IMAGE(image))) != 0)
        gtk_image_set_from_icon_name(GTK_IMAGE(image), name);
}

void rl_node_row_set(RlNodeRow *self, const RlViewedStructure *viewed, RlNodeRowState state) {
    GtkWidget *widget = GTK_WIDGET(self);
    if (state.indent != self->state.indent)
        gtk_widget_queue_allocate(widget);
    self->state = state;
    g_autofree char *whole = rl_node_title(viewed->scene, viewed->target, state.node);
    g_autofree char *title = rl_shorten(whole, LONGEST_TITLE);
    gtk_inscription_set_text(GTK_INSCRIPTION(self->title), title);
    set_icon(self->expander,
             !state.can_open ? NULL : (state.open ? "pan-down-symbolic" : "pan-end-symbolic"));
    set_icon(self->eye, state.hidden ? "view-conceal-symbolic" : "view-reveal-symbolic");
    (state.hidden ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, "hidden");
    bool faulty = rl_node_problem(viewed->scene, viewed->target, state.node) != NULL;
    (faulty ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, "error");
    g_autofree char *spoken =
        g_strconcat(title, !state.can_open ? "" : (state.open ? ", expanded" : ", collapsed"),
                    state.hidden ? ", hidden" : "", NULL);
    rl_set_accessible_name(widget, spoken);
    if (gtk_widget_get_parent(widget)) /* It is the list's own row that takes the focus. */
        rl_set_accessible_name(gtk_widget_get_parent(widget), spoken);
}

const RlNodeRowState *rl_node_row_state(RlNodeRow *self) {
    return &self->state;
}

RlNodeRowPart rl_node_row_part_at(RlNodeRow *self, double x) {
    int width = gtk_widget_get_width(GTK_WIDGET(self)), indent = indent_of(self, width);
    if (x >= width - ICON)
        return RL_ROW_EYE;
    return self->state.can_open && x >= indent && x < indent + ICON ? RL_ROW_EXPANDER
                                                                    : RL_ROW_TITLE;
}
