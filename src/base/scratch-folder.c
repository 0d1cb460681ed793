#include "base/scratch-folder.h"

#include <glib/gstdio.h>

RlScratchFolder *rl_scratch_folder_new(GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = g_dir_make_tmp("raylens-XXXXXX", &cause);
    if (!folder)
        g_set_error(error, RL_ERROR, RL_ERROR_IO, "cannot make a temporary folder (see TMPDIR): %s",
                    cause->message);
    return folder ? g_canonicalize_filename(folder, NULL) : NULL;
}

void rl_scratch_folder_free(RlScratchFolder *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
    g_free(folder);
}
