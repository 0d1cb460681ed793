/* Acceleration structures for test programs. */
#pragma once

#include "capture/layer/harness/gpu.h"

typedef VkAccelerationStructureGeometryKHR Geometry;
typedef VkAccelerationStructureBuildRangeInfoKHR Range;
typedef VkAccelerationStructureInstanceKHR Instance;

typedef struct {
    VkAccelerationStructureKHR handle;
    VkDeviceAddress address;
    VkDeviceSize size;
} Structure;

enum { MAX_GEOMETRIES = 12 };

/* What one structure is built from. */
typedef struct {
    VkBuildAccelerationStructureFlagsKHR flags;
    uint32_t count;
    Geometry geometries[MAX_GEOMETRIES];
    Range ranges[MAX_GEOMETRIES];
} Build;

/* These add opaque geometry, in a new buffer if they are given data, and return it for changes. */
Geometry *build_add_triangles_at(Build *build, VkDeviceAddress vertices, uint32_t triangles);
Geometry *build_add_triangles(Gpu *gpu, Build *build, const float *vertices, uint32_t triangles);
Geometry *build_add_boxes(Gpu *gpu, Build *build, const float *boxes, uint32_t count);
Geometry *build_add_instances_at(Build *build, VkDeviceAddress instances, uint32_t count);
Geometry *build_add_instances(Gpu *gpu, Build *build, const Instance *instances, uint32_t count);

/* One triangle in the plane z = `z`. Of the rays along +z through (x + 0.5, y + 0.5), for x and y
 * from 0 to 7, it stops exactly those with x < `columns`. */
void wall_vertices(float vertices[9], float columns, float z);
Build wall_build(Gpu *gpu, float columns, float z);

/* Mask 0xFF, moved along x. */
Instance instance_of(Structure blas, float x);

/* With scratch memory, and `source` for an update or else NULL. It points into `build`. */
VkAccelerationStructureBuildGeometryInfoKHR build_info(Gpu *gpu, const Build *build,
                                                       Structure target, const Structure *source);
VkDeviceSize build_size(Gpu *gpu, const Build *build);

void gpu_set_name(Gpu *gpu, VkObjectType type, void *handle, const char *name);

/* `name` may be NULL. */
Structure gpu_structure_in(Gpu *gpu, Buffer buffer, VkDeviceSize offset, VkDeviceSize size,
                           VkAccelerationStructureTypeKHR type, const char *name);
/* Of the size and type that suit `build`, in a buffer of its own. */
Structure gpu_structure(Gpu *gpu, const Build *build, const char *name);

/* These record the command and a barrier. */
void gpu_cmd_build(Gpu *gpu, VkCommandBuffer commands, const Build *build, Structure target,
                   const Structure *source);
void gpu_cmd_copy(Gpu *gpu, VkCommandBuffer commands, Structure source, Structure target,
                  VkCopyAccelerationStructureModeKHR mode);

/* Builds, or with a `source` updates, in one submission. */
void gpu_run_build(Gpu *gpu, const Build *build, Structure target, const Structure *source);

/* These make a structure and build it, in one submission. */
Structure gpu_build(Gpu *gpu, const Build *build, const char *name);
Structure gpu_tlas(Gpu *gpu, const Instance *instances, uint32_t count, const char *name);
/* A TLAS over a wall at z = 1 whose BLAS is named "Wall", in two submissions. */
Structure gpu_wall_scene(Gpu *gpu, float columns, const char *name);
