/* Shows RlProperties: sections of labelled values, with their links, tooltips and sources. It does
 * not scroll by itself. */
#pragma once

#include "present/describe/properties.h"

#include <adwaita.h>

typedef enum {
    RL_PROPERTIES_CARDS,   /* A card for each section: for a page. */
    RL_PROPERTIES_COMPACT, /* Close lines of text that wrap: for a side panel. */
    RL_PROPERTIES_FIGURES, /* Close lines with the values at the right: for a card of numbers. */
    RL_PROPERTIES_COLUMNS, /* The same, with the sections side by side. */
} RlPropertiesStyle;

#define RL_TYPE_PROPERTIES_VIEW (rl_properties_view_get_type())
G_DECLARE_FINAL_TYPE(RlPropertiesView, rl_properties_view, RL, PROPERTIES_VIEW, AdwBin)

/* In a template, the style is RL_PROPERTIES_COMPACT. */
GtkWidget *rl_properties_view_new(RlPropertiesStyle style);
/* Copies what it needs. NULL empties it. */
void rl_properties_view_set(RlPropertiesView *view, const RlProperties *properties);
/* The same for an RlPropertiesView held as a widget, and frees the properties. */
void rl_properties_view_take(GtkWidget *view, RlProperties *properties);
