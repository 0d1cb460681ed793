/* A file that appears whole or not at all: the writer's temporary file, with errors as GError. */
#pragma once

#include "base/job.h"

#include <stdio.h>

typedef struct RlOutputFile RlOutputFile;

RlOutputFile *rl_output_file_open(const char *path, GError **error);
/* Write errors need no checking here: commit reports them. */
FILE *rl_output_file_stream(RlOutputFile *file);
bool rl_output_file_commit(RlOutputFile *file, GError **error);
/* The same, but fails if the job was cancelled by the time that the data is on the disk. */
bool rl_output_file_commit_job(RlOutputFile *file, RlJob *job, GError **error);
/* Removes the temporary file unless it was committed. */
void rl_output_file_free(RlOutputFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOutputFile, rl_output_file_free)

/* Fails when writing `output` would replace `input`, under whatever name or link. */
bool rl_check_not_input(const char *output, const char *input, GError **error);
