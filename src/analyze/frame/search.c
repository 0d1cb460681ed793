#include "analyze/frame/search.h"

#include "analyze/frame/names.h"
#include "analyze/frame/object-state.h"
#include "base/text.h"
#include "core/model/objects.h"

#include <string.h>

enum { BETWEEN_CHECKS = 1 << 14 };

/* Lower is better. */
typedef enum { RANK_EXACT, RANK_PREFIX, RANK_WITHIN, RANK_COUNT, RANK_NONE = RANK_COUNT } Rank;

typedef struct {
    char *needle; /* All of it, folded. */
    char *kind;   /* What stands before the numbers: "blas", "box" or "". NULL for a mere name. */
    unsigned number_count;
    uint64_t numbers[3];
    bool is_address;
} Query;

typedef struct {
    const RlCapture *capture;
    const Query *query;
    unsigned limit;
    GArray *ranked[RANK_COUNT];
} Search;

static void query_clear(Query *query) {
    g_free(query->needle);
    g_free(query->kind);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Query, query_clear)

static void clear_match(void *data) {
    RlMatch *match = data;
    g_free(match->title);
    g_free(match->detail);
}

/* False unless the text is numbers to its end. */
static bool read_numbers(Query *query, const char *at) {
    for (query->number_count = 0;; query->number_count++) {
        at += strspn(at, " ,#()");
        if (!g_ascii_isdigit(*at) || query->number_count == G_N_ELEMENTS(query->numbers))
            return !*at;
        query->is_address = g_str_has_prefix(at, "0x");
        char *end;
        query->numbers[query->number_count] =
            g_ascii_strtoull(at, &end, query->is_address ? 16 : 10);
        at = end;
    }
}

/* Numbers start the text, or follow a space or one of our words for an object. */
static Query parse_query(const char *text) {
    static const char *const kinds[] = {"tlas", "blas", "instance", "dispatch", "ray"};
    Query query = {g_strstrip(rl_text_fold(text))};
    size_t start = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_prefix(query.needle, kinds[i]))
            start = strlen(kinds[i]);
    for (const char *at = query.needle + start; at; at = strchr(at + 1, ' '))
        if (read_numbers(&query, at)) {
            query.kind = g_strndup(query.needle, (size_t)(at - query.needle));
            return query;
        }
    return (Query){query.needle};
}

static bool asks_for(const Query *query, const char *kind) {
    return query->kind && (!*query->kind || g_str_equal(query->kind, kind));
}

static bool is_index(const Query *query, uint32_t index) {
    return query->number_count == 1 && !query->is_address && query->numbers[0] == index;
}

static Rank rank_address(const Query *query, uint64_t address, uint64_t size) {
    if (query->number_count != 1 || !query->is_address || !address || !rl_address_is_real(address))
        return RANK_NONE;
    uint64_t offset = query->numbers[0] - address;
    return offset == 0 ? RANK_EXACT : offset < size ? RANK_WITHIN : RANK_NONE;
}

static Rank rank_name(const char *needle, const char *name) {
    g_autofree char *folded = name ? rl_text_fold(name) : NULL;
    const char *found = folded ? strstr(folded, needle) : NULL;
    if (!found)
        return RANK_NONE;
    return found > folded ? RANK_WITHIN : found[strlen(needle)] ? RANK_PREFIX : RANK_EXACT;
}

static Rank rank_object(const Query *query, const char *kind, uint32_t index, const char *name,
                        const RlBuildInfo *build) {
    if (!asks_for(query, kind))
        return rank_name(query->needle, name);
    if (*query->kind && query->number_count == 0 && !g_str_equal(kind, "instance"))
        return RANK_PREFIX;
    Rank rank = is_index(query, index) ? RANK_EXACT
                : build                ? rank_address(query, build->address, build->size)
                                       : RANK_NONE;
    return rank != RANK_NONE ? rank : rank_name(query->needle, name);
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
    Rank rank = rank_object(search->query, target.is_blas ? "blas" : "tlas", target.index,
                            structure->name, &structure->build);
    if (has_room(search, rank))
        add_match(search, rank,
                  rl_numbered_name(target.is_blas ? "BLAS" : "TLAS", target.index, structure->name),
                  structure_detail(search->capture, target), rl_location_structure(target));
}

static bool search_instances(Search *search, uint32_t tlas_index, RlJob *job, GError **error) {
    const RlTlas *tlas = search->capture->tlases[tlas_index];
    for (uint32_t i = 0; tlas->instances && i < tlas->instance_count; i++) {
        if (i % BETWEEN_CHECKS == 0 && !rl_job_check(job, error))
            return false;
        const RlInstance *instance = &tlas->instances[i];
        const char *name = rl_capture_instance_name(search->capture, tlas, i);
        /* A missing BLAS's address leads to the instances that name it. */
        RlBuildInfo missing = {.address = instance->blas_address};
        Rank rank = rank_object(search->query, "instance", i, name,
                                instance->blas == RL_NONE ? &missing : NULL);
        if (rl_instance_in_tree(instance) && has_room(search, rank))
            add_match(search, rank, rl_numbered_name("Instance", i, name),
                      rl_numbered_name("In TLAS", tlas_index, tlas->base.name),
                      rl_location_instance(tlas_index, i));
    }
    return true;
}

