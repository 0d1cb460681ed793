/* How the table view's columns share its width. When they lack room, their titles take two lines,
 * then the minor columns give way, and then long texts wrap. Only after that does it scroll. */
#include "gui/widgets/table-private.h"

enum { SORT_ARROW = 20, SCROLL_BAR = 22, SAMPLED_ROWS = 48 };
enum { WIDEST_TEXT = 960, SCROLLING_TEXT = 360, NARROWEST_TEXT = 200, MOST_LINES = 3 };

/* From the first rows on screen, and as many spread over the table. */
static int cells_width(RlTableView *self, const RlColumn *column, unsigned index) {
    uint32_t rows = rl_table_rows(self->table), samples = MIN(rows, SAMPLED_ROWS);
    g_autofree char *longest = g_strdup("");
    for (uint32_t i = 0; i < samples * 2; i++) {
        uint32_t row = i < samples ? (uint32_t)((uint64_t)i * (rows - 1) / MAX(samples - 1, 1))
                                   : rl_table_view_row_at(self, i - samples);
        if (row == RL_NONE)
            break;
        RlCell cell;
        rl_table_cell(self->table, row, index, &cell);
        g_autofree char *text = rl_table_cell_text(&cell, column->type);
        if (strlen(text) > strlen(longest)) {
            g_free(longest);
            longest = g_steal_pointer(&text);
        }
    }
    /* With some to spare, for the rows that were not sampled, and for wider letters. */
    g_autofree char *widest = g_strconcat(longest, column->type == RL_CELL_TEXT ? "00" : "0", NULL);
    return rl_table_column_is_grid(self, index)
               ? rl_table_grid_size(GTK_WIDGET(self), widest).width + RL_CELL_PADDING
               : rl_table_text_width(GTK_WIDGET(self), widest);
}

/* On two lines, broken at the space nearest to its middle. Free it with g_free. */
static char *broken_title(const char *title) {
    char *text = g_strdup(title), *middle = text + strlen(text) / 2, *best = NULL;
    for (char *space = strchr(text, ' '); space; space = strchr(space + 1, ' '))
        if (!best || labs(space - middle) < labs(best - middle))
            best = space;
    if (best)
        *best = '\n';
    return text;
}

