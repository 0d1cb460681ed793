/* The first findings, for the Summary. */
#include "gui/advisor/parts.h"
#include "gui/registry.h"
#include "gui/task.h"
#include "gui/widgets/basics.h"

enum { SHOWN = 3, HEIGHT = 132 };

void *rl_advise_in_task(void *analysis, RlJob *job, GError **error) {
    return (void *)rl_advice_get(analysis, job, error);
}

static void show_line(GtkBox *card, const char *text, const char *link) {
    GtkWidget *words = rl_line_new(text, "property-name");
    gtk_widget_set_tooltip_text(words, text);
    GtkBox *line = GTK_BOX(rl_hbox_new(12, NULL, rl_expanding(words), NULL));
    if (link)
        gtk_box_append(line, rl_link_button_new(link, rl_location_pane(RL_PANE_ADVISOR)));
    gtk_box_append(card, GTK_WIDGET(line));
}

static void on_advice(void *card, void *result) {
    const RlAdvice *advice = result;
    rl_box_remove_all(card);
    for (guint i = 0; i < MIN(advice->findings->len, SHOWN); i++)
        gtk_box_append(card, rl_finding_line_new(advice->findings->pdata[i], i));
    g_autofree char *all = g_strdup_printf("All %u findings", advice->findings->len);
    if (advice->findings->len == 0)
        gtk_box_append(card, rl_label_new("Nothing to fix was found.", NULL));
    show_line(card, advice->basis, advice->findings->len > SHOWN ? all : NULL);
}

static void on_failed(void *card, const GError *error) {
    rl_box_remove_all(card);
    show_line(card,
              error->code == RL_ERROR_CANCELLED ? "The search for fixes was stopped."
                                                : error->message,
              "Try again in the Advisor");
}

GtkWidget *rl_advisor_summary_new(void) {
    GtkWidget *card = rl_vbox_new(6, "card padded", NULL);
    gtk_widget_set_size_request(card, -1, HEIGHT);
    show_line(GTK_BOX(card), "Waiting for the figures…", NULL);
    return card;
}

void rl_advisor_summary_start(GtkWidget *card, RlAnalysis *analysis) {
    static const RlTaskClass task = {RL_ADVISING, rl_advise_in_task, on_advice, on_failed,
                                     (GDestroyNotify)rl_analysis_unref};
    if (g_object_get_data(G_OBJECT(card), "analysis"))
        return;
    g_object_set_data(G_OBJECT(card), "analysis", analysis);
    rl_box_remove_all(GTK_BOX(card));
    show_line(GTK_BOX(card), "Trying fixes on the capture's rays…", NULL);
    rl_task_start(card, &task, rl_analysis_ref(analysis));
}
