#include "gui/widgets/file-dialog.h"

#include "gui/settings.h"
#include "gui/task.h"
#include "gui/widgets/notices.h"

#define PROTECTED "protected-capture"

/* The dialog is modal, so there is one at most. */
static struct {
    GtkNativeDialog *dialog;
    GWeakRef owner;
    bool writes;
    RlFileChosenFunc chosen;
    const RlTaskClass *class;
    RlTaskInput *input;
} pending;

static void release_capture(void *capture) {
    rl_clear_later(&capture, rl_capture_unref);
}

void rl_protect_capture(GtkWidget *widget, RlCapture *capture) {
    if (capture != g_object_get_data(G_OBJECT(widget), PROTECTED))
        g_object_set_data_full(G_OBJECT(widget), PROTECTED, capture ? rl_ref(capture) : NULL,
                               capture ? release_capture : NULL);
}

static bool check_output(GtkWidget *widget, const char *path, GError **error) {
    const RlCapture *capture = g_object_get_data(G_OBJECT(widget), PROTECTED);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        if (!check_output(child, path, error))
            return false;
    return !capture || rl_capture_check_output(capture, path, error);
}

bool rl_file_dialog_answer(const char *path) {
    g_autoptr(GtkNativeDialog) dialog = g_steal_pointer(&pending.dialog);
    if (!dialog)
        return false;
    gtk_native_dialog_destroy(dialog);
    g_autoptr(GtkWidget) owner = g_weak_ref_get(&pending.owner);
    if (path && owner && gtk_widget_get_root(owner)) {
        g_autofree char *folder = g_path_get_dirname(path);
        g_settings_set(rl_settings(), "last-folder", "^ay", folder);
        g_autoptr(GError) error = NULL;
        if (pending.writes && !check_output(GTK_WIDGET(gtk_widget_get_root(owner)), path, &error))
            rl_show_error(owner, error);
        else
            pending.chosen(owner, path);
    }
    rl_clear_later(&pending.input, rl_task_input_free);
    return true;
}

static void on_response(GtkFileChooser *dialog, int response) {
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(dialog) : NULL;
    const char *path = file ? g_file_peek_path(file) : NULL;
    if (file && !path)
        rl_toast(NULL, "Choose a file on this computer");
    rl_file_dialog_answer(path);
}

static GtkFileChooser *prepare(GtkWidget *owner, const char *title, GtkFileChooserAction action,
                               RlFileChosenFunc chosen) {
    rl_file_dialog_answer(NULL);
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(owner));
    pending.dialog =
        GTK_NATIVE_DIALOG(gtk_file_chooser_native_new(title, window, action, NULL, NULL));
    pending.chosen = chosen;
    pending.writes = action == GTK_FILE_CHOOSER_ACTION_SAVE;
    g_weak_ref_set(&pending.owner, owner);
    gtk_native_dialog_set_modal(pending.dialog, TRUE);
    g_signal_connect(pending.dialog, "response", G_CALLBACK(on_response), NULL);

    g_autofree char *path = NULL;
    g_settings_get(rl_settings(), "last-folder", "^ay", &path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GFile) folder = g_file_new_for_path(path);
        gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(pending.dialog), folder, NULL);
    }
    return GTK_FILE_CHOOSER(pending.dialog);
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char *suffixes) {
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, name);
    g_auto(GStrv) list = g_strsplit(suffixes, " ", -1);
    for (char **suffix = list; *suffix; suffix++)
        gtk_file_filter_add_suffix(filter, *suffix);
    if (!*list)
        gtk_file_filter_add_pattern(filter, "*");
    gtk_file_chooser_add_filter(chooser, filter);
}

void rl_choose_capture(GtkWidget *owner, const char *title, RlFileChosenFunc chosen) {
    GtkFileChooser *chooser = prepare(owner, title, GTK_FILE_CHOOSER_ACTION_OPEN, chosen);
    add_filter(chooser, "Captures and models", "rlcap rra glb gltf fbx obj ply stl");
    add_filter(chooser, "Captures", "rlcap rra");
    add_filter(chooser, "All files", "");
    gtk_native_dialog_show(pending.dialog);
}

void rl_choose_file(GtkWidget *owner, const char *title, RlFileChosenFunc chosen) {
    prepare(owner, title, GTK_FILE_CHOOSER_ACTION_OPEN, chosen);
    gtk_native_dialog_show(pending.dialog);
}

void rl_choose_folder(GtkWidget *owner, const char *title, RlFileChosenFunc chosen) {
    prepare(owner, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, chosen);
    gtk_native_dialog_show(pending.dialog);
}

void rl_choose_output(GtkWidget *owner, const char *title, const char *suggested_name,
                      RlFileChosenFunc chosen) {
    GtkFileChooser *chooser = prepare(owner, title, GTK_FILE_CHOOSER_ACTION_SAVE, chosen);
    g_autofree char *name = g_strdelimit(g_strdup(suggested_name), "/", '-');
    gtk_file_chooser_set_current_name(chooser, name);
    gtk_native_dialog_show(pending.dialog);
}

static void start_saving(GtkWidget *owner, const char *path) {
    pending.input->text = g_strdup(path);
    rl_task_start_saving(owner, pending.class, g_steal_pointer(&pending.input));
}

void rl_choose_output_for(GtkWidget *owner, const char *title, const char *suggested_name,
                          const RlTaskClass *class, RlTaskInput *input) {
    rl_choose_output(owner, title, suggested_name, start_saving);
    pending.class = class;
    pending.input = input;
}
