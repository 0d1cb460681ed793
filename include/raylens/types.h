/* Types shared by the writer and the reader. Flags have Vulkan's values. Most of DXR's and
 * OptiX's are the same; docs/writer.md lists those that are not.
 *
 * Start every struct from zero: a zero field means "absent" or "the default", and `reserved`
 * must stay zero so that later releases can give it a meaning. Strings are UTF-8. */
#ifndef RAYLENS_TYPES_H
#define RAYLENS_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RL_BEGIN_DECLS extern "C" {
#define RL_END_DECLS }
#else
#define RL_BEGIN_DECLS
#define RL_END_DECLS
#endif

#ifndef RL_API
#if defined(__GNUC__)
#define RL_API __attribute__((visibility("default")))
#else
#define RL_API
#endif
#endif

/* No TLAS, BLAS, instance or ray. */
#define RL_NONE UINT32_MAX

/* Why a call failed, as a sentence that names the file and the cause. */
typedef struct RlError {
    char message[1024];
} RlError;

/* Where a figure comes from: the GPU or its driver, or the traversal in Raylens. */
typedef enum RlProvenance { RL_UNKNOWN, RL_MEASURED, RL_MODELLED } RlProvenance;

enum {
    RL_BUILD_ALLOW_UPDATE = 0x1,
    RL_BUILD_ALLOW_COMPACTION = 0x2,
    RL_BUILD_FAST_TRACE = 0x4,
    RL_BUILD_FAST_BUILD = 0x8,
    RL_BUILD_LOW_MEMORY = 0x10,
};

enum { RL_GEOMETRY_OPAQUE = 0x1, RL_GEOMETRY_NO_DUPLICATE_ANY_HIT = 0x2 };

enum {
    RL_INSTANCE_CULL_DISABLE = 0x1,
    RL_INSTANCE_FLIP_FACING = 0x2,
    RL_INSTANCE_FORCE_OPAQUE = 0x4,
    RL_INSTANCE_FORCE_NO_OPAQUE = 0x8,
};

enum {
    RL_RAY_OPAQUE = 0x1,
    RL_RAY_NO_OPAQUE = 0x2,
    RL_RAY_TERMINATE_ON_FIRST_HIT = 0x4,
    RL_RAY_SKIP_CLOSEST_HIT = 0x8,
    RL_RAY_CULL_BACK_FACING = 0x10,
    RL_RAY_CULL_FRONT_FACING = 0x20,
    RL_RAY_CULL_OPAQUE = 0x40,
    RL_RAY_CULL_NO_OPAQUE = 0x80,
    RL_RAY_SKIP_TRIANGLES = 0x100,
    RL_RAY_SKIP_BOXES = 0x200,
};

enum { RL_HIT_FRONT_FACE = 254, RL_HIT_BACK_FACE = 255 };

typedef enum RlGeometryKind { RL_TRIANGLES, RL_BOXES } RlGeometryKind;

/* One build of a TLAS or BLAS, apart from its contents. */
typedef struct RlBuildInfo {
    uint64_t address;
    uint64_t size;           /* Bytes that the driver gave it, after any compaction. */
    uint64_t compacted_size; /* Bytes that the driver says compaction leaves. */
    uint64_t gpu_time_ns;
    uint64_t sequence;    /* Place in execution order among builds and dispatches, from 1. */
    uint32_t flags;       /* RL_BUILD_* */
    uint32_t predecessor; /* With has_predecessor: the earlier build that this one replaced. */
    uint32_t updates;     /* Updates since the last full build, this one included. */
    uint32_t full_builds; /* Full builds of the same API object so far. */
    uint32_t frames;      /* Frames that the API object has lived for. */
    bool has_predecessor;
    bool is_update;
    bool compacted;
    bool in_frame;         /* Built during the captured frame, not before it. */
    bool unknown_contents; /* Deserialized, for example: it exists but cannot be traced. */
    bool size_is_modelled; /* `size` is an estimate, not the driver's figure. */
    uint64_t reserved[4];
} RlBuildInfo;

typedef enum RlBuildEnd {
    RL_END_NONE,        /* It outlived the capture. */
    RL_END_REPLACED,    /* By a later build or update of the same API object. */
    RL_END_OVERWRITTEN, /* Another structure was built in its memory. */
    RL_END_DESTROYED,
    RL_END_BUFFER_DESTROYED,
    RL_END_MEMORY_FREED,
} RlBuildEnd;

