/* Rules about instances that stand in each other's way, and would be cheaper as one BLAS. */
#include "advisor/rules/rules.h"
#include "analysis/overlap.h"
#include "base/order.h"
#include "base/random.h"
#include "base/text.h"

#include <string.h>

enum {
    LEAST_MEMBERS = 3,
    PILE = 8, /* So many in one place are worth a note even where merging is no answer. */
    MAX_MEMBERS = 1024,
    MAX_SEEDS = 20000,
    MAX_BAKED_TRIANGLES = 2000000,
    FREE_BYTES = 4 << 20,
};

/* Shares of box area. */
static const double comparable_size = 0.1, mostly_inside = 0.5, much_overlap = 0.4;

typedef struct {
    uint64_t key;
    double order;
    uint32_t blas, slot;
} Entry;

static int by_key_then_order(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->order != b->order)
        return a->order > b->order ? -1 : 1;
    return RL_ORDER(a->blas, b->blas);
}

static bool can_merge(const RlInquiry *inquiry, const RlInstance *instance) {
    float inverse[12];
    return rl_instance_state(instance) == RL_STATE_ACTIVE &&
           rl_is_static(&inquiry->uses[instance->blas]) &&
           inquiry->capture->blases[instance->blas]->kind == RL_TRIANGLES &&
           rl_transform_invert(instance->transform, inverse);
}

static uint64_t placement_key(const RlInstance *instance) {
    uint64_t key = (uint64_t)instance->mask << 8 | instance->flags;
    for (size_t i = 0; i < 12; i++) {
        float value = instance->transform[i] + 0.0F; /* Makes -0 equal to 0. */
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        key = rl_mix64(key + 1) ^ bits;
    }
    return key;
}

static void add_group(const RlInquiry *inquiry, RlFinding *finding, uint32_t tlas,
                      const GArray *slots, const char *relation) {
    uint64_t entries = 0, loops = 0;
    for (guint i = 0; i < slots->len; i++) {
        const RlInstanceCost *cost =
            &inquiry->study->breakdown->instances[tlas][g_array_index(slots, uint32_t, i)];
        entries += cost->entries;
        loops += cost->loops;
    }
    const RlCost *all = &inquiry->study->cost;
    rl_finding_add(
        finding, inquiry->capture, rl_location_instance(tlas, g_array_index(slots, uint32_t, 0)),
        (double)entries,
        "It %s %u others. Together they take %s of all instance intersections and %s of "
        "all loops.",
        relation, slots->len - 1,
        rl_text_percent((double)entries / (double)MAX(all->instance_intersections, 1)).text,
        rl_text_percent((double)loops / (double)all->loops).text);
}

static void add_merge(GPtrArray *edits, uint32_t tlas, GArray *slots) {
    RlEdit *edit = rl_edit_new(RL_EDIT_MERGE, tlas);
    edit->instances = g_array_ref(slots);
    g_ptr_array_add(edits, edit);
}

/* Merging copies what instancing shared, which a small saving does not pay for. */
static bool drop_costly_merges(const RlInquiry *inquiry, RlFinding *finding, GError **error) {
    RlReplayed replayed;
    if (finding->edits->len == 0)
        return true;
    if (!rl_inquiry_try(inquiry, finding->edits, &replayed, error))
        return false;
    double growth = (double)replayed.after.memory - (double)replayed.before.memory;
    double saving = rl_saving(replayed.before.loops, replayed.after.loops);
    if (!(saving >= RL_NOISE) || growth > MAX(FREE_BYTES, saving * (double)replayed.before.memory))
        g_ptr_array_set_size(finding->edits, 0);
    return true;
}

static bool lies_inside(const RlBox *box, const RlBox *seed) {
    RlBox shared = rl_box_intersection(box, seed);
    return rl_box_area(&shared) >= mostly_inside * rl_box_area(box);
}

/* `group` has one placement, and is ordered by size. Only the BLASes decide the result, so that
 * every placement of an object gives the same members. */
static void cluster_placement(const RlInquiry *inquiry, RlFinding *finding, uint32_t tlas,
                              Entry *group, size_t count) {
    RlBlas *const *blases = inquiry->capture->blases;
    count = MIN(count, MAX_MEMBERS);
    for (const Entry *seed = group; seed + LEAST_MEMBERS <= group + count; seed++) {
        if (seed->slot == RL_NONE)
            continue;
        Entry *members[MAX_MEMBERS];
        guint size = 0;
        for (Entry *other = group + (seed - group);
             other < group + count && other->order >= comparable_size * seed->order; other++)
            if (other->slot != RL_NONE && (size == 0 || other->blas != members[size - 1]->blas) &&
                lies_inside(&blases[other->blas]->base.bounds, &blases[seed->blas]->base.bounds))
                members[size++] = other;
        if (size < LEAST_MEMBERS)
            continue;
        g_autoptr(GArray) slots = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), size);
        for (guint i = 0; i < size; i++) {
            g_array_append_val(slots, members[i]->slot);
            members[i]->slot = RL_NONE;
        }
        if (inquiry->study->breakdown->instances[tlas])
            add_group(inquiry, finding, tlas, slots, "shares its place and transform with");
        add_merge(finding->edits, tlas, slots);
    }
}

