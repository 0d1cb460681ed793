#include "base/output-file.h"

#include "base/text.h"
#include "capture/writer/temporary-file.h"

#include <errno.h>
#include <sys/stat.h>

struct RlOutputFile {
    char *name; /* As it was given. */
    RlTemporaryFile temporary;
};

static bool fail_to_write(const char *path, const char *cause, GError **error) {
    g_autofree char *name = rl_text_from_path(path);
    return rl_fail(error, RL_ERROR_IO, "%s: cannot write: %s", name, cause);
}

RlOutputFile *rl_output_file_open(const char *path, GError **error) {
    g_autoptr(RlOutputFile) file = g_new0(RlOutputFile, 1);
    file->name = g_strdup(path);
    const char *obstacle = rl_temporary_file_obstacle(path);
    if (!obstacle && rl_temporary_file_open(&file->temporary, path))
        return g_steal_pointer(&file);
    fail_to_write(path, obstacle ? obstacle : g_strerror(errno), error);
    return NULL;
}

FILE *rl_output_file_stream(RlOutputFile *file) {
    return file->temporary.stream;
}

bool rl_output_file_commit(RlOutputFile *file, GError **error) {
    return rl_output_file_commit_job(file, NULL, error);
}

bool rl_output_file_commit_job(RlOutputFile *file, RlJob *job, GError **error) {
    bool closed = rl_temporary_file_close(&file->temporary);
    if (!rl_job_check(job, error))
        return false;
    return (closed && rl_temporary_file_commit(&file->temporary)) ||
           fail_to_write(file->name, g_strerror(errno ? errno : EIO), error);
}

void rl_output_file_free(RlOutputFile *file) {
    if (!file)
        return;
    rl_temporary_file_clear(&file->temporary);
    g_free(file->name);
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
