/* The first findings, for the Summary. */
#include "gui/advisor/parts.h"
#include "gui/registry.h"
#include "gui/task.h"
#include "gui/widgets/basics.h"

enum { SHOWN = 3 };

void *rl_advise_in_task(void *analysis, RlJob *job, GError **error) {
    return (void *)rl_advice_get(analysis, job, error);
}

static void show_line(GtkBox *card, const char *text, const char *link) {
    GtkBox *line = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12));
    GtkWidget *words = rl_paragraph_new(text, "property-name");
    gtk_widget_set_hexpand(words, TRUE);
    gtk_box_append(line, words);
    if (link)
        gtk_box_append(line, rl_link_button_new(link, rl_location_pane(RL_PANE_ADVISOR)));
    gtk_box_append(card, GTK_WIDGET(line));
}

static void on_advice(void *card, void *result) {
    const RlAdvice *advice = result;
    rl_box_remove_all(card);
    for (guint i = 0; i < MIN(advice->findings->len, SHOWN); i++) {
        const RlFinding *finding = advice->findings->pdata[i];
        GtkBox *row = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
        gtk_box_append(row, rl_finding_heading_new(finding, i));
        gtk_box_append(row, rl_paragraph_new(finding->message, NULL));
        gtk_box_append(card, GTK_WIDGET(row));
    }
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

GtkWidget *rl_advisor_summary_new(RlAnalysis *analysis) {
    static const RlTaskClass task = {RL_ADVISING, rl_advise_in_task, on_advice, on_failed,
                                     (GDestroyNotify)rl_analysis_unref};
    GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 12);
    rl_add_classes(card, "card padded");
    show_line(GTK_BOX(card), "Trying fixes on the capture's rays…", NULL);
    rl_task_start(card, &task, rl_analysis_ref(analysis));
    return card;
}
