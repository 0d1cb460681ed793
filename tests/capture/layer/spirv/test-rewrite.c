/* The rewriter against spirv-val. What the new shaders log is tested in tests/capture/layer/rays.
 */
#include "capture/layer/spirv/rewrite.h"
#include "support/files.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

typedef struct {
    const char *name; /* As glslang calls it. */
    uint32_t bit;
} Stage;

static const Stage raygen = {"rgen", VK_SHADER_STAGE_RAYGEN_BIT_KHR},
                   closest_hit = {"rchit", VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR},
                   any_hit = {"rahit", VK_SHADER_STAGE_ANY_HIT_BIT_KHR},
                   intersection = {"rint", VK_SHADER_STAGE_INTERSECTION_BIT_KHR},
                   miss = {"rmiss", VK_SHADER_STAGE_MISS_BIT_KHR},
                   callable = {"rcall", VK_SHADER_STAGE_CALLABLE_BIT_KHR},
                   compute = {"comp", VK_SHADER_STAGE_COMPUTE_BIT},
                   fragment = {"frag", VK_SHADER_STAGE_FRAGMENT_BIT},
                   vertex = {"vert", VK_SHADER_STAGE_VERTEX_BIT};

typedef struct {
    uint32_t *words;
    size_t count;
    RlRewriteOptions options;
    RlRewrite result;
} Shader;

