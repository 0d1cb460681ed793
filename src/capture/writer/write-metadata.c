/* System information, experiments and warnings, as JSON. Integers go in strings: a JSON number
 * would lose bits, and cJSON prints one by the locale. */
#include "capture/writer/utf8.h"
#include "capture/writer/writer-private.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static cJSON *text_value(const char *text) {
    char *valid = rl_utf8_repair(text);
    cJSON *value = valid ? cJSON_CreateString(valid) : NULL;
    free(valid);
    return value;
}

/* Takes `value`. A NULL key appends to an array. */
static void attach(RlWriter *writer, cJSON *parent, const char *key, cJSON *value) {
    bool added =
        key ? cJSON_AddItemToObjectCS(parent, key, value) : cJSON_AddItemToArray(parent, value);
    if (!rl_writer_check_memory(writer, added))
        cJSON_Delete(value);
}

static void add_field(RlWriter *writer, cJSON *object, const RlMetadataField *field,
                      const void *member) {
    if (field->type == RL_FIELD_TEXT && *(const char *const *)member) {
        attach(writer, object, field->key, text_value(*(const char *const *)member));
    } else if (field->type == RL_FIELD_U64 && *(const uint64_t *)member) {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRIu64, *(const uint64_t *)member);
        attach(writer, object, field->key, cJSON_CreateString(digits));
    } else if (field->type == RL_FIELD_BOOL && *(const bool *)member) {
        attach(writer, object, field->key, cJSON_CreateTrue());
    }
}

static cJSON *object_of(RlWriter *writer, const RlMetadataField *fields, const void *record) {
    cJSON *object = cJSON_CreateObject();
    for (const RlMetadataField *field = fields; field->key; field++)
        add_field(writer, object, field, (const char *)record + field->offset);
    return object;
}

static void set(RlWriter *writer, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(writer->metadata, key);
    attach(writer, writer->metadata, key, value);
}

static void append(RlWriter *writer, const char *list, uint32_t *count, cJSON *value) {
    if (++*count > RL_MAX_NOTES)
        (void)rl_writer_fail(writer, "a capture holds at most %u %s", RL_MAX_NOTES, list);
    attach(writer, cJSON_GetObjectItemCaseSensitive(writer->metadata, list), NULL, value);
}

void rl_writer_set_system(RlWriter *writer, const RlSystemInfo *system) {
    if (rl_writer_accepts(writer, system, __func__) &&
        rl_writer_check_reserved(writer, system->reserved, sizeof system->reserved, "RlSystemInfo"))
        set(writer, "system", object_of(writer, rl_system_fields, system));
}

void rl_writer_add_experiment(RlWriter *writer, const RlExperiment *experiment) {
    if (rl_writer_accepts(writer, experiment, __func__) &&
        rl_writer_check_reserved(writer, experiment->reserved, sizeof experiment->reserved,
                                 "RlExperiment"))
        append(writer, "experiments", &writer->experiment_count,
               object_of(writer, rl_experiment_fields, experiment));
}

void rl_writer_add_warning(RlWriter *writer, const char *warning) {
    if (rl_writer_accepts(writer, warning, __func__))
        append(writer, "warnings", &writer->warning_count, text_value(warning));
}

void rl_writer_mark_damaged(RlWriter *writer) {
    if (!rl_writer_failed(writer))
        set(writer, "damaged", cJSON_CreateTrue());
}

void rl_writer_emit_metadata(RlWriter *writer) {
    char *text = cJSON_PrintUnformatted(writer->metadata);
    if (!text) {
        rl_writer_check_memory(writer, false);
        return;
    }
    rl_buffer_append(&writer->chunk, text, strlen(text));
    cJSON_free(text);
    rl_writer_emit(writer, RL_CHUNK_METADATA, (RlChunkLabel){0});
}
