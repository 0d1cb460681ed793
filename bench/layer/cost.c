/* raylens-layer-cost [SIDE [FRAMES [ROUNDS [FOLDER...]]]]: what the layer costs a program, on the
 * driver that the loader picks. Each FOLDER holds another build of the layer, to compare with.
 *
 * A GPU's clock drifts by more than the idle cost. So in each round, a process for each mode stays
 * alive, and they draw their frames in short turns that are compared with one another. */
#include "capture/layer/settings.h"
#include "program.h"
#include "support/files.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <sys/wait.h>

enum { MAX_ROUNDS = 99, MAX_FRAMES = 100000, MAX_BUILDS = 8, MAX_MODES = 1 + 2 * MAX_BUILDS };

typedef enum { FRAME_WALL, FRAME_CPU, LONGEST_NEXT, CAPTURE_WALL, FIGURES } Figure;

typedef struct {
    const char *layer; /* Its folder; NULL for none. */
    bool rays;
    double figures[FIGURES][MAX_ROUNDS];
    double added[FRAME_CPU + 1][MAX_ROUNDS]; /* Per cent of a frame with no layer. */
} Mode;

typedef struct {
    const char *side, *output;
    int turns, rounds;
} Settings;

typedef struct {
    GPid pid;
    FILE *input, *output, *messages;
} Process;

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(const double *values, int count) {
    g_autofree double *sorted = g_memdup2(values, (size_t)count * sizeof *values);
    qsort(sorted, (size_t)count, sizeof *sorted, compare_doubles);
    return sorted[count / 2];
}

static Process start(const Mode *mode, const char *task, const Settings *settings) {
    const char *const variables[][2] = {{"VK_ADD_LAYER_PATH", mode->layer ? mode->layer : ""},
                                        {"VK_INSTANCE_LAYERS", mode->layer ? RL_LAYER_NAME : ""},
                                        {RL_ENV_TRIGGER, RL_TRIGGER_REQUEST},
                                        {RL_ENV_NO_RAYS, mode->rays ? "0" : "1"},
                                        {RL_ENV_OUTPUT, settings->output}};
    g_auto(GStrv) environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        environment = g_environ_setenv(environment, variables[i][0], variables[i][1], true);
    const char *argv[] = {"/proc/self/exe", task, settings->side, NULL};
    GPid pid;
    int input, output, messages;
    g_autoptr(GError) error = NULL;
    g_spawn_async_with_pipes(NULL, (char **)argv, environment, G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                             NULL, &pid, &input, &output, &messages, &error);
    g_assert_no_error(error);
    return (Process){pid, fdopen(input, "w"), fdopen(output, "r"), fdopen(messages, "r")};
}

static G_NORETURN void fail_with_messages(const Process *process) {
    for (int c; (c = fgetc(process->messages)) != EOF;)
        fputc(c, stderr);
    fputs("raylens-layer-cost: the program failed\n", stderr);
    exit(1);
}

static void read_figures(const Process *process, double figures[FIGURES]) {
    char line[256], *text = fgets(line, sizeof line, process->output);
    if (!text)
        fail_with_messages(process);
    for (int figure = 0; figure < FIGURES; figure++)
        figures[figure] = g_ascii_strtod(text, &text);
}

static void finish(const Process *process, bool captures, const Settings *settings) {
    int status;
    fclose(process->input);
    bool succeeded = waitpid(process->pid, &status, 0) == process->pid && status == 0;
    if (!succeeded || (g_remove(settings->output) == 0) != captures)
        fail_with_messages(process);
    fclose(process->output);
    fclose(process->messages);
}

/* The first mode has no layer. */
static void time_idle(Mode *modes, int count, int round, const Settings *settings) {
    Process processes[MAX_MODES];
    double(*turns)[MAX_MODES][FIGURES] = g_malloc_n((size_t)settings->turns, sizeof *turns);
    for (int i = 0; i < count; i++) {
        int next = (i + round) % count;
        processes[next] = start(&modes[next], "--draw", settings);
        read_figures(&processes[next], turns[0][next]);
    }
    for (int turn = 0; turn < settings->turns; turn++)
        for (int i = 0; i < count; i++) {
            int next = (turn + (turn / count % 2 ? count - i : i)) % count;
            fputc('\n', processes[next].input);
            fflush(processes[next].input);
            read_figures(&processes[next], turns[turn][next]);
        }
    g_autofree double *times = g_new(double, settings->turns);
    g_autofree double *added = g_new(double, settings->turns);
    for (int i = 0; i < count; i++) {
        finish(&processes[i], false, settings);
        for (int figure = FRAME_WALL; figure <= FRAME_CPU; figure++) {
            for (int turn = 0; turn < settings->turns; turn++) {
                times[turn] = turns[turn][i][figure];
                added[turn] = 100 * (times[turn] / turns[turn][0][figure] - 1);
            }
            modes[i].figures[figure][round] = median(times, settings->turns);
            modes[i].added[figure][round] = median(added, settings->turns);
        }
    }
    g_free(turns);
}

