/* Saves a heat map as a PNG, with its legend. */
#pragma once

#include "present/report/map-picture.h"

#include <gtk/gtk.h>

/* Asks for a file, and writes it on another thread. Copies the order. */
void rl_map_save_as(GtkWidget *owner, const RlMapOrder *order);
