#include "base/text.h"
#include "bench.h"
#include "report.h"

#include <locale.h>

enum { EXIT_CHECK_FAILED = 1, EXIT_ERROR = 2, LARGEST_SIDE = 8192 };

typedef struct {
    const char *name;
    RlMeasure *run;
    bool takes_models;
} Measure;

static const Measure measures[] = {
    {"rays", rl_measure_rays, true},       {"accuracy", rl_measure_accuracy, true},
    {"threads", rl_measure_threads, true}, {"drivers", rl_measure_drivers, true},
    {"build", rl_measure_build, true},     {"quality", rl_measure_quality, true},
    {"large", rl_measure_large, false},    {"growth", rl_measure_growth, false},
};

static char *measure_name, *size, *hardware, *kernel, **models;
static int threads = 1, rounds = 3;
static double scale = 1;
static gboolean json, tiles;

static const GOptionEntry options[] = {
    {"measure", 0, 0, G_OPTION_ARG_STRING, &measure_name,
     "rays (the default), accuracy, threads, drivers, build, quality, large or growth", "NAME"},
    {"threads", 0, 0, G_OPTION_ARG_INT, &threads, "Threads for each side (default 1)", "N"},
    {"rounds", 0, 0, G_OPTION_ARG_INT, &rounds, "Rounds, of which the best counts (default 3)",
     "N"},
    {"size", 0, 0, G_OPTION_ARG_STRING, &size, "Of the image (default 1280x720)", "WxH"},
    {"tiles", 0, 0, G_OPTION_ARG_NONE, &tiles, "Order rays as the 3D view does, not in rows"},
    {"scale", 0, 0, G_OPTION_ARG_DOUBLE, &scale, "Shrinks generated scenes (default 1)", "SHARE"},
    {"hardware", 0, 0, G_OPTION_ARG_STRING, &hardware, "rdna2 (the default) or rdna4", "NAME"},
    {"kernel", 0, 0, G_OPTION_ARG_STRING, &kernel, "auto, reference, portable, avx2 or avx512",
     "NAME"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON"},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &models, NULL, "MODEL..."},
    {NULL},
};

static bool choose_kernel(RlBenchSettings *settings, GError **error) {
    size_t count;
    const RlTunedKernel *kernels = rl_tuned_kernels(&count);
    for (size_t i = 0; i < count; i++)
        if (!kernel || g_str_equal(kernel, "auto") || g_str_equal(kernel, kernels[i].name))
            settings->kernel = &kernels[i];
    return settings->kernel || g_strcmp0(kernel, "reference") == 0 ||
           rl_fail(error, RL_ERROR_USAGE, "this processor has no kernel \"%s\"", kernel);
}

static bool parse_size(RlBenchSettings *settings, GError **error) {
    g_auto(GStrv) sides = g_strsplit(size ? size : "1280x720", "x", -1);
    guint64 width, height;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, 1, LARGEST_SIDE, &width, NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, 1, LARGEST_SIDE, &height, NULL))
        return rl_fail(error, RL_ERROR_USAGE, "--size takes WxH, each up to %d", LARGEST_SIDE);
    settings->width = (uint32_t)width;
    settings->height = (uint32_t)height;
    return true;
}

static bool read_settings(RlBenchSettings *settings, GError **error) {
    *settings = (RlBenchSettings){.models = models,
                                  .threads = (unsigned)threads,
                                  .rounds = (unsigned)rounds,
                                  .tiles = tiles,
                                  .scale = scale,
                                  .hardware = hardware ? rl_hardware_find(hardware)
                                                       : rl_hardware_default()};
    if (threads < 1 || settings->threads > RL_MAX_THREADS)
        return rl_fail(error, RL_ERROR_USAGE, "--threads takes 1 to %u", RL_MAX_THREADS);
    if (rounds < 1)
        return rl_fail(error, RL_ERROR_USAGE, "--rounds takes 1 or more");
    if (!(scale > 0 && scale <= 1))
        return rl_fail(error, RL_ERROR_USAGE, "--scale takes a number above 0, up to 1");
    if (!settings->hardware)
        return rl_fail(error, RL_ERROR_USAGE, "there is no hardware model \"%s\"", hardware);
    return parse_size(settings, error) && choose_kernel(settings, error);
}

static bool run(bool *checks_passed, GError **error) {
    const Measure *measure = measure_name ? NULL : &measures[0];
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
        if (g_strcmp0(measure_name, measures[i].name) == 0)
            measure = &measures[i];
    if (!measure)
        return rl_fail(error, RL_ERROR_USAGE, "there is no measure \"%s\"", measure_name);
    if (measure->takes_models != (models != NULL))
        return rl_fail(error, RL_ERROR_USAGE, "the measure \"%s\" %s", measure->name,
                       models ? "generates its own scenes" : "needs a model, or \"forest\"");
    RlBenchSettings settings;
    if (!read_settings(&settings, error))
        return false;
    rl_report_begin(json, settings.kernel ? settings.kernel->name : "reference");
    bool done = measure->run(&settings, error);
    *checks_passed = rl_report_end();
    return done;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context,
                                 "Measures Raylens's traversal and builder, and Embree's.\n"
                                 "MODEL is a model or capture file, or \"forest\".");
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    bool checks_passed;
    if (g_option_context_parse(context, &argc, &argv, &error) && run(&checks_passed, &error))
        return checks_passed ? EXIT_SUCCESS : EXIT_CHECK_FAILED;
    g_autofree char *message = rl_text_printable(error->message);
    g_printerr("raylens-bench: %s\n", message);
    return EXIT_ERROR;
}
