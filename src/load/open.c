#include "load/open.h"

#include "base/scratch-folder.h"
#include "load/simulate/demo/demo.h"
#include "load/simulate/import.h"

#include <unistd.h>

/* The capture reader has the better message for a file that cannot be read, and for one that is
 * named as a capture but is too damaged to start as one. */
static bool may_be_model(const char *path) {
    g_autofree char *name = g_ascii_strdown(path, -1);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && access(path, R_OK) == 0 &&
           !g_str_has_suffix(name, ".rlcap") && !g_str_has_suffix(name, ".rra") &&
           !rl_is_capture_file(path);
}

static RlCapture *open_model(const char *path, RlJob *job, GError **error) {
    g_autoptr(RlScratchFolder) folder = rl_scratch_folder_new(error);
    if (!folder)
        return NULL;
    g_autofree char *imported = g_build_filename(folder, "imported.rlcap", NULL);
    RlImportOptions options = rl_import_defaults();
    g_auto(GStrv) files = NULL;
    options.files = &files;
    RlCapture *capture = rl_import_model(path, imported, &options, NULL, job, error)
                             ? rl_capture_load(imported, RL_LOAD_FULL, job, error)
                             : NULL;
    if (!capture)
        return NULL;
    g_free(capture->path);
    g_free(capture->format);
    capture->path = g_strdup(path);
    capture->files = g_steal_pointer(&files);
    capture->format = g_strdup("Imported model");
    return capture;
}

RlCapture *rl_capture_open(const char *path, RlLoadDepth depth, RlJob *job, GError **error) {
    return may_be_model(path) ? open_model(path, job, error)
                              : rl_capture_load(path, depth, job, error);
}

RlCapture *rl_capture_open_demo(RlJob *job, GError **error) {
    return rl_demo_make(&(RlTracing){0}, job, error);
}
