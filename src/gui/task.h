/* Work on another thread, whose result reaches the main thread only if it is still wanted. Call
 * these functions on the main thread. */
#pragma once

#include "analyze/frame/location.h"
#include "base/job.h"
#include "present/render/viewed-structure.h"

#include <gtk/gtk.h>

/* One kind of work. Define it as a static constant: with the owner, it identifies a task. */
typedef struct {
    /* Shown with a progress bar and Cancel if the work lasts; NULL for work that needs neither. */
    const char *title;
    /* On another thread, so it must not touch GTK or the owner. NULL with `error` is a failure. */
    void *(*run)(void *input, RlJob *job, GError **error);
    /* Optional. Takes the result. */
    void (*done)(void *owner, void *result);
    /* Optional, and also told of the user's Cancel, as RL_ERROR_CANCELLED. Without it, the window
     * shows any other error. */
    void (*failed)(void *owner, const GError *error);
    /* Optional; both run on another thread. `free_result` is for a result that nobody takes. */
    GDestroyNotify free_input, free_result;
} RlTaskClass;

/* The usual input of a task, alone or as the first member of a struct of plain values. */
typedef struct {
    RlCapture *capture;
    RlAnalysis *analysis;
    RlViewedStructure *viewed;
    const char *text;
    RlLocation location;
} RlTaskInput;

/* Copies such a struct and its text, and adds a reference to each object that is not NULL. */
void *rl_task_input_copy(const void *input, size_t size);
void rl_task_input_free(void *input);

/* Takes `input`. `owner` is any GObject. A task is abandoned when its owner starts another of the
 * same class, or is disposed: its job is cancelled, and neither `done` nor `failed` is called. */
void rl_task_start(void *owner, const RlTaskClass *class, void *input);
/* For writing a file that the user asked for, which goes on whatever becomes of the pane or the
 * capture, and beside others of its class. The owner is the window of `widget`. */
void rl_task_start_saving(GtkWidget *widget, const RlTaskClass *class, void *input);
void rl_task_abandon(void *owner, const RlTaskClass *class);
bool rl_task_running(void *owner, const RlTaskClass *class);

/* Frees on another thread. Use it for whatever may be large or hold the last reference to an
 * analysis. `pointer` is the address of a variable, as for g_clear_pointer. */
#define rl_clear_later(pointer, free_func)                                                         \
    rl_free_later(g_steal_pointer(pointer), (GDestroyNotify)(free_func))
void rl_free_later(void *data, GDestroyNotify free_func);

/* Calls `step` once in each turn of the main loop until it returns G_SOURCE_REMOVE, for work on
 * widgets that is too long for one turn. Unlike a plain idle source, it goes on during animations.
 */
static inline guint rl_add_steps(GSourceFunc step, void *data) {
    return g_idle_add_full(GDK_PRIORITY_REDRAW, step, data, NULL);
}

/* The rest is for the window. */

/* Abandons the tasks of a widget and of the widgets inside it. */
void rl_tasks_abandon_within(GtkWidget *widget);

/* The newest task with a title that has run for long enough to be worth showing. */
bool rl_tasks_progress(const char **title, RlProgress *progress);
/* Cancels that task on the user's behalf. */
void rl_tasks_cancel_shown(void);
/* Whether any thread is still at work, be it on an abandoned task. */
bool rl_tasks_busy(void);

/* Calls `started` for each task that has a title, while `watcher`, a GObject, lives. */
void rl_tasks_watch(void *watcher, void (*started)(void *watcher));
