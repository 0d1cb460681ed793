/* Drives the real window, in this process, on an X server of its own. Any warning is fatal.
 *
 *     static void test_picking(void) {
 *         g_autoptr(RlTestWindow) window = rl_gui_show(make_capture());
 *         rl_gui_go(window, rl_location_pane(RL_PANE_TLAS_VIEWER));
 *         rl_gui_click_at(rl_gui_find(window, "3D view"), 100, 100);
 *         g_assert_cmpuint(rl_gui_location(window)->instance, ==, 3);
 *     }
 *     int main(int argc, char **argv) {
 *         rl_gui_init(&argc, &argv);
 *         g_test_add_func("/viewer/picking", test_picking);
 *         return rl_gui_run();
 *     }
 *
 * A test program's row is `gui_test + {'sources': files(...)}`. Every function that acts returns
 * once the window has settled. */
#pragma once

#include "analyze/frame/location.h"
#include "support/files.h"

#include <gtk/gtk.h>

/* In place of rl_test_init and g_test_run. */
void rl_gui_init(int *argc, char ***argv);
int rl_gui_run(void);
/* In place of rl_gui_run, for a program that runs no tests. */
void rl_gui_finish(void);

/* The window, which rl_gui_close destroys. It is 1280x720, and starts with default settings. */
typedef GtkWidget RlTestWindow;

RlTestWindow *rl_gui_new_window(void);
/* A window on a file, or with NULL on the demo, which is made once for the process. */
RlTestWindow *rl_gui_open(const char *path);
/* A window on a capture in memory, which it takes. */
RlTestWindow *rl_gui_show(RlCapture *capture);
/* Another window like rl_gui_show's, with the settings that the last one left. */
RlTestWindow *rl_gui_show_again(RlCapture *capture);
/* Fails if the window or a pane is leaked. */
void rl_gui_close(RlTestWindow *window);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTestWindow, rl_gui_close)

void rl_gui_go(RlTestWindow *window, RlLocation link);
const RlLocation *rl_gui_location(RlTestWindow *window);
/* The pane on screen; NULL if an explanation stands in its place. */
GtkWidget *rl_gui_pane(RlTestWindow *window);
void rl_gui_resize(RlTestWindow *window, int width, int height);
void rl_gui_set_dark(bool dark);

/* Runs the main loop until no task is at work and nothing moves on screen. It knows nothing of your
 * own timers and threads: for those, wait until a condition holds. That fails after a long time. */
void rl_gui_settle(void);
#define rl_gui_wait_until(condition)                                                               \
    for (gint64 rl_since = g_get_monotonic_time();;) {                                             \
        if (condition)                                                                             \
            break;                                                                                 \
        rl_gui_wait_step(rl_since, G_STRLOC ": " #condition);                                      \
    }
void rl_gui_wait_step(gint64 since, const char *what);

/* The first widget on screen below `root` whose text, tooltip, widget name or name from
 * rl_set_accessible_name equals `name`; for a label in a button, the button. Finding fails the test
 * if there is none, where looking gives NULL. */
GtkWidget *rl_gui_find(GtkWidget *root, const char *name);
GtkWidget *rl_gui_look_for(GtkWidget *root, const char *name);
GtkWidget *rl_gui_find_type(GtkWidget *root, GType type);
/* The tooltip that is on screen in any window, or NULL. */
GtkWidget *rl_gui_tooltip(void);
/* All text on screen below `root`, a line for each label or cell. Free it with g_free. */
char *rl_gui_text(GtkWidget *root);
void rl_gui_expect_text(GtkWidget *root, const char *part);
/* The value beside a label in an RlPropertiesView. */
const char *rl_gui_value(GtkWidget *root, const char *label);

/* Real input, through xdotool. A widget is scrolled into view first, and a button goes down only
 * once nothing covers it. Coordinates are the widget's, and without them it is its centre. */
void rl_gui_click(GtkWidget *widget);
void rl_gui_click_at(GtkWidget *widget, double x, double y);
void rl_gui_double_click_at(GtkWidget *widget, double x, double y);
/* `button` is X's: 3 is the right one, 4 and 5 turn the wheel, 8 and 9 are back and forward. */
void rl_gui_press_at(GtkWidget *widget, double x, double y, int button);
void rl_gui_hover_at(GtkWidget *widget, double x, double y);
void rl_gui_drag(GtkWidget *widget, double x, double y, double to_x, double to_y, int button);
/* Keys by xdotool's names, separated by spaces: "ctrl+k", "Down Down Return". */
void rl_gui_keys(const char *keys);
void rl_gui_type(const char *text);
/* Any other xdotool commands, such as "keydown ctrl". */
void rl_gui_xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Rests the pointer on a widget, and gives the tooltip that appears. Free it with g_free. */
char *rl_gui_read_tooltip(GtkWidget *widget);

/* The window with that title, or NULL. Keys go to it once it has been given the focus. */
GtkWidget *rl_gui_dialog(const char *title);
void rl_gui_focus(GtkWidget *window);

/* Answers the file dialog that is open. */
void rl_gui_choose_file(const char *path);
/* Free it with g_free. */
char *rl_gui_clipboard(void);

/* Saves a widget or the window as a PNG. Popovers are not in it. */
void rl_gui_screenshot(GtkWidget *widget, const char *path);
