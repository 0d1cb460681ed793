/* The steps of writing a .rra. A failure of the container is left in its writer. */
#pragma once

#include "analyze/frame/analysis.h"
#include "capture/writer/buffer.h"
#include "capture/writer/rdf-writer.h"
#include "load/formats/rra/layout.h"
#include "present/report/json.h"

/* Where a structure goes. Offsets count from its header, as the format's do. */
typedef struct {
    uint64_t base_address, header_address;
    uint32_t header_offset;
    uint32_t primitives; /* As the header counts them: in a TLAS, slots. */
    uint32_t leaf_offset, geometry_offset, pointer_offset, end_offset;
    RlFigure memory;
    uint32_t *pointers; /* Of its nodes, while it is written or a TLAS may enter it at one. */
} RlRraPlace;

/* What writing a dispatch's rays came to. */
typedef struct {
    bool replayed;
    uint64_t rays, hits, rays_without_tlas;
    char *damage;
} RlRraWritten;

typedef struct {
    RlRdfWriter *writer;
    const RlCapture *capture;
    const RlScene *scene; /* The trees to write. */
    const RlTracer *tracer;
    bool always_replay; /* Counts that rays carry are replaced too. */
    RlJob *job;
    RlRraPlace *places; /* In the order of rl_capture_target. */
    RlRraWritten *dispatches;
    /* Rays that the format does not hold as they are. */
    uint64_t rays_with_verdicts, rays_without_hit, rays_with_cut_calls;
} RlRraExport;

static inline RlRraPlace *rl_rra_place(const RlRraExport *rra, RlTarget target) {
    return &rra->places[target.is_blas ? target.index : rra->capture->blas_count + target.index];
}

/* Whether RT IP 2.0 has the nodes for a tree as it is. */
bool rl_rra_tree_fits(const RlScene *scene, RlTarget target);
/* Lays out every structure, and gives it an address: its own, where that can be. */
bool rl_rra_place_structures(RlRraExport *rra, GError **error);
/* What an instance whose BLAS is not in the capture will point to. */
uint64_t rl_rra_unresolved_address(const RlInstance *instance);
bool rl_rra_write_structures(RlRraExport *rra, GError **error);

/* These fill the leaves and the tables of a structure whose header is at `header`, and set the
 * pointers of its leaves. */
bool rl_rra_put_blas(const RlRraExport *rra, uint32_t index, uint8_t *header, GError **error);
bool rl_rra_put_tlas(const RlRraExport *rra, uint32_t index, uint8_t *header, GError **error);
/* Whether a leaf's triangles can share one node. */
bool rl_rra_leaf_fits(const RlBlas *blas, const RlTree *tree, const RlNode *leaf);
/* The instances that the application gave, and those of them that the tree does not reach. */
uint32_t rl_rra_count_instances(const RlTlas *tlas);
bool rl_rra_count_unreached(const RlTlas *tlas, const RlTree *tree, uint32_t *count,
                            GError **error);

static inline uint32_t rl_rra_pointer(uint32_t offset, uint32_t type) {
    return offset >> 3 | type;
}

bool rl_rra_write_dispatches(RlRraExport *rra, GError **error);
/* Dispatch N's markers are all the operations of command buffer N + 1. */
void rl_rra_write_names(const RlRraExport *rra);
void rl_rra_write_system(const RlRraExport *rra);
/* Last, since it tells what writing the rays came to. */
void rl_rra_write_extras(const RlRraExport *rra);

/* Writes a compressed chunk and clears `data`. */
void rl_rra_write_chunk(const RlRraExport *rra, const char *id, uint32_t version,
                        const uint32_t *header, size_t header_words, RlBuffer *data);

void rl_rra_write_json_chunk(const RlRraExport *rra, const char *id, uint32_t version,
                             void (*describe)(RlJson *json, const RlCapture *capture));