static void shader_clear(Shader *shader) {
    g_free(shader->words);
    free(shader->result.words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shader, shader_clear)

/* `command` is split at spaces, and followed by the two paths that are given. */
static void run_tool(const char *command, const char *first, const char *second) {
    g_auto(GStrv) words = g_strsplit(command, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, first, second, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(RlTestRun) run = rl_test_run((const char *const *)argv, NULL);
    if (run.status != 0)
        g_error("%s: %s%s", command, run.out, run.err);
}

static Shader load(const char *path, Stage stage) {
    Shader shader = {.options = {.entry_point = "main",
                                 .stage = stage.bit,
                                 .shader_id = 77,
                                 .control_address = 0x123456789A0,
                                 .fragment_stores = true,
                                 .subgroup_ballot = true}};
    g_assert_true(g_file_get_contents(path, (char **)&shader.words, &shader.count, NULL));
    shader.count /= sizeof(uint32_t);
    return shader;
}

static Shader build(const char *command, const char *file, Stage stage) {
    g_autofree char *relative = g_strconcat("tests/capture/layer/spirv/shaders/", file, NULL);
    g_autofree char *source = rl_test_source_path(relative), *output = rl_test_path("in.spv");
    run_tool(command, output, source);
    return load(output, stage);
}

/* `flags` starts with the SPIR-V version. */
static Shader compile(const char *file, Stage stage, const char *flags) {
    g_autofree char *macro = g_ascii_strup(stage.name, -1);
    g_autofree char *command = g_strdup_printf("glslangValidator -V -S %s -D%s --target-env "
                                               "spirv%s -o",
                                               stage.name, macro, flags);
    return build(command, file, stage);
}

static Shader assemble(const char *file, Stage stage, const char *version) {
    g_autofree char *command = g_strdup_printf("spirv-as --target-env spv%s -o", version);
    return build(command, file, stage);
}

static RlRewriteStatus rewrite(Shader *shader) {
    RlRewrite result;
    RlRewriteStatus status =
        rl_spirv_rewrite(shader->words, shader->count, &shader->options, &result);
    free(shader->result.words);
    shader->result = result;
    return status;
}

static unsigned count_opcode(const uint32_t *words, size_t count, SpvOp opcode) {
    unsigned found = 0;
    for (size_t i = 5; i < count; i += words[i] >> SpvWordCountShift)
        found += (words[i] & SpvOpCodeMask) == (uint32_t)opcode;
    return found;
}

static unsigned added(const Shader *shader, SpvOp opcode) {
    return count_opcode(shader->result.words, shader->result.word_count, opcode) -
           count_opcode(shader->words, shader->count, opcode);
}

static void assert_rewrites(Shader *shader) {
    RlRewriteStatus status = rewrite(shader);
    g_assert_cmpstr(shader->result.reason, ==, "");
    g_assert_cmpint(status, ==, RL_REWRITE_DONE);
    const RlRewrite *result = &shader->result;
    g_assert_cmphex(result->words[1], ==, shader->words[1]);
    g_assert_cmpuint(count_opcode(result->words, result->word_count, SpvOpEntryPoint), ==, 1);
    g_assert_cmpuint(added(shader, SpvOpAtomicIAdd), >, 0);
    g_assert_cmpuint(added(shader, SpvOpTraceRayKHR), ==, 0);
    g_autofree char *path =
        rl_test_write("out.spv", result->words, (gssize)(result->word_count * sizeof(uint32_t)));
    run_tool("spirv-val --target-env", "vulkan1.3", path);
}

static void assert_refused(Shader *shader, const char *reason) {
    g_assert_cmpint(rewrite(shader), ==, RL_REWRITE_REFUSED);
    g_assert_null(shader->result.words);
    rl_assert_contains(shader->result.reason, reason);
}

static void test_every_pipeline_stage_stays_valid(void) {
    const Stage stages[] = {raygen, closest_hit, any_hit, intersection, miss, callable};
    const char *variants[] = {"1.4", "1.5 -DQUERY -DVULKAN_MODEL", "1.6 -DQUERY -g"};
    for (size_t s = 0; s < G_N_ELEMENTS(stages); s++) {
        for (size_t v = 0; v < G_N_ELEMENTS(variants); v++) {
            if (v == 1 + s % 2) /* The last two take turns. */
                continue;
            g_test_message("%s %s", stages[s].name, variants[v]);
            g_auto(Shader) shader = compile("pipeline.glsl", stages[s], variants[v]);
            assert_rewrites(&shader);
            g_assert_cmpint(shader.result.has_queries, ==, v > 0);
        }
    }
}

static void assert_hit_objects_rewrite(const char *flags) {
    const Stage stages[] = {raygen, closest_hit, miss};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        g_auto(Shader) shader = compile("hit-objects.glsl", stages[i], flags);
        assert_rewrites(&shader);
        /* Its entry, a query, a trace, the trace's result, an execution and that one's end. */
        g_assert_cmpuint(added(&shader, SpvOpAtomicIAdd), ==, 6);
    }
}

static void test_nv_hit_objects_stay_valid(void) {
    assert_hit_objects_rewrite("1.4");
    g_auto(Shader) shader = compile("hit-objects.glsl", raygen, "1.6 -g");
    assert_rewrites(&shader);
    g_assert_cmpuint(added(&shader, SpvOpHitObjectIsHitNV), ==, 2 + 3); /* Traces and executions. */
}

static bool succeeds(const char *const *argv) {
    g_auto(RlTestRun) run = rl_test_run(argv, NULL);
    return run.status == 0;
}

static void test_ext_hit_objects_stay_valid(void) {
    g_autofree char *source =
        rl_test_write("new.rgen",
                      "#version 460\n#extension GL_EXT_ray_tracing : require\n"
                      "#extension GL_EXT_shader_invocation_reorder : require\n"
                      "void main() { reorderThreadEXT(1, 1); }\n",
                      -1);
    g_autofree char *binary = rl_test_path("new.spv");
    if (!succeeds((const char *[]){"glslangValidator", "--target-env", "vulkan1.3", "-o", binary,
                                   source, NULL}) ||
        !succeeds((const char *[]){"spirv-val", binary, NULL})) {
        g_test_skip("NOT CHECKED: glslangValidator or spirv-val is too old for "
                    "SPV_EXT_shader_invocation_reorder; put newer ones on PATH");
        return;
    }
    assert_hit_objects_rewrite("1.4 -DEXT");
    enum { OP_IS_HIT_EXT = 5351 };
    g_auto(Shader) shader = compile("hit-objects.glsl", raygen, "1.6 -DEXT -g");
    assert_rewrites(&shader);
    g_assert_cmpuint(added(&shader, (SpvOp)OP_IS_HIT_EXT), ==, 2 + 3 + 4); /* And the fused ones. */
}

static void test_queries_stay_valid(void) {
    const struct {
        Stage stage;
        const char *flags;
    } cases[] = {
        {compute, "1.0"},           {compute, "1.3"},  {compute, "1.5 -DVULKAN_MODEL"},
        {compute, "1.6"},           {fragment, "1.0"}, {fragment, "1.4 -DVULKAN_MODEL"},
        {fragment, "1.5 -DDEMOTE"}, {fragment, "1.6"}, {fragment, "1.6 -DDEMOTE"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s %s", cases[i].stage.name, cases[i].flags);
        g_auto(Shader) shader = compile("query.glsl", cases[i].stage, cases[i].flags);
        assert_rewrites(&shader);
        g_assert_true(shader.result.has_queries);
    }
}

static void test_every_version_stays_valid(void) {
    for (int minor = 0; minor <= 6; minor++) {
        g_autofree char *version = g_strdup_printf("1.%d", minor);
        g_auto(Shader) shader = assemble("loop.spvasm", compute, version);
        if (minor >= 4) {
            /* From here on, the entry point must list the TLAS, which is the module's second id. */
            enum { ENTRY_POINT = 5 + 2 + 2 + 6 + 3, LENGTH = 5 };
            g_assert_cmphex(shader.words[ENTRY_POINT], ==, LENGTH << 16 | SpvOpEntryPoint);
            GArray *words = g_array_new(false, false, sizeof(uint32_t));
            g_array_append_vals(words, shader.words, (guint)shader.count++);
            g_array_insert_vals(words, ENTRY_POINT + LENGTH, &(uint32_t){2}, 1);
            g_free(shader.words);
            shader.words = (uint32_t *)g_array_free(words, false);
            shader.words[ENTRY_POINT] += 1 << 16;
        }
        assert_rewrites(&shader);
        g_assert_cmpuint(added(&shader, SpvOpGroupNonUniformBroadcastFirst), ==, minor >= 3);
        shader.options.subgroup_ballot = false;
        assert_rewrites(&shader);
        g_assert_cmpuint(added(&shader, SpvOpGroupNonUniformBroadcastFirst), ==, 0);
    }
}

static void test_core_demote_stays_valid(void) {
    g_auto(Shader) shader = assemble("demote.spvasm", fragment, "1.6");
    assert_rewrites(&shader);
    g_assert_cmpuint(added(&shader, SpvOpIsHelperInvocationEXT), ==, 1);
}

static void test_early_tests_are_added_where_unseen(void) {
    g_auto(Shader) plain = compile("forward.glsl", fragment, "1.5");
    rewrite(&plain);
    g_assert_cmpuint(added(&plain, SpvOpExecutionMode), ==, 0);
    plain.options.may_test_early = true;
    assert_rewrites(&plain);
    g_assert_cmpuint(added(&plain, SpvOpExecutionMode), ==, 1);

    const char *cases[] = {"1.5 -DEARLY", "1.5 -DDISCARD", "1.5 -DDEPTH", "1.5 -DMASK",
                           "1.0 -DSTORE", "1.5 -DATOMIC",  "1.5 -DMODF"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Shader) shader = compile("forward.glsl", fragment, cases[i]);
        shader.options.may_test_early = true;
        g_assert_cmpint(rewrite(&shader), ==, RL_REWRITE_DONE);
        g_assert_cmpuint(added(&shader, SpvOpExecutionMode), ==, 0);
    }
}

static void test_only_its_own_effects_keep_tests_late(void) {
    g_auto(Shader) shader = assemble("effect.spvasm", fragment, "1.5");
    shader.options.may_test_early = true;
    assert_rewrites(&shader);
    const RlRewrite *result = &shader.result;
    /* Its own two, and the early tests. */
    g_assert_cmpuint(count_opcode(result->words, result->word_count, SpvOpExecutionMode), ==, 3);

    /* An instruction that we do not know may do anything. */
    size_t load = 5;
    while ((shader.words[load] & SpvOpCodeMask) != SpvOpLoad)
        load += shader.words[load] >> SpvWordCountShift;
    shader.words[load] |= SpvOpCodeMask;
    g_assert_cmpint(rewrite(&shader), ==, RL_REWRITE_DONE);
    g_assert_cmpuint(count_opcode(result->words, result->word_count, SpvOpExecutionMode), ==, 2);
}

static void test_entry_point_is_picked_by_name_and_stage(void) {
    g_auto(Shader) shader = assemble("library.spvasm", raygen, "1.4");
    shader.options.entry_point = "Generate";
    assert_rewrites(&shader);
    shader.options.entry_point = "Shade";
    assert_refused(&shader, "no entry point of that name");
    shader.options.stage = closest_hit.bit;
    assert_rewrites(&shader);
    g_assert_cmpuint(added(&shader, SpvOpAtomicIAdd), ==, 3); /* Its entry, a trace and its end. */
    shader.options.stage = miss.bit;
    assert_rewrites(&shader);
    g_assert_cmpuint(added(&shader, SpvOpAtomicIAdd), ==, 1);
    shader.options.entry_point = "Clear";
    shader.options.stage = compute.bit;
    g_assert_cmpint(rewrite(&shader), ==, RL_REWRITE_NOT_NEEDED);
}

static void test_shader_without_rays_is_left_alone(void) {
    g_auto(Shader) shader = compile("query.glsl", compute, "1.5 -DUNUSED");
    g_assert_cmpint(rewrite(&shader), ==, RL_REWRITE_NOT_NEEDED);
    g_assert_false(shader.result.has_queries);
    g_assert_null(shader.result.words);
}

static void test_local_size_is_reported(void) {
    const uint32_t none = UINT32_MAX;
    const char *versions[] = {"1.5", "1.6"}; /* A built-in constant, and LocalSizeId. */
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_auto(Shader) fixed = compile("query.glsl", compute, versions[i]);
        rewrite(&fixed);
        g_assert_cmpmem(fixed.result.local_size, 12, ((uint32_t[]){8, 4, 2}), 12);
        g_assert_cmpmem(fixed.result.local_size_ids, 12, ((uint32_t[]){none, none, none}), 12);

        g_autofree char *flags = g_strconcat(versions[i], " -DSPECIALIZED", NULL);
        g_auto(Shader) specialized = compile("query.glsl", compute, flags);
        assert_rewrites(&specialized);
        g_assert_cmpmem(specialized.result.local_size, 12, ((uint32_t[]){4, 2, 1}), 12);
        g_assert_cmpmem(specialized.result.local_size_ids, 12, ((uint32_t[]){7, none, none}), 12);
    }
}

