/* The collapse is the dynamic programme of Ylitie, Karras and Laine (2017): for each binary subtree
 * and each number of child slots, the cheapest way to fill them. */
#include "core/bvh/hierarchy.h"

#include "base/vector.h"
#include "core/bvh/split.h"

enum { TASK_PIECES = 1 << 13 }; /* A range up to this size is finished by one thread. */

/* The cost of a leaf, relative to a box node with the same area. */
static const float leaf_cost = 0.3F, piece_cost = 0.6F;

/* A binary node. It is stored at the position of the first piece of its second half, so threads
 * need not agree on where nodes go. */
typedef struct {
    uint32_t halves[2]; /* Their own forks, if they have more than one piece. */
    /* With n + 1 slots, how many the first half gets; 0 keeps the fork as one node. One slot
     * always does, so shares[0] is for the slots of that node itself. */
    uint8_t shares[RL_MAX_CHILDREN];
    bool is_leaf;
} Fork;

typedef struct {
    float costs[RL_MAX_CHILDREN]; /* With n + 1 slots. */
    uint32_t fork;
} Subtree;

typedef struct {
    RlPieceRange range, halves[2];
    Subtree subtree;
    size_t first_half; /* The tasks of its halves, or 0 if it was finished in one go. */
} Task;

typedef struct {
    RlPieces *input;
    uint32_t width, leaf_pieces;
    Fork *forks;
    RlVector *tasks;
    size_t round; /* The first task of the running round. */
    RlJob *progress;
    RlTree *tree;
} Builder;

static void subtree_of_piece(const RlPieceRange *range, Subtree *out) {
    float cost = rl_bounds_half_area(range->bounds) * (leaf_cost + piece_cost);
    for (size_t i = 0; i < RL_MAX_CHILDREN; i++)
        out->costs[i] = cost;
    out->fork = 0;
}

static void subtree_join(const Builder *builder, const RlPieceRange *range, uint32_t middle,
                         const Subtree *first, const Subtree *second, Subtree *out) {
    Fork *fork = &builder->forks[middle];
    *fork = (Fork){.halves = {first->fork, second->fork}};
    for (uint32_t n = 1; n < builder->width; n++) {
        /* Ties go to an even share, which keeps subtrees without any area shallow. */
        uint32_t share = (n + 1) / 2;
        float best = first->costs[share - 1] + second->costs[n - share];
        for (uint32_t k = 1; k <= n; k++) {
            float cost = first->costs[k - 1] + second->costs[n - k];
            share = cost < best ? k : share;
            best = MIN(cost, best);
        }
        out->costs[n] = best;
        fork->shares[n] = (uint8_t)share;
    }
    uint32_t count = range->end - range->begin;
    float area = rl_bounds_half_area(range->bounds);
    float as_box = area + out->costs[builder->width - 1];
    float as_leaf = area * (leaf_cost + piece_cost * (float)count);
    fork->is_leaf = count <= builder->leaf_pieces && as_leaf <= as_box;
    out->costs[0] = fork->is_leaf ? as_leaf : as_box;
    fork->shares[0] = fork->shares[builder->width - 1];
    for (uint32_t n = 1; n < builder->width; n++) {
        fork->shares[n] = out->costs[0] < out->costs[n] ? 0 : fork->shares[n];
        out->costs[n] = MIN(out->costs[0], out->costs[n]);
    }
    out->fork = middle;
}

static void split(const Builder *builder, const RlPieceRange *range, RlPieceRange halves[2]) {
    RlPiece *pieces = builder->input->pieces;
    uint32_t hittable = builder->input->count - builder->input->unhittable;
    if (range->begin < hittable && hittable < range->end) {
        halves[0] = rl_piece_range_measure(pieces, range->begin, hittable, range->depth + 1);
        halves[1] = rl_piece_range_measure(pieces, hittable, range->end, range->depth + 1);
    } else {
        rl_piece_range_split(pieces, range, halves);
    }
}

static void build_subtree(const Builder *builder, const RlPieceRange *range, Subtree *out) {
    if (range->end - range->begin == 1) {
        subtree_of_piece(range, out);
        return;
    }
    RlPieceRange halves[2];
    Subtree first, second;
    split(builder, range, halves);
    build_subtree(builder, &halves[0], &first);
    build_subtree(builder, &halves[1], &second);
    subtree_join(builder, range, halves[1].begin, &first, &second, out);
}

static Task *task_at(const Builder *builder, size_t index) {
    return (Task *)builder->tasks->items + index;
}

static bool is_large(const RlPieceRange *range) {
    return range->end - range->begin > TASK_PIECES;
}

static bool run_task(size_t index, unsigned worker, void *data, GError **error) {
    const Builder *builder = data;
    Task *task = task_at(builder, builder->round + index);
    if (is_large(&task->range)) {
        split(builder, &task->range, task->halves);
        return true;
    }
    build_subtree(builder, &task->range, &task->subtree);
    uint64_t items = builder->input->item_count, count = builder->input->count;
    rl_job_advance(builder->progress,
                   items * task->range.end / count - items * task->range.begin / count);
    return true;
}

