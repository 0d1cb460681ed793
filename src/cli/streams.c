#include "cli/streams.h"

#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* It runs at exit because GLib, too, ends the program once it has printed --help. */
static void check_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    rl_cli_warn("cannot write the output: %s", g_strerror(errno));
    _exit(RL_EXIT_ERROR);
}

void rl_streams_guard(void) {
    /* A file that we open would take a closed stream's number, and then its text. The stand-in
     * is opened the wrong way round, so that using it still fails. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    atexit(check_output);
}