/* What became of a build. Frames are counted back from the captured one, which is 0. */
typedef struct RlLifetime {
    /* With an end: the first sequence at which it no longer existed. 0 is before all of them. */
    uint64_t end_sequence;
    uint32_t end; /* RlBuildEnd */
    uint32_t frames_since_end;
    uint32_t frames_since_build;
    /* With use_known: since its object was last in a TLAS, or else since it was first built. */
    uint32_t frames_unused;
    bool known;          /* Without this, the other fields mean nothing. */
    bool use_known;      /* For a BLAS: the instances of every TLAS in its life were seen. */
    bool was_in_tlas;    /* With use_known. */
    bool compacted_from; /* It was the source of a compacting copy. */
    uint64_t reserved[2];
} RlLifetime;

/* What an update did that only a full build may. The notes say what `before` and `after` hold. */
typedef enum RlUpdateFault {
    RL_UPDATE_NO_FAULT,
    RL_UPDATE_NOT_ALLOWED,     /* Its source lacked RL_BUILD_ALLOW_UPDATE. The flags. */
    RL_UPDATE_BUILD_FLAGS,     /* The flags. */
    RL_UPDATE_GEOMETRY_COUNT,  /* The counts. */
    RL_UPDATE_GEOMETRY_TYPE,   /* This and the rest are about one geometry. */
    RL_UPDATE_GEOMETRY_FLAGS,  /* The flags. */
    RL_UPDATE_PRIMITIVE_COUNT, /* The counts; in a TLAS, of instances. */
    RL_UPDATE_VERTEX_FORMAT,
    RL_UPDATE_MAX_VERTEX, /* The values. */
    RL_UPDATE_INDEX_TYPE, /* The bytes of an index. */
    RL_UPDATE_TRANSFORM,  /* 1 if it has one. */
    RL_UPDATE_INDICES,    /* The first index of `primitive` that differs. */
    RL_UPDATE_ACTIVE,     /* 1 if `primitive`, or in a TLAS that instance, is active. */
} RlUpdateFault;

/* The first fault of the updates since the last full build, which need not be in the capture. */
typedef struct RlUpdateCheck {
    uint32_t fault;  /* RlUpdateFault */
    uint32_t update; /* Which of those updates, from 1; or 0 if that is not known. */
    uint32_t geometry, primitive;
    uint32_t before, after;
    bool known; /* Without this, Raylens compares an update with its predecessor. */
    uint64_t reserved[2];
} RlUpdateCheck;

/* What a Vulkan build says of a geometry's vertices, which start at its firstVertex. */
typedef struct RlVertexRange {
    uint32_t first_vertex, max_vertex;
    uint32_t index_base; /* Unused vertices that are left out, and taken off each index. */
    uint32_t unread; /* Triangles at the end whose indices, or else vertices, are in no buffer. */
    bool known;
    uint64_t reserved[1];
} RlVertexRange;

/* The arguments of a trace call that traversal depends on. */
typedef struct RlRay {
    float origin[3];
    float t_min;
    float direction[3];
    float t_max;
    uint32_t flags; /* RL_RAY_* */
    uint32_t mask;  /* The cull mask: 0xFF sees every instance, and 0 none. */
} RlRay;

typedef enum RlRayResult {
    RL_RESULT_UNKNOWN,
    RL_RESULT_MISS,
    RL_RESULT_HIT,
    RL_RESULT_OCCLUDED, /* A hit whose primitive is not known, as with most shadow rays. */
} RlRayResult;

/* What an any-hit or intersection shader decided about one candidate. */
typedef struct RlVerdict {
    uint32_t instance, geometry, primitive;
    uint32_t accepted; /* 0 or 1 */
} RlVerdict;

