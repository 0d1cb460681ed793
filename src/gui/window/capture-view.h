/* The sidebar and the panes of one document, and the location that drives them. Emits "moved"
 * whenever the location or what is on screen has changed. */
#pragma once

#include "gui/pane.h"

#define RL_TYPE_CAPTURE_VIEW (rl_capture_view_get_type())
G_DECLARE_FINAL_TYPE(RlCaptureView, rl_capture_view, RL, CAPTURE_VIEW, AdwBin)

/* Drops the panes and the history. With a NULL document, `start` is not read. */
void rl_capture_view_set_document(RlCaptureView *view, RlDocument *document,
                                  const RlLocation *start);
/* Borrowed, or NULL. */
RlDocument *rl_capture_view_document(RlCaptureView *view);
const RlLocation *rl_capture_view_location(RlCaptureView *view);
/* NULL while an explanation stands in its place. */
RlPane *rl_capture_view_pane(RlCaptureView *view);

void rl_capture_view_go(RlCaptureView *view, const RlLocation *link);
/* Ignored unless it comes from the pane on screen. */
void rl_capture_view_refine(RlCaptureView *view, const RlLocation *location);
/* `step` is -1 for Back and 1 for Forward. */
bool rl_capture_view_can_move(RlCaptureView *view, int step);
void rl_capture_view_move(RlCaptureView *view, int step);
