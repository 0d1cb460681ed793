/* Asks for a file or a folder. This is the only place that knows GTK's file chooser. */
#pragma once

#include "core/model/capture.h"
#include "gui/task.h"

#include <gtk/gtk.h>
#include <stdbool.h>

/* Not called if the user cancels, or if `owner` has left the window. */
typedef void (*RlFileChosenFunc)(GtkWidget *owner, const char *path);

/* A capture or a model. */
void rl_choose_capture(GtkWidget *owner, const char *title, RlFileChosenFunc chosen);
void rl_choose_file(GtkWidget *owner, const char *title, RlFileChosenFunc chosen);
void rl_choose_folder(GtkWidget *owner, const char *title, RlFileChosenFunc chosen);

/* Says which capture a widget has open, or NULL. No dialog of its window then accepts that
 * capture's file as an output, nor one that it refers to. */
void rl_protect_capture(GtkWidget *widget, RlCapture *capture);
/* A file to write. The user has agreed to replace it if it exists. */
void rl_choose_output(GtkWidget *owner, const char *title, const char *suggested_name,
                      RlFileChosenFunc chosen);
/* The same, and then starts saving with the path as the text of `input`, which it takes. */
void rl_choose_output_for(GtkWidget *owner, const char *title, const char *suggested_name,
                          const RlTaskClass *class, RlTaskInput *input);

/* Closes the dialog as if the user had chosen `path`, or with NULL had cancelled. False if none is
 * open. */
bool rl_file_dialog_answer(const char *path);
