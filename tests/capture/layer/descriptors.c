/* TLASes in descriptor buffers, and null ones. TLAS k holds a wall at t = k + 1, so the driver's
 * own hit tells which one a ray really used. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"
#include "capture/layer/newer.h"

#include <string.h>

#define TYPE_MAINTENANCE_6_FEATURES ((VkStructureType)1000545000)
#define TYPE_BUFFER_OFFSETS_INFO ((VkStructureType)1000545007)
#define DESCRIPTOR_BUFFERS "VK_EXT_descriptor_buffer"
#define NULL_DESCRIPTORS "VK_EXT_robustness2"
#define MUTABLE_DESCRIPTORS "VK_EXT_mutable_descriptor_type"

enum { TLASES = 3, SET_BYTES = 4096, SETS = 4 };

static const VkDescriptorType structure_type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
static const VkDescriptorType image_type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
static const VkPipelineBindPoint rays = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
static const VkDescriptorSetLayoutCreateFlags in_buffer =
    VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;

typedef struct {
    Gpu *gpu;
    Structure tlases[TLASES];
    Buffer descriptors; /* Room for SETS sets. */
    VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes;
} Program;

static Program start(const char *extension, void *features) {
    VkPhysicalDeviceRobustness2FeaturesEXT nulls = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT, features,
        .nullDescriptor = true};
    VkPhysicalDeviceDescriptorBufferFeaturesEXT buffers = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT, &nulls, true};
    Gpu *gpu = gpu_open_with((GpuOptions){.extension = DESCRIPTOR_BUFFERS,
                                          .second_extension = NULL_DESCRIPTORS,
                                          .extension_if_offered = extension,
                                          .features = &buffers});
    Program program = {
        gpu, .sizes = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT}};
    vkGetPhysicalDeviceProperties2(
        gpu->physical, &(VkPhysicalDeviceProperties2){
                           VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &program.sizes});
    program.descriptors = gpu_buffer_for(gpu, VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT,
                                         NULL, (size_t)SETS * SET_BYTES);
    Build wall = wall_build(gpu, 8, 1);
    Instance instance = instance_of(gpu_build(gpu, &wall, NULL), 0);
    for (int k = 0; k < TLASES; k++) {
        instance.transform.matrix[2][3] = (float)k;
        program.tlases[k] = gpu_tlas(gpu, &instance, 1, NULL);
    }
    return program;
}

/* Binding 0 has `count` descriptors of this type, and binding 1 the image. */
static Tracer new_layout(Gpu *gpu, VkPipelineBindPoint point,
                         VkDescriptorSetLayoutCreateFlags flags, VkDescriptorType type,
                         uint32_t count) {
    Tracer tracer = {gpu, .point = point,
                     .flags = flags == in_buffer ? VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT : 0,
                     .image = gpu_buffer(gpu, NULL, TRACER_LAUNCHES * sizeof(uint32_t))};
    /* Lavapipe 25.0 crashes on a descriptor buffer for stages of another bind point. */
    VkShaderStageFlags stages = point == rays ? VK_SHADER_STAGE_RAYGEN_BIT_KHR
                                : point == VK_PIPELINE_BIND_POINT_COMPUTE
                                    ? VK_SHADER_STAGE_COMPUTE_BIT
                                    : VK_SHADER_STAGE_FRAGMENT_BIT;
    const VkDescriptorSetLayoutBinding bindings[] = {{0, type, count, stages},
                                                     {1, image_type, 1, stages}};
    const VkMutableDescriptorTypeCreateInfoEXT types = {
        VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, NULL, 1,
        &(VkMutableDescriptorTypeListEXT){2, (VkDescriptorType[]){image_type, structure_type}}};
    const VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, type == structure_type ? NULL : &types,
        flags, 2, bindings};
    tracer_add_layout(&tracer, &set);
    return tracer;
}

static char *find_binding(const Program *program, const Tracer *tracer, size_t set,
                          uint32_t binding) {
    PFN_vkGetDescriptorSetLayoutBindingOffsetEXT get =
        VK(program->gpu, GetDescriptorSetLayoutBindingOffsetEXT);
    VkDeviceSize offset = 0;
    get(program->gpu->device, tracer->set_layout, binding, &offset);
    return (char *)program->descriptors.data + set * SET_BYTES + offset;
}

/* `tlases` has a digit for each element, or - for a null one. Descriptors go by way of a copy. */
static void fill_set(const Program *program, const Tracer *tracer, size_t set, const char *tlases,
                     size_t stride) {
    PFN_vkGetDescriptorEXT get = VK(program->gpu, GetDescriptorEXT);
    size_t size = program->sizes.accelerationStructureDescriptorSize;
    VkDescriptorGetInfoEXT info = {VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT, NULL, structure_type};
    for (size_t i = 0; tlases[i]; i++) {
        g_autofree char *bytes = g_malloc(size);
        info.data.accelerationStructure =
            tlases[i] == '-' ? 0 : program->tlases[tlases[i] - '0'].address;
        get(program->gpu->device, &info, size, bytes);
        memcpy(find_binding(program, tracer, set, 0) + i * stride, bytes, size);
    }
    info.type = image_type;
    info.data.pStorageBuffer =
        &(VkDescriptorAddressInfoEXT){VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT, NULL,
                                      tracer->image.address, tracer->image.size};
    get(program->gpu->device, &info, program->sizes.storageBufferDescriptorSize,
        find_binding(program, tracer, set, 1));
}

