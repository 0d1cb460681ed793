/* The harness's X server and windows. */
#include "gui/harness.h"

#include "gui/application.h"
#include "gui/settings.h"
#include "gui/window/window.h"
#include "load/open.h"

#include <gdk/x11/gdkx.h>
#include <locale.h>
#include <sys/prctl.h>

static GtkApplication *application;
static RlCapture *demo;

static void end_with_parent(void *unused) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* With -r, a key does not repeat, however long a busy machine takes to release it. */
static void start_x_server(void) {
    const char *argv[] = {"Xvfb",      "-displayfd", "1",        "-screen", "0", "1940x1100x24",
                          "-nolisten", "tcp",        "-noreset", "-r",      NULL};
    g_autoptr(GError) error = NULL;
    int output;
    GPid server;
    g_spawn_async_with_pipes(NULL, (char **)argv, NULL,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                 G_SPAWN_STDERR_TO_DEV_NULL,
                             end_with_parent, NULL, &server, NULL, &output, NULL, &error);
    g_assert_no_error(error);
    /* The server stops if it cannot write the whole line. */
    char display[16] = ":", *end = display + 1;
    while (end < display + sizeof display - 1 && read(output, end, 1) == 1 && *end != '\n')
        end++;
    if (*end != '\n')
        g_error("Xvfb did not start");
    *end = '\0';
    g_setenv("DISPLAY", display, TRUE);
}