bool rl_rule_co_located(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = inquiry->capture;
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        const RlTlas *tlas = capture->tlases[t];
        g_autofree Entry *entries = rl_try_new(Entry, tlas->instance_count, "instances", error);
        if (!entries || !rl_job_check(inquiry->job, error))
            return false;
        size_t count = 0;
        for (uint32_t i = 0; i < tlas->instance_count; i++) {
            const RlInstance *instance = &tlas->instances[i];
            if (can_merge(inquiry, instance))
                entries[count++] = (Entry){
                    placement_key(instance),
                    rl_box_area(&capture->blases[instance->blas]->base.bounds), instance->blas, i};
        }
        qsort(entries, count, sizeof *entries, by_key_then_order);
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && entries[end].key == entries[first].key)
                end++;
            cluster_placement(inquiry, finding, t, entries + first, end - first);
        }
    }
    return drop_costly_merges(inquiry, finding, error);
}

typedef struct {
    const RlInquiry *inquiry;
    GPtrArray *merges, *large; /* RlEdit: the piles that can be merged, and those worth a note. */
    uint32_t tlas;
    const RlOverlapIndex *index;
    bool *taken;
    uint64_t *baked_triangles;
} Piles;

/* The seed, and then the free instances that cover much the same space. */
static GArray *gather_pile(const Piles *piles, uint32_t seed) {
    const RlInstance *instances = piles->inquiry->capture->tlases[piles->tlas]->instances;
    RlOverlap found[MAX_MEMBERS - 1];
    uint32_t count = rl_overlap_find(piles->index, seed,
                                     much_overlap * rl_box_area(rl_overlap_box(piles->index, seed)),
                                     found, G_N_ELEMENTS(found));
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        const RlInstance *other = &instances[found[i].second];
        if (found[i].share >= much_overlap && !piles->taken[found[i].second] &&
            other->mask == instances[seed].mask && other->flags == instances[seed].flags)
            g_array_append_val(slots, found[i].second);
    }
    g_array_sort(slots, rl_order_u32);
    return g_array_prepend_val(slots, seed);
}

static void add_pile(const Piles *piles, GArray *slots) {
    const RlCapture *capture = piles->inquiry->capture;
    const RlInstance *instances = capture->tlases[piles->tlas]->instances;
    const RlInstance *seed = &instances[g_array_index(slots, uint32_t, 0)];
    bool mergeable = true, one_object = true;
    const RlStudy *study = piles->inquiry->study;
    uint64_t triangles = 0, entries = 0;
    for (guint i = 0; i < slots->len; i++) {
        const RlInstance *member = &instances[g_array_index(slots, uint32_t, i)];
        piles->taken[member - instances] = true;
        mergeable &= can_merge(piles->inquiry, member);
        one_object &=
            i == 0 || (member->blas != seed->blas && placement_key(member) == placement_key(seed));
        entries += study->breakdown->instances[piles->tlas][member - instances].entries;
        triangles += capture->blases[member->blas]->primitive_count;
    }
    if (one_object && mergeable) /* That has a rule of its own. */
        return;
    if (mergeable && *piles->baked_triangles + triangles <= MAX_BAKED_TRIANGLES) {
        *piles->baked_triangles += triangles;
        add_merge(piles->merges, piles->tlas, slots);
    }
    if (slots->len >= PILE &&
        (double)entries >= RL_WORTHWHILE_SAVING * (double)study->cost.instance_intersections)
        add_merge(piles->large, piles->tlas, slots);
}

static bool find_piles(Piles piles, GError **error) {
    const RlStudy *study = piles.inquiry->study;
    uint32_t slots = study->capture->tlases[piles.tlas]->instance_count, count = 0;
    g_autoptr(RlOverlapIndex) index =
        rl_overlap_index_new(rl_tracer_scene(study->tracer), piles.tlas, piles.inquiry->job, error);
    g_autofree bool *taken = index ? rl_try_new(bool, slots, "instances", error) : NULL;
    g_autofree Entry *seeds = taken ? rl_try_new(Entry, slots, "instances", error) : NULL;
    if (!seeds)
        return false;
    piles.index = index;
    piles.taken = taken;
    for (uint32_t i = 0; i < slots; i++)
        if (study->breakdown->instances[piles.tlas][i].entries > 0)
            seeds[count++] =
                (Entry){0, (double)study->breakdown->instances[piles.tlas][i].entries, i, i};
    qsort(seeds, count, sizeof *seeds, by_key_then_order);
    for (uint32_t i = 0; i < MIN(count, MAX_SEEDS); i++) {
        g_autoptr(GArray) pile = taken[seeds[i].slot] ? NULL : gather_pile(&piles, seeds[i].slot);
        if (pile && pile->len >= LEAST_MEMBERS)
            add_pile(&piles, pile);
    }
    return rl_job_check(piles.inquiry->job, error);
}

bool rl_rule_overlap(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    uint64_t baked_triangles = 0;
    g_autoptr(GPtrArray) large = rl_edit_array_new();
    Piles piles = {inquiry, finding->edits, large, .baked_triangles = &baked_triangles};
    for (; piles.tlas < inquiry->capture->tlas_count; piles.tlas++)
        if (inquiry->study->breakdown->instances[piles.tlas] && !find_piles(piles, error))
            return false;
    if (!drop_costly_merges(inquiry, finding, error))
        return false;
    const GPtrArray *listed = finding->edits->len ? finding->edits : large;
    for (guint i = 0; i < listed->len; i++) {
        const RlEdit *pile = listed->pdata[i];
        add_group(inquiry, finding, pile->target, pile->instances, "has much the same box as");
    }
    inquiry->stands_without_fix = large->len > 0;
    return true;
}
