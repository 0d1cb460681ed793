#include "load/formats/rra/instance-records.h"

#include "load/formats/reader.h"

enum { RECORD_SIZE = 64, RECORD_TRANSFORM = 16 };

static double length_of(const float *vector, size_t stride) {
    return hypot(hypot((double)vector[0], (double)vector[stride]), (double)vector[2 * stride]);
}

/* The driver inverts in floats, so its error grows as the axes come to lie in one plane. Where
 * the determinant does not fit a float, its result can be anything. */
static bool is_inverse(const float to_object[12], const float to_world[12]) {
    double volume = fabs(rl_transform_determinant(to_world));
    if (!rl_transform_is_finite(to_world) || volume < 1e-30 || volume > 1e30)
        return true;
    double tolerance = 2e-5 / volume;
    for (size_t column = 0; column < 3; column++)
        tolerance *= length_of(to_world + column, 4);
    if (tolerance >= 1)
        return true;
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 4; column++) {
            const float *left = to_object + 4 * row, *right = to_world + column;
            double residual = column == 3 ? left[3] : -(double)(row == column);
            for (size_t k = 0; k < 3; k++)
                residual += (double)left[k] * right[4 * k];
            if (!(fabs(residual) <= tolerance * length_of(left, 1) * length_of(right, 4) + 1e-30))
                return false;
        }
    return true;
}

/* AMD's drivers keep the records in the order of the nodes. */
static void number_by_address(const RlRraHeader *header, const RlTree *tree, uint32_t *numbers) {
    for (uint32_t i = 0; i < tree->node_count; i++) {
        if (tree->nodes[i].kind == RL_NODE_BOX)
            continue;
        uint64_t offset = rl_rra_pointer_offset(header, tree->nodes[i].first);
        numbers[i] = offset < header->leaf_offset
                         ? RL_NONE
                         : (uint32_t)((offset - header->leaf_offset) / RL_RRA_NODE_SIZE);
    }
}

/* RADV writes them as a depth-first walk meets the instances. Children come after their parent, so
 * one pass counts the leaves under each node, and the next turns that into the leaves before it. */
static void number_depth_first(const RlTree *tree, uint32_t *numbers) {
    for (uint32_t i = tree->node_count; i-- > 0;) {
        const RlNode *node = &tree->nodes[i];
        numbers[i] = node->kind != RL_NODE_BOX;
        for (uint32_t k = 0; node->kind == RL_NODE_BOX && k < node->count; k++)
            numbers[i] += numbers[node->first + k];
    }
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const RlNode *node = &tree->nodes[i];
        uint32_t before = numbers[i] = i == 0 ? 0 : numbers[i];
        for (uint32_t k = 0; node->kind == RL_NODE_BOX && k < node->count; k++) {
            uint32_t leaves = numbers[node->first + k];
            numbers[node->first + k] = before;
            before += leaves;
        }
    }
}

static bool match_records(const RlRraStructure *structure, const RlTree *tree,
                          const uint32_t *numbers, const uint8_t **records, GError **error) {
    for (uint32_t i = 0; i < tree->node_count; i++) {
        if (tree->nodes[i].kind == RL_NODE_BOX)
            continue;
        uint32_t pointer = tree->nodes[i].first;
        const uint8_t *node = rl_rra_node_bytes(structure, pointer, RL_RRA_NODE_SIZE, error);
        if (!node)
            return false;
        records[i] = rl_rra_structure_at(
            structure, structure->header->geometry_offset + (uint64_t)numbers[i] * RECORD_SIZE, 1,
            RECORD_SIZE);
        if (!records[i])
            return rl_fail(error, RL_ERROR_FORMAT,
                           "the record of the instance 0x%x is out of range", pointer);
        float to_object[12], to_world[12];
        rl_load_floats(node, to_object, 12);
        rl_load_floats(records[i] + RECORD_TRANSFORM, to_world, 12);
        if (!is_inverse(to_object, to_world))
            return rl_fail(error, RL_ERROR_FORMAT,
                           "the instance node 0x%x and its record have different transforms",
                           pointer);
    }
    return true;
}

const uint8_t **rl_rra_instance_records(const RlRraStructure *structure, const RlTree *tree,
                                        GError **error) {
    g_autofree uint32_t *numbers = rl_try_new(uint32_t, tree->node_count, "instances", error);
    g_autofree const uint8_t **records =
        numbers ? rl_try_new(const uint8_t *, tree->node_count, "instances", error) : NULL;
    if (!records)
        return NULL;
    if (structure->header->from_radv) {
        number_depth_first(tree, numbers);
        if (match_records(structure, tree, numbers, records, NULL))
            return g_steal_pointer(&records);
    }
    /* RRA expects this order of every driver, so RADV may come to write it too. */
    number_by_address(structure->header, tree, numbers);
    return match_records(structure, tree, numbers, records, error) ? g_steal_pointer(&records)
                                                                   : NULL;
}
