/* The model of a long list: a number of positions, and which are selected. What a position shows is
 * up to the view, so sorting changes no item and GTK keeps its widgets. GTK's own selection models
 * hold an object for each selected row, which takes seconds for a million. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

#define RL_TYPE_POSITION_LIST (rl_position_list_get_type())
G_DECLARE_FINAL_TYPE(RlPositionList, rl_position_list, RL, POSITION_LIST, GObject)

/* It is a GtkSelectionModel. */
RlPositionList *rl_position_list_new(void);

/* GTK keeps widgets for 200 rows, and making or dropping them all at once would stall the window.
 * So below that length the list changes by `step` rows in each turn of the main loop. */
void rl_position_list_resize(RlPositionList *list, guint count, guint step);
/* Whether it has reached its size. Emits "resized" when it does. */
bool rl_position_list_resized(RlPositionList *list);

/* Borrowed. */
const GtkBitset *rl_position_list_selection(RlPositionList *list);
/* GTK_INVALID_LIST_POSITION if nothing is selected. */
guint rl_position_list_first_selected(RlPositionList *list);