static void bind_set(const Program *program, const Tracer *tracer, VkCommandBuffer commands,
                     VkDeviceSize set) {
    const VkDescriptorBufferBindingInfoEXT buffer = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT, NULL, program->descriptors.address,
        VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT};
    PFN_vkCmdSetDescriptorBufferOffsetsEXT set_offsets =
        VK(program->gpu, CmdSetDescriptorBufferOffsetsEXT);
    vkCmdBindPipeline(commands, tracer->point, tracer->pipeline);
    VK(program->gpu, CmdBindDescriptorBuffersEXT)(commands, 1, &buffer);
    set_offsets(commands, tracer->point, tracer->layout, 0, 1, &(uint32_t){0},
                &(VkDeviceSize){set * SET_BYTES});
}

/* For each dispatch, the TLAS of each ray of its first launch: - is null, and ? unknown. */
static void assert_tlases(const RlCapture *capture, const char *expected) {
    g_autoptr(GString) found = g_string_new(NULL);
    for (uint32_t dispatch = 0; dispatch < capture->dispatch_count; dispatch++) {
        g_autoptr(GArray) records = rl_recorded_rays(capture, dispatch);
        bool unknown = false;
        g_string_append(found, dispatch ? " " : "");
        for (guint i = 0; i < records->len; i++) {
            const RlRayRecord *ray = &g_array_index(records, RlRayRecord, i);
            bool is_null = ray->has & RL_HAS_NULL_TLAS;
            unknown |= ray->tlas == RL_NONE && !is_null;
            if (is_null)
                g_assert_cmpuint(ray->result, ==, RL_RESULT_MISS);
            else if (!unknown)
                g_assert_cmpfloat_with_epsilon(ray->t, ray->tlas + 1.0, 1e-5);
            if (ray->launch == 0)
                g_string_append_c(found, is_null ? '-' : unknown ? '?' : (char)('0' + ray->tlas));
        }
        g_assert_true(unknown == (rl_recorded_ray_totals(capture, dispatch)->incomplete != NULL));
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void dispatch_from_buffers(void) {
    Program program =
        start("VK_KHR_maintenance6", &(Feature){TYPE_MAINTENANCE_6_FEATURES, NULL, true});
    Gpu *gpu = program.gpu;
    Tracer with_sets = tracer_new(gpu),
           tracer = new_layout(gpu, rays, in_buffer, structure_type, 1);
    tracer_add_pipeline(&tracer, "trace.rgen.spv");
    fill_set(&program, &tracer, 0, "1", 0);
    fill_set(&program, &tracer, 1, "2", 0);
    fill_set(&program, &tracer, 2, "0", 0);

    VkCommandBuffer commands = gpu_begin_with(gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0);
    tracer_cmd(&with_sets, commands, program.tlases[0], 4, 4, 1);
    bind_set(&program, &tracer, commands, 0);
    tracer_dispatch(&tracer, commands, 4, 4, 1);
    const RlBufferOffsetsInfo offsets = {TYPE_BUFFER_OFFSETS_INFO,
                                         .stageFlags = VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                                         tracer.layout,
                                         0,
                                         1,
                                         &(uint32_t){0},
                                         &(VkDeviceSize){SET_BYTES}};
    NEWER(gpu, RlSetBufferOffsets2, "vkCmdSetDescriptorBufferOffsets2EXT")(commands, &offsets);
    tracer_dispatch(&tracer, commands, 4, 4, 1);
    /* The GPU itself puts the third set in the place of the second. */
    gpu_barrier(commands);
    vkCmdUpdateBuffer(commands, program.descriptors.handle, SET_BYTES, SET_BYTES,
                      (char *)program.descriptors.data + 2 * (size_t)SET_BYTES);
    gpu_barrier(commands);
    tracer_dispatch(&tracer, commands, 4, 4, 1);
    tracer_cmd(&with_sets, commands, program.tlases[2], 4, 4, 1);
    CHECK(vkEndCommandBuffer(commands));
    gpu_submit(gpu, commands);
    fill_set(&program, &tracer, 0, "2", 0);
    gpu_submit(gpu, commands);
    gpu_close(gpu);
}

static void test_a_buffer_is_read_when_the_dispatch_runs(void) {
    g_auto(RlRecorded) run = rl_record(dispatch_from_buffers, UNVALIDATED);
    assert_tlases(run.capture, "0 1 2 0 2 0 2 0 0 2");
}

static void query_from_buffers(void) {
    Program program = start(NULL, NULL);
    Gpu *gpu = program.gpu;
    Tracer compute = new_layout(gpu, VK_PIPELINE_BIND_POINT_COMPUTE, in_buffer, structure_type, 1);
    Tracer drawer = new_layout(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, in_buffer, structure_type, 1);
    tracer_add_compute_pipeline(&compute,
                                gpu_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, "query.comp.spv"));
    tracer_add_graphics_pipeline(&drawer, "query.frag.spv", (VkExtent2D){4, 4}, VK_FORMAT_UNDEFINED,
                                 NULL);
    const char *const tlases[SETS] = {"1", "2", "2", "-"}, *const passes[] = {"0", "12", "01"};
    for (size_t set = 0; set < SETS; set++)
        fill_set(&program, &compute, set, tlases[set], 0);

    VkCommandBuffer commands = gpu_begin(gpu);
    for (size_t set = 2; set < SETS; set++) {
        bind_set(&program, &compute, commands, set);
        tracer_dispatch(&compute, commands, 4, 4, 1);
        gpu_barrier(commands);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        vkCmdBeginRendering(commands,
                            &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                               .renderArea.extent = {4, 4}, .layerCount = 1});
        for (const char *set = passes[i]; *set; set++) {
            bind_set(&program, &drawer, commands, (VkDeviceSize)(*set - '0'));
            vkCmdDraw(commands, 3, 1, 0, 0);
        }
        vkCmdEndRendering(commands);
    }
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_queries_and_draws_have_their_tlas(void) {
    g_auto(RlRecorded) run = rl_record(query_from_buffers);
    assert_tlases(run.capture, "2 - 1 22 ??");
}

static void trace_arrays_in_buffers(void) {
    Program program =
        start(MUTABLE_DESCRIPTORS,
              &(Feature){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT,
                         NULL, true});
    size_t size = program.sizes.accelerationStructureDescriptorSize;
    VkCommandBuffer commands = gpu_begin(program.gpu);
    for (size_t mutable = 0; mutable < 2; mutable ++) {
        Tracer tracer = new_layout(program.gpu, rays, in_buffer,
                                   mutable ? VK_DESCRIPTOR_TYPE_MUTABLE_EXT : structure_type, 3);
        tracer_add_pipeline(&tracer, "array.rgen.spv");
        memcpy(tracer.image.data, &program.tlases[1].address, sizeof(VkDeviceAddress));
        fill_set(&program, &tracer, mutable, mutable ? "-02" : "2-0",
                 mutable ? MAX(size, program.sizes.storageBufferDescriptorSize) : size);
        bind_set(&program, &tracer, commands, mutable);
        tracer_dispatch(&tracer, commands, 1, 1, 1);
    }
    gpu_run(program.gpu, commands);
    gpu_close(program.gpu);
}

static void test_each_element_has_its_tlas(void) {
    g_auto(RlRecorded) run = rl_record(trace_arrays_in_buffers, UNVALIDATED);
    assert_tlases(run.capture, "2-01 -021");
}

static void trace_null_tlases(void) {
    Program program = start(NULL, NULL);
    Gpu *gpu = program.gpu;
    Tracer with_set = tracer_new(gpu);
    Tracer pushed = new_layout(gpu, rays, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                               structure_type, 3);
    tracer_add_pipeline(&pushed, "array.rgen.spv");
    const VkWriteDescriptorSetAccelerationStructureKHR structures = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 3,
        (VkAccelerationStructureKHR[]){program.tlases[2].handle, NULL, program.tlases[0].handle}};
    const VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, &structures, .descriptorCount = 3, structure_type},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstBinding = 1, 0, 1, image_type,
         .pBufferInfo = &(VkDescriptorBufferInfo){pushed.image.handle, 0, VK_WHOLE_SIZE}}};
    VkCommandBuffer commands = gpu_begin(gpu);
    tracer_cmd(&with_set, commands, (Structure){0}, 4, 4, 1);
    vkCmdBindPipeline(commands, rays, pushed.pipeline);
    VK(gpu, CmdPushDescriptorSetKHR)(commands, rays, pushed.layout, 0, 2, writes);
    tracer_dispatch(&pushed, commands, 1, 1, 1);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_a_null_tlas_is_a_miss(void) {
    g_auto(RlRecorded) run = rl_record(trace_null_tlases, UNVALIDATED);
    assert_tlases(run.capture, "- 2-0-");
    g_assert_null(strstr(run.err, "warning"));
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/descriptors/buffers", test_a_buffer_is_read_when_the_dispatch_runs,
                      DESCRIPTOR_BUFFERS, NULL_DESCRIPTORS, "VK_KHR_maintenance6");
    rl_layer_test_add("/layer/descriptors/queries", test_queries_and_draws_have_their_tlas,
                      DESCRIPTOR_BUFFERS, NULL_DESCRIPTORS, RAY_QUERIES);
    rl_layer_test_add("/layer/descriptors/arrays", test_each_element_has_its_tlas, LAVAPIPE);
    rl_layer_test_add("/layer/descriptors/null", test_a_null_tlas_is_a_miss, DESCRIPTOR_BUFFERS,
                      NULL_DESCRIPTORS);
    return g_test_run();
}
