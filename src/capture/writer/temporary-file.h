/* A file that replaces its target whole or not at all. These are the writer's only calls to the
 * operating system, so a port changes temporary-file.c alone. Failures set errno. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char *path, *target;
} RlTemporaryFile;

/* Creates it beside `target`. Call rl_temporary_file_clear whatever the result. */
bool rl_temporary_file_open(RlTemporaryFile *file, const char *target);
/* Flushes it to the disk. Fails if any write did. */
bool rl_temporary_file_close(RlTemporaryFile *file);
/* Closes it, if it is still open, and renames it. */
bool rl_temporary_file_commit(RlTemporaryFile *file);
/* Removes it unless it was committed. */
void rl_temporary_file_clear(RlTemporaryFile *file);

/* Why a file cannot take the place of what is at `target`, or NULL. */
const char *rl_temporary_file_obstacle(const char *target);
