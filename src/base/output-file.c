#include "base/output-file.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct RlOutputFile {
    char *name; /* As it was given. */
    char *path;
    char *temporary; /* NULL once renamed. */
    FILE *stream;
};

static bool fail_to_write(const char *path, const char *cause, GError **error) {
    g_autofree char *name = rl_text_from_path(path);
    return rl_fail(error, RL_ERROR_IO, "%s: cannot write: %s", name, cause);
}

RlOutputFile *rl_output_file_open(const char *path, GError **error) {
    struct stat status;
    bool replacing = stat(path, &status) == 0;
    if (replacing && !S_ISREG(status.st_mode)) {
        fail_to_write(path, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file",
                      error);
        return NULL;
    }
    /* Replace what a link points to, not the link. */
    char *resolved = realpath(path, NULL);
    g_autoptr(RlOutputFile) file = g_new0(RlOutputFile, 1);
    file->name = g_strdup(path);
    file->path = g_strdup(resolved ? resolved : path);
    free(resolved);

    g_autofree char *folder = g_path_get_dirname(file->path);
    g_autofree char *temporary = g_build_filename(folder, ".raylens-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
        file->temporary = g_steal_pointer(&temporary);
        if (replacing) /* A private file stays private. */
            fchmod(descriptor, status.st_mode & ACCESSPERMS);
        file->stream = fdopen(descriptor, "w+b");
    }
    if (!file->stream) {
        fail_to_write(path, g_strerror(errno), error);
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    return g_steal_pointer(&file);
}

FILE *rl_output_file_stream(RlOutputFile *file) {
    return file->stream;
}

bool rl_output_file_commit(RlOutputFile *file, GError **error) {
    return rl_output_file_commit_job(file, NULL, error);
}

bool rl_output_file_commit_job(RlOutputFile *file, RlJob *job, GError **error) {
    int cause = 0;
    if (fflush(file->stream) != 0 || ferror(file->stream) || fsync(fileno(file->stream)) != 0)
        cause = errno ? errno : EIO;
    if (fclose(g_steal_pointer(&file->stream)) != 0 && !cause)
        cause = errno;
    if (!rl_job_check(job, error))
        return false;
    if (!cause && rename(file->temporary, file->path) != 0)
        cause = errno;
    if (cause)
        return fail_to_write(file->name, g_strerror(cause), error);
    g_clear_pointer(&file->temporary, g_free);
    return true;
}

void rl_output_file_free(RlOutputFile *file) {
    if (!file)
        return;
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    g_free(file->temporary);
    g_free(file->name);
    g_free(file->path);
    g_free(file);
}

bool rl_check_not_input(const char *output, const char *input, GError **error) {
    struct stat out, in;
    if (stat(output, &out) != 0 || stat(input, &in) != 0 || out.st_dev != in.st_dev ||
        out.st_ino != in.st_ino)
        return true;
    g_autofree char *name = rl_text_from_path(output);
    return rl_fail(error, RL_ERROR_USAGE,
                   "%s: refusing to overwrite the input; choose another name", name);
}