static uint32_t launch_asked_for(const Query *query, const RlDispatch *dispatch) {
    const uint64_t *n = query->numbers;
    if (query->is_address || !asks_for(query, "ray"))
        return RL_NONE;
    if (*query->kind && query->number_count == 1)
        return n[0] < rl_dispatch_launches(dispatch) ? (uint32_t)n[0] : RL_NONE;
    if (query->number_count < 2 || n[0] >= dispatch->width || n[1] >= dispatch->height ||
        n[2] >= dispatch->depth)
        return RL_NONE;
    return (uint32_t)(n[0] + (n[1] + n[2] * dispatch->height) * dispatch->width);
}

static void search_dispatch(Search *search, uint32_t index) {
    const RlDispatch *dispatch = &search->capture->dispatches[index];
    g_autofree char *marker = rl_dispatch_marker(dispatch);
    Rank rank = rank_object(search->query, "dispatch", index, marker, NULL);
    if (has_room(search, rank))
        add_match(search, rank, rl_numbered_name("Dispatch", index, marker),
                  rl_dispatch_title(dispatch), rl_location_dispatch(index));
    uint32_t launch = launch_asked_for(search->query, dispatch), xyz[3];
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
    g_auto(Query) parsed = parse_query(query);
    Search search = {capture, &parsed, limit};
    for (int rank = 0; rank < RANK_COUNT; rank++)
        search.ranked[rank] = g_array_new(FALSE, FALSE, sizeof(RlMatch));
    bool done = !*parsed.needle || search_all(&search, analysis, job, error);

    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(RlMatch));
    g_array_set_clear_func(matches, clear_match);
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        g_array_append_vals(matches, search.ranked[rank]->data, search.ranked[rank]->len);
        g_array_unref(search.ranked[rank]);
    }
    g_array_set_size(matches, MIN(matches->len, limit));
    return done ? g_steal_pointer(&matches) : NULL;
}

typedef struct {
    const RlScene *scene;
    RlTarget target;
    const RlTree *tree;
    const Query *query;
    GHashTable *ranks; /* Of the names that many nodes share; NULL if numbers alone were given. */
} NodeSearch;

static bool has_name(const NodeSearch *search, const char *name) {
    void *rank = GINT_TO_POINTER(RANK_NONE);
    if (search->ranks && !g_hash_table_lookup_extended(search->ranks, name, NULL, &rank)) {
        rank = GINT_TO_POINTER(rank_name(search->query->needle, name));
        g_hash_table_insert(search->ranks, (void *)name, rank);
    }
    return GPOINTER_TO_INT(rank) != RANK_NONE;
}

/* "7", "instance 7" and "inst 7" all find instance 7. */
static bool has_index(const NodeSearch *search, uint32_t node, uint32_t index) {
    return is_index(search->query, index) &&
           rank_name(search->query->kind, rl_tree_node_type_name(search->tree, node)) != RANK_NONE;
}

static bool item_matches(const NodeSearch *search, uint32_t node, RlLeafItem item) {
    const RlCapture *capture = search->scene->capture;
    if (search->target.is_blas) {
        const RlGeometry *geometry =
            rl_leaf_item_geometry(capture->blases[search->target.index], item);
        return has_index(search, node, item.primitive) ||
               (geometry && has_name(search, geometry->name));
    }
    const RlTlas *tlas = capture->tlases[search->target.index];
    const RlInstance *instance = &tlas->instances[item.instance];
    const RlBlas *blas = rl_capture_instance_blas(capture, instance);
    return has_index(search, node, item.instance) ||
           rank_address(search->query, instance->blas_address, 0) != RANK_NONE ||
           has_name(search, rl_node_problem(search->scene, search->target, node)) ||
           (blas && has_name(search, blas->base.name)) ||
           (search->ranks && rank_name(search->query->needle,
                                       rl_tlas_instance_name(tlas, item.instance)) != RANK_NONE);
}

static bool node_matches(const NodeSearch *search, uint32_t index) {
    const RlTree *tree = search->tree;
    const RlNode *node = &tree->nodes[index];
    if (rank_address(search->query, rl_node_address(tree, index), 0) != RANK_NONE ||
        has_name(search, rl_tree_node_type_name(tree, index)))
        return true;
    if (node->kind == RL_NODE_BOX)
        return has_index(search, index, index);
    for (uint32_t i = 0; i < node->count; i++)
        if (item_matches(search, index, tree->items[node->first + i]))
            return true;
    return false;
}

bool rl_search_nodes(const RlScene *scene, RlTarget target, const char *query, RlVector *found,
                     RlJob *job, GError **error) {
    g_auto(Query) parsed = parse_query(query);
    g_autoptr(GHashTable) ranks =
        parsed.number_count && !*parsed.kind ? NULL : g_hash_table_new(NULL, NULL);
    NodeSearch search = {scene, target, rl_scene_tree(scene, target), &parsed, ranks};
    *found = RL_VECTOR(uint32_t, "the matches");
    rl_job_begin(job, "Searching", search.tree->node_count / BETWEEN_CHECKS + 1);
    bool going = true;
    for (uint32_t node = 0; going && node < search.tree->node_count; node++) {
        going = !node_matches(&search, node) || rl_vector_append(found, &node, 1, error);
        if (going && node % BETWEEN_CHECKS == 0) {
            rl_job_advance(job, 1);
            going = rl_job_check(job, error);
        }
    }
    if (!going)
        rl_vector_clear(found);
    return going;
}
