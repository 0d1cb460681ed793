#include "load/import/fbx/objects.h"

#include <string.h>

/* Positions of a record's values. */
enum { OBJECT_NAME = 1, OBJECT_TYPE = 2, PROPERTY_VALUE = 4 };

static void object_free(void *object) {
    g_ptr_array_unref(((RlFbxObject *)object)->sources);
    g_free(object);
}

static RlFbxObject *add_object(RlFbxDocument *document, int64_t id, const RlFbxRecord *record) {
    RlFbxObject *object = g_new(RlFbxObject, 1);
    *object = (RlFbxObject){id, record, g_ptr_array_new()};
    g_hash_table_replace(document->objects, &object->id, object);
    return object;
}

static bool is_a(const RlFbxObject *object, const char *kind, const char *type) {
    return object && object->record && rl_word_is(object->record->name, kind) &&
           (!type || rl_word_is(rl_fbx_text(object->record, OBJECT_TYPE), type));
}

static void add_connection(RlFbxDocument *document, const RlFbxRecord *record) {
    RlFbxObject *source = g_hash_table_lookup(document->objects, &(int64_t){rl_fbx_id(record, 1)});
    RlFbxObject *target = g_hash_table_lookup(document->objects, &(int64_t){rl_fbx_id(record, 2)});
    if (!source || !target || !rl_word_is(rl_fbx_text(record, 0), "OO"))
        return;
    g_ptr_array_add(target->sources, source);
    if (is_a(target, "CollectionExclusive", "DisplayLayer"))
        source->in_hidden_layer |= rl_fbx_property(target, "Show", 0, 1) == 0;
}

static const RlFbxRecord *first_in(const RlFbxDocument *document, const char *section) {
    const RlFbxRecord *found = rl_fbx_child(document->records->pdata[0], section);
    return found ? found->first_child : NULL;
}

static const RlFbxRecord *find_model_template(const RlFbxDocument *document) {
    const RlFbxRecord *type = first_in(document, "Definitions");
    while (type && !rl_word_is(rl_fbx_text(type, 0), "Model"))
        type = type->next;
    return rl_fbx_child(type, "PropertyTemplate");
}

bool rl_fbx_document_open(RlFbxDocument *document, GBytes *bytes, GError **error) {
    *document = (RlFbxDocument){.records = rl_fbx_records_read(bytes, error)};
    if (!document->records)
        return false;
    document->objects = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, object_free);
    const RlFbxRecord *defaults = find_model_template(document);
    for (const RlFbxRecord *record = first_in(document, "Objects"); record; record = record->next)
        add_object(document, rl_fbx_id(record, 0), record)->defaults =
            rl_word_is(record->name, "Model") ? defaults : NULL;
    document->root = add_object(document, 0, NULL);
    for (const RlFbxRecord *link = first_in(document, "Connections"); link; link = link->next)
        add_connection(document, link);
    return true;
}

void rl_fbx_document_clear(RlFbxDocument *document) {
    g_clear_pointer(&document->objects, g_hash_table_unref);
    g_clear_pointer(&document->records, g_ptr_array_unref);
}

GPtrArray *rl_fbx_file_names(const RlFbxDocument *document) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < document->records->len; i++) {
        const RlFbxRecord *record = document->records->pdata[i];
        if (!rl_word_is(record->name, "FileName") && !rl_word_is(record->name, "RelativeFilename"))
            continue;
        RlWords name = rl_fbx_text(record, 0);
        g_ptr_array_add(names, g_strndup(name.at, rl_words_length(name)));
    }
    return names;
}

GPtrArray *rl_fbx_sources(const RlFbxObject *object, const char *kind, const char *type) {
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; object && i < object->sources->len; i++)
        if (is_a(object->sources->pdata[i], kind, type))
            g_ptr_array_add(found, object->sources->pdata[i]);
    return found;
}

const RlFbxObject *rl_fbx_source(const RlFbxObject *object, const char *kind, const char *type) {
    g_autoptr(GPtrArray) found = rl_fbx_sources(object, kind, type);
    return found->len > 0 ? found->pdata[0] : NULL;
}

static const RlFbxRecord *find_property(const RlFbxRecord *owner, const char *name) {
    const RlFbxRecord *list = rl_fbx_child(owner, "Properties70");
    const RlFbxRecord *item = list ? list->first_child : NULL;
    while (item && !rl_word_is(rl_fbx_text(item, 0), name))
        item = item->next;
    return item;
}

double rl_fbx_property(const RlFbxObject *object, const char *name, size_t component,
                       double absent) {
    const RlFbxRecord *found = object ? find_property(object->record, name) : NULL;
    if (object && !found)
        found = find_property(object->defaults, name);
    return rl_fbx_number(found, PROPERTY_VALUE + component, absent);
}

/* A binary file has "Name\0\1Model" where a text has "Model::Name". */
bool rl_fbx_is_named(const RlFbxObject *model, const char *name) {
    RlWords stored = rl_fbx_text(model->record, OBJECT_NAME);
    g_autofree char *text = g_strndup(stored.at, rl_words_length(stored));
    return strcmp(text + (g_str_has_prefix(text, "Model::") ? strlen("Model::") : 0), name) == 0;
}

bool rl_fbx_is_lod_group(const RlFbxObject *model) {
    return is_a(model, "Model", "LodGroup") || rl_fbx_source(model, "NodeAttribute", "LodGroup");
}
