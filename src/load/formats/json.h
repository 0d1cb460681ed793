/* JSON inside a capture, in which any key may be absent or of the wrong type. */
#pragma once

#include "base/error.h"

#include <cJSON.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Fails on anything but an object, and past RL_MAX_JSON_VALUES. Thread-safe. */
cJSON *rl_json_parse_object(GBytes *bytes, GError **error);

/* Follows keys joined by dots. NULL if one is absent, or `object` is NULL. */
const cJSON *rl_json_at(const cJSON *object, const char *path);
/* NULL unless it is a string with something in it. */
const char *rl_json_text_at(const cJSON *object, const char *path);
/* A number, or a string of one; else 0. */
uint64_t rl_json_count_at(const cJSON *object, const char *path);
