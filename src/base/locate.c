#include "base/locate.h"

#include <dlfcn.h>
#include <glib.h>
#include <link.h>
#include <stdlib.h>

static char *existing_path(const char *folder, const char *relative) {
    g_autofree char *path = g_canonicalize_filename(relative, folder);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

/* Only a real build tree counts: an installed program must not run what it finds above it. */
static char *find_build_root(const char *start) {
    static const char *const ways_up[] = {".", "..", "../.."}; /* As far as from src/cli. */
    for (size_t i = 0; i < G_N_ELEMENTS(ways_up); i++) {
        g_autofree char *folder = g_canonicalize_filename(ways_up[i], start);
        g_autofree char *marker = existing_path(folder, "meson-info");
        if (marker)
            return g_steal_pointer(&folder);
    }
    return NULL;
}

/* The shared library that holds this code; NULL when it is part of the program. */
static char *library_path(void) {
    static const char anchor;
    Dl_info info;
    struct link_map *map = NULL;
    if (!dladdr1(&anchor, &info, (void **)&map, RTLD_DL_LINKMAP) || !map->l_name[0])
        return NULL;
    return realpath(map->l_name, NULL);
}

char *rl_locate(const char *in_build_tree, const char *installed) {
    g_autofree char *library = library_path();
    g_autofree char *file = library ? g_strdup(library) : g_file_read_link("/proc/self/exe", NULL);
    if (!file)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *build_root = in_build_tree ? find_build_root(folder) : NULL;
    char *found = build_root ? existing_path(build_root, in_build_tree) : NULL;
    if (found || !installed)
        return found;
    g_autofree char *prefix =
        g_canonicalize_filename(library ? RL_LIBDIR_TO_PREFIX : RL_BINDIR_TO_PREFIX, folder);
    return existing_path(prefix, installed);
}
