#include "load/record/status.h"

#include "base/scratch-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

RlStatusChannel *rl_status_channel_new(GError **error) {
    RlScratchFolder *folder = rl_scratch_folder_new(error);
    if (!folder)
        return NULL;
    RlStatusChannel *channel = g_new0(RlStatusChannel, 1);
    channel->folder = folder;
    channel->status_path = g_build_filename(channel->folder, "status", NULL);
    channel->trigger_path = g_build_filename(channel->folder, "trigger", NULL);
    channel->unread = g_string_new(NULL);
    channel->fd = open(channel->status_path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (channel->fd >= 0)
        return channel;
    g_set_error(error, RL_ERROR, RL_ERROR_IO, "no temporary file: %s", g_strerror(errno));
    rl_status_channel_free(channel);
    return NULL;
}

void rl_status_channel_free(RlStatusChannel *channel) {
    if (!channel)
        return;
    if (channel->fd >= 0)
        close(channel->fd);
    rl_scratch_folder_free(channel->folder);
    g_free(channel->status_path);
    g_free(channel->trigger_path);
    g_string_free(channel->unread, true);
    g_free(channel);
}

static void unescape(char *text) {
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (in[0] == '\\' && (in[1] == 'n' || in[1] == '\\'))
            *out++ = *++in == 'n' ? '\n' : '\\';
        else
            *out++ = *in;
    }
    *out = '\0';
}

void rl_status_channel_read(RlStatusChannel *channel,
                            void (*handle)(const char *kind, const char *text, void *data),
                            void *data) {
    GString *unread = channel->unread;
    char bytes[4096];
    for (ssize_t size; (size = read(channel->fd, bytes, sizeof bytes)) > 0;)
        g_string_append_len(unread, bytes, size);
    char *line = unread->str, *limit = line + unread->len;
    for (char *end; (end = memchr(line, '\n', (size_t)(limit - line))); line = end + 1) {
        *end = '\0';
        char *space = strchr(line, ' ');
        if (space) {
            *space = '\0';
            unescape(space + 1);
            handle(line, space + 1, data);
        }
    }
    g_string_erase(unread, 0, line - unread->str);
}

bool rl_status_channel_request(const RlStatusChannel *channel, GError **error) {
    int fd = open(channel->trigger_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return rl_fail(error, RL_ERROR_IO, "cannot ask for a capture: %s", g_strerror(errno));
    close(fd);
    return true;
}
