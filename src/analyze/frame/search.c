#include "analyze/frame/search.h"

#include "analyze/frame/names.h"
#include "analyze/frame/object-state.h"
#include "base/text.h"
#include "core/model/objects.h"

#include <string.h>

typedef enum { KIND_ANY, KIND_TLAS, KIND_BLAS, KIND_INSTANCE, KIND_DISPATCH, KIND_RAY } Kind;

/* Lower is better. */
typedef enum { RANK_EXACT, RANK_PREFIX, RANK_WITHIN, RANK_COUNT, RANK_NONE = RANK_COUNT } Rank;

typedef struct {
    const RlCapture *capture;
    char *needle; /* The whole query, folded. */
    Kind kind;
    unsigned number_count;
    uint64_t numbers[3];
    bool is_address;
    unsigned limit;
    GArray *ranked[RANK_COUNT];
} Search;

static void clear_match(void *data) {
    RlMatch *match = data;
    g_free(match->title);
    g_free(match->detail);
}

static void parse_query(Search *search) {
    static const char *const kinds[] = {"", "tlas", "blas", "instance", "dispatch", "ray"};
    const char *at = search->needle;
    for (unsigned kind = KIND_TLAS; kind <= KIND_RAY && !search->kind; kind++)
        if (g_str_has_prefix(at, kinds[kind])) {
            search->kind = (Kind)kind;
            at += strlen(kinds[kind]);
        }
    for (;;) {
        at += strspn(at, " ,#()");
        if (!g_ascii_isdigit(*at) || search->number_count == 3)
            break;
        search->is_address = g_str_has_prefix(at, "0x");
        char *end;
        search->numbers[search->number_count++] =
            g_ascii_strtoull(at, &end, search->is_address ? 16 : 10);
        at = end;
    }
    if (*at) { /* It is a name after all. */
        search->kind = KIND_ANY;
        search->number_count = 0;
    }
}

static Rank rank_name(const Search *search, const char *name) {
    if (!name)
        return RANK_NONE;
    g_autofree char *folded = rl_text_fold(name);
    const char *found = strstr(folded, search->needle);
    if (!found)
        return RANK_NONE;
    return found > folded ? RANK_WITHIN : found[strlen(search->needle)] ? RANK_PREFIX : RANK_EXACT;
}

static Rank rank_object(const Search *search, Kind kind, uint32_t index, const char *name,
                        const RlBuildInfo *build) {
    if (search->kind == kind && search->number_count == 0 && kind != KIND_INSTANCE)
        return RANK_PREFIX;
    if (search->number_count == 1 && (search->kind == KIND_ANY || search->kind == kind)) {
        uint64_t number = search->numbers[0];
        if (!search->is_address && number == index)
            return RANK_EXACT;
        bool by_address = search->is_address && build && rl_address_is_real(build->address);
        if (by_address && number == build->address)
            return RANK_EXACT;
        if (by_address && number - build->address < build->size)
            return RANK_WITHIN;
    }
    return rank_name(search, name);
}

static bool has_room(const Search *search, Rank rank) {
    return rank != RANK_NONE && search->ranked[rank]->len < search->limit;
}

/* Takes the strings. */
static void add_match(Search *search, Rank rank, char *title, char *detail, RlLocation location) {
    RlMatch match = {title, detail, location};
    g_array_append_val(search->ranked[rank], match);
}

static char *structure_detail(const RlCapture *capture, RlTarget target) {
    const RlStructure *structure = rl_capture_structure(capture, target);
    const char *remark = rl_structure_remark(capture, NULL, target);
    if (!rl_structure_has_address(structure))
        return g_strdup(remark ? remark : "");
    return g_strjoin(", ", rl_text_address(structure->build.address).text, remark, NULL);
}

static void search_structure(Search *search, RlTarget target) {
    const RlStructure *structure = rl_capture_structure(search->capture, target);
    Rank rank = rank_object(search, target.is_blas ? KIND_BLAS : KIND_TLAS, target.index,
                            structure->name, &structure->build);
    if (has_room(search, rank))
        add_match(search, rank,
                  rl_numbered_name(target.is_blas ? "BLAS" : "TLAS", target.index, structure->name),
                  structure_detail(search->capture, target), rl_location_structure(target));
}

