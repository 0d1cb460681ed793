/* Writes the RDF container that .rlcap and .rra share, under a temporary name until it is
 * finished. The first failure is kept, later calls do nothing, and rl_rdf_writer_finish reports it
 * with the file's name. For one thread at a time. */
#pragma once

#include "capture/writer/rdf.h"

#include <raylens/types.h>

#if defined(__GNUC__)
#define RL_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define RL_PRINTF(text, first)
#endif

typedef struct RlRdfWriter RlRdfWriter;

typedef struct {
    const char *id; /* Up to 16 characters. */
    uint32_t version;
    RlRdfCompression compression;
    const void *header;
    size_t header_size;
} RlRdfChunk;

/* `error` may be NULL, here and below. */
RlRdfWriter *rl_rdf_writer_open(const char *path, RlError *error);

void rl_rdf_writer_add(RlRdfWriter *writer, const RlRdfChunk *chunk, const void *data, size_t size);

/* The same, for data that comes in pieces. One chunk is open at a time. */
void rl_rdf_writer_begin(RlRdfWriter *writer, const RlRdfChunk *chunk);
void rl_rdf_writer_write(RlRdfWriter *writer, const void *data, size_t size);
void rl_rdf_writer_end(RlRdfWriter *writer);

/* Records a failure of the caller's own. Returns false. */
bool rl_rdf_writer_fail(RlRdfWriter *writer, const char *format, ...) RL_PRINTF(2, 3);
bool rl_rdf_writer_failed(const RlRdfWriter *writer);

/* Adds the index, renames the file and frees the writer. A failure leaves the old file whole. */
bool rl_rdf_writer_finish(RlRdfWriter *writer, RlError *error);
/* Frees the writer and removes the temporary file. Accepts NULL. */
void rl_rdf_writer_discard(RlRdfWriter *writer);
