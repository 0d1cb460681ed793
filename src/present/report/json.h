/* Writes JSON as it goes, so a table of millions of rows needs no tree in memory. Integers are
 * exact, and numbers do not depend on the locale. */
#pragma once

#include "analyze/frame/analysis.h"

#include <stdio.h>

/* Start with `RlJson json = {.stream = stdout};`. */
typedef struct {
    FILE *stream;
    unsigned depth;
    unsigned one_line_from; /* The depth from which no line is broken; 0 for none. */
    bool has_items;
} RlJson;

/* `key` is NULL inside an array and at the top. A "line" keeps its contents on one line. */
void rl_json_begin_object(RlJson *json, const char *key);
void rl_json_begin_line_object(RlJson *json, const char *key);
void rl_json_end_object(RlJson *json);
void rl_json_begin_array(RlJson *json, const char *key);
void rl_json_begin_line_array(RlJson *json, const char *key);
void rl_json_end_array(RlJson *json);

void rl_json_null(RlJson *json, const char *key);
void rl_json_bool(RlJson *json, const char *key, bool value);
void rl_json_integer(RlJson *json, const char *key, uint64_t value);
void rl_json_address(RlJson *json, const char *key, uint64_t address);
void rl_json_floats(RlJson *json, const char *key, const float *values, size_t count);
void rl_json_strings(RlJson *json, const char *key, const GPtrArray *texts, guint count);

/* These write null for NULL, RL_NONE, an unknown figure, or a number that is not finite. */
void rl_json_string(RlJson *json, const char *key, const char *text);
void rl_json_index(RlJson *json, const char *key, uint32_t index);
void rl_json_figure(RlJson *json, const char *key, RlFigure figure);
void rl_json_source(RlJson *json, const char *key, RlProvenance source);
void rl_json_real(RlJson *json, const char *key, double value);
void rl_json_float(RlJson *json, const char *key, float value);
