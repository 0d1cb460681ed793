#include "capture/layer/util/ranges.h"

#include <stdbool.h>
#include <stddef.h>

static uint64_t priority(const RlAddressRange *range) {
    uint64_t bits = (uintptr_t)range * UINT64_C(0x9E3779B97F4A7C15);
    return (bits ^ bits >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
}

static bool precedes(const RlAddressRange *a, const RlAddressRange *b) {
    return a->start != b->start ? a->start < b->start : (uintptr_t)a < (uintptr_t)b;
}

static RlAddressRange *refresh(RlAddressRange *node) {
    node->highest_end = node->end;
    if (node->left && node->left->highest_end > node->highest_end)
        node->highest_end = node->left->highest_end;
    if (node->right && node->right->highest_end > node->highest_end)
        node->highest_end = node->right->highest_end;
    return node;
}

static void split(RlAddressRange *node, const RlAddressRange *pivot, RlAddressRange **before,
                  RlAddressRange **after) {
    if (!node) {
        *before = *after = NULL;
    } else if (precedes(node, pivot)) {
        split(node->right, pivot, &node->right, after);
        *before = refresh(node);
    } else {
        split(node->left, pivot, before, &node->left);
        *after = refresh(node);
    }
}

static RlAddressRange *join(RlAddressRange *before, RlAddressRange *after) {
    if (!before || !after)
        return before ? before : after;
    if (priority(before) > priority(after)) {
        before->right = join(before->right, after);
        return refresh(before);
    }
    after->left = join(before, after->left);
    return refresh(after);
}

RlAddressRange *rl_ranges_insert(RlAddressRange *root, RlAddressRange *range) {
    RlAddressRange *before, *after;
    split(root, range, &before, &after);
    range->left = range->right = NULL;
    return join(join(before, refresh(range)), after);
}

RlAddressRange *rl_ranges_remove(RlAddressRange *root, RlAddressRange *range) {
    if (!root)
        return NULL;
    if (root == range)
        return join(root->left, root->right);
    if (precedes(range, root))
        root->left = rl_ranges_remove(root->left, range);
    else
        root->right = rl_ranges_remove(root->right, range);
    return refresh(root);
}

static RlAddressRange *furthest_reaching(RlAddressRange *node) {
    while (node->end != node->highest_end)
        node =
            node->left && node->left->highest_end == node->highest_end ? node->left : node->right;
    return node;
}

RlAddressRange *rl_ranges_find(RlAddressRange *root, uint64_t start, uint64_t end) {
    RlAddressRange *best = NULL;
    uint64_t reach = start;
    for (RlAddressRange *node = root; node; node = node->start >= end ? node->left : node->right) {
        if (node->start >= end)
            continue;
        if (node->left && node->left->highest_end > reach) {
            best = furthest_reaching(node->left);
            reach = best->end;
        }
        if (node->end > reach) {
            best = node;
            reach = node->end;
        }
    }
    return best;
}
