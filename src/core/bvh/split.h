/* Divides a range of pieces in two by the surface area heuristic, over bins. */
#pragma once

#include "core/bvh/pieces.h"

typedef struct {
    RlBounds bounds;
    RlBounds centres; /* Around the pieces' centres, at half scale so that nothing overflows. */
    uint32_t begin, end;
    uint32_t depth;
} RlPieceRange;

RlPieceRange rl_piece_range_measure(const RlPiece *pieces, uint32_t begin, uint32_t end,
                                    uint32_t depth);

/* Reorders a range of two or more pieces. Neither half is empty. */
void rl_piece_range_split(RlPiece *pieces, const RlPieceRange *range, RlPieceRange halves[2]);
