/* Every way to give a shader its TLAS. TLAS k holds a wall at t = k + 1, so the driver's own hit
 * tells which one a ray really used. */
#include "capture/layer/rays/columns.h"

enum { TLASES = 9, SETS = 3, ARRAY_BINDING = 5, ARRAY_LENGTH = 3 };

static const VkDescriptorType type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
static const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;

typedef struct {
    Tracer tracer;
    VkDescriptorSetLayout layouts[SETS]; /* The last is pushed. */
    VkDescriptorSet sets[SETS - 1];
    Structure tlases[TLASES];
} Program;

typedef struct {
    VkDeviceAddress address;
    int32_t array_length;
} Constants;

static void create_layouts(Gpu *gpu, Program *program) {
    for (size_t i = 0; i < SETS; i++) {
        bool pushed = i == SETS - 1;
        const VkDescriptorSetLayoutBinding bindings[] = {
            {0, type, 1, VK_SHADER_STAGE_RAYGEN_BIT_KHR},
            {ARRAY_BINDING, type, pushed ? 1 : ARRAY_LENGTH, VK_SHADER_STAGE_RAYGEN_BIT_KHR}};
        const VkDescriptorSetLayoutCreateInfo info = {
            VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
            pushed ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0, 2, bindings};
        CHECK(vkCreateDescriptorSetLayout(gpu->device, &info, NULL, &program->layouts[i]));
        gpu_own(gpu, vkDestroyDescriptorSetLayout, program->layouts[i]);
    }
    const VkPushConstantRange constants = {VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, sizeof(Constants)};
    const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = SETS, program->layouts, 1,
                                             &constants};
    program->tracer = (Tracer){gpu, .point = point};
    CHECK(vkCreatePipelineLayout(gpu->device, &info, NULL, &program->tracer.layout));
    gpu_own(gpu, vkDestroyPipelineLayout, program->tracer.layout);
}

static void allocate_sets(Gpu *gpu, Program *program) {
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = SETS, 1,
        &(VkDescriptorPoolSize){type, SETS * (1 + ARRAY_LENGTH)}};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorSetCount = SETS - 1, program->layouts};
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &info.descriptorPool));
    gpu_own(gpu, vkDestroyDescriptorPool, info.descriptorPool);
    CHECK(vkAllocateDescriptorSets(gpu->device, &info, program->sets));
}

static void write_one(const Program *program, VkDescriptorSet set, uint32_t binding,
                      uint32_t element, uint32_t tlas) {
    const VkWriteDescriptorSetAccelerationStructureKHR structure = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1,
        &program->tlases[tlas].handle};
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, &structure, set, binding, element, 1, type};
    vkUpdateDescriptorSets(program->tracer.gpu->device, 1, &write, 0, NULL);
}

/* The write overflows binding 0, into the one that the shader reads. */
static void push_one(const Program *program, VkCommandBuffer commands, uint32_t tlas) {
    const VkWriteDescriptorSetAccelerationStructureKHR structures = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 2,
        (VkAccelerationStructureKHR[]){program->tlases[1].handle, program->tlases[tlas].handle}};
    const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, &structures,
                                        .descriptorCount = 2, type};
    PFN_vkCmdPushDescriptorSetKHR push = VK(program->tracer.gpu, CmdPushDescriptorSetKHR);
    push(commands, point, program->tracer.layout, SETS - 1, 1, &write);
}

/* Its data is an array of Structure. */
static VkDescriptorUpdateTemplate create_template(const Program *program, bool pushed) {
    Gpu *gpu = program->tracer.gpu;
    const VkDescriptorUpdateTemplateEntry entry = {
        ARRAY_BINDING,    0, pushed ? 1 : ARRAY_LENGTH, type, offsetof(Structure, handle),
        sizeof(Structure)};
    const VkDescriptorUpdateTemplateCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
        .descriptorUpdateEntryCount = 1,
        &entry,
        pushed ? VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR
               : VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
        program->layouts[pushed ? SETS - 1 : 1],
        point,
        program->tracer.layout,
        SETS - 1};
    VkDescriptorUpdateTemplate template;
    CHECK(vkCreateDescriptorUpdateTemplate(gpu->device, &info, NULL, &template));
    gpu_own(gpu, vkDestroyDescriptorUpdateTemplate, template);
    return template;
}

