/* Runs a program under the layer on another thread, and reports on the main one. Signals:
 *   "event" (guint RlRecordEvent, const char *text)
 *   "ended" (const char *failure): NULL if a capture was saved and the program ended well.
 * Its last unref ends the program. */
#pragma once

#include "load/record/record.h"

#include <glib-object.h>

#define RL_TYPE_RECORDER (rl_recorder_get_type())
G_DECLARE_FINAL_TYPE(RlRecorder, rl_recorder, RL, RECORDER, GObject)

/* Starts at once. `on_event`, `data` and `stop_after_capture` of the options are not used. When
 * the program runs twice, it is ended after each capture. */
RlRecorder *rl_recorder_new(RlRecordOptions options, GError **error);
bool rl_recorder_capture_now(RlRecorder *recorder, GError **error);