/* Which optional fields of an RlRayRecord hold a value. */
enum {
    RL_HAS_PARENT = 0x1,
    RL_HAS_SHADER_TABLE = 0x2,
    RL_HAS_WAVE = 0x4,
    RL_HAS_COUNTERS = 0x8,
    RL_HAS_SHADER_CALLS = 0x10,
    RL_HAS_NULL_TLAS = 0x20, /* `tlas` is RL_NONE because it traced a null TLAS, and so missed. */
    RL_HAS_UNBUILT_TLAS = 0x40, /* `tlas` is RL_NONE because it was created but never built. */
    RL_HAS_NO_SHADING = 0x80, /* Its hit object was never executed, so no shader saw the result. */
};

/* The upper half of `has` names a ray's call site: `ray.has |= RL_HAS_CALL_SITE(index)`. */
#define RL_HAS_CALL_SITE(index) (((uint32_t)(index) + 1U) << 16)

/* A ray that was traced, and what came of it. */
typedef struct RlRayRecord {
    RlRay ray;
    uint32_t launch; /* x + y * width + z * width * height */
    uint32_t tlas;   /* Index of the TLAS, or RL_NONE if it is not known. */
    uint32_t result; /* RlRayResult */
    uint32_t has;    /* RL_HAS_* */

    /* With RL_RESULT_HIT. `instance` is the position in the TLAS's instance array. */
    float t;
    uint32_t instance, geometry, primitive, hit_kind;

    /* RL_HAS_PARENT: position, among its launch's rays, of the ray whose shader traced it. */
    uint32_t parent;
    /* RL_HAS_SHADER_TABLE */
    uint32_t table_offset, table_stride, miss_index;
    /* RL_HAS_WAVE */
    uint32_t wave;
    /* RL_HAS_COUNTERS */
    uint32_t loop_count, instance_intersections;
    /* RL_HAS_SHADER_CALLS. The rejections are RL_NONE where only the calls are known. */
    uint32_t any_hit_calls, any_hit_rejections, intersection_calls;

    uint32_t verdict_count;
    const RlVerdict *verdicts;
} RlRayRecord;

typedef enum RlShaderType {
    RL_SHADER_RAYGEN,
    RL_SHADER_CLOSEST_HIT,
    RL_SHADER_ANY_HIT,
    RL_SHADER_INTERSECTION,
    RL_SHADER_MISS,
    RL_SHADER_CALLABLE,
    RL_SHADER_TYPE_COUNT,
} RlShaderType;

typedef struct RlShaderCounts {
    uint64_t calls[RL_SHADER_TYPE_COUNT];
    uint32_t known; /* Bit N is set when calls[N] was counted. */
} RlShaderCounts;

/* The first six have the values of RlShaderType. */
typedef enum RlShaderStage {
    RL_STAGE_RAYGEN,
    RL_STAGE_CLOSEST_HIT,
    RL_STAGE_ANY_HIT,
    RL_STAGE_INTERSECTION,
    RL_STAGE_MISS,
    RL_STAGE_CALLABLE,
    RL_STAGE_COMPUTE,
    RL_STAGE_FRAGMENT,
    RL_STAGE_OTHER,
} RlShaderStage;

/* A shader is shown by its name, its file or its entry point, or else by its stage and hash. */
typedef struct RlShaderDesc {
    const char *name;
    const char *entry_point;
    const char *file; /* Its folders are not stored. */
    uint64_t hash;    /* Of its code, and so the same from run to run. */
    uint32_t stage;   /* RlShaderStage */
    uint64_t reserved[2];
} RlShaderDesc;

typedef enum RlCallKind { RL_CALL_TRACE, RL_CALL_QUERY, RL_CALL_HIT_OBJECT } RlCallKind;

/* An instruction that starts rays. */
typedef struct RlCallSiteDesc {
    uint32_t shader;
    uint32_t kind;        /* RlCallKind */
    uint32_t ordinal;     /* Among the shader's call sites, from 0. */
    uint32_t line;        /* From 1. */
    const char *file;     /* Its folders are not stored. */
    const char *function; /* The one that holds it. */
    /* If that was inlined, the places that called it, nearest first: "sun.hlsl:5\nmain.hlsl:9". */
    const char *callers;
    uint64_t reserved[1];
} RlCallSiteDesc;

/* Each is a shader's index or RL_NONE. A hit group has no `general` shader. */
typedef struct RlShaderGroup {
    uint32_t general; /* A ray-generation, miss or callable shader. */
    uint32_t closest_hit, any_hit, intersection;
} RlShaderGroup;

