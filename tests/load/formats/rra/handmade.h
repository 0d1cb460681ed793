/* Small .rra files written word by word from the format's description, without the exporter. */
#pragma once

#include "capture/writer/rdf-writer.h"
#include "load/formats/rra/brute-force.h"
#include "support/files.h"

enum { RL_BLAS_ADDRESS = 0x20000, RL_TLAS_ADDRESS = 0x10000, RL_METADATA_SIZE = 256 };

/* Words of a structure's header. */
enum {
    RL_WORD_INFO,
    RL_WORD_SIZE = 2,
    RL_WORD_PRIMITIVES,
    RL_WORD_GEOMETRIES = 6,
    RL_WORD_GEOMETRY_TYPE,
    RL_WORD_LEAF_OFFSET = 9,
    RL_WORD_GEOMETRY_OFFSET,
    RL_WORD_BOXES = 12,
    RL_WORD_LEAVES = 14,
    RL_WORD_VERSION,
    RL_WORD_LEVEL = 18,
};

/* Box nodes go from offset 128, leaves from 512, and the table from 1536. */
enum { RL_LEAVES = 512, RL_TABLE = 1536 };

typedef struct {
    bool radv;
    uint32_t version;
    uint64_t address;    /* Of its header. */
    uint32_t words[512]; /* From its header on. */
} RlHandmade;

RlHandmade rl_handmade_structure(bool is_blas, uint32_t level, uint32_t primitives);

static inline uint32_t rl_pointer(uint32_t offset, uint32_t type) {
    return offset / 8 + type;
}

#define rl_put(structure, offset, Type, ...)                                                       \
    memcpy((char *)(structure)->words + (offset), (Type[]){__VA_ARGS__},                           \
           sizeof((Type[]){__VA_ARGS__}))

/* Sets a slot of a 32-bit box node, whose other slots start out unused. */
void rl_put_child(RlHandmade *structure, uint32_t node, uint32_t slot, uint32_t pointer, RlBox box);
/* The triangle (x, 0, 0), (x + 1, 0, 0), (x, 1, 0), and the child that leads to it. */
void rl_put_triangle(RlHandmade *blas, uint32_t node, uint32_t slot, uint32_t primitive, float x);
/* A 4-wide instance of the BLAS, moved along x. */
void rl_put_instance(RlHandmade *tlas, uint32_t offset, uint32_t index, float x);
/* An 8-wide node whose unit is 1 on each axis; then its children, in order. */
void rl_put_wide_box(RlHandmade *structure, uint32_t node, uint32_t first_box, uint32_t first_leaf,
                     float origin);
void rl_put_wide_child(RlHandmade *structure, uint32_t node, uint32_t slot, uint32_t type,
                       uint32_t step, const uint32_t steps[6]);

/* One triangle at x = 0; and one instance of it at x = 0. */
RlHandmade rl_handmade_blas(void);
RlHandmade rl_handmade_tlas(void);

/* A file in the test's folder, to which more chunks may be added. Either structure may be NULL. */
RlRdfWriter *rl_handmade_begin(const RlHandmade *tlas, const RlHandmade *blas);
void rl_handmade_add(RlRdfWriter *writer, const RlHandmade *structure);
/* These return the path. */
char *rl_handmade_finish(RlRdfWriter *writer);
/* Also asserts that it opens with no warning. */
RlTracer *rl_handmade_open(const RlHandmade *tlas, const RlHandmade *blas);

/* A ray down the z axis, on TLAS 0 or else on BLAS 0. */
RlTraceResult rl_trace_down(const RlTracer *tracer, float x, float y);

/* Ray history, as words. */
void rl_token(GArray *tokens, uint32_t id, uint32_t type, uint32_t data, const uint32_t *payload,
              uint32_t words);
/* A ray down onto the handmade triangle, from launch (x, y). */
void rl_token_begin(GArray *tokens, uint32_t id, uint32_t x, uint32_t y, uint32_t call,
                    uint32_t parent);
void rl_token_end(GArray *tokens, uint32_t id, bool hit, uint32_t loops);

typedef struct {
    uint32_t width, height, lost_bytes, pipeline;
    uint32_t marker_operations, command_buffer;
    uint32_t version;
    bool compressed;
} RlHandmadeDispatch;

void rl_handmade_add_dispatch(RlRdfWriter *writer, RlHandmadeDispatch dispatch,
                              const GArray *tokens);