/* Set 0 gets TLASes 0; and 4, 1, 2, the first as a copy. Set 1 gets 3, 4, 5 in its array. */
static void fill_sets(Gpu *gpu, const Program *program) {
    write_one(program, program->sets[0], 0, 0, 0);
    write_one(program, program->sets[0], ARRAY_BINDING, 1, 1);
    write_one(program, program->sets[0], ARRAY_BINDING, 2, 2);
    vkUpdateDescriptorSetWithTemplate(gpu->device, program->sets[1],
                                      create_template(program, false), &program->tlases[3]);
    const VkCopyDescriptorSet copy = {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                      .srcSet = program->sets[1],
                                      ARRAY_BINDING,
                                      1,
                                      .dstSet = program->sets[0],
                                      ARRAY_BINDING,
                                      0,
                                      .descriptorCount = 1};
    vkUpdateDescriptorSets(gpu->device, 0, NULL, 1, &copy);
}

static void trace(const Program *program, VkCommandBuffer commands, uint32_t by_address) {
    const Tracer *tracer = &program->tracer;
    const Constants constants = {program->tlases[by_address].address, ARRAY_LENGTH};
    vkCmdBindPipeline(commands, point, tracer->pipeline);
    vkCmdBindDescriptorSets(commands, point, tracer->layout, 0, SETS - 1, program->sets, 0, NULL);
    vkCmdPushConstants(commands, tracer->layout, VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0,
                       sizeof constants, &constants);
    PFN_vkCmdTraceRaysKHR trace_rays = VK(tracer->gpu, CmdTraceRaysKHR);
    trace_rays(commands, &tracer->raygen, &tracer->miss, &tracer->hit, &tracer->callable, 1, 1, 1);
}

static void trace_every_binding(void) {
    Gpu *gpu = gpu_open();
    Program program;
    create_layouts(gpu, &program);
    tracer_add_pipeline(&program.tracer, "rays/bindings.rgen.spv");
    Build wall = wall_build(gpu, 1, 1);
    Instance instance = instance_of(gpu_build(gpu, &wall, NULL), 0);
    for (int k = 0; k < TLASES; k++) {
        instance.transform.matrix[2][3] = (float)k;
        program.tlases[k] = gpu_tlas(gpu, &instance, 1, NULL);
    }
    allocate_sets(gpu, &program);
    fill_sets(gpu, &program);

    VkCommandBuffer commands = gpu_begin(gpu);
    push_one(&program, commands, 6);
    trace(&program, commands, 7);
    PFN_vkCmdPushDescriptorSetWithTemplateKHR push = VK(gpu, CmdPushDescriptorSetWithTemplateKHR);
    push(commands, create_template(&program, true), program.tracer.layout, SETS - 1,
         &program.tlases[8]);
    trace(&program, commands, 3);
    gpu_run(gpu, commands);

    /* The rays above must keep what the set held then. */
    write_one(&program, program.sets[0], 0, 0, 8);
    commands = gpu_begin(gpu);
    push_one(&program, commands, 0);
    trace(&program, commands, 0);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_each_ray_has_its_tlas(void) {
    g_auto(RlRecorded) run = rl_record(trace_every_binding);
    const char *const expected[] = {"0412567", "0412583", "8412500"};
    g_assert_cmpuint(run.capture->tlas_count, ==, TLASES);
    for (uint32_t dispatch = 0; dispatch < G_N_ELEMENTS(expected); dispatch++) {
        g_autoptr(RlRayBlock) rays = replayed_rays(run.capture, dispatch);
        g_autoptr(GString) found = g_string_new(NULL);
        for (uint32_t i = 0; i < rays->ray_count; i++) {
            g_string_append_printf(found, "%u", rays->rays[i].tlas);
            g_assert_cmpfloat_with_epsilon(rays->rays[i].t, rays->rays[i].tlas + 1.0, 1e-5);
        }
        g_assert_cmpstr(found->str, ==, expected[dispatch]);
    }
}

void add_binding_tests(void) {
    rl_layer_test_add("/rays/bindings", test_each_ray_has_its_tlas);
}