/* Its shaders and groups include those of its libraries. */
typedef struct RlPipelineDesc {
    const char *name;
    const uint32_t *shaders;
    const RlShaderGroup *groups;
    const uint32_t *libraries; /* Earlier pipelines. */
    uint32_t shader_count, group_count, library_count;
    uint32_t max_recursion_depth; /* As declared: 1 lets only ray generation trace. */
    bool has_recursion_depth;
    uint64_t reserved[2];
} RlPipelineDesc;

typedef enum RlRegionKind {
    RL_REGION_RAYGEN,
    RL_REGION_MISS,
    RL_REGION_HIT,
    RL_REGION_CALLABLE,
    RL_REGION_COUNT,
} RlRegionKind;

/* In place of a group's index in a record. */
#define RL_RECORD_UNREAD UINT32_MAX
#define RL_RECORD_ZERO (UINT32_MAX - 1)    /* A handle of zeros, which runs no shader. */
#define RL_RECORD_FOREIGN (UINT32_MAX - 2) /* A handle that is not the pipeline's. */

typedef struct RlTableRegion {
    uint64_t address;      /* 0 if the dispatch was given no such region. */
    uint64_t size, stride; /* In bytes. With a stride of 0, every index selects record 0. */
    /* For the first `record_count` records: the pipeline's group that each names. */
    const uint32_t *records;
    uint32_t record_count;
} RlTableRegion;

/* A shader binding table, without the records' data. */
typedef struct RlShaderTable {
    RlTableRegion regions[RL_REGION_COUNT];
    uint32_t handle_size; /* In bytes. */
    uint64_t reserved[2];
} RlShaderTable;

typedef struct RlShaderCalls {
    uint32_t shader;
    uint64_t calls;
} RlShaderCalls;

/* How often shaders called through one index of the callable region. */
typedef struct RlCallableUse {
    uint32_t index;
    uint32_t launch_count;    /* May be 0. */
    const uint32_t *launches; /* Those that made the calls, for an index that selects no shader. */
    uint64_t calls;
} RlCallableUse;

/* What one dispatch ran. */
typedef struct RlDispatchShaders {
    uint32_t pipeline;
    uint32_t call_count, callable_use_count;
    const RlShaderCalls *calls; /* A shader that is not listed was not counted. */
    const RlCallableUse *callable_uses;
    const RlShaderTable *table; /* NULL if it has none, or that is not known. */
    const char *unbuilt_tlas;   /* The name of the TLAS of rays with RL_HAS_UNBUILT_TLAS. */
    uint64_t reserved[2];
} RlDispatchShaders;

/* A perspective camera in world space. A zero field of view means that there is none. */
typedef struct RlCamera {
    float eye[3], target[3], up[3];
    float vertical_fov; /* Radians. */
} RlCamera;

/* The machine that ran the frame. NULL and 0 mean unknown. */
typedef struct RlSystemInfo {
    const char *gpu_name;
    const char *gpu_memory_type;
    const char *driver_name;
    const char *driver_version;
    const char *api; /* "Vulkan", "DirectX 12", "OptiX" and so on. */
    const char *api_version;
    const char *application;
    const char *cpu_name;
    const char *system_memory_type;
    const char *os_name;
    uint64_t gpu_vendor_id, gpu_device_id, gpu_revision_id;
    uint64_t shader_clock_mhz, max_shader_clock_mhz;
    uint64_t memory_clock_mhz, max_memory_clock_mhz;
    uint64_t gpu_memory_bytes, gpu_memory_bus_bits, gpu_memory_bytes_per_second;
    uint64_t cpu_clock_mhz, cpu_physical_cores, cpu_logical_cores;
    uint64_t system_memory_bytes;
    bool simulated;     /* These facts describe no real machine. */
    const char *engine; /* The program's engine, or the layer that translates its API. */
    bool software;      /* The driver runs on the CPU. */
    uint64_t reserved[6];
} RlSystemInfo;

/* A driver setting that the user changed. */
typedef struct RlExperiment {
    const char *group;
    const char *name;
    const char *value;
    const char *description;
    const char *component;
    bool is_override; /* An ordinary driver override, not one of the driver's experiments. */
    uint64_t reserved[2];
} RlExperiment;

#endif
