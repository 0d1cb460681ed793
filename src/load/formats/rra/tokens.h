/* Reads a dispatch's ray history, a token at a time, in bounded memory. */
#pragma once

#include "base/job.h"
#include "load/formats/container.h"
#include "load/formats/reader.h"
#include "load/formats/rra/layout.h"

enum { RL_RRA_TOKEN_HEAD = 8, RL_RRA_BEGIN_WORDS = 16, RL_RRA_BEGIN_2_WORDS = 19 };

typedef struct {
    const uint8_t *bytes; /* The whole token; good until the next one is read. */
    size_t size;
    uint32_t id;
    int type; /* -1 for a visited node or padding. */
    uint8_t data;
} RlRraToken;

/* Needs the first RL_RRA_TOKEN_HEAD bytes. The caller checks that `size` bytes are there. */
static inline RlRraToken rl_rra_token_at(const uint8_t *bytes) {
    uint32_t first = rl_load_u32(bytes);
    bool control = first & RL_RRA_TOKEN_CONTROL;
    return (RlRraToken){.bytes = bytes,
                        .size = RL_RRA_TOKEN_HEAD + (control ? (size_t)bytes[6] * 4 : 0),
                        .id = first & RL_RRA_RAY_ID_MASK,
                        .type = control ? rl_load_u16(bytes + 4) : -1,
                        .data = bytes[7]};
}

static inline size_t rl_rra_token_words(const RlRraToken *token) {
    return (token->size - RL_RRA_TOKEN_HEAD) / 4;
}

static inline uint32_t rl_rra_token_word(const RlRraToken *token, size_t word) {
    return rl_load_u32(token->bytes + RL_RRA_TOKEN_HEAD + word * 4);
}

static inline bool rl_rra_token_is_begin(const RlRraToken *token) {
    return token->type == RL_RRA_TOKEN_BEGIN || token->type == RL_RRA_TOKEN_BEGIN_2;
}

/* Of an End token. */
static inline bool rl_rra_token_is_miss(const RlRraToken *token) {
    return (rl_rra_token_word(token, 0) & rl_rra_token_word(token, 1)) == UINT32_MAX;
}

/* Gets each token, whose payload is as long as its type needs. */
typedef bool (*RlRraTokenFunc)(const RlRraToken *token, void *data, GError **error);

/* Stops at the first failure. `good` is then the number of bytes before the token that failed.
 * Advances the job by the bytes read. */
bool rl_rra_tokens_scan(RlContainer *container, const RlChunk *chunk, RlRraTokenFunc take,
                        void *data, uint64_t *good, RlJob *job, GError **error);
