/* A running program: the process that was started, and those of its descendants that use Vulkan,
 * which may outlive a launcher. */
#pragma once

#include "base/error.h"

typedef struct {
    GPid pid; /* 0 once it has ended. */
    int wait_status;
    const char *mark; /* Text in the environment of every descendant, and of no other process. */
    GArray *descendants;
    gint64 kill_time; /* 0 until it is asked to stop. */
} RlProgram;

/* `mark` must outlive the program. With `out`, a pipe takes its standard output, and its other
 * streams are /dev/null; without, it has ours. */
bool rl_program_start(RlProgram *program, const char *const *command, const char *folder,
                      char **environment, const char *mark, int *out, GError **error);
void rl_program_clear(RlProgram *program);

void rl_program_add_descendant(RlProgram *program, GPid pid);

/* Does not wait. Call it regularly until it gives false. */
bool rl_program_is_running(RlProgram *program);

/* Sends SIGTERM, and SIGKILL if that has not been enough after some seconds. */
void rl_program_stop(RlProgram *program);

/* "exited with status 3" or "was ended by signal 11 (...)"; NULL for success. */
char *rl_program_describe_failure(const RlProgram *program);