static void time_capture(Mode *mode, int round, const Settings *settings) {
    Process process = start(mode, "--capture", settings);
    double figures[FIGURES];
    read_figures(&process, figures);
    finish(&process, true, settings);
    for (int figure = 0; figure < FIGURES; figure++)
        mode->figures[figure][round] = figures[figure];
}

/* The mean over the rounds of what a mode adds to another, and its standard error. */
static void print_added(const Mode *mode, const Mode *other, Figure figure, int rounds) {
    double sum = 0, squares = 0;
    for (int round = 0; round < rounds; round++) {
        double added = mode->added[figure][round] - other->added[figure][round];
        sum += added;
        squares += added * added;
    }
    double variance = fmax(squares - sum * sum / rounds, 0) / (rounds - 1);
    printf(" %+7.2f ±%5.2f", sum / rounds, sqrt(variance / rounds));
}

static const char *name_of(const Mode *mode) {
    return !mode->layer ? "no layer" : mode->rays ? "with rays" : "--no-rays";
}

/* After the first, the modes come in a pair for each build of the layer, ours first. */
static void print_idle(const Mode *modes, int count, int rounds) {
    printf("%-12s %10s %14s %10s %14s %14s\n", "Idle", "frame ms", "added %", "CPU ms", "added %",
           count > 3 ? "ours adds" : "");
    for (int i = 0; i < count; i++) {
        printf("%-12s", name_of(&modes[i]));
        for (Figure figure = FRAME_WALL; figure <= FRAME_CPU; figure++) {
            printf(" %10.3f", median(modes[i].figures[figure], rounds));
            print_added(&modes[i], &modes[0], figure, rounds);
        }
        if (i >= 3) {
            print_added(&modes[2 - i % 2], &modes[i], FRAME_WALL, rounds);
            printf("  %s", modes[i].layer);
        }
        putchar('\n');
    }
}

static void print_captures(const Mode modes[2], int rounds) {
    printf("\n%-12s %14s %14s %14s %14s\n", "Capturing", "frame ms", "CPU ms", "worst next ms",
           "to file ms");
    for (int i = 0; i < 2; i++) {
        printf("%-12s", name_of(&modes[i]));
        for (int figure = 0; figure < FIGURES; figure++)
            printf(" %14.1f", median(modes[i].figures[figure], rounds));
        putchar('\n');
    }
}

static G_NORETURN void fail_with_usage(void) {
    fputs("usage: raylens-layer-cost [SIDE [FRAMES [ROUNDS [FOLDER...]]]]\n", stderr);
    exit(2);
}

static int number(const char *text, int lowest, int highest) {
    guint64 value;
    if (!g_ascii_string_to_unsigned(text, 10, (guint64)lowest, (guint64)highest, &value, NULL))
        fail_with_usage();
    return (int)value;
}

int main(int argc, char **argv) {
    enum { MAX_SIDE = 8192, FIRST_FOLDER = 4 };
    if (argc == 3 && (g_str_equal(argv[1], "--draw") || g_str_equal(argv[1], "--capture"))) {
        (g_str_equal(argv[1], "--draw") ? program_draw_turns
                                        : program_capture)(number(argv[2], 1, MAX_SIDE));
        return 0;
    }
    int builds = 1 + MAX(argc - FIRST_FOLDER, 0);
    if (builds > MAX_BUILDS)
        fail_with_usage();
    Settings settings = {.side = argc > 1 ? argv[1] : "512",
                         .turns = number(argc > 2 ? argv[2] : "10", FRAMES_IN_TURN, MAX_FRAMES) /
                                  FRAMES_IN_TURN,
                         .rounds = number(argc > 3 ? argv[3] : "5", 2, MAX_ROUNDS)};
    number(settings.side, 1, MAX_SIDE);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *root = g_canonicalize_filename("../../..", self);
    g_setenv("RL_BUILD_DIR", root, true);
    personality(ADDR_NO_RANDOMIZE); /* Lets lavapipe's cache serve the rewritten shaders. */

    g_autofree char *ours = rl_test_build_path("src/capture/layer");
    static Mode idle[MAX_MODES], capturing[2];
    for (int i = 0; i < 2 * builds; i++)
        idle[1 + i] = (Mode){i < 2 ? ours : argv[FIRST_FOLDER + i / 2 - 1], i % 2};
    for (int i = 0; i < 2; i++)
        capturing[i] = idle[1 + i];

    g_autofree char *folder = g_dir_make_tmp("raylens-cost-XXXXXX", NULL);
    g_autofree char *output = g_build_filename(folder, "frame.rlcap", NULL);
    settings.output = output;
    for (int round = 0; round < settings.rounds; round++) {
        time_idle(idle, 1 + 2 * builds, round, &settings);
        for (int i = 0; i < 2; i++)
            time_capture(&capturing[i], round, &settings);
    }
    g_rmdir(folder);
    print_idle(idle, 1 + 2 * builds, settings.rounds);
    print_captures(capturing, settings.rounds);
    return 0;
}