static void test_refusals_give_the_reason(void) {
    const struct {
        const char *file;
        Stage stage;
        const char *flags, *reason;
    } cases[] = {
        {"query.glsl", vertex, "1.5", "only in compute, fragment and ray-tracing shaders"},
        {"query.glsl", compute, "1.5 -DARRAY", "ray queries in an array"},
        {"nv.glsl", raygen, "1.5", "SPV_NV_ray_tracing"},
        {"exotic.glsl", raygen, "1.5", "motion blur"},
        {"exotic.glsl", raygen, "1.5 -DHIT_OBJECT", "motion blur"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Shader) shader = compile(cases[i].file, cases[i].stage, cases[i].flags);
        assert_refused(&shader, cases[i].reason);
    }

    g_auto(Shader) shader = compile("query.glsl", fragment, "1.5");
    shader.options.fragment_stores = false;
    assert_refused(&shader, "fragment shaders write to buffers");
    g_assert_true(shader.result.has_queries);
    shader.options.fragment_stores = true;
    shader.options.shader_id = RL_MAX_SHADER_ID + 1;
    assert_refused(&shader, "too many shaders");
    shader.options.shader_id = 0;
    shader.words[1] = 0x10700;
    assert_refused(&shader, "newer than 1.6");
    shader.words[1] = 0x10500;
    shader.words[3] = 0x3FFFFF - 10;
    assert_refused(&shader, "too large");
}

