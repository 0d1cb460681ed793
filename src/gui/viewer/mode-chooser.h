/* What chooses the colours of a viewer, through the actions of viewer-settings.h. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* A popover with every mode that the kind of structure has, in columns. */
GtkWidget *rl_mode_chooser_new(bool is_blas);
GMenuModel *rl_colormap_menu_new(void);
