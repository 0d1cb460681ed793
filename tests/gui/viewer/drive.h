/* The viewer on the scene of render/row.h, in the real window. */
#pragma once

#include "gui/harness.h"
#include "gui/viewer/scene-view.h"
#include "present/render/row.h"

/* Goes to the TLAS Viewer, and looks down on the row. Returns `window`. */
RlTestWindow *rl_viewer_open(RlTestWindow *window);

RlSceneView *rl_viewer_view(RlTestWindow *window);
const RlView *rl_viewer_state(RlTestWindow *window);
/* The bits of a set of the first 64 nodes. */
uint64_t rl_viewer_members(GBytes *set);

typedef struct {
    double x, y;
} RlViewPoint;

/* Where the point (x, y, 0) of the scene is in the view. */
RlViewPoint rl_viewer_point(RlTestWindow *window, float x, float y);
void rl_viewer_press(RlTestWindow *window, float x, float y, int button);
/* As it is on screen. */
uint32_t rl_viewer_color(RlTestWindow *window, float x, float y);

/* Clicks each of the controls that are named, in turn. */
void rl_viewer_click_all(RlTestWindow *window, const char *const *names);
#define rl_viewer_click(window, ...)                                                               \
    rl_viewer_click_all(window, (const char *const[]){__VA_ARGS__, NULL})
/* Replaces the text of an entry, and presses Enter. */
void rl_viewer_enter(RlTestWindow *window, const char *entry, const char *text);
