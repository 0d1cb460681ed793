#include "gui/task.h"

#include "gui/widgets/notices.h"

#include <stdatomic.h>

/* Work that ends sooner than this never shows a progress bar. */
#define SHOW_AFTER_MICROSECONDS 250000

typedef struct {
    const RlTaskClass *class;
    GObject *owner; /* NULL once the task is abandoned. */
    RlJob *job;
    void *input, *result;
    GError *error;
    gint64 show_from;
} Task;

typedef struct {
    GDestroyNotify call;
    void *data;
} DeferredCall;

static GList *tasks; /* Newest first, abandoned ones included. */
static atomic_uint deferred_calls_pending;
/* While a task's `done` runs: lets the next step of the same work keep the bar on screen. */
static gint64 inherited_show_from;

static void *watcher;
static void (*tell_watcher)(void *watcher);

void rl_tasks_watch(void *object, void (*started)(void *watcher)) {
    g_set_weak_pointer(&watcher, object);
    tell_watcher = started;
}

void *rl_task_input_copy(const void *input, size_t size) {
    RlTaskInput *copy = g_memdup2(input, size);
    copy->capture = copy->capture ? rl_ref(copy->capture) : NULL;
    copy->analysis = copy->analysis ? rl_analysis_ref(copy->analysis) : NULL;
    copy->viewed = copy->viewed ? rl_ref(copy->viewed) : NULL;
    copy->text = g_strdup(copy->text);
    return copy;
}

void rl_task_input_free(void *data) {
    g_autofree RlTaskInput *input = data;
    g_clear_pointer(&input->viewed, rl_viewed_structure_unref);
    g_clear_pointer(&input->analysis, rl_analysis_unref);
    g_clear_pointer(&input->capture, rl_capture_unref);
    g_free((char *)input->text);
}

static void run_deferred_call(void *data, void *unused) {
    DeferredCall *deferred_call = data;
    deferred_call->call(deferred_call->data);
    g_free(deferred_call);
    atomic_fetch_sub(&deferred_calls_pending, 1);
    g_main_context_wakeup(NULL);
}

static void call_on_thread(GDestroyNotify call, void *data) {
    static GThreadPool *pool;
    if (!pool)
        pool = g_thread_pool_new(run_deferred_call, NULL, -1, FALSE, NULL);
    atomic_fetch_add(&deferred_calls_pending, 1);
    /* If no thread can be made, the call waits in the queue for one that is running. */
    g_thread_pool_push(pool, g_memdup2(&(DeferredCall){call, data}, sizeof(DeferredCall)), NULL);
}

void rl_free_later(void *data, GDestroyNotify free_func) {
    if (data && free_func)
        call_on_thread(free_func, data);
}

static void on_owner_gone(void *data, GObject *owner) {
    Task *task = data;
    task->owner = NULL;
    rl_job_cancel(task->job);
}

static GObject *detach(Task *task) {
    if (task->owner)
        g_object_weak_unref(task->owner, on_owner_gone, task);
    return g_steal_pointer(&task->owner);
}

static void abandon(Task *task) {
    detach(task);
    rl_job_cancel(task->job);
}

static void report_failure(const RlTaskClass *class, GObject *owner, const GError *error) {
    if (class->failed)
        class->failed(owner, error);
    else
        rl_show_error(GTK_IS_WIDGET(owner) ? GTK_WIDGET(owner) : NULL, error);
}

static gboolean finish(void *data) {
    Task *task = data;
    tasks = g_list_remove(tasks, task);
    GObject *owner = detach(task);
    if (owner && task->error) {
        report_failure(task->class, owner, task->error);
    } else if (owner && task->class->done) {
        inherited_show_from = task->class->title ? task->show_from : 0;
        task->class->done(owner, g_steal_pointer(&task->result));
        inherited_show_from = 0;
    }
    rl_free_later(task->result, task->class->free_result);
    g_clear_error(&task->error);
    rl_job_unref(task->job);
    g_free(task);
    return G_SOURCE_REMOVE;
}

static void work(void *data) {
    Task *task = data;
    if (rl_job_check(task->job, &task->error))
        task->result = task->class->run(task->input, task->job, &task->error);
    if (task->input && task->class->free_input)
        task->class->free_input(task->input);
    /* Between input and drawing, so that a stream of results can starve neither. */
    g_idle_add_full(GDK_PRIORITY_REDRAW, finish, task, NULL);
}

static Task *find(void *owner, const RlTaskClass *class) {
    for (GList *link = tasks; link; link = link->next) {
        Task *task = link->data;
        if (task->owner == owner && task->class == class)
            return task;
    }
    return NULL;
}

static void start(void *owner, const RlTaskClass *class, void *input) {
    Task *task = g_new(Task, 1);
    *task = (Task){.class = class, .owner = owner, .job = rl_job_new(0), .input = input};
    task->show_from = inherited_show_from ? inherited_show_from
                                          : g_get_monotonic_time() + SHOW_AFTER_MICROSECONDS;
    g_object_weak_ref(owner, on_owner_gone, task);
    tasks = g_list_prepend(tasks, task);
    call_on_thread(work, task);
    if (class->title && watcher)
        tell_watcher(watcher);
}

void rl_task_start(void *owner, const RlTaskClass *class, void *input) {
    rl_task_abandon(owner, class);
    start(owner, class, input);
}

void rl_task_start_saving(GtkWidget *widget, const RlTaskClass *class, void *input) {
    start(gtk_widget_get_root(widget), class, input);
}

void rl_task_abandon(void *owner, const RlTaskClass *class) {
    Task *task = find(owner, class);
    if (task)
        abandon(task);
}

bool rl_task_running(void *owner, const RlTaskClass *class) {
    return find(owner, class) != NULL;
}

void rl_tasks_abandon_within(GtkWidget *widget) {
    for (GList *link = tasks; link; link = link->next) {
        Task *task = link->data;
        if (GTK_IS_WIDGET(task->owner) && (GTK_WIDGET(task->owner) == widget ||
                                           gtk_widget_is_ancestor(GTK_WIDGET(task->owner), widget)))
            abandon(task);
    }
}

static Task *shown_task(void) {
    gint64 now = g_get_monotonic_time();
    for (GList *link = tasks; link; link = link->next) {
        Task *task = link->data;
        if (task->owner && task->class->title && now >= task->show_from)
            return task;
    }
    return NULL;
}

bool rl_tasks_progress(const char **title, RlProgress *progress) {
    const Task *task = shown_task();
    if (!task)
        return false;
    *title = task->class->title;
    *progress = rl_job_progress(task->job);
    return true;
}

void rl_tasks_cancel_shown(void) {
    Task *task = shown_task();
    if (!task)
        return;
    GObject *owner = task->owner;
    abandon(task);
    g_autoptr(GError) error = g_error_new_literal(RL_ERROR, RL_ERROR_CANCELLED, "cancelled");
    report_failure(task->class, owner, error);
}

bool rl_tasks_busy(void) {
    return tasks || atomic_load(&deferred_calls_pending) > 0;
}
