#include "gui/window/shortcuts.h"

#include "gui/pane.h"
#include "gui/registry.h"
#include "gui/widgets/basics.h"

typedef struct {
    RlShortcut shown;
    const char *action; /* NULL if a widget handles the key. */
} Key;

static const Key general_keys[] = {
    {{"Open a capture or a model", "<Control>o"}, "win.open"},
    {{"Reload the file", "F5"}, "win.reload"},
    {{"Record a program", "<Control>r"}, "win.record"},
    {{"Export the capture", "<Control>e"}, "win.export::rlcap"},
    {{"Cancel long work", "<Control>period"}, "win.cancel"},
    {{"Close the capture", "<Control>w"}, "win.close-capture"},
    {{"Main menu", "F10"}},
    {{"Help", "F1"}, "win.help"},
    {{"Keyboard shortcuts", "<Control>question"}, "win.shortcuts"},
    {{"Quit", "<Control>q"}, "win.quit"},
    {{0}},
};

static const Key navigation_keys[] = {
    {{"Search", "<Control>k"}, "win.search"},
    {{"Choose a TLAS, BLAS or dispatch", "<Control>l"}, "win.choose"},
    {{"Back", "<Alt>Left"}, "win.back"},
    {{"Forward", "<Alt>Right"}, "win.forward"},
    {{"Previous pane", "<Control>Page_Up"}, "win.step-pane(-1)"},
    {{"Next pane", "<Control>Page_Down"}, "win.step-pane(1)"},
    {{"Summary", "<Alt>1"}, "win.pane::summary"},
    {{"TLAS Viewer", "<Alt>2"}, "win.pane::tlas-viewer"},
    {{"BLAS Viewer", "<Alt>3"}, "win.pane::blas-viewer"},
    {{"Ray Dispatches", "<Alt>4"}, "win.pane::ray-dispatches"},
    {{0}},
};

static const Key table_keys[] = {
    {{"Filter", "<Control>f"}},
    {{"Go to the row's object", "Return"}},
    {{"Select all rows", "<Control>a"}},
    {{"Copy the selected rows", "<Control>c"}},
    {{"Sort, export, or follow a link", "Menu <Shift>F10"}},
    {{0}},
};

static const struct {
    const char *title;
    const Key *keys;
} groups[] = {{"General", general_keys}, {"Navigation", navigation_keys}, {"Tables", table_keys}};

void rl_shortcuts_install(GtkApplication *application) {
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        for (const Key *key = groups[i].keys; key->shown.title; key++)
            if (key->action)
                gtk_application_set_accels_for_action(
                    application, key->action, (const char *[]){key->shown.accelerator, NULL});
}

static GtkBox *add_group(GtkBox *page, const char *title) {
    GtkWidget *card = rl_vbox_new(0, "card property-card", NULL);
    gtk_box_append(page, rl_vbox_new(8, NULL, rl_label_new(title, "heading"), card, NULL));
    return GTK_BOX(card);
}

static void add_line(GtkBox *group, const RlShortcut *shortcut) {
    GtkWidget *title = rl_expanding(rl_paragraph_new(shortcut->title, NULL));
    GtkWidget *line = rl_hbox_new(12, "property", title, NULL);
    if (shortcut->gesture)
        gtk_box_append(GTK_BOX(line), rl_label_new(shortcut->gesture, "dim-label"));
    if (shortcut->accelerator)
        gtk_box_append(GTK_BOX(line), gtk_shortcut_label_new(shortcut->accelerator));
    gtk_box_append(group, line);
}

static void add_pane_groups(GtkBox *page) {
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    size_t count;
    const RlPaneInfo *panes = rl_registry_all(&count);
    for (size_t i = 0; i < count; i++) {
        RlPaneClass *class = g_type_class_ref(panes[i].get_type());
        if (class->shortcuts && g_hash_table_add(listed, (void *)class->shortcuts)) {
            GtkBox *group = add_group(page, class->shortcuts_title);
            for (const RlShortcut *shortcut = class->shortcuts; shortcut->title; shortcut++)
                add_line(group, shortcut);
        }
        g_type_class_unref(class);
    }
}

void rl_shortcuts_show(GtkWindow *parent) {
    GtkBox *page = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 24));
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        GtkBox *group = add_group(page, groups[i].title);
        for (const Key *key = groups[i].keys; key->shown.title; key++)
            add_line(group, &key->shown);
    }
    add_pane_groups(page);
    GtkWindow *dialog =
        rl_dialog_new(parent, "Keyboard Shortcuts", 620, 640, rl_page_new(GTK_WIDGET(page), 620));
    gtk_window_present(dialog);
}
