/* A TLAS on the Summary: a diagram of its two levels, and the statistics that identify it. */
#include "analyze/frame/object-state.h"
#include "base/text.h"
#include "gui/panes/cards.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/properties-view.h"

enum { DIAGRAM_WIDTH = 150, MOST_DRAWN_BLASES = 4 };

typedef struct {
    GtkWidget *diagram, *top_level, *bottom_level, *statistics, *remark;
    unsigned drawn_blases;
} Card;

static void draw_tree(cairo_t *cr, double x, double top, double half_width, double height,
                      GdkRGBA color) {
    cairo_move_to(cr, x, top);
    cairo_rel_line_to(cr, half_width, height);
    cairo_rel_line_to(cr, -2 * half_width, 0);
    cairo_close_path(cr);
    cairo_set_source_rgba(cr, color.red, color.green, color.blue, 0.25);
    cairo_fill_preserve(cr);
    gdk_cairo_set_source_rgba(cr, &color);
    cairo_stroke(cr);
}

static void draw_diagram(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data) {
    unsigned blases = ((const Card *)data)->drawn_blases;
    double middle = width / 2.0, base = height * 0.42, lower = height * 0.64;
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    for (unsigned i = 0; i < blases; i++) {
        double place = i - (blases - 1) / 2.0, x = middle + place * width / MOST_DRAWN_BLASES;
        cairo_set_line_width(cr, 1.2);
        cairo_set_source_rgba(cr, 0.55, 0.55, 0.55, 0.9);
        cairo_move_to(cr, middle + place * width * 0.13, base);
        cairo_line_to(cr, x, lower);
        cairo_stroke(cr);
        cairo_set_line_width(cr, 2);
        draw_tree(cr, x, lower, width * 0.1, height * 0.28, (GdkRGBA){0.18F, 0.72F, 0.49F, 1});
    }
    cairo_set_line_width(cr, 2);
    draw_tree(cr, middle, height * 0.06, width * 0.27, base - height * 0.06,
              (GdkRGBA){0.21F, 0.52F, 0.89F, 1});
}

static GtkWidget *add_level(GtkWidget *levels) {
    GtkWidget *view = rl_properties_view_new(RL_PROPERTIES_FIGURES);
    gtk_widget_set_valign(view, GTK_ALIGN_CENTER);
    gtk_box_append(GTK_BOX(levels), view);
    return view;
}

static GtkWidget *make_diagram(Card *card) {
    card->diagram = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", DIAGRAM_WIDTH,
                                 "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
    rl_set_accessible_name(card->diagram, "A TLAS above the BLASes that it references");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(card->diagram), draw_diagram, card, NULL);
    GtkWidget *levels = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                     "homogeneous", TRUE, "hexpand", TRUE, NULL);
    card->top_level = add_level(levels);
    card->bottom_level = add_level(levels);
    return rl_hbox_new(18, NULL, card->diagram, levels, NULL);
}

static GtkWidget *make_title(Card *card, const RlCapture *capture, uint32_t index) {
    RlTarget target = {.index = index};
    const RlStructure *tlas = rl_capture_structure(capture, target);
    g_autofree char *title = rl_capture_structure_title(capture, target);
    g_autofree char *number = g_strdup_printf("TLAS %u", index);
    GtkWidget *name = rl_link_button_new(title, rl_location_structure(target));
    gtk_widget_add_css_class(name, "card-title");
    GtkWidget *box = rl_hbox_new(14, NULL, name, NULL);
    if (rl_structure_has_address(tlas))
        gtk_box_append(GTK_BOX(box), rl_link_button_new(rl_text_address(tlas->build.address).text,
                                                        rl_location_structure(target)));
    if (tlas->name)
        gtk_box_append(GTK_BOX(box), rl_label_new(number, "dim-label"));
    card->remark = rl_label_new(NULL, "remark caption-heading");
    gtk_widget_set_valign(card->remark, GTK_ALIGN_CENTER);
    gtk_box_append(GTK_BOX(box), card->remark);
    return box;
}

static GtkWidget *make(const RlSummary *summary, uint32_t index) {
    Card *card = g_new0(Card, 1);
    card->statistics = rl_properties_view_new(RL_PROPERTIES_FIGURES);
    GtkWidget *body = rl_hbox_new(36, NULL, make_diagram(card), card->statistics, NULL);
    gtk_box_set_homogeneous(GTK_BOX(body), TRUE);
    GtkWidget *box = rl_vbox_new(8, NULL, make_title(card, summary->capture, index), body, NULL);
    g_object_set_data_full(G_OBJECT(box), "card", card, g_free);
    return box;
}

static void update(GtkWidget *widget, const RlSummary *summary, uint32_t index) {
    Card *card = g_object_get_data(G_OBJECT(widget), "card");
    const RlTally *tally = &summary->tlases[index].tlas->tally;
    const char *remark =
        rl_structure_remark(summary->capture, summary->usage, (RlTarget){.index = index});
    gtk_label_set_text(GTK_LABEL(card->remark), remark ? remark : "");
    gtk_widget_set_visible(card->remark, remark != NULL);
    card->drawn_blases = (unsigned)MIN(tally->blases, MOST_DRAWN_BLASES);
    gtk_widget_queue_draw(card->diagram);
    rl_properties_view_take(card->top_level, rl_describe_tlas_level(summary, index, false));
    rl_properties_view_take(card->bottom_level, rl_describe_tlas_level(summary, index, true));
    rl_properties_view_take(card->statistics, rl_describe_tlas_card(summary, index));
}

static uint32_t index_at(const RlSummary *summary, uint32_t position) {
    return summary->tlas_order[position];
}

const RlCardKind rl_tlas_cards = {"TLASes", "This capture has no TLASes.", make, update, index_at};
