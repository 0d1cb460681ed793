#include "cli/progress.h"

#include "base/lock.h"
#include "base/text.h"
#include "cli/command.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, TICK_MS = 100 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t stopping;
    pthread_t thread;
    RlJob *job;
    bool drawn, hidden;
    const char *hidden_stage;
} bar = {.lock = PTHREAD_MUTEX_INITIALIZER, .stopping = PTHREAD_COND_INITIALIZER};

static void erase(void) {
    if (bar.drawn)
        fputs("\r\033[K", stderr);
    bar.drawn = false;
}

static void draw(void) {
    RlProgress progress = rl_job_progress(bar.job);
    bar.hidden &= progress.stage == bar.hidden_stage;
    if (!progress.stage || bar.hidden)
        return;
    char cells[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < progress.fraction * BAR_WIDTH ? '#' : '-';
    if (progress.fraction < 0)
        fprintf(stderr, "\r\033[K%s...", progress.stage);
    else
        fprintf(stderr, "\r\033[K[%s] %3d%% %s", cells, (int)(progress.fraction * 100),
                progress.stage);
    bar.drawn = true;
}

static void *run_bar(void *unused) {
    RL_LOCKED(&bar.lock);
    while (bar.job) {
        gint64 wake = g_get_real_time() + (gint64)TICK_MS * 1000;
        struct timespec until = {wake / G_USEC_PER_SEC, wake % G_USEC_PER_SEC * 1000};
        if (pthread_cond_timedwait(&bar.stopping, &bar.lock, &until) != 0 && bar.job)
            draw();
    }
    erase();
    return NULL;
}

void rl_progress_start(RlJob *job) {
    if (!isatty(STDERR_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0)
        return;
    bar.job = job;
    if (pthread_create(&bar.thread, NULL, run_bar, NULL) != 0)
        bar.job = NULL;
}

void rl_progress_stop(void) {
    {
        RL_LOCKED(&bar.lock);
        if (!g_steal_pointer(&bar.job))
            return;
        pthread_cond_signal(&bar.stopping);
    }
    pthread_join(bar.thread, NULL);
}

void rl_cli_hide_progress(void) {
    RL_LOCKED(&bar.lock);
    erase();
    bar.hidden = true;
    bar.hidden_stage = rl_job_progress(bar.job).stage;
}

void rl_cli_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = rl_text_printable(message);
    RL_LOCKED(&bar.lock);
    erase();
    fprintf(stderr, "raylens-cli: %s\n", printable);
}

static RlJob *interrupted_job;
static volatile sig_atomic_t interrupting_signal;

static void on_signal(int number) {
    interrupting_signal = number;
    rl_job_cancel(interrupted_job); /* One atomic store. */
}

void rl_interrupt_watch(RlJob *job) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    interrupted_job = job;
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction before, action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND};
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

void rl_interrupt_finish(void) {
    interrupted_job = NULL;
    if (interrupting_signal)
        raise(interrupting_signal);
}
