#include "load/record/program.h"

#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum { SECONDS_TO_STOP = 5 };

/* GLib's message ends with the cause in brackets, after the name in an encoding of its own. */
static char *spawn_cause(const GError *error) {
    const char *open = strrchr(error->message, '(');
    return open ? g_strndup(open + 1, strcspn(open + 1, ")")) : g_strdup(error->message);
}

bool rl_program_start(RlProgram *program, const char *const *command, const char *folder,
                      char **environment, const char *mark, int *out, GError **error) {
    *program = (RlProgram){.mark = mark, .descendants = g_array_new(false, false, sizeof(GPid))};
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        (out ? G_SPAWN_STDERR_TO_DEV_NULL
                             : G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN);
    g_autoptr(GError) spawn_error = NULL;
    if (g_spawn_async_with_pipes(folder, (char **)command, environment, flags, NULL, NULL,
                                 &program->pid, NULL, out, NULL, &spawn_error))
        return true;
    g_autofree char *name = rl_text_from_path(command[0]), *cause = spawn_cause(spawn_error);
    return rl_fail(error, RL_ERROR_IO, "cannot run %s: %s", name, cause);
}

void rl_program_clear(RlProgram *program) {
    g_clear_pointer(&program->descendants, g_array_unref);
}

/* A process id may be reused, or come from a container with numbers of its own. */
static bool is_ours(const RlProgram *program, GPid pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", pid), *environment = NULL;
    gsize size;
    return g_file_get_contents(path, &environment, &size, NULL) &&
           memmem(environment, size, program->mark, strlen(program->mark));
}

void rl_program_add_descendant(RlProgram *program, GPid pid) {
    for (guint i = 0; i < program->descendants->len; i++)
        if (g_array_index(program->descendants, GPid, i) == pid)
            return;
    if (pid > 0 && pid != program->pid)
        g_array_append_val(program->descendants, pid);
}

static void send_signal(const RlProgram *program, int number) {
    if (program->pid)
        kill(program->pid, number);
    for (guint i = 0; i < program->descendants->len; i++) {
        GPid pid = g_array_index(program->descendants, GPid, i);
        if (is_ours(program, pid))
            kill(pid, number);
    }
}

bool rl_program_is_running(RlProgram *program) {
    if (program->kill_time && g_get_monotonic_time() > program->kill_time)
        send_signal(program, SIGKILL);
    if (program->pid) {
        pid_t ended = waitpid(program->pid, &program->wait_status, WNOHANG);
        if (ended == 0 || (ended < 0 && errno == EINTR))
            return true;
        program->pid = 0;
    }
    GArray *left = program->descendants;
    while (left->len > 0 && !is_ours(program, g_array_index(left, GPid, 0)))
        g_array_remove_index_fast(left, 0);
    return left->len > 0;
}

void rl_program_stop(RlProgram *program) {
    if (program->kill_time)
        return;
    program->kill_time = g_get_monotonic_time() + SECONDS_TO_STOP * G_TIME_SPAN_SECOND;
    send_signal(program, SIGTERM);
}

char *rl_program_describe_failure(const RlProgram *program) {
    int status = program->wait_status;
    if (WIFSIGNALED(status))
        return g_strdup_printf("was ended by signal %d (%s)", WTERMSIG(status),
                               g_strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) ? g_strdup_printf("exited with status %d", WEXITSTATUS(status))
                               : NULL;
}
