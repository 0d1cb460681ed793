/* The shader's side of the log: the code that takes room for a record, and stores into it. */
#pragma once

#include "capture/layer/spirv/builder.h"
#include "capture/layer/spirv/records.h"

typedef struct {
    RlBuilder *builder;
    const RlRewriteOptions *options;
    uint32_t control_address, control_pointer_type, record_pointer_type;
    bool has_waves;
} RlAppender;

/* The code emitted while this is open runs only if the record is in the log. */
typedef struct {
    uint32_t position, pointer;
    uint32_t merges[2], merge_count;
} RlOpenRecord;

void rl_appender_init(RlAppender *log, RlBuilder *builder, const RlRewriteOptions *options);

RlOpenRecord rl_append_record(RlAppender *log, RlLogKind kind);
/* Opens a record that was appended before. A position past the capacity stands for none. */
RlOpenRecord rl_reopen_record(RlAppender *log, uint32_t position);
void rl_close_record(RlAppender *log, const RlOpenRecord *record);

void rl_store_unit(RlAppender *log, const RlOpenRecord *record, uint32_t unit, uint32_t uvec4);
void rl_store_word(RlAppender *log, const RlOpenRecord *record, uint32_t word, uint32_t value);
uint32_t rl_record_tag(RlAppender *log, RlLogKind kind);
uint32_t rl_record_wave(RlAppender *log, const RlOpenRecord *record);
