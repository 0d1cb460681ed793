/* The findings as cards, or in their place the result of trying a fix. */
#include "gui/advisor/parts.h"
#include "gui/pane.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/notices.h"

enum { PAGE_WIDTH = 1100, WHAT_IF_WIDTH = 1500 };

G_DECLARE_FINAL_TYPE(RlAdvisorPane, rl_advisor_pane, RL, ADVISOR_PANE, RlPane)

struct _RlAdvisorPane {
    RlPane parent;
    GtkStack *stack;
    GtkWidget *state, *list, *what_if;
    GtkBox *cards;
    const RlAdvice *advice;
};

G_DEFINE_FINAL_TYPE(RlAdvisorPane, rl_advisor_pane, RL_TYPE_PANE)

static void drop_what_if(RlAdvisorPane *self) {
    if (!self->what_if)
        return;
    rl_tasks_abandon_within(self->what_if);
    gtk_stack_remove(self->stack, g_steal_pointer(&self->what_if));
}

static void show_findings(RlAdvisorPane *self) {
    gtk_stack_set_visible_child(self->stack,
                                self->advice->findings->len ? self->list : self->state);
    drop_what_if(self);
}

/* Focus moves into the card, which also scrolls to it. */
static gboolean reveal_chosen(GtkWidget *card, GdkFrameClock *clock, void *data) {
    if (!gtk_widget_get_mapped(card))
        return G_SOURCE_REMOVE;
    if (gtk_widget_get_height(card) == 0)
        return G_SOURCE_CONTINUE;
    graphene_rect_t bounds;
    GtkWidget *scroller = gtk_widget_get_ancestor(card, GTK_TYPE_SCROLLED_WINDOW);
    GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller));
    if (gtk_widget_compute_bounds(card, scroller, &bounds)) {
        double top = gtk_adjustment_get_value(adjustment) + bounds.origin.y;
        gtk_adjustment_clamp_page(adjustment, top - 12, top + bounds.size.height + 12);
    }
    gtk_widget_child_focus(card, GTK_DIR_TAB_FORWARD);
    return G_SOURCE_REMOVE;
}

static void mark_chosen(RlAdvisorPane *self) {
    uint32_t index = 0, chosen = rl_pane_location(RL_PANE(self))->finding;
    for (GtkWidget *card = gtk_widget_get_first_child(GTK_WIDGET(self->cards)); card;
         card = gtk_widget_get_next_sibling(card)) {
        gtk_widget_remove_css_class(card, "chosen");
        if (index++ != chosen)
            continue;
        gtk_widget_add_css_class(card, "chosen");
        gtk_widget_add_tick_callback(card, reveal_chosen, NULL, NULL);
    }
}

static GtkWidget *make_introduction(const RlAdvice *advice) {
    GtkWidget *basis = rl_expanding(rl_paragraph_new(advice->basis, "property-name"));
    GtkBox *box = GTK_BOX(rl_hbox_new(12, NULL, basis, NULL));
    bool any_fix = false;
    for (guint i = 0; i < advice->findings->len; i++)
        any_fix |= rl_finding_saves_work(advice->findings->pdata[i]);
    if (any_fix) {
        GtkWidget *all = rl_try_button_new("Try all that save work", RL_NONE);
        gtk_widget_add_css_class(all, "suggested-action");
        gtk_box_append(box, all);
    }
    return GTK_WIDGET(box);
}

static void on_advice(void *owner, void *result) {
    RlAdvisorPane *self = owner;
    const RlAdvice *advice = self->advice = result;
    self->cards = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 14));
    for (guint i = 0; i < advice->findings->len; i++)
        gtk_box_append(self->cards, rl_finding_card_new(advice->findings->pdata[i], i));
    GtkWidget *page =
        rl_vbox_new(14, NULL, make_introduction(advice), GTK_WIDGET(self->cards), NULL);
    self->list = rl_page_new(page, PAGE_WIDTH);
    gtk_stack_add_child(self->stack, self->list);
    rl_empty_state_set(self->state, "Nothing to Fix", advice->basis);
    show_findings(self);
    mark_chosen(self);
}

static void on_failed(void *owner, const GError *error) {
    rl_empty_state_set_error(RL_ADVISOR_PANE(owner)->state, error);
}

static void show(RlPane *pane, const RlLocation *location) {
    static const RlTaskClass task = {RL_ADVISING, rl_advise_in_task, on_advice, on_failed,
                                     (GDestroyNotify)rl_analysis_unref};
    RlAdvisorPane *self = RL_ADVISOR_PANE(pane);
    if (self->advice) {
        show_findings(self);
        mark_chosen(self);
    } else if (!rl_task_running(self, &task)) {
        rl_empty_state_set(self->state, "", "Trying fixes on the capture's rays…");
        rl_task_start(self, &task, rl_analysis_ref(rl_pane_analysis(pane)));
    }
}

static void *try_fix(void *input, RlJob *job, GError **error) {
    const RlTaskInput *request = input;
    const uint32_t *finding = &request->location.finding;
    const RlAdvice *advice = rl_advice_get(request->analysis, job, error);
    return advice ? rl_what_if_new(advice, finding, *finding != RL_NONE, job, error) : NULL;
}

static void on_tried(void *owner, void *what_if) {
    RlAdvisorPane *self = owner;
    drop_what_if(self);
    self->what_if = rl_page_new(rl_what_if_view_new(self->advice, what_if), WHAT_IF_WIDTH);
    gtk_stack_add_child(self->stack, self->what_if);
    gtk_stack_set_visible_child(self->stack, self->what_if);
}

static void on_try(GtkWidget *widget, const char *action, GVariant *index) {
    static const RlTaskClass task = {
        "Replaying with the fix",       try_fix, on_tried, NULL, rl_task_input_free,
        (GDestroyNotify)rl_what_if_free};
    RlTaskInput *request = rl_pane_task_input(RL_PANE(widget));
    request->location.finding = g_variant_get_uint32(index);
    rl_task_start(widget, &task, request);
}

static void on_findings(GtkWidget *widget, const char *action, GVariant *parameter) {
    show_findings(RL_ADVISOR_PANE(widget));
}

static void rl_advisor_pane_class_init(RlAdvisorPaneClass *class) {
    RL_PANE_CLASS(class)->show = show;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "advisor.try", "u", on_try);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "advisor.findings", NULL, on_findings);
}

static void rl_advisor_pane_init(RlAdvisorPane *self) {
    self->stack = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
    self->state = rl_empty_state_new("rl-advisor-symbolic");
    gtk_stack_add_child(self->stack, self->state);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->stack));
}