/* Each round splits every large range once and finishes the small ones. */
static bool build_forks(Builder *builder, RlJob *job, GError **error) {
    Task root = {.range =
                     rl_piece_range_measure(builder->input->pieces, 0, builder->input->count, 0)};
    if (!rl_vector_append(builder->tasks, &root, 1, error))
        return false;
    while (builder->round < builder->tasks->count) {
        size_t end = builder->tasks->count;
        if (!rl_parallel_for(job, end - builder->round, run_task, builder, error))
            return false;
        for (; builder->round < end; builder->round++) {
            Task *task = task_at(builder, builder->round);
            if (!is_large(&task->range))
                continue;
            Task halves[2] = {{.range = task->halves[0]}, {.range = task->halves[1]}};
            task->first_half = builder->tasks->count;
            if (!rl_vector_append(builder->tasks, halves, 2, error))
                return false;
        }
    }
    for (size_t i = builder->tasks->count; i-- > 0;) {
        Task *task = task_at(builder, i), *halves = task_at(builder, task->first_half);
        if (task->first_half)
            subtree_join(builder, &task->range, halves[1].range.begin, &halves[0].subtree,
                         &halves[1].subtree, &task->subtree);
    }
    return true;
}

typedef struct {
    uint32_t begin, end, fork;
} Span;

/* Lists the nodes that fill `slots` slots when a span's first half gets `share` of them. */
static uint32_t list_children(const Builder *builder, Span span, uint32_t slots, uint32_t share,
                              Span *children) {
    const Fork *fork = &builder->forks[span.fork];
    const Span halves[2] = {{span.begin, span.fork, fork->halves[0]},
                            {span.fork, span.end, fork->halves[1]}};
    uint32_t count = 0;
    for (int side = 0; side < 2; side++) {
        uint32_t given = side == 0 ? share : slots - share;
        uint32_t next = given > 1 ? builder->forks[halves[side].fork].shares[given - 1] : 0;
        if (next)
            count += list_children(builder, halves[side], given, next, children + count);
        else
            children[count++] = halves[side];
    }
    return count;
}

static void emit_leaf(const Builder *builder, Span span, RlNode *node) {
    RlTree *tree = builder->tree;
    RlBounds bounds = rl_bounds_empty();
    uint32_t first = tree->item_count;
    for (uint32_t i = span.begin; i < span.end; i++) {
        const RlPiece *piece = &builder->input->pieces[i];
        uint32_t geometry = piece->tag >> RL_PARTNER_BITS;
        uint32_t partner = piece->tag & RL_MAX_PARTNER_DISTANCE;
        bounds = rl_bounds_union(bounds, rl_piece_bounds(piece));
        tree->items[tree->item_count++] =
            builder->input->kind == RL_NODE_INSTANCE
                ? (RlLeafItem){.instance = piece->index}
                : (RlLeafItem){.geometry = geometry, .primitive = piece->index};
        if (partner)
            tree->items[tree->item_count++] =
                (RlLeafItem){.geometry = geometry, .primitive = piece->index + partner};
    }
    *node = (RlNode){.box = {{bounds.min[0], bounds.min[1], bounds.min[2]},
                             {bounds.max[0], bounds.max[1], bounds.max[2]}},
                     .first = first,
                     .count = (uint16_t)(tree->item_count - first),
                     .kind = (uint8_t)builder->input->kind};
}

static bool is_leaf(const Builder *builder, Span span) {
    return span.end - span.begin == 1 || builder->forks[span.fork].is_leaf;
}

static void emit_box(const Builder *builder, Span span, RlNode *node) {
    RlTree *tree = builder->tree;
    Span children[RL_MAX_CHILDREN] = {span}; /* A root over a single leaf keeps this. */
    uint32_t count = is_leaf(builder, span)
                         ? 1
                         : list_children(builder, span, builder->width,
                                         builder->forks[span.fork].shares[0], children);
    *node = (RlNode){.first = tree->node_count, .count = (uint16_t)count, .kind = RL_NODE_BOX};
    tree->node_count += count;
    for (uint32_t i = 0; i < count; i++) {
        if (is_leaf(builder, children[i]))
            emit_leaf(builder, children[i], &tree->nodes[node->first + i]);
        else
            emit_box(builder, children[i], &tree->nodes[node->first + i]);
    }
}

RlTree *rl_hierarchy_build(RlPieces *pieces, const RlHardware *hardware, RlJob *job,
                           RlJob *progress, GError **error) {
    if (pieces->count == 0)
        return rl_tree_new(0, 0, error);
    /* Position 0 starts no second half, so it stays zero and stands for a single piece. */
    g_autofree Fork *forks = rl_try_new(Fork, pieces->count, "building a tree", error);
    g_auto(RlVector) tasks = RL_VECTOR(Task, "building a tree");
    Builder builder = {.input = pieces,
                       .width = hardware->box_width,
                       .leaf_pieces =
                           pieces->kind == RL_NODE_TRIANGLES ? hardware->leaf_triangles / 2 : 1,
                       .forks = forks,
                       .tasks = &tasks,
                       .progress = progress};
    if (!forks || !build_forks(&builder, job, error))
        return NULL;
    RlTree *tree = builder.tree = rl_tree_new(2 * pieces->count, pieces->item_count, error);
    if (!tree)
        return NULL;
    tree->node_count = 1;
    tree->item_count = 0;
    emit_box(&builder, (Span){0, pieces->count, task_at(&builder, 0)->subtree.fork}, tree->nodes);
    RlNode *trimmed = g_try_renew(RlNode, tree->nodes, tree->node_count);
    tree->nodes = trimmed ? trimmed : tree->nodes;
    return tree;
}
