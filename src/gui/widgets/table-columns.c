/* The columns of the table view: their headers and sort arrows. */
#include "gui/widgets/basics.h"
#include "gui/widgets/table-private.h"

enum { LONG_RUN = 4 };

/* GTK 4.8 does not tell which column is sorted. So each column's sorter writes its number into the
 * first of two probes, and GTK turns its answer round for a descending sort. */
static int report_column(const void *probe, const void *other, void *column) {
    g_object_set_data((GObject *)probe, "column", column);
    return GTK_ORDERING_SMALLER;
}

void rl_table_columns_read_sort(RlTableView *self) {
    g_autoptr(GObject) probe = g_object_new(G_TYPE_OBJECT, NULL);
    GtkOrdering order = gtk_sorter_compare(gtk_column_view_get_sorter(self->list), probe, self);
    self->sort_column = order == GTK_ORDERING_EQUAL
                            ? RL_NONE
                            : GPOINTER_TO_UINT(g_object_get_data(probe, "column"));
    self->descending = order == GTK_ORDERING_LARGER;
}

GtkColumnViewColumn *rl_table_view_column(RlTableView *self, unsigned column) {
    if (column == RL_NONE)
        return NULL;
    g_autoptr(GtkColumnViewColumn) found = g_list_model_get_item(
        gtk_column_view_get_columns(self->list), column + (self->picture ? 1 : 0));
    return found;
}

GtkWidget *rl_table_header(RlTableView *self, unsigned column) {
    GtkWidget *header =
        gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(self->list)));
    for (unsigned i = column + (self->picture ? 1 : 0); i > 0; i--)
        header = gtk_widget_get_next_sibling(header);
    return header;
}

void rl_table_columns_show_sort(RlTableView *self) {
    self->updating = true;
    gtk_column_view_sort_by_column(self->list, NULL, GTK_SORT_ASCENDING);
    gtk_column_view_sort_by_column(self->list, rl_table_view_column(self, self->sort_column),
                                   self->descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
    self->updating = false;
}

static void append_column(RlTableView *self, const char *title, unsigned index) {
    g_autoptr(GtkColumnViewColumn) column =
        gtk_column_view_column_new(title, rl_table_cells_factory(self, index));
    gtk_column_view_append_column(self->list, column);
    if (index == RL_NONE) {
        gtk_column_view_column_set_fixed_width(column, self->picture_size + RL_CELL_PADDING);
        return;
    }
    g_autoptr(GtkSorter) sorter =
        GTK_SORTER(gtk_custom_sorter_new(report_column, GUINT_TO_POINTER(index), NULL));
    gtk_column_view_column_set_sorter(column, sorter);
    gtk_column_view_column_set_resizable(column, TRUE);
}

void rl_table_columns_add(RlTableView *self) {
    unsigned count = 0;
    const RlColumn *columns = self->table ? rl_table_columns(self->table, &count) : NULL;
    g_free(self->fits);
    self->fits = g_new0(RlColumnFit, count);
    if (count && self->picture)
        append_column(self, "", RL_NONE);
    for (unsigned i = 0; i < count; i++)
        append_column(self, columns[i].title, i);
    rl_table_columns_show_sort(self);
}

static void describe_header(GtkWidget *header, const RlColumn *column, RlProvenance source) {
    const char *origin = rl_source_explanation(source);
    g_autofree char *tooltip =
        column->tooltip ? g_strjoin("\n", column->tooltip, origin, NULL) : g_strdup(origin);
    gtk_widget_set_tooltip_text(header, tooltip);
    rl_set_accessible_name(header, column->title);
    GtkWidget *box = gtk_widget_get_first_child(header);
    bool right = rl_table_aligns_right(column->type);
    g_object_set(box, "halign", right ? GTK_ALIGN_END : GTK_ALIGN_START, "valign", GTK_ALIGN_END,
                 NULL);
    gtk_label_set_justify(GTK_LABEL(gtk_widget_get_first_child(box)),
                          right ? GTK_JUSTIFY_RIGHT : GTK_JUSTIFY_LEFT);
}

/* A long run of columns goes by its ends, so that the line stays whole. */
static void list_sources(RlTableView *self, GString *text, RlProvenance source, const char *word) {
    unsigned count, listed = 0;
    const RlColumn *columns = rl_table_columns(self->table, &count);
    for (unsigned i = 0; i < count; i++) {
        unsigned run = 0, last = i;
        for (unsigned next = i; !self->fits[i].is_hidden && next < count; next++) {
            if (self->fits[next].is_hidden)
                continue;
            if (rl_table_column_source(self->table, next) != source)
                break;
            run++;
            last = next;
        }
        if (run == 0)
            continue;
        if (listed++ == 0)
            g_string_append_printf(text, "%s%s: %s", text->len ? " · " : "", word,
                                   columns[i].title);
        else
            g_string_append_printf(text, ", %s", columns[i].title);
        if (run >= LONG_RUN) {
            i = last;
            g_string_append_printf(text, " to %s", columns[i].title);
        }
    }
}

void rl_table_columns_list_sources(RlTableView *self) {
    g_autoptr(GString) sources = g_string_new(NULL);
    if (self->table) {
        list_sources(self, sources, RL_MEASURED, "Measured");
        list_sources(self, sources, RL_MODELLED, "Modelled");
    }
    gtk_label_set_text(self->sources, sources->str);
}

void rl_table_columns_describe(RlTableView *self) {
    unsigned count = 0;
    const RlColumn *columns = self->table ? rl_table_columns(self->table, &count) : NULL;
    for (unsigned i = 0; i < count; i++)
        describe_header(rl_table_header(self, i), &columns[i],
                        rl_table_column_source(self->table, i));
}