/* Each copy has its exact size, so that ASan sees a read past it. */
static RlRewriteStatus rewrite_copy(const Shader *shader, size_t count, size_t at, uint32_t word) {
    g_autofree uint32_t *words = g_memdup2(shader->words, count * sizeof *words);
    if (at < count)
        words[at] = word;
    RlRewrite result;
    RlRewriteStatus status = rl_spirv_rewrite(words, count, &shader->options, &result);
    g_assert_cmpint(status == RL_REWRITE_DONE, ==, result.words != NULL);
    g_assert_cmpint(status == RL_REWRITE_REFUSED, ==, result.reason[0] != '\0');
    free(result.words);
    return status;
}

static void damage(const Shader *shader) {
    unsigned refusals = 0;
    for (size_t at = 0; at < shader->count; at++) {
        uint32_t word = shader->words[at];
        const uint32_t changes[] = {0,
                                    UINT32_MAX,
                                    word + 1,
                                    word - 1,
                                    word + 0x10000,
                                    word - 0x10000,
                                    shader->words[at ? at - 1 : 0]};
        for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
            refusals += rewrite_copy(shader, shader->count, at, changes[i]) == RL_REWRITE_REFUSED;
        g_assert_cmpint(rewrite_copy(shader, at, SIZE_MAX, 0), !=, RL_REWRITE_DONE);
    }
    g_assert_cmpuint(refusals, >, 0);
}

