/* Lets any widget inside the window go somewhere, without knowing the window or other panes. */
#pragma once

#include "analyze/frame/location.h"

#include <gtk/gtk.h>

/* Follows a link, which Back undoes. */
void rl_navigate(GtkWidget *widget, RlLocation link);

/* The parameter of the actions "capture.go" and "capture.refine", for menus. Floating. */
GVariant *rl_location_to_variant(RlLocation location);
bool rl_location_from_variant(GVariant *variant, RlLocation *location);
