#include "core/bvh/split.h"

enum {
    MAX_BINS = 32,
    /* Deeper ranges are halved by count, which bounds the depth of the tree for any input. */
    MAX_SAH_DEPTH = 64,
};

/* Maps a centre to a bin on each axis. */
typedef struct {
    RlFloat4 origin, scale;
    int count;
} Grid;

typedef struct {
    RlBounds bounds[MAX_BINS][3];
    RlInt4 counts[MAX_BINS];
} Bins;

/* Pieces in the bins below `bin` go to the first half. */
typedef struct {
    int axis, bin;
} Plane;

static inline RlFloat4 centre_of(RlBounds bounds) {
    return bounds.min * 0.25F + bounds.max * 0.25F;
}

static inline void range_add(RlPieceRange *range, RlBounds bounds) {
    RlFloat4 centre = centre_of(bounds);
    range->bounds = rl_bounds_union(bounds, range->bounds);
    range->centres = rl_bounds_union((RlBounds){centre, centre}, range->centres);
}

RlPieceRange rl_piece_range_measure(const RlPiece *pieces, uint32_t begin, uint32_t end,
                                    uint32_t depth) {
    RlPieceRange range = {rl_bounds_empty(), rl_bounds_empty(), begin, end, depth};
    for (uint32_t i = begin; i < end; i++)
        range_add(&range, rl_piece_bounds(&pieces[i]));
    return range;
}

static Grid grid_for(const RlPieceRange *range) {
    int count = (int)MIN(MAX_BINS, 4 + (range->end - range->begin) / 4);
    RlFloat4 extent = range->centres.max - range->centres.min;
    RlInt4 usable = extent > 1e-30F;
    RlFloat4 scale = ((float)count * 0.999F) / rl_float4_select(usable, extent, rl_float4_splat(1));
    return (Grid){range->centres.min, (RlFloat4)(usable & (RlInt4)scale), count};
}

static inline RlInt4 bins_of(const Grid *grid, RlBounds bounds) {
    return __builtin_convertvector((centre_of(bounds) - grid->origin) * grid->scale, RlInt4);
}

static void fill_bins(const RlPiece *pieces, const RlPieceRange *range, const Grid *grid,
                      Bins *bins) {
    for (int i = 0; i < grid->count; i++) {
        bins->bounds[i][0] = bins->bounds[i][1] = bins->bounds[i][2] = rl_bounds_empty();
        bins->counts[i] = (RlInt4){0};
    }
    for (uint32_t i = range->begin; i < range->end; i++) {
        RlBounds bounds = rl_piece_bounds(&pieces[i]);
        RlInt4 at = bins_of(grid, bounds);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            bins->bounds[at[axis]][axis] = rl_bounds_union(bounds, bins->bounds[at[axis]][axis]);
            bins->counts[at[axis]][axis]++;
        }
    }
}

/* The bins on one side of a plane, for the three axes at once. */
typedef struct {
    RlBounds bounds[3];
    RlInt4 counts;
} Sweep;

/* Adds a bin, and gives area times count on each axis: infinite while the side is empty. */
static inline RlFloat4 sweep_add(Sweep *sweep, const Bins *bins, int bin) {
    RlFloat4 sides[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        sweep->bounds[axis] = rl_bounds_union(bins->bounds[bin][axis], sweep->bounds[axis]);
        sides[axis] = rl_bounds_sides(sweep->bounds[axis]);
    }
    sweep->counts += bins->counts[bin];
    RlFloat4 low = __builtin_shufflevector(sides[0], sides[1], 0, 4, 1, 5);
    RlFloat4 high = __builtin_shufflevector(sides[0], sides[1], 2, 6, 3, 7);
    RlFloat4 x = __builtin_shufflevector(low, sides[2], 0, 1, 4, 7);
    RlFloat4 y = __builtin_shufflevector(low, sides[2], 2, 3, 5, 7);
    RlFloat4 z = __builtin_shufflevector(high, sides[2], 0, 1, 6, 7);
    RlFloat4 cost = (x * (y + z) + y * z) * __builtin_convertvector(sweep->counts, RlFloat4);
    return rl_float4_select(sweep->counts == 0, rl_float4_splat(INFINITY), cost);
}

static bool find_plane(const Bins *bins, int count, Plane *plane) {
    const Sweep nothing = {{rl_bounds_empty(), rl_bounds_empty(), rl_bounds_empty()}, {0}};
    RlFloat4 above[MAX_BINS];
    Sweep sweep = nothing;
    for (int bin = count - 1; bin > 0; bin--)
        above[bin] = sweep_add(&sweep, bins, bin);

    RlFloat4 best = rl_float4_splat(INFINITY);
    RlInt4 best_bins = {0};
    sweep = nothing;
    for (int bin = 1; bin < count; bin++) {
        RlFloat4 cost = sweep_add(&sweep, bins, bin - 1) + above[bin];
        RlInt4 better = cost < best;
        best = rl_float4_min(cost, best);
        best_bins = (better & bin) | (~better & best_bins);
    }
    int axis = best[1] < best[0];
    axis += (best[2] < best[axis]) * (2 - axis);
    *plane = (Plane){axis, best_bins[axis]};
    return plane->bin > 0;
}

/* Swaps every piece, moved or not: a branch on the side would mostly be mispredicted. */
static uint32_t partition(RlPiece *pieces, const RlPieceRange *range, const Grid *grid,
                          Plane plane) {
    uint32_t middle = range->begin;
    for (uint32_t i = range->begin; i < range->end; i++) {
        RlPiece piece = pieces[i];
        unsigned below = rl_int4_signs(bins_of(grid, rl_piece_bounds(&pieces[i])) < plane.bin);
        pieces[i] = pieces[middle];
        pieces[middle] = piece;
        middle += below >> plane.axis & 1;
    }
    return middle;
}

/* Three pieces: the two that make the smallest box stay together. */
static uint32_t split_three(RlPiece *pieces, uint32_t begin) {
    RlPiece *three = pieces + begin;
    float best = INFINITY;
    int alone = 0;
    for (int i = 0; i < 3; i++) {
        RlBounds others = rl_bounds_union(rl_piece_bounds(&three[(i + 1) % 3]),
                                          rl_piece_bounds(&three[(i + 2) % 3]));
        float area = rl_bounds_half_area(others);
        alone = area < best ? i : alone;
        best = MIN(area, best);
    }
    RlPiece piece = three[alone];
    three[alone] = three[0];
    three[0] = piece;
    return begin + 1;
}

static uint32_t choose_middle(RlPiece *pieces, const RlPieceRange *range) {
    uint32_t count = range->end - range->begin, half = range->begin + count / 2;
    if (count == 3)
        return split_three(pieces, range->begin);
    if (count == 2 || range->depth >= MAX_SAH_DEPTH)
        return half;
    Grid grid = grid_for(range);
    if (rl_int4_signs(grid.scale > 0) == 0)
        return half;
    Bins bins;
    Plane plane;
    fill_bins(pieces, range, &grid, &bins);
    return find_plane(&bins, grid.count, &plane) ? partition(pieces, range, &grid, plane) : half;
}

void rl_piece_range_split(RlPiece *pieces, const RlPieceRange *range, RlPieceRange halves[2]) {
    uint32_t middle = choose_middle(pieces, range);
    halves[0] = rl_piece_range_measure(pieces, range->begin, middle, range->depth + 1);
    halves[1] = rl_piece_range_measure(pieces, middle, range->end, range->depth + 1);
}
