/* Ray history as a GPU leaves it: many waves in flight, from all over the screen, each writing a
 * token for all its lanes at a time. The results and counts are made up. */
#include "generate.h"

#include "capture/writer/buffer.h"
#include "load/formats/rra/layout.h"

enum { WIDTH = 1920, HEIGHT = 1080, LANES = 32, WAVES_IN_FLIGHT = 1024, RAYS_PER_LAUNCH = 2 };
enum { RAY_BYTES = 124, SCATTER = 7919, VERSION = 1 << 16 };

typedef struct {
    uint64_t tlas_address;
    uint32_t side, height;
    RlBuffer tokens;
} Field;

static void put_head(RlBuffer *tokens, uint32_t launch, uint32_t type, uint32_t words) {
    rl_buffer_put_u32(tokens, launch | RL_RRA_TOKEN_CONTROL);
    rl_buffer_put_u32(tokens, type | words << 16);
}

static void put_token(Field *field, uint32_t launch, uint32_t step) {
    RlBuffer *tokens = &field->tokens;
    uint32_t x = launch % WIDTH, y = launch / WIDTH, ray = step / 3;
    if (step % 3 == 0) {
        const uint32_t place[] = {launch / LANES,
                                  x,
                                  y,
                                  0,
                                  (uint32_t)field->tlas_address,
                                  (uint32_t)(field->tlas_address >> 32),
                                  0,
                                  0xFF};
        const float line[] = {(float)(x * field->side) / WIDTH,
                              (float)(y * field->side) / HEIGHT,
                              5,
                              0,
                              0.1F * (float)ray,
                              0.05F,
                              -1,
                              100};
        const uint32_t calls[] = {0, ray, ray - 1};
        put_head(tokens, launch, RL_RRA_TOKEN_BEGIN_2, 19);
        rl_buffer_append(tokens, place, sizeof place);
        rl_buffer_put_floats(tokens, line, G_N_ELEMENTS(line));
        rl_buffer_append(tokens, calls, sizeof calls);
    } else if (step % 3 == 1) {
        put_head(tokens, launch, RL_RRA_TOKEN_ANY_HIT, 0);
    } else {
        const uint32_t miss[] = {UINT32_MAX, UINT32_MAX, 0, 20 + (x ^ y) % 32, 1, 0};
        put_head(tokens, launch, RL_RRA_TOKEN_END_2, 6);
        rl_buffer_append(tokens, miss, sizeof miss);
    }
}

static void write_dispatch(RlRdfWriter *writer, Field *field) {
    const uint32_t metadata[20] = {RL_RRA_RECORD_COUNTERS, 0, 64, 0, WIDTH, field->height, 1};
    rl_rdf_writer_add(writer, &(RlRdfChunk){RL_RRA_METADATA_CHUNK, VERSION}, metadata,
                      sizeof metadata);
    rl_rdf_writer_begin(writer, &(RlRdfChunk){RL_RRA_TOKEN_CHUNK, VERSION});
    uint32_t waves = WIDTH * field->height / LANES;
    for (uint32_t first = 0; first < waves; first += WAVES_IN_FLIGHT) {
        for (uint32_t step = 0; step < 3 * RAYS_PER_LAUNCH; step++)
            for (uint32_t i = first; i < MIN(first + WAVES_IN_FLIGHT, waves); i++)
                for (uint32_t lane = 0; lane < LANES; lane++)
                    put_token(field, i * SCATTER % waves * LANES + lane, step);
        if (field->tokens.failed)
            rl_rdf_writer_fail(writer, "not enough memory for ray history");
        rl_rdf_writer_write(writer, field->tokens.items, field->tokens.count);
        field->tokens.count = 0;
    }
    rl_rdf_writer_end(writer);
}

void rl_bench_write_history(RlRdfWriter *writer, uint64_t tlas_address, uint32_t side,
                            uint64_t bytes) {
    Field field = {.tlas_address = tlas_address, .side = side};
    for (uint64_t rows = bytes / ((uint64_t)WIDTH * RAYS_PER_LAUNCH * RAY_BYTES); rows > 0;
         rows -= field.height) {
        field.height = (uint32_t)MIN(rows, HEIGHT);
        write_dispatch(writer, &field);
    }
    rl_buffer_clear(&field.tokens);
}