static void isolate(void) {
    rl_test_isolate();
    const char *const variables[][2] = {
        {"LC_ALL", "C.UTF-8"},
        {"GDK_BACKEND", "x11"},
        {"GDK_SCALE", "1"},
        {"GSK_RENDERER", "cairo"},
        {"GDK_DEBUG", gtk_get_minor_version() < 16 ? "gl-disable" : ""},
        {"GTK_A11Y", "test"},
        {"GTK_IM_MODULE", "gtk-im-context-simple"},
        {"GSETTINGS_BACKEND", "memory"},
        {"GIO_USE_VFS", "local"},
        {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        g_setenv(variables[i][0], variables[i][1], TRUE);
    if (gtk_get_minor_version() >= 16)
        g_setenv("GDK_DISABLE", "gl,vulkan", TRUE);
}

/* GTK 4.18 warns of its own count of presses when a button is released over another widget than it
 * was pressed on, as after a double click that opens a page. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize count,
                                  void *data) {
    for (gsize i = 0; i < count; i++)
        if (g_str_equal(fields[i].key, "MESSAGE") && fields[i].length < 0 &&
            g_str_has_prefix(fields[i].value, "Broken accounting of active state"))
            return G_LOG_WRITER_HANDLED;
    return g_log_writer_default(level, fields, count, data);
}

void rl_gui_init(int *argc, char ***argv) {
    g_log_set_writer_func(write_log, NULL, NULL);
    isolate();
    start_x_server();
    g_test_init(argc, argv, NULL);
    setlocale(LC_ALL, "");
    gtk_init();
    g_autoptr(GError) error = NULL;
    rl_settings_open(&error);
    g_assert_no_error(error);
    application = rl_application_new();
    g_application_register(G_APPLICATION(application), NULL, &error);
    g_assert_no_error(error);
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-cursor-blink",
                 FALSE, "gtk-double-click-time", 0, NULL);
}

void rl_gui_finish(void) {
    g_clear_pointer(&demo, rl_capture_unref);
    rl_application_finish();
}

int rl_gui_run(void) {
    int status = g_test_run();
    rl_gui_finish();
    return status;
}

void rl_gui_focus(GtkWidget *window) {
    rl_gui_xdotool("windowfocus %lu",
                   gdk_x11_surface_get_xid(gtk_native_get_surface(GTK_NATIVE(window))));
}

static RlTestWindow *present_window(void) {
    GtkWidget *window = GTK_WIDGET(rl_window_new(application));
    /* Without a compositor, the frame would be a border that takes from the window's size. */
    gtk_window_set_decorated(GTK_WINDOW(window), FALSE);
    gtk_window_present(GTK_WINDOW(window));
    rl_gui_settle();
    rl_gui_focus(window);
    return window;
}

RlTestWindow *rl_gui_new_window(void) {
    g_autoptr(GSettingsSchema) schema = NULL;
    g_object_get(rl_settings(), "settings-schema", &schema, NULL);
    g_auto(GStrv) keys = g_settings_schema_list_keys(schema);
    for (char **key = keys; *key; key++)
        g_settings_reset(rl_settings(), *key);
    return present_window();
}

static RlTestWindow *show_in(RlTestWindow *window, RlCapture *capture) {
    rl_window_open_capture(RL_WINDOW(window), capture, NULL);
    rl_capture_unref(capture);
    rl_gui_settle();
    return window;
}

RlTestWindow *rl_gui_show(RlCapture *capture) {
    return show_in(rl_gui_new_window(), capture);
}

RlTestWindow *rl_gui_show_again(RlCapture *capture) {
    return show_in(present_window(), capture);
}

RlTestWindow *rl_gui_open(const char *path) {
    if (path) {
        RlTestWindow *window = rl_gui_new_window();
        rl_window_open(RL_WINDOW(window), path, NULL);
        rl_gui_settle();
        return window;
    }
    g_autoptr(GError) error = NULL;
    if (!demo)
        demo = rl_capture_open_demo(NULL, &error);
    g_assert_no_error(error);
    return rl_gui_show(rl_ref(demo));
}

void rl_gui_close(RlTestWindow *window) {
    /* Every pane holds the document. */
    RlDocument *document = rl_capture_view_document(rl_window_capture_view(RL_WINDOW(window)));
    if (document)
        g_object_add_weak_pointer(G_OBJECT(document), (void **)&document);
    g_object_add_weak_pointer(G_OBJECT(window), (void **)&window);
    gtk_window_close(GTK_WINDOW(window));
    rl_gui_wait_until(!window && !document);
    rl_gui_settle();
}

void rl_gui_go(RlTestWindow *window, RlLocation link) {
    rl_navigate(window, link);
    rl_gui_settle();
}

const RlLocation *rl_gui_location(RlTestWindow *window) {
    return rl_capture_view_location(rl_window_capture_view(RL_WINDOW(window)));
}

GtkWidget *rl_gui_pane(RlTestWindow *window) {
    return GTK_WIDGET(rl_capture_view_pane(rl_window_capture_view(RL_WINDOW(window))));
}

void rl_gui_resize(RlTestWindow *window, int width, int height) {
    gtk_window_set_default_size(GTK_WINDOW(window), width, height);
    rl_gui_xdotool("windowsize %lu %d %d",
                   gdk_x11_surface_get_xid(gtk_native_get_surface(GTK_NATIVE(window))), width,
                   height);
}

void rl_gui_set_dark(bool dark) {
    g_settings_set_string(rl_settings(), "style", dark ? "dark" : "light");
    rl_gui_settle();
}

void rl_gui_screenshot(GtkWidget *widget, const char *path) {
    g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(widget);
    gtk_widget_queue_draw(widget);
    rl_gui_settle();
    GtkSnapshot *snapshot = gtk_snapshot_new();
    graphene_rect_t area =
        GRAPHENE_RECT_INIT(0, 0, (float)gdk_paintable_get_intrinsic_width(paintable),
                           (float)gdk_paintable_get_intrinsic_height(paintable));
    gdk_paintable_snapshot(paintable, snapshot, area.size.width, area.size.height);
    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
    g_assert_nonnull(node);
    GskRenderer *renderer = gtk_native_get_renderer(gtk_widget_get_native(widget));
    g_autoptr(GdkTexture) texture = gsk_renderer_render_texture(renderer, node, &area);
    g_assert_true(gdk_texture_save_to_png(texture, path));
}
