/* The two chunks of each dispatch: its tokens, streamed, and its metadata. */
#include "present/export/rra/tokens.h"

enum { HISTORY_VERSION = 1 << 16 | 1, BLOCKS_PER_THREAD = 4, LIGHT_HISTORY = 1 };

typedef struct {
    uint32_t block;
    RlRraTokens tokens;
    GError *damage;
} Encoded;

/* The next few blocks with rays, which are encoded side by side and then written in order. */
typedef struct {
    const RlRraExport *rra;
    const RlDispatch *dispatch;
    bool replay;
    Encoded *blocks;
} Window;

static bool encode(size_t index, unsigned worker, void *data, GError **error) {
    const Window *window = data;
    Encoded *encoded = &window->blocks[index];
    if (!rl_rra_put_tokens(window->rra, window->dispatch, encoded->block, window->replay,
                           &encoded->tokens, &encoded->damage) &&
        !g_error_matches(encoded->damage, RL_ERROR, RL_ERROR_FORMAT)) {
        g_propagate_error(error, g_steal_pointer(&encoded->damage));
        return false;
    }
    rl_job_advance(window->rra->job, 1);
    return !encoded->tokens.bytes.failed ||
           rl_fail(error, RL_ERROR_MEMORY, "not enough memory for ray history");
}

/* Returns the bytes written, and clears the block. */
static size_t flush(RlRraExport *rra, uint32_t dispatch, Encoded *encoded) {
    RlRraTokens *tokens = &encoded->tokens;
    RlRraWritten *written = &rra->dispatches[dispatch];
    size_t size = tokens->bytes.count;
    rl_rdf_writer_write(rra->writer, tokens->bytes.items, size);
    written->rays += tokens->rays;
    written->hits += tokens->hits;
    written->rays_without_tlas += tokens->without_tlas;
    rra->rays_with_verdicts += tokens->with_verdicts;
    rra->rays_without_hit += tokens->without_hit;
    rra->rays_with_cut_calls += tokens->with_cut_calls;
    if (encoded->damage && !written->damage)
        written->damage = g_strdup_printf("Dispatch %u was copied from a damaged file: %s",
                                          dispatch, encoded->damage->message);
    rl_buffer_clear(&tokens->bytes);
    g_clear_error(&encoded->damage);
    *encoded = (Encoded){0};
    return size;
}

static bool write_tokens(RlRraExport *rra, uint32_t index, uint64_t *size, GError **error) {
    const RlDispatch *dispatch = &rra->capture->dispatches[index];
    const RlRayTotals *ray_totals = rl_dispatch_ray_totals(dispatch, rra->job, error);
    if (!ray_totals)
        return false;
    uint32_t blocks = ray_totals->rays_known && ray_totals->rays ? rl_dispatch_blocks(dispatch) : 0;
    uint32_t span = rl_job_threads(rra->job) * BLOCKS_PER_THREAD;
    g_autofree Encoded *encoded = rl_try_new(Encoded, span, "ray history", error);
    if (!encoded)
        return false;
    Window window = {.rra = rra, .dispatch = dispatch, .blocks = encoded};
    window.replay = rra->dispatches[index].replayed =
        ray_totals->rays_known && (rra->always_replay || !ray_totals->has_counters);

    uint8_t header[4];
    rl_store_u32(header, index);
    rl_rdf_writer_begin(rra->writer,
                        &(RlRdfChunk){RL_RRA_TOKEN_CHUNK, HISTORY_VERSION,
                                      blocks ? RL_RDF_ZSTD : RL_RDF_STORED, header, sizeof header});
    rl_job_begin(rra->job, "Writing rays", blocks);
    bool ok = true;
    for (uint32_t next = rl_dispatch_next_block(dispatch, 0);
         ok && next < blocks && !rl_rdf_writer_failed(rra->writer);) {
        uint32_t count = 0;
        for (; count < span && next < blocks; next = rl_dispatch_next_block(dispatch, next + 1))
            encoded[count++].block = next;
        ok = rl_parallel_for(rra->job, count, encode, &window, error);
        for (uint32_t i = 0; i < count; i++)
            *size += flush(rra, index, &encoded[i]);
    }
    rl_rdf_writer_end(rra->writer);
    return ok;
}

static uint32_t pipeline_of(const char *api) {
    return strstr(api, "Draw")                               ? RL_RRA_PIPELINE_GRAPHICS
           : strstr(api, "Dispatch") && !strstr(api, "Rays") ? RL_RRA_PIPELINE_COMPUTE
                                                             : RL_RRA_PIPELINE_RAYS;
}

static void put_record(RlBuffer *data, uint32_t kind, const uint32_t *words, size_t count) {
    rl_buffer_put_u64(data, kind);
    rl_buffer_put_u64(data, count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        rl_buffer_put_u32(data, words[i]);
}

/* Every dispatch has the same records, since RRA reads them all into a buffer sized for the first.
 * No bytes count as lost, or RRA would show none of the rays. */
static void write_metadata(const RlRraExport *rra, uint32_t index, uint64_t token_bytes) {
    const RlDispatch *dispatch = &rra->capture->dispatches[index];
    const char *api = dispatch->api ? dispatch->api : "";
    const uint32_t counters[18] = {
        dispatch->width,
        dispatch->height,
        dispatch->depth,
        [8] = LIGHT_HISTORY,
        [11] = token_bytes <= UINT32_MAX ? (uint32_t)token_bytes : 0,
        [14] = UINT32_MAX,
        [15] = pipeline_of(api),
        [16] = strstr(api, "Indirect") != NULL,
    };
    uint32_t depth = dispatch->markers ? g_strv_length(dispatch->markers) : 0;
    const uint32_t marker[] = {depth, depth ? index + 1 : 0};
    RlBuffer data = {0};
    put_record(&data, RL_RRA_RECORD_COUNTERS, counters, G_N_ELEMENTS(counters));
    put_record(&data, RL_RRA_RECORD_MARKER, marker, G_N_ELEMENTS(marker));
    rl_rra_write_chunk(rra, RL_RRA_METADATA_CHUNK, HISTORY_VERSION, &index, 1, &data);
}

bool rl_rra_write_dispatches(RlRraExport *rra, GError **error) {
    for (uint32_t i = 0; i < rra->capture->dispatch_count; i++) {
        uint64_t size = 0;
        if (!write_tokens(rra, i, &size, error))
            return false;
        write_metadata(rra, i, size);
    }
    return true;
}
