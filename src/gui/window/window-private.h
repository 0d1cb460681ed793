/* What the files of the main window share. */
#pragma once

#include "gui/widgets/chooser.h"
#include "gui/window/window.h"

struct _RlWindow {
    AdwApplicationWindow parent;
    AdwWindowTitle *title;
    RlChooser *chooser;
    GtkMenuButton *search;
    GtkWidget *error_bar;
    GtkLabel *error_text;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    GtkWidget *welcome, *opening_page;
    RlCaptureView *view;
    GMenu *hardware_menu;

    GtkWidget *record_page; /* Made on its first visit. */
    bool shows_record_page;
    AdwToast *toast;
    const RlHardware *hardware;

    /* What was open before, kept until its successor has been read in full. */
    RlDocument *fallback;
    RlLocation fallback_location;
};

/* window.c. Brings the page, the header bar and the actions in line with the state. */
void rl_window_update(RlWindow *window);
void rl_window_dismiss_error(RlWindow *window);

/* opening.c */
bool rl_window_is_opening(RlWindow *window);
void rl_window_close_capture(RlWindow *window);

/* commands.c: the "win" actions. */
void rl_window_add_commands(RlWindow *window);
void rl_window_update_commands(RlWindow *window);
