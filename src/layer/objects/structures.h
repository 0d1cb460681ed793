/* Acceleration structure objects, and the builds that have filled them. */
#pragma once

#include "layer/commands/inputs.h"

#include <raylens/types.h>

typedef struct RlBuild RlBuild;

/* One VkAccelerationStructureKHR. What can change is under the layer's lock. */
typedef struct {
    RlShares shares;
    RlDevice *device; /* Until it is destroyed. */
    uint32_t device_id;
    atomic_bool had_build; /* One was recorded, whether or not it has run. */
    VkAccelerationStructureTypeKHR type;
    VkDeviceSize size; /* As created. */
    uint64_t first_frame;
    VkDeviceAddress address;
    RlText *name;
    bool destroyed;
    RlBuild *current; /* The last in execution order. */
} RlStructureObject;

/* The inputs of a build, and the block that one execution of it copied them to. */
typedef struct {
    RlInputs *inputs;
    RlBlock *block;
} RlContents;

/* The block's bytes, or NULL if the contents are not known. */
static inline const uint8_t *rl_contents_read(RlContents contents) {
    return contents.inputs && !contents.inputs->unknown ? rl_block_read(contents.block) : NULL;
}

/* What became of a build. Under the layer's lock. */
typedef struct {
    uint64_t ended; /* The first sequence at which it no longer exists, or 0. */
    bool replaced;  /* It ended by a later build, not with its structure. */
    bool compacted; /* Into another structure. */
} RlFate;

/* What one execution of a build, update or copy left in a structure. */
struct RlBuild {
    RlRange memory; /* While it is live and has an address. */
    RlShares shares;
    RlStructureObject *structure;
    RlContents contents;
    RlContents origin;    /* For an update: the last full build. */
    RlBuildInfo info;     /* Counts, size and `sequence`; the rest is found when it is saved. */
    uint64_t recording;   /* The id of the one during which its contents were built, or 0. */
    uint64_t predecessor; /* The sequence of the build that it replaced, or 0. */
    uint64_t copy_of;     /* Likewise, of the build that it was copied from. */
    RlFate fate;
    size_t position; /* Among the live builds. */
};

typedef RL_ARRAY(RlBuild *) RlBuilds;

/* Returns a new reference, or NULL. */
RlStructureObject *rl_structure_find(RlDevice *device, VkAccelerationStructureKHR handle);
/* These accept NULL. */
RlStructureObject *rl_structure_ref(RlStructureObject *structure);
void rl_structure_unref(RlStructureObject *structure);
RlBuild *rl_build_ref(RlBuild *build);
void rl_build_unref(RlBuild *build);

/* What the driver said that compaction leaves of it, or 0. */
uint64_t rl_build_compacted_size(const RlBuild *build);

void rl_structure_set_name(RlDevice *device, uint64_t handle, const char *name);
/* Asks the driver for the address, if the program has not and the question is allowed. */
void rl_structure_learn_address(RlDevice *device, VkAccelerationStructureKHR handle);

/* Under the layer's lock. */
void rl_structures_close(RlDevice *device);
