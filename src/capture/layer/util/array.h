/* Arrays, allocations and strings that warn of a lack of memory. */
#pragma once

#include "capture/writer/array.h"
#include "capture/writer/order.h"
#include "capture/writer/ref.h"

#include <stdlib.h>

#define RL_COUNT(array) (sizeof(array) / sizeof(array)[0])
#define RL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RL_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Makes room for `wanted` items; new room is zeroed. `items` is the address of the pointer. */
bool rl_array_grow_zeroed(void *items, size_t *capacity, size_t wanted, size_t item_size);

#define rl_array_reserve(array, wanted)                                                            \
    ((wanted) <= (array)->capacity ||                                                              \
     rl_array_grow_zeroed(&(array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))

/* False if there is no memory; the item is then not evaluated. */
#define rl_array_add(array, ...)                                                                   \
    (rl_array_reserve(array, (array)->count + 1)                                                   \
         ? ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true)                \
         : false)

#define rl_array_free(array)                                                                       \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

#define rl_array_sort(array, compare)                                                              \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)   \
                        : (void)0)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared */
#define RL_EACH(item, array)                                                                       \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Zeroed memory, or NULL after a warning that the capture may lack something. */
void *rl_allocate(size_t count, size_t size);
#define rl_new(Type) ((Type *)rl_allocate(1, sizeof(Type)))
void *rl_duplicate(const void *data, size_t count, size_t size);

/* A shared string. These accept NULL. */
typedef struct {
    RlRefCount references;
    char chars[];
} RlText;

RlText *rl_text_new(const char *chars);
void rl_text_unref(RlText *text);
