/* What the files of the table view share. */
#pragma once

#include "gui/widgets/position-list.h"
#include "gui/widgets/table-view.h"

enum { RL_CELL_PADDING = 18 };

/* What a column needs, in pixels, and what it has. */
typedef struct {
    int cells, title, broken_title;
    int width;
    unsigned lines;
    bool can_wrap, is_minor, is_hidden;
} RlColumnFit;

struct _RlTableView {
    AdwBin parent;
    GtkEditable *filter;
    GtkBox *controls;
    GtkMenuButton *menu_button;
    GtkToggleButton *all_columns;
    GtkWidget *context_menu;
    GtkStack *pages;
    GtkWidget *empty, *scroller;
    GtkColumnView *list;
    GtkLabel *row_count, *sources;

    char *title;
    RlTable *table;            /* On screen. */
    RlTable *coming;           /* Replaces it once it is sorted and filtered. */
    RlRowOrder *order;         /* Of `table`. */
    RlPositionList *positions; /* The list's own. */
    GHashTable *bound_items;   /* Each GtkListItem that shows a cell, to its column. */

    const char *first_sort; /* The name of a column, or NULL. */
    unsigned sort_column;
    bool descending;
    bool updating; /* A change of the selection or the sort is ours, not the user's. */

    /* The selection that waits for its table. */
    enum { RL_WANT_NOTHING, RL_WANT_ROW, RL_WANT_LOCATION } want;
    uint32_t wanted_row;
    RlLocation wanted_location;
    guint scroll_tick;

    const char *minor_columns;
    RlColumnFit *fits; /* One for each column of `table`. */
    guint fit_tick;

    int picture_size;
    RlRowPictureFunc picture;
    void *picture_data;
};

static inline bool rl_table_aligns_right(RlCellType type) {
    return type != RL_CELL_TEXT && type != RL_CELL_FLAGS && type != RL_CELL_BOOL &&
           type != RL_CELL_FLOATS;
}

/* table-view.c. Shows the coming table, if there is one, in this order, which it takes. */
void rl_table_view_show_rows(RlTableView *view, RlRowOrder *order);
/* False if either is NULL. */
bool rl_table_same_columns(const RlTable *a, const RlTable *b);

/* table-rows.c. Sorts and filters the coming table, and then shows it. */
void rl_table_arrange_rows(RlTableView *view);
bool rl_table_rows_are_coming(RlTableView *view);
bool rl_table_is_filtered(RlTableView *view);

/* table-selection.c. The first two are for each new list, and before it goes. */
void rl_table_selection_attach(RlTableView *view);
void rl_table_selection_detach(RlTableView *view);
void rl_table_select_position(RlTableView *view, uint32_t position); /* Or RL_NONE. */
/* Selects a row again once the list has its new size. False if the row is not shown any more, or
 * another is wanted. */
bool rl_table_selection_restore(RlTableView *view, uint32_t row);

/* table-cells.c. `column` is RL_NONE for the pictures. */
GtkListItemFactory *rl_table_cells_factory(RlTableView *view, unsigned column);
/* Fills the cells again. */
void rl_table_cells_refresh(RlTableView *view);
/* Gives the cells as many lines as their columns have. */
void rl_table_cells_set_lines(RlTableView *view);
/* Cuts the list's cells off from the view. */
void rl_table_cells_release(RlTableView *view);
/* Gives cells their links and tooltips. */
void rl_table_cells_watch_pointer(RlTableView *view);
/* Of the row at a point of the scroller, or GTK_INVALID_LIST_POSITION. */
guint rl_table_cells_position_at(RlTableView *view, double x, double y);
/* Whether a column of the table on screen holds transforms, and the pixels that one takes. */
bool rl_table_column_is_grid(const RlTableView *view, unsigned column);
GtkRequisition rl_table_grid_size(GtkWidget *widget, const char *text);
/* As a cell shows it. Free it with g_free. */
char *rl_table_cell_text(RlCell *cell, RlCellType type);
/* In pixels, on one line. */
int rl_table_text_width(GtkWidget *widget, const char *text);

/* table-columns.c. Makes the columns of the table on screen, in a new list. */
void rl_table_columns_add(RlTableView *view);
/* Borrowed. The first is NULL for RL_NONE. */
GtkColumnViewColumn *rl_table_view_column(RlTableView *view, unsigned column);
GtkWidget *rl_table_header(RlTableView *view, unsigned column);
/* Gives the headers their tooltips, for the table on screen. */
void rl_table_columns_describe(RlTableView *view);
/* Says where the figures of the columns in sight come from. */
void rl_table_columns_list_sources(RlTableView *view);
/* Reads and sets the arrows in the header. */
void rl_table_columns_read_sort(RlTableView *view);
void rl_table_columns_show_sort(RlTableView *view);

/* table-fit.c. Each new table is measured, and then fitted whenever its room or its sort changes.
 */
void rl_table_fit_attach(RlTableView *view);
void rl_table_fit_measure(RlTableView *view);
void rl_table_fit(RlTableView *view);

/* table-export.c: the actions "table.copy" and "table.export". */
void rl_table_view_copy(GtkWidget *view, const char *action, GVariant *parameter);
void rl_table_view_export(GtkWidget *view, const char *action, GVariant *parameter);

/* table-menu.c, with the action "table.menu". */
void rl_table_menu_attach(RlTableView *view);
void rl_table_view_show_menu(GtkWidget *view, const char *action, GVariant *parameter);
