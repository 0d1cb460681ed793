#include "gui/widgets/notices.h"

#include "base/error.h"
#include "gui/widgets/basics.h"

#include <adwaita.h>

/* The window shows both kinds of notice, through its actions. */
static void tell_window(GtkWidget *widget, const char *action, const char *text) {
    GApplication *application = g_application_get_default();
    g_autofree char *valid = rl_shorten(text, RL_LONGEST_LABEL);
    if (widget && gtk_widget_activate_action(widget, action, "s", valid))
        return;
    GtkWindow *window =
        application ? gtk_application_get_active_window(GTK_APPLICATION(application)) : NULL;
    if (window)
        gtk_widget_activate_action(GTK_WIDGET(window), action, "s", valid);
}

void rl_toast(GtkWidget *widget, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    tell_window(widget, "notice.toast", text);
}

void rl_toast_saved(void *widget, void *title) {
    rl_toast(widget, "Saved %s", (const char *)title);
    g_free(title);
}

void rl_show_error(GtkWidget *widget, const GError *error) {
    if (!g_error_matches(error, RL_ERROR, RL_ERROR_CANCELLED))
        tell_window(widget, "notice.error", error->message);
}

void rl_copy_text(GtkWidget *widget, const char *text) {
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    rl_toast(widget, "Copied");
}

GtkWidget *rl_empty_state_new(const char *icon) {
    GtkWidget *state = g_object_new(ADW_TYPE_STATUS_PAGE, "icon-name", icon, "hexpand", TRUE,
                                    "vexpand", TRUE, NULL);
    gtk_widget_add_css_class(state, "compact");
    return state;
}

void rl_empty_state_set(GtkWidget *state, const char *title, const char *detail) {
    g_autofree char *shown = rl_shorten(detail ? detail : "", RL_LONGEST_LABEL);
    g_autofree char *markup = g_markup_escape_text(shown, -1);
    adw_status_page_set_title(ADW_STATUS_PAGE(state), title);
    adw_status_page_set_description(ADW_STATUS_PAGE(state), markup);
}

void rl_empty_state_set_error(GtkWidget *state, const GError *error) {
    if (g_error_matches(error, RL_ERROR, RL_ERROR_CANCELLED))
        rl_empty_state_set(state, "Cancelled", "Come back to this pane to start again.");
    else
        rl_empty_state_set(state, "Cannot Be Shown", error->message);
}
