/* The header of a PLY file, and the values after it one by one. */
#pragma once

#include "load/import/words.h"

typedef struct RlPlyType RlPlyType;

typedef struct {
    RlWords name;
    const RlPlyType *type;
    const RlPlyType *length_type; /* NULL unless it is a list. */
} RlPlyProperty;

typedef struct {
    RlWords name;
    uint32_t count;
    guint first, end; /* Its range of the file's properties. */
} RlPlyElement;

typedef struct {
    GBytes *bytes;
    RlWords rest;
    bool binary, big_endian;
    GArray *elements;   /* RlPlyElement; each has properties, and no more items than bytes. */
    GArray *properties; /* RlPlyProperty */
    GArray *textures;   /* RlWords: the names of image files. */
} RlPlyFile;

/* Borrows `bytes`. Clear it in either case. */
bool rl_ply_file_open(RlPlyFile *file, GBytes *bytes, GError **error);
void rl_ply_file_clear(RlPlyFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlPlyFile, rl_ply_file_clear)

bool rl_ply_file_read(RlPlyFile *file, const RlPlyType *type, double *value, GError **error);
/* How many values follow for a property: 1, unless it is a list. */
bool rl_ply_file_read_length(RlPlyFile *file, const RlPlyProperty *property, size_t *length,
                             GError **error);