static bool search_instances(Search *search, uint32_t tlas_index, RlJob *job, GError **error) {
    const RlTlas *tlas = search->capture->tlases[tlas_index];
    for (uint32_t i = 0; tlas->instances && i < tlas->instance_count; i++) {
        if (i % 16384 == 0 && !rl_job_check(job, error))
            return false;
        const RlInstance *instance = &tlas->instances[i];
        const char *name = rl_capture_instance_name(search->capture, tlas, i);
        /* A missing BLAS's address leads to the instances that name it. */
        RlBuildInfo missing = {.address = instance->blas_address};
        Rank rank = rank_object(search, KIND_INSTANCE, i, name,
                                instance->blas == RL_NONE ? &missing : NULL);
        if (rl_instance_in_tree(instance) && has_room(search, rank))
            add_match(search, rank, rl_numbered_name("Instance", i, name),
                      rl_numbered_name("In TLAS", tlas_index, tlas->base.name),
                      rl_location_instance(tlas_index, i));
    }
    return true;
}

static uint32_t launch_asked_for(const Search *search, const RlDispatch *dispatch) {
    const uint64_t *n = search->numbers;
    if (search->is_address || (search->kind != KIND_ANY && search->kind != KIND_RAY))
        return RL_NONE;
    if (search->kind == KIND_RAY && search->number_count == 1)
        return n[0] < rl_dispatch_launches(dispatch) ? (uint32_t)n[0] : RL_NONE;
    if (search->number_count < 2 || n[0] >= dispatch->width || n[1] >= dispatch->height ||
        n[2] >= dispatch->depth)
        return RL_NONE;
    return (uint32_t)(n[0] + (n[1] + n[2] * dispatch->height) * dispatch->width);
}

static void search_dispatch(Search *search, uint32_t index) {
    const RlDispatch *dispatch = &search->capture->dispatches[index];
    g_autofree char *marker = rl_dispatch_marker(dispatch);
    Rank rank = rank_object(search, KIND_DISPATCH, index, marker, NULL);
    if (has_room(search, rank))
        add_match(search, rank, rl_numbered_name("Dispatch", index, marker),
                  rl_dispatch_title(dispatch), rl_location_dispatch(index));
    uint32_t launch = launch_asked_for(search, dispatch), xyz[3];
    if (launch == RL_NONE || !has_room(search, RANK_EXACT))
        return;
    rl_dispatch_coordinates(dispatch, launch, xyz);
    add_match(search, RANK_EXACT, g_strdup_printf("Rays of (%u, %u, %u)", xyz[0], xyz[1], xyz[2]),
              rl_numbered_name("In dispatch", index, marker), rl_location_ray(index, launch, 0));
}

/* Live objects come first, so that an object's many versions cannot crowd them out. */
static void search_structures(Search *search, const uint32_t *tlases, bool live) {
    const RlCapture *capture = search->capture;
    for (uint32_t i = 0; i < capture->tlas_count + capture->blas_count; i++) {
        bool is_blas = i >= capture->tlas_count;
        RlTarget target = {is_blas, is_blas ? i - capture->tlas_count : tlases[i]};
        if (rl_capture_is_live(capture, target) == live)
            search_structure(search, target);
    }
}

static bool search_all(Search *search, RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlCapture *capture = search->capture;
    g_autofree RlTlasUsage *usage = rl_tlas_usage_peek(capture, analysis, error);
    g_autofree uint32_t *tlases = usage ? rl_tlas_usage_order(usage, capture, error) : NULL;
    if (!tlases)
        return false;
    parse_query(search);
    search_structures(search, tlases, true);
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        search_dispatch(search, i);
    for (uint32_t i = 0; i < capture->tlas_count; i++)
        if (!search_instances(search, tlases[i], job, error))
            return false;
    search_structures(search, tlases, false);
    return true;
}

GArray *rl_search(const RlCapture *capture, RlAnalysis *analysis, const char *query, unsigned limit,
                  RlJob *job, GError **error) {
    g_autofree char *needle = rl_text_fold(query);
    Search search = {.capture = capture, .needle = g_strstrip(needle), .limit = limit};
    for (int rank = 0; rank < RANK_COUNT; rank++)
        search.ranked[rank] = g_array_new(FALSE, FALSE, sizeof(RlMatch));
    bool done = !*needle || search_all(&search, analysis, job, error);

    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(RlMatch));
    g_array_set_clear_func(matches, clear_match);
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        g_array_append_vals(matches, search.ranked[rank]->data, search.ranked[rank]->len);
        g_array_unref(search.ranked[rank]);
    }
    g_array_set_size(matches, MIN(matches->len, limit));
    return done ? g_steal_pointer(&matches) : NULL;
}
