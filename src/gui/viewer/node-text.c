#include "gui/viewer/node-text.h"

#include "analyze/frame/names.h"

enum { LISTED_PRIMITIVES = 4, LONGEST_NAME = 200, NODES_BETWEEN_CHECKS = 1 << 14 };

char *rl_instance_title(const RlViewedStructure *viewed, uint32_t instance) {
    const char *name = rl_capture_instance_name(viewed->capture, viewed->tlas, instance);
    g_autofree char *title = rl_numbered_name("Instance", instance, name);
    return g_utf8_substring(title, 0, MIN(g_utf8_strlen(title, -1), LONGEST_NAME));
}

const char *rl_node_problem(const RlViewedStructure *viewed, uint32_t index) {
    const RlNode *node = &viewed->tree->nodes[index];
    if (node->kind != RL_NODE_INSTANCE)
        return NULL;
    const RlBlas *blas = rl_capture_instance_blas(
        viewed->capture, &viewed->tlas->instances[viewed->tree->items[node->first].instance]);
    return !blas ? "missing BLAS" : (blas->empty ? "empty BLAS" : NULL);
}

static void append_primitives(GString *text, const RlViewedStructure *viewed, const RlNode *leaf) {
    const RlLeafItem *items = &viewed->tree->items[leaf->first];
    bool triangles = leaf->kind == RL_NODE_TRIANGLES;
    g_string_append(text, !triangles ? "Procedural" : leaf->count == 1 ? "Triangle" : "Triangles");
    for (uint32_t i = 0; i < MIN(leaf->count, LISTED_PRIMITIVES); i++)
        g_string_append_printf(text, "%s %u", i ? "," : "", items[i].primitive);
    if (leaf->count > LISTED_PRIMITIVES)
        g_string_append(text, "…");
    if (leaf->count && viewed->capture->blases[viewed->target.index]->geometry_count > 1)
        g_string_append_printf(text, " of geometry %u", items[0].geometry);
}

/* 0 unless a driver put the node there. */
static uint64_t address_of(const RlTree *tree, uint32_t node) {
    uint64_t address = tree->node_offsets ? tree->node_base + tree->node_offsets[node] : 0;
    return !tree->modelled && rl_address_is_real(address) ? address : 0;
}

char *rl_node_title(const RlViewedStructure *viewed, uint32_t index) {
    const RlTree *tree = viewed->tree;
    const RlNode *node = &tree->nodes[index];
    GString *text = g_string_new(NULL);
    if (node->kind == RL_NODE_BOX) {
        g_string_printf(text, "%s %u", rl_tree_node_type_name(tree, index), index);
    } else if (node->kind == RL_NODE_INSTANCE) {
        g_autofree char *title = rl_instance_title(viewed, tree->items[node->first].instance);
        g_string_append(text, title);
        if (rl_node_problem(viewed, index))
            g_string_append_printf(text, " (%s)", rl_node_problem(viewed, index));
    } else {
        append_primitives(text, viewed, node);
    }
    if (address_of(tree, index))
        g_string_append_printf(text, " at %s", rl_text_address(address_of(tree, index)).text);
    return g_string_free(text, FALSE);
}

typedef struct {
    const RlViewedStructure *viewed;
    char *text;  /* Folded. What stands before the number, if there is one. */
    char *whole; /* Folded. */
    bool is_number, is_address;
    guint64 number;
    GHashTable *names; /* Those that many nodes share, and whether they match. */
} Search;

static bool contains(const char *name, const char *folded_part) {
    g_autofree char *folded = name ? rl_text_fold(name) : NULL;
    return folded && strstr(folded, folded_part);
}

static bool shared_name_matches(const Search *search, const char *name) {
    void *known;
    if (!g_hash_table_lookup_extended(search->names, name, NULL, &known)) {
        known = GINT_TO_POINTER(contains(name, search->whole));
        g_hash_table_insert(search->names, (void *)name, known);
    }
    return known != NULL;
}

/* "7", "instance 7" and "inst 7" all find instance 7. */
static bool number_matches(const Search *search, uint32_t node, uint32_t number) {
    return search->is_number && search->number == number &&
           contains(rl_tree_node_type_name(search->viewed->tree, node), search->text);
}

static bool item_matches(const Search *search, uint32_t node, RlLeafItem item) {
    const RlViewedStructure *viewed = search->viewed;
    bool by_name = search->text[0] != '\0';
    if (!viewed->tlas) {
        const RlGeometry *geometry =
            rl_leaf_item_geometry(viewed->capture->blases[viewed->target.index], item);
        return number_matches(search, node, item.primitive) ||
               (by_name && geometry && shared_name_matches(search, geometry->name));
    }
    const RlInstance *instance = &viewed->tlas->instances[item.instance];
    const RlBlas *blas = rl_capture_instance_blas(viewed->capture, instance);
    if (by_name && shared_name_matches(search, rl_node_problem(viewed, node)))
        return true;
    if (search->is_address)
        return rl_address_is_real(search->number) && instance->blas_address == search->number;
    return number_matches(search, node, item.instance) ||
           (by_name &&
            ((blas && shared_name_matches(search, blas->base.name)) ||
             contains(rl_tlas_instance_name(viewed->tlas, item.instance), search->whole)));
}

static bool node_matches(const Search *search, uint32_t index) {
    const RlTree *tree = search->viewed->tree;
    const RlNode *node = &tree->nodes[index];
    if (search->is_address && search->number && address_of(tree, index) == search->number)
        return true;
    if (search->text[0] && shared_name_matches(search, rl_tree_node_type_name(tree, index)))
        return true;
    if (node->kind == RL_NODE_BOX)
        return number_matches(search, index, index);
    for (uint32_t i = 0; i < node->count; i++)
        if (item_matches(search, index, tree->items[node->first + i]))
            return true;
    return false;
}

static void read_query(Search *search, const char *query) {
    search->whole = g_strstrip(rl_text_fold(query));
    search->text = g_strdup(search->whole);
    char *space = strrchr(search->text, ' '), *last = space ? space + 1 : search->text;
    search->is_address =
        g_str_has_prefix(search->text, "0x") &&
        g_ascii_string_to_unsigned(search->text + 2, 16, 0, G_MAXUINT64, &search->number, NULL);
    search->is_number = !search->is_address &&
                        g_ascii_string_to_unsigned(last, 10, 0, G_MAXUINT32, &search->number, NULL);
    if (search->is_number || search->is_address)
        *last = '\0';
    g_strstrip(search->text);
}

bool rl_node_search(const RlViewedStructure *viewed, const char *query, RlVector *found, RlJob *job,
                    GError **error) {
    Search search = {viewed, .names = g_hash_table_new(NULL, NULL)};
    read_query(&search, query);
    *found = RL_VECTOR(uint32_t, "the matches");
    rl_job_begin(job, "Searching", viewed->tree->node_count / NODES_BETWEEN_CHECKS + 1);
    bool going = true;
    for (uint32_t node = 0; going && node < viewed->tree->node_count; node++) {
        going = !node_matches(&search, node) || rl_vector_append(found, &node, 1, error);
        if (going && node % NODES_BETWEEN_CHECKS == 0) {
            rl_job_advance(job, 1);
            going = rl_job_check(job, error);
        }
    }
    g_hash_table_unref(search.names);
    g_free(search.text);
    g_free(search.whole);
    if (!going)
        rl_vector_clear(found);
    return going;
}