static int title_width(RlTableView *self, unsigned column, const char *title) {
    g_autoptr(PangoLayout) layout =
        gtk_widget_create_pango_layout(rl_table_header(self, column), title);
    g_autoptr(PangoAttrList) bold = pango_attr_list_from_string("0 -1 weight bold");
    pango_layout_set_attributes(layout, bold);
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

static bool is_minor(const RlTableView *self, const RlColumn *column) {
    g_auto(GStrv) names = g_strsplit(self->minor_columns ? self->minor_columns : "", " ", -1);
    return g_strv_contains((const char *const *)names, column->name);
}

void rl_table_fit_measure(RlTableView *self) {
    unsigned count = 0;
    const RlColumn *columns = self->table ? rl_table_columns(self->table, &count) : NULL;
    for (unsigned i = 0; i < count; i++) {
        RlColumnFit *fit = &self->fits[i];
        g_autofree char *broken = broken_title(columns[i].title);
        fit->cells = cells_width(self, &columns[i], i);
        fit->title = title_width(self, i, columns[i].title);
        fit->broken_title = title_width(self, i, broken);
        fit->can_wrap = columns[i].type == RL_CELL_TEXT || columns[i].type == RL_CELL_FLAGS;
        fit->is_minor = is_minor(self, &columns[i]);
        fit->width = 0;
    }
}

typedef struct {
    bool breaks_titles, hides_minor;
    int widest_text;
} Plan;

static int width_in(const RlTableView *self, unsigned column, Plan plan) {
    const RlColumnFit *fit = &self->fits[column];
    if (plan.hides_minor && fit->is_minor && column != self->sort_column)
        return 0;
    int title = (plan.breaks_titles ? fit->broken_title : fit->title) +
                (column == self->sort_column ? SORT_ARROW : 0);
    int cells = fit->can_wrap ? MIN(fit->cells, plan.widest_text) : fit->cells;
    return MAX(title, cells) + RL_CELL_PADDING + 2;
}

static bool has_room(const RlTableView *self, unsigned count, Plan plan) {
    int width = SCROLL_BAR + (self->picture ? self->picture_size + RL_CELL_PADDING : 0);
    for (unsigned i = 0; i < count; i++)
        width += width_in(self, i, plan);
    return width <= gtk_widget_get_width(GTK_WIDGET(self));
}

static Plan make_plan(RlTableView *self, unsigned count) {
    Plan plan = {.widest_text = WIDEST_TEXT};
    plan.breaks_titles = !has_room(self, count, plan);
    bool has_minor = false;
    for (unsigned i = 0; i < count; i++)
        has_minor |= self->fits[i].is_minor;
    bool crowded = has_minor && !has_room(self, count, plan);
    gtk_widget_set_visible(GTK_WIDGET(self->all_columns), crowded);
    plan.hides_minor = crowded && !gtk_toggle_button_get_active(self->all_columns);
    for (; plan.widest_text >= NARROWEST_TEXT; plan.widest_text -= 8)
        if (has_room(self, count, plan))
            return plan;
    plan.widest_text = SCROLLING_TEXT;
    return plan;
}

/* Lines break between words, so they are never quite full. */
static unsigned lines_for(const RlColumnFit *fit, int width) {
    return fit->cells <= width ? 1 : MIN((unsigned)(fit->cells * 5 / 4 / width) + 1, MOST_LINES);
}

void rl_table_fit(RlTableView *self) {
    unsigned count = 0;
    const RlColumn *columns = self->table ? rl_table_columns(self->table, &count) : NULL;
    Plan plan = make_plan(self, count);
    for (unsigned i = 0; i < count; i++) {
        RlColumnFit *fit = &self->fits[i];
        GtkColumnViewColumn *column = rl_table_view_column(self, i);
        int width = width_in(self, i, plan);
        fit->is_hidden = width == 0;
        gtk_column_view_column_set_visible(column, !fit->is_hidden);
        bool was_dragged =
            fit->width && fit->width != gtk_column_view_column_get_fixed_width(column);
        if (fit->is_hidden || was_dragged)
            continue;
        fit->width = width;
        fit->lines = lines_for(fit, width - RL_CELL_PADDING);
        gtk_column_view_column_set_fixed_width(column, width);
        bool is_whole = width >= width_in(self, i, (Plan){.widest_text = plan.widest_text});
        g_autofree char *title =
            is_whole ? g_strdup(columns[i].title) : broken_title(columns[i].title);
        gtk_column_view_column_set_title(column, title);
    }
    rl_table_cells_set_lines(self);
    rl_table_columns_list_sources(self);
}

static gboolean fit_in_next_frame(GtkWidget *view, GdkFrameClock *clock, void *unused) {
    RlTableView *self = RL_TABLE_VIEW(view);
    self->fit_tick = 0;
    if (self->list)
        rl_table_fit(self);
    return G_SOURCE_REMOVE;
}

/* This comes in the middle of a layout, where no size may change. */
static void on_resized(RlTableView *self) {
    if (!self->fit_tick)
        self->fit_tick =
            gtk_widget_add_tick_callback(GTK_WIDGET(self), fit_in_next_frame, NULL, NULL);
}

void rl_table_fit_attach(RlTableView *self) {
    g_signal_connect_object(
        gtk_scrolled_window_get_hadjustment(GTK_SCROLLED_WINDOW(self->scroller)),
        "notify::page-size", G_CALLBACK(on_resized), self, G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->all_columns, "toggled", G_CALLBACK(rl_table_fit), self);
}

void rl_table_view_set_minor_columns(RlTableView *self, const char *names) {
    self->minor_columns = names;
}
