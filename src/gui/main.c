/* raylens: the command line of the window. */
#include "base/text.h"
#include "gui/application.h"
#include "gui/settings.h"
#include "gui/timing.h"
#include "gui/window/window.h"

#include <locale.h>

enum { EXIT_ERROR = 2 };

typedef struct {
    char **files;
    char *pane, *tlas, *blas, *dispatch, *hardware;
    gboolean demo, version;
    RlLocation location;
} Arguments;

static char *list_panes(void) {
    GString *list = g_string_new("Panes:");
    for (unsigned pane = 0; pane < RL_PANE_COUNT; pane++)
        g_string_append_printf(list, "%s%s%s", pane ? "," : "", pane % 4 ? " " : "\n  ",
                               rl_pane_name(pane));
    return g_string_free(list, FALSE);
}

static bool parse_index(const char *flag, const char *text, uint32_t *index, GError **error) {
    guint64 value = RL_NONE;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, RL_NONE - 1, &value, NULL)) {
        g_autofree char *shown = rl_text_printable(text);
        return rl_fail(error, RL_ERROR_USAGE, "%s takes an index from 0, not \"%s\"", flag, shown);
    }
    *index = (uint32_t)value;
    return true;
}

/* Without --pane, an index asks for the pane that shows its object. */
static RlPaneId default_pane(const Arguments *arguments) {
    if (arguments->dispatch)
        return RL_PANE_RAY_DISPATCHES;
    if (arguments->blas)
        return RL_PANE_BLAS_VIEWER;
    return arguments->tlas ? RL_PANE_TLAS_VIEWER : RL_PANE_SUMMARY;
}

static bool parse_location(Arguments *arguments, GError **error) {
    RlLocation *location = &arguments->location;
    *location = rl_location_pane(default_pane(arguments));
    if (arguments->pane && !rl_pane_from_name(arguments->pane, &location->pane)) {
        g_autofree char *shown = rl_text_printable(arguments->pane);
        g_autofree char *panes = list_panes();
        return rl_fail(error, RL_ERROR_USAGE, "there is no pane \"%s\". %s", shown, panes);
    }
    return parse_index("--tlas", arguments->tlas, &location->tlas, error) &&
           parse_index("--blas", arguments->blas, &location->blas, error) &&
           parse_index("--dispatch", arguments->dispatch, &location->dispatch, error);
}

static bool parse(int argc, char **argv, Arguments *arguments, GError **error) {
    const GOptionEntry entries[] = {
        {"demo", 0, 0, G_OPTION_ARG_NONE, &arguments->demo, "Open the demo capture", NULL},
        {"pane", 0, 0, G_OPTION_ARG_STRING, &arguments->pane, "Start in this pane", "NAME"},
        {"tlas", 0, 0, G_OPTION_ARG_STRING, &arguments->tlas, "Start with this TLAS", "N"},
        {"blas", 0, 0, G_OPTION_ARG_STRING, &arguments->blas, "Start with this BLAS", "N"},
        {"dispatch", 0, 0, G_OPTION_ARG_STRING, &arguments->dispatch, "Start with this dispatch",
         "N"},
        {"hardware", 0, 0, G_OPTION_ARG_STRING, &arguments->hardware,
         "Model the trees of this hardware", "NAME"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &arguments->version, "Print the version", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->files, NULL, "[FILE]"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autofree char *panes = list_panes();
    g_option_context_set_summary(context, "Shows a ray-tracing capture (.rlcap, .rra) or a model.");
    g_option_context_set_description(context, panes);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if ((arguments->files ? g_strv_length(arguments->files) : 0) + (arguments->demo ? 1 : 0) > 1)
        return rl_fail(error, RL_ERROR_USAGE, "name one file, or --demo");
    return rl_hardware_check(arguments->hardware, error) && parse_location(arguments, error);
}

/* Without a GPU, GTK would draw through software OpenGL, at a tenth of the speed of cairo. */
static void choose_renderer(void) {
    const char *const devices[] = {"/dev/dri", "/dev/nvidiactl", "/dev/dxg"};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        if (g_file_test(devices[i], G_FILE_TEST_EXISTS))
            return;
    g_setenv("GSK_RENDERER", "cairo", FALSE);
}

static void on_activate(GtkApplication *application, const Arguments *arguments) {
    RlWindow *window = rl_window_new(application);
    if (arguments->hardware)
        rl_window_set_hardware(window, rl_hardware_find(arguments->hardware));
    if (arguments->files)
        rl_window_open(window, arguments->files[0], &arguments->location);
    else if (arguments->demo)
        rl_window_open_demo(window, &arguments->location);
    gtk_window_present(GTK_WINDOW(window));
}

static int refuse(const GError *error) {
    g_printerr("raylens: %s\n", error->message);
    return EXIT_ERROR;
}

int main(int argc, char **argv) {
    rl_timing_start();
    setlocale(LC_ALL, "");
    g_set_prgname("raylens");
    static Arguments arguments;
    g_autoptr(GError) error = NULL;
    if (!parse(argc, argv, &arguments, &error))
        return refuse(error);
    if (arguments.version) {
        g_print("raylens " RL_VERSION "\n");
        return EXIT_SUCCESS;
    }
    choose_renderer();
    if (!gtk_init_check())
        g_set_error(&error, RL_ERROR, RL_ERROR_IO, "cannot open a display; raylens-cli needs none");
    if (error || !rl_settings_open(&error))
        return refuse(error);

    g_autoptr(GtkApplication) application = rl_application_new();
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), &arguments);
    int status = g_application_run(G_APPLICATION(application), 1, argv);
    rl_application_finish();
    return status;
}