static void test_damaged_module_is_survived(void) {
    g_auto(Shader) pipeline = compile("pipeline.glsl", closest_hit, "1.5 -DQUERY");
    damage(&pipeline);
    g_auto(Shader) query = compile("query.glsl", fragment, "1.5");
    damage(&query);
}

static void test_library_from_dxc(void) {
    static const char *const modules[] = {"tests/capture/layer/spirv/dxc/line.spv",
                                          "tests/capture/layer/spirv/dxc/vulkan.spv"};
    for (size_t i = 0; i < G_N_ELEMENTS(modules); i++) {
        g_autofree char *path = rl_test_source_path(modules[i]);
        g_auto(Shader) first = load(path, raygen), second = load(path, closest_hit);
        second.options.entry_point = "Reflect";
        assert_rewrites(&first);
        assert_rewrites(&second);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/rewrite/every-pipeline-stage", test_every_pipeline_stage_stays_valid);
    g_test_add_func("/rewrite/nv-hit-objects", test_nv_hit_objects_stay_valid);
    g_test_add_func("/rewrite/ext-hit-objects", test_ext_hit_objects_stay_valid);
    g_test_add_func("/rewrite/queries", test_queries_stay_valid);
    g_test_add_func("/rewrite/every-version", test_every_version_stays_valid);
    g_test_add_func("/rewrite/core-demote", test_core_demote_stays_valid);
    g_test_add_func("/rewrite/early-tests", test_early_tests_are_added_where_unseen);
    g_test_add_func("/rewrite/own-effects", test_only_its_own_effects_keep_tests_late);
    g_test_add_func("/rewrite/entry-points", test_entry_point_is_picked_by_name_and_stage);
    g_test_add_func("/rewrite/without-rays", test_shader_without_rays_is_left_alone);
    g_test_add_func("/rewrite/local-size", test_local_size_is_reported);
    g_test_add_func("/rewrite/refusals", test_refusals_give_the_reason);
    g_test_add_func("/rewrite/damaged", test_damaged_module_is_survived);
    g_test_add_func("/rewrite/dxc", test_library_from_dxc);
    return g_test_run();
}
