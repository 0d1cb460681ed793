#include "load/import/files.h"

#include "base/lfs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_regular(int result, const struct stat *status, GError **error) {
    if (result != 0)
        return rl_fail(error, RL_ERROR_IO, "%s", g_strerror(errno));
    return S_ISREG(status->st_mode) ||
           rl_fail(error, RL_ERROR_IO, "it is %s",
                   S_ISDIR(status->st_mode) ? "a folder" : "not a regular file");
}

/* Reads no more than the size that the file reports: those under /proc may have no end. */
static GBytes *read_descriptor(int descriptor, GError **error) {
    struct stat status = {0};
    if (!check_regular(descriptor < 0 ? -1 : fstat(descriptor, &status), &status, error))
        return NULL;
    size_t size = (size_t)status.st_size, filled = 0;
    g_autofree char *data = rl_try_alloc(size, 1, "the file", error);
    if (!data)
        return NULL;
    while (filled < size) {
        ssize_t got = read(descriptor, data + filled, size - filled);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR) {
            g_set_error_literal(error, RL_ERROR, RL_ERROR_IO, g_strerror(errno));
            return NULL;
        }
        filled += (size_t)MAX(got, 0);
    }
    return rl_check_not_lfs_pointer(data, filled, error)
               ? g_bytes_new_take(g_steal_pointer(&data), filled)
               : NULL;
}

GBytes *rl_import_read_file(RlImportFiles *files, const char *path, GError **error) {
    struct stat status;
    if (!check_regular(stat(path, &status), &status, error))
        return NULL;
    if (!files->contents)
        files->contents =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autofree char *identity =
        g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    GBytes *bytes = g_hash_table_lookup(files->contents, identity);
    if (bytes)
        return g_bytes_ref(bytes);

    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    bytes = read_descriptor(descriptor, error);
    if (descriptor >= 0)
        close(descriptor);
    if (!bytes)
        return NULL;
    files->bytes_read += g_bytes_get_size(bytes);
    g_hash_table_insert(files->contents, g_steal_pointer(&identity), g_bytes_ref(bytes));
    return bytes;
}

void rl_import_files_clear(RlImportFiles *files) {
    g_clear_pointer(&files->contents, g_hash_table_unref);
}

/* Equal for names that Windows or macOS take to be the same file. */
static char *loose_form(const char *name) {
    if (!g_utf8_validate(name, -1, NULL))
        return g_ascii_strdown(name, -1);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
}

/* Appends a file or folder to `path`, in another spelling if there is no exact match. */
static void step_into(GString *path, const char *wanted) {
    g_autofree char *folder = g_strconcat(path->str, "/", NULL);
    g_string_printf(path, "%s%s", folder, wanted);
    g_autoptr(GDir) listing =
        g_file_test(path->str, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(folder, 0, NULL);
    g_autofree char *sought = loose_form(wanted);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *form = loose_form(name);
        if (strcmp(form, sought) == 0)
            g_string_printf(path, "%s%s", folder, name);
    }
}

char *rl_import_find_sibling(const char *folder, const char *name, GError **error) {
    bool is_url = g_uri_peek_scheme(name) && strstr(name, "://");
    if (is_url || strlen(name) >= PATH_MAX) {
        g_set_error(error, RL_ERROR, RL_ERROR_IO, "%s",
                    is_url ? "it is a URL, and only local files are read" : "its name is too long");
        return NULL;
    }
    g_autoptr(GString) path = g_string_new(g_path_is_absolute(name) ? "" : folder);
    g_auto(GStrv) steps = g_strsplit_set(name, "/\\", -1);
    for (char **step = steps; *step; step++)
        step_into(path, *step);
    return g_strdup(path->str);
}
