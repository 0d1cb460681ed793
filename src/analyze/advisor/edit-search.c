#include "analyze/advisor/contest.h"

#include "analyze/advisor/axes.h"
#include "base/order.h"
#include "base/vector.h"

/* These bound the time, whatever the size of the capture: the costliest BLASes go first. */
enum { MAX_PRIMITIVES = 4000000, MAX_SEARCHED_TRIANGLES = 200000, FREE_INSTANCES = 20000 };

static const double least_share = 1e-5; /* Of all loops, for a BLAS to take part. */
static const double least_gain = 0.1;   /* Of a BLAS's own work, for an edit to win. */

typedef struct {
    uint32_t blas;
    double before, after; /* Work. */
    GPtrArray *proposals;
    guint winner; /* If `after` is less than `before`. */
} Entrant;

static void entrant_clear(void *data) {
    g_ptr_array_unref(((Entrant *)data)->proposals);
}

static int greatest_gain_first(const void *left, const void *right) {
    const Entrant *a = left, *b = right;
    double gain = a->before - a->after, other = b->before - b->after;
    return gain != other ? RL_ORDER(other, gain) : RL_ORDER(a->blas, b->blas);
}

static GArray *choose_entrants(const RlContest *contest, const RlInquiry *inquiry, GError **error) {
    g_auto(RlVector) all = RL_VECTOR(Entrant, "BLASes");
    for (uint32_t i = 0; i < inquiry->capture->blas_count; i++) {
        Entrant entrant = {i, inquiry->study->sample_work[i]};
        if (rl_inquiry_share(inquiry, i) >= least_share && contest->concerns(inquiry, i) &&
            !rl_vector_append(&all, &entrant, 1, error))
            return NULL;
    }
    Entrant *ranked = all.items;
    if (ranked)
        qsort(ranked, all.count, sizeof *ranked, greatest_gain_first);

    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(Entrant));
    g_array_set_clear_func(chosen, entrant_clear);
    uint64_t primitives = 0, searched = 0;
    for (size_t i = 0; ranked && i < all.count && searched < MAX_SEARCHED_TRIANGLES; i++) {
        Entrant entrant = ranked[i];
        uint64_t size = inquiry->capture->blases[entrant.blas]->primitive_count;
        if (i > 0 && primitives + size > MAX_PRIMITIVES)
            continue;
        primitives += size;
        searched += MIN(size, RL_AXES_SAMPLE);
        entrant.after = entrant.before;
        entrant.proposals = rl_edit_array_new();
        g_array_append_val(chosen, entrant);
    }
    return chosen;
}

typedef struct {
    const RlContest *contest;
    const RlInquiry *inquiry;
    GArray *entrants;
} Field;

static bool gather_proposals(size_t index, unsigned worker, void *data, GError **error) {
    const Field *field = data;
    Entrant *entrant = &g_array_index(field->entrants, Entrant, index);
    return field->contest->propose(field->inquiry, entrant->blas, entrant->proposals, error);
}

/* Splits may double the capture's instances, and no more. */
static GPtrArray *edits_of_round(const Field *field, guint round) {
    GPtrArray *edits = g_ptr_array_new();
    uint64_t room = MAX(field->inquiry->study->cost.instances, FREE_INSTANCES);
    for (guint i = 0; i < field->entrants->len; i++) {
        const Entrant *entrant = &g_array_index(field->entrants, Entrant, i);
        if (round >= entrant->proposals->len)
            continue;
        RlEdit *edit = entrant->proposals->pdata[round];
        uint64_t added =
            field->inquiry->uses[entrant->blas].instances * (MAX(edit->partition.count, 1) - 1);
        if (added <= room) {
            room -= added;
            g_ptr_array_add(edits, edit);
        }
    }
    return edits;
}

static bool play_round(const Field *field, guint round, GError **error) {
    g_autoptr(GPtrArray) edits = edits_of_round(field, round);
    if (edits->len == 0)
        return true;
    RlJob *job = field->inquiry->job;
    g_autoptr(RlTrial) trial =
        rl_trial_new(field->inquiry->study, edits, RL_APPLY_DRAFT, job, error);
    g_autofree double *work = trial ? rl_trial_work_by_blas(trial, &(RlCost){0}, job, error) : NULL;
    for (guint i = 0, next = 0; work && next < edits->len; i++) {
        Entrant *entrant = &g_array_index(field->entrants, Entrant, i);
        if (entrant->blas != ((const RlEdit *)edits->pdata[next])->target)
            continue;
        next++;
        if (work[entrant->blas] < MIN(entrant->after, (1 - least_gain) * entrant->before)) {
            entrant->after = work[entrant->blas];
            entrant->winner = round;
        }
    }
    return work != NULL;
}

/* Work by BLAS only estimates what happens at the top level, so the whole replay decides how many
 * of the winners stay: all of them, or only the greatest. */
static bool count_confirmed(const Field *field, guint *confirmed, GError **error) {
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    double gain = 0;
    for (guint i = 0; i < field->entrants->len; i++) {
        const Entrant *entrant = &g_array_index(field->entrants, Entrant, i);
        gain += entrant->before - entrant->after;
        if (entrant->after < entrant->before)
            g_ptr_array_add(edits, entrant->proposals->pdata[entrant->winner]);
    }
    uint64_t lowest = field->inquiry->study->sample_cost.loops;
    /* Any edit reshuffles the TLAS, and luck there must not be credited to a tiny one. */
    if (gain < RL_NOISE / 2 * (double)lowest)
        g_ptr_array_set_size(edits, 0);
    for (*confirmed = 0; edits->len > 0;
         g_ptr_array_set_size(edits, edits->len > 1 ? MAX((gint)edits->len / 4, 1) : 0)) {
        RlReplayed replayed;
        if (!rl_inquiry_try(field->inquiry, edits, &replayed, error))
            return false;
        if (replayed.after.loops < lowest) {
            lowest = replayed.after.loops;
            *confirmed = edits->len;
        } else if (*confirmed) {
            break;
        }
    }
    return true;
}

bool rl_contest_run(const RlContest *contest, RlInquiry *inquiry, RlFinding *finding,
                    GError **error) {
    g_autoptr(GArray) entrants = choose_entrants(contest, inquiry, error);
    Field field = {contest, inquiry, entrants};
    if (!entrants || !rl_parallel_for(inquiry->job, entrants->len, gather_proposals, &field, error))
        return false;
    for (guint round = 0; round < RL_MAX_PROPOSALS; round++)
        if (!play_round(&field, round, error))
            return false;
    g_array_sort(entrants, greatest_gain_first);
    guint confirmed;
    if (!count_confirmed(&field, &confirmed, error))
        return false;
    for (guint i = 0; i < confirmed; i++) {
        Entrant *entrant = &g_array_index(entrants, Entrant, i);
        RlEdit *edit = g_ptr_array_steal_index(entrant->proposals, entrant->winner);
        g_ptr_array_add(finding->edits, edit);
        g_autofree char *change = contest->describe(inquiry, edit);
        rl_finding_add(finding, inquiry->capture, rl_location_blas(entrant->blas),
                       entrant->before - entrant->after, "%s", change);
    }
    inquiry->reporting.shares_saving = true;
    return true;
}
