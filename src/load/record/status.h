/* A private folder through which the layer is asked for captures, and reports what it does. */
#pragma once

#include "base/error.h"

typedef struct {
    char *folder, *status_path, *trigger_path;
    int fd;
    GString *unread;
} RlStatusChannel;

RlStatusChannel *rl_status_channel_new(GError **error);
/* Removes the folder and the files in it. */
void rl_status_channel_free(RlStatusChannel *channel);

/* Calls `handle` for each whole line that is new. `kind` is one of RL_STATUS_*, or unknown. */
void rl_status_channel_read(RlStatusChannel *channel,
                            void (*handle)(const char *kind, const char *text, void *data),
                            void *data);

/* Thread-safe. */
bool rl_status_channel_request(const RlStatusChannel *channel, GError **error);
