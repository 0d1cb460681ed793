/* What the commands of raylens-cli share. Each command is one file that defines an RlCommand. */
#pragma once

#include "analyze/frame/analysis.h"

enum { RL_EXIT_OK, RL_EXIT_CHECK_FAILED, RL_EXIT_ERROR };

typedef struct {
    char **arguments; /* What is left after the options, NULL-terminated. */
    RlJob *job;       /* Shows its progress on a terminal, and is cancelled by Ctrl+C. */
    RlAnalysisOptions analysis;
    const char *output; /* The value of -o, or NULL. */
    unsigned opened;    /* How many files rl_cli_open has opened. */
    int exit_status;    /* Of a command that returns true; RL_EXIT_OK unless it is changed. */
} RlInvocation;

typedef struct {
    const char *name;
    const char *usage; /* After the name: "FILE -o OUT". */
    const char *summary;
    const char *details;     /* Optional: more text for the end of --help... */
    char *(*describe)(void); /* ...or what makes it. */
    const GOptionEntry *options;
    unsigned arguments; /* How many it takes; one that runs programs takes any more. */
    bool traces;        /* It takes --threads, --hardware and --kernel. */
    bool runs_programs; /* Options end at the first argument, and signals are left alone. */
    /* Returning false prints the error and exits with RL_EXIT_ERROR. */
    bool (*run)(RlInvocation *invocation, GError **error);
} RlCommand;

/* Opens a capture or a model, printing its warnings, and builds its trees. Fails if -o names it,
 * or a file that it refers to. */
RlAnalysis *rl_cli_open(RlInvocation *invocation, const char *path, GError **error);

/* Damage to rays shows only when they are read, so call it after the work. */
void rl_cli_warn_about_lost_rays(const RlAnalysis *analysis, const char *path);

/* Prints each text about a file as a "note" or a "warning". */
void rl_cli_print_remarks(const char *path, const char *kind, const GPtrArray *texts);

/* For a .rlcap that was written under the extension of another format. */
void rl_cli_warn_if_misnamed(const char *path);

/* Prints one line to standard error, made safe for a terminal and clear of the progress bar. */
void rl_cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Removes the progress bar until the job's next stage. Call it before printing results. */
void rl_cli_hide_progress(void);

/* Fails with "NAME is required" when an option's value is NULL. */
bool rl_cli_require(const void *value, const char *name, GError **error);

/* A decimal number from `lowest` to `highest`. NULL leaves `number` as it is. */
bool rl_cli_parse_number(const char *text, const char *option, uint32_t lowest, uint32_t highest,
                         uint32_t *number, GError **error);

/* The value of `--tlas N` and its kin, which is 0 for NULL. `what` is "TLAS", "BLAS" and so on. */
bool rl_cli_parse_index(const char *text, uint32_t count, const char *what, uint32_t *index,
                        GError **error);

/* The value of --tlas, which is the main TLAS for NULL. */
bool rl_cli_choose_tlas(const char *text, RlAnalysis *analysis, uint32_t *tlas, RlJob *job,
                        GError **error);

/* The values of --size WxH and --camera EYE:TARGET. */
bool rl_cli_parse_size(const char *text, uint32_t *width, uint32_t *height, GError **error);
bool rl_cli_parse_camera(const char *text, float eye[3], float target[3], GError **error);
