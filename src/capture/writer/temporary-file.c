#include "capture/writer/temporary-file.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>

#define CREATE_MODE "wbxN"
#define SEPARATORS "/\\:"

static char *resolve(const char *path) {
    return _fullpath(NULL, path, 0);
}

static void copy_permissions(const char *from, FILE *to) {
}

static unsigned long process_id(void) {
    return GetCurrentProcessId();
}

static bool sync_to_disk(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

static bool replace(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}
#else
#include <unistd.h>

#define CREATE_MODE "wbxe"
#define SEPARATORS "/"

/* Absolute, since the program may change folder while it writes; and through links, so that what
 * one points to is replaced. */
static char *resolve(const char *path) {
    char *resolved = realpath(path, NULL);
    if (resolved)
        return resolved;
    char *folder = *path == '/' ? NULL : realpath(".", NULL);
    if (!folder)
        return strdup(path);
    size_t size = strlen(folder) + strlen(path) + 2;
    resolved = malloc(size);
    if (resolved)
        snprintf(resolved, size, "%s/%s", folder, path);
    free(folder);
    return resolved;
}

/* A file that its owner made private stays so. Not every file system has permissions. */
static void copy_permissions(const char *from, FILE *to) {
    struct stat status;
    if (stat(from, &status) == 0)
        (void)fchmod(fileno(to), status.st_mode & 0777);
}

static unsigned long process_id(void) {
    return (unsigned long)getpid();
}

static bool sync_to_disk(FILE *stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL; /* Some file systems cannot. */
}

static bool replace(const char *from, const char *to) {
    return rename(from, to) == 0;
}
#endif

enum { NAME_SIZE = 48, ATTEMPTS = 10000 };

const char *rl_temporary_file_obstacle(const char *target) {
    struct stat status;
    if (!*target)
        return "no file name was given";
    if (stat(target, &status) != 0 || (status.st_mode & S_IFMT) == S_IFREG)
        return NULL;
    return (status.st_mode & S_IFMT) == S_IFDIR ? "it is a folder" : "it is not a regular file";
}

bool rl_temporary_file_open(RlTemporaryFile *file, const char *target) {
    *file = (RlTemporaryFile){.target = resolve(target)};
    if (!file->target)
        return false;
    size_t folder = strlen(file->target);
    while (folder > 0 && !strchr(SEPARATORS, file->target[folder - 1]))
        folder--;
    char *path = malloc(folder + NAME_SIZE);
    if (!path)
        return false;
    memcpy(path, file->target, folder);
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        snprintf(path + folder, NAME_SIZE, ".raylens-%lu-%u", process_id(), attempt);
        file->stream = fopen(path, CREATE_MODE);
        if (file->stream) {
            file->path = path;
            copy_permissions(file->target, file->stream);
            return true;
        }
        if (errno != EEXIST)
            break;
    }
    int cause = errno;
    free(path);
    errno = cause;
    return false;
}

bool rl_temporary_file_close(RlTemporaryFile *file) {
    if (fflush(file->stream) != 0 || ferror(file->stream) || !sync_to_disk(file->stream))
        return false;
    FILE *stream = file->stream;
    file->stream = NULL;
    return fclose(stream) == 0;
}

bool rl_temporary_file_commit(RlTemporaryFile *file) {
    if ((file->stream && !rl_temporary_file_close(file)) || !replace(file->path, file->target))
        return false;
    free(file->path);
    file->path = NULL;
    return true;
}

void rl_temporary_file_clear(RlTemporaryFile *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->path)
        remove(file->path);
    free(file->path);
    free(file->target);
    *file = (RlTemporaryFile){0};
}
