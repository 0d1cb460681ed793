/* An FBX file, binary or text, as a tree of named records that hold values. */
#pragma once

#include "load/import/words.h"

typedef struct RlFbxRecord {
    RlWords name, values;
    bool binary;
    struct RlFbxRecord *first_child, *next;
} RlFbxRecord;

/* Returns the records, which point into `bytes`. The first is a root above those of the file. */
GPtrArray *rl_fbx_records_read(GBytes *bytes, GError **error);

/* The first child of that name. NULL if there is none, or `parent` is NULL. */
const RlFbxRecord *rl_fbx_child(const RlFbxRecord *parent, const char *name);

/* A value by its position. If it or `record` is not there, these give no text, 0 and `absent`. */
RlWords rl_fbx_text(const RlFbxRecord *record, size_t position);
int64_t rl_fbx_id(const RlFbxRecord *record, size_t position);
double rl_fbx_number(const RlFbxRecord *record, size_t position, double absent);

/* The array in a child of that name, as doubles; empty if there is none or it is damaged. */
GArray *rl_fbx_array(const RlFbxRecord *parent, const char *name);
