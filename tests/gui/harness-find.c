/* How the harness finds and reads what is on screen. */
#include "gui/harness.h"

#include "gui/widgets/basics.h"

typedef bool (*Test)(GtkWidget *widget, const void *data);

static bool is_tooltip(GtkWidget *widget, const void *unused) {
    return g_str_equal(gtk_widget_get_css_name(widget), "tooltip");
}

/* It stays out of a tooltip, which comes and goes with time and repeats the names of controls. */
static GtkWidget *search(GtkWidget *widget, Test test, const void *data) {
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (test(widget, data))
        return widget;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        GtkWidget *found =
            test == is_tooltip || !is_tooltip(child, NULL) ? search(child, test, data) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static const char *text_of(GtkWidget *widget) {
    if (GTK_IS_LABEL(widget))
        return gtk_label_get_text(GTK_LABEL(widget));
    if (GTK_IS_INSCRIPTION(widget))
        return gtk_inscription_get_text(GTK_INSCRIPTION(widget));
    return GTK_IS_TEXT(widget) ? gtk_editable_get_text(GTK_EDITABLE(widget)) : NULL;
}

static bool has_name(GtkWidget *widget, const void *name) {
    return g_strcmp0(text_of(widget), name) == 0 ||
           g_strcmp0(gtk_widget_get_tooltip_text(widget), name) == 0 ||
           g_strcmp0(gtk_widget_get_name(widget), name) == 0 ||
           g_strcmp0(rl_accessible_name(widget), name) == 0;
}

GtkWidget *rl_gui_look_for(GtkWidget *root, const char *name) {
    GtkWidget *found = search(root, has_name, name);
    if (!GTK_IS_LABEL(found))
        return found;
    for (GtkWidget *above = found; above != root && !GTK_IS_NATIVE(above);
         above = gtk_widget_get_parent(above))
        if (GTK_IS_BUTTON(above) || GTK_IS_CHECK_BUTTON(above))
            return above;
    return found;
}

GtkWidget *rl_gui_find(GtkWidget *root, const char *name) {
    GtkWidget *found = rl_gui_look_for(root, name);
    if (!found)
        g_error("\"%s\" is not on screen, which shows:\n%s", name, rl_gui_text(root));
    return found;
}

static bool has_type(GtkWidget *widget, const void *type) {
    return G_TYPE_CHECK_INSTANCE_TYPE(widget, *(const GType *)type);
}

GtkWidget *rl_gui_find_type(GtkWidget *root, GType type) {
    GtkWidget *found = search(root, has_type, &type);
    if (!found)
        g_error("no %s is on screen", g_type_name(type));
    return found;
}

static bool collect_text(GtkWidget *widget, const void *lines) {
    const char *text = text_of(widget);
    if (text && *text)
        g_string_append_printf((GString *)lines, "%s\n", text);
    return false;
}

char *rl_gui_text(GtkWidget *root) {
    GString *lines = g_string_new(NULL);
    search(root, collect_text, lines);
    return g_string_free(lines, FALSE);
}

void rl_gui_expect_text(GtkWidget *root, const char *part) {
    g_autofree char *text = rl_gui_text(root);
    rl_assert_contains(text, part);
}

static bool is_property_name(GtkWidget *widget, const void *label) {
    return gtk_widget_has_css_class(widget, "property-name") && has_name(widget, label);
}

const char *rl_gui_value(GtkWidget *root, const char *label) {
    GtkWidget *name = search(root, is_property_name, label);
    if (!name)
        g_error("no value is labelled \"%s\" in:\n%s", label, rl_gui_text(root));
    GtkWidget *value = gtk_widget_get_next_sibling(name);
    if (gtk_widget_has_css_class(value, "source-tag"))
        value = gtk_widget_get_next_sibling(value);
    return text_of(rl_gui_find_type(value, GTK_TYPE_LABEL));
}

GtkWidget *rl_gui_dialog(const char *title) {
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (g_strcmp0(gtk_window_get_title(window), title) == 0)
            return GTK_WIDGET(window);
    }
    return NULL;
}

GtkWidget *rl_gui_tooltip(void) {
    GListModel *windows = gtk_window_get_toplevels();
    GtkWidget *tooltip = NULL;
    for (guint i = 0; !tooltip && i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
        tooltip = search(window, is_tooltip, NULL);
    }
    return tooltip;
}

/* GTK starts a tooltip's delay only when the pointer moves, and drops it on other events. So the
 * pointer trembles now and then, as a hand does. */
static bool rest_until_tooltip(GtkWidget *widget, gint64 *next_move, unsigned *moves) {
    if (!rl_gui_tooltip() && g_get_monotonic_time() >= *next_move) {
        rl_gui_hover_at(widget, 4 + (*moves)++ % 2, gtk_widget_get_height(widget) / 2.0);
        *next_move = g_get_monotonic_time() + 2 * G_TIME_SPAN_SECOND;
    }
    return rl_gui_tooltip() != NULL;
}

char *rl_gui_read_tooltip(GtkWidget *widget) {
    rl_gui_hover_at(GTK_WIDGET(gtk_widget_get_root(widget)), 1, 1);
    rl_gui_wait_until(!rl_gui_tooltip());
    gint64 next_move = 0;
    unsigned moves = 0;
    rl_gui_wait_until(rest_until_tooltip(widget, &next_move, &moves));
    return g_strchomp(rl_gui_text(rl_gui_tooltip()));
}
