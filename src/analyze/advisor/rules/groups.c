#include "analyze/advisor/rules/groups.h"

#include "base/text.h"
#include "core/model/objects.h"

enum { NAMED_MEMBERS = 3 };

static uint32_t slot_at(const RlEdit *group, guint member) {
    return g_array_index(group->instances, uint32_t, member);
}

/* By name where that tells them apart, and else by number. */
static void append_members(GString *text, const RlCapture *capture, const RlEdit *group) {
    guint count = group->instances->len, named = MIN(count, NAMED_MEMBERS);
    const char *names[NAMED_MEMBERS];
    bool distinct = true;
    for (guint i = 0; i < named; i++) {
        names[i] =
            rl_capture_instance_name(capture, capture->tlases[group->target], slot_at(group, i));
        distinct &= names[i] && *names[i];
        for (guint other = 0; other < i; other++)
            distinct &= g_strcmp0(names[i], names[other]) != 0;
    }
    g_string_append(text, distinct ? "" : "instances ");
    for (guint i = 0; i < named; i++) {
        g_string_append(text, i == 0 ? "" : i + 1 == count ? " and " : ", ");
        if (distinct)
            g_string_append(text, names[i]);
        else
            g_string_append_printf(text, "%u", slot_at(group, i));
    }
    if (count > named)
        g_string_append_printf(text, " and %s more", rl_text_count(count - named).text);
}

static void list_group(const RlRuleContext *context, RlFinding *finding, const RlEdit *group,
                       const char *relation) {
    const RlInstanceCost *costs = context->baseline->breakdown->instances[group->target];
    guint count = group->instances->len;
    uint64_t entries = 0;
    for (guint i = 0; costs && i < count; i++)
        entries += costs[slot_at(group, i)].entries;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s: ", rl_text_count(count).text, relation);
    append_members(text, context->capture, group);
    g_string_append_c(text, '.');
    uint32_t mirrored = rl_merge_count_mirrored(context->capture, group);
    if (finding->edits->len == 0)
        g_string_append_printf(
            text, " Together they take %s of all instance intersections, modelled.",
            rl_text_percent((double)entries /
                            (double)MAX(context->baseline->cost.instance_intersections, 1))
                .text);
    else if (mirrored)
        g_string_append_printf(text, " %u of them %s mirrored.", mirrored,
                               mirrored == 1 ? "is" : "are");
    /* A ray still enters the merged one. */
    rl_finding_add(finding, context->capture,
                   rl_location_instance(group->target, slot_at(group, 0)),
                   (double)entries * (count - 1) / count, "%s", text->str);
}

void rl_groups_list(const RlRuleContext *context, RlFinding *finding, const GPtrArray *groups,
                    const char *relation) {
    g_autoptr(GHashTable) first_slots =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < groups->len; i++) {
        const RlEdit *group = groups->pdata[i];
        if (!context->scope[group->target].in_scope)
            continue;
        uint32_t first = RL_NONE;
        for (guint member = 0; member < group->instances->len; member++)
            first = MIN(first, slot_at(group, member));
        uint64_t object =
            rl_capture_object(context->capture, (RlTarget){.index = group->target})->current;
        uint64_t key = object << 32 | first;
        if (g_hash_table_add(first_slots, g_memdup2(&key, sizeof key)))
            list_group(context, finding, group, relation);
    }
}

uint32_t *rl_find_twin_tlases(const RlRuleContext *context, GError **error) {
    const RlCapture *capture = context->capture;
    uint32_t *twins = rl_try_new(uint32_t, capture->tlas_count, "TLASes", error);
    g_autoptr(GHashTable) by_slots = g_hash_table_new(NULL, NULL);
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        if (!rl_scope_counts(&context->scope[t]))
            g_hash_table_insert(by_slots, GUINT_TO_POINTER(capture->tlases[t]->instance_count),
                                GUINT_TO_POINTER(t + 1));
    for (uint32_t t = 0; twins && t < capture->tlas_count; t++) {
        void *slots = GUINT_TO_POINTER(capture->tlases[t]->instance_count);
        uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(by_slots, slots));
        twins[t] = found && found - 1 != t ? found - 1 : RL_NONE;
    }
    return twins;
}

/* Whether merging those slots of `other` gives the same BLAS. */
static bool has_same_group(const RlCapture *capture, const RlEdit *group, const RlTlas *other) {
    const RlInstance *own = capture->tlases[group->target]->instances;
    const RlInstance *first = &other->instances[slot_at(group, 0)];
    bool unmoved = true, co_located = rl_merge_is_co_located(capture, group);
    for (guint i = 0; i < group->instances->len; i++) {
        const RlInstance *a = &own[slot_at(group, i)], *b = &other->instances[slot_at(group, i)];
        if (a->blas != b->blas || a->mask != b->mask || a->flags != b->flags)
            return false;
        unmoved &= rl_same_transform(a, b);
        co_located &= rl_same_transform(first, b);
    }
    return unmoved || co_located;
}

void rl_groups_repeat(const RlRuleContext *context, GPtrArray *edits) {
    const RlCapture *capture = context->capture;
    guint count = edits->len;
    g_autoptr(GHashTable) first_edits = g_hash_table_new(NULL, NULL); /* By the number of slots. */
    for (guint i = count; i-- > 0;) {
        const RlTlas *tlas = capture->tlases[((const RlEdit *)edits->pdata[i])->target];
        g_hash_table_insert(first_edits, GUINT_TO_POINTER(tlas->instance_count),
                            GUINT_TO_POINTER(i));
    }
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        void *found;
        if (context->scope[t].in_scope ||
            !g_hash_table_lookup_extended(
                first_edits, GUINT_TO_POINTER(capture->tlases[t]->instance_count), NULL, &found))
            continue;
        const RlEdit *first = edits->pdata[GPOINTER_TO_UINT(found)];
        for (guint i = GPOINTER_TO_UINT(found); i < count; i++) {
            const RlEdit *group = edits->pdata[i];
            if (group->target != first->target)
                break;
            if (has_same_group(capture, group, capture->tlases[t]))
                rl_edits_add_merge(edits, t, group->instances);
        }
    }
}
