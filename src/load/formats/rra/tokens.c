#include "load/formats/rra/tokens.h"

enum { WINDOW_SIZE = 256 << 10 };

static size_t words_needed(const RlRraToken *token) {
    switch (token->type) {
    case RL_RRA_TOKEN_BEGIN:
    case RL_RRA_TOKEN_BEGIN_2:
        return RL_RRA_BEGIN_WORDS;
    case RL_RRA_TOKEN_END:
        return 2;
    case RL_RRA_TOKEN_END_2:
        return 6;
    default:
        return 0;
    }
}

/* Takes the whole tokens at the start of `bytes`, and counts their bytes in `used`. */
static bool scan_window(const uint8_t *bytes, size_t size, size_t *used, RlRraTokenFunc take,
                        void *data, GError **error) {
    while (size - *used >= RL_RRA_TOKEN_HEAD) {
        RlRraToken token = rl_rra_token_at(bytes + *used);
        if (token.size > size - *used)
            break;
        if (rl_rra_token_words(&token) < words_needed(&token))
            return rl_fail(error, RL_ERROR_FORMAT,
                           "a token of type %d has %zu words, and needs %zu", token.type,
                           rl_rra_token_words(&token), words_needed(&token));
        if (!take(&token, data, error))
            return false;
        *used += token.size;
    }
    return true;
}

bool rl_rra_tokens_scan(RlContainer *container, const RlChunk *chunk, RlRraTokenFunc take,
                        void *data, uint64_t *good, RlJob *job, GError **error) {
    *good = 0;
    g_autoptr(RlChunkStream) stream = rl_chunk_stream_open(container, chunk, error);
    if (!stream)
        return false;
    g_autofree uint8_t *window = g_malloc(WINDOW_SIZE);
    size_t held = 0;
    for (bool more = true; more;) {
        size_t got = 0, used = 0;
        g_autoptr(GError) unreadable = NULL;
        rl_chunk_stream_read(stream, window + held, WINDOW_SIZE - held, &got, &unreadable);
        if (!rl_container_check_unchanged(container, error))
            return false;
        held += got;
        more = held == WINDOW_SIZE;
        bool ok = scan_window(window, held, &used, take, data, error);
        *good += used;
        rl_job_advance(job, used);
        if (!ok || !rl_job_check(job, error))
            return false;
        if (unreadable) {
            g_propagate_error(error, g_steal_pointer(&unreadable));
            return false;
        }
        held -= used;
        memmove(window, window + used, held);
    }
    return held == 0 || rl_fail(error, RL_ERROR_FORMAT, "a token is cut off");
}
