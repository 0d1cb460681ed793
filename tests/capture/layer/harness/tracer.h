/* Shaders, and ready pipelines that trace one ray along +z from (x + 0.5, y + 0.5, 0) for each
 * launch. They have the TLAS at binding 0, and write 1 for a miss and 2 for a hit. */
#pragma once

#include "capture/layer/harness/structures.h"

typedef VkStridedDeviceAddressRegionKHR Region;

/* `path` is a compiled shader in the build tree's tests/capture/layer, such as "trace.rgen.spv". */
VkPipelineShaderStageCreateInfo gpu_stage(Gpu *gpu, VkShaderStageFlagBits stage, const char *path);
/* Its code alone, which the GPU owns. */
VkShaderModuleCreateInfo gpu_shader_code(Gpu *gpu, const char *path);
/* A shader table with the handles of `count` groups. */
Region gpu_shader_table(Gpu *gpu, VkPipeline pipeline, uint32_t first_group, uint32_t count);

enum { TRACER_LAUNCHES = 1024, TRACER_GROUP_SIDE = 4 };

typedef struct {
    Gpu *gpu;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipelineBindPoint point;
    VkPipeline pipeline;
    Region raygen, miss, hit, callable;
    Buffer image; /* At binding 1, with a word for each launch. */

    /* Optional, for the pipeline that is added next. */
    const void *chain; /* Not for graphics. */
    VkPipelineCreateFlags flags;
    VkDeferredOperationKHR deferred;
    VkRenderPass pass;
    uint32_t subpass;
} Tracer;

/* A ray-tracing pipeline. */
Tracer tracer_new(Gpu *gpu);
/* A compute pipeline; "query.comp.spv" has a ray query and square workgroups. */
Tracer tracer_new_compute(Gpu *gpu, const char *shader);
/* The ray query where there are such, and else the ray-tracing pipeline. */
Tracer tracer_new_preferring_queries(Gpu *gpu);
/* Just the layout and the image. */
Tracer tracer_new_layout(Gpu *gpu, VkPipelineBindPoint point);
/* Gives a tracer a layout with this one set. */
void tracer_add_layout(Tracer *tracer, const VkDescriptorSetLayoutCreateInfo *set);
/* Adds a ray-tracing pipeline with this ray generation shader to a tracer that has a layout. */
void tracer_add_pipeline(Tracer *tracer, const char *raygen);
void tracer_add_pipeline_from(Tracer *tracer, VkPipelineShaderStageCreateInfo raygen);
/* The same for a compute pipeline. */
void tracer_add_compute_pipeline(Tracer *tracer, VkPipelineShaderStageCreateInfo stage);
/* The same for a pipeline that covers `size` with three vertices, and has no colour attachment. */
void tracer_add_graphics_pipeline(Tracer *tracer, const char *fragment, VkExtent2D size,
                                  VkFormat depth_format,
                                  const VkPipelineDepthStencilStateCreateInfo *depth);

VkDescriptorSet tracer_new_set(const Tracer *tracer, Structure tlas);
/* Binds the pipeline, and a new set with this TLAS. */
void tracer_bind(const Tracer *tracer, VkCommandBuffer commands, Structure tlas);
/* Dispatches this many launches with what is bound. */
void tracer_dispatch(const Tracer *tracer, VkCommandBuffer commands, uint32_t width,
                     uint32_t height, uint32_t depth);
/* Binds, dispatches and adds a barrier. */
void tracer_cmd(const Tracer *tracer, VkCommandBuffer commands, Structure tlas, uint32_t width,
                uint32_t height, uint32_t depth);
/* Traces 8 by 8 in one submission, and returns the hits in the image. */
unsigned tracer_run(const Tracer *tracer, Structure tlas);
unsigned tracer_count_hits(const Tracer *tracer);
